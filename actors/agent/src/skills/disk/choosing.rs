//! The files that a description means, such as `videos in Trips over 2 MB except intro`.

use ploy_runtime::calculate::evaluate;
use ploy_runtime::files::table::month_named;
use ploy_runtime::files::{Entry, EntryKind, FileAnswer, ending_of, name_of, parent_of};
use ploy_runtime::numbers::number;
use ploy_runtime::phrases::Phrases;
use ploy_runtime::text;
use ploy_runtime::text::{Lang, Text};
use ploy_runtime::web::terms;
use ploy_runtime::words::{one_line, words};
use serde_json::json;

use super::answer_of;
use super::folders::{self, Folder};
use crate::file_names::meant;
use crate::matching::{copied, unquoted};
use crate::prompts::TRANSLATE;
use crate::run::{Flow, Run, miss};
use crate::step::{Step, named};

const QUALIFIERS: [&str; 8] =
    [" in ", " except ", " over ", " under ", " older than ", " newer than ", " from ", " containing "];

const ENDS: [&str; 8] = ["largest", "biggest", "smallest", "oldest", "older", "newest", "newer", "latest"];
static ANY_FILE: Phrases = Phrases::new(
    "(all|any|every|) (the|my|) file(s|), (every|any)thing, tudo, (todos|) (os|) (ficheiro|arquivo)(s|)",
);

pub struct Description<'a> {
    pub names: &'a str,
    /// Each one's word, and what follows it.
    qualifiers: Vec<(&'static str, &'a str)>,
}

impl<'a> Description<'a> {
    pub fn read(text: &'a str) -> Self {
        let mut starts: Vec<_> =
            QUALIFIERS.iter().filter_map(|word| Some((text.find(word)?, *word))).collect();
        starts.sort();
        starts.dedup_by(|later, earlier| later.0 < earlier.0 + earlier.1.len());
        let end = |index: usize| starts.get(index).map_or(text.len(), |it| it.0);
        let part = |(index, (at, word)): (usize, &(usize, &'static str))| {
            (word.trim(), unquoted(&text[at + word.len()..end(index + 1)]))
        };
        let mut qualifiers: Vec<_> = starts.iter().enumerate().map(part).collect();
        // "from Downloads" is a place, and "in 2024" may be either.
        for (word, _) in qualifiers
            .iter_mut()
            .filter(|(word, rest)| *word == "from" && period(rest, "2000-01-01").is_none())
        {
            *word = "in";
        }
        let mut names = unquoted(&text[..end(0)]);
        // This goes last, since it picks one of those that the others leave.
        if let Some((word, rest)) =
            names.split_once(' ').filter(|it| ENDS.contains(&it.0) && ending_of(it.1).is_empty())
        {
            qualifiers.push(("end", word));
            names = rest;
        }
        Self { names: if ANY_FILE.is_all_of(&words(names)) { "all" } else { names }, qualifiers }
    }

    /// Whether it goes by more than names and a place.
    pub fn has_a_limit(&self) -> bool {
        self.qualifiers.iter().any(|it| it.0 != "in")
    }

    pub fn get(&self, word: &str) -> Option<&'a str> {
        self.qualifiers.iter().find(|it| it.0 == word).map(|it| it.1)
    }
}

/// The year and the month that some words name.
fn period(text: &str, today: &str) -> Option<(Option<String>, Option<i8>)> {
    let moved = |by: &str| evaluate(&format!("today {by}"), today).ok().map(|it| it.to_string());
    let of = |date: String, has_month: bool| {
        (
            date.get(..4).map(str::to_owned),
            date.get(5..7).and_then(|it| it.parse().ok()).filter(|_| has_month),
        )
    };
    match text.to_lowercase().as_str() {
        "this year" => return Some(of(today.to_owned(), false)),
        "this month" => return Some(of(today.to_owned(), true)),
        "last year" => return Some(of(moved("- 1 year")?, false)),
        "last month" => return Some(of(moved("- 1 month")?, true)),
        _ => {}
    }
    let said: Vec<_> = words(text).into_iter().filter(|it| it != "de" && it != "of").collect();
    let year = said.iter().find(|it| it.len() == 4 && it.parse::<u16>().is_ok()).cloned();
    let month = said.iter().find_map(|it| {
        month_named(it).or(it.parse().ok().filter(|it| year.is_some() && (1..=12).contains(it)))
    });
    (said.len() == usize::from(year.is_some()) + usize::from(month.is_some()) && !said.is_empty())
        .then_some((year, month))
}

