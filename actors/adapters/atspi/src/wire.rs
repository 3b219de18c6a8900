//! D-Bus calls, sent in batches.
//!
//! A tree takes thousands of small calls, and waiting for each in turn is what makes other tools slow.
//! Here a reader is written as if it did wait. [`Calls::run`] advances all of its branches until each
//! needs a reply, and then sends those calls together, so a tree costs a few round trips per level.

use std::cell::RefCell;
use std::collections::HashMap;
use std::num::NonZeroU32;
use std::pin::pin;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use futures_util::StreamExt;
use ploy_ports::Stop;
use ploy_ports::platform::{Answer, DesktopError};
use tokio::runtime::Runtime;
use tokio::sync::oneshot;
use zbus::connection::Builder;
use zbus::message::Type;
use zbus::{Connection, Message, MessageStream};

/// An app that sends nothing for this long is not responding.
pub const PATIENCE: Duration = Duration::from_secs(3);

/// Drives connections on the thread that waits for them.
pub struct Reactor(Option<Runtime>);

impl Reactor {
    pub fn new() -> std::io::Result<Self> {
        Ok(Self(Some(tokio::runtime::Builder::new_current_thread().enable_all().build()?)))
    }

    /// The work's result, unless `stop` trips first.
    pub fn until<T>(&self, stop: &Stop, work: impl Future<Output = T>) -> Answer<T> {
        let runtime = self.0.as_ref().ok_or(DesktopError::AppClosed)?;
        runtime.block_on(stop.run_until_cancelled(work)).ok_or(DesktopError::Stopped)
    }

    /// The work's result, unless `stop` trips or `limit` passes first.
    pub fn within<T>(&self, limit: Duration, stop: &Stop, work: impl Future<Output = T>) -> Answer<T> {
        self.until(stop, async { tokio::time::timeout(limit, work).await })?
            .map_err(|_| DesktopError::NotResponding)
    }
}

impl Drop for Reactor {
    fn drop(&mut self) {
        // A plain drop panics inside another runtime, which is where a desktop's last owner may be.
        self.0.take().into_iter().for_each(Runtime::shutdown_background);
    }
}

/// One connection, to a bus or straight to an app.
pub struct Link {
    connection: Connection,
    incoming: RefCell<MessageStream>,
}

type Call = (Message, oneshot::Sender<Message>);

impl Link {
    pub fn open(reactor: &Reactor, builder: Builder<'_>, stop: &Stop) -> Answer<Self> {
        let incoming = reactor.within(PATIENCE, stop, builder.build_message_stream())?.map_err(|error| {
            tracing::debug!("no D-Bus connection: {error}");
            DesktopError::AppClosed
        })?;
        Ok(Self { connection: Connection::from(&incoming), incoming: RefCell::new(incoming) })
    }

    pub fn is_closed(&self) -> bool {
        self.connection.is_closed()
    }

    pub fn send(&self, reactor: &Reactor, call: &Message, stop: &Stop) -> Answer<()> {
        reactor.within(PATIENCE, stop, self.connection.send(call))?.map_err(|_| DesktopError::AppClosed)
    }

    /// Waits for the reply to a call that was sent. It may be an error.
    pub fn reply(&self, reactor: &Reactor, call: &Message, limit: Duration, stop: &Stop) -> Answer<Message> {
        let mut incoming = self.incoming.borrow_mut();
        reactor.within(limit, stop, async {
            loop {
                let reply = incoming.next().await.and_then(Result::ok).ok_or(DesktopError::AppClosed)?;
                if reply.header().reply_serial() == Some(serial(call)) {
                    return Ok(reply);
                }
            }
        })?
    }

    /// Sends calls at once and hands each its reply. One that fails gets none.
    fn exchange(&self, reactor: &Reactor, calls: Vec<Call>, patience: Duration, stop: &Stop) -> Answer<()> {
        if calls.is_empty() {
            return Ok(());
        }
        let messages: Vec<Message> = calls.iter().map(|(call, _)| call.clone()).collect();
        let mut waiting: HashMap<_, _> =
            calls.into_iter().map(|(call, reply)| (serial(&call), reply)).collect();
        let mut incoming = self.incoming.borrow_mut();
        let send = async { self.connection.send_all(&messages).await.map_err(|_| DesktopError::AppClosed) };
        let receive = async {
            while !waiting.is_empty() {
                let next = tokio::time::timeout(patience, incoming.next())
                    .await
                    .map_err(|_| DesktopError::NotResponding)?;
                let reply = next.and_then(Result::ok).ok_or(DesktopError::AppClosed)?;
                let caller = reply.header().reply_serial().and_then(|serial| waiting.remove(&serial));
                if let Some(caller) = caller.filter(|_| reply.message_type() == Type::MethodReturn) {
                    let _ = caller.send(reply);
                }
            }
            Ok(())
        };
        reactor.until(stop, async { tokio::try_join!(send, receive).map(drop) })?
    }
}

fn serial(call: &Message) -> NonZeroU32 {
    call.primary_header().serial_num()
}

/// The calls of one piece of work, on their way to a bus and perhaps straight to one of its apps.
pub struct Calls<'a> {
    reactor: &'a Reactor,
    bus: &'a Link,
    /// An app's name on the bus, and a connection to it that skips the bus.
    direct: Option<(&'a str, &'a Link)>,
    stop: &'a Stop,
    patience: Duration,
    /// An app that doesn't answer in time fails only its own calls.
    is_lenient: bool,
    for_bus: RefCell<Vec<Call>>,
    for_app: RefCell<Vec<Call>>,
}

impl<'a> Calls<'a> {
    pub fn new(
        reactor: &'a Reactor,
        bus: &'a Link,
        direct: Option<(&'a str, &'a Link)>,
        stop: &'a Stop,
    ) -> Self {
        let (for_bus, for_app) = Default::default();
        Self { reactor, bus, direct, stop, patience: PATIENCE, is_lenient: false, for_bus, for_app }
    }

    pub fn with_patience(self, patience: Duration) -> Self {
        Self { patience, ..self }
    }

    pub fn lenient(self, patience: Duration) -> Self {
        Self { patience, is_lenient: true, ..self }
    }

    /// Runs work that awaits nothing but [`Calls::ask`].
    pub fn run<T>(&self, work: impl Future<Output = T>) -> Answer<T> {
        let mut work = pin!(work);
        let (mut trips, mut calls) = (0, 0);
        loop {
            if let Poll::Ready(result) = work.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
                tracing::trace!(trips, calls, "read from an app");
                return Ok(result);
            }
            let (for_bus, for_app) = (self.for_bus.take(), self.for_app.take());
            trips += usize::from(!for_bus.is_empty()) + usize::from(!for_app.is_empty());
            calls += for_bus.len() + for_app.len();
            match self.bus.exchange(self.reactor, for_bus, self.patience, self.stop) {
                Err(DesktopError::NotResponding) if self.is_lenient => {}
                exchanged => exchanged?,
            }
            if let Some((_, link)) = self.direct {
                link.exchange(self.reactor, for_app, self.patience, self.stop)?;
            }
        }
    }

    /// The reply to a call, or nothing if it was an error.
    pub async fn ask(&self, owner: &str, call: Message) -> Option<Message> {
        let (sender, reply) = oneshot::channel();
        let is_direct = self.direct.is_some_and(|(name, _)| name == owner);
        (if is_direct { &self.for_app } else { &self.for_bus }).borrow_mut().push((call, sender));
        // Tokio's budget would make a ready reply wait for a scheduler that isn't running this work.
        tokio::task::coop::unconstrained(reply).await.ok()
    }
}
