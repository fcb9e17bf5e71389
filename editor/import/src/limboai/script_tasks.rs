//! Tasks with a script, and those of classes that LimboAI does not have. Each becomes a placeholder.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use treewright_model::format::type_title;
use treewright_model::{Diagnostic, Json, Kind, ParamSpec, Type, shortened};

use super::blackboard::{Access, Blackboard};
use super::engine_tasks::TYPE_NAMES;
use super::game_types::{GameNode, GameTypes, optional};
use super::locator::{Locator, read_text};
use super::script_source::{Export, ScriptSource, VariableAccess};
use super::values::{Argument, Literal};
use super::variant::{Resource, Variant};
use crate::input::real_path;
use crate::ir::{ImportedNode, ParamValue};

/// How many scripts that extend each other are followed.
const MAX_BASES: usize = 16;

/// A script or an unknown class, and the type that stands for it.
struct ScriptType {
    name: String,
    /// The name that it would have, if no other type had it.
    wanted_name: String,
    /// The script as the tree's file names it, or the class.
    origin: String,
    /// With what it inherits. `None` if the script was not found.
    source: Option<ScriptSource>,
}

#[derive(Default)]
pub struct Scripts {
    /// By the script's real path, or by the class.
    known: BTreeMap<String, ScriptType>,
    names: BTreeSet<String>,
    /// The scripts that were not found.
    pub missing: BTreeSet<String>,
}

/// `select_target.gd` gives `SelectTarget`.
fn class_like(name: &str) -> String {
    let capitalised =
        |word: &str| word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect::<String>();
    name.split(|letter: char| !letter.is_alphanumeric()).map(capitalised).collect()
}

/// A script together with those that it extends.
fn read_script(file: &Path, locator: &mut Locator) -> Option<ScriptSource> {
    let read =
        |file: &Path| Some(ScriptSource::read(&read_text(file)?, file.extension().is_some_and(|own| own == "cs")));
    let mut script: ScriptSource = read(file)?;
    let mut seen: Vec<PathBuf> = vec![file.to_owned()];
    while seen.len() < MAX_BASES {
        let from: &Path = seen.last()?;
        let found: Option<PathBuf> = match script.base.as_str() {
            "BTAction" | "BTCondition" | "BTDecorator" | "BTComposite" | "BTTask" => None,
            path if path.ends_with(".gd") => locator.find(from, path, ""),
            class => locator.find_named(from, class),
        };
        let Some((base, file)) = found.filter(|file| !seen.contains(file)).and_then(|file| Some((read(&file)?, file)))
        else {
            break;
        };
        script.exports.splice(..0, base.exports);
        script.accesses.splice(..0, base.accesses);
        (script.base, script.may_run) = (base.base, script.may_run.or(base.may_run));
        script.names_running |= base.names_running;
        seen.push(file);
    }
    Some(script)
}

impl Scripts {
    /// The key in `known` of the task's script or class.
    fn look_up(&mut self, task: &Resource, locator: &mut Locator) -> Result<String, Diagnostic> {
        let script: Option<&Variant> = task.get("script");
        let (origin, title): (String, &str) = match script {
            None => (task.class.clone(), task.class.trim_start_matches("BT")),
            Some(Variant::Link(link)) => {
                if link.file.is_none() {
                    self.missing.insert(link.path.clone());
                }
                (
                    link.path.clone(),
                    Path::new(&link.path).file_stem().and_then(|stem| stem.to_str()).unwrap_or_default(),
                )
            }
            Some(Variant::Resource(inner)) => {
                let file = Path::new(&*inner.file).file_name().unwrap_or_default().to_string_lossy();
                (format!("the script at line {} of {file}", inner.line), inner.text("resource_name")?)
            }
            Some(_) => return Err(task.mismatch("script", "a script")),
        };
        let key: String = match script {
            Some(Variant::Link(link)) if let Some(file) = &link.file => real_path(file).display().to_string(),
            Some(Variant::Resource(inner)) => format!("{}:{}", inner.file, inner.line),
            _ => origin.clone(),
        };
        if !self.known.contains_key(&key) {
            let source: Option<ScriptSource> = match script {
                Some(Variant::Link(link)) => link.file.as_deref().and_then(|file| read_script(file, locator)),
                Some(Variant::Resource(inner)) => Some(ScriptSource::read(inner.text("script/source")?, false)),
                _ => None,
            };
            let own_name: &str = source.as_ref().map_or("", |source| &source.class_name);
            let stem: String =
                [own_name, title].map(class_like).into_iter().find(|name| !name.is_empty()).unwrap_or("Script".into());
            let mut name: String = stem.clone();
            for number in 2.. {
                if !TYPE_NAMES.contains(&name.as_str()) && self.names.insert(name.clone()) {
                    break;
                }
                name = format!("{stem}{number}");
            }
            self.known.insert(key.clone(), ScriptType { name, wanted_name: stem, origin, source });
        }
        Ok(key)
    }

