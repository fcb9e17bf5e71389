mod files;
mod meaning;
mod tasks;

use super::*;

/// A resource and all that it holds, which `file` writes as Godot would.
#[derive(Clone)]
struct Task {
    class: String,
    /// Its lines. Each `@` stands for the next of `held`.
    properties: String,
    held: Vec<Task>,
    children: Vec<Task>,
}

fn task(class: &str, properties: &str, children: impl Into<Vec<Task>>) -> Task {
    Task {
        class: class.into(),
        properties: properties.replace("; ", "\n"),
        held: Vec::new(),
        children: children.into(),
    }
}

fn leaf(class: &str, properties: &str) -> Task {
    task(class, properties, [])
}

fn wait() -> Task {
    leaf("BTWait", "")
}

fn saved(value: &str) -> Task {
    leaf("BBVariant", &format!("saved_value = {value}"))
}

fn variable(name: &str) -> Task {
    leaf("BBVariant", &format!("value_source = 1; variable = &\"{name}\""))
}

fn check_var(name: &str, check_type: u8, value: Task) -> Task {
    leaf("BTCheckVar", &format!("variable = &\"{name}\"; check_type = {check_type}")).holding("value", value)
}

fn set_var(name: &str, operation: u8, value: Task) -> Task {
    leaf("BTSetVar", &format!("variable = &\"{name}\"; operation = {operation}")).holding("value", value)
}

/// A plan of variables, each with its type's number and its value.
fn variables(listed: &[(&str, u8, &str)]) -> Task {
    let lines = listed.iter().map(|(name, number, value)| {
        format!("var/{name}/name = &\"{name}\"\nvar/{name}/type = {number}\nvar/{name}/value = {value}\n")
    });
    leaf("BlackboardPlan", &lines.collect::<String>())
}

impl Task {
    fn holding(mut self, property: &str, held: Task) -> Self {
        self.properties += &format!("\n{property} = @");
        self.held.push(held);
        self
    }

    fn and(mut self, line: &str) -> Self {
        self.properties += &format!("\n{line}");
        self
    }

    /// Writes the sections of what it holds, and gives its own lines.
    fn body(&self, sections: &mut String) -> String {
        let mut body = self.properties.clone();
        for held in &self.held {
            body = body.replacen('@', &held.reference(sections), 1);
        }
        if !self.children.is_empty() {
            let children: Vec<String> = self.children.iter().map(|child| child.reference(sections)).collect();
            body += &format!("\nchildren = [{}]", children.join(", "));
        }
        body.trim().to_owned()
    }

    fn reference(&self, sections: &mut String) -> String {
        let body = self.body(sections);
        let id = format!("{}_{}", self.class, sections.len());
        *sections += &format!("[sub_resource type=\"{}\" id=\"{id}\"]\n{body}\n\n", self.class);
        format!("SubResource(\"{id}\")")
    }
}

/// A tree's file. Each of `links` is a path in `res://`, and its own id.
fn file(links: &[&str], plan: Task, root: Task) -> String {
    let mut text = String::from("[gd_resource type=\"BehaviorTree\" format=3]\n\n");
    for path in links {
        let class = if path.ends_with(".tres") { "BehaviorTree" } else { "Script" };
        text += &format!("[ext_resource type=\"{class}\" path=\"res://{path}\" id=\"{path}\"]\n");
    }
    let body = leaf("BehaviorTree", "").holding("blackboard_plan", plan).holding("root_task", root).body(&mut text);
    format!("{text}[resource]\n{body}\n")
}

fn plain(root: Task) -> String {
    file(&[], variables(&[]), root)
}

impl Project {
    /// The sketch of a main tree, without the loop around it.
    fn body(&self, name: &str) -> String {
        let sketch = self.sketch(name);
        sketch.strip_prefix("Repeat[AlwaysSucceed[").and_then(|rest| rest.strip_suffix("]]")).expect(&sketch).to_owned()
    }
}
