//! The options that ask what other settings would have changed.

use clap::ValueEnum;
use ploy_actors::home::Home;
use ploy_actors::settings::Settings;
use ploy_runtime::gate::{Approvals, Rules, Stance};
use ploy_runtime::text;
use ploy_runtime::text::Fault;

use crate::context::help;

#[derive(Clone, Copy, ValueEnum)]
enum ApprovalsName {
    Confirm,
    Custom,
    Autonomous,
}

#[derive(Clone, Copy, ValueEnum)]
enum StanceName {
    Allow,
    Ask,
    Deny,
}

#[derive(clap::Args)]
#[command(next_help_heading = &*help(text!(
    "Find the first verdict that other settings would change",
    "Encontrar o primeiro veredicto que outras definições mudariam"
)).leak())]
pub struct OtherSettings {
    #[arg(long, help = help(text!("With your settings and grants as they are now", "Com as tuas definições e concessões atuais")))]
    current_settings: bool,
    #[arg(long, ignore_case = true, help = help(text!("In this approval mode", "Neste modo de aprovação")))]
    approvals: Option<ApprovalsName>,
    #[arg(long, ignore_case = true, help = help(text!("In custom mode, with this for apps", "No modo personalizado, com isto para as aplicações")))]
    apps: Option<StanceName>,
    #[arg(long, ignore_case = true, help = help(text!("In custom mode, with this for the web", "No modo personalizado, com isto para a web")))]
    web: Option<StanceName>,
    #[arg(long, ignore_case = true, help = help(text!("In custom mode, with this for files", "No modo personalizado, com isto para os ficheiros")))]
    files: Option<StanceName>,
    #[arg(long, ignore_case = true, help = help(text!("In custom mode, with this for commands", "No modo personalizado, com isto para os comandos")))]
    commands: Option<StanceName>,
    #[arg(long, help = help(text!("With no standing grants", "Sem concessões permanentes")))]
    no_grants: bool,
}

impl OtherSettings {
    /// What to do to the recorded settings, if anything was asked.
    pub fn change(self) -> Result<Option<impl Fn(&mut Rules)>, Fault> {
        let current = || Settings::load(Home::locate()?.path()).map(|settings| settings.rules());
        let current = self.current_settings.then(current).transpose()?;
        let custom = self.apps.or(self.web).or(self.files).or(self.commands).map(|_| ApprovalsName::Custom);
        let approvals = self.approvals.or(custom).map(|name| match name {
            ApprovalsName::Confirm => Approvals::Confirm,
            ApprovalsName::Custom => Approvals::Custom,
            ApprovalsName::Autonomous => Approvals::Autonomous,
        });
        let [apps, web, files, commands] = [self.apps, self.web, self.files, self.commands].map(|name| {
            name.map(|name| match name {
                StanceName::Allow => Stance::Allow,
                StanceName::Ask => Stance::Ask,
                StanceName::Deny => Stance::Deny,
            })
        });
        let is_asked = current.is_some() || approvals.is_some() || self.no_grants;
        Ok(is_asked.then_some(move |rules: &mut Rules| {
            if let Some(current) = &current {
                // Another search engine is another action, not another verdict.
                *rules = Rules { search_url: std::mem::take(&mut rules.search_url), ..current.clone() };
            }
            rules.approvals = approvals.unwrap_or(rules.approvals);
            rules.custom_apps = apps.unwrap_or(rules.custom_apps);
            rules.custom_web = web.unwrap_or(rules.custom_web);
            rules.custom_files = files.unwrap_or(rules.custom_files);
            rules.custom_commands = commands.unwrap_or(rules.custom_commands);
            rules.standing.retain(|_| !self.no_grants);
        }))
    }
}
