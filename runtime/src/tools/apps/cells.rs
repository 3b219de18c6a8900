//! Reading, selecting and writing a spreadsheet's cells.

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::aim::{decline, on_window, send};
use super::family::Apps;
use super::rerun::in_window;
use super::written;
use crate::action::{Action, DesktopAction, Gesture, Outcome, Performed};
use crate::ids::Platform;
use crate::screen::sheet::{
    Address, CellQuery, CellRange, Cells, Entry, MAX_CELLS, Obstacle, Writing, grid_of, listing,
};
use crate::screen::{Element, Look, Observation, WhichWindow};
use crate::text::{Fault, Text};
use crate::tools::{
    About, Context, Family, Found, Goal, Kind, Misfit, Next, Present, Recorded, Report, Tool, View, from_json,
};
use crate::words::{clip, quote};
use crate::{fault, marking, text};

fn grid(screen: &Observation) -> Result<Element, Fault> {
    grid_of(screen).ok_or_else(|| {
        fault!(
            "This window shows no spreadsheet, so nothing was done. Open one, or close what covers it.",
            "Esta janela não mostra nenhuma folha de cálculo, por isso nada foi feito. Abre uma, ou fecha o que a tapa."
        )
    })
}

/// A look that waits for nothing: a gesture on cells has seen its own effect.
fn look_after(context: &Context) -> Next {
    Next::Look(Look { window: WhichWindow::Topmost, ..context.look(true) })
}

/// Read a spreadsheet's values, formats, formulas and errors, in view or not.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ReadCells {
    /// Such as A1:C9. Default: all that is used
    pub range: Option<String>,
}

impl Tool for ReadCells {
    const ABOUT: About = About::new("read_cells", &Apps, Kind::Look, ["Read cells", "Ler células"]);

    fn resolve(&self, context: &Context, found: Found) -> Result<Next, Fault> {
        let range = self.range.as_deref().map_or(Ok(CellRange::ALL), CellRange::parse)?;
        on_window(context, found, |aim, _| {
            Ok(Action::ReadCells(Box::new(CellQuery::new(aim.now, grid(aim.now)?, range))).into())
        })
    }

    fn check(&self, context: &Context, action: &Action, found: Found) -> Next {
        match (action, found) {
            (Action::ReadCells(query), Found::Nothing) => Next::Cells(query.clone()),
            (_, Found::Cells(read)) => listed(read).into(),
            _ => Apps.check(context, action, found),
        }
    }

    fn refit(&self, then: &Recorded, now: &Present) -> Result<Value, Misfit> {
        in_window(then, now, |_| Ok(Value::Null))
    }
}

fn listed(read: &Cells) -> Report {
    let (lines, unlisted) = listing::rows(&read.cells);
    let all = CellRange { last: read.rest.unwrap_or(read.range).last, ..read.range };
    let (range, rest) = unlisted.map_or((read.range, read.rest), |row| all.split(row - all.first.row));
    let count = read.cells.iter().filter(|cell| range.contains(cell.at)).count();
    let mut view = marking::wrap(format!("Sheet: {}\n{lines}", quote(&read.sheet)).trim_end());
    if let Some(rest) = rest {
        view += &format!("\nThere is more: call read_cells with range={rest}.");
    }
    let mut report =
        Report::done(text!("Filled cells in {range}: {count}", "Células preenchidas em {range}: {count}"));
    if read.is_rough {
        report = report.advising(match read.obstacle {
            Some(Obstacle::Dialog) => "A dialog is open, so formats, errors and formulas may be incomplete.",
            Some(Obstacle::Editing) => {
                "A cell is being edited, so formats, errors and formulas may be incomplete."
            }
            _ => "The app didn't tell all: formats, errors and formulas may be incomplete.",
        });
    }
    // The numbers of the last list still hold, so the cells go beside it.
    report.quoting(view)
}

/// Select a spreadsheet's cells, for a command to act on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct SelectCells {
    /// Such as A1:C9 or B:B
    pub range: String,
}

impl Tool for SelectCells {
    const ABOUT: About =
        About::new("select_cells", &Apps, Kind::Press, ["Select cells", "Selecionar células"]);

    fn resolve(&self, context: &Context, found: Found) -> Result<Next, Fault> {
        let range = CellRange::parse(&self.range)?;
        send(context, found, |aim| Ok(Gesture::SelectCells { grid: grid(aim.now)?, range }))
    }

    fn check(&self, context: &Context, action: &Action, found: Found) -> Next {
        match (action.gesture(), found) {
            (_, Found::Performed(Performed::Sent)) if !context.is_stopping => look_after(context),
            (Some(Gesture::SelectCells { range, .. }), Found::Screen(now))
                if context.progress.performed == Some(Performed::Sent) =>
            {
                Report::done(text!("{range} is selected", "{range} está selecionado"))
                    .showing(View::list(now, false))
                    .into()
            }
            _ => Apps.check(context, action, found),
        }
    }

    fn goal<'a>(&'a self, _: &Context<'a>) -> Goal<'a> {
        Goal::named(&Self::ABOUT, &self.range)
    }

    fn refit(&self, then: &Recorded, now: &Present) -> Result<Value, Misfit> {
        in_window(then, now, |_| Ok(Value::Null))
    }
}

