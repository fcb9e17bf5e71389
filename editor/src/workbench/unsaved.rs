//! What saving would do to the disk, in a designer's terms.

use std::collections::BTreeSet;

use treewright_project::document::display_name;

use super::Workbench;
use super::dialogs::list_of_files;

#[derive(Default)]
pub struct Unsaved {
    pub changed: Vec<String>,
    pub created: Vec<String>,
    /// Old and new paths.
    pub moved: Vec<(String, String)>,
    pub deleted: Vec<String>,
}

impl Workbench {
    pub fn unsaved(&self) -> Unsaved {
        self.unsaved_among(self.project.document.unsaved_paths())
    }

    pub(super) fn unsaved_among(&self, paths: &BTreeSet<String>) -> Unsaved {
        let (mut gone, present): (BTreeSet<&String>, BTreeSet<&String>) =
            paths.iter().partition(|path| self.project.document.content(path).is_none());
        let mut unsaved: Unsaved = Unsaved::default();
        for path in present {
            if self.project.document.saved_content(path).is_some() {
                unsaved.changed.push(path.clone());
            } else if let Some(old) = self.project.disk.origin(path).filter(|old| gone.remove(old)) {
                unsaved.moved.push((old.clone(), path.clone()));
            } else {
                unsaved.created.push(path.clone());
            }
        }
        Unsaved { deleted: gone.into_iter().cloned().collect(), ..unsaved }
    }
}

impl Unsaved {
    /// A moved file counts once.
    pub fn count(&self) -> usize {
        self.changed.len() + self.created.len() + self.moved.len() + self.deleted.len()
    }

    /// A line for each kind of change.
    pub fn listing(&self) -> String {
        let kinds: [(&str, String); 4] = [
            ("Changed", names(&self.changed)),
            ("New", names(&self.created)),
            ("Moved", self.moves()),
            ("Deleted", names(&self.deleted)),
        ];
        let lines = kinds.iter().filter(|(_, files)| !files.is_empty()).map(|(kind, files)| format!("{kind}: {files}"));
        lines.collect::<Vec<String>>().join("\n")
    }

    /// What to say once it is all on disk.
    pub(super) fn report(&self) -> String {
        let sentences: [(&str, String, &str); 3] = [
            ("Saved", names(self.changed.iter().chain(&self.created)), ""),
            ("Moved", self.moves(), ""),
            ("Deleted", names(&self.deleted), " from the disk"),
        ];
        let said = sentences.iter().filter(|(_, files, _)| !files.is_empty());
        let said: Vec<String> = said.map(|(verb, files, place)| format!("{verb} {files}{place}.")).collect();
        if said.is_empty() { "Everything is saved already.".to_owned() } else { said.join(" ") }
    }

    fn moves(&self) -> String {
        match &self.moved[..] {
            [(old, new)] => format!("'{}' to '{}'", display_name(old), display_name(new)),
            several => names(several.iter().map(|(old, _)| old)),
        }
    }
}

fn names<'a>(paths: impl IntoIterator<Item = &'a String>) -> String {
    list_of_files(paths.into_iter().map(String::as_str))
}
