//! The rows of a long list that are out of view: those next to the view, and those that a search found.

use std::ops::Range;
use std::time::{Duration, Instant};

use ploy_ports::platform::Answer;
use ploy_runtime::screen::Role;
use ploy_runtime::screen::tree::{Kind, Node};
use ploy_runtime::words::fold;

use super::state::{LongList, MAX_CHILDREN, TIME_LIMIT, Walk};
use crate::ax::roles;
use crate::system::Trees;

const NEARBY_LIMIT: Duration = Duration::from_millis(1_500);
const MAX_FOUND: usize = 50;
const ROWS_PER_MESSAGE: usize = 200;
/// How far into a row its texts are looked for.
const MAX_ROW_DEPTH: usize = 4;
const MAX_ROW_PARTS: usize = 20;

impl<S: Trees> Walk<'_, S> {
    /// The time that these take is not counted against the rest of the window.
    pub(super) fn rows_out_of_view(&mut self, list: &LongList<S::Element>) -> Answer<Node> {
        let time_left = self.deadline.saturating_duration_since(Instant::now());
        let batches = self.batches(list)?;
        let mut rows = Vec::new();
        if list.last_shown.is_some() {
            self.truncated |= batches.is_empty();
            self.deadline = Instant::now() + NEARBY_LIMIT;
            rows = self.nearby_rows(list, &batches)?;
        }
        if let Some((words, until)) = &self.search.pending {
            let found = self.rows_with(words, list, &batches, *until)?;
            self.search.rows_by_list.insert(list.element.clone(), found);
        }
        self.deadline = Instant::now() + TIME_LIMIT;
        for row in self.search.rows_by_list.get(&list.element).cloned().unwrap_or_default() {
            rows.extend(self.node(&row, list.around)?);
        }
        self.deadline = Instant::now() + time_left;
        Ok(Node { kind: Kind::Spare, children: rows, ..Node::default() })
    }

    /// The places of a list's rows: from the view to the end, and then from the start.
    fn batches(&self, list: &LongList<S::Element>) -> Answer<Vec<Range<usize>>> {
        // An app may claim any number, and no search gets this far in its time.
        const MAX_ROWS: usize = 1_000_000;
        let total = self.reader.count(&list.element, list.attribute)?.min(MAX_ROWS);
        let start = match &list.last_shown {
            Some(row) => self.place_of(row, list)?,
            None => MAX_CHILDREN,
        };
        let split = |rows: Range<usize>| {
            let end = rows.end;
            rows.step_by(ROWS_PER_MESSAGE).map(move |first| first..end.min(first + ROWS_PER_MESSAGE))
        };
        Ok(split(start.min(total)..total).chain(split(0..start.min(total))).collect())
    }

    /// A table's rows know their places. Other lists' are looked for among the first.
    fn place_of(&self, row: &S::Element, list: &LongList<S::Element>) -> Answer<usize> {
        if let Some(index) = self.reader.one(row, "AXIndex")?.number() {
            return Ok(index as usize);
        }
        let first = self.reader.list(&list.element, list.attribute, MAX_CHILDREN)?;
        Ok(first.iter().position(|other| other == row).unwrap_or(0))
    }

    fn nearby_rows(&mut self, list: &LongList<S::Element>, batches: &[Range<usize>]) -> Answer<Vec<Node>> {
        let mut rows = Vec::new();
        for batch in batches {
            let batch = self.reader.part(&list.element, list.attribute, batch.clone())?;
            if batch.is_empty() {
                self.truncated = true;
                break;
            }
            for row in batch {
                if self.nearby_nodes_left == 0 || Instant::now() > self.deadline {
                    (self.truncated, self.nearby_nodes_left) = (true, 0);
                    return Ok(rows);
                }
                let before = self.seen.len();
                rows.extend(self.node(&row, list.around)?);
                self.nearby_nodes_left = self.nearby_nodes_left.saturating_sub(self.seen.len() - before);
            }
        }
        Ok(rows)
    }

    fn rows_with(
        &self,
        words: &str,
        list: &LongList<S::Element>,
        batches: &[Range<usize>],
        until: Instant,
    ) -> Answer<Vec<S::Element>> {
        let mut found = Vec::new();
        for batch in batches.iter().take_while(|_| Instant::now() < until) {
            for row in self.reader.part(&list.element, list.attribute, batch.clone())? {
                if found.len() == MAX_FOUND || Instant::now() > until {
                    return Ok(found);
                }
                if !self.seen.contains(&row) && self.shows(&row, words, list.around.in_page, MAX_ROW_DEPTH)? {
                    found.push(row);
                }
            }
        }
        Ok(found)
    }

    /// Whether the words are on an element or in it. A file's name is a field, but a page's field may be secret.
    fn shows(&self, element: &S::Element, words: &str, in_page: bool, depth: usize) -> Answer<bool> {
        let [role, subrole, title, description] =
            self.reader.get(element, ["AXRole", "AXSubrole", "AXTitle", "AXDescription"])?;
        let has_words = |text: &str| fold(text).contains(words);
        if has_words(title.text()) || has_words(description.text()) {
            return Ok(true);
        }
        match roles::kind(role.text(), subrole.text()) {
            None | Some(Kind::Control(Role::Password)) => Ok(false),
            Some(Kind::Control(Role::Field | Role::Textarea)) if in_page => Ok(false),
            Some(Kind::Control(Role::Text | Role::Field)) => {
                Ok(has_words(self.reader.one(element, "AXValue")?.text()))
            }
            Some(_) if depth == 0 => Ok(false),
            Some(_) => {
                for part in self.reader.list(element, "AXChildren", MAX_ROW_PARTS)? {
                    if self.shows(&part, words, in_page || role.text() == "AXWebArea", depth - 1)? {
                        return Ok(true);
                    }
                }
                Ok(false)
            }
        }
    }
}
