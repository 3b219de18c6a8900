//! Reading cells. An app may tell a whole formula only in its formula bar, and a format or an error only in the text
//! of its selection. So a reading moves the focus and the selection, and puts them back.

use std::cell::{Cell as Flag, OnceCell};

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
/// The same where a selection's text can't be had, and each cell is asked.
const MAX_SCANNED: u32 = 40_000;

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
    stack.first().ok_or(DesktopError::Gone)?;
    let sheet = Sheet::open(Session::new(ports, lang, &query.app, &stack, stop), &query.grid)?;
    let Ok(controls) = sheet.controls else { return Reading::new(&sheet).read(query) };
    // Selecting takes the primary selection from the person's app. The name box also brings the window forward.
    if desk.make_way(sheet.session.front()?.is_none(), stop)? {
        return read_cells(ports, desk, lang, query, stop);
    }
    desk.borrow(&stack, false, stop)?;
    let is_served = sheet.is_served()?;
    if !is_served {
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
        reading.select(controls, sheet.bound(selection)?)?;
    }
    if reading.has_selected.get() || reading.has_moved.get() {
        controls.move_to(focus.filter(|it| selection.contains(*it)).unwrap_or(selection.first))?;
    }
    match is_served && !reading.has_come_forward.get() {
        true => tracing::debug!("a gesture was sent from behind"),
        false => tracing::debug!("a gesture is sent in front"),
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
    has_come_forward: Flag<bool>,
    /// Where the content is, and its text, if selecting the whole sheet has told.
    content: OnceCell<(CellRange, String)>,
}

impl<'a> Reading<'a> {
    fn new(sheet: &'a Sheet<'a>) -> Self {
        Self {
            sheet,
            controls: sheet.controls.ok(),
            has_moved: Flag::new(false),
            has_selected: Flag::new(false),
            has_come_forward: Flag::new(false),
            content: OnceCell::new(),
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
        if let Some((_, text)) = self.content.get().filter(|(content, _)| *content == range) {
            return Ok(Some(text.clone()));
        }
        let Session { windows, stop, .. } = self.sheet.session;
        let Some(controls) = self.controls.filter(|_| windows.tells_selection()) else { return Ok(None) };
        self.has_selected.set(true);
        if self.select(controls, range)? { windows.selected_text(controls.window, stop) } else { Ok(None) }
    }

    fn select(&self, controls: Controls, range: CellRange) -> Answer<bool> {
        if self.sheet.can_mark(range) && controls.mark(range)? {
            return Ok(true);
        }
        self.has_come_forward.set(true);
        controls.select(range)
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

    /// The text of a whole sheet has the size of its content, but lacks the empty rows and columns before that, and the
    /// hidden ones. So it tells where the content ends only if there are none.
    fn content_from_the_corner(&self, range: CellRange) -> Answer<Option<CellRange>> {
        let Some(Controls { port, grid, session, .. }) = self.controls.filter(|_| self.sheet.is_whole(range))
        else {
            return Ok(None);
        };
        let Some(text) = self.shown(range)? else { return Ok(None) };
        let (rows, columns) = size_of(&text);
        let last = Address { row: rows.saturating_sub(1), column: columns.saturating_sub(1) };
        let content = CellRange { last, ..range };
        if content.count() > MAX_CELLS {
            return Ok(None);
        }
        for end in [Address { row: 0, ..last }, Address { column: 0, ..last }] {
            let edge: Vec<_> = CellRange { last: end, ..range }.cells().collect();
            let has_content = rows == 0 || self.sheet.cells(&edge)?.iter().any(CellFacts::is_filled);
            if !has_content || port.states(grid, &edge, session.stop)?.iter().any(|it| it.hidden) {
                return Ok(None);
            }
        }
        Ok(Some(self.content.get_or_init(|| (content, text)).0))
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
        let reached = self.sheet.facts.reach.map(|reach| {
            let last =
                Address { row: reach.row.min(range.last.row), column: reach.column.min(range.last.column) };
            CellRange::around([range.first, last]).unwrap_or(range)
        });
        if reached.is_some_and(|it| u64::from(it.count()) > MAX_SEARCHED) {
            return Err(too_large());
        } else if !self.sheet.session.windows.tells_selection() {
            let places: Vec<_> =
                reached.filter(|it| it.count() <= MAX_SCANNED).ok_or_else(too_large)?.cells().collect();
            let filled = places.iter().zip(self.sheet.cells(&places)?).filter(|(_, cell)| cell.is_filled());
            return Ok(CellRange::around(filled.map(|(at, _)| *at).chain([range.first])).unwrap_or(range));
        } else if let Some(content) = self.content_from_the_corner(range)? {
            return Ok(content);
        }
        let after =
            |rows: u32, columns: u32| Address::from((range.first.row + rows, range.first.column + columns));
        let span = |first: Address| {
            let text = self.shown(CellRange { first, ..range })?.ok_or_else(too_large)?;
            Ok::<_, Fault>(size_of(&text))
        };
        let (rows, columns) = span(range.first)?;
        let rows = extent(range.height(), rows, |row| span(after(row, 0)).map(|it| it.0))?;
        let columns = extent(range.width(), columns, |column| span(after(0, column)).map(|it| it.1))?;
        Ok(CellRange { last: after(rows.saturating_sub(1), columns.saturating_sub(1)), ..range })
    }
}

/// The rows and the columns of a selection's text.
fn size_of(text: &str) -> (u32, u32) {
    let widest = text.lines().map(|line| line.split('\t').count()).max();
    (text.lines().count() as u32, widest.unwrap_or(0) as u32)
}
