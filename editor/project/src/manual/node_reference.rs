//! The node reference, written from the built-in catalog.

use treewright_model::built_ins;
use treewright_model::expr::FUNCTIONS;
use treewright_model::{Kind, NodeType, ParamSpec, Role};

const INTRODUCTION: &str = "\
# Built-in nodes

<!-- Generated from runtime/model/src: built_in and expr/functions. See editor/project/src/manual/pages.rs. -->

These node types exist in every project; the game adds its own through [catalogs](formats.md#catalogs).
[Execution](execution.md) has the exact rules. A parameter takes [a value, a key or a formula](formats.md#values)
unless its row says otherwise. A setting of each child goes in that child's [`as_child`](formats.md#settings-of-a-child).
";

pub fn page() -> String {
    let mut page = INTRODUCTION.to_owned();
    for kind in Kind::ALL {
        let (title, about): (&str, &str) = match kind {
            Kind::Composite => ("Composites", "A composite decides which of its children run."),
            Kind::Decorator => ("Decorators", "A decorator has exactly one child."),
            Kind::Condition => ("Conditions", "A condition answers at once."),
            Kind::Command => ("Commands", "A command acts and finishes at once."),
            Kind::Action => ("Actions", "An action can take many ticks."),
        };
        page += &format!("\n## {title}\n\n{about}\n");
        let of_kind = built_ins().nodes.iter().filter(|(_, node_type)| node_type.kind == kind);
        page.extend(of_kind.map(|(name, node_type)| section(name, node_type)));
    }
    page += "\n## Functions\n\n[Expressions](execution.md#expressions) can call these.\n\n| Function | Gives |\n| --- | --- |\n";
    page.extend(FUNCTIONS.iter().map(|each| format!("| `{}({})` | {} |\n", each.name, each.arguments, each.help)));
    page
}

fn section(name: &str, node_type: &NodeType) -> String {
    let mut section = format!("\n### {name}\n\n{}\n", node_type.help);
    for (title, specs) in [("Parameter", &node_type.params), ("Setting of each child", &node_type.child_settings)] {
        if !specs.is_empty() {
            section += &format!("\n| {title} | Takes | Meaning |\n| --- | --- | --- |\n");
            section
                .extend(specs.iter().map(|(name, spec)| format!("| `{name}` | {} | {} |\n", takes(spec), spec.help)));
        }
    }
    section
}

fn takes(spec: &ParamSpec) -> String {
    let what: String = match spec.role {
        _ if spec.output => "a key to write".to_owned(),
        Role::Expression => "an expression".to_owned(),
        Role::Event => "a name, not a key".to_owned(),
        _ if spec.value_type.word() == "tree" => "a tree's path, not a key".to_owned(),
        Role::Literal => format!("{}, not a key", spec.value_type.in_words()),
        Role::Transitions => "a list of [transitions](formats.md#transitions)".to_owned(),
        Role::Value | Role::Keys => spec.value_type.in_words(),
    };
    let remarks: [Option<String>; 5] = [
        (!spec.unit.is_empty()).then(|| format!("in {}", spec.unit)),
        spec.min.map(|min| format!("at least {min}")),
        spec.max.map(|max| format!("at most {max}")),
        spec.default.as_ref().map(|default| format!("{default} if left out")),
        spec.optional.then(|| "optional".to_owned()),
    ];
    [what].into_iter().chain(remarks.into_iter().flatten()).collect::<Vec<String>>().join(", ")
}
