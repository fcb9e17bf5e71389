class_name TreewrightDecorator
extends TreewrightComposite
## A [TreewrightComposite] with one child.
