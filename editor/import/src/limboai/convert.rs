//! Walks a tree's tasks, and hands each to the module that knows its class.

use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;

use treewright_model::{Diagnostic, Kind, shortened};

use super::bbcode::plain_text;
use super::blackboard::Blackboard;
use super::blackboard_plan::BlackboardPlan;
use super::game_types::GameTypes;
use super::locator::Locator;
use super::nodes::{disabled, failing, incomplete, succeeding};
use super::script_tasks::Scripts;
use super::titles::{Titles, name_of, origin_of, with_origin};
use super::variant::{Link, Resource, Variant};
use super::{composites, decorators, engine_tasks, scopes, utility_tasks, variable_tasks};
use crate::ir::{ImportedNode, Sharing, TypeRef};

/// After this many passes over a tree, the keys that it writes take any value.
const MAX_PASSES: usize = 8;

pub struct ConvertedTree {
    pub title: String,
    pub description: String,
    pub root: ImportedNode,
    pub blackboard: Blackboard,
    pub is_embedded: bool,
    /// The `BehaviorTree` or `BTNewScope` that it came from.
    pub source: Rc<Resource>,
}

/// The id by which trees call the one with this title. A placeholder keeps it until that tree is imported.
pub fn tree_id(title: &str) -> String {
    format!("{title}.tres")
}

#[derive(Default)]
pub struct Converter {
    /// Each tree comes after those that it embeds.
    pub trees: Vec<ConvertedTree>,
    pub types: GameTypes,
    pub scripts: Scripts,
    pub locator: Locator,
    pub titles: Titles,
    indexes: BTreeMap<*const Resource, usize>,
}

/// The tree that is being converted.
struct Context {
    title: String,
    blackboard: Blackboard,
}

fn is_leaf_class(class: &str) -> bool {
    ["BTAction", "BTCondition"].contains(&class)
        || utility_tasks::CLASSES.contains(&class)
        || variable_tasks::CLASSES.contains(&class)
        || engine_tasks::CLASSES.iter().any(|(own, _)| *own == class)
}

fn add_comment(node: &mut ImportedNode, comments: impl IntoIterator<Item = String>) {
    let before: usize = node.notes.len();
    node.notes.extend(comments.into_iter().filter(|comment| !comment.is_empty()));
    node.show_note |= node.notes.len() > before;
}

/// The converted children of a task, and the comments that had no child to go to.
#[derive(Default)]
struct Children {
    nodes: Vec<ImportedNode>,
    comments: Vec<String>,
}

impl Converter {
    /// Converts a `BehaviorTree`, or the branch of a `BTNewScope`, once. Gives its index in `trees`.
    pub fn tree(&mut self, source: &Rc<Resource>, outer_title: &str) -> Result<usize, Diagnostic> {
        if let Some(index) = self.indexes.get(&Rc::as_ptr(source)) {
            return Ok(*index);
        }
        let origin: Option<String> = source.is_file_tree().then(|| origin_of(Path::new(&*source.file)));
        let title: String = match &origin {
            Some(origin) => self.titles.of_file(origin),
            None => {
                let part: &str = if source.class == "BehaviorTree" { "subtree" } else { "scope" };
                self.titles.of_part(&format!("{}_{part}", shortened(outer_title, 60)))
            }
        };
        let mut context = Context { title, blackboard: Blackboard::default() };
        context.blackboard.may_be_old = source.is_main && source.get("blackboard_plan").is_none();
        for (name, planned) in BlackboardPlan::of(source)?.variables {
            context.blackboard.plan(&name, planned);
        }
        let mut root: ImportedNode = self.root(source, &mut context)?;
        for pass in 1..=MAX_PASSES {
            if pass == MAX_PASSES && context.blackboard.is_unsettled() {
                context.blackboard.forget_types();
            }
            if context.blackboard.begin_pass() {
                root = self.root(source, &mut context)?;
            }
        }
        let (Context { title, blackboard }, mut description) = (context, plain_text(source.text("description")?));
        if let Some(origin) = &origin {
            description = with_origin(&description, origin);
        }
        self.indexes.insert(Rc::as_ptr(source), self.trees.len());
        self.trees.push(ConvertedTree {
            title,
            description,
            root,
            blackboard,
            is_embedded: false,
            source: Rc::clone(source),
        });
        Ok(self.trees.len() - 1)
    }

    fn root(&mut self, source: &Resource, context: &mut Context) -> Result<ImportedNode, Diagnostic> {
        let is_tree = source.class == "BehaviorTree";
        let tasks: &[Variant] = match source.get("root_task") {
            Some(root) if is_tree => std::slice::from_ref(root),
            _ => source.items("children")?,
        };
        let Children { nodes, comments } = self.children(source, tasks, context)?;
        let mut root: ImportedNode = match only_child(nodes) {
            Ok(root) => root,
            Err(nodes) => failing(nodes).remark("It has no task to run, so it fails."),
        };
        add_comment(&mut root, comments);
        Ok(root)
    }

