//! Changing a sheet's table. The model names columns and conditions, and code finds the cells.

use std::collections::BTreeSet;

use ploy_runtime::calculate::evaluate;
use ploy_runtime::phrases::Phrases;
use ploy_runtime::screen::sheet::{Address, CellRange};
use ploy_runtime::text;
use ploy_runtime::text::Text;
use ploy_runtime::web::values;
use ploy_runtime::words::words;
use serde_json::json;

use super::cells::{self, Entries};
use super::summaries::as_wished;
use super::table_orders::{asked_for, named_instead, narrowed, repeated, swapped, taken_over};
use super::{doubts, new_columns};
use crate::matching::{
    SWAPPING, asks_to_remove, copied, covers, names_in, same, shares_a_word, unquoted, verb_of,
};
use crate::prompts::{MORE_ROWS, ROWS};
use crate::readings::Question;
use crate::run::{Flow, Run, SHORT, SURE, miss};
use crate::sheet::{Grid, Sheet};
use crate::skills::command;
use crate::skills::forms::evidence::gives;
use crate::step::{Done, Step, named, no_way, to_delete, unsure_of};
use crate::table::{EMPTY, Entry, Table};

static NONE: Phrases =
    Phrases::new("no, none, nothing, zero, out of, sem, nenhum(a|), nada, esgotad(o|a)(s|)");
static REPEATED: Phrases =
    Phrases::new("duplicate(s|d|), (entered|listed|in|there) twice, (repetid|duplicad)(o|a)(s|)");
/// The most runs of rows that a step deletes.
const MAX_DELETIONS: usize = 40;

pub fn change(run: &mut Run, step: &Step) -> Flow<Done> {
    let mut sheet = Sheet::read(run)?;
    let Some(grid) = sheet
        .grid()
        .filter(|grid| grid.headings.is_some() && cells::first_named(step.words, sheet.cells()).is_none())
    else {
        return cells::write(run, step, &sheet);
    };
    if let Some([one, other]) = swapped(step, &grid.table) {
        let moved = |to: (usize, usize), from: (usize, usize)| {
            (grid.at(to.0, to.1), grid.table.rows[from.0][from.1].0.clone())
        };
        return cells::put(run, &sheet, Entries::from([moved(one, other), moved(other, one)]))
            .map(Done::from);
    }
    let message = format!(
        "{}\n{}{}",
        grid.table.glimpse(&format!("{}{}", step.earlier(), step.words)),
        cells::found(step),
        step.asked()
    );
    let opening = if new_columns::is_wished(step.wish) { "new column" } else { "" };
    let question =
        Question { prompt: &ROWS, bank: &MORE_ROWS, message: &message, opening, max_tokens: 2 * SHORT };
    let reply = as_wished(step.wish, question.ask(run, |it| doubts::of_orders(step, &grid.table, it))?);
    let (lines, left_out) = asked_for(step, &reply);
    let left_out = left_out.or(doubts::unused_figure(step, &grid.table, &reply));
    let swappable = if SWAPPING.occurs_in(&words(step.words)) { &message } else { "" };
    let is_alone = lines.iter().filter(|it| it.split(' ').nth(1) == Some("column")).count() <= 1;
    if let Some((cells, value)) = taken_over(step, &grid.table, &lines) {
        let entries = cells.into_iter().map(|(row, column)| (grid.at(row, column), value.to_owned()));
        return cells::put(run, &sheet, entries.collect()).map(Done::from);
    }
    for (index, line) in lines.iter().enumerate() {
        if index > 0 {
            sheet = Sheet::read(run)?;
        }
        let Some(grid) = sheet.grid() else { return miss(no_way()) };
        // Asked to fill the blanks, a model goes through every column.
        let condition = line.split_once(" where ").map_or("", |it| it.1);
        if index > 0
            && condition.ends_with(EMPTY)
            && grid.table.matching(condition).is_some_and(|it| it.is_empty())
        {
            continue;
        }
        let report = Change { step, sheet: &sheet, grid, is_alone, swappable }.make(run, line)?;
        run.tell(report);
    }
    match left_out {
        Some(name) => miss(unsure_of(name)),
        None if lines.is_empty() => miss(no_way()),
        None => Ok(Text::default().into()),
    }
}

