//! Learns from the source of a task's script, in GDScript or C#, what it exports and how it uses the blackboard.
//!
//! This looks at declarations line by line. It is no parser, and what it does not recognise it passes over.

use std::collections::{BTreeMap, BTreeSet};

use treewright_model::{ParamSpec, Type};

use super::blackboard::Access;
use super::game_types::enum_of;
use super::syntax::read_value;
use super::values::{Literal, type_named};
use super::variant::Variant;

#[derive(Clone, Default)]
pub struct ScriptSource {
    pub class_name: String,
    /// A class, or a script's path.
    pub base: String,
    pub help: String,
    pub exports: Vec<Export>,
    pub accesses: Vec<VariableAccess>,
    /// Whether its `_tick`, if it has one, can give `RUNNING`.
    pub may_run: Option<bool>,
    /// `RUNNING` is somewhere in its code.
    pub names_running: bool,
}

#[derive(Clone)]
pub struct Export {
    pub name: String,
    pub spec: ParamSpec,
    /// The number of each of an enum's values.
    pub enum_numbers: Vec<i64>,
    /// The code of a default whose value could not be worked out.
    pub unknown_default: Option<String>,
}

/// A call such as `blackboard.get_var(speed_var, 10.0)`.
#[derive(Clone)]
pub struct VariableAccess {
    /// An exported property that holds the variable's name, or else that name itself.
    pub name: String,
    pub is_literal: bool,
    pub access: Access,
    pub value_type: Type,
    pub fallback: Literal,
}

type Enums<'a> = BTreeMap<&'a str, Vec<(&'a str, i64)>>;

/// The code of each constant's value, by its name.
type Constants<'a> = BTreeMap<&'a str, &'a str>;

/// Splits off the name at the start of `text`.
fn identifier(text: &str) -> (&str, &str) {
    let text: &str = text.trim_start();
    text.split_at(text.find(|letter: char| !letter.is_alphanumeric() && letter != '_').unwrap_or(text.len()))
}

/// Splits `text` at the first of `marks` that lies outside quotes and brackets.
fn split_outside<'a>(text: &'a str, marks: &[&str]) -> (&'a str, &'a str) {
    let (mut depth, mut quote, mut is_escaped): (usize, Option<char>, bool) = (0, None, false);
    for (at, letter) in text.char_indices() {
        match letter {
            _ if std::mem::take(&mut is_escaped) => {}
            '\\' => is_escaped = true,
            _ if quote.is_some() => quote = quote.filter(|open| *open != letter),
            _ if depth == 0
                && let Some(mark) = marks.iter().find(|mark| text[at..].starts_with(**mark)) =>
            {
                return (&text[..at], &text[at + mark.len()..]);
            }
            '"' | '\'' => quote = Some(letter),
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    (text, "")
}

/// The arguments of a call, from just after its opening bracket.
fn arguments(text: &str) -> Vec<&str> {
    let (mut rest, mut found) = (split_outside(text, &[")"]).0, Vec::new());
    while !rest.trim().is_empty() {
        let (argument, after) = split_outside(rest, &[","]);
        found.push(argument.trim());
        rest = after;
    }
    found
}

/// The value of a constant expression that a `.tres` file could nearly hold.
fn constant(code: &str) -> Option<Variant> {
    let code: &str = code.trim().trim_start_matches("new ").trim_start_matches(['&', '^']);
    if let Some(text) = code.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')) {
        return Some(Variant::Text(text.to_owned()));
    }
    let respelled: String = match code {
        "Vector2.ZERO" | "Vector2.Zero" | "Vector2()" => "Vector2(0, 0)".to_owned(),
        "Vector3.ZERO" | "Vector3.Zero" | "Vector3()" => "Vector3(0, 0, 0)".to_owned(),
        _ if code.starts_with(|first: char| first.is_ascii_digit() || first == '-') => code.replace(['_', 'f'], ""),
        _ => code.to_owned(),
    };
    let is_known_class = |class: &str| type_named(class) != Type::Any;
    read_value(&respelled).filter(|value| !matches!(value, Variant::Constructed(class, _) if !is_known_class(class)))
}

fn enums(code: &str) -> Enums<'_> {
    let mut found = Enums::new();
    for declaration in code.split("enum ").skip(1) {
        let (name, rest) = identifier(declaration);
        let Some((body, _)) = rest.trim_start().strip_prefix('{').and_then(|rest| rest.split_once('}')) else {
            continue;
        };
        found.insert(name, numbered(body.split(','), '='));
    }
    found
}

