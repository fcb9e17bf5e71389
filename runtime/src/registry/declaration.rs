//! Describing one node type, then giving it its code.

use treewright_model::{Code, Kind, Name, NodeType, ParamSpec};

use super::{Action, Registry};
use crate::game::Game;
use crate::param::{Input, Output, Param};
use crate::status::{Failure, Status};
use crate::typed::FromValue;
use crate::vm::{Context, Leaf};

/// A node type being declared. It is registered by the call that gives its code:
/// [`condition`](Self::condition), [`command`](Self::command), [`action`](Self::action),
/// [`decorator`](Self::decorator) or [`composite`](Self::composite).
#[must_use = "a node type is registered only when it is given its code"]
pub struct Declaration<'r, G: Game> {
    registry: &'r mut Registry<G>,
    name: Name,
    node_type: NodeType,
}

impl<G: Game> Registry<G> {
    /// Begins to declare the node type that trees call `name`.
    pub fn node(&mut self, name: &str) -> Declaration<'_, G> {
        Declaration { registry: self, name: name.into(), node_type: NodeType::default() }
    }

    /// Declares a type exactly as a catalog describes it. Its parameters are reached by position.
    #[doc(hidden)]
    pub fn described(&mut self, name: &str, node_type: &NodeType) -> Declaration<'_, G> {
        Declaration { registry: self, name: name.into(), node_type: node_type.clone() }
    }
}

impl<G: Game> Declaration<'_, G> {
    /// The palette's heading for it.
    pub fn category(mut self, category: &str) -> Self {
        self.node_type.category = category.to_owned();
        self
    }

    /// What it does, for designers.
    pub fn help(mut self, help: &str) -> Self {
        self.node_type.help = help.to_owned();
        self
    }

    /// What its nodes say, with parameters in braces: `Fly to {target}`.
    pub fn caption(mut self, caption: &str) -> Self {
        self.node_type.caption = caption.to_owned();
        self
    }

    /// Other words that find it in the palette.
    pub fn keywords(mut self, keywords: &[&str]) -> Self {
        self.node_type.keywords = keywords.iter().map(|keyword| (*keyword).to_owned()).collect();
        self
    }

    /// The name of a Phosphor icon, such as `video-camera`.
    pub fn icon(mut self, icon: &str) -> Self {
        self.node_type.icon = icon.to_owned();
        self
    }

    /// For a command: before it acts, it halts the running branches that it outranks, as an action does.
    pub fn takes_over(mut self) -> Self {
        self.node_type.takes_over = true;
        self
    }

    /// Marks it as deprecated in the editor, and names the type to use instead.
    pub fn deprecated(mut self, replaced_by: Option<&str>) -> Self {
        self.node_type.deprecated = true;
        self.node_type.replaced_by = replaced_by.map(Name::from);
        self
    }

    /// For a decorator or composite: the built-in that stands in for it in a rehearsal.
    pub fn simulate_as(mut self, built_in: &str) -> Self {
        self.node_type.simulate_as = Some(built_in.into());
        self
    }

    /// How it ends in a rehearsal whose scenario does not say, and after how long (0 for at once).
    pub fn stub(mut self, result: Status, seconds: f64) -> Self {
        let mut outcome = serde_json::json!({ "result": result });
        if seconds > 0.0 && result != Status::Running {
            outcome["seconds"] = seconds.into();
        }
        self.node_type.stub = Some(vec![outcome].into());
        self
    }

    /// Adds a parameter that the node reads with [`Context::get`].
    pub fn input<T: FromValue>(&mut self, param: Param<T>) -> Input<T> {
        let position = self.add_param(param.name, param.spec);
        Input::new(&self.name, position)
    }

    /// Adds a parameter that names a key for the node to write with [`Context::set`]. Designers may leave it out.
    pub fn output<T: FromValue>(&mut self, param: Param<T>) -> Output<T> {
        let position: u32 = self.add_param(param.name, ParamSpec { output: true, ..param.spec });
        Output(Input::new(&self.name, position))
    }

    fn add_param(&mut self, name: Name, spec: ParamSpec) -> u32 {
        if let Some(Err(cause)) = spec.default.as_ref().map(|default| spec.read(default)) {
            self.registry.refuse(Code::BadValue, &self.name, format!("has a default for '{name}' that {cause}"));
        }
        let (position, earlier) = self.node_type.params.insert_full(name.clone(), spec);
        if earlier.is_some() {
            self.registry.refuse(Code::NameClash, &self.name, format!("has two parameters called '{name}'"));
        }
        position as u32
    }

    /// Registers a condition: it answers at once and changes nothing.
    pub fn condition(self, test: impl Fn(&mut Context<'_, '_, G>) -> Result<bool, Failure> + Send + Sync + 'static) {
        self.register(Kind::Condition, Leaf::instant(test));
    }

    /// Registers a command: it acts and finishes at once.
    pub fn command(self, act: impl Fn(&mut Context<'_, '_, G>) -> Result<(), Failure> + Send + Sync + 'static) {
        let leaf: Leaf<G> = Leaf::instant(
            #[inline(always)]
            move |cx: &mut Context<'_, '_, G>| act(cx).map(|()| true),
        );
        self.register(Kind::Command, leaf);
    }

    /// Registers an action: it can take many ticks, and is told when it is halted.
    pub fn action<S>(self, action: Action<G, S>) {
        self.register(Kind::Action, action.into_leaf());
    }

    /// Registers a node with one child, which it runs with [`Context::tick_child`].
    pub fn decorator<S>(self, action: Action<G, S>) {
        self.register(Kind::Decorator, action.into_leaf());
    }

    /// Registers a node with any number of children, which it runs with [`Context::tick_child`].
    pub fn composite<S>(self, action: Action<G, S>) {
        self.register(Kind::Composite, action.into_leaf());
    }

    fn register(self, kind: Kind, leaf: Leaf<G>) {
        self.registry.add(self.name, NodeType { kind, ..self.node_type }, leaf);
    }
}
