//! Writing cells. A number is set as a number. Any other entry that isn't pasted is begun and ended by a key and put
//! in whole, which leaves the app nothing to correct or complete.

use ploy_ports::Stop;
use ploy_ports::platform::{CellFacts, Guard, Halt, REACTION_LIMIT};
use ploy_runtime::action::Performed;
use ploy_runtime::fault;
use ploy_runtime::keys::{Key, Shortcut};
use ploy_runtime::screen::sheet::{Address, Entry, Writing, forms_of, formula};
use ploy_runtime::text::Fault;

use super::keys::{check_front, outcome, sent};
use super::pasting::paste;
use super::sheet::{Controls, Sheet};
use crate::session::Session;

/// Begins an entry. Every layout has it, and no word starts with it.
const OPENER: &str = "!";
/// The longest text that is also typed, to keep its case.
const MAX_TYPED_CHARS: usize = 200;
/// A stop is heeded between so many numbers.
const NUMBERS_AT_ONCE: usize = 100;

impl Session<'_> {
    /// Numbers need no key.
    pub fn write_cells_behind(&self, writing: &Writing) -> Result<Option<Performed>, Fault> {
        if !writing.changes().all(|(_, entry)| matches!(entry, Entry::Number(_))) {
            return Ok(None);
        }
        let sheet = Sheet::open(*self, &writing.grid)?;
        let first = sheet.bound(writing.before.range)?.first;
        let Some(controls) = sheet.controls_behind(first)? else { return Ok(None) };
        controls.mark(first.into())?;
        controls.move_to(first)?;
        let mut writer = Writer { sheet: &sheet, controls, has_written: false, translates: false };
        let written = writer.write(writing);
        Ok(Some(outcome(*self, written, writer.has_written)))
    }

    pub fn write_cells(&self, writing: &Writing) -> Result<Performed, Fault> {
        let sheet = Sheet::open(*self, &writing.grid)?;
        if sheet.is_typed_in() {
            return sheet.type_cells(writing);
        }
        let controls = sheet.take_controls()?;
        let first = sheet.bound(writing.before.range)?.first;
        // This also ends any selection, and gives the grid the keys.
        controls.select(first.into())?;
        // Only what happens from here on is news.
        self.accessibility.modal_opened(self.stop)?;
        let mut writer = Writer { sheet: &sheet, controls, has_written: false, translates: false };
        let written = writer.write(writing).and_then(|()| Ok(controls.select(first.into()).map(drop)?));
        Ok(outcome(*self, written, writer.has_written))
    }
}

struct Writer<'a> {
    sheet: &'a Sheet<'a>,
    controls: Controls<'a>,
    has_written: bool,
    /// The app has turned out to name its functions in Portuguese.
    translates: bool,
}

