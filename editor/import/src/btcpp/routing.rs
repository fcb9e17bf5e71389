//! How each of the library's nodes passes on a skip of its children.

use treewright_model::Name;

use super::context::{Context, success_count};
use super::helper_keys::HelperKeys;
use super::ports::ports_of;
use super::skipping::{Outcome, Skip, compare, set_number};
use super::syntax::{child_nodes, has_script, type_name};
use super::xml::Element;
use crate::ir::ImportedNode;

/// For a node that cannot skip in the way that its parent needs: it counts its skips in a key, and nodes around it
/// make the `wanted` skip of that.
pub struct Detour {
    wanted: Skip,
    natural: Outcome,
    pub tally: Name,
    /// How many skips inside it make a skip of the whole.
    count: usize,
}

impl Detour {
    pub fn new(wanted: Skip, natural: Outcome, count: usize, keys: &mut HelperKeys) -> Self {
        Self { wanted, natural, tally: keys.tally(), count }
    }

    /// How the nodes inside skip.
    pub fn inner(&self) -> Skip {
        Skip::counted(self.natural, &self.tally)
    }

    pub fn wrap(&self, body: ImportedNode) -> ImportedNode {
        let reset: ImportedNode = set_number(&self.tally, 0);
        let was_skipped =
            if self.count == 1 { compare(&self.tally, "!=", 0) } else { compare(&self.tally, "==", self.count) };
        // These ask their children again on every tick, so the count starts again too.
        if self.count > 1 && body.is_built_in(&["ReactiveSequence", "Priority"]) {
            let body = ImportedNode::parent("ReactiveSequence", vec![reset.each_tick(), body]);
            return self.wanted.after(Vec::new(), body, self.natural, was_skipped);
        }
        self.wanted.after(vec![reset], body, self.natural, was_skipped)
    }
}

pub struct Route {
    /// How the node itself skips.
    pub own: Skip,
    /// How each child does.
    pub children: Vec<Skip>,
    pub detour: Option<Detour>,
}

impl Route {
    /// For a node that is to skip as `wanted`.
    pub fn new(element: &Element, wanted: Skip, context: Context, keys: &mut HelperKeys) -> Self {
        let count: usize = child_nodes(element).count();
        let plain = |each: Skip| Self { own: wanted.clone(), children: vec![each; count], detour: None };
        let name: &str = type_name(element);
        let (natural, needed): (Outcome, usize) = match name {
            _ if context.subtree_id(element).is_some() => (Outcome::Success, 1),
            "Inverter" => return plain(wanted.inverted()),
            "ForceSuccess" | "RetryUntilSuccessful" | "RetryUntilSuccesful" => (Outcome::Success, 1),
            "ForceFailure" | "Repeat" => (Outcome::Failure, 1),
            "KeepRunningUntilFailure" | "LoopInt" | "LoopBool" | "LoopDouble" | "LoopString" => {
                return plain(Outcome::Success.into());
            }
            "IfThenElse" | "WhileDoElse" if count > 0 => {
                let mut route: Self = plain(wanted.clone());
                route.children[0] = Outcome::Failure.into();
                return route;
            }
            "RunOnce" if element.children.iter().any(|child| context.can_skip(child)) => {
                return Self::with_detour(Detour::new(wanted, Outcome::Success, 1, keys), count);
            }
            "Parallel" if looks_again(element, context) => {
                let each = |child: &Element| Skip {
                    outcome: Outcome::Failure,
                    tally: context.can_skip(child).then(|| keys.tally()),
                };
                return Self { children: child_nodes(element).map(each).collect(), own: wanted, detour: None };
            }
            "Parallel" => return plain(Outcome::Success.into()),
            "TryCatch" => (Outcome::Success, count.saturating_sub(1)),
            _ if count <= 1 || name.starts_with("Switch") && ports_of(name).is_some() => return plain(wanted.clone()),
            _ if name.contains("Fallback") || name.contains("Selector") => (Outcome::Failure, count),
            _ => (Outcome::Success, count),
        };
        let mut route: Self = if !context.can_skip_inside(element) {
            Self { own: natural.into(), ..plain(natural.into()) }
        } else if wanted.outcome == natural && (needed == 1 || wanted.tally.is_none()) {
            plain(wanted.clone())
        } else {
            Self::with_detour(Detour::new(wanted, natural, needed, keys), count)
        };
        if let Some(catch) = route.children.last_mut().filter(|_| name == "TryCatch") {
            *catch = Outcome::Failure.into();
        }
        route
    }

    fn with_detour(detour: Detour, children: usize) -> Self {
        Self { own: detour.inner(), children: vec![detour.inner(); children], detour: Some(detour) }
    }
}

/// Whether a child of this `Parallel` can be skipped in one tick and start in a later one, or be waited for.
pub fn looks_again(parallel: &Element, context: Context) -> bool {
    let children: &[Element] = &parallel.children;
    match success_count(parallel) {
        Some(1..) => children.iter().any(|child| context.can_skip(child)),
        Some(-1) => can_stop_skipping(parallel, context),
        _ => false,
    }
}

/// Whether a skipped child can start later, while another keeps its parent running.
pub fn can_stop_skipping(parent: &Element, context: Context) -> bool {
    let is_final = |child: &Element| {
        type_name(child) == "RunOnce"
            && !has_script(child, &["_skipIf", "_while", "_successIf", "_failureIf"])
            && !child.children.iter().any(|inner| context.can_skip(inner))
    };
    let running: usize = parent.children.iter().filter(|child| context.can_run(child)).count();
    let has_time = |child: &Element| running > usize::from(context.can_run(child));
    parent.children.iter().any(|child| context.can_skip(child) && !is_final(child) && has_time(child))
}
