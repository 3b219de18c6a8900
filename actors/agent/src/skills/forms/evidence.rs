//! Whether a request bears out what the model would do on a form. The model is good at pairing values with
//! fields, but it also fills blanks with placeholders, and presses Send when told not to.

use ploy_runtime::numbers::number;
use ploy_runtime::phrases::Phrases;
use ploy_runtime::screen::replacement::{Splice, splices};
use ploy_runtime::text::Lang;
use ploy_runtime::web::{figures, terms, values};
use ploy_runtime::words::{fold, words};

use crate::clauses::{bare, clauses};
use crate::glossary::means;
use crate::matching::{copied, covers, mentions, span, spanned, unquoted};
use crate::window::Control;

static CONFIRMING: Phrases = Phrases::new(
    "confirm, submit, send, save, apply, continue, finish, ok, accept, aceit(a|ar), when done, confirm(a|e|ar), submet(e|a|er), \
     valid(a|e|ar), envi(a|e|ar), guard(a|e|ar), grav(a|e|ar), aplic(a|ar), avanc(a|ar), continu(a|ar)",
);
static DENYING: Phrases = Phrases::new(
    "not, don t, never, no need, myself, later, without (sending|submitting|saving), sem (enviar|submeter|guardar|gravar|confirmar), \
     nao, nunca, eu (mesm|propri)(o|a), (depois|logo) eu, mais tarde",
);
/// In a request that gives values, these are about one of those, and not the whole form.
static DISCARDING: Phrases = Phrases::new(
    "cancel(ar|), clear, reset, delete, remove(r|), discard, close, limpar, repor, apagar, eliminar, anular, fechar",
);
static SWITCHING: Phrases = Phrases::new(
    "add, allow, enable, get, include, keep, receive, send, show, use, adicionar, ativar, enviar, incluir, manter, mostrar, permitir, quero, receber, usar",
);
static I_WILL: Phrases = Phrases::new("i ll, i will");
static MAKING: Phrases = Phrases::new("new, add, create, insert, nov(o|a), adicionar, criar, inserir");
static CONDITIONS: Phrases = Phrases::new(
    "if, when, unless, after, until, later, tomorrow, tonight, se, quando, caso, depois, mais tarde, amanha",
);
static NO_CONDITION: Phrases = Phrases::new("after all");
static WITHOUT: Phrases = Phrases::new("without, don t want, sem, nao quero");
static A_LOOK: Phrases = Phrases::new(
    "(let me|want to|like to|need to) (see|look|check|read|review), show me, (deixa me|quero|preciso de) (ver|rever|ler|confirmar|conferir), mostra me",
);
static BEFORE: Phrases = Phrases::new("before, antes de");
static HALF: Phrases = Phrases::new("half (a|), meia");
static I: Phrases = Phrases::new("i, eu");
static IS: Phrases = Phrases::new("is, are, off");
static LASTLY: Phrases = Phrases::new(
    "finally, at the end, it, please, you (can|may), go ahead and, (ja|) podes, no (fim|final), por (fim|favor)",
);
static STATES: [(Phrases, bool); 2] = [
    (
        Phrases::new(
            "(tick|check|turn on|switch on|enable) (the|), (marca|assinala|liga|ativa) (o|a|os|as|), (liga|poe) o (interruptor|visto) (de|do|da|dos|das|em|no|na)",
        ),
        true,
    ),
    (
        Phrases::new(
            "(untick|uncheck|turn off|switch off|disable) (the|), des(marca|liga|ativa) (o|a|os|as|), (desliga|tira) o (interruptor|visto) (de|do|da|dos|das|a|ao)",
        ),
        false,
    ),
];
static NO: Phrases = Phrases::new("no (more|)");
static POINTING: Phrases = Phrases::new(
    "click, press, hit, tap, button, clic(a|ar|ares), clique, carreg(a|ar|ares|ue), prime, botao",
);
static ENTERING: Phrases =
    Phrases::new("enter, type, write, fill, paste, escreve, preenche, introduz, digita");
static EVERYTHING: Phrases = Phrases::new("all, everything, tudo, tod(o|a)s");
static HEADED: Phrases = Phrases::new("head(ing|er|ed), called, named, cabecalho, titulo, chamad(o|a)");
const MAX_NAME_WORDS: usize = 4;
static NAMING_A_FIELD: Phrases = Phrases::new("field, slider, campo");

