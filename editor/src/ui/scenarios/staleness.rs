//! The mark on a result that was made before the last edit.

use egui::{Label, RichText, Ui};

use crate::ui::theme;
use crate::workbench::Workbench;

pub fn mark_if_stale(ui: &mut Ui, workbench: &Workbench, revision: u64) {
    if revision != workbench.document().revision() {
        ui.add(Label::new(RichText::new("(before your last edit)").color(theme::colors(ui).warning)).truncate());
    }
}
