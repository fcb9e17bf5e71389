//! Reads a `.tres` file together with the trees, tasks and plans that it links to.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use treewright_model::format::decode_text;
use treewright_model::{Code, Diagnostic};

use super::locator::Locator;
use super::sections::{read_header, read_resource};
use super::variant::{Link, Resource, Variant};
use crate::input::{Input, problem_at, real_path};

/// How long a chain of files that link to each other may be.
const MAX_CHAIN: usize = 50;

pub struct Loader<'a> {
    /// The files that were named, which need not lie where `res://` says.
    inputs: &'a [Input],
    left_out: &'a BTreeSet<PathBuf>,
    locator: &'a mut Locator,
    /// By real path. `None` while a file is being read.
    loaded: BTreeMap<PathBuf, Option<Rc<Resource>>>,
    chain: usize,
}

/// The text of a resource, or what the file is instead.
fn resource_text(input: &Input) -> Result<Cow<'_, str>, Diagnostic> {
    let cause: &str = if input.bytes.starts_with(b"RSRC") || input.bytes.starts_with(b"RSCC") {
        "this is a binary Godot resource; if it is a behaviour tree, save it as text, and import that"
    } else if input.bytes.starts_with(b"version https://git-lfs") {
        "this is a Git LFS pointer; 'git lfs pull' fetches the file itself"
    } else {
        return decode_text(&input.name, &input.bytes);
    };
    Err(problem_at(Code::Format, &input.name, 1, cause))
}

/// Finds the damage that shows in a file by itself.
pub fn check_syntax(input: &Input) -> Result<(), Diagnostic> {
    read_resource(&input.name, &resource_text(input)?, &mut |link| Ok(Variant::Link(Rc::new(link)))).map(drop)
}

impl<'a> Loader<'a> {
    pub fn new(inputs: &'a [Input], left_out: &'a BTreeSet<PathBuf>, locator: &'a mut Locator) -> Self {
        Self { inputs, left_out, locator, loaded: BTreeMap::new(), chain: 0 }
    }

    pub fn load(&mut self, input: &Input) -> Result<Rc<Resource>, Diagnostic> {
        let path: PathBuf = real_path(&input.path);
        if let Some(Some(resource)) = self.loaded.get(&path) {
            return Ok(Rc::clone(resource));
        }
        if self.chain >= MAX_CHAIN {
            let cause = format!("this file is at the end of a chain of more than {MAX_CHAIN} linked files");
            return Err(problem_at(Code::Format, &input.name, 1, cause));
        }
        let text: Cow<str> = resource_text(input)?;
        self.loaded.insert(path.clone(), None);
        self.chain += 1;
        let resource = Rc::new(read_resource(&input.name, &text, &mut |link| self.follow(&input.path, link))?);
        self.chain -= 1;
        self.loaded.insert(path, Some(Rc::clone(&resource)));
        Ok(resource)
    }

    fn follow(&mut self, from: &Path, link: Link) -> Result<Variant, Diagnostic> {
        let is_limboai =
            ["BehaviorTree", "BlackboardPlan", "BT", "BB"].iter().any(|start| link.class.starts_with(start));
        let is_text_resource = link.path.to_lowercase().ends_with(".tres");
        let file: Option<PathBuf> = match () {
            () if link.class.ends_with("Script") => self.locator.find(from, &link.path, &link.uid),
            () if is_limboai && is_text_resource => {
                self.locator.find(from, &link.path, &link.uid).or_else(|| self.among_inputs(&link))
            }
            () => None,
        };
        let file: Option<PathBuf> = file.filter(|file| !self.left_out.contains(&real_path(file)));
        let Some(tres) = file.as_deref().filter(|_| is_limboai) else {
            return Ok(Variant::Link(Rc::new(Link { file, ..link })));
        };
        Ok(match self.loaded.get(&real_path(tres)) {
            Some(Some(resource)) => Variant::Resource(Rc::clone(resource)),
            Some(None) => Variant::Link(Rc::new(Link { file, is_cycle: true, ..link })),
            None => Variant::Resource(self.load(&Input::read(tres)?)?),
        })
    }

    /// The named file with the link's uid, or else the only one with its file name, unless that has another uid.
    fn among_inputs(&self, link: &Link) -> Option<PathBuf> {
        let uid = |input: &Input| {
            let header = decode_text("", &input.bytes).ok().and_then(|text| read_header(&text));
            header.map(|header| header.field("uid")).unwrap_or_default()
        };
        let has_uid = |input: &&Input| !link.uid.is_empty() && uid(input) == link.uid;
        let mut namesakes =
            self.inputs.iter().filter(|input| input.path.file_name() == Path::new(&link.path).file_name());
        let namesake: Option<&Input> =
            namesakes.next().filter(|only| namesakes.next().is_none() && (link.uid.is_empty() || uid(only).is_empty()));
        self.inputs.iter().find(has_uid).or(namesake).map(|input| input.path.clone())
    }
}
