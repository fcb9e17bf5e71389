//! Loading a game's trees and compiling them against its registry.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use treewright_model::check::{check_with_embedded, embedded_trees};
use treewright_model::compact::{inserted, sort_by};
use treewright_model::format::{
    FileKind, Parsed, merge_catalogs, parse_stored, read_catalog, read_translations, read_tree,
};
use treewright_model::lines::{Language, Translations, language_of};
use treewright_model::named_types::has_names;
use treewright_model::storage::{Disk, Listing, list_project};
use treewright_model::{Catalog, Code, Diagnostic, Name, Place, ProjectPath, Severity, Sources, Tree};

use crate::game::Game;
use crate::lines::Line;
use crate::program::Program;
use crate::registry::Registry;
use crate::status::Failure;

/// A game's trees, by their paths in the project: `ai/guard.tree.json`.
///
/// A broken file stops only the trees that need it, and says why when one of them is compiled.
///
/// ```
/// # use treewright_runtime::*;
/// # struct Quiet;
/// # impl Game for Quiet { type World<'w> = (); }
/// let library = Library::from_files([
///     ("nap.tree.json", r#"{ "format": 1, "root": { "type": "Sequence", "childern": [] } }"#),
///     ("fly.tree.json", r#"{ "format": 1, "root": { "type": "Fly" } }"#),
/// ]);
/// let registry = Registry::<Quiet>::new();
///
/// library.compile(&registry, "nap.tree.json")?;
/// assert!(library.warnings(&registry, "nap.tree.json")[0].message().contains("childern"));
///
/// let error = library.compile(&registry, "fly.tree.json").unwrap_err();
/// assert_eq!((error.problems()[0].file(), error.problems()[0].line()), ("fly.tree.json", Some(1)));
/// # Ok::<(), LoadError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Library {
    files: BTreeMap<String, Arc<File>>,
    /// The named types of each catalog.
    types: BTreeMap<String, Arc<Catalog>>,
    /// Each translation file, and what is wrong with it.
    translations: BTreeMap<String, (Arc<Translations>, Vec<Diagnostic>)>,
    language: Option<Choice>,
    /// Says why a file in the folder is not among `files`.
    listing: Arc<Listing>,
}

/// The language that the game chose.
#[derive(Clone, Debug)]
struct Choice {
    tag: Name,
    /// A pointer, so that a game that never chooses is linked without the code that translates.
    find: fn(&Library, &str) -> Option<Language>,
}

#[derive(Debug)]
struct File {
    tree: Option<Arc<Tree>>,
    /// Its value has been moved to `tree`.
    parsed: Parsed<Tree>,
}

impl Library {
    /// Reads every `*.tree.json` in and below a project's folder, its translations and its catalogs' named types.
    /// Fails if the folder cannot be read.
    pub fn from_folder(folder: impl AsRef<Path>) -> Result<Self, LoadError> {
        let folder: &Path = folder.as_ref();
        if let Err(cause) = folder.read_dir() {
            let message = format!("the folder cannot be read: {cause}");
            return Err(LoadError::new([Diagnostic::error(
                Code::Syntax,
                &folder.to_string_lossy(),
                Place::File,
                message,
            )]));
        }
        let disk = Disk::new(folder);
        let listing = Arc::new(list_project(&disk));
        let mut library = Self { listing: listing.clone(), ..Self::default() };
        for path in listing.files.iter().filter(|path| FileKind::of(path) == Some(FileKind::Tree)) {
            library.add(path.clone(), parse_stored(&disk, path, read_tree));
        }
        for path in listing.files.iter().filter(|path| FileKind::of(path) == Some(FileKind::Catalog)) {
            library.add_types(path.clone(), parse_stored(&disk, path, read_catalog));
        }
        for path in listing.files.iter().filter(|path| FileKind::of(path) == Some(FileKind::Translation)) {
            library.add_translations(path.clone(), parse_stored(&disk, path, read_translations));
        }
        Ok(library)
    }

