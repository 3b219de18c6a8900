//! Seeing through the dialog that a step's own command opened.

use ploy_runtime::screen::{Flags, Role};
use serde_json::json;

use super::filling::{Ending, work};
use super::surface::Surface;
use crate::glossary::means;
use crate::run::{Flow, Halt, Run, miss};
use crate::step::{Step, no_way};
use crate::window::{self, reachable};

/// A dialog that doesn't serve the step is cancelled, which leaves things as they were.
pub fn finish_dialog(run: &mut Run, step: &Step) -> Flow<()> {
    let opened = window::title(&run.screen).to_owned();
    let is_open = |run: &Run| window::has_dialog(&run.screen) && window::title(&run.screen) == opened;
    let told = run.told.len();
    let why = match work(run, step, Surface::OwnDialog) {
        Ok(Ending::Did) if is_open(run) => return confirm(run),
        Ok(Ending::Did) => return Ok(()),
        Ok(Ending::Other(_)) => no_way(),
        Err(Halt::Miss(why)) => why,
        Err(halt) => return Err(halt),
    };
    if is_open(run) {
        run.told.truncate(told);
        run.keys("escape")?;
    }
    miss(why)
}

/// Presses a dialog's default button.
pub fn confirm(run: &mut Run) -> Flow<()> {
    let buttons = reachable(&run.screen).filter(|(_, it)| it.role == Role::Button && !it.is(Flags::DISABLED));
    match buttons
        .filter(|(_, it)| it.is(Flags::DEFAULT) || means(&it.label, "OK"))
        .map(|(number, _)| number)
        .last()
    {
        Some(button) => run.click(button),
        None => run.keys("return"),
    }
}

/// Gives a dialog's one field a text, and confirms.
pub fn answer_dialog(run: &mut Run, text: &str) -> Flow<()> {
    let fields = reachable(&run.screen).filter(|(_, it)| it.role == Role::Field && !it.is(Flags::SEARCH));
    let field = fields.min_by_key(|(_, it)| !it.is(Flags::FOCUSED)).map(|(number, _)| number);
    let Some(element) = field else { return miss(no_way()) };
    run.act("type_text", json!({ "text": text, "element": element, "replace": true }))?;
    confirm(run)
}
