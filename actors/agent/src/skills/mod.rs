//! What the agent can do. A skill asks the model narrow questions, checks the answers against the request and
//! the window, makes ordinary calls, and checks their effect.

mod answer;
pub mod apps;
pub mod calculator;
mod command;
pub mod disk;
mod file_manager;
mod forms;
pub mod literal;
mod looks;
mod saving;
mod sheets;
mod sums;
mod texts;
mod web;
mod wishes;

use ploy_runtime::screen::Visibility;
use serde_json::json;

pub use self::answer::chat;
use self::file_manager::operating;
use self::forms::other_windows;
pub use self::sums::work_out;
use self::texts::writing;
pub use self::web::steps::on_the_web;
use crate::run::{Flow, Run, miss};
use crate::step::{Done, Step, no_way};
use crate::window::{self, Kind};

pub fn on_screen(run: &mut Run, step: &Step) -> Flow<Done> {
    let (mut may_open, mut step) = (!apps::is_another_named(run, step)?, *step);
    match (!may_open).then(|| apps::open(run, &step)).transpose()? {
        Some(apps::Opened::AndDone(done)) => return Ok(done),
        Some(apps::Opened::ForMore(words)) => step = Step { words, wish: words, ..step },
        _ => {}
    }
    look(run)?;
    loop {
        if let Some(done) = in_window(run, &step, may_open)? {
            return Ok(done);
        }
        match std::mem::take(&mut may_open).then(|| apps::open(run, &step)).transpose()? {
            Some(apps::Opened::AndDone(done)) => return Ok(done),
            Some(apps::Opened::ForMore(_)) => {}
            _ if is_in_reach(run) => return miss(no_way()),
            _ => {
                return miss(ploy_runtime::text!(
                    "I can't see a window to do it in. Bring it to the front, or name the app.",
                    "Não vejo uma janela onde o fazer. Trá-la para a frente, ou diz o nome da aplicação."
                ));
            }
        }
    }
}

/// Finds something in a window, for a later step to carry elsewhere.
pub fn read_off(run: &mut Run, step: &Step) -> Flow<Done> {
    if apps::is_another_named(run, step)? {
        apps::open(run, step)?;
    }
    look(run)?;
    answer::from_window(run, step)
}

fn look(run: &mut Run) -> Flow<()> {
    if run.screen.window.is_none() {
        run.act("observe", json!({}))?;
    }
    Ok(())
}

fn is_in_reach(run: &Run) -> bool {
    matches!(run.screen.visibility, Visibility::Described | Visibility::Undescribed)
        && run.screen.window.is_some()
}

/// Nothing, if the step is for another app.
fn in_window(run: &mut Run, step: &Step, may_open: bool) -> Flow<Option<Done>> {
    if !is_in_reach(run) {
        return Ok(None);
    }
    if let Some(done) = literal::press(run, step.words)? {
        return Ok(Some(done));
    }
    if window::shows_a_tip(&run.screen) {
        run.keys("escape")?;
    }
    match window::kind(&run.screen) {
        Kind::Form => other_windows::work(run, step),
        Kind::Files => operating::work(run, step),
        Kind::Calculator => calculator::work(run, step),
        Kind::Text if literal::dictated(step.words).is_some() => writing::dictate(run, step).map(Some),
        kind => wishes::meet(run, step, kind == Kind::Sheet, may_open),
    }
}
