//! Looks something up: search, open the best results, and have the model pick the answer out of a passage.
//!
//! Which pages to open is decided in code from the results alone, so nothing on a page can order a call.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use ploy_ports::{Completion, CompletionError, Sampling};
use ploy_runtime::event::Outcome;
use ploy_runtime::phrases::Phrases;
use ploy_runtime::text;
use ploy_runtime::text::Text;
use ploy_runtime::tools::{Call, OpenPage, WebSearch};
use ploy_runtime::web::{self, Page};
use ploy_runtime::words::{clip, one_line, words};

use super::sentence::{Sentence, is_punctuation};
use super::task::Task;
use super::terms::{meaningful_terms, only, shared};
use super::verbs::{CLOSERS, JOINERS, OPENERS};
use super::{evidence, examples};
use crate::few_shot::Question;

const PAGES_READ: usize = 3;
/// Results that fail to open are passed over, up to this many tries in all.
const MAX_OPENS: usize = 5;
const MAX_QUESTION_CHARS: usize = 300;
/// How much of a page tells what it is about.
const GIST_CHARS: usize = 2_400;
const QUOTED_CHARS: usize = 400;
const EXTRACTING: Sampling = Sampling { max_tokens: 40, repeat_penalty: 0.0 };

static ASKING: Phrases = Phrases::new(
    "search (for|), look (up|for), find (out|me|), google, research, check, tell me, and tell me, for, about, \
     procur(a|e|ar) (me|), pesquis(a|e|ar) (me|), descobr(e|ir), encontr(a|e|ar), ve, veja, verifi(ca|que|car), \
     (e|) (diz|diga) me, por, sobre",
);
static ON_THE_WEB: Phrases =
    Phrases::new("(on|in|) the (web|internet), online, on google, (na|pela) (web|internet|net), no google");
const ONLY_READING: &str = "open, read, summarise, summarize, visit, go, what, does, say, is, page, site, \
                            lê, resume, visita, vai, que, diz, about";

const TOPICAL: &str =
    "information, info, news, latest, today, who, informação, informações, notícias, últimas, hoje, é, quem";

/// The model's answers so far, by what it was asked. Every call of a task works out the finding again.
pub type AnswerCache = BTreeMap<String, String>;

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
    // "How tall is it? Check."
    let bare = topic.trimmed().before(&CLOSERS).trimmed();
    let order = bare
        .start_of(&ASKING, bare.len())
        .filter(|&start| start > 0 && is_punctuation(&bare.words[start - 1]));
    clip(&order.map_or(topic.before(&CLOSERS), |start| bare.part(..start)).text(), MAX_QUESTION_CHARS)
}

pub fn research(
    task: &Task,
    request: &str,
    answers: &mut AnswerCache,
    model: &mut dyn Completion,
) -> Result<Research, CompletionError> {
    let mut question = topic(request);
    // "And on Sundays?" goes on from the question before.
    if let Some((earlier, _)) = task.history().last().filter(|_| JOINERS.starts(&words(&question))) {
        question = format!("{} {question}", topic(earlier));
    }
    let bare = request.split_whitespace().map(|word| word.trim_matches(|c| "\"'“”«»<>(),.;:!?".contains(c)));
    let mut addresses: Vec<&str> = bare.filter(|word| is_address(word)).collect();
    let (pages, is_named) = (&task.prompt.pages, !addresses.is_empty());
    if !is_named {
        let search = task.calls.iter().find(|exchange| matches!(exchange.call, Some(Call::WebSearch(_))));
        match search.map(|exchange| exchange.outcome) {
            None if words(&question).is_empty() => {
                return Ok(Research::Empty(text!("Tell me what to look up.", "Diz-me o que devo procurar.")));
            }
            None => return Ok(Research::Next(Call::WebSearch(WebSearch { query: question }))),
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
    let opened = task.calls.iter().filter(|exchange| matches!(exchange.call, Some(Call::OpenPage(_))));
    let (tries, refused) =
        (opened.clone().count(), opened.clone().any(|open| open.outcome == Outcome::Refused));
    let sources: Vec<&Page> = pages.iter().map(|page| &**page).filter(|page| page.is_source()).collect();
    if let Some(url) =
        addresses.get(tries).filter(|_| sources.len() < PAGES_READ && tries < MAX_OPENS && !refused)
    {
        return Ok(Research::Next(Call::OpenPage(OpenPage { url: (*url).to_owned() })));
    }
    match sources.first() {
        None => Ok(Research::Empty(text!(
            "I couldn't find a page to read on that, so I have no answer.",
            "Não encontrei nenhuma página que pudesse ler sobre isso, por isso não tenho resposta."
        ))),
        Some(page) if is_named && only(&question, ONLY_READING) => Ok(overview("", page)),
        Some(_) => answer(&question, &sources, answers, model),
    }
}

/// A request with no question in it gets a page's most telling lines.
fn overview(question: &str, page: &Page) -> Research {
    let lines = web::best_passages(question, &page.text, 2 * QUOTED_CHARS);
    Research::Found(Finding {
        answer: one_line(&page.title),
        sentence: one_line(&lines),
        address: page.url.clone(),
    })
}

/// The pages that are about what the question names, the likeliest first.
fn fitting<'a>(question: &str, sources: &[&'a Page]) -> Vec<&'a Page> {
    let names = evidence::names(question);
    let gist = |page: &Page, words: &str| {
        format!("{}\n{}", page.title, web::best_passages(words, &page.text, GIST_CHARS))
    };
    let known = |page: &Page| shared(&names, &meaningful_terms(&gist(page, question)));
    let most = sources.iter().map(|page| known(page)).max().unwrap_or(0);
    let gists: Vec<String> = sources.iter().map(|page| gist(page, question)).collect();
    let ranked = web::rank(question, &gists.iter().map(String::as_str).collect::<Vec<_>>());
    let mut pages: Vec<&Page> = ranked.into_iter().map(|(index, _)| sources[index]).collect();
    pages.retain(|page| {
        (names.is_empty() || (known(page) == most && 2 * most > names.len()))
            && !evidence::is_about_another(question, page)
    });
    // The page that is named after the question's subject goes before one that only mentions it.
    let asked = meaningful_terms(question);
    pages.sort_by_key(|page| std::cmp::Reverse(shared(&asked, &meaningful_terms(&page.title))));
    pages
}

