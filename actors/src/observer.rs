//! The observer actor: it looks at an app, waits for an action's effect, and takes the picture.

use std::sync::{Arc, Mutex};
use std::time::Instant;

use ploy_runtime::event::Reply;
use ploy_runtime::screen::settle::{Evidence, Expectation};
use ploy_runtime::screen::{Element, Handle, Look, Observation, Role, Sight};
use ploy_runtime::secrets::holds_secret;
use ploy_runtime::text::Fault;

use crate::picture;
use crate::shared::{Shared, lock};
use crate::worker::Work;

/// The most characters that one `read_text` gives.
const READING_CHARS: u32 = 9_000;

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
        let Shared { desktop, stop, vault, .. } = &*self.shared;
        let has_access = desktop.has_access()?;
        Ok(match job {
            Job::CheckDesktop => Reply::DesktopReady,
            _ if !has_access => Reply::NoAccess,
            Job::Read { element, from } => {
                let mut excerpt = desktop.read_text(element, from, READING_CHARS, stop)?;
                lock(vault).conceal_all([&mut excerpt.text]);
                Reply::Read(excerpt)
            }
            Job::Look(look, expected) => {
                let mut seen = match expected {
                    Some(expected) => self.settle(&look, &expected)?,
                    None => self.look(&look)?,
                };
                if look.picture {
                    *lock(&self.picture) = self.photograph(&mut seen);
                }
                Reply::Saw(Arc::new(seen))
            }
        })
    }
}

impl Observer {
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

    /// With no picture the list alone serves, so a failure here fails nothing.
    fn photograph(&self, seen: &mut Observation) -> Option<Arc<[u8]>> {
        // The pixels of a covered window are another app's.
        let is_visible = seen.in_front.is_none() && seen.sight != Sight::OutOfReach;
        let area = seen.window.as_ref().filter(|_| is_visible)?.bounds;
        let blank_secret =
            |element: &Element| match holds_secret(&element.label) || holds_secret(element.text()) {
                true => Element { role: Role::Password, ..element.clone() },
                false => element.clone(),
            };
        let elements: Vec<_> = seen.elements.iter().map(blank_secret).collect();
        let pixels = self.shared.desktop.capture(area).transpose()?;
        let marked = pixels.and_then(|pixels| picture::mark(pixels, area, &elements));
        let (png, frame) = marked.inspect_err(|fault| tracing::warn!("no picture: {fault}")).ok()?;
        seen.picture = Some(frame);
        Some(png.into())
    }
}
