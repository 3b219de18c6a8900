//! Every setting: its name, what it accepts, its default and what it means.

use ploy_runtime::text::{Fault, Lang, Text};
use ploy_runtime::words::{clip, fold, quote};
use ploy_runtime::{fault, text};
use serde_json::Value;

/// The table of app choices, whose keys are the names that the person used.
pub const REMEMBERED: &str = "remembered";
const MAX_TEXT_CHARS: usize = 4_096;
const MAX_DAYS: u64 = 36_500;

/// A setting and its value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub key: String,
    pub value: Value,
    pub about: Text,
}

/// A key in the file that means nothing to this version, and may be a slip.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownKey {
    pub key: String,
    pub line: usize,
}

impl UnknownKey {
    pub fn notice(&self) -> Text {
        let (line, key) = (self.line, quote(&clip(&self.key, 60)));
        let notice = text!(
            "Line {line} of the settings is ignored: there is no setting {key}.",
            "A linha {line} das definições é ignorada: não existe a definição {key}."
        );
        notice.then(hint(&self.key))
    }
}

#[derive(Clone, Copy)]
pub enum Shape {
    /// One of these words.
    Word(&'static [&'static str]),
    Language,
    Flag,
    Days,
    Text,
    SearchUrl,
    Hosts,
    Folder,
}

pub struct Key {
    pub name: &'static str,
    pub shape: Shape,
    /// As a person would type it. An empty value means this too.
    default: &'static str,
    pub about: fn() -> Text,
}

const STANCE: Shape = Shape::Word(&["allow", "ask", "deny"]);

pub static KEYS: [Key; 20] = [
    Key {
        name: "language",
        shape: Shape::Language,
        default: "auto",
        about: || text!("auto, en or pt", "auto, en ou pt"),
    },
    Key {
        name: "approvals",
        shape: Shape::Word(&["confirm", "custom", "autonomous"]),
        default: "confirm",
        about: || text!("confirm, custom or autonomous", "confirm, custom ou autonomous"),
    },
    Key {
        name: "custom.apps",
        shape: STANCE,
        default: "ask",
        about: || {
            text!(
                "In custom, using apps: allow, ask or deny",
                "Em custom, usar aplicações: allow, ask ou deny"
            )
        },
    },
    Key {
        name: "custom.web",
        shape: STANCE,
        default: "ask",
        about: || {
            text!("In custom, using the web: allow, ask or deny", "Em custom, usar a web: allow, ask ou deny")
        },
    },
    Key {
        name: "custom.files",
        shape: STANCE,
        default: "ask",
        about: || {
            text!(
                "In custom, using files: allow, ask or deny",
                "Em custom, usar ficheiros: allow, ask ou deny"
            )
        },
    },
    Key {
        name: "custom.commands",
        shape: STANCE,
        default: "ask",
        about: || {
            text!(
                "In custom, running commands: allow, ask or deny",
                "Em custom, executar comandos: allow, ask ou deny"
            )
        },
    },
    Key {
        name: "grants.apps",
        shape: Shape::Flag,
        default: "false",
        about: || text!("\"Always (apps)\"; false revokes it", "\"Sempre (aplicações)\"; false revoga"),
    },
    Key {
        name: "grants.web",
        shape: Shape::Flag,
        default: "false",
        about: || text!("\"Always (web)\"; false revokes it", "\"Sempre (web)\"; false revoga"),
    },
    Key {
        name: "grants.files",
        shape: Shape::Flag,
        default: "false",
        about: || text!("\"Always (files)\"; false revokes it", "\"Sempre (ficheiros)\"; false revoga"),
    },
    Key {
        name: "grants.commands",
        shape: Shape::Flag,
        default: "false",
        about: || text!("\"Always (commands)\"; false revokes it", "\"Sempre (comandos)\"; false revoga"),
    },
    Key {
        name: "folder",
        shape: Shape::Folder,
        default: "",
        about: || {
            text!(
                "The app's working folder; empty for Ploy in Documents",
                "A pasta de trabalho da aplicação; vazio para Ploy nos Documentos"
            )
        },
    },
    Key {
        name: "shortcut",
        shape: Shape::Flag,
        default: "true",
        about: || {
            text!(
                "Ctrl+Alt+Space, or ⌃⇧Space on a Mac, calls the open app",
                "Ctrl+Alt+Espaço, ou ⌃⇧Espaço num Mac, chama a aplicação aberta"
            )
        },
    },
    Key {
        name: "model",
        shape: Shape::Text,
        default: "auto",
        about: || text!("What --model defaults to", "O valor predefinido de --model"),
    },
    Key {
        name: "model_name",
        shape: Shape::Text,
        default: "",
        about: || text!("Which of a server's models", "Qual dos modelos de um servidor"),
    },
    Key {
        name: "vision",
        shape: Shape::Flag,
        default: "false",
        about: || {
            text!(
                "The app gives a server's model pictures, as --vision does",
                "A aplicação dá imagens ao modelo de um servidor, como --vision"
            )
        },
    },
    Key {
        name: "search_url",
        shape: Shape::SearchUrl,
        default: "",
        about: || {
            text!("A SearXNG address; empty for DuckDuckGo", "Um endereço SearXNG; vazio para o DuckDuckGo")
        },
    },
    Key {
        name: "private_hosts",
        shape: Shape::Hosts,
        default: "",
        about: || text!("Private hosts that count as public", "Anfitriões privados que contam como públicos"),
    },
    Key {
        name: "learning",
        shape: Shape::Flag,
        default: "true",
        about: || {
            text!(
                "Remember which app you chose for a name",
                "Lembrar a aplicação que escolheste para um nome"
            )
        },
    },
    Key {
        name: "keep_screenshots",
        shape: Shape::Flag,
        default: "false",
        about: || text!("Keep screenshots in the journal", "Guardar capturas de ecrã no diário"),
    },
    Key {
        name: "retention_days",
        shape: Shape::Days,
        default: "0",
        about: || {
            text!("Forget older tasks; 0 keeps them all", "Esquecer tarefas mais antigas; 0 guarda todas")
        },
    },
];

