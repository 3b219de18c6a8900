//! Looks something up: search, open the best results, and have the model pick the answer out of a passage.
//!
//! Which pages to open is decided in code from the results alone, so nothing on a page can order a call.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use ploy_decoder::{Error, Writing};
use ploy_runtime::event::Outcome;
use ploy_runtime::phrases::Phrases;
use ploy_runtime::text;
use ploy_runtime::text::Text;
use ploy_runtime::tools::Call;
use ploy_runtime::web::{self, Page};
use ploy_runtime::words::{clip, one_line, words};

use super::sentence::Sentence;
use super::terms::{meaningful_terms, only, shared};
use super::verbs::{CLOSERS, JOINERS, OPENERS};
use super::{Task, lessons};
use crate::voice::{Question, Voice};

const PAGES_READ: usize = 3;
/// Results that fail to open are passed over, up to this many tries in all.
const MAX_OPENS: usize = 5;
const MAX_QUESTION_CHARS: usize = 300;
/// More text costs seconds, and brings more figures that are about something else.
const PASSAGE_CHARS: usize = 600;
const QUOTED_CHARS: usize = 400;
const EXTRACTING: Writing = Writing { max_tokens: 40, repeat_penalty: 0.0 };

static ASKING: Phrases = Phrases::new(
    "search (for|), look (up|for), find (out|me|), google, research, check, tell me, and tell me, for, about, \
     procur(a|e|ar) (me|), pesquis(a|e|ar) (me|), descobr(e|ir), encontr(a|e|ar), ve, veja, verifi(ca|que|car), \
     (e|) (diz|diga) me, por, sobre",
);
static ON_THE_WEB: Phrases =
    Phrases::new("(on|in|) the (web|internet), online, on google, (na|pela) (web|internet|net), no google");
const ONLY_READING: &str = "open, read, summarise, summarize, visit, go, what, does, say, is, page, site, \
                            lê, resume, visita, vai, que, diz, about";

/// The model's answers so far, by what it was asked. Every call of a task works out the finding again.
pub type Memo = BTreeMap<String, String>;

pub struct Finding {
    pub answer: String,
    /// The page's own words for it.
    pub sentence: String,
    pub address: String,
}

impl Finding {
    pub fn told(&self) -> Text {
        let Self { answer, sentence, address } = self;
        text!("{answer}\n\n“{sentence}”\nSource: {address}", "{answer}\n\n«{sentence}»\nFonte: {address}")
    }
}

pub enum Research {
    Next(Call),
    Found(Finding),
    /// There is no answer, and this says so.
    Empty(Text),
}

fn is_address(word: &str) -> bool {
    word.starts_with("http://") || word.starts_with("https://")
}

/// What a request wants to know, without "search the web for" and without its addresses.
fn topic(request: &str) -> String {
    let kept: Vec<&str> = request.split_whitespace().filter(|word| !word.contains("://")).collect();
    let mut topic = Sentence::read(&kept.join(" "));
    while let Some(place) = { ON_THE_WEB.places(&topic.words).next() } {
        topic = topic.without(place);
    }
    let topic = topic.trimmed_start().after(&OPENERS).trimmed_start().after(&ASKING).trimmed_start();
    clip(&topic.before(&CLOSERS).text(), MAX_QUESTION_CHARS)
}

pub fn research(
    task: &Task,
    request: &str,
    memo: &mut Memo,
    voice: &mut dyn Voice,
) -> Result<Research, Error> {
    let mut question = topic(request);
    // "And on Sundays?" goes on from the question before.
    if let Some((earlier, _)) = task.history().last().filter(|_| JOINERS.starts(&words(&question))) {
        question = format!("{} {question}", topic(earlier));
    }
    let bare = request.split_whitespace().map(|word| word.trim_matches(|c| "\"'“”«»<>(),.;:!?".contains(c)));
    let mut addresses: Vec<&str> = bare.filter(|word| is_address(word)).collect();
    let (pages, is_named) = (&task.prompt.pages, !addresses.is_empty());
    if !is_named {
        let search = task.calls.iter().find(|exchange| matches!(exchange.call, Some(Call::WebSearch { .. })));
        match search.map(|exchange| exchange.outcome) {
            None if words(&question).is_empty() => {
                return Ok(Research::Empty(text!("Tell me what to look up.", "Diz-me o que devo procurar.")));
            }
            None => return Ok(Research::Next(Call::WebSearch { query: question })),
            Some(Outcome::Done) => {}
            Some(_) => {
                return Ok(Research::Empty(text!(
                    "I couldn't search the web, so I have no answer.",
                    "Não consegui pesquisar na web, por isso não tenho resposta."
                )));
            }
        }
        let results = pages.iter().filter(|page| page.kind == web::Kind::Results);
        addresses = results.flat_map(|page| &page.elements).filter_map(|hit| hit.url.as_deref()).collect();
    }
    let opened = task.calls.iter().filter(|exchange| matches!(exchange.call, Some(Call::OpenPage { .. })));
    let (tries, refused) =
        (opened.clone().count(), opened.clone().any(|open| open.outcome == Outcome::Refused));
    let sources: Vec<&Page> = pages.iter().map(|page| &**page).filter(|page| page.is_source()).collect();
    if let Some(url) =
        addresses.get(tries).filter(|_| sources.len() < PAGES_READ && tries < MAX_OPENS && !refused)
    {
        return Ok(Research::Next(Call::OpenPage { url: (*url).to_owned() }));
    }
    match sources.first() {
        None => Ok(Research::Empty(text!(
            "I couldn't find a page to read on that, so I have no answer.",
            "Não encontrei nenhuma página que pudesse ler sobre isso, por isso não tenho resposta."
        ))),
        Some(page) if is_named && only(&question, ONLY_READING) => Ok(Research::Found(Finding {
            answer: one_line(&page.title),
            sentence: clip(&one_line(&page.text), 2 * QUOTED_CHARS),
            address: page.url.clone(),
        })),
        Some(_) => answer(&question, &sources, memo, voice),
    }
}

