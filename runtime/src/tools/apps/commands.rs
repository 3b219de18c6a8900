//! Finding a command among an app's menus and toolbars.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::family::Apps;
use crate::action::Action;
use crate::ids::Platform;
use crate::screen::commands::{Command, commands, rank};
use crate::screen::list::{self, hindrance};
use crate::screen::menu::same_title;
use crate::screen::{Flags, Look, Observation, Role, Visibility};
use crate::text::Fault;
use crate::tools::{
    About, Context, Family, Found, Goal, Kind, Misfit, Next, Present, Recorded, Report, Tool, View, from_json,
};
use crate::words::{clip, quote};
use crate::{fault, marking, text};

const MAX_FOUND: usize = 8;
/// A command that scores less than this share of the best is noise.
const LEAST_SHARE: f32 = 0.4;
const MAX_CHARS: usize = 160;
const MAX_MENUS_NAMED: usize = 20;

/// Search all of the app's menu and toolbar commands. Use it instead of guessing a menu's path.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct FindCommand {
    /// A few words, in the app's language
    #[schemars(length(max = 200))]
    pub query: String,
}

impl Tool for FindCommand {
    const ABOUT: About =
        About::new("find_command", &Apps, Kind::Look, ["Find a command", "Procurar um comando"]);

    fn parse(arguments: Value, _: Platform) -> Result<Self, Fault> {
        Some(from_json(arguments)?).filter(|it: &Self| it.query.contains(char::is_alphanumeric)).ok_or_else(
            || {
                fault!(
                    "The query has no words. Say what the command does, such as \"sort\".",
                    "A procura não tem palavras. Diz o que o comando faz, como \"ordenar\"."
                )
            },
        )
    }

    fn resolve(&self, context: &Context, _: Found) -> Result<Next, Fault> {
        Ok(Action::Look(Look { menus: true, ..context.look(false) }).into())
    }

    fn check(&self, context: &Context, action: &Action, found: Found) -> Next {
        let Found::Screen(now) = found else { return Apps.check(context, action, found) };
        if let Some(why) = hindrance(now.visibility).filter(|_| now.visibility != Visibility::PagesHidden) {
            return Report::failed(why).into();
        }
        let all = commands(now);
        let ranked = rank(&self.query, &all);
        let least = ranked.first().map_or(0.0, |best| best.score * LEAST_SHARE);
        let best = ranked.iter().take(MAX_FOUND).filter(|it| it.score >= least);
        let mut lines: Vec<String> = best.map(|it| line(it.command, now)).collect();

        let (count, total) = (lines.len(), all.len());
        let mut report = Report::done(text!("{count} of {total} commands", "{count} de {total} comandos"));
        if count == 0 {
            report = report.advising("Nothing matches. Try other words, in the app's language.");
        }
        let unread = unread_menus(now);
        if !unread.is_empty() {
            lines.push(format!("Not searched: {}", unread.join(", ")));
            report = report.advising("This app fills some menus only as they open: click one to list it.");
        } else if now.menus.is_empty() {
            report = report.advising(
                "This app describes no closed menus, so only its buttons were searched. Click its menu button to list the rest.",
            );
        }
        if now.modal {
            report =
                report.advising("A dialog is open, and blocks the window's commands until it is closed.");
        }
        if lines.is_empty() {
            return report.into();
        }
        // The last list's numbers still hold. With no list of this window, this look is what they refer to.
        let window = |screen: &Observation| screen.window.as_ref().map(|window| window.id);
        let text = marking::wrap(&lines.join("\n"));
        match context.desktop.shown.as_deref().is_some_and(|shown| window(shown) == window(now)) {
            true => report.quoting(text).into(),
            false => report.showing(View::List { text, pinned: false }).into(),
        }
    }

    fn goal<'a>(&'a self, _: &Context<'a>) -> Goal<'a> {
        Goal::named(&Self::ABOUT, &self.query)
    }

    fn refit(&self, _: &Recorded, _: &Present) -> Result<Value, Misfit> {
        Ok(Value::Null)
    }

    fn turns_elsewhere(&self) -> bool {
        true
    }
}

/// How to give a command, its state, its shortcut and what it does.
fn line(command: Command, screen: &Observation) -> String {
    let (mut line, can_be_checked) = match command {
        Command::Menu(command) => {
            let path: Vec<_> = command.path.iter().map(|title| quote(&clip(title, MAX_CHARS))).collect();
            (format!("- menu [{}]", path.join(", ")), command.checkable)
        }
        Command::Control(number, element) => {
            (format!("- element {number}, {}", list::name(element)), element.role == Role::Checkbox)
        }
    };
    let namesake = || match command {
        Command::Menu(_) => None,
        Command::Control(..) => {
            let mut menus = screen.menus.iter().map(Command::Menu);
            menus.find(|it| same_title(it.title(), command.title()))?.shortcut()
        }
    };
    let is_checked = command.flags().contains(Flags::CHECKED);
    let remarks = [
        command.flags().contains(Flags::DISABLED).then(|| "disabled".to_owned()),
        (is_checked || can_be_checked).then(|| if is_checked { "checked" } else { "unchecked" }.to_owned()),
        command.shortcut().or_else(namesake).map(|keys| keys.to_string()),
    ];
    let remarks: Vec<_> = remarks.into_iter().flatten().collect();
    if !remarks.is_empty() {
        line += &format!(" ({})", remarks.join(", "));
    }
    if !command.description().is_empty() {
        line += &format!(": {}", quote(&clip(command.description(), MAX_CHARS)));
    }
    line
}

/// The titles in the menu bar that have no commands while they are closed.
fn unread_menus(screen: &Observation) -> Vec<String> {
    let elsewhere = Flags::IN_POPUP | Flags::IN_PAGE | Flags::EXPANDED;
    let titles = screen.elements.iter().filter(|it| it.role == Role::Menu && !it.flags.intersects(elsewhere));
    let is_read =
        |title: &str| screen.menus.iter().any(|it| it.path.first().is_some_and(|top| same_title(top, title)));
    titles
        .filter(|it| !is_read(&it.label))
        .take(MAX_MENUS_NAMED)
        .map(|it| quote(&clip(&it.label, MAX_CHARS)))
        .collect()
}
