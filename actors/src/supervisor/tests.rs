//! The real actors and journal, on ports that lack a permission or panic.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use ploy_journal::Journal;
use ploy_ports::{Desktop, Model, Pixels, Progress, SignedAccess, Stop, Surroundings};
use ploy_runtime::action::{DesktopAction, Performed};
use ploy_runtime::apps::Catalogue;
use ploy_runtime::card::{AccessHint, Answer, Card, option};
use ploy_runtime::event::{Driver, Event, Need, Outcome, Status};
use ploy_runtime::gate::Approvals;
use ploy_runtime::ids::Ticket;
use ploy_runtime::model::{ModelInfo, Prompt, Utterance};
use ploy_runtime::route::Mode;
use ploy_runtime::screen::{Excerpt, Handle, Look, Observation, Rect, RunningApp, Window};
use ploy_runtime::text::{Fault, Lang, Text};
use ploy_runtime::tools::RawCall;

use crate::task::{Notification, Resources, Start, TaskHandle, TaskSpec};

const OBSERVE: (&str, &str) = ("observe", "{}");
const PRESS: (&str, &str) = ("press_keys", r#"{"keys": "F5"}"#);
const OPEN: (&str, &str) = ("open_page", r#"{"url": "https://example.com/"}"#);

#[derive(Default)]
struct World {
    lacks_access: AtomicBool,
    other_copy: Option<String>,
    reset_fails: bool,
    /// The port's method that panics, the first time that it is called.
    breaks_in: &'static str,
    has_broken: AtomicBool,
    checks: AtomicUsize,
    /// Which checks of the permission fail, counting from 0.
    failing_checks: &'static [usize],
    requests: AtomicUsize,
    resets: AtomicUsize,
    acts: AtomicUsize,
    escape_watches: AtomicUsize,
}

impl World {
    fn enter(&self, method: &str) {
        assert!(self.breaks_in != method || self.has_broken.swap(true, SeqCst), "planted in {method}");
    }
}

impl Desktop for World {
    fn catalogue(&self) -> Catalogue {
        Catalogue::default()
    }

    fn has_access(&self) -> Result<bool, Fault> {
        if self.failing_checks.contains(&self.checks.fetch_add(1, SeqCst)) {
            return Err(Fault(Text::default()));
        }
        Ok(!self.lacks_access.load(SeqCst))
    }

    fn request_access(&self) -> Result<(), Fault> {
        self.enter("request_access");
        self.requests.fetch_add(1, SeqCst);
        Ok(())
    }

    fn signed_access(&self) -> Option<&dyn SignedAccess> {
        Some(self)
    }

    fn look(&self, _: &Look, _: &Stop) -> Result<Observation, Fault> {
        self.enter("look");
        let window = Window { title: self.acts.load(SeqCst).to_string(), ..Window::default() };
        let app = RunningApp { pid: 1, ..RunningApp::default() };
        Ok(Observation { app, window: Some(window), ..Observation::default() })
    }

    fn await_change(&self, _: Duration, _: &Stop) -> bool {
        true
    }

    fn read_text(&self, _: Handle, _: u32, _: u32, _: &Stop) -> Result<Excerpt, Fault> {
        Ok(Excerpt::default())
    }

    fn capture(&self, _: Rect) -> Result<Option<Pixels>, Fault> {
        Ok(None)
    }

    fn perform(&self, _: &DesktopAction, _: &Stop) -> Performed {
        self.acts.fetch_add(1, SeqCst);
        self.enter("perform");
        Performed::Sent
    }

    fn watch_escape(&self, _: Box<dyn Fn() + Send>, _: Stop) -> Result<(), Fault> {
        if self.lacks_access.load(SeqCst) {
            return Err(Fault(Text::default()));
        }
        self.escape_watches.fetch_add(1, SeqCst);
        Ok(())
    }
}

impl SignedAccess for World {
    fn other_copy(&self) -> Option<String> {
        self.other_copy.clone()
    }

    fn reset(&self) -> Result<(), Fault> {
        self.resets.fetch_add(1, SeqCst);
        if self.reset_fails { Err(Fault(Text::default())) } else { Ok(()) }
    }

    fn reopen(&self) -> Result<(), Fault> {
        unreachable!("only the app reopens Ploy")
    }
}

struct Engine(Arc<World>);

impl ploy_ports::Browser for Engine {
    fn open(
        &mut self,
        _: mpsc::Sender<ploy_ports::News>,
        _: ploy_ports::LoadFilter,
        _: &Stop,
    ) -> Result<(), Fault> {
        self.0.enter("open");
        Err(Fault(Text::verbatim("No browser here.")))
    }

    fn order(&mut self, _: ploy_ports::Order) {}

    fn close(&mut self) {}
}

struct Script(Arc<World>, &'static [(&'static str, &'static str)]);

impl Model for Script {
    fn prepare(&mut self, _: &(dyn Fn(Progress) + Sync), _: &Stop) -> Result<ModelInfo, Fault> {
        Ok(ModelInfo::default())
    }

    fn reply(&mut self, prompt: &Prompt, _: &Surroundings) -> Result<Utterance, Fault> {
        self.0.enter("reply");
        let call =
            |&(name, arguments): &(&str, &str)| RawCall { name: name.into(), arguments: arguments.into() };
        let calls = self.1.get(prompt.turns.len() - 1).map(call).into_iter().collect();
        Ok(Utterance { text: "Done.".into(), calls, ..Utterance::default() })
    }
}

struct Trial {
    world: Arc<World>,
    running: TaskHandle,
    events: mpsc::Receiver<Event>,
    _runtime: tokio::runtime::Runtime,
    _home: tempfile::TempDir,
}

impl Trial {
    fn start(world: World, script: &'static [(&str, &str)]) -> Self {
        let (world, home) = (Arc::new(world), tempfile::tempdir().unwrap());
        let spec = TaskSpec {
            start: Start::New {
                request: "go".into(),
                mode: Some(Mode::Both),
                after: None,
                folder: Default::default(),
                attachments: Vec::new(),
            },
            driver: Driver::Model { choice: String::new(), served_name: None, vision: false },
            approvals: Some(Approvals::Autonomous),
            lang: Lang::En,
        };
        let resources = Resources {
            workspace: Box::new(()),
            home: home.path().to_owned(),
            journal: Arc::new(Journal::new(home.path())),
            desktop: world.clone(),
            model: Box::new(Script(world.clone(), script)),
            browser: Box::new(Engine(world.clone())),
            stopper: Default::default(),
        };
        let (sender, events) = mpsc::channel();
        let tell = move |news| {
            if let Notification::Step(step) = news {
                step.events.into_iter().for_each(|event| drop(sender.send(event)));
            }
        };
        let runtime = tokio::runtime::Runtime::new().unwrap();
        let running = runtime.block_on(TaskHandle::start(spec, resources, tell)).unwrap();
        Self { world, running, events, _runtime: runtime, _home: home }
    }

    fn until<T>(&self, pick: impl FnMut(Event) -> Option<T>) -> T {
        let next = || self.events.recv_timeout(Duration::from_secs(120)).ok();
        std::iter::from_fn(next).find_map(pick).expect("the task went quiet")
    }

    /// The next card, or the next version of the open one.
    fn card(&self) -> (Ticket, Card) {
        self.until(|event| match event {
            Event::Awaiting(ticket, Need::Answer(card)) | Event::CardRevised(ticket, card) => {
                Some((ticket, card))
            }
            _ => None,
        })
    }

    fn choose(&self, card: Ticket, option: &str) {
        self.running.answer(card, Answer::Option(option.into()));
    }

    fn end(&self) -> (Vec<Outcome>, Status) {
        let mut outcomes = Vec::new();
        let status = self.until(|event| match event {
            Event::TaskEnded { status, .. } => Some(status),
            Event::ActionFinished(finish) => {
                outcomes.push(finish.outcome);
                None
            }
            _ => None,
        });
        (outcomes, status)
    }
}

fn without_access(other_copy: Option<&str>) -> World {
    World { lacks_access: true.into(), other_copy: other_copy.map(str::to_owned), ..World::default() }
}

fn offers_reset(card: &Card) -> bool {
    card.accepts(&Answer::Option(option::RESET.into()))
}

#[test]
fn another_copy_is_named_at_once_and_a_reset_asks_again() {
    let trial = Trial::start(without_access(Some("/Applications/Old Ploy.app")), &[OBSERVE]);
    let ((first, _), (ticket, card)) = (trial.card(), trial.card());
    assert!(
        first == ticket && card.reason().pt.contains("/Applications/Old Ploy.app") && offers_reset(&card)
    );
    trial.choose(ticket, option::RESET);
    trial.until(|event| matches!(event, Event::CardAnswered { .. }).then_some(()));
    assert_eq!([trial.world.resets.load(SeqCst), trial.world.requests.load(SeqCst)], [1, 1]);
    trial.world.lacks_access.store(false, SeqCst);
    assert_eq!(trial.end(), (vec![Outcome::Done], Status::Unverified));
}

#[test]
fn the_wait_outlasts_a_failed_check_but_not_two_in_a_row() {
    let trial = Trial::start(World { failing_checks: &[2, 4], ..without_access(None) }, &[OBSERVE]);
    trial.card();
    let started = Instant::now();
    while trial.world.checks.load(SeqCst) <= 5 {
        assert!(started.elapsed() < Duration::from_secs(30), "the checks have stopped");
        std::thread::sleep(Duration::from_millis(20));
    }
    trial.world.lacks_access.store(false, SeqCst);
    assert_eq!(trial.end().0, [Outcome::Done]);

    let trial = Trial::start(World { failing_checks: &[2, 3], ..without_access(None) }, &[OBSERVE]);
    assert_eq!(trial.end().0, [Outcome::Failed]);
    assert_eq!(trial.world.checks.load(SeqCst), 4);
}

#[test]
fn escape_is_listened_for_once_the_permission_that_it_needs_is_granted() {
    let trial = Trial::start(without_access(Some("/tmp/Ploy.app")), &[OBSERVE, PRESS]);
    // The card's second version comes after the task has begun, and so after the first try.
    let _ = (trial.card(), trial.card());
    trial.world.lacks_access.store(false, SeqCst);
    assert_eq!(trial.end().0, [Outcome::Done, Outcome::Done]);
    assert_eq!(trial.world.escape_watches.load(SeqCst), 1);
}

#[test]
fn a_reset_that_fails_explains_the_manual_way_and_the_card_waits_on() {
    let trial =
        Trial::start(World { reset_fails: true, ..without_access(Some("/tmp/Ploy.app")) }, &[OBSERVE]);
    let (_, (ticket, _)) = (trial.card(), trial.card());
    trial.choose(ticket, option::RESET);
    let (_, card) = trial.card();
    assert!(card.reason().en.contains("remove Ploy") && !offers_reset(&card));
    trial.choose(ticket, option::STOP);
    assert_eq!(trial.end(), (vec![Outcome::Stopped], Status::Stopped));
}

#[test]
fn with_no_other_copy_in_sight_the_possibility_is_mentioned_after_twenty_seconds_of_checks() {
    let started = Instant::now();
    let trial = Trial::start(without_access(None), &[OBSERVE]);
    assert!(!offers_reset(&trial.card().1));
    let (_, card) = trial.card();
    assert!(card == Card::Permission(Some(AccessHint::MaybeOtherCopy)) && offers_reset(&card));
    let (checks, waited) = (trial.world.checks.load(SeqCst) as u64, started.elapsed().as_secs());
    assert!(waited >= 20 && (25..=2 * waited + 5).contains(&checks), "{checks} checks in {waited} s");
}

#[test]
fn an_actor_that_panics_is_restarted_and_no_act_is_sent_again() {
    use Outcome::{Done, Failed, Unknown};
    let run = |breaks_in, script| {
        let trial = Trial::start(World { breaks_in, ..World::default() }, script);
        (trial.end(), trial.world.acts.load(SeqCst))
    };
    assert_eq!(run("look", &[OBSERVE, OBSERVE]), ((vec![Failed, Done], Status::Unverified), 0));
    assert_eq!(
        run("perform", &[OBSERVE, PRESS, PRESS]),
        ((vec![Done, Unknown, Done], Status::Unverified), 2)
    );
    assert_eq!(run("open", &[OPEN, OPEN]), ((vec![Unknown, Failed], Status::Unverified), 0));
    assert_eq!(run("reply", &[OBSERVE]), ((vec![], Status::Failed), 0));
}

#[test]
fn a_gate_that_panics_fails_its_cards_call_and_opens_the_next_card() {
    let trial =
        Trial::start(World { breaks_in: "request_access", ..without_access(None) }, &[OBSERVE, OBSERVE]);
    let (first, _) = trial.card();
    trial.choose(first, option::OPEN_SETTINGS);
    assert_ne!(trial.card().0, first);
    trial.world.lacks_access.store(false, SeqCst);
    assert_eq!(trial.end(), (vec![Outcome::Done], Status::Unverified));
}
