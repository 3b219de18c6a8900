//! The desktop of a system that Ploy can't operate yet. Chat and the journal work without one.

use std::time::Duration;

use ploy_actors::ports::{Desktop, Pixels, Stop};
use ploy_runtime::act::{Act, Performed};
use ploy_runtime::apps::Catalogue;
use ploy_runtime::fault;
use ploy_runtime::screen::{Excerpt, Handle, Look, Observation, Rect};
use ploy_runtime::text::Fault;

pub struct NoDesktop;

fn unsupported() -> Fault {
    fault!(
        "This version of Ploy operates apps on Linux only.",
        "Esta versão do Ploy só usa aplicações em Linux."
    )
}

impl Desktop for NoDesktop {
    fn catalogue(&self) -> Catalogue {
        Catalogue::default()
    }

    fn has_access(&self) -> Result<bool, Fault> {
        Err(unsupported())
    }

    fn request_access(&self) -> Result<(), Fault> {
        Err(unsupported())
    }

    fn look(&self, _: &Look, _: &Stop) -> Result<Observation, Fault> {
        Err(unsupported())
    }

    fn await_change(&self, _: Duration, _: &Stop) -> bool {
        false
    }

    fn read_text(&self, _: Handle, _: u32, _: u32, _: &Stop) -> Result<Excerpt, Fault> {
        Err(unsupported())
    }

    fn capture(&self, _: Rect) -> Result<Option<Pixels>, Fault> {
        Err(unsupported())
    }

    fn perform(&self, _: &Act, _: &Stop) -> Performed {
        Performed::NotSent(unsupported())
    }

    fn watch_escape(&self, _: Box<dyn Fn() + Send>, _: Stop) -> Result<(), Fault> {
        Err(unsupported())
    }
}
