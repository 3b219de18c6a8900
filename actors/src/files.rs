//! Work on files, for the observer and the executor. Nothing that it returns holds a secret.

use std::sync::Arc;

use ploy_ports::FileJob;
use ploy_runtime::action::Performed;
use ploy_runtime::event::Reply;
use ploy_runtime::files::{FileOperation, FileQuery, KeptId, Scope};
use ploy_runtime::secrets::SecretStore;
use ploy_runtime::text::Fault;
use ploy_runtime::web::Visit;

use crate::environment::{Environment, Notification};
use crate::protocol::Unrecorded;

fn with_job<T>(
    scope: &Scope,
    env: &Environment,
    secrets: &mut SecretStore,
    work: impl FnOnce(&mut FileJob) -> T,
) -> T {
    let progress = &|progress| (env.tell)(Notification::Progress(progress));
    work(&mut FileJob { scope, kept: &env.kept, secrets, progress, stop: &env.stop })
}

pub(crate) fn answer(
    query: &FileQuery,
    scope: &Scope,
    env: &Environment,
    lent: &mut Unrecorded,
) -> Result<Reply, Fault> {
    let (answer, picture) = with_job(scope, env, &mut lent.secrets, |job| env.workspace.answer(query, job))?;
    lent.picture = picture.map(Arc::from).or(lent.picture.take());
    Ok(Reply::Files(Arc::new(lent.secrets.conceal_within(answer)?)))
}

pub(crate) fn perform(
    operation: &FileOperation,
    id: KeptId,
    scope: &Scope,
    env: &Environment,
    lent: &mut Unrecorded,
) -> Result<Reply, Fault> {
    Ok(match with_job(scope, env, &mut lent.secrets, |job| env.workspace.perform(operation, id, job)) {
        Ok(changed) => Reply::Changed(Arc::new(lent.secrets.conceal_within(changed)?)),
        Err(_) if env.stop.is_cancelled() => Reply::Performed(Performed::Stopped { typed: 0 }),
        Err(mut fault) => {
            lent.conceal(&mut fault);
            Reply::Performed(Performed::NotSent(fault))
        }
    })
}

pub(crate) fn save(
    (name, bytes): (String, Vec<u8>),
    id: KeptId,
    scope: &Scope,
    env: &Environment,
    lent: &mut Unrecorded,
) -> Result<Reply, Fault> {
    Ok(match with_job(scope, env, &mut lent.secrets, |job| env.workspace.save(&name, &bytes, id, job)) {
        Ok(changed) => Reply::Changed(Arc::new(lent.secrets.conceal_within(changed)?)),
        Err(mut fault) => {
            lent.conceal(&mut fault);
            Reply::Visited(Visit::Failed(fault))
        }
    })
}
