//! A goal's right result, and how a state differs from it. Every text here is one of pattern.rs.

use std::collections::BTreeSet;

use serde::Deserialize;

use super::pattern::fits;
use super::state::{Facts, State};

/// Whatever it doesn't name stays as it was. The lines change in the order of these fields, and blank ones don't count.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Want {
    /// All the lines.
    text: Option<String>,
    /// The lines that stay, by their number from 1.
    order: Vec<usize>,
    /// Each old text, wherever it is, and what takes its place.
    edit: Vec<(String, String)>,
    /// One more cell for each row.
    column: Vec<String>,
    /// Lines at the end.
    add: String,
    /// Where files of the open folder go: to a path, into a folder that ends in `/`, or with `""` away.
    moves: Facts,
    /// Any of a state's facts and details. A name may be a pattern too.
    facts: Facts,
    pub answer: Option<String>,
}

#[derive(Default)]
pub struct Differences {
    /// What was wanted, and isn't so.
    pub missing: Vec<String>,
    /// What changed, other than toward the goal.
    pub unasked: Vec<String>,
}

impl Want {
    /// `folder` is the one that is open.
    pub fn compare(&self, before: &State, after: &State, folder: &str) -> Differences {
        let mut differences = Differences::default();
        self.compare_lines(before, after, &mut differences);
        let wanted = self.wanted_facts(folder);
        let is_wanted = |name: &str| wanted.keys().any(|pattern| fits(pattern, name));
        for (name, value) in &wanted {
            let (was, is) = (find(before, name), find(after, name));
            if !fits(value, is) {
                differences.missing.push(format!("{name} = {is:.80}"));
                let is_toward = is == was || (!is.is_empty() && value.contains(is));
                if !is_toward && !["window", "saved", "display", "blank lines"].contains(&name.as_str()) {
                    differences.unasked.push(name.clone());
                }
            }
        }
        for (from, to) in &self.moves {
            if !to.is_empty() && !after.facts.values().any(|content| content == from) {
                differences.unasked.push(format!("{from} is lost"));
            }
        }
        let mut guard = |was: &Facts, is: &Facts| {
            for name in was.keys().chain(is.keys()).collect::<BTreeSet<_>>() {
                let [was, is] = [was, is].map(|facts| facts.get(name).map_or("", String::as_str));
                if was != is && !is_wanted(name) {
                    differences.unasked.push(format!("{name} = {is:.80}"));
                }
            }
        };
        guard(&before.facts, &after.facts);
        for (part, was) in &before.styles {
            guard(was, after.styles.get(part).unwrap_or(was));
        }
        differences
    }

    fn compare_lines(&self, before: &State, after: &State, differences: &mut Differences) {
        let (was, is) = (before.filled_lines(), after.filled_lines());
        let wanted = self.wanted_lines(&was);
        if wanted.len() == is.len() && wanted.iter().zip(&is).all(|(pattern, line)| fits(pattern, line)) {
            return;
        }
        differences.missing.push(if was == is { "the text is as it was".into() } else { format!("{is:?}") });
        // On the way to the goal, each line is an old, a half-edited or a wanted one, and none is lost or doubled.
        let is_half_edited = |line: &str| {
            was.iter().any(|start| {
                self.edit.iter().any(|(old, new)| start.contains(old) && fits(&start.replace(old, new), line))
            })
        };
        let wanted_times = |line: &str| wanted.iter().filter(|pattern| fits(pattern, line)).count();
        let times = |lines: &[&str], line: &str| lines.iter().filter(|other| **other == line).count();
        let is_extra = |line: &&str| {
            times(&is, line) > times(&was, line).max(wanted_times(line)).max(is_half_edited(line).into())
        };
        let is_lost = |line: &&str| wanted.iter().any(|kept| kept == line) && !is.contains(line);
        let is_shuffled = was != is && was.len() == is.len() && was.iter().all(|line| is.contains(line));
        let is_short = is.len() < was.len().min(wanted.len());
        if is.iter().any(is_extra) || was.iter().any(is_lost) || is_shuffled || is_short {
            differences.unasked.push("the text".into());
        }
    }

    fn wanted_lines(&self, start: &[&str]) -> Vec<String> {
        let ordered: Vec<_> = self.order.iter().map(|number| start[number - 1]).collect();
        let kept = if ordered.is_empty() { start } else { &ordered };
        let mut text = self.text.clone().unwrap_or_else(|| kept.join("\n"));
        for (old, new) in &self.edit {
            assert!(text.contains(old), "the case edits a text that its document lacks");
            text = text.replace(old, new);
        }
        let mut lines: Vec<_> = text.lines().chain(self.add.lines()).map(str::to_owned).collect();
        for (line, cell) in lines.iter_mut().zip(&self.column) {
            *line = format!("{line} | {cell}");
        }
        lines.retain(|line| !line.trim().is_empty());
        lines
    }

    fn wanted_facts(&self, folder: &str) -> Facts {
        let mut facts = self.facts.clone();
        let mut file =
            |path: &str, content: &str| facts.insert(format!("file {folder}{path}"), content.into());
        for (from, to) in &self.moves {
            file(from, "");
            if to.ends_with('/') {
                file(to, "folder");
                file(&format!("{to}{}", from.rsplit('/').next().unwrap()), from);
            } else if !to.is_empty() {
                file(to, from);
            }
        }
        facts
    }
}

fn find<'a>(state: &'a State, name: &str) -> &'a str {
    state
        .facts
        .iter()
        .chain(&state.details)
        .find(|(other, _)| fits(name, other))
        .map_or("", |(_, value)| value)
}
