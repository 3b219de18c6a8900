//! The sheet that a window shows, and its selection.

use ploy_ports::platform::{
    Answer, CellFacts, DesktopError, REACTION_LIMIT, SheetControls, SheetFacts, Sheets,
};
use ploy_runtime::action::Performed;
use ploy_runtime::fault;
use ploy_runtime::screen::sheet::{Address, CellRange, MAX_ENTRY_CHARS, Obstacle};
use ploy_runtime::screen::{Element, Handle, WindowId};
use ploy_runtime::text::Fault;
use ploy_runtime::words::{clip, quote};

use crate::session::Session;

/// The most cells that are selected one by one. The name box takes any number at once, but brings its window forward.
const MAX_MARKED: u32 = 400;

pub struct Sheet<'a> {
    pub session: Session<'a>,
    port: &'a dyn Sheets,
    grid: Handle,
    pub facts: SheetFacts,
    /// The means to work it, or why there are none now.
    pub controls: Result<Controls<'a>, Obstacle>,
}

#[derive(Clone, Copy)]
pub struct Controls<'a> {
    pub session: Session<'a>,
    pub port: &'a dyn SheetControls,
    pub window: WindowId,
    pub grid: Handle,
    pub formula_bar: Handle,
    name_box: Handle,
}

impl<'a> Sheet<'a> {
    pub fn open(session: Session<'a>, grid: &Element) -> Result<Self, Fault> {
        let port = session.accessibility.sheets().ok_or_else(|| Fault(Obstacle::Undescribed.describe()))?;
        let (cell, stop) = (grid.handle, session.stop);
        let facts = port.sheet(cell, stop)?;
        let means =
            port.controls().filter(|_| facts.tells_content).zip(facts.formula_bar.zip(facts.name_box));
        let controls = match (session.window_of(cell), means) {
            (Err(_), _) => Err(Obstacle::Dialog),
            (_, None) => Err(Obstacle::Undescribed),
            (_, Some((port, _))) if port.edited_cell(cell, stop)?.is_some() => Err(Obstacle::Editing),
            // There the box would take `A1` for a name to define.
            (_, Some((_, (_, name_box))))
                if is_r1c1(&session.accessibility.text(name_box, 0, 100, stop)?.text) =>
            {
                Err(Obstacle::Undescribed)
            }
            (Ok(window), Some((port, (formula_bar, name_box)))) => {
                Ok(Controls { session, port, window, grid: cell, formula_bar, name_box })
            }
        };
        Ok(Self { session, port, grid: cell, facts, controls })
    }

    /// The controls, with their window in front.
    pub fn take_controls(&self) -> Result<Controls<'a>, Fault> {
        let controls = self.controls.map_err(|obstacle| Fault(obstacle.describe()))?;
        self.session.raise(controls.window)?;
        // The name box is empty, and serves another document, until the app has noticed.
        let has_noticed = || Ok((!controls.name()?.is_empty()).then_some(()));
        self.session.wait_for(REACTION_LIMIT, has_noticed)?.ok_or(DesktopError::NotResponding)?;
        Ok(controls)
    }

    /// Whether it has no formula bar to work with, and its cells can be selected and typed in.
    pub fn is_typed_in(&self) -> bool {
        self.facts.takes_selection && matches!(self.controls, Err(Obstacle::Undescribed))
    }

    /// Whether the name box and the formula bar serve it. They serve whichever of the app's documents was last in front.
    pub fn is_served(&self) -> Answer<bool> {
        let (windows, top) = (self.session.windows, self.session.top());
        Ok(windows
            .of_app(top, &windows.list()?, self.session.stop)?
            .first()
            .is_some_and(|it| it.id == top.id))
    }

    /// The controls, if a cell can be worked on with the window where it is, and with no scrolling.
    pub fn controls_behind(&self, at: Address) -> Answer<Option<Controls<'a>>> {
        let Ok(controls) = self.controls else { return Ok(None) };
        let states = controls.port.states(self.grid, &[at], self.session.stop)?;
        Ok((states.iter().all(|it| it.in_view) && self.is_served()?).then_some(controls))
    }

    /// Whether [`Controls::mark`] can select it.
    pub fn can_mark(&self, range: CellRange) -> bool {
        range.count() <= MAX_MARKED || self.is_whole(range)
    }

    pub fn is_whole(&self, range: CellRange) -> bool {
        range == CellRange { first: Address::default(), last: self.facts.end }
    }

    /// Without the name box. It tells whether the app took it.
    pub fn select(&self, range: CellRange) -> Answer<bool> {
        self.port.select(self.grid, range, self.session.stop)
    }

    pub fn cells(&self, places: &[Address]) -> Answer<Vec<CellFacts>> {
        self.port.cells(self.grid, places, self.session.stop)
    }

    pub fn cell(&self, at: Address) -> Answer<CellFacts> {
        Ok(self.cells(&[at])?.pop().unwrap_or_default())
    }

    /// A range with both of its ends, if the sheet has it.
    pub fn bound(&self, range: CellRange) -> Result<CellRange, Fault> {
        range.within(self.facts.end).ok_or_else(|| {
            let (name, end) = (quote(&clip(&self.facts.name, 100)), self.facts.end);
            fault!(
                "{range} goes outside the sheet {name}, whose cells are A1:{end}. Nothing was done.",
                "{range} sai da folha {name}, cujas células são A1:{end}. Nada foi feito."
            )
        })
    }
}

