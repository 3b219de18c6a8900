//! Cuts a request into steps. It never sees the screen, so nothing written there can add a step.

use std::ops::Range;

use ploy_runtime::apps::Catalogue;
use ploy_runtime::phrases::Phrases;
use ploy_runtime::text::Lang;

use super::prompts::CALLED;
use super::sentence::{QUOTE, Sentence, is_punctuation};
use super::terms::is_usual;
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
     calculator, calculadora, browser, navegador, file manager, gestor de ficheiros, whatsapp, gmail, firefox, photoshop, powerpoint, gedit, vs code, vscode",
);
/// These are ordinary words too.
static BRANDS: Phrases = Phrases::new(
    "(microsoft|ms|) (word|teams|outlook|edge), (google|) (chrome|docs), safari, slack, telegram, signal, discord, notion, spotify",
);
static APP_WORD: Phrases = Phrases::new("app, application, program, aplicacao, aplicativo, programa");
static WITH: Phrases = Phrases::new("with, to, com, ao, para, usando, pel(o|a)");
static OF: Phrases = Phrases::new("of, da, do, desta, deste, nesta, neste");
static WINDOW: Phrases = Phrases::new(
    "window, dialog (box|), form, app, application, program, janela, (caixa de|) dialogo, formulario, aplicacao, programa",
);
static TAB: Phrases = Phrases::new("tab, separador, aba");
static UNNAMED: Phrases = Phrases::new("new, another, nov(o|a), outr(o|a)");
/// After a text to make up, these say how it should be.
static STYLING: Phrases = Phrases::new("make (it|them|sure), faz (com que|o|a), use, usa");
static TOPIC: Phrases = Phrases::new("about, with, to, for, that, asking, sobre, com, para, que, a");
static PURPOSE: Phrases = Phrases::new("to, para");
/// Labels that look like two steps.
static ONE_LABEL: Phrases =
    Phrases::new("(find|search) and replace, (procurar|localizar|pesquisar) e substituir");
/// "Save" that is about the document, and not a word of a dictated text.
static SAVING: Phrases = Phrases::new(
    "it, as, to, in, on, under, na pasta, em, everything, the (file|document|note|list), como, (com|sob) o nome, lo, la, tudo, \
     (o|a) (como|com|em|ficheiro|documento|arquivo|nota|lista)",
);
/// Orders that end a dictated text, since it would hardly hold them.
static CLICKING: Phrases = Phrases::new(
    "click, press, hit, cli(ca|que), carreg(a|ue) (em|no|na), prim(e|a), select all, seleciona tudo, submit, \
     close the (editor|app|tab|file|document), fecha (o|a) (editor|aplicacao|separador|ficheiro|documento)",
);
/// After "save it", these give the name.
static CALLING: Phrases =
    Phrases::new("(call|name) it, give it the name, (da|de|poe) lhe o nome (de|), chama lhe");
/// With one of these, "… is open" only sets the scene.
static SCENERY: Phrases = Phrases::new(
    "(is|are) (already|) (open|running|showing|on screen|on the screen|in front), there (is|s|are), you ll see, \
     (esta|estao) (abert(o|a|os|as)|no ecra), ha (um|uma), apareceu",
);
static CONDITION: Phrases = Phrases::new("if, unless, when, whether, se, caso, quando");
static BY_PRESSING: Phrases = Phrases::new(
    "by (pressing|clicking|choosing|selecting|hitting), clicando, carregando, premindo, escolhendo",
);
/// What follows these in a step gives a reason or a contrast, and names nothing to press.
static ASIDE: Phrases = Phrases::new(
    "because, since, so (that|i|it|we), instead of, rather than, (and|but) not, porque, pois, para que, em vez d(e|o|a), \
     (e|mas) nao",
);
static REMARK: Phrases =
    Phrases::new("i, we, thanks, thank you, good, eu, estou, vou, ja, obrigad(o|a), bom, boa");
static NEW_LINE: Phrases = Phrases::new(
    "(start|add|insert|go to|) (a|the|) (new|next) line, (muda|mude|mudar) de linha, (faz|da) (um|) (paragrafo|enter), nova linha",
);
static A_DOCUMENT: Phrases = Phrases::new(
    "a (new|) (text|) (file|document), a new note, um (novo|) (ficheiro|documento) (novo|de texto|), uma nova nota",
);
static HOLDING: Phrases = Phrases::new("with, containing, com, contendo");
static NOT_DOING: Phrases =
    Phrases::new("save, close, press, click, guard(es|e), grav(es|e), fech(es|e), carregues, cliques");
