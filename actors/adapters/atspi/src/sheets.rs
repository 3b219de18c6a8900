//! The sheets port.

use futures_util::future::join_all;
use ploy_ports::Stop;
use ploy_ports::platform::{
    Action, Answer, CellFacts, CellState, DesktopError, REACTION_LIMIT, SheetControls, SheetFacts, Sheets,
};
use ploy_runtime::keys::{Key, Modifiers, Shortcut};
use ploy_runtime::screen::Handle;
use ploy_runtime::screen::sheet::Address;
use zbus::Variant;

use crate::calls::{COMPONENT, EDITABLE_TEXT, Object, PROPERTIES, SELECTION, TEXT, VALUE};
use crate::cells;
use crate::handles::see;
use crate::port::Atspi;
use crate::roles::States;
use crate::sheet_parts::{FormulaBar, editor, formula_bar, is_bare, is_read_only, reach};
use crate::wire::Calls;

const SYLK: &str = r#"application/x-openoffice-sylk;windows_formatname="Sylk""#;

impl Atspi {
    /// Asks about an element, or for a cell about its table. No answer means that it has gone.
    fn ask_about<T>(
        &self,
        element: Handle,
        stop: &Stop,
        question: impl AsyncFnOnce(&Calls<'_>, &Object) -> Option<T>,
    ) -> Answer<T> {
        self.with(stop, |it| {
            let object = &it.known(element)?.0.object;
            it.bus.ask(object, stop, async |calls| question(calls, object).await)?.ok_or(DesktopError::Gone)
        })
    }
}

async fn cell(calls: &Calls<'_>, table: &Object, at: Address) -> Option<Object> {
    calls.cell(table, at.row.try_into().ok()?, at.column.try_into().ok()?).await
}

impl Sheets for Atspi {
    fn sheet(&self, grid: Handle, stop: &Stop) -> Answer<SheetFacts> {
        let (facts, bar) = self.ask_about(grid, stop, async |calls, table| {
            let page = async { calls.attributes(&calls.parent(table).await?).await.remove("page-name") };
            let first = async { Some(calls.attributes(&calls.cell(table, 0, 0).await?).await) };
            let (size, name, page, first, reach, bar, is_bare) = tokio::join!(
                calls.table_size(table),
                calls.name(table),
                page,
                first,
                reach(calls, table),
                formula_bar(calls, table),
                is_bare(calls, table)
            );
            let last = |count: i32| u32::try_from(count).ok()?.checked_sub(1);
            let tells_content = first?.contains_key("Formula");
            let facts = SheetFacts {
                name: page.unwrap_or(name),
                end: (last(size?.0)?, last(size?.1)?).into(),
                reach,
                is_read_only: is_read_only(calls, table).await == Some(true),
                tells_content,
                sylk_format: (tells_content && is_bare == Some(true)).then_some(SYLK),
                literal_key: tells_content
                    .then_some(Shortcut { modifiers: Modifiers::ALT, key: Key::Return }),
                ..SheetFacts::default()
            };
            Some((facts, bar))
        })?;
        let Some(FormulaBar { entry, name_box }) = bar else { return Ok(facts) };
        self.with(stop, |it| {
            let window = it.known(grid)?.0.window;
            let [formula_bar, name_box] =
                [entry, name_box].map(|part| Some(see(&mut it.handles, &part, None, window).0));
            Ok(SheetFacts { formula_bar, name_box, ..facts })
        })
    }

    fn cells(&self, grid: Handle, places: &[Address], stop: &Stop) -> Answer<Vec<CellFacts>> {
        self.ask_about(grid, stop, async |calls, table| {
            let read = async |at: &Address| {
                let cell = cell(calls, table, *at).await?;
                let text = calls.text(&cell, 0, -1).await?;
                let has_text = !text.is_empty();
                let number =
                    async { if has_text { calls.number(&cell, "CurrentValue").await } else { None } };
                let (facts, number) = tokio::join!(cells::facts(calls, &cell, text), number);
                Some(CellFacts { number: number.filter(|it| it.is_finite()).unwrap_or_default(), ..facts })
            };
            join_all(places.iter().map(read)).await.into_iter().collect()
        })
    }

