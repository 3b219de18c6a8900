//! What common commands are called and are for, from `prompts/commands.txt`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use ploy_runtime::web::{rank, terms};
use ploy_runtime::words::words;

use crate::matching::{covers, same, shares_a_word};

const SEARCHED: usize = 5;

/// A line is `Label | Other label | … : what it is for = keys`. The last two parts may be missing.
#[derive(Clone, Copy)]
pub struct Entry {
    labels: &'static str,
    pub purpose: &'static str,
    /// Keys that mean this in every app that has the command.
    pub keys: Option<&'static str>,
}

impl Entry {
    fn labels(self) -> impl Iterator<Item = &'static str> {
        self.labels.split(" | ")
    }
}

fn entries() -> impl Iterator<Item = Entry> {
    include_str!("../prompts/commands.txt").lines().map(|line| {
        let (line, keys) = line.split_once(" = ").map_or((line, None), |(line, keys)| (line, Some(keys)));
        let (labels, purpose) = line.split_once(" : ").unwrap_or((line, ""));
        Entry { labels, purpose, keys }
    })
}

/// One label may name several commands, as "Gravar" does.
fn meanings(label: &str) -> &'static [Entry] {
    static BY_LABEL: LazyLock<BTreeMap<Vec<String>, Vec<Entry>>> = LazyLock::new(|| {
        let mut by_label = BTreeMap::<_, Vec<_>>::new();
        for entry in entries() {
            entry.labels().for_each(|label| by_label.entry(words(label)).or_default().push(entry));
        }
        by_label
    });
    BY_LABEL.get(&words(label)).map_or(&[], Vec::as_slice)
}

pub fn entry(label: &str) -> Option<Entry> {
    meanings(label).first().copied()
}

/// A command's usual English label.
pub fn in_english(label: &str) -> &str {
    entry(label).and_then(|entry| entry.labels().next()).unwrap_or(label)
}

/// Whether two labels name one command, in whichever language.
pub fn means(one: &str, other: &str) -> bool {
    same(one, other)
        || meanings(one).iter().any(|one| meanings(other).iter().any(|it| it.labels == one.labels))
}

/// Whether a text has a word of one of a command's labels, or of its purpose.
pub fn is_said(label: &str, text: &str) -> bool {
    let described = meanings(label).iter().flat_map(|entry| [entry.labels, entry.purpose]);
    described.chain([label]).any(|words| shares_a_word(text, words))
}

/// Whether a text has all the words of one of the things that a command is for.
pub fn is_for(label: &str, text: &str) -> bool {
    let mut purposes = meanings(label).iter().flat_map(|it| it.purpose.split(", "));
    purposes.any(|it| terms(it).len() > 1 && covers(text, it))
}

/// Whether a text has one of a command's labels of several words.
pub fn is_named_in_full(label: &str, text: &str) -> bool {
    meanings(label).iter().flat_map(|entry| entry.labels()).any(|it| terms(it).len() > 1 && covers(text, it))
}

/// A text, and every other label of the commands that it names.
pub fn with_synonyms(text: &str) -> String {
    let named = entries().filter(|entry| entry.labels().any(|label| covers(text, label)));
    named.fold(text.to_owned(), |all, entry| format!("{all}\n{}", entry.labels))
}

/// A label of each command whose labels or purpose share words with a request, the best first.
pub fn search(request: &str) -> impl Iterator<Item = &'static str> + use<> {
    let all: Vec<_> = entries().collect();
    let described: Vec<_> = all.iter().map(|it| format!("{} {}", it.labels, it.purpose)).collect();
    let ranked = rank(request, &described.iter().map(String::as_str).collect::<Vec<_>>());
    ranked.into_iter().take(SEARCHED).filter_map(move |(index, _)| all[index].labels().next())
}