impl Writer<'_> {
    fn write(&mut self, writing: &Writing) -> Result<(), Halt> {
        let mut entries: Vec<_> = writing.changes().cloned().collect();
        self.localise(writing, &mut entries)?;
        let number = |(at, entry): &(Address, Entry)| match entry {
            Entry::Number(number) => Some((*at, number.0)),
            _ => None,
        };
        for numbers in entries.iter().filter_map(number).collect::<Vec<_>>().chunks(NUMBERS_AT_ONCE) {
            self.set_numbers(numbers)?;
        }
        let pasted = match paste(self.sheet, self.controls, writing) {
            // An entry waits for the person, and goes on.
            Err(_) if self.controls.session.has_let_go() => Vec::new(),
            pasted => pasted.inspect_err(|_| self.has_written = true)?,
        };
        self.has_written |= !pasted.is_empty();
        entries
            .iter()
            .filter(|it| number(it).is_none() && pasted.binary_search(&it.0).is_err())
            .try_for_each(|(at, entry)| self.put_in_turn(writing, *at, entry))
    }

    /// If the person breaks in, the cell is begun again once they are idle, unless they have changed any of the cells.
    fn put_in_turn(&mut self, writing: &Writing, at: Address, entry: &Entry) -> Result<(), Halt> {
        let Controls { port, grid, session, window, formula_bar, .. } = self.controls;
        let Session { accessibility, input, stop, .. } = session;
        loop {
            match self.put(at, entry) {
                Err(_) if session.has_let_go() => {}
                put => return put,
            }
            let places: Vec<_> = writing.entries.iter().map(|(at, _)| *at).collect();
            let state = || {
                let open = port.edited_cell(grid, stop)?;
                let entry = open.map(|_| accessibility.text(formula_bar, 0, u32::MAX, stop)).transpose()?;
                let cells = self.sheet.cells(&places)?.into_iter().map(|cell| (cell.text, cell.formula));
                Ok((
                    accessibility.sheets().map(|it| it.sheet(grid, stop)).transpose()?.map(|it| it.name),
                    Vec::from_iter(cells),
                    open,
                    entry,
                ))
            };
            if !session.go_on(state)? {
                return Err(Halt::FrontChanged);
            }
            if self.sheet.take_controls().is_ok() && port.edited_cell(grid, stop)? == Some(at) {
                input.press(window, Key::Escape.into(), Guard::None, &session.hands());
                session
                    .wait_for(REACTION_LIMIT, || Ok(port.edited_cell(grid, stop)?.is_none().then_some(())))?;
            }
        }
    }

    /// Rewrites the formulas that depend on the decimal separator. The app is asked for that in one of their cells.
    fn localise(&mut self, writing: &Writing, entries: &mut [(Address, Entry)]) -> Result<(), Halt> {
        let formulas = entries.iter_mut().filter_map(|(at, entry)| match entry {
            Entry::Formula(text) => Some((*at, formula::with_decimal_comma(text), text)),
            _ => None,
        });
        let formulas: Vec<_> = formulas.filter(|(_, local, text)| local.as_ref() != Some(&**text)).collect();
        let Some(&(trial, ..)) = formulas.first() else { return Ok(()) };
        self.enter(trial, OPENER, formula::ONE_HALF, Key::Tab.into())?;
        if !self.sheet.cell(trial)?.text.contains(',') {
            return Ok(());
        }
        for (at, local, text) in formulas {
            let Some(local) = local else {
                self.put(trial, &writing.former(trial))?;
                self.has_written = false;
                return Err(unclear_comma(at).into());
            };
            *text = local;
        }
        Ok(())
    }

    fn put(&mut self, at: Address, entry: &Entry) -> Result<(), Halt> {
        match entry {
            Entry::Number(number) => self.set_numbers(&[(at, number.0)]),
            // The Delete key would also remove the cell's note.
            Entry::Empty => self.enter(at, OPENER, "", Key::Tab.into()),
            Entry::OwnFormula(text) => self.enter(at, OPENER, text, Key::Tab.into()),
            Entry::Formula(text) => self.put_formula(at, text),
            Entry::Text(text) => self.put_text(at, text),
        }
    }

    fn set_numbers(&mut self, numbers: &[(Address, f64)]) -> Result<(), Halt> {
        let Controls { port, grid, session, .. } = self.controls;
        self.has_written = true;
        Ok(port.set_numbers(grid, numbers, session.stop)?)
    }

    fn put_formula(&mut self, at: Address, english: &str) -> Result<(), Halt> {
        let (local, controls) = (formula::in_portuguese(english), self.controls);
        let lacks_a_function = || controls.entry_of(at).map(|it| formula::unknown_function(&it).is_some());
        self.enter(at, OPENER, if self.translates { &local } else { english }, Key::Tab.into())?;
        if self.translates || local == english || !lacks_a_function()? {
            return Ok(());
        }
        self.enter(at, OPENER, &local, Key::Tab.into())?;
        self.translates = !lacks_a_function()?;
        if self.translates { Ok(()) } else { self.enter(at, OPENER, english, Key::Tab.into()) }
    }

    fn put_text(&mut self, at: Address, text: &str) -> Result<(), Halt> {
        let text_in = |cell: CellFacts| (cell.formula.is_none() && cell.number == 0.0).then_some(cell.text);
        for form in forms_of(text) {
            // After a sign, a sheet reads the rest as a formula.
            let end = match self.sheet.facts.literal_key {
                _ if form.len() == 1 || !form.starts_with(['+', '-']) => Key::Tab.into(),
                Some(key) if !self.sheet.cell(at)?.has_note => key,
                _ => continue,
            };
            self.enter(at, OPENER, &form, end)?;
            let Some(held) = text_in(self.sheet.cell(at)?) else { continue };
            if held == text {
                break;
            }
            // It took the case of a like text in its column, which it doesn't do to one that was typed in full.
            let can_type = !form.contains('\n') && form.chars().count() <= MAX_TYPED_CHARS;
            if can_type && held.to_lowercase() == text.to_lowercase() {
                return self.enter(at, &format!("{form}{OPENER}"), &form, end);
            }
        }
        Ok(())
    }

    /// Begins an entry by typing `opening`, puts `text` in place of that, and ends it with a key.
    fn enter(&mut self, at: Address, opening: &str, text: &str, end: Shortcut) -> Result<(), Halt> {
        let Controls { port, grid, session, window, .. } = self.controls;
        let fills_selection = end.key != Key::Tab;
        check_front(session, window)?;
        if fills_selection {
            self.controls.select(at.into())?;
        }
        self.controls.move_to(at)?;
        let entered = self.open_and_end(at, opening, text, end);
        if entered.is_err() {
            // An entry that is left open would go into its cell at the person's next click.
            let stop = &Stop::new();
            let session = Session { stop, desk: None, ..session };
            if session.front() == Ok(Some(window)) && matches!(port.edited_cell(grid, stop), Ok(Some(_))) {
                session.input.press(window, Key::Escape.into(), Guard::None, stop);
            }
        } else if fills_selection {
            self.controls.select(at.into())?;
        }
        entered
    }

    fn open_and_end(&mut self, at: Address, opening: &str, text: &str, end: Shortcut) -> Result<(), Halt> {
        let Controls { port, grid, session, window, formula_bar, .. } = self.controls;
        let Session { accessibility, input, stop, .. } = session;
        let check_dialog = || -> Result<(), Fault> {
            match accessibility.modal_opened(stop)? {
                true => Err(fault!("A dialog has opened, at {at}.", "Abriu-se um diálogo, em {at}.")),
                false => Ok(()),
            }
        };
        let refused = || fault!("The app took no entry in {at}.", "A aplicação não aceitou nada em {at}.");
        sent(input.type_text(window, opening, &session.hands(), &mut |_: char| check_dialog()))?;
        let has_all = |at| {
            let shown = accessibility.text(formula_bar, 0, u32::MAX, stop)?.text;
            Ok(shown.ends_with(OPENER).then_some(at))
        };
        let open = session.wait_for(REACTION_LIMIT, || match port.edited_cell(grid, stop)? {
            Some(at) if opening != OPENER => has_all(at),
            open => Ok(open),
        })?;
        check_dialog()?;
        open.filter(|open| *open == at).ok_or_else(refused)?;
        port.set_entry(grid, formula_bar, text, stop)?;
        self.has_written = true;
        check_front(session, window)?;
        sent(input.press(window, end, Guard::None, &session.hands()))?;
        let ended = session.wait_for(REACTION_LIMIT, || {
            let is_open = port.edited_cell(grid, stop)?.is_some();
            check_dialog()?;
            Ok((!is_open).then_some(()))
        })?;
        Ok(ended.ok_or_else(refused)?)
    }
}

fn unclear_comma(at: Address) -> Fault {
    fault!(
        "This app has a decimal comma, so a comma in the formula for {at} could mean two things. Part \
         arguments with a semicolon, and write decimals with a point. Nothing was written.",
        "Esta aplicação usa a vírgula decimal, por isso uma vírgula na fórmula de {at} pode ter dois \
         sentidos. Separa os argumentos com ponto e vírgula, e escreve os decimais com ponto. Nada foi \
         escrito."
    )
}
