//! Resolves a call's paths, and finds the concerns of using them. Nothing that the disk says of a path reaches the
//! model from here, as the gate has yet to allow it.

use crate::action::Action;
use crate::fault;
use crate::files::{Access, FileAnswer, FileQuery, Located, Location, Scope, parent_of};
use crate::gate::Concern;
use crate::text::Fault;
use crate::tools::{Context, Found, Next};

/// The most reasons that one card gives.
const MAX_REASONS: usize = 3;

pub fn locate(paths: &[&str], draft: Option<&str>) -> Next {
    let (fixed, paths) = (paths.len() as u32, paths.iter().map(|it| (*it).to_owned()).collect());
    Next::Files(Box::new(FileQuery::Locate { paths, fixed, draft: draft.map(str::to_owned) }))
}

pub fn located(found: Found<'_>) -> Option<&Located> {
    if let Found::Files(FileAnswer::Located(located)) = found { Some(located) } else { None }
}

pub fn broken() -> Fault {
    fault!("The path could not be resolved.", "Não foi possível resolver o caminho.")
}

/// For a call with one path.
pub fn on_path<A: Into<Action>>(
    context: &Context,
    found: Found,
    path: &str,
    access: Access,
    action: impl FnOnce(&Location) -> Result<A, Fault>,
) -> Result<Next, Fault> {
    let Some(Located { places, .. }) = located(found) else { return Ok(locate(&[path], None)) };
    let place = places.first().ok_or_else(broken)?;
    Ok(Next::Do(Box::new(action(place)?.into()), through(&context.files.scope, place, access)))
}

/// A link is judged by where it leads, and by a guarded name of its own.
pub fn through(scope: &Scope, place: &Location, access: Access) -> Option<Concern> {
    let by_name = || scope.guard(&place.entry).and_then(|_| scope.concern(&place.entry, access));
    scope.concern(&place.real, access).or_else(by_name)
}

/// A refusal repeats the reason to the model, so what a pattern matched outside goes by its folder.
pub fn whole(scope: &Scope, path: &str, is_matched: bool, access: Access) -> Option<Concern> {
    let by_folder = || scope.concern(parent_of(path), access).filter(|_| is_matched);
    scope.concern_whole(path, access).map(|own| by_folder().unwrap_or(own))
}

/// The first of each kind.
pub fn gathered(concerns: impl IntoIterator<Item = Option<Concern>>) -> Option<Concern> {
    let mut kinds: Vec<Concern> = Vec::new();
    for concern in concerns.into_iter().flatten() {
        if kinds.len() < MAX_REASONS && kinds.iter().all(|it| it.risk != concern.risk) {
            kinds.push(concern);
        }
    }
    Concern::of_all(kinds)
}
