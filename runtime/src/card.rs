//! Cards: what Ploy asks the person, and how they may answer.

use serde::{Deserialize, Serialize};

use crate::apps::{Alternative, App};
use crate::gate::{Concern, Permission};
use crate::text;
use crate::text::{Text, Wording};
use crate::tools::Call;
use crate::words::{clip, quote};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Card {
    Approval(Box<Approval>),
    /// Which app to use for a name that is missing or shared.
    Choice {
        name: String,
        missing: bool,
        alternatives: Vec<Alternative>,
    },
    /// The system's accessibility permission is missing.
    Permission(Option<AccessHint>),
    /// The model's own words. Answering approves nothing.
    Question {
        question: String,
        options: Vec<String>,
    },
}

/// Why Ploy may lack a permission that looks switched on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum AccessHint {
    /// A differently signed copy of Ploy is at this path.
    OtherCopy(String),
    /// None was found, and the wait has been long.
    MaybeOtherCopy,
    ResetFailed,
    /// What is missing is the desktop's consent to keys and clicks, for which it shows a dialog of its own.
    RemoteControl,
}

impl AccessHint {
    fn explain(&self) -> Text {
        match self {
            Self::OtherCopy(path) => {
                let path = quote(path);
                text!(
                    "Another copy of Ploy, at {path}, may own the permission. Resetting it lets this copy ask.",
                    "Outra cópia do Ploy, em {path}, pode ter ficado com a autorização. Se a repuseres, esta cópia pode pedi-la."
                )
            }
            Self::MaybeOtherCopy => text!(
                "If it already looks switched on, another copy of Ploy may own it. Resetting it lets this copy ask.",
                "Se já parece ligada, outra cópia do Ploy pode ter ficado com ela. Se a repuseres, esta cópia pode pedi-la."
            ),
            Self::RemoteControl => text!(
                "This step needs the keyboard, and your desktop asks before an app may use it. Allow remote \
                 interaction in its dialog, and the task goes on by itself.",
                "Este passo precisa do teclado, e o teu ambiente de trabalho pergunta antes de o ceder a uma \
                 aplicação. Permite a interação remota na janela dele, e a tarefa continua sozinha."
            ),
            Self::ResetFailed => text!(
                "Ploy could not reset it. In System Settings › Privacy & Security › Accessibility, remove Ploy with the − button, then add this copy.",
                "O Ploy não a conseguiu repor. Em Definições do Sistema › Privacidade e segurança › Acessibilidade, remove o Ploy com o botão − e adiciona esta cópia."
            ),
        }
    }
}

/// One action on one target. Its words come from code, never from the model.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Approval {
    pub call: Call,
    pub permission: Permission,
    pub concern: Option<Concern>,
    pub app: Option<App>,
    /// The action in a few words, such as `Click button "Send"`.
    pub action: Wording<Text>,
    /// The label, menu path, keys or address that it acts on.
    pub target: Wording<String>,
    /// The whole text that would be typed or sent.
    pub text: Option<String>,
    pub recipients: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Answer {
    /// The id of one of the card's options.
    Option(String),
    /// The person's own words, for a question.
    Words(String),
    /// Nobody is there to ask.
    Nobody,
}

/// The ids of the options that code offers.
pub mod option {
    pub const DENY: &str = "deny";
    pub const ALLOW: &str = "allow";
    pub const ALLOW_TASK: &str = "allow_task";
    pub const ALLOW_ALWAYS: &str = "allow_always";
    pub const OPEN_SETTINGS: &str = "open_settings";
    pub const STOP: &str = "stop";
    pub const RESET: &str = "reset";
}

/// The most characters in a request, or in an answer to a question.
pub const MAX_MESSAGE_CHARS: usize = 100_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Choice {
    pub id: String,
    pub label: Text,
}