/// How many of the table's columns have a text that a step names.
pub fn columns_named(run: &mut Run, step: &Step) -> Flow<usize> {
    // A person goes by their first name too.
    let names = names_in(step.words).join(" ");
    let is_named = |(shown, number): &Entry| {
        number.is_none()
            && shown.len() > 2
            && (covers(step.words, shown) || shares_a_word(&names, verb_of(shown)))
    };
    let Some(Grid { table, .. }) = Sheet::read(run)?.grid() else { return Ok(0) };
    Ok((0..table.headings.len()).filter(|&it| table.rows.iter().any(|row| is_named(&row[it]))).count())
}

pub struct Change<'a> {
    pub step: &'a Step<'a>,
    pub sheet: &'a Sheet,
    pub grid: Grid,
    /// The step makes or deletes no other column.
    pub is_alone: bool,
    /// The cells as they first were, if some are to change places.
    pub swappable: &'a str,
}

impl Change<'_> {
    fn make(&self, run: &mut Run, line: &str) -> Flow<Text> {
        let (order, condition) = line.split_once(" where ").unwrap_or((line, ""));
        let (verb, rest) = order.split_once(' ').unwrap_or((order, ""));
        let (noun, object) = rest.split_once(' ').unwrap_or((rest, ""));
        let assigned = |text| str::split_once(text, " = ").map_or_else(|| miss(no_way()), Ok);
        let entries = match (verb, noun) {
            ("new", "row") => return self.add_row(run, line.trim_start_matches("new row ")),
            ("new", "column") => {
                let (name, value) = object.split_once(" = ").unwrap_or((object, ""));
                self.add_column(run, unquoted(name), &self.grid.table.bracketed(value), condition)?
            }
            ("delete", _)
                if noun == "column" || condition.is_empty() && self.grid.table.column(rest).is_some() =>
            {
                let object = if noun == "column" { object } else { rest };
                let column = self.grid.at(0, self.named_column(run, object, line)?);
                return delete(run, "Delete Columns", &[column.into()]).map(|()| deleted(named(object)));
            }
            ("delete", _) => {
                return self.delete_rows(run, noun, if condition.is_empty() { object } else { condition });
            }
            ("set", _) => {
                let (name, value) = assigned(rest)?;
                let value = &self.grid.table.bracketed(value);
                if let Some(named) =
                    named_instead(self.step, &self.grid.table, self.column(name)?, value, condition)
                {
                    let (_, rest) = line.split_once(" = ").unwrap_or_default();
                    return self.make(
                        run,
                        &format!(
                            "set {named} = {}",
                            rest.replace(&format!("[{name}]"), &format!("[{named}]"))
                        ),
                    );
                }
                if let Some((condition, value)) = conditional(name, value).filter(|_| condition.is_empty()) {
                    return self.make(run, &format!("set {name} = {value} where {condition}"));
                }
                if let Some((column, value)) =
                    self.named_state(condition).filter(|_| !value.contains('[') && self.given(value).is_err())
                {
                    self.set(run, column, value, condition, line)?
                } else {
                    self.set(run, self.to_set(self.column(name)?, value, condition), value, condition, line)?
                }
            }
            // To a model, another name for some cells is a renaming too.
            ("rename", _) if !condition.is_empty() => {
                return self.make(run, &format!("set {rest} where {condition}"));
            }
            ("rename", _) => {
                let (old, new) = assigned(rest)?;
                if let Some(heading) = self.grid.table.heading_over(old) {
                    return self.make(run, &format!("set {heading} = {new} where {heading} = {old}"));
                }
                // A model gives the name of the column that it has just made to another too.
                if self.grid.table.headings.iter().any(|it| it == new && !same(it, old)) {
                    return Ok(Text::default());
                }
                let at =
                    Address { row: self.grid.headings.unwrap_or(0), ..self.grid.at(0, self.column(old)?) };
                Entries::from([(at, self.given(new)?)])
            }
            _ => self.summarise(run, verb, rest, condition)?,
        };
        cells::put(run, self.sheet, entries)
    }

    pub fn column(&self, name: &str) -> Flow<usize> {
        self.grid.table.column(name).map_or_else(|| miss(absent(name)), Ok)
    }

    /// Of two like columns a model takes the first, and has the one that was named only in its condition.
    fn to_set(&self, column: usize, value: &str, condition: &str) -> usize {
        let Table { headings, rows } = &self.grid.table;
        let is_named = |it: usize| covers(self.step.words, &headings[it]);
        let is_meant = |&it: &usize| {
            is_named(it)
                && covers(condition, &headings[it])
                && rows.iter().any(|row| row[it].1.is_none() && same(&row[it].0, value))
        };
        (1..headings.len()).find(is_meant).filter(|_| !is_named(column)).unwrap_or(column)
    }

    /// The one text that the request has of another row's, such as "paid", and its column.
    fn named_state(&self, condition: &str) -> Option<(usize, &str)> {
        let Table { headings, rows } = &self.grid.table;
        let cells = rows.iter().flat_map(|row| row.iter().enumerate().skip(1));
        let texts =
            cells.filter(|(_, (shown, number))| number.is_none() && copied(self.step.words, shown).is_some());
        let named: BTreeSet<_> = texts
            .map(|(column, (shown, _))| (column, shown.as_str()))
            .filter(|it| !covers(condition, &headings[it.0]))
            .collect();
        named.first().copied().filter(|_| named.len() == 1 && !condition.is_empty())
    }

    /// A column that is to be written over or deleted whole.
    fn named_column(&self, run: &mut Run, name: &str, action: &str) -> Flow<usize> {
        let column = self.column(name)?;
        if shares_a_word(&self.step.evidence(), name) {
            return Ok(column);
        }
        let rivals: Vec<_> = self.grid.table.headings.iter().map(|it| action.replacen(name, it, 1)).collect();
        let is_chosen = |(it, belief): (usize, f32)| it == column && belief >= SURE;
        if action.starts_with("delete") && !self.is_alone
            || !run.among(self.step, &rivals, &rivals)?.is_some_and(is_chosen)
        {
            let it = named(&self.grid.table.headings[column]);
            run.confirm(text!("Do you mean the column {it}?", "Referes-te à coluna {it}?", it = it))?;
        }
        Ok(column)
    }

    /// A value that the person gave, in their spelling if it is a text.
    pub fn given(&self, value: &str) -> Flow<String> {
        let (value, sources) =
            (unquoted(value), format!("{}\n{}\n{}", self.step.evidence(), self.step.result, self.swappable));
        let figures = values(value);
        // Brackets are the model's own, around a column's name.
        match copied(self.step.words, value).filter(|_| !value.contains('[') || self.step.words.contains('['))
        {
            _ if value == EMPTY || value.is_empty() => Ok(String::new()),
            Some(own) if own.contains(char::is_uppercase) => Ok(own.to_owned()),
            Some(_) => Ok(value.to_owned()),
            None if !value.contains('[')
                && (figures.is_empty()
                    || gives(&sources, value)
                    || figures.iter().all(|it| values(&sources).contains(it))) =>
            {
                Ok(value.to_owned())
            }
            None => {
                miss(text!("I couldn't tell which value you mean.", "Não percebi a que valor te referes."))
            }
        }
    }

    /// The rows that meet a condition. Told of a row that isn't there, a model may name one that is.
    pub fn rows(&self, run: &mut Run, condition: &str, action: &str) -> Flow<Vec<usize>> {
        let rows = self.grid.table.matching(condition).ok_or_else(no_way).or_else(miss)?;
        let wanted = condition.rsplit(['=', '<', '>']).next().unwrap_or_default().trim();
        if rows.is_empty() {
            return miss(no_row(condition));
        }
        let said = format!("{}{}", self.step.earlier(), self.step.evidence());
        let is_evident =
            wanted.is_empty() || wanted == EMPTY || shares_a_word(&said, wanted) || covers(&said, wanted);
        let is_evident = is_evident || wanted == "0" && NONE.occurs_in(&words(&said));
        let is_named = |&row: &usize| shares_a_word(&self.step.evidence(), &self.grid.table.rows[row][0].0);
        if !is_evident && !rows.iter().all(is_named) {
            let it = self.labels(&rows);
            run.confirm(text!("Do you mean {it}?", "Referes-te a {it}?", it = it))?;
            return Ok(rows);
        } else if self.step.wish.contains(", ") || !condition.contains(" = ") {
            // The other cells may be named for another change.
            return Ok(rows);
        }
        narrowed(self.step.words, &self.grid.table, rows, action).map_or_else(|| miss(unclear()), Ok)
    }

    pub fn set(
        &self,
        run: &mut Run,
        column: usize,
        value: &str,
        condition: &str,
        line: &str,
    ) -> Flow<Entries> {
        let (table, is_worked_out) = (&self.grid.table, value.contains('['));
        // The model sees only the first rows, and so names just the first gap.
        let gaps: Vec<_> =
            (0..table.rows.len()).filter(|&row| table.rows[row][column].0.is_empty()).collect();
        let is_of_gaps = is_worked_out
            && self.step.wish.starts_with("fill")
            && !shares_a_word(&self.step.evidence(), condition.rsplit('=').next().unwrap_or_default())
            && table
                .matching(condition)
                .is_some_and(|rows| !rows.is_empty() && rows.iter().all(|it| gaps.contains(it)));
        let rows = if is_of_gaps { gaps } else { self.rows(run, condition, line)? };
        if condition.is_empty() && rows.iter().any(|&row| !table.rows[row][column].0.is_empty()) {
            let action = format!("in every row, {line}");
            self.named_column(run, &table.headings[column], &action)?;
            if !is_worked_out && !run.agrees(self.step.words, &action)? {
                let (it, value) = (named(&table.headings[column]), named(value));
                run.confirm(text!(
                    "Put {value} in every row of {it}?",
                    "Pôr {value} em todas as linhas de {it}?",
                    it = it,
                    value = value
                ))?;
            }
        }
        let entry = |row: usize| match is_worked_out {
            false => self.given(value),
            true if self.grid.columns_in(value).contains(&column) => {
                worked_out(table, row, value).map_or_else(|| miss(no_way()), Ok)
            }
            true => self.grid.formula(value, row).map_or_else(|| miss(no_way()), Ok),
        };
        rows.into_iter().map(|row| Ok((self.grid.at(row, column), entry(row)?))).collect()
    }

    fn delete_rows(&self, run: &mut Run, noun: &str, condition: &str) -> Flow<Text> {
        let all = &self.grid.table.rows;
        let rows = if noun == "duplicates"
            || REPEATED.occurs_in(&words(&self.step.evidence())) && !self.step.wish.contains(", ")
        {
            repeated(self.step.words, &self.grid.table)
        } else {
            self.rows(run, condition, &format!("delete the rows where {condition}"))?
        };
        let mut ranges = self.grid.ranges(&rows, 0..=0);
        if rows.is_empty() || rows.len() == all.len() || ranges.len() > MAX_DELETIONS {
            return miss(unclear());
        }
        if !asks_to_remove(self.step.words) {
            run.confirm(to_delete(self.labels(&rows)))?;
        }
        ranges.reverse();
        delete(run, "Delete Rows", &ranges)?;
        Ok(deleted(self.labels(&rows)))
    }

    fn labels(&self, rows: &[usize]) -> Text {
        named(&rows.iter().map(|&row| self.grid.table.rows[row][0].0.as_str()).collect::<Vec<_>>().join(", "))
    }
}