/// A key's one spelling, whatever its case and whether it was written with `-` or `_`.
pub fn spelling(key: &str) -> String {
    fold(key).replace(['-', ' '], "_")
}

pub fn find(name: &str) -> Option<&'static Key> {
    let name = spelling(name);
    KEYS.iter().find(|key| key.name == name)
}

pub fn no_such_key(name: &str) -> Fault {
    let shown = quote(&clip(name, 60));
    fault!("There is no setting {shown}. {hint}", "Não existe a definição {shown}. {hint}", hint = hint(name))
}

fn hint(name: &str) -> Text {
    let name = spelling(&clip(name, 60));
    let is_near = |key: &&str| {
        strsim::damerau_levenshtein(key, &name) <= 2
            || key.split(['.', '_']).any(|part| part == name)
            || name.rsplit('.').next() == Some(key)
    };
    let near = KEYS.iter().map(|key| key.name).filter(is_near).collect::<Vec<_>>().join(", ");
    if near.is_empty() {
        text!("`ploy settings` lists them.", "`ploy settings` mostra as que existem.")
    } else {
        text!("Did you mean {near}?", "Querias dizer {near}?")
    }
}

impl Key {
    pub fn default_value(&self) -> Value {
        self.shape.accept(&self.default.into()).unwrap_or_default()
    }

    /// The value in its one stored form, or a sentence that says what is wanted.
    pub fn accept(&self, given: &Value) -> Result<Value, Text> {
        if given.as_str().is_some_and(|given| given.trim().is_empty()) {
            return Ok(self.default_value());
        }
        self.shape.accept(given).ok_or_else(|| self.shape.complaint(self.name, given))
    }
}

