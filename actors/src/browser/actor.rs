//! The browser actor: it acts only under the gate's permit, and conceals secrets in all that it returns.

use std::sync::{Arc, Mutex};

use ploy_runtime::act::Deed;
use ploy_runtime::event::Reply;
use ploy_runtime::fault;
use ploy_runtime::secrets::Vault;
use ploy_runtime::text::Fault;
use ploy_runtime::web::{Clearance, Errand, Visit, WebAct};

use super::Tab;
use crate::gate::Permit;
use crate::shared::{Shared, lock};
use crate::worker::Work;

pub(crate) enum Job {
    /// Read again a page that the gate has already let in.
    Look {
        url: String,
        clearance: Clearance,
    },
    Perform(Permit),
}

/// It lasts for one task, and so do its tab and its cookies.
pub(crate) struct Navigator {
    pub shared: Arc<Shared>,
    pub tab: Mutex<Tab>,
}

impl Work for Navigator {
    type Job = Job;

    fn work(&self, job: Job) -> Result<Reply, Fault> {
        let mut errand = match job {
            Job::Look { url, clearance } => Errand::new(WebAct::Read(url), clearance),
            Job::Perform(permit) => match permit.into_deed() {
                Deed::Web(errand) => *errand,
                _ => return Err(fault!("That is not a web action.", "Isso não é uma ação na web.")),
            },
        };
        let revealed = reveal(&mut errand.act, &lock(&self.shared.vault));
        let mut tab = lock(&self.tab);
        let mut visit = revealed.map_or_else(Visit::Failed, |()| tab.run(&errand, &self.shared.stop));
        let mut vault = lock(&self.shared.vault);
        rewrite(&mut visit, |text| tab.conceal(text, &mut vault));
        Ok(Reply::Visited(visit))
    }
}

fn reveal(act: &mut WebAct, vault: &Vault) -> Result<(), Fault> {
    let text = match act {
        WebAct::Search { phrase: text, .. }
        | WebAct::Open(text)
        | WebAct::Read(text)
        | WebAct::Type { text, .. } => Some(text),
        WebAct::Follow(navigation) => Some(&mut navigation.url),
        WebAct::Click(target) => target.url.as_mut(),
        WebAct::Scroll(_) => None,
    };
    text.map_or(Ok(()), |text| vault.reveal(text).map(|revealed| *text = revealed))
}

/// Puts each of its texts through `change`.
fn rewrite(visit: &mut Visit, change: impl FnMut(&mut String)) {
    match visit {
        Visit::Shown(page) => Arc::make_mut(page).rewrite(change),
        Visit::Held { navigation, from } => from.iter_mut().chain([&mut navigation.url]).for_each(change),
        Visit::NoOption(options) => options.iter_mut().for_each(change),
        Visit::Failed(Fault(why)) | Visit::Unknown(Fault(why)) => {
            [&mut why.en, &mut why.pt].into_iter().for_each(change)
        }
        Visit::Same | Visit::Blocked | Visit::Stopped => {}
    }
}
