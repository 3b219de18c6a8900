//! Reading back the cells that were written.

use super::cell_errors::{errors, suspects, tell};
use crate::action::Performed;
use crate::screen::Observation;
use crate::screen::diff::diff;
use crate::screen::readback::{Fate, ReadBack};
use crate::screen::sheet::{
    Address, Cell, CellQuery, CellRange, Cells, Entry, MAX_CELLS, Writing, formula, grid_of, holds, listing,
};
use crate::text::{Fault, Text};
use crate::tools::{Context, Next, Report, View};
use crate::web::figures;
use crate::words::{clip, quote};
use crate::{marking, text};

/// The most cells that a result names. The rest were read back all the same.
const MAX_NAMED: usize = 12;

/// Asks for the range that was written, and for any cell in view that may have become an error.
pub fn read_back(context: &Context, writing: &Writing, now: &Observation) -> Next {
    let own = writing.before.range;
    let wider = CellRange::around(suspects(context).into_iter().map(|it| it.0).chain([own.first, own.last]));
    let range = wider.filter(|it| it.count() <= MAX_CELLS).unwrap_or(own);
    let grid = grid_of(now).unwrap_or_else(|| writing.grid.clone());
    Next::Cells(Box::new(CellQuery::new(now, grid, range)))
}

fn fate(writing: &Writing, (at, entry): &(Address, Entry), read: &Cells, was_sent: bool) -> Fate {
    let cell = read.get(*at).filter(|_| read.sheet == writing.before.sheet);
    match cell {
        // The app may have completed it, as with a missing bracket.
        Some(Cell { formula: Some(held), shown, .. })
            if entry.formula().is_some()
                && (holds(cell, entry) || (was_sent && writing.former(*at).formula() != Some(held))) =>
        {
            Fate::Adjusted(shown.clone())
        }
        _ if holds(cell, entry) => Fate::Exact,
        // The app tells only what the cell shows.
        Some(Cell { formula: None, number: None, shown, .. })
            if read.is_rough && was_sent && may_show(entry, shown) =>
        {
            if *shown == entry.to_string() {
                Fate::Exact
            } else {
                Fate::Adjusted(shown.clone())
            }
        }
        Some(cell) if cell.entry() != writing.former(*at) => Fate::Changed(cell.shown.clone()),
        _ => Fate::Missing,
    }
}

/// Whether a text can be a formula's result, or a number in some format.
fn may_show(entry: &Entry, shown: &str) -> bool {
    match entry {
        Entry::Number(number) => figures(shown).iter().any(|figure| {
            let decimals = figure.value.split_once('.').map_or(0, |(_, decimals)| decimals.len());
            let size = number.0.abs() * if shown.contains('%') { 100.0 } else { 1.0 };
            format!("{size:.decimals$}") == figure.value
        }),
        _ => entry.formula().is_some() && !shown.starts_with('='),
    }
}

pub fn report(context: &Context, writing: &Writing, read: &Cells) -> Report {
    let (Some(before), Some(now)) = (&context.progress.before, &context.desktop.latest) else {
        return Report::broken();
    };
    let was_sent = context.progress.performed == Some(Performed::Sent);
    let fates: Vec<_> = writing.entries.iter().map(|it| (it, fate(writing, it, read, was_sent))).collect();
    let wrong: Vec<_> = fates.iter().filter(|it| it.1.is_wrong()).map(|it| it.0.0.to_string()).collect();
    let written = || writing.entries.iter().filter_map(|(at, _)| read.get(*at));
    let unknown = written().find_map(|cell| formula::unknown_function(cell.formula.as_ref()?));
    let range = writing.before.range;

    let mut report = if !wrong.is_empty() {
        let cause = match &context.progress.performed {
            Some(Performed::Unknown(Fault(why))) => Some(why.clone()),
            Some(Performed::FrontChanged { .. }) => {
                Some(text!("Another window came to the front.", "Outra janela passou para a frente."))
            }
            _ => None,
        };
        let missed = text!(
            "These cells don't hold what was meant: {it}.",
            "Estas células não têm o que se pretendia: {it}.",
            it = Text::some_of(&wrong[..wrong.len().min(MAX_NAMED)], wrong.len())
        );
        Report::failed(Text::join(cause.into_iter().chain([missed]), " "))
            .advising("Any other cell was written.")
    } else if let Some(name) = unknown {
        let name = quote(&clip(&name.to_uppercase(), 40));
        Report::failed(text!(
            "The cells were written, but the app has no function {name}. Use its name in the app's language.",
            "As células foram escritas, mas a aplicação não tem a função {name}. Usa o nome na língua da aplicação."
        ))
    } else {
        Report::done(text!("Wrote {range}, and read it back", "Escrito em {range}, e confirmado"))
    };

    let mut broken: Vec<_> = written().filter(|it| it.is_error).map(|it| (it.at, it.shown.clone())).collect();
    broken.extend(errors(suspects(context), Some(read)));
    broken.sort();
    broken.dedup();
    report = tell(report, &broken);

    let is_copied =
        |entry: &Entry| matches!(entry, Entry::Text(text) if text.len() > 1 && text.starts_with('='));
    if writing.entries.iter().any(|(_, entry)| is_copied(entry)) {
        report = report.advising("A formula that was copied from third-party content was kept as text.");
    }
    let is_news = |((_, entry), fate): &&(&(Address, Entry), Fate)| *fate != Fate::Exact || is_copied(entry);
    let news: Vec<_> = fates.iter().filter(is_news).filter_map(|it| read.get(it.0.0)).cloned().collect();
    if !news.is_empty() {
        report = report.quoting(marking::wrap(&listing::rows(&news[..news.len().min(MAX_NAMED)]).0));
    }
    // The cells are told above, which leaves a dialog that has opened.
    if before.window.as_ref().map(|it| it.id) != now.window.as_ref().map(|it| it.id) {
        report.changes = diff(before, now);
    }
    let lines = fates.into_iter().map(|((_, entry), fate)| (entry.to_string(), fate));
    report.read_back = Some(ReadBack::Read(lines.filter(|(line, _)| !line.is_empty()).collect()));
    report.showing(View::list(now, false))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::screen::sheet::Number;

    #[test]
    fn a_cell_that_only_shows_bears_out_its_number_in_any_format_and_no_other() {
        let shows = |number, shown| may_show(&Entry::Number(Number(number)), shown);
        assert!(
            shows(12.5, "€12,50") && shows(0.256, "25.6%") && shows(-1200.0, "-1,200") && shows(2.26, "2.3")
        );
        assert!(!shows(12.5, "125") && !shows(3.0, "three"));
        assert!(!may_show(&Entry::Formula("=A1".into()), "=A1") && !may_show(&Entry::Text("a".into()), "A"));
    }
}
