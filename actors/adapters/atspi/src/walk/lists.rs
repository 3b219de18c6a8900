//! A node's children. A long list is read from where it shows, and only so far.

use std::collections::HashMap;
use std::ops::Range;

use futures_util::future::join_all;
use ploy_runtime::screen::tree::{Kind, Node};
use ploy_runtime::screen::{Flags, Point, Rect, Role};

use super::state::{Remainder, Seen, Spot, Walk, spare};
use crate::calls::{Cached, Object};
use crate::frames::origin;
use crate::handles::see;

/// Up to this many children are read at once.
const NARROW: i32 = 100;
/// Long lists stop once a reading has this many controls, which leaves room for what comes after them.
const MAX_LISTED: usize = 1_200;
/// A long list is read from this many places before the one in the middle of the view.
const LEAD_IN: i32 = 30;
const MAX_COLUMNS: i32 = 50;

impl Walk<'_> {
    pub(super) async fn children(&self, parent: &Seen, spot: Spot) -> Vec<Node> {
        let (object, calls) = (&parent.object, self.calls);
        let was_narrow = self.handles.borrow().get(parent.handle).is_some_and(|known| known.narrow);
        let (count, children) = match (self.families.get(object), self.cache.get(object)) {
            (Some(family), _) => (0, Some(family.clone())),
            (None, Some(cached)) => (cached.child_count, None),
            _ if was_narrow && !parent.role.is_list() => (0, Some(calls.children(object).await)),
            _ => (calls.child_count(object).await, None),
        };
        let children = match children {
            None if (1..=NARROW).contains(&count) => Some(calls.children(object).await),
            None if count <= 0 => Some(Vec::new()),
            children => children,
        };
        let count = children.as_ref().map_or(count, |children| children.len().try_into().unwrap_or(i32::MAX));
        if let Some(known) = self.handles.borrow_mut().get_mut(parent.handle) {
            known.narrow = count <= NARROW;
        }

        let child = async |index: i32| {
            let child = match &children {
                Some(children) => children[index as usize].clone(),
                None => calls.child(object, index).await?,
            };
            self.node(child, spot).await
        };
        if count <= NARROW {
            return join_all((0..count).map(child)).await.into_iter().flatten().collect();
        }
        Box::pin(async {
            let middle = self.index_in_view(parent, spot).await;
            self.around(Remainder::of(parent, count, None, spot), middle.unwrap_or(0), NARROW, child).await
        })
        .await
    }

    /// The headers and rows of a table or a list that makes its cells on demand.
    pub(super) async fn table(&self, table: &Seen, spot: Spot) -> Vec<Node> {
        let (object, calls) = (&table.object, self.calls);
        let Some((rows, columns)) = calls.table_size(object).await else {
            return self.children(table, spot).await;
        };
        let columns = columns.clamp(0, MAX_COLUMNS);
        let header = async |column| {
            self.node(calls.column_header(object, column).await?, Spot { scrolls: false, ..spot }).await
        };
        let step = (2 * NARROW / columns.max(1)).max(1);
        let body = async {
            let index = if rows > step { self.index_in_view(table, spot).await } else { None };
            let middle = match index {
                Some(index) => calls.row_at_index(object, index).await,
                None => None,
            };
            let list = Remainder::of(table, rows, Some(columns), spot);
            self.around(list, middle.unwrap_or(0), step, async |row| {
                Some(self.row(object, row, columns, spot).await)
            })
            .await
        };
        let (headers, body) = tokio::join!(join_all((0..columns).map(header)), body);
        // The rows out of view come last, so that they don't bury the buttons under a long list.
        let is_short = rows.saturating_mul(columns) <= NARROW;
        let in_view = |row: &Node| {
            is_short
                || row.descendants().any(|node| node.bounds.is_some() || node.flags.contains(Flags::FOCUSED))
        };
        let (near, far): (Vec<Node>, Vec<Node>) = body.into_iter().partition(in_view);
        headers.into_iter().flatten().chain(near).chain([spare(far)]).collect()
    }

    pub(super) async fn row(&self, table: &Object, row: i32, columns: i32, spot: Spot) -> Node {
        let cell = async |column: i32| {
            let mut node = self.node(self.calls.cell(table, row, column).await?, spot).await?;
            let is_cell = node.kind == Kind::Control(Role::Cell) && !node.label().is_empty();
            node.cell = is_cell.then_some((row.unsigned_abs(), column.unsigned_abs()));
            Some(node)
        };
        Node {
            children: join_all((0..columns).map(cell)).await.into_iter().flatten().collect(),
            ..Node::default()
        }
    }

    /// Reads places of a list `step` at a time: from near `middle` to the end, then back to the start, while there is room.
    /// What lies before the view is listed last, so that scrolling brings new things to the top.
    async fn around(
        &self,
        list: Remainder,
        middle: i32,
        step: i32,
        read: impl AsyncFn(i32) -> Option<Node>,
    ) -> Vec<Node> {
        let read_all =
            async |range: Range<i32>| join_all(range.map(|index| read(index))).await.into_iter().flatten();
        let count = list.count;
        let has_room = || self.controls.get() < MAX_LISTED && !self.is_spent();
        let mut first = middle.min(count).saturating_sub(LEAD_IN).max(0);
        let (mut end, mut nodes) = (first, Vec::new());
        while end < count && (end <= middle || has_room()) {
            let next = end.saturating_add(step).min(count);
            nodes.extend(read_all(end..next).await);
            end = next;
        }
        while first > 0 && has_room() {
            let next = (first - step).max(0);
            nodes.insert(0, spare(read_all(next..first).await.collect()));
            first = next;
        }
        if first > 0 || end < count {
            self.reading.borrow_mut().truncated = true;
            self.remainders.borrow_mut().push(Remainder { read: first..end, ..list });
        }
        nodes
    }

    /// The index of the child that is drawn near the middle of the part of a list that shows.
    async fn index_in_view(&self, list: &Seen, spot: Spot) -> Option<i32> {
        let view = spot.visible(self.extents(list).await?)?;
        let point = spot.placement.unplace(Point { x: view.x + view.width.min(80) / 2, ..view.centre() });
        let mut child = self.calls.child_at_point(&list.object, point, origin(self.toolkit)).await?;
        // Some toolkits answer with the innermost node at that point.
        for _ in 0..12 {
            match self.calls.parent(&child).await? {
                parent if parent == list.object => return self.calls.index_in_parent(&child).await,
                parent => child = parent,
            }
        }
        None
    }

    /// Reads a cell that GTK 3 draws in several parts, such as a box to tick, an icon and a name, if it is one.
    pub(super) async fn read_parts(&self, cell: &Seen, node: &mut Node, spot: Spot) -> bool {
        let parts = self.calls.children(&cell.object).await;
        let read = async |part: &Object| {
            let text = self.calls.name(part).await;
            let is_checkbox = text.is_empty() && self.is_checkbox(part, spot).await;
            (text, if is_checkbox { self.node(part.clone(), spot).await } else { None })
        };
        let (mut texts, boxes): (Vec<_>, Vec<_>) = join_all(parts.iter().map(read)).await.into_iter().unzip();
        texts.retain(|text| !text.trim().is_empty());
        texts.dedup();
        node.name = texts.join(" ");
        // A part that this row doesn't draw has no size, and each part repeats its cell's focus and selection.
        let drawn = boxes.into_iter().flatten().filter(|part| part.bounds.is_some() || node.bounds.is_none());
        let named = |part: Node| Node {
            name: node.name.clone(),
            flags: part.flags - Flags::FOCUSED - Flags::SELECTED,
            ..part
        };
        node.children = drawn.map(named).collect();
        !parts.is_empty()
    }

    async fn is_checkbox(&self, part: &Object, spot: Spot) -> bool {
        let known = see(&mut self.handles.borrow_mut(), part, None, spot.window).1.is_checkbox;
        let is_checkbox = match known {
            Some(known) => known,
            None => self.calls.action_name(part).await == "toggle",
        };
        see(&mut self.handles.borrow_mut(), part, None, spot.window).1.is_checkbox = Some(is_checkbox);
        is_checkbox
    }
}

