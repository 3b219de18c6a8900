//! Runs the client's calls, one at a time, as tasks of one conversation.

use std::collections::VecDeque;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use ploy_actors::home::Home;
use ploy_actors::task::{self, News, Opening, Running};
use ploy_actors::{Stopper, control};
use ploy_runtime::event::{Driver, Event, Need, Outcome, Status, StopCause};
use ploy_runtime::ids::TaskId;
use ploy_runtime::notes::NoteKind;
use ploy_runtime::route::Mode;
use ploy_runtime::text::Fault;
use ploy_runtime::tools::RawCall;
use ploy_runtime::view::{card_lines, word_note};
use tokio::runtime::Handle;
use tokio::task::JoinHandle;

use super::agent::Agent;
use super::{Happening, Order, Terms, Update};
use crate::context::Context;
use crate::session::Session;

/// A task ends after this long with no call, and so lets other tasks have their turn.
const IDLE_LIMIT: Duration = Duration::from_secs(2 * 60);
/// How soon a card goes to the client once the app that showed it has closed.
const APP_CHECKS: Duration = Duration::from_millis(500);
const MAX_WAITING_CALLS: usize = 256;
const STOPPED: &str = "The person stopped Ploy. Make no more calls unless they ask you to.";

pub struct Host<'a> {
    context: &'a Context,
    terms: Terms,
    sender: Sender<Happening>,
    happenings: Receiver<Happening>,
    runtime: Handle,
    quit: Stopper,
    waiting: VecDeque<Order>,
    /// The next task goes on from it, so element numbers and shown links outlast a pause.
    last_task: Option<TaskId>,
    /// The person stopped the task between two calls, and the client has yet to hear of it.
    stop_untold: bool,
}

/// The call in hand, and what there is to say of it so far.
struct InHand {
    order: Order,
    /// Stops the task if the client gives the call up.
    watch: JoinHandle<()>,
    is_done: bool,
    lines: Vec<String>,
    /// The open card, while it is Ploy's window that shows it.
    card_in_app: Option<Update>,
}

impl InHand {
    fn offer_card(&mut self) {
        let app_is_open = || Home::wanted().is_some_and(|home| control::app_is_open(&home));
        if let Some(card) = self.card_in_app.take_if(|_| !app_is_open()) {
            self.order.updates.send(card).ok();
        }
    }

    fn finish(self, picture: Option<Vec<u8>>) {
        self.watch.abort();
        // A picture costs the client many tokens, so it comes only when the client asks to look.
        let picture = picture.filter(|_| self.is_done && self.order.call.name == "observe");
        let finished = Update::Finished { text: self.lines.join("\n"), is_done: self.is_done, picture };
        self.order.updates.send(finished).ok();
    }
}

/// One task, as its host sees it.
struct Hosted {
    running: Running,
    stopper: Stopper,
    /// Dropping it ends the task.
    calls: Option<Sender<RawCall>>,
    in_hand: Option<InHand>,
}

impl<'a> Host<'a> {
    pub fn new(
        context: &'a Context,
        terms: Terms,
        sender: Sender<Happening>,
        happenings: Receiver<Happening>,
        runtime: Handle,
        quit: Stopper,
    ) -> Self {
        let waiting = VecDeque::new();
        Self {
            context,
            terms,
            sender,
            happenings,
            runtime,
            quit,
            waiting,
            last_task: None,
            stop_untold: false,
        }
    }

    pub fn run(mut self) {
        while self.quit.cause().is_none() {
            match self.next_order() {
                Some(order) if std::mem::take(&mut self.stop_untold) => refuse(&order, STOPPED),
                Some(order) => self.run_task(order),
                None => {
                    if let Ok(Happening::Called(order)) = self.happenings.recv() {
                        self.waiting.push_back(order);
                    }
                }
            }
        }
    }

    fn next_order(&mut self) -> Option<Order> {
        std::iter::from_fn(|| self.waiting.pop_front()).find(|order| !order.updates.is_closed())
    }

    fn take_up(&self, order: Order, calls: &Sender<RawCall>, stopper: &Stopper) -> InHand {
        calls.send(order.call.clone()).ok();
        let (updates, quit, stopper) = (order.updates.clone(), self.quit.clone(), stopper.clone());
        let watch = self.runtime.spawn(async move {
            quit.token().run_until_cancelled(updates.closed()).await;
            stopper.stop(StopCause::Signal);
        });
        InHand { order, watch, is_done: false, lines: Vec::new(), card_in_app: None }
    }

