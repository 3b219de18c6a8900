//! Which of the model's changes to a table the request bears out, and in which rows.

use ploy_runtime::phrases::Phrases;
use ploy_runtime::web::figures;
use ploy_runtime::words::{fold, words};

use super::summaries::SUMMARIES;
use crate::matching::{EXCEPTING, SWAPPING, asks_to_remove, copied, covers, shares_a_word};
use crate::step::Step;
use crate::table::Table;

static PUTTING_TOGETHER: Phrases =
    Phrases::new("join, merge, combine, concatenate, together, full, whole, junt(a|ar|os), complet(o|a)");
static SIGNED: Phrases = Phrases::new(
    "minus, less, subtract(ing|), menos, profit, balance, change, margin, net, left, remain(s|ing), varia(nce|tion)",
);
static NAMING: Phrases =
    Phrases::new("(re|)name(d|s|), call(ed|), head(ing|er)(s|), label(s|), title(s|), column(s|), translate");
static SEVERAL_COLUMNS: Phrases = Phrases::new("columns, colunas, and, another, outra");

pub fn is_an_order(line: &str) -> bool {
    let verb = line.split(' ').next().unwrap_or_default();
    ["set", "new", "delete", "rename"].contains(&verb) || SUMMARIES.iter().any(|(word, ..)| *word == verb)
}

/// The lines of a reply that are to be carried out, and the name of a column that may have been meant, and is left out.
pub fn asked_for<'a>(step: &Step, reply: &'a str) -> (Vec<&'a str>, Option<&'a str>) {
    let mut lines: Vec<_> = reply.lines().map(str::trim).collect();
    // A model also lists the formats that were asked for, which are another skill's.
    lines.retain(|line| is_an_order(line));
    lines.dedup();
    // A model tidies up after itself.
    lines.retain(|line| !line.starts_with("delete") || asks_to_remove(&step.evidence()));
    if lines.len() < 2 {
        return (lines, None);
    }
    let is_a_column = |line: &str| line.starts_with("new column");
    let is_a_format = |line: &str| {
        is_a_column(line)
            && !covers(step.wish, "column")
            && (step.is_one_of_several || !step.wish.starts_with("add"))
    };
    // At a loss for a value, a model makes it a heading.
    let is_astray = |line: &str| {
        is_a_format(line)
            || line.starts_with("rename ")
                && !line.contains(" where ")
                && !NAMING.occurs_in(&words(&step.evidence()))
    };
    let left_out = lines.iter().copied().find(|line| is_astray(line) && !step.is_one_of_several);
    lines.retain(|line| !is_astray(line));
    // Having made the one column, a model goes on to others like it.
    if step.wish.matches("column").count() == 1 && !SEVERAL_COLUMNS.occurs_in(&words(step.wish)) {
        let mut has_one = false;
        lines.retain(|line| !is_a_column(line) || !std::mem::replace(&mut has_one, true));
    }
    // Beside what was asked for, a model gives a summary, or a row that says the same as one.
    let is_asked = |line: &str| is_summary_asked(step, line);
    let has_one = lines.iter().any(|line| is_asked(line) == Some(true));
    if lines.iter().any(|line| is_asked(line) != Some(false)) {
        lines.retain(|line| {
            is_asked(line).unwrap_or(!(has_one && line.starts_with("new row") && line.contains('[')))
        });
    }
    lines.retain(|line| !step.is_repeated_by(line.splitn(3, ' ').last().unwrap_or_default()));
    (
        lines,
        left_out.and_then(|line| {
            line.trim_start_matches("new column ").trim_start_matches("rename ").split(" = ").next()
        }),
    )
}

/// Nothing, if the line is no summary.
fn is_summary_asked(step: &Step, line: &str) -> Option<bool> {
    let (.., said) = SUMMARIES.iter().find(|(word, ..)| line.split(' ').next() == Some(word))?;
    Some(shares_a_word(step.wish, said))
}

/// Of the rows that meet the model's condition, those that have any further cell that the request names. A model keeps
/// only one of a request's conditions. Nothing, if such a row may be named as the one to spare.
pub fn narrowed(request: &str, table: &Table, rows: Vec<usize>, order: &str) -> Option<Vec<usize>> {
    let is_named = |(shown, number): &(String, Option<f64>)| {
        number.is_none() && shown.chars().count() > 2 && covers(request, shown) && !covers(order, shown)
    };
    let named: Vec<_> = rows.iter().copied().filter(|&row| table.rows[row].iter().any(is_named)).collect();
    match named.is_empty() || named.len() == rows.len() {
        true => Some(rows),
        false => Some(named).filter(|_| !EXCEPTING.occurs_in(&words(request))),
    }
}

