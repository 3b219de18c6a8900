//! What the app tools share.

use serde_json::{Value, json};

use super::{aim, cell_errors, describe, effects, inverse, rerun};
use crate::action::{Action, Outcome};
use crate::gate::Permission;
use crate::screen::diff::Change;
use crate::screen::readback::ReadBack;
use crate::screen::{Element, Observation};
use crate::text::Text;
use crate::tools::{
    CallProgress, Context, Details, Done, Effect, Families, Family, Found, Inverse, Misfit, Next, OnScreen,
    Present, Recorded, Report,
};

const INSTRUCTIONS: &str = "You operate the person's apps with tools, one call at a time. Start with open_app, or with \
    observe for the window in front. Each result says what changed and lists the window's elements by \
    number; a number refers to the latest list. Edit text that is there with replace_text, and format it with select_text and then a command. \
    Prefer menus and shortcuts, and use click_at only as a last \
    resort. Never use another app in place of the one that was asked for. Never type passwords or payment \
    details: at a login, a CAPTCHA or a payment, use ask_person to say which step is the person's. If a \
    call is refused, don't try to reach the same effect another way. A text such as [secret:…] stands for a \
    hidden value: pass it on as it is. When you have finished, or can't go on, reply with no call, saying \
    briefly and truthfully what was done and what was not.";

pub struct Apps;

impl Family for Apps {
    fn id(&self) -> Families {
        Families::APPS
    }

    fn permission(&self) -> Option<Permission> {
        Some(Permission::Apps)
    }

    fn instructions(&self) -> Option<&'static str> {
        Some(INSTRUCTIONS)
    }

    fn first_look(&self, context: &Context) -> Option<Action> {
        Some(Action::Look(context.look(false)))
    }

    fn listed<'a>(&self, context: &Context<'a>) -> &'a [Element] {
        context.desktop.basis.as_ref().map_or(&[], |screen| &screen.elements)
    }

    fn describe(&self, action: &Action) -> Text {
        describe::describe(action)
    }

    fn details(&self, action: &Action, screen: Option<&Observation>) -> Details {
        describe::details(action, screen)
    }

    fn same_target(&self, asked: OnScreen, now: OnScreen, is_sensitive: bool) -> bool {
        describe::same_target(asked, now, is_sensitive)
    }

    fn decline(&self, context: &Context, why: Text) -> Report {
        aim::decline(context, Outcome::Failed, why)
    }

    fn check(&self, context: &Context, action: &Action, found: Found) -> Next {
        cell_errors::check(context, action, found)
    }

    fn effect(
        &self,
        progress: &CallProgress,
        outcome: Outcome,
        changes: &[Change],
        read: Option<&ReadBack>,
    ) -> Effect {
        effects::effect(progress, outcome, changes, read)
    }

    fn inverse(&self, done: &Done) -> Inverse {
        inverse::inverse(done)
    }

    fn refit(&self, then: &Recorded, now: &Present) -> Result<Value, Misfit> {
        rerun::on_screen(then, now, |_, targets| json!({ "element": targets.first() }))
    }
}
