//! Finds where one step of a request ends and the next begins, without cutting a dictated text.

use ploy_runtime::phrases::Phrases;

use super::fields::NUMBER_SIGN;
use super::sentence::{QUOTE, Sentence, is_punctuation};
use super::shared_words::{
    AFTER_SOMETHING, AT_THE_END, CALLING, INSTEAD, MAX_PLACE_WORDS, PURPOSE, TYPING, WHERE_TO_LOOK, WITH,
};
use super::terms::is_usual;
use super::verbs::{ARTICLES, CLOSERS, DICTATION, INSIDE, JOINERS, LATER, OPENERS, Verb, verb_at};
use super::writing::names_a_kind;

/// After a text to make up, these say how it should be.
static STYLING: Phrases = Phrases::new("make (it|them|sure), faz (com que|o|a), use, usa");
/// Labels that look like two steps.
static ONE_LABEL: Phrases =
    Phrases::new("(find|search) and replace, (procurar|localizar|pesquisar) e substituir");
/// "Save" that is about the document, and not a word of a dictated text.
static SAVING: Phrases = Phrases::new(
    "it, as, to, in, on, under, na pasta, em, the (file|document|note|list), como, (com|sob) o nome, lo, la, \
     everything (as|to|and|please), tudo (como|com|na pasta|e|por), \
     (o|a) (como|com|em|ficheiro|documento|arquivo|nota|lista)",
);
/// Orders that end a dictated text, since it would hardly hold them.
static CLICKING: Phrases = Phrases::new(
    "click, press, hit, cli(ca|que), carreg(a|ue) (em|no|na), prim(e|a), select all, seleciona tudo, submit, \
     close the (editor|app|tab|file|document), fecha (o|a) (editor|aplicacao|separador|ficheiro|documento)",
);
static NOT_DOING: Phrases =
    Phrases::new("save, close, press, click, guard(es|e), grav(es|e), fech(es|e), carregues, cliques");
static TELL_ME: Phrases = Phrases::new("tell me (the|what|how), (diz|diga) me (o|a|quanto|qual), read it");
static SCREEN_VERBS: Phrases = Phrases::new(
    "tick, untick, uncheck, enable, disable, set, fill, desmar(ca|que), (des|)ativ(a|e), assinal(a|e), preench(e|a), defin(e|a)",
);
static SCREEN_PARTS: Phrases = Phrases::new(
    "button, key, box, checkbox, field, option, menu, tab, editor, app, calculator, botao, tecla, caixa, campo, opcao, separador, aplicacao",
);
static SPARED: Phrases = Phrases::new("money, time, water, energy, lives, dinheiro, segredo");
static BETWEEN: Phrases = Phrases::new("between, entre");
static SHORTENED: Phrases = Phrases::new("mr, mrs, ms, dr, dra, prof, st, sr, sra, eng, av");
static AGREEING: Phrases = Phrases::new("ok, good, great, boa, certo, pronto");
static SEQUENCE: Phrases = Phrases::new("first (of all|), second, next");

pub fn skip_joiners(request: &Sentence, mut index: usize) -> usize {
    loop {
        let next = request.skip(&OPENERS, request.skip(&JOINERS, index));
        if let Some(time) = (index..next).find(|&at| AFTER_SOMETHING.starts(&request.words[at..])) {
            return time;
        }
        // "Next track" and "first name" start with words that otherwise only order the steps.
        let ends_there = |end: &usize| {
            request.words.get(*end).is_some_and(|word| is_punctuation(word))
                || verb_at(&request.words[*end..]).is_some()
        };
        let next = request.end_of(&SEQUENCE, next).filter(ends_there).unwrap_or(next);
        // "OK save it", unlike "then OK".
        let next = request
            .end_of(&AGREEING, next)
            .filter(|&end| verb_at(&request.part(end..).trimmed_start().after(&OPENERS).words).is_some())
            .unwrap_or(next);
        let next = next + usize::from(request.words.get(next).is_some_and(|word| is_punctuation(word)));
        if next == index {
            return index;
        }
        index = next;
    }
}

