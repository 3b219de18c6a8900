//! The cells of a spreadsheet that are in view.

use futures_util::future::join_all;
use ploy_runtime::screen::sheet::{Address, UNNAMED_ERROR};
use ploy_runtime::screen::tree::{Kind, Node};
use ploy_runtime::screen::{Excerpt, Flags, MAX_VALUE_CHARS, Point, Rect, Role, UNCOUNTED};

use super::state::{Seen, Spot, Walk, spare};
use crate::calls::Origin;
use crate::cells;
use crate::handles::see;
use crate::roles::{self, States};

const MAX_ROWS: i32 = 60;
const MAX_COLUMNS: i32 = 26;
/// How far beyond the cells with text an error is looked for.
const ERROR_MARGIN: i32 = 2;

impl Walk<'_> {
    /// The cells with content or the focus, and then the empty ones as spares.
    pub(super) async fn grid(&self, table: &Seen, spot: Spot) -> Vec<Node> {
        let Rect { x, y, width, height } = spot.view;
        let corners = (Point { x: x + 2, y: y + 2 }, Point { x: x + width - 3, y: y + height - 3 });
        let (first, last, only_marked, count) = tokio::join!(
            self.position(table, corners.0, spot),
            self.position(table, corners.1, spot),
            self.only_marked(table),
            self.calls.selected_count(&table.object)
        );
        let only_marked = only_marked.filter(|_| count == Some(0));
        let (top, left) = first.unwrap_or_default();
        let (bottom, right) = last.unwrap_or((i32::MAX, i32::MAX));
        let rows = top..=bottom.min(top.saturating_add(MAX_ROWS - 1));
        let columns = left..=right.min(left.saturating_add(MAX_COLUMNS - 1));
        self.reading.borrow_mut().truncated |= last.is_some_and(|last| last != (*rows.end(), *columns.end()));

        // A row's height and a column's width are asked of one cell each.
        let places = rows.flat_map(|row| columns.clone().map(move |column| (row, column)));
        let cells = places.map(|place| {
            let (is_edge, is_plain) =
                (place.0 == top || place.1 == left, only_marked.is_some_and(|it| it != place));
            self.cell(table, place, is_edge, is_plain, spot)
        });
        let mut cells: Vec<(Node, (i32, i32), Option<Rect>)> =
            join_all(cells).await.into_iter().flatten().collect();
        self.find_errors(table, &mut cells).await;
        let edges: Vec<((i32, i32), Rect)> =
            cells.iter().filter_map(|(_, place, area)| Some((*place, (*area)?))).collect();
        let edge = |wanted| edges.iter().find(|(place, _)| *place == wanted).map(|(_, area)| *area);
        for (node, (row, column), _) in &mut cells {
            let area = edge((*row, left)).zip(edge((top, *column)));
            node.bounds =
                area.and_then(|(row, column)| spot.visible(Rect { y: row.y, height: row.height, ..column }));
        }

        // The count overflows, even to 0, when whole rows or the whole sheet are selected.
        let shown = cells.iter().filter(|(node, ..)| node.flags.contains(Flags::SELECTED)).count();
        let selected = match u32::try_from(count.unwrap_or(0)) {
            Ok(0 | 1) if shown <= 1 => 0,
            Ok(count) if count as usize >= shown => count,
            _ => UNCOUNTED,
        };
        for (node, ..) in &mut cells {
            node.selected = selected;
            if selected == 0 {
                node.flags.remove(Flags::SELECTED);
            }
        }

        let current =
            cells.iter().find(|(node, ..)| node.flags.contains(Flags::FOCUSED)).map(|(_, place, _)| *place);
        if let Some(known) = self.handles.borrow_mut().get_mut(table.handle) {
            known.current_cell = current;
        }

        let is_used = |cell: &Node| {
            cell.flags.intersects(Flags::FOCUSED | Flags::NO_RESULT)
                || cell.value.as_ref().is_some_and(|value| value.total > 0)
        };
        let (mut used, empty): (Vec<Node>, Vec<Node>) =
            cells.into_iter().map(|(node, ..)| node).partition(is_used);
        used.push(spare(empty));
        used
    }

    /// An error has no text, so the empty cells near the content are asked for a formula.
    async fn find_errors(&self, table: &Seen, cells: &mut [(Node, (i32, i32), Option<Rect>)]) {
        let has_text = |node: &Node| node.value.as_ref().is_some_and(|value| value.total > 0);
        let known = self.handles.borrow().get(table.handle).and_then(|known| known.content_end);
        let marked = cells.iter().filter(|(node, ..)| has_text(node) || node.flags.contains(Flags::FOCUSED));
        let places = marked.map(|(_, place, _)| *place).chain(known);
        let Some(end) = places.reduce(|end, it| (end.0.max(it.0), end.1.max(it.1))) else { return };
        if let Some(known) = self.handles.borrow_mut().get_mut(table.handle) {
            known.content_end = Some(end);
        }
        let is_near =
            |(row, column): (i32, i32)| row <= end.0 + ERROR_MARGIN && column <= end.1 + ERROR_MARGIN;
        let ask = async |node: &mut Node, (row, column): (i32, i32)| {
            let cell = self.calls.cell(&table.object, row, column).await?;
            let facts = cells::facts(self.calls, &cell, String::new()).await;
            node.flags.set(Flags::NO_RESULT, facts.formula.is_some());
            facts.may_be_error.then(|| node.value = Some(Excerpt::whole(UNNAMED_ERROR)))
        };
        let empty = cells.iter_mut().filter(|(node, place, _)| !has_text(node) && is_near(*place));
        join_all(empty.map(|(node, place, _)| ask(node, *place))).await;
    }

    /// The cell that had the focus, if it still does and is in no range. The others may then have no state to ask for.
    async fn only_marked(&self, table: &Seen) -> Option<(i32, i32)> {
        let (row, column) = self.handles.borrow().get(table.handle)?.current_cell?;
        let states = self.calls.states(&self.calls.cell(&table.object, row, column).await?).await?;
        (states.has(States::FOCUSED) && !states.has(States::SELECTED)).then_some((row, column))
    }

    /// The row and column of the cell at a point. Its index would overflow, so they are read from its name.
    async fn position(&self, table: &Seen, point: Point, spot: Spot) -> Option<(i32, i32)> {
        let cell =
            self.calls.child_at_point(&table.object, spot.placement.unplace(point), Origin::Screen).await?;
        let at = roles::cell_position(&self.calls.name(&cell).await)?;
        Some((at.row.cast_signed(), at.column.cast_signed()))
    }

    async fn cell(
        &self,
        table: &Seen,
        (row, column): (i32, i32),
        measure: bool,
        is_plain: bool,
        spot: Spot,
    ) -> Option<(Node, (i32, i32), Option<Rect>)> {
        let object = self.calls.cell(&table.object, row, column).await?;
        let area = async { if measure { self.calls.extents(&object, Origin::Screen).await } else { None } };
        let states =
            async { if is_plain { Some(States::ENABLED) } else { self.calls.states(&object).await } };
        let (text, states, area) = tokio::join!(self.calls.text(&object, 0, -1), states, area);
        let (whole, states) = (Excerpt::whole(text.unwrap_or_default()), states?);
        let node = Node {
            handle: see(&mut self.handles.borrow_mut(), &table.object, Some((row, column)), spot.window).0,
            kind: Kind::Control(Role::Cell),
            name: Address::from((row.unsigned_abs(), column.unsigned_abs())).to_string(),
            value: Some(Excerpt { text: whole.text.chars().take(MAX_VALUE_CHARS).collect(), ..whole }),
            flags: states.flags(Role::Cell),
            cell: Some((row.unsigned_abs(), column.unsigned_abs())),
            ..Node::default()
        };
        Some((node, (row, column), area))
    }
}
