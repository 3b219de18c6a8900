//! Which of the model's operations in a file manager the request bears out, and on which files.

use ploy_runtime::phrases::Phrases;
use ploy_runtime::text;
use ploy_runtime::text::Text;
use ploy_runtime::web::terms;
use ploy_runtime::words::{fold, words};

use super::listing::{names, unlisted};
use crate::file_names::{are_of_one_kind, by_own_words, ending, meant, names_copies, without_its_noun};
use crate::matching::{EXCEPTING, copied, covers, mentions, offset, shares_a_word, span, standing_out};
use crate::run::{Flow, Halt, Run, miss};
use crate::step::Step;

const MAX_FILES: usize = 40;
static INSIDE: Phrases =
    Phrases::new("(in|inside|from|out of) (the|my|) (folder|), (na|da) pasta, dentro d(e|a|o) (pasta|)");
static THE_ONE: Phrases = Phrases::new("the, that, this, o, a, ess(e|a), est(e|a), aquel(e|a)");
static THE_TRASH: Phrases = Phrases::new("trash, (recycle|) bin, wastebasket, lixo, reciclagem");

/// A reply as it was meant. A model moves files to the Trash and an original to where it is, and opens the folder that
/// files are to go to, which would take them out of view.
pub fn in_its_terms(reply: &str) -> String {
    let own = |line: &str| match moved(line) {
        Some((objects, to)) if THE_TRASH.is_all_of(&words(to)) => Some(format!("trash {objects}")),
        Some((objects, "here")) if objects.starts_with("original") => None,
        Some((objects, to)) => Some(format!("move {objects} -> {to}")),
        None => Some(line.to_owned()),
    };
    let mut lines: Vec<_> = reply.lines().filter_map(own).collect();
    lines.dedup();
    let is_a_target =
        |line: &String| line.strip_prefix("open ").is_some_and(|it| reply.ends_with(&format!(" -> {it}")));
    lines.retain(|line| !is_a_target(line));
    lines.join("\n")
}

/// What a line moves, and where to. With a folder, "file" is the verb.
fn moved(line: &str) -> Option<(&str, &str)> {
    let filed = line.strip_prefix("file ").filter(|it| it.matches(" -> ").count() == 1);
    line.strip_prefix("move ").or(filed)?.split_once(" -> ")
}

/// Whether the request names a folder as the place where something is, and so not as the thing to move.
pub fn is_a_source(request: &str, folder: &str) -> bool {
    copied(request, folder).is_some_and(|it| INSIDE.ends(&words(&request[..offset(request, it)])))
}

/// Whether the request speaks of one file in these words, as "the scan" does and "the scan files" doesn't.
pub fn is_of_one(request: &str, description: &str) -> bool {
    let own = description.split(" (").next().unwrap_or(description);
    let Some(at) = copied(request, own).map(|it| span(request, it)) else { return false };
    let after = words(request[at.end..].split([',', '.', ';']).next().unwrap_or_default());
    let is_plural = |word: &String| word.len() > 3 && word.ends_with('s');
    THE_ONE.ends(&words(&request[..at.start]))
        && !words(own).iter().chain(after.first()).any(is_plural)
        && !shares_a_word(request, "everything stuff tudo toda")
        && !are_of_one_kind(own, "music")
}

pub fn is_of_keeping(line: &str) -> bool {
    line.starts_with("keep ") || line.starts_with("leave ")
}

/// Whether a line would throw away every file that a later one is about.
pub fn trashes_what_it_needs(reply: &str, listed: &[String]) -> bool {
    let mut gone = Vec::new();
    reply.lines().filter_map(|line| line.split(" -> ").next()?.split_once(' ')).any(|(operation, objects)| {
        let files = meant(objects, listed).unwrap_or_default();
        let is_needed = operation != "trash" && !files.is_empty() && files.iter().all(|it| gone.contains(it));
        gone.extend(files.into_iter().filter(|_| operation == "trash"));
        is_needed
    })
}

/// The other lines don't leave out what is to be kept. Only copies are sure to leave out their originals.
pub fn may_take_what_is_kept(reply: &str) -> bool {
    let (kept, others): (Vec<_>, Vec<_>) = reply.lines().partition(|line| is_of_keeping(line));
    let takes_copies = others.iter().all(|line| line.strip_prefix("trash ").is_some_and(names_copies));
    kept.iter().any(|line| !(takes_copies && line.ends_with(" originals")))
}

pub fn unclear() -> Text {
    text!("I couldn't tell which files you mean.", "Não percebi a que ficheiros te referes.")
}

/// The files that the model's description means, if that is the person's.
pub fn matching(run: &Run, step: &Step, description: &str) -> Flow<Vec<String>> {
    let all = if shares_a_word(step.words, "everything tudo todos todas") { "all" } else { "" };
    let said = format!("{} {} {all}", step.words, step.before);
    if !description.split(" | ").all(|part| shares_a_word(&said, part) || are_of_one_kind(&said, part)) {
        return miss(unclear());
    }
    let mut files = meant(description, &names(&run.screen)).map_err(unlisted).or_else(miss)?;
    // "The others" are of the kind that is spoken of, and not all that the folder has.
    let is_of_the_kind =
        |name: &String| shares_a_word(step.words, name.rsplit_once('.').map_or(name, |it| it.0));
    if description.starts_with("all except ") && all.is_empty() && files.iter().any(is_of_the_kind) {
        files.retain(is_of_the_kind);
    }
    if files.len() > MAX_FILES || run.screen.truncated && files.iter().all(|it| it != description) {
        return miss(text!(
            "I can work on {MAX_FILES} files at a time, in a folder whose files are all listed.",
            "Só trato {MAX_FILES} ficheiros de cada vez, numa pasta cujos ficheiros estejam todos listados."
        ));
    }
    Ok(files)
}

