//! Cuts a request into steps. It never sees the screen, so nothing written there can add a step.

use std::ops::Range;

use ploy_runtime::apps::Catalogue;
use ploy_runtime::phrases::Phrases;
use ploy_runtime::text::Lang;

use super::clauses::{after_place, clause_end, skip_joiners};
use super::plan_step::PlanStep;
use super::rewording::{expand, plain_order};
use super::sentence::{QUOTE, Sentence, is_punctuation};
use super::shared_words::{CONDITION, MAX_PLACE_WORDS, PURPOSE, UNNAMED, WHERE_TO_LOOK, WITH};
use super::tidying::{respelled, tidied, without_thanks};
use super::verbs::{ARTICLES, CLOSERS, DICTATION, INSIDE, JOINERS, OPENERS, PRONOUNS, Verb, verb_at};
use super::writing::names_a_kind;

const MAX_APP_NAME_WORDS: usize = 5;

/// What people call an app whether or not one has that name. The task machine offers alternatives.
static APP_KINDS: Phrases = Phrases::new(
    "(text|) editor, editor de texto, notepad, textedit, bloco de notas, spreadsheet, folha de calculo, excel, \
     calculator, calculadora, browser, navegador, file manager, gestor de ficheiros, whatsapp, gmail, firefox, photoshop, powerpoint, gedit, vs code, vscode",
);
/// These are ordinary words too.
static BRANDS: Phrases = Phrases::new(
    "(microsoft|ms|) (word|teams|outlook|edge), (google|) (chrome|docs), safari, slack, telegram, signal, discord, notion, spotify",
);
static APP_WORD: Phrases = Phrases::new("app, application, program, aplicacao, aplicativo, programa");
static OF: Phrases = Phrases::new("of, da, do, desta, deste, nesta, neste");
static WINDOW: Phrases = Phrases::new(
    "window, dialog (box|), form, app, application, program, janela, (caixa de|) dialogo, formulario, aplicacao, programa",
);
pub static IN_THE_MENUS: Phrases =
    Phrases::new("(in|on|from) the (menu bar|menubar|menus), na barra de menu(s|), nos menus");
static TAB: Phrases = Phrases::new("tab, separador, aba");
static TOPIC: Phrases = Phrases::new("about, with, to, for, that, asking, sobre, com, para, que, a");
static FETCHING: Phrases = Phrases::new("get, have, call up, load, me, d(o|a), chama, traz");
static SHOWING: Phrases = Phrases::new("show, turn on, mostr(a|e|ar), lig(a|ue|ar)");
static GOING: Phrases = Phrases::new("up, going, running, open, started, abert(o|a), a correr");
static USING: Phrases = Phrases::new("use, us(a|ar), utiliz(a|e|ar)");
/// With one of these, "… is open" only sets the scene.
static SCENERY: Phrases = Phrases::new(
    "(is|are) (already|) (open|running|showing|on screen|on the screen|in front), there (is|s|are), you ll see, \
     (esta|estao) (abert(o|a|os|as)|no ecra), ha (um|uma), apareceu",
);
static REMARK: Phrases =
    Phrases::new("i, we, thanks, thank you, good, eu, estou, vou, ja, obrigad(o|a), bom, boa");

pub struct Planner<'a> {
    pub catalogue: &'a Catalogue,
    pub lang: Lang,
}

