//! What a frame costs while the designer scrolls, pans, plays or does nothing.

use egui::{Key, Pos2, Vec2, pos2, vec2};
use tempfile::TempDir;

use super::measure::{percentile, print_heading};
use super::projects::{TREE, project};
use super::window::Window;
use treewright::headless::ViewCommand;

const FRAMES: usize = 360;
const OVER_OUTLINE: Pos2 = pos2(150.0, 300.0);
const OVER_GRAPH: Pos2 = pos2(800.0, 300.0);

/// Frame times in milliseconds, and the mean number of triangles, which shows how full the window was.
struct Sample {
    times: Vec<f64>,
    triangles: usize,
}

/// Runs frames, each after `act`, which is told to go one way for a second and then back.
fn sample(window: &mut Window, act: impl Fn(&mut Window, f32)) -> Sample {
    let mut sample = Sample { times: Vec::new(), triangles: 0 };
    for frame in 0..FRAMES {
        act(window, if frame / 60 % 2 == 0 { -1.0 } else { 1.0 });
        sample.times.push(window.frame());
        sample.triangles += window.triangles;
    }
    Sample { triangles: sample.triangles / FRAMES, ..sample }
}

/// Points the camera at the leaves, where every tree is equally dense.
fn look_at_leaves(window: &mut Window, zoom: f64) {
    // The root's second branch ends with leaves, in the middle of the picture.
    let camera = window.editor.camera_on(window.editor.row_count() / 2 - 4, zoom);
    window.apply(ViewCommand::MoveCamera(camera));
}

fn activities(nodes: usize) -> [Sample; 7] {
    let folder: TempDir = project(1, nodes, 300);
    let window: &mut Window = &mut Window::on(&folder.path().join(TREE));
    assert_eq!((window.editor.row_count(), window.editor.problem_count()), (nodes, 0));
    let scroll = |at: Pos2, step: Vec2| move |window: &mut Window, way: f32| window.scroll(at, step * way);
    look_at_leaves(window, 1.0);
    let scrolling: Sample = sample(window, scroll(OVER_OUTLINE, vec2(0.0, 30.0)));
    let panning: Sample = sample(window, scroll(OVER_GRAPH, vec2(30.0, 0.0)));
    look_at_leaves(window, 0.5);
    let panning_half: Sample = sample(window, scroll(OVER_GRAPH, vec2(15.0, 0.0)));
    look_at_leaves(window, 0.35);
    let panning_far: Sample = sample(window, scroll(OVER_GRAPH, vec2(7.0, 0.0)));
    window.apply(ViewCommand::Fit);
    let zoomed_out: Sample = sample(window, scroll(OVER_GRAPH, vec2(1.0, 0.0)));
    window.press(Key::F5);
    window.settle();
    let playing_far: Sample = sample(window, |_, _| ());
    look_at_leaves(window, 1.0);
    let playing: Sample = sample(window, |_, _| ());
    assert!(window.editor.is_playing());
    [scrolling, panning, panning_half, panning_far, zoomed_out, playing, playing_far]
}

pub fn frames() {
    println!("One frame in ms, UI pass and tessellation: median / 95th percentile (thousands of triangles)\n");
    print_heading(&["while", "100 nodes", "10,000", "100,000", "100,000 over 100"]);
    let by_size: [[Sample; 7]; 3] = [100, 10_000, 100_000].map(activities);
    let names: [&str; 7] = [
        "scrolling the outline",
        "panning",
        "panning at 50%",
        "panning at 35%",
        "fully zoomed out",
        "playing",
        "playing, zoomed out",
    ];
    for (at, name) in names.into_iter().enumerate() {
        let median = |size: usize| percentile(&by_size[size][at].times, 0.5);
        let cells: [String; 3] = [0, 1, 2].map(|size| {
            let Sample { times, triangles } = &by_size[size][at];
            format!("{:.2} / {:.2} ({})", median(size), percentile(times, 0.95), triangles / 1000)
        });
        println!("| {name} | {} | {:.2} x |", cells.join(" | "), median(2) / median(0));
    }
}

/// Gives the editor a frame only when it asks for one, as the real window does.
pub fn idle() {
    let folder: TempDir = project(1, 10_000, 300);
    let mut window = Window::on(&folder.path().join(TREE));
    let mut frames_within = |seconds: f64| {
        let (end, mut count): (f64, usize) = (window.time + seconds, 0);
        while window.time + window.repaint_after.as_secs_f64() < end {
            window.time += window.repaint_after.as_secs_f64();
            window.frame();
            count += 1;
        }
        count
    };
    frames_within(10.0);
    println!("Frames that an idle editor asks for in a minute: {}", frames_within(60.0));
}
