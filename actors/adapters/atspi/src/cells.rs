//! What a spreadsheet's cell says of itself.

use ploy_ports::platform::CellFacts;

use crate::calls::Object;
use crate::wire::Calls;

/// All but its number. `text` is its own.
pub async fn facts(calls: &Calls<'_>, cell: &Object, text: String) -> CellFacts {
    let attributes = calls.attributes(cell).await;
    let told = |name: &str| attributes.get(name).filter(|value| !value.is_empty());
    let (formula, is_cut) = told("Formula").map(|it| unescape(it)).unzip();
    // An error has no text, and is aligned as a number. An empty result is aligned as a text.
    let may_be_error = formula.is_some()
        && text.is_empty()
        && calls.text_attribute(cell, "justification").await.is_some_and(|side| side != "left");
    let (is_cut, has_note) = (is_cut == Some(true), told("Note").is_some());
    CellFacts { text, number: 0.0, formula, is_cut, may_be_error, has_note }
}

/// A formula, and whether that is only its start: ATK ends a value at a colon or a semicolon, even an escaped one.
fn unescape(value: &str) -> (String, bool) {
    let (mut formula, mut is_escaped) = ("=".to_owned(), false);
    for character in value.chars() {
        is_escaped = character == '\\' && !is_escaped;
        formula.extend((!is_escaped).then_some(character));
    }
    // An array formula loses its brace in place of its `=`.
    let is_cut = is_escaped || formula.starts_with("==");
    (formula, is_cut)
}