impl Planner<'_> {
    pub fn plan(&self, request: &str) -> Vec<PlanStep> {
        let request = tidied(request);
        let (mut steps, mut start) = (Vec::<PlanStep>::new(), 0);
        let (mut menu, mut counted, mut since) = (Sentence::default(), 0, 0);
        loop {
            if steps.len() > counted {
                steps[counted..].iter_mut().for_each(|step| step.start = since);
                (counted, since) = (steps.len(), start);
            }
            if start >= request.len() {
                return steps;
            }
            start = skip_joiners(&request, request.skip(&IN_THE_MENUS, skip_joiners(&request, start)));
            let verb_start = after_place(&request, start).unwrap_or(start);
            let end = clause_end(&request, verb_start);
            let end = self.name_end(&request.part(verb_start..end)).map_or(end, |length| verb_start + length);
            let mut place = request.part(start..verb_start).trimmed();
            let clause = without_thanks(request.part(verb_start..end).after(&OPENERS));

            start = request.end_of(&PURPOSE, end).unwrap_or(end);
            // "Write a poem. In Mousepad."
            if let Some((_, app)) =
                self.app_phrase(&clause, 0).filter(|(end, _)| clause.part(*end..).trimmed().is_empty())
            {
                let is_late =
                    start >= request.trimmed().len() && steps.iter().all(|step| step.verb != Verb::Open);
                steps.insert(if is_late { 0 } else { steps.len() }, PlanStep::opening(app));
                continue;
            }
            if let Some((_, app)) = self.app_phrase(&place, 0) {
                steps.push(PlanStep::opening(app));
                place = Sentence::default();
            }
            let mut step = PlanStep {
                place: if place.is_empty() { std::mem::take(&mut menu) } else { place },
                ..PlanStep::new(plain_order(respelled(clause)))
            };
            let words = &step.whole.words;
            let is_remark = step.verb == Verb::Unknown
                && start < request.len()
                && (REMARK.starts(words) || SCENERY.occurs_in(words))
                && !CONDITION.occurs_in(words);
            // "Delete it. No, don't."
            if step.verb == Verb::Refrain
                && step.object.trimmed().is_empty()
                && start >= request.trimmed().len()
            {
                (counted, since) = (0, start);
                steps.clear();
            }
            // "Don't save" asks for nothing, unless a button says just that.
            if step.verb == Verb::Refrain {
                steps.push(PlanStep { object: step.whole.clone(), implied: true, ..step });
                continue;
            }
            let is_afterword = !steps.is_empty()
                && (CLOSERS.is_all_of(&step.whole.trimmed().words) || WHERE_TO_LOOK.starts(words));
            if step.whole.trimmed().is_empty() || is_remark || is_afterword {
                continue;
            }
            // "Get Mousepad going", "liga a calculadora".
            let named = step.object.trimmed().after(&FETCHING).before(&GOING);
            if (matches!(step.verb, Verb::Unknown | Verb::Open) || SHOWING.is_all_of(&step.action.words))
                && self.is_app(&app_name(&named))
            {
                let opening = PlanStep { verb: Verb::Open, object: named, ..step };
                // "What is 2 times 3? Use the calculator" says where only afterwards.
                let is_late = USING.starts(&opening.action.words)
                    && request.part(start..).after(&CLOSERS).trimmed().is_empty()
                    && steps.iter().all(|step: &PlanStep| step.verb != Verb::Open);
                steps.insert(if is_late { 0 } else { steps.len() }, opening);
                continue;
            }
            let app = self.take_app(&mut step).map(PlanStep::opening);
            // "Give me three names, in Mousepad" and "make up a poem and put it in Mousepad" are one writing.
            if step.verb == Verb::Read && app.is_some() && names_a_kind(&step.object) {
                step.verb = Verb::Write;
            }
            let made = steps.last().filter(|last| last.verb != Verb::Search && names_a_kind(&last.object));
            if made.is_some() && step.verb == Verb::Write && step.object.trimmed().after(&PRONOUNS).is_empty()
            {
                let made = steps.pop().map(|made| PlanStep { verb: Verb::Write, ..made });
                steps.extend(app.into_iter().chain(made));
                continue;
            }
            steps.extend(app);
            step.window = take_named(&mut step, &WINDOW);
            step.tab = take_named(&mut step, &TAB);
            // "Open the View menu and choose…" is one choice.
            let next = verb_at(&request.words[skip_joiners(&request, start)..]).map(|(verb, _)| verb);
            if matches!(step.verb, Verb::Open | Verb::Press | Verb::Unknown)
                && next.is_some_and(|verb| !matches!(verb, Verb::Write | Verb::Read))
                && is_only_a_menu(&step.object)
            {
                menu = step.object;
                continue;
            }
            steps.extend(expand(step));
        }
    }

    pub fn is_app(&self, name: &Sentence) -> bool {
        let text = name.text();
        APP_KINDS.is_all_of(&name.words)
            || (BRANDS.is_all_of(&name.words) && name.is_capitalised(0))
            || self.catalogue.mentions(&text, self.lang).iter().any(|mention| mention.span == (0..text.len()))
    }

    /// Where an app's name ends a step although no known verb or no joiner follows: "open Mousepad type hi",
    /// "open Paint and draw a cat", "Mousepad: type hi".
    fn name_end(&self, clause: &Sentence) -> Option<usize> {
        let start = match verb_at(&clause.words) {
            Some((Verb::Open, length)) => length,
            Some(_) => return None,
            None => 0,
        };
        (start + 1..clause.len().min(start + MAX_PLACE_WORDS)).rev().find(|&end| {
            let (name, rest) = (app_name(&clause.part(start..end)), clause.part(end..));
            let next = rest.after(&JOINERS).trimmed();
            let goes_on = JOINERS.starts(&rest.words)
                && !next.is_empty()
                && (!next.is_capitalised(0) || self.is_app(&app_name(&next)));
            let is_order = verb_at(&next.words).is_some() && !self.is_app(&app_name(&clause.part(start..)));
            (self.is_app(&name) && (is_order || (start > 0 && (goes_on || PURPOSE.starts(&rest.words)))))
                || (goes_on && start > 0 && name.len() == 1 && name.is_capitalised(0))
        })
    }

    /// "In the Calculator app" at `start`: where it ends, and the name.
    fn app_phrase(&self, words: &Sentence, start: usize) -> Option<(usize, Sentence)> {
        let inside = words.end_of(&INSIDE, start).or_else(|| words.end_of(&WITH, start))?;
        let first = words.skip(&APP_WORD, words.skip(&ARTICLES, inside));
        let mut ends = (first + 1..=words.len().min(first + MAX_APP_NAME_WORDS)).rev();
        let end = ends.find(|&end| self.is_app(&words.part(first..end)))?;
        Some((words.skip(&APP_WORD, end), words.part(first..end)))
    }

    /// Takes out an app that is named as the place to work, just after the verb or at the end.
    fn take_app(&self, step: &mut PlanStep) -> Option<Sentence> {
        let object = &step.object;
        let colon = object.position(":");
        let head = object.part(..colon.unwrap_or(object.len()));
        let unpunctuated =
            |end: usize| end - head.words[..end].iter().rev().take_while(|word| is_punctuation(word)).count();
        let thanked = unpunctuated(head.len());
        let last = unpunctuated(head.start_of(&CLOSERS, thanked).unwrap_or(thanked));
        let first = head.skip(&PRONOUNS, 0);
        let starts = (first..last.min(MAX_PLACE_WORDS)).chain(last.saturating_sub(MAX_PLACE_WORDS)..last);
        let is_framed = names_a_kind(&head) || head.position(QUOTE).is_some();
        let (range, app): (Range<usize>, _) = starts.into_iter().find_map(|start| {
            let of_app = || {
                Some((last, head.part(head.end_of(&OF, start)?.min(last)..last)))
                    .filter(|(_, name)| step.verb == Verb::Open && start > 0 && self.is_app(name))
            };
            let (end, app) = self.app_phrase(&head, start).or_else(of_app)?;
            // In "a note in Mousepad saying…" what follows shows where the name ends.
            let is_set_off =
                DICTATION.starts(&head.words[end..]) || (is_framed && TOPIC.starts(&head.words[end..]));
            (start == first || end == last || is_set_off)
                .then_some((start..if end == last { thanked.max(end) } else { end }, app))
        })?;
        step.object = object.without(range);
        Some(app)
    }
}