    /// Takes trees and translations from memory, each with its path in the project. Of other files, only the named types
    /// of catalogs are read.
    pub fn from_files(files: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<[u8]>)>) -> Self {
        let mut library = Self::default();
        for (path, bytes) in files.into_iter().filter(|(path, _)| {
            matches!(FileKind::of(path.as_ref()), Some(FileKind::Tree | FileKind::Catalog | FileKind::Translation))
        }) {
            library.insert(path.as_ref(), bytes);
        }
        library
    }

    /// Adds or replaces one tree, one translation file or one catalog's named types. Programs that are already compiled
    /// do not change.
    pub fn insert(&mut self, path: &str, bytes: impl AsRef<[u8]>) {
        let path = ProjectPath::with_slashes(path);
        match FileKind::of(&path) {
            Some(FileKind::Catalog) => self.add_types(path.clone(), read_catalog(&path, bytes.as_ref())),
            Some(FileKind::Translation) => {
                self.add_translations(path.clone(), read_translations(&path, bytes.as_ref()))
            }
            _ => self.add(path.clone(), read_tree(&path, bytes.as_ref())),
        }
    }

    /// A broken translation stops no tree, so its errors are warnings.
    fn add_translations(&mut self, path: String, parsed: Parsed<Translations>) {
        let warnings = parsed.problems.into_iter().map(|problem| Diagnostic { severity: Severity::Warning, ..problem });
        self.translations.insert(path, (Arc::new(parsed.value.unwrap_or_default()), warnings.collect()));
    }

    /// The languages that it has translations for, in order: `de`, `fr`, `fr-CA`.
    pub fn languages(&self) -> Vec<String> {
        let tags: BTreeSet<Name> = self.translations.keys().filter_map(|path| language_of(path)).collect();
        tags.into_iter().map(String::from).collect()
    }

    /// Chooses the language of the programs that are compiled from now on; `None` is the one that the trees are
    /// written in. Says whether there are translations for it.
    ///
    /// A line with no usable translation in `fr-CA` takes the one in `fr`, or else stays as it is written.
    pub fn set_language(&mut self, language: Option<&str>) -> bool {
        self.language = language.map(|tag| Choice { tag: tag.into(), find: Self::find_language });
        language.is_none() || self.chosen_language().is_some()
    }

    #[doc(hidden)]
    pub fn language(&self) -> Option<&str> {
        self.language.as_ref().map(|choice| choice.tag.as_str())
    }

    /// A line in the language that is chosen now, with its slots filled in.
    pub fn text_of(&self, line: &Line) -> Arc<str> {
        line.text_in(self.chosen_language().as_ref())
    }

    fn chosen_language(&self) -> Option<Language> {
        self.language.as_ref().and_then(|choice| (choice.find)(self, &choice.tag))
    }

    fn find_language(&self, tag: &str) -> Option<Language> {
        Language::new(tag, self.translations.iter().map(|(path, (file, _))| (path.as_str(), file)))
    }

    /// The game's node types and events come from its registry, whatever a catalog says.
    fn add_types(&mut self, path: String, parsed: Parsed<Catalog>) {
        let types = parsed.value.map(|catalog| catalog.types).unwrap_or_default();
        self.types.insert(path, Arc::new(Catalog { types, ..Catalog::default() }));
    }

    fn add(&mut self, path: String, mut parsed: Parsed<Tree>) {
        self.files.insert(path, Arc::new(File { tree: parsed.value.take().map(Arc::new), parsed }));
    }

    /// The path of every tree.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    /// Checks a tree, and those that it embeds, against the game's node types, and compiles it.
    ///
    /// Only errors stop it. Ask for the [`warnings`](Self::warnings) too.
    pub fn compile<G: Game>(&self, registry: &Registry<G>, path: &str) -> Result<Program<G>, LoadError> {
        let path = ProjectPath::with_slashes(path);
        let (sources, type_problems) = self.sources(registry);
        let built: Result<Program<G>, Vec<Diagnostic>> = Program::build(&sources, registry, &path);

        let mut problems: Vec<Diagnostic> = registry.problems.clone();
        let needed: Vec<String> = match &built {
            Ok(program) => program.outline().sources().trees.keys().cloned().collect(),
            Err(_) => embedded_trees(&sources, &path),
        };
        problems.extend(needed.iter().flat_map(|needed| self.reading_errors(needed)));
        // A catalog's faults stop only the trees that name a type.
        if needed.iter().filter_map(|needed| sources.trees.get(needed)).any(|tree| has_names(tree)) {
            problems.extend(type_problems);
        }
        for problem in built.as_ref().err().into_iter().flatten() {
            // The checker takes a tree that could not be read for a missing one.
            let unread = problem
                .subject
                .as_ref()
                .filter(|tree| problem.code == Code::MissingTree && self.files.contains_key(tree.as_str()));
            match unread {
                Some(tree) if *tree == path => {}
                Some(tree) => problems.extend(self.reading_errors(tree)),
                None => problems.push(self.located(problem.clone())),
            }
        }
        built.ok().filter(|_| problems.is_empty()).ok_or_else(|| LoadError::new(problems))
    }

    /// What is probably a mistake in a tree or in those that it embeds, but does not stop it from running: a misspelt
    /// field, say, or an undeclared event. What is wrong with any translation file is here too.
    pub fn warnings<G: Game>(&self, registry: &Registry<G>, path: &str) -> Vec<Problem> {
        let (path, (sources, _)) = (ProjectPath::with_slashes(path), self.sources(registry));
        let files = embedded_trees(&sources, &path).into_iter().filter_map(|needed| self.files.get(&needed));
        let from_reading = files.flat_map(|file| file.parsed.problems.iter().cloned());
        let from_checking = check_with_embedded(&sources, &path).into_iter().map(|problem| self.located(problem));
        let of_translations = self.translations.values().flat_map(|(_, warnings)| warnings.iter().cloned());
        in_file_order(from_reading.chain(from_checking).chain(of_translations).filter(|problem| !problem.is_error()))
    }

    /// With the problems of the named types.
    fn sources<G: Game>(&self, registry: &Registry<G>) -> (Sources, Vec<Diagnostic>) {
        let trees = inserted(self.files.iter().filter_map(|(path, file)| Some((path.clone(), file.tree.clone()?))));
        let (named, problems) = merge_catalogs(self.types.iter().map(|(path, catalog)| (path.as_str(), &**catalog)));
        let mut sources = Sources {
            catalog: Arc::new(Catalog { types: named.types, ..registry.full_catalog() }),
            trees,
            language: self.chosen_language(),
        };
        sources.resolve_named_types();
        (sources, problems)
    }

    fn reading_errors(&self, path: &str) -> impl Iterator<Item = Diagnostic> {
        let problems = self.files.get(path).into_iter().flat_map(|file| &file.parsed.problems);
        problems.filter(|problem| problem.is_error()).cloned()
    }

    fn located(&self, mut problem: Diagnostic) -> Diagnostic {
        if let Some(file) = self.files.get(&problem.file) {
            file.parsed.lines.locate(&mut problem);
        }
        self.listing.explain(&mut problem);
        problem
    }
}

