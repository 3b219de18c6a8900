//! Orders that name no app and no part of a window, but that talk can't carry out: "set the seats to 3".
//!
//! They decide only a conversation's first message. Later, the same words may be about a page or an answer.

use super::vocabulary::{CODE, MADE_UP, MAKING};
use crate::phrases::Phrases;
use crate::request::{Clause, DICTATION, Request};
use crate::words::words;

/// A longer request, like one with a colon or several lines, tends to bring the text that it is about.
const MAX_WORDS: usize = 30;
const MAX_LABEL_WORDS: usize = 4;
const MAX_PATH_WORDS: usize = 8;

static NOTING: Phrases = Phrases::new(
    "jot, (note|take) (this|that|it) down, note down, write down (the following|this|that), \
     apont(a|e|ar) (ai|la|aqui|isto|que), anot(a|e|ar|asse|asses), tom(a|e|ar) nota",
);
static WRITING: Phrases = Phrases::new(
    "write (down|), put, add, enter, escrev(e|a|er|esse|esses), poe, ponha, por, met(e|a|er), acrescent(a|e|ar), apont(a|e|ar)",
);
static COMMANDS: Phrases = Phrases::new(
    "(turn|switch) (on|off), enable, disable, hide the, undo, redo, hit, clicking, pressing, tapping, fill (in|out), \
     (save|print|export|submit|approve|archive) (it|as|the|this), \
     (des|)ativ(a|e|ar), deslig(a|ue|ar), lig(a|ue|ar) (o|a|os|as), escond(e|a|er), desfaz, preench(e|a|er), \
     (guard|grav|export|aprov|arquiv)(a|e|ar) (o|a|como|isto), (imprim|submet)(e|a|ir|er) (o|a|isto)",
);
static CHOOSING: Phrases = Phrases::new("choose, select, pick, escolh(e|a|er), sele(c|cc)ion(a|e|ar)");
static CHANGING: Phrases = Phrases::new(
    "set, change (the|my), (mud|alter|pass)(a|e|ar) (o|a|os|as), tro(ca|que|car) (o|a|os|as), defin(e|a|ir) (o|a|os|as)",
);
static TO: Phrases = Phrases::new("to, para, pra, por, como");
static ENTERING: Phrases = Phrases::new(
    "enter, put, insert, poe, ponha, met(e|a|er), colo(ca|que|car), introduz(|a|ir), ins(ere|ira|erir)",
);
static IN: Phrases = Phrases::new("(in|into|as|under) the, into, no, na, nos, nas, como");
static A_CONTROL: Phrases = Phrases::new("button, checkbox, (no|o) botao");
static ASKING: Phrases = Phrases::new("what, which, who, is, qual, quem, o que, para que");
static HEADING: Phrases = Phrases::new("botao, menu");
/// After a verb, these leave the choice open, or point at something in the request itself.
static VAGUE: Phrases = Phrases::new(
    "a, an, any, some, one, two, three, between, me, my, yourself, up, this, these, that, it, them, the following, \
     um, uma, dois, duas, tres, entre, te, tu, de, para, isto, isso, est(e|a|es|as), frase, texto, sentence, text",
);
static TONGUES: Phrases = Phrases::new(
    "english, portuguese, french, spanish, python, javascript, html, css, sql, rust, java, plural, past tense, \
     ingles, portugues, frances, espanhol, passado",
);

pub fn hints_at_the_screen(text: &str, request: &Request) -> bool {
    let text = text.trim();
    let length = words(text).len();
    let brings_text = length > MAX_WORDS || text.contains('\n') || text.contains(": ");
    let is_talk = [&MADE_UP, &CODE, &TONGUES].iter().any(|table| request.has(table));
    let mut orders = request.clauses.iter().filter(|clause| !clause.wonders);
    !is_talk
        && orders.any(|clause| {
            gives_a_text(clause)
                || (!brings_text
                    && (works_a_control(clause) || (length <= MAX_PATH_WORDS && is_a_path(text))))
        })
}

/// Nobody asks for their own words back: "write “back at five”".
fn gives_a_text(Clause { words, quoted, .. }: &Clause) -> bool {
    let is_given = |object: &[String]| {
        DICTATION.starts(object) || (!quoted.is_empty() && object.first().is_some_and(String::is_empty))
    };
    NOTING.starts(words) || WRITING.strip(words).is_some_and(is_given)
}

fn works_a_control(Clause { words, .. }: &Clause) -> bool {
    let object =
        |verbs: &Phrases| verbs.strip(words).filter(|object| !object.is_empty() && !VAGUE.starts(object));
    let is_linked = |object: &[String], links: &Phrases| {
        links
            .places(object)
            .any(|link| (1..=MAX_LABEL_WORDS).contains(&link.start) && link.end < object.len())
    };
    COMMANDS.strip(words).is_some_and(|object| object.first().is_none_or(|word| word != "me"))
        || object(&CHOOSING).is_some_and(|object| object.len() <= MAX_LABEL_WORDS)
        || object(&CHANGING).is_some_and(|object| is_linked(object, &TO))
        || object(&ENTERING).is_some_and(|object| is_linked(object, &IN))
        || object(&HEADING).is_some()
        || (A_CONTROL.occurs_in(words) && !MAKING.starts(words) && !ASKING.starts(words))
}

/// "View > Line Numbers", unlike "is 5 > 3".
fn is_a_path(text: &str) -> bool {
    let is_title = |title: &str| title.chars().filter(|letter| letter.is_alphabetic()).count() > 2;
    text.contains('>') && !text.contains(['<', '=', '?']) && text.split('>').all(is_title)
}
