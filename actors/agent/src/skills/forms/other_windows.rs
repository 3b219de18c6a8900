//! A step in a window that is no document, sheet, folder or calculator.

use ploy_runtime::text;

use super::filling::{self, Ending};
use super::surface::Surface;
use super::view::MAX_MENU_COMMANDS;
use crate::run::{Flow, Run, miss};
use crate::skills::{answer, command};
use crate::step::{Done, Step, no_way};
use crate::window;

/// Nothing, if the step is for another app.
pub fn work(run: &mut Run, step: &Step) -> Flow<Option<Done>> {
    let was_a_dialog = window::has_dialog(&run.screen);
    match filling::work(run, step, Surface::Window)? {
        Ending::Did => {
            let asks = !was_a_dialog && window::has_dialog(&run.screen);
            let left = asks.then(|| text!("The app shows a dialog.", "A aplicação mostra um diálogo."));
            Ok(Some(left.unwrap_or_default().into()))
        }
        Ending::Other(reply) if reply == "answer" => answer::from_window(run, step).map(Some),
        Ending::Other(reply) if reply == "app" => Ok(None),
        Ending::Other(_) if run.screen.menus.len() > MAX_MENU_COMMANDS && !was_a_dialog => {
            command::find_and_run(run, step).map(Some)
        }
        Ending::Other(_) => miss(no_way()),
    }
}
