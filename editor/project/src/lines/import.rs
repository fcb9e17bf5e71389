//! Takes back translations and a writer's corrections, and says what could not be used.

use std::fmt;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use treewright_model::lines::{SourceLine, Translation, Unusable, follow_slots, slot_mismatch};
use treewright_model::{Name, shortened};

use super::export::checksum;
use super::language_files::{LanguageFiles, Standing, languages};
use super::script::script;
use crate::document::{Document, Refusal, Transaction, WorkingCopy};
use crate::text::count;

/// A file that a translator or a writer has sent back, whatever its format.
#[derive(Debug, Default)]
pub struct Returned {
    /// `None` if it has only corrections.
    pub language: Option<Name>,
    pub lines: Vec<ReturnedLine>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ReturnedLine {
    /// Where it is in the file, such as `row 12`. It may be empty.
    pub place: String,
    pub id: String,
    /// What the line said when it was exported, if the file tells.
    pub exported: Option<String>,
    /// What the file has for the line itself, if that may be a correction.
    pub wording: Option<String>,
    pub translation: String,
    /// That of the translation which was exported. Empty if there was none, or the file does not tell.
    pub checksum: String,
    pub review: Review,
    /// `None` if the file has no place for one.
    pub note: Option<String>,
    /// Why it cannot be read.
    pub fault: Option<String>,
}

/// What the translator says of a translation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Review {
    Approved,
    /// Nothing, so only a changed text counts as approved.
    #[default]
    Unsaid,
    Draft,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FindingKind {
    WrongSlots,
    /// A correction or translation that was left out for another cause.
    Refused,
    /// It was taken, in place of work that its author may not have seen.
    Replaced,
    Stale,
    Unknown,
    Draft,
    Missing,
}

impl FindingKind {
    pub fn word(self) -> &'static str {
        match self {
            Self::WrongSlots => "wrong slots",
            Self::Refused => "refused",
            Self::Replaced => "replaced",
            Self::Stale => "stale",
            Self::Unknown => "unknown",
            Self::Draft => "draft",
            Self::Missing => "missing",
        }
    }