/// The condition and the value of a formula such as `IF([Paid] = "", "no", [Paid])`, which leaves the other rows alone.
fn conditional<'a>(column: &str, formula: &'a str) -> Option<(String, &'a str)> {
    let (condition, value) =
        formula.strip_prefix("IF(")?.strip_suffix(&format!(", [{column}])"))?.split_once(", ")?;
    Some((condition.replace(['[', ']'], "").replace("\"\"", EMPTY), value))
}

pub fn no_row(with: &str) -> Text {
    text!("No row has {it}.", "Nenhuma linha tem {it}.", it = named(with))
}

fn unclear() -> Text {
    text!("I couldn't tell which rows you mean.", "Não percebi a que linhas te referes.")
}

fn absent(name: &str) -> Text {
    text!("The table has no column {it}.", "A tabela não tem a coluna {it}.", it = named(name))
}

fn deleted(what: Text) -> Text {
    text!("I deleted {it}.", "Apaguei {it}.", it = what)
}

fn delete(run: &mut Run, label: &str, ranges: &[CellRange]) -> Flow<()> {
    for range in ranges {
        run.act("select_cells", json!({ "range": range.to_string() }))?;
        if !command::by_label(run, label, None)? {
            return miss(no_way());
        }
    }
    Ok(())
}

/// The value of a formula that names its own column, where it could only go round in a circle.
fn worked_out(table: &Table, row: usize, formula: &str) -> Option<String> {
    let entry = |name: &str| table.rows[row].get(table.column(name)?);
    type Respelling = fn(&str) -> String;
    let on_text: [(&str, Respelling); 3] = [
        ("UPPER([", str::to_uppercase),
        ("LOWER([", str::to_lowercase),
        ("TRIM([", |it| it.trim().to_owned()),
    ];
    if let Some((name, change)) =
        on_text.iter().find_map(|(start, change)| Some((formula.strip_prefix(start)?, change)))
    {
        return Some(change(&entry(name.strip_suffix("])")?)?.0));
    }
    let sum = Table::with_columns(formula, |name, _| Some(format!("({})", entry(name)?.1?)))?;
    evaluate(&sum, "").ok().map(|it| it.to_string())
}
