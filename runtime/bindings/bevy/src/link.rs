//! Lets the editor attach to the running app.

use std::{fmt, io};

use bevy_ecs::prelude::*;
use treewright_runtime::Link;

use crate::agent::Agent;
use crate::game::handle_of;
use crate::trees::Trees;

/// While this resource is there, the editor can attach. It lists agents by their [`Name`]. Needs the `link` feature.
///
/// Any program on the machine may attach, so leave it out of the builds that you ship.
#[derive(Resource)]
pub struct LiveLink {
    pub(crate) link: Link,
    is_paused: bool,
}

impl LiveLink {
    /// The port that the editor tries unless it is told another.
    pub const DEFAULT_PORT: u16 = Link::DEFAULT_PORT;

    /// Listens on `127.0.0.1`. The editor shows `game` as the game's name. Port 0 picks a free port.
    pub fn listen(game: &str, port: u16) -> io::Result<Self> {
        Ok(Self { link: Link::listen(game, port)?, is_paused: false })
    }

    /// The port that it listens on.
    pub fn port(&self) -> u16 {
        self.link.port()
    }
}

/// A run condition for the systems that must stand still while the editor has the game paused.
pub fn not_paused(link: Option<Res<LiveLink>>) -> bool {
    link.is_none_or(|link| !link.is_paused)
}

/// Does what the editor asked for, and reloads the files that it pushed.
pub(crate) fn sync_link(
    mut live: ResMut<LiveLink>,
    mut trees: ResMut<Trees>,
    mut agents: Query<(Entity, Option<&Name>, &mut Agent)>,
) {
    let link = &mut live.link;
    let may_step: bool = link.sync(agents.iter_mut().filter_map(|(entity, name, agent)| {
        let shown = fmt::from_fn(move |f| match name {
            Some(name) => write!(f, "{name}"),
            None => write!(f, "Entity {entity}"),
        });
        Some((handle_of(entity), shown, agent.into_inner().instance.as_mut()?))
    }));

    let mut files = link.take_pushed();
    files.append(&mut link.take_translations());
    if !files.is_empty() {
        let errors = trees.reload(|library| files.iter().for_each(|(path, text)| library.insert(path, text)));
        let errors: Vec<String> = errors.iter().map(ToString::to_string).collect();
        let paths: Vec<String> = files.into_keys().collect();
        link.report(if errors.is_empty() {
            Ok(format!("Reloaded {}.", paths.join(", ")))
        } else {
            Err(errors.join("\n"))
        });
    }
    live.is_paused = !may_step;
}
