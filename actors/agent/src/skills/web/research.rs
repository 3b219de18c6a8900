//! Looking something up. Which pages to open follows from the search's results alone, so nothing on a page can order
//! a call.

use std::cmp::{Ordering, Reverse};
use std::ops::RangeInclusive;
use std::sync::Arc;

use ploy_runtime::event::Outcome;
use ploy_runtime::phrases::Phrases;
use ploy_runtime::text;
use ploy_runtime::text::Text;
use ploy_runtime::web::{Page, best_passages, figures, passages, rank, sentences, terms, values};
use ploy_runtime::words::{clip, one_line, words};
use serde_json::json;

use super::comparing::{self, Compared};
use crate::amounts::numbers_in;
use crate::criteria::{Criteria, Wanted};
use crate::listings::bands;
use crate::matching::{covers, names_in};
use crate::run::{Flow, Run, miss};
use crate::skills::answer;
use crate::step::Done;
use crate::table::{CELL_BREAK, Table};

const PAGES_READ: usize = 3;
/// Results that fail to open are passed over, up to this many tries in all.
const MAX_OPENS: usize = 5;
/// More text costs seconds, and brings more figures that are about something else.
const FACT_CHARS: usize = 800;
const QUOTED_CHARS: usize = 400;
const YEARS: RangeInclusive<f64> = 1000.0..=2100.0;
static OF_AGE: Phrases = Phrases::new("age, old(er|est|), antiquity");

/// The pages that may answer a question: those that were named, or else a search's results.
struct Sources {
    /// Each address, and what the results say of it.
    hits: Vec<(String, String)>,
    are_named: bool,
    read: Vec<(String, Arc<Page>)>,
}

impl Sources {
    fn search(&mut self, run: &mut Run, query: &str) -> Flow<()> {
        run.act("web_search", json!({ "query": clip(query, 300) }))?;
        let hits = run
            .page
            .elements
            .iter()
            .filter_map(|hit| Some((hit.url.clone()?, format!("{} {}", hit.label, hit.group))));
        self.hits = hits.collect();
        Ok(())
    }

    /// The first thing found in a page that has the names. Results that have them are opened first.
    fn find<T>(
        &mut self,
        run: &mut Run,
        names: &[String],
        mut finding: impl FnMut(&mut Run, &Page) -> Flow<Option<T>>,
    ) -> Flow<Option<T>> {
        let mut hits = self.hits.clone();
        hits.sort_by_key(|(_, said)| Reverse(held(names, said)));
        let mut pages = 0;
        for (url, _) in hits.into_iter().take(MAX_OPENS) {
            let page = match self.read.iter().find(|(read, _)| *read == url) {
                Some((_, page)) => page.clone(),
                None => match run.call("open_page", json!({ "url": url }))?.outcome {
                    Outcome::Refused => break,
                    Outcome::Done if run.page.is_source() => {
                        self.read.push((url, run.page.clone()));
                        run.page.clone()
                    }
                    _ => continue,
                },
            };
            if (self.are_named || is_about(names, &page))
                && let Some(found) = finding(run, &page)?
            {
                return Ok(Some(found));
            }
            pages += 1;
            if pages == PAGES_READ {
                break;
            }
        }
        Ok(None)
    }
}

/// With no addresses, it searches for some. `in_full` is the question with what led up to it, and a summary has none.
pub fn look_up(run: &mut Run, question: &str, in_full: Option<&str>, addresses: Vec<String>) -> Flow<Done> {
    let hits: Vec<_> = addresses.into_iter().map(|url| (url, String::new())).collect();
    let (mut sources, names) =
        (Sources { are_named: !hits.is_empty(), hits, read: Vec::new() }, names_in(question));
    if !sources.are_named {
        sources.search(run, question)?;
    }
    let criteria = in_full.map(|it| comparing::criteria(run, it)).transpose()?.flatten();
    let found = match &criteria {
        _ if in_full.is_none() => sources.find(run, &names, summary)?,
        Some(Criteria { wanted: Wanted::End(end, measure), between, .. }) if !between.is_empty() => {
            the_better(run, &mut sources, question, between, measure, *end)?
        }
        _ => sources.find(run, &names, |run, page| from_page(run, page, question, criteria.as_ref()))?,
    };
    if let Some(done) = found {
        return Ok(done);
    }
    let is_tried = criteria.is_some_and(|it| matches!(it.wanted, Wanted::End(..)) && !it.between.is_empty());
    if in_full.is_some()
        && !is_tried
        && let Some(Criteria { wanted: Wanted::End(end, measure), between, .. }) =
            comparing::as_a_contest(run, question)?
        && let Some(done) = the_better(run, &mut sources, question, &between, &measure, end)?
    {
        return Ok(done);
    }
    let done =
        not_found(question, sources.read.iter().map(|(_, page)| &**page).find(|page| is_about(&names, page)));
    // With nothing found, a later step has nothing to carry.
    if run.steps.len() > 1 { miss(done.report) } else { Ok(done) }
}

