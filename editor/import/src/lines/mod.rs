//! The files that lines travel in: gettext's `.po`, and `.xlsx` sheets.

mod po;
mod purpose;
mod sheet;
mod xlsx;

use std::path::Path;

pub use purpose::{Purpose, ReadError};
use treewright_model::format::read_file;
use treewright_project::lines::{Export, Returned};
use treewright_project::storage::{explain, write_atomically};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Xlsx,
    Po,
}

impl Format {
    pub const ALL: [Self; 2] = [Self::Xlsx, Self::Po];

    pub fn ending(self) -> &'static str {
        match self {
            Self::Xlsx => "xlsx",
            Self::Po => "po",
        }
    }

    /// By the file's ending, in any letter case.
    pub fn of(file: &Path) -> Result<Self, String> {
        let has_ending = |format: &Self| file.extension().is_some_and(|own| own.eq_ignore_ascii_case(format.ending()));
        Self::ALL.into_iter().find(has_ending).ok_or_else(|| "its name must end in .po or .xlsx".to_owned())
    }
}

/// Replaces the file whole or not at all. The error completes "Cannot write the file: …".
pub fn write(file: &Path, project_name: &str, export: &Export) -> Result<(), String> {
    let bytes = match Format::of(file)? {
        Format::Xlsx => xlsx::write(&sheet::of(export))?,
        Format::Po => po::write(project_name, export).into_bytes(),
    };
    write_atomically(file, &bytes).map_err(|error| explain(&error))
}

pub fn read(file: &Path, purpose: &Purpose) -> Result<Returned, ReadError> {
    let format = Format::of(file)?;
    let bytes = read_file("", file).map_err(|problem| problem.message)?;
    let returned = match format {
        Format::Xlsx => sheet::read(&xlsx::read(&bytes)?, purpose.language())?,
        Format::Po => po::read(&bytes, purpose)?,
    };
    Ok(Returned { language: returned.language.filter(|_| *purpose != Purpose::Corrections), ..returned })
}
