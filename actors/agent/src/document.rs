//! The text that the skills work on: reading it whole, and replacing or selecting a part of it, wherever it is.

use std::ops::Range;

use ploy_runtime::files::FileAnswer;
use ploy_runtime::model::Data;
use ploy_runtime::screen::{Flags, READING_CHARS};
use ploy_runtime::text;
use ploy_runtime::text::Text;
use serde_json::json;

use crate::page;
use crate::run::{Flow, Run, miss};
use crate::step::named;
use crate::window::{self, Control};

const MAX_DOCUMENT_CHARS: u32 = 90_000;

#[derive(Clone, Default)]
pub enum Document {
    /// That of the window in front.
    #[default]
    Window,
    File {
        path: String,
        /// It has yet to be made.
        is_new: bool,
    },
    /// An editor of the open page.
    Page(Box<Control>),
}

impl Document {
    pub fn is_a_file(&self) -> bool {
        matches!(self, Self::File { .. })
    }

    pub fn is_on_a_page(&self) -> bool {
        matches!(self, Self::Page(_))
    }
}

/// Has some work done on another text than the window's.
pub fn with<T>(run: &mut Run, document: Document, work: impl FnOnce(&mut Run) -> T) -> T {
    run.document = document;
    let done = work(run);
    run.document = Document::Window;
    done
}

fn unreadable<T>() -> Flow<T> {
    miss(text!("I can't read this document.", "Não consigo ler este documento."))
}

/// A page's editor as it now is.
fn afresh(run: &Run, editor: &Control) -> Flow<Control> {
    let mut all = page::controls(&run.page).into_iter();
    all.find(|it| it.element.handle == editor.element.handle).map_or_else(unreadable, Ok)
}

fn in_window(run: &Run) -> Option<u32> {
    window::document(&run.screen).map(|(number, _)| number)
}

pub fn read_file(run: &mut Run, path: &str) -> Flow<String> {
    let (mut whole, mut from) = (String::new(), None);
    while whole.len() <= MAX_DOCUMENT_CHARS as usize {
        let Data::Files(answer) = &run.act("read_file", json!({ "path": path, "from": from }))?.data else {
            break;
        };
        let FileAnswer::Read(part) = &**answer else { break };
        (whole, from) = (whole + &part.text, part.next);
        if from.is_none() {
            return Ok(whole);
        }
    }
    miss(too_long())
}

/// The whole document, or a refusal: a part of it is never taken for the whole.
pub fn read(run: &mut Run) -> Flow<String> {
    match run.document.clone() {
        Document::File { is_new: true, .. } => return Ok(String::new()),
        Document::File { path, .. } => return read_file(run, &path),
        Document::Page(editor) => {
            let editor = afresh(run, &editor)?.element;
            return if editor.is_cut() { miss(too_long()) } else { Ok(editor.text().to_owned()) };
        }
        Document::Window => {}
    }
    let (mut whole, element) = (String::new(), in_window(run));
    let mut from = 0;
    loop {
        let Data::Text(page) = &run.act("read_text", json!({ "element": element, "from": from }))?.data
        else {
            return unreadable();
        };
        if page.total > MAX_DOCUMENT_CHARS {
            return miss(too_long());
        }
        whole += &page.text;
        from = page.start + READING_CHARS;
        if from >= page.total {
            return Ok(whole);
        }
    }
}

pub fn too_long() -> Text {
    text!(
        "The document is too long for this model to work on as a whole. Name the words to change, or use a larger model.",
        "O documento é longo demais para este modelo o tratar por inteiro. Indica as palavras a mudar, ou usa um modelo maior."
    )
}

/// On a line of its own at the end, unless the step before has placed the caret.
pub fn add(run: &mut Run, text: &str) -> Flow<()> {
    if matches!(run.document, Document::Window) {
        let is_placed =
            run.last_call.is_some_and(|last| ["press_keys", "select_text"].contains(&last.raw.name.as_str()));
        if is_placed || window::document(&run.screen).is_none_or(|(_, it)| it.text().trim().is_empty()) {
            return run.act("type_text", json!({ "text": text, "element": in_window(run) })).map(drop);
        }
    }
    let whole = read(run)?;
    match (whole.trim_end().len(), run.document.clone()) {
        (0, Document::File { path, .. }) => {
            run.act("write_file", json!({ "path": path, "text": format!("{text}\n") }))?;
            run.document = Document::File { path, is_new: false };
            Ok(())
        }
        (0, Document::Page(_)) => replace_phrase(run, "", text, false),
        (end, _) => replace(run, &whole, end..end, &format!("\n{text}")),
    }
}

pub fn replace(run: &mut Run, whole: &str, span: Range<usize>, new: &str) -> Flow<()> {
    let (old, new) = replacement(whole, span, new);
    replace_phrase(run, old, &new, false)
}

