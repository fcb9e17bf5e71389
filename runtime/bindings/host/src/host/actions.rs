//! Reaching a run by its ticket.

use treewright_runtime::{Instance, NodeIndex, Status, Value};

use super::state::Host;
use crate::call::{HostGame, input_of};
use crate::error::{Error, Result};
use crate::handles::Ticket;
use crate::runs::{Run, RunState};
use crate::seats::Agent;

impl Host {
    /// Ends a run in its node's next turn, or at once from its own hook. If it is halted first, the answer is dropped.
    pub fn finish(&self, ticket: Ticket, status: Status, reason: Option<&str>) -> Result<()> {
        if status == Status::Running {
            return Err(Error::Argument("an action finishes with success or failure".to_owned()));
        }
        self.wake(self.run(ticket)?.agent)?;
        self.shared.runs.borrow_mut().finish(ticket, status, reason);
        Ok(())
    }

    /// The node writes it in its next turn, and fails then if it does not fit the key.
    pub fn set_output(&self, ticket: Ticket, position: usize, value: Option<Value>) -> Result<()> {
        let run: Run = self.run(ticket)?;
        self.project.borrow().declarations().all[run.node_type.0 as usize].check_output(position)?;
        self.wake(run.agent)?;
        self.shared.runs.borrow_mut().answers.entry(ticket).or_default().outputs.push((position, value));
        Ok(())
    }

    /// False once it has been finished, has ended or has been halted.
    pub fn is_running(&self, ticket: Ticket) -> bool {
        self.run(ticket).is_ok()
    }

    /// The current value of each parameter.
    pub fn inputs(&self, ticket: Ticket) -> Result<Vec<Option<Value>>> {
        self.read_node(ticket, |instance, node| {
            let count: usize = instance.program().outline().node_type(node).params.len();
            (0..count).map(|position| input_of(instance, node, position)).collect()
        })
    }

    pub fn input(&self, ticket: Ticket, position: usize) -> Result<Option<Value>> {
        self.project.borrow().declarations().all[self.run(ticket)?.node_type.0 as usize].check_position(position)?;
        self.read_node(ticket, |instance, node| input_of(instance, node, position))
    }

    fn run(&self, ticket: Ticket) -> Result<Run> {
        self.shared.runs.borrow().running(ticket)
    }

    fn read_node<T>(&self, ticket: Ticket, read: impl FnOnce(&Instance<HostGame>, NodeIndex) -> T) -> Result<T> {
        self.read(self.run(ticket)?.agent, |Agent { instance, .. }| {
            let mut nodes = instance.running_nodes().into_iter();
            let node =
                nodes.find(|node| instance.action_state::<RunState>(*node).is_some_and(|run| run.ticket == ticket));
            Ok(read(instance, node.ok_or(Error::StaleTicket)?))
        })?
    }
}
