//! One end of a live link: JSON lines over TCP, read and written on threads so that its owner never waits.

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, TryRecvError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

/// The longest message, with its newline.
pub const MAX_MESSAGE_BYTES: usize = 16 << 20;
/// The longest first message, so that a program that is no editor is cut off early.
const MAX_GREETING_BYTES: usize = 4 << 10;
/// A queue that holds this much takes no more.
const FULL_QUEUE_BYTES: usize = 4 << 20;
/// Counted for each queued message on top of its text, so that the number of tiny ones is bounded too.
const OVERHEAD_BYTES: usize = 256;
/// An idle end sends an empty line this often.
const HEARTBEAT: Duration = Duration::from_secs(1);
/// A peer that is silent for this long is gone.
pub const PEER_TIMEOUT: Duration = Duration::from_secs(5);

/// Why a message was not sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SendError {
    /// The peer is not keeping up.
    QueueFull,
    /// It is longer than [`MAX_MESSAGE_BYTES`].
    TooLarge,
}

/// A connection that receives `Incoming` messages. Dropping it hangs up and ends its threads.
pub struct Connection<Incoming> {
    shared: Arc<Shared>,
    outbox: Sender<Vec<u8>>,
    /// Each message with its counted size, and last the reason why the connection ended. The lock only makes the owner `Sync`.
    inbox: Mutex<Receiver<Result<(Incoming, usize), String>>>,
}

struct Shared {
    stream: TcpStream,
    unsent_bytes: AtomicUsize,
    unread_bytes: AtomicUsize,
    is_dropped: AtomicBool,
}

impl<Incoming: DeserializeOwned + Send + 'static> Connection<Incoming> {
    /// Takes over a stream. `wake` is called from another thread whenever there is something to receive.
    pub fn open(stream: TcpStream, wake: impl Fn() + Send + 'static) -> io::Result<Self> {
        stream.set_nonblocking(false)?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(PEER_TIMEOUT))?;
        let shared =
            Arc::new(Shared { stream, unsent_bytes: 0.into(), unread_bytes: 0.into(), is_dropped: false.into() });
        let (outbox, unsent) = mpsc::channel();
        let (received, inbox) = mpsc::channel();
        let (writer, reader): (Arc<Shared>, Arc<Shared>) = (shared.clone(), shared.clone());
        let connection = Self { shared, outbox, inbox: Mutex::new(inbox) };

        thread::Builder::new().name("live link writer".to_owned()).spawn(move || writer.write_all(&unsent))?;
        thread::Builder::new().name("live link reader".to_owned()).spawn(move || {
            let cause: String = reader.read_all(|message: Incoming, size: usize| {
                let _ = received.send(Ok((message, size)));
                wake();
            });
            let _ = received.send(Err(cause));
            let _ = reader.stream.shutdown(Shutdown::Both);
            wake();
        })?;
        Ok(connection)
    }
}

impl<Incoming> Connection<Incoming> {
    /// The next message, if one has arrived. The error says why no more will.
    pub fn receive(&mut self) -> Result<Option<Incoming>, String> {
        match self.inbox.get_mut().unwrap_or_else(PoisonError::into_inner).try_recv() {
            Ok(received) => received.map(|(message, size)| {
                self.shared.unread_bytes.fetch_sub(size, Ordering::Relaxed);
                Some(message)
            }),
            Err(TryRecvError::Empty) => Ok(None),
            Err(TryRecvError::Disconnected) => Err(CLOSED.to_owned()),
        }
    }

    /// Queues a message. That the peer has gone is told by [`Self::receive`].
    pub fn send(&self, message: &impl Serialize) -> Result<(), SendError> {
        if self.shared.unsent_bytes.load(Ordering::Relaxed) >= FULL_QUEUE_BYTES {
            return Err(SendError::QueueFull);
        }
        let mut line: Vec<u8> = serde_json::to_vec(message)
            .ok()
            .filter(|line| line.len() < MAX_MESSAGE_BYTES)
            .ok_or(SendError::TooLarge)?;
        line.push(b'\n');
        self.shared.unsent_bytes.fetch_add(line.len() + OVERHEAD_BYTES, Ordering::Relaxed);
        let _ = self.outbox.send(line);
        Ok(())
    }

    /// Whether the peer has taken most of what was queued for it.
    pub fn is_keeping_up(&self) -> bool {
        self.shared.unsent_bytes.load(Ordering::Relaxed) < FULL_QUEUE_BYTES / 8
    }
}

impl<Incoming> Drop for Connection<Incoming> {
    fn drop(&mut self) {
        self.shared.is_dropped.store(true, Ordering::Relaxed);
        let _ = self.shared.stream.shutdown(Shutdown::Both);
    }
}

const CLOSED: &str = "the connection was closed";

impl Shared {
    fn write_all(&self, unsent: &Receiver<Vec<u8>>) -> io::Result<()> {
        loop {
            match unsent.recv_timeout(HEARTBEAT) {
                Ok(line) => {
                    (&self.stream).write_all(&line)?;
                    self.unsent_bytes.fetch_sub(line.len() + OVERHEAD_BYTES, Ordering::Relaxed);
                }
                Err(RecvTimeoutError::Timeout) => (&self.stream).write_all(b"\n")?,
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
            }
        }
    }

    /// Delivers messages until the connection ends, and says why it did.
    fn read_all<Incoming: DeserializeOwned>(&self, deliver: impl Fn(Incoming, usize)) -> String {
        let mut reader: BufReader<&TcpStream> = BufReader::new(&self.stream);
        let mut limit: usize = MAX_GREETING_BYTES;
        while !self.is_dropped.load(Ordering::Relaxed) {
            if self.unread_bytes.load(Ordering::Relaxed) >= FULL_QUEUE_BYTES {
                thread::sleep(Duration::from_millis(5));
                continue;
            }
            match read_message(&mut reader, limit) {
                Ok(Some((message, length))) => {
                    limit = MAX_MESSAGE_BYTES;
                    self.unread_bytes.fetch_add(length + OVERHEAD_BYTES, Ordering::Relaxed);
                    deliver(message, length + OVERHEAD_BYTES);
                }
                Ok(None) => {}
                Err(cause) => return cause,
            }
        }
        CLOSED.to_owned()
    }
}

/// Reads one line: a message and its length, or `None` for a heartbeat.
pub(super) fn read_message<Incoming: DeserializeOwned>(
    reader: &mut impl BufRead,
    limit: usize,
) -> Result<Option<(Incoming, usize)>, String> {
    let mut line: Vec<u8> = Vec::new();
    match reader.take(limit as u64).read_until(b'\n', &mut line) {
        Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {
            Err(format!("there was no answer for {} s", PEER_TIMEOUT.as_secs()))
        }
        Ok(length) if line.ends_with(b"\n") => match line.trim_ascii() {
            [] => Ok(None),
            text => serde_json::from_slice(text)
                .map(|message| Some((message, length)))
                .map_err(|_| "something arrived that is not a live link message".to_owned()),
        },
        Ok(length) if length == limit => Err(format!("a message was longer than the limit of {limit} bytes")),
        _ => Err(CLOSED.to_owned()),
    }
}
