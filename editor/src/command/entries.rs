//! Every named command, with its menu and shortcuts.

use std::sync::LazyLock;

use super::{
    Arrow, Command, DebuggerCommand, Entry, FileCommand, LiveCommand, Menu, NodeCommand, Pane, PanelRequest, Pick,
    Question, RefactorCommand, Shortcut, View, ViewCommand, WindowCommand,
};
use treewright_diagram::Style;
use treewright_model::Name;
use treewright_project::scenario::FinalStatus;
use treewright_project::sync::Keep;
use treewright_project::vocabulary::EntryKind;

/// In the order of the menus.
pub fn entries() -> &'static [Entry] {
    static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
        let mut all = [
            window_entries(),
            file_entries(),
            node_entries(),
            view_entries(),
            refactor_entries(),
            debugger_entries(),
            live_entries(),
            import_and_export_entries(),
            lines_entries(),
        ]
        .concat();
        all.sort_by_key(|entry| (entry.menu.is_none(), entry.menu, entry.group));
        all
    });
    &ENTRIES
}

pub fn entry_of(command: &Command) -> Option<&'static Entry> {
    entries().iter().find(|entry| entry.command == *command)
}

fn window_entries() -> Vec<Entry> {
    let ctrl = Shortcut::ctrl;
    // The palette has no entry here: the commands that pick a node type bring it forward.
    let panes = Pane::ALL.iter().filter(|pane| **pane != Pane::Palette).map(|pane| Entry {
        shortcuts: pane.key().map(ctrl).into_iter().collect(),
        ..Entry::new(Command::Show(*pane), format!("Show {}", pane.title().to_lowercase()))
    });
    let view = |command: WindowCommand, label: &'static str| Entry::new(command, label).menu(Menu::View, 8);
    let help = |page: &str, label: &'static str| Entry::new(PanelRequest::Help(page.into()), label).menu(Menu::Help, 0);
    let tabs = [
        Entry::new(WindowCommand::CloseTab(None), "Close tab").menu(Menu::File, 9).key(ctrl("W")),
        Entry::new(WindowCommand::NextTab, "Next tab").key(ctrl("Tab")).key(ctrl("PageDown")),
        Entry::new(WindowCommand::PreviousTab, "Previous tab").key(ctrl("Tab").shift()).key(ctrl("PageUp")),
    ];
    let rest = [
        view(WindowCommand::TogglePanels, "Hide or show all panels").key(Shortcut::plain("H")),
        view(WindowCommand::ToggleBottomPanel, "Hide or show the bottom panel").key(ctrl("J")),
        view(WindowCommand::SwitchTheme, "Switch between dark and light"),
        view(WindowCommand::LargerInterface, "Larger interface").key(ctrl("Plus")).key(ctrl("Equals")),
        view(WindowCommand::SmallerInterface, "Smaller interface").key(ctrl("Minus")),
        view(WindowCommand::NormalInterface, "Normal interface size").key(ctrl("0")),
        help("designers-guide.md", "Manual").key(Shortcut::plain("F1").shift()),
        help("nodes.md", "Node reference"),
        help("recipes.md", "Recipes"),
        Entry::new(WindowCommand::Shortcuts, "Keyboard shortcuts").menu(Menu::Help, 0).key(Shortcut::plain("F1")),
        Entry::new(WindowCommand::Welcome, "Welcome screen").menu(Menu::Help, 0),
        Entry::new(PanelRequest::ShowEditorLog, "Editor log").menu(Menu::Help, 1),
    ];
    tabs.into_iter().chain(panes).chain(rest).collect()
}

fn file_entries() -> Vec<Entry> {
    let ctrl = Shortcut::ctrl;
    let ask = |question: Question, label: &'static str| Entry::new(FileCommand::Ask(question), label);
    vec![
        ask(Question::NewTree(String::new()), "New tree…").menu(Menu::File, 0).key(ctrl("N")),
        ask(Question::NewProject, "New project…").menu(Menu::File, 0).key(ctrl("N").shift()),
        ask(Question::NewMission, "New project with mission placeholders…").menu(Menu::File, 0),
        ask(Question::CopySamples, "New project from the samples…").menu(Menu::File, 0),
        ask(Question::Open, "Open…").menu(Menu::File, 0).key(ctrl("O")),
        Entry::new(FileCommand::Save, "Save all").menu(Menu::File, 1).key(ctrl("S")),
        ask(Question::SaveAs, "Save as…").menu(Menu::File, 1).key(ctrl("S").shift()),
        ask(Question::CopyProject, "Save project as…").menu(Menu::File, 1),
        ask(Question::Rename(None), "Rename or move file…").menu(Menu::File, 1),
        Entry::new(FileCommand::OfferRevert, "Revert unsaved changes…").menu(Menu::File, 1),
        Entry::new(FileCommand::Resolve(Keep::Mine), "Changed on disk: keep mine"),
        Entry::new(FileCommand::Resolve(Keep::Disk), "Changed on disk: take the disk's"),
        Entry::new(FileCommand::Resolve(Keep::Both), "Changed on disk: keep both"),
        Entry::new(FileCommand::Quit, "Quit").menu(Menu::File, 9).key(ctrl("Q")),
        Entry::new(FileCommand::OpenSamples, "Open the sample mission").menu(Menu::Help, 0),
    ]
}

