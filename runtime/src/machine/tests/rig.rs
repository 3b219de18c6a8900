//! A task whose actors answer at once, leaving the model's and the person's parts to the test.

use std::sync::Arc;
use std::time::Duration;

use crate::action::{Action, Performed};
use crate::card::{Answer, Card, option};
use crate::event::{Driver, Event, Finish, Input, Need, Outcome, Reply, Submission};
use crate::gate::{Approvals, Concern, Rules};
use crate::ids::{Platform, TaskId, Timestamp};
use crate::machine::{State, decide};
use crate::model::{ModelInfo, Utterance};
use crate::route::Mode;
use crate::screen::samples::{element, screen};
use crate::screen::search::{TextAnswer, TextQuery};
use crate::screen::{Flags, Observation, Role};
use crate::text::{Lang, Text};
use crate::tools::RawCall;
use crate::view::result_notes;
use crate::web::{Page, Visit};

pub struct Rig {
    pub state: State,
    pub screen: Observation,
    /// A need that no actor answers.
    pub halts_at: fn(&Need) -> bool,
    pub performed: u32,
    /// The web page that Ploy's browser shows, whatever it is asked.
    pub page: Page,
    /// Those of its next task.
    pub request: String,
    pub mode: Option<Mode>,
    now: Timestamp,
    tasks: u8,
    events: Vec<Event>,
}

/// Each call is a tool's name, a space and its arguments.
pub fn utterance(calls: &[&str]) -> Utterance {
    let raw = |(name, arguments): (&str, &str)| RawCall { name: name.into(), arguments: arguments.into() };
    Utterance {
        calls: calls.iter().map(|call| raw(call.split_once(' ').unwrap())).collect(),
        ..Utterance::default()
    }
}

fn driver() -> Driver {
    Driver::Model { choice: "test".into(), served_name: None, vision: false }
}

impl Rig {
    pub fn autonomous() -> Self {
        Self::after_a_look(Approvals::Autonomous)
    }

    pub fn confirming() -> Self {
        Self::after_a_look(Approvals::Confirm)
    }

    fn after_a_look(approvals: Approvals) -> Self {
        let screen = screen(vec![
            element(Role::Field, "Note").flagged(Flags::FOCUSED),
            element(Role::Button, "Next"),
            element(Role::Button, "Send").flagged(Flags::DEFAULT),
        ]);
        Self::on(screen, "work", Mode::Computer, approvals)
    }

    /// An autonomous task with every tool, which has looked at this screen.
    pub fn asked(request: &str, screen: Observation) -> Self {
        Self::on(screen, request, Mode::Both, Approvals::Autonomous)
    }

    fn on(screen: Observation, request: &str, mode: Mode, approvals: Approvals) -> Self {
        let (state, now, page, events) = Default::default();
        let (halts_at, request) = (|_: &Need| false, request.to_owned());
        let mut rig = Self {
            state,
            screen,
            halts_at,
            performed: 0,
            page,
            request,
            mode: Some(mode),
            now,
            tasks: 0,
            events,
        };
        rig.submit(approvals);
        rig.say(&["observe {}"]);
        rig.answer(option::ALLOW);
        rig.events.clear();
        rig
    }

    pub fn submit(&mut self, approvals: Approvals) {
        self.tasks += 1;
        self.input(Input::Submitted(Box::new(Submission {
            task: TaskId([self.tasks; 6]),
            conversation: TaskId([1; 6]),
            request: self.request.clone(),
            mode: self.mode,
            driver: driver(),
            rules: Rules { approvals, ..Rules::default() },
            lang: Lang::En,
            platform: Platform::Linux,
            named_apps: Vec::new(),
            today: "2026-01-31".into(),
            scope: Default::default(),
        })));
    }

    pub fn resume(&mut self) {
        self.input(Input::Resumed { driver: driver(), rules: self.state.rules().clone() });
    }

