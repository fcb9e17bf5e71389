//! Why a call on a host was refused.

use treewright_runtime::LoadError;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Argument(String),
    /// Holds what kind of thing the handle is for.
    #[error("there is no such {0}: the handle is null, is out of date or belongs to another context")]
    Handle(&'static str),
    #[error("that action has already ended, or the ticket belongs to another context")]
    StaleTicket,
    #[error("this cannot be done from inside a callback")]
    InCallback,
    #[error("this can be done only {0}")]
    WrongHook(&'static str),
    #[error("the game declares no node type '{0}'")]
    UnknownNodeType(String),
    #[error("{0}")]
    Declaration(String),
    #[error(transparent)]
    Load(#[from] LoadError),
    /// A line for each cause. The agents that it does not name were reloaded.
    #[error("{0}")]
    Reload(String),
    #[error(transparent)]
    Runtime(#[from] treewright_runtime::Error),
    #[error("the live link cannot listen: {0}")]
    Link(#[from] std::io::Error),
}
