//! A game that notes every call, and a host with a few node types.

use std::cell::RefCell;

use treewright_host::*;

pub const PATH: &str = "t.tree.json";
pub const WALK: &str =
    r#"{ "id": "walk", "type": "Walk", "params": { "to": { "$key": "goal" }, "reached": { "$key": "reached" } } }"#;

pub fn tree(root: &str) -> String {
    format!(
        r#"{{ "format": 1, "root": {root}, "blackboard": {{ "goal": {{ "type": "int", "default": 3 }}, "reached": "float",
            "alarm": {{ "type": "bool", "default": false, "scope": "group" }} }} }}"#
    )
}

pub fn node(type_name: &str, params: &str, children: &[&str]) -> String {
    format!(r#"{{ "type": "{type_name}", "params": {{ {params} }}, "children": [{}] }}"#, children.join(", "))
}

/// `Walk` has `hooks`.
pub fn host_with(hooks: Hooks, root: &str) -> (Host, AgentId) {
    let host = Host::new();
    let walk = r#"{ "kind": "action", "params": { "to": "float", "reached": { "type": "float", "output": true } } }"#;
    host.declare_json("Walk", walk, hooks).unwrap();
    host.declare_json("Act", r#"{ "kind": "command" }"#, Hooks::NONE).unwrap();
    host.declare_json("Backwards", r#"{ "kind": "composite" }"#, Hooks::NONE).unwrap();
    host.load_file(PATH, tree(root).as_bytes());
    let agent = host.create(PATH, Entity(7), 1).unwrap();
    (host, agent)
}

pub fn host(root: &str) -> (Host, AgentId) {
    host_with(Hooks::BEGIN | Hooks::HALT | Hooks::END | Hooks::SAVE, root)
}

#[derive(Default)]
pub struct Game {
    calls: RefCell<Vec<(Hook, Ticket)>>,
    pub restored: RefCell<Vec<u8>>,
}

impl Game {
    pub fn ticket(&self) -> Ticket {
        self.calls.borrow().last().unwrap().1
    }

    pub fn hooks(&self) -> Vec<Hook> {
        self.calls.borrow().iter().map(|(hook, _)| *hook).collect()
    }
}

impl Handler for Game {
    fn call(&self, call: &mut Call) -> Status {
        self.calls.borrow_mut().push((call.hook(), call.ticket()));
        match call.hook() {
            Hook::Run => return Status::Success,
            Hook::Begin => call.state()[0] = 42,
            Hook::Save => call.set_saved(b"halfway").unwrap(),
            Hook::Restore => {
                assert_eq!((call.state()[0], call.input(0)), (42, Some(Value::Float(3.0))));
                self.restored.replace(call.saved().to_vec());
            }
            _ => {}
        }
        Status::Running
    }
}

pub fn notices(host: &Host) -> Vec<NoticeKind> {
    let mut notices = Vec::new();
    host.take_notices(&mut notices);
    notices.into_iter().map(|notice| notice.kind).collect()
}

pub fn status(host: &Host, agent: AgentId) -> Status {
    host.info(agent).unwrap().status
}
