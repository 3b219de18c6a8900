//! One process's socket, and what is said over it: one byte asks for a stop, and the same byte confirms it.

use std::io::{self, Read, Write};
use std::net::Shutdown;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::PathBuf;
use std::pin::pin;
use std::sync::Arc;
use std::task::{Context, Wake, Waker};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, poll};

use ploy_ports::Stop;

const STOP: [u8; 1] = *b"s";
const MAX_CONFIRMATION_WAIT: Duration = Duration::from_secs(5);

/// What came of asking every process to stop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stopped {
    pub confirmed: usize,
    /// Processes that didn't answer, being suspended perhaps. They stop as soon as they go on.
    pub silent: usize,
}

/// A place in the queue, held until it is dropped.
pub struct QueueEntry {
    path: PathBuf,
    /// Closing this ends the thread.
    alive: UnixStream,
    server: Option<JoinHandle<()>>,
}

impl QueueEntry {
    pub fn hold(
        listener: UnixListener,
        path: PathBuf,
        on_stop: impl Fn() + Send + 'static,
    ) -> io::Result<Self> {
        let (alive, watched) = UnixStream::pair()?;
        listener.set_nonblocking(true)?;
        let server = thread::Builder::new().name("control".into());
        let server = server.spawn(move || serve(&listener, &watched, on_stop))?;
        Ok(Self { path, alive, server: Some(server) })
    }
}

impl Drop for QueueEntry {
    fn drop(&mut self) {
        // The name goes first. Once the socket is closed, a newcomer may take it.
        std::fs::remove_file(&self.path).ok();
        self.alive.shutdown(Shutdown::Both).ok();
        self.server.take().map(JoinHandle::join);
    }
}

/// Holds every connection open until `alive` closes, since their closing gives the next process its turn.
fn serve(listener: &UnixListener, alive: &UnixStream, on_stop: impl Fn()) {
    let mut callers: Vec<UnixStream> = Vec::new();
    loop {
        let mut watched = vec![PollFd::new(alive, PollFlags::IN), PollFd::new(listener, PollFlags::IN)];
        watched.extend(callers.iter().map(|caller| PollFd::new(caller, PollFlags::IN)));
        if poll(&mut watched, None).is_err() {
            continue;
        }
        let mut ready = watched.iter().map(|one| !one.revents().is_empty()).collect::<Vec<_>>().into_iter();
        if ready.next() == Some(true) {
            return;
        }
        let has_newcomer = ready.next() == Some(true);
        callers.retain_mut(|caller| {
            if ready.next() != Some(true) {
                return true;
            }
            let mut said = [0];
            if caller.read_exact(&mut said).is_ok() && said == STOP {
                on_stop();
                caller.write_all(&STOP).ok();
            }
            false
        });
        if has_newcomer {
            callers.extend(listener.accept().map(|(caller, _)| caller));
        }
    }
}

/// Blocks until the process at the other end has left the queue, or `stop` trips.
pub fn wait_for(other: UnixStream, stop: &Stop) -> io::Result<()> {
    struct HangUp(UnixStream);
    impl Wake for HangUp {
        fn wake(self: Arc<Self>) {
            self.0.shutdown(Shutdown::Both).ok();
        }
    }
    let connection = Arc::new(HangUp(other));
    let waker = Waker::from(Arc::clone(&connection));
    let mut stopped = pin!(stop.cancelled());
    if stopped.as_mut().poll(&mut Context::from_waker(&waker)).is_ready() {
        return Ok(());
    }
    match io::copy(&mut &connection.0, &mut io::sink()) {
        Err(error) if error.kind() != io::ErrorKind::ConnectionReset => Err(error),
        _ => Ok(()),
    }
}

/// Asks everyone to stop. The last in the queue hear it first, so that none gets its turn meanwhile.
pub fn stop(everyone: Vec<UnixStream>) -> Stopped {
    // A suspended process must not keep the running task from hearing, so each gets only a moment.
    const MOMENT: Duration = Duration::from_millis(100);
    let mut stopped = Stopped::default();
    let mut confirms = |mut stream: &UnixStream, limit: Duration| {
        // macOS refuses this once the other end has closed, by when its answer is waiting.
        stream.set_read_timeout(Some(limit)).ok();
        let answer = stream.read_exact(&mut [0]);
        stopped.confirmed += usize::from(answer.is_ok());
        !answer.is_err_and(|error| error.kind() == io::ErrorKind::WouldBlock)
    };
    let mut slow: Vec<_> = everyone.into_iter().rev().collect();
    slow.retain_mut(|stream| stream.write_all(&STOP).is_ok() && !confirms(stream, MOMENT));
    let deadline = Instant::now() + MAX_CONFIRMATION_WAIT;
    slow.retain(|stream| !confirms(stream, deadline.saturating_duration_since(Instant::now()).max(MOMENT)));
    Stopped { silent: slow.len(), ..stopped }
}
