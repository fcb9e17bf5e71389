//! Reads and writes `*.translation.json`.

use super::json::JsonRef;
use super::parsed::Parsed;
use super::reader::{FileReader, read_authored};
use super::writer::JsonWriter;
use crate::lines::{Translation, Translations, language_of, slot_mismatch};
use crate::{Code, Diagnostic, FORMAT_VERSION, Severity, shortened};

pub(super) const FILE_FIELDS: [&str; 2] = ["format", "lines"];
pub(super) const LINE_FIELDS: [&str; 4] = ["source", "text", "draft", "note"];

pub fn read_translations(file: &str, bytes: &[u8]) -> Parsed<Translations> {
    read_authored(file, bytes, |reader, root| {
        if language_of(file).is_none() {
            let message = "no game uses this file: its name must begin with a language, such as fr or pt-BR";
            warn(reader, root, message.to_owned());
        }
        let mut translations = Translations::default();
        for (id, at) in root.get("lines").map(|lines| reader.entries(lines)).into_iter().flatten() {
            translations.lines.insert(id.into(), read_line(reader, id, at).into());
        }
        translations.extras = reader.extras(root, &FILE_FIELDS);
        Some(translations)
    })
}

fn warn(reader: &mut FileReader, at: JsonRef, message: String) {
    let problem = reader.error(Code::Advice("unusable-translation"), at, message);
    reader.report(Diagnostic { severity: Severity::Warning, ..problem });
}

fn read_line(reader: &mut FileReader, id: &str, at: JsonRef) -> Translation {
    let mut line = Translation::default();
    for (name, value) in reader.entries(at) {
        match name {
            "source" => line.source = reader.text(value).to_owned(),
            "text" => line.text = reader.text(value).to_owned(),
            "draft" => line.draft = reader.flag(value),
            "note" => line.note = reader.text(value).to_owned(),
            _ => {}
        }
    }
    if let Some(cause) = slot_mismatch(&line.source, &line.text).filter(|_| !line.text.is_empty()) {
        warn(reader, at, format!("players do not get the translation of '{}', which {cause}", shortened(id, 60)));
    }
    Translation { extras: reader.extras(at, &LINE_FIELDS), ..line }
}

/// The canonical text. Entries are in the order of their ids, which spreads two people's additions over the file.
pub fn write_translations(translations: &Translations) -> String {
    let mut writer = JsonWriter::default();
    writer.comments(&translations.extras.comments).object(false, |writer| {
        writer.name("format").literal(&FORMAT_VERSION.into());
        writer.extra_fields(&translations.extras, &FILE_FIELDS);
        writer.name("lines").object(false, |writer| {
            for (id, line) in &translations.lines {
                writer.comments(&line.extras.comments).name(id).object(false, |writer| {
                    writer.text_field("source", &line.source);
                    writer.text_field("text", &line.text);
                    writer.flag_field("draft", line.draft);
                    writer.text_field("note", &line.note);
                    writer.extra_fields(&line.extras, &LINE_FIELDS);
                });
            }
        });
    });
    writer.finish()
}
