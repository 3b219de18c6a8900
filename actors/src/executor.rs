//! The executor actor: it finds apps, and launches, types and clicks under a permit.

use std::sync::Arc;

use ploy_runtime::act::{Act, Deed, Gesture, Performed};
use ploy_runtime::event::Reply;
use ploy_runtime::fault;
use ploy_runtime::text::Fault;

use crate::gate::Permit;
use crate::settings::Settings;
use crate::shared::{Shared, lock};
use crate::worker::Work;

pub(crate) enum Job {
    FindApp(String),
    Perform(Permit),
}

pub(crate) struct Executor {
    pub shared: Arc<Shared>,
}

impl Work for Executor {
    type Job = Job;

    fn work(&self, job: Job) -> Result<Reply, Fault> {
        let Shared { desktop, home, lang, stop, .. } = &*self.shared;
        Ok(match job {
            // An app that starts while accessibility is off may never describe itself.
            Job::FindApp(_) if !desktop.has_access()? => Reply::NoAccess,
            Job::FindApp(name) => {
                let settings = Settings::load(home).ok();
                let remembered = settings.as_ref().and_then(|settings| settings.remembered(&name));
                Reply::AppFound(self.shared.catalogue().resolve(&name, *lang, remembered))
            }
            Job::Perform(_) if stop.is_cancelled() => Reply::Performed(Performed::Stopped { typed: 0 }),
            Job::Perform(permit) => {
                let act = self.with_secrets(permit);
                Reply::Performed(
                    match act.map_or_else(Performed::NotSent, |act| desktop.perform(&act, stop)) {
                        Performed::NotSent(fault) => Performed::NotSent(self.shared.concealed(fault)),
                        Performed::Unknown(fault) => Performed::Unknown(self.shared.concealed(fault)),
                        other => other,
                    },
                )
            }
        })
    }
}

impl Executor {
    /// The permitted act, with each placeholder's value in its text.
    fn with_secrets(&self, permit: Permit) -> Result<Act, Fault> {
        let Deed::Desktop(mut act) = permit.into_deed() else {
            return Err(fault!("That is not a desktop action.", "Isso não é uma ação no ecrã."));
        };
        if let Act::Send(_, gesture) = &mut act
            && let Gesture::Type { text, .. } | Gesture::SetValue { value: text, .. } = &mut **gesture
        {
            *text = lock(&self.shared.vault).reveal(text)?;
        }
        Ok(act)
    }
}
