//! What the web tools share.

use serde_json::Value;

use super::{aim, describe, effects, rerun};
use crate::action::{Action, Outcome};
use crate::gate::Permission;
use crate::model::Data;
use crate::screen::diff::Change;
use crate::screen::readback::ReadBack;
use crate::screen::{Element, Observation, Role};
use crate::text::Text;
use crate::tools::{
    CallProgress, Context, Details, Effect, Families, Family, Found, Misfit, Next, Present, Recorded, Report,
    View,
};
use crate::web::reading::Part;
use crate::web::{Kind, PageAction};

const INSTRUCTIONS: &str = "You research the web in Ploy's own browser, one call at a time. Search first, unless you were \
    given an address; then open and read the two to four best results. On a listing of products, homes or flights, \
    read the real items and their prices. Open links exactly as they were shown, and never make up an address. \
    Reject cookie banners or read past them. Never type passwords or payment details: at a login, a CAPTCHA or a \
    payment, say which step is the person's. This browser has none of their logins, so at a login suggest that \
    they name their own browser. If a call is refused, don't try to reach the same effect another way. To answer, \
    reply with no call. Give the address of the page for each fact, keep your own conclusions apart from what the \
    sources say, and say when something may be out of date. If the pages don't answer the question, say so.";

pub struct Web;

impl Family for Web {
    fn id(&self) -> Families {
        Families::WEB
    }

    fn permission(&self) -> Option<Permission> {
        Some(Permission::Web)
    }

    fn instructions(&self) -> Option<&'static str> {
        Some(INSTRUCTIONS)
    }

    fn first_look(&self, _: &Context) -> Option<Action> {
        Some(Action::Recall)
    }

    fn look_again(&self, context: &Context) -> Option<Next> {
        let may_read = context.families.uses_web() && !context.denies(Permission::Web);
        let page = context.web.shown.as_ref().filter(|page| may_read && page.kind == Kind::Html);
        page.map(|page| aim::look_at(context, &page.url)).or_else(|| context.look_again().map(Next::Look))
    }

    fn listed<'a>(&self, context: &Context<'a>) -> &'a [Element] {
        context.web.basis.as_ref().map_or(&[], |page| &page.elements)
    }

    fn describe(&self, action: &Action) -> Text {
        describe::describe(action)
    }

    fn details(&self, action: &Action, _: Option<&Observation>) -> Details {
        let Action::Web(operation) = action else { return Details::default() };
        let (text, recipients) = operation.contents();
        Details { target: describe::target(operation), app: None, text, recipients }
    }

    fn decline(&self, context: &Context, why: Text) -> Report {
        Report::failed(why).showing(context.web.latest.as_deref().map(View::page))
    }

    fn check(&self, context: &Context, action: &Action, found: Found) -> Next {
        effects::check(context, action, found, false, |_| Part::default())
    }

    fn effect(
        &self,
        progress: &CallProgress,
        outcome: Outcome,
        _: &[Change],
        _: Option<&ReadBack>,
    ) -> Effect {
        let Some(Action::Web(operation)) = &progress.started else { return Effect::None };
        let is_sensitive = progress.concern.is_some();
        match &operation.act {
            _ if matches!(progress.data, Data::Changed(_)) => Effect::Possible,
            PageAction::Click(it) if it.role == Role::Link && it.url.is_some() && !is_sensitive => {
                Effect::None
            }
            PageAction::Click(_) | PageAction::Type { .. } => Effect::Possible,
            _ if is_sensitive && outcome != Outcome::Refused => Effect::Possible,
            _ => Effect::None,
        }
    }

    fn refit(&self, then: &Recorded, now: &Present) -> Result<Value, Misfit> {
        rerun::on_site(then, now, |_| Ok(Value::Null))
    }
}