fn held(names: &[String], text: &str) -> usize {
    let own = terms(text);
    names.iter().filter(|name| own.contains(name)).count()
}

/// A page that lacks one of the names is about a namesake.
fn is_about(names: &[String], page: &Page) -> bool {
    names.len() - held(names, &format!("{} {}", page.title, page.text)) <= names.len() / 5
}

fn title_of(page: &Page) -> String {
    clip(&one_line(&page.title), 120)
}

/// Most pages start with their title again.
fn body_of(page: &Page) -> &str {
    page.text
        .strip_prefix(&page.title)
        .filter(|rest| rest.starts_with('\n'))
        .unwrap_or(&page.text)
        .trim_start()
}

/// What bears on a question, with the headings of any table that it is from. The lines that were `read` are left out.
fn passage_for(question: &str, page: &Page, read: &str) -> String {
    // The page's subject stands all over it, and tells no line from another.
    let telling: Vec<_> = question.split(' ').filter(|word| !covers(&page.title, word)).collect();
    let rest: Vec<_> = passages(body_of(page)).into_iter().filter(|it| !read.contains(it)).collect();
    let passage = best_passages(&telling.join(" "), &rest.join("\n"), FACT_CHARS);
    let headings = Table::in_text(&page.text).map(|table| table.sample(0));
    match headings
        .filter(|it| passage.contains(CELL_BREAK) && page.text.contains(it) && !passage.contains(it))
    {
        Some(headings) => format!("{headings}\n{passage}"),
        None => passage,
    }
}

fn cited(quoted: Option<&str>, address: &str) -> Text {
    let quoted = quoted.map(|it| clip(it, QUOTED_CHARS)).map(|it| text!("“{it}”", "«{it}»"));
    Text::join(quoted.into_iter().chain([text!("Source: {address}", "Fonte: {address}")]), "\n")
}

fn found(answer: String, quoted: Option<&str>, page: &Page) -> Done {
    let text = Some(format!("{answer}\n{}", page.url));
    Done { report: Text::join([Text::verbatim(answer), cited(quoted, &page.url)], "\n\n"), text }
}

fn summary(run: &mut Run, page: &Page) -> Flow<Option<Done>> {
    let text = format!("{}\n{}", title_of(page), best_passages("", body_of(page), answer::PASSAGE_CHARS));
    Ok(answer::from_text(run, "Sum this up in a few sentences.", &text)?.map(|it| found(it, None, page)))
}

pub fn from_page(
    run: &mut Run,
    page: &Page,
    question: &str,
    criteria: Option<&Criteria>,
) -> Flow<Option<Done>> {
    let title = title_of(page);
    match criteria.map(|it| comparing::in_text(run, it, question, &title, body_of(page))).transpose()? {
        Some(Compared::Answer(answer)) => return Ok(Some(found(answer, None, page))),
        Some(Compared::NoneFits) => return Ok(None),
        Some(Compared::Nothing) | None => {}
    }
    if let Some(done) = from_a_band(run, page, question)? {
        return Ok(Some(done));
    }
    let mut read = String::new();
    // The answer may have none of the question's words, so a page that is about its subject gets a second look.
    for _ in 0..if held(&names_in(question), &title) > 0 { 2 } else { 1 } {
        read = passage_for(question, page, &read);
        if read.is_empty() {
            break;
        } else if let Some(done) = from_passage(run, page, question, &read)? {
            return Ok(Some(done));
        }
    }
    Ok(None)
}

/// The fee, say, for a weight or an age that the page has in bands.
fn from_a_band(run: &mut Run, page: &Page, question: &str) -> Flow<Option<Done>> {
    let bands = bands(body_of(page), question);
    let passage = bands.iter().map(|it| it.text.as_str()).collect::<Vec<_>>().join("\n");
    // With no other figure there is nothing to work out, though a model would multiply by that one.
    let ([band], [_]) = (&bands[..], &figures(question)[..]) else {
        return if bands.is_empty() { Ok(None) } else { from_passage(run, page, question, &passage) };
    };
    let figure = comparing::asked_of(run, band, question)?;
    Ok(figure.map(|it| found(it.to_owned(), Some(&passage), page)))
}

fn from_passage(run: &mut Run, page: &Page, question: &str, passage: &str) -> Flow<Option<Done>> {
    let answer = answer::from_text(run, question, &format!("{}\n{passage}", title_of(page)))?;
    Ok(answer
        .and_then(|it| support(&it, question, passage).map(|sentences| found(it, Some(&sentences), page))))
}

