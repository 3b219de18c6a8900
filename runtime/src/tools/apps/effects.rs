//! Finds out what an action on the desktop did, from the look that follows it.

use std::sync::Arc;
use std::time::Duration;

use super::inverse::may_toggle;
use crate::action::{Action, DesktopAction, Gesture, Outcome, Performed};
use crate::gate::edits::{Edit, Input};
use crate::ids::Platform;
use crate::keys::{Key, Modifiers, Shortcut};
use crate::notes::{Note, typing_notes, word_note};
use crate::screen::diff::{Change, effects};
use crate::screen::readback::{Fate, ReadBack, Typing, read_back};
use crate::screen::settle::Expectation;
use crate::screen::{
    Element, Flags, Look, Observation, Role, Subject, Visibility, WhichWindow, Window, WindowKind,
};
use crate::text;
use crate::text::{Fault, Text};
use crate::tools::{CallProgress, Context, DO_NOT_REPEAT, Effect, Found, Next, Report, View};
use crate::words::{clip, quote};

/// With Ctrl or Command, these select, copy or find.
const READING_COMMANDS: &str = "acf";

pub fn check(context: &Context, action: &Action, found: Found) -> Next {
    match (action, found) {
        (Action::Look(look), Found::Nothing) => Next::Look(look.clone()),
        (Action::Read { target, from }, Found::Nothing) => Next::Read(target.handle, *from),
        (Action::Wait { .. }, Found::Nothing) => Next::Settle(context.look(true)),
        (Action::Desktop(act), Found::Performed(performed)) => {
            let subject = match (act, performed) {
                _ if context.is_stopping => return Report::unobserved(performed).into(),
                (DesktopAction::Open(app), Performed::Sent) => Subject::Opened(app.clone()),
                (
                    DesktopAction::Send(place, _),
                    Performed::Sent | Performed::Unknown(_) | Performed::FrontChanged { .. },
                ) => Subject::Running(place.app.clone()),
                _ => return Report::unobserved(performed).into(),
            };
            let look = context.look(true);
            // A command's new state is in the closed menus alone.
            let toggles = action
                .gesture()
                .zip(context.progress.before.as_deref())
                .and_then(|(it, before)| may_toggle(it, before));
            Next::Settle(Look {
                subject,
                window: WhichWindow::Topmost,
                menus: look.menus || toggles.is_some(),
                ..look
            })
        }
        (Action::Desktop(DesktopAction::Open(app)), Found::Screen(now)) => opened(&app.name, now).into(),
        (Action::Desktop(DesktopAction::Send(_, gesture)), Found::Screen(now)) => {
            acted(context, gesture, now).into()
        }
        (Action::Desktop(DesktopAction::Send(..)), Found::Failed(why)) => {
            let sent = text!(
                "It was sent, but Ploy can't see its effect.",
                "Foi enviado, mas o Ploy não consegue ver o efeito."
            );
            Report::new(Outcome::Unknown, sent.then(why.clone())).advising(DO_NOT_REPEAT).into()
        }
        (_, Found::Failed(why)) => Report::failed(why.clone()).into(),
        _ => Report::broken().into(),
    }
}

/// What the observer should wait for. `target` is the call's element, as the model saw it.
pub fn expectation(progress: &CallProgress, target: Option<&Element>) -> Option<Expectation> {
    Some(match &progress.started {
        None => Expectation::Enabled(target.filter(|it| it.is(Flags::DISABLED))?.handle),
        Some(Action::Desktop(DesktopAction::Open(_))) => Expectation::Launch,
        Some(Action::Desktop(DesktopAction::Send(_, gesture))) => {
            Expectation::Effect { gesture: gesture.clone(), before: progress.before.clone()? }
        }
        Some(Action::Wait { millis, for_text }) => {
            Expectation::Wait { limit: Duration::from_millis((*millis).into()), words: for_text.clone() }
        }
        Some(_) => return None,
    })
}

fn opened(name: &str, now: &Observation) -> Report {
    let name = quote(name);
    let report = match (now.visibility, &now.in_front) {
        (Visibility::NotRunning, _) => {
            let why = text!(
                "{name} did not start, or showed no window.",
                "{name} não arrancou, ou não mostrou nenhuma janela."
            );
            return Report::failed(why);
        }
        (Visibility::NoWindow | Visibility::OutOfReach | Visibility::NotResponding, _) | (_, Some(_)) => {
            Report::done(text!(
                "{name} is running, but is not in front",
                "A aplicação {name} está aberta, mas não está à frente"
            ))
        }
        _ => Report::done(text!("{name} is open and in front", "Abri a aplicação {name}")),
    };
    report.showing(View::list(now, false))
}

