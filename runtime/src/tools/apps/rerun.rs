//! Fits a recorded call to the screen as it is now.

use serde_json::{Value, json};

use super::document;
use crate::screen::{Observation, WindowKind};
use crate::text;
use crate::text::Text;
use crate::tools::naming::renumber;
use crate::tools::{Misfit, Present, RawCall, Recorded};
use crate::words::{clip, quote};

/// With no model to wait for, Ploy may be quicker than the app. These pauses let it catch up.
const PAUSES_SECONDS: [f64; 2] = [0.5, 2.5];

pub fn app_of<'a>(then: &Recorded<'a>) -> Option<&'a String> {
    Some(&then.screen.app.app.id).filter(|id| !id.is_empty())
}

pub fn same_app<'a>(then: &Recorded, now: &Present<'a>) -> Option<&'a Observation> {
    now.screen.filter(|now| now.app.app.id == then.screen.app.app.id)
}

/// Fits a call to its window, if that is on top.
pub fn in_window(
    then: &Recorded,
    now: &Present,
    fit: impl FnOnce(&Observation) -> Result<Value, Text>,
) -> Result<Value, Misfit> {
    let now = same_app(then, now);
    let remedies = match now {
        Some(_) => PAUSES_SECONDS.map(|seconds| RawCall::new("wait", json!({ "seconds": seconds }))).to_vec(),
        None => vec![RawCall::new("observe", json!({ "app": app_of(then) }))],
    };
    let same_document =
        |now| then.action.gesture().map_or(Ok(()), |it| document::check(it, then.screen, now)).map(|()| now);
    same_window(then.screen, now)
        .and_then(same_document)
        .and_then(fit)
        .map_err(|why| Misfit::new(why, remedies))
}

/// The same, given the numbers that its targets have now.
pub fn on_screen(
    then: &Recorded,
    now: &Present,
    fit: impl FnOnce(&Observation, &[u32]) -> Value,
) -> Result<Value, Misfit> {
    in_window(then, now, |now| {
        let numbers =
            then.action.targets().into_iter().map(|it| renumber(it, &then.screen.elements, &now.elements));
        Ok(fit(now, &numbers.collect::<Result<Vec<_>, _>>()?))
    })
}

/// A dialog is known by its title. A main window's title is its document's, which only some calls need.
fn same_window<'a>(then: &Observation, now: Option<&'a Observation>) -> Result<&'a Observation, Text> {
    let mark = |screen: &Observation| {
        let window = screen.window.as_ref()?;
        Some((window.kind, (window.kind != WindowKind::Main).then(|| window.title.clone())))
    };
    now.filter(|now| mark(now) == mark(then)).ok_or_else(|| {
        let title_of = |screen: &Observation| {
            quote(&clip(screen.window.as_ref().map_or("", |window| &window.title), 100))
        };
        if let Some(title) = now.filter(|now| matches!(mark(now), Some((_, Some(_))))).map(title_of) {
            return text!(
                "The dialog {title} is open, and was not the first time.",
                "O diálogo {title} está aberto, e da primeira vez não estava."
            );
        }
        let (title, app) = (title_of(then), quote(&then.app.app.name));
        text!("The window {title} of {app} is not on top.", "A janela {title} de {app} não está à frente.")
    })
}