pub fn replace_phrase(run: &mut Run, old: &str, new: &str, all: bool) -> Flow<()> {
    match &run.document {
        Document::Window => run.act(
            "replace_text",
            json!({ "old": old, "new": new, "all": all.then_some(true), "element": in_window(run) }),
        ),
        Document::File { path, .. } => {
            run.act("edit_file", json!({ "path": path, "old": old, "new": new, "all": all.then_some(true) }))
        }
        Document::Page(editor) => {
            let Control { number, element, .. } = afresh(run, editor)?;
            let whole = element.text();
            let (old, new) = if all { (whole, whole.replace(old, new)) } else { (old, new.to_owned()) };
            run.act("page_type", json!({ "element": number, "old": old, "text": new }))
        }
    }
    .map(drop)
}

pub fn replace_in_file(run: &mut Run, path: &str, whole: &str, span: Range<usize>, new: &str) -> Flow<()> {
    let (old, new) = replacement(whole, span, new);
    run.act("edit_file", json!({ "path": path, "old": old, "new": new })).map(drop)
}

/// The fewest whole words around a change that stand only once in the document, and what they become.
fn replacement<'a>(whole: &'a str, span: Range<usize>, new: &str) -> (&'a str, String) {
    let old = &whole[span.clone()];
    let shared = |pairs: &mut dyn Iterator<Item = (char, char)>| {
        pairs.take_while(|(a, b)| a == b).map(|(it, _)| it.len_utf8()).sum()
    };
    let head: usize = shared(&mut old.chars().zip(new.chars()));
    let tail: usize = shared(&mut old[head..].chars().rev().zip(new[head..].chars().rev()));
    let (changed, new) = (span.start + head..span.end - tail, &new[head..new.len() - tail]);
    // An item takes its place in a word processor's list only from the end of the item before it.
    let above =
        whole[..changed.start].strip_suffix('\n').and_then(|it| it.lines().next_back()).unwrap_or_default();
    let is_an_item = |line: &str| {
        line.split_once(' ').is_some_and(|(mark, _)| !mark.is_empty() && !mark.contains(char::is_alphabetic))
    };
    if let Some(item) =
        new.strip_suffix('\n').filter(|it| changed.is_empty() && is_an_item(it) && is_an_item(above))
        && whole[..changed.start].ends_with(&format!("{above}\n"))
        && whole.find(above) == whole.rfind(above)
    {
        return (above, format!("{above}\n{item}"));
    }
    let Range { mut start, mut end } = changed;
    loop {
        start = whole[..start].trim_end().trim_end_matches(|it: char| !it.is_whitespace()).len();
        end =
            whole.len() - whole[end..].trim_start().trim_start_matches(|it: char| !it.is_whitespace()).len();
        let old = &whole[start..end];
        if whole.find(old) == whole.rfind(old) || old.len() == whole.len() {
            return (old, [&whole[start..changed.start], new, &whole[changed.end..end]].concat());
        }
    }
}

/// Selects a part, and names it.
pub fn select(run: &mut Run, whole: &str, place: Range<usize>) -> Flow<Text> {
    let text = &whole[place.clone()];
    let nth = whole.match_indices(text).take_while(|(at, _)| *at <= place.start).count();
    let has_focus = window::document(&run.screen).is_some_and(|(_, it)| it.is(Flags::FOCUSED));
    if let Document::Page(editor) = &run.document {
        let element = afresh(run, editor)?.number;
        run.act("page_select", json!({ "text": text, "nth": nth, "element": element }))?;
    } else if text.trim() == whole.trim() && has_focus {
        run.keys("cmd+a")?;
    } else {
        run.act("select_text", json!({ "text": text, "nth": nth, "element": in_window(run) }))?;
    }
    Ok(if text.trim() == whole.trim() { text!("the whole text", "todo o texto") } else { named(text) })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn a_new_item_is_put_after_the_one_above_it() {
        let whole = "• a\n• b\nEnd";
        assert_eq!(replacement(whole, 0..whole.len(), "• a\n• b\n• c\nEnd"), ("• b", "• b\n• c".into()));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_replacement_stands_once_and_makes_just_the_change(before in "[aé \n-]{0,12}", old in "[aé \n]{1,6}", new in "[aéb \n-]{0,6}", after in "[aé \n]{0,12}") {
            let whole = format!("{before}{old}{after}");
            let (found, becomes) = replacement(&whole, before.len()..before.len() + old.len(), &new);
            prop_assert_eq!(whole.find(found), whole.rfind(found));
            prop_assert_eq!(whole.replacen(found, &becomes, 1), format!("{before}{new}{after}"));
        }
    }
}
