//! The game's window: input, pacing and the tree overlay.

mod hud;
mod space;
mod style;

use std::path::{Path, PathBuf};
use std::time::Instant;

use egui::{Align2, Color32, ComboBox, Context, FontId, InputState, Key, Painter, Pos2, Rect, Ui, Vec2, Window, vec2};
use treewright_runtime::{Link, Monitor, Status};

use self::hud::{Hud, paint_banner};
use self::space::View;
use self::style::{ALLY, DEBUG, GLASS, PIRATE, TEXT, WARP, WEAK};
use crate::game::Agent;
use crate::host::Host;
use crate::world::{Controls, PLAYER, STEP, Vector, vector};

/// The most real time that one frame steps through. After a longer one the game slows down instead of jumping.
const MAX_FRAME_SECONDS: f64 = 0.25;
const NOTICE_SECONDS: f64 = 4.0;

struct App {
    host: Host,
    hud: Hud,
    save_file: PathBuf,
    autopilot: bool,
    show_overlay: bool,
    is_paused: bool,
    is_held_by_editor: bool,
    /// Real time that the game has yet to step through.
    owed_seconds: f64,
    frame_began: Instant,
    /// What has been pressed since the last step, so that a tap between two steps still counts.
    controls: Controls,
    /// The message on show, with the time at which it appeared.
    notice: Option<(String, f64)>,
}

pub fn play(host: Host, folder: &Path, save_file: PathBuf, autopilot: bool) -> eframe::Result {
    let app = App {
        host,
        hud: Hud::new(folder),
        save_file,
        autopilot,
        show_overlay: false,
        is_paused: false,
        is_held_by_editor: false,
        owed_seconds: 0.0,
        frame_began: Instant::now(),
        controls: Controls::default(),
        notice: None,
    };
    let viewport =
        egui::ViewportBuilder::default().with_inner_size([1280.0, 720.0]).with_min_inner_size([640.0, 420.0]);
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    eframe::run_native(
        "Arena",
        options,
        Box::new(|creation| {
            creation.egui_ctx.set_theme(egui::Theme::Dark);
            creation.egui_ctx.style_mut_of(egui::Theme::Dark, |style| {
                let visuals: &mut egui::Visuals = &mut style.visuals;
                (visuals.window_fill, visuals.window_stroke.color) = (GLASS, WARP.gamma_multiply(0.3));
                (visuals.widgets.noninteractive.fg_stroke.color, visuals.weak_text_color) = (TEXT, Some(WEAK));
                visuals.widgets.open.weak_bg_fill = WARP.gamma_multiply(0.12);
            });
            Ok(Box::new(app))
        }),
    )
}

impl eframe::App for App {
    /// Runs while the window is hidden too, so that the game goes on behind a maximised editor.
    fn logic(&mut self, ctx: &Context, _frame: &mut eframe::Frame) {
        let previous_frame: Instant = std::mem::replace(&mut self.frame_began, Instant::now());
        self.owed_seconds += (self.frame_began - previous_frame).as_secs_f64().min(MAX_FRAME_SECONDS);
        let controls: Controls = self.controls;
        while self.owed_seconds >= STEP {
            self.owed_seconds -= STEP;
            self.controls = Controls::default();
            self.is_held_by_editor = !self.host.sync();
            if !self.is_held_by_editor && !self.is_paused {
                self.host.step(&if self.autopilot {
                    Controls { skip: controls.skip, ..self.host.autopilot() }
                } else {
                    controls
                });
            }
        }
        if let Some(text) = self.host.notices.drain(..).next_back() {
            self.notice = Some((text, ctx.input(|input| input.time)));
        }
        ctx.request_repaint();
    }

    fn ui(&mut self, ui: &mut Ui, _frame: &mut eframe::Frame) {
        // Keys fly the ship; they must never reach a widget of the overlay.
        ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
        self.handle_keys(ui.ctx());
        self.controls = self.read_controls(ui.ctx());

        let (painter, view): (&Painter, View) = (ui.painter(), self.view(ui.ctx()));
        space::paint(painter, &view, &self.host.mission.space, &self.host.mission.stage);
        self.mark_inspected_ships(painter, &view);
        self.hud.paint(painter, &view, &self.host.mission.space, &self.host.mission.stage);
        self.paint_status(painter, view.screen);
        self.overlay(ui.ctx());
    }
}

impl App {
    fn view(&self, ctx: &Context) -> View {
        View::new(ctx.content_rect(), &self.host.mission.stage.camera, self.host.mission.script().seconds())
    }

    fn handle_keys(&mut self, ctx: &Context) {
        let pressed = |key: Key| {
            let is_first_press = |event: &egui::Event| matches!(event, egui::Event::Key { key: which, pressed: true, repeat: false, .. } if *which == key);
            ctx.input(|input| input.events.iter().any(is_first_press))
        };
        self.show_overlay ^= pressed(Key::Tab);
        self.is_paused ^= pressed(Key::P);
        if pressed(Key::F5) {
            self.host.quick_save(&self.save_file);
        } else if pressed(Key::F9) {
            self.host.quick_load(&self.save_file);
        } else if pressed(Key::L) {
            self.host.next_language();
        } else if pressed(Key::R) {
            self.host.restart();
        } else if pressed(Key::C) && self.host.mission.status() == Status::Failure {
            self.host.retry();
        }
    }

