//! Adding a column to a sheet's table.

use ploy_runtime::phrases::Phrases;
use ploy_runtime::screen::sheet::Address;
use ploy_runtime::words::words;

use super::cells::Entries;
use super::rows::Change;
use super::table_orders::{is_made_up, the_right_way_round};
use crate::matching::{covers, same, spanned};
use crate::run::{Flow, Run, miss};
use crate::skills::forms::evidence::name_given;
use crate::skills::texts::rewriting::not_given;
use crate::step::no_way;
use crate::table::{EMPTY, Table};

const MAX_HEADING_WORDS: usize = 4;
static ADDING: Phrases = Phrases::new("(add|create|insert) (a|an|another)");
static BEFORE_A_HEADING: Phrases = Phrases::new(
    "(uma|a|nova|numa|outra) (coluna|column), called, named, headed, (call|name) it, chamada, chama lhe",
);
/// What follows these is about a column, and no part of its heading.
static AFTER_A_HEADING: Phrases = Phrases::new(
    "a, an, the, at, to, for, with, in, on, of, that, which, and, next, after, before, below, under, showing, \
     ao, com, e, em, na, no, onde, para, que, depois, antes",
);

/// Whether an account starts with a wish for a new column, and not for something in a column.
pub fn is_wished(wish: &str) -> bool {
    let own = words(wish);
    let rest = ADDING.strip(&own).unwrap_or_default();
    let end = rest.iter().take(MAX_HEADING_WORDS).position(|it| it == "column");
    end.is_some_and(|end| !AFTER_A_HEADING.occurs_in(&rest[..end]))
}

/// The one heading that a request gives for a new column, as in "a To make column" or "uma coluna Nota final". A model
/// shortens it, or makes up its own.
fn heading_given<'a>(request: &'a str, table: &Table) -> Option<&'a str> {
    let (said, spans): (Vec<_>, Vec<_>) = spanned(request).into_iter().unzip();
    let is_joined = |at: usize| &request[spans[at - 1].end..spans[at].start] == " ";
    let after = BEFORE_A_HEADING.places(&said).filter(|it| it.end < said.len()).map(|it| {
        let goes_on = |at: &usize| is_joined(*at) && !AFTER_A_HEADING.starts(&said[*at..]);
        it.end..it.end + 1 + (it.end + 1..said.len()).take_while(goes_on).count()
    });
    let before = (0..said.len()).filter(|&at| said[at] == "column").filter_map(|end| {
        Some(said[..end].iter().rposition(|it| ["a", "an", "new"].contains(&it.as_str()))? + 1..end)
    });
    let all = after.chain(before).filter(|it| (1..=MAX_HEADING_WORDS).contains(&it.len()));
    let mut all = all.map(|it| &request[spans[it.start].start..spans[it.end - 1].end]).filter(|it| {
        it.starts_with(char::is_uppercase) && it.len() > 1 && !table.headings.iter().any(|own| same(own, it))
    });
    all.next().filter(|_| all.next().is_none())
}

impl Change<'_> {
    pub fn add_column(&self, run: &mut Run, name: &str, value: &str, condition: &str) -> Flow<Entries> {
        let table = &self.grid.table;
        let is_a_letter = name.len() == 1 && name.starts_with(char::is_uppercase);
        let given = heading_given(self.step.words, table).filter(|it| !covers(name, it) && self.is_alone);
        let name = given.or(name_given(self.step.words).filter(|_| is_a_letter)).unwrap_or(name);
        if let Some(column) = table.headings.iter().position(|it| same(it, name)) {
            return self.set(run, column, value, condition, &format!("set {name} = {value}"));
        }
        if is_made_up(self.step, table, value) {
            return miss(not_given());
        }
        let value = &the_right_way_round(self.step, table, value).unwrap_or_else(|| value.to_owned());
        let (column, rows) = (table.headings.len(), self.rows(run, condition, value)?);
        let heading = Address { row: self.grid.headings.unwrap_or(0), ..self.grid.at(0, column) };
        let entry = |row| match value.contains(['[', '(']) && value != EMPTY {
            true => self.grid.formula(value, row).map_or_else(|| miss(no_way()), Ok),
            false => self.given(value),
        };
        let entries = rows.into_iter().map(|row| Ok((self.grid.at(row, column), entry(row)?)));
        entries.chain([Ok((heading, name.to_owned()))]).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wish_for_a_column_is_told_from_one_for_a_cell_in_it() {
        let wishes = ["add a column for the net", "add a net price column", "add a sum below the column"];
        assert_eq!(wishes.map(is_wished), [true, true, false]);
    }

    #[test]
    fn a_heading_is_taken_whole_from_the_request() {
        let table = Table::in_text("Town | May\nFaro | 3\nBeja | 9").unwrap();
        for (request, heading) in [
            ("I need a Still owed column: fee less paid", Some("Still owed")),
            ("junta uma coluna Em falta à direita", Some("Em falta")),
            ("na coluna D põe o dobro, e chama-lhe Meta.", Some("Meta")),
            ("add a column called Days left, at the end", Some("Days left")),
            ("copia a coluna May para a coluna E", None),
            ("add a column with the double", None),
            ("a Net column and a Gross column", None),
        ] {
            assert_eq!(heading_given(request, &table), heading, "{request}");
        }
    }
}
