//! Questions about a sheet's table. The model writes a query, and code works it out.

use ploy_ports::{Message, Sampling};
use ploy_runtime::calculate::rounded;
use ploy_runtime::numbers::number;
use ploy_runtime::phrases::Phrases;
use ploy_runtime::text;
use ploy_runtime::text::Text;
use ploy_runtime::web::values;
use ploy_runtime::words::words;

use super::doubts;
use crate::matching::{copied, covers, offset};
use crate::order::moment;
use crate::prompts::{MORE_TABLES, TABLE};
use crate::readings::Question;
use crate::run::{Flow, Run, SHORT};
use crate::skills::sums;
use crate::step::{Done, Step};
use crate::table::{CELL_BREAK, Finding, Table};

const MAX_ROWS: usize = 12;
/// The words that ask for one end of a column, whatever the model makes of them.
pub static ENDS: [(&str, Phrases); 2] = [
    ("lowest", Phrases::new("cheapest, lightest, earliest, mais (barat(o|a)|leve|cedo|em conta)")),
    ("highest", Phrases::new("dearest, most expensive, heaviest, mais (car(o|a)|pesad(o|a))")),
];
static BY_DEGREE: [(&str, Phrases); 2] =
    [("lowest", Phrases::new("least, fewest, lowest")), ("highest", Phrases::new("most, highest, best"))];
static LEAVING_OUT: Phrases = Phrases::new(
    "(except|excluding|without|besides|leaving out|leaving|ignoring|not counting|apart from|other than) (for|) (the|), \
     (sem|exceto|tirando|fora|sem contar|sem contar com) (o|a|os|as|)",
);

/// The answer, if the question is one that code can work out.
pub fn answer(run: &mut Run, step: &Step, table: &Table) -> Flow<Option<Done>> {
    let query = query(run, step, table)?;
    let found = match table.query(&query) {
        Some(Finding::Figure(count)) if !count.contains('(') => count,
        Some(Finding::Figure(expression)) => sums::result(run, &expression)?,
        Some(Finding::Rows(rows)) if !rows.is_empty() => listed(rows.into_iter().map(Table::line)),
        Some(Finding::Groups(all)) if !all.is_empty() => {
            listed(all.into_iter().map(|(name, figure)| format!("{name}{CELL_BREAK}{}", rounded(figure))))
        }
        _ => return Ok(None),
    };
    // A wrong condition shows only if it is told.
    let conditions =
        query.lines().skip(1).map(|it| it.trim_start_matches("where ")).collect::<Vec<_>>().join(", ");
    let basis = (!conditions.is_empty()).then(|| text!("(Where {conditions}.)", "(Onde {conditions}.)"));
    Ok(Some(Done {
        report: Text::join([Text::verbatim(&found)].into_iter().chain(basis), "\n"),
        text: Some(found),
    }))
}

fn listed(lines: impl ExactSizeIterator<Item = String>) -> String {
    let more = if lines.len() > MAX_ROWS { "\n…" } else { "" };
    lines.take(MAX_ROWS).collect::<Vec<_>>().join("\n") + more
}

fn query(run: &mut Run, step: &Step, table: &Table) -> Flow<String> {
    let question = step.words;
    let message = format!("{}\nQuestion: {question}", table.glimpse(question));
    let asked =
        Question { prompt: &TABLE, bank: &MORE_TABLES, message: &message, opening: "", max_tokens: SHORT };
    let mut query = asked.ask(run, |it| doubts::of_a_query(question, table, it))?;
    let end = ENDS.iter().find(|(_, said)| said.occurs_in(&words(question))).map(|(end, _)| *end);
    let end = end.filter(|_| !ENDS.iter().any(|(end, _)| query.starts_with(end)));
    // A count is no answer to "which has the most?".
    let wish = words(step.wish);
    let asks_which = step.wish.starts_with("tell wh") && query.starts_with("count");
    let end = end.or(BY_DEGREE.iter().find(|(_, said)| asks_which && said.occurs_in(&wish)).map(|it| it.0));
    // Rows are no answer to a wish for their total.
    let summary = ["sum", "average"]
        .into_iter()
        .zip(["tell the total", "tell the average"])
        .find(|(_, said)| step.wish.starts_with(said));
    if let Some(end) = end.or(summary.map(|it| it.0).filter(|_| query.starts_with("list"))) {
        let sampling = Sampling { max_tokens: SHORT, repeat_penalty: 0.0 };
        query = format!("{end} {}", run.write_on(&TABLE, &[Message::User(&message)], end, sampling)?);
    }
    let query = without_idle_conditions(&query, question);
    let query = table.straightened(&query).unwrap_or(query);
    let own = || {
        by_its_words(question, summary?.0, table).filter(|_| doubts::of_a_query(question, table, &query) > 0)
    };
    Ok(own().unwrap_or(query))
}

