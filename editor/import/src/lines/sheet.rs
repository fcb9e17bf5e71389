//! Lines as the rows of a sheet. Columns are known by their titles, wherever those stand.

use std::collections::BTreeSet;

use treewright_model::Name;
use treewright_model::lines::language_tag;
use treewright_project::lines::{Export, ExportedLine, Returned, ReturnedLine, Review};

use super::xlsx::{Column, Row, Sheet};

const ID: &str = "Id";
const TEXT: &str = "Text";
const TRANSLATION: &str = "Translation";
const STATUS: &str = "Status";
const COMMENT: &str = "Translator's comment";
/// A hidden copy of the text. It tells a correction from a line that has been edited in the project since.
const EXPORTED: &str = "Text as exported";
/// Hidden too. It is that of the translation as exported.
const CHECKSUM: &str = "Checksum as exported";

pub fn of(export: &Export) -> Vec<Column> {
    let column = |title: &str, width: u8, cell: fn(&ExportedLine) -> String| Column {
        title: title.to_owned(),
        width,
        cells: export.lines.iter().map(cell).collect(),
    };
    let mut columns = vec![
        column(ID, 13, |each| each.script.line.id.to_string()),
        column("Tree", 18, |each| each.script.tree().to_owned()),
        column("Branch", 28, |each| each.script.branch.to_string()),
        column("Speaker", 12, |each| each.script.speaker.clone()),
        column(TEXT, 50, |each| each.script.line.text.clone()),
    ];
    if let Some(language) = &export.language {
        columns.push(column(&format!("{TRANSLATION} ({language})"), 50, |each| each.translation.clone()));
        columns.push(column(STATUS, 11, |each| each.standing.word().to_owned()));
    }
    columns.push(column("Node", 24, |each| each.script.role.clone()));
    columns.push(column("Notes", 40, |each| each.script.notes.join("\n")));
    columns.extend(export.language.as_ref().map(|_| column(COMMENT, 30, |each| each.translator_note.clone())));
    columns.push(column(EXPORTED, 0, |each| each.script.line.text.clone()));
    columns.extend(export.language.as_ref().map(|_| column(CHECKSUM, 0, |each| each.checksum.clone())));
    columns
}

/// Where a sheet's columns are.
struct Layout {
    id: u32,
    text: Option<u32>,
    exported: Option<u32>,
    /// With its language.
    translation: Option<(u32, Name)>,
    status: Option<u32>,
    comment: Option<u32>,
    checksum: Option<u32>,
}

impl Layout {
    /// `None` if this is not a row of titles.
    fn of(row: &Row, language: Option<&Name>) -> Result<Option<Self>, String> {
        let titles = || row.iter().filter_map(|(at, cell)| Some((*at, cell.as_deref().ok()?.trim())));
        let find = |names: &[&str]| {
            let mut found = titles().filter(|(_, title)| names.iter().any(|name| title.eq_ignore_ascii_case(name)));
            match (found.next(), found.next()) {
                (_, Some((_, title))) => Err(format!("it has two columns for '{title}'")),
                (first, None) => Ok(first.map(|(at, _)| at)),
            }
        };
        let Some(id) = find(&[ID])? else { return Ok(None) };
        let mut translations: Vec<(u32, Option<Name>)> =
            titles().filter_map(|(at, title)| Some((at, language_in(title)?))).collect();
        if translations.len() > 1 && language.is_some() {
            translations.retain(|(_, named)| named.as_ref() == language);
        }
        let translation = match &translations[..] {
            [] if find(&[COMMENT])?.is_some() => {
                return Err(format!("its translations must be in a column with a title such as '{TRANSLATION} (fr)'"));
            }
            [] => None,
            [(at, named)] => {
                let unnamed = || format!("its column '{TRANSLATION}' names no language, as '{TRANSLATION} (fr)' does");
                Some((*at, language.or(named.as_ref()).ok_or_else(unnamed)?.clone()))
            }
            _ => return Err("it has several columns of translations; keep one, or name the language to import".into()),
        };
        let text = find(&[TEXT])?.map_or_else(|| find(&["Source"]), |at| Ok(Some(at)))?;
        let (exported, status, comment) = (find(&[EXPORTED])?, find(&[STATUS])?, find(&[COMMENT])?);
        Ok((text.is_some() || translation.is_some()).then_some(Self {
            id,
            text,
            exported,
            translation,
            status,
            comment,
            checksum: find(&[CHECKSUM])?,
        }))
    }

