//! The model's operations, held against the request: it invents verbs, repeats itself, and takes a file for what is in it.

use ploy_runtime::files::{file_names, name_of};
use ploy_runtime::lexicon::requests;
use ploy_runtime::phrases::Phrases;
use ploy_runtime::words::{fold, words};

use super::arranging::EXCEPTING;
use super::documents::is_a_table;
use super::tables::asks_for_a_change;
use crate::file_names::are_of_one_kind;
use crate::matching::{covers, offset, shares_a_word, unquoted, verb_of};

/// Each of these is given the whole request, so it needs no other line to say how.
const ON_CONTENT: [&str; 6] = ["table", "read", "edit", "write", "collect", "total"];
const OTHERS: &str = "move copy rename swap prefix trash group folder file count list largest smallest newest oldest \
    size search save fix test run none";
/// Before a file's name, these say that something in it is meant.
static INSIDE: Phrases = Phrases::new(
    "(from|in|of|off|inside) (the|my|this|) (file|list|document|), \
     (de|d(o|a)|n(o|a)|em|dest(e|a)|nest(e|a)) (meu|minha|) (ficheiro|arquivo|lista|documento|)",
);
static IN_A_LIST: Phrases =
    Phrases::new("(from|off|out of|in) (the|my), (d|n)(o|a)(s|) (minha|meu|) (lista de|)");
static OF_THE_WHOLE: Phrases = Phrases::new(
    "(rid|dispose|need|copy|version|name|names) of (the|my|this|) (file|), \
     (preciso|precisamos|livra te|livra me|livrar|desfaz te|nome|copia|versao) (mais|) (de|d(o|a)) (meu|minha|) (ficheiro|arquivo|)",
);

static THE_REST: Phrases = Phrases::new("(all|everything) (else|), (the|) (rest|others)");
static ASKING: Phrases = Phrases::new("how (much|many), quant(o|a)(s|)");
static OF_A_FACT: Phrases =
    Phrases::new("what (s|is|was) the, when, how much, quanto, quando, qual (e|foi) (o|a)");
static KEEPING: Phrases = Phrases::new(
    "save, write, put, keep, export, note, file, guard(a|as|ar), grav(a|as|ar), escrev(e|es|er), poe(s|), por, export(a|as|ar), anota, ficheiro",
);
pub static HERE: Phrases = Phrases::new("this folder, here, nesta pasta, aqui");
static IN_A_TABLE: Phrases =
    Phrases::new("(in|from) (the|my) * spreadsheet, (n|d)a (minha|) (folha de calculo|tabela)");
static REPLACING: Phrases =
    Phrases::new("swap, replace, instead of, troca(r|), substitui(r|), em vez d(e|o)");
static THROWING_AWAY: Phrases =
    Phrases::including(&[&requests::DELETING], "lixo, fora, ditch, chuck, throw, can go");
static COPYING: Phrases = Phrases::new("copy, duplicate, copi(a|e|ar), duplic(a|ar)");
static MOVING: Phrases = Phrases::new("move, put, mov(a|er), poe, passa");
static SEEKING: Phrases =
    Phrases::new("(where|onde) * (file|ficheiro|arquivo), (which|what) file, (que|qual o) ficheiro");
static NAMING: Phrases =
    Phrases::new("(re|)name(s|d|), call(ed|), nome(s|), renome(ia|ie|ar), chama(r|do|da|)");
static MENDING: Phrases = Phrases::new(
    "fix, mend, (make|get) * pass(ing|), corrig(e|ir), corrija, resolv(e|es), (faz|poe) * passar(em|)",
);

/// One line of the model's reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operation<'a> {
    pub verb: &'a str,
    pub object: &'a str,
    /// What follows its arrow.
    pub to: &'a str,
}