fn bytes(text: &str) -> Option<u64> {
    let digits = text.trim_end_matches(|it: char| it.is_alphabetic() || it == ' ');
    let unit = text[digits.len()..].trim().to_lowercase();
    let scale =
        [("k", 1e3), ("m", 1e6), ("g", 1e9), ("b", 1.0)].into_iter().find(|it| unit.starts_with(it.0))?.1;
    Some((digits.replace(',', ".").parse::<f64>().ok()? * scale) as u64)
}

/// The date that is so long before today.
fn ago(text: &str, today: &str) -> Option<String> {
    let (count, unit) = text.split_once(' ').unwrap_or(("1", text));
    let count = if count == "a" { 1 } else { number(count)? };
    evaluate(&format!("today - {count} {unit}"), today).ok()?.to_string().get(..10).map(str::to_owned)
}

/// A name that holds a date is believed before the day on which its file was last saved.
fn from_period(files: Vec<&Entry>, (year, month): (Option<String>, Option<i8>)) -> Vec<&Entry> {
    let in_name = |entry: &Entry| {
        let said = words(&entry.path.replace(|it: char| it.is_alphabetic(), " "));
        let at = said
            .iter()
            .position(|it| [4, 6, 8].contains(&it.len()) && (it.starts_with("19") || it.starts_with("20")));
        let digits = at.map(|at| said[at..].concat());
        let by_name = words(&entry.path.replace(char::is_numeric, " ")).iter().find_map(|it| month_named(it));
        (
            digits.as_ref().map(|it| it[..4].to_owned()),
            by_name.or(digits.and_then(|it| it.get(4..6)?.parse().ok())),
        )
    };
    let names_tell = files.iter().map(|it| in_name(it)).any(|(own_year, own_month)| {
        year.is_some() && own_year.is_some() || month.is_some() && own_month.is_some()
    });
    let is_of_it = |entry: &&Entry| {
        let saved = (
            entry.modified.get(..4).map(str::to_owned),
            entry.modified.get(5..7).and_then(|it| it.parse().ok()),
        );
        let (own_year, own_month) = if names_tell { in_name(entry) } else { saved };
        (year.is_none() || own_year == year || own_year.is_none() && month.is_some())
            && (month.is_none() || own_month == month)
    };
    files.into_iter().filter(is_of_it).collect()
}

pub fn none_found(description: &str) -> Text {
    text!(
        "I found no file that fits {it}.",
        "Não encontrei nenhum ficheiro que corresponda a {it}.",
        it = named(description)
    )
}

fn unclear() -> Text {
    text!("I couldn't tell which files you mean.", "Não percebi a que ficheiros te referes.")
}

/// In the language that the request is not in.
pub fn translated(run: &mut Run, text: &str) -> Flow<String> {
    let language = if run.lang == Lang::Pt { "English" } else { "Portuguese" };
    Ok(one_line(&run.write(&TRANSLATE, &format!("To {language}: {text}"), 30 + text.len())?))
}

/// By name or kind. A name may be in the other language.
pub fn by_name<'a>(run: &mut Run, names: &str, entries: &'a [Entry]) -> Flow<Vec<&'a Entry>> {
    if ["all", "?"].contains(&names) {
        return Ok(entries.iter().filter(|it| it.kind == EntryKind::File).collect());
    }
    let (listed, mut found) = (entries.iter().map(|it| it.path.clone()).collect::<Vec<_>>(), Vec::new());
    let parts = names.split(" | ").flat_map(|it| match meant(it, &listed) {
        Ok(_) => vec![it],
        Err(_) => it.split(", ").flat_map(|it| it.split(" and ")).flat_map(|it| it.split(" e ")).collect(),
    });
    for part in parts.collect::<Vec<_>>() {
        found.extend(match meant(part, &listed) {
            Err(_) if ending_of(part).is_empty() && !part.contains(['.', '*']) && !listed.is_empty() => {
                let other = translated(run, part)?;
                meant(other.trim_end_matches('.'), &listed).unwrap_or_default()
            }
            meant => meant.unwrap_or_default(),
        });
    }
    Ok(entries.iter().filter(|it| found.contains(&it.path)).collect())
}

