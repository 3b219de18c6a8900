//! Runs the client's calls, one at a time, as tasks of one conversation.

use std::collections::VecDeque;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use ploy_actors::home::Home;
use ploy_actors::task::{self, Notification, Start, TaskHandle};
use ploy_actors::{Stopper, control};
use ploy_runtime::action::Action;
use ploy_runtime::event::{Driver, Event, Input, Need, Outcome, Reply, Status, StopCause};
use ploy_runtime::files::FileAnswer;
use ploy_runtime::gate::Approvals;
use ploy_runtime::ids::TaskId;
use ploy_runtime::notes::{NoteKind, word_note};
use ploy_runtime::route::Mode;
use ploy_runtime::text::Fault;
use ploy_runtime::tools::RawCall;
use ploy_runtime::view::card_lines;
use tokio::runtime::Handle;
use tokio::task::JoinHandle;

use super::agent::Agent;
use super::messages::{Message, PendingCall, Update};
use super::window::Opening;
use crate::context::Context;
use crate::session::Session;

/// A task ends after this long with no call, and so lets other tasks have their turn.
const IDLE_LIMIT: Duration = Duration::from_secs(2 * 60);
/// How soon a card goes to the client once the app that showed it has closed.
const APP_CHECKS: Duration = Duration::from_millis(500);
const MAX_WAITING_CALLS: usize = 256;
const STOPPED: &str = "The person stopped Ploy. Make no more calls unless they ask you to.";

/// What the person said on the command line, which is all that they say over MCP.
pub struct Options {
    pub approvals: Option<Approvals>,
    pub sites: Vec<String>,
    pub folder: ploy_ports::Folder,
}

pub struct Host<'a> {
    context: &'a Context,
    options: Options,
    sender: Sender<Message>,
    messages: Receiver<Message>,
    runtime: Handle,
    quit: Stopper,
    waiting: VecDeque<PendingCall>,
    /// The next task goes on from it, so element numbers and shown links outlast a pause.
    last_task: Option<TaskId>,
    /// The person stopped the task between two calls, and the client has yet to hear of it.
    stop_untold: bool,
}

/// The call in hand, and what there is to say of it so far.
struct ActiveCall {
    pending: PendingCall,
    /// Stops the task if the client gives the call up.
    watch: JoinHandle<()>,
    is_done: bool,
    is_look: bool,
    lines: Vec<String>,
    /// The open card, while it is Ploy's window that shows it.
    card_in_app: Option<Update>,
    /// That window, if it has been open or asked to open during this call. Once the person closes it, nobody is there.
    window: Option<Opening>,
}

impl ActiveCall {
    fn offer_card(&mut self) {
        if self.card_in_app.is_none() {
            return;
        }
        if Home::wanted().is_some_and(|home| control::app_is_open(&home)) {
            self.window = Some(Opening::default());
            return;
        }
        let is_opening =
            !self.pending.takes_forms && self.window.get_or_insert_with(Opening::start).may_yet_open();
        if let Some(card) = self.card_in_app.take_if(|_| !is_opening) {
            self.pending.updates.send(card).ok();
        }
    }

    fn finish(self, picture: Option<Vec<u8>>) {
        self.watch.abort();
        // A picture costs the client many tokens, so it comes only when the client asks to look.
        let picture = picture.filter(|_| self.is_done && self.is_look);
        let finished = Update::Finished { text: self.lines.join("\n"), is_done: self.is_done, picture };
        self.pending.updates.send(finished).ok();
    }
}

/// One task, as its host sees it.
struct HostedTask {
    running: TaskHandle,
    stopper: Stopper,
    /// Dropping it ends the task.
    calls: Option<Sender<RawCall>>,
    active: Option<ActiveCall>,
}

impl<'a> Host<'a> {
    pub fn new(
        context: &'a Context,
        options: Options,
        sender: Sender<Message>,
        messages: Receiver<Message>,
        runtime: Handle,
        quit: Stopper,
    ) -> Self {
        let waiting = VecDeque::new();
        Self {
            context,
            options,
            sender,
            messages,
            runtime,
            quit,
            waiting,
            last_task: None,
            stop_untold: false,
        }
    }

    pub fn run(mut self) {
        while self.quit.cause().is_none() {
            match self.next_call() {
                Some(pending) if std::mem::take(&mut self.stop_untold) => refuse(&pending, STOPPED),
                Some(pending) => self.run_task(pending),
                None => {
                    if let Ok(Message::Called(pending)) = self.messages.recv() {
                        self.waiting.push_back(pending);
                    }
                }
            }
        }
    }

    fn next_call(&mut self) -> Option<PendingCall> {
        std::iter::from_fn(|| self.waiting.pop_front()).find(|pending| !pending.updates.is_closed())
    }

    fn take_up(&self, pending: PendingCall, calls: &Sender<RawCall>, stopper: &Stopper) -> ActiveCall {
        calls.send(pending.call.clone()).ok();
        let (updates, quit, stopper) = (pending.updates.clone(), self.quit.clone(), stopper.clone());
        let watch = self.runtime.spawn(async move {
            quit.token().run_until_cancelled(updates.closed()).await;
            stopper.stop(StopCause::Signal);
        });
        ActiveCall {
            pending,
            watch,
            is_done: false,
            is_look: false,
            lines: Vec::new(),
            card_in_app: None,
            window: None,
        }
    }

