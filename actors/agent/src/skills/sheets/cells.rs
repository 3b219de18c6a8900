//! Writing values and formulas in cells, by their addresses.

use std::collections::{BTreeMap, BTreeSet};

use ploy_ports::{Message, Sampling};
use ploy_runtime::calculate::evaluate;
use ploy_runtime::model::Data;
use ploy_runtime::screen::sheet::{Address, Cell, CellRange, MAX_CELLS};
use ploy_runtime::text;
use ploy_runtime::text::Text;
use ploy_runtime::web::{figures, values};
use serde_json::{Value, json};

use crate::matching::{copied, unquoted};
use crate::prompts::CELLS;
use crate::run::{self, Flow, Run, miss};
use crate::sheet::Sheet;
use crate::skills::texts::editing::{MAX_TOLD, unchanged};
use crate::step::{Done, Step, named};

const WRITING: Sampling = Sampling { max_tokens: 500, repeat_penalty: 0.0 };

pub type Entries = BTreeMap<Address, String>;

/// The first address that a request gives. A label of the sheet's, such as Q1, only looks like one, and so does the
/// next of its series.
pub fn first_named(request: &str, cells: &[Cell]) -> Option<Address> {
    let is_a_label = |word: &str| {
        cells.iter().any(|cell| cell.shown.split_whitespace().any(|it| it.eq_ignore_ascii_case(word)))
    };
    let words = request.split(|it: char| !it.is_alphanumeric());
    let (labels, others): (Vec<_>, Vec<_>) =
        words.filter(|word| Address::parse(word).is_some()).partition(|it| is_a_label(it));
    let is_of_a_series = |word: &&str| {
        labels.iter().any(|it| it.len() == word.len() && it[..1].eq_ignore_ascii_case(&word[..1]))
    };
    others.into_iter().filter(|it| !is_of_a_series(it)).filter_map(Address::parse).find(|at| at.column < 26)
}

/// The line that gives the model what an earlier step found.
pub fn found(step: &Step) -> String {
    let line = step.result.lines().next().filter(|_| !step.before.is_empty());
    line.map(|line| format!("Found: {line}\n")).unwrap_or_default()
}

pub fn write(run: &mut Run, step: &Step, sheet: &Sheet) -> Flow<Done> {
    let message = format!("{}\n{}{}", sheet.shown(step.words), found(step), step.asked());
    let mut reply = run.write_on(&CELLS, &[Message::User(&message)], "", WRITING)?;
    if let Some(at) = first_named(step.words, sheet.cells()).filter(|_| reply == "none") {
        reply = format!(
            "{at}: {}",
            run.write_on(&CELLS, &[Message::User(&message)], &format!("{at}:"), WRITING)?
        );
    }
    // A figure that stands nowhere is one that the model worked out, so it is made to write a formula instead.
    let known = values(&message);
    let is_worked_out = |entry: &str| {
        number(entry).is_some_and(|it| it.abs() > 12.0)
            && !figures(entry).iter().all(|it| known.contains(&it.value))
    };
    if let Some((at, entry)) =
        reply.lines().filter_map(|line| line.split_once(": ")).find(|(_, entry)| is_worked_out(entry))
    {
        let kept = &reply[..reply.find(&format!("{at}: {entry}")).unwrap_or(0)];
        let prefill = format!("{kept}{at}: =");
        reply = prefill.clone() + &run.write_on(&CELLS, &[Message::User(&message)], &prefill, WRITING)?;
    }
    let mut entries = entries(&reply);
    for (at, entry) in &mut entries {
        *entry = without_itself(entry, *at, sheet).unwrap_or_else(|| entry.clone());
    }
    // Told of the request before, a model writes that one's formulas again.
    if let Some(named) = first_named(step.words, sheet.cells())
        .filter(|at| entries.contains_key(at) && sheet.get(*at).is_none())
        && !step.earlier().is_empty()
        && let Some(written) = run.written.or(run.written_earlier)
    {
        entries.retain(|at, _| {
            *at == named
                || written.cells().all(|it| it != *at)
                || copied(step.words, &at.to_string()).is_some()
        });
    }
    if let Some(old) = written_over(&entries, sheet, step.words) {
        let (at, old, new) = (old.at, named(&old.shown), named(&entries[&old.at]));
        run.confirm(text!(
            "That writes over other cells, starting with {new} for {old} in {at}. Go on?",
            "Isso escreve por cima de outras células, a começar por {new} em vez de {old} em {at}. Continuo?",
            old = old,
            new = new
        ))?;
    }
    put(run, sheet, entries).map(Done::from)
}