/// Whether a text has a word of a switch, whose verb alone, as in "Receive offers", says little.
pub fn mentions_switch(text: &str, label: &str) -> bool {
    let own = words(label);
    let object = SWITCHING.strip(&own).map(|it| it.join(" ")).filter(|it| !terms(it).is_empty());
    mentions(text, object.as_deref().unwrap_or(label))
}

/// Whether a text has more than half of a label's words.
pub fn is_mostly_said(text: &str, label: &str) -> bool {
    let own = terms(label);
    2 * own.iter().filter(|term| mentions(text, term)).count() > own.len()
}

/// Whether the request gives a value, if not in its very spelling: in words, or as a date in another order.
pub fn gives(request: &str, value: &str) -> bool {
    let is_spelt = |wanted| words(request).iter().any(|word| number(word) == Some(wanted));
    let (given, figures) = (values(request), values(value));
    value.parse().is_ok_and(|it| is_spelt(it) || dozens(request) == Some(it))
        || !value.contains(char::is_alphabetic) && figures.iter().any(|it| given.contains(it))
        || words(value)
            .iter()
            .any(|it| it.len() > 1 && it.chars().all(char::is_numeric) && request.contains(it.as_str()))
}

fn dozens(request: &str) -> Option<usize> {
    let own = words(request);
    let lead = &own[..own.iter().position(|it| it.starts_with("dozen") || it.starts_with("duzia"))?];
    Some(if HALF.ends(lead) {
        6
    } else {
        lead.last().and_then(|it| number(it)).unwrap_or(1).saturating_mul(12)
    })
}

/// Whether the request has the hour of a time such as 19:30, as "half past seven" does.
pub fn gives_the_hour(request: &str, time: &str) -> bool {
    let Some(hour) = time.split_once(':').and_then(|(hour, _)| hour.parse::<usize>().ok()) else {
        return false;
    };
    let said = words(request);
    let mut numbers =
        said.iter().filter_map(|it| number(it).or_else(|| number(it.split(char::is_alphabetic).next()?)));
    numbers.any(|it| it <= 24 && it % 12 == hour % 12)
}

/// Whether a value is the old one with a few characters put right, and the request gives those.
pub fn mends(request: &str, old: &str, new: &str) -> bool {
    let changes = splices(old, new);
    let is_small =
        |Splice { range, text }: &Splice| 3 * range.len().max(text.chars().count()) <= old.chars().count();
    matches!(&changes[..], [only] if is_small(only) && words(request).contains(&fold(&only.text)))
}

/// Whether a button's label is that of one which sends a form.
pub fn sends(label: &str) -> bool {
    CONFIRMING.starts(&words(label))
}

/// Whether the request says "no" or "without" just before a word of the label.
pub fn declines(request: &str, label: &str, lang: Lang) -> bool {
    let said = words(request);
    let follows_a_no = |at: usize| WITHOUT.ends(&said[..at]) || lang == Lang::En && NO.ends(&said[..at]);
    !WITHOUT.occurs_in(&words(label))
        && (1..said.len()).any(|at| follows_a_no(at) && mentions(&said[at], label))
}

/// Whether a clause that has a word of the label is a refusal.
pub fn denies(request: &str, label: &str) -> bool {
    clauses(request).into_iter().any(|clause| holds_back(clause) && mentions(clause, label))
}

/// The request's figures that stand in none of these lines.
pub fn unplaced<'a>(request: &'a str, lines: &[String]) -> Vec<&'a str> {
    let placed = words(&lines.join(" ")).concat();
    let figures = figures(request).into_iter().map(|it| it.written);
    figures.filter(|it| !words(it).iter().all(|part| placed.contains(part.as_str()))).collect()
}

/// What a request says that something new is to be called.
pub fn name_given(request: &str) -> Option<&str> {
    let (_, word) =
        spanned(request).into_iter().rfind(|(word, _)| HEADED.is_all_of(std::slice::from_ref(word)))?;
    let name = unquoted(request[word.end..].split([',', '.', ';']).next()?);
    (1..=MAX_NAME_WORDS).contains(&words(name).len()).then_some(name)
}

/// The stems of all that some controls show.
pub fn terms_shown(controls: &[Control]) -> Vec<String> {
    terms(&controls.iter().map(Control::line).collect::<Vec<_>>().join(" "))
}

pub fn says_to_enter(request: &str) -> bool {
    clauses(request).iter().any(|clause| ENTERING.starts(&words(bare(clause))))
}

