//! The person's settings and standing grants, kept in a TOML file that they may edit.

mod file;
mod keys;
pub mod server_key;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::path::Path;

use ploy_runtime::apps::name_key;
use ploy_runtime::gate::{Approvals, Permission, Rules, Stance};
use ploy_runtime::text::{Fault, Lang};
use serde_json::Value;

pub use self::file::{Change, SettingsFile};
pub use self::keys::{Entry, UnknownKey};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Settings {
    /// `None` follows the system.
    pub language: Option<Lang>,
    pub approvals: Approvals,
    pub custom_apps: Stance,
    pub custom_web: Stance,
    pub custom_files: Stance,
    pub custom_commands: Stance,
    /// Permissions that the person granted with "Always".
    pub standing: Vec<Permission>,
    /// As `--model` names it. The default is `auto`.
    pub model: String,
    /// Which of a server's models.
    pub model_name: Option<String>,
    /// Whether the app gives that model pictures.
    pub vision: bool,
    /// With `{query}` for the phrase. Empty means DuckDuckGo.
    pub search_url: String,
    pub private_hosts: Vec<String>,
    /// The app's working folder.
    pub folder: Option<String>,
    /// Whether the app takes its key from every other.
    pub shortcut: bool,
    /// Remember which app the person chose for a name, and which command for a wish.
    pub learning: bool,
    pub keep_screenshots: bool,
    /// `None` keeps tasks for ever.
    pub retention_days: Option<u32>,
    /// App ids and commands, by the key of what they were chosen for.
    remembered: BTreeMap<String, String>,
}

impl Default for Settings {
    fn default() -> Self {
        SettingsFile::default().settings()
    }
}

impl Settings {
    /// A missing file gives the defaults.
    pub fn load(home: &Path) -> Result<Self, Fault> {
        Ok(SettingsFile::read(home)?.settings())
    }

    /// What verdicts depend on. `PLOY_SEARCH_URL` replaces the search address, and
    /// `PLOY_PRIVATE_HOSTS` adds to the private hosts.
    pub fn rules(&self) -> Rules {
        let variable = |name| std::env::var(name).unwrap_or_default();
        self.rules_with(variable("PLOY_SEARCH_URL").trim(), &variable("PLOY_PRIVATE_HOSTS"))
    }

    /// The same, with an approval mode that overrides the stored one.
    pub(crate) fn rules_under(&self, approvals: Option<Approvals>) -> Rules {
        Rules { approvals: approvals.unwrap_or(self.approvals), ..self.rules() }
    }

    fn rules_with(&self, search_url: &str, private_hosts: &str) -> Rules {
        Rules {
            approvals: self.approvals,
            custom_apps: self.custom_apps,
            custom_web: self.custom_web,
            custom_files: self.custom_files,
            custom_commands: self.custom_commands,
            standing: self.standing.clone(),
            private_hosts: self
                .private_hosts
                .iter()
                .cloned()
                .chain(keys::split_hosts(private_hosts))
                .collect(),
            search_url: if search_url.is_empty() { &self.search_url } else { search_url }.to_owned(),
        }
    }

    /// What the person last chose for this name, while learning is on.
    pub fn remembered(&self, name: &str) -> Option<&str> {
        self.remembered.get(&name_key(name)).filter(|_| self.learning).map(String::as_str)
    }

    fn set(home: &Path, key: &str, value: &str) -> Result<(), Fault> {
        SettingsFile::apply(home, &Change::new(key, value)?).map(drop)
    }

    pub fn grant(home: &Path, permission: Permission) -> Result<(), Fault> {
        Self::set(home, &grant_key(permission), "true")
    }

    /// Notes the person's choice, unless learning is off.
    pub fn remember(home: &Path, name: &str, choice: &str) -> Result<(), Fault> {
        if Self::load(home)?.learning && !name_key(name).is_empty() {
            Self::set(home, &format!("{}.{name}", keys::REMEMBERED), choice)?;
        }
        Ok(())
    }
}

fn grant_key(permission: Permission) -> String {
    format!("grants.{}", permission.name())
}

impl SettingsFile {
    pub fn settings(&self) -> Settings {
        let value = |key: &str| self.get(key).map(|entry| entry.value).unwrap_or_default();
        let text = |key| value(key).as_str().unwrap_or_default().to_owned();
        let stance = |key| match text(key).as_str() {
            "allow" => Stance::Allow,
            "deny" => Stance::Deny,
            _ => Stance::Ask,
        };
        Settings {
            language: Lang::from_tag(&text("language")),
            approvals: match text("approvals").as_str() {
                "custom" => Approvals::Custom,
                "autonomous" => Approvals::Autonomous,
                _ => Approvals::Confirm,
            },
            custom_apps: stance("custom.apps"),
            custom_web: stance("custom.web"),
            custom_files: stance("custom.files"),
            custom_commands: stance("custom.commands"),
            folder: Some(text("folder")).filter(|path| !path.is_empty()),
            standing: Permission::ALL
                .into_iter()
                .filter(|&permission| value(&grant_key(permission)) == Value::Bool(true))
                .collect(),
            model: text("model"),
            model_name: Some(text("model_name")).filter(|name| !name.is_empty()),
            vision: value("vision") == Value::Bool(true),
            search_url: text("search_url"),
            private_hosts: serde_json::from_value(value("private_hosts")).unwrap_or_default(),
            shortcut: value("shortcut") == Value::Bool(true),
            learning: value("learning") == Value::Bool(true),
            keep_screenshots: value("keep_screenshots") == Value::Bool(true),
            retention_days: serde_json::from_value(value("retention_days")).ok().filter(|&days| days > 0),
            remembered: self.remembered.clone(),
        }
    }
}