    fn run_task(&mut self, first: Order) {
        let mut session = match Session::new() {
            Ok(session) => session,
            Err(fault) => return refuse(&first, &fault.0.en),
        };
        let (calls, agents_calls) = mpsc::channel();
        let agent = Agent { name: first.client.clone(), host: self.sender.clone(), calls: agents_calls };
        let order = task::Order {
            opening: Opening::New {
                request: format!("MCP: {}", first.client),
                mode: Some(Mode::Both),
                after: self.last_task.take(),
            },
            driver: Driver::Agent { sites: self.terms.sites.clone() },
            approvals: self.terms.approvals,
            lang: self.context.lang,
        };
        let stopper = session.stopper.clone();
        let in_hand = self.take_up(first, &calls, &stopper);
        let news = self.sender.clone();
        let tell = move |it| drop(news.send(Happening::Task(it)));

        let (left, ending) = match session.start(self.context, order, Box::new(agent), tell) {
            Ok(Some(running)) => {
                self.last_task = Some(running.task);
                let (calls, in_hand) = (Some(calls), Some(in_hand));
                let mut task = Hosted { running, stopper: stopper.clone(), calls, in_hand };
                let ending = self.follow(&mut task);
                (task.in_hand, ending)
            }
            Ok(None) => (Some(in_hand), Ok(Some(Status::Stopped))),
            Err(fault) => (Some(in_hand), Err(fault)),
        };
        drop(session);
        let by_person = matches!(stopper.cause(), Some(StopCause::Command | StopCause::EscapeTwice));
        self.close(left, ending, by_person);
    }

    /// Feeds a task its calls until it is over.
    fn follow(&mut self, task: &mut Hosted) -> Result<Option<Status>, Fault> {
        loop {
            match self.happenings.recv_timeout(if task.in_hand.is_some() { APP_CHECKS } else { IDLE_LIMIT }) {
                Ok(Happening::Task(News::Over(ending))) => return ending,
                Ok(Happening::Task(News::Step(step))) => {
                    step.events.iter().for_each(|event| self.note(event, task))
                }
                Ok(Happening::Task(News::Warning(warning))) => self.context.warn(&warning),
                Ok(Happening::Called(order)) if self.waiting.len() >= MAX_WAITING_CALLS => {
                    refuse(&order, "Too many calls are waiting. Make one at a time.");
                }
                Ok(Happening::Called(order)) => self.waiting.push_back(order),
                Ok(Happening::Answered(card, answer)) => task.running.answer(card, answer),
                Ok(Happening::Ready(picture)) => {
                    if let Some(in_hand) = task.in_hand.take_if(|in_hand| !in_hand.lines.is_empty()) {
                        in_hand.finish(picture);
                    }
                }
                Err(RecvTimeoutError::Timeout) => match &mut task.in_hand {
                    Some(in_hand) => in_hand.offer_card(),
                    None => task.calls = None,
                },
                _ => {}
            }
            match &task.calls {
                _ if task.in_hand.is_some() => {}
                _ if self.quit.cause().is_some() => task.calls = None,
                Some(calls) => {
                    task.in_hand = self.next_order().map(|order| self.take_up(order, calls, &task.stopper))
                }
                None => {}
            }
        }
    }

    fn note(&self, event: &Event, task: &mut Hosted) {
        let Some(in_hand) = &mut task.in_hand else { return };
        match event {
            Event::Awaiting(ticket, Need::Answer(card)) => {
                // Clients keep standard error as a log, where a person looks when nothing happens.
                card_lines(card).iter().take(1).for_each(|title| self.context.warn(title));
                in_hand.card_in_app = Some(Update::Card(*ticket, card.clone()));
                in_hand.offer_card();
            }
            Event::Awaiting(..) => in_hand.card_in_app = None,
            Event::ActionFinished(finish) => {
                in_hand.is_done = finish.outcome == Outcome::Done;
                in_hand.lines.push(finish.text());
            }
            Event::TaskSetAside => {
                in_hand.lines.push("Nobody answered the card in time, so nothing was done.".into())
            }
            Event::TaskEnded { notes, findings, .. } => {
                let doubts = findings.0.iter().filter(|note| note.kind() == NoteKind::Doubt).map(word_note);
                in_hand.lines.extend(notes.0.iter().cloned().chain(doubts).map(|note| note.en))
            }
            _ => {}
        }
    }

    /// Tells the client how its task ended. After a stop, the calls that were waiting don't run either.
    fn close(&mut self, in_hand: Option<InHand>, ending: Result<Option<Status>, Fault>, by_person: bool) {
        self.stop_untold = by_person && in_hand.is_none() && self.waiting.is_empty();
        if let Err(fault) = &ending {
            self.context.warn(&fault.0);
        }
        if let Some(mut in_hand) = in_hand {
            in_hand.lines.extend(ending.err().map(|fault| fault.0.en));
            in_hand.lines.extend(by_person.then(|| STOPPED.to_owned()));
            in_hand.finish(None);
        }
        if by_person {
            self.waiting.drain(..).for_each(|order| refuse(&order, STOPPED));
        }
    }
}

fn refuse(order: &Order, why: &str) {
    order.updates.send(Update::Finished { text: why.to_owned(), is_done: false, picture: None }).ok();
}
