//! The browser port, whose every call becomes a job for the main thread.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use ploy_ports::{Browser, Camera, LoadFilter, News, Order, Stop};
use ploy_runtime::fault;
use ploy_runtime::text::Fault;

use super::camera::Snapshots;
use super::event_loop::{ANSWER_LIMIT, new_id, on_main};
use super::faults::{no_answer, require_recent_macos};
use super::view::View;

use crate::tab::Tab;

const TICK: Duration = Duration::from_millis(250);
const STOP_CHECK: Duration = Duration::from_millis(20);

#[derive(Default)]
pub struct WebKit {
    open: Option<Open>,
    camera: Snapshots,
}

/// The view closes, and its ticks end, when this is dropped.
struct Open {
    id: u64,
    _ticking: Sender<()>,
}

fn with_view(id: u64, job: impl FnOnce(&View) + Send + 'static) {
    on_main(move |stage, _| stage.views.get(&id).map_or((), job));
}

impl Open {
    fn new(camera: Snapshots) -> Self {
        let (id, (ticking, closed)) = (new_id(), mpsc::channel());
        thread::spawn(move || {
            while closed.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                let camera = camera.clone();
                with_view(id, move |view| view.tick(&camera));
            }
        });
        Self { id, _ticking: ticking }
    }
}

impl Drop for Open {
    fn drop(&mut self) {
        let id = self.id;
        on_main(move |stage, _| drop(stage.views.remove(&id)));
    }
}

impl Browser for WebKit {
    fn open(&mut self, news: Sender<News>, filter: LoadFilter, stop: &Stop) -> Result<(), Fault> {
        self.close();
        require_recent_macos()?;
        let (open, (ready, is_ready)) = (Open::new(self.camera.clone()), mpsc::channel());
        let id = open.id;
        on_main(move |stage, target| {
            match View::open(stage.main, target, Tab::new(news, filter), ready.clone()) {
                Ok(view) => drop(stage.views.insert(id, view)),
                Err(fault) => drop(ready.send(Err(fault))),
            }
        });
        let deadline = Instant::now() + ANSWER_LIMIT;
        loop {
            match is_ready.recv_timeout(STOP_CHECK) {
                Ok(outcome) => return outcome.map(|()| self.open = Some(open)),
                Err(_) if stop.is_cancelled() => return Err(fault!("Stopped.", "Parado.")),
                Err(RecvTimeoutError::Timeout) if Instant::now() < deadline => {}
                Err(_) => return Err(no_answer()),
            }
        }
    }

    fn order(&mut self, order: Order) {
        if let Some(open) = &self.open {
            with_view(open.id, move |view| view.obey(order));
        }
    }

    fn close(&mut self) {
        self.open = None;
    }

    fn camera(&self) -> Option<Box<dyn Camera>> {
        Some(Box::new(self.camera.clone()))
    }
}
