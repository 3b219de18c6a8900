//! How much speaks against a reply about a table, going only by the request and the table. One with a doubt is asked for
//! again, and the reply with fewer is used.

use std::collections::BTreeSet;

use ploy_runtime::phrases::Phrases;
use ploy_runtime::screen::sheet::CellRange;
use ploy_runtime::web::{figures, values};
use ploy_runtime::words::words;

use super::new_columns::is_wished;
use super::table_orders::is_an_order;
use crate::matching::{EXCEPTING, asks_to_remove, mentions, same};
use crate::sheet::Grid;
use crate::skills::forms::evidence::gives;
use crate::skills::looks::formats::Format;
use crate::step::Step;
use crate::table::{Finding, Table};

/// A smaller figure may count the rows, or the decimals.
const MAX_COUNT: f64 = 12.0;
pub static OF_ROWS: Phrases =
    Phrases::new("row(s|), line(s|), linha(s|), where, whose, onde, quem, cuj(o|a)(s|)");
static FOR_EACH: Phrases = Phrases::new("each, per, cada, por");
static IN_ALL: Phrases = Phrases::new("total, altogether, overall, in all, adding, ao todo, somando");
static BEST: Phrases = Phrases::new("most, more, least, fewest, mais, menos");
pub static ALTERING: Phrases = Phrases::new("change, correct, mark, replace");

/// Of lines such as `set Age = 28 where Name = Eva`.
pub fn of_orders(step: &Step, table: &Table, reply: &str) -> usize {
    let orders: Vec<_> = reply.lines().filter(|line| is_an_order(line)).collect();
    let is_doubtful = |line: &str| {
        let (order, condition) = line.split_once(" where ").unwrap_or((line, ""));
        let label = order.strip_prefix("new row ").and_then(|row| row.split('|').next());
        let is_a_repeat = |label| table.rows.iter().any(|row| row[0].1.is_none() && same(&row[0].0, label));
        let is_idle = |rows: &[usize]| {
            let set = order.strip_prefix("set ").and_then(|it| it.split_once(" = "));
            let held = |name, row: usize| table.column(name).map(|it| table.rows[row][it].0.as_str());
            rows.iter().all(|&row| set.is_some_and(|(name, value)| held(name, row) == Some(value)))
        };
        table.matching(condition).is_none_or(|rows| is_idle(&rows))
            || order.starts_with("delete") && !asks_to_remove(step.words)
            || label.is_some_and(|it| is_a_repeat(it) || ALTERING.starts(&words(step.wish)))
    };
    let lacks_its_column = is_wished(step.wish) && !reply.contains("new column");
    let of_the_whole = [orders.is_empty(), lacks_its_column, unused_figure(step, table, reply).is_some()];
    of_the_whole.into_iter().chain(orders.into_iter().map(is_doubtful)).filter(|it| *it).count()
}

/// A figure that the request and its wish both give, and that neither the table nor the reply has in any form.
pub fn unused_figure<'a>(step: &Step<'a>, table: &Table, reply: &str) -> Option<&'a str> {
    let (wished, shown) = (values(step.wish), values(&table.sample(usize::MAX)));
    // The reply's own figures have a point for decimals, and may be parts of a date or a time.
    let pieces = reply.split(|it: char| !it.is_ascii_digit() && it != '.').map(str::to_owned);
    let used: Vec<f64> = pieces.chain(values(reply)).filter_map(|it| it.parse().ok()).collect();
    let is_used = |figure: f64| {
        let share = figure / 100.0;
        [figure, share, 1.0 + share, 1.0 - share]
            .iter()
            .any(|it| used.iter().any(|own| (own - it).abs() < 1e-9))
    };
    let mut given =
        figures(step.words).into_iter().filter(|it| wished.contains(&it.value) && !shown.contains(&it.value));
    given.find(|it| it.value.parse().is_ok_and(|it| it > MAX_COUNT && !is_used(it))).map(|it| it.written)
}

/// Of lines such as `column Rain where Rain > 70 -> Bold`.
pub fn of_formats(step: &Step, grid: &Grid, reply: &str) -> usize {
    let said = words(step.words);
    let may_be_of_less = !OF_ROWS.occurs_in(&said) || EXCEPTING.occurs_in(&said);
    let is_sound = |(part, labels): (&str, &str)| {
        labels.split(", ").all(|it| Format::parse(it).is_some())
            && (CellRange::parse(part).is_ok() || grid.part(part, false).is_some_and(|it| !it.is_empty()))
            && !(part.starts_with("rows where") && may_be_of_less)
    };
    reply.lines().filter(|line| !line.split_once(" -> ").is_some_and(is_sound)).count()
}

