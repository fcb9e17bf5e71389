//! The trees as a player of one language sees them.

use std::sync::Arc;

use super::finder::LineFinder;
use super::language::Language;
use super::line::{Holder, SourceLine, replace, with_values};
use crate::{Json, Sources, template_binding};

impl Language {
    fn values<'l>(&self, lines: &'l [SourceLine]) -> Vec<(&'l SourceLine, Json)> {
        let value = |line: &SourceLine| Some(template_binding(&self.text(&line.id, &line.text)?, Some(&line.id)));
        lines.iter().filter_map(|line| Some((line, value(line)?))).collect()
    }

    /// `sources` with translations in place of the lines of the catalog and of the trees at `paths`.
    pub(crate) fn translate(&self, sources: &Sources, paths: &[String]) -> Sources {
        (self.translator)(self, sources, paths)
    }
}

pub(super) fn translated(language: &Language, sources: &Sources, paths: &[String]) -> Sources {
    let (mut finder, mut translated) = (LineFinder::new(sources), sources.clone());
    for path in paths {
        if let Some(tree) = translated.trees.get_mut(path) {
            *tree = Arc::new(with_values(tree, &language.values(&finder.in_tree(path))));
        }
    }
    for (line, value) in language.values(&finder.in_catalog()) {
        if let Holder::ParamDefault { node_type, param } = &line.holder
            && let Some(node_type) = Arc::make_mut(&mut translated.catalog).nodes.get_mut(node_type)
        {
            replace(Arc::make_mut(node_type).params[param].default.as_mut(), &line.pointer, &value);
        }
    }
    translated
}
