//! The asks that wait for a server or the disk, and so are answered from a thread.

use std::sync::Arc;
use std::thread;

use ploy_runtime::fault;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::app::App;
use crate::message::Message;

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "camelCase")]
pub enum Job {
    FindServers,
    /// The person's own.
    TestServer,
    RemoveModel {
        model: String,
    },
}

impl App {
    pub fn start_job(&mut self, id: u64, job: Job) {
        if matches!(&job, Job::RemoveModel { model } if self.is_busy() || !self.settings.has_model(model)) {
            let fault = fault!(
                "That model can't be removed now. Try again when no task is under way.",
                "Não é possível remover esse modelo agora. Tenta de novo quando não houver tarefas em curso."
            );
            return self.reply(id, Err(fault));
        }
        let (host, sender) = (Arc::clone(&self.host), self.sender.clone());
        let address = self.memory.other_model.clone();
        thread::spawn(move || {
            let result = match job {
                Job::FindServers => Ok(json!(host.local_servers())),
                Job::TestServer => host.served_models(&address).map(Value::from),
                Job::RemoveModel { model } => host.remove_model(&model).map(|()| Value::Null),
            };
            sender.send(Message::Reply(id, result)).ok();
        });
    }
}
