//! Keeps count of what a task tried and what came of it, so that its notes owe nothing to the model's word.

use std::sync::Arc;

use crate::card::{Answer, option};
use crate::event::{Event, Finish, Input, Outcome, Reply};
use crate::gate::Verdict;
use crate::notes::{Note, Setback};
use crate::screen::Role;
use crate::screen::naming::Named;
use crate::text;
use crate::text::Text;
use crate::tools::{Call, Context, Effect, Families, Goal, Kind, about, describe, family_of, title};
use crate::web::address;
use crate::words::words;

const MAX_NAMED: usize = 8;

#[derive(Clone, Debug, Default)]
pub(super) struct Attempts {
    /// What didn't go through, and hasn't since.
    open: Vec<Arc<Attempt>>,
    /// Why the call in hand would count as refused.
    refusal: Option<Setback>,
    effect: Effect,
    /// An action may have changed something in an app or on a page.
    has_acted_elsewhere: bool,
}

#[derive(Debug)]
struct Attempt {
    purpose: Purpose,
    action: Text,
    cause: Setback,
}

/// What a call is for, in terms that stay the same when it is tried again.
#[derive(Debug, PartialEq, Eq)]
struct Purpose {
    /// None for a tool that Ploy doesn't have, which nothing makes up for.
    kind: Option<Kind>,
    /// The words of its label, text or address. None are known of a malformed call.
    words: Option<Vec<String>>,
    /// The window or site, and the row, that a card was about.
    place: Option<(String, String)>,
}

impl Attempts {
    pub fn track(&mut self, event: &Event) {
        let refusal = &mut self.refusal;
        match event {
            Event::Received(Input::Replied(_, Reply::Said(_))) => *refusal = None,
            Event::Received(Input::Replied(_, Reply::Answered(answer))) => {
                *refusal = match answer {
                    Answer::Nobody => Some(Setback::NobodyToAsk),
                    Answer::Option(id) if id == option::DENY => Some(Setback::RefusedByPerson),
                    _ => None,
                }
            }
            Event::Judged { verdict: Verdict::Deny, .. } => *refusal = Some(Setback::RefusedBySettings),
            _ => {}
        }
    }

    pub fn finish(&mut self, context: &Context, call: Option<&Call>, finish: &Finish) {
        if let Some(family) = context.progress.started.as_ref().map(family_of) {
            let effect =
                family.effect(context.progress, finish.outcome, &finish.changes, finish.read_back.as_ref());
            self.effect = self.effect.max(effect);
            self.has_acted_elsewhere |=
                effect != Effect::None && family.id().intersects(Families::APPS | Families::WEB);
        }
        let refusal = self.refusal.unwrap_or(Setback::RefusedByRule);
        self.refusal = (finish.outcome != Outcome::Done).then_some(Setback::NotRun);
        let goal = call.map(|call| call.goal(context)).unwrap_or_default();
        let mut purpose = Purpose::of(context, &goal, &finish.tool);
        let cause = match finish.outcome {
            Outcome::Done => return self.open.retain(|earlier| !earlier.purpose.is_met_by(&purpose)),
            // The result gives the stop, and the text that didn't arrive, notes of their own.
            Outcome::Stopped => return,
            Outcome::Failed if finish.read_back.iter().any(|read| !read.is_whole()) => return,
            Outcome::Refused => refusal,
            Outcome::Failed => Setback::Failed,
            Outcome::Unknown => Setback::Unknown,
        };
        let action = label(context, &goal, &finish.tool, cause);
        if matches!(cause, Setback::Failed | Setback::NotRun | Setback::RefusedByRule) {
            purpose.place = None;
        }
        if cause == Setback::Failed && purpose.kind == Some(Kind::Browse) {
            // Any other page makes up for one that didn't load.
            purpose.words = None;
        }
        self.open.retain(|earlier| (&earlier.purpose, earlier.cause) != (&purpose, cause));
        self.open.push(Arc::new(Attempt { purpose, action, cause }));
    }

    /// What didn't go through. Where there is too much to name, refusals come before failures.
    pub fn setbacks(&self) -> Vec<Note> {
        let mut open: Vec<_> = self.open.iter().collect();
        open.sort_by_key(|it| {
            (it.purpose.kind == Some(Kind::Look), matches!(it.cause, Setback::Failed | Setback::NotRun))
        });
        let named = open.iter().take(MAX_NAMED);
        let more = open.len().saturating_sub(MAX_NAMED) as u32;
        named
            .map(|it| Note::NotDone { action: it.action.clone(), cause: it.cause })
            .chain((more > 0).then_some(Note::MoreNotDone(more)))
            .collect()
    }

    /// Whether all that was changed is in files, where tests can vouch for it.
    pub fn stays_on_the_disk(&self) -> bool {
        !self.has_acted_elsewhere
    }

    /// That nothing was changed, if the record shows as much.
    pub fn lack_of_change(&self, expected: bool) -> Option<Note> {
        match self.effect {
            Effect::None => Some(Note::NothingChanged { expected }),
            Effect::Invisible => Some(Note::NoVisibleEffect),
            Effect::Possible => None,
        }
    }
}

impl Purpose {
    fn of(context: &Context, goal: &Goal, tool: &str) -> Self {
        let kind = goal.kind.or(about(tool).map(|it| it.kind));
        let label = goal.element.filter(|_| kind == Some(Kind::Press)).map(|it| &it.label);
        let row = goal.element.filter(|it| it.role == Role::Button).map(|it| it.group.clone());
        let attempted =
            context.progress.attempted().filter(|_| matches!(kind, Some(Kind::Press | Kind::Write)));
        let place = attempted.and_then(|action| Some((action.place()?, row.unwrap_or_default())));
        Self { kind, words: goal.words.as_ref().or(label).map(|it| words(it)), place }
    }

    fn is_met_by(&self, done: &Self) -> bool {
        self.kind == done.kind
            && (self.words.is_none() || self.words == done.words)
            && (self.place.is_none() || self.place == done.place)
    }
}

fn label(context: &Context, goal: &Goal, tool: &str, cause: Setback) -> Text {
    // The address of a page that didn't load must not pass for a source.
    if let Some(url) = goal.address.filter(|_| cause == Setback::Failed) {
        let site = address::parse(url).map(|url| address::host_of(&url).to_owned());
        return site.map_or(title(tool), |site| text!("Open a page of {site}", "Abrir uma página de {site}"));
    }
    let on_element = || Some(about(tool)?.title_on(Named::of(goal.element?).the()));
    context
        .progress
        .attempted()
        .map(describe)
        .or(goal.title.clone())
        .or_else(on_element)
        .unwrap_or_else(|| title(tool))
}
