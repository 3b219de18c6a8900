//! Which of a server's models to use, and what the server tells of it.

use ploy_ports::{Progress, Stop};
use ploy_runtime::fault;
use ploy_runtime::text::Fault;
use ploy_runtime::words::{clip, quote};
use serde_json::{Value, json};

use crate::client::Client;
use crate::failure::Failure;
use crate::ollama;

/// How many of a server's models are considered, and how many a message names.
const MAX_MODELS: usize = 64;
const MAX_NAMED: usize = 12;
/// Parts of the names of models that can't chat, for a server that tells only names.
const NOT_FOR_CHAT: [&str; 7] = ["embed", "rerank", "bge-", "minilm", "whisper", "tts-", "-tts"];

/// A fact that the server doesn't tell is `None`.
#[derive(Clone, Debug, Default)]
pub struct Served {
    pub name: String,
    pub architecture: String,
    pub context_tokens: Option<usize>,
    pub is_loaded: bool,
    pub chats: Option<bool>,
    pub takes_tools: Option<bool>,
    /// It is spoken to in Ollama's own protocol, which alone can ask for a context.
    pub is_on_ollama: bool,
}

impl Served {
    /// From an entry of `/v1/models`, or of LM Studio's fuller list.
    fn listed(entry: &Value) -> Option<Self> {
        let kind = entry["type"].as_str();
        let tools = entry["capabilities"].as_array().map(|all| all.contains(&json!("tool_use")));
        Some(Self {
            name: entry["id"].as_str()?.to_owned(),
            architecture: entry["arch"].as_str().unwrap_or_default().to_owned(),
            context_tokens: count(&entry["loaded_context_length"]).or(count(&entry["max_model_len"])),
            is_loaded: entry["state"] == "loaded" || entry["status"]["value"] == "loaded",
            chats: kind.filter(|kind| kind.starts_with("embedding")).map(|_| false),
            takes_tools: tools.filter(|&takes| takes),
            is_on_ollama: false,
        })
    }

    fn may_chat(&self) -> bool {
        self.chats.unwrap_or_else(|| !NOT_FOR_CHAT.iter().any(|part| self.name.to_lowercase().contains(part)))
    }

    /// Its name and architecture, in lower-case letters and digits.
    fn family(&self) -> String {
        format!("{}{}", self.name, self.architecture)
            .to_lowercase()
            .replace(|it: char| !it.is_alphanumeric(), "")
    }

    pub fn is_qwen(&self) -> bool {
        self.family().contains("qwen")
    }

    /// Of Qwen's models with vision, only Qwen2.5-VL was trained to point in pixels.
    pub fn points_in_thousandths(&self) -> bool {
        self.is_qwen() && !self.family().contains("qwen25")
    }
}

pub fn count(value: &Value) -> Option<usize> {
    value.as_u64().and_then(|count| usize::try_from(count).ok()).filter(|&count| count > 0)
}

/// Asks a server about its models.
pub struct Inquiry<'a> {
    pub client: &'a Client,
    pub progress: &'a dyn Fn(Progress),
    pub stop: &'a Stop,
}

impl Inquiry<'_> {
    fn ask(&self, url: &str, question: Option<Value>) -> Result<Value, Failure> {
        let mut body = Vec::new();
        self.client.exchange(
            url,
            question.map(|it| it.to_string()),
            self.progress,
            self.stop,
            &mut |line| {
                body.extend_from_slice(line);
                // A server that answers every route with a stream is not waited for.
                Ok(body.trim_ascii_start().first().is_none_or(|&first| first == b'{'))
            },
        )?;
        serde_json::from_slice(&body).map_err(|_| Failure::NotAModelServer)
    }

    /// A route that only one kind of server has. Any other answers with an error, which is null here.
    fn ask_own(&self, route: &str, question: Option<Value>) -> Value {
        let url = self.client.address.beside(route);
        self.ask(&url, question).unwrap_or_default()
    }

    pub fn names(&self) -> Result<Vec<String>, Fault> {
        let list = self.ask(&self.client.address.join("models"), None);
        let list = list.map_err(|failure| self.client.explain(failure))?;
        let entries = list.get("data").ok_or_else(|| self.client.explain(Failure::NotAModelServer))?;
        let models = entries.as_array().into_iter().flatten().filter_map(Served::listed);
        Ok(models.filter(Served::may_chat).take(MAX_MODELS).map(|model| model.name).collect())
    }

    /// The model of this name, or else the one that is fit for a task.
    pub fn find(&self, wanted: Option<&str>) -> Result<Served, Fault> {
        let list = match self.ask(&self.client.address.join("models"), None) {
            // Not every server lists its models.
            Err(Failure::Refused { status: 404 | 405 | 501, .. }) if wanted.is_some() => Value::Null,
            list => list.map_err(|failure| self.client.explain(failure))?,
        };
        let running = self.ask_own("api/ps", None);
        let is_ollama = running["models"].is_array();
        let fuller = if is_ollama { Value::Null } else { self.ask_own("api/v0/models", None) };
        let entries = fuller["data"].as_array().or(list["data"].as_array());
        let mut models: Vec<_> = entries.into_iter().flatten().filter_map(Served::listed).collect();
        if let Some(name) = wanted {
            let listed = models.into_iter().find(|model| model.name == name);
            models = vec![listed.unwrap_or_else(|| Served { name: name.to_owned(), ..Served::default() })];
        }
        models.truncate(MAX_MODELS);
        for model in models.iter_mut().filter(|_| is_ollama) {
            ollama::describe(
                model,
                &running,
                &self.ask_own("api/show", Some(json!({ "model": model.name }))),
            );
        }
        if self.stop.is_cancelled() {
            return Err(self.client.explain(Failure::Stopped));
        }
        match wanted {
            Some(_) => Ok(models.remove(0)),
            None => self.choose(models),
        }
    }

    fn choose(&self, mut models: Vec<Served>) -> Result<Served, Fault> {
        let address = &self.client.address;
        models.retain(Served::may_chat);
        let rank = |model: &Served| {
            (model.takes_tools != Some(false), model.is_loaded, model.takes_tools == Some(true))
        };
        let best = models.iter().map(rank).max().ok_or_else(|| {
            fault!(
                "The server at {address} lists no model that can chat. Load one in it, or name one in Settings. --model-name names one too.",
                "O servidor em {address} não indica nenhum modelo que converse. Carrega um nele, ou indica-o nas Definições. --model-name também o indica."
            )
        })?;
        models.retain(|model| rank(model) == best);
        // Where several would do and none is loaded, a guess could load one of any size. A server that tells
        // nothing of its models lists its main one first.
        if models.len() > 1 && best == (true, false, true) {
            let names: Vec<_> = models.iter().take(MAX_NAMED).map(|it| quote(&clip(&it.name, 80))).collect();
            let names = names.join(", ");
            return Err(fault!(
                "The server at {address} has several models that take tools, and none is loaded: {names}. Choose one in Settings. --model-name and `ploy settings set model_name` do the same.",
                "O servidor em {address} tem vários modelos que aceitam ferramentas, e nenhum está carregado: {names}. Escolhe um nas Definições. --model-name e `ploy settings set model_name` fazem o mesmo."
            ));
        }
        Ok(models.remove(0))
    }
}
