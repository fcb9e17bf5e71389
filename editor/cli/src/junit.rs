//! Test results in the JUnit XML that build servers read.

use std::path::Path;
use std::time::Duration;
use std::{fs, io};

use quick_xml::escape::escape;

use super::terminal::harmless;

pub enum Fault {
    /// Expectations that were not met.
    Failure(Vec<String>),
    /// Problems that kept the scenario from running.
    Error(Vec<String>),
}

impl Fault {
    pub fn word(&self) -> &'static str {
        if matches!(self, Self::Failure(_)) { "FAIL" } else { "ERROR" }
    }

    pub fn lines(&self) -> &[String] {
        let (Self::Failure(lines) | Self::Error(lines)) = self;
        lines
    }
}

pub struct Case {
    pub name: String,
    pub took: Duration,
    pub fault: Option<Fault>,
}

/// XML has no way to write most control characters, nor these two.
fn text(words: &str) -> String {
    escape(harmless(words).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")).into_owned()
}

pub fn write(path: &Path, cases: &[Case]) -> io::Result<()> {
    let failures: usize = cases.iter().filter(|case| matches!(case.fault, Some(Fault::Failure(_)))).count();
    let errors: usize = cases.iter().filter(|case| matches!(case.fault, Some(Fault::Error(_)))).count();
    let seconds: f64 = cases.iter().map(|case| case.took.as_secs_f64()).sum();
    let totals: String =
        format!(r#"tests="{}" failures="{failures}" errors="{errors}" time="{seconds:.3}""#, cases.len());
    let mut xml: String = format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {totals}>\n");
    xml += &format!("  <testsuite name=\"treewright\" {totals}>\n");
    for Case { name, took, fault } in cases {
        xml +=
            &format!(r#"    <testcase classname="scenarios" name="{}" time="{:.3}""#, text(name), took.as_secs_f64());
        let Some(fault) = fault else {
            xml += "/>\n";
            continue;
        };
        let tag: &str = if matches!(fault, Fault::Failure(_)) { "failure" } else { "error" };
        let lines: Vec<String> = fault.lines().iter().map(|line| text(line)).collect();
        let message: &str = lines.first().map_or("", String::as_str);
        xml += &format!(">\n      <{tag} message=\"{message}\">{}</{tag}>\n    </testcase>\n", lines.join("\n"));
    }
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(path, xml + "  </testsuite>\n</testsuites>\n")
}
