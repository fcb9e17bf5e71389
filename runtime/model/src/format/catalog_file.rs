//! Reads and writes `*.nodes.json`.

use std::sync::Arc;

use super::json::JsonRef;
use super::parsed::Parsed;
use super::reader::{FileReader, read_authored};
use super::writer::JsonWriter;
use crate::named_types::is_type_name;
use crate::{Catalog, Code, EventSpec, FORMAT_VERSION, Kind, Name, NodeType, Place};

pub(super) const CATALOG_FIELDS: [&str; 4] = ["format", "types", "nodes", "events"];
pub(super) const EVENT_FIELDS: [&str; 3] = ["help", "keep_latest", "payload"];
pub(super) const TYPE_FIELDS: [&str; 13] = [
    "kind",
    "category",
    "help",
    "caption",
    "keywords",
    "icon",
    "takes_over",
    "placeholder",
    "deprecated",
    "replaced_by",
    "simulate_as",
    "params",
    "stub",
];

pub fn read_catalog(file: &str, bytes: &[u8]) -> Parsed<Catalog> {
    read_authored(file, bytes, |reader, root| {
        let mut catalog = Catalog::default();
        for (name, at) in root.get("nodes").map(|nodes| reader.entries(nodes)).into_iter().flatten() {
            reader.place = Place::NodeType(name.into());
            reader.lines.insert(reader.place.clone(), at.line());
            catalog.nodes.insert(name.into(), Arc::new(read_node_type(reader, name, at)));
        }
        reader.place = Place::File;
        for (name, at) in root.get("events").map(|events| reader.entries(events)).into_iter().flatten() {
            catalog.events.insert(name.into(), read_event(reader, at));
        }
        for (name, at) in root.get("types").map(|types| reader.entries(types)).into_iter().flatten() {
            if !is_type_name(name) {
                let message = format!("'{name}' cannot name a type: it is empty, or the word for a plain type");
                reader.report(reader.error(Code::BadValue, at, message));
            }
            reader.lines.insert(Place::NodeType(name.into()), at.line());
            catalog.types.insert(name.into(), reader.param(at));
        }
        catalog.extras = reader.extras(root, &CATALOG_FIELDS);
        Some(catalog)
    })
}

fn read_node_type(reader: &mut FileReader, type_name: &str, at: JsonRef) -> NodeType {
    let mut node_type = NodeType::default();
    let named = |name: &str| (!name.is_empty()).then(|| Name::from(name));
    for (name, value) in reader.entries(at) {
        match name {
            "kind" => node_type.kind = reader.choice(value, &Kind::ALL, Kind::word).unwrap_or_default(),
            "category" => node_type.category = reader.text(value).to_owned(),
            "help" => node_type.help = reader.text(value).to_owned(),
            "caption" => node_type.caption = reader.text(value).to_owned(),
            "keywords" => node_type.keywords = reader.texts(value),
            "icon" => node_type.icon = reader.text(value).to_owned(),
            "takes_over" => node_type.takes_over = reader.flag(value),
            "placeholder" => node_type.placeholder = reader.flag(value),
            "deprecated" => node_type.deprecated = reader.flag(value),
            "replaced_by" => node_type.replaced_by = named(reader.text(value)),
            "simulate_as" => node_type.simulate_as = named(reader.text(value)),
            "params" => node_type.params = reader.params(value),
            "stub" if !value.is_null() => node_type.stub = Some(reader.literal(value)),
            _ => {}
        }
    }
    if at.get("kind").is_none_or(JsonRef::is_null) {
        let kinds: String = Kind::ALL.map(Kind::word).join(", ");
        reader.lose(reader.error(Code::Format, at, format!("'{type_name}' needs a \"kind\": one of {kinds}")));
    }
    NodeType { extras: reader.extras(at, &TYPE_FIELDS), ..node_type }
}

fn read_event(reader: &mut FileReader, at: JsonRef) -> EventSpec {
    reader.object(at);
    EventSpec {
        payload: at.get("payload").filter(|payload| !payload.is_null()).map(|payload| reader.param(payload)),
        keep_latest: at.get("keep_latest").is_some_and(|flag| reader.flag(flag)),
        help: at.get("help").map(|help| reader.text(help).to_owned()).unwrap_or_default(),
        extras: reader.extras(at, &EVENT_FIELDS),
    }
}

/// The canonical text of a catalog. Built-in types are left out.
pub fn write_catalog(catalog: &Catalog) -> String {
    let mut own_types = catalog.nodes.iter().filter(|(_, node_type)| !node_type.is_built_in()).peekable();
    let mut writer = JsonWriter::default();
    writer.comments(&catalog.extras.comments).object(false, |writer| {
        writer.name("format").literal(&FORMAT_VERSION.into());
        writer.extra_fields(&catalog.extras, &CATALOG_FIELDS);
        if !catalog.types.is_empty() {
            writer
                .name("types")
                .object(false, |writer| catalog.types.iter().for_each(|(name, spec)| writer.param(name, spec)));
        }
        if own_types.peek().is_some() {
            writer.name("nodes").object(false, |writer| {
                own_types.for_each(|(name, node_type)| write_node_type(writer, name, node_type));
            });
        }
        if !catalog.events.is_empty() {
            writer.name("events").object(false, |writer| {
                catalog.events.iter().for_each(|(name, event)| write_event(writer, name, event));
            });
        }
    });
    writer.finish()
}

fn write_node_type(writer: &mut JsonWriter, name: &str, node_type: &NodeType) {
    writer.comments(&node_type.extras.comments).name(name).object(false, |writer| {
        writer.text_field("kind", node_type.kind.word());
        writer.text_field("category", &node_type.category);
        writer.text_field("help", &node_type.help);
        writer.text_field("caption", &node_type.caption);
        writer.texts_field("keywords", &node_type.keywords);
        writer.text_field("icon", &node_type.icon);
        writer.flag_field("takes_over", node_type.takes_over);
        writer.flag_field("placeholder", node_type.placeholder);
        writer.flag_field("deprecated", node_type.deprecated);
        writer.text_field("replaced_by", node_type.replaced_by.as_deref().unwrap_or_default());
        writer.text_field("simulate_as", node_type.simulate_as.as_deref().unwrap_or_default());
        writer.params("params", &node_type.params);
        writer.literal_field("stub", node_type.stub.as_ref());
        writer.extra_fields(&node_type.extras, &TYPE_FIELDS);
    });
}

fn write_event(writer: &mut JsonWriter, name: &str, event: &EventSpec) {
    writer.comments(&event.extras.comments).name(name).object(false, |writer| {
        writer.text_field("help", &event.help);
        writer.flag_field("keep_latest", event.keep_latest);
        if let Some(payload) = &event.payload {
            writer.param("payload", payload);
        }
        writer.extra_fields(&event.extras, &EVENT_FIELDS);
    });
}
