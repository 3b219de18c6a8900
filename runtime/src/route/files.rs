//! Whether a request is about files or programs, and so is work for Code mode.

use super::hints::gives_a_text;
use super::mode::Mode;
use super::signs::Signs;
use crate::apps::App;
use crate::files::{file_names, mentions};
use crate::lexicon::files::{FILING, IN_A_FOLDER, IN_AN_APP, KINDS_OF_FILE, ON_THE_DISK, PROGRAMS};
use crate::lexicon::routing::{CODE, MADE_UP, MAKING, THE_SCREEN};
use crate::words::words;

/// It names a file or a folder, by name or by path.
pub fn names_some(text: &str, signs: &Signs) -> bool {
    let is_only_dictated = |name: &&str| {
        let is_quoted = text
            .split(*name)
            .next()
            .is_some_and(|before| before.matches(['"', '«', '»', '“', '”']).count() % 2 == 1);
        let follows_a_colon = text.split_once(": ").is_some_and(|(before, _)| !before.contains(*name));
        signs.request.clauses.iter().any(gives_a_text) && is_quoted || signs.enters_data() && follows_a_colon
    };
    !mentions(text).is_empty() || !file_names(text).iter().all(is_only_dictated)
}

/// `was_given` says that a folder or an attachment came with it.
pub fn is_about_them(
    text: &str,
    signs: &Signs,
    named_apps: &[App],
    last: Option<Mode>,
    was_given: bool,
) -> bool {
    let (request, is_named) = (&signs.request, names_some(text, signs));
    let orders = || request.clauses.iter().filter(|clause| !clause.wonders);
    let describes_code =
        |words: &[String]| MAKING.starts(words) && (CODE.occurs_in(words) || MADE_UP.occurs_in(words));
    let is_in_words = orders().any(|it| PROGRAMS.occurs_in(&it.words) || ON_THE_DISK.occurs_in(&it.words))
        && orders().any(|it| PROGRAMS.occurs_in(&it.words) || FILING.starts(&it.words))
        && !orders().any(|it| describes_code(&it.words));
    let is_about = match last {
        _ if was_given => true,
        Some(Mode::Code) => !signs.wants_the_web(),
        // In an app, a name is most often that of what is open there.
        Some(Mode::Computer | Mode::Both) => !mentions(text).is_empty() || request.has(&PROGRAMS),
        _ => {
            is_in_words
                || text.contains('?') && request.has(&IN_A_FOLDER)
                || is_named && orders().next().is_some()
        }
    };
    // After a search or a piece of work, "save it as" has no app to save from.
    let is_in_an_app = |words: &[String]| {
        IN_AN_APP.starts(words)
            && !(crate::lexicon::verbs::SAVE.starts(words)
                && (was_given
                    || request.clauses.len() > 1
                    || last.is_some_and(|it| !it.families().uses_apps())))
    };
    is_about
        && !request.has(&THE_SCREEN)
        && !orders().any(|it| is_in_an_app(&it.words))
        && !names_an_app(text, named_apps, last)
}

/// By its own name, and not by a kind of file.
fn names_an_app(text: &str, named_apps: &[App], last: Option<Mode>) -> bool {
    let mut signs = Signs::read(text, &[], last);
    signs.forget(&KINDS_OF_FILE);
    let said: Vec<_> = signs.request.clauses.iter().flat_map(|it| it.words.clone()).collect();
    let is_said = |app: &&App| {
        let names = words(&app.name).into_iter().chain(words(&app.id).pop());
        names.into_iter().any(|name| {
            said.contains(&name)
                && !ON_THE_DISK.is_all_of(std::slice::from_ref(&name))
                && !["file", "text"].contains(&&*name)
        })
    };
    let apps: Vec<_> = named_apps.iter().filter(is_said).cloned().collect();
    signs.with_apps(&apps).names_a_place_to_work()
}