/// The constants that are declared on one line.
fn constants<'a>(lines: &[&'a str], is_csharp: bool) -> Constants<'a> {
    let mut found = Constants::new();
    for line in lines {
        let declared: Option<Declaration> = match is_csharp {
            true if line.contains("const ") || line.contains("readonly ") => Declaration::in_csharp(line),
            true => None,
            false => line.trim_start().strip_prefix("const ").and_then(Declaration::after_keyword),
        };
        if let Some(Declaration { name, initial, .. }) =
            declared.filter(|it| !it.name.is_empty() && !it.initial.is_empty())
        {
            found.insert(name, resolved(initial, &found));
        }
    }
    found
}

/// The value of the constant that `code` names, or else `code` itself.
fn resolved<'a>(code: &'a str, constants: &Constants<'a>) -> &'a str {
    constants.get(code).copied().unwrap_or(code)
}

/// Names, each with the number that follows its `separator`, or else the one after its predecessor's.
fn numbered<'a>(entries: impl Iterator<Item = &'a str>, separator: char) -> Vec<(&'a str, i64)> {
    let mut values: Vec<(&str, i64)> = Vec::new();
    for entry in entries.filter(|entry| !entry.trim().is_empty()) {
        let (name, written) = entry.split_once(separator).unwrap_or((entry, ""));
        let next: i64 = values.last().map_or(0, |(_, last)| last.saturating_add(1));
        values.push((name.trim(), written.trim().parse().unwrap_or(next)));
    }
    let mut seen = BTreeSet::from([""]);
    values.retain(|(name, _)| seen.insert(*name));
    values
}

/// Documentation without its BBCode or XML tags.
fn plain_help(lines: &[&str]) -> String {
    let mut text: String = lines.join(" ");
    for tag in ["[br]", "[code]", "[/code]", "[b]", "[/b]", "[i]", "[/i]", "<summary>", "</summary>"] {
        text = text.replace(tag, "");
    }
    for reference in ["[member ", "[param ", "[method ", "[constant ", "["] {
        text = text.replace(reference, "");
    }
    text.replace(']', "").split_whitespace().collect::<Vec<&str>>().join(" ")
}

/// What one line says of a member.
#[derive(Default)]
struct Declaration<'a> {
    name: &'a str,
    type_name: &'a str,
    initial: &'a str,
}

impl<'a> Declaration<'a> {
    /// `var name: Type = initial`
    fn in_gdscript(line: &'a str) -> Option<Self> {
        Self::after_keyword(line.trim_start().strip_prefix("var ")?)
    }

    /// `name: Type = initial`
    fn after_keyword(text: &'a str) -> Option<Self> {
        let (name, rest) = identifier(text);
        let (typed, initial) = split_outside(rest, &["="]);
        let type_name: &str = typed.trim().trim_matches(':').split(':').next()?.trim();
        Some(Self { name, type_name, initial: split_outside(initial, &[":", " setget "]).0.trim() })
    }

    /// `public Type Name { get; set; } = initial;`
    fn in_csharp(line: &'a str) -> Option<Self> {
        let (head, initial) = split_outside(line, &["="]);
        let mut words = head.split(['{', ';']).next()?.split_whitespace().rev();
        let (name, type_name) = (words.next()?, words.next()?.rsplit('.').next()?);
        Some(Self { name, type_name, initial: initial.trim().trim_end_matches(';') })
            .filter(|_| identifier(name).1.is_empty())
    }

    fn value_type(&self) -> Type {
        match self.type_name {
            "" => constant(self.initial).map(|value| Literal::of(&value).value_type).unwrap_or_default(),
            name => type_named(name),
        }
    }
}

/// An annotation such as `@export_range(0, 1)`: its name, and its arguments.
type Annotation<'a> = (&'a str, Vec<&'a str>);

/// Splits off the annotation at the start of a line: `@name(…)`, Godot 3's `export(…)`, or C#'s `[Name(…)]`.
fn annotation(line: &str) -> Option<(Annotation<'_>, &str)> {
    let marked: Option<&str> = line.strip_prefix(['@', '[']);
    let (name, rest) = identifier(marked.unwrap_or(line));
    if marked.is_none() && name != "export" {
        return None;
    }
    let (given, rest) = match rest.trim_start().strip_prefix('(') {
        Some(inside) => (arguments(inside), split_outside(inside, &[")"]).1),
        None => (Vec::new(), rest),
    };
    Some(((name, given), rest.trim_start_matches(']').trim_start()))
}