impl Card {
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Approval(_) => "approval",
            Self::Choice { .. } => "choice",
            Self::Permission(_) => "permission",
            Self::Question { .. } => "question",
        }
    }

    pub fn awaits_access(&self) -> bool {
        matches!(self, Self::Permission(_))
    }

    /// The desktop has a dialog of its own for it.
    pub fn awaits_consent(&self) -> bool {
        *self == Self::Permission(Some(AccessHint::RemoteControl))
    }

    pub fn is_sensitive(&self) -> bool {
        matches!(self, Self::Approval(approval) if approval.concern.is_some())
    }

    pub fn title(&self) -> Text {
        match self {
            Self::Approval(approval) => approval.action.0.clone(),
            Self::Choice { .. } => text!("I need you to choose", "Preciso que escolhas"),
            Self::Permission(Some(AccessHint::RemoteControl)) => {
                text!(
                    "Waiting for permission to use the keyboard",
                    "À espera de permissão para usar o teclado"
                )
            }
            Self::Permission(_) => {
                text!("Waiting for the accessibility permission", "À espera da permissão de acessibilidade")
            }
            Self::Question { question, .. } => Text::verbatim(question),
        }
    }

    /// Why it asks.
    pub fn reason(&self) -> Text {
        match self {
            Self::Approval(approval) => match &approval.concern {
                Some(concern) => concern.why.0.clone(),
                None => text!(
                    "This needs the permission “{it}”.",
                    "Isto precisa da permissão “{it}”.",
                    it = approval.permission.labels().0
                ),
            },
            Self::Choice { name, missing, .. } => {
                let name = quote(&clip(name, 100));
                match missing {
                    true => text!("The app {name} was not found.", "A aplicação {name} não foi encontrada."),
                    false => text!(
                        "Several apps go by the name {name}.",
                        "Há várias aplicações com o nome {name}."
                    ),
                }
            }
            Self::Permission(Some(hint @ AccessHint::RemoteControl)) => hint.explain(),
            Self::Permission(Some(hint)) => Self::Permission(None).reason().then(hint.explain()),
            Self::Permission(None) => text!(
                "Ploy sees and uses apps through the system's accessibility, which is switched off for it. \
                 The task goes on by itself once it is on.",
                "O Ploy vê e usa as aplicações através da acessibilidade do sistema, que está desligada para ele. \
                 A tarefa continua sozinha assim que for ligada."
            ),
            Self::Question { .. } => text!(
                "These are the model's words. Answering approves nothing.",
                "Estas palavras são do modelo. Responder não aprova nada."
            ),
        }
    }

    pub fn options(&self) -> Vec<Choice> {
        let choice = |id: &str, label| Choice { id: id.to_owned(), label };
        let deny = choice(option::DENY, text!("No", "Não"));
        match self {
            Self::Approval(approval) => {
                let mut options = vec![deny, choice(option::ALLOW, text!("Allow", "Permitir"))];
                if approval.concern.is_none() {
                    let (_, scope) = approval.permission.labels();
                    options.push(choice(
                        option::ALLOW_TASK,
                        text!("For this task ({it})", "Nesta tarefa ({it})", it = scope),
                    ));
                    options.push(choice(
                        option::ALLOW_ALWAYS,
                        text!("Always ({it})", "Sempre ({it})", it = scope),
                    ));
                }
                options
            }
            Self::Choice { alternatives, .. } => {
                let uses = alternatives.iter().map(|Alternative { app: App { id, name, .. }, .. }| {
                    choice(id, text!("Use {name}", "Usar {name}"))
                });
                [deny].into_iter().chain(uses).collect()
            }
            Self::Permission(Some(AccessHint::RemoteControl)) => {
                vec![choice(option::STOP, text!("Stop the task", "Parar a tarefa"))]
            }
            Self::Permission(hint) => {
                let mut options = vec![
                    choice(
                        option::OPEN_SETTINGS,
                        text!("Open System Settings", "Abrir Definições do Sistema"),
                    ),
                    choice(option::STOP, text!("Stop the task", "Parar a tarefa")),
                ];
                if matches!(hint, Some(AccessHint::OtherCopy(_) | AccessHint::MaybeOtherCopy)) {
                    options.push(choice(option::RESET, text!("Reset the permission", "Repor a autorização")));
                }
                options
            }
            Self::Question { options, .. } => {
                options.iter().map(|it| choice(it, Text::verbatim(it))).collect()
            }
        }
    }

    pub fn accepts(&self, answer: &Answer) -> bool {
        match answer {
            Answer::Option(id) => self.options().iter().any(|option| option.id == *id),
            Answer::Words(words) => {
                matches!(self, Self::Question { .. })
                    && !words.trim().is_empty()
                    && words.chars().count() <= MAX_MESSAGE_CHARS
            }
            // The permission can still be granted from outside.
            Answer::Nobody => !self.awaits_access(),
        }
    }
}