    /// A comment becomes a note on the task after it, or else on the one before.
    fn children(
        &mut self,
        parent: &Resource,
        tasks: &[Variant],
        context: &mut Context,
    ) -> Result<Children, Diagnostic> {
        let mut children = Children::default();
        for task in tasks {
            let mut node: ImportedNode = match task {
                Variant::Null => continue,
                Variant::Link(link) => missing_task(link),
                Variant::Resource(task) if task.class == "BTComment" => {
                    let was_disabled: bool = std::mem::replace(&mut context.blackboard.is_in_disabled_branch, true);
                    let inner: Children = self.children(task, task.items("children")?, context)?;
                    context.blackboard.is_in_disabled_branch = was_disabled;
                    children.comments.push(task.text("custom_name")?.to_owned());
                    children.comments.extend(inner.comments);
                    if inner.nodes.is_empty() {
                        continue;
                    }
                    disabled(ImportedNode::sequence(inner.nodes))
                }
                Variant::Resource(task) if is_task(task) => {
                    let was_disabled: bool = context.blackboard.is_in_disabled_branch;
                    context.blackboard.is_in_disabled_branch |= !task.flag("_enabled", true)?;
                    let mut node: ImportedNode = self.task(task, context)?;
                    context.blackboard.is_in_disabled_branch = was_disabled;
                    node.weight = if parent.class == "BTProbabilitySelector" { weight(task)? } else { None };
                    node
                }
                _ if parent.class == "BehaviorTree" => return Err(parent.mismatch("root_task", "a task")),
                _ => return Err(parent.mismatch("children", "an array of tasks")),
            };
            let own: Vec<String> = std::mem::take(&mut node.notes);
            add_comment(&mut node, children.comments.drain(..).chain(own));
            children.nodes.push(node);
        }
        if let Some(last) = children.nodes.last_mut() {
            add_comment(last, children.comments.drain(..));
        }
        Ok(children)
    }

    fn task(&mut self, task: &Rc<Resource>, context: &mut Context) -> Result<ImportedNode, Diagnostic> {
        if task.class == "BTForEach" {
            decorators::item_key(task, &mut context.blackboard)?;
        }
        let children: Children = match task.class.as_str() {
            "BTNewScope" => Children::default(),
            _ => self.children(task, task.items("children")?, context)?,
        };
        self.task_around(task, children, context)
    }

    fn task_around(
        &mut self,
        task: &Rc<Resource>,
        children: Children,
        context: &mut Context,
    ) -> Result<ImportedNode, Diagnostic> {
        let (name, is_enabled) = (task.text("custom_name")?, task.flag("_enabled", true)?);
        let mut node: ImportedNode = match task.class.as_str() {
            "BTSubtree" | "BTNewScope" => with_ignored(self.scope(task, context)?, children.nodes),
            _ => self.by_class(task, children.nodes, &mut context.blackboard)?,
        };
        if !name.is_empty() {
            node.name = name.to_owned();
        }
        node.disabled |= !is_enabled;
        add_comment(&mut node, children.comments);
        for (property, value) in task.unread() {
            node.remarks.push(format!("'{property}' is not kept. It was {}.", shortened(&value.to_string(), 200)));
        }
        Ok(node)
    }

    fn by_class(
        &mut self,
        task: &Resource,
        children: Vec<ImportedNode>,
        blackboard: &mut Blackboard,
    ) -> Result<ImportedNode, Diagnostic> {
        let class: &str = &task.class;
        let leaf: ImportedNode = match class {
            _ if task.get("script").is_some() => return self.placeholder(task, children, blackboard),
            _ if composites::CLASSES.contains(&class) => return composites::convert(task, children),
            _ if decorators::CLASSES.contains(&class) || class == "BTDecorator" => {
                return match only_child(children) {
                    Ok(child) if class == "BTDecorator" => Ok(ImportedNode::parent("Sequence", vec![child])),
                    Ok(child) => decorators::convert(task, child, blackboard),
                    Err(children) if class == "BTAlwaysSucceed" => Ok(succeeding(children)),
                    Err(children) if class == "BTAlwaysFail" => Ok(failing(children)),
                    Err(children) => Ok(incomplete(class, "enabled child", children)),
                };
            }
            _ if utility_tasks::CLASSES.contains(&class) => utility_tasks::convert(task, blackboard)?,
            _ if variable_tasks::CLASSES.contains(&class) => {
                variable_tasks::convert(task, &mut self.types, blackboard)?
            }
            "BTAction" | "BTCondition" | "BTComposite" | "BTTask" => return Ok(incomplete(class, "script", children)),
            _ if is_leaf_class(class) => engine_tasks::convert(task, &mut self.types, blackboard)?,
            _ => {
                let remark = format!("LimboAI has no {class} that this program knows, so the game must provide it.");
                return Ok(self.placeholder(task, children, blackboard)?.remark(remark));
            }
        };
        Ok(with_ignored(leaf, children))
    }

