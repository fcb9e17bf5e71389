//! The commands that carry out a quick fix.

use treewright_project::document::Target;
use treewright_project::lint::FixStep;

use super::{Command, NodeCommand, PanelRequest, Pick, RefactorCommand};

impl From<FixStep> for Command {
    fn from(step: FixStep) -> Self {
        match step {
            FixStep::Edit(transaction) => transaction.into(),
            FixStep::Select { file, node } => Self::Reveal { file, address: node },
            FixStep::AddRoot(node) => NodeCommand::Add { node, target: Some(Target::Root) }.into(),
            FixStep::Delete => NodeCommand::Delete.into(),
            FixStep::Wrap(type_name) => NodeCommand::Wrap(type_name).into(),
            FixStep::ReplaceType { old, new } => RefactorCommand::ReplaceType { old, new }.into(),
            FixStep::DeclareType(name) => PanelRequest::Declare { name, then: None }.into(),
            FixStep::Declare(declaration) => RefactorCommand::Declare(declaration).into(),
            FixStep::PickType => Pick::ChangeType.into(),
            FixStep::PickChild(parent) => Pick::Add(Some(Target::Into(parent))).into(),
            FixStep::EditParam(param) => PanelRequest::EditParam(Some(param)).into(),
        }
    }
}