fn export<'a>(
    mut declared: Declaration<'a>,
    (annotation, given): &Annotation<'a>,
    enums: &Enums,
    help: String,
) -> Export {
    let words: Vec<&str> = given.iter().map(|argument| argument.trim_matches(['"', '\''])).collect();
    if declared.type_name.is_empty() {
        // Godot 3 has the type in the annotation, and `:= Side.LEFT` has it in the value.
        let enum_name = declared.initial.split_once('.').map(|(name, _)| name).filter(|name| enums.contains_key(name));
        declared.type_name =
            enum_name.or(words.first().copied().filter(|_| *annotation == "export")).unwrap_or_default();
    }
    let mut spec =
        ParamSpec { help, multiline: *annotation == "export_multiline", ..ParamSpec::new(declared.value_type()) };
    let values: Vec<(&str, i64)> = match *annotation {
        "export_enum" => numbered(words.iter().copied(), ':'),
        _ => enums.get(declared.type_name).cloned().unwrap_or_default(),
    };
    let initial: Option<Variant> = constant(declared.initial);
    if !values.is_empty() {
        let name: &str =
            initial.as_ref().and_then(Variant::as_text).or(declared.initial.rsplit('.').next()).unwrap_or_default();
        let number: Option<i64> = if declared.initial.is_empty() { Some(0) } else { declared.initial.parse().ok() };
        let chosen = values.iter().find(|value| value.0 == name || Some(value.1) == number);
        (spec.value_type, spec.default) =
            (enum_of(values.iter().map(|value| value.0)), chosen.map(|value| value.0.into()));
    } else if declared.initial.is_empty() && !declared.type_name.starts_with("BB") {
        spec.default = Literal::zero(spec.value_type.clone()).json;
    } else {
        spec.default =
            initial.map(|value| Literal::of(&value)).filter(|it| it.fits(&spec.value_type)).and_then(|it| it.json);
    }
    if *annotation == "export_range" && spec.value_type.is_number() {
        let bound = |at: usize, open: &str| {
            words.get(at)?.parse().ok().filter(|end: &f64| end.is_finite() && !words.contains(&open))
        };
        (spec.min, spec.max) = (bound(0, "or_less"), bound(1, "or_greater"));
        spec.unit = words.iter().find_map(|word| word.strip_prefix("suffix:")).unwrap_or_default().to_owned();
        // Godot holds only the inspector to a range.
        if spec.min > spec.max.or(spec.min) || spec.default.as_ref().is_some_and(|default| spec.read(default).is_err())
        {
            (spec.min, spec.max) = (None, None);
        }
    }
    spec.optional = spec.default.is_none();
    let unknown_default =
        (spec.optional && !["", "null"].contains(&declared.initial)).then(|| declared.initial.to_owned());
    Export {
        name: declared.name.to_owned(),
        spec,
        unknown_default,
        enum_numbers: values.iter().map(|value| value.1).collect(),
    }
}

impl ScriptSource {
    pub fn read(source: &str, is_csharp: bool) -> Self {
        let (comment, doc_comment) = if is_csharp { ("//", "///") } else { ("#", "##") };
        let lines: Vec<&str> = source.lines().map(|line| without_comment(line, comment).trim_end()).collect();
        let code: String = lines.join("\n");
        let enums: Enums = enums(&code);
        let constants: Constants = constants(&lines, is_csharp);
        let mut script = Self::default();
        let (mut docs, mut exported): (Vec<&str>, Option<Annotation>) = (Vec::new(), None);
        let mut has_members = false;
        for (whole, line) in source.lines().zip(&lines) {
            if let Some(doc) = whole.trim_start().strip_prefix(doc_comment) {
                docs.push(doc);
                continue;
            }
            // In GDScript an indented line belongs to a function or an inner class.
            let mut rest: &str = if is_csharp { line.trim_start() } else { line };
            while let Some((found, after)) = annotation(rest) {
                let is_heading =
                    found.0.to_lowercase().ends_with("group") || found.0.to_lowercase().ends_with("category");
                if found.0.to_lowercase().starts_with("export") && !is_heading {
                    exported = Some(found);
                }
                rest = after;
            }
            if rest.is_empty() && exported.is_some() {
                continue;
            }
            let help: String = plain_help(&std::mem::take(&mut docs));
            let declared = if is_csharp { Declaration::in_csharp(rest) } else { Declaration::in_gdscript(rest) };
            if let Some((annotation, declared)) = exported.take().zip(declared) {
                let declared = Declaration { initial: resolved(declared.initial, &constants), ..declared };
                script.exports.push(export(declared, &annotation, &enums, help));
                has_members = true;
            } else if !has_members && (script.read_heading(rest, is_csharp) || rest.is_empty()) {
                script.help.push_str(if script.help.is_empty() { &help } else { "" });
            } else {
                has_members |= !is_csharp;
            }
        }
        script.accesses = accesses(&lines, &constants, is_csharp);
        script.names_running = code.contains(if is_csharp { "Status.Running" } else { "RUNNING" });
        script.may_run = may_run(&lines, is_csharp);
        script
    }

