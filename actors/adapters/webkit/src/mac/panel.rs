//! The floating panel, as other threads hold it.

use std::thread;
use std::time::Duration;

use ploy_ports::{OnPress, Panel, PanelWords};
use ploy_runtime::screen::Point;

use super::event_loop::{ask_main, new_id, on_main};
use super::floating::Floating;

/// The window server learns of a move only when the event loop's turn ends.
const MOVE_TIME: Duration = Duration::from_millis(60);

pub fn open_panel(words: PanelWords, on_press: OnPress) -> Option<Box<dyn Panel>> {
    let id = new_id();
    on_main(move |stage, _| drop(stage.panels.insert(id, Floating::open(stage.main, &words, on_press))));
    Some(Box::new(Handle(id)))
}

/// Returns once no panel lies over this point, which is in Quartz's global coordinates.
pub fn clear_panel_from(point: Point) {
    let point = (point.x.into(), point.y.into());
    match ask_main(move |stage, _| {
        stage.panels.values().filter(|panel| panel.leave(stage.main, point)).count()
    }) {
        Ok(0) => {}
        Ok(_) => thread::sleep(MOVE_TIME),
        Err(fault) => tracing::warn!("the panel did not move: {fault:?}"),
    }
}

struct Handle(u64);

impl Panel for Handle {
    fn show(&self, action: &str) {
        let (id, action) = (self.0, action.to_owned());
        on_main(move |stage, _| {
            if let Some(floating) = stage.panels.get(&id) {
                floating.show(&action);
            }
        });
    }

    fn show_paused(&self, is_paused: bool) {
        let id = self.0;
        on_main(move |stage, _| stage.panels.get(&id).into_iter().for_each(|it| it.show_paused(is_paused)));
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        let id = self.0;
        on_main(move |stage, _| drop(stage.panels.remove(&id)));
    }
}