    fn read_controls(&self, ctx: &Context) -> Controls {
        let ship: Option<Pos2> =
            self.host.mission.space.ship(PLAYER).map(|ship| self.view(ctx).screen_from_world(ship.position));
        let is_over_overlay = ctx.is_pointer_over_egui() || ctx.egui_is_using_pointer();
        ctx.input(|input: &InputState| {
            let held = |keys: [Key; 2]| f64::from(keys.iter().any(|key| input.key_down(*key)));
            let steer: Vector = vector(
                held([Key::D, Key::ArrowRight]) - held([Key::A, Key::ArrowLeft]),
                held([Key::S, Key::ArrowDown]) - held([Key::W, Key::ArrowUp]),
            );
            let pointer: Option<Pos2> =
                input.pointer.latest_pos().filter(|_| input.pointer.primary_down() && !is_over_overlay);
            let aim: Option<Vec2> = pointer.zip(ship).map(|(pointer, ship)| pointer - ship);
            let is_on = |key: Key| input.key_down(key) || input.key_pressed(key);
            Controls {
                steer,
                aim: aim.map(|aim| vector(aim.x.into(), aim.y.into())),
                fire: self.controls.fire || aim.is_some() || is_on(Key::Space),
                skip: self.controls.skip || is_on(Key::Enter),
            }
        })
    }

    /// Frames the ships whose trees the editor and the overlay show.
    fn mark_inspected_ships(&self, painter: &Painter, view: &View) {
        let inspected =
            [self.host.link.as_ref().and_then(Link::watched), self.show_overlay.then_some(self.host.monitored.0)];
        for ship in
            inspected.into_iter().flatten().filter(|id| *id != PLAYER).filter_map(|id| self.host.mission.space.ship(id))
        {
            let reach: Vector = vector(1.4, 1.4) * ship.class.spec().radius;
            let [min, max] =
                [ship.position - reach, ship.position + reach].map(|corner| view.screen_from_world(corner));
            painter.rect_stroke(Rect { min, max }, 4.0, (1.0, DEBUG), egui::StrokeKind::Outside);
        }
    }

    fn paint_status(&self, painter: &Painter, screen: Rect) {
        match self.host.mission.status() {
            _ if self.is_paused => paint_banner(painter, screen, "Paused", "P goes on", TEXT),
            Status::Success => paint_banner(painter, screen, "The convoy is through", "R plays again", ALLY),
            Status::Failure => {
                let cause = self.host.mission.script().outcome().map(|name| format!(": {name}")).unwrap_or_default();
                paint_banner(
                    painter,
                    screen,
                    &format!("Mission failed{cause}"),
                    "C goes back to the checkpoint  ·  R starts again",
                    PIRATE,
                );
            }
            Status::Running => {}
        }
        if let Some(link) = &self.host.link {
            let (words, color): (String, Color32) = match (link.is_attached(), self.is_held_by_editor) {
                (true, true) => ("Paused by the editor".to_owned(), DEBUG),
                (true, false) => ("Editor attached".to_owned(), ALLY),
                (false, _) => (format!("Live link on port {}", link.port()), WEAK),
            };
            let corner: Pos2 = screen.right_bottom() - vec2(16.0, 64.0);
            painter.text(corner, Align2::RIGHT_BOTTOM, words, FontId::proportional(12.0), color);
        }
        let now: f64 = painter.ctx().input(|input| input.time);
        if let Some((text, _)) = self.notice.as_ref().filter(|(_, since)| now - since < NOTICE_SECONDS) {
            let words = painter.layout(text.clone(), FontId::proportional(15.0), WARP, screen.width() * 0.5);
            let place: Rect = Align2::CENTER_BOTTOM.anchor_size(screen.center_bottom() - vec2(0.0, 48.0), words.size());
            painter.galley(place.min, words, WARP);
        }
    }

    fn overlay(&mut self, ctx: &Context) {
        let (agents, (chosen, monitor)): (&[Agent], _) = (&self.host.mission.agents, &mut self.host.monitored);
        let shown: &Agent = agents.iter().find(|agent| agent.id == *chosen).unwrap_or(&agents[0]);
        let mut picked = shown.id;
        let window = Window::new("Trees").open(&mut self.show_overlay).collapsible(false);
        window.anchor(Align2::RIGHT_TOP, [-16.0, 124.0]).default_size([300.0, 440.0]).show(ctx, |ui| {
            ComboBox::from_label("Agent").selected_text(&shown.name).show_ui(ui, |ui| {
                for agent in agents {
                    ui.selectable_value(&mut picked, agent.id, &agent.name);
                }
            });
            monitor.show(ui, &shown.instance);
        });
        if picked != *chosen {
            (*chosen, *monitor) = (picked, Monitor::default());
        }
    }
}
