//! Reads the sections of a `.tres` file into its main resource.

use std::collections::BTreeMap;
use std::rc::Rc;

use treewright_model::{Code, Diagnostic, MAX_FILE_BYTES, MAX_LEVELS};

use super::syntax::{CUT_SHORT, Scanned, Scanner};
use super::variant::{Link, Property, Resource, Variant};
use crate::input::problem_at;

/// The newest `format` of Godot's that is known.
const NEWEST_FORMAT: u32 = 4;

/// `[name field=value]`
pub struct Tag {
    pub name: String,
    fields: BTreeMap<String, String>,
}

impl Tag {
    pub fn field(&self, name: &str) -> String {
        self.fields.get(name).cloned().unwrap_or_default()
    }
}

/// The tag with which a file begins.
pub fn read_header(text: &str) -> Option<Tag> {
    read_tag(&mut Scanner::new(text)).ok()
}

fn read_tag(scanner: &mut Scanner) -> Scanned<Tag> {
    scanner.expect('[')?;
    let mut tag = Tag { name: scanner.word().to_owned(), fields: BTreeMap::new() };
    while !scanner.take(']') {
        let name: &str = scanner.word();
        if name.is_empty() {
            return Err(scanner.unexpected("']'"));
        }
        scanner.expect('=')?;
        tag.fields.insert(name.to_owned(), scanner.id()?);
    }
    Ok(tag)
}

/// `follow` gives what an `[ext_resource]` stands for.
pub fn read_resource(
    file: &str,
    text: &str,
    follow: &mut dyn FnMut(Link) -> Result<Variant, Diagnostic>,
) -> Result<Resource, Diagnostic> {
    let mut reader = Reader { scanner: Scanner::new(text), file: file.into() };
    let last_line = || text.trim_end().lines().count().max(1) as u32;
    let at = |line: u32, cause: String| problem_at(Code::Syntax, file, line.min(last_line()), cause);
    let class: String = reader.header().map_err(|cause| at(reader.scanner.line, cause))?;
    loop {
        match reader.section(&class).map_err(|cause| at(reader.scanner.line, cause))? {
            Section::Main(resource) => return Ok(resource),
            Section::Inner(id, resource) => {
                reader.scanner.resources.insert(("SubResource", id), Variant::Resource(Rc::new(resource)));
            }
            Section::External(id, link) => {
                reader.scanner.resources.insert(("ExtResource", id), follow(link)?);
            }
        }
    }
}

enum Section {
    External(String, Link),
    Inner(String, Resource),
    Main(Resource),
}

struct Reader<'a> {
    scanner: Scanner<'a>,
    file: Rc<str>,
}

