//! The system's file dialog. It belongs to the editor's window, which keeps drawing while it is open.

use std::path::PathBuf;
use std::pin::Pin;
use std::sync::{Arc, Weak};
use std::task::{self, Poll, Wake};
use std::time::{Duration, Instant};

use egui::{Button, Context, Id, Ui};
use rfd::{AsyncFileDialog, FileHandle};
use winit::window::Window;

/// A missing dialog answers as Cancel does, but sooner than anyone can click.
const MIN_TIME_TO_CANCEL: Duration = Duration::from_millis(400);

type Answer = Pin<Box<dyn Future<Output = Option<FileHandle>>>>;

#[derive(Clone, Copy)]
pub enum Choose {
    File,
    Folder,
    NewFile,
}

#[derive(Default)]
pub struct FileDialog {
    pending: Option<(Answer, Instant)>,
    is_missing: bool,
}

impl FileDialog {
    /// Without a native window, as in tests, no dialog opens.
    pub fn set_parent(ctx: &Context, window: &Arc<Window>) {
        ctx.data_mut(|data| data.insert_temp(Id::NULL, Arc::downgrade(window)));
    }

    /// Gives whether it was clicked. It is disabled while a dialog is open.
    pub fn button(&self, ui: &mut Ui, label: &str) -> bool {
        ui.add_enabled(self.pending.is_none(), Button::new(label)).clicked()
    }

    pub fn open(&mut self, ctx: &Context, choose: Choose, dialog: AsyncFileDialog) {
        let parent: Option<Weak<Window>> = ctx.data(|data| data.get_temp(Id::NULL));
        let Some(parent) = parent.as_ref().and_then(Weak::upgrade) else { return };
        let dialog = dialog.set_parent(&*parent);
        let answer: Answer = match choose {
            Choose::File => Box::pin(dialog.pick_file()),
            Choose::Folder => Box::pin(dialog.pick_folder()),
            Choose::NewFile => Box::pin(dialog.save_file()),
        };
        self.pending = Some((answer, Instant::now()));
    }

    /// Call it in each frame, after [`Self::open`]. Gives the chosen path once, and says if the system has no dialog.
    pub fn poll(&mut self, ui: &mut Ui) -> Option<PathBuf> {
        if self.is_missing {
            ui.weak("This system has no file dialog. Type the path instead.");
        }
        let (answer, opened) = self.pending.as_mut()?;
        let waker = task::Waker::from(Arc::new(Repaint(ui.ctx().clone())));
        let Poll::Ready(chosen) = answer.as_mut().poll(&mut task::Context::from_waker(&waker)) else { return None };
        self.is_missing = chosen.is_none() && opened.elapsed() < MIN_TIME_TO_CANCEL;
        self.pending = None;
        ui.ctx().request_repaint();
        chosen.map(|file| file.path().to_owned())
    }
}

struct Repaint(Context);

impl Wake for Repaint {
    fn wake(self: Arc<Self>) {
        self.0.request_repaint();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc::channel;

    use egui_kittest::Harness;
    use egui_kittest::kittest::{NodeT, Queryable};

    use super::*;

    #[test]
    fn frames_go_on_while_the_dialog_is_open_and_its_answer_arrives_once() {
        let (sender, receiver) = channel::<FileHandle>();
        let answer = std::future::poll_fn(move |_| receiver.try_recv().map_or(Poll::Pending, |file| Some(file).into()));
        let dialog = FileDialog { pending: Some((Box::pin(answer), Instant::now())), is_missing: false };
        let show = |ui: &mut Ui, (dialog, chosen): &mut (FileDialog, Vec<PathBuf>)| {
            dialog.button(ui, "Browse…");
            chosen.extend(dialog.poll(ui));
        };
        let mut harness = Harness::new_ui_state(show, (dialog, Vec::new()));
        harness.run();
        assert!(harness.get_by_label("Browse…").accesskit_node().is_disabled());
        sender.send(PathBuf::from("chosen").into()).unwrap();
        harness.run_steps(3);
        assert_eq!(harness.state().1, [PathBuf::from("chosen")]);
        assert!(!harness.get_by_label("Browse…").accesskit_node().is_disabled());
    }
}
