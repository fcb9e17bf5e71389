//! The log, panics and signals. They belong to a whole process, so each test runs its editor in a child process.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};
use std::time::{Duration, Instant};

use tempfile::TempDir;
use treewright_project::document::Transaction;
use treewright_project::storage::{Home, Job, Waker, on_all_cores};

use super::process::ProcessEvents;
use crate::workbench::Workbench;
use crate::{log_file, testing};

const PROJECT_VARIABLE: &str = "TREEWRIGHT_TEST_PROJECT";
const ACTION_VARIABLE: &str = "TREEWRIGHT_TEST_ACTION";
const TREE: &str = "main.tree.json";

fn home(root: &Path) -> Home {
    Home::within(&root.join(".home"))
}

fn log_text(project: &TempDir) -> String {
    fs::read_to_string(log_file::path(&home(project.path()))).unwrap()
}

fn run_child(action: &str) -> (TempDir, Output) {
    let project = testing::project(&[(TREE, r#"{ "format": 1, "root": { "id": "a", "type": "Succeed" } }"#)]);
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--exact", "app::process_tests::child", "--ignored", "--nocapture"]);
    let output = command.env(PROJECT_VARIABLE, project.path()).env(ACTION_VARIABLE, action).output().unwrap();
    (project, output)
}

/// Sets the signal's disposition, which the child would otherwise inherit from whatever ran the tests.
#[cfg(unix)]
#[expect(unsafe_code, reason = "no safe call sets a signal's disposition")]
fn set_disposition(signal: i32, disposition: libc::sighandler_t) {
    // SAFETY: the disposition is SIG_DFL or SIG_IGN, so no code is installed.
    unsafe { libc::signal(signal, disposition) };
}

#[test]
#[ignore = "the body of the child process"]
fn child() {
    let (Some(root), Ok(action)) = (std::env::var_os(PROJECT_VARIABLE), std::env::var(ACTION_VARIABLE)) else { return };
    let _logger = log_file::start(&home(root.as_ref())).unwrap();
    #[cfg(unix)]
    match action.parse() {
        Ok(signal) => set_disposition(signal, libc::SIG_DFL),
        Err(_) => {
            set_disposition(libc::SIGHUP, libc::SIG_IGN);
            set_disposition(libc::SIGTERM, libc::SIG_DFL);
        }
    }
    let events = ProcessEvents::listen(Waker::default());
    let mut workbench = testing::open(root.as_ref(), TREE);
    workbench.apply(Transaction::new("Rename").edit_node(TREE, "a", |node| node.name = "Last edit".to_owned()));
    match action.as_str() {
        "flood" => return (0..30_000).for_each(|number| workbench.warn(format!("{number:0100}"))),
        "window panic" => panic!("in the window"),
        "job panic" => _ = Job::<()>::start(Waker::default(), || on_all_cores(|| panic!("in a job"))).wait(),
        #[cfg(unix)]
        "nohup" => {
            signal_hook::low_level::raise(libc::SIGHUP).unwrap();
            signal_hook::low_level::raise(libc::SIGTERM).unwrap();
        }
        #[cfg(unix)]
        signal => signal_hook::low_level::raise(signal.parse().unwrap()).unwrap(),
        #[cfg(not(unix))]
        _ => unreachable!(),
    }
    println!("{}", first_notice(&events, &mut workbench));
}

/// The workbench is never updated, so it writes no journal by itself.
fn first_notice(events: &ProcessEvents, workbench: &mut Workbench) -> String {
    let start = Instant::now();
    while workbench.notices().is_empty() {
        assert!(start.elapsed() < Duration::from_secs(30), "it never happened");
        events.handle(workbench);
        std::thread::sleep(Duration::from_millis(1));
    }
    workbench.notices()[0].text.clone()
}

#[test]
fn a_background_panic_is_logged_and_the_user_is_told() {
    let (project, output) = run_child("job panic");
    assert!(output.status.success());
    assert!(String::from_utf8_lossy(&output.stdout).contains("failed with an internal error (in a job)"));
    let log = log_text(&project);
    assert!(log.contains("ERROR Thread 'background' panicked at"), "{log}");
    assert!(log.contains("WARN Some background work failed"), "{log}");
}

#[test]
fn a_panic_of_the_windows_thread_is_logged() {
    let (project, output) = run_child("window panic");
    assert!(!output.status.success());
    assert!(log_text(&project).contains("in the window"));
}

#[test]
fn the_log_keeps_the_newest_warnings_in_two_small_files() {
    let (project, _) = run_child("flood");
    assert!(log_text(&project).ends_with("029999\n"));
    let files = fs::read_dir(home(project.path()).log_folder()).unwrap();
    let sizes: Vec<u64> = files.map(|file| file.unwrap().metadata().unwrap().len()).collect();
    assert_eq!(sizes.len(), 2);
    assert!(sizes.iter().all(|size| *size < 513 * 1024), "{sizes:?}");
}

#[cfg(unix)]
#[test]
fn a_signal_to_end_keeps_the_last_edit_for_recovery() {
    use std::os::unix::process::ExitStatusExt;

    use crate::command::FileCommand;

    for signal in [libc::SIGTERM, libc::SIGINT, libc::SIGHUP] {
        let (project, output) = run_child(&signal.to_string());
        assert_eq!(output.status.signal(), Some(signal));
        let mut reopened = testing::open(project.path(), TREE);
        reopened.try_apply(FileCommand::RestoreWork).unwrap();
        assert_eq!(reopened.active_tree().unwrap().root.as_ref().unwrap().name, "Last edit");
    }
}

#[cfg(unix)]
#[test]
fn a_signal_that_the_parent_switched_off_stays_ignored() {
    use std::os::unix::process::ExitStatusExt;

    assert_eq!(run_child("nohup").1.status.signal(), Some(libc::SIGTERM));
}
