//! The host layer in Godot's terms: variants, `res://` paths, nodes and signals.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::error::Error;
use std::rc::Rc;
use std::sync::Arc;

use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use treewright_host::model::format::{FileKind, merge_catalogs, read_catalog, write_catalog};
use treewright_host::model::{Catalog, Type};
use treewright_host::{AgentId, Call, Entity, Hooks, Host, KeyId, NoticeKind, SavedInstance, Ticket, Value};

use crate::dispatch::Dispatcher;
use crate::folder::Folder;
use crate::saves;
use crate::script_type::ScriptType;
use crate::values::{
    dictionary, entity_of, object_of, optional_variant, plain_value, status_number, to_value, to_variant,
};

pub type Outcome<T = ()> = Result<T, Box<dyn Error>>;

pub struct Bridge {
    pub host: Host,
    pub scripts: Dispatcher,
    pub folder: Folder,
    /// The events and named types of the project's catalogs. Node types come only from scripts.
    pub vocabulary: RefCell<Arc<Catalog>>,
    keys: RefCell<FxHashMap<StringName, KeyId>>,
    catalogs: RefCell<BTreeMap<String, Catalog>>,
    /// The trees whose warnings have been printed since the last change to a file.
    warned: RefCell<FxHashSet<String>>,
    /// The undeclared events that have been posted since then.
    checked_events: RefCell<FxHashSet<String>>,
}

impl Bridge {
    pub fn new(folder: Folder, scripts: Dispatcher) -> Self {
        let (vocabulary, keys, catalogs, warned, checked_events) = Default::default();
        Self { host: Host::new(), scripts, folder, vocabulary, keys, catalogs, warned, checked_events }
    }

    pub fn declare(&self, described: &VarDictionary) -> Outcome {
        let script_type: ScriptType = ScriptType::declare(&self.host, described)?;
        self.scripts.types.borrow_mut().insert(self.host.find_node_type(&script_type.name)?, Rc::new(script_type));
        Ok(())
    }

    /// The text of a catalog with the scripts' node types.
    pub fn catalog(&self) -> String {
        let nodes = self.scripts.types.borrow().values().map(|it| (it.name.clone(), it.spec.clone())).collect();
        write_catalog(&Catalog { nodes, ..Catalog::default() })
    }

    pub fn load_file(&self, path: &str, bytes: &[u8]) -> Outcome {
        let path: &str = self.folder.inside(path)?;
        self.host.load_file(path, bytes);
        self.warned.borrow_mut().clear();
        self.checked_events.borrow_mut().clear();
        if FileKind::of(path) == Some(FileKind::Catalog) {
            let parsed = read_catalog(path, bytes);
            self.catalogs.borrow_mut().extend(parsed.value.map(|catalog| (path.to_owned(), catalog)));
            if let Some(problem) = parsed.problems.iter().find(|problem| problem.is_error()) {
                return Err(problem.to_string().into());
            }
        }
        Ok(())
    }

    /// Call it once all files are in, since one catalog may use the types of another.
    pub fn declare_vocabulary(&self) -> Outcome {
        let catalogs = self.catalogs.borrow();
        let (merged, _) = merge_catalogs(catalogs.iter().map(|(path, catalog)| (path.as_str(), catalog)));
        let types = Catalog { types: merged.types, ..Catalog::default() };
        let declared = self.host.declare_catalog(&write_catalog(&types), Hooks::NONE);
        for (name, event) in &merged.events {
            self.host.declare_event(name, event.clone())?;
        }
        self.vocabulary.replace(Arc::new(Catalog { events: merged.events, ..types }));
        Ok(declared?)
    }

    /// Does what may run hooks, and then emits the signals that came of it.
    pub fn run<T>(&self, work: impl FnOnce(&Host, &Dispatcher) -> treewright_host::Result<T>) -> Outcome<T> {
        let result = work(&self.host, &self.scripts);
        if !self.host.is_in_callback() {
            self.scripts.is_top_level.set(false);
            self.emit_signals();
        }
        Ok(result?)
    }