impl Shape {
    pub fn accept(self, given: &Value) -> Option<Value> {
        let written = match given {
            Value::String(written) => written.trim().to_owned(),
            Value::Bool(_) | Value::Number(_) if !matches!(self, Self::Text) => given.to_string(),
            Value::Array(items) if matches!(self, Self::Hosts) => {
                items.iter().map(Value::as_str).collect::<Option<Vec<_>>>()?.join(",")
            }
            _ => return None,
        };
        let word = fold(&written);
        match self {
            Self::Word(words) => words.contains(&word.as_str()).then(|| word.into()),
            Self::Language if word == "auto" => Some(word.into()),
            Self::Language => Some(if Lang::from_tag(&word)? == Lang::Pt { "pt" } else { "en" }.into()),
            Self::Flag if ["true", "yes", "on", "sim", "1"].contains(&word.as_str()) => Some(true.into()),
            Self::Flag => ["false", "no", "off", "nao", "0"].contains(&word.as_str()).then(|| false.into()),
            Self::Days => word.parse().ok().filter(|&days: &u64| days <= MAX_DAYS).map(Value::from),
            Self::Text => is_one_line(&written).then(|| written.into()),
            Self::Folder => (is_one_line(&written)
                && (written.is_empty() || written.starts_with(['/', '~'])))
            .then(|| written.into()),
            Self::SearchUrl if written.is_empty() => Some(written.into()),
            Self::SearchUrl => search_template(&written).filter(|_| is_one_line(&written)).map(Value::from),
            Self::Hosts => {
                split_hosts(&written).map(|host| is_host(&host).then_some(host)).collect::<Option<Value>>()
            }
        }
    }

    pub fn complaint(self, name: &str, given: &Value) -> Text {
        let wanted = match self {
            Self::Word(words) => {
                let words = words.join(", ");
                text!("one of {words}", "um de {words}")
            }
            Self::Language => text!("auto, en or pt", "auto, en ou pt"),
            Self::Flag => text!("true or false", "true ou false"),
            Self::Days => text!(
                "a whole number of days, 0 to {MAX_DAYS}",
                "um número inteiro de dias, de 0 a {MAX_DAYS}"
            ),
            Self::Text => text!("one line of text, in quotes", "uma linha de texto, entre aspas"),
            Self::Folder => text!("a path that starts with / or ~", "um caminho que comece por / ou ~"),
            Self::SearchUrl => text!(
                "a SearXNG server's http(s) address, or an address with {{query}} in it",
                "o endereço http(s) de um servidor SearXNG, ou um endereço com {{query}}"
            ),
            Self::Hosts => text!(
                "a list of host names or IP addresses, such as [\"nas.local\"]",
                "uma lista de nomes de anfitrião ou endereços IP, como [\"nas.local\"]"
            ),
        };
        let given = clip(&given.to_string(), 60);
        text!(
            "{name} must be {wanted}, not {given}.",
            "{name} tem de ser {wanted}, e não {given}.",
            wanted = wanted
        )
    }
}

fn is_one_line(text: &str) -> bool {
    text.chars().count() <= MAX_TEXT_CHARS && !text.contains(char::is_control)
}

/// A template as it is, or the one for the SearXNG server at this address.
fn search_template(address: &str) -> Option<String> {
    let url = url::Url::parse(address).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
    if address.contains("{query}") {
        return Some(address.to_owned());
    }
    let server = url.as_str().trim_end_matches('/');
    let server = server.strip_suffix("/search").filter(|_| url.path() != "/").unwrap_or(server);
    (url.query().is_none() && url.fragment().is_none())
        .then(|| format!("{server}/search?q={{query}}&format=json"))
}

pub fn split_hosts(list: &str) -> impl Iterator<Item = String> {
    list.split([',', ';']).map(|host| host.trim().to_lowercase()).filter(|host| !host.is_empty())
}

fn is_host(host: &str) -> bool {
    host.parse::<std::net::IpAddr>().is_ok() || (!host.contains('*') && url::Host::parse(host).is_ok())
}