/// Of the things that a question names, the one at an end of a measure. Each may have a page of its own.
fn the_better(
    run: &mut Run,
    sources: &mut Sources,
    question: &str,
    things: &[String],
    measure: &str,
    end: Ordering,
) -> Flow<Option<Done>> {
    let mut all = Vec::new();
    for thing in things {
        let (own, mut names) = (terms(thing), names_in(question));
        names.retain(|name| own.contains(name) || things.iter().all(|other| !terms(other).contains(name)));
        let mut finding = |run: &mut Run, page: &Page| {
            let passage = passage_for(question, page, "");
            let figure = comparing::figure_of(run, thing, measure, &title_of(page), &passage)?;
            Ok(figure.map(|(shown, amount, sentence)| {
                (amount, format!("{thing}: {shown}"), cited(Some(sentence), &page.url), page.url.clone())
            }))
        };
        let mut figure = sources.find(run, &names, &mut finding)?;
        if figure.is_none() && !sources.are_named && names.iter().any(|it| own.contains(it)) {
            sources.search(run, thing)?;
            figure = sources.find(run, &names, &mut finding)?;
        }
        let Some(figure) = figure else { return Ok(None) };
        all.push(figure);
    }
    all.sort_by(|one, other| one.0.value().total_cmp(&other.0.value()));
    // The greater age is the earlier year.
    let is_by_year = OF_AGE.occurs_in(&words(measure)) && all.iter().all(|it| YEARS.contains(&it.0.number));
    if (end == Ordering::Less) != is_by_year {
        all.reverse();
    }
    let Some((best, _, _, address)) =
        all.last().filter(|(best, ..)| all.iter().all(|it| it.0.unit == best.unit || is_by_year))
    else {
        return Ok(None);
    };
    let winners: Vec<_> =
        all.iter().filter(|it| it.0.value() == best.value()).map(|it| it.1.as_str()).collect();
    let answer = winners.join(", ");
    let report =
        Text::join([Text::verbatim(&answer)].into_iter().chain(all.iter().map(|it| it.2.clone())), "\n\n");
    Ok(Some(Done { report, text: Some(format!("{answer}\n{address}")) }))
}

/// The sentences that an answer rests on. Each of its own needs one, and so does each figure of a sum.
fn support(answer: &str, question: &str, passage: &str) -> Option<String> {
    let claims = match answer.split_once('=') {
        Some((sum, _)) => {
            let is_given = |it: &&str| values(question).contains(&values(it).concat());
            figures(sum).into_iter().map(|it| it.written).filter(|it| !is_given(it)).collect()
        }
        None => sentences(answer),
    };
    let bases = claims.iter().map(|claim| (claim, basis(claim, question, passage)));
    // A sentence with no figure may only lead up to the next.
    let bases = bases.filter(|(claim, basis)| basis.is_some() || !figures(claim).is_empty());
    let mut all: Vec<_> = bases.map(|(_, basis)| basis).collect::<Option<_>>()?;
    all.dedup();
    (!all.is_empty()).then(|| all.join(" "))
}

/// The sentence that has every figure of a claim, and some word, that the question didn't.
fn basis<'a>(answer: &str, question: &str, passage: &'a str) -> Option<&'a str> {
    let (asked, given) = (terms(question), values(question));
    let new: Vec<_> = terms(answer).into_iter().filter(|term| !asked.contains(term)).collect();
    let claimed: Vec<_> = figures(answer).into_iter().filter(|it| !given.contains(&it.value)).collect();
    let fit = |sentence: &&str| {
        let (held, numbers) = (terms(sentence), numbers_in(sentence));
        let has_figures =
            claimed.iter().all(|it| numbers.contains(&it.value) || sentence.contains(it.written));
        let count = |wanted: &[String]| wanted.iter().filter(|term| held.contains(term)).count();
        (if has_figures { claimed.len() + count(&new) } else { 0 }, count(&asked))
    };
    sentences(passage).into_iter().max_by_key(fit).filter(|sentence| fit(sentence).0 > 0)
}

pub fn not_found(question: &str, page: Option<&Page>) -> Done {
    let told = text!(
        "I couldn't find the answer in the pages that I read.",
        "Não encontrei a resposta nas páginas que li."
    );
    let closest = page.and_then(|page| {
        let sentences = sentences(body_of(page));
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
    fn an_answer_needs_sentences_that_hold_its_figures_by_value() {
        let tent = "It weighs 5,1 kg. It packs in 12 minutes. Pegs are 2 kg.";
        let rests_on = |answer| support(answer, "what do 3 weigh?", tent);
        assert_eq!(rests_on("It weighs 5.1 kg.").unwrap(), "It weighs 5,1 kg.");
        assert_eq!(rests_on("3 * 5.1 + 2 = 17.3").unwrap(), "It weighs 5,1 kg. Pegs are 2 kg.");
        assert_eq!(
            ["It weighs 1,5 kg.", "It is green.", "It weighs 5.1 kg. Pegs are 4 kg."].map(rests_on),
            [const { None }; 3]
        );
    }

    #[test]
    fn a_namesake_is_no_source() {
        let trail = Page { title: "Trilho da Lontra".into(), text: "Tem 11 km.".into(), ..Page::default() };
        assert!(is_about(&names_in("Quantos km tem o Trilho da Lontra?"), &trail));
        assert!(!is_about(&names_in("Quantos km tem o Trilho do Texugo?"), &trail));
    }
}
