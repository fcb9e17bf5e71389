//! Rows, places and the camera, on fixed and seeded random trees.

use std::sync::Arc;

use treewright_model::{EMBEDDED_TREE, Node, Sources, Tree};

use super::*;

fn branch(id: &str, children: Vec<Node>) -> Node {
    Node { children: children.into_iter().map(Arc::new).collect(), ..Node::new(id, "Sequence") }
}

fn embedding(id: &str, path: &str) -> Node {
    let mut node = Node::new(id, EMBEDDED_TREE);
    node.params.insert("tree", path);
    node
}

fn sources(trees: Vec<(&str, Node)>) -> Sources {
    let file =
        |(path, root): (&str, Node)| (path.into(), Arc::new(Tree { root: Some(root.into()), ..Tree::default() }));
    Sources { trees: trees.into_iter().map(file).collect(), ..Sources::default() }
}

fn layout_of(root: Node) -> Layout {
    Layout::new(&sources(vec![("top", root)]), "top", &Folds::default())
}

fn random_branch(random: &mut fastrand::Rng, depth: usize) -> Node {
    let count: usize = if depth == 0 || random.u8(..3) == 0 { 0 } else { random.usize(1..6) };
    branch(&random.u64(..).to_string(), (0..count).map(|_| random_branch(random, depth - 1)).collect())
}

fn random_layouts() -> impl Iterator<Item = Layout> {
    (0..150).map(|seed| layout_of(random_branch(&mut fastrand::Rng::with_seed(seed), 5)))
}

fn addresses(rows: &Rows) -> Vec<String> {
    (0..rows.len()).map(|row| rows.address(row).into()).collect()
}

#[test]
fn folds_hide_branches_and_embeddings_expand_in_place() {
    let project: Sources = sources(vec![
        (
            "top",
            branch("r", vec![branch("a", vec![branch("b", vec![])]), embedding("e", "sub"), embedding("f", "sub")]),
        ),
        ("sub", branch("s", vec![branch("b", vec![])])),
    ]);
    assert_eq!(addresses(&Rows::new(&project, "top", &Folds::default())), ["r", "a", "b", "e", "f"]);
    let rows = Rows::new(&project, "top", &Folds { closed: ["a".into()].into(), expanded: ["f".into()].into() });
    assert_eq!(addresses(&rows), ["r", "a", "e", "f", "f/s", "f/b"]);
    assert_eq!(
        [rows[1].fold, rows[2].fold, rows[3].fold, rows[5].fold],
        [Fold::Closed, Fold::Closed, Fold::Open, Fold::Leaf]
    );
    assert_eq!((rows.find("f/b"), rows.find("b"), rows.find("e/b")), (Some(5), None, None));
    assert_eq!(rows.file(5), "sub");
}

#[test]
fn a_tree_that_embeds_itself_opens_one_round_at_a_time() {
    let project: Sources = sources(vec![("top", branch("r", vec![embedding("e", "top")]))]);
    let rows = Rows::new(&project, "top", &Folds { expanded: ["e".into()].into(), ..Folds::default() });
    assert_eq!(addresses(&rows), ["r", "e", "e/r", "e/e"]);
}

#[test]
fn cards_keep_their_order_never_overlap_and_centre_over_their_children() {
    for Layout { rows, places } in random_layouts() {
        for row in 0..rows.len() {
            if let Some(next) = places.beside(row, 1) {
                assert!(places.of(next).across - places.of(row).across > 1.0 - 1e-9);
            }
            if let Some(last) = rows.children(row).last() {
                let middle: f64 = places.of(row + 1).across.midpoint(places.of(last).across);
                assert!((places.of(row).across - middle).abs() < 1e-9);
            }
        }
    }
}

#[test]
fn a_leaf_tucks_in_above_its_siblings_children() {
    let leaves: Vec<Node> = (0..5).map(|at| branch(&at.to_string(), vec![])).collect();
    let layout: Layout = layout_of(branch("r", vec![branch("leaf", vec![]), branch("wide", leaves)]));
    assert_eq!(layout.places.of(2).across - layout.places.of(1).across, 1.0);
}

#[test]
fn queries_agree_with_a_look_at_every_card() {
    let region = Region::between(Place { across: -2.3, level: 0.6 }, Place { across: 4.1, level: 3.2 });
    for Layout { rows, places } in random_layouts() {
        let mut found: Vec<usize> = places.within(region).collect();
        found.sort_unstable();
        let inside = |row: &usize| region.clamp(places.of(*row)) == places.of(*row);
        assert_eq!(found, (0..rows.len()).filter(inside).collect::<Vec<usize>>());
        for depth in places.depths(region) {
            let mut expected: Vec<(f64, f64)> = Vec::new();
            for at in found.iter().filter(|row| rows[**row].depth == depth).map(|row| places.of(*row).across) {
                match expected.last_mut() {
                    Some(run) if at <= run.1 + 1.5 => run.1 = at,
                    _ => expected.push((at, at)),
                }
            }
            assert_eq!(places.runs(depth, region, 1.5).collect::<Vec<(f64, f64)>>(), expected);
        }
    }
}

#[test]
fn a_lopsided_tree_opens_whole_if_it_fits_across_and_otherwise_on_its_root() {
    let opened = |min: f64, max: f64| {
        let bounds = Region::between(Place { across: min, level: 0.0 }, Place { across: max, level: 30.0 });
        Projection::new(None, Orientation::TopDown, [800.0, 600.0], bounds).camera.center.across
    };
    assert_eq!((opened(-1.0, 5.0), opened(-20.0, 90.0)), (2.0, 0.0));
}

#[test]
fn the_camera_is_exact_at_the_far_end_of_a_huge_tree() {
    let far = Place { across: 100_000.3, level: 4.0 };
    let bounds = Region::between(Place::default(), far);
    for orientation in [Orientation::TopDown, Orientation::LeftToRight] {
        let mut view = Projection::new(None, orientation, [900.0, 600.0], bounds);
        view.reveal(far);
        let before: [f64; 2] = view.screen_from_place(far);
        assert!(before[0].abs() < 450.0);
        assert!(before[1].abs() < 300.0);
        view.zoom_about(before, 1.3);
        view.pan([0.25, 0.0]);
        let after: [f64; 2] = view.screen_from_place(far);
        assert!((after[0] - before[0] - 0.25).abs() < 1e-6);
        assert!((after[1] - before[1]).abs() < 1e-6);

        view.fit(bounds);
        assert_eq!((view.visible().clamp(bounds.min), view.visible().clamp(far)), (bounds.min, far));
        assert!(view.pitch()[1] > 20.0, "levels stay apart");
    }
}
