//! A page as the text and the numbered list that a model reads.

use std::sync::LazyLock;

use regex::Regex;

use super::passages::{best_passages, passages, rank, within};
use super::{Constraint, Kind, Page, Remarks};
use crate::marking;
use crate::screen::{Element, Flags, list};
use crate::words::pattern;
use crate::words::{clip, fold, quote};

/// The most characters of text, and the most elements, in one reading.
pub const READING_CHARS: usize = 9_000;
pub const READING_ELEMENTS: usize = 200;
const FOUND_CHARS: usize = 3_000;
const POP_UP_CHARS: usize = 300;
/// The least text outside the main one that is worth a remark.
const OTHER_TEXT_BYTES: usize = 40;
const SHOWN_OPTIONS: usize = 12;

/// Page text that could pass for a line of the list.
static LIST_LIKE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?m)^\[(?<first> *[0-9]+ *)\]|\[(?<later>[0-9]+)\](?<rest> +[a-z]+ +")"#));

/// Which part of a page to read.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Part {
    /// A character offset.
    pub from: Option<u32>,
    /// An element's number.
    pub elements_from: Option<u32>,
    pub find: Option<String>,
}

impl Part {
    /// What is in view, of a page that is too long for one reading.
    pub fn in_view(page: &Page) -> Self {
        let from = if page.text.chars().count() > READING_CHARS { page.scroll.chars } else { 0 };
        let passed = if page.elements.len() > READING_ELEMENTS { page.scroll.elements } else { 0 };
        Self { from: Some(from), elements_from: Some(passed + 1), find: None }
    }
}

pub fn render(page: &Page, part: &Part) -> String {
    if page.kind == Kind::Results {
        let result = |(number, hit): (usize, &Element)| {
            format!("{}\n{}", list::line(number, hit, &[]), quote(&hit.group))
        };
        let results: Vec<_> = (1..).zip(&page.elements).map(result).collect();
        return if results.is_empty() { String::new() } else { marking::wrap(&results.join("\n")) };
    }
    let (text, text_remark) = text_of(page, part);
    let (elements, elements_remark) = elements_of(page, part);
    let mut lines = vec![format!("Page: {} {}", quote(&page.title), page.url)];
    lines.extend(
        page.dialogs.iter().map(|words| format!("Dialog, dismissed or answered no: {}", quote(words))),
    );
    lines.extend(page.notices.iter().map(|words| format!("Shown for a moment: {}", quote(words))));
    if !page.pop_up.is_empty() {
        lines.push(format!("Pop-up: {}", quote(&clip(&page.pop_up, POP_UP_CHARS))));
    }
    lines.push(LIST_LIKE.replace_all(&text, "(${first}${later})${rest}").into_owned());
    lines.extend(page.frames.iter().map(|url| format!("Frame, not read: {}", clip(url, 2_000))));
    lines.extend(
        page.kept_from.iter().map(|url| format!("The page was kept from going to {}", clip(url, 200))),
    );
    lines.extend(elements);
    lines.retain(|line| !line.is_empty());

    let remarks = [
        (page.unfinished, "The page never finished loading, so this may be only part of it."),
        (page.truncated, "Ploy could not read all of this page, so part of it is missing."),
        (
            page.rest.len() > page.pop_up.len() + OTHER_TEXT_BYTES && *part == Part::default(),
            "This is the main text. read_page with find also searches the text around it.",
        ),
    ];
    let remarks = remarks.into_iter().filter(|(applies, _)| *applies).map(|(_, remark)| remark.to_owned());
    let parts = [marking::wrap(&lines.join("\n"))]
        .into_iter()
        .chain(remarks)
        .chain(elements_remark)
        .chain(text_remark);
    parts.collect::<Vec<_>>().join("\n")
}

