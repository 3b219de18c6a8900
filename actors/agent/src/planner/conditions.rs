//! Steps that are for another time, that hang on a condition, or that are taken back in the same breath.

use ploy_runtime::phrases::Phrases;

use super::plan_step::PlanStep;
use super::sentence::Sentence;
use super::shared_words::AFTER_SOMETHING;
use super::verbs::{Verb, number};

static CONDITIONAL: Phrases = Phrases::new(
    "if, unless, when, (after|once) (i|it|the|they), as soon as, as long as, provided, in case, only (if|when|after|once), \
     should (the|a|he|she|they|anyone|someone), (so|) se, caso, (so|) quando, (assim|logo|desde) que, a (menos|nao ser) que",
);
static CALLING_OFF: Phrases = Phrases::new(
    "no way, never (mind|), not (now|yet|today), or not, later, tomorrow, nem pensar, nunca, esquece, (agora|ainda|hoje) nao, mais tarde, amanha",
);
static WITHIN: Phrases = Phrases::new("in (about|half|), after, daqui a, dentro de, em");
static A_WHILE: Phrases =
    Phrases::new("(an|a) (hour|minute|while|bit|moment), (meia|) hora, pouco, um bocado");
static TIME_UNITS: Phrases = Phrases::new(
    "second(s|), minute(s|), min(s|), hour(s|), day(s|), segundo(s|), minuto(s|), hora(s|), dia(s|)",
);

/// "In two hours", "daqui a pouco".
pub fn starts_with_a_delay(words: &Sentence) -> bool {
    words.end_of(&WITHIN, 0).is_some_and(|at| {
        let is_counted = words.words.get(at).is_some_and(|count| number(count).is_some());
        words.end_of(&A_WHILE, at).is_some() || (is_counted && words.end_of(&TIME_UNITS, at + 1).is_some())
    })
}

pub fn is_put_off(step: &PlanStep) -> bool {
    let puts_off = |words: &Sentence| CONDITIONAL.starts(&words.words) || starts_with_a_delay(words);
    // What follows a verb that writes may be its text.
    let writes = matches!(step.verb, Verb::Write | Verb::Compose | Verb::Fill | Verb::Replace | Verb::Read);
    let calls_off = |item: &Sentence| CALLING_OFF.is_all_of(&item.words) && !item.is_capitalised(0);
    let waits = !writes && AFTER_SOMETHING.occurs_in(&step.whole.words);
    waits
        || puts_off(&step.place)
        || puts_off(&step.whole)
        || (!writes && step.object.items().iter().skip(1).any(|item| puts_off(item) || calls_off(item)))
}
