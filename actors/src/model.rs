//! The model actor, which owns the loaded weights or the server's connection.

use std::sync::{Arc, Mutex};

use ploy_ports::{Model, Surroundings};
use ploy_runtime::event::Reply;
use ploy_runtime::model::Prompt;
use ploy_runtime::text::Fault;

use crate::shared::{Shared, lock};
use crate::task::News;
use crate::worker::Work;

pub(crate) enum Job {
    Prepare,
    Reply { prompt: Box<Prompt>, picture: Option<Arc<[u8]>> },
}

pub(crate) struct Thinker {
    pub shared: Arc<Shared>,
    pub model: Mutex<Box<dyn Model>>,
}

impl Work for Thinker {
    type Job = Job;

    fn work(&self, job: Job) -> Result<Reply, Fault> {
        let Shared { stop, tell, vault, .. } = &*self.shared;
        let progress = &|progress| tell(News::Progress(progress));
        let mut model = lock(&self.model);
        let Job::Reply { prompt, picture } = job else {
            return model.prepare(progress, stop).map(Reply::ModelReady);
        };
        let catalogue = if prompt.mode.uses_apps() { self.shared.catalogue() } else { Arc::default() };
        let around = Surroundings { catalogue: &catalogue, picture: picture.as_deref(), progress, stop };
        let mut said = model.reply(&prompt, &around)?;
        let written = said.calls.iter_mut().flat_map(|call| [&mut call.name, &mut call.arguments]);
        lock(vault).conceal_all(written.chain([&mut said.text]));
        Ok(Reply::Said(said))
    }
}
