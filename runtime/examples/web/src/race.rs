//! The game: one car, whose driver is a tree.

use std::error::Error;

use treewright_runtime::{Action, Entity, Game, Input, Instance, Library, Param, Registry, Status};

const PATH: &str = "driver.tree.json";

pub struct Racing;

impl Game for Racing {
    /// How far the car has come.
    type World<'w> = f64;
}

pub struct Race {
    pub driver: Instance<Racing>,
    pub position: f64,
}

impl Race {
    /// `tree` is the driver's file, as the editor saves it.
    pub fn new(tree: &[u8]) -> Result<Self, Box<dyn Error>> {
        let program = Library::from_files([(PATH, tree)]).compile(&registry(), PATH)?;
        Ok(Self { driver: Instance::new(&program, 1), position: 0.0 })
    }

    pub fn tick(&mut self, dt: f64) -> Status {
        self.driver.tick(&mut self.position, Entity(0), dt)
    }

    #[cfg(feature = "saves")]
    pub fn save(&self) -> Result<Vec<u8>, Box<dyn Error>> {
        Ok(postcard::to_allocvec(&(self.position, self.driver.save()))?)
    }

    #[cfg(feature = "saves")]
    pub fn restore(&mut self, bytes: &[u8]) -> Result<(), Box<dyn Error>> {
        let (position, saved) = postcard::from_bytes(bytes)?;
        *self = Self { driver: Instance::restore(self.driver.program(), &saved)?.0, position };
        Ok(())
    }
}

fn registry() -> Registry<Racing> {
    let mut registry: Registry<Racing> = Registry::new();
    registry.event("flag", "The flag drops.", None);
    let mut node = registry.node("DriveTo");
    let mark: Input<f64> = node.input(Param::new("mark"));
    let speed: Input<f64> = node.input(Param::new("speed"));
    node.action(Action::<Racing>::new(move |cx| {
        *cx.world += cx.get(speed)? * cx.dt();
        Ok(if *cx.world >= cx.get(mark)? { Status::Success } else { Status::Running })
    }));
    registry
}