/// The query for a total or an average, where the question itself names the column and the rows.
fn by_its_words(question: &str, operation: &str, table: &Table) -> Option<String> {
    let [column] = table.figured(question)[..] else { return None };
    let texts =
        table.rows.iter().flatten().filter(|(shown, number)| number.is_none() && covers(question, shown));
    let mut texts: Vec<_> = texts.map(|it| it.0.as_str()).collect();
    texts.sort();
    texts.dedup();
    let [text] = texts[..] else { return None };
    let lead = words(&question[..offset(question, copied(question, text)?)]);
    let sign = if LEAVING_OUT.ends(&lead) { "!=" } else { "=" };
    values(question)
        .is_empty()
        .then_some(format!("{operation} {column}\nwhere {} {sign} {text}", table.heading_over(text)?))
}

/// Of several conditions, a model makes some up.
fn without_idle_conditions(query: &str, question: &str) -> String {
    let is_known = |(index, line): &(usize, &str)| {
        *index == 0 || ["where ", "and ", "or "].iter().any(|it| line.starts_with(it))
    };
    let query =
        query.lines().enumerate().filter(is_known).map(|(_, line)| line).collect::<Vec<_>>().join("\n");
    let query = query.replace("\nand ", " and ").replace("\nwhere ", " where ");
    let mut parts = query.split(" where ").flat_map(|part| part.split(" and "));
    let (operation, mut all): (_, Vec<_>) = (parts.next().unwrap_or_default(), parts.collect());
    // It takes a limit from the rows that it was shown.
    let has_a_figure = words(question).iter().any(|it| number(it).is_some() || it.contains(char::is_numeric));
    all.retain(|it| {
        has_a_figure
            || !it.contains(['<', '>'])
            || values(it).iter().all(|it| it == "0")
            || moment(question).is_some()
    });
    let is_asked = |condition: &&str| doubts::is_asked(question, condition);
    // Or it lists those rows.
    all.retain(|it| !it.contains(" != ") && !it.contains(" or ") || is_asked(it));
    let mut kept: Vec<_> = all.iter().copied().filter(is_asked).collect();
    if kept.is_empty() || query.contains(" or ") {
        kept = all;
    }
    kept.iter().fold(operation.to_owned(), |query, condition| format!("{query}\nwhere {condition}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_condition_that_the_question_lacks_is_dropped_unless_it_is_the_only_one() {
        let kept = |query| without_idle_conditions(query, "which room is for four, with pets?");
        assert_eq!(kept("list\nwhere Beds = 4 and View = yes"), "list\nwhere Beds = 4");
        assert_eq!(kept("list\nwhere Beds = 4 and Pets = yes"), "list\nwhere Beds = 4\nwhere Pets = yes");
        assert_eq!(kept("list\nwhere View = yes"), "list\nwhere View = yes");
        assert_eq!(without_idle_conditions("sum Kg\nwhere Year > 2023", "how much in all years?"), "sum Kg");
    }

    #[test]
    fn a_list_of_the_rows_that_were_shown_is_no_condition() {
        let query = "average Age\nwhere Name = Ivo or Name = Eva";
        assert_eq!(without_idle_conditions(query, "the average age?"), "average Age");
        assert_eq!(without_idle_conditions(query, "the average age of Ivo and Eva?"), query);
    }

    #[test]
    fn a_total_of_named_rows_needs_no_model() {
        let table = Table::in_text("Bill | May | June\nRent | 600 | 600\nGas | 30 | 20").unwrap();
        let query = |question| by_its_words(question, "sum", &table);
        assert_eq!(query("June, without the rent").unwrap(), "sum June\nwhere Bill != Rent");
        assert_eq!(query("gas in May").unwrap(), "sum May\nwhere Bill = Gas");
        assert_eq!(
            ["gas in all", "gas and rent in May", "gas over 25 in May"].map(query),
            [None, None, None]
        );
    }
}