pub fn unselected(range: CellRange) -> Fault {
    fault!(
        "The app didn't select {range}. A protected sheet may forbid that.",
        "A aplicação não selecionou {range}. Uma folha protegida pode não o permitir."
    )
}

fn is_r1c1(name: &str) -> bool {
    let column = name.strip_prefix('R').map(|it| it.trim_start_matches(|it: char| it.is_ascii_digit()));
    column.is_some_and(|column| column.starts_with('C') && column.len() + 1 < name.len())
}

impl Controls<'_> {
    /// Whether the app took it.
    pub fn select(&self, range: CellRange) -> Answer<bool> {
        let stop = self.session.stop;
        self.port.go_to(self.name_box, &range.to_string(), stop)?;
        // A cell by itself has the focus, and is not marked.
        let state = self.port.states(self.grid, &[range.first], stop)?;
        Ok(range.count() == 1 || state.iter().all(|it| it.selected))
    }

    /// Selects a few cells, or all of them, from behind. It tells whether the app took it.
    pub fn mark(&self, range: CellRange) -> Answer<bool> {
        let (stop, count) = (self.session.stop, range.count());
        // A cell by itself has the focus, and is not marked.
        let cells = (count <= MAX_MARKED).then(|| range.cells().filter(|_| count > 1).collect::<Vec<_>>());
        self.port.mark(self.grid, cells.as_deref(), stop)?;
        let ends = [range.first, cells.and_then(|it| it.last().copied()).unwrap_or(range.first)];
        Ok(count == 1 || self.port.states(self.grid, &ends, stop)?.iter().all(|it| it.selected))
    }

    /// What the name box says is selected: a range, or its name.
    pub fn name(&self) -> Answer<String> {
        Ok(self.session.accessibility.text(self.name_box, 0, 100, self.session.stop)?.text)
    }

    pub fn move_to(&self, at: Address) -> Answer<()> {
        self.port.move_to(self.grid, at, self.session.stop)
    }

    /// What the formula bar shows for a cell, which gets the focus.
    pub fn entry_of(&self, at: Address) -> Answer<String> {
        self.move_to(at)?;
        let Session { accessibility, stop, .. } = self.session;
        Ok(accessibility.text(self.formula_bar, 0, MAX_ENTRY_CHARS as u32, stop)?.text)
    }
}

impl Session<'_> {
    pub fn select_cells_behind(&self, grid: &Element, range: CellRange) -> Result<Option<Performed>, Fault> {
        let sheet = Sheet::open(*self, grid)?;
        let range = sheet.bound(range)?;
        let Some(controls) = sheet.controls_behind(range.first)?.filter(|_| sheet.can_mark(range)) else {
            return Ok(None);
        };
        Ok(Some(selected(controls.move_to(range.first).and_then(|()| controls.mark(range)), range)))
    }

    pub fn select_cells(&self, grid: &Element, range: CellRange) -> Result<Performed, Fault> {
        let sheet = Sheet::open(*self, grid)?;
        let range = sheet.bound(range)?;
        let was_taken = match sheet.is_typed_in() {
            true => self.raise_for(grid).map(|_| sheet.select(range))?,
            false => sheet.take_controls()?.select(range),
        };
        Ok(selected(was_taken, range))
    }
}

fn selected(was_taken: Answer<bool>, range: CellRange) -> Performed {
    match was_taken {
        Ok(true) => Performed::Sent,
        Ok(false) => Performed::NotSent(unselected(range)),
        Err(error) => Performed::Unknown(error.into()),
    }
}