/// Where the verb is, in a clause that starts with a place: "in the Name field, type…".
pub fn after_place(request: &Sentence, start: usize) -> Option<usize> {
    let below = request.end_of(&AT_THE_END, start).map(|end| end - 1);
    let first =
        [&INSIDE, &WITH, &INSTEAD].into_iter().find_map(|link| request.end_of(link, start)).or(below)?;
    // The "no" of "no need to" is not Portuguese for "in the".
    if matches!(verb_at(&request.words[start..]), Some((Verb::Refrain, _))) {
        return None;
    }
    let reach = first + 1..request.len().min(first + MAX_PLACE_WORDS);
    let is_verb = |index: usize| verb_at(&request.words[index..]).is_some();
    let mut commas = reach.clone().filter(|&index| matches!(request.words[index].as_str(), "," | ":"));
    let after_comma = commas.next().map(|comma| skip_joiners(request, comma)).filter(|&index| is_verb(index));
    // "Do" is also Portuguese for "of the".
    after_comma.or_else(|| {
        reach
            .into_iter()
            .find(|&index| is_verb(index) && !request.is_capitalised(index) && request.words[index] != "do")
            // In "under delivery note write…" the first of two verbs ends a label.
            .map(|index| {
                index
                    + usize::from(
                        TYPING.starts(&request.words[index + 1..]) && !TYPING.starts(&request.words[index..]),
                    )
            })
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

/// Whether the word is the full stop of "Dr. Lee", "Ursula K. Le Guin" or "no. 7".
fn is_abbreviating(request: &Sentence, index: usize) -> bool {
    let is_initial = |at: usize| at > 0 && request.words[at].len() == 1 && request.is_capitalised(at - 1);
    let is_numbering = request
        .end_of(&NUMBER_SIGN, index - 1)
        .is_some_and(|end| request.words.get(end).is_some_and(|number| number.starts_with(char::is_numeric)));
    is_numbering
        || request.words[index] == "."
            && request.is_capitalised(index - 1)
            && (is_initial(index - 1) || SHORTENED.starts(&request.words[index - 1..]))
            && verb_at(&request.words[index + 1..]).is_none_or(|(verb, _)| verb == Verb::Read)
            && index + 1 < request.len()
}

pub fn clause_end(request: &Sentence, start: usize) -> usize {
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
        if word == ":"
            || is_abbreviating(request, index)
            || !(is_punctuation(word) || JOINERS.starts(&request.words[index..]))
        {
            index += 1;
            continue;
        }
        let next = skip_joiners(request, index);
        let joiner = &request.words[index..next];
        let ends_sentence = joiner.iter().any(|word| matches!(word.as_str(), "." | "!" | "?" | "\n"));
        let verb_start = after_place(request, next).unwrap_or(next);
        let is_in_a_question = verb == Verb::Read
            && !ends_sentence
            && (request.is_capitalised(verb_start) || BETWEEN.occurs_in(&request.words[start..index]));
        let follows_a_colon = dictating && request.words[start..index].iter().any(|word| word == ":");
        let splits = match verb_at(&request.words[verb_start..]) {
            _ if is_in_a_question => false,
            // "Write: feed the hens and then close the gate."
            Some((Verb::Command, length))
                if follows_a_colon && !is_about_the_screen(request, verb_start + length) =>
            {
                false
            }
            Some((Verb::Save, length)) if writes => {
                let names_a_file = request.words[verb_start..]
                    .iter()
                    .take(MAX_PLACE_WORDS)
                    .any(|word| word == ".." || word == "/");
                let rest = request.part(verb_start + length..request.len().min(verb_start + length + 3));
                names_a_file
                    || (rest.trimmed().len() < 2 && !SPARED.starts(&rest.words))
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
                let is_next = ends_sentence
                    || WHERE_TO_LOOK.starts(&request.words[next..])
                    || (verb == Verb::TurnOn && LATER.occurs_in(joiner));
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