    fn emit_signals(&self) {
        let mut notices = Vec::new();
        self.host.take_notices(&mut notices);
        for notice in notices {
            let Some(mut agent) = object_of::<Node>(notice.entity) else { continue };
            match notice.kind {
                NoticeKind::Emitted { name, payload, .. } => {
                    let arguments = [StringName::from(&*name).to_variant(), optional_variant(payload.as_ref())];
                    agent.emit_signal("event_emitted", &arguments);
                }
                NoticeKind::Finished { status, outcome } => {
                    let outcome = StringName::from(outcome.as_deref().unwrap_or_default());
                    agent.emit_signal("finished", &[status_number(status).to_variant(), outcome.to_variant()]);
                }
                NoticeKind::Error(message) => godot_error!("Treewright: {}: {message}", name_of(&agent)),
            }
        }
    }

    pub fn create(&self, path: &str, agent: &Gd<Node>, seed: u64) -> Outcome<AgentId> {
        let path: &str = self.folder.inside(path)?;
        let id: AgentId = self.host.create(path, entity_of(agent.instance_id()), seed)?;
        self.host.set_name(id, &name_of(agent))?;
        if self.warned.borrow_mut().insert(path.to_owned()) {
            for warning in self.host.check(path)? {
                godot_warn!("Treewright: {warning}");
            }
        }
        Ok(id)
    }

    #[inline]
    fn key(&self, name: &StringName) -> KeyId {
        let mut keys = self.keys.borrow_mut();
        keys.get(name).copied().unwrap_or_else(|| *keys.entry(name.clone()).or_insert(self.host.key(&name.to_string())))
    }

    #[inline]
    pub fn set_key(&self, agent: AgentId, name: &StringName, variant: &Variant) -> Outcome {
        let key: KeyId = self.key(name);
        let value: Option<Value> = match plain_value(variant) {
            Some(value) => Some(value),
            None => to_value(variant, &self.host.key_type(agent, key)?, &self.folder)
                .map_err(|cause| format!("the key '{name}': {cause}"))?,
        };
        Ok(self.host.set(agent, key, value)?)
    }

    pub fn get_key(&self, agent: AgentId, name: &StringName) -> Outcome<Variant> {
        let key: KeyId = self.key(name);
        let in_own_turn = self.scripts.current.with(|call| (call.agent() == agent).then(|| call.key(key))).flatten();
        Ok(optional_variant(in_own_turn.unwrap_or_else(|| self.host.get(agent, key))?.as_ref()))
    }

    pub fn post(&self, agent: AgentId, event: &str, payload: &Variant) -> Outcome {
        let payload: Option<Value> = to_value(payload, &self.payload_type(event), &self.folder)?;
        self.warn_if_misspelt(agent, event);
        Ok(self.host.post_named(agent, event, payload)?)
    }

    /// Any name may be posted to any agent, so only a near miss is worth a word.
    fn warn_if_misspelt(&self, agent: AgentId, event: &str) {
        const MAX_CHECKED: usize = 1000;
        let mut checked = self.checked_events.borrow_mut();
        if checked.len() >= MAX_CHECKED
            || checked.contains(event)
            || self.vocabulary.borrow().events.contains_key(event)
        {
            return;
        }
        checked.insert(event.to_owned());
        drop(checked);
        if let Ok(Some(meant)) = self.host.meant_event(agent, event) {
            godot_warn!("Treewright: the event '{event}' is not declared; did you mean '{meant}'?");
        }
    }

    fn payload_type(&self, event: &str) -> Type {
        let vocabulary = self.vocabulary.borrow();
        let declared = vocabulary.events.get(event).and_then(|event| event.payload.as_ref());
        declared.map_or(Type::Any, |payload| payload.value_type.clone())
    }

