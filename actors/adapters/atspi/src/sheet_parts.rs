//! Finding what stands around a spreadsheet's table: its formula bar, its open editor and its scroll bars.

use futures_util::future::join_all;
use ploy_runtime::screen::sheet::Address;

use crate::calls::Object;
use crate::roles::{AtspiRole, States, cell_position};
use crate::wire::Calls;

/// More children than this are no window's layout.
const MAX_PARTS: i32 = 200;
/// How deep in a toolbar its fields are looked for.
const MAX_DEPTH: usize = 16;

pub struct FormulaBar {
    /// What holds the paragraphs of the focused cell's entry.
    pub entry: Object,
    pub name_box: Object,
}

async fn children(calls: &Calls<'_>, of: &Object) -> Vec<(Object, AtspiRole)> {
    let count = calls.child_count(of).await;
    let parts = if (1..=MAX_PARTS).contains(&count) { calls.children(of).await } else { Vec::new() };
    let roles = join_all(parts.iter().map(|part| calls.role(part))).await;
    parts.into_iter().zip(roles).filter_map(|(part, role)| Some((part, role?))).collect()
}

/// The children with a role of what is so many levels above a table.
async fn around(calls: &Calls<'_>, table: &Object, levels: usize, role: AtspiRole) -> Option<Vec<Object>> {
    let mut holder = table.clone();
    for _ in 0..levels {
        holder = calls.parent(&holder).await?;
    }
    Some(children(calls, &holder).await.into_iter().filter(|it| it.1 == role).map(|it| it.0).collect())
}

/// It is the toolbar beside the sheet that has a field and a paragraph. A look leaves that paragraph out, since
/// what holds it claims to be defunct.
pub async fn formula_bar(calls: &Calls<'_>, table: &Object) -> Option<FormulaBar> {
    let search = async |toolbar: Object| {
        calls.states(&toolbar).await.filter(|states| states.has(States::SHOWING))?;
        let (mut level, mut name_box, mut entry) = (vec![toolbar], None, None);
        for _ in 0..MAX_DEPTH {
            let below = join_all(level.iter().map(|holder| children(calls, holder))).await;
            for (holder, parts) in std::mem::take(&mut level).into_iter().zip(below) {
                for (part, role) in parts {
                    match role {
                        AtspiRole::TEXT | AtspiRole::ENTRY => name_box = name_box.or(Some(part)),
                        AtspiRole::PARAGRAPH => entry = entry.or(Some(holder.clone())),
                        // The list of names, which may be long.
                        AtspiRole::MENU | AtspiRole::TABLE | AtspiRole::TREE_TABLE => {}
                        _ => level.push(part),
                    }
                }
            }
        }
        Some(FormulaBar { entry: entry?, name_box: name_box? })
    };
    let toolbars = around(calls, table, 3, AtspiRole::TOOL_BAR).await?;
    join_all(toolbars.into_iter().map(search)).await.into_iter().flatten().next()
}

/// The editor that is open in a cell, and is named after it. It is the last child of a document, of which a sheet
/// with frozen rows has one for each pane.
pub async fn editor(calls: &Calls<'_>, table: &Object) -> Option<(Object, Address)> {
    let open_in = async |document: Object| {
        let last = calls.child(&document, calls.child_count(&document).await - 1).await?;
        let (role, name) = tokio::join!(calls.role(&last), calls.name(&last));
        Some((last, cell_position(&name).filter(|_| role == Some(AtspiRole::PANEL))?))
    };
    let documents = around(calls, table, 2, AtspiRole::DOCUMENT_SPREADSHEET).await?;
    join_all(documents.into_iter().map(open_in)).await.into_iter().flatten().next()
}

/// Whether nothing lies over the cells. Each chart, picture or button is a further child of a pane's document.
pub async fn is_bare(calls: &Calls<'_>, table: &Object) -> Option<bool> {
    let documents = around(calls, table, 2, AtspiRole::DOCUMENT_SPREADSHEET).await?;
    let counts = join_all(documents.iter().map(|document| calls.child_count(document))).await;
    Some(counts.into_iter().max()? == 1)
}

/// The scroll bars count rows and columns, and reach a little past the content.
pub async fn reach(calls: &Calls<'_>, table: &Object) -> Option<Address> {
    let bars = around(calls, table, 2, AtspiRole::SCROLL_BAR).await?;
    let reach = async |bar: &Object| {
        let states = calls.states(bar).await.filter(|states| states.has(States::SHOWING))?;
        Some((states.has(States::VERTICAL), calls.number(bar, "MaximumValue").await? as u32))
    };
    let reaches: Vec<_> = join_all(bars.iter().map(reach)).await.into_iter().flatten().collect();
    let along = |is_vertical| reaches.iter().filter(|it| it.0 == is_vertical).map(|it| it.1).max();
    Some(Address { row: along(true)?, column: along(false)? })
}

/// A read-only document says that it is editable. Only its name tells, with a remark after that of its file:
/// `a.ods(read-only) - Spreadsheets`.
pub async fn is_read_only(calls: &Calls<'_>, table: &Object) -> Option<bool> {
    let name = calls.name(&calls.parent(table).await?).await;
    let (_, remark) = name.rsplit_once(" - ")?.0.strip_suffix([')', '）'])?.rsplit_once(['(', '（'])?;
    Some(!remark.contains(char::is_numeric))
}
