//! The client as a model: each reply is its next call.

use std::sync::mpsc::{Receiver, Sender};

use ploy_ports::{Model, Progress, Stop, Surroundings};
use ploy_runtime::model::{ModelInfo, Prompt, Utterance};
use ploy_runtime::text::Fault;
use ploy_runtime::tools::RawCall;

use super::messages::Message;

pub struct Agent {
    pub name: String,
    pub host: Sender<Message>,
    /// The host closes it to end the task, and also once a stopped task is over.
    pub calls: Receiver<RawCall>,
}

impl Model for Agent {
    fn prepare(&mut self, _: &(dyn Fn(Progress) + Sync), _: &Stop) -> Result<ModelInfo, Fault> {
        Ok(ModelInfo { name: self.name.clone(), vision: true, ..ModelInfo::default() })
    }

    fn reply(&mut self, _: &Prompt, around: &Surroundings) -> Result<Utterance, Fault> {
        self.host.send(Message::Ready(around.picture.map(<[u8]>::to_vec))).ok();
        Ok(Utterance { calls: self.calls.recv().into_iter().collect(), ..Utterance::default() })
    }
}