/// Whether the request speaks of clicks or of typing, and so names its controls as they are.
pub fn is_literal(request: &str) -> bool {
    POINTING.occurs_in(&words(request)) || says_to_enter(request)
}

pub fn makes(label: &str) -> bool {
    MAKING.starts(&words(label))
}

/// Whether a press of this label would make something, send it or throw it away.
pub fn commits(label: &str) -> bool {
    sends(label) || makes(label) || DISCARDING.starts(&words(label)) || means(label, "Delete")
}

/// Whether the request ends by saying to press this very label, as "… and click Send" does.
pub fn points_at(request: &str, label: &str) -> bool {
    let last = clauses(request).pop().unwrap_or_default();
    // Or starts with "before you click Send".
    let (first, own) = (clauses(request)[0], words(request));
    let is_due = BEFORE.starts(&own)
        && !A_LOOK.occurs_in(&own)
        && !I.occurs_in(&words(first))
        && is_literal(first)
        && covers(first, label);
    (POINTING.starts(&words(bare(last))) && covers(last, label) || is_due) && !holds_back(request)
}

/// Whether a clause says no more than to confirm.
pub fn only_confirms(clause: &str) -> bool {
    CONFIRMING.is_all_of(LASTLY.skip_end(LASTLY.skip(&words(clause))))
}

/// The state that a verb just before a box's whole label asks for.
pub fn told_state(request: &str, label: &str) -> Option<bool> {
    let at = span(request, copied(request, label)?);
    let (before, after) = (words(&request[..at.start]), words(&request[at.end..]));
    let state = STATES.iter().find(|(verbs, _)| verbs.ends(&before))?.1;
    (!holds_back(request) && !IS.starts(&after)).then_some(state)
}

/// Whether the request's first word is a label's verb, and nothing holds that back.
pub fn opens_with(request: &str, label: &str) -> bool {
    let first = |text| words(text).into_iter().next().unwrap_or_default();
    mentions(&first(request), &first(label)) && !holds_back(request) && !DISCARDING.starts(&words(label))
}

/// Whether the request says of anything that it is not to be done, or not now.
pub fn holds_back(request: &str) -> bool {
    DENYING.occurs_in(&words(request))
}

/// Whether a clause tells what the person will do themselves, as "I'll pay" and "pago eu" do.
fn is_their_own(clause: &str) -> bool {
    let own = words(bare(clause));
    I_WILL.starts(&own) || own.last().is_some_and(|it| it == "eu")
}

pub fn is_conditional(request: &str) -> bool {
    CONDITIONS.occurs_in(&NO_CONDITION.blank(words(request)))
}

