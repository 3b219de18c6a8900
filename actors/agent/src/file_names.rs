//! Which of a folder's files some words mean. The model never lists files, since it adds some that nobody meant.

use ploy_runtime::phrases::Phrases;
use ploy_runtime::text::{Lang, Text};
use ploy_runtime::web::terms;
use ploy_runtime::words::{fold, words};

use crate::clauses::clauses;
use crate::matching::{EXCEPTING, copied, covers, shares_a_word, span, unquoted};

static EVERYTHING: Phrases =
    Phrases::new("(all|every(thing|)|tudo|tod(o|a)s) (the|os|as|) (file(s|)|ficheiros|)");
static COPIES: Phrases =
    Phrases::new("(the|) (duplicate(s|d|)|copies|duplicados|copias|repetidos) (files|) (duplicates|copies|)");
static QUALIFYING: Phrases = Phrases::new("of, about, with, that, which, de, d(o|a)(s|), sobre, com, que");
static ORDINALS: [Phrases; 5] = [
    Phrases::new("first, primeir(o|a)"),
    Phrases::new("second, segund(o|a)"),
    Phrases::new("third, terceir(o|a)"),
    Phrases::new("fourth, quart(o|a)"),
    Phrases::new("fifth, quint(o|a)"),
];
static SINGLING_OUT: Phrases = Phrases::new(
    "except, other, old(er|est|), new(er|est|), earl(y|ier), late(r|st), last, (larg|small|bigg)(er|est)",
);
const MAX_QUALIFYING_WORDS: usize = 4;
static IDLE: Phrases = Phrases::new(
    "file(s|), ficheiro(s|), all, everything, tudo, both, my, this, that, these, those, one(s|), two, three, four, \
     loose, stray, solt(o|a)s, tod(o|a)s, m(eu|inha)(s|), est(e|a)(s|), ess(e|a)(s|), dois, duas, tres, quatro",
);

pub fn ending(name: &str) -> Option<&str> {
    name.rsplit_once('.').filter(|(stem, ending)| !stem.is_empty() && !ending.contains(' ')).map(|it| it.1)
}

/// The files that a description such as `May receipts | a.txt` or `*.pdf except manual` means, or the part of it
/// that means none.
pub fn meant<'a>(description: &'a str, listed: &[String]) -> Result<Vec<String>, &'a str> {
    let (wanted, unwanted) = description.split_once(" except ").unwrap_or((description, ""));
    let all = |parts: &'a str| {
        let parts = parts.split(" | ").filter(|part| !part.is_empty());
        parts
            .map(|part| Some(matching(part, listed)).filter(|it| !it.is_empty()).ok_or(part))
            .collect::<Result<Vec<_>, _>>()
    };
    let (wanted, unwanted) = (all(wanted)?.concat(), all(unwanted)?.concat());
    let files: Vec<_> =
        listed.iter().filter(|it| wanted.contains(it) && !unwanted.contains(it)).cloned().collect();
    if files.is_empty() { Err(description) } else { Ok(files) }
}

/// By the first way that finds any: the very name, the name in any case, a pattern, or its words in either language.
fn matching<'a>(part: &str, listed: &'a [String]) -> Vec<&'a String> {
    if let Some(piece) = in_the_name(part) {
        return listed.iter().filter(|name| fold(name).contains(&fold(piece))).collect();
    }
    if names_copies(part) {
        return listed.iter().filter(|name| original(name).is_some_and(|it| listed.contains(&it))).collect();
    }
    let part = unquoted(part);
    let (own, english) = part.strip_suffix(')').and_then(|it| it.rsplit_once(" (")).unwrap_or((part, ""));
    // The brackets may be the name's own, as a second download's are.
    let marked: Vec<_> = listed.iter().filter(|name| name.contains(&format!("({english})"))).collect();
    if !english.is_empty() && (!marked.is_empty() || !english.contains(char::is_alphabetic)) {
        return marked.into_iter().filter(|name| is_described(own, name)).collect();
    }
    let stem = |name: &str| fold(ending(name).map_or(name, |ending| &name[..name.len() - ending.len() - 1]));
    // ".tmp files" are not those with that word in their names.
    let by_ending = own.strip_prefix('.').and_then(|it| it.split(' ').next());
    let ways: [&dyn Fn(&String) -> bool; 7] = [
        &|name| name == part || name == own,
        &|name| fold(name) == fold(own),
        &|name| own.contains('*') && fits(&fold(own), &fold(name)),
        &|name| ending(name).is_some() && stem(name) == fold(own),
        &|name| ending(name).is_some() && EVERYTHING.is_all_of(&words(own)),
        &|name| match by_ending {
            Some(wanted) => ending(name).is_some_and(|it| it.eq_ignore_ascii_case(wanted)),
            None => ending(own).is_none() && !own.contains('*') && is_described(own, name),
        },
        &|name| is_described(english, name),
    ];
    // A folder may be called what its files are, and then the files are meant.
    let is_a_plural =
        |name: &String| ending(name).is_none() && listed.iter().any(|it| it != name && is_described(own, it));
    let found =
        ways.iter().map(|way| listed.iter().filter(|it| way(it) && !is_a_plural(it)).collect::<Vec<_>>());
    found.into_iter().find(|it| !it.is_empty()).unwrap_or_default()
}

