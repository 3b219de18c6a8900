//! Picks a request's mode from its words, with no model call.

mod dictation;
mod files;
mod hints;
mod intent;
mod mode;
mod signs;
#[cfg(test)]
mod tests;
mod topics;

use self::intent::Intent;
pub use self::mode::{Mode, Reason, Route};
use self::signs::Signs;
use crate::apps::App;
use crate::files::Scope;
use crate::lexicon::routing::ACTING;
use crate::request::{Clause, Request};

/// `named_apps` are the installed apps whose names occur in the request, and `last` is the mode of the
/// conversation's previous task. `has_files` says that a folder or an attachment came with it.
pub fn route(request: &str, named_apps: &[App], last: Option<Mode>, has_files: bool) -> Route {
    let signs = Signs::read(request, named_apps, last);
    let is_about_files = files::is_about_them(request, &signs, named_apps, last, has_files);
    let wants_the_web = signs.wants_the_web() && signs.search().is_some();
    let (mode, reason) = if is_about_files && wants_the_web {
        (Mode::Search, Reason::WebAndFiles)
    } else if is_about_files {
        (Mode::Code, Reason::WorksOnFiles)
    } else if signs.names_app() && signs.feeds_app_from_web() {
        (Mode::Both, Reason::WebAndApp)
    } else if let Some(reason) = signs.computer() {
        (Mode::Computer, reason)
    } else if let Some(reason) = signs.search() {
        (Mode::Search, reason)
    } else if let Some(mode) = last {
        (mode, Reason::Continues)
    } else if signs.enters_data() || hints::hints_at_the_screen(request, &signs.request) {
        (Mode::Computer, Reason::ActsOnScreen)
    } else if signs.makes_something() {
        (Mode::Chat, Reason::MakesSomething)
    } else {
        (Mode::Chat, Reason::NeedsNoTools)
    };
    // Once a page has been read, a task gains no tools.
    let and_files = mode != Mode::Code
        && (has_files || is_about_files || mode == Mode::Search && files::names_some(request, &signs));
    Route { mode, reason, and_files }
}

/// A request that points at the app that it came from needs that app. Otherwise, a mere guess at talk or at the screen
/// gives way to a document of the working folder that the request speaks of.
pub fn route_in(request: &str, named_apps: &[App], last: Option<Mode>, scope: &Scope) -> Route {
    let route = route(request, named_apps, last, scope.was_given());
    let points = scope.called_from.is_some() && scope.attached.is_empty() && hints::points_outside(request);
    match route.mode {
        Mode::Chat if points => return Route { mode: Mode::Computer, reason: Reason::ActsOnScreen, ..route },
        Mode::Search if points => return Route { mode: Mode::Both, reason: Reason::WebAndApp, ..route },
        Mode::Computer if points => return route,
        _ => {}
    }
    let is_a_guess = || {
        matches!(route.reason, Reason::NeedsNoTools | Reason::ActsOnScreen)
            && Signs::read(request, named_apps, last).computer().is_none()
    };
    match scope.is_spoken_of && is_a_guess() {
        true => Route { mode: Mode::Code, reason: Reason::WorksOnFiles, and_files: false },
        false => route,
    }
}

/// Whether a request for the web wants something done there, such as a form sent, and not only found out.
pub fn asks_for_a_change(request: &str) -> bool {
    let acts = |clause: &Clause| {
        !clause.wonders && (Intent::of(clause).takes_text() || ACTING.starts(&clause.words))
    };
    Request::read(request).clauses.iter().any(acts)
}
