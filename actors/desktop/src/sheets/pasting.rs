//! Putting many texts and formulas in at once. An app spends a tenth of a second or more on each that is entered.

use std::time::Duration;

use ploy_ports::Stop;
use ploy_ports::platform::{Answer, CellFacts, Guard, Halt, Offer, REACTION_LIMIT};
use ploy_runtime::action::{MouseButton, Performed};
use ploy_runtime::keys::Key;
use ploy_runtime::screen::sheet::{Address, CellRange, Entry, Writing, formula, sylk};
use ploy_runtime::screen::target::spot_on;
use ploy_runtime::screen::{Flags, Point};

use super::keys::sent;
use super::sheet::{Controls, Sheet};

/// Fewer are entered as soon, and without the pointer.
const MIN_PASTED: usize = 4;
const CLICK_LIMIT: Duration = Duration::from_secs(1);

/// The cells that got their entries. The others are as they were, or are to be entered again.
pub fn paste(sheet: &Sheet, controls: Controls, writing: &Writing) -> Result<Vec<Address>, Halt> {
    let Controls { session, window, .. } = controls;
    let pasted = writing.changes().filter_map(|(at, entry)| Some((*at, entry, sylk::field(entry)?)));
    let (pasted, range): (Vec<_>, _) = (pasted.collect(), writing.before.range);
    // One protected cell among them would have the app refuse them all.
    let is_worth_it = pasted.len() >= MIN_PASTED && writing.before.locked.is_empty();
    let means = session.input.pasting().zip(sheet.facts.sylk_format).filter(|_| is_worth_it);
    let (Some((port, format)), Some((last, last_entry, _))) = (means, pasted.last()) else {
        return Ok(Vec::new());
    };
    let mut landed = Vec::new();
    if let Some(point) = aim(controls, range)? {
        let data = sylk::document(range.first, pasted.iter().map(|(at, _, field)| (*at, field.as_str())));
        let until = Stop::new();
        let (offer, _withdrawal) =
            (Offer { format, data: data.into(), until: until.clone() }, until.drop_guard());
        match port.paste(window, point, offer, &session.hands()) {
            Performed::NotSent(_) => return Ok(landed),
            performed => sent(performed)?,
        }
        session.wait_for(REACTION_LIMIT, || Ok(holds(&sheet.cell(*last)?, last_entry).then_some(())))?;
        let cells = sheet.cells(&pasted.iter().map(|it| it.0).collect::<Vec<_>>())?;
        landed.extend(pasted.iter().zip(cells).filter(|(it, cell)| holds(cell, it.1)).map(|(it, _)| it.0));
    }
    // The click may have opened a filter's list, or be set to start scrolling.
    if landed.is_empty() {
        sent(session.input.press(window, Key::Escape.into(), Guard::None, &session.hands()))?;
    }
    controls.select(range.first.into())?;
    Ok(landed)
}

/// A point that a click has just shown to be on the range's first cell. Anywhere else, other cells would be lost.
fn aim(controls: Controls, CellRange { first, last }: CellRange) -> Result<Option<Point>, Halt> {
    let Controls { session, window, .. } = controls;
    let comes_to = |at: Address| -> Answer<bool> {
        let is_there = || Ok((controls.name()? == at.to_string()).then_some(()));
        Ok(session.wait_for(CLICK_LIMIT, is_there)?.is_some())
    };
    controls.select(first.into())?;
    let elements = session.elements()?;
    let cell = elements.iter().find(|it| it.is(Flags::IN_GRID) && it.cell.map(Address::from) == Some(first));
    let Some(point) = cell.and_then(|cell| spot_on(cell, &elements)) else { return Ok(None) };
    controls.move_to(last)?;
    if !comes_to(last)? {
        return Ok(None);
    }
    match session.input.click(window, point, MouseButton::Left, 1, &session.hands()) {
        Performed::NotSent(_) => return Ok(None),
        performed => sent(performed)?,
    }
    Ok(comes_to(first)?.then_some(point))
}

fn holds(cell: &CellFacts, entry: &Entry) -> bool {
    match (&cell.formula, entry) {
        (Some(start), Entry::Formula(wanted)) if cell.is_cut => formula::starts_alike(wanted, start),
        (Some(held), Entry::Formula(wanted)) => formula::are_alike(held, wanted),
        (None, Entry::Text(wanted)) => cell.text == *wanted && cell.number == 0.0,
        _ => false,
    }
}
