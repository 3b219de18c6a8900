//! The files that a request's own words pick out. They are a second opinion on the model's description, which tends to
//! lose a word: it says "pictures" for "the pictures of the roof", or just "all".

use ploy_runtime::files::Entry;
use ploy_runtime::phrases::Phrases;
use ploy_runtime::web::terms;
use ploy_runtime::words::words;

use super::Operation;
use super::choosing::Description;
use super::folders::Folder;
use crate::clauses::{bare, clauses};
use crate::file_names::{are_of_one_kind, by_own_words, meant};
use crate::matching::{mentions, shares_a_word};
use crate::step::Step;

static EVERYTHING: Phrases = Phrases::new(
    "all, every(thing|), anything, any, whatever, files, tudo, tod(o|a)s, ficheiros, arquivos, o que, empty, esvazia, them, \
     those, these, contents, conteudo, coisas, stuff",
);
/// Words of an order that may also be in a file's name.
static IDLE: Phrases = Phrases::new(
    "new, old, copy, backup, name(s|), folder(s|), file(s|), nov(o|a), (antig|velh)(o|a)(s|), copia, nome(s|), pasta(s|), \
     ficheiro(s|), arquivo(s|)",
);
static SPARING: Phrases =
    Phrases::new("(but|) (keep|leave), but not, (mas|) (deixa|mantem), mas nao, except, exce(p|)to, menos");

/// Those of the model's files that the request means. Nothing, if the model says "all" and no word bears that out, or
/// if every one is to be spared. `others` holds the words of the step's other operations.
pub fn narrowed<'a>(
    step: &Step,
    operation: Operation,
    others: &str,
    mut files: Vec<&'a Entry>,
) -> Option<Vec<&'a Entry>> {
    let Operation { verb, object, to } = operation;
    let (is_of_all, to) = (Description::read(object).names == "all", if verb == "trash" { "" } else { to });
    // A new folder may be named after its files, and its name is then said twice.
    let (mut placed, mut is_narrowed) = (terms(to), false);
    for clause in clauses(step.words) {
        let spares = SPARING.starts(&words(bare(clause)));
        // A reason may have a file's word by chance.
        let is_its_own = is_of_all && !is_narrowed
            || shares_a_word(clause, &format!("{object} {to}"))
            || are_of_one_kind(clause, object);
        for word in words(clause) {
            if let Some(at) = placed.iter().position(|it| terms(&word).contains(it)) {
                placed.swap_remove(at);
                continue;
            }
            let is_left = word.len() > 2
                && !mentions(&format!("{object} {others}"), &word)
                && !IDLE.is_all_of(&words(&word));
            if !is_left {
                continue;
            }
            let names: Vec<_> = files.iter().map(|it| it.path.clone()).collect();
            match meant(&word, &names).ok() {
                Some(kept) if spares && verb != "copy" => files.retain(|it| !kept.contains(&it.path)),
                // In a list, a word may be of one part alone.
                Some(meant) if !spares && is_its_own && !object.contains(" | ") => {
                    is_narrowed = true;
                    files.retain(|it| meant.contains(&it.path));
                }
                _ => {}
            }
        }
    }
    let may_be_all = EVERYTHING.occurs_in(&words(step.words)) || ["group", "swap"].contains(&verb);
    (!files.is_empty() && (!is_of_all || is_narrowed || may_be_all)).then_some(files)
}

/// The files that the request may mean, where a plain description means none.
pub fn found<'a>(step: &Step, description: &Description, to: &str, folder: &Folder<'a>) -> Vec<&'a Entry> {
    let listed: Vec<_> = folder.entries.iter().map(|it| it.path.clone()).collect();
    let said = IDLE.blank(words(&step.words.replacen(to, "", 1))).join(" ");
    let found = by_own_words(&said, "", description.names, &listed).filter(|_| !description.has_a_limit());
    folder.entries.iter().filter(|it| found.as_ref().is_some_and(|found| found.contains(&it.path))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn left(request: &str, line: [&str; 3], others: &str) -> Option<String> {
        let entries =
            ["roof 1.jpg", "roof 2.jpg", "cat.jpg"].map(|it| Entry { path: it.into(), ..Entry::default() });
        let ([verb, object, to], step) = (line, Step { words: request, ..Step::default() });
        let files = narrowed(&step, Operation { verb, object, to }, others, entries.iter().collect())?;
        Some(files.iter().map(|it| it.path.as_str()).collect::<Vec<_>>().join(", "))
    }

    #[test]
    fn a_word_that_the_model_lost_still_picks_out_its_files() {
        for (request, line) in [
            ("put the photos of the roof in Roof", ["move", "pictures", "Roof"]),
            ("what a mess, bin all the roof ones", ["trash", "all", "roof"]),
            ("bin the photos, but keep the cat", ["trash", "photos", ""]),
        ] {
            assert_eq!(left(request, line, "").unwrap(), "roof 1.jpg, roof 2.jpg", "{request}");
        }
    }

    #[test]
    fn a_reason_a_folder_and_another_operation_pick_out_none() {
        for (request, to, others) in [
            ("the roof is done, so move the photos to Old", "Old", ""),
            ("move the photos to Roof", "Roof", ""),
            ("move the photos to Old with the roof bill", "Old", "roof bill"),
        ] {
            let all = left(request, ["move", "photos", to], others);
            assert_eq!(all.unwrap(), "roof 1.jpg, roof 2.jpg, cat.jpg", "{request}");
        }
    }

    #[test]
    fn a_word_of_one_part_of_a_list_leaves_the_others() {
        let all = left("bin the cat and the big roof photos", ["trash", "cat | photos", ""], "");
        assert_eq!(all.unwrap(), "roof 1.jpg, roof 2.jpg, cat.jpg");
    }

    #[test]
    fn all_must_be_the_requests_word() {
        assert_eq!(left("bin the invoices", ["trash", "all", ""], ""), None);
    }
}
