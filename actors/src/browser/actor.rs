//! The browser actor: it acts only under the gate's permit, and conceals secrets in all that it returns.

use std::sync::Arc;

use ploy_runtime::action::Action;
use ploy_runtime::event::Reply;
use ploy_runtime::fault;
use ploy_runtime::secrets::SecretStore;
use ploy_runtime::text::Fault;
use ploy_runtime::web::{PageAction, PageOperation, Visit};

use super::Tab;
use super::search::{WIKIPEDIA_VARIABLE, wikipedia};
use crate::environment::Environment;
use crate::protocol::{BrowserJob, Unrecorded};
use crate::worker::Worker;

/// It lasts for one task, and so do its cookies.
impl Worker for Tab {
    type Job = BrowserJob;

    fn work(&mut self, job: BrowserJob, env: &Environment, lent: &mut Unrecorded) -> Result<Reply, Fault> {
        let (mut operation, files) = match job {
            BrowserJob::Look { url, clearance } => {
                (PageOperation::new(PageAction::Read(url), clearance), None)
            }
            BrowserJob::Perform(permit, id, scope) => match permit.into_action() {
                Action::Web(operation) => (*operation, Some((id, scope))),
                _ => return Err(fault!("That is not a web action.", "Isso não é uma ação na web.")),
            },
        };
        if let PageAction::Search { engine, .. } = &operation.act {
            self.pace.keep_in(&env.home);
            self.wikipedia = wikipedia(std::env::var(WIKIPEDIA_VARIABLE).ok(), engine, env.lang);
        }
        let ready = match (&mut operation.act, &files) {
            (PageAction::Upload { path, stamp, .. }, Some((_, scope))) => {
                env.workspace.bytes(path, *stamp, scope).map(|bytes| self.upload = bytes)
            }
            (act, _) => reveal(act, &lent.secrets),
        };
        let mut visit = ready.map_or_else(Visit::Failed, |()| self.run(&operation, &env.stop));
        if let (Some((mut name, bytes)), Some((id, scope))) = (self.download.take(), files) {
            self.conceal(&mut name, &mut lent.secrets);
            return crate::files::save((name, bytes), id, &scope, env, lent);
        }
        rewrite(&mut visit, |text| self.conceal(text, &mut lent.secrets));
        Ok(Reply::Visited(visit))
    }
}

fn reveal(act: &mut PageAction, secret_store: &SecretStore) -> Result<(), Fault> {
    let text = match act {
        PageAction::Search { phrase: text, .. }
        | PageAction::Open(text)
        | PageAction::Read(text)
        | PageAction::Type { text, .. } => Some(text),
        PageAction::Follow(navigation) => Some(&mut navigation.url),
        PageAction::Click(target) | PageAction::Hover(target) => target.url.as_mut(),
        PageAction::Scroll(_)
        | PageAction::Select { .. }
        | PageAction::ScrollAt { .. }
        | PageAction::Upload { .. } => None,
    };
    text.map_or(Ok(()), |text| secret_store.reveal(text).map(|revealed| *text = revealed))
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