fn node_entries() -> Vec<Entry> {
    let (ctrl, plain) = (Shortcut::ctrl, Shortcut::plain);
    // The key that a Mac calls Delete.
    let backspace = Shortcut { ctrl: !cfg!(target_os = "macos"), ..plain("Backspace") };
    vec![
        Entry::new(Command::Undo, "Undo").menu(Menu::Edit, 0).key(ctrl("Z")),
        Entry::new(Command::Redo, "Redo").menu(Menu::Edit, 0).key(ctrl("Z").shift()).key(ctrl("Y")),
        Entry::new(NodeCommand::Cut, "Cut").menu(Menu::Edit, 1).key(ctrl("X")),
        Entry::new(NodeCommand::Copy, "Copy").menu(Menu::Edit, 1).key(ctrl("C")),
        Entry::new(NodeCommand::CopyAsText, "Copy as text").menu(Menu::Edit, 1),
        Entry::new(NodeCommand::Paste, "Paste").menu(Menu::Edit, 1).key(ctrl("V")),
        Entry::new(NodeCommand::Duplicate, "Duplicate").menu(Menu::Edit, 1).key(ctrl("D")),
        Entry::new(NodeCommand::Delete, "Delete").menu(Menu::Edit, 1).key(plain("Delete")).key(backspace),
        Entry::new(NodeCommand::SelectAll, "Select all").menu(Menu::Edit, 1).key(ctrl("A")),
        Entry::new(Pick::Add(None), "Add node…").menu(Menu::Node, 0).key(plain("Space")),
        Entry::new(NodeCommand::AddAfter, "Add node after…").menu(Menu::Node, 0).key(plain("Space").shift()),
        Entry::new(Pick::Wrap, "Wrap in…").menu(Menu::Node, 1).key(ctrl("G")),
        Entry::new(NodeCommand::Unwrap, "Unwrap").menu(Menu::Node, 1).key(ctrl("G").shift()),
        Entry::new(Pick::ChangeType, "Change type…").menu(Menu::Node, 1).key(ctrl("T")),
        Entry::new(NodeCommand::ToggleDisabled, "Disable or enable").menu(Menu::Node, 1).key(ctrl("E")),
        Entry::new(NodeCommand::ToggleNote, "Show the note on the graph").menu(Menu::Node, 1),
        Entry::new(NodeCommand::MoveEarlier, "Move earlier").menu(Menu::Node, 2).key(ctrl("ArrowUp")),
        Entry::new(NodeCommand::MoveLater, "Move later").menu(Menu::Node, 2).key(ctrl("ArrowDown")),
        Entry::new(NodeCommand::Indent, "Move into the node before").menu(Menu::Node, 2).key(ctrl("ArrowRight")),
        Entry::new(NodeCommand::Outdent, "Move out of its parent").menu(Menu::Node, 2).key(ctrl("ArrowLeft")),
        Entry::new(Command::OpenEmbedded(None), "Open embedded tree").menu(Menu::Node, 3).key(plain("Enter")),
        Entry::new(Command::Back, "Go back").menu(Menu::Node, 3).key(plain("ArrowLeft").alt()),
    ]
}