/// Of the files that a description means, those that have the words beside it in the request, if only some do. A
/// model says "pictures" for "the pictures of the roof".
pub fn narrowed(files: Vec<String>, request: &str, description: &str) -> Vec<String> {
    let own = description.split(" (").next().unwrap_or(description);
    let Some(at) = copied(request, own).map(|it| span(request, it)) else { return files };
    let stops = [',', '.', ';'];
    let before = words(request[..at.start].rsplit(stops).next().unwrap_or_default());
    let after = words(request[at.end..].split(stops).next().unwrap_or_default());
    let told = match QUALIFYING.starts(&after) {
        true => &after[..after.len().min(MAX_QUALIFYING_WORDS)],
        false => &after[..after.len().min(1)],
    };
    let told = terms(&[&before[before.len().saturating_sub(1)..], told].concat().join(" "));
    let has_one = |name: &&String| terms(name).iter().any(|it| told.contains(it));
    let some: Vec<_> = files.iter().filter(has_one).cloned().collect();
    if EXCEPTING.occurs_in(&after) || EXCEPTING.occurs_in(&before) || some.is_empty() { files } else { some }
}

/// The file that is meant instead, if its name has all of this one's and more of the same clause's words. A model says
/// "plan" for "the old plan".
pub fn fuller<'a>(file: &'a str, request: &str, listed: &'a [String]) -> &'a str {
    let stem = |name: &'a str| name.strip_suffix(ending(name).unwrap_or_default()).unwrap_or(name);
    let clauses = clauses(request);
    let mut naming = clauses.iter().filter(|it| covers(it, stem(file)));
    let Some(clause) = naming.next().filter(|it| naming.next().is_none() && !it.contains(file)) else {
        return file;
    };
    let is_fuller = |name: &&'a String| {
        ending(name) == ending(file)
            && covers(name, file)
            && !covers(file, name)
            && covers(clause, stem(name))
    };
    let mut found = listed.iter().filter(is_fuller);
    found
        .next()
        .filter(|_| found.next().is_none() && !EXCEPTING.occurs_in(&words(clause)))
        .map_or(file, |it| it)
}

/// The files that have every word which the request shares with some names, and the number of any ordinal in it. They
/// must be as many as the model's `description` says, one or several, which may be in other words altogether.
pub fn by_own_words(request: &str, to: &str, description: &str, listed: &[String]) -> Option<Vec<String>> {
    let files: Vec<_> = listed.iter().filter(|it| ending(it).is_some()).collect();
    let held = |name: &str| {
        let figures = name.split(|it: char| !it.is_numeric()).map(|it| it.trim_start_matches('0').to_owned());
        figures.chain(terms(&name.replace(char::is_numeric, " "))).collect::<Vec<_>>()
    };
    let said = words(&request.replacen(to, "", usize::from(!to.is_empty())));
    let mut wanted = terms(&said.join(" "));
    wanted.retain(|term| files.iter().any(|it| held(it).contains(term)));
    if wanted.is_empty() || SINGLING_OUT.occurs_in(&words(description)) {
        return None;
    }
    wanted.extend(
        (1..).zip(&ORDINALS).filter(|(_, it)| it.occurs_in(&said)).map(|(place, _)| place.to_string()),
    );
    let found: Vec<_> =
        files.into_iter().filter(|it| wanted.iter().all(|term| held(it).contains(term))).cloned().collect();
    let is_fully_told = terms(description).len() <= wanted.len() + 1;
    (is_fully_told && !found.is_empty() && (found.len() > 1) == description.ends_with('s')).then_some(found)
}