/// The row and column of two texts that are to change places, if the step names just those, each of which stands once.
pub fn swapped(step: &Step, table: &Table) -> Option<[(usize, usize); 2]> {
    let places =
        (0..table.rows.len()).flat_map(|row| (0..table.headings.len()).map(move |column| (row, column)));
    let is_named = |&(row, column): &(usize, usize)| {
        let (shown, number) = &table.rows[row][column];
        number.is_none() && !shown.is_empty() && covers(step.words, shown)
    };
    let mut named: Vec<_> = places.filter(is_named).collect();
    // In a rota the same names come back, and a third cell, such as a day, says where.
    let in_row = |row: usize| named.iter().filter(|it| it.0 == row).count();
    let mut full = (0..table.rows.len()).filter(|&row| in_row(row) == 3 && is_named(&(row, 0)));
    if let (Some(row), None) = (full.next(), full.next()) {
        named.retain(|it| it.0 == row && it.1 > 0);
        return SWAPPING.occurs_in(&words(&step.evidence())).then(|| [named[0], named[1]]);
    }
    let [one, other] = named[..] else { return None };
    // To swap two rows' names would swap all that they have.
    let is_one_thing = one.1 > 0 || table.headings.len() == 2;
    (SWAPPING.occurs_in(&words(&step.evidence())) && one.1 == other.1 && is_one_thing).then_some([one, other])
}

/// Whether a formula strings texts together that the step doesn't speak of, as a model does for facts that it lacks.
pub fn is_made_up(step: &Step, table: &Table, formula: &str) -> bool {
    let said = step.evidence();
    let is_named =
        |heading: &&String| formula.contains(&format!("[{heading}]")) && shares_a_word(&said, heading);
    formula.contains('&')
        && !PUTTING_TOGETHER.occurs_in(&words(&said))
        && !table.headings.iter().any(|it| is_named(&it))
}

/// The rows that say again what an earlier one does. If the request names some of those, just these.
pub fn repeated(request: &str, table: &Table) -> Vec<usize> {
    let lines: Vec<_> = table.rows.iter().map(|row| fold(&Table::line(row))).collect();
    let (named, others): (Vec<_>, Vec<_>) = (0..lines.len())
        .filter(|&row| lines[..row].contains(&lines[row]))
        .partition(|&row| covers(request, &table.rows[row][0].0));
    if named.is_empty() { others } else { named }
}

/// The heading of the one column of figures that the request names, where the model would change another in some rows.
pub fn named_instead<'a>(
    step: &Step,
    table: &'a Table,
    column: usize,
    value: &str,
    condition: &str,
) -> Option<&'a str> {
    let (all, own) = (table.figured(""), table.headings[column].as_str());
    let mut named = all.iter().copied().filter(|it| covers(step.words, it));
    let only =
        named.next().filter(|_| named.next().is_none() && all.contains(&own) && !condition.is_empty())?;
    let is_used = covers(value, only) || covers(condition, only);
    // With several figures, the others are for other columns.
    (!is_used && figures(step.words).len() == 1 && !shares_a_word(&step.evidence(), own)).then_some(only)
}

/// A difference of two columns turned round, if it is below zero in every row though the request gives no order for it.
pub fn the_right_way_round(step: &Step, table: &Table, formula: &str) -> Option<String> {
    let (one, other) = formula.strip_prefix('[')?.strip_suffix(']')?.split_once("] - [")?;
    let (left, right) = (table.column(one)?, table.column(other)?);
    let is_negative =
        table.rows.iter().all(|row| row[left].1.zip(row[right].1).is_some_and(|(left, right)| left < right));
    let is_signed = SIGNED.occurs_in(&words(&step.evidence())) || step.words.contains(" - ");
    (is_negative && !is_signed).then(|| format!("[{other}] - [{one}]"))
}