fn view_entries() -> Vec<Entry> {
    use ViewCommand::*;
    const PAGE: isize = 15;
    let plain = Shortcut::plain;
    vec![
        Entry::new(Rename, "Rename node").menu(Menu::Node, 0).key(plain("F2")),
        Entry::new(ToggleFold, "Fold or unfold").menu(Menu::View, 0).key(plain("Period")),
        Entry::new(FoldAll, "Fold all").menu(Menu::View, 0).key(plain("[")),
        Entry::new(UnfoldAll, "Unfold all").menu(Menu::View, 0).key(plain("]")),
        Entry::new(Fit, "Fit to view").menu(Menu::View, 1).key(plain("F")),
        Entry::new(FitSelection, "Fit the selection").menu(Menu::View, 1).key(plain("F").shift()),
        Entry::new(ZoomIn, "Zoom in").key(plain("Plus")).key(plain("Equals")),
        Entry::new(ZoomOut, "Zoom out").key(plain("Minus")),
        Entry::new(ActualSize, "Zoom to 100%").menu(Menu::View, 1).key(plain("0")),
        Entry::new(ToggleMinimap, "Show or hide the minimap").menu(Menu::View, 1).key(plain("M")),
        Entry::new(SetStyle(Style::Compact), "Compact layout").menu(Menu::View, 2),
        Entry::new(SetStyle(Style::TopDown), "Top-down layout").menu(Menu::View, 2),
        Entry::new(SetStyle(Style::LeftToRight), "Left-to-right layout").menu(Menu::View, 2),
        Entry::new(NextStyle, "Next layout").key(plain("L")),
        Entry::new(Focus(View::Graph), "Focus the graph").key(plain("G")),
        Entry::new(Step(Arrow::Up), "Select the node above").key(plain("ArrowUp")),
        Entry::new(Step(Arrow::Down), "Select the node below").key(plain("ArrowDown")),
        Entry::new(Step(Arrow::Left), "Fold, or select to the left").key(plain("ArrowLeft")),
        Entry::new(Step(Arrow::Right), "Unfold, or select to the right").key(plain("ArrowRight")),
        Entry::new(Extend(Arrow::Up), "Extend the selection up").key(plain("ArrowUp").shift()),
        Entry::new(Extend(Arrow::Down), "Extend the selection down").key(plain("ArrowDown").shift()),
        Entry::new(Extend(Arrow::Left), "Extend the selection left").key(plain("ArrowLeft").shift()),
        Entry::new(Extend(Arrow::Right), "Extend the selection right").key(plain("ArrowRight").shift()),
        Entry::new(Jump(-PAGE), "Select a page up").key(plain("PageUp")),
        Entry::new(Jump(PAGE), "Select a page down").key(plain("PageDown")),
        Entry::new(Jump(isize::MIN), "Select the root").key(plain("Home")),
        Entry::new(Jump(isize::MAX), "Select the last node").key(plain("End")),
    ]
}

fn refactor_entries() -> Vec<Entry> {
    let (ctrl, plain) = (Shortcut::ctrl, Shortcut::plain);
    vec![
        Entry::new(PanelRequest::SearchAnything, "Search anything").menu(Menu::Edit, 2).key(ctrl("P")),
        Entry::new(PanelRequest::FindInTree, "Find in this tree").menu(Menu::Edit, 2).key(ctrl("F")),
        Entry::new(PanelRequest::FindNext, "Find next").key(plain("F3")),
        Entry::new(PanelRequest::FindPrevious, "Find previous").key(plain("F3").shift()),
        Entry::new(RefactorCommand::FindUsesOfSelected, "Find uses").menu(Menu::Edit, 2).key(ctrl("U")),
        Entry::new(RefactorCommand::FindUsesOfTree, "Find uses of this tree").menu(Menu::Edit, 2),
        Entry::new(PanelRequest::NewKey, "New key").menu(Menu::Edit, 3).key(ctrl("K")),
        Entry::new(PanelRequest::Declare { name: Name::default(), then: None }, "Declare a node type…")
            .menu(Menu::Edit, 3),
        Entry::new(PanelRequest::EditEntry(EntryKind::Event, Name::default()), "Declare an event…").menu(Menu::Edit, 3),
        Entry::new(PanelRequest::EditEntry(EntryKind::NamedType, Name::default()), "Declare a named type…")
            .menu(Menu::Edit, 3),
        Entry::new(PanelRequest::EditParam(None), "Edit parameters").menu(Menu::Node, 0).key(ctrl("Enter")),
        Entry::new(PanelRequest::ExtractName, "Extract to a new tree…").menu(Menu::Node, 3).key(ctrl("M")),
        Entry::new(RefactorCommand::Inline, "Inline embedded tree").menu(Menu::Node, 3).key(ctrl("M").shift()),
    ]
}

