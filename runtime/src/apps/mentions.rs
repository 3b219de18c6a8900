//! Finding the installed apps that a request names.

use std::ops::Range;

use super::catalogue::Bearing;
use super::names::{is_filler, name_key, spanned_words};
use super::{App, Catalogue, Declaration};
use crate::text::Lang;

const MAX_NAME_WORDS: usize = 8;
const OPENING_VERBS: &[&str] =
    &["open", "launch", "start", "use", "abre", "abra", "abrir", "inicia", "iniciar", "lanca", "usa", "usar"];

/// An app's name in a request.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention {
    /// The bytes of the request that spell it.
    pub span: Range<usize>,
    /// The app that it means, or the several that share it.
    pub apps: Vec<App>,
}

type Word = (String, Range<usize>);

impl Catalogue {
    /// The installed apps whose names stand in a request as whole words, in the order they come.
    pub fn named_in(&self, request: &str, lang: Lang) -> Vec<App> {
        let mut apps = Vec::new();
        for app in self.mentions(request, lang).into_iter().flat_map(|mention| mention.apps) {
            if !apps.contains(&app) {
                apps.push(app);
            }
        }
        apps
    }

    /// Each name in a request, in order. Where names overlap, the one that starts first and is longest wins.
    pub fn mentions(&self, request: &str, lang: Lang) -> Vec<Mention> {
        let words: Vec<Word> = spanned_words(request).collect();
        let mut mentions = Vec::new();
        let mut start = 0;
        while start < words.len() {
            let longest = (start + 1..=words.len().min(start + MAX_NAME_WORDS)).rev().find_map(|end| {
                let key =
                    words[start..end].iter().map(|(word, _)| word.as_str()).collect::<Vec<_>>().join(" ");
                let (bearing, apps) = self.meaning(&key)?;
                let meant = is_distinctive(&key, bearing, &apps) || follows_opening_verb(&words[..start]);
                (meant && !is_filler(&key)).then_some((end, apps))
            });
            match longest {
                Some((end, apps)) => {
                    let span = words[start].1.start..words[end - 1].1.end;
                    mentions
                        .push(Mention { span, apps: apps.iter().map(|app| app.describe(lang)).collect() });
                    start = end;
                }
                None => start += 1,
            }
        }
        mentions
    }
}

/// Whether a key is unlikely to be mere English or Portuguese that some other language uses as a name.
fn is_distinctive(key: &str, bearing: Bearing, apps: &[&Declaration]) -> bool {
    let in_proper_name = |app: &&Declaration| {
        app.names
            .iter()
            .any(|name| name.locale.is_empty() && name_key(&name.text).split(' ').any(|word| word == key))
    };
    match bearing {
        Bearing::Proper | Bearing::Generic => key.chars().count() > 1,
        Bearing::Id | Bearing::Program if apps.iter().any(in_proper_name) => true,
        _ => !key.is_ascii() || key.len() >= 10,
    }
}

fn follows_opening_verb(before: &[Word]) -> bool {
    let last = before.iter().rev().map(|(word, _)| word.as_str()).find(|word| !is_filler(word));
    last.is_some_and(|word| OPENING_VERBS.contains(&word))
}
