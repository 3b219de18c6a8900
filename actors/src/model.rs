//! The model actor, which owns the loaded weights or the server's connection.

use std::sync::Arc;

use ploy_ports::{Model, Person, Surroundings};
use ploy_runtime::apps::App;
use ploy_runtime::event::Reply;
use ploy_runtime::text::Fault;
use sha2::{Digest, Sha256};

use crate::environment::{Environment, Notification};
use crate::protocol::{ModelJob, Unrecorded};
use crate::settings::Settings;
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
        let has_picture =
            prompt.shows_a_file || prompt.screen.as_ref().is_some_and(|screen| screen.picture.is_some());
        let picture = lent.picture.as_deref().filter(|_| has_picture);
        let person = &Asker { env, called_from: prompt.scope.called_from.as_ref() };
        let around = Surroundings { catalogue: &catalogue, person, picture, progress, stop };
        let mut said = self.0.reply(&prompt, &around)?;
        let written = said.calls.iter_mut().flat_map(|call| [&mut call.name, &mut call.arguments]);
        let steps = said.steps.iter_mut().map(|step| &mut step.text);
        lent.secrets.conceal_all(written.chain(steps).chain([&mut said.text, &mut said.plan]));
        // A step that was cut short first could end in a part of a secret.
        said.take_plan(&prompt);
        Ok(Reply::Said(said))
    }
}

struct Asker<'a> {
    env: &'a Environment,
    called_from: Option<&'a App>,
}

impl Person for Asker<'_> {
    fn front_app(&self) -> Option<App> {
        self.called_from.cloned().or_else(|| self.env.desktop.front_app())
    }

    fn last_choice(&self, about: &str) -> Option<String> {
        Settings::load(&self.env.home).ok()?.remembered(&choice_key(about)).map(str::to_owned)
    }

    fn keep_choice(&self, about: &str, choice: &str) {
        if let Err(fault) = Settings::remember(&self.env.home, &choice_key(about), choice) {
            (self.env.tell)(Notification::Warning(fault.0));
        }
    }
}

/// A digest, since the settings outlive a deleted task and so must not hold its words.
fn choice_key(about: &str) -> String {
    let digits: String = Sha256::digest(about).iter().take(6).map(|byte| format!("{byte:02x}")).collect();
    format!("command {digits}")
}
