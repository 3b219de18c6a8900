//! The modes, and the reasons for choosing one.

use serde::{Deserialize, Serialize};

use crate::text;
use crate::text::Text;
use crate::tools::Families;

/// How people, options and routing name a set of tool families. A task holds the set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mode {
    #[default]
    Chat,
    Computer,
    Search,
    Both,
    Code,
}

impl Mode {
    /// Its name in options and in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Chat => "chat",
            Self::Computer => "computer",
            Self::Search => "search",
            Self::Both => "both",
            Self::Code => "code",
        }
    }

    /// Its name for people.
    pub fn label(self) -> Text {
        match self {
            Self::Chat => text!("Chat", "Conversa"),
            Self::Computer => text!("Computer", "Computador"),
            Self::Search => text!("Search", "Pesquisa"),
            Self::Both => text!("Computer and search", "Computador e pesquisa"),
            Self::Code => text!("Code", "Código"),
        }
    }

    /// The tools that a task in this mode starts with.
    pub fn families(self) -> Families {
        match self {
            Self::Chat => Families::empty(),
            Self::Computer => Families::APPS | Families::PERSON,
            Self::Search => Families::WEB | Families::PERSON,
            Self::Both => Families::APPS | Families::WEB | Families::PERSON,
            Self::Code => Families::FILES | Families::COMMANDS | Families::PERSON,
        }
    }

    /// The name that people know a set of tools by.
    pub fn of(families: Families) -> Self {
        match (families.uses_apps(), families.uses_web()) {
            (false, false) if families.intersects(Families::FILES | Families::COMMANDS) => Self::Code,
            (false, false) => Self::Chat,
            (true, false) => Self::Computer,
            (false, true) => Self::Search,
            (true, true) => Self::Both,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reason {
    #[default]
    NeedsNoTools,
    /// The person set the mode.
    Chosen,
    WebAndApp,
    UsesApp,
    UsesOwnBrowser,
    ActsOnScreen,
    AsksForWeb,
    HoldsAddress,
    NeedsCurrentFacts,
    MakesSomething,
    Continues,
    /// The first guess lacked a set of tools.
    ModelNeeds,
    WorksOnFiles,
    WebAndFiles,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Route {
    pub mode: Mode,
    pub reason: Reason,
    /// The file tools come with those of the mode.
    #[serde(default, skip_serializing_if = "crate::stored::is_default")]
    pub and_files: bool,
}

impl Route {
    /// A mode that the person set, whatever the request says.
    pub fn chosen(mode: Mode) -> Self {
        Self { mode, reason: Reason::Chosen, and_files: false }
    }

    pub fn families(&self) -> Families {
        self.mode.families() | if self.and_files { Families::FILES } else { Families::empty() }
    }

    /// The mode and why, in one line.
    pub fn describe(&self) -> Text {
        let why = match self.reason {
            Reason::NeedsNoTools => {
                text!("it needs no app and no web page", "não precisa de aplicações nem da web")
            }
            Reason::Chosen => text!("you chose this mode", "escolheste este modo"),
            Reason::WebAndApp => text!("it needs the web and an app", "precisa da web e de uma aplicação"),
            Reason::UsesApp => {
                text!("it asks to open or use an app", "pede para abrir ou usar uma aplicação")
            }
            Reason::UsesOwnBrowser => {
                text!("it asks to work in your own browser", "pede para trabalhar no teu navegador")
            }
            Reason::ActsOnScreen => text!("it is about something on the screen", "refere-se a algo no ecrã"),
            Reason::AsksForWeb => text!("it asks for a search", "pede uma pesquisa"),
            Reason::HoldsAddress => text!("it holds a web address", "contém um endereço da web"),
            Reason::NeedsCurrentFacts => text!("it needs current information", "precisa de informação atual"),
            Reason::MakesSomething => {
                text!("it asks to create or fix something", "pede para criar ou corrigir algo")
            }
            Reason::ModelNeeds => {
                text!(
                    "the model found that it needs these tools",
                    "o modelo viu que precisa destas ferramentas"
                )
            }
            Reason::WorksOnFiles => {
                text!("it is about files or programs", "refere-se a ficheiros ou programas")
            }
            Reason::WebAndFiles => {
                text!("it needs the web and your files", "precisa da web e dos teus ficheiros")
            }
            Reason::Continues => text!("it continues the conversation", "continua a conversa"),
        };
        text!("{mode}: {why}", "{mode}: {why}", mode = self.mode.label(), why = why)
    }
}
