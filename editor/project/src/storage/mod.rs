//! A project on disk: reading, saving and watching it, and what is kept for each user beside it.

mod atomic;
mod create;
mod disk;
mod home;
mod job;
mod recovery;
mod watch;

pub use atomic::{explain, write_atomically};
pub use create::{FIRST_TREE, copy_project, copy_samples, create_project};
pub use disk::{OnDisk, Reading, Stamp, parse, scan, text_of};
pub use home::{Home, read_json, write_json};
pub use job::{Job, Waker, on_all_cores, side_by_side};
pub use recovery::{Journal, Orphan};
pub use watch::Watcher;
