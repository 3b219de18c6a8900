//! Looking something up, and working on a page. Which pages to open follows from the search's results alone, so
//! nothing on a page can order a call.

use std::sync::Arc;

use ploy_runtime::event::Outcome;
use ploy_runtime::phrases::Phrases;
use ploy_runtime::text;
use ploy_runtime::text::Text;
use ploy_runtime::web::address::written_in;
use ploy_runtime::web::{self, Page, best_passages, figures, rank, sentences, terms, values};
use ploy_runtime::words::{clip, one_line, words};
use serde_json::json;

use super::{answer, literal, web_app};
use crate::clauses::{bare, clauses};
use crate::matching::{fields, spanned};
use crate::prompts::QUERY;
use crate::run::{Flow, Run, SHORT, miss};
use crate::step::{Done, Step};
use crate::table::Table;

/// Stands for an address in what the model reads.
const THE_PAGE: &str = "the page";
const PAGES_READ: usize = 3;
/// Results that fail to open are passed over, up to this many tries in all.
const MAX_OPENS: usize = 5;
/// More text costs seconds, and brings more figures that are about something else.
const FACT_CHARS: usize = 800;
const QUOTED_CHARS: usize = 400;
static CONDITIONS: Phrases =
    Phrases::new("after, before, than, (depois|antes) d(e|a|as|o|os), (mais|menos) (de|do que)");

/// Nothing, if the step is an order with no page to carry it out on. Its words are then no search phrase.
pub fn on_the_web(run: &mut Run, step: &Step) -> Flow<Option<Done>> {
    let written = written_in(step.words);
    let words =
        written.iter().fold(step.words.to_owned(), |words, (address, _)| words.replace(address, THE_PAGE));
    let step = &Step { words: &words, wish: &words, ..*step };
    let reply = run.write(&QUERY, &clip(&step.asked(), 1_200), SHORT)?;
    let kind = fields(&reply, "Kind").next().unwrap_or_default();
    let question = fields(&reply, "Question").next().unwrap_or(&words);
    let addresses: Vec<_> = written.iter().map(|(_, url)| url.to_string()).collect();
    if kind != "act" {
        return look_up(run, question, kind, addresses).map(Some);
    }
    match addresses.first() {
        Some(url) => run.act("open_page", json!({ "url": url }))?,
        None if run.page.kind == web::Kind::Html && !run.page.url.is_empty() => {
            run.act("read_page", json!({}))?
        }
        None => return Ok(None),
    };
    let rest = &on_the_page(&words);
    if rest.is_empty() || web_app::work(run, &Step { words: rest, wish: rest, ..*step })?.is_some() {
        return Ok(Some(Text::verbatim(&run.page.url).into()));
    }
    let page = run.page.clone();
    Ok(from_page(run, &page, &words, "fact")?.or_else(|| Some(not_found(&words, Some(&page)))))
}

/// What is to be done there, without the words that only say where. They would match a control such as "Next page".
fn on_the_page(request: &str) -> String {
    let first = clauses(request)[0];
    let only_leads_there = first.len() < request.len()
        && first.contains(THE_PAGE)
        && terms(&first.replace(THE_PAGE, "")).len() <= 1;
    let rest = match literal::opened(bare(first)) {
        Some(name) if first.contains(THE_PAGE) && terms(&name.replace(THE_PAGE, "")).len() <= 1 => {
            bare(&request[first.len()..])
        }
        _ if only_leads_there => bare(&request[first.len()..]),
        _ => request,
    };
    let Some((before, after)) = rest.split_once(THE_PAGE) else { return rest.to_owned() };
    let (kept, last) = before.trim_end().rsplit_once(' ').unwrap_or(("", before));
    format!("{}{after}", if terms(last).is_empty() { kept } else { before }).trim().to_owned()
}

/// With no addresses, it searches for some.
fn look_up(run: &mut Run, question: &str, kind: &str, mut addresses: Vec<String>) -> Flow<Done> {
    let is_named = !addresses.is_empty();
    if !is_named {
        run.act("web_search", json!({ "query": clip(question, 300) }))?;
        addresses = run.page.elements.iter().filter_map(|hit| hit.url.clone()).collect();
    }
    let mut read: Vec<Arc<Page>> = Vec::new();
    for url in addresses.iter().take(MAX_OPENS) {
        match run.call("open_page", json!({ "url": url }))?.outcome {
            Outcome::Refused => break,
            Outcome::Done if run.page.is_source() => read.push(run.page.clone()),
            _ => continue,
        }
        let page = run.page.clone();
        if (is_named || is_about(question, &page))
            && let Some(done) = from_page(run, &page, question, kind)?
        {
            return Ok(done);
        }
        if read.len() == PAGES_READ {
            break;
        }
    }
    let done = not_found(question, read.iter().find(|page| is_about(question, page)).map(|page| &**page));
    // With nothing found, a later step has nothing to carry.
    if run.steps.len() > 1 { miss(done.report) } else { Ok(done) }
}