    /// The node for `task`, without its children. `shape` is its kind if it has children.
    pub fn convert(
        &mut self,
        task: &Resource,
        shape: Option<Kind>,
        locator: &mut Locator,
        types: &mut GameTypes,
        blackboard: &mut Blackboard,
    ) -> Result<ImportedNode, Diagnostic> {
        let key: String = self.look_up(task, locator)?;
        let ScriptType { name, wanted_name, origin, source } = &self.known[&key];
        blackboard.has_unknown_readers |= source.is_none();
        let kind: Kind = shape.unwrap_or_else(|| leaf_kind(&task.class, source.as_ref()));
        let mut node = GameNode::new(name, kind, types, blackboard);
        if name != wanted_name {
            node.node.remarks.push(format!("Another type is called {wanted_name}, so {name} stands for {origin}."));
        }
        if let Some(source) = source {
            declared_params(task, source, &mut node)?;
        }
        let is_exported = |name: &str| source.iter().flat_map(|source| &source.exports).any(|each| each.name == name);
        for property in task.properties.keys().filter(|name| !is_exported(name) && !is_common(name)) {
            if let Some(value) = task.get(property) {
                stored_param(property, value, &mut node)?;
            }
        }
        if node.node_type.help.is_empty() {
            let own: &str = source.as_ref().map_or("", |source| &source.help);
            node.node_type.help = format!("{own}\nStands for {origin}.").trim_start().to_owned();
            node.node_type.caption = caption(name, &node);
        }
        Ok(node.node)
    }
}

/// Whether every task may have this property.
fn is_common(property: &str) -> bool {
    ["script", "children", "custom_name", "_enabled", "__meta__"].contains(&property)
        || property.starts_with("resource_")
        || property.starts_with("metadata/")
}

fn leaf_kind(class: &str, source: Option<&ScriptSource>) -> Kind {
    let may_run: Option<bool> = source.and_then(|source| source.may_run);
    let writes = source.is_some_and(|source| source.accesses.iter().any(|each| each.access == Access::Write));
    match (class == "BTCondition", may_run) {
        (true, Some(true)) if source.is_some_and(|source| source.names_running) => Kind::Action,
        (true, _) if writes => Kind::Command,
        (true, _) => Kind::Condition,
        (false, Some(false)) => Kind::Command,
        (false, _) => Kind::Action,
    }
}

/// The type's title, with the first input and output that this node binds to keys.
fn caption(name: &str, node: &GameNode) -> String {
    let is_output = |param: &str| node.node_type.params[param].output;
    let bound =
        || node.node.params.iter().filter(|(_, given)| matches!(given, ParamValue::Key(_))).map(|(param, _)| param);
    let title: String = type_title(name);
    match (bound().find(|param| is_output(param)), bound().next()) {
        (Some(output), _) => format!("{title}, into {{{output}}}"),
        (None, Some(input)) => format!("{title}: {{{input}}}"),
        (None, None) => String::new(),
    }
}

/// LimboAI's editor takes a property so named to hold the name of a variable.
fn names_variable(property: &str) -> bool {
    ["_var", "variable", "Var", "Variable"].iter().any(|ending| property.ends_with(ending))
}

/// `target_var` becomes `target`, unless another property has that name.
fn param_name(property: &str, is_taken: impl Fn(&str) -> bool) -> &str {
    let short: Option<&str> = property.strip_suffix("_var").or(property.strip_suffix("Var"));
    short.filter(|short| !short.is_empty() && !is_taken(short)).unwrap_or(property)
}

