//! Editors on real folders, with other programs and crashes in between.

mod editor;
mod letter_case;
mod merging;
mod random;
mod recovery;
mod saving;
mod undo;
