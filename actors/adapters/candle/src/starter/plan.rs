//! Cuts a request into steps. It never sees the screen, so nothing written there can add a step.

use std::ops::Range;

use ploy_runtime::apps::Catalogue;
use ploy_runtime::phrases::Phrases;
use ploy_runtime::text::Lang;

use super::sentence::{QUOTE, Sentence, is_punctuation};
use super::verbs::{
    self, ARTICLES, CLOSERS, DICTATION, INSIDE, JOINERS, LATER, OPENERS, PRONOUNS, Verb, verb_at,
};
use super::writing::names_a_kind;

const MAX_APP_NAME_WORDS: usize = 5;
const MAX_PLACE_WORDS: usize = 8;
const MAX_REPEATS: usize = 20;

/// What people call an app whether or not one has that name. The task machine offers alternatives.
static APP_KINDS: Phrases = Phrases::new(
    "(text|) editor, editor de texto, notepad, textedit, bloco de notas, spreadsheet, folha de calculo, excel, \
     calculator, calculadora, browser, navegador, file manager, gestor de ficheiros",
);
static APP_WORD: Phrases = Phrases::new("app, application, program, aplicacao, aplicativo, programa");
static WITH: Phrases = Phrases::new("with, to, com, ao, para, usando");
static OF: Phrases = Phrases::new("of, da, do, desta, deste, nesta, neste");
static WINDOW: Phrases = Phrases::new("window, dialog (box|), form, janela, (caixa de|) dialogo, formulario");
/// After a text to make up, these say how it should be.
static STYLING: Phrases = Phrases::new("make (it|them|sure), faz (com que|o|a), use, usa");
static PURPOSE: Phrases = Phrases::new("to, para");
/// Labels that look like two steps.
static ONE_LABEL: Phrases =
    Phrases::new("(find|search) and replace, (procurar|localizar|pesquisar) e substituir");
/// "Save" that is about the document, and not a word of a dictated text.
static SAVING: Phrases = Phrases::new(
    "it, as, to, under, everything, the (file|document|note|list), como, (com|sob) o nome, lo, la, tudo, \
     (o|a) (como|com|em|ficheiro|documento|arquivo|nota|lista)",
);
static CLICKING: Phrases = Phrases::new("click, press, hit, cli(ca|que), carreg(a|ue) (em|no|na), prim(e|a)");
static REMARK: Phrases =
    Phrases::new("i, we, thanks, thank you, good, eu, estou, vou, ja, obrigad(o|a), bom, boa");
static TIMES: Phrases = Phrases::new("times, vezes");
static UNSAVED: Phrases = Phrases::new("without saving (it|changes|), sem (o|a|) (guardar|gravar|salvar)");

#[derive(Clone, Debug)]
pub struct Step {
    pub verb: Verb,
    /// The step in the person's words.
    pub whole: Sentence,
    /// The verb as it was written.
    pub action: Sentence,
    /// What follows the verb, less the app.
    pub object: Sentence,
    /// Where to do it, when that came first: "in the Name field".
    pub place: Sentence,
    /// What it calls its window.
    pub window: Sentence,
    /// It is only implied, and is passed over if there is nothing to do.
    pub implied: bool,
}

impl Step {
    pub fn new(whole: Sentence) -> Self {
        let (verb, length) = verb_at(&whole.words).unwrap_or((Verb::Unknown, 0));
        let enclitic = whole.is_attached(length) && whole.words[length].starts_with(char::is_alphabetic);
        let object = whole.part(length + usize::from(length > 0 && enclitic)..);
        Self {
            verb,
            action: whole.part(..length),
            object,
            place: Sentence::default(),
            window: Sentence::default(),
            implied: false,
            whole,
        }
    }

    fn opening(app: Sentence) -> Self {
        Self { verb: Verb::Open, object: app.clone(), implied: true, ..Self::new(app) }
    }
}

pub struct Planner<'a> {
    pub catalogue: &'a Catalogue,
    pub lang: Lang,
}

