@tool
class_name Figure
extends CharacterBody2D
## A round body that walks: the thief, a guard or, standing still, a pillar.

@export var radius: float = 12.0
@export var color: Color = Color.WHITE


func _init() -> void:
	motion_mode = MOTION_MODE_FLOATING
	wall_min_slide_angle = 0.0


func _ready() -> void:
	var circle := CircleShape2D.new()
	circle.radius = radius
	shape_owner_add_shape(create_shape_owner(self), circle)


func _draw() -> void:
	draw_circle(Vector2.ZERO, radius, color, true, -1.0, true)
