//! The panels. Each reads the workbench and emits commands; `panels` lists them, and `window` places them.

pub mod actions;
mod audit;
mod blackboard;
mod conflicts;
mod declare;
mod dialogs;
mod disk_conflicts;
mod docking;
mod editor_log;
mod explanation;
#[cfg(test)]
mod export_tests;
mod extract;
mod failures;
mod files;
mod finder;
mod floating;
mod graph;
mod help;
mod import;
mod language;
mod lines;
mod live;
mod menus;
mod nodes;
mod outline;
mod output_picker;
#[cfg(test)]
mod outside_change_tests;
mod pages;
mod palette;
mod panel;
mod panel_focus;
mod panels;
mod problems;
mod properties;
#[cfg(test)]
mod rehearsal_tests;
mod result_list;
mod run_log;
mod run_report;
mod scenario_editor;
mod scenarios;
mod send_event;
#[cfg(test)]
mod small_window_tests;
mod status;
mod stub_fields;
mod swatches;
mod tabs;
pub mod theme;
mod timeline;
mod transport;
mod uses;
mod values;
mod vocabulary;
mod why;
pub mod widgets;
mod window;

pub use dialogs::FileDialog;
pub use panel_focus::IS_TABBING;
pub use window::Window;
