//! Telling that an action has turned a cell into an error.

use super::effects;
use crate::action::Action;
use crate::screen::sheet::{
    Address, CellQuery, CellRange, Cells, MAX_CELLS, UNNAMED_ERROR, grid_of, is_error,
};
use crate::screen::{Element, Flags, Observation};
use crate::text;
use crate::text::Text;
use crate::tools::{Context, Found, Next, Report};
use crate::words::quote;

const MAX_NAMED: usize = 6;

/// Checks any action, and reads the cells that it may have broken, since a look can't name every error.
pub fn check(context: &Context, action: &Action, found: Found) -> Next {
    let now = context.desktop.latest.as_deref();
    let suspects = if action.gesture().is_some() { suspects(context) } else { Vec::new() };
    let (Some(now), Some(range)) = (now, CellRange::around(suspects.iter().map(|it| it.0))) else {
        return effects::check(context, action, found);
    };
    let read = match (found, grid_of(now)) {
        (Found::Screen(_), Some(grid)) if range.count() <= MAX_CELLS => {
            return Next::Cells(Box::new(CellQuery::new(now, grid, range)));
        }
        (Found::Cells(read), _) => Some(read),
        (Found::Screen(_), _) => None,
        (Found::Failed(_), _) if !context.has_looked => None,
        _ => return effects::check(context, action, found),
    };
    match effects::check(context, action, Found::Screen(now)) {
        Next::End(report) => tell(*report, &errors(suspects, read)).into(),
        next => next,
    }
}

/// The cells in view that have come to show an error or no result, with what a look says of each.
pub fn suspects(context: &Context) -> Vec<(Address, String)> {
    let is_suspect = |it: &Element| it.is(Flags::IN_GRID) && (it.is(Flags::NO_RESULT) || is_error(it.text()));
    let (Some(before), Some(now)) = (&context.progress.before, &context.desktop.latest) else {
        return Vec::new();
    };
    let was_sound = |screen: &Observation, cell: &Element| {
        screen
            .elements
            .iter()
            .any(|old| old.handle == cell.handle && (!is_suspect(old) || old.text() != cell.text()))
    };
    let new = now.elements.iter().filter(|it| is_suspect(it) && was_sound(before, it));
    new.filter_map(|it| Some((it.cell?.into(), it.text().to_owned()))).collect()
}

/// Those that are errors, by a reading where there is one.
pub fn errors(suspects: Vec<(Address, String)>, read: Option<&Cells>) -> Vec<(Address, String)> {
    let error = |(at, seen): (Address, String)| match read.filter(|read| read.range.contains(at)) {
        Some(read) => read.get(at).filter(|cell| cell.is_error).map(|cell| (at, cell.shown.clone())),
        None => (!seen.is_empty()).then_some((at, seen)),
    };
    suspects.into_iter().filter_map(error).collect()
}

pub fn tell(report: Report, errors: &[(Address, String)]) -> Report {
    if errors.is_empty() {
        return report;
    }
    let name = |(at, error): &(Address, String)| match error.as_str() {
        UNNAMED_ERROR => at.to_string(),
        error => format!("{at} {}", quote(error)),
    };
    let named: Vec<_> = errors.iter().take(MAX_NAMED).map(name).collect();
    let news =
        text!("It left an error in {it}", "Deixou um erro em {it}", it = Text::some_of(&named, errors.len()));
    let trimmed = |it: &String| it.trim_end_matches('.').to_owned();
    let so_far = Text { en: trimmed(&report.summary.en), pt: trimmed(&report.summary.pt) };
    Report { summary: Text::join([so_far, news], ". "), ..report }
        .advising("Put that right or undo the action, or else tell the person.")
}
