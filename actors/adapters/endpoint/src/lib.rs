//! A model behind an OpenAI-compatible server, such as llama.cpp, Ollama, LM Studio or vLLM.

mod address;
mod client;
mod escape;
mod failure;
mod family_calls;
mod messages;
mod ollama;
mod served;
#[cfg(test)]
mod server_tests;
mod stream;
#[cfg(test)]
mod tests;
mod written_calls;

use ploy_ports::{Model, Progress, Stop, Surroundings, pointing};
use ploy_runtime::context;
use ploy_runtime::model::{ModelInfo, Prompt, Utterance};
use ploy_runtime::text::Fault;
use ploy_runtime::tools::Spec;
use serde_json::Value;

use crate::address::Address;
use crate::client::Client;
use crate::failure::Failure;
use crate::served::{Inquiry, Served};
use crate::stream::Stream;

/// Characters of conversation that are sent until the server says that its context is smaller.
const FIRST_ROOM: usize = 80_000;
/// The most for a reply, with its thoughts. It gets at most a quarter of a context whose size is known.
const REPLY_TOKENS: usize = 8_192;
/// Lists of elements are denser than prose, which has about four.
const BYTES_PER_TOKEN: usize = 3;
const PICTURE_TOKENS: usize = 1_500;

pub struct Endpoint {
    client: Client,
    /// The name that the person gave, or the one that was first chosen.
    wanted: Option<String>,
    served: Served,
    vision: bool,
    room: usize,
    takes_sampling: bool,
}

impl Endpoint {
    /// Checks the address, and contacts nobody. A key for the server comes from `PLOY_API_KEY`.
    pub fn new(base_url: &str, served_name: Option<String>, vision: bool) -> Result<Self, Fault> {
        Self::with_saved_key(base_url, served_name, vision, None)
    }

    /// The same, with the key to use where that variable gives none.
    pub fn with_saved_key(
        base_url: &str,
        served_name: Option<String>,
        vision: bool,
        saved: Option<String>,
    ) -> Result<Self, Fault> {
        let key = std::env::var("PLOY_API_KEY").ok().filter(|key| !key.trim().is_empty()).or(saved);
        let client = Client::new(Address::parse(base_url)?, &key.unwrap_or_default())?;
        Ok(Self::on(client, served_name, vision))
    }

    /// The names of the server's models that may chat.
    pub fn model_names(&self, stop: &Stop) -> Result<Vec<String>, Fault> {
        Inquiry { client: &self.client, progress: &|_| {}, stop }.names()
    }

    /// Sends no key, since whatever listens there is a stranger until the person chooses it.
    pub fn stranger(base_url: &str) -> Result<Self, Fault> {
        Ok(Self::on(Client::new(Address::parse(base_url)?, "")?, None, false))
    }

    fn on(client: Client, wanted: Option<String>, vision: bool) -> Self {
        Self { client, wanted, served: Served::default(), vision, room: FIRST_ROOM, takes_sampling: true }
    }

    fn reply_tokens(&self) -> usize {
        self.served.context_tokens.map_or(REPLY_TOKENS, |context| REPLY_TOKENS.min(context / 4))
    }

    /// The bytes of conversation that fit beside the rest of a request. Some servers cut a longer one in silence.
    fn room_beside(&self, system: &str, tools: &[Spec], has_picture: bool) -> usize {
        let Some(context) = self.served.context_tokens else { return self.room };
        let tokens = context.saturating_sub(self.reply_tokens() + usize::from(has_picture) * PICTURE_TOKENS);
        let standing = system.len() + tools.iter().map(messages::tool).collect::<Value>().to_string().len();
        tokens.saturating_mul(BYTES_PER_TOKEN).saturating_sub(standing).min(self.room)
    }

    /// Left to itself, Ollama samples at 1.0 and mlx-lm stops after 512 tokens.
    fn add_sampling(&self, request: &mut Value) {
        request["max_tokens"] = self.reply_tokens().into();
        request["temperature"] = 0.3.into();
        // As its makers advise. It repeats itself when it is colder.
        if self.served.is_qwen() {
            (request["temperature"], request["top_p"]) = (0.7.into(), 0.8.into());
        }
    }

    fn complete(&self, request: &Value, tools: &[Spec], around: &Surroundings) -> Result<Utterance, Failure> {
        let (address, is_ollama) = (&self.client.address, self.served.is_on_ollama);
        let (url, body) = match is_ollama {
            true => {
                (address.beside("api/chat"), ollama::request(request, self.served.context_tokens).to_string())
            }
            false => (address.join("chat/completions"), request.to_string()),
        };
        let mut stream = Stream::default();
        let ended = self.client.exchange(&url, Some(body), around.progress, around.stop, &mut |line| {
            let words = if is_ollama { stream.take(&ollama::event(line)) } else { stream.take(line) }?;
            if !words.is_empty() {
                (around.progress)(Progress::Words(words));
            }
            Ok(!stream.is_done())
        });
        match ended {
            // What arrived before the connection broke says whether the reply was whole.
            Ok(()) | Err(Failure::Broken) => {
                stream.finish(&tools.iter().map(|it| it.name).collect::<Vec<_>>())
            }
            Err(failure) => Err(failure),
        }
    }
}

impl Model for Endpoint {
    fn prepare(&mut self, progress: &(dyn Fn(Progress) + Sync), stop: &Stop) -> Result<ModelInfo, Fault> {
        self.served = Inquiry { client: &self.client, progress, stop }.find(self.wanted.as_deref())?;
        let name = self.served.name.clone();
        (self.wanted, self.room) = (Some(name.clone()), FIRST_ROOM);
        Ok(ModelInfo { name, notice: self.client.address.notice(), vision: self.vision, menus: false })
    }

    fn reply(&mut self, prompt: &Prompt, around: &Surroundings) -> Result<Utterance, Fault> {
        if let Some(look) = prompt.first_look(around.catalogue) {
            return Ok(look);
        }
        let system =
            format!("{}\n\n{}", prompt.instructions, prompt.circumstances(|| around.person.front_app()));
        let (mut tools, picture) = (prompt.tools(self.vision), around.picture.filter(|_| self.vision));
        let mut frame = None;
        if self.served.points_in_thousandths() {
            pointing::describe(&mut tools);
            frame = prompt.screen.as_ref().and_then(|screen| screen.picture);
        }
        let mut kept = context::fit(prompt, self.room_beside(&system, &tools, picture.is_some()));
        loop {
            let mut request = messages::request(&self.served.name, &system, &tools, &kept, picture, frame);
            if self.takes_sampling {
                self.add_sampling(&mut request);
            }
            let failure = match self.complete(&request, &tools, around) {
                Ok(said) => {
                    let calls: Vec<_> =
                        said.calls.into_iter().map(|it| pointing::in_pixels(it, frame)).collect();
                    return Ok(Utterance { needs: prompt.needs(&calls), calls, ..said });
                }
                Err(failure) if self.takes_sampling && failure.is_about_sampling() => {
                    self.takes_sampling = false;
                    continue;
                }
                // Some servers refuse tools for a model that can still chat.
                Err(Failure::Refused { body, .. })
                    if prompt.families.is_empty() && !tools.is_empty() && body.contains("tool") =>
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
