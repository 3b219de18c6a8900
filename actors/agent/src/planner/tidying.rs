//! Takes the manners and the slips out of a request, and leaves any text that it dictates as it is.

use ploy_runtime::phrases::Phrases;
use strsim::osa_distance;

use super::ordering::in_order;
use super::plan_step::PlanStep;
use super::sentence::{QUOTE, Sentence, is_punctuation};
use super::verbs::{CLOSERS, DICTATION, OPENERS, Verb, as_an_order, verb_at};
use super::writing::names_a_kind;

/// In "type quiet please" the last word is part of the text. After more words than this, it seldom is.
const MAX_PLEADING_WORDS: usize = 4;
const OFTEN_TYPED: [&str; 10] =
    ["type", "click", "choose", "select", "open", "press", "escreve", "carrega", "escolhe", "write"];

static POLITE: Phrases = Phrases::new(
    "(can|could|would|will) you, pode(s|rias|ria|), podia(s|), consegue(s|), importa(s te| se), seria possivel",
);
static GREETING: Phrases = Phrases::new(
    "hi, hey, hello, ploy, please, good (morning|afternoon|evening), ola, por favor, bom dia, boa (tarde|noite)",
);
/// The verb after these has a polite ending.
static GOVERNING: Phrases = Phrases::new("you mind, que (me|)");
static PLEASE: Phrases = Phrases::new("please, por favor");
/// Nobody dictates these.
static ONLY_MANNERS: Phrases = Phrases::new("pls, plz, thx, asap, rq, sff, pf, pfv, se faz favor");
/// After a statement, these only ask for what it says to be made so.
static SEE_TO_IT: Phrases = Phrases::new(
    "((can|could|would|will) you|) (please|) ((fill|put|type) (it|that) in|(enter|correct|fix|change|update) (it|that|)), \
     (pode(s|)|podia(s|)|importa(s te| se) de) (o|a|) (preencher|corrigir), preenche(s|), corrige(s|)",
);
static IS: Phrases = Phrases::new("is, s, should, ought, eh, sao, dev(e|ia)");

pub fn tidied(request: &str) -> Sentence {
    in_order(plainly_ordered(without_ending(unnumbered(Sentence::read(request)))))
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

/// Without closing thanks, a "fill it in?" after a value, or the question mark of "could you type hello?".
fn without_ending(mut request: Sentence) -> Sentence {
    if request.position(":").is_some() {
        return request;
    }
    let writes = |at: usize| matches!(verb_at(&request.words[at..]), Some((Verb::Write, _)));
    let may_dictate = request.position(QUOTE).is_none() && (0..request.len()).any(writes);
    let (is_polite, bare) =
        (POLITE.starts(&request.after(&GREETING).trimmed_start().words), request.trimmed());
    let ends_a_sentence = |mark: &str| mark == "?" || (!may_dictate && matches!(mark, "." | "!"));
    if let Some(start) = bare
        .start_of(&CLOSERS, bare.len())
        .filter(|&start| start > 1 && ends_a_sentence(&bare.words[start - 1]))
    {
        request = bare.part(..start);
    }
    let unthanked = request.trimmed().before(&CLOSERS).trimmed();
    let statement = unthanked.before(&SEE_TO_IT).trimmed();
    let states = verb_at(&statement.after(&OPENERS).words).is_none() && IS.occurs_in(&statement.words);
    if states && statement.len() < unthanked.len() {
        return statement;
    }
    match request.words.split_last() {
        Some((mark, rest)) if is_polite && mark == "?" => {
            let end = request.start_of(&CLOSERS, rest.len()).filter(|&start| start > 3).unwrap_or(rest.len());
            request.part(..end - usize::from(request.words[end - 1] == ","))
        }
        _ => request,
    }
}

/// "Would you mind tapping", "agradecia que anotasse" and "mostras-me…?", with the verb as an order.
fn plainly_ordered(request: Sentence) -> Sentence {
    let mut at = 0;
    while let Some(next) = request.end_of(&OPENERS, at).or_else(|| request.end_of(&GREETING, at)) {
        at = request.len() - request.part(next..).trimmed_start().len();
    }
    let Some(word) = request.words.get(at).filter(|_| verb_at(&request.words[at..]).is_none()) else {
        return request;
    };
    let is_governed = request.start_of(&GOVERNING, at).is_some();
    let is_asked = at == 0 && request.position("?").is_some() && request.is_attached(1);
    match as_an_order(word).filter(|_| is_governed || (is_asked && word.ends_with('s'))) {
        Some(order) => request.reworded(at, &order),
        None => request,
    }
}

/// "Wirte" and "clik": a step's first word, with two letters swapped or one left out.
pub fn respelled(clause: Sentence) -> Sentence {
    let Some(word) = clause.words.first().filter(|word| word.len() >= 4 && verb_at(&clause.words).is_none())
    else {
        return clause;
    };
    let is_slip_for = |verb: &&&str| {
        // "Wire" and "chose" are words of their own.
        let is_long_enough = word.len() == verb.len()
            || (word.len() + 1 == verb.len() && !matches!(**verb, "write" | "choose"));
        is_long_enough
            && verb.chars().next() == word.chars().next()
            && osa_distance(word, verb) == 1
            && word.chars().all(|letter| verb.contains(letter))
    };
    match OFTEN_TYPED.iter().find(is_slip_for) {
        Some(verb) => clause.reworded(0, verb),
        None => clause,
    }
}

/// A closing "please" goes, unless it may be part of a text to write, or of a title such as "Dance for Me".
pub fn without_thanks(clause: Sentence) -> Sentence {
    let bare = clause.trimmed();
    let Some(start) = bare.start_of(&CLOSERS, bare.len()).filter(|&start| start > 0) else { return clause };
    let writes = matches!(verb_at(&bare.words), Some((Verb::Write, _)))
        && !names_a_kind(&PlanStep::new(bare.clone()).object);
    let kept = bare.part(..start);
    let is_titled = (start..bare.len()).any(|at| bare.is_capitalised(at))
        && !is_punctuation(&bare.words[start - 1])
        && bare.part(start..).written().contains(char::is_lowercase);
    if is_titled && !PLEASE.is_all_of(&bare.words[start..]) {
        return clause;
    }
    let is_set_off = bare.words[start - 1] == ","
        || ONLY_MANNERS.starts(&bare.words[start..])
        || (start > MAX_PLEADING_WORDS && PLEASE.is_all_of(&bare.words[start..]) && !is_titled);
    let is_apart = kept.trimmed().words.last().is_some_and(|word| word == QUOTE)
        || (is_set_off && bare.position(":").is_none());
    if (writes || DICTATION.occurs_in(&kept.words)) && !is_apart {
        clause
    } else {
        without_thanks(kept.trimmed())
    }
}
