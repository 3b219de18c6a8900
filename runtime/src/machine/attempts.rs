//! Keeps count of what a task tried and what came of it, so that its notes owe nothing to the model's word.

use std::sync::Arc;

use super::describe::{attempt, describe};
use super::state::{Current, Task};
use crate::act::{Act, Deed, Gesture, Performed};
use crate::card::{Answer, option};
use crate::event::{Event, Finish, Input, Outcome, Reply};
use crate::gate::Verdict;
use crate::keys::{Key, Modifiers, Shortcut};
use crate::notes::{Note, Setback};
use crate::screen::diff::Change;
use crate::screen::naming::{Named, quoted};
use crate::screen::target::listed;
use crate::screen::{Element, Role, Sight};
use crate::text;
use crate::text::Text;
use crate::tools::Call;
use crate::web::{WebAct, address};
use crate::words::{clip, words};

const MAX_NAMED: usize = 8;
const MAX_LABEL_CHARS: usize = 120;
/// With Ctrl or Command, these select, copy or find.
const READING_COMMANDS: &str = "acf";

#[derive(Clone, Debug, Default)]
pub(super) struct Attempts {
    /// What didn't go through, and hasn't since.
    open: Vec<Arc<Attempt>>,
    /// Why the call in hand would count as refused.
    refusal: Option<Setback>,
    effect: Effect,
}

/// The most that any action did, from the least to the most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Effect {
    #[default]
    None,
    /// Something was pressed or typed, and nothing showed.
    Invisible,
    Possible,
}

#[derive(Debug)]
struct Attempt {
    goal: Goal,
    action: Text,
    cause: Setback,
}

/// What a call is for, in terms that stay the same when it is tried again.
#[derive(Debug, PartialEq, Eq)]
struct Goal {
    kind: Kind,
    /// The words of its label, text or address. None are known of a malformed call.
    words: Option<Vec<String>>,
    /// The window or site, and the row, that a card was about.
    place: Option<(String, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Open,
    Look,
    Press,
    Write,
    Browse,
    Ask,
    /// A tool that Ploy doesn't have, which nothing makes up for.
    Unknown,
}

impl Task {
    /// Takes in an event, before that is applied to the rest of the task.
    pub fn track(&mut self, event: &Event) {
        let refusal = &mut self.attempts.refusal;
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
            Event::ActionFinished(finish) => {
                let mut attempts = std::mem::take(&mut self.attempts);
                self.current.iter().for_each(|current| attempts.finish(self, current, finish));
                self.attempts = attempts;
            }
            _ => {}
        }
    }
}

impl Attempts {
    fn finish(&mut self, task: &Task, current: &Current, finish: &Finish) {
        self.effect = self.effect.max(effect(current, finish));
        let refusal = self.refusal.unwrap_or(Setback::RefusedByRule);
        self.refusal = (finish.outcome != Outcome::Done).then_some(Setback::NotRun);
        let target = target(task, current);
        let mut goal = Goal::of(current, target, &finish.tool);
        let cause = match finish.outcome {
            Outcome::Done => return self.open.retain(|earlier| !earlier.goal.is_met_by(&goal)),
            // The result gives the stop, and the text that didn't arrive, notes of their own.
            Outcome::Stopped => return,
            Outcome::Failed if finish.read_back.iter().any(|read| !read.is_whole()) => return,
            Outcome::Refused => refusal,
            Outcome::Failed => Setback::Failed,
            Outcome::Unknown => Setback::Unknown,
        };
        let mut action = label(current, target, &finish.tool, cause);
        if matches!(cause, Setback::Failed | Setback::NotRun | Setback::RefusedByRule) {
            goal.place = None;
        }
        if cause == Setback::Failed && goal.kind == Kind::Browse {
            // Any other page makes up for one that didn't load, whose address must not pass for a source.
            goal.words = None;
            action = failed_load(current).unwrap_or(action);
        }
        self.open.retain(|earlier| (&earlier.goal, earlier.cause) != (&goal, cause));
        self.open.push(Arc::new(Attempt { goal, action, cause }));
    }

