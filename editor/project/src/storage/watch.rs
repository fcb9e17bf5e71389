//! Notices when another program touches a project's folder.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use notify::event::ModifyKind;
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};
use treewright_model::format::FileKind;

use super::job::Waker;

pub struct Watcher {
    _watcher: RecommendedWatcher,
    has_changed: Arc<AtomicBool>,
}

impl Watcher {
    /// `None` where the system cannot watch the folder.
    pub fn start(root: &Path, waker: Waker) -> Option<Self> {
        let has_changed: Arc<AtomicBool> = Arc::default();
        let (flag, folder): (Arc<AtomicBool>, PathBuf) = (has_changed.clone(), root.to_owned());
        let on_event = move |event: notify::Result<Event>| {
            if event.map_or(true, |event| is_relevant(&folder, &event)) && !flag.swap(true, Ordering::Relaxed) {
                waker.wake();
            }
        };
        let warn = |error: &notify::Error| log::warn!("cannot watch {}: {error}", root.display());
        let mut watcher = notify::recommended_watcher(on_event).inspect_err(warn).ok()?;
        watcher.watch(root, RecursiveMode::Recursive).inspect_err(warn).ok()?;
        Some(Self { _watcher: watcher, has_changed })
    }

    /// Whether anything happened since the last call.
    pub fn take_change(&self) -> bool {
        self.has_changed.swap(false, Ordering::Relaxed)
    }
}

/// Ignores reads, hidden folders such as `.git`, and writes to other files, such as a game's log.
fn is_relevant(root: &Path, event: &Event) -> bool {
    let is_hidden = |path: &PathBuf| {
        path.strip_prefix(root).is_ok_and(|inside| inside.iter().any(|step| step.as_encoded_bytes().starts_with(b".")))
    };
    let is_write = matches!(event.kind, EventKind::Modify(change) if !matches!(change, ModifyKind::Name(_)));
    let is_ignored = |path: &PathBuf| is_hidden(path) || (is_write && FileKind::of(path).is_none());
    event.need_rescan() || !(event.kind.is_access() || event.paths.iter().all(is_ignored))
}
