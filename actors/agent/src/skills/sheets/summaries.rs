//! Writing a total, an average or the like below a sheet's table.

use ploy_runtime::screen::sheet::{Address, CellRange};
use ploy_runtime::text;

use super::cells::Entries;
use super::rows::Change;
use crate::matching::shares_a_word;
use crate::run::{Flow, Run, miss};
use crate::step::{named, no_way};

/// The model's word, the function, the label of its row in each language, and the words that ask for it.
pub const SUMMARIES: [(&str, &str, [&str; 2], &str); 5] = [
    ("sum", "SUM", ["Total", "Total"], "sum total altogether"),
    ("average", "AVERAGE", ["Average", "Média"], "average mean"),
    ("highest", "MAX", ["Highest", "Máximo"], "highest max maximum largest biggest best"),
    ("lowest", "MIN", ["Lowest", "Mínimo"], "lowest min minimum smallest worst"),
    ("count", "COUNTA", ["Count", "Contagem"], "count number"),
];

/// A model that is asked for averages alone may start with sums, as the way to them.
pub fn as_wished(wish: &str, reply: String) -> String {
    let [of_sums, of_averages] = [0, 1].map(|at| shares_a_word(wish, SUMMARIES[at].3));
    if of_sums
        || !of_averages
        || reply.lines().any(|it| it.starts_with("average ") || it.starts_with("new column"))
    {
        return reply;
    }
    format!("\n{reply}").replace("\nsum ", "\naverage ").trim_start().to_owned()
}

impl Change<'_> {
    pub fn summarise(&self, run: &Run, verb: &str, names: &str, condition: &str) -> Flow<Entries> {
        let Some((_, function, labels, said)) = SUMMARIES.iter().find(|(word, ..)| *word == verb) else {
            return miss(no_way());
        };
        let label = labels[usize::from(run.lang == text::Lang::Pt)];
        let first = self.grid.at(0, 0);
        // A row that has this label already takes the other columns' too.
        let is_its_own =
            |row: &u32| self.sheet.get(Address { row: *row, ..first }).is_some_and(|it| it.shown == label);
        let below = self.grid.at(self.grid.table.rows.len() - 1, 0).row + 1;
        let row = (below..=self.grid.end).find(is_its_own).unwrap_or(self.grid.end + 1);
        let mut entries = Entries::from([(Address { row, ..first }, label.to_owned())]);
        // The person may have left a label for it.
        let label_at = |row| self.sheet.get(Address { row, ..first }).map_or("", |it| &it.shown);
        let is_left = |&row: &u32| {
            let is_empty = |name| {
                self.grid
                    .table
                    .column(name)
                    .is_some_and(|it| self.sheet.get(Address { row, ..self.grid.at(0, it) }).is_none())
            };
            shares_a_word(&format!("{said} {}", labels[1]), label_at(row)) && names.split(", ").all(is_empty)
        };
        let row = (below - 1..=self.grid.end).find(is_left).inspect(|_| entries.clear()).unwrap_or(row);
        let names = if verb == "count" { names } else { self.grid.table.figures_of(names) };
        for name in names.split(", ") {
            let column = self.column(name)?;
            if verb != "count" && self.grid.table.rows.iter().all(|row| row[column].1.is_none()) {
                return miss(text!("{it} has no numbers.", "{it} não tem números.", it = named(name)));
            }
            let cells = match condition {
                "" => {
                    let all = self.grid.column(column);
                    CellRange { last: Address { row: all.last.row.min(row - 1), ..all.last }, ..all }
                        .to_string()
                }
                _ => {
                    let rows = self.grid.table.matching(condition).filter(|rows| !rows.is_empty());
                    let rows = rows.ok_or_else(no_way).or_else(miss)?;
                    rows.iter()
                        .map(|&row| self.grid.at(row, column).to_string())
                        .collect::<Vec<_>>()
                        .join("; ")
                }
            };
            entries.insert(Address { row, ..self.grid.at(0, column) }, format!("={function}({cells})"));
        }
        Ok(entries)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sums_stand_for_averages_only_where_no_sum_was_wished() {
        let own = |wish| as_wished(wish, "sum Gas\nsum Oil".into());
        assert_eq!(
            ["add the averages", "add the total and the average"].map(own),
            ["average Gas\naverage Oil", "sum Gas\nsum Oil"]
        );
    }
}