fn debugger_entries() -> Vec<Entry> {
    use DebuggerCommand as Do;
    let entry =
        |command: DebuggerCommand, label: &'static str, group: u8| Entry::new(command, label).menu(Menu::Run, group);
    // macOS starts VoiceOver on Cmd+F5.
    let from_here = Entry {
        shortcuts: cfg!(target_os = "macos").then_some(Shortcut::plain("F5").alt()).into_iter().collect(),
        ..entry(Do::PlayFromHere, "Play from here", 0)
    };
    vec![
        entry(Do::PlayPause, "Play or pause", 0).key(Shortcut::plain("F5")),
        from_here.key(Shortcut::ctrl("F5")),
        entry(Do::Stop, "Stop", 0).key(Shortcut::plain("F5").shift()),
        entry(Do::Restart, "Restart", 0).key(Shortcut::ctrl("F5").shift()),
        entry(Do::ToggleFollow, "Follow the running node", 0),
        entry(Do::ToggleAwaitAnswers, "Wait for my answers", 0),
        entry(Do::StepTick, "Step", 1).key(Shortcut::plain("F10")),
        entry(Do::StepNode, "Step by node", 1).key(Shortcut::plain("F11")),
        entry(Do::StepChange, "Step to the next change", 1).key(Shortcut::ctrl("F10")),
        entry(Do::BackTick, "Step back", 1).key(Shortcut::plain("F10").shift()),
        entry(Do::BackNode, "Step back by node", 1).key(Shortcut::plain("F11").shift()),
        entry(Do::BackChange, "Step back to the last change", 1).key(Shortcut::ctrl("F10").shift()),
        entry(Do::FlipSelected, "Flip", 2).key(Shortcut::plain("F8")),
        entry(Do::FinishNow(FinalStatus::Success), "Succeed now", 2).key(Shortcut::plain("F7")),
        entry(Do::FinishNow(FinalStatus::Failure), "Fail now", 2).key(Shortcut::plain("F7").shift()),
        Entry::new(PanelRequest::SendEvent, "Send event…").menu(Menu::Run, 2).key(Shortcut::plain("F8").shift()),
        entry(Do::SaveGame, "Save game", 2).key(Shortcut::plain("F12")),
        entry(Do::LoadGame, "Load game", 2).key(Shortcut::plain("F12").shift()),
        Entry::new(Do::ForgetStubs, "Forget the stubs set by hand"),
        Entry::new(Do::AcceptRun(None), "Accept this run"),
        entry(Do::ToggleBreakpoint, "Toggle breakpoint", 3).key(Shortcut::plain("F9")),
        entry(Do::ClearBreakpoints, "Remove all breakpoints", 3),
        entry(Do::NewScenario, "New scenario", 4),
        entry(Do::SaveAsScenario, "Save as scenario", 4),
        entry(Do::RunScenarios, "Run all scenarios", 4).key(Shortcut::plain("F6")),
        entry(Do::ToggleCoverage, "Shade what no scenario reaches", 4),
        entry(Do::Explore, "Explore", 4),
        entry(Do::Prove, "Prove", 4),
    ]
}

fn live_entries() -> Vec<Entry> {
    let entry = |command: LiveCommand, label: &'static str| Entry::new(command, label).menu(Menu::Run, 7);
    vec![
        entry(LiveCommand::ToggleWindow, "Live game…").key(Shortcut::ctrl("L")),
        entry(LiveCommand::Push, "Push to the game").key(Shortcut::ctrl("L").shift()),
        entry(LiveCommand::Detach, "Detach from the game"),
    ]
}

fn import_and_export_entries() -> Vec<Entry> {
    vec![
        Entry::new(FileCommand::Ask(Question::Import), "Import…").menu(Menu::File, 4),
        Entry::new(FileCommand::Ask(Question::Export), "Export…").menu(Menu::File, 4).key(Shortcut::ctrl("E").shift()),
    ]
}

fn lines_entries() -> Vec<Entry> {
    vec![
        Entry::new(PanelRequest::ExportLines, "Export lines…").menu(Menu::File, 5),
        Entry::new(FileCommand::Ask(Question::ImportLines), "Import lines…").menu(Menu::File, 5),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_entries_share_a_shortcut_a_label_or_a_command() {
        for (at, entry) in entries().iter().enumerate() {
            for other in &entries()[..at] {
                assert_ne!(entry.label, other.label);
                assert_ne!(entry.command, other.command);
                let clash: Option<&Shortcut> = entry.shortcuts.iter().find(|keys| other.shortcuts.contains(keys));
                assert_eq!(clash, None, "'{}' and '{}'", entry.label, other.label);
            }
        }
    }
}