/// The children, in order, of each node of a cache that holds them all.
pub(super) fn families(cache: &HashMap<Object, Cached>) -> HashMap<Object, Vec<Object>> {
    let mut found: HashMap<&Object, Vec<(i32, &Object)>> =
        cache.keys().map(|node| (node, Vec::new())).collect();
    for (node, cached) in cache {
        if let Some(family) = cached.parent.as_ref().and_then(|parent| found.get_mut(parent)) {
            family.push((cached.index, node));
        }
    }
    let whole = found.into_iter().filter_map(|(parent, mut family)| {
        family.sort_unstable_by_key(|(index, _)| *index);
        let is_whole = family.iter().map(|(index, _)| *index).eq(0..cache.get(parent)?.child_count);
        is_whole.then(|| (parent.clone(), family.into_iter().map(|(_, child)| child.clone()).collect()))
    });
    whole.collect()
}

/// Whether each node comes before the last on the screen, as in GTK 3's grid, which lists its newest child first.
pub(super) fn runs_backwards(nodes: &[Node]) -> bool {
    let places: Vec<Rect> =
        nodes.iter().filter_map(|node| node.descendants().find_map(|node| node.bounds)).collect();
    let is_before = |one: Rect, other: Rect| {
        one.y + one.height <= other.y || one.y < other.y + other.height && one.x < other.x
    };
    places.len() > 2 && places.windows(2).all(|pair| is_before(pair[1], pair[0]))
}

/// Gives the cells of a page's table their row and column.
pub(super) fn number_cells(table: &mut Node) {
    fn number(node: &mut Node, row: &mut u32) {
        let is_cell = |node: &Node| node.kind == Kind::Control(Role::Cell);
        if !node.children.iter().any(is_cell) {
            return node.children.iter_mut().for_each(|child| number(child, row));
        }
        let cells =
            node.children.iter_mut().zip(0..).filter(|(cell, _)| is_cell(cell) && !cell.label().is_empty());
        cells.for_each(|(cell, column)| cell.cell = Some((*row, column)));
        *row += 1;
    }
    number(table, &mut 0);
}
