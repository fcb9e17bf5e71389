//! The files of an import, with all that they include.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::{Path, PathBuf};

use treewright_model::{Code, Diagnostic};

use super::version::Version;
use super::xml::{Element, read_xml};
use crate::input::{Input, problem_at, real_path, unsupported};
use crate::ir::ImportedProject;
use crate::linking::Relation;

pub struct Document {
    pub input: Input,
    pub top: Element,
    pub version: Version,
    /// The indexes of the documents that loading this one loads, its own too.
    loads: BTreeSet<usize>,
    /// The indexes of the documents that load this one, its own too.
    loaded_by: BTreeSet<usize>,
}

impl Document {
    pub fn read(input: Input) -> Result<Self, Diagnostic> {
        let top: Element = read_xml(&input.name, &input.bytes)?;
        if !matches!(top.tag.as_str(), "root" | "BehaviorTree" | "TreeNodesModel") {
            let cause = format!("this is not a BehaviorTree.CPP file: it begins with <{}>, not <root>", top.tag);
            return Err(unsupported(&input.name, top.line, &cause));
        }
        let version: Version = match top.get("BTCPP_format").map(str::trim) {
            Some("4") => Version::Four,
            Some("3") => Version::Three,
            Some(other) => {
                let cause = format!("BTCPP_format is '{other}'; versions 3 and 4 can be imported");
                return Err(problem_at(Code::Format, &input.name, top.line, cause));
            }
            None => Version::shown_by(&top),
        };
        Ok(Self { input, top, version, loads: BTreeSet::new(), loaded_by: BTreeSet::new() })
    }

    /// A Groot project keeps everything one level down.
    fn parts(&self) -> impl Iterator<Item = &Element> {
        let unwrapped: fn(&Element) -> &[Element] = |part| match part {
            project @ Element { tag, .. } if tag == "Project" => project.children.as_slice(),
            other => std::slice::from_ref(other),
        };
        let is_bare = self.top.tag != "root";
        if is_bare { std::slice::from_ref(&self.top) } else { &self.top.children }.iter().flat_map(unwrapped)
    }

    pub fn tagged(&self, tag: &str) -> impl Iterator<Item = &Element> {
        self.parts().filter(move |part| part.tag == tag)
    }
}

pub fn relation(documents: &[Document], from: usize, to: usize) -> Relation {
    if from == to {
        Relation::Same
    } else if documents[from].loads.contains(&to) {
        Relation::Includes
    } else if !documents[from].loaded_by.is_disjoint(&documents[to].loaded_by) {
        Relation::LoadedTogether
    } else {
        Relation::None
    }
}

pub fn read_documents(inputs: Vec<Input>, imported: &mut ImportedProject) -> Result<Vec<Document>, Diagnostic> {
    let mut numbers: BTreeMap<PathBuf, usize> = BTreeMap::new();
    // A file's index, and whether it is new.
    let mut number = |path: &Path| {
        let next: usize = numbers.len();
        let number: usize = *numbers.entry(real_path(path)).or_insert(next);
        (number, number == next)
    };
    let mut pending: VecDeque<Input> = inputs.into_iter().filter(|input| number(&input.path).1).collect();
    let (mut documents, mut includes): (Vec<Document>, Vec<Vec<usize>>) = (Vec::new(), Vec::new());
    while let Some(input) = pending.pop_front() {
        let (document, mut included) = (Document::read(input)?, Vec::new());
        for part in document.parts().filter(|part| !matches!(part.tag.as_str(), "BehaviorTree" | "TreeNodesModel")) {
            let written: String = part.get("path").unwrap_or_default().replace('\\', "/");
            let path: PathBuf = document.input.path.with_file_name(written.trim_start_matches("./"));
            let (file, line): (&str, u32) = (&document.input.name, part.line);
            match part.get("ros_pkg") {
                _ if part.tag != "include" => {
                    imported.remark(file, format!("<{}> on line {line} is left out.", part.tag))
                }
                _ if imported.left_out.contains(&real_path(&path)) => {
                    imported.remark(file, format!("The included file {written} could not be read."))
                }
                _ if path.is_file() => {
                    let (other, is_new) = number(&path);
                    included.push(other);
                    pending.extend(is_new.then(|| Input::read(&path)).transpose()?);
                }
                Some(package) => imported.remark(file, format!("{written} in the ROS package {package} was not read.")),
                None => imported.remark(file, format!("The included file {written} was not found.")),
            }
        }
        documents.push(document);
        includes.push(included);
    }
    for number in 0..documents.len() {
        let mut pending: Vec<usize> = vec![number];
        while let Some(next) = pending.pop() {
            if documents[number].loads.insert(next) {
                documents[next].loaded_by.insert(number);
                pending.extend(&includes[next]);
            }
        }
    }
    share_versions(&mut documents);
    Ok(documents)
}

/// One program loads a file and its includes, so one that does not name its version has that of the others.
fn share_versions(documents: &mut [Document]) {
    for number in 0..documents.len() {
        let (own, loads): (Version, BTreeSet<usize>) = (documents[number].version, documents[number].loads.clone());
        let mut known = [own].into_iter().chain(loads.iter().map(|other| documents[*other].version));
        let Some(version) = known.find(|version| *version != Version::Unknown) else { continue };
        for other in loads {
            let other: &mut Document = &mut documents[other];
            if other.version == Version::Unknown || own == Version::Four && other.top.get("BTCPP_format").is_none() {
                other.version = version;
            }
        }
    }
}
