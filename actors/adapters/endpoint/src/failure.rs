//! What can go wrong with a server, and what the person can do about each.

use std::sync::LazyLock;

use ploy_runtime::fault;
use ploy_runtime::text::Fault;
use ploy_runtime::words::{clip, one_line, quote};
use regex::Regex;
use serde_json::Value;

use crate::address::Address;

/// How llama.cpp, vLLM, LM Studio, TGI and hosted services each say that a prompt doesn't fit.
static OVERFLOW: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?i)context[ _](size|length|window|overflow)|too many tokens|maximum model length|(prompt|input) (is )?too (long|large)|must have less than \d+ tokens";
    Regex::new(pattern).expect("the pattern is valid")
});

#[derive(Debug)]
pub enum Failure {
    Unreachable(String),
    /// An error status, or with status 200 an error in the middle of a stream.
    Refused {
        status: u16,
        body: String,
    },
    Silent,
    Broken,
    Endless,
    NotAModelServer,
    Stopped,
}

impl Failure {
    pub fn is_overflow(&self) -> bool {
        matches!(self, Self::Refused { status, body } if *status == 413 || OVERFLOW.is_match(body))
    }

    /// Some hosted models take no temperature, and some servers no length that is near their context's.
    pub fn is_about_sampling(&self) -> bool {
        let names = ["temperature", "top_p", "max_tokens", "max_new_tokens"];
        matches!(self, Self::Refused { status: 400 | 422, body } if names.iter().any(|name| body.contains(name)))
    }

    pub fn explain(self, address: &Address, key: &str) -> Fault {
        let is_overflow = self.is_overflow();
        match self {
            // Any other cause, such as a bad certificate, is worth knowing even in the system's words.
            Self::Unreachable(cause) if !cause.to_lowercase().contains("refused") => fault!(
                "Ploy can't reach the model server at {address} ({cause}). Check its address, and the connection.",
                "O Ploy não consegue ligar-se ao servidor do modelo em {address} ({cause}). Verifica o endereço, e a ligação."
            ),
            Self::Unreachable(_) => fault!(
                "Ploy can't reach the model server at {address}. Start the server, or correct its address.",
                "O Ploy não consegue ligar-se ao servidor do modelo em {address}. Inicia o servidor, ou corrige o endereço."
            ),
            Self::Refused { .. } if is_overflow => fault!(
                "The context of the model at {address} is too small for this task, even shortened. Give the server a context of 8,192 tokens or more, or shorten the request.",
                "O contexto do modelo em {address} é pequeno demais para esta tarefa, mesmo encurtada. Dá ao servidor um contexto de 8192 tokens ou mais, ou encurta o pedido."
            ),
            // Some servers repeat a key that they refuse, so their words are left out.
            Self::Refused { status: status @ (401 | 403), .. } => fault!(
                "The model server at {address} refused access (HTTP {status}). Give its key in Settings. PLOY_API_KEY can hold it too.",
                "O servidor do modelo em {address} recusou o acesso (HTTP {status}). Indica a chave nas Definições. PLOY_API_KEY também a pode ter."
            ),
            Self::Refused { status: status @ 300..=399, .. } => fault!(
                "The server at {address} redirects elsewhere (HTTP {status}), and Ploy sends your words only where you said. Give the final address.",
                "O servidor em {address} redireciona para outro lado (HTTP {status}), e o Ploy só envia as tuas palavras para onde disseste. Indica o endereço final."
            ),
            Self::Refused { status: 404, body } => {
                let said = message(&body, key);
                fault!(
                    "The server at {address} answered HTTP 404: {said}. Check the address, which usually ends in /v1, and the model's name. --model-name gives that.",
                    "O servidor em {address} respondeu HTTP 404: {said}. Verifica o endereço, que costuma acabar em /v1, e o nome do modelo. --model-name indica-o."
                )
            }
            Self::Refused { status, body } => {
                let said = message(&body, key);
                fault!(
                    "The model server at {address} gave an error (HTTP {status}): {said}. Check its log, and that its model takes tools, then try again.",
                    "O servidor do modelo em {address} deu um erro (HTTP {status}): {said}. Vê o registo dele, confirma que o modelo aceita ferramentas e tenta de novo."
                )
            }
            Self::Silent => fault!(
                "The model server at {address} took too long to answer. Restart it, or use a smaller model.",
                "O servidor do modelo em {address} demorou demasiado a responder. Reinicia-o, ou usa um modelo mais pequeno."
            ),
            Self::Broken => fault!(
                "The model server at {address} broke off in the middle of a reply. Check that it is still running, then try again.",
                "O servidor do modelo em {address} interrompeu a resposta a meio. Confirma que ainda está a correr e tenta de novo."
            ),
            Self::Endless => fault!(
                "The model at {address} wrote a reply with no end. Try again, or use another model.",
                "O modelo em {address} escreveu uma resposta sem fim. Tenta de novo, ou usa outro modelo."
            ),
            Self::NotAModelServer => fault!(
                "What answers at {address} is not an OpenAI-compatible server. Check the port, and the path, which usually ends in /v1.",
                "O que responde em {address} não é um servidor compatível com a OpenAI. Verifica a porta e o caminho, que costuma acabar em /v1."
            ),
            Self::Stopped => fault!("Stopped.", "Parado."),
        }
    }
}

/// The server's own words for an error, quoted on one short line.
fn message(body: &str, key: &str) -> String {
    let json: Value = serde_json::from_str(body).unwrap_or_default();
    let places = ["/error/message", "/error", "/message", "/detail"];
    let said = places.iter().find_map(|place| json.pointer(place)?.as_str()).unwrap_or(body);
    let said = if key.is_empty() { said.to_owned() } else { said.replace(key, "…") };
    quote(&clip(&one_line(&said), 300))
}
