//! A step on the web: something to look up, or to do on a page.

use ploy_runtime::language::language;
use ploy_runtime::phrases::Phrases;
use ploy_runtime::text::Text;
use ploy_runtime::web::address::written_in;
use ploy_runtime::web::{self, figures, sentences, terms, values};
use ploy_runtime::words::{clip, words};
use serde_json::json;

use super::research::{from_page, look_up, not_found};
use super::web_app;
use crate::clauses::{bare, clauses};
use crate::matching::{as_spelt_in, fields, respelt};
use crate::prompts::QUERY;
use crate::run::{Flow, Run, SHORT};
use crate::skills::{answer, literal};
use crate::step::{Done, Step};

/// Stands for an address in what the model reads.
const THE_PAGE: &str = "the page";
static LOOKING_ONLINE: Phrases = Phrases::new(
    "(look|check|search|see|ve|ver|procura|procurar|pesquisa|pesquisar) (up|) (online|on the (web|internet)|na (net|internet))",
);

/// Nothing, if the step is an order with no page to carry it out on. Its words are then no search phrase.
pub fn on_the_web(run: &mut Run, step: &Step) -> Flow<Option<Done>> {
    let written = written_in(step.words);
    let words =
        written.iter().fold(step.words.to_owned(), |words, (address, _)| words.replace(address, THE_PAGE));
    let step = &Step { words: &words, wish: &words, ..*step };
    let reply =
        run.write(&QUERY, &format!("{}\n({})", clip(&step.asked(), 1_200), answer::language(run)), SHORT)?;
    let kind = fields(&reply, "Kind").next().unwrap_or_default();
    // The model may slip into the other language, whose words the pages lack, or lose the figure that was asked about.
    let last = sentences(&words).pop().unwrap_or_default();
    let is_faithful = |it: &&str| {
        language(it, run.lang) == run.lang && figures(last).iter().all(|own| values(it).contains(&own.value))
    };
    let question = fields(&reply, "Question").next().filter(is_faithful);
    let question = as_spelt_in(&words, &without_the_web(question.unwrap_or(&words), &words));
    let question = &respelt(&question, &step.asked());
    let addresses: Vec<_> = written.iter().map(|(_, url)| url.to_string()).collect();
    if kind != "act" {
        // In restating a question, the model loses what was said before it, such as who is coming along.
        let said = sentences(&words);
        let before = said[..said.len().saturating_sub(1)].iter().filter(|it| !question.contains(*it));
        let in_full = before.copied().chain([question.as_str()]).collect::<Vec<_>>().join(" ");
        return look_up(run, question, Some(&*in_full).filter(|_| kind != "summary"), addresses).map(Some);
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
    Ok(from_page(run, &page, &words, None)?.or_else(|| Some(not_found(&words, Some(&page)))))
}

/// A model takes "look online" for a part of the question, which no page then answers.
fn without_the_web(question: &str, request: &str) -> String {
    let bare = question.trim_end_matches('?');
    let kept = [" online", " on the web", " on the internet", " na net", " na internet"]
        .iter()
        .find_map(|it| bare.strip_suffix(it));
    kept.filter(|_| LOOKING_ONLINE.occurs_in(&words(request)))
        .map_or_else(|| question.to_owned(), |it| format!("{it}?"))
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

#[cfg(test)]
mod tests {
    use super::*;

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
    fn online_leaves_a_question_only_where_it_says_where_to_look() {
        assert_eq!(
            without_the_web("What is the fee online?", "check online what the fee is"),
            "What is the fee?"
        );
        assert_eq!(without_the_web("Can I pay online?", "can I pay online?"), "Can I pay online?");
    }
}
