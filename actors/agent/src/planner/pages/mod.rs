//! Works through a plan on a page of Ploy's browser: clicking, choosing and entering text.
//!
//! As on the desktop, the steps come from the request alone. A page can give a step its text, when the
//! step says to copy it from there, but it can never add a step.

mod choosing;
mod dates;
mod entering;
mod examples;
mod request;
mod targets;
#[cfg(test)]
mod tests;
mod values;

use ploy_ports::{Completion, CompletionError};
use ploy_runtime::action::Direction;
use ploy_runtime::event::Outcome;
use ploy_runtime::model::{Exchange, Utterance};
use ploy_runtime::screen::{Flags, Handle};
use ploy_runtime::text;
use ploy_runtime::text::Text;
use ploy_runtime::tools::{Call, OpenPage, PageClick, PageScroll, ReadPage};
use ploy_runtime::web::{Kind, Page, best_passages};
use serde::{Deserialize, Serialize};
use serde_json::json;

use self::request::{PageRequest, PageVerb, page_verb};
use super::desktop::{Move, admission, failure, not_understood};
use super::plan_step::PlanStep;
use super::task::{Task, plan_entry, planned};
use super::terms::{meaningful_terms, shared};

/// How much of a site's results is quoted.
const FOUND_CHARS: usize = 600;

pub enum Worked {
    Said(Utterance),
    /// There are no steps, or no more, and this is left to look up.
    Question(String),
}

/// One part of one step, and all that is known when it comes up.
struct StepOnPage<'a> {
    task: &'a Task<'a>,
    page: &'a Page,
    step: &'a PlanStep,
    /// The steps before it, which may say where to look or what "it" is.
    earlier: &'a [PlanStep],
    part: usize,
    /// What was already clicked for this very part, to bring its control up.
    tried: &'a [Handle],
}

fn absent() -> Move {
    Move::Miss(text!("I found nothing on this page for that.", "Não encontrei nada para isso nesta página."))
}

impl StepOnPage<'_> {
    fn decide(&self, model: &mut dyn Completion) -> Result<Move, CompletionError> {
        Ok(match page_verb(self.step) {
            PageVerb::Press => self.press(),
            PageVerb::Choose(wanted) => self.choose(wanted, model)?,
            PageVerb::Enter => self.enter(model)?,
            PageVerb::Search => self.search(model)?,
            PageVerb::Expand => self.expand(),
            PageVerb::Scroll => self.scroll(),
            PageVerb::Back => Move::Last(Call::PageBack),
            PageVerb::Note => Move::Done,
            PageVerb::Unknown => Move::Miss(not_understood()),
        })
    }

    fn scroll(&self) -> Move {
        let said = meaningful_terms(&self.step.object.written());
        let is_up = shared(&said, &meaningful_terms("up, top, cima, topo")) > 0;
        Move::Last(Call::PageScroll(PageScroll {
            direction: if is_up { Direction::Up } else { Direction::Down },
        }))
    }

    fn click(&self, number: u32) -> Move {
        let element = self.element(number);
        let name = targets::name_of(element);
        match element.is(Flags::DISABLED) {
            true => Move::Miss(text!("“{name}” is disabled.", "«{name}» está desativado.")),
            false => Move::Last(Call::PageClick(PageClick { element: number })),
        }
    }
}

/// Where in the plan a call leaves off, recorded beside it so that a resumed task needs only its record.
#[derive(Clone, Copy, Default, Deserialize, Serialize)]
struct Bookmark {
    /// The step that it was made for.
    step: usize,
    /// The step and the part that come next.
    next: (usize, usize),
    /// What it clicked only to bring something up. Numbers change as the page does, and handles don't.
    opened: Option<Handle>,
}

impl Bookmark {
    const ENTRY: &str = "plan";

    fn of(exchange: &Exchange) -> Option<Self> {
        plan_entry(exchange, Self::ENTRY)
    }

    fn on(self, call: &Call) -> Worked {
        Worked::Said(planned(call, &json!({ Self::ENTRY: self })))
    }
}

pub fn reply(task: &Task, model: &mut dyn Completion) -> Result<Worked, CompletionError> {
    let Some(PageRequest { address, steps }) = &PageRequest::of(task) else {
        return Ok(Worked::Question(task.request.to_owned()));
    };
    let say = |text: Text| Ok(Worked::Said(task.answer(&text)));
    let calls: Vec<_> = task.calls.iter().filter_map(|call| Some((*call, Bookmark::of(call)?))).collect();
    let Some((last, Bookmark { step, next, .. })) = calls.last().copied() else {
        let look = Call::ReadPage(ReadPage::default());
        return Ok(
            Bookmark::default().on(&address.clone().map_or(look, |url| Call::OpenPage(OpenPage { url })))
        );
    };
    let page = match (task.prompt.page.as_deref().filter(|page| page.kind == Kind::Html), last.outcome) {
        (Some(page), Outcome::Done) => page,
        _ if calls.len() == 1 => {
            return say(text!(
                "I couldn't open that as a web page, so I did nothing.",
                "Não consegui abrir isso como página da web, por isso não fiz nada."
            ));
        }
        (None, Outcome::Done) => &Page::default(),
        _ => return say(admission(steps.get(step), &failure(last))),
    };
    let (mut index, mut part) = next;
    while let Some(step) = steps.get(index) {
        let here = calls.iter().rev().take_while(|(_, mark)| mark.next == (index, part));
        let tried: Vec<Handle> = here.filter_map(|(_, mark)| mark.opened).collect();
        let scene = StepOnPage { task, page, step, earlier: &steps[..index], part, tried: &tried };
        let mark = |next, opened| Bookmark { step: index, next, opened };
        match scene.decide(model)? {
            Move::Last(call) => return Ok(mark((index + 1, 0), None).on(&call)),
            Move::More(call) => return Ok(mark((index, part + 1), None).on(&call)),
            Move::First(call @ Call::PageClick(PageClick { element })) => {
                return Ok(mark((index, part), Some(scene.element(element).handle)).on(&call));
            }
            Move::First(call) => return Ok(mark((index, part), None).on(&call)),
            Move::Skip => part += 1,
            Move::Done => (index, part) = (index + 1, 0),
            Move::Miss(reason) => return say(admission(Some(step), &reason)),
        }
    }
    let address = &page.url;
    match steps.last().map(|last| (page_verb(last), last)) {
        Some((PageVerb::Search, last)) if calls.len() > 1 => {
            let found = best_passages(&last.object.written(), &page.text, FOUND_CHARS);
            say(text!(
                "I searched the site, and it shows:\n\n{found}\n\nSource: {address}",
                "Pesquisei no site, que mostra:\n\n{found}\n\nFonte: {address}"
            ))
        }
        Some((PageVerb::Note | PageVerb::Search, last)) => {
            Ok(Worked::Question(format!("{address} {}", last.whole.written())))
        }
        _ => say(text!(
            "I carried out the steps that you asked for, and ended on {address}",
            "Fiz os passos que pediste, e terminei em {address}"
        )),
    }
}