/// The files that have the rest of a description such as "vet bills", where no name says what they are. The noun must
/// not be a kind of file, which the endings would have told.
pub fn without_its_noun(description: &str, lang: Lang, listed: &[String]) -> Option<Vec<String>> {
    let (noun, rest) = match lang {
        Lang::Pt => description.split_once(' ')?,
        Lang::En => description.rsplit_once(' ').map(|(rest, noun)| (noun, rest))?,
    };
    let is_unnamed = !listed.iter().any(|name| shares_a_word(name, noun)) && !are_of_one_kind(noun, noun);
    let found: Vec<_> =
        listed.iter().filter(|it| ending(it).is_some() && covers(it, rest)).cloned().collect();
    (is_unnamed && noun.ends_with('s') && !found.is_empty()).then_some(found)
}

/// Whether a clause has a word of some file's name that an operation's line lacks.
pub fn names_other_files(clause: &str, listed: &[String], line: &str) -> bool {
    terms(clause)
        .iter()
        .any(|it| !terms(line).contains(it) && listed.iter().any(|name| terms(name).contains(it)))
}

/// Whether a new name has only words of the old one's and of the request's, and some of each.
pub fn is_made_of(name: &str, request: &str, old: &str) -> bool {
    let (own, said, held) = (words(name), words(request), words(old));
    own.iter().all(|it| said.contains(it) || held.contains(it))
        && own.iter().any(|it| held.contains(it))
        && own.iter().any(|it| !held.contains(it))
}

pub fn names_copies(description: &str) -> bool {
    COPIES.is_all_of(&words(description))
}

/// The name that a file manager or a browser made this one from, as `a.pdf` for `a (copy).pdf` or `a (1).pdf`.
fn original(name: &str) -> Option<String> {
    let (stem, rest) = name.rsplit_once(" (")?;
    let (mark, ending) = rest.split_once(')')?;
    let is_a_mark =
        mark.parse::<u8>().is_ok() || ["copy", "copia"].iter().any(|it| fold(mark).starts_with(it));
    is_a_mark.then(|| format!("{stem}{ending}"))
}

/// The piece of a name in "files with 'old' in the name".
fn in_the_name(description: &str) -> Option<&str> {
    let rest = ["files with ", "files containing "].iter().find_map(|it| description.strip_prefix(it))?;
    let piece = [" in name", " in the name", " in their name", " in their names"]
        .iter()
        .find_map(|it| rest.strip_suffix(it));
    Some(unquoted(piece?)).filter(|it| !it.is_empty())
}

fn fits(pattern: &str, name: &str) -> bool {
    match pattern.split_once('*') {
        None => pattern == name,
        Some((start, rest)) => name.strip_prefix(start).is_some_and(|name| {
            name.char_indices().map(|(at, _)| at).chain([name.len()]).any(|at| fits(rest, &name[at..]))
        }),
    }
}

/// The kinds that a file is of: each one's folder in both languages, and the words for it.
fn kinds(name: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
    let own = ending(name).map(fold).unwrap_or_default();
    let all = include_str!("../prompts/file_kinds.txt").lines().filter_map(|line| line.rsplit_once(" : "));
    all.filter(move |(_, endings)| endings.split(' ').any(|it| it == own))
        .filter_map(|(names, _)| names.split_once(" : "))
}

/// Whether two texts name one kind of file, in whichever language.
pub fn are_of_one_kind(one: &str, other: &str) -> bool {
    let mut kinds =
        include_str!("../prompts/file_kinds.txt").lines().filter_map(|line| line.split(" : ").nth(1));
    kinds.any(|said| shares_a_word(one, said) && shares_a_word(other, said))
}

/// The name of a folder for files of this one's kind.
pub fn kind_of(name: &str) -> Text {
    let (en, pt) = kinds(name).find_map(|(folder, _)| folder.split_once(", ")).unwrap_or(("Other", "Outros"));
    Text { en: en.into(), pt: pt.into() }
}