fn answer(
    question: &str,
    sources: &[&Page],
    answers: &mut AnswerCache,
    model: &mut dyn Completion,
) -> Result<Research, CompletionError> {
    let fitting = fitting(question, sources);
    let found = |answer: String, sentence: &str, page: &Page| {
        Ok(Research::Found(Finding {
            answer,
            sentence: clip(sentence.trim(), QUOTED_CHARS),
            address: page.url.clone(),
        }))
    };
    let extreme = evidence::extreme(question, &fitting);
    if let Some(Some((page, item, line))) = &extreme {
        return found(clip(item, QUOTED_CHARS), line, page);
    }
    if let Some(page) =
        fitting.first().filter(|page| only(question, &format!("{}, {ONLY_READING}, {TOPICAL}", page.title)))
    {
        return Ok(overview(question, page));
    }
    let mut doubtful = None;
    for page in fitting.iter().filter(|_| extreme.is_none()) {
        let passage = evidence::passage(question, page);
        let told: Vec<&str> = passage.iter().map(|line| line.told.as_str()).collect();
        let message =
            format!("Text: {}\n{}\nQuestion: {question}", clip(&one_line(&page.title), 100), told.join("\n"));
        if !passage.is_empty() && !answers.contains_key(&message) {
            answers.insert(message.clone(), extract(&message, model)?);
        }
        let answer = answers.get(&message).cloned().unwrap_or_default();
        match evidence::support(&answer, question, &passage) {
            Some(sentence) if evidence::is_anchored(question, page, &passage, sentence) => {
                return found(answer, sentence, page);
            }
            // The model can't tell other words for the same thing from another thing. The person can.
            Some(sentence) => doubtful = doubtful.or(Some((sentence, *page))),
            None => {}
        }
    }
    let mut told = text!(
        "I couldn't find the answer in the pages that I read.",
        "Não encontrei a resposta nas páginas que li."
    );
    let closest = doubtful.or_else(|| {
        let page = *fitting.first()?;
        let sentences = web::sentences(&page.text);
        let &(best, _) = web::rank(&evidence::focus(words(question), page), &sentences).first()?;
        Some((sentences[best], page))
    });
    if let Some((sentence, page)) = closest {
        let (closest, address) = (clip(sentence, QUOTED_CHARS), &page.url);
        told = told.then(text!(
            "The closest passage is:\n\n“{closest}”\nSource: {address}",
            "A passagem mais próxima é:\n\n«{closest}»\nFonte: {address}"
        ));
    }
    Ok(Research::Empty(told))
}

/// The model's short answer to a text and a question, or nothing if it says that the text has none.
pub fn extract(message: &str, model: &mut dyn Completion) -> Result<String, CompletionError> {
    let mut one_line = |text: &str| {
        if text.contains('\n') || text.starts_with(examples::UNSTATED) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    let (answer, _) = Question { prompt: &examples::ANSWER, history: &[], message }.write(
        model,
        EXTRACTING,
        &mut one_line,
    )?;
    Ok(if answer.starts_with(examples::UNSTATED) { String::new() } else { answer.trim().to_owned() })
}