fn in_file_order(problems: impl IntoIterator<Item = Diagnostic>) -> Vec<Problem> {
    let mut problems: Vec<Problem> = problems.into_iter().map(Problem).collect();
    sort_by(&mut problems, |left, right| (left.file(), left.line()).cmp(&(right.file(), right.line())));
    problems.dedup();
    problems
}

/// Every reason why a tree cannot run. It displays as one line for each.
#[derive(Clone, PartialEq)]
pub struct LoadError(Vec<Problem>);

impl LoadError {
    fn new(problems: impl IntoIterator<Item = Diagnostic>) -> Self {
        Self(in_file_order(problems))
    }

    /// The causes, by file and line.
    pub fn problems(&self) -> &[Problem] {
        &self.0
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.iter().map(Problem::to_string).collect::<Vec<String>>().join("\n"))
    }
}

/// The same as `Display`, because this is what `unwrap` and a failing `main` print.
impl fmt::Debug for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for LoadError {}

impl From<LoadError> for Failure {
    fn from(error: LoadError) -> Self {
        error.to_string().into()
    }
}

/// One reason why a tree cannot run, or one warning.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem(Diagnostic);

impl Problem {
    /// The file's path in the project.
    pub fn file(&self) -> &str {
        &self.0.file
    }

    /// The line, from 1.
    pub fn line(&self) -> Option<u32> {
        self.0.line
    }

    /// The id of the node at fault.
    pub fn node(&self) -> Option<&str> {
        self.0.place.node().map(|id| id.as_str())
    }

    /// The cause, in words.
    pub fn message(&self) -> &str {
        &self.0.message
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
