//! What a model that calls tools for itself gets beside the conversation, wherever it runs.

use crate::apps::{App, Catalogue};
use crate::model::{Prompt, Turn, Utterance};
use crate::route::Mode;
use crate::tools::{Families, RawCall, Spec, about, specs};
use crate::words::{clip, quote};

/// The tools with which work in each family starts. Calling one adds its family to the task.
const OPENERS: [&str; 5] = ["observe", "open_app", "web_search", "open_page", "list_files"];

impl Prompt {
    /// The mode is a guess, and nothing has been read yet that could talk the model into wanting more.
    fn may_add_tools(&self) -> bool {
        self.may_gain_tools && !self.turns.iter().any(|turn| matches!(**turn, Turn::Call(_)))
    }

    /// The task's tools, and the openers of those that it may still gain.
    pub fn tools(&self, vision: bool) -> Vec<Spec> {
        let mut tools = specs(self.families, vision);
        let is_new = |it: &Spec| OPENERS.contains(&it.name) && tools.iter().all(|held| held.name != it.name);
        let openers: Vec<_> = specs(Families::OFFERED, vision).into_iter().filter(is_new).collect();
        tools.extend(openers.into_iter().filter(|_| self.may_add_tools()));
        tools
    }

    /// The tools that the task lacks for these calls, if it may gain them.
    pub fn needs(&self, calls: &[RawCall]) -> Option<Mode> {
        let openers =
            calls.iter().filter(|call| self.may_add_tools() && OPENERS.contains(&call.name.as_str()));
        let wanted: Families = openers.filter_map(|call| Some(about(&call.name)?.family.id())).collect();
        (!self.families.contains(wanted)).then(|| Mode::of(wanted))
    }

    /// Today's date, the folders, and the app that the request came from, or else the one in front while the model may
    /// still choose to work in it.
    pub fn circumstances(&self, front: impl FnOnce() -> Option<App>) -> String {
        let name = |app: &App| quote(&clip(&app.name, 60));
        let front = match &self.scope.called_from {
            Some(app) => Some(format!(
                " The person asks from the app {}, where \"this\" means what is selected, or else its window.",
                name(app)
            )),
            None if self.may_add_tools() && !self.families.uses_apps() => {
                front().map(|app| format!(" The app in front is {}.", name(&app)))
            }
            None => None,
        };
        let listed = |what: &str, paths: &[String]| {
            let paths: Vec<_> = paths.iter().map(|it| quote(it)).collect();
            if paths.is_empty() { String::new() } else { format!(" {what} {}.", paths.join(", ")) }
        };
        let folders = self.families.uses_files().then(|| {
            listed("The working folder is", std::slice::from_ref(&self.scope.working))
                + &listed("The person also named", &self.scope.named)
                + &listed("They attached", &self.scope.attached)
        });
        format!("Today is {}.{}{}", self.today, front.unwrap_or_default(), folders.unwrap_or_default())
    }

    /// A request that was routed to the apps, and names none, is about the window in front. So a look at it comes
    /// before the model is asked, and so does a reading of each attachment.
    pub fn first_look(&self, catalogue: &Catalogue) -> Option<Utterance> {
        let Turn::Person(request) = &**self.turns.last().filter(|_| self.steered == 0)? else { return None };
        if !self.attached.is_empty() {
            let calls = self
                .attached
                .iter()
                .map(|path| RawCall::new("read_file", serde_json::json!({ "path": path })));
            return Some(Utterance { calls: calls.collect(), ..Utterance::default() });
        }
        let is_due = self.may_gain_tools
            && self.families == Mode::Computer.families()
            && self.screen.is_none()
            && catalogue.mentions(request, self.lang).is_empty();
        is_due.then(|| Utterance {
            calls: vec![RawCall::new("observe", serde_json::json!({}))],
            ..Utterance::default()
        })
    }
}
