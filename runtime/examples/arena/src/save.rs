//! Saved games.

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};
use treewright_runtime::{Entity, Group, Instance, SavedInstance};

use crate::game::{Agent, Trees};
use crate::mission::{Mission, remark};
use crate::world::{PLAYER, Space, Stage};

#[derive(Serialize, Deserialize)]
struct SavedGame {
    space: Space,
    stage: Stage,
    group: Group,
    agents: Vec<(Entity, String, SavedInstance)>,
}

impl Mission {
    pub fn save(&self) -> serde_json::Result<String> {
        let agents = self.agents.iter().map(|agent| (agent.id, agent.name.clone(), agent.instance.save())).collect();
        let (space, stage, group) = (self.space.clone(), self.stage.clone(), self.group.clone());
        serde_json::to_string(&SavedGame { space, stage, group, agents })
    }

    /// Also gives remarks on what did not fit, if the trees have changed since the save.
    pub fn load(trees: &mut Trees, text: &str) -> Result<(Self, String), String> {
        let SavedGame { space, mut stage, group, agents: saved } =
            serde_json::from_str(text).map_err(|error| format!("the save is damaged: {error}"))?;
        if saved.first().is_none_or(|(id, ..)| *id != PLAYER) {
            return Err("the save is damaged: it has no mission".to_owned());
        }
        let (mut agents, mut remarks): (Vec<Agent>, String) = Default::default();
        for (id, name, saved) in saved {
            let (mut instance, report) =
                Instance::restore(&trees.program(saved.path())?, &saved).map_err(|error| error.to_string())?;
            instance.join(&group).map_err(|error| error.to_string())?;
            remarks += &remark(&name, &report);
            agents.push(Agent::new(id, name, instance));
        }
        stage.reword(|line| trees.text_of(line));
        Ok((Self { space, stage, agents, group, faults: Vec::new() }, remarks))
    }
}

/// Replaces the file whole or not at all.
pub fn write(file: &Path, text: &str) -> io::Result<()> {
    let temporary: PathBuf = file.with_added_extension("new");
    fs::write(&temporary, text)?;
    fs::rename(temporary, file)
}
