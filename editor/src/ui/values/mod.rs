//! The editors for a value of any type, for an expression, and for a type itself.
//!
//! Each fills the width that it is given, and reports every valid keystroke, so that nothing typed is ever pending.

mod assets;
mod by_type;
mod chooser;
mod completion;
mod compound;
mod editor;
mod expression;
mod filled_text;
mod focus;
mod form;
mod list;
mod literal;
mod number;
mod offers;
mod row_ids;
mod spec_options;
#[cfg(test)]
mod tests;
mod text;
mod thumbnails;
mod types;

pub use chooser::{choice_button, choose, choose_or_create, drop_down};
pub use compound::first_field;
pub use editor::ValueEditor;
pub use expression::{expression_editor, expression_error};
pub use focus::{claim_focus, focus_when_shown, is_wanted, select};
pub use form::{column, error_label, field_row, form_label, label_width, sentence};
pub use list::{ItemChange, add_button, list_items};
pub use literal::{constant, initial_value, is_block, plain};
pub use row_ids::row_ids;
pub use spec_options::{SpecRole, text_row, words_row};
pub use text::{TextField, name_field};
pub use types::{TypeEdit, fields_editor, has_details, named_type_menu, spec_editor, type_details, type_words};