/// Of a query such as `sum Kilos where Fruit = Figs`. A model may rightly say that no query will do.
pub fn of_a_query(question: &str, table: &Table, query: &str) -> usize {
    let finds_nothing = query != "other"
        && table.query(query).is_none_or(|it| matches!(it, Finding::Rows(rows) if rows.is_empty()));
    let conditions =
        query.split("where ").skip(1).flat_map(|it| it.split(" and ")).flat_map(|it| it.split(" or "));
    // A total for each, or the best of such totals.
    let (said, operation) = (words(question), query.lines().next().unwrap_or_default());
    let has_repeats = |column: usize| {
        let texts: BTreeSet<_> =
            table.rows.iter().filter(|row| row[column].1.is_none()).map(|row| &row[column].0).collect();
        (2..table.rows.len()).contains(&texts.len())
    };
    let is_of_groups = (0..table.headings.len())
        .any(|it| has_repeats(it) && mentions(question, &table.headings[it]))
        && (FOR_EACH.occurs_in(&said) || IN_ALL.occurs_in(&said) && BEST.occurs_in(&said));
    usize::from(finds_nothing)
        + usize::from(is_of_groups != operation.contains(" by "))
        + conditions.filter(|it| !is_asked(question, it)).count()
}

/// Whether a question has a word or the figure of a condition.
pub fn is_asked(question: &str, condition: &str) -> bool {
    let value = condition.rsplit(['=', '<', '>']).next().unwrap_or_default().trim();
    mentions(question, condition) || gives(question, value)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::examples::Example;
    use crate::prompts::{MORE_RANGES, MORE_ROWS, MORE_TABLES};
    use crate::sheet::tests::sheet;

    fn step<'a>(words: &'a str, wish: &'a str) -> Step<'a> {
        Step { words, wish, ..Step::default() }
    }

    #[test]
    fn an_order_is_doubted_where_the_request_or_the_table_belies_it() {
        let table = sheet().grid().unwrap().table;
        for (words, wish, sound, doubtful) in [
            ("Faro is done", "remove Faro", "set May = 0 where Town = Faro", "delete rows where Town = Faro"),
            ("Faro had 2 more", "add 2 to Faro", "set May = [May] + 2 where Town = Faro", "new row Faro | 5"),
            ("Viseu had 4", "change Viseu to 4", "set May = 4 where Town = Viseu", "new row Vizeu | 4"),
            (
                "Braga had 4",
                "change Braga to 4",
                "set May = 4 where Town = Braga",
                "set May = 4 where Town = 4",
            ),
            ("Faro doubled", "double Faro", "set May = 6 where Town = Faro", "set May = 3 where Town = Faro"),
            ("each town's total", "add a total column", "new column Total = [May] + [June]", "sum May"),
            ("May less 15%", "cut May by 15%", "set May = [May] * 0.85", "set May = [May] * 0.9"),
        ] {
            assert_eq!(
                [sound, doubtful].map(|it| of_orders(&step(words, wish), &table, it)),
                [0, 1],
                "{words}"
            );
        }
    }

    #[test]
    fn a_figure_of_a_reason_or_of_the_tables_own_needs_no_use() {
        let table = Table::in_text("Day | Fee\nMon | 40\nTue | 25").unwrap();
        let unused =
            |words, wish| unused_figure(&step(words, wish), &table, "set Fee = 45.5 where Day = Mon");
        assert_eq!(unused("for the 2027 report, 40 passa a 45,5", "change 40 to 45.5"), None);
        assert_eq!(unused("Mon is 45.5 and Tue 30", "change Mon to 45.5, change Tue to 30"), Some("30"));
    }

    #[test]
    fn whole_rows_are_doubted_unless_the_request_speaks_of_rows() {
        let grid = sheet().grid().unwrap();
        let doubts = |words, reply| of_formats(&step(words, words), &grid, reply);
        let requests = ["bold the rows over 8", "bold the towns over 8", "the towns over 8, not the rows"];
        assert_eq!(requests.map(|it| doubts(it, "rows where May > 8 -> Bold")), [0, 1, 1]);
        let replies = ["column May -> Bold", "column July -> Bold", "all -> Sparkle", "I can't do that"];
        assert_eq!(replies.map(|it| doubts("bold May", it)), [0, 1, 1, 1]);
    }

    #[test]
    fn a_query_is_doubted_for_each_condition_that_the_question_lacks() {
        let table = sheet().grid().unwrap().table;
        let queries =
            ["average May", "other", "average July", "average May\nwhere Town = Faro or Town = Braga"];
        assert_eq!(queries.map(|it| of_a_query("the average for May?", &table, it)), [0, 0, 1, 2]);
    }

    #[test]
    fn the_banks_name_only_columns_and_formats_that_are_there() {
        let table = |message: &str| {
            let headings = message.lines().next().unwrap().split(" | ").map(String::from).collect();
            Table { headings, rows: Vec::new() }
        };
        for Example { message, reply } in MORE_ROWS.examples.iter().chain(&MORE_TABLES.examples) {
            let in_brackets = reply.split('[').skip(1).filter_map(|it| it.split(']').next());
            let tested = reply.split("where ").skip(1).filter_map(|it| it.split(['=', '<', '>', '!']).next());
            for name in in_brackets.chain(tested) {
                assert!(
                    table(message).column(name).is_some()
                        || reply.contains(&format!("column {} =", name.trim())),
                    "{reply}"
                );
            }
        }
        for Example { reply, .. } in &MORE_RANGES.examples {
            let mut labels = reply.lines().flat_map(|it| it.split_once(" -> ").unwrap().1.split(", "));
            assert!(labels.all(|it| Format::parse(it).is_some()), "{reply}");
        }
    }
}