impl<'a> Operation<'a> {
    fn read(line: &'a str) -> Self {
        let (verb, rest) = line.trim().split_once(' ').unwrap_or((line.trim(), ""));
        let (object, to) = rest.split_once(" -> ").unwrap_or((rest, ""));
        // "largest all -> Archive"
        if !to.is_empty() && ["largest", "smallest", "newest", "oldest"].contains(&verb) {
            return Self {
                verb: "move",
                object: line.split(" -> ").next().unwrap_or_default().trim(),
                to: unquoted(to),
            };
        }
        let verb = match verb {
            "move" if ["trash", "bin", "lixo"].contains(&fold(to).as_str()) => "trash",
            "delete" | "remove" | "bin" => "trash",
            "sum" => "total",
            verb => verb,
        };
        Self { verb, object: unquoted(object), to: unquoted(to) }
    }

    fn is_on_content(&self) -> bool {
        ON_CONTENT.contains(&self.verb)
    }

    fn is_known(&self) -> bool {
        self.is_on_content() || OTHERS.split(' ').any(|it| it == self.verb)
    }

    fn names(&self, file: &str) -> bool {
        fold(&format!("{} {}", self.object, self.to)).contains(&fold(name_of(file)))
    }
}

/// The first file that a request names as the place of something.
fn holder(request: &str) -> Option<&str> {
    file_names(request).into_iter().take(1).find(|name| {
        let before = words(&request[..offset(request, name)]);
        INSIDE.ends(&before) && !OF_THE_WHOLE.ends(&before)
    })
}

/// Whether a request has a file's name, without its ending, as the place of something: "off my todo list".
pub fn is_a_place_in(request: &str, path: &str) -> bool {
    let (said, stem) = (words(request), words(path.rsplit_once('.').map_or(path, |it| it.0)));
    let follows = |at: usize| IN_A_LIST.ends(&said[..at]) && !OF_THE_WHOLE.ends(&said[..at]);
    (1..said.len()).any(|at| said[at..].starts_with(&stem) && follows(at))
}

/// The files that a request names after a word such as "except".
pub fn spared(request: &str) -> Vec<&str> {
    let follows_one = |name: &&str| EXCEPTING.occurs_in(&words(&request[..offset(request, name)]));
    file_names(request).into_iter().filter(follows_one).collect()
}

