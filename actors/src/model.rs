//! The model actor, which owns the loaded weights or the server's connection.

use std::sync::Arc;

use ploy_ports::{Model, Surroundings};
use ploy_runtime::event::Reply;
use ploy_runtime::text::Fault;

use crate::environment::{Environment, Notification};
use crate::protocol::{ModelJob, Unrecorded};
use crate::worker::Worker;

pub(crate) struct ModelWorker(pub Box<dyn Model>);

impl Worker for ModelWorker {
    type Job = ModelJob;

    fn work(&mut self, job: ModelJob, env: &Environment, lent: &mut Unrecorded) -> Result<Reply, Fault> {
        let Environment { stop, tell, .. } = env;
        let progress = &|progress| tell(Notification::Progress(progress));
        let ModelJob::Reply(prompt) = job else {
            return self.0.prepare(progress, stop).map(Reply::ModelReady);
        };
        let catalogue = if prompt.families.uses_apps() || prompt.may_gain_tools {
            env.catalogue(lent)
        } else {
            Arc::default()
        };
        let picture = prompt.screen.as_ref().and_then(|screen| screen.picture).and(lent.picture.as_deref());
        let mut said =
            self.0.reply(&prompt, &Surroundings { catalogue: &catalogue, picture, progress, stop })?;
        let written = said.calls.iter_mut().flat_map(|call| [&mut call.name, &mut call.arguments]);
        let steps = said.steps.iter_mut().map(|step| &mut step.text);
        lent.secrets.conceal_all(written.chain(steps).chain([&mut said.text, &mut said.plan]));
        Ok(Reply::Said(said))
    }
}