/// A page that lacks one of the question's names is about a namesake.
fn is_about(question: &str, page: &Page) -> bool {
    let held = terms(&format!("{} {}", page.title, page.text));
    let names = spanned(question).into_iter().skip(1).map(|(_, span)| &question[span]);
    let names: Vec<_> = names.filter(|name| name.starts_with(char::is_uppercase)).flat_map(terms).collect();
    names.iter().filter(|name| !held.contains(name)).count() <= names.len() / 5
}

fn from_page(run: &mut Run, page: &Page, question: &str, kind: &str) -> Flow<Option<Done>> {
    let (title, address) = (clip(&one_line(&page.title), 120), &page.url);
    let source = text!("Source: {address}", "Fonte: {address}");
    let found = |answer: String, quoted: Option<&str>| {
        let quoted = quoted.map(|it| clip(it, QUOTED_CHARS)).map(|it| text!("“{it}”", "«{it}»"));
        let below = Text::join(quoted.into_iter().chain([source.clone()]), "\n");
        let text = format!("{}\n{address}", answer);
        Done { report: Text::join([Text::verbatim(answer), below], "\n\n"), text: Some(text) }
    };
    let has_a_condition = kind == "fact" && CONDITIONS.occurs_in(&words(question));
    if let Some(table) = Table::in_text(&page.text).filter(|_| kind == "compare" || has_a_condition)
        && let Some(answer) = answer::from_table(run, question, &table)?
    {
        return Ok(Some(found(answer, None)));
    }
    if kind == "summary" {
        let text = format!("{title}\n{}", best_passages("", &page.text, answer::PASSAGE_CHARS));
        return Ok(answer::from_text(run, "Sum this up in a few sentences.", &text)?
            .map(|summary| found(summary, None)));
    }
    let mut passage = best_passages(question, &page.text, FACT_CHARS);
    if let Some(headings) = Table::in_text(&page.text)
        .map(|table| table.sample(0))
        .filter(|it| page.text.contains(it) && !passage.contains(it))
    {
        passage = format!("{headings}\n{passage}");
    }
    let Some(answer) = answer::from_text(run, question, &format!("{title}\n{passage}"))? else {
        return Ok(None);
    };
    Ok(support(&answer, question, &passage).map(|sentence| found(answer.clone(), Some(sentence))))
}

/// The sentence that an answer rests on: it has every figure, and some word, that the question didn't.
fn support<'a>(answer: &str, question: &str, passage: &'a str) -> Option<&'a str> {
    let (asked, given) = (terms(question), values(question));
    let new: Vec<_> = terms(answer).into_iter().filter(|term| !asked.contains(term)).collect();
    let claimed: Vec<_> = figures(answer).into_iter().filter(|it| !given.contains(&it.value)).collect();
    let fit = |sentence: &&str| {
        let (held, numbers) = (terms(sentence), values(sentence));
        let has_figures =
            claimed.iter().all(|it| numbers.contains(&it.value) || sentence.contains(it.written));
        let count = |wanted: &[String]| wanted.iter().filter(|term| held.contains(term)).count();
        (if has_figures { claimed.len() + count(&new) } else { 0 }, count(&asked))
    };
    sentences(passage).into_iter().max_by_key(fit).filter(|sentence| fit(sentence).0 > 0)
}

fn not_found(question: &str, page: Option<&Page>) -> Done {
    let told = text!(
        "I couldn't find the answer in the pages that I read.",
        "Não encontrei a resposta nas páginas que li."
    );
    let closest = page.and_then(|page| {
        let sentences = sentences(&page.text);
        let (closest, address) =
            (clip(sentences[rank(question, &sentences).first()?.0], QUOTED_CHARS), &page.url);
        Some(text!(
            "The closest passage is:\n\n“{closest}”\nSource: {address}",
            "A passagem mais próxima é:\n\n«{closest}»\nFonte: {address}"
        ))
    });
    Text::join([told].into_iter().chain(closest), " ").into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_needs_a_sentence_that_holds_its_figures_by_value() {
        let tent = "It weighs 5,1 kg. It packs in 12 minutes.";
        assert_eq!(support("It weighs 5.1 kg.", "what does it weigh?", tent), Some("It weighs 5,1 kg."));
        assert_eq!(support("It weighs 1,5 kg.", "what does it weigh?", tent), None);
        assert_eq!(support("It is green.", "what colour is it?", tent), None);
    }

    #[test]
    fn the_words_that_only_name_the_page_are_left_out() {
        for (request, rest) in [
            ("Open the page", ""),
            ("Vai a the page e fecha o aviso", "fecha o aviso"),
            ("Dim the lamp on the page, please", "Dim the lamp, please"),
            ("Open the bank's message in the page", "Open the bank's message"),
            ("open the second message", "open the second message"),
        ] {
            assert_eq!(on_the_page(request), rest);
        }
    }

    #[test]
    fn a_namesake_is_no_source() {
        let trail = Page { title: "Trilho da Lontra".into(), text: "Tem 11 km.".into(), ..Page::default() };
        assert!(is_about("Quantos km tem o Trilho da Lontra?", &trail));
        assert!(!is_about("Quantos km tem o Trilho do Texugo?", &trail));
    }
}
