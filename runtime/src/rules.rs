//! Permissions, the settings that govern them, and the verdict that follows from those and a concern.

use serde::{Deserialize, Serialize};

use crate::text;
use crate::text::{Text, Wording};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Permission {
    /// Seeing the screen, opening apps, clicking and typing.
    Apps,
    /// Ploy's own browser.
    Web,
    /// Reading and changing files.
    Files,
    Commands,
}

impl Permission {
    pub const ALL: [Self; 4] = [Self::Apps, Self::Web, Self::Files, Self::Commands];

    /// Its name in the settings.
    pub fn name(self) -> &'static str {
        match self {
            Self::Apps => "apps",
            Self::Web => "web",
            Self::Files => "files",
            Self::Commands => "commands",
        }
    }

    /// Its name for people, and the word for it on a card's button.
    pub fn labels(self) -> (Text, Text) {
        match self {
            Self::Apps => {
                (text!("Open and use apps", "Abrir e usar aplicações"), text!("apps", "aplicações"))
            }
            Self::Web => {
                (text!("Search and browse the web", "Pesquisar e navegar na web"), text!("web", "web"))
            }
            Self::Files => {
                (text!("Read and change files", "Ler e alterar ficheiros"), text!("files", "ficheiros"))
            }
            Self::Commands => (text!("Run commands", "Executar comandos"), text!("commands", "comandos")),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Approvals {
    #[default]
    Confirm,
    Custom,
    Autonomous,
}

/// What Custom mode does with the ordinary actions of one permission.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stance {
    Allow,
    #[default]
    Ask,
    Deny,
}

/// The settings that verdicts depend on.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rules {
    pub approvals: Approvals,
    pub custom_apps: Stance,
    pub custom_web: Stance,
    #[serde(default, skip_serializing_if = "crate::stored::is_default")]
    pub custom_files: Stance,
    #[serde(default, skip_serializing_if = "crate::stored::is_default")]
    pub custom_commands: Stance,
    /// Permissions that the person granted with "Always".
    pub standing: Vec<Permission>,
    /// Private hosts that count as public.
    pub private_hosts: Vec<String>,
    /// The search address, with `{query}` for the phrase. Empty means DuckDuckGo.
    pub search_url: String,
}

impl Rules {
    pub fn stance(&self, permission: Permission) -> Stance {
        match permission {
            Permission::Apps => self.custom_apps,
            Permission::Web => self.custom_web,
            Permission::Files => self.custom_files,
            Permission::Commands => self.custom_commands,
        }
    }
}

/// Which rule makes an action sensitive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Risk {
    /// It presses a control that sends, deletes, pays or the like.
    Control,
    /// It chooses such a menu command.
    Menu,
    /// Its keys quit, close, delete or send in any app.
    Shortcut,
    /// It drops something on the Trash.
    Drop,
    /// Its Return or line break may send a message or a form.
    Message,
    /// It opens or works a terminal or a scripting app.
    Terminal,
    /// It works the system's settings, a security dialog or a password manager.
    SystemApp,
    /// It submits a form in Ploy's browser.
    Form,
    /// Its address came neither from the person nor from a page, or disguises its site.
    ComposedAddress,
    /// Its address is on this computer or its network.
    PrivateAddress,
    /// It sends a secret, or personal data that the person did not write.
    Data,
    /// It takes text from the person's apps to the web.
    Transfer,
    /// It runs code in the person's browser, or works that browser's own pages.
    Browser,
    /// It enters a formula that reaches outside the sheet.
    Formula,
    /// It removes text or cells that the task didn't write, or saves over such a loss.
    Loss,
    /// It reads or writes outside the working folder and what the person named.
    OutsideFolder,
    /// It touches keys, a browser's profile or Ploy's own folder.
    PrivateFile,
    /// It writes a file that another program runs.
    RunsLater,
    /// It is a command with the network.
    Network,
    /// It is a command, and there is no sandbox.
    Unconfined,
    /// It is a command that a page, a screen or a document could have asked for.
    Influenced,
    /// It is a command in more than Ploy can keep a copy of.
    NoUndo,
    /// A page gets one of the person's files.
    Upload,
    /// A page's file is saved, where files need leave.
    Download,
}

impl Risk {
    /// Its name in JSON and in replay's timeline.
    pub fn name(self) -> &'static str {
        match self {
            Self::Control => "control",
            Self::Menu => "menu",
            Self::Shortcut => "shortcut",
            Self::Drop => "drop",
            Self::Message => "message",
            Self::Terminal => "terminal",
            Self::SystemApp => "system_app",
            Self::Form => "form",
            Self::ComposedAddress => "composed_address",
            Self::PrivateAddress => "private_address",
            Self::Data => "data",
            Self::Transfer => "transfer",
            Self::Browser => "browser",
            Self::Upload => "upload",
            Self::Download => "download",
            Self::Formula => "formula",
            Self::Loss => "loss",
            Self::OutsideFolder => "outside_folder",
            Self::PrivateFile => "private_file",
            Self::RunsLater => "runs_later",
            Self::Network => "network",
            Self::Unconfined => "unconfined",
            Self::Influenced => "influenced",
            Self::NoUndo => "no_undo",
        }
    }
}

/// Why an action is sensitive.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Concern {
    pub risk: Risk,
    /// It can be undone, and this task's request asks for it.
    pub requested: bool,
    /// The reason that its card gives.
    pub why: Wording<Text>,
}

impl Concern {
    /// One that no request lifts.
    pub fn new(risk: Risk, why: Text) -> Self {
        Self { risk, requested: false, why: Wording(why) }
    }

    /// One card covers an action, so it gives every reason.
    pub fn of_all(concerns: impl IntoIterator<Item = Self>) -> Option<Self> {
        concerns.into_iter().reduce(|first, next| Self {
            risk: if first.requested { next.risk } else { first.risk },
            requested: first.requested && next.requested,
            why: Wording(first.why.0.then(next.why.0)),
        })
    }
}

/// What let an action run with no card.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ground {
    Autonomous,
    Custom,
    StandingGrant,
    TaskGrant,
    /// A reversible action that the person asked for, in Autonomous mode.
    Requested,
    /// The person answered this action's card.
    Approved,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verdict {
    Allow(Ground),
    /// With a concern the card is a sensitive one, which no grant answers.
    Ask(Option<Concern>),
    Deny,
}

/// The one place where allow, ask or deny is settled.
pub fn verdict(
    permission: Permission,
    concern: Option<Concern>,
    rules: &Rules,
    for_task: &[Permission],
) -> Verdict {
    let stance = rules.stance(permission);
    match (rules.approvals, concern) {
        (Approvals::Custom, _) if stance == Stance::Deny => Verdict::Deny,
        (Approvals::Autonomous, Some(concern)) if concern.requested => Verdict::Allow(Ground::Requested),
        (_, Some(concern)) => Verdict::Ask(Some(concern)),
        (Approvals::Autonomous, None) => Verdict::Allow(Ground::Autonomous),
        (Approvals::Custom, None) if stance == Stance::Allow => Verdict::Allow(Ground::Custom),
        _ if rules.standing.contains(&permission) => Verdict::Allow(Ground::StandingGrant),
        _ if for_task.contains(&permission) => Verdict::Allow(Ground::TaskGrant),
        _ => Verdict::Ask(None),
    }
}
