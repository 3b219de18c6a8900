//! The observer actor: it looks at an app or at files, waits for an action's effect, and takes the picture.

use std::sync::Arc;
use std::time::Instant;

use ploy_ports::Desktop;
use ploy_runtime::event::Reply;
use ploy_runtime::screen::numbering::Numbering;
use ploy_runtime::screen::settle::{Evidence, Expectation};
use ploy_runtime::screen::sheet::Cells;
use ploy_runtime::screen::{Look, Observation, PictureFrame, Visibility};
use ploy_runtime::secrets::SecretStore;
use ploy_runtime::text::Fault;

use crate::environment::Environment;
use crate::protocol::{ObserverJob, Unrecorded};
use crate::reading;
use crate::worker::Worker;
use crate::{files, picture};

#[derive(Default)]
pub(crate) struct Observer {
    numbering: Numbering,
}

impl Worker for Observer {
    type Job = ObserverJob;

    fn work(&mut self, job: ObserverJob, env: &Environment, lent: &mut Unrecorded) -> Result<Reply, Fault> {
        Ok(match job {
            ObserverJob::Files(query, scope) => files::answer(&query, &scope, env, lent)?,
            ObserverJob::CheckDesktop => env.desktop.has_access().map(|_| Reply::DesktopReady)?,
            _ if !env.desktop.has_access()? => env.lack_of_access(),
            ObserverJob::Read { element, from } => {
                Reply::Read(reading::page(element, from, env, &mut lent.secrets)?)
            }
            ObserverJob::Document(element, query) => {
                Reply::Document(reading::answer(element, &query, env, &mut lent.secrets)?)
            }
            ObserverJob::Cells(query) => {
                let mut cells = match env.desktop.read_cells(&query, &env.stop) {
                    Err(_) if query.may_fail => Cells { is_rough: true, ..Cells::default() },
                    read => read?,
                };
                lent.secrets.conceal_all(cells.texts_mut());
                Reply::Cells(Arc::new(cells))
            }
            ObserverJob::Look(look, expected) => {
                let mut seen = match expected {
                    Some(expected) => settle(&look, &expected, env, &mut lent.secrets)?,
                    None => observe(&look, env, &mut lent.secrets)?,
                };
                self.numbering.assign(&mut seen);
                if look.picture {
                    let (png, frame) = photograph(&*env.desktop, &seen).unzip();
                    (lent.picture, seen.picture) = (png.map(Arc::from), frame);
                }
                Reply::Saw(Arc::new(seen))
            }
        })
    }
}

fn observe(look: &Look, env: &Environment, secrets: &mut SecretStore) -> Result<Observation, Fault> {
    let mut seen = env.desktop.look(look, &env.stop)?;
    secrets.conceal_all(seen.texts_mut());
    Ok(seen)
}

/// Looks each time that the app has changed, until the effect shows or the time is up.
fn settle(
    look: &Look,
    expected: &Expectation,
    env: &Environment,
    secrets: &mut SecretStore,
) -> Result<Observation, Fault> {
    let limit = Instant::now() + expected.limit();
    let mut partial_since = None;
    // Words that are waited for may be there already, and an app may be open already.
    let mut deadline = if matches!(expected, Expectation::Effect { .. }) { limit } else { Instant::now() };
    loop {
        env.desktop.await_change(deadline.saturating_duration_since(Instant::now()), &env.stop);
        let seen = observe(look, env, secrets)?;
        let now = Instant::now();
        deadline = match expected.weigh(&seen) {
            Evidence::Enough => return Ok(seen),
            Evidence::Partial(grace) => limit.min(*partial_since.get_or_insert(now) + grace),
            Evidence::None => limit,
        };
        if now >= deadline || env.stop.is_cancelled() {
            return Ok(seen);
        }
    }
}

/// The window with its elements' numbers, as PNG. With none the list alone serves, so a failure fails nothing.
pub(crate) fn photograph(desktop: &dyn Desktop, seen: &Observation) -> Option<(Vec<u8>, PictureFrame)> {
    // The pixels of a covered window are another app's.
    let is_visible = seen.in_front.is_none() && seen.visibility != Visibility::OutOfReach;
    let area = seen.window.as_ref().filter(|_| is_visible)?.bounds;
    let marked =
        desktop.capture(area).transpose()?.and_then(|pixels| picture::mark(pixels, area, &seen.elements));
    marked.inspect_err(|fault| tracing::warn!("no picture: {fault}")).ok()
}