    /// Takes the class's name and base from a line, and says if it had either.
    fn read_heading(&mut self, line: &str, is_csharp: bool) -> bool {
        let words: Vec<&str> = line.split([' ', '\t', ',', ':', '{']).filter(|word| !word.is_empty()).collect();
        let after =
            |keyword: &str, distance: usize| words.get(words.iter().position(|word| *word == keyword)? + distance);
        let (name, base) = match is_csharp {
            true if self.class_name.is_empty() => (after("class", 1), after("class", 2).copied()),
            true => (None, None),
            false => (
                after("class_name", 1),
                line.split_once("extends ").map(|(_, base)| base.trim().trim_matches(['"', '\''])),
            ),
        };
        self.class_name.push_str(name.copied().unwrap_or_default());
        self.base.push_str(base.unwrap_or_default());
        name.is_some() || base.is_some()
    }
}

fn without_comment<'a>(line: &'a str, marker: &str) -> &'a str {
    let is_outside_quotes = |(at, _): &(usize, &str)| line[..*at].matches('"').count().is_multiple_of(2);
    &line[..line.match_indices(marker).take(8).find(is_outside_quotes).map_or(line.len(), |(at, _)| at)]
}

fn accesses(lines: &[&str], constants: &Constants, is_csharp: bool) -> Vec<VariableAccess> {
    const CALLS: [(&str, Access); 8] = [
        (".get_var(", Access::Read),
        (".has_var(", Access::Read),
        (".set_var(", Access::Write),
        (".erase_var(", Access::Write),
        (".GetVar(", Access::Read),
        (".HasVar(", Access::Read),
        (".SetVar(", Access::Write),
        (".EraseVar(", Access::Write),
    ];
    let mut locals: BTreeMap<&str, Type> = BTreeMap::new();
    let mut found = Vec::new();
    for line in lines {
        let declared: Declaration = Declaration::in_gdscript(line).filter(|_| !is_csharp).unwrap_or_default();
        locals.insert(declared.name, declared.value_type());
        // Writes come last, since what they store may be read in the same line.
        for (call, access) in CALLS {
            for given in line.split(call).skip(1).map(arguments) {
                let (Some(first), second) = (given.first(), given.get(1).copied().unwrap_or_default()) else {
                    continue;
                };
                let (first, second) = (resolved(first, constants), resolved(second, constants));
                let fallback: Literal = constant(second).map(|value| Literal::of(&value)).unwrap_or_default();
                let is_whole_initial = declared
                    .initial
                    .split_once(call)
                    .is_some_and(|(before, after)| before == "blackboard" && split_outside(after, &[")"]).1.is_empty());
                let value_type: Type = match access {
                    Access::Read if is_whole_initial && !declared.type_name.is_empty() => declared.value_type(),
                    // A whole number may stand in for any number.
                    Access::Read if fallback.value_type == Type::Int => Type::Float,
                    Access::Write if let Some(local) = locals.get(second).filter(|_| !second.is_empty()) => {
                        local.clone()
                    }
                    _ => fallback.value_type.clone(),
                };
                let literal: Option<String> = constant(first).and_then(|name| name.as_text().map(str::to_owned));
                let is_literal: bool = literal.is_some();
                let name: String = literal.unwrap_or_else(|| first.trim_start_matches("self.").to_owned());
                found.push(VariableAccess { name, is_literal, access, value_type, fallback });
            }
        }
    }
    found
}

/// It is sure not to if every `return` of its `_tick` names `SUCCESS` or `FAILURE`.
fn may_run(lines: &[&str], is_csharp: bool) -> Option<bool> {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let start: usize =
        lines.iter().position(|line| line.contains(if is_csharp { "Status _Tick(" } else { "func _tick(" }))?;
    let is_inside = |line: &&&str| matches!(line.trim(), "" | "{") || indent(line) > indent(lines[start]);
    let body = lines[start..=start].iter().chain(lines[start + 1..].iter().take_while(is_inside));
    let returned = |line: &&str| Some(line.split_once("return ").or(line.split_once("return("))?.1.to_uppercase());
    let results: Vec<String> = body.filter_map(returned).collect();
    let is_final = |result: &str| {
        let result: &str = result.trim().trim_end_matches(';');
        // The bracket that ends a call, as in `pick(SUCCESS)`, stays.
        let is_enclosed = !result.trim_start_matches('(').contains('(');
        let result: &str = if is_enclosed { result.trim_end_matches([')', ' ']) } else { result };
        result.ends_with("SUCCESS") || result.ends_with("FAILURE")
    };
    let is_settled = |result: &String| {
        !result.contains("RUNNING") && is_final(result) && is_final(result.split(" IF ").next().unwrap_or_default())
    };
    Some(results.is_empty() || !results.iter().all(is_settled))
}