/// Whether each telling word is in a file's name, or names its kind.
fn is_described(description: &str, name: &str) -> bool {
    let held = [terms(name), terms(&name.replace(char::is_numeric, " "))].concat();
    let kinds: Vec<_> = kinds(name).flat_map(|(_, said)| terms(said)).collect();
    let wanted = terms(&IDLE.blank(words(description)).join(" "));
    !wanted.is_empty() && wanted.iter().all(|term| held.contains(term) || kinds.contains(term))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_are_found_by_name_kind_and_words_and_never_by_half_of_them() {
        let listed = ["Photos", "Work", "bill-may.pdf", "bill-june.pdf", "cat.JPG", "scan01.pdf", "trip.mp4"]
            .map(String::from);
        let found = |description| meant(description, &listed).map(|it| it.join(" "));
        assert_eq!(found("my photos").unwrap(), "cat.JPG");
        assert_eq!(found("contas (bills)").unwrap(), "bill-may.pdf bill-june.pdf");
        assert_eq!(found("PDFs except May bill | scan").unwrap(), "bill-june.pdf");
        assert_eq!(found("*ill*ne.* | work").unwrap(), "Work bill-june.pdf");
        assert_eq!(found("all except .pdf").unwrap(), "cat.JPG trip.mp4");
        assert_eq!(found("files with \"-J\" in the name").unwrap(), "bill-june.pdf");
        assert_eq!(found("cat | wedding video"), Err("wedding video"));
        assert_eq!(found(".cat files"), Err(".cat files"));
        assert_eq!(found("bill.pdf"), Err("bill.pdf"));
        let bills = |request| narrowed(meant("bills", &listed).unwrap(), request, "bills").join(" ");
        assert_eq!(bills("file the bills of June"), "bill-june.pdf");
        assert_eq!(bills("file the June bills"), "bill-june.pdf");
        assert_eq!(bills("file the bills in June"), "bill-may.pdf bill-june.pdf");
        let plans = ["plan.odt", "plan old.odt"].map(String::from);
        let plan = |request| fuller("plan.odt", request, &plans);
        assert_eq!(["bin the old plan", "bin the plan, it is old"].map(plan), ["plan old.odt", "plan.odt"]);
        let twins = ["a (1).pdf", "a (2024).pdf", "a (cópia).pdf", "a.pdf", "b (1).pdf"].map(String::from);
        assert_eq!(meant("duplicates", &twins).unwrap(), ["a (1).pdf", "a (cópia).pdf"]);
    }

    #[test]
    fn the_requests_own_words_find_files_that_the_model_put_in_english() {
        let listed = ["aula01.odt", "aula02.odt", "valsa piano.pdf", "fado piano.pdf", "fado viola.pdf"]
            .map(String::from);
        let found = |request, description| {
            by_own_words(request, "Velhos", description, &listed).map(|it| it.join(", "))
        };
        assert_eq!(found("passa a segunda aula para Velhos", "second lesson").unwrap(), "aula02.odt");
        assert_eq!(
            found("copia as pautas de piano", "piano scores").unwrap(),
            "valsa piano.pdf, fado piano.pdf"
        );
        assert_eq!(
            [found("passa a aula de ontem", "lesson"), found("as aulas antigas", "old lessons")],
            [None, None]
        );
        assert!(
            is_made_of("aula 3", "it is number 3", "aula 2.odt")
                && !is_made_of("aula nova", "fix it", "aula 2.odt")
        );
    }

    #[test]
    fn brackets_may_be_a_names_own_and_a_noun_may_be_in_none() {
        let listed = ["vet.jpg", "vet (1).jpg", "gas may.pdf", "gas june.pdf"].map(String::from);
        assert_eq!(meant("foto (1)", &listed).unwrap(), ["vet (1).jpg"]);
        assert_eq!(meant("foto (2)", &listed), Err("foto (2)"));
        let found = |description, lang| without_its_noun(description, lang, &listed).map(|it| it.len());
        assert_eq!([found("gas bills", Lang::En), found("contas do gás", Lang::Pt)], [Some(2); 2]);
        assert_eq!(["gas videos", "water bills", "gas bill"].map(|it| found(it, Lang::En)), [None; 3]);
    }
}