/// The parameters that a script's source declares.
fn declared_params(task: &Resource, source: &ScriptSource, node: &mut GameNode) -> Result<(), Diagnostic> {
    let uses = |name: &str, is_literal: bool| -> Vec<&VariableAccess> {
        source.accesses.iter().filter(|each| each.name == name && each.is_literal == is_literal).collect()
    };
    let mut taken: BTreeSet<&str> = source.exports.iter().map(|export| export.name.as_str()).collect();
    for export in &source.exports {
        if let Some(code) = export.unknown_default.as_ref().filter(|_| task.get(&export.name).is_none()) {
            let (name, code) = (&export.name, shortened(code, 80));
            node.node
                .remarks
                .push(format!("'{name}' is left unset. The game must supply its script's default, {code}."));
        }
        let accesses: Vec<&VariableAccess> = uses(&export.name, false);
        if export.spec.value_type == Type::String && (names_variable(&export.name) || !accesses.is_empty()) {
            let default: &str = export.spec.default.as_ref().and_then(Json::as_str).unwrap_or_default();
            let variable: &str = if task.get(&export.name).is_some() { task.text(&export.name)? } else { default };
            let name: &str = param_name(&export.name, |short| taken.contains(short));
            taken.insert(name);
            bind(name, variable, &export.spec.help, &accesses, node);
        } else {
            node.input(&export.name, export.spec.clone(), exported_argument(task, export)?);
        }
    }
    // The variables that the script names itself.
    let named: BTreeSet<&str> = source.accesses.iter().filter(|each| each.is_literal).map(|each| &*each.name).collect();
    for variable in named.into_iter().filter(|variable| !variable.is_empty()) {
        let name: String = if taken.contains(variable) { format!("{variable}_key") } else { variable.to_owned() };
        bind(&name, variable, "", &uses(variable, true), node);
    }
    Ok(())
}

fn exported_argument(task: &Resource, export: &Export) -> Result<Option<Argument>, Diagnostic> {
    if let (Some(Variant::Int(number)), Type::Enum(names)) = (task.get(&export.name), &export.spec.value_type)
        && let Some(at) = export.enum_numbers.iter().position(|each| each == number)
    {
        return Ok(Some(Argument::Value(Literal::of(&Variant::Text(names[at].to_string())))));
    }
    Argument::in_property(task, &export.name)
}

/// Binds `variable` to an input, an output or one of each, as the script's `accesses` show.
fn bind(name: &str, variable: &str, help: &str, accesses: &[&VariableAccess], node: &mut GameNode) {
    let of_kind = |access: Access| accesses.iter().filter(move |each| each.access == access);
    let spec = |access: Access| {
        let value_type = of_kind(access).map(|each| each.value_type.clone()).find(|found| *found != Type::Any);
        ParamSpec { help: help.to_owned(), ..optional(value_type.unwrap_or_default()) }
    };
    let is_written: bool = of_kind(Access::Write).next().is_some();
    let is_read: bool = !is_written || of_kind(Access::Read).next().is_some();
    if is_read {
        let mut input: ParamSpec = spec(Access::Read);
        input.default = of_kind(Access::Read)
            .find(|each| each.fallback.fits(&input.value_type))
            .and_then(|each| each.fallback.json.clone());
        input.optional = input.default.is_none();
        let argument =
            (!variable.is_empty()).then(|| Argument::Variable(variable.to_owned(), input.value_type.clone()));
        node.input(name, input, argument);
    }
    if is_written {
        node.output(&if is_read { format!("new_{name}") } else { name.to_owned() }, spec(Access::Write), variable);
    }
}

/// A parameter that is known only from its value in the file.
fn stored_param(property: &str, value: &Variant, node: &mut GameNode) -> Result<(), Diagnostic> {
    if let Some(variable) = value.as_text().filter(|_| names_variable(property)) {
        let is_taken = |short: &str| node.node.params.iter().any(|(given, _)| given == short);
        let name: &str = param_name(property, is_taken);
        if ["output", "result", "save", "store"].iter().any(|word| property.to_lowercase().contains(word)) {
            node.output(name, ParamSpec::default(), variable);
        } else {
            bind(name, variable, "", &[], node);
        }
        return Ok(());
    }
    let argument: Argument = Argument::of(value)?;
    let (Argument::Value(Literal { value_type, .. }) | Argument::Variable(_, value_type)) = &argument;
    let spec: ParamSpec = optional(value_type.clone());
    let is_blank = matches!(&argument, Argument::Variable(name, _) if name.is_empty());
    node.input(property, spec, (!is_blank).then_some(argument));
    Ok(())
}