fn text_of(page: &Page, part: &Part) -> (String, Option<String>) {
    if let Some(wanted) = &part.find {
        let whole = page.lines().collect::<Vec<_>>().join("\n");
        let (all, folded) = (passages(&whole), fold(wanted));
        let exact: Vec<_> = (0..all.len()).filter(|index| fold(all[*index]).contains(&folded)).collect();
        let matches = if exact.is_empty() {
            rank(wanted, &all).into_iter().map(|(index, _)| index).collect()
        } else {
            exact
        };
        let remark = matches.is_empty().then(|| "No text on the page matches.".to_owned());
        return (within(&all, matches.into_iter().flat_map(|index| [index, index + 1]), FOUND_CHARS), remark);
    }
    if part.from.is_none() && part.elements_from.is_some() {
        return (String::new(), None);
    }
    let (from, total) = (part.from.unwrap_or(0) as usize, page.text.chars().count());
    let mut text: String = page.text.chars().skip(from).take(READING_CHARS).collect();
    if from + READING_CHARS >= total {
        return (
            text,
            (from >= total).then(|| format!("There is no text here: the page has {total} characters.")),
        );
    }
    // No word or figure is split between two readings.
    let near_end = |at: &usize| text.len() - at < 500;
    let end = text.rfind('\n').filter(near_end).or_else(|| text.rfind(' ').filter(near_end));
    text.truncate(end.map_or(text.len(), |at| at + 1));
    let next = from + text.chars().count();
    (text.trim_end().to_owned(), Some(format!("The text goes on: read_page from={next}")))
}

/// What an element takes and does, and whose it is, each to go in brackets after its line.
fn remarks_on(page: &Page, element: &Element) -> Vec<String> {
    let mut all = Vec::new();
    match page.constraint_of(element) {
        _ if element.is(Flags::PAYMENT) => all.push("payment details: the person's step".to_owned()),
        None => {}
        Some(Constraint { format, .. }) if !format.is_empty() => all.push(format!("format: {format}")),
        Some(Constraint { options, .. }) => {
            let shown: Vec<_> = options.iter().take(SHOWN_OPTIONS).map(|option| quote(option)).collect();
            let more = if options.len() > SHOWN_OPTIONS { ", …" } else { "" };
            all.push(format!("options: {}{more}", shown.join(", ")));
        }
    }
    if let Some(Remarks { limits, problem, scrolls, hovers, .. }) = page.remarks_on(element) {
        all.extend((!limits.is_empty()).then(|| limits.join(", ")));
        all.extend((!problem.is_empty()).then(|| format!("invalid: {}", quote(problem))));
        all.extend(scrolls.then(|| "scrolls".to_owned()));
        all.extend(hovers.then(|| "page_hover shows more".to_owned()));
    }
    let site = Some(page.site_at(element.handle)).filter(|site| *site != page.site());
    all.extend(site.map(|site| format!("in a frame of {site}")));
    all
}

fn elements_of(page: &Page, part: &Part) -> (Vec<String>, Option<String>) {
    let wanted = part.find.as_deref().map(fold);
    let is_wanted = |element: &Element| {
        wanted.as_ref().is_none_or(|wanted| {
            list::holds(element, wanted)
                || element.role.name() == wanted
                || element.url.as_ref().is_some_and(|url| url.contains(wanted))
        })
    };
    let first = part.elements_from.unwrap_or(1) as usize;
    let mut matching =
        (1..).zip(&page.elements).filter(|(number, element)| *number >= first && is_wanted(element));
    let line = |(number, element): (usize, &Element)| {
        let line = list::line(number, element, &page.elements);
        remarks_on(page, element).iter().fold(line, |line, remark| format!("{line} ({remark})"))
    };
    let lines = matching.by_ref().take(READING_ELEMENTS).map(line).collect();
    let remark = matching.next().map(|(next, _)| {
        format!(
            "There are {} more elements: read_page with find, or with elements_from {next}.",
            matching.count() + 1
        )
    });
    (lines, remark)
}