impl Planner<'_> {
    pub fn plan(&self, request: &str) -> Vec<Step> {
        let request = Sentence::read(request);
        let (mut steps, mut start) = (Vec::new(), 0);
        let mut menu = Sentence::default();
        while start < request.len() {
            start = skip_joiners(&request, start);
            let verb_start = after_place(&request, start).unwrap_or(start);
            let end = clause_end(&request, verb_start);
            let mut place = request.part(start..verb_start).trimmed();
            let clause = without_thanks(request.part(verb_start..end).after(&OPENERS));

            start = request.end_of(&PURPOSE, end).unwrap_or(end);
            if let Some((_, app)) = self.app_phrase(&place, 0) {
                steps.push(Step::opening(app));
                place = Sentence::default();
            }
            let mut step = Step {
                place: if place.is_empty() { std::mem::take(&mut menu) } else { place },
                ..Step::new(clause)
            };
            let is_remark =
                step.verb == Verb::Unknown && REMARK.starts(&step.whole.words) && start < request.len();
            if step.whole.trimmed().is_empty() || step.verb == Verb::Refrain || is_remark {
                continue;
            }
            steps.extend(self.take_app(&mut step).map(Step::opening));
            take_window(&mut step);
            // "Open the View menu and choose…" is one choice.
            let next = verb_at(&request.words[skip_joiners(&request, start)..]).map(|(verb, _)| verb);
            if matches!(step.verb, Verb::Open | Verb::Press)
                && next.is_some_and(|verb| !matches!(verb, Verb::Write | Verb::Read))
                && is_only_a_menu(&step.object)
            {
                menu = step.object;
                continue;
            }
            steps.extend(expand(step));
        }
        steps
    }

    pub fn is_app(&self, name: &Sentence) -> bool {
        let text = name.text();
        APP_KINDS.is_all_of(&name.words)
            || self.catalogue.mentions(&text, self.lang).iter().any(|mention| mention.span == (0..text.len()))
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
    fn take_app(&self, step: &mut Step) -> Option<Sentence> {
        let object = &step.object;
        let colon = object.position(":");
        let head = object.part(..colon.unwrap_or(object.len()));
        let last = head.len() - head.words.iter().rev().take_while(|word| is_punctuation(word)).count();
        let first = head.skip(&PRONOUNS, 0);
        let starts = [first].into_iter().chain(last.saturating_sub(MAX_PLACE_WORDS)..last);
        let (range, app): (Range<usize>, _) = starts.into_iter().find_map(|start| {
            let (end, app) = self.app_phrase(&head, start)?;
            (start == first || end == last).then_some((start..end, app))
        })?;
        step.object = object.without(range);
        Some(app)
    }
}

/// A closing "please" goes, unless it may be part of a text to write.
fn without_thanks(clause: Sentence) -> Sentence {
    let bare = clause.trimmed();
    let Some(start) = bare.start_of(&CLOSERS, bare.len()).filter(|&start| start > 0) else { return clause };
    let writes = matches!(verb_at(&bare.words), Some((Verb::Write, _)))
        && !names_a_kind(&Step::new(bare.clone()).object);
    let kept = bare.part(..start);
    let is_apart = kept.trimmed().words.last().is_some_and(|word| word == QUOTE)
        || (bare.words[start - 1] == "," && bare.position(":").is_none());
    if (writes || DICTATION.occurs_in(&kept.words)) && !is_apart { clause } else { kept.trimmed() }
}

/// "In the Contacts window" or "na janela Contactos", at `start` and up to the end: the window's name.
fn window_phrase(words: &Sentence, start: usize) -> Option<Sentence> {
    let name =
        words.part(words.end_of(&INSIDE, start).or_else(|| words.end_of(&OF, start))?..).after(&ARTICLES);
    let bare = name.after(&WINDOW).before(&WINDOW);
    let is_plain = !bare.words.iter().any(|word| word == "," || JOINERS.starts(std::slice::from_ref(word)));
    (bare.len() < name.len() && bare.len() <= 3 && is_plain).then_some(bare)
}

fn take_window(step: &mut Step) {
    let object = step.object.trimmed();
    if let Some(name) = window_phrase(&step.place, 0) {
        (step.window, step.place) = (name, Sentence::default());
    } else if object.position(":").is_none() && step.verb != Verb::Open {
        let mut starts = (object.len().saturating_sub(MAX_PLACE_WORDS).max(1)..object.len()).rev();
        if let Some((start, name)) = starts.find_map(|start| Some((start, window_phrase(&object, start)?))) {
            (step.window, step.object) = (name, object.part(..start));
        }
    }
}

pub fn app_name(object: &Sentence) -> Sentence {
    object.trimmed().after(&ARTICLES).after(&APP_WORD).before(&APP_WORD)
}

fn is_only_a_menu(object: &Sentence) -> bool {
    let name = object.trimmed().after(&INSIDE).after(&ARTICLES);
    name.len() <= 2 && name.position("menu").is_some()
}

/// The steps that "three times" and "without saving" stand for.
fn expand(mut step: Step) -> Vec<Step> {
    let object = step.object.trimmed();
    if !matches!(step.verb, Verb::Press | Verb::Command | Verb::Scroll) {
        return vec![step];
    }
    if let Some(start) = object.start_of(&UNSAVED, object.len()) {
        step.object = object.part(..start);
        return vec![step, Step { implied: true, ..Step::new(Sentence::read("click Don't Save")) }];
    }
    let (once, count) = repeats(&object);
    step.object = once;
    vec![step; count]
}