/// The cells and their new text, if the model sets one text in several places, and the request names only one other that
/// the table has. The model has seen few of the rows, and mistakes the columns.
pub fn taken_over<'a>(
    step: &Step,
    table: &Table,
    lines: &[&'a str],
) -> Option<(Vec<(usize, usize)>, &'a str)> {
    let set = |line: &&'a str| Some(line.strip_prefix("set ")?.split_once(" where ")?.0.split_once(" = ")?.1);
    let mut values: Vec<_> = lines.iter().map(set).collect::<Option<_>>()?;
    values.dedup();
    let [new] = values[..] else { return None };
    let places =
        (0..table.rows.len()).flat_map(|row| (0..table.headings.len()).map(move |column| (row, column)));
    let shown = |&(row, column): &(usize, usize)| table.rows[row][column].0.as_str();
    let named: Vec<_> =
        places.filter(|it| copied(step.words, shown(it)).is_some() && shown(it) != new).collect();
    let first = named.first()?;
    // The model's own columns show that it means those cells, and not their rows' others.
    let is_set = |&(_, column): &(usize, usize)| {
        lines.iter().any(|it| it.starts_with(&format!("set {} =", table.headings[column])))
    };
    let is_one = named.iter().all(|it| it.1 > 0 && shown(it) == shown(first)) && named.iter().any(is_set);
    let names_a_column = table.headings.iter().any(|it| covers(step.words, it));
    (lines.len() > 1 && is_one && !names_a_column && copied(step.words, new).is_some())
        .then_some((named, new))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_condition_is_narrowed_by_the_other_cells_that_the_request_names() {
        let table = Table::in_text("Tool | Lent to\nSaw | Ivo\nDrill | Ivo\nLadder | Eva").unwrap();
        let rows = |request| narrowed(request, &table, vec![0, 1], "delete the rows where Lent to = Ivo");
        assert_eq!(rows("Ivo gave the drill back"), Some(vec![1]));
        assert_eq!(rows("Ivo gave it all back"), Some(vec![0, 1]));
        assert_eq!(rows("Ivo gave it all back except the drill"), None);
    }

    #[test]
    fn nothing_is_deleted_unless_something_was_to_go() {
        let kept =
            |wish| asked_for(&Step { words: wish, wish, ..Step::default() }, "delete column Name").0.len();
        assert_eq!(["split the names", "remove the names"].map(kept), [0, 1]);
    }

    #[test]
    fn a_name_that_is_taken_over_goes_wherever_it_stands_unless_a_row_is_named() {
        let table = Table::in_text("Day | Early | Late\nMon | Ann | Ivo\nTue | Ivo | Eva").unwrap();
        let lines = ["set Early = Gil where Day = Mon", "set Late = Gil where Day = Tue"];
        let found = |words| taken_over(&Step { words, ..Step::default() }, &table, &lines);
        assert_eq!(found("Gil takes over from Ivo"), Some((vec![(0, 2), (1, 1)], "Gil")));
        assert_eq!(found("Gil takes over from Ivo on Mon"), None);
    }

    #[test]
    fn a_wish_for_one_column_gets_one() {
        let reply = "new column Net = [A] - [B]\nnew column Share = [Net] / [A]";
        let count = |wish| asked_for(&Step { words: wish, wish, ..Step::default() }, reply).0.len();
        assert_eq!(
            ["add a column with the net", "add a column with the net and its share"].map(count),
            [1, 2]
        );
    }

    #[test]
    fn only_the_repeat_that_is_named_goes() {
        let table = Table::in_text("Tool | Shelf\nSaw | 1\nSaw | 1\nDrill | 2\nDrill | 2\nSaw | 3").unwrap();
        assert_eq!(repeated("the drill is there twice", &table), [3]);
        assert_eq!(repeated("no repeats", &table), [1, 3]);
    }

    #[test]
    fn a_figure_goes_to_the_column_that_the_request_names() {
        let table = Table::in_text("Name | Ordered | Sent\nAnn | 9 | 5\nIvo | 9 | 2").unwrap();
        let named =
            |words, value| named_instead(&Step { words, ..Step::default() }, &table, 1, value, "Name = Ivo");
        assert_eq!(named("Ivo was sent 3 and wants 8", "8"), None);
        assert_eq!(named("Ivo was sent 3 more", "[Ordered] + 3"), Some("Sent"));
        assert_eq!(
            [named("Ivo ordered 3, none sent", "3"), named("as many as were sent", "[Sent]")],
            [None, None]
        );
    }

    #[test]
    fn a_difference_is_negative_only_if_the_request_allows_that() {
        let table = Table::in_text("Day | Start | End\nMon | 10 | 25\nTue | 25 | 31").unwrap();
        let turned =
            |words, formula| the_right_way_round(&Step { words, ..Step::default() }, &table, formula);
        assert_eq!(turned("how far each day", "[Start] - [End]").unwrap(), "[End] - [Start]");
        assert_eq!(
            [turned("start minus end", "[Start] - [End]"), turned("how far", "[End] - [Start]")],
            [None, None]
        );
    }

    #[test]
    fn only_two_texts_of_one_column_change_places() {
        let table = Table::in_text("Day | Cooks | Washes\nMon | Ann | Ivo\nTue | Eva | Gil\nWed | Eva | Rui")
            .unwrap();
        let found = |words| swapped(&Step { words, wish: words, ..Step::default() }, &table);
        assert_eq!(found("on Tue Eva and Gil swap"), Some([(1, 1), (1, 2)]));
        assert_eq!(found("swap Ivo and Rui"), Some([(0, 2), (2, 2)]));
        assert_eq!(
            ["swap Ann and Eva", "swap Mon and Tue", "swap Ann and Gil", "thank Ivo and Rui"].map(found),
            [None; 4]
        );
    }

    #[test]
    fn a_column_of_unknown_facts_is_not_strung_together_from_others() {
        let table = Table::in_text("Street | Town\nMill Lane | Ely\nHigh Road | Rye").unwrap();
        let is_one = |words| is_made_up(&Step { words, ..Step::default() }, &table, "[Street] & [Town]");
        assert!(
            is_one("add the postcodes")
                && !is_one("add the full address")
                && !is_one("street and town in one")
        );
    }

    #[test]
    fn a_heading_is_renamed_beside_another_change_only_if_that_was_asked_for() {
        let reply = "set Dish = Fish where Name = Ivo\nrename Seat = Eva";
        let asked = |wish| asked_for(&Step { words: wish, wish, ..Step::default() }, reply);
        assert_eq!(
            asked("Ivo has fish, and sits by Eva"),
            (vec!["set Dish = Fish where Name = Ivo"], Some("Seat"))
        );
        assert_eq!(asked("Ivo has fish, and call that column Eva").0.len(), 2);
    }
}