    /// Whether someone's work on a line of the project was not taken.
    pub fn is_error(self) -> bool {
        matches!(self, Self::WrongSlots | Self::Refused)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub kind: FindingKind,
    pub id: String,
    pub place: String,
    /// `None` if the project has no such line.
    pub line: Option<SourceLine>,
    pub message: String,
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let said = self.line.as_ref().map(|line| format!("\"{}\"", shortened(&line.text, 40))).unwrap_or_default();
        let name = format!("{} {said}", shortened(&self.id, 40));
        let parts = [self.kind.word(), &self.place, name.trim(), &self.message];
        f.write_str(&parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(": "))
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ImportReport {
    pub language: Option<Name>,
    /// How many translations were added or changed, and how many lines.
    pub translated: usize,
    pub corrected: usize,
    /// By kind, then in the order of the file.
    pub findings: Vec<Finding>,
}

impl ImportReport {
    /// `3 translations (fr) and 1 correction; 2 stale, 5 missing`
    pub fn summary(&self) -> String {
        let translated = self.language.iter().map(|tag| format!("{} ({tag})", count(self.translated, "translation")));
        let corrected = (self.corrected > 0 || self.language.is_none()).then(|| count(self.corrected, "correction"));
        let taken = translated.chain(corrected).collect::<Vec<_>>().join(" and ");
        let kinds = self.findings.chunk_by(|left, right| left.kind == right.kind);
        let found: Vec<String> = kinds.map(|same| format!("{} {}", same.len(), same[0].kind.word())).collect();
        if found.is_empty() { taken } else { format!("{taken}; {}", found.join(", ")) }
    }
}

struct Importer {
    files: Option<LanguageFiles>,
    report: ImportReport,
}

/// A finding that has yet to be told which line it is about.
type Remark = (FindingKind, String);

pub fn import(document: &Document, returned: &Returned) -> Result<(Transaction, ImportReport), Refusal> {
    let mut lines: Vec<SourceLine> = script(document.sources()).into_iter().map(|each| each.line).collect();
    let mut by_id: FxHashMap<Name, Vec<usize>> = FxHashMap::default();
    for (at, line) in lines.iter().enumerate().filter(|(_, line)| !line.is_blank()) {
        by_id.entry(line.id.clone()).or_default().push(at);
    }
    if !returned.lines.iter().any(|row| by_id.contains_key(row.id.as_str())) {
        return Err("None of its lines is in this project.".into());
    }
    let files = returned.language.as_ref().map(|tag| LanguageFiles::of(document, tag)).transpose()?;
    let mut importer =
        Importer { files, report: ImportReport { language: returned.language.clone(), ..ImportReport::default() } };

    let mut rows: IndexMap<(&str, &str), Vec<&ReturnedLine>> = IndexMap::new();
    for row in &returned.lines {
        rows.entry((&row.id, if row.id.is_empty() { &row.place } else { "" })).or_default().push(row);
    }
    let (mut rewritten, mut corrected) = (Vec::new(), Vec::new());
    for same_id in rows.values() {
        let row = same_id[0];
        let Some(known) = by_id.get(row.id.as_str()) else {
            let message = if row.id.is_empty() { "it has no id" } else { "the project has no such line" };
            importer.add(row, None, (FindingKind::Unknown, message.to_owned()));
            continue;
        };
        let at = *known.iter().find(|at| row.exported.as_ref() == Some(&lines[**at].text)).unwrap_or(&known[0]);
        let (line, was) = (&mut lines[at], importer.report.corrected);
        let differs = |other: &&ReturnedLine| (&other.wording, &other.translation) != (&row.wording, &row.translation);
        let repeated = same_id.iter().any(differs).then(|| "the file has it twice, with different texts".to_owned());
        match row.fault.clone().or(repeated) {
            Some(cause) => importer.add(row, Some(line), (FindingKind::Refused, cause)),
            None => importer.take(row, line),
        }
        let is_translated = importer.files.as_ref().is_some_and(|files| files.get(&line.id).is_some());
        corrected.extend((importer.report.corrected > was).then_some(at));
        rewritten.extend((importer.report.corrected > was || line.is_id_derived && is_translated).then_some(at));
    }
    importer.add_untranslated(&lines);
    importer.add_outdated(document, corrected.iter().map(|at| &lines[*at]));

    let Importer { files, mut report } = importer;
    report.findings.sort_by_key(|finding| finding.kind);
    let mut copy = WorkingCopy::new(document);
    copy.write_lines(rewritten.into_iter().map(|at| &lines[at]));
    if let Some(files) = files {
        files.write(&mut copy);
    }
    Ok((Transaction::new("Import lines").with_changes(copy), report))
}

/// `text` as `line` would have it. Spreadsheets and editors change line endings as they please.
fn tidied(text: &str, line: &SourceLine) -> String {
    let plain = |text: &str| text.replace("\r\n", "\n").replace('\r', "\n");
    Some(plain(text)).filter(|text| *text != plain(&line.text)).unwrap_or_else(|| line.text.clone())
}

impl Importer {
    fn add(&mut self, row: &ReturnedLine, line: Option<&SourceLine>, (kind, message): Remark) {
        let (id, place) = (row.id.clone(), row.place.clone());
        self.report.findings.push(Finding { kind, id, place, line: line.cloned(), message });
    }

    fn take(&mut self, row: &ReturnedLine, line: &mut SourceLine) {
        let mut source = row.exported.as_ref().map_or_else(|| line.text.clone(), |text| tidied(text, line));
        let mut review = row.review;
        if let Some(wording) = row.wording.as_ref().map(|text| tidied(text, line)).filter(|text| *text != source) {
            match correction(line, &source, &wording) {
                Ok(text) => {
                    if row.exported.is_none() {
                        let message = "the file does not say what was exported, so check that this was a correction";
                        self.add(row, Some(line), (FindingKind::Replaced, format!("{message} of \"{}\"", line.text)));
                    }
                    self.report.corrected += usize::from(text != line.text);
                    (line.text, source) = (text, wording);
                    // What the file says of the translation was about the earlier wording.
                    review = if review == Review::Approved { Review::Unsaid } else { review };
                }
                Err(remark) => self.add(row, Some(line), remark),
            }
        }
        let text = if row.translation.trim().is_empty() { String::new() } else { tidied(&row.translation, line) };
        if let Some(remark) = self.translate(line, source, text, review, row) {
            self.add(row, Some(line), remark);
        }
    }

    /// An empty text takes nothing away. Nor does one that players could not get, or that is as it was exported.
    fn translate(
        &mut self,
        line: &SourceLine,
        source: String,
        text: String,
        review: Review,
        row: &ReturnedLine,
    ) -> Option<Remark> {
        let files = self.files.as_mut()?;
        let old = files.get(&line.id).cloned().unwrap_or_default();
        let current = old.followed(&line.text).filter(|text| !text.is_empty());
        let is_approved = old.text_for(&line.text).is_ok();
        let unseen = current.as_ref().filter(|text| checksum(text, is_approved) != row.checksum);
        let is_untouched = match review {
            Review::Unsaid => [true, false].iter().any(|is_approved| checksum(&text, *is_approved) == row.checksum),
            said => checksum(&text, said == Review::Approved) == row.checksum,
        };
        let note = row.note.as_ref().filter(|note| unseen.is_none() || !note.is_empty());
        let kept = Translation { note: note.unwrap_or(&old.note).clone(), ..old.clone() };
        let new = Translation { source, text, draft: review == Review::Draft, ..kept.clone() };
        let is_same_text =
            [&old.text, &files.text(line)].iter().any(|known| known.trim_matches('\n') == new.text.trim_matches('\n'));
        let (was, would_be) = (old.text_for(&line.text), new.text_for(&line.text));
        let (chosen, remark) = match (&was, &would_be) {
            (_, Err(Unusable::Missing)) => (kept, None),
            _ if is_untouched && current.is_some() => (kept, None),
            (Err(_), _) if is_same_text && review != Review::Approved => (kept, None),
            (Ok(_), Ok(_) | Err(Unusable::Stale)) if is_same_text => (kept, None),
            _ if let Some(cause) = slot_mismatch(&new.source, &new.text) => {
                (kept, Some((FindingKind::WrongSlots, format!("the translation {cause}"))))
            }
            (Ok(_), Err(Unusable::Stale)) => (
                kept,
                Some((FindingKind::Stale, "it translates an earlier wording, so the newer translation stays".into())),
            ),
            (Ok(_), Err(_)) if !is_same_text => {
                (kept, Some((FindingKind::Draft, "it is marked as a draft, so the approved translation stays".into())))
            }
            _ if let Some(unseen) = unseen.filter(|_| !is_same_text) => (
                new,
                Some((
                    FindingKind::Replaced,
                    format!("it takes the place of \"{unseen}\", which was not exported with it"),
                )),
            ),
            _ => (new, None),
        };
        self.report.translated +=
            usize::from((&chosen.source, &chosen.text, chosen.draft) != (&old.source, &old.text, old.draft));
        if chosen != old {
            files.set(&line.id, chosen);
        }
        remark
    }

    /// Each line that players would still not get in the language, unless it has been reported.
    fn add_untranslated(&mut self, lines: &[SourceLine]) {
        let Some(files) = &self.files else { return };
        let reported: FxHashSet<String> = self.report.findings.iter().map(|finding| finding.id.clone()).collect();
        for line in lines.iter().filter(|line| !line.text.is_empty() && !reported.contains(line.id.as_str())) {
            let Standing::Unusable(cause) = files.standing(line) else { continue };
            let (kind, message) = match cause {
                Unusable::Missing => (FindingKind::Missing, String::new()),
                Unusable::Draft => (FindingKind::Draft, "the translation is marked as needing work".to_owned()),
                Unusable::WrongSlots(cause) => (FindingKind::WrongSlots, format!("the translation {cause}")),
                Unusable::Stale => {
                    let then = files.get(&line.id).map_or("", |known| &known.source);
                    (FindingKind::Stale, format!("it was translated when it said \"{}\"", shortened(then, 60)))
                }
            };
            self.report.findings.push(about(line, kind, message));
        }
    }

    /// The corrected lines whose translations in other languages no longer fit.
    fn add_outdated<'l>(&mut self, document: &Document, corrected: impl Iterator<Item = &'l SourceLine>) {
        let others = languages(document).into_iter().filter(|tag| Some(tag) != self.report.language.as_ref());
        let others: Vec<LanguageFiles> = others.filter_map(|tag| LanguageFiles::of(document, &tag).ok()).collect();
        for line in corrected {
            let stale = others.iter().filter(|files| files.standing(line) == Standing::Unusable(Unusable::Stale));
            let tags: Vec<&str> = stale.map(|files| files.tag.as_str()).collect();
            if !tags.is_empty() {
                let message = format!("it was corrected, so its translation needs a new look in {}", tags.join(", "));
                self.report.findings.push(about(line, FindingKind::Stale, message));
            }
        }
    }
}

fn about(line: &SourceLine, kind: FindingKind, message: String) -> Finding {
    Finding { kind, id: line.id.to_string(), place: String::new(), line: Some(line.clone()), message }
}

/// What `line` is to say, given that a writer changed `exported` to `wording`.
fn correction(line: &SourceLine, exported: &str, wording: &str) -> Result<String, Remark> {
    let refused = |cause: String| Err((FindingKind::Refused, cause));
    match follow_slots(exported, &line.text, wording) {
        _ if wording == line.text => Ok(line.text.clone()),
        _ if wording.trim().is_empty() => refused("its text was emptied; remove a line in the editor".to_owned()),
        _ if line.file.is_empty() => refused("it is a default in the catalog, and must be corrected there".to_owned()),
        None => refused(format!("the correction \"{wording}\" is stale: the line has been edited since the export")),
        Some(text) => match slot_mismatch(exported, wording) {
            Some(cause) => Err((FindingKind::WrongSlots, format!("the correction {cause}"))),
            None => Ok(text),
        },
    }
}