/// The words before a closing "three times", and that number.
pub fn repeats(words: &Sentence) -> (Sentence, usize) {
    let counted = words.start_of(&TIMES, words.len()).and_then(|times| times.checked_sub(1));
    match counted.and_then(|at| Some((at, verbs::number(&words.words[at])?))) {
        Some((at, count @ 1..=MAX_REPEATS)) => (words.part(..at), count),
        _ if words.words.last().is_some_and(|word| word == "twice") => (words.part(..words.len() - 1), 2),
        _ => (words.clone(), 1),
    }
}

fn skip_joiners(request: &Sentence, mut index: usize) -> usize {
    loop {
        let next = request.skip(&OPENERS, request.skip(&JOINERS, index));
        let next = next + usize::from(request.words.get(next).is_some_and(|word| is_punctuation(word)));
        if next == index {
            return index;
        }
        index = next;
    }
}

/// Where the verb is, in a clause that starts with a place: "in the Name field, type…".
fn after_place(request: &Sentence, start: usize) -> Option<usize> {
    let first = request.end_of(&INSIDE, start).or_else(|| request.end_of(&WITH, start))?;
    let reach = first + 1..request.len().min(first + MAX_PLACE_WORDS);
    let is_verb = |index: usize| verb_at(&request.words[index..]).is_some();
    let mut commas = reach.clone().filter(|&index| matches!(request.words[index].as_str(), "," | ":"));
    let after_comma = commas.next().map(|comma| skip_joiners(request, comma)).filter(|&index| is_verb(index));
    // "Do" is also Portuguese for "of the".
    after_comma.or_else(|| {
        reach
            .into_iter()
            .find(|&index| is_verb(index) && !request.is_capitalised(index) && request.words[index] != "do")
    })
}

fn clause_end(request: &Sentence, start: usize) -> usize {
    let (verb, length) = verb_at(&request.words[start..]).unwrap_or((Verb::Unknown, 1));
    let writes = matches!(verb, Verb::Write | Verb::Compose | Verb::Fill | Verb::Replace);
    let head = request.len().min(start + length);
    let is_described = writes && names_a_kind(&request.part(head..request.len().min(head + MAX_PLACE_WORDS)));
    let (mut dictating, mut index) = (false, start + length);
    while index < request.len() {
        let word = request.words[index].as_str();
        if let Some(end) = request.end_of(&ONE_LABEL, index) {
            index = end;
            continue;
        }
        dictating = writes
            && word != QUOTE
            && (dictating || word == ":" || DICTATION.starts(&request.words[index..]));
        let purpose = request.end_of(&PURPOSE, index).filter(|_| verb == Verb::Open);
        if purpose.is_some_and(|next| verb_at(&request.words[next..]).is_some()) {
            return index;
        }
        if word == ":" || !(is_punctuation(word) || JOINERS.starts(&request.words[index..])) {
            index += 1;
            continue;
        }
        let next = skip_joiners(request, index);
        let joiner = &request.words[index..next];
        let ends_sentence = joiner.iter().any(|word| matches!(word.as_str(), "." | "!" | "?" | "\n"));
        let verb_start = after_place(request, next).unwrap_or(next);
        let splits = match verb_at(&request.words[verb_start..]) {
            Some((Verb::Save, length)) if writes => {
                let rest = request.part(verb_start + length..request.len().min(verb_start + length + 3));
                rest.trimmed().len() < 2 || SAVING.starts(&rest.words) || JOINERS.starts(&rest.words)
            }
            Some(_) if is_described && STYLING.starts(&request.words[next..]) => false,
            Some(_) if dictating => LATER.occurs_in(joiner) || CLICKING.starts(&request.words[next..]),
            // In "Save and Close" and in "File, Save" the capital marks a label.
            Some(_)
                if request.is_capitalised(verb_start)
                    && request.is_capitalised(index - 1)
                    && !ends_sentence =>
            {
                LATER.occurs_in(joiner) || request.is_capitalised(index)
            }
            Some((Verb::Read | Verb::Refrain, _)) if writes => request.words[index - 1] == QUOTE,
            Some(_) => true,
            None => ends_sentence && !writes && next < request.len(),
        };
        if splits {
            // A dictated sentence keeps its own last mark.
            return index + usize::from(matches!(word, "!" | "?") || (dictating && word == "."));
        }
        index = next.max(index + 1);
    }
    request.len()
}
