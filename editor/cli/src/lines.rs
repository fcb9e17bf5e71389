//! `treewright lines`

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use treewright_import::lines::{self as files, Format, Purpose, ReadError};
use treewright_model::format::{FileKind, list_files, parse_stored, project_root, read_translations};
use treewright_model::lines::Language;
use treewright_model::storage::{Disk, Storage, holds_catalog};
use treewright_model::{MAX_FILE_BYTES, Name};
use treewright_project::document::{Document, Transaction};
use treewright_project::lines::{self, Standing, parse_language};
use treewright_project::storage::{ProjectDisk, Reading, SavePlan, save, scan, text_of};
use treewright_project::text;

use super::terminal;

/// Send the texts that players see to translators or writers, and take them back
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Export(ExportArgs),
    Import(ImportArgs),
}

/// Write every line to a .po or .xlsx file. Lines that have no id yet get one, in their trees.
#[derive(clap::Args)]
struct ExportArgs {
    /// The project's folder
    project: PathBuf,
    /// The language to translate into, such as fr or pt-BR. Without it, the file is for a writer's corrections.
    #[arg(long, value_parser = language)]
    language: Option<Name>,
    /// The file to write: .po or .xlsx
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

/// Take translations or corrections from a .po or .xlsx file, and report what is stale, missing, unknown or wrong
#[derive(clap::Args)]
struct ImportArgs {
    /// A file that `lines export` wrote
    file: PathBuf,
    /// The project's folder [default: the project that holds the file, or else the current folder]
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
    /// The language of its translations [default: the one that the file names]
    #[arg(long, value_parser = language)]
    language: Option<Name>,
    /// Take only corrections to the lines themselves. In a .po file, each msgstr is then one.
    #[arg(long, conflicts_with = "language")]
    corrections: bool,
    /// Print the report, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Exit 1 on replaced, stale, missing, draft and unknown lines too
    #[arg(long)]
    strict: bool,
}

pub fn language(typed: &str) -> Result<Name, String> {
    parse_language(typed).map_err(|refusal| refusal.0)
}

/// The translations that a player of this language gets. Prints what is wrong with any translation file.
pub fn load_language(root: &Path, tag: &str) -> Result<Language, ExitCode> {
    let mut read = Vec::new();
    for path in list_files(root).into_iter().filter(|path| FileKind::of(path) == Some(FileKind::Translation)) {
        let parsed = parse_stored(&Disk::new(root), &path, read_translations);
        parsed.problems.iter().for_each(|problem| terminal::print_error(terminal::problem_line(root, problem)));
        read.extend(parsed.value.map(|file| (path, Arc::new(file))));
    }
    Language::new(tag, read.iter().map(|(path, file)| (path.as_str(), file)))
        .ok_or_else(|| terminal::misuse(format!("the project has no translations into {tag}")))
}

pub fn execute(Args { command }: Args) -> ExitCode {
    let (Ok(code) | Err(code)) = match command {
        Command::Export(args) => export(args),
        Command::Import(args) => import(args),
    };
    code
}

fn export(ExportArgs { project, language, out }: ExportArgs) -> Result<ExitCode, ExitCode> {
    let cannot_write = |cause: String| format!("cannot write {}: {cause}", out.display());
    Format::of(&out).map_err(|cause| terminal::misuse(cannot_write(cause)))?;
    let mut project = Project::open(&project)?;
    let export = lines::export(&project.document, language.as_ref()).map_err(|refusal| terminal::failure(refusal.0))?;
    let plan = project.plan(export.naming.clone())?;
    let name = project.root.file_name().unwrap_or_default().to_string_lossy();
    files::write(&out, &name, &export).map_err(|cause| terminal::failure(cannot_write(cause)))?;
    project.save(&plan)?;
    if export.newly_named > 0 {
        terminal::print(format!("Wrote the ids of {} into the trees.", text::count(export.newly_named, "line")));
    }
    let to_do = export.lines.iter().filter(|line| matches!(line.standing, Standing::Unusable(_))).count();
    let left = language.map(|language| format!(", {to_do} of them to translate into {language}")).unwrap_or_default();
    terminal::print(format!("Exported {} to {}{left}.", text::count(export.lines.len(), "line"), out.display()));
    Ok(ExitCode::SUCCESS)
}

fn import(
    ImportArgs { file, project, language, corrections, dry_run, strict }: ImportArgs,
) -> Result<ExitCode, ExitCode> {
    let cannot_import = |cause: String| format!("{}: nothing was imported: {cause}", file.display());
    if !file.is_file() {
        return Err(terminal::missing(&file));
    }
    Format::of(&file).map_err(|cause| terminal::misuse(cannot_import(cause)))?;
    let around = || [&file, Path::new(".")].into_iter().map(project_root).find(|root| is_project(root));
    let unknown =
        || terminal::misuse("neither the file nor the current folder is in a project; name one with --project");
    let mut project = Project::open(&project.or_else(around).ok_or_else(unknown)?)?;
    let purpose =
        if corrections { Purpose::Corrections } else { language.map_or(Purpose::AsItSays, Purpose::Translations) };
    let returned = files::read(&file, &purpose).map_err(|error| match &error {
        ReadError::UnclearPurpose(tag) => {
            terminal::misuse(cannot_import(format!("{error}; give --corrections or --language {tag}")))
        }
        ReadError::Invalid(_) => terminal::failure(cannot_import(error.to_string())),
    })?;
    let (transaction, report) =
        lines::import(&project.document, &returned).map_err(|refusal| terminal::failure(cannot_import(refusal.0)))?;
    let plan = project.plan(transaction)?;
    if !dry_run {
        project.save(&plan)?;
    }
    report.findings.iter().for_each(terminal::print);
    terminal::print(format!("{} {}.", if dry_run { "Would import" } else { "Imported" }, report.summary()));
    let fails = report.findings.iter().any(|finding| strict || finding.kind.is_error());
    Ok(if fails { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

fn is_project(folder: &Path) -> bool {
    Disk::new(folder).list("").is_ok_and(|entries| holds_catalog(&entries))
}

/// A project that was read whole.
struct Project {
    root: PathBuf,
    document: Document,
    readings: BTreeMap<String, Reading>,
}

impl Project {
    fn open(path: &Path) -> Result<Self, ExitCode> {
        let root = Some(path).filter(|path| path.exists()).map(project_root).ok_or_else(|| terminal::missing(path))?;
        let found = scan(&Disk::new(&root), &BTreeMap::new(), &BTreeSet::new());
        let readings: BTreeMap<String, Reading> =
            found.changes.into_iter().filter_map(|(path, reading)| Some((path, reading?))).collect();
        let is_source = |path: &str| matches!(FileKind::of(path), Some(FileKind::Tree | FileKind::Catalog));
        let read =
            readings.iter().filter(|(path, _)| is_source(path)).flat_map(|(_, reading)| &reading.report.problems);
        let errors: Vec<_> = found.listing.problems.iter().chain(read).filter(|problem| problem.is_error()).collect();
        if !errors.is_empty() {
            errors.iter().for_each(|problem| terminal::print_error(terminal::problem_line(&root, problem)));
            return Err(terminal::failure("nothing was written, because part of the project cannot be read"));
        }
        let document = Document::new(readings.iter().map(|(path, reading)| (path.clone(), reading.content.clone())), 0);
        Ok(Self { root, document, readings })
    }

    /// What is to be written for a transaction. Fails if any one file could not be, so that none is.
    fn plan(&mut self, transaction: Transaction) -> Result<SavePlan, ExitCode> {
        let refuse = |cause: String| terminal::failure(format!("nothing was written: {cause}"));
        self.document.commit(transaction).map_err(|refusal| refuse(refusal.0))?;
        let mut plan = SavePlan { project: self.document.paths().map(str::to_owned).collect(), ..SavePlan::default() };
        for path in self.document.unsaved_paths() {
            let (shown, content) = (terminal::shown_path(&self.root, path), self.document.content(path).cloned());
            if content.as_ref().and_then(text_of).is_some_and(|text| text.len() as u64 > MAX_FILE_BYTES) {
                return Err(refuse(format!("{shown} would be larger than the limit of {} MiB", MAX_FILE_BYTES >> 20)));
            }
            let file = content.map(|content| (path.clone(), content));
            match self.readings.get(path) {
                None => plan.created.extend(file),
                Some(known) if known.report.is_damaged => {
                    return Err(refuse(format!("part of {shown} would be lost; `treewright check` says why")));
                }
                Some(_) if Disk::new(&self.root).stamp(path).is_some_and(|stamp| stamp.is_read_only) => {
                    return Err(refuse(format!("{shown} has to change, and is read-only")));
                }
                Some(known) => {
                    plan.hashes.extend(known.fingerprint.hash.map(|hash| (path.clone(), hash)));
                    plan.changed.extend(file);
                }
            }
        }
        Ok(plan)
    }

    fn save(&self, plan: &SavePlan) -> Result<(), ExitCode> {
        let result = save(&Disk::new(&self.root), plan);
        for (path, _) in &result.saved {
            let verb = if plan.created.contains_key(path) { "created" } else { "updated" };
            terminal::print(format!("{verb} {}", terminal::shown_path(&self.root, path)));
        }
        let mut outcome = Ok(());
        for (path, cause) in &result.failures {
            outcome =
                Err(terminal::failure(format!("cannot save {}: {cause}", terminal::shown_path(&self.root, path))));
        }
        outcome
    }
}