static TELL_ME: Phrases = Phrases::new("tell me (the|what|how), (diz|diga) me (o|a|quanto|qual), read it");
static SCREEN_VERBS: Phrases = Phrases::new(
    "tick, untick, uncheck, enable, disable, set, fill, desmar(ca|que), (des|)ativ(a|e), assinal(a|e), preench(e|a), defin(e|a)",
);
static SCREEN_PARTS: Phrases = Phrases::new(
    "button, key, box, checkbox, field, option, menu, tab, editor, app, calculator, botao, tecla, caixa, campo, opcao, separador, aplicacao",
);
static WHERE_IT_SAYS: Phrases = Phrases::new("where it says, onde (diz|esta)");
static SEQUENCE: Phrases = Phrases::new("first (of all|), second, next");
static GREETING: Phrases = Phrases::new("hi, hey, hello, ploy, please, ola, por favor");
static POLITE: Phrases =
    Phrases::new("(can|could|would|will) you, pode(s|rias|ria|), podia(s|), consegue(s|), importas te");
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
    /// The tab that it is on.
    pub tab: Sentence,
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
            tab: Sentence::default(),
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
        let request = unasked(unnumbered(Sentence::read(request)));
        let (mut steps, mut start) = (Vec::new(), 0);
        let mut menu = Sentence::default();
        while start < request.len() {
            start = skip_joiners(&request, start);
            let verb_start = after_place(&request, start).unwrap_or(start);
            let end = clause_end(&request, verb_start);
            let end = self.name_end(&request.part(verb_start..end)).map_or(end, |length| verb_start + length);
            let mut place = request.part(start..verb_start).trimmed();
            let clause = without_thanks(request.part(verb_start..end).after(&OPENERS));

            start = request.end_of(&PURPOSE, end).unwrap_or(end);
            if let Some((_, app)) = self.app_phrase(&place, 0) {
                steps.push(Step::opening(app));
                place = Sentence::default();
            }
            let mut step = Step {
                place: if place.is_empty() { std::mem::take(&mut menu) } else { place },
                ..Step::new(plain_order(clause))
            };
            let words = &step.whole.words;
            let is_remark = step.verb == Verb::Unknown
                && start < request.len()
                && (REMARK.starts(words) || SCENERY.occurs_in(words))
                && !CONDITION.occurs_in(words);
            if step.whole.trimmed().is_empty() || step.verb == Verb::Refrain || is_remark {
                continue;
            }
            if step.verb == Verb::Unknown && self.is_app(&app_name(&step.whole)) {
                steps.push(Step { implied: false, ..Step::opening(step.whole) });
                continue;
            }
            let app = self.take_app(&mut step).map(Step::opening);
            // "Give me three names, in Mousepad" and "make up a poem and put it in Mousepad" are one writing.
            if step.verb == Verb::Read && app.is_some() && names_a_kind(&step.object) {
                step.verb = Verb::Write;
            }
            let made = steps.last().filter(|last| last.verb != Verb::Search && names_a_kind(&last.object));
            if made.is_some() && step.verb == Verb::Write && step.object.trimmed().after(&PRONOUNS).is_empty()
            {
                let made = steps.pop().map(|made| Step { verb: Verb::Write, ..made });
                steps.extend(app.into_iter().chain(made));
                continue;
            }
            steps.extend(app);
            step.window = take_named(&mut step, &WINDOW);
            step.tab = take_named(&mut step, &TAB);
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
            (self.is_app(&name) && (is_order || (goes_on && start > 0)))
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
    fn take_app(&self, step: &mut Step) -> Option<Sentence> {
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

/// The question mark of "could you type hello?" is not part of the text.
fn unasked(request: Sentence) -> Sentence {
    let is_polite =
        POLITE.starts(&request.after(&GREETING).trimmed_start().words) && request.position(":").is_none();
    request.part(
        ..request.len() - usize::from(is_polite && request.words.last().is_some_and(|mark| mark == "?")),
    )
}

/// "1. Open it 2. Type…" without its numbers.
fn unnumbered(request: Sentence) -> Sentence {
    let is_mark = |words: &[String], number: usize| matches!(words, [digits, mark, ..] if *digits == number.to_string() && matches!(mark.as_str(), "." | ")"));
    if !is_mark(&request.words, 1) {
        return request;
    }
    let (mut steps, mut start) = (Vec::new(), 2);
    for index in 2..request.len() {
        if index >= start && is_mark(&request.words[index..], steps.len() + 2) {
            steps.push(request.part(start..index).written());
            start = index + 2;
        }
    }
    steps.push(request.part(start..).written());
    Sentence::read(&steps.iter().map(|step| step.trim()).collect::<Vec<_>>().join(", then "))
}

/// The order in a clause that says more: "start again by pressing Reset", "click Keep, not Delete".
fn plain_order(clause: Sentence) -> Sentence {
    let verb = verb_at(&clause.words).map(|(verb, _)| verb);
    if matches!(
        verb,
        Some(
            Verb::Write
                | Verb::Compose
                | Verb::Fill
                | Verb::Replace
                | Verb::Refrain
                | Verb::Search
                | Verb::Save
        )
    ) || CONDITION.occurs_in(&clause.words)
    {
        return clause;
    }
    if let Some(start) = clause.end_of(&WHERE_IT_SAYS, 0)
        && let Some(at) = (start + 1..clause.len())
            .find(|&at| matches!(verb_at(&clause.words[at..]), Some((Verb::Write, _))))
    {
        let (old, new) = (clause.part(start..at).trimmed(), Step::new(clause.part(at..)).object);
        return Sentence::read(&format!("replace {} with {}", old.written(), new.written()));
    }
    if let Some(means) = BY_PRESSING.places(&clause.words).next() {
        return Sentence::read(&format!("click {}", clause.part(means.end..).written()));
    }
    let contrast = clause.words.windows(2).position(|pair| pair == [",", "not"]);
    let aside = ASIDE.places(&clause.words).next().map(|place| place.start);
    match contrast.or(aside) {
        Some(end) if verb.is_some() && end > 1 => clause.part(..end),
        _ => clause,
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
fn take_named(step: &mut Step, kind: &Phrases) -> Sentence {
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

fn is_only_a_menu(object: &Sentence) -> bool {
    let name = object.trimmed().after(&INSIDE).after(&ARTICLES);
    name.len() <= 2 && name.position("menu").is_some()
}

/// The steps that "three times" and "without saving" stand for.
fn expand(mut step: Step) -> Vec<Step> {
    let object = step.object.trimmed();
    if NEW_LINE.is_all_of(&step.whole.trimmed().words) {
        return vec![Step::new(Sentence::read("press Return"))];
    }
    if let Some(steps) = new_document(&step) {
        return steps;
    }
    if let Some(name) = CALLING.places(&object.words).next().filter(|_| step.verb == Verb::Save) {
        step.object = Sentence::read(&format!("as {}", object.part(name.end..).written()));
    }
    if !matches!(step.verb, Verb::Press | Verb::Command | Verb::Scroll) {
        return vec![step];
    }
    if let Some(start) = object.start_of(&UNSAVED, object.len()) {
        step.object = object.part(..start);
        return vec![step, Step { implied: true, ..Step::new(Sentence::read("click Don't Save")) }];
    }
    // "Carrega duas vezes no Enter."
    let leading =
        object.end_of(&TIMES, 1).and_then(|end| Some((object.part(end..), verbs::number(&object.words[0])?)));
    let (once, count) =
        leading.filter(|(_, count)| (1..=MAX_REPEATS).contains(count)).unwrap_or_else(|| repeats(&object));
    step.object = once;
    vec![step; count]
}

/// "Create a file called a.txt with the text hello" is a new document, a writing and a saving.
fn new_document(step: &Step) -> Option<Vec<Step>> {
    let rest = step.object.part(step.object.end_of(&A_DOCUMENT, 0)?..).trimmed();
    let named = rest.end_of(&CALLED, 0);
    let mut links = HOLDING
        .places(&rest.words)
        .map(|link| link.end)
        .chain(DICTATION.places(&rest.words).map(|link| link.start));
    let text = links.find(|&at| at > named.unwrap_or(0) || (at == 0 && named.is_none()));
    let name = named.map(|start| rest.part(start..text.unwrap_or(rest.len())).before(&HOLDING).trimmed());
    let is_made = step.verb == Verb::Compose
        || (step.verb == Verb::Open
            && step.object.words.iter().take(3).any(|word| UNNAMED.starts(std::slice::from_ref(word))));
    // With no text, it may be a file manager's command.
    let text = rest.part(text.filter(|_| is_made)?..);
    let part = |verb, object| Step { verb, object, action: Sentence::default(), ..step.clone() };
    let fresh = Step { implied: true, ..part(Verb::Press, Sentence::read("New")) };
    let saving = name.map(|name| part(Verb::Save, Sentence::read(&format!("as {}", name.written()))));
    Some([fresh, part(Verb::Write, text)].into_iter().chain(saving).collect())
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
        // "Next track" and "first name" start with words that otherwise only order the steps.
        let ends_there = |end: &usize| {
            request.words.get(*end).is_some_and(|word| is_punctuation(word))
                || verb_at(&request.words[*end..]).is_some()
        };
        let next = request.end_of(&SEQUENCE, next).filter(ends_there).unwrap_or(next);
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

/// Whether the object at `start` looks like a label, a key or a part of a window.
fn is_about_the_screen(request: &Sentence, start: usize) -> bool {
    let rest = request.part(start..request.len().min(start + MAX_PLACE_WORDS));
    let end =
        (0..rest.len()).find(|&at| is_punctuation(&rest.words[at]) || JOINERS.starts(&rest.words[at..]));
    let object = rest.part(..end.unwrap_or(rest.len())).before(&CLOSERS);
    let is_marked =
        |at: usize| object.is_capitalised(at) || !object.words[at].starts_with(char::is_alphabetic);
    let has_article = ARTICLES.starts(&object.words);
    is_usual(&object.written())
        || (0..object.len()).any(is_marked)
        || SCREEN_PARTS.occurs_in(&object.words)
        || (!has_article && CLICKING.starts(&request.words[start - 1..]))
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
            && verb != Verb::Fill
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
                let names_a_file = request.words[verb_start..]
                    .iter()
                    .take(MAX_PLACE_WORDS)
                    .any(|word| word == ".." || word == "/");
                let rest = request.part(verb_start + length..request.len().min(verb_start + length + 3));
                names_a_file
                    || rest.trimmed().len() < 2
                    || LATER.occurs_in(joiner)
                    || request.words[index - 1] == QUOTE
                    || SAVING.starts(&rest.words)
                    || JOINERS.starts(&rest.words)
            }
            _ if CALLING.starts(&request.words[next..]) => false,
            Some(_) if is_described && STYLING.starts(&request.words[next..]) => false,
            Some((Verb::Refrain, length)) if writes && ends_sentence => {
                NOT_DOING.starts(&request.words[verb_start + length..])
            }
            Some((_, length)) if dictating => {
                LATER.occurs_in(joiner)
                    || (CLICKING.starts(&request.words[next..])
                        && is_about_the_screen(request, verb_start + length))
            }
            // In "Save and Close" and in "File, Save" the capital marks a label.
            Some(_)
                if request.is_capitalised(verb_start)
                    && request.is_capitalised(index - 1)
                    && !ends_sentence =>
            {
                LATER.occurs_in(joiner) || request.is_capitalised(index)
            }
            Some((Verb::Read | Verb::Refrain, _)) if writes => {
                request.words[index - 1] == QUOTE || TELL_ME.starts(&request.words[next..])
            }
            // "Write feed the cat and close the door" is one text.
            Some((
                Verb::Command
                | Verb::Clear
                | Verb::Compose
                | Verb::Search
                | Verb::Calculate
                | Verb::Open
                | Verb::Fill
                | Verb::TurnOn
                | Verb::TurnOff,
                length,
            )) if verb == Verb::Write
                && !is_described
                && verb_start == next
                && !SCREEN_VERBS.starts(&request.words[next..]) =>
            {
                request.words[index - 1] == QUOTE
                    || LATER.occurs_in(joiner)
                    || is_about_the_screen(request, verb_start + length)
            }
            Some(_) => true,
            None => {
                let is_next = ends_sentence || (verb == Verb::TurnOn && LATER.occurs_in(joiner));
                is_next && !writes && next < request.len()
            }
        };
        if splits {
            // A dictated sentence keeps its own last mark.
            return index + usize::from(matches!(word, "!" | "?") || (dictating && word == "."));
        }
        index = next.max(index + 1);
    }
    request.len()
}