/// "In the Contacts window" or "na janela Contactos", at `start` and up to the end: the name.
fn named_phrase(words: &Sentence, start: usize, kind: &Phrases) -> Option<Sentence> {
    let name =
        words.part(words.end_of(&INSIDE, start).or_else(|| words.end_of(&OF, start))?..).after(&ARTICLES);
    let bare = name.after(kind).before(kind);
    let is_plain = !bare.words.iter().any(|word| word == "," || JOINERS.starts(std::slice::from_ref(word)));
    (bare.len() < name.len() && bare.len() <= 3 && is_plain && !UNNAMED.starts(&bare.words)).then_some(bare)
}

/// Takes out the window or the tab that a step names, before its verb or at its end.
fn take_named(step: &mut PlanStep, kind: &Phrases) -> Sentence {
    let object = step.object.trimmed();
    if let Some(name) = named_phrase(&step.place, 0, kind) {
        step.place = Sentence::default();
        return name;
    }
    let mut starts = (object.len().saturating_sub(MAX_PLACE_WORDS).max(1)..object.len()).rev();
    match starts.find_map(|start| Some((start, named_phrase(&object, start, kind)?))) {
        Some((start, name)) if object.position(":").is_none() && step.verb != Verb::Open => {
            step.object = object.part(..start);
            name
        }
        _ => Sentence::default(),
    }
}

pub fn app_name(object: &Sentence) -> Sentence {
    object.trimmed().after(&ARTICLES).after(&APP_WORD).before(&APP_WORD)
}

/// The name in "the Order window".
pub fn window_name(object: &Sentence) -> Option<Sentence> {
    let words = object.trimmed().after(&ARTICLES);
    Some(words.after(&WINDOW).before(&WINDOW)).filter(|name| name.len() < words.len())
}

fn is_only_a_menu(object: &Sentence) -> bool {
    let name = object.trimmed().after(&INSIDE).after(&ARTICLES);
    name.len() <= 2 && name.position("menu").is_some()
}
