//! A task whose actors answer at once, leaving the model's and the person's parts to the test.

use std::sync::Arc;
use std::time::Duration;

use crate::act::Performed;
use crate::card::{Answer, Card, option};
use crate::event::{Driver, Event, Finish, Input, Need, Outcome, Reply, Submission};
use crate::gate::{Approvals, Rules};
use crate::ids::{Platform, TaskId, Timestamp};
use crate::machine::{State, decide};
use crate::model::{ModelInfo, Utterance};
use crate::route::Mode;
use crate::screen::samples::{element, screen};
use crate::screen::{Flags, Observation, Role};
use crate::text::{Lang, Text};
use crate::tools::RawCall;

pub struct Rig {
    pub state: State,
    pub screen: Observation,
    /// A need that no actor answers.
    pub halts_at: fn(&Need) -> bool,
    pub performed: u32,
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
        let (state, now) = Default::default();
        let mut rig =
            Self { state, screen, halts_at: |_| false, performed: 0, now, tasks: 0, events: Vec::new() };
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
            request: "work".into(),
            mode: Some(Mode::Computer),
            driver: driver(),
            rules: Rules { approvals, ..Rules::default() },
            lang: Lang::En,
            platform: Platform::Linux,
            named_apps: Vec::new(),
        })));
    }

    pub fn resume(&mut self) {
        self.input(Input::Resumed { driver: driver(), rules: self.state.rules().clone() });
    }

    pub fn say(&mut self, calls: &[&str]) {
        assert_eq!(self.need(), Some(Need::Thought));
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
        let Some(Event::TaskEnded { notes, .. }) = self.events.last() else {
            panic!("the task has not ended")
        };
        Text::join(notes.0.clone(), " ").en
    }
}
