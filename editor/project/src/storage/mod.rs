//! A project on disk: reading, saving and watching it, and what is kept for each user beside it.

mod atomic;
mod browse;
#[cfg(feature = "fixtures")]
mod case_blind;
mod countdown;
mod create;
mod disk;
mod home;
mod job;
mod journal;
mod reading;
mod retry;
mod save;
mod scan;
mod size;
mod watch;

pub(crate) use atomic::remove_leftovers;
pub use atomic::{explain, write_atomically};
pub use browse::{folder_entries, free_project_folder, is_same_folder, is_taken};
#[cfg(feature = "fixtures")]
pub use case_blind::CaseBlindDisk;
pub use countdown::Countdown;
pub use create::{CreateError, FIRST_TREE, copy_project, copy_samples, create_mission, create_project};
pub use disk::{ProjectDisk, Stamp};
pub use home::{Home, read_json, write_json};
pub use job::{Job, Waker, on_all_cores, side_by_side};
pub use journal::{Journal, JournalBase, JournalRecord, Orphan};
pub use reading::{Fingerprint, MadeIds, ReadReport, Reading, parse, parse_any_size, text_of};
pub use save::{SaveError, SavePlan, SaveResult, save, save_copy};
pub use scan::{Scan, scan};
pub use size::check_size;
pub use watch::Watcher;