    /// `None` for a row with nothing in the columns that count, or one that repeats the titles.
    fn line(&self, row: &Row, place: String) -> Option<ReturnedLine> {
        let cell =
            |column: Option<u32>| column.map(|at| row.get(&at).cloned().and_then(Result::ok).unwrap_or_default());
        let translation_column = self.translation.as_ref().map(|(at, _)| *at);
        let (id, text, translation) =
            (cell(Some(self.id))?, cell(self.text), cell(translation_column).unwrap_or_default());
        let is_blank = [&id, &translation].into_iter().chain(&text).all(|cell| cell.trim().is_empty());
        if is_blank || id.trim().eq_ignore_ascii_case(ID) {
            return None;
        }
        let (exported, wording) = match cell(self.exported).filter(|exported| !exported.is_empty()) {
            // Beside a translation, an emptied cell is more likely a slip than a correction.
            Some(exported) => (Some(exported), text.filter(|text| !text.is_empty() || self.translation.is_none())),
            None if self.translation.is_some() => (text.filter(|text| !text.is_empty()), None),
            None => (None, text),
        };
        let review = match cell(self.status).map(|status| status.trim().to_lowercase()).as_deref() {
            Some("draft" | "fuzzy") => Review::Draft,
            Some("stale" | "wrong slots" | "missing" | "inherited") | None => Review::Unsaid,
            Some(_) => Review::Approved,
        };
        let held = [self.text, translation_column].into_iter().find_map(|at| row.get(&at?)?.as_ref().err());
        let fault = held.map(|held| format!("the spreadsheet has made {held} of its text; format the cell as text"));
        let (id, note, checksum) = (id.trim().to_owned(), cell(self.comment), cell(self.checksum).unwrap_or_default());
        Some(ReturnedLine { place, id, exported, wording, translation, checksum, review, note, fault })
    }
}

/// For the title of a column of translations, the language that it names.
fn language_in(title: &str) -> Option<Option<Name>> {
    let (start, rest) = title.split_at_checked(TRANSLATION.len())?;
    let tag = language_tag(rest.trim_matches(|letter: char| !letter.is_alphanumeric()));
    let is_its_title = rest.is_empty() || rest.ends_with(')') || tag.is_some();
    (start.eq_ignore_ascii_case(TRANSLATION) && is_its_title).then_some(tag)
}

/// Reads every sheet that has the titles, from the row below them on.
pub fn read(sheets: &[Sheet], language: Option<&Name>) -> Result<Returned, String> {
    let (mut lines, mut languages) = (Vec::new(), BTreeSet::new());
    for sheet in sheets {
        let mut rows = sheet.rows.iter();
        let Some(layout) = rows.find_map(|(_, row)| Layout::of(row, language).transpose()).transpose()? else {
            continue;
        };
        let name = if sheets.len() > 1 { format!("{}, ", sheet.name) } else { String::new() };
        lines.extend(rows.filter_map(|(number, row)| layout.line(row, format!("{name}row {number}"))));
        languages.extend(layout.translation.map(|(_, language)| language));
    }
    if lines.is_empty() {
        return Err(format!("no sheet has lines under the titles '{ID}' and '{TEXT}'"));
    } else if languages.len() > 1 {
        return Err("its sheets are in several languages; save each on its own".to_owned());
    } else if let Some(language) = language.filter(|_| languages.is_empty()) {
        return Err(format!("it has no column '{TRANSLATION} ({language})'"));
    }
    Ok(Returned { language: languages.pop_first(), lines })
}