/// The folder that a description is about, and its files that fit, which may be none.
pub fn files<'a>(run: &mut Run<'a>, step: &Step, text: &str, to: &str) -> Flow<(Folder<'a>, Vec<&'a Entry>)> {
    let mut description = Description::read(text);
    // The model gives a file with its folder, or a folder for its files.
    let (above, last) = description
        .names
        .rsplit_once('/')
        .filter(|_| !description.names.contains(" | "))
        .unwrap_or(("", description.names));
    let is_a_folder = folders::named(run, description.names).is_some_and(|it| ending_of(&it).is_empty());
    if is_a_folder || !above.is_empty() {
        description.qualifiers.insert(0, ("in", if is_a_folder { description.names } else { above }));
        description.names = if is_a_folder || last.is_empty() { "all" } else { last };
    }
    let folder = folders::source(run, step, description.get("in"), to)?.whole()?;
    let files = fitting(run, step, &description, &folder)?;
    if !files.is_empty()
        || folder.entries.iter().all(|it| it.kind != EntryKind::Folder)
        || description.names == "all"
    {
        return Ok((folder, files));
    }
    // They may all be in one folder below.
    let below = Folder::list(run, &folder.path, Some("*/*"), None)?;
    let names: Vec<_> = below.entries.iter().map(|it| it.path.clone()).collect();
    let by_own_name = || names.iter().filter(|it| name_of(it) == description.names).cloned().collect();
    let found = meant(description.names, &names).unwrap_or_else(|_| by_own_name());
    let parent =
        found.first().map(|it| parent_of(it)).filter(|first| found.iter().all(|it| parent_of(it) == *first));
    let Some(parent) = parent.filter(|_| below.is_whole) else { return Ok((folder, files)) };
    let inside = Folder::list(run, &folder.path_of(parent), None, None)?.whole()?;
    let named = inside.entries.iter().filter(|it| found.contains(&format!("{parent}/{}", it.path))).collect();
    let files = qualified(run, step, &description, &inside, named)?;
    Ok((inside, files))
}

/// Those that have some of the words in their names, and the others in their texts.
fn by_name_and_text<'a>(run: &mut Run, names: &str, folder: &Folder<'a>) -> Flow<Vec<&'a Entry>> {
    let listed: Vec<_> = folder.entries.iter().map(|it| it.path.clone()).collect();
    let telling = words(names).into_iter().filter(|it| !terms(it).is_empty());
    let (named, others): (Vec<_>, Vec<_>) = telling.partition(|it| meant(it, &listed).is_ok());
    let is_plain = !names.contains(['|', ',', '.']) && (1..=2).contains(&others.len());
    let mut found = meant(&named.join(" "), &listed).ok().filter(|_| is_plain).unwrap_or_default();
    for word in others.iter().filter(|_| !named.is_empty() && is_plain) {
        let searched =
            run.act("search_files", json!({ "text": terms(word).concat(), "path": folder.path }))?;
        let Some(FileAnswer::Found(lines)) = answer_of(searched) else { return miss(unclear()) };
        found.retain(|name| lines.hits.iter().any(|it| it.path == folder.path_of(name)));
    }
    Ok(folder.entries.iter().filter(|it| found.contains(&it.path)).collect())
}

pub fn fitting<'a>(
    run: &mut Run<'a>,
    step: &Step,
    description: &Description,
    folder: &Folder<'a>,
) -> Flow<Vec<&'a Entry>> {
    let mut files = by_name(run, description.names, folder.entries)?;
    if files.is_empty() {
        files = by_name_and_text(run, description.names, folder)?;
    }
    qualified(run, step, description, folder, files)
}