/// The files in view whose names the step has, or else all of them if it says so.
pub fn named_in(run: &Run, step: &Step) -> Flow<Vec<String>> {
    let mut files = names(&run.screen);
    files.retain(|name| name.rsplit_once('.').is_some_and(|(stem, _)| covers(step.words, stem)));
    match EXCEPTING.occurs_in(&words(step.words)) {
        true => miss(unclear()),
        false if files.is_empty() => matching(run, step, "everything"),
        false => Ok(files),
    }
}

pub fn found(run: &mut Run, step: &Step, description: &str, to: &str) -> Flow<Vec<String>> {
    match matching(run, step, description) {
        Err(Halt::Miss(why)) => likeliest(run, step, description, to)?.map_or_else(|| miss(why), Ok),
        files => files,
    }
}

/// The files that the person's own words mean, where the model has put those in English.
fn likeliest(run: &mut Run, step: &Step, description: &str, to: &str) -> Flow<Option<Vec<String>>> {
    let mut listed = names(&run.screen);
    listed.retain(|it| fold(it) != fold(to));
    let own: Vec<_> = words(step.words)
        .into_iter()
        .filter(|word| !terms(word).is_empty() && mentions(description, word))
        .collect();
    // A model also makes up a list of names for files that the request only describes.
    let is_a_list = description.contains(" | ")
        && !description.split(" | ").any(|it| covers(step.words, it) && ending(it).is_none());
    if (own.len() == terms(description).len() || is_a_list && own.len() > 1)
        && let Ok(files) = matching(run, step, &own.join(" "))
        && (!is_a_list || files.len() == description.split(" | ").count())
    {
        return Ok(Some(files));
    }
    // The description may say what the file is, which its name doesn't.
    let stems: Vec<_> = listed.iter().map(|it| it.rsplit_once('.').map_or("", |(stem, _)| stem)).collect();
    if let Some(at) = standing_out(step.words, &stems)
        .filter(|&at| covers(step.words, stems[at]) && shares_a_word(description, stems[at]))
    {
        return Ok(Some(vec![listed.swap_remove(at)]));
    }
    let by_topic =
        || without_its_noun(description, run.lang, &listed).filter(|_| covers(step.words, description));
    if let Some(files) = by_own_words(step.words, to, description, &listed).or_else(by_topic) {
        return Ok(Some(files));
    }
    let is_in_the_request = |name: &str| copied(step.words, name).is_some();
    if listed.len() > MAX_FILES || !listed.iter().any(|it| is_in_the_request(it)) {
        return Ok(None);
    }
    let asked = format!("select {description}");
    let chosen = run.among(&Step { words: &asked, before: "", ..*step }, &listed, &listed)?;
    Ok(chosen.map(|(index, _)| vec![listed.swap_remove(index)]).filter(|it| is_in_the_request(&it[0])))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_is_thrown_away_that_a_later_line_is_about() {
        let is_refused =
            |reply| trashes_what_it_needs(reply, &["plan 1.pdf", "plan 2.pdf"].map(String::from));
        assert!(
            is_refused("trash plan\nrename plan -> final")
                && !is_refused("trash plan 1.pdf\nrename plan -> final")
        );
    }

    #[test]
    fn originals_are_kept_only_where_just_their_copies_go() {
        assert!(
            !may_take_what_is_kept("trash duplicates\nkeep originals")
                && !may_take_what_is_kept("trash pdfs")
        );
        assert!(
            may_take_what_is_kept("trash pdfs\nkeep originals")
                && may_take_what_is_kept("trash copies\nkeep a.pdf")
        );
    }

    #[test]
    fn a_move_to_the_trash_is_a_trashing_and_an_original_stays() {
        assert_eq!(in_its_terms("open Work\nmove plan -> Work"), "move plan -> Work");
        assert_eq!(in_its_terms("trash logs\nmove logs -> Trash"), "trash logs");
        assert_eq!(in_its_terms("copy plan -> Work\nmove original -> here"), "copy plan -> Work");
    }

    #[test]
    fn a_folder_that_holds_the_thing_is_not_the_thing() {
        assert!(
            is_a_source("the map is in the Trips folder, move it", "Trips")
                && is_a_source("tira-o da pasta Trips", "Trips")
        );
        assert!(!is_a_source("move the Trips folder into Old", "Trips"));
        assert_eq!(in_its_terms("file plan -> Work\nfile a.txt"), "move plan -> Work\nfile a.txt");
    }

    #[test]
    fn a_singular_means_one_file() {
        assert!(
            is_of_one("bin the scan, please", "scan") && is_of_one("apaga a foto da ponte", "foto (photo)")
        );
        assert!(
            !is_of_one("bin the scan files", "scan")
                && !is_of_one("bin the scans", "scans")
                && !is_of_one("bin every scan", "scan")
        );
    }
}
