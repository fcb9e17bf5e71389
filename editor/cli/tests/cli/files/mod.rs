//! The subcommands that read and write files.

mod checking;
mod compatibility;
mod exporting;
mod importing;
mod lines;
mod teamwork;
mod under_git;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use tempfile::TempDir;

const PROGRAM: &str = env!("CARGO_BIN_EXE_treewright-cli");

/// A folder to run the program in. Its name has a space and an accent, as people's folders do.
struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::Builder::new().prefix("mes quêtes").tempdir().unwrap());
        files.iter().for_each(|(path, text)| folder.write(path, text));
        folder
    }

    fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        let file: PathBuf = self.0.path().join(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, bytes).unwrap();
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.0.path().join(path)).unwrap()
    }

    /// Runs the program, which must exit with `code`, and gives all that it printed.
    #[track_caller]
    fn run(&self, arguments: &str, code: i32) -> String {
        finish(Command::new(PROGRAM).args(arguments.split(' ')), self.0.path(), code)
    }
}

#[track_caller]
fn finish(command: &mut Command, folder: &Path, code: i32) -> String {
    let output: Output = command.current_dir(folder).output().unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(code), "{command:?}\n{printed}");
    printed.replace(std::path::MAIN_SEPARATOR, "/")
}

fn tree(root: &str) -> String {
    format!("{{\"format\": 1, \"root\": {root}}}")
}

fn embedding(path: &str) -> String {
    format!(r#"{{"type": "EmbeddedTree", "params": {{"tree": "{path}"}}}}"#)
}
