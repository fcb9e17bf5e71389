//! Notices when another program touches a project's folder.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use notify::event::ModifyKind;
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};
use treewright_model::format::FileKind;

use super::Waker;

pub struct Watcher {
    _system: RecommendedWatcher,
    is_touched: Arc<AtomicBool>,
}

impl Watcher {
    /// `None` where the system cannot watch the folder.
    pub fn start(root: &Path, waker: Waker) -> Option<Self> {
        let is_touched: Arc<AtomicBool> = Arc::default();
        let (flag, folder): (Arc<AtomicBool>, PathBuf) = (is_touched.clone(), root.to_owned());
        let on_event = move |event: notify::Result<Event>| {
            if event.map_or(true, |event| matters(&folder, &event)) && !flag.swap(true, Ordering::Relaxed) {
                waker.wake();
            }
        };
        let mut system: RecommendedWatcher = notify::recommended_watcher(on_event).ok()?;
        system.watch(root, RecursiveMode::Recursive).ok()?;
        Some(Self { _system: system, is_touched })
    }

    /// Whether anything happened since the last call.
    pub fn take_touch(&self) -> bool {
        self.is_touched.swap(false, Ordering::Relaxed)
    }
}

/// Reading does not matter, nor does a hidden folder such as `.git`, nor a log that the game keeps writing.
fn matters(root: &Path, event: &Event) -> bool {
    let is_hidden = |path: &PathBuf| {
        path.strip_prefix(root).is_ok_and(|inside| inside.iter().any(|step| step.as_encoded_bytes().starts_with(b".")))
    };
    let is_write: bool = matches!(event.kind, EventKind::Modify(change) if !matches!(change, ModifyKind::Name(_)));
    let is_ignored = |path: &PathBuf| is_hidden(path) || (is_write && FileKind::of(path).is_none());
    event.need_rescan() || !(event.kind.is_access() || event.paths.iter().all(is_ignored))
}
