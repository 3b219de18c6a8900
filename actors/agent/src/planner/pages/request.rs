//! Tells a request to work on a page from a question about the web, and what each of its steps does.

use ploy_runtime::apps::Catalogue;
use ploy_runtime::phrases::Phrases;
use ploy_runtime::web::{Kind, address};

use super::targets::kinds_in;
use crate::planner::plan::Planner;
use crate::planner::plan_step::PlanStep;
use crate::planner::sentence::{QUOTE, Sentence};
use crate::planner::task::Task;
use crate::planner::verbs::{JOINERS, OPENERS, Verb, verb_at};

/// The most words of an opening such as "do the following task:".
const MAX_PREAMBLE_WORDS: usize = 12;

/// What leads up to an address.
static LEAD_IN: Phrases = Phrases::new(
    "open (up|), go, visit, navigate, browse, load, at, on, in, to, from, the, this, (web|) (page|site), website, form, url, \
     abr(e|a|ir), vai, va, ir, visit(a|e|ar), aced(e|a|er), em, no, na, a, o, ao, para, de, est(e|a), pagina, sitio, formulario",
);
static TASK: Phrases =
    Phrases::new("task, following, this, these, steps, instruction(s|), tarefa, seguinte(s|), isto, passos");
static CHOOSING: Phrases = Phrases::new("choose, select, pick, escolh(e|a|er|as), sele(c|cc)ion(a|e|ar|es)");
static TICKING: Phrases = Phrases::new(
    "check, tick, mark, enable, (turn|switch) on, mar(ca|que|car), assinal(a|e|ar), a(t|ct)iv(a|e|ar)",
);
static SPEAKING: Phrases = Phrases::new("answer, say, respond(e|a|er)");
static FOCUSING: Phrases = Phrases::new("focus, follow, fo(ca|que|car), s(egue|iga|eguir)");
static EXPANDING: Phrases = Phrases::new("expand, unfold, expand(e|a|ir)");
static SEARCHING: Phrases = Phrases::new("search, pesquis(a|e|ar)");
static COPYING: Phrases = Phrases::new("copy, copi(a|e|ar)");
static PASTING: Phrases = Phrases::new("paste, col(a|e|ar)");
static BACK: Phrases = Phrases::new("go back, volt(a|e|ar) (atras|), retroced(e|a|er)");
/// These say where or how to look, and leave the doing to a later step.
static LOOKING: Phrases = Phrases::new(
    "find, look, locate, through, between, browse, explore, encontrar, procurar, percorr(e|a), entre, explor(a|e)",
);
static BROWSING: Phrases = Phrases::new("(switch|toggle) between, (alterna|muda) entre");
static FOR: Phrases = Phrases::new("for, para");
static PURPOSE: Phrases = Phrases::new("to, para");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PageVerb {
    Press,
    /// Turn an option on or off.
    Choose(bool),
    Enter,
    Search,
    Expand,
    Scroll,
    Back,
    /// It does nothing itself: it names a row or a text for a later step, or asks a question.
    Note,
    Unknown,
}

pub fn page_verb(step: &PlanStep) -> PageVerb {
    let words = &step.whole.words;
    match step.verb {
        _ if BACK.is_all_of(&step.whole.trimmed().words) => PageVerb::Back,
        _ if CHOOSING.starts(words) || TICKING.starts(words) => PageVerb::Choose(true),
        _ if BROWSING.starts(words) => PageVerb::Note,
        _ if PASTING.starts(words) => PageVerb::Enter,
        _ if SEARCHING.starts(words) => PageVerb::Search,
        _ if COPYING.starts(words) || SPEAKING.starts(words) => PageVerb::Note,
        Verb::Press | Verb::Command | Verb::Save => PageVerb::Press,
        Verb::TurnOff => PageVerb::Choose(false),
        Verb::Write | Verb::Fill => PageVerb::Enter,
        Verb::Scroll => PageVerb::Scroll,
        Verb::Search | Verb::Read | Verb::Calculate | Verb::Refrain => PageVerb::Note,
        _ if LOOKING.occurs_in(words) || FOR.starts(words) => PageVerb::Note,
        _ if EXPANDING.starts(words) => PageVerb::Expand,
        Verb::Open | Verb::Clear => PageVerb::Press,
        _ if FOCUSING.starts(words) => PageVerb::Press,
        _ => PageVerb::Unknown,
    }
}