    fn controls(&self) -> Option<&dyn SheetControls> {
        Some(self)
    }
}

impl SheetControls for Atspi {
    fn states(&self, grid: Handle, places: &[Address], stop: &Stop) -> Answer<Vec<CellState>> {
        self.ask_about(grid, stop, async |calls, table| {
            let read = async |at: &Address| {
                let states = calls.states(&cell(calls, table, *at).await?).await?;
                Some(CellState {
                    locked: !states.has(States::EDITABLE),
                    hidden: !states.has(States::VISIBLE),
                    selected: states.has(States::SELECTED),
                    in_view: states.has(States::SHOWING),
                })
            };
            join_all(places.iter().map(read)).await.into_iter().collect()
        })
    }

    fn go_to(&self, name_box: Handle, range: &str, stop: &Stop) -> Answer<()> {
        self.ask_about(name_box, stop, async |calls, field| {
            calls.call::<bool>(field, EDITABLE_TEXT, "SetTextContents", &range).await?.then_some(())
        })?;
        self.with(stop, |it| {
            let started = it.bus.start(&it.object(name_box, stop)?, Action::Press, stop)?;
            started.outcome(REACTION_LIMIT, stop).map(drop)
        })
    }

    fn mark(&self, grid: Handle, cells: Option<&[Address]>, stop: &Stop) -> Answer<()> {
        self.ask_about(grid, stop, async |calls, table| {
            let Some(cells) = cells else {
                return calls.call::<bool>(table, SELECTION, "SelectAll", &()).await.map(drop);
            };
            let (_, width) = calls.table_size(table).await?;
            calls.call::<bool>(table, SELECTION, "ClearSelection", &()).await?;
            let add = async |at: &Address| {
                let index =
                    i32::try_from(i64::from(at.row) * i64::from(width) + i64::from(at.column)).ok()?;
                calls.call::<bool>(table, SELECTION, "SelectChild", &index).await
            };
            // The cells' states tell which were taken.
            join_all(cells.iter().map(add)).await;
            Some(())
        })
    }

    fn move_to(&self, grid: Handle, at: Address, stop: &Stop) -> Answer<()> {
        self.ask_about(grid, stop, async |calls, table| {
            calls.call::<bool>(&cell(calls, table, at).await?, COMPONENT, "GrabFocus", &()).await.map(drop)
        })
    }

    fn set_numbers(&self, grid: Handle, numbers: &[(Address, f64)], stop: &Stop) -> Answer<()> {
        self.ask_about(grid, stop, async |calls, table| {
            let set = async |&(at, number): &(Address, f64)| {
                let arguments = (VALUE, "CurrentValue", Variant::F64(number));
                calls.call::<()>(&cell(calls, table, at).await?, PROPERTIES, "Set", &arguments).await
            };
            // Reading back tells which were taken.
            join_all(numbers.iter().map(set)).await;
            Some(())
        })
    }

    fn edited_cell(&self, grid: Handle, stop: &Stop) -> Answer<Option<Address>> {
        self.ask_about(grid, stop, async |calls, table| Some(editor(calls, table).await.map(|it| it.1)))
    }

    fn set_entry(&self, grid: Handle, formula_bar: Handle, text: &str, stop: &Stop) -> Answer<()> {
        let bar = self.with(stop, |it| it.object(formula_bar, stop))?;
        self.ask_about(grid, stop, async |calls, table| {
            let (editor, _) = editor(calls, table).await?;
            let paragraph = calls.child(&editor, 0).await?;
            calls.call::<bool>(&paragraph, EDITABLE_TEXT, "SetTextContents", &text).await?.then_some(())?;
            // The word at the caret is corrected in each of the two views, unless that has a selection.
            for view in [&bar, &editor].into_iter().filter(|_| !text.is_empty()) {
                calls.call::<bool>(&calls.child(view, 0).await?, TEXT, "SetSelection", &(0, 0, 1)).await;
            }
            Some(())
        })
    }
}