/// Fill a spreadsheet's cells, and read them back.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct WriteCells {
    /// The first cell, such as B2
    pub at: String,
    /// A number is a number, "=…" a formula, any other string that very text, and null empties a cell
    #[schemars(schema_with = "rows_schema")]
    pub rows: Vec<Vec<Entry>>,
}

fn rows_schema(_: &mut SchemaGenerator) -> Schema {
    let row = json!({ "type": "array", "maxItems": MAX_CELLS, "items": {} });
    json_schema!({ "type": "array", "maxItems": MAX_CELLS, "items": row })
}

impl WriteCells {
    /// Each entry in its place, and the range around them.
    fn entries(&self) -> Result<(Vec<(Address, Entry)>, CellRange), Fault> {
        let first = Address::parse(&self.at).ok_or_else(|| {
            let at = quote(&clip(&self.at, 60));
            fault!(
                "{at} is not a cell. Write one such as B2, with no sheet's name. For another sheet, click its tab first.",
                "{at} não é uma célula. Escreve uma como B2, sem o nome da folha. Para outra folha, clica primeiro no \
                 seu separador."
            )
        })?;
        let rows = (first.row..).zip(&self.rows).flat_map(|(row, entries)| {
            (first.column..).zip(entries).map(move |(column, entry)| (Address { row, column }, entry.clone()))
        });
        let entries: Vec<_> = rows.collect();
        let range = CellRange::around(entries.iter().map(|(at, _)| *at)).filter(|it| it.count() <= MAX_CELLS);
        let range = range.ok_or_else(|| {
            fault!(
                "One call writes from 1 to {MAX_CELLS} cells, so nothing was written.",
                "Uma chamada escreve de 1 a {MAX_CELLS} células, por isso nada foi escrito."
            )
        })?;
        Ok((entries, range))
    }
}

impl Tool for WriteCells {
    const ABOUT: About = About::new("write_cells", &Apps, Kind::Write, ["Write cells", "Escrever células"]);

    fn parse(mut arguments: Value, _: Platform) -> Result<Self, Fault> {
        let rows: Vec<Vec<Value>> = from_json(arguments["rows"].take())?;
        let rows =
            rows.iter().map(|row| row.iter().map(Entry::from_json).collect()).collect::<Result<_, _>>()?;
        Ok(Self { at: from_json(arguments["at"].take())?, rows })
    }

    fn arguments(&self) -> Value {
        let rows: Vec<Value> = self.rows.iter().map(|row| row.iter().map(Entry::to_json).collect()).collect();
        json!({ "at": self.at, "rows": rows })
    }

    fn resolve(&self, context: &Context, found: Found) -> Result<Next, Fault> {
        let (mut entries, range) = self.entries()?;
        let (Found::Cells(before), Some(now)) = (found, context.desktop.latest.as_deref()) else {
            return on_window(context, found, |aim, _| {
                let query = CellQuery::new(aim.now, grid(aim.now)?, range);
                Ok(Next::Cells(Box::new(CellQuery { to_write: true, ..query })))
            });
        };
        // As in typing, what was copied from third-party content never runs.
        for (_, entry) in &mut entries {
            if let Some(formula) =
                entry.formula().filter(|it| !context.is_undoing && context.gate.is_foreign(it))
            {
                *entry = Entry::Text(formula.to_owned());
            }
        }
        let writing = Writing { grid: grid(now)?, entries, before: before.clone() };
        // The look came just before the reading, so its list is as fresh.
        let context = &Context { has_looked: true, ..*context };
        match hindrance(&writing) {
            Some(why) => Ok(decline(context, Outcome::Failed, why).into()),
            None => send(context, Found::Screen(now), |_| Ok(Gesture::WriteCells(Box::new(writing)))),
        }
    }

    fn check(&self, context: &Context, action: &Action, found: Found) -> Next {
        let Action::Desktop(DesktopAction::Send(_, gesture)) = action else { return Report::broken().into() };
        match (&**gesture, found) {
            (_, Found::Performed(Performed::Sent)) if !context.is_stopping => look_after(context),
            (Gesture::WriteCells(writing), Found::Screen(now)) => written::read_back(context, writing, now),
            (Gesture::WriteCells(writing), Found::Cells(read)) => {
                written::report(context, writing, read).into()
            }
            _ => super::effects::check(context, action, found),
        }
    }

    fn goal<'a>(&'a self, _: &Context<'a>) -> Goal<'a> {
        Goal::named(&Self::ABOUT, &self.at)
    }

    fn refit(&self, then: &Recorded, now: &Present) -> Result<Value, Misfit> {
        in_window(then, now, |_| Ok(Value::Null))
    }
}

fn hindrance(writing: &Writing) -> Option<Text> {
    let Cells { sheet, locked, obstacle, .. } = &writing.before;
    let locked: Vec<_> = writing.entries.iter().filter(|(at, _)| locked.binary_search(at).is_ok()).collect();
    let why = if locked.is_empty() {
        (*obstacle)?.describe()
    } else {
        let named: Vec<_> = locked.iter().take(6).map(|(at, _)| at.to_string()).collect();
        let sheet = quote(&clip(sheet, 100));
        text!(
            "The sheet {sheet} is protected, and these cells are locked: {it}. Only the person should lift that.",
            "A folha {sheet} está protegida, e estas células estão bloqueadas: {it}. Só tu deves retirar a proteção.",
            it = Text::some_of(&named, locked.len())
        )
    };
    Some(why.then(text!("Nothing was written.", "Nada foi escrito.")))
}
