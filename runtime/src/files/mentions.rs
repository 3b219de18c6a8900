//! The files and folders that a message names.

use std::sync::LazyLock;

use regex::Regex;

use crate::lexicon::files::{DEFINITE, FOLDER, HOLDING_BACK, MINE, PLACING};
use crate::request::is_file_name;
use crate::web::terms;
use crate::words::{fold, pattern, words};

/// A path with spaces and no quotation marks is looked for over this many words.
const MAX_PATH_WORDS: usize = 8;
const MAX_MENTIONS: usize = 20;
const MARKS: [char; 15] = ['"', '\'', '“', '”', '‘', '’', '«', '»', '`', '(', ')', ',', ';', '?', '!'];

static PATH_START: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?:^|[\s"'“‘«`(])((?:~|\.|\.\.|)/[^\s/)"'”’»`,;])"#));
static KNOWN: LazyLock<Regex> = LazyLock::new(|| {
    let names: Vec<_> = KNOWN_FOLDERS.iter().map(|(_, names)| format!("({names})")).collect();
    pattern(&format!(r"(?i)\b(?:{})\b", names.join("|")))
});
const KNOWN_FOLDERS: [(KnownFolder, &str); 6] = [
    (KnownFolder::Downloads, "downloads|transfer[eê]ncias|descargas"),
    (KnownFolder::Desktop, "desktop|(?:ambiente|[aá]rea) de trabalho|secret[aá]ria"),
    (KnownFolder::Documents, "documents|documentos"),
    (KnownFolder::Pictures, "pictures|imagens"),
    (KnownFolder::Music, "music|m[uú]sicas?"),
    (KnownFolder::Videos, "v[ií]deos|movies|filmes"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KnownFolder {
    Downloads,
    Desktop,
    Documents,
    Pictures,
    Music,
    Videos,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Mention {
    /// Its readings, from the shortest. Only the disk can tell where a name with spaces ends.
    Path(Vec<String>),
    /// One of the person's usual folders. Unless they call it theirs, one of that name at hand comes first.
    Known { folder: KnownFolder, name: String, is_theirs: bool },
    /// Words that may be a file's name without its ending, as in "the lease". It adds nothing to the folder.
    Nouns(Vec<String>),
}

/// The stems of the words that follow a definite article or a possessive.
pub fn nouns(message: &str) -> Mention {
    let said = words(message);
    let after = (1..said.len()).filter(|&at| DEFINITE.ends(&said[..at]) && said[at].len() > 2);
    Mention::Nouns(after.take(MAX_MENTIONS).flat_map(|at| terms(&said[at])).collect())
}

/// In the message's order. One that the person names only to keep Ploy away from it is left out.
pub fn mentions(message: &str) -> Vec<Mention> {
    let paths = PATH_START.captures_iter(message).filter_map(|found| found.get(1)).take(MAX_MENTIONS);
    let mut found: Vec<_> =
        paths.map(|it| (it.start(), Mention::Path(readings(&message[it.start()..])))).collect();
    for groups in KNOWN.captures_iter(message).take(MAX_MENTIONS) {
        let Some((&(folder, _), name)) =
            KNOWN_FOLDERS.iter().zip(groups.iter().skip(1)).find_map(|(it, name)| Some((it, name?)))
        else {
            continue;
        };
        let (before, after) = (&message[..name.start()], &message[name.end()..]);
        let is_in_a_name = before.ends_with(['/', '-', '_', '.'])
            || after.starts_with(['/', '-', '_'])
            || after.starts_with('.') && after[1..].starts_with(char::is_alphanumeric);
        let (said, next) = (last_words(before), words(after.split_whitespace().next().unwrap_or_default()));
        let is_theirs = MINE.ends(FOLDER.skip_end(&said));
        let is_placed = is_theirs || PLACING.ends(&said);
        // In lower case, the others are as often the files themselves, or bank transfers.
        let is_a_name = name.as_str().starts_with(char::is_uppercase)
            || folder == KnownFolder::Desktop
            || fold(name.as_str()) == "downloads";
        if !is_in_a_name && (FOLDER.ends(&said) || FOLDER.starts(&next) || is_a_name && is_placed) {
            found.push((name.start(), Mention::Known { folder, name: name.as_str().to_owned(), is_theirs }));
        }
    }
    found.retain(|(at, _)| !HOLDING_BACK.occurs_in(&last_words(&message[..*at])));
    found.sort_by_key(|(at, _)| *at);
    found.into_iter().map(|(_, mention)| mention).collect()
}

/// Those of the clause that ends a text.
fn last_words(before: &str) -> Vec<String> {
    let clause =
        [". ", ", ", "; ", ": ", "\n", "! ", "? "].iter().filter_map(|stop| before.rfind(stop)).max();
    words(&before[clause.unwrap_or(0)..])
}

fn readings(rest: &str) -> Vec<String> {
    let mut length = 0;
    let line = rest.lines().next().unwrap_or_default();
    let ends = line.split_inclusive(' ').take(MAX_PATH_WORDS).map(|word| {
        length += word.len();
        length
    });
    let bare = |end: usize| {
        let trails = |it: char| MARKS.contains(&it) || " .:".contains(it);
        line[..end].trim_end_matches(trails).replace("\\ ", " ")
    };
    ends.map(bare).filter(|it| !it.is_empty()).collect()
}

/// The words of a message that are files' names or paths to files, as written.
pub fn file_names(message: &str) -> Vec<&str> {
    let bare = message.split_whitespace().map(|word| {
        word.trim_start_matches(MARKS).trim_end_matches(|it: char| MARKS.contains(&it) || ".:".contains(it))
    });
    // Programmers' tools are named like files.
    let is_a_brand = |word: &str| word.ends_with(".js") && word.starts_with(char::is_uppercase);
    bare.filter(|it| is_file_name(&it.to_lowercase()) && !it.contains("://") && !is_a_brand(it)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn named(message: &str) -> Vec<String> {
        let name = |mention| match mention {
            Mention::Path(readings) => readings[0].clone(),
            Mention::Known { folder, .. } => format!("{folder:?}"),
            Mention::Nouns(words) => words.join(" "),
        };
        mentions(message).into_iter().map(name).collect()
    }

    #[test]
    fn paths_and_usual_folders_are_found_and_other_uses_of_their_words_are_not() {
        for (message, expected) in [
            ("Move the PDFs in ~/Downloads into Faturas", &["~/Downloads"][..]),
            ("copia «../a.txt» para /tmp/b.", &["../a.txt", "/tmp/b"]),
            ("what is in my downloads?", &["Downloads"]),
            ("da pasta imagens para os Documentos", &["Pictures", "Documents"]),
            ("soma as transferências e/ou os vídeos em https://a.pt/b", &[]),
            ("move my documents into documents.zip", &[]),
            ("estou sem espaço: limpa o que há nos Downloads", &["Downloads"]),
            ("tidy ~/a, but don't touch ~/b or my Desktop. Then list ~/c", &["~/a", "~/c"]),
        ] {
            assert_eq!(named(message), expected, "{message}");
        }
        let Mention::Path(readings) = &mentions("lê \"~/As contas/a b.txt\", sff")[0] else { panic!() };
        assert!(readings.contains(&"~/As contas/a b.txt".to_owned()));
        assert_eq!(file_names("Is Node.js in (notes.TXT), or in src/a.py?"), ["notes.TXT", "src/a.py"]);
    }
}
