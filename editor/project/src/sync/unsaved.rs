//! What saving would do to the disk, in a designer's terms.

use crate::document::{display_name, list_of_files};

#[derive(Default)]
pub struct Unsaved {
    pub changed: Vec<String>,
    pub created: Vec<String>,
    /// Old and new paths.
    pub moved: Vec<(String, String)>,
    pub deleted: Vec<String>,
}

impl Unsaved {
    /// A moved file counts once.
    pub fn count(&self) -> usize {
        self.changed.len() + self.created.len() + self.moved.len() + self.deleted.len()
    }

    /// A line for each kind of change.
    pub fn listing(&self) -> String {
        let kinds: [(&str, String); 4] = [
            ("Changed", list_of_files(&self.changed)),
            ("New", list_of_files(&self.created)),
            ("Moved", self.moves()),
            ("Deleted", list_of_files(&self.deleted)),
        ];
        let lines = kinds.iter().filter(|(_, files)| !files.is_empty()).map(|(kind, files)| format!("{kind}: {files}"));
        lines.collect::<Vec<String>>().join("\n")
    }

    /// What to say once it is all on disk.
    pub fn report(&self) -> String {
        let sentences: [(&str, String, &str); 3] = [
            ("Saved", list_of_files(self.changed.iter().chain(&self.created)), ""),
            ("Moved", self.moves(), ""),
            ("Deleted", list_of_files(&self.deleted), " from the disk"),
        ];
        let said = sentences.iter().filter(|(_, files, _)| !files.is_empty());
        let said: Vec<String> = said.map(|(verb, files, place)| format!("{verb} {files}{place}.")).collect();
        if said.is_empty() { "Everything is saved already.".to_owned() } else { said.join(" ") }
    }

    fn moves(&self) -> String {
        match &self.moved[..] {
            [(old, new)] => format!("'{}' to '{}'", display_name(old), display_name(new)),
            several => list_of_files(several.iter().map(|(old, _)| old)),
        }
    }
}
