//! Selecting a tab or a row.

use ploy_ports::platform::Action;
use ploy_runtime::screen::Handle;

use crate::calls::{Object, SELECTION, TABLE};
use crate::roles::AtspiRole;
use crate::wire::Calls;

/// The object and the action that select a tab or a row.
pub async fn way_to_select(
    calls: &Calls<'_>,
    object: &Object,
    item: Handle,
) -> Option<(Object, Action<'static>)> {
    let (role, action, parent, index) = tokio::join!(
        calls.role(object),
        calls.action_name(object),
        calls.parent(object),
        calls.index_in_parent(object)
    );
    Some(match role? {
        AtspiRole::PAGE_TAB if action.eq_ignore_ascii_case("press") => (object.clone(), Action::Press),
        // A list's selection follows its focus.
        AtspiRole::TABLE_CELL => (object.clone(), Action::Focus),
        _ => {
            let parent = parent?;
            if calls.selected_count(&parent).await > Some(0) && role != Some(AtspiRole::PAGE_TAB) {
                calls.call::<bool>(&parent, SELECTION, "ClearSelection", &()).await;
            }
            (parent, Action::Choose { index: index?.try_into().ok()?, item })
        }
    })
}

/// Selects a cell's row, alone or beside the others, in a table of several columns.
pub async fn select_row(calls: &Calls<'_>, cell: &Object, is_alone: bool) -> Option<bool> {
    let (mut cell, mut table) = (cell.clone(), calls.parent(cell).await?);
    // An icon and a text are two parts of one cell.
    if calls.role(&table).await? == AtspiRole::TABLE_CELL {
        (cell, table) = (table.clone(), calls.parent(&table).await?);
    }
    let (size, index) = tokio::join!(calls.table_size(&table), calls.index_in_parent(&cell));
    size.filter(|&(_, columns)| columns > 1)?;
    let row = calls.row_at_index(&table, index?).await?;
    if is_alone {
        calls.call::<bool>(&table, SELECTION, "ClearSelection", &()).await;
    }
    calls.call(&table, TABLE, "AddRowSelection", &row).await
}
