//! Giving a page one of the person's files, and saving one of a page's.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::aim::{judge, on_element, saving};
use super::family::Web;
use super::{effects, rerun};
use crate::action::Action;
use crate::files::{Access, EntryKind, FileAnswer, Location, name_of};
use crate::gate::{Concern, Permission};
use crate::model::Data;
use crate::text::Fault;
use crate::tools::files::{MAX_PATH_CHARS, locate};
use crate::tools::signature::ELEMENT;
use crate::tools::{
    About, Context, Done, Found, Inverse, Kind, Misfit, Next, Present, Recorded, Report, Reversal, Tool,
};
use crate::web::PageAction;
use crate::web::reading::Part;
use crate::words::{clip, quoted, words};
use crate::{fault, text};

fn may_use_files(context: &Context) -> Result<(), Fault> {
    match context.denies(Permission::Files) {
        true => Err(fault!("The settings deny the use of files.", "As definições negam o uso de ficheiros.")),
        false => Ok(()),
    }
}

/// Give a file that the person named to a file field of the open page.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct PageUpload {
    /// Its number in the latest list
    #[schemars(extend("format" = ELEMENT))]
    pub element: u32,
    #[schemars(length(max = MAX_PATH_CHARS))]
    pub path: String,
}

/// Over MCP the person has no words, and names a file by having it in the working folder.
fn was_named(context: &Context, place: &Location) -> bool {
    let (scope, request) = (&context.files.scope, context.gate.request);
    let name = words(name_of(&place.entry));
    let is_said = words(request).windows(name.len().max(1)).any(|it| it == name);
    scope.is_attached(&place.real)
        || scope.named.contains(&place.real)
        || scope.holds(&place.real) && (request.is_empty() || is_said)
}

impl Tool for PageUpload {
    const ABOUT: About =
        About::new("page_upload", &Web, Kind::Write, ["Upload a file", "Enviar um ficheiro"]);

    fn resolve(&self, context: &Context, found: Found) -> Result<Next, Fault> {
        may_use_files(context)?;
        let located = match &context.progress.data {
            Data::Files(answer) => Some(&**answer),
            _ => None,
        };
        let Some(FileAnswer::Located(located)) = located else {
            return Ok(locate(&[&self.path], None));
        };
        let it = quoted(&clip(&self.path, 200));
        let Some(place) = located.places.first().filter(|place| was_named(context, place)) else {
            return Err(fault!(
                "The request doesn't name {it}, so it is not uploaded. The person must name the file, or attach it.",
                "O pedido não indica {it}, por isso não é enviado. Indica o ficheiro, ou anexa-o.",
                it = it
            ));
        };
        let Some(stamp) = place.stamp.filter(|_| place.kind == Some(EntryKind::File)) else {
            return Err(fault!("There is no file {it}.", "O ficheiro {it} não existe.", it = it));
        };
        let path = place.real.clone();
        Ok(
            match on_element(context, found, self.element, |target, _| PageAction::Upload {
                target,
                path,
                stamp,
            })? {
                Next::Do(action, concern) => {
                    let private = context.files.scope.concern(&place.real, Access::Read);
                    Next::Do(action, Concern::of_all(concern.into_iter().chain(private)))
                }
                other => other,
            },
        )
    }

    fn refit(&self, then: &Recorded, now: &Present) -> Result<Value, Misfit> {
        rerun::on_element(self.element, then, now)
    }
}

/// Save a file in the working folder. Give the element that leads to it, or its address.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct PageDownload {
    /// Its number in the latest list
    #[schemars(extend("format" = ELEMENT))]
    pub element: Option<u32>,
    #[schemars(length(max = 8_000))]
    pub url: Option<String>,
}

impl Tool for PageDownload {
    const ABOUT: About =
        About::new("page_download", &Web, Kind::Write, ["Download a file", "Transferir um ficheiro"]);

    fn resolve(&self, context: &Context, found: Found) -> Result<Next, Fault> {
        may_use_files(context)?;
        let next = match (self.element, &self.url) {
            (Some(number), None) => {
                on_element(context, found, number, |target, _| match target.url.clone() {
                    Some(url) => PageAction::Open(url),
                    None => PageAction::Click(target),
                })?
            }
            (None, Some(url)) => judge(context, PageAction::Open(url.clone())),
            _ => {
                return Err(fault!(
                    "Give element or url, and not both.",
                    "Indica element ou url, e não ambos."
                ));
            }
        };
        Ok(saving(context, next))
    }

    fn check(&self, context: &Context, action: &Action, found: Found) -> Next {
        let Found::Changed(changed) = found else {
            return match effects::check(context, action, found, false, |_| Part::default()) {
                Next::End(report) if matches!(found, Found::Visited(visit) if visit.is_a_page()) => {
                    let why = text!(
                        "That led to no file, so nothing was saved.",
                        "Isso não levou a um ficheiro, por isso nada foi guardado."
                    );
                    Report::failed(why).showing(report.view).into()
                }
                next => saving(context, next),
            };
        };
        let saved = changed.changes.last().map(|it| it.describe(&context.files.scope));
        saved.map_or_else(Report::broken, Report::done).into()
    }

    fn inverse(&self, done: &Done) -> Inverse {
        let was_saved = matches!(done.progress.data, Data::Changed(_));
        Ok(was_saved.then_some(Reversal::Files(done.call)).into_iter().collect())
    }

    fn refit(&self, then: &Recorded, now: &Present) -> Result<Value, Misfit> {
        self.element.map_or(Ok(Value::Null), |number| rerun::on_element(number, then, now))
    }
}
