//! Accepts connections, and hands on the one that completes the handshake.

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::time::Instant;

use super::connection::{Connection, PEER_TIMEOUT};
use super::protocol::{PROTOCOL_VERSION, ToEditor, ToGame};

/// The most connections that may be waiting for their handshake. One more drops the oldest.
const MAX_PENDING_CLIENTS: usize = 4;
const MAX_NAME_CHARS: usize = 100;

pub struct Listener {
    pub port: u16,
    socket: TcpListener,
    game: String,
    pending: Vec<PendingClient>,
}

struct PendingClient {
    connection: Connection<ToGame>,
    arrived: Instant,
    /// A refused client stays connected until it hangs up or times out, so that it can read the reason.
    is_refused: bool,
}

impl Listener {
    pub fn open(game: &str, port: u16) -> io::Result<Self> {
        let socket = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        socket.set_nonblocking(true)?;
        let game: String = game.chars().take(MAX_NAME_CHARS).collect();
        Ok(Self { port: socket.local_addr()?.port(), socket, game, pending: Vec::new() })
    }

    /// The editor that has just completed its handshake, if any. Never waits.
    pub fn accept(&mut self, is_busy: bool) -> Option<Connection<ToGame>> {
        if let Ok(connection) = self.socket.accept().and_then(|(stream, _)| Connection::open(stream, || {})) {
            if self.pending.len() == MAX_PENDING_CLIENTS {
                self.pending.remove(0);
            }
            self.pending.push(PendingClient { connection, arrived: Instant::now(), is_refused: false });
        }
        let mut accepted = None;
        for mut client in std::mem::take(&mut self.pending) {
            match client.connection.receive() {
                Ok(Some(ToGame::Hello { protocol })) if !client.is_refused => {
                    let answer: ToEditor = self.answer(protocol, is_busy || accepted.is_some());
                    let _ = client.connection.send(&answer);
                    if matches!(answer, ToEditor::Welcome { .. }) {
                        accepted = Some(client.connection);
                    } else {
                        self.pending.push(PendingClient { is_refused: true, ..client });
                    }
                }
                Ok(None) if client.arrived.elapsed() < PEER_TIMEOUT => self.pending.push(client),
                _ => {}
            }
        }
        accepted
    }

    fn answer(&self, editor_version: u32, is_busy: bool) -> ToEditor {
        if editor_version == 0 {
            ToEditor::Refused { reason: format!("the game speaks versions 1 to {PROTOCOL_VERSION} of the live link") }
        } else if is_busy {
            ToEditor::Refused { reason: "another editor is attached".to_owned() }
        } else {
            ToEditor::Welcome { protocol: editor_version.min(PROTOCOL_VERSION), game: self.game.clone() }
        }
    }
}
