//! Runs the mission for a window or a terminal: stepping, saves, the overlay's monitor and the live link.

use std::collections::BTreeMap;
use std::path::Path;

use treewright_runtime::{Entity, Library, Link, Monitor};

use crate::game::Trees;
use crate::mission::Mission;
use crate::world::{Controls, PLAYER, STEP};
use crate::{nodes, save};

pub struct Host {
    pub mission: Mission,
    pub link: Option<Link>,
    /// The agent that the overlay shows.
    pub monitored: (Entity, Monitor),
    /// Messages for the player that have not been shown yet.
    pub notices: Vec<String>,
    trees: Trees,
    /// `None` is English, which the trees are written in.
    language: Option<String>,
    seed: u64,
    /// The save from when the mission last emitted `checkpoint`.
    checkpoint: Option<String>,
}

impl Host {
    pub fn new(folder: &Path, seed: u64) -> Result<Self, String> {
        let mut trees = Trees::new(nodes::registry(), Library::from_folder(folder).map_err(|error| error.to_string())?);
        let mission = Mission::start(&mut trees, seed)?;
        let monitored: (Entity, Monitor) = (PLAYER, Monitor::default());
        Ok(Self { mission, link: None, monitored, notices: Vec::new(), trees, language: None, seed, checkpoint: None })
    }

    /// Serves the editor, and says whether it lets the game take a step.
    pub fn sync(&mut self) -> bool {
        let Some(link) = &mut self.link else { return true };
        let agents = self.mission.agents.iter_mut().map(|agent| (agent.id, &agent.name, &mut agent.instance));
        let may_step: bool = link.sync(agents);
        let mut pushed: BTreeMap<String, String> = link.take_pushed();
        pushed.append(&mut link.take_translations());
        if !pushed.is_empty() {
            let outcome: Result<String, String> = self.mission.reload(&mut self.trees, &pushed);
            link.report(outcome.as_ref());
            self.notices.extend(outcome.ok().map(|_| "Reloaded from the editor.".to_owned()));
        }
        may_step
    }

    pub fn step(&mut self, controls: &Controls) {
        let (monitored, monitor) = &mut self.monitored;
        self.mission.step(&mut self.trees, controls, |instance, world, agent| {
            match (&mut self.link, agent == *monitored) {
                (Some(link), true) => link.tick_observed(instance, world, agent, STEP, monitor),
                (Some(link), false) => link.tick(instance, world, agent, STEP),
                (None, true) => instance.tick_observed(world, agent, STEP, monitor),
                (None, false) => instance.tick(world, agent, STEP),
            };
        });
        self.notices.append(&mut self.mission.faults);
        if self.mission.script().emitted().any(|(event, _)| event == "checkpoint") {
            self.checkpoint = self.mission.save().ok();
        }
    }

    /// Changes language in mid-game. It is a hot reload in which every node goes on.
    pub fn set_language(&mut self, language: Option<String>) -> Result<(), String> {
        if !self.trees.set_language(language.as_deref()) {
            self.trees.set_language(self.language.as_deref());
            return Err(format!("the project has no translations into {}", language.unwrap_or_default()));
        }
        self.language = language;
        self.mission.reload(&mut self.trees, &BTreeMap::new()).map(drop)
    }

    /// Goes round the project's languages.
    pub fn next_language(&mut self) {
        let next = self.trees.languages().into_iter().find(|each| Some(each) > self.language.as_ref());
        let notice = format!("Language: {}", next.as_deref().unwrap_or("English"));
        let notice = self.set_language(next).err().unwrap_or(notice);
        self.notices.push(notice);
    }

    /// What the scripted pilot would press now.
    pub fn autopilot(&self) -> Controls {
        Controls::scripted(&self.mission.space, &self.mission.stage)
    }

    pub fn quick_save(&mut self, file: &Path) {
        let written = self.mission.save().map_err(Into::into).and_then(|text| save::write(file, &text));
        self.notices.push(match written {
            Ok(()) => "Saved.".to_owned(),
            Err(error) => format!("Cannot save to {}: {error}", file.display()),
        });
    }

    pub fn quick_load(&mut self, file: &Path) {
        let text: Result<String, String> = std::fs::read_to_string(file).map_err(|error| error.to_string());
        match text.and_then(|text| Mission::load(&mut self.trees, &text)) {
            Ok((mission, remarks)) => {
                self.checkpoint = mission.save().ok();
                self.switch_to(mission, format!("Loaded.{remarks}"));
            }
            Err(cause) => self.notices.push(format!("Cannot load {}: {cause}", file.display())),
        }
    }

    /// Goes back to the last checkpoint, or else to the start.
    pub fn retry(&mut self) {
        match self.checkpoint.as_ref().map(|text| Mission::load(&mut self.trees, text)) {
            Some(Ok((mission, remarks))) => self.switch_to(mission, format!("Back at the checkpoint.{remarks}")),
            _ => self.restart(),
        }
    }

    pub fn restart(&mut self) {
        self.checkpoint = None;
        match Mission::start(&mut self.trees, self.seed) {
            Ok(mission) => self.switch_to(mission, "Restarted.".to_owned()),
            Err(cause) => self.notices.push(cause),
        }
    }

    fn switch_to(&mut self, mission: Mission, notice: String) {
        (self.mission, self.monitored.1) = (mission, Monitor::default());
        self.notices.push(notice);
    }
}