    /// What didn't go through. Where there is too much to name, refusals come before failures.
    pub fn setbacks(&self) -> Vec<Note> {
        let mut open: Vec<_> = self.open.iter().collect();
        open.sort_by_key(|it| {
            (it.goal.kind == Kind::Look, matches!(it.cause, Setback::Failed | Setback::NotRun))
        });
        let named = open.iter().take(MAX_NAMED);
        let more = open.len().saturating_sub(MAX_NAMED) as u32;
        named
            .map(|it| Note::NotDone { action: it.action.clone(), cause: it.cause })
            .chain((more > 0).then_some(Note::MoreNotDone(more)))
            .collect()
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

impl Goal {
    fn of(current: &Current, target: Option<&Element>, tool: &str) -> Self {
        let kind = match tool {
            "open_app" => Kind::Open,
            "observe" | "read_text" | "wait" | "scroll" => Kind::Look,
            "click" | "click_at" | "press_keys" | "choose_menu" | "drag" | "page_click" => Kind::Press,
            "type_text" | "set_value" | "page_type" => Kind::Write,
            "web_search" | "open_page" | "read_page" | "page_scroll" | "page_back" => Kind::Browse,
            "ask_person" => Kind::Ask,
            _ => Kind::Unknown,
        };
        let name = match &current.call {
            Some(Call::OpenApp { name }) => Some(name.clone()),
            Some(Call::Click { .. } | Call::ClickAt { .. } | Call::PageClick { .. } | Call::Drag { .. }) => {
                target.map(|it| it.label.clone())
            }
            Some(Call::PressKeys { keys }) => Some(keys.to_string()),
            Some(Call::ChooseMenu { path }) => path.last().cloned(),
            Some(
                Call::TypeText { text, .. }
                | Call::PageType { text, .. }
                | Call::SetValue { value: text, .. },
            ) => Some(text.clone()),
            Some(Call::WebSearch { query: words } | Call::OpenPage { url: words }) => Some(words.clone()),
            _ => None,
        };
        let place = match deed(current) {
            Some(Deed::Desktop(Act::Send(place, _))) => Some(place.window.id.0.to_string()),
            Some(Deed::Web(errand)) => Some(errand.site.clone()),
            _ => None,
        };
        // Typing that was to submit a form is not made up for by the typing alone.
        let submits = matches!(current.call, Some(Call::PageType { submit: true, .. }));
        let kind = if submits { Kind::Press } else { kind };
        let row = target.filter(|it| it.role == Role::Button).map(|it| it.group.clone()).unwrap_or_default();
        let place = place.filter(|_| matches!(kind, Kind::Press | Kind::Write)).map(|place| (place, row));
        Self { kind, words: name.map(|name| words(&name)), place }
    }

    fn is_met_by(&self, done: &Self) -> bool {
        self.kind == done.kind
            && (self.words.is_none() || self.words == done.words)
            && (self.place.is_none() || self.place == done.place)
    }
}

/// What the call did or would have done. A press keeps its name when a navigation follows from it.
fn deed(current: &Current) -> Option<&Deed> {
    let is_press = |deed: &&Deed| matches!(deed, Deed::Web(errand) if matches!(errand.act, WebAct::Click(_) | WebAct::Type { .. }));
    current.started.as_ref().filter(is_press).or(current.judged.as_ref()).filter(|deed| deed.has_effect())
}

/// The element that the call names, as the model saw it.
fn target<'a>(task: &'a Task, current: &'a Current) -> Option<&'a Element> {
    match *current.call.as_ref()? {
        Call::Click { element, .. }
        | Call::SetValue { element, .. }
        | Call::Drag { element, .. }
        | Call::ReadText { element, .. }
        | Call::TypeText { element: Some(element), .. } => task.basis.as_ref()?.numbered(element),
        Call::TypeText { element: None, .. } => task.basis.as_ref()?.focused(),
        Call::PageClick { element } | Call::PageType { element, .. } => {
            listed(element, &task.page_basis.as_ref()?.elements).ok()
        }
        Call::ClickAt { .. } => deed(current)?.gesture()?.targets().first().copied(),
        _ => None,
    }
}

fn label(current: &Current, target: Option<&Element>, tool: &str, cause: Setback) -> Text {
    let named = |words: &str| quoted(&clip(words, MAX_LABEL_CHARS));
    let object = match (deed(current), &current.call) {
        (Some(deed), _) => return describe(deed),
        (_, Some(Call::OpenApp { name: words } | Call::WebSearch { query: words })) => Some(named(words)),
        (_, Some(Call::OpenPage { url })) if cause != Setback::Failed => Some(named(url)),
        (_, Some(Call::Wait { for_text: Some(words), .. })) => {
            return text!("Wait for {it}", "Esperar por {it}", it = named(words));
        }
        (_, Some(Call::ChooseMenu { path })) => Some(named(&path.join(" › "))),
        (_, Some(Call::PressKeys { keys })) => Some(Text::verbatim(keys.to_string())),
        _ => target.map(|it| Named::of(it).the()),
    };
    match object {
        Some(object) => text!("{verb} ({it})", "{verb} ({it})", verb = attempt(tool), it = object),
        None => attempt(tool),
    }
}

fn failed_load(current: &Current) -> Option<Text> {
    let Some(Call::OpenPage { url }) = &current.call else { return None };
    let site = address::parse(url).map(|url| address::host_of(&url).to_owned()).ok()?;
    Some(text!("Open a page of {site}", "Abrir uma página de {site}"))
}

/// In doubt an action may have changed something, since "nothing was changed" must never be false.
fn effect(current: &Current, finish: &Finish) -> Effect {
    let is_sensitive = current.concern.is_some();
    match &current.started {
        Some(Deed::Desktop(Act::Send(_, gesture))) => {
            let only_moved = finish
                .changes
                .iter()
                .all(|it| matches!(it, Change::Focus(_) | Change::Selected(_) | Change::Moved));
            let was_seen = current.performed == Some(Performed::Sent)
                && finish.outcome != Outcome::Unknown
                && finish.outcome != Outcome::Stopped
                && current.before.as_ref().is_some_and(|screen| screen.sight == Sight::Described);
            let has_arrived = finish.read_back.iter().any(|read| read.arrived().next().is_some());
            match &**gesture {
                _ if matches!(current.performed, Some(Performed::NotSent(_))) => Effect::None,
                Gesture::Scroll { .. } => Effect::None,
                _ if is_sensitive || !was_seen || has_arrived => Effect::Possible,
                gesture if only_reads(gesture, only_moved, &finish.changes) => Effect::None,
                _ if only_moved => Effect::Invisible,
                _ => Effect::Possible,
            }
        }
        Some(Deed::Web(errand)) => match &errand.act {
            WebAct::Click(target) if target.role == Role::Link && target.url.is_some() && !is_sensitive => {
                Effect::None
            }
            WebAct::Click(_) | WebAct::Type { .. } => Effect::Possible,
            _ if is_sensitive && finish.outcome != Outcome::Refused => Effect::Possible,
            _ => Effect::None,
        },
        _ => Effect::None,
    }
}

/// It moves the focus, the selection or the view, or opens a menu.
fn only_reads(gesture: &Gesture, only_moved: bool, changes: &[Change]) -> bool {
    let is_edit =
        |change: &Change| matches!(change, Change::Value { .. } | Change::Checked { .. } | Change::Title(_));
    match gesture {
        Gesture::Click { target, .. } | Gesture::ClickAt { under: Some(target), .. } => match target.role {
            Role::Field | Role::Textarea | Role::Text | Role::Cell | Role::Page => only_moved,
            Role::Menu => !changes.iter().any(is_edit),
            _ => false,
        },
        Gesture::Keys(keys) => is_for_reading(*keys) && !changes.iter().any(is_edit),
        _ => false,
    }
}

fn is_for_reading(Shortcut { modifiers, key }: Shortcut) -> bool {
    use Key::*;
    match key {
        Char(letter) => {
            [Modifiers::CTRL, Modifiers::SUPER].contains(&modifiers) && READING_COMMANDS.contains(letter)
        }
        Left | Right | Up | Down | Home | End | PageUp | PageDown | Tab => {
            !modifiers.contains(Modifiers::ALT)
        }
        _ => false,
    }
}
