//! Reading cells. An app may tell a whole formula only in its formula bar, and a format or an error only in the text
//! of its selection. So a reading moves the focus and the selection, and puts them back.

use std::cell::Cell as Flag;

use ploy_ports::Stop;
use ploy_ports::platform::{Answer, CellFacts, DesktopError, DesktopPorts};
use ploy_runtime::fault;
use ploy_runtime::screen::Flags;
use ploy_runtime::screen::sheet::{
    Address, Cell, CellQuery, CellRange, Cells, MAX_CELLS, Number, Obstacle, UNNAMED_ERROR, extent, is_error,
    is_zero,
};
use ploy_runtime::screen::tree::visible;
use ploy_runtime::text::{Fault, Lang};
use ploy_runtime::words::is_invisible;

use super::sheet::{Controls, Sheet};
use crate::desk::Desk;
use crate::session::Session;
use crate::subject;

/// The most cells that are gone through to find where the content ends.
const MAX_SEARCHED: u64 = 5_000_000;

pub fn read_cells(
    ports: &DesktopPorts,
    desk: &Desk,
    lang: Lang,
    query: &CellQuery,
    stop: &Stop,
) -> Result<Cells, Fault> {
    let windows = subject::other_windows(ports)?;
    let one =
        windows.iter().find(|it| it.id == query.window).or(windows.iter().find(|it| it.pid == query.app.pid));
    let own = ports.windows.of_app(one.ok_or(DesktopError::AppClosed)?, &windows, stop)?;
    let stack = subject::stack(&own, query.window);
    let top = stack.first().ok_or(DesktopError::Gone)?;
    let sheet = Sheet::open(Session::new(ports, lang, &query.app, &stack, stop), &query.grid)?;
    let Ok(controls) = sheet.controls else { return Reading::new(&sheet).read(query) };
    // The app comes forward by itself when its name box is used, and the person's keys would go to a cell.
    if desk.make_way(sheet.session.front()?.is_none(), stop)? {
        return read_cells(ports, desk, lang, query, stop);
    }
    desk.borrow(&stack, false, stop)?;
    tracing::debug!("a gesture is sent in front");
    // The name box and the formula bar serve whichever of the app's documents was last in front.
    if own.first().is_some_and(|it| it.id != top.id) {
        sheet.take_controls()?;
    }

    let focus = query.grid.cell.filter(|_| query.grid.is(Flags::FOCUSED)).map(Address::from);
    let selection =
        CellRange::parse(&controls.name()?).ok().or(focus.map(CellRange::from)).unwrap_or_default();
    let reading = Reading::new(&sheet);
    let read = reading.read(query);
    // A stop must not leave the whole sheet selected.
    let unstopped = Stop::new();
    let mut controls = controls;
    controls.session.stop = &unstopped;
    if reading.has_selected.get() {
        controls.select(sheet.bound(selection)?)?;
    }
    if reading.has_selected.get() || reading.has_moved.get() {
        controls.move_to(focus.filter(|it| selection.contains(*it)).unwrap_or(selection.first))?;
    }
    let mut read = read?;
    for cell in &mut read.cells {
        cell.has_invisible_marks = cell.formula.as_ref().unwrap_or(&cell.shown).contains(is_invisible);
    }
    read.texts_mut().for_each(|text| *text = visible(text));
    Ok(read)
}

struct Reading<'a> {
    sheet: &'a Sheet<'a>,
    controls: Option<Controls<'a>>,
    has_moved: Flag<bool>,
    has_selected: Flag<bool>,
}

impl<'a> Reading<'a> {
    fn new(sheet: &'a Sheet<'a>) -> Self {
        Self {
            sheet,
            controls: sheet.controls.ok(),
            has_moved: Flag::new(false),
            has_selected: Flag::new(false),
        }
    }

    fn read(&self, query: &CellQuery) -> Result<Cells, Fault> {
        let mut all = self.sheet.bound(query.range)?;
        if query.range.is_open() {
            all = self.used_part(all)?;
        }
        if all.width() > MAX_CELLS {
            return Err(fault!(
                "{all} is over {MAX_CELLS} columns wide. Read fewer at a time.",
                "{all} tem mais de {MAX_CELLS} colunas. Lê menos de cada vez."
            ));
        }
        let (range, rest) = all.split(MAX_CELLS / all.width());
        let places: Vec<_> = range.cells().collect();
        let facts = places.iter().copied().zip(self.sheet.cells(&places)?).filter(|(_, it)| it.is_filled());
        let mut read = Cells {
            sheet: self.sheet.facts.name.clone(),
            range,
            cells: facts.map(|(at, facts)| self.cell(at, facts)).collect::<Answer<_>>()?,
            rest,
            is_rough: self.controls.is_none(),
            obstacle: self.sheet.controls.err().filter(|_| !self.sheet.is_typed_in()).or(self
                .sheet
                .facts
                .is_read_only
                .then_some(Obstacle::ReadOnly)),
            locked: Vec::new(),
        };
        match self.controls {
            Some(Controls { port, grid, session, .. }) if query.to_write => {
                let states = places.iter().zip(port.states(grid, &places, session.stop)?);
                read.locked = states.filter(|(_, state)| state.locked).map(|(at, _)| *at).collect();
            }
            Some(controls) => read.is_rough = !self.add_formats(controls, &mut read.cells)?,
            None => {}
        }
        Ok(read)
    }