    fn run_task(&mut self, first: PendingCall) {
        let mut session = match Session::new() {
            Ok(session) => session,
            Err(fault) => return refuse(&first, &fault.0.en),
        };
        let (calls, agents_calls) = mpsc::channel();
        let agent = Agent { name: first.client.clone(), host: self.sender.clone(), calls: agents_calls };
        let spec = task::TaskSpec {
            start: Start::New {
                request: format!("MCP: {}", first.client),
                mode: Some(Mode::Both),
                after: self.last_task.take(),
                folder: self.options.folder.clone(),
                attachments: Vec::new(),
            },
            driver: Driver::Agent { sites: self.options.sites.clone() },
            approvals: self.options.approvals,
            lang: self.context.lang,
        };
        let stopper = session.stopper.clone();
        let active = self.take_up(first, &calls, &stopper);
        let news = self.sender.clone();
        let tell = move |it| drop(news.send(Message::Task(it)));

        let (left, ending) = match session.start(self.context, spec, Box::new(agent), tell) {
            Ok(Some(running)) => {
                self.last_task = Some(running.task);
                let (calls, active) = (Some(calls), Some(active));
                let mut task = HostedTask { running, stopper: stopper.clone(), calls, active };
                let ending = self.follow(&mut task);
                (task.active, ending)
            }
            Ok(None) => (Some(active), Ok(Some(Status::Stopped))),
            Err(fault) => (Some(active), Err(fault)),
        };
        drop(session);
        let by_person = matches!(stopper.cause(), Some(StopCause::Command | StopCause::EscapeTwice));
        self.close(left, ending, by_person);
    }

    /// Feeds a task its calls until it is over.
    fn follow(&mut self, task: &mut HostedTask) -> Result<Option<Status>, Fault> {
        loop {
            match self.messages.recv_timeout(if task.active.is_some() { APP_CHECKS } else { IDLE_LIMIT }) {
                Ok(Message::Task(Notification::Over(ending))) => return ending,
                Ok(Message::Task(Notification::Step(step))) => {
                    step.events.iter().for_each(|event| self.note(event, task))
                }
                Ok(Message::Task(Notification::Warning(warning))) => self.context.warn(&warning),
                Ok(Message::Called(pending)) if self.waiting.len() >= MAX_WAITING_CALLS => {
                    refuse(&pending, "Too many calls are waiting. Make one at a time.");
                }
                Ok(Message::Called(pending)) => self.waiting.push_back(pending),
                Ok(Message::Answered(card, answer)) => task.running.answer(card, answer),
                Ok(Message::Ready(picture)) => {
                    if let Some(active) = task.active.take_if(|active| !active.lines.is_empty()) {
                        active.finish(picture);
                    }
                }
                Err(RecvTimeoutError::Timeout) => match &mut task.active {
                    Some(active) => active.offer_card(),
                    None => task.calls = None,
                },
                _ => {}
            }
            match &task.calls {
                _ if task.active.is_some() => {}
                _ if self.quit.cause().is_some() => task.calls = None,
                Some(calls) => {
                    task.active = self.next_call().map(|pending| self.take_up(pending, calls, &task.stopper))
                }
                None => {}
            }
        }
    }

    fn note(&self, event: &Event, task: &mut HostedTask) {
        let Some(active) = &mut task.active else { return };
        match event {
            Event::Awaiting(ticket, Need::Answer(card)) => {
                // Clients keep standard error as a log, where a person looks when nothing happens.
                card_lines(card).iter().take(1).for_each(|title| self.context.warn(title));
                // The desktop's own dialog asks for its consent.
                active.card_in_app = (!card.awaits_consent()).then(|| Update::Card(*ticket, card.clone()));
                active.offer_card();
            }
            Event::Awaiting(..) => active.card_in_app = None,
            Event::ActionStarted { action, .. } => active.is_look = matches!(action, Action::Look(_)),
            Event::Received(Input::Replied(_, Reply::Files(answer))) => {
                active.is_look |= **answer == FileAnswer::Picture
            }
            Event::ActionFinished(finish) => {
                active.is_done = finish.outcome == Outcome::Done;
                active.lines.push(finish.text());
            }
            Event::TaskSetAside => {
                active.lines.push("Nobody answered the card in time, so nothing was done.".into())
            }
            Event::TaskEnded { notes, findings, .. } => {
                let doubts = findings.0.iter().filter(|note| note.kind() == NoteKind::Doubt).map(word_note);
                active.lines.extend(notes.0.iter().cloned().chain(doubts).map(|note| note.en))
            }
            _ => {}
        }
    }

    /// Tells the client how its task ended. After a stop, the calls that were waiting don't run either.
    fn close(&mut self, active: Option<ActiveCall>, ending: Result<Option<Status>, Fault>, by_person: bool) {
        self.stop_untold = by_person && active.is_none() && self.waiting.is_empty();
        if let Err(fault) = &ending {
            self.context.warn(&fault.0);
        }
        if let Some(mut active) = active {
            active.lines.extend(ending.err().map(|fault| fault.0.en));
            active.lines.extend(by_person.then(|| STOPPED.to_owned()));
            active.finish(None);
        }
        if by_person {
            self.waiting.drain(..).for_each(|pending| refuse(&pending, STOPPED));
        }
    }
}

fn refuse(pending: &PendingCall, why: &str) {
    pending.updates.send(Update::Finished { text: why.to_owned(), is_done: false, picture: None }).ok();
}