/// The names and model numbers in a question. A page that lacks one is about something else.
fn names(question: &str) -> Vec<String> {
    let sentence = Sentence::read(question);
    let is_shouted = !question.contains(char::is_lowercase);
    let named = (1..sentence.len()).filter(|&index| sentence.is_capitalised(index) && !is_shouted);
    named.flat_map(|index| meaningful_terms(&sentence.words[index])).collect()
}

fn answer(
    question: &str,
    sources: &[&Page],
    memo: &mut Memo,
    voice: &mut dyn Voice,
) -> Result<Research, Error> {
    let passage = |page: &&Page| {
        // The whole page is about its title, so the question's other words pick the passage.
        let title = words(&page.title);
        let rest: Vec<String> = words(question).into_iter().filter(|word| !title.contains(word)).collect();
        let best = web::best_passages(&rest.join(" "), &page.text, PASSAGE_CHARS);
        format!("{}\n{best}", clip(&one_line(&page.title), 100))
    };
    let passages: Vec<String> = sources.iter().map(passage).collect();
    let ranked = web::rank(question, &passages.iter().map(String::as_str).collect::<Vec<_>>());
    let names = names(question);
    let known = |page: &Page| {
        let spelled =
            format!("{} {}", page.title, web::best_passages(&names.join(" "), &page.text, 4 * PASSAGE_CHARS));
        shared(&names, &meaningful_terms(&spelled))
    };
    let most = sources.iter().map(|page| known(page)).max().unwrap_or(0);
    let fitting = ranked.iter().map(|&(index, _)| (sources[index], &passages[index]));
    let fitting: Vec<_> = fitting
        .filter(|(page, _)| known(page) == most && 2 * most > names.len() || names.is_empty())
        .collect();
    for (page, passage) in &fitting {
        let message = format!("Text: {passage}\nQuestion: {question}");
        if !memo.contains_key(&message) {
            memo.insert(message.clone(), extract(&message, voice)?);
        }
        let answer = memo[&message].clone();
        if let Some(sentence) = support(&answer, question, passage) {
            return Ok(Research::Found(Finding { answer, sentence, address: page.url.clone() }));
        }
    }
    let mut told = text!(
        "I couldn't find the answer in the pages that I read.",
        "Não encontrei a resposta nas páginas que li."
    );
    if let Some((page, _)) = fitting.first() {
        let (closest, address) =
            (one_line(&web::best_passages(question, &page.text, QUOTED_CHARS)), &page.url);
        if !closest.is_empty() {
            told = told.then(text!(
                "The closest passage is:\n\n“{closest}”\nSource: {address}",
                "A passagem mais próxima é:\n\n«{closest}»\nFonte: {address}"
            ));
        }
    }
    Ok(Research::Empty(told))
}

/// The model's short answer to a text and a question, or nothing if it says that the text has none.
pub fn extract(message: &str, voice: &mut dyn Voice) -> Result<String, Error> {
    let mut one_line = |text: &str| {
        if text.contains('\n') || text.starts_with(lessons::UNSTATED) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    let (answer, _) = voice.write(
        &Question { lesson: &lessons::ANSWER, history: &[], message },
        EXTRACTING,
        &mut one_line,
    )?;
    Ok(if answer.starts_with(lessons::UNSTATED) { String::new() } else { answer.trim().to_owned() })
}

/// The sentence that an answer rests on. It must hold all of the answer's numbers and most of its words,
/// and the answer must say something that the question didn't.
fn support(answer: &str, question: &str, passage: &str) -> Option<String> {
    let (said, asked) = (meaningful_terms(answer), meaningful_terms(question));
    let new: Vec<String> = said.into_iter().filter(|term| !asked.contains(term)).collect();
    let is_number = |term: &&String| term.contains(|c: char| c.is_ascii_digit());
    let supporting = web::sentences(passage).into_iter().filter_map(|sentence| {
        let held = meaningful_terms(sentence);
        let has_numbers = new.iter().filter(is_number).all(|number| held.contains(number));
        let found = shared(&new, &held);
        (has_numbers && found > 0 && 2 * found >= new.len())
            .then(|| ((found, shared(&asked, &held)), sentence))
    });
    supporting.max_by_key(|(fit, _)| *fit).map(|(_, sentence)| clip(sentence.trim(), QUOTED_CHARS))
}