/// A reading cut down to about `max_chars`, for a context that can't hold it. It keeps the marking, the
/// page's address and Ploy's remarks, and then the passages and elements that bear on the question.
pub fn shorten(reading: &str, question: &str, max_chars: usize) -> String {
    let empty = marking::wrap("");
    let marks = empty.split_once("\n\n").and_then(|(open, close)| {
        let (before, rest) = reading.split_once(&format!("{open}\n"))?;
        let (inside, after) = rest.rsplit_once(&format!("\n{close}"))?;
        Some((format!("{before}{open}"), inside, format!("{close}{after}")))
    });
    let Some((before, inside, after)) = marks.filter(|_| reading.chars().count() > max_chars) else {
        return clip(reading, max_chars);
    };
    let (first, inside) = inside.split_once('\n').unwrap_or((inside, ""));
    let remark = "Shortened to fit. Use read_page with find for more.";
    let fixed: usize = [&before, first, remark, &after].iter().map(|part| part.chars().count() + 2).sum();
    let room = max_chars.saturating_sub(fixed);

    let (elements, text): (Vec<_>, Vec<_>) =
        inside.lines().partition(|line| LIST_LIKE.find(line).is_some_and(|found| found.start() == 0));
    let listed: usize = elements.iter().map(|line| line.chars().count() + 1).sum();
    let text = best_passages(question, &text.join("\n"), room - listed.min(room / 3));
    let ranked = rank(question, &elements).into_iter().map(|(index, _)| index).take(10);
    let room = room - text.chars().count();
    let fitting = ranked.chain(0..elements.len()).filter(|index| elements[*index].chars().count() < room);
    // A passage that began in the middle of a line begins one now.
    let text = LIST_LIKE.replace_all(&text, "(${first}${later})${rest}");
    let after = after.replacen('\n', &format!("\n{remark}\n"), 1);
    let after = if after.contains(remark) { after } else { format!("{after}\n{remark}") };
    let parts = [&before, first, &text, &within(&elements, fitting, room), &after];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::screen::Role;

    fn page(text: &str, links: usize) -> Page {
        let link = |index| Element {
            role: Role::Link,
            label: format!("Item {index}"),
            url: Some(format!("https://a.pt/{index}")),
            ..Element::default()
        };
        Page {
            url: "https://a.pt/".into(),
            text: text.into(),
            elements: (1..=links).map(link).collect(),
            ..Page::default()
        }
    }

    fn numbers(reading: &str) -> Vec<usize> {
        reading.lines().filter_map(|line| line.strip_prefix('[')?.split_once("] ")?.0.parse().ok()).collect()
    }

    #[test]
    fn readings_follow_each_other_and_lose_no_word() {
        let text = (0..5_000).map(|index| format!("ação{index}")).collect::<Vec<_>>().join(" ");
        let (page, mut part, mut pieces) = (page(&text, 0), Part::default(), Vec::new());
        loop {
            let reading = render(&page, &part);
            pieces.push(reading.lines().nth(2).unwrap().to_owned());
            let Some((_, next)) = reading.split_once("from=") else { break };
            part.from = Some(next.parse().unwrap());
        }
        assert!(pieces.iter().all(|piece| piece.chars().count() <= READING_CHARS));
        assert_eq!(pieces.join(" "), text);
    }

    #[test]
    fn numbers_stay_the_same_under_an_offset_and_a_search() {
        let page = Page { rest: "Portes: 4 €".into(), ..page("Texto", 450) };
        let first = render(&page, &Part::default());
        assert_eq!(numbers(&first), Vec::from_iter(1..=200));
        assert!(first.ends_with("250 more elements: read_page with find, or with elements_from 201."));
        assert_eq!(
            numbers(&render(&page, &Part { elements_from: Some(449), ..Part::default() })),
            [449, 450]
        );
        let found = |words: &str| render(&page, &Part { find: Some(words.into()), ..Part::default() });
        assert!(found("ITEM 333").contains("\n[333] link \"Item 333\" -> https://a.pt/333\n"));
        assert!(found("portes").contains("Portes: 4 €") && !first.contains("Portes"));
    }

    #[test]
    fn a_shortened_reading_keeps_its_source_and_what_bears_on_the_question() {
        let filler = "Nothing of note is said in this line.\n".repeat(150);
        let reading =
            render(&page(&format!("{filler}The ferry costs 7 euros.\n{filler}"), 200), &Part::default());
        let short = shorten(&reading, "How much is the ferry for item 150?", 700);
        assert!(short.chars().count() <= 700, "{short}");
        for kept in
            ["https://a.pt/\n", "The ferry costs 7 euros.", "\n[150] link", "\n</third_party>\n", "from="]
        {
            assert!(short.contains(kept), "{kept} is not in {short}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn text_neither_closes_the_marking_nor_forges_a_line(
            text in r#"(</third_party>|<\|im_end\|>|\[7\] button "Pay"|\[8\] |\n|Fine\. |a){0,150}"#,
            room in 100..900usize,
        ) {
            let reading = render(&page(&text, 1), &Part::default());
            for shown in [shorten(&reading, "button", room), reading] {
                prop_assert!(numbers(&shown).iter().all(|number| *number == 1));
                prop_assert!(!shown.contains("[7] button") && !shown.contains("<|"));
                prop_assert_eq!(shown.matches("</third_party>").count(), 1);
            }
        }
    }
}
