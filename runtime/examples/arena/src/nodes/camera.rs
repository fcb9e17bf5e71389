//! Nodes for cutscenes: the camera and the player's controls.

use treewright_runtime::{Action, Entity, Input, Param, Registry, Status};

use crate::game::Arena;
use crate::world::{Camera, PLAYER, Vector};

const ZOOM: (f64, f64) = (0.25, 4.0);

pub fn declare(registry: &mut Registry<Arena>) {
    for declare in [pan, cuts, controls] {
        declare(registry);
    }
}

fn zoom() -> Param<f64> {
    Param::new("zoom").default(1.0).min(ZOOM.0).max(ZOOM.1)
}

fn pan(registry: &mut Registry<Arena>) {
    let mut node = registry.node("PanCamera").category("Camera").icon("video-camera").keywords(&["look", "cutscene"]);
    let ship: Input<Entity> = node.input(Param::new("ship"));
    let seconds: Input<f64> = node.input(Param::new("seconds").default(2.0).min(0.0).unit("s"));
    let zoom: Input<f64> = node.input(zoom());
    let glide = Action::<Arena, _>::with_state(move |cx, (elapsed, start): &mut (f64, Option<Camera>)| {
        let (ship, seconds, zoom): (Entity, f64, f64) = (cx.get(ship)?, cx.get(seconds)?, cx.get(zoom)?);
        let goal: Vector = cx.world.space.ship(ship).ok_or("the ship is gone")?.position;
        *elapsed += cx.dt();
        let is_there = *elapsed >= seconds;
        let progress: f64 = if is_there { 1.0 } else { *elapsed / seconds };
        let eased: f64 = progress * progress * (3.0 - 2.0 * progress);

        let camera: &mut Camera = &mut cx.world.stage.camera;
        let start: &Camera = start.get_or_insert_with(|| camera.clone());
        camera.centre = start.centre + (goal - start.centre) * eased;
        camera.zoom = start.zoom + (zoom.clamp(ZOOM.0, ZOOM.1) - start.zoom) * eased;
        camera.follows = is_there.then_some(ship);
        Ok(if is_there { Status::Success } else { Status::Running })
    });
    node.caption("Pan camera to {ship}").help("Glides to a ship, then stays with it.").action(glide);
}

fn cuts(registry: &mut Registry<Arena>) {
    let mut node = registry.node("CutCamera").category("Camera").icon("film-slate").keywords(&["look", "cutscene"]);
    let to: Input<Vector> = node.input(Param::new("to"));
    let zoom: Input<f64> = node.input(zoom());
    node.caption("Cut camera to {to}").help("Shows a point at once.").takes_over().command(move |cx| {
        let (centre, zoom): (Vector, f64) = (cx.get(to)?, cx.get(zoom)?.clamp(ZOOM.0, ZOOM.1));
        cx.world.stage.camera = Camera { centre, zoom, follows: None, shake: 0.0 };
        Ok(())
    });

    let node = registry.node("ResetCamera").category("Camera").icon("camera-rotate").keywords(&["follow"]);
    node.caption("Give the camera back").help("Returns the camera to the player.").takes_over().command(|cx| {
        cx.world.stage.camera = Camera::on_player(cx.world.space);
        Ok(())
    });

    let mut node = registry.node("ShakeCamera").category("Camera").icon("vibrate").keywords(&["rumble", "quake"]);
    let strength: Input<f64> = node.input(Param::new("strength").default(0.5).min(0.0).max(1.0));
    node.caption("Shake the camera").help("A jolt that dies away.").command(move |cx| {
        cx.world.stage.camera.shake = cx.get(strength)?.clamp(0.0, 1.0);
        Ok(())
    });
}

fn controls(registry: &mut Registry<Arena>) {
    let node = registry.node("LockControls").category("Player").icon("lock").keywords(&["input", "disable"]);
    node.caption("Lock player controls").help("Takes the controls away and shows the cutscene bars.").command(|cx| {
        cx.world.stage.controls_locked = true;
        if let Some(ship) = cx.world.space.ship_mut(PLAYER) {
            ship.stop();
        }
        Ok(())
    });

    let node = registry.node("UnlockControls").category("Player").icon("lock-open").keywords(&["input", "enable"]);
    node.caption("Unlock player controls").help("Gives the controls back.").command(|cx| {
        cx.world.stage.controls_locked = false;
        Ok(())
    });

    let node = registry.node("SkipPressed").category("Player").icon("skip-forward").keywords(&["cutscene", "input"]);
    let node = node.caption("Skip key pressed?").help("Whether the player is pressing Enter.");
    node.condition(|cx| Ok(cx.world.controls.skip));
}