fn qualified<'a>(
    run: &mut Run<'a>,
    step: &Step,
    description: &Description,
    folder: &Folder<'a>,
    mut files: Vec<&'a Entry>,
) -> Flow<Vec<&'a Entry>> {
    let today = run.prompt.today.as_str();
    for &(word, rest) in &description.qualifiers {
        match word {
            "except" => {
                let kept = by_name(run, rest, folder.entries)?;
                if kept.is_empty() {
                    return miss(none_found(rest));
                }
                files.retain(|it| !kept.contains(it));
            }
            "over" | "under" => {
                let Some(size) = bytes(rest) else { return miss(unclear()) };
                files.retain(|it| {
                    it.kind == EntryKind::File
                        && if word == "over" { it.bytes > size } else { it.bytes < size }
                });
            }
            "older than" | "newer than" => {
                let Some(date) = ago(rest, today) else { return miss(unclear()) };
                files.retain(|it| (it.modified < date) == (word == "older than"));
            }
            "end" => {
                files.retain(|it| it.kind == EntryKind::File);
                let one = match rest {
                    "largest" | "biggest" => files.iter().max_by_key(|it| it.bytes),
                    "smallest" => files.iter().min_by_key(|it| it.bytes),
                    "oldest" | "older" => files.iter().min_by_key(|it| &it.modified),
                    _ => files.iter().max_by_key(|it| &it.modified),
                };
                files = one.copied().into_iter().collect();
            }
            "from" => files = from_period(files, period(rest, today).unwrap_or_default()),
            "containing" => {
                let Some(words) = copied(step.words, rest) else { return miss(unclear()) };
                let searched = run.act("search_files", json!({ "text": words, "path": folder.path }))?;
                let Some(FileAnswer::Found(found)) = answer_of(searched) else { return miss(unclear()) };
                if found.has_more {
                    return miss(unclear());
                }
                let is_in_name = |it: &&Entry| copied(&it.path, words).is_some();
                let by_name = files.iter().any(is_in_name)
                    && (found.hits.is_empty()
                        || crate::matching::shares_a_word(step.words, "name nome called"));
                files.retain(|it| {
                    if by_name {
                        is_in_name(it)
                    } else {
                        found.hits.iter().any(|hit| hit.path == folder.path_of(&it.path))
                    }
                });
            }
            _ => {}
        }
    }
    Ok(files)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_description_is_cut_at_its_qualifiers() {
        let read = Description::read("videos from Trips over 2,5 MB except intro | \"a b\"");
        assert_eq!(
            (read.names, read.get("in"), read.get("except")),
            ("videos", Some("Trips"), Some("intro | \"a b\""))
        );
        assert_eq!(read.get("over").and_then(bytes), Some(2_500_000));
        assert_eq!(ago("two weeks", "2026-03-10").unwrap(), "2026-02-24");
        assert_eq!(period("last month", "2026-01-10"), Some((Some("2025".into()), Some(12))));
    }

    #[test]
    fn a_date_in_the_names_comes_before_the_day_of_saving() {
        let entry = |path: &str| Entry {
            path: path.into(),
            modified: "2026-03-01 10:00:00".into(),
            ..Entry::default()
        };
        let of = |names: &[&str], when| {
            let entries: Vec<_> = names.iter().map(|it| entry(it)).collect();
            from_period(entries.iter().collect(), period(when, "").unwrap())
                .iter()
                .map(|it| it.path.clone())
                .collect::<Vec<_>>()
        };
        assert_eq!(
            of(&["a-2026-03.pdf", "IMG_20250314.jpg", "b-maio.pdf", "c.pdf"], "março"),
            ["a-2026-03.pdf", "IMG_20250314.jpg"]
        );
        assert_eq!(of(&["a-2026-03.pdf", "IMG_20250314.jpg", "c.pdf"], "2025"), ["IMG_20250314.jpg"]);
        assert_eq!(of(&["c.pdf"], "March 2026"), ["c.pdf"]);
    }
}