    /// Writes at once from the node's own hook, and otherwise in its next turn.
    pub fn set_output(&self, ticket: Ticket, name: &str, variant: &Variant) -> Outcome {
        let convert = |script_type: &ScriptType| -> Outcome<(usize, Option<Value>)> {
            let (position, _, param) =
                script_type.spec.params.get_full(name).ok_or_else(|| no_param(script_type, name))?;
            Ok((position, to_value(variant, &param.value_type, &self.folder)?))
        };
        let in_own_hook = self.scripts.current.with(|call| {
            (call.ticket() == ticket).then(|| {
                let (position, value) = convert(&self.scripts.type_of(call))?;
                Ok(call.set_output(position, value)?)
            })
        });
        if let Some(outcome) = in_own_hook.flatten() {
            return outcome;
        }
        // A halted action's late answer is ignored.
        let Some(run) = self.scripts.find_run(ticket).filter(|_| self.host.is_running(ticket)) else { return Ok(()) };
        let (position, value) = convert(&run.script_type)?;
        Ok(self.host.set_output(ticket, position, value)?)
    }

    /// An `await` may end inside the hook of another node, hence the ticket.
    pub fn in_hook<T>(&self, ticket: Ticket, work: impl FnOnce(&mut Call<'_, '_, '_>) -> Outcome<T>) -> Outcome<T> {
        let outcome = self.scripts.current.with(|call| (call.ticket() == ticket).then(|| work(call)));
        outcome.flatten().ok_or("this works only in a node's own functions, before any await")?
    }

    pub fn lines(&self, ticket: Ticket, name: &str) -> Outcome<VarArray> {
        self.in_hook(ticket, |call| {
            let script_type: Rc<ScriptType> = self.scripts.type_of(call);
            let position: usize =
                script_type.spec.params.get_index_of(name).ok_or_else(|| no_param(&script_type, name))?;
            let mut lines = VarArray::new();
            for line in call.lines(position)? {
                let fields = [
                    ("id", line.id().unwrap_or_default().to_variant()),
                    ("text", line.text().to_variant()),
                    ("values", dictionary(line.values().map(|(slot, value)| (slot, to_variant(value)))).to_variant()),
                    ("saved", serde_json::to_string(&line)?.to_variant()),
                ];
                lines.push(&dictionary(fields).to_variant());
            }
            Ok(lines)
        })
    }

    /// Makes a new agent, and removes `old` only if that worked. The result is what `agent.gd` returns, with the new
    /// `id` and the `actions` that wait for their `_run`.
    pub fn restore(&self, text: &str, agent: &Gd<Node>, old: AgentId) -> Outcome<VarDictionary> {
        let (saved, missing): (SavedInstance, Vec<String>) = saves::read(text, agent)?;
        let entity: Entity = entity_of(agent.instance_id());
        let restored = self.run(|host, scripts| host.restore(&saved, entity, scripts));
        let actions: VarArray = self.scripts.restored.take().iter().map(ToGodot::to_variant).collect();
        let (id, report) = restored?;
        self.host.set_name(id, &name_of(agent))?;
        if self.host.contains(old) {
            self.run(|host, scripts| host.discard(old, scripts))?;
        }
        let mut losses: Vec<String> = missing.iter().map(|path| format!("there is no node at {path}")).collect();
        losses.extend((!report.is_exact()).then(|| report.to_string()));
        let skipped: PackedStringArray = report.skipped_clean_ups.iter().map(GString::from).collect();
        Ok(dictionary([
            ("ok", true.to_variant()),
            ("exact", losses.is_empty().to_variant()),
            ("report", losses.join("; ").to_variant()),
            ("skipped_clean_ups", skipped.to_variant()),
            ("id", id.0.cast_signed().to_variant()),
            ("actions", actions.to_variant()),
        ]))
    }
}

fn no_param(script_type: &ScriptType, name: &str) -> String {
    format!("{} has no parameter '{name}'", script_type.name)
}

/// An agent goes by the name of its actor, in messages and in the editor's list.
pub fn name_of(agent: &Gd<Node>) -> String {
    agent.get_parent().unwrap_or_else(|| agent.clone()).get_name().to_string()
}
