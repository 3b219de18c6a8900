//! Writing cells in an app that only lets them be selected. Each is typed in, so the app may correct or complete
//! it, which reading it back tells.

use ploy_ports::platform::{Guard, Halt, REACTION_LIMIT};
use ploy_runtime::action::Performed;
use ploy_runtime::fault;
use ploy_runtime::keys::Key;
use ploy_runtime::screen::WindowId;
use ploy_runtime::screen::sheet::{Address, Entry, Writing, forms_of, formula};
use ploy_runtime::text::Fault;

use super::keys::{check_front, outcome, sent};
use super::sheet::{Sheet, unselected};

impl Sheet<'_> {
    pub fn type_cells(&self, writing: &Writing) -> Result<Performed, Fault> {
        self.bound(writing.before.range)?;
        if let Some((at, _)) = writing.changes().find(|(_, entry)| entry.to_string().contains('\n')) {
            return Err(fault!(
                "Ploy can't put a line break in a cell of this app, as {at} would need. Nothing was written.",
                "O Ploy não consegue pôr uma quebra de linha numa célula desta aplicação, como {at} exige. Nada foi escrito."
            ));
        }
        let mut typist =
            CellTypist { sheet: self, window: self.session.raise_for(&writing.grid)?, has_written: false };
        let written = typist.write(writing);
        Ok(outcome(self.session, written, typist.has_written))
    }
}

/// The keys for an entry, in an app with a decimal comma or without. Nothing, if its commas would be unclear.
fn keys_of(entry: &Entry, has_comma: bool) -> Option<String> {
    match entry {
        Entry::Number(_) if has_comma => Some(entry.to_string().replace('.', ",")),
        Entry::Formula(text) if has_comma => formula::with_decimal_comma(text),
        // After a sign, a sheet reads the rest as a formula.
        Entry::Text(text) if text.starts_with(['+', '-']) => Some(format!("'{text}")),
        Entry::Text(text) => forms_of(text).into_iter().next(),
        _ => Some(entry.to_string()),
    }
}

struct CellTypist<'a> {
    sheet: &'a Sheet<'a>,
    window: WindowId,
    has_written: bool,
}

impl CellTypist<'_> {
    fn write(&mut self, writing: &Writing) -> Result<(), Halt> {
        let depends = |entry: &Entry| keys_of(entry, true) != keys_of(entry, false);
        // The trial would destroy what its cell holds, which can't be read and put back.
        if let Some((at, _)) = writing.changes().find(|(_, entry)| keys_of(entry, true).is_none()) {
            return Err(fault!(
                "A comma in the formula for {at} could be a decimal one. Put a space after a comma that parts arguments, \
                 and write decimals with a point. Nothing was written.",
                "Uma vírgula na fórmula de {at} pode ser decimal. Põe um espaço depois de cada vírgula que separa \
                 argumentos, e escreve os decimais com ponto. Nada foi escrito."
            )
            .into());
        }
        let trial = writing.changes().find(|(_, entry)| depends(entry));
        let has_comma = trial.map(|(at, _)| self.has_decimal_comma(*at)).transpose()? == Some(true);
        for (at, entry) in trial.into_iter().chain(writing.changes().filter(|it| Some(*it) != trial)) {
            self.enter(*at, &keys_of(entry, has_comma).unwrap_or_default())?;
        }
        Ok(self.sheet.select(writing.before.range.first.into()).map(drop)?)
    }

    fn has_decimal_comma(&mut self, trial: Address) -> Result<bool, Halt> {
        self.enter(trial, formula::ONE_HALF)?;
        let told = self.sheet.session.wait_for(REACTION_LIMIT, || {
            let shown = self.sheet.cell(trial)?.text;
            Ok(["0.5", "0,5"].contains(&shown.as_str()).then(|| shown.contains(',')))
        })?;
        Ok(told.ok_or_else(|| {
            fault!(
                "The app worked out no formula in {trial}.",
                "A aplicação não calculou a fórmula em {trial}."
            )
        })?)
    }

    fn enter(&mut self, at: Address, keys: &str) -> Result<(), Halt> {
        let (session, window) = (self.sheet.session, self.window);
        let press = |key: Key| sent(session.input.press(window, key.into(), Guard::None, &session.hands()));
        check_front(session, window)?;
        if !self.sheet.select(at.into())? {
            return Err(unselected(at.into()).into());
        }
        self.has_written = true;
        match keys {
            "" => press(Key::Backspace)?,
            _ => sent(session.input.type_text(window, keys, &session.hands(), &mut |_: char| Ok(())))?,
        }
        // In a table's last column, Tab would add another.
        press(Key::Return)
    }
}