    pub fn say(&mut self, calls: &[&str]) {
        assert_eq!(self.need(), Some(Need::ModelReply));
        self.reply(Reply::Said(utterance(calls)));
    }

    pub fn answer(&mut self, option: &str) {
        self.reply(Reply::Answered(Answer::Option(option.into())));
    }

    pub fn reply(&mut self, reply: Reply) {
        self.input(Input::Replied(self.state.need().unwrap().0, reply));
    }

    pub fn input(&mut self, input: Input) {
        let Some(step) = decide(&self.state, self.now, input) else { return };
        self.state.apply(&step);
        self.events.extend(step.events);
        let reply = match self.need().filter(|need| !(self.halts_at)(need)) {
            Some(Need::Desktop) => Reply::DesktopReady,
            Some(Need::Model) => Reply::ModelReady(ModelInfo::default()),
            Some(Need::Look(_) | Need::Settle(_)) => Reply::Saw(Arc::new(self.screen.clone())),
            Some(Need::Document { element, query: TextQuery::Search(search) }) => {
                let text = self.screen.elements.iter().find(|it| it.handle == element).unwrap().text();
                Reply::Document(TextAnswer::Matches(search.run(text, &mut Default::default()).unwrap()))
            }
            Some(Need::Cells(query)) if query.may_fail => Reply::Cells(Arc::default()),
            Some(Need::Page { .. }) => Reply::Visited(Visit::Shown(Arc::new(self.page.clone()))),
            Some(Need::Perform) if matches!(self.state.task.progress.started, Some(Action::Web(_))) => {
                self.performed += 1;
                Reply::Visited(Visit::Shown(Arc::new(self.page.clone())))
            }
            Some(Need::Perform) => {
                self.performed += 1;
                Reply::Performed(Performed::Sent)
            }
            _ => return,
        };
        self.reply(reply);
    }

    pub fn pass(&mut self, time: Duration) {
        self.now.0 += time.as_micros() as i64;
    }

    pub fn need(&self) -> Option<Need> {
        self.state.need().map(|(_, need)| need.clone())
    }

    pub fn card(&self) -> Option<Card> {
        if let Some(Need::Answer(card)) = self.need() { Some(card) } else { None }
    }

    /// Makes a call, refuses its card if it has one, and gives that card's concern.
    pub fn tries(&mut self, call: &str) -> Option<Concern> {
        self.answering(call, option::DENY)
    }

    /// The same, allowing it.
    pub fn does(&mut self, call: &str) -> Option<Concern> {
        self.answering(call, option::ALLOW)
    }

    fn answering(&mut self, call: &str, option: &str) -> Option<Concern> {
        let performed = self.performed;
        self.say(&[call]);
        let Some(Card::Approval(approval)) = self.card() else {
            assert_eq!(self.performed, performed + 1, "{call} neither ran nor asked: {}", self.told());
            return None;
        };
        self.answer(option);
        approval.concern
    }

    /// Shows the model another screen.
    pub fn turn_to(&mut self, screen: Observation) {
        self.screen = screen;
        // The same call on the same screen would count as a loop.
        self.say(&[&format!(r#"observe {{"find":"{}"}}"#, self.events.len())]);
    }

    fn finishes(&self) -> impl DoubleEndedIterator<Item = &Finish> {
        self.events.iter().filter_map(|event| {
            if let Event::ActionFinished(finish) = event { Some(&**finish) } else { None }
        })
    }

    pub fn outcomes(&self) -> Vec<Outcome> {
        self.finishes().map(|finish| finish.outcome).collect()
    }

    /// What the model was told of its last call.
    pub fn told(&self) -> &str {
        &self.finishes().next_back().unwrap().told.0
    }

    pub fn notes(&self) -> String {
        let end = self.events.last().filter(|last| matches!(last, Event::TaskEnded { .. }));
        Text::join(result_notes(end.expect("the task has ended")).into_iter().map(|(_, words)| words), " ").en
    }
}
