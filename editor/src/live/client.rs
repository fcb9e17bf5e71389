//! Connects to a game on this machine, and connects again whenever that ends. No call blocks.

use std::net::{Ipv4Addr, SocketAddr, TcpStream};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};
use std::{io, thread};

use treewright_runtime::protocol::{
    Connection, MAX_MESSAGE_BYTES, PEER_TIMEOUT, PROTOCOL_VERSION, SendError, ToEditor, ToGame,
};

const REDIAL_DELAY: Duration = Duration::from_millis(400);

pub struct Client {
    port: u16,
    state: LinkState,
    /// With the time at which it was opened.
    connection: Option<(Connection<ToEditor>, Instant)>,
    /// Asks the dialling thread for another stream. Dropping it ends that thread.
    redial: Sender<()>,
    dialled: Receiver<TcpStream>,
    wake: Arc<dyn Fn() + Send + Sync>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LinkState {
    /// Nothing has answered yet.
    Looking,
    /// Holds the game's name.
    Connected(String),
    /// Holds the cause. The client keeps trying.
    Disconnected(String),
}

#[derive(Debug)]
pub enum ClientEvent {
    Connected,
    Disconnected,
    Message(ToEditor),
}

impl Client {
    /// `wake` is called from other threads when there is something to [`poll`](Self::poll).
    pub fn start(port: u16, wake: impl Fn() + Send + Sync + 'static) -> io::Result<Self> {
        let wake: Arc<dyn Fn() + Send + Sync> = Arc::new(wake);
        let (redial, requests) = mpsc::channel();
        let (streams, dialled) = mpsc::channel();
        let on_answer: Arc<dyn Fn() + Send + Sync> = wake.clone();
        thread::Builder::new().name("live link dialler".to_owned()).spawn(move || {
            dial(port, &requests, |stream| {
                let _ = streams.send(stream);
                on_answer();
            });
        })?;
        Ok(Self { port, state: LinkState::Looking, connection: None, redial, dialled, wake })
    }

    pub fn state(&self) -> &LinkState {
        &self.state
    }

    pub fn is_connected(&self) -> bool {
        matches!(self.state, LinkState::Connected(_))
    }

    /// Whether it must be polled even if nothing arrives, to give up on a peer that never says welcome.
    pub fn is_handshaking(&self) -> bool {
        self.connection.is_some() && !self.is_connected()
    }

    /// The next event, if there is one.
    pub fn poll(&mut self) -> Option<ClientEvent> {
        self.listen().unwrap_or_else(|cause| self.disconnect(cause).then_some(ClientEvent::Disconnected))
    }

    /// Drops the connection and dials again. Returns whether it had been connected.
    pub fn disconnect(&mut self, cause: String) -> bool {
        if self.is_connected() {
            log::warn!("The live link was lost: {cause}.");
        }
        self.connection = None;
        let _ = self.redial.send(());
        matches!(std::mem::replace(&mut self.state, LinkState::Disconnected(cause)), LinkState::Connected(_))
    }

    pub fn send(&self, message: &ToGame) -> Result<(), String> {
        let connected = self.connection.as_ref().filter(|_| self.is_connected());
        connected.ok_or("No game is attached.")?.0.send(message).map_err(|unsent| match unsent {
            SendError::QueueFull => "The game is not keeping up; try again in a moment.".to_owned(),
            SendError::TooLarge => format!("The live link carries {} MiB at most.", MAX_MESSAGE_BYTES >> 20),
        })
    }

    fn listen(&mut self) -> Result<Option<ClientEvent>, String> {
        if let Ok(stream) = self.dialled.try_recv() {
            let wake: Arc<dyn Fn() + Send + Sync> = self.wake.clone();
            let connection: Connection<ToEditor> =
                Connection::open(stream, move || wake()).map_err(|error| error.to_string())?;
            let _ = connection.send(&ToGame::Hello { protocol: PROTOCOL_VERSION });
            self.connection = Some((connection, Instant::now()));
        }
        let is_connected = self.is_connected();
        let Some((connection, opened)) = &mut self.connection else { return Ok(None) };
        match connection.receive()? {
            message if is_connected => Ok(message.map(ClientEvent::Message)),
            None if opened.elapsed() < PEER_TIMEOUT => Ok(None),
            Some(ToEditor::Welcome { protocol: 1..=PROTOCOL_VERSION, game }) => {
                self.state = LinkState::Connected(game);
                Ok(Some(ClientEvent::Connected))
            }
            Some(ToEditor::Welcome { protocol, .. }) => {
                Err(format!("the game speaks version {protocol} of the live link; upgrade Treewright"))
            }
            Some(ToEditor::Refused { reason }) => Err(reason),
            _ => Err(format!("what answers on port {} is not a game with a live link", self.port)),
        }
    }
}

/// Dials until something answers, then waits to be asked again.
fn dial(port: u16, requests: &Receiver<()>, answered: impl Fn(TcpStream)) {
    let address: SocketAddr = (Ipv4Addr::LOCALHOST, port).into();
    loop {
        if let Ok(stream) = TcpStream::connect_timeout(&address, PEER_TIMEOUT) {
            answered(stream);
            if requests.recv().is_err() {
                return;
            }
        }
        if requests.recv_timeout(REDIAL_DELAY) == Err(RecvTimeoutError::Disconnected) {
            return;
        }
    }
}