pub fn of<'a>(reply: &'a str, request: &'a str) -> Vec<Operation<'a>> {
    let mut all: Vec<_> = reply.lines().filter(|it| !it.trim().is_empty()).map(Operation::read).collect();
    let (named, said) = (file_names(request), words(request));
    let is_of_rows = (named.first().is_some_and(|it| is_a_table(it)) || IN_A_TABLE.occurs_in(&said))
        && !shares_a_word(request, "files ficheiros");
    let follows_a_query = all.first().is_some_and(|it| it.verb == "table");
    for operation in &mut all {
        operation.verb = match operation.verb {
            // What a table holds is no matter of its size or its age.
            "count" | "list" | "largest" | "smallest" | "newest" | "oldest" if is_of_rows => {
                operation.object = named.first().unwrap_or(&"?");
                "table"
            }
            "copy" | "move"
                if follows_a_query && is_a_table(operation.to) && !named.contains(&operation.object) =>
            {
                "save"
            }
            "read" if NAMING.occurs_in(&said) && named.contains(&operation.to) && !request.contains('?') => {
                "rename"
            }
            "search"
                if OF_A_FACT.starts(&said) && !shares_a_word(request, "file document ficheiro documento") =>
            {
                "read"
            }
            "prefix" if REPLACING.occurs_in(&said) => "swap",
            "test" if MENDING.occurs_in(&said) => "fix",
            "move" if COPYING.occurs_in(&said) && !MOVING.occurs_in(&said) => "copy",
            "read" | "table" if named.is_empty() && SEEKING.occurs_in(&said) => "search",
            "count" if named.contains(&operation.object) => "read",
            verb => verb,
        };
    }
    all.retain(|it| it.is_on_content() || !spared(request).contains(&it.object));
    // What is to stay needs no line, if no other could take it.
    let taken: Vec<_> = all.iter().filter(|it| it.is_known()).map(|it| verb_of(it.object)).collect();
    let is_another_kind = |kept: &str| {
        are_of_one_kind(kept, kept)
            && taken.iter().all(|it| are_of_one_kind(it, it) && !are_of_one_kind(it, kept))
    };
    let is_safe =
        |kept: &str| THE_REST.is_all_of(&words(kept)) && !taken.contains(&"all") || is_another_kind(kept);
    all.retain(|it| !(["keep", "leave"].contains(&it.verb) && is_safe(it.object)));
    // A model keeps a question's answer in a file that nobody asked for.
    let is_a_question = request.contains('?') || ASKING.occurs_in(&said);
    all.retain(|it| {
        it.verb != "save"
            || !is_a_question
            || KEEPING.occurs_in(&said)
            || named.iter().any(|name| it.names(name))
    });
    // Or it goes on to change the file that it has read for a question.
    if let [first @ Operation { verb: "read", .. }, Operation { verb: "edit", object, .. }] = all[..]
        && object == first.object
        && is_a_question
        && !asks_for_a_change(&request.replace('?', ""))
    {
        all = vec![first];
    }
    // It counts all the files where the request is of one kind.
    if let Some(kind) = request.split(|it: char| !it.is_alphanumeric()).find(|it| are_of_one_kind(it, it))
        && let [only @ Operation { verb: "count", .. }] = &mut all[..]
        && only.object.starts_with("all")
        && !covers(only.object, kind)
        && HERE.occurs_in(&said)
    {
        only.object = kind;
    }
    all.dedup();
    let on = |object: &'a str| {
        let verb = match object {
            _ if is_a_table(object) => "table",
            _ if request.contains('?') => "read",
            _ => "edit",
        };
        Operation { verb, object, to: "" }
    };
    let is_about_names = NAMING.occurs_in(&said) || named.len() > 1;
    let takes_it_whole = |it: &Operation, file: &str| {
        it.verb == "trash" && (it.names(file) || named.len() == 1)
            || ["swap", "rename"].contains(&it.verb) && !is_about_names
    };
    // What follows such a line was written for a file that is gone.
    if let Some(file) = holder(request).filter(|file| all.iter().any(|it| takes_it_whole(it, file))) {
        return vec![on(file)];
    }
    // To take a file out of one folder and keep it in another is one move.
    if !THROWING_AWAY.occurs_in(&said)
        && let [Operation { verb: "trash", .. }, next @ Operation { verb: "copy" | "move", .. }] = all[..]
        && shares_a_word(request, "take tira retira")
    {
        all = vec![Operation { verb: "move", ..next }];
    }
    // "move twins from a.csv", or a search in one file.
    let is_a_part = |it: &Operation| {
        let place = it.object.rsplit_once(" from ").or(it.object.rsplit_once(" in "));
        !it.is_on_content() && place.is_some_and(|(_, file)| named.contains(&file))
            || it.verb == "search" && holder(request).is_some()
    };
    if let Some(file) = named.first().filter(|_| all.iter().all(|it| !it.is_known() || is_a_part(it))) {
        return vec![on(file)];
    }
    // A folder of documents is no table. It is where their fields come from.
    let is_a_folder =
        |it: &Operation| ["table", "read"].contains(&it.verb) && file_names(it.object).is_empty();
    if let [first, second, ..] = &mut all[..]
        && is_a_folder(first)
        && first.object != "?"
        && ["collect", "total"].contains(&second.verb)
    {
        second.to = if second.object.contains(" from ") { second.to } else { first.object };
        all.remove(0);
    }
    if matches!(&all[..], [first, second, ..] if is_a_folder(first) && first.object == second.object) {
        all.remove(0);
    }
    let mut kept: Vec<Operation> = Vec::new();
    for operation in all {
        let earlier = kept.iter().rfind(|it| it.is_on_content());
        let is_on_another =
            named.iter().any(|it| operation.names(it) && !earlier.is_some_and(|own| own.names(it)));
        let only_says_how = !operation.is_known()
            || operation.is_on_content() && !is_on_another
            || earlier.is_some_and(|it| it.verb == "table")
                && ["count", "list", "largest", "smallest", "group", "search"].contains(&operation.verb);
        kept.extend((earlier.is_none() || !only_says_how).then_some(operation));
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    fn held(request: &str, reply: &str) -> String {
        let line = |it: &Operation| format!("{} {} {}", it.verb, it.object, it.to).trim().to_owned();
        of(reply, request).iter().map(line).collect::<Vec<_>>().join("; ")
    }

    #[test]
    fn a_file_is_never_trashed_for_something_in_it() {
        assert_eq!(held("take Gil off the list guests.txt", "trash guests.txt"), "edit guests.txt");
        assert_eq!(held("apaga o Rui do nomes.csv", "trash Rui\ncopy a -> b"), "table nomes.csv");
        assert_eq!(held("tira o Rui do a.txt", "trash a.txt\ncopy a.txt -> b"), "edit a.txt");
        assert_eq!(held("a.csv has twins, drop them", "remove twins from a.csv"), "table a.csv");
        assert_eq!(held("in a.txt I want tea for jam", "rename a.txt -> tea.txt"), "edit a.txt");
        assert!(is_a_place_in("tira o pão da lista de compras", "compras.txt"));
        assert!(!is_a_place_in("apaga a lista de compras", "compras.txt"));
        for request in ["get rid of a.txt", "já não preciso do a.txt", "delete a.txt from Work"] {
            assert_eq!(held(request, "trash a.txt"), "trash a.txt", "{request}");
        }
    }

    #[test]
    fn lines_that_only_say_how_are_left_out() {
        let reply = "table a.ods\nsort by age\ntotal age\nsave b.csv";
        assert_eq!(held("sort a.ods by age into b.csv", reply), "table a.ods; save b.csv");
        assert_eq!(held("sum a.csv and b.csv", "table a.csv\ntable b.csv"), "table a.csv; table b.csv");
        assert_eq!(held("what do the bills come to?", "table Bills\ntotal amount"), "total amount Bills");
        assert_eq!(held("zip the photos", "zip photos"), "zip photos");
    }

    #[test]
    fn a_question_makes_no_file_and_counts_only_its_kind() {
        let reply = "table a.csv\nsave may.csv";
        assert_eq!(held("in a.csv, how much went in May", reply), "table a.csv");
        assert_eq!(held("how much went in May in a.csv? Save it", reply), "table a.csv; save may.csv");
        assert_eq!(held("how many videos are here?", "count all"), "count videos");
    }

    #[test]
    fn a_verb_that_the_request_belies_gives_way() {
        for (request, reply, wanted) in [
            ("take the map out of Trips and keep it in Old", "trash Trips\ncopy map -> Old", "move map Old"),
            (
                "take the map to Old, and delete Trips",
                "trash Trips\nmove map -> Old",
                "trash Trips; move map Old",
            ),
            ("the longest trip in trips.csv", "largest trips.csv\nread trips.csv", "table trips.csv"),
            ("in the trips spreadsheet, how many were by bus?", "count bus in trips", "table ?"),
            (
                "the buses of a.ods into b.csv",
                "table a.ods\ncopy buses -> b.csv",
                "table a.ods; save buses b.csv",
            ),
            ("what is the rent? See the lease", "search lease", "read lease"),
            ("what is the file about Gil?", "search Gil", "search Gil"),
            ("replace DSC with trip in the names", "prefix DSC -> trip", "swap DSC trip"),
            ("call it map.txt, that name is better", "read ? -> map.txt", "rename ? map.txt"),
        ] {
            assert_eq!(held(request, reply), wanted);
        }
    }

    #[test]
    fn a_line_for_what_stays_goes_only_if_no_other_could_take_that() {
        let count = |reply| of(reply, "tidy up").len();
        assert_eq!(["trash drafts\nkeep all", "move videos -> Film\nkeep photos"].map(count), [1, 1]);
        assert_eq!(["trash all\nkeep photos", "trash pdfs\nkeep lease"].map(count), [2, 2]);
    }

    #[test]
    fn a_question_about_a_file_changes_nothing_in_it() {
        let verbs = |request| Vec::from_iter(of("read lease\nedit lease", request).iter().map(|it| it.verb));
        assert_eq!(verbs("what is the deposit? see the lease"), ["read"]);
        assert!(verbs("the deposit is 900 now, can you change the lease?").contains(&"edit"));
    }
}
