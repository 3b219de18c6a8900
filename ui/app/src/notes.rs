//! A result's notes as the page lists them: each page once, with the sentences that bear out its figures.

use ploy_runtime::notes::{Note, word_note};
use ploy_runtime::text::{Lang, Text};
use serde_json::{Value, json};

use crate::plain::plain;

struct Source<'a> {
    url: &'a str,
    title: &'a str,
    /// Each sentence, and the answer's figures that it holds.
    sentences: Vec<(&'a str, Vec<&'a str>)>,
}

/// `endings` say why the task ended.
pub fn view(endings: &[Text], findings: &[Note], lang: Lang) -> Value {
    let mut notes: Vec<_> =
        endings.iter().map(|it| json!({ "text": plain(it, lang), "kind": "plain" })).collect();
    let mut sources = Vec::new();
    for note in findings {
        match note {
            Note::PageRead { title, url } => source(&mut sources, url).title = title,
            Note::FigureFound { figure, url, sentence } => {
                let sentences = &mut source(&mut sources, url).sentences;
                match sentences.iter_mut().find(|(known, _)| known == sentence) {
                    Some((_, figures)) => figures.push(figure),
                    None => sentences.push((sentence, vec![figure])),
                }
            }
            note => notes.push(json!({ "text": word_note(note).get(lang), "kind": note.kind().name() })),
        }
    }
    let view =
        |it: Source| json!({ "kind": "source", "text": it.title, "url": it.url, "sentences": it.sentences });
    notes.into_iter().chain(sources.into_iter().map(view)).collect()
}

fn source<'a, 'b>(sources: &'b mut Vec<Source<'a>>, url: &'a str) -> &'b mut Source<'a> {
    let place = sources.iter().position(|source| source.url == url).unwrap_or_else(|| {
        sources.push(Source { url, title: "", sentences: Vec::new() });
        sources.len() - 1
    });
    &mut sources[place]
}