/// A request that says "the X field" means no field of another name.
pub fn names_a_field(request: &str) -> bool {
    NAMING_A_FIELD.occurs_in(&words(request))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Press {
    Asked,
    /// The request doesn't name the button, and may still mean it.
    Possible,
    Unasked,
}

/// `follows_values` says that the press would send what the same step filled in.
pub fn press(request: &str, label: &str, follows_values: bool) -> Press {
    let (verb, object) = label.split_once(' ').unwrap_or((label, ""));
    let object = if terms(object).is_empty() { "" } else { object };
    // As in "sem o inscrever", and in "let me look before you book".
    let wants_a_look = A_LOOK.occurs_in(&words(request));
    let is_without = |clause: &str| {
        let own = words(clause);
        let mut marks = WITHOUT.places(&own).chain(BEFORE.places(&own).filter(|_| wants_a_look));
        marks.any(|it| own[it.end..].iter().take(2).any(|word| mentions(word, verb) || sends(word)))
    };
    let mut goes_on = false;
    let (denied, willing): (Vec<_>, Vec<_>) = clauses(request).into_iter().partition(|clause| {
        // What they will do goes on up to the next stop, as in "I'll read it and send it".
        let is_theirs = goes_on || is_their_own(clause);
        goes_on = is_theirs && !clause.trim_end().ends_with([',', '.', ';', '!', '?']);
        holds_back(clause) || is_theirs || is_without(clause)
    });
    let is_named = |clause: &&str| mentions(clause, verb) || covers(clause, label);
    let confirms = |clause: &&str| CONFIRMING.occurs_in(&words(clause));
    // A button for them all is not for those that a figure picks out.
    if EVERYTHING.ends(&words(label)) && !figures(request).is_empty() && !is_literal(request) {
        Press::Unasked
    } else if willing.iter().any(is_named) {
        Press::Asked
    } else if denied.iter().any(|it| is_named(it) || follows_values && confirms(it)) {
        Press::Unasked
    } else if willing
        .iter()
        .any(|it| confirms(it) && (mentions(it, label) || CONFIRMING.occurs_in(&words(label))))
    {
        Press::Asked
    } else if willing.iter().any(|it| confirms(it) || CONFIRMING.starts(&words(label)) && mentions(it, label))
        || covers(request, object) && !object.is_empty() && !DISCARDING.starts(&words(label))
        || !follows_values && (mentions(request, label) || !POINTING.occurs_in(&words(request)))
    {
        Press::Possible
    } else {
        Press::Unasked
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_form_is_sent_only_when_that_is_asked_for() {
        assert_eq!(press("são dois, e envia", "Enviar", true), Press::Asked);
        assert_eq!(press("Rui, then confirm", "OK", true), Press::Asked);
        for request in
            ["são dois", "são dois, mas não envies", "two of them, don't submit yet", "são dois, sem enviar"]
        {
            assert_eq!(press(request, "Enviar", true), Press::Unasked, "{request}");
        }
        assert_eq!(press("two of them, and I'll save it myself", "Save", true), Press::Unasked);
        assert!(
            points_at("pick two and click Send", "Send") && !points_at("pick two, I'll click Send", "Send")
        );
        assert!(declines("a tea, no sugar", "Sugar", Lang::En) && !declines("põe no lixo", "Lixo", Lang::Pt));
        assert_eq!(unplaced("40 at A5, for 3", &["Size = A5".into(), "Days = 3".into()]), ["40"]);
        assert!(
            opens_with("reserva para dois", "Reservar") && !opens_with("cancel the soup, add tea", "Cancel")
        );
        assert_eq!(press("põe dois, que pago eu", "Pagar", true), Press::Unasked);
        assert_eq!(press("make it two, and I'll pay", "Pay", true), Press::Unasked);
        assert_eq!(press("I'll have two. Pay now", "Pay", true), Press::Asked);
        for request in ["fill it in, I'll check it and send it", "preenche, que eu depois leio e envio"] {
            assert_eq!(press(request, "Send", true), Press::Unasked, "{request}");
            assert_eq!(press(request, "Enviar", true), Press::Unasked, "{request}");
        }
        assert_eq!(press("baixa o toldo", "Descer", false), Press::Possible);
        assert_eq!(press("accept those under 20", "Accept all", false), Press::Unasked);
        assert_eq!(press("são dois, sem os inscrever já", "Inscrever", true), Press::Unasked);
        assert_eq!(press("click Export", "Print", false), Press::Unasked);
        assert_eq!(press("two, but let me check before you book", "Book", true), Press::Unasked);
        assert_eq!(press("make it two before you book", "Book", true), Press::Asked);
    }

    #[test]
    fn a_value_may_be_given_in_words_and_a_placeholder_is_never_given() {
        assert!(gives("três noites", "3") && gives("on 5 May 2026", "05/05/2026"));
        assert!(mends("it ends in 7", "5550123", "5550127") && !mends("it ends in 8", "5550123", "5550127"));
        assert!(gives_the_hour("half past seven", "19:30") && !gives_the_hour("at midnight", "19:30"));
        assert!(gives("two dozen", "24") && gives("meia dúzia", "6") && !gives("half a dozen", "12"));
        assert!(!gives("três noites", "4") && !gives("my name", "[Your Name]"));
    }

    #[test]
    fn a_switch_is_named_by_more_than_its_verb() {
        assert!(mentions_switch("no more offers", "Receive offers") && mentions_switch("send it", "Send"));
        assert!(!mentions_switch("I want to receive it by post", "Receive offers"));
        assert!(declines("no more sugar", "Add sugar", Lang::En));
    }

    #[test]
    fn a_verb_before_a_box_says_its_state_and_a_last_word_may_confirm() {
        let states =
            ["check Add ice", "untick the add ice box", "check Add ice is off", "don't tick Add ice"];
        assert_eq!(states.map(|it| told_state(it, "Add ice")), [Some(true), Some(false), None, None]);
        assert_eq!(told_state("stop, don't turn on Add ice", "Add ice"), None);
        assert!(only_confirms("finally submit it") && !only_confirms("send me a copy"));
        assert!(
            points_at("before you press Send, add ice", "Send")
                && !points_at("before I press Send, add ice", "Send")
        );
    }
}