/// Writes what differs, and takes it all back if a formula gives an error.
pub fn put(run: &mut Run, sheet: &Sheet, mut entries: Entries) -> Flow<Text> {
    entries.retain(|&at, entry| sheet.get(at).map_or("", |cell| &cell.shown) != entry.as_str());
    let Some(cells) = CellRange::around(entries.keys().copied()) else {
        return unchanged();
    };
    let blocks = blocks(&entries);
    for (index, block) in blocks.iter().enumerate() {
        let written = run.call("write_cells", arguments(block, |at| value(&entries[&at])))?;
        if matches!(&written.data, Data::Cells(read) if read.cells.iter().any(|cell| cell.is_error)) {
            for block in &blocks[..=index] {
                run.act(
                    "write_cells",
                    arguments(block, |at| sheet.get(at).map_or(Value::Null, |cell| cell.entry().to_json())),
                )?;
            }
            return miss(text!(
                "My formula gave an error, so I took it back.",
                "A minha fórmula deu erro, por isso retirei-a."
            ));
        }
        run::done(written)?;
    }
    run.written = Some(cells);
    Ok(report(sheet, &entries).unwrap_or(text!("I wrote in {cells}.", "Escrevi em {cells}.")))
}

/// Names the changes, if they are few, so that the person can see whether they are those wanted.
fn report(before: &Sheet, entries: &Entries) -> Option<Text> {
    let told = |(at, new): (&Address, &String)| match before.get(*at).map(|it| named(&it.shown)) {
        None => text!("I put {new} in {at}.", "Pus {new} em {at}.", new = named(new)),
        Some(old) if new.is_empty() => text!("I removed {old} from {at}.", "Tirei {old} de {at}.", old = old),
        Some(old) => text!(
            "I changed {at} from {old} to {new}.",
            "Mudei {at} de {old} para {new}.",
            old = old,
            new = named(new)
        ),
    };
    (entries.len() <= MAX_TOLD).then(|| Text::join(entries.iter().map(told), " "))
}

/// The first filled cell that is to change, and that the request names neither by its place, its content nor its row.
fn written_over<'a>(entries: &Entries, sheet: &'a Sheet, request: &str) -> Option<&'a Cell> {
    let in_ranges: BTreeSet<_> =
        ranges_in(request).flat_map(|range| range.cells().collect::<Vec<_>>()).collect();
    let is_unnamed = |old: &&Cell| {
        let label = sheet.cells().iter().find(|it| it.at.row == old.at.row).map(|it| &it.shown);
        old.shown != entries[&old.at]
            && [&old.at.to_string(), &old.shown]
                .into_iter()
                .chain(label)
                .all(|it| copied(request, it).is_none())
            && !in_ranges.contains(&old.at)
    };
    entries.keys().filter_map(|&at| sheet.get(at)).find(is_unnamed)
}

/// From each address that a request gives to the next, as in "B2 to B6".
fn ranges_in(request: &str) -> impl Iterator<Item = CellRange> {
    let all: Vec<_> = request.split(|it: char| !it.is_alphanumeric()).filter_map(Address::parse).collect();
    let pairs: Vec<_> = all.windows(2).filter_map(|pair| CellRange::around(pair.iter().copied())).collect();
    pairs.into_iter().filter(|it| it.count() <= MAX_CELLS)
}

/// The number that a formula such as `=C2*1.1` means in C2 itself, where it could only go round in a circle.
fn without_itself(entry: &str, at: Address, sheet: &Sheet) -> Option<String> {
    let pieces: Vec<_> =
        entry.strip_prefix('=')?.split_inclusive(|it| !is_in_a_name(it)).map(name_and_end).collect();
    pieces.iter().find(|(name, _)| Address::parse(name) == Some(at))?;
    let valued = |(name, end): &(&str, &str)| match Address::parse(name) {
        Some(cell) => Some(format!("({}){end}", sheet.get(cell)?.number?)),
        None => Some(format!("{name}{end}")),
    };
    Some(evaluate(&pieces.iter().map(valued).collect::<Option<String>>()?, "").ok()?.to_string())
}

fn is_in_a_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '$'
}

fn name_and_end(piece: &str) -> (&str, &str) {
    piece.split_at(piece.trim_end_matches(|it| !is_in_a_name(it)).len())
}

fn arguments(block: &[Vec<Address>], content: impl Fn(Address) -> Value) -> Value {
    let rows: Vec<Vec<_>> = block.iter().map(|row| row.iter().copied().map(&content).collect()).collect();
    json!({ "at": block[0][0].to_string(), "rows": rows })
}

/// Lines such as `B7: =SUM(B2:B6)`, which may go on as the sheet was shown, in `| C7=5`. A range gets its formula as
/// if filled down from its first cell.
fn entries(reply: &str) -> Entries {
    let mut entries = Entries::new();
    let orders = reply.lines().flat_map(|line| line.split(" | ")).filter_map(|it| {
        let (cells, entry) =
            it.split_once(": ").filter(|(cells, _)| !cells.contains('=')).or(it.split_once('='))?;
        Some((CellRange::parse(cells).ok().filter(|it| it.count() <= MAX_CELLS)?, entry))
    });
    for (range, entry) in orders {
        let entry = if entry.trim() == "(empty)" { "" } else { unquoted(entry) };
        for at in range.cells() {
            let filled = || shifted(entry, at.row - range.first.row, at.column - range.first.column);
            entries
                .entry(at)
                .or_insert_with(|| if entry.starts_with('=') { filled() } else { entry.to_owned() });
        }
    }
    entries
}

