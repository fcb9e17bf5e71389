//! Test results in the JUnit XML that build servers read.

use std::path::Path;
use std::time::Duration;
use std::{fs, io};

use quick_xml::escape::escape;

use super::escape::escape_control;

pub enum Outcome {
    Passed,
    /// The expectations that were not met.
    Failed(Vec<String>),
    /// The problems that kept the scenario from running.
    Error(Vec<String>),
}

pub struct Case {
    pub name: String,
    pub took: Duration,
    pub outcome: Outcome,
}

/// XML has no way to write most control characters, nor U+FFFE and U+FFFF.
fn text(words: &str) -> String {
    escape(escape_control(words).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")).into_owned()
}

pub fn write(path: &Path, cases: &[Case]) -> io::Result<()> {
    let failures = cases.iter().filter(|case| matches!(case.outcome, Outcome::Failed(_))).count();
    let errors = cases.iter().filter(|case| matches!(case.outcome, Outcome::Error(_))).count();
    let seconds: f64 = cases.iter().map(|case| case.took.as_secs_f64()).sum();
    let totals = format!(r#"tests="{}" failures="{failures}" errors="{errors}" time="{seconds:.3}""#, cases.len());
    let mut xml = format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {totals}>\n");
    xml += &format!("  <testsuite name=\"treewright\" {totals}>\n");
    for Case { name, took, outcome } in cases {
        xml +=
            &format!(r#"    <testcase classname="scenarios" name="{}" time="{:.3}""#, text(name), took.as_secs_f64());
        let (tag, lines) = match outcome {
            Outcome::Passed => {
                xml += "/>\n";
                continue;
            }
            Outcome::Failed(lines) => ("failure", lines),
            Outcome::Error(lines) => ("error", lines),
        };
        let lines: Vec<String> = lines.iter().map(|line| text(line)).collect();
        let message: &str = lines.first().map_or("", String::as_str);
        xml += &format!(">\n      <{tag} message=\"{message}\">{}</{tag}>\n    </testcase>\n", lines.join("\n"));
    }
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(path, xml + "  </testsuite>\n</testsuites>\n")
}
