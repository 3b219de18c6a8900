//! What common commands are called and are for, from `prompts/commands.txt`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use ploy_runtime::web::rank;
use ploy_runtime::words::words;

use crate::matching::same;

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

pub fn entry(label: &str) -> Option<Entry> {
    static BY_LABEL: LazyLock<BTreeMap<Vec<String>, Entry>> = LazyLock::new(|| {
        entries().flat_map(|entry| entry.labels().map(move |label| (words(label), entry))).collect()
    });
    BY_LABEL.get(&words(label)).copied()
}

/// Whether two labels name one command, in whichever language.
pub fn means(one: &str, other: &str) -> bool {
    same(one, other) || entry(one).zip(entry(other)).is_some_and(|(one, other)| one.labels == other.labels)
}

/// A label of each command whose labels or purpose share words with a request, the best first.
pub fn search(request: &str) -> impl Iterator<Item = &'static str> + use<> {
    let all: Vec<_> = entries().collect();
    let described: Vec<_> = all.iter().map(|it| format!("{} {}", it.labels, it.purpose)).collect();
    let ranked = rank(request, &described.iter().map(String::as_str).collect::<Vec<_>>());
    ranked.into_iter().take(SEARCHED).filter_map(move |(index, _)| all[index].labels().next())
}
