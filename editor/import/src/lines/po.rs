//! Lines as a gettext catalog: the id is the `msgctxt`, and the line the `msgid`.

use ferrocat_po::{Header, MsgStr, PoFile, PoItem, SerializeOptions, parse_po_bytes, stringify_po};
use treewright_model::lines::language_tag;
use treewright_project::lines::{Export, ExportedLine, Returned, ReturnedLine, Review, Standing};

use super::purpose::{Purpose, ReadError};

/// In a file with this header, each `msgstr` corrects its `msgid`.
const CORRECTIONS: &str = "X-Treewright-Corrections";
/// Begins the comment that has the checksum of the translation as exported.
const CHECKSUM: &str = "Checksum: ";
const FUZZY: &str = "fuzzy";

pub fn write(project_name: &str, export: &Export) -> String {
    let language = export.language.as_deref().unwrap_or_default().replace('-', "_");
    let fields = [
        ("Project-Id-Version", project_name),
        ("PO-Revision-Date", ""),
        ("Last-Translator", ""),
        ("Language-Team", ""),
        ("Language", &language),
        ("MIME-Version", "1.0"),
        ("Content-Type", "text/plain; charset=UTF-8"),
        ("Content-Transfer-Encoding", "8bit"),
    ];
    let fields = fields.into_iter().chain(export.language.is_none().then_some((CORRECTIONS, "yes")));
    let advice =
        export.language.is_none().then(|| "To correct a line, write its new wording as its msgstr.".to_owned());
    let file = PoFile {
        comments: advice.into_iter().collect(),
        headers: fields.map(|(key, value)| Header { key: key.to_owned(), value: value.to_owned() }).collect(),
        items: export.lines.iter().map(item).collect(),
        ..PoFile::default()
    };
    stringify_po(&file, &SerializeOptions::default())
}

fn item(ExportedLine { script, translation, standing, translator_note, checksum }: &ExportedLine) -> PoItem {
    let context =
        [("Speaker", &*script.speaker), ("Tree", script.tree()), ("Branch", &script.branch), ("Node", &script.role)];
    let context = context.iter().filter(|(_, value)| !value.is_empty()).map(|(name, value)| format!("{name}: {value}"));
    let comment_lines =
        |text: &str| text.split(['\n', '\r']).filter(|line| !line.is_empty()).map(str::to_owned).collect::<Vec<_>>();
    // gettext insists that both texts begin and end with a line break, or neither.
    let (source, inner) = (&script.line.text, translation.trim_matches('\n'));
    let edge = |has_break: bool| if has_break && !inner.is_empty() { "\n" } else { "" };
    let is_fuzzy = *standing != Standing::Translated && !inner.is_empty();
    let notes = script.notes.iter().cloned().chain((!checksum.is_empty()).then(|| format!("{CHECKSUM}{checksum}")));
    PoItem {
        msgctxt: Some(script.line.id.to_string()),
        msgid: source.clone(),
        msgstr: MsgStr::Singular([edge(source.starts_with('\n')), inner, edge(source.ends_with('\n'))].concat()),
        comments: comment_lines(translator_note).into(),
        extracted_comments: context.chain(notes).flat_map(|text| comment_lines(&text)).collect(),
        flags: is_fuzzy.then(|| FUZZY.to_owned()).into_iter().collect(),
        ..PoItem::default()
    }
}

pub fn read(bytes: &[u8], purpose: &Purpose) -> Result<Returned, ReadError> {
    let file = parse_po_bytes(bytes).map_err(|error| match error.position() {
        Some(position) => format!("line {} is not valid in a .po file: {error}", position.line()),
        None => format!("it must be saved as UTF-8: {error}"),
    })?;
    check_whole(&String::from_utf8_lossy(bytes).replace("\r\n", "\n").replace('\r', "\n"))?;
    let header = |key: &str| file.headers.iter().find(|header| header.key.eq_ignore_ascii_case(key));
    let named = header("Language").and_then(|header| language_tag(&header.value.replace('@', "-")));
    let language = match (purpose, named, header(CORRECTIONS)) {
        (Purpose::Translations(language), ..) => Some(language.clone()),
        (Purpose::Corrections, ..) | (Purpose::AsItSays, None, Some(_)) => None,
        (Purpose::AsItSays, Some(named), Some(_)) => return Err(ReadError::UnclearPurpose(named)),
        (Purpose::AsItSays, named, None) => {
            Some(named.ok_or_else(|| "its header names no language, such as \"Language: fr\"".to_owned())?)
        }
    };
    let line = |item: &PoItem| {
        let (text, is_fuzzy) = (item.msgstr.first().unwrap_or_default(), item.flags.iter().any(|flag| flag == FUZZY));
        let is_correction = language.is_none() && !text.is_empty();
        let fault = match item.msgid_plural {
            Some(_) => Some("it has plural forms, which lines do not"),
            None => (is_correction && is_fuzzy).then_some("the correction is marked as needing work"),
        };
        let checksum = item.extracted_comments.iter().rev().find_map(|comment| comment.trim().strip_prefix(CHECKSUM));
        ReturnedLine {
            place: if item.msgctxt.is_none() { format!("\"{}\"", item.msgid) } else { String::new() },
            id: item.msgctxt.clone().unwrap_or_default(),
            exported: Some(item.msgid.clone()),
            wording: is_correction.then(|| text.to_owned()),
            translation: if is_correction { String::new() } else { text.to_owned() },
            checksum: checksum.unwrap_or_default().to_owned(),
            review: if is_fuzzy { Review::Draft } else { Review::Approved },
            note: Some(item.comments.join("\n")),
            fault: fault.map(str::to_owned),
        }
    };
    let lines = file.items.iter().filter(|item| !item.obsolete).map(line).collect();
    Ok(Returned { language, lines })
}

/// The parser takes a text with no closing quote for an empty one, and so would take a file that was cut short.
fn check_whole(text: &str) -> Result<(), String> {
    let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim).zip(1..);
    let mut keyword = "msgstr";
    for (line, number) in lines.filter(|(line, _)| !line.is_empty() && !line.starts_with('#')) {
        let inside = line.split_once('"').and_then(|(_, rest)| rest.strip_suffix('"'));
        if inside.is_none_or(|inside| (inside.len() - inside.trim_end_matches('\\').len()) % 2 == 1) {
            return Err(format!("the text on line {number} does not end in a quote"));
        }
        keyword = if line.starts_with('"') { keyword } else { line };
    }
    if keyword.starts_with("msgstr") {
        Ok(())
    } else {
        Err("it was cut short: its last entry has no msgstr".to_owned())
    }
}