/// Steps to do on the page at an address, or else on the one that is open.
pub struct PageRequest {
    pub address: Option<String>,
    pub steps: Vec<PlanStep>,
}

impl PageRequest {
    pub fn of(task: &Task) -> Option<Self> {
        let request = task.request;
        let found = address::written_in(request).into_iter().find(|(written, _)| {
            // A quoted address is a text to type.
            let before = request.split_once(written).map_or("", |(before, _)| before);
            written.contains("://") || !before.ends_with(['"', '“', '«'])
        });
        let is_open = task.prompt.page.as_ref().is_some_and(|page| page.kind == Kind::Html);
        let (before, after) = match &found {
            Some((written, _)) => request.split_once(written)?,
            None if is_open => ("", request),
            None => return None,
        };
        let (before, after) = (lead_in_off(Sentence::read(before)), preamble_off(Sentence::read(after)));
        let planner = Planner { catalogue: &Catalogue::default(), lang: task.lang };
        let plan = |words: &Sentence| {
            planner
                .plan(&words.written())
                .into_iter()
                .filter(|step| !step.implied)
                .map(undivided)
                .flat_map(means_and_end)
        };
        let steps: Vec<PlanStep> = plan(&preamble_off(before.clone())).chain(plan(&after)).collect();
        // "Search example.com for tea" is a question, and "open example.com and search for tea" is not.
        let is_opened = found.is_some() && before.is_empty();
        let acts = |step: &PlanStep| match page_verb(step) {
            PageVerb::Note | PageVerb::Unknown => false,
            PageVerb::Search => is_opened,
            PageVerb::Press if step.verb == Verb::Open => names_a_control(step),
            PageVerb::Choose(_) if TICKING.starts(&step.whole.words) => names_a_control(step),
            PageVerb::Enter => names_a_control(step) || step.verb == Verb::Fill || is_opened,
            _ => true,
        };
        steps.iter().any(acts).then(|| Self { address: found.map(|(_, url)| url.into()), steps })
    }
}

fn names_a_control(step: &PlanStep) -> bool {
    !kinds_in(&step.whole).is_empty() || step.whole.position(QUOTE).is_some()
}

/// On a page, a dialog or a tab that a step names is part of what it says of its control.
fn undivided(step: PlanStep) -> PlanStep {
    match step.window.is_empty() && step.tab.is_empty() {
        true => step,
        false => PlanStep { place: step.place, ..PlanStep::new(step.whole) },
    }
}

/// "Use the field to enter…" is one step, whose place is the field.
fn means_and_end(step: PlanStep) -> Option<PlanStep> {
    let is_means = step.verb == Verb::Open
        && step.action.words.first().is_some_and(|verb| verb.starts_with("us") || verb.starts_with("util"));
    let purpose =
        PURPOSE.places(&step.object.words).find(|place| verb_at(&step.object.words[place.end..]).is_some());
    match purpose.filter(|_| is_means) {
        Some(place) => Some(PlanStep {
            place: step.object.part(..place.start),
            ..PlanStep::new(step.object.part(place.end..))
        }),
        None => (!is_means).then_some(step),
    }
}

fn lead_in_off(mut words: Sentence) -> Sentence {
    loop {
        let shorter = words.trimmed().before(&LEAD_IN).before(&OPENERS).before(&JOINERS);
        if shorter.len() == words.len() {
            return words;
        }
        words = shorter;
    }
}

/// Takes off "and do this task:", and any quotation marks around the task.
fn preamble_off(words: Sentence) -> Sentence {
    let words = words.trimmed_start();
    let is_preamble = |colon: &usize| {
        let opening = &words.words[..*colon];
        *colon <= MAX_PREAMBLE_WORDS
            && TASK.occurs_in(opening)
            && !matches!(
                verb_at(words.after(&JOINERS).words.as_slice()),
                Some((Verb::Write | Verb::Press, _))
            )
    };
    let Some(colon) = words.position(":").filter(is_preamble) else { return words };
    let task = words.part(colon + 1..).trimmed_start().written();
    let bare = task
        .strip_prefix(['"', '“', '«'])
        .and_then(|rest| rest.trim_end_matches('.').strip_suffix(['"', '”', '»']));
    Sentence::read(bare.unwrap_or(&task))
}
