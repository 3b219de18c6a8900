//! What a tool may know: the conversation's window and page, the rules, and how far its call has got.

use std::sync::Arc;

use super::Families;
use crate::action::{Action, Performed};
use crate::apps::App;
use crate::files::Work;
use crate::gate::history::GateContext;
use crate::gate::{Concern, Permission, Verdict, verdict};
use crate::model::Data;
use crate::screen::sheet::Cells;
use crate::screen::{Look, Observation, RunningApp, Subject, WhichWindow};
use crate::web::{Browsing, Navigation, Page, PageAction};

/// What a conversation knows of the desktop.
#[derive(Clone, Debug, Default)]
pub struct Desktop {
    /// The app that the conversation works in.
    pub app: Option<RunningApp>,
    /// Until there is one, the app that the person called Ploy from. They may have left it since.
    pub called_from: Option<RunningApp>,
    pub latest: Option<Arc<Observation>>,
    /// The latest list that the model got.
    pub shown: Option<Arc<Observation>>,
    /// That list's window was asked for by its title.
    pub pinned: bool,
    /// The list that the model had when it wrote its calls.
    pub basis: Option<Arc<Observation>>,
}

/// How far the call in hand has got.
#[derive(Clone, Debug, Default)]
pub struct CallProgress {
    pub chosen_app: Option<App>,
    pub judged: Option<Action>,
    pub concern: Option<Concern>,
    pub approved: bool,
    pub started: Option<Action>,
    /// The screen and the page just before it started.
    pub before: Option<Arc<Observation>>,
    pub page_before: Option<Arc<Page>>,
    /// A navigation that it led to and that waits to be judged, and the page that made it.
    pub held: Option<(Navigation, Option<String>)>,
    pub performed: Option<Performed>,
    /// The person's answer, if it is a question.
    pub answer: Option<String>,
    pub data: Data,
    /// What the cells that it will type in held, if it read them first.
    pub former_cells: Option<Arc<Cells>>,
}

impl CallProgress {
    /// What the call changed or would have changed. A press keeps its name when a navigation follows from it.
    pub fn attempted(&self) -> Option<&Action> {
        let is_press = |action: &&Action| matches!(action, Action::Web(operation) if matches!(operation.act, PageAction::Click(_) | PageAction::Type { .. }));
        self.started.as_ref().filter(is_press).or(self.judged.as_ref()).filter(|action| action.has_effect())
    }
}

pub struct Context<'a> {
    pub gate: GateContext<'a>,
    /// The permissions granted for this task alone.
    pub grants: &'a [Permission],
    pub families: Families,
    /// The date on which the task was asked for.
    pub today: &'a str,
    pub desktop: &'a Desktop,
    pub web: &'a Browsing,
    pub files: &'a Work,
    pub progress: &'a CallProgress,
    /// The conversation has read a screen, a page, a search result, a file or a command's output.
    pub third_party: bool,
    /// The same, leaving out the folder's own plain files and the output of commands.
    pub has_read_foreign: bool,
    /// The model takes pictures, and wants the closed menus.
    pub vision: bool,
    pub menus: bool,
    /// The latest observation has only just come.
    pub has_looked: bool,
    /// The task ends with this call.
    pub is_stopping: bool,
    pub is_undoing: bool,
}

impl Context<'_> {
    pub fn verdict(&self, permission: Permission, concern: Option<Concern>) -> Verdict {
        verdict(permission, concern, self.gate.rules, self.grants)
    }

    pub fn denies(&self, permission: Permission) -> bool {
        self.verdict(permission, None) == Verdict::Deny
    }

    /// A look at the conversation's app, or at the front one. Only what the model gets has a picture.
    pub fn look(&self, for_model: bool) -> Look {
        let desktop = self.desktop;
        let pinned = desktop.shown.iter().filter(|_| desktop.pinned).find_map(|shown| shown.window.as_ref());
        Look {
            subject: desktop
                .app
                .as_ref()
                .or(desktop.called_from.as_ref())
                .cloned()
                .map_or(Subject::Front, Subject::Running),
            window: pinned.map_or(WhichWindow::Topmost, |window| WhichWindow::Same(window.id)),
            menus: self.menus && for_model,
            picture: self.vision && for_model,
            find: None,
            hovered: None,
        }
    }

    /// After a pause Ploy looks again, unasked, at an app that it was already let into.
    pub fn look_again(&self) -> Option<Look> {
        (self.families.uses_apps() && self.desktop.app.is_some() && !self.denies(Permission::Apps))
            .then(|| self.look(true))
    }
}