impl Reader<'_> {
    /// The class of the main resource.
    fn header(&mut self) -> Scanned<String> {
        let expected: &str = "a Godot resource, which begins with '[gd_resource'";
        match self.scanner.peek() {
            None => return Err("the file is empty".to_owned()),
            Some('[') => {}
            Some(_) => return Err(self.scanner.unexpected(expected)),
        }
        let header: Tag = read_tag(&mut self.scanner)?;
        match header.name.as_str() {
            "gd_resource" if header.field("format").parse().is_ok_and(|format: u32| format > NEWEST_FORMAT) => {
                Err(format!("this is format {}, from a Godot newer than this program knows", header.field("format")))
            }
            "gd_resource" => Ok(header.field("type")),
            "gd_scene" => Err("this is a Godot scene; save its behaviour tree as a .tres file, and import that".into()),
            other => Err(format!("expected {expected}, but found '[{other}'")),
        }
    }

    fn section(&mut self, main_class: &str) -> Scanned<Section> {
        if self.scanner.peek().is_none() {
            return Err("the file ends before its [resource] section; it was cut short".to_owned());
        }
        let line: u32 = self.scanner.line;
        let tag: Tag = read_tag(&mut self.scanner)?;
        let required =
            |name: &str| tag.fields.get(name).cloned().ok_or_else(|| format!("this [{}] has no '{name}'", tag.name));
        match tag.name.as_str() {
            "ext_resource" => {
                let link = Link {
                    class: tag.field("type"),
                    path: required("path")?,
                    uid: tag.field("uid"),
                    ..Link::default()
                };
                Ok(Section::External(required("id")?, link))
            }
            "sub_resource" => Ok(Section::Inner(required("id")?, self.properties(required("type")?, line)?)),
            "resource" => self.main_section(main_class, line).map(Section::Main),
            other => Err(format!("a resource file has no [{other}] section")),
        }
    }

    fn main_section(&mut self, class: &str, line: u32) -> Scanned<Resource> {
        let resource: Resource = self.properties(class.to_owned(), line)?;
        if self.scanner.peek().is_some() {
            return Err("nothing may follow the [resource] section".to_owned());
        }
        // Godot writes only the tasks that the tree holds, and its root last.
        let is_task = |known: &Variant| matches!(known, Variant::Resource(inner) if inner.class.starts_with("BT"));
        if class == "BehaviorTree"
            && !resource.properties.contains_key("root_task")
            && self.scanner.resources.values().any(is_task)
        {
            return Err("the file has tasks but no 'root_task'; it was cut short".to_owned());
        }
        Ok(Resource { is_main: true, ..resource })
    }

    fn properties(&mut self, class: String, line: u32) -> Scanned<Resource> {
        let mut resource = Resource { class, file: Rc::clone(&self.file), line, levels: 1, ..Resource::default() };
        let length_before: usize = self.scanner.rest.len();
        while self.scanner.peek().is_some_and(|next| next != '[') {
            let line: u32 = self.scanner.line;
            let name: String = self.property_name()?;
            let value: Variant = self.scanner.value()?;
            add_sizes(&value, &mut resource);
            resource.properties.insert(name, Property { value, line, ..Property::default() });
        }
        // A section's tag counts too, so that empty tasks cannot multiply without limit.
        resource.expanded_bytes += 64 + (length_before - self.scanner.rest.len()) as u64;
        let excess: String = if resource.levels > MAX_LEVELS {
            format!("more than {MAX_LEVELS} levels deep")
        } else if resource.expanded_bytes > MAX_FILE_BYTES {
            format!("larger than {} MiB", MAX_FILE_BYTES >> 20)
        } else {
            return Ok(resource);
        };
        self.scanner.line = line;
        Err(format!("with all that it refers to, this {} is {excess}", resource.class))
    }

    /// The name before an `=`, which is quoted if it has unusual characters.
    fn property_name(&mut self) -> Scanned<String> {
        let start: &str = self.scanner.rest;
        let name: String = match self.scanner.peek() {
            Some('"') => self.scanner.text()?,
            _ => self.scanner.take_while(|letter| letter != '=' && letter != '\n').trim_end().to_owned(),
        };
        self.scanner.take_while(|letter| letter == ' ' || letter == '\t');
        if !name.is_empty() && self.scanner.rest.starts_with('=') {
            self.scanner.expect('=')?;
            Ok(name)
        } else if self.scanner.rest.is_empty() {
            Err(CUT_SHORT.to_owned())
        } else {
            self.scanner.rest = start;
            Err(self.scanner.unexpected("'name = value'"))
        }
    }
}

/// Counts the resources in `value` towards the depth and size of their holder.
fn add_sizes(value: &Variant, holder: &mut Resource) {
    match value {
        Variant::Resource(inner) => {
            holder.levels = holder.levels.max(inner.levels + 1);
            holder.expanded_bytes += inner.expanded_bytes;
        }
        Variant::Array(items) | Variant::Constructed(_, items) => {
            for item in items {
                add_sizes(item, holder);
            }
        }
        Variant::Dictionary(entries) => {
            for (key, item) in entries {
                add_sizes(key, holder);
                add_sizes(item, holder);
            }
        }
        _ => {}
    }
}
