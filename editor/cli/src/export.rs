//! `treewright export`

use std::path::PathBuf;
use std::process::ExitCode;

use treewright_diagram::Style;
use treewright_diagram::export::{ExportError, Format, export_placeholders, export_tree};
use treewright_model::Diagnostic;
use treewright_model::format::{FileKind, load_folder, load_trees, project_path, project_root};
use treewright_project::storage::{explain, write_atomically};

use super::terminal;

/// Write a tree as a picture or a document, or a catalog's placeholders as a sheet
#[derive(clap::Args)]
pub struct Args {
    /// A tree or a catalog
    file: PathBuf,
    /// The file to write or replace. Its ending is the format: .svg, .png, .html or .md
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

pub fn execute(Args { file, out }: Args) -> ExitCode {
    if !file.exists() {
        return terminal::missing(&file);
    }
    let (root, kind) = (project_root(&file), FileKind::of(&file).filter(|_| file.is_file()));
    let (Some(path), Some(kind @ (FileKind::Tree | FileKind::Catalog))) = (project_path(&root, &file), kind) else {
        return terminal::misuse(format!("{} is not a tree or a catalog", file.display()));
    };
    let refuse = |error: ExportError| {
        let message = format!("cannot export {}: {error}", out.display());
        match error {
            ExportError::UnknownEnding | ExportError::CatalogAsPicture => terminal::misuse(message),
            _ => terminal::failure(message),
        }
    };
    let format = match Format::of(&out) {
        Ok(format) => format,
        Err(error) => return refuse(error),
    };
    let loaded = if kind == FileKind::Tree { load_trees(&root, [&path]) } else { load_folder(&root) };
    // A sheet only counts the uses in trees, so a damaged tree does not stop it.
    let is_needed = |file: &str| kind == FileKind::Tree || FileKind::of(file) == Some(FileKind::Catalog);
    let is_damage = |problem: &&Diagnostic| problem.is_error() && loaded.lossy.contains(&problem.file);
    let damage: Vec<_> = loaded.problems.iter().filter(is_damage).filter(|problem| is_needed(&problem.file)).collect();
    if !damage.is_empty() {
        for problem in damage {
            terminal::print_error(terminal::problem_line(&root, problem));
        }
        return terminal::failure("nothing was exported, because a file cannot be read whole");
    }
    let exported = match loaded.catalogs.get(&path) {
        Some(catalog) => export_placeholders(&loaded.sources, &path, catalog, format),
        None => export_tree(&loaded.sources, &path, format, Style::Compact),
    };
    match exported.map(|bytes| write_atomically(&out, &bytes)) {
        Ok(Ok(())) => {
            terminal::print(format!("Wrote {}.", out.display()));
            ExitCode::SUCCESS
        }
        Ok(Err(error)) => terminal::failure(format!("cannot write {}: {}", out.display(), explain(&error))),
        Err(error) => refuse(error),
    }
}
