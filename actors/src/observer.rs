//! The observer actor: it looks at an app, waits for an action's effect, and takes the picture.

use std::sync::{Arc, Mutex};
use std::time::Instant;

use ploy_ports::Desktop;
use ploy_runtime::event::Reply;
use ploy_runtime::screen::settle::{Evidence, Expectation};
use ploy_runtime::screen::{Excerpt, Handle, Look, Observation, PictureFrame, READING_CHARS, Sight};
use ploy_runtime::text::Fault;

use crate::picture;
use crate::shared::{Shared, lock};
use crate::worker::Work;

/// How much is read on each side of a piece of text, to know a secret that its edge cuts. A private key fits.
const MARGIN_CHARS: u32 = 8_000;

#[allow(clippy::large_enum_variant, reason = "a task has one job at a time")]
pub(crate) enum Job {
    CheckDesktop,
    Look(Look, Option<Expectation>),
    Read { element: Handle, from: u32 },
}

pub(crate) struct Observer {
    pub shared: Arc<Shared>,
    /// The latest picture, as PNG. It stays out of the observation, which is recorded.
    pub picture: Mutex<Option<Arc<[u8]>>>,
}

impl Work for Observer {
    type Job = Job;

    fn work(&self, job: Job) -> Result<Reply, Fault> {
        self.observe(job).map_err(|fault| self.shared.concealed(fault))
    }
}

impl Observer {
    fn observe(&self, job: Job) -> Result<Reply, Fault> {
        let has_access = self.shared.desktop.has_access()?;
        Ok(match job {
            Job::CheckDesktop => Reply::DesktopReady,
            _ if !has_access => Reply::NoAccess,
            Job::Read { element, from } => Reply::Read(self.read(element, from)?),
            Job::Look(look, expected) => {
                let mut seen = match expected {
                    Some(expected) => self.settle(&look, &expected)?,
                    None => self.look(&look)?,
                };
                if look.picture {
                    let (png, frame) = photograph(&*self.shared.desktop, &seen).unzip();
                    (*lock(&self.picture), seen.picture) = (png.map(Arc::from), frame);
                }
                Reply::Saw(Arc::new(seen))
            }
        })
    }

    fn read(&self, element: Handle, from: u32) -> Result<Excerpt, Fault> {
        let Shared { desktop, stop, vault, .. } = &*self.shared;
        let excerpt = desktop.read_text(element, from, READING_CHARS, stop)?;
        let margin = |from: u32, length: u32| match length {
            0 => Ok(String::new()),
            _ => desktop.read_text(element, from, length, stop).map(|margin| margin.text),
        };
        let (lead, end) = (excerpt.start.min(MARGIN_CHARS), excerpt.start.saturating_add(READING_CHARS));
        let before = margin(excerpt.start - lead, lead)?;
        let after = margin(end, excerpt.total.saturating_sub(end).min(MARGIN_CHARS))?;
        let (part, whole) =
            (before.len()..before.len() + excerpt.text.len(), before + &excerpt.text + &after);
        Ok(Excerpt { text: lock(vault).conceal_part(&whole, part).into_owned(), ..excerpt })
    }

    fn look(&self, look: &Look) -> Result<Observation, Fault> {
        let mut seen = self.shared.desktop.look(look, &self.shared.stop)?;
        lock(&self.shared.vault).conceal_all(seen.texts_mut());
        Ok(seen)
    }

    /// Looks each time that the app has changed, until the effect shows or the time is up.
    fn settle(&self, look: &Look, expected: &Expectation) -> Result<Observation, Fault> {
        let Shared { desktop, stop, .. } = &*self.shared;
        let limit = Instant::now() + expected.limit();
        let mut partial_since = None;
        // Words that are waited for may be there already, and an app may be open already.
        let mut deadline =
            if matches!(expected, Expectation::Effect { .. }) { limit } else { Instant::now() };
        loop {
            desktop.await_change(deadline.saturating_duration_since(Instant::now()), stop);
            let seen = self.look(look)?;
            let now = Instant::now();
            deadline = match expected.weigh(&seen) {
                Evidence::Enough => return Ok(seen),
                Evidence::Partial(grace) => limit.min(*partial_since.get_or_insert(now) + grace),
                Evidence::None => limit,
            };
            if now >= deadline || stop.is_cancelled() {
                return Ok(seen);
            }
        }
    }
}

/// The window with its elements' numbers, as PNG. With none the list alone serves, so a failure fails nothing.
pub(crate) fn photograph(desktop: &dyn Desktop, seen: &Observation) -> Option<(Vec<u8>, PictureFrame)> {
    // The pixels of a covered window are another app's.
    let is_visible = seen.in_front.is_none() && seen.sight != Sight::OutOfReach;
    let area = seen.window.as_ref().filter(|_| is_visible)?.bounds;
    let marked =
        desktop.capture(area).transpose()?.and_then(|pixels| picture::mark(pixels, area, &seen.elements));
    marked.inspect_err(|fault| tracing::warn!("no picture: {fault}")).ok()
}