fn acted(context: &Context, gesture: &Gesture, now: &Observation) -> Report {
    let progress = context.progress;
    let before = progress.before.clone().unwrap_or_default();
    let changes = effects(gesture, &before, now);
    let read = match gesture {
        Gesture::Type { text, target, replace } => {
            Some(read_back(&Typing { text, target: target.as_ref(), replace: *replace }, &before, now))
        }
        _ => None,
    };
    let mut report = match &progress.performed {
        Some(Performed::Sent) if changes.is_empty() && now.visibility != Visibility::Described => {
            Report::done(text!(
                "Ploy can't see what changed in this app",
                "O Ploy não consegue ver o que mudou nesta aplicação"
            ))
        }
        Some(Performed::Sent) if changes.is_empty() && saves_nothing(gesture, &before, context) => {
            Report::done(main_change(&changes))
                .advising("Ploy saw no file being written, and the title marks no unsaved changes.")
        }
        Some(Performed::Sent) if changes.is_empty() && progress.concern.is_none() => {
            Report::done(main_change(&changes))
                .advising("The action may have failed: look, and try another way.")
        }
        Some(Performed::Sent) => Report::done(main_change(&changes)),
        // What a field holds can be read, so there is no doubt about how much arrived.
        Some(Performed::Unknown(Fault(why))) if read.as_ref().is_some_and(|it| !it.is_whole()) => {
            Report::failed(why.clone())
        }
        // A Mac's app often answers a press with an error after doing it.
        Some(Performed::Unknown(_))
            if context.gate.platform == Platform::MacOs
                && matches!(gesture, Gesture::Click { .. } | Gesture::Menu(_))
                && changes.iter().any(shows_a_press) =>
        {
            Report::done(main_change(&changes))
        }
        Some(performed) => Report::unobserved(performed),
        None => Report::broken(),
    };
    if report.outcome == Outcome::Done && (progress.concern.is_some() || changes.iter().any(Change::is_final))
    {
        report = report.advising(DO_NOT_REPEAT);
    }
    if let Some(read) = read {
        report = typed(report, read);
    }
    Report { changes, ..report }.showing(View::list(now, false))
}

/// It saves a document whose title has no mark of changes.
fn saves_nothing(gesture: &Gesture, screen: &Observation, context: &Context) -> bool {
    let is_unmarked = |it: &Window| it.kind == WindowKind::Main && !it.title.contains(['*', '•', '●']);
    screen.window.as_ref().is_some_and(is_unmarked)
        && Input::new(gesture, screen, context.gate.platform).may(&Edit::Save)
}

pub fn main_change(changes: &[Change]) -> Text {
    changes.first().map_or_else(|| text!("No visible changes", "Sem alterações visíveis"), Change::describe)
}

/// Adds to a typing's report what was read back.
fn typed(mut report: Report, read: ReadBack) -> Report {
    let was_done = report.outcome == Outcome::Done;
    match &read {
        _ if !read.is_whole() => {
            let notes = typing_notes(&[Arc::new(read.clone())]);
            let faults = notes.iter().filter(|note| matches!(note, Note::Missing(_) | Note::Changed(_)));
            let why = Text::join(faults.map(word_note), ". ");
            report = match was_done {
                true => Report::failed(why),
                false => Report { summary: report.summary.then(why), ..report },
            };
            report = report.advising("Look at what arrived before you type any of it again.");
        }
        ReadBack::Sent if was_done => {
            report = Report::done(text!(
                "The box emptied, so the message was sent",
                "A caixa ficou vazia, por isso a mensagem foi enviada"
            ))
            .advising(DO_NOT_REPEAT);
        }
        ReadBack::Read(lines) if read.arrived().next().is_some() => {
            report.advice.retain(|advice| advice == DO_NOT_REPEAT);
            let remarks = lines.iter().filter_map(|(line, fate)| match fate {
                Fate::Adjusted(shown) => Some(format!(
                    "The app corrected or formatted {} as {}.",
                    quote(&clip(line, 120)),
                    quote(&clip(shown, 120))
                )),
                Fate::OutOfView => {
                    Some(format!("{} is out of view, and was not read back.", quote(&clip(line, 120))))
                }
                Fate::Exact | Fate::Missing | Fate::Changed(_) => None,
            });
            let remarks: Vec<_> = remarks.take(12).collect();
            let lead = if remarks.is_empty() { "." } else { ", but for this:" };
            report.advice.push(format!("The text was read back from the app{lead}"));
            report.advice.extend(remarks);
        }
        ReadBack::Unseen => report = report.advising("The text could not be read back."),
        _ => {}
    }
    Report { read_back: Some(read), ..report }
}

pub fn effect(
    progress: &CallProgress,
    outcome: Outcome,
    changes: &[Change],
    read: Option<&ReadBack>,
) -> Effect {
    let Some(gesture) = progress.started.as_ref().and_then(Action::gesture) else { return Effect::None };
    let only_moved = changes.iter().all(only_moves);
    let was_seen = progress.performed == Some(Performed::Sent)
        && !matches!(outcome, Outcome::Unknown | Outcome::Stopped)
        && progress.before.as_ref().is_some_and(|screen| screen.visibility == Visibility::Described);
    let has_arrived = read.is_some_and(|read| read.arrived().next().is_some());
    match gesture {
        _ if matches!(progress.performed, Some(Performed::NotSent(_) | Performed::NoOption { .. })) => {
            Effect::None
        }
        _ if gesture.only_shows() => Effect::None,
        Gesture::SelectText { .. } => Effect::None,
        Gesture::ReplaceText { .. } => Effect::Possible,
        Gesture::SelectCells { .. } => Effect::None,
        Gesture::WriteCells(_) => Effect::Possible,
        _ if progress.concern.is_some() || !was_seen || has_arrived => Effect::Possible,
        _ if only_reads(gesture, only_moved, changes) => Effect::None,
        _ if only_moved => Effect::Invisible,
        _ => Effect::Possible,
    }
}

/// An app that hangs, or another that comes forward, proves nothing.
fn shows_a_press(change: &Change) -> bool {
    !only_moves(change) && !matches!(change, Change::Visibility(_) | Change::AppInFront(_))
}

fn only_moves(change: &Change) -> bool {
    matches!(change, Change::Focus(_) | Change::Selected(_) | Change::Moved | Change::Caret { .. })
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
