//! Searching the rows of long lists that a reading leaves out.
//!
//! The rows that are found stay in every reading until the next search, so that they can be acted on.

use std::time::{Duration, Instant};

use futures_util::future::join_all;
use ploy_runtime::screen::Handle;
use ploy_runtime::screen::tree::Node;
use ploy_runtime::words::fold;

use super::state::{self, Remainder, Search, Walk, spare};
use crate::calls::Object;

const MAX_TIME: Duration = Duration::from_secs(20);
const MAX_FOUND: usize = 50;
const ROWS_AT_ONCE: usize = 250;
/// How deep in a row its texts are looked for, and among how many children.
const MAX_DEPTH: u32 = 4;
const MAX_PARTS: i32 = 20;

impl Walk<'_> {
    /// Adds the rows that were found to the end of their lists, which leaves the others' numbers as they were.
    pub(super) async fn add_found(&self, roots: &mut [Node], search: &mut Search) {
        let (remainders, wanted) = (self.remainders.take(), search.wanted.take());
        let deadline = Instant::now() + MAX_TIME;
        for rest in &remainders {
            if let Some(words) = &wanted {
                search.found.insert(rest.list.clone(), self.rows_with(words, rest, deadline).await);
            }
            let Some(found) = search.found.get(&rest.list) else { continue };
            self.deadline.set(Instant::now() + state::MAX_TIME);
            let read = async |&row: &i32| match rest.columns {
                Some(columns) => Some(self.row(&rest.list, row, columns, rest.spot).await),
                None => self.node(self.calls.child(&rest.list, row).await?, rest.spot).await,
            };
            let unread = found.iter().filter(|&row| *row < rest.count && !rest.read.contains(row));
            let rows = join_all(unread.map(read)).await.into_iter().flatten().collect();
            if let Some(list) = roots.iter_mut().find_map(|root| with_handle(root, rest.handle)) {
                list.children.push(spare(rows));
            }
        }
    }

    async fn rows_with(&self, words: &str, rest: &Remainder, deadline: Instant) -> Vec<i32> {
        let has_words = async |row: i32| {
            let part = async |column: i32| {
                let part = match rest.columns {
                    Some(_) => self.calls.cell(&rest.list, row, column).await,
                    None => self.calls.child(&rest.list, row).await,
                };
                Some(self.holds(&part?, words, MAX_DEPTH).await)
            };
            join_all((0..rest.columns.unwrap_or(1)).map(part)).await.contains(&Some(true)).then_some(row)
        };
        let mut unread = (rest.read.end..rest.count).chain(0..rest.read.start).peekable();
        let mut found = Vec::new();
        while unread.peek().is_some() && found.len() < MAX_FOUND && Instant::now() < deadline {
            found.extend(
                join_all(unread.by_ref().take(ROWS_AT_ONCE).map(has_words)).await.into_iter().flatten(),
            );
        }
        found.truncate(MAX_FOUND);
        found
    }

    /// Whether its name has the words, or if it has no name, the name of something in it.
    async fn holds(&self, object: &Object, words: &str, depth: u32) -> bool {
        let name = self.calls.name(object).await;
        if !name.is_empty() || depth == 0 || !(1..=MAX_PARTS).contains(&self.calls.child_count(object).await)
        {
            return fold(&name).contains(words);
        }
        let parts = self.calls.children(object).await;
        join_all(parts.iter().map(|part| Box::pin(self.holds(part, words, depth - 1)))).await.contains(&true)
    }
}

fn with_handle(node: &mut Node, handle: Handle) -> Option<&mut Node> {
    if node.handle == handle {
        return Some(node);
    }
    node.children.iter_mut().find_map(|child| with_handle(child, handle))
}