pub fn shifted(formula: &str, down: u32, across: u32) -> String {
    let shift = |piece: &str| {
        let (word, end) = name_and_end(piece);
        let Some(Address { row, column }) = Address::parse(word).filter(|_| end != "(") else {
            return piece.to_owned();
        };
        let (holds_column, holds_row) = (word.starts_with('$'), word[1..].contains('$'));
        let moved = Address::from((
            if holds_row { row } else { row + down },
            if holds_column { column } else { column + across },
        ))
        .to_string();
        let (letters, digits) = moved.split_at(moved.find(char::is_numeric).unwrap_or(0));
        format!(
            "{}{letters}{}{digits}{end}",
            if holds_column { "$" } else { "" },
            if holds_row { "$" } else { "" }
        )
    };
    let parts = formula.split('"').enumerate();
    let parts = parts.map(|(index, part)| {
        if index % 2 == 1 {
            part.to_owned()
        } else {
            part.split_inclusive(|it| !is_in_a_name(it)).map(shift).collect()
        }
    });
    parts.collect::<Vec<String>>().join("\"")
}

/// Rectangles of cells, each as its rows, so that no cell between them is written.
fn blocks(entries: &Entries) -> Vec<Vec<Vec<Address>>> {
    let (places, mut blocks) = (entries.keys().copied().collect::<Vec<_>>(), Vec::<Vec<Vec<Address>>>::new());
    for run in places.chunk_by(|left, right| *right == Address { column: left.column + 1, ..*left }) {
        let is_above = |row: &Vec<Address>| {
            row.iter().map(|at| Address { row: at.row + 1, ..*at }).eq(run.iter().copied())
        };
        match blocks.iter_mut().find(|block| block.last().is_some_and(is_above)) {
            Some(block) => block.push(run.to_vec()),
            None => blocks.push(vec![run.to_vec()]),
        }
    }
    blocks
}

/// A code with a leading zero or sign, such as a telephone's, is no number.
fn number(entry: &str) -> Option<f64> {
    let digits = entry.trim_start_matches('-');
    let is_code = digits.starts_with('0') && digits.chars().nth(1).is_some_and(|it| it.is_ascii_digit());
    if let Ok(plain) = entry.parse::<f64>()
        && !is_code
        && digits.len() <= 15
        && digits.chars().all(|it| it.is_ascii_digit() || it == '.')
    {
        return Some(plain);
    }
    let [figure] = &figures(digits)[..] else { return None };
    let size: f64 = figure.value.parse().ok().filter(|_| {
        !is_code && figure.written == digits && digits.contains(',') && !digits.contains([' ', ':', 'h'])
    })?;
    Some(if digits.len() < entry.len() { -size } else { size })
}

fn value(entry: &str) -> Value {
    number(entry).map_or_else(|| entry.into(), Value::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_formula_is_filled_down_with_its_fixed_references_and_strings_kept() {
        let filled = entries("D1: Net\nD2:D3: =IF(B2>$F$1,LOG10(C$2),\"A1\")");
        assert_eq!(filled[&(2, 3).into()], "=IF(B3>$F$1,LOG10(C$2),\"A1\")");
        assert_eq!(blocks(&filled), [[0, 1, 2].map(|row| [Address { row, column: 3 }])]);
        assert_eq!(Vec::from_iter(entries("A1: a | B1==2*3\nA1: b").into_values()), ["a", "=2*3"]);
        assert_eq!(blocks(&entries("A1: a\nC1: c\nA2: b")).len(), 2);
    }

    #[test]
    fn a_label_of_the_sheets_is_not_an_address() {
        let cells = [Cell { shown: "Q1 2026".into(), ..Cell::default() }];
        assert_eq!(first_named("what did we sell in q1?", &cells), None);
        assert_eq!(first_named("add Q2 after Q1", &cells), None);
        assert_eq!(first_named("copy Q1 to B2", &cells), Address::parse("B2"));
        assert_eq!(first_named("what is in Q1?", &[]), Address::parse("Q1"));
    }

    #[test]
    fn only_a_plain_figure_is_a_number() {
        assert_eq!(["12,5", "-3", "1.250,50", "0.5"].map(number), [12.5, -3.0, 1250.5, 0.5].map(Some));
        assert_eq!(["007", "+351 912", "9:30", "12 kg", "912 345 678", ""].map(number), [None; 6]);
    }

    #[test]
    fn a_filled_cell_is_written_over_unasked_only_if_the_request_points_to_it() {
        let (sheet, entries) = (crate::sheet::tests::sheet(), entries("B5: 0\nD5: new"));
        let doubted = |request| written_over(&entries, &sheet, request).map(|it| it.at.to_string());
        assert_eq!(
            ["zero in B5", "the 9 is wrong", "none in Braga", "clear B4 to B7"].map(doubted),
            [None, None, None, None]
        );
        assert_eq!(doubted("none in Faro").unwrap(), "B5");
        assert_eq!(report(&sheet, &entries).unwrap().en, "I changed B5 from “9” to “0”. I put “new” in D5.");
    }
}
