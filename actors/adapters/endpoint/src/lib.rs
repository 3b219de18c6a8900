//! A model behind an OpenAI-compatible server, such as llama.cpp, Ollama, LM Studio or vLLM.

mod address;
mod client;
mod escape;
mod failure;
mod messages;
mod stream;
#[cfg(test)]
mod tests;
mod written_calls;

use ploy_ports::{Model, Progress, Stop, Surroundings};
use ploy_runtime::model::{ModelInfo, Prompt, Utterance};
use ploy_runtime::text::Fault;
use ploy_runtime::{context, fault};
use serde_json::Value;

use crate::address::Address;
use crate::client::Client;
use crate::failure::Failure;
use crate::stream::Stream;

/// Characters of conversation that are sent until the server says that its context is smaller.
const FIRST_ROOM: usize = 80_000;

pub struct Endpoint {
    client: Client,
    served_name: Option<String>,
    vision: bool,
    room: usize,
}

impl Endpoint {
    /// Checks the address, and contacts nobody. A key for the server comes from `PLOY_API_KEY`.
    pub fn new(base_url: &str, served_name: Option<String>, vision: bool) -> Result<Self, Fault> {
        let client =
            Client::new(Address::parse(base_url)?, &std::env::var("PLOY_API_KEY").unwrap_or_default())?;
        Ok(Self { client, served_name, vision, room: FIRST_ROOM })
    }

    fn first_listed(&self, progress: &dyn Fn(Progress), stop: &Stop) -> Result<Option<String>, Failure> {
        let mut body = Vec::new();
        self.client.exchange("models", None, progress, stop, &mut |line| {
            body.extend_from_slice(line);
            Ok(true)
        })?;
        let list: Value = serde_json::from_slice(&body).map_err(|_| Failure::NotAModelServer)?;
        Ok(list["data"][0]["id"].as_str().map(str::to_owned))
    }

    fn complete(
        &self,
        request: &Value,
        prompt: &Prompt,
        around: &Surroundings,
    ) -> Result<Utterance, Failure> {
        let mut stream = Stream::default();
        let body = Some(request.to_string());
        let ended =
            self.client.exchange("chat/completions", body, around.progress, around.stop, &mut |line| {
                let words = stream.take(line)?;
                if !words.is_empty() {
                    (around.progress)(Progress::Words(words));
                }
                Ok(!stream.is_done())
            });
        match ended {
            // What arrived before the connection broke says whether the reply was whole.
            Ok(()) | Err(Failure::Broken) => stream.finish(prompt.families),
            Err(failure) => Err(failure),
        }
    }
}

impl Model for Endpoint {
    fn prepare(&mut self, progress: &(dyn Fn(Progress) + Sync), stop: &Stop) -> Result<ModelInfo, Fault> {
        let listed = match self.first_listed(progress, stop) {
            // Not every server lists its models.
            Err(Failure::Refused { status: 404 | 405 | 501, .. }) if self.served_name.is_some() => None,
            listed => listed.map_err(|failure| self.client.explain(failure))?,
        };
        let address = &self.client.address;
        let name = self.served_name.clone().or(listed).ok_or_else(|| {
            fault!(
                "The server at {address} lists no model. Load one in it, or name one with --model-name.",
                "O servidor em {address} não indica nenhum modelo. Carrega um nele, ou indica-o com --model-name."
            )
        })?;
        self.served_name = Some(name.clone());
        self.room = FIRST_ROOM;
        Ok(ModelInfo { name, notice: address.notice(), vision: self.vision, menus: false })
    }

    fn reply(&mut self, prompt: &Prompt, around: &Surroundings) -> Result<Utterance, Fault> {
        if let Some(look) = prompt.first_look(around.catalogue) {
            return Ok(look);
        }
        let name = self.served_name.clone().unwrap_or_default();
        let mut kept = context::fit(prompt, self.room);
        loop {
            let request = messages::request(&name, prompt, &kept, self.vision, around);
            let failure = match self.complete(&request, prompt, around) {
                Ok(utterance) => return Ok(Utterance { needs: prompt.needs(&utterance.calls), ..utterance }),
                // Some servers refuse tools for a model that can still chat.
                Err(Failure::Refused { body, .. })
                    if prompt.families.is_empty()
                        && request.get("tools").is_some()
                        && body.contains("tool") =>
                {
                    return self.reply(&Prompt { may_gain_tools: false, ..prompt.clone() }, around);
                }
                Err(failure) => failure,
            };
            // Only the server can count its tokens, and a refusal costs it next to nothing.
            let size = context::size(&kept);
            let room = size.min(self.room) * 2 / 3;
            tracing::debug!(?failure, size, "the server gave no reply");
            kept = context::fit(prompt, room);
            if !failure.is_overflow() || context::size(&kept) >= size {
                return Err(self.client.explain(failure));
            }
            self.room = room;
        }
    }
}