    fn cell(&self, at: Address, facts: CellFacts) -> Answer<Cell> {
        let CellFacts { text, number, mut formula, is_cut, may_be_error, .. } = facts;
        if !self.sheet.facts.tells_content {
            return Ok(Cell { at, is_error: is_error(&text), shown: text, ..Cell::default() });
        }
        let entry = || {
            self.has_moved.set(true);
            self.controls.map(|controls| controls.entry_of(at)).transpose()
        };
        if is_cut {
            formula = entry()?.or(formula.map(|start| start + "…"));
        }
        // A text's number is zero too. The formula bar marks one that looks like a number.
        let is_number = number != 0.0
            || (is_zero(&text) && (formula.is_some() || !entry()?.is_some_and(|it| it.starts_with('\''))));
        let shown = if may_be_error { UNNAMED_ERROR.to_owned() } else { text };
        Ok(Cell {
            at,
            shown,
            formula,
            number: is_number.then_some(Number(number)),
            is_error: may_be_error,
            ..Cell::default()
        })
    }

    /// The range as the app shows it: a line for each row, and tabs. Empty rows and columns around it are left out.
    fn shown(&self, range: CellRange) -> Answer<Option<String>> {
        let Some(controls) = self.controls else { return Ok(None) };
        self.has_selected.set(true);
        let Session { windows, stop, .. } = controls.session;
        if controls.select(range)? { windows.selected_text(controls.window, stop) } else { Ok(None) }
    }

    /// Gives numbers their formats and errors their names, if the selection's text lines up with the cells.
    fn add_formats(&self, controls: Controls, cells: &mut [Cell]) -> Answer<bool> {
        let lacks_it = |cell: &Cell| cell.number.is_some() || cell.is_error || cell.shown.is_empty();
        let filled = CellRange::around(cells.iter().map(|cell| cell.at));
        let Some(filled) = filled.filter(|_| cells.iter().any(lacks_it)) else { return Ok(true) };
        // One cell is no selection, so the next one joins it.
        let next = Address { column: filled.last.column + u32::from(filled.count() == 1), ..filled.last };
        let selection = CellRange { last: next, ..filled }.within(self.sheet.facts.end);
        let Some(text) = selection.map(|it| self.shown(it)).transpose()?.flatten() else { return Ok(false) };
        let lines: Vec<Vec<_>> =
            text.strip_suffix('\n').unwrap_or(&text).split('\n').map(|it| it.split('\t').collect()).collect();
        let mut rows: Vec<_> = filled.cells().filter(|at| at.column == filled.first.column).collect();
        // Rows that a filter hides are left out.
        if lines.len() < rows.len() {
            let mut states = controls.port.states(controls.grid, &rows, controls.session.stop)?.into_iter();
            rows.retain(|_| states.next().is_some_and(|state| !state.hidden));
        }
        let field = |at: Address| {
            let line = lines.get(rows.binary_search_by_key(&at.row, |it| it.row).ok()?)?;
            line.get((at.column - filled.first.column) as usize).copied()
        };
        let is_stray = |at: Address| {
            field(at).is_some_and(|it| !it.is_empty()) && cells.binary_search_by_key(&at, |it| it.at).is_err()
        };
        if lines.len() != rows.len() || filled.cells().any(is_stray) {
            return Ok(false);
        }
        let mut is_whole = true;
        for cell in cells.iter_mut().filter(|cell| lacks_it(cell)) {
            match field(cell.at) {
                Some(shown) => {
                    (cell.is_error, cell.shown) =
                        (cell.number.is_none() && is_error(shown), shown.to_owned());
                }
                None => is_whole = false,
            }
        }
        Ok(is_whole)
    }

    /// The range without the empty rows and columns at its end.
    fn used_part(&self, range: CellRange) -> Result<CellRange, Fault> {
        let too_large = || {
            fault!(
                "Ploy can't tell where this sheet's content ends. Give both corners of a range, such as A1:H50.",
                "O Ploy não consegue saber onde acaba o conteúdo desta folha. Indica os dois cantos de um intervalo, \
                 como A1:H50."
            )
        };
        if let Err(obstacle) = self.sheet.controls {
            let fault = || Fault(too_large().0.then(obstacle.describe()));
            return Some(range).filter(|it| u64::from(it.count()) <= MAX_SEARCHED).ok_or_else(fault);
        }
        if self.sheet.facts.used.is_some_and(|used| used.min(range.count().into()) > MAX_SEARCHED) {
            return Err(too_large());
        }
        let after =
            |rows: u32, columns: u32| Address::from((range.first.row + rows, range.first.column + columns));
        let span = |first: Address| {
            let text = self.shown(CellRange { first, ..range })?.ok_or_else(too_large)?;
            let widest = text.lines().map(|line| line.split('\t').count()).max();
            Ok::<_, Fault>((text.lines().count() as u32, widest.unwrap_or(0) as u32))
        };
        let (rows, columns) = span(range.first)?;
        let rows = extent(range.height(), rows, |row| span(after(row, 0)).map(|it| it.0))?;
        let columns = extent(range.width(), columns, |column| span(after(0, column)).map(|it| it.1))?;
        Ok(CellRange { last: after(rows.saturating_sub(1), columns.saturating_sub(1)), ..range })
    }
}
