//! The executor actor: it finds apps, and launches, types, clicks, changes files and runs commands under a permit.

use ploy_runtime::action::{Action, DesktopAction, Gesture, Performed};
use ploy_runtime::event::Reply;
use ploy_runtime::fault;
use ploy_runtime::secrets::SecretStore;
use ploy_runtime::text::Fault;

use crate::environment::Environment;
use crate::files;
use crate::protocol::{ExecutorJob, Permit, Unrecorded};
use crate::settings::Settings;
use crate::worker::Worker;

pub(crate) struct Executor;

impl Worker for Executor {
    type Job = ExecutorJob;

    fn work(&mut self, job: ExecutorJob, env: &Environment, lent: &mut Unrecorded) -> Result<Reply, Fault> {
        let Environment { desktop, home, lang, stop, .. } = env;
        Ok(match job {
            // An app that starts while accessibility is off may never describe itself.
            ExecutorJob::FindApp(_) if !desktop.has_access()? => env.lack_of_access(),
            ExecutorJob::FindApp(name) => {
                let settings = Settings::load(home).ok();
                let remembered = settings.as_ref().and_then(|settings| settings.remembered(&name));
                Reply::AppFound(env.catalogue(lent).resolve(&name, *lang, remembered))
            }
            ExecutorJob::Perform(_) | ExecutorJob::ChangeFiles(..) if stop.is_cancelled() => {
                Reply::Performed(Performed::Stopped { typed: 0 })
            }
            ExecutorJob::ChangeFiles(permit, id, scope) => match permit.into_action() {
                Action::ChangeFiles(operation) => files::perform(&operation, id, &scope, env, lent)?,
                _ => {
                    return Err(fault!(
                        "That is not an action on files.",
                        "Isso não é uma ação em ficheiros."
                    ));
                }
            },
            ExecutorJob::Perform(permit) => {
                let act = reveal(permit, &lent.secrets);
                let mut performed = act.map_or_else(Performed::NotSent, |act| desktop.perform(&act, stop));
                lent.secrets.conceal_all(performed.texts_mut());
                Reply::Performed(performed)
            }
        })
    }
}

/// The permitted act, with each placeholder's value in its text.
fn reveal(permit: Permit, secrets: &SecretStore) -> Result<DesktopAction, Fault> {
    let Action::Desktop(mut act) = permit.into_action() else {
        return Err(fault!("That is not a desktop action.", "Isso não é uma ação no ecrã."));
    };
    let DesktopAction::Send(_, gesture) = &mut act else { return Ok(act) };
    let texts = match &mut **gesture {
        Gesture::Type { text, .. } | Gesture::SetValue { value: text, .. } => vec![text],
        Gesture::SelectText { place, .. } => vec![&mut place.text],
        Gesture::ReplaceText { replacements, .. } => {
            replacements.iter_mut().flat_map(|it| [&mut it.old.text, &mut it.new]).collect()
        }
        Gesture::WriteCells(writing) => writing.entries.iter_mut().filter_map(|it| it.1.text_mut()).collect(),
        _ => Vec::new(),
    };
    for text in texts {
        *text = secrets.reveal(text)?;
    }
    Ok(act)
}