    fn placeholder(
        &mut self,
        task: &Resource,
        children: Vec<ImportedNode>,
        blackboard: &mut Blackboard,
    ) -> Result<ImportedNode, Diagnostic> {
        let class: &str = &task.class;
        let is_decorator = class == "BTDecorator" || decorators::CLASSES.contains(&class);
        let shape: Option<Kind> = match () {
            () if is_decorator && children.len() == 1 => Some(Kind::Decorator),
            () if is_leaf_class(class) || children.is_empty() && !is_decorator && class != "BTComposite" => None,
            () => Some(Kind::Composite),
        };
        let mut node: ImportedNode =
            self.scripts.convert(task, shape, &mut self.locator, &mut self.types, blackboard)?;
        let is_plain = ["BTAction", "BTCondition", "BTDecorator", "BTComposite", "BTTask"].contains(&class);
        if !is_plain && task.get("script").is_some() {
            node.remarks.push(format!("Its script extends {class}, so the game must also do what that does."));
        }
        Ok(if shape.is_some() { ImportedNode { children, ..node } } else { with_ignored(node, children) })
    }

    /// A `BTSubtree` or a `BTNewScope`.
    fn scope(&mut self, task: &Rc<Resource>, context: &mut Context) -> Result<ImportedNode, Diagnostic> {
        let plan: BlackboardPlan = BlackboardPlan::of(task)?;
        let embedding = |title: &str| {
            let called = TypeRef::Subtree { id: tree_id(title), title: title.to_owned(), sharing: Sharing::Nothing };
            ImportedNode::new(called, Vec::new())
        };
        let source: &Rc<Resource> = match task.get("subtree") {
            _ if task.class == "BTNewScope" => task,
            None => return Ok(incomplete(&task.class, "tree", Vec::new())),
            Some(Variant::Resource(tree)) if tree.class == "BehaviorTree" => tree,
            Some(Variant::Link(link)) if link.is_cycle => return Ok(missing_task(link)),
            Some(Variant::Link(link)) => {
                let title: String = self.titles.of_missing(&link.path);
                let mut node: ImportedNode = embedding(&title).remark(format!(
                    "{} was not found as a .tres file. Import the two together, so that it gets this tree's variables \
                     and does not repeat forever, as a main tree does.",
                    link.path
                ));
                scopes::connect(&mut node, &title, &scopes::presumed(&plan), &plan, &mut context.blackboard);
                return Ok(node);
            }
            Some(_) => return Err(task.mismatch("subtree", "a BehaviorTree")),
        };
        let index: usize = self.tree(source, &context.title)?;
        let inner: &mut ConvertedTree = &mut self.trees[index];
        inner.is_embedded = true;
        context.blackboard.has_unknown_readers |= inner.blackboard.has_unknown_readers;
        let mut node: ImportedNode = embedding(&inner.title);
        scopes::connect(&mut node, &inner.title, &inner.blackboard, &plan, &mut context.blackboard);
        Ok(node)
    }
}

/// A class of the game's own may have any name, so this rules out only what is known not to be a task.
fn is_task(resource: &Resource) -> bool {
    let class: &str = &resource.class;
    !class.starts_with("BB") && !["BehaviorTree", "BlackboardPlan", "GDScript", "Resource"].contains(&class)
}

/// The weight of a `BTProbabilitySelector`'s child, if it is not 1.
fn weight(task: &Resource) -> Result<Option<f64>, Diagnostic> {
    Ok(Some(task.number("metadata/_weight_", 1.0)?.clamp(0.0, 1e15)).filter(|weight| *weight != 1.0))
}

fn missing_task(link: &Link) -> ImportedNode {
    let cause: &str = if link.is_cycle { "would contain itself" } else { "was not found as a .tres file" };
    let name = format!("Missing: {}", name_of(Path::new(&link.path)));
    ImportedNode::leaf("Fail").named(name).remark(format!("{} {cause}, so this fails in its place.", link.path))
}

/// The one child that a decorator runs, with any others beside it and disabled. The error gives all back if none is enabled.
fn only_child(mut children: Vec<ImportedNode>) -> Result<ImportedNode, Vec<ImportedNode>> {
    let Some(first) = children.iter().position(|child| !child.disabled) else { return Err(children) };
    for extra in children[first + 1..].iter_mut().filter(|child| !child.disabled) {
        extra.disabled = true;
        extra.remarks.push("LimboAI runs only a decorator's first child, so this one is disabled.".to_owned());
    }
    Ok(ImportedNode::sequence(children))
}

/// A leaf, and after it the children that LimboAI lets it have but never runs.
fn with_ignored(leaf: ImportedNode, children: Vec<ImportedNode>) -> ImportedNode {
    let remark: &str = "LimboAI never runs the children of the task before it, so this one is disabled.";
    ImportedNode::sequence(
        [leaf].into_iter().chain(children.into_iter().map(|child| disabled(child).remark(remark))).collect(),
    )
}
