//! Steps that put text somewhere, or take it away.

use ploy_decoder::Error;
use ploy_runtime::ids::Platform;
use ploy_runtime::phrases::Phrases;
use ploy_runtime::screen::{Element, Flags, Role, Sight};
use ploy_runtime::text;
use ploy_runtime::text::{Lang, Text};
use ploy_runtime::tools::Call;
use ploy_runtime::words::one_line;

use super::controls::{Found, controls, reachable};
use super::desktop::{Move, Scene};
use super::fields::{Entry, Fields, usual_target};
use super::research::Finding;
use super::sentence::{QUOTE, Sentence};
use super::terms::{meaningful_terms, only, shared, terms};
use super::verbs::{ARTICLES, DICTATION, INSIDE, Verb};
use super::writing::{Wanted, compose, names_a_kind, wanted};
use crate::voice::Voice;

static ADDING: Phrases = Phrases::new("add, append, acrescent(a|e|ar|es), adicion(a|e|ar|es), junt(a|e|ar)");
static AT_THE_END: Phrases = Phrases::new(
    "(at|to) the (end|bottom) (of the document|of the text|of the list|of the file|), (on|in|as) (a new|the next|another) line, \
     below (it|that|), underneath, to the list, (no|ao) (fim|final) (do documento|do texto|da lista|do ficheiro|), \
     (numa nova|noutra) linha, numa linha nova, na linha (seguinte|de baixo), (por|em) baixo, a lista",
);
static AT_THE_START: Phrases = Phrases::new(
    "at the (start|beginning|top) (of the document|), no (inicio|principio|topo) (do documento|)",
);
/// Ways to say "in the document", which is where text goes anyway.
static IN_THE_DOCUMENT: Phrases = Phrases::new(
    "(in|into|to) (it|the document|the file|the window|the box|the field|the text box|the text field|a new document), \
     there, nele, nela, ai, (no|ao) (documento|ficheiro|campo|campo de texto), na (janela|caixa|caixa de texto), \
     num (novo documento|documento novo)",
);
static IN_A_FIELD: Phrases = Phrases::new("field, box, cell, (no|o) campo, (na|a) (caixa|celula)");
static FOR_ME: Phrases = Phrases::new("me, la");
static PRONOUN: Phrases = Phrases::new("it, that, this, them, isso, isto, the answer, a resposta");
static WITH: Phrases = Phrases::new("with, by, for, to, por, para, com");
static SEARCHED: Phrases = Phrases::new("for, por");
static DESCRIBING: Phrases = Phrases::new(
    "compose, draft, list, describe, explain, translate, invent, redi(ge|ja|gir), list(a|e|ar), descrev(e|a|er), expli(ca|que|car), traduz(|a|ir), invent(a|e|ar)",
);

const ALL_TEXT: &str = "all, text, document, field, checkbox, written, escrito, what, que, is, está";

fn nowhere() -> Text {
    text!("I found no place for that text in this window.", "Não encontrei onde pôr esse texto nesta janela.")
}

impl Scene<'_> {
    pub fn write(&self, voice: &mut dyn Voice) -> Result<Move, Error> {
        let (step, fields) = (self.step, Fields::on(self.screen));
        let entries = match fields.named(&step.place) {
            Some((number, field)) => vec![Entry { number, field, value: step.object.trimmed() }],
            None => fields.entries(&step.object),
        };
        if !entries.is_empty() {
            let Some(entry) = entries.get(self.part) else { return Ok(Move::Done) };
            let is_described = names_a_kind(&entry.value) || self.finding.is_some();
            let text = if is_described { self.text(&entry.value, voice)? } else { entry.value.text() };
            return Ok(Move::More(entry.call(if entry.field.role == Role::Field {
                one_line(&text)
            } else {
                text
            })));
        }
        let (object, at_the_end) = without_place(&step.object.after(&FOR_ME));
        let is_text = match step.verb {
            Verb::Write => true,
            Verb::Compose => names_a_kind(&object) || DESCRIBING.starts(&step.action.words),
            _ => false,
        };
        let filled = WITH.strip(&object.words).filter(|_| step.verb == Verb::Fill);
        if let (Some(value), Some((number, field))) = (filled, usual_target(self.screen)) {
            let entry = Entry { number, field, value: object.part(object.len() - value.len()..).trimmed() };
            return Ok(Move::Last(entry.call(entry.value.text())));
        }
        // "Fill in the form" after the values were given.
        if step.verb == Verb::Fill
            && only(&object.written(), "form")
            && self.task.calls.iter().any(|call| matches!(call.call, Some(Call::TypeText { .. })))
        {
            return Ok(Move::Done);
        }
        if self.is_command(&object) || (!is_text && self.finding.is_none()) {
            return Ok(self.press());
        }
        // A field was named, and it isn't there. Its name must not be typed into some other place.
        let quote = object.position(QUOTE).filter(|_| !names_a_kind(&object));
        let outside = object.part(..object.position(":").unwrap_or(object.len()));
        if IN_A_FIELD.occurs_in(&step.place.words)
            || (IN_A_FIELD.occurs_in(&outside.words) && INSIDE.occurs_in(&outside.words))
            || quote.is_some_and(|quote| INSIDE.starts(&object.words[quote + 1..]))
        {
            return Ok(Move::Miss(text!(
                "I found no such field in this window.",
                "Não encontrei esse campo nesta janela."
            )));
        }
        let at_the_end =
            at_the_end || ADDING.starts(&step.action.words) || AT_THE_END.starts(&step.place.words);
        self.type_freely(&object, at_the_end, voice)
    }

    /// "Insert Date" and "put it in upper case" choose a command, where "type Save" doesn't.
    fn is_command(&self, object: &Sentence) -> bool {
        let may_be =
            !only(&self.step.action.written(), "type, write, escreve, escreva, escrever, digita, enter");
        may_be && self.part == 0 && object.position(QUOTE).is_none() && {
            let menus: Vec<_> =
                controls(self.screen).into_iter().filter(|control| control.role.is_none()).collect();
            let says_more =
                shared(&terms(&object.written()), &terms("new, insert, uppercase, lowercase, bold, italic"))
                    > 0;
            let titled = |name: &str| shared(&terms(name), &terms(&self.step.action.written())) > 0;
            matches!(self.find(object, &menus), Found::One(command) if says_more || titled(&command.name))
        }
    }

    fn type_freely(&self, object: &Sentence, at_the_end: bool, voice: &mut dyn Voice) -> Result<Move, Error> {
        let target = usual_target(self.screen);
        if target.is_none() && self.screen.sight != Sight::Undescribed {
            return Ok(Move::Miss(nowhere()));
        }
        if let Some(start) =
            object.trimmed().start_of(&AT_THE_START, object.trimmed().len()).filter(|&start| start > 0)
        {
            let home = if self.platform() == Platform::MacOs { "cmd+up" } else { "ctrl+home" };
            if self.part == 0 {
                return Ok(self.keys(home).map_or(Move::Skip, Move::More));
            }
            let text = self.text(&object.trimmed().part(..start), voice)? + "\n";
            return Ok(Move::Last(Call::TypeText {
                text,
                element: target.map(|(number, _)| number),
                replace: false,
            }));
        }
        let held = target.filter(|(_, area)| area.role == Role::Textarea).map_or("", |(_, area)| area.text());
        // After a key, a click or a command the caret or the selection is where the person wants it.
        let last = self.task.calls.last().and_then(|exchange| exchange.call.as_ref());
        let placed = self.part == 0 && matches!(last, Some(Call::PressKeys { .. } | Call::ChooseMenu { .. }));
        let is_focused = target.is_some_and(|(_, area)| area.is(Flags::FOCUSED));
        let after_typing = matches!(last, Some(Call::TypeText { .. }));
        if self.part == 0 && !held.is_empty() && is_focused && !after_typing && (at_the_end || !placed) {
            let end = if self.platform() == Platform::MacOs { "cmd+down" } else { "ctrl+end" };
            return Ok(self.keys(end).map_or(Move::Skip, Move::More));
        }
        let mut text = match self.answer() {
            Some(answer) => answer.to_owned(),
            None => self.text(object, voice)?,
        };
        if text.is_empty() {
            let question = text!("What should I write?", "O que devo escrever?");
            return Ok(self.ask(
                question,
                Vec::new(),
                text!("I had no text to write.", "Não tinha texto para escrever."),
            ));
        }
        match target {
            Some((_, cell)) if cell.is(Flags::IN_GRID) => text.push('\n'),
            Some((_, field)) if field.role == Role::Field => text = one_line(&text),
            _ if !held.is_empty() && !held.ends_with('\n') && (at_the_end || !placed) => text.insert(0, '\n'),
            _ => {}
        }
        let element = target.filter(|(_, element)| !element.is(Flags::FOCUSED)).map(|(number, _)| number);
        Ok(Move::Last(Call::TypeText { text, element, replace: false }))
    }

    /// The text that these words give, stand for or describe.
    fn text(&self, words: &Sentence, voice: &mut dyn Voice) -> Result<String, Error> {
        let (step, task, history) = (self.step, self.task, self.task.history());
        if let Some(Finding { answer, sentence, address }) =
            self.finding.filter(|_| words.position(QUOTE).is_none())
        {
            let has_room = usual_target(self.screen).is_some_and(|(_, target)| target.role == Role::Textarea);
            return Ok(if has_room { format!("{sentence}\n{address}") } else { answer.clone() });
        }
        if words.trimmed().after(&PRONOUN).is_empty() {
            return Ok(history.last().map(|(_, reply)| reply.clone()).unwrap_or_default());
        }
        let request = match wanted(&step.action, words, voice)? {
            _ if DESCRIBING.starts(&step.action.words) && !names_a_kind(words) => {
                format!("{} {}", step.action.written(), words.written())
            }
            Wanted::Given(text) => return Ok(text),
            Wanted::Unclear => return Ok(String::new()),
            Wanted::Described(what) => {
                format!("{} {what}", if task.lang == Lang::Pt { "Escreve" } else { "Write" })
            }
        };
        compose(&request, task.lang, &history, voice)
    }

    /// The field that these words name, or the usual one if they only say "the text".
    fn whole_field(&self, words: &Sentence) -> Option<(u32, &Element)> {
        // "Delete it" and "delete the document" may mean something else.
        let said = meaningful_terms(&format!("{} {}", self.step.action.written(), words.written()));
        let is_all = only(&words.written(), ALL_TEXT) && shared(&said, &terms("all, text, field, clear")) > 0;
        let usual = usual_target(self.screen).filter(|_| is_all);
        usual.or_else(|| Fields::on(self.screen).named(words))
    }

    pub fn clear(&self) -> Move {
        let object = self.step.object.trimmed();
        match self
            .whole_field(&object)
            .filter(|(_, field)| matches!(field.role, Role::Field | Role::Textarea))
        {
            Some((element, _)) => {
                Move::Last(Call::TypeText { text: String::new(), element: Some(element), replace: true })
            }
            None => self.rewrite(&object, "").unwrap_or_else(|| self.press()),
        }
    }

    pub fn replace(&self) -> Move {
        let object = self.step.object.trimmed();
        let replaced = WITH.places(&object.words).filter(|place| place.start > 0).find_map(|place| {
            let (old, new) =
                (object.part(..place.start), object.part(place.end..).after(&DICTATION).trimmed().text());
            match self.whole_field(&old).filter(|_| old.words != [QUOTE]) {
                Some((element, _)) => {
                    Some(Move::Last(Call::TypeText { text: new, element: Some(element), replace: true }))
                }
                None => self.rewrite(&old, &new),
            }
        });
        replaced.unwrap_or_else(|| self.press())
    }

    /// Retypes a plain document with some words changed, if all of it was read.
    fn rewrite(&self, old: &Sentence, new: &str) -> Option<Move> {
        let (element, area) = usual_target(self.screen)?;
        let is_plain = self.screen.app.app.categories.iter().any(|category| category == "TextEditor");
        let value = area.value.as_ref().filter(|value| value.text.chars().count() == value.total as usize)?;
        let (held, old) = (&value.text, old.after(&DICTATION).text());
        let is_whole = |at: usize| {
            !held[..at].ends_with(char::is_alphanumeric)
                && !held[at + old.len()..].starts_with(char::is_alphanumeric)
        };
        let places: Vec<usize> =
            held.match_indices(&old).map(|(at, _)| at).filter(|&at| is_whole(at)).collect();
        let mut text = held.clone();
        places.iter().rev().for_each(|&at| text.replace_range(at..at + old.len(), new));
        let call = Call::TypeText { text, element: Some(element), replace: true };
        (is_plain && !old.is_empty() && !places.is_empty()).then_some(Move::Last(call))
    }

    /// Searches in the app: brings up its search field if need be, types, and presses Return.
    pub fn search(&self) -> Move {
        let (wanted, _) = without_place(&self.step.object.trimmed().after(&SEARCHED).after(&DICTATION));
        let is_search =
            |field: &Element| field.is(Flags::SEARCH) || shared(&terms(&field.label), &terms("find")) > 0;
        let mut fields = reachable(self.screen).filter(|(_, field)| field.role == Role::Field);
        let field = fields.find(|(_, field)| is_search(field) || (self.part > 0 && field.is(Flags::FOCUSED)));
        let call = match (self.part, field) {
            _ if wanted.is_empty() => return self.press(),
            (0, Some(_)) => return Move::Skip,
            (0, None) => self.keys("cmd+f"),
            (1, Some((element, _))) => {
                Some(Call::TypeText { text: wanted.text(), element: Some(element), replace: true })
            }
            (1, None) => None,
            (2, _) => self.keys("return"),
            _ => return Move::Done,
        };
        call.map_or(Move::Miss(nowhere()), Move::More)
    }

    /// Goes to an address, in the person's browser.
    pub fn visit(&self) -> Option<Move> {
        let address = self.step.object.trimmed().after(&ARTICLES).text();
        let address = address.split_whitespace().last().filter(|word| word.contains('.'))?;
        self.screen.app.app.schemes.iter().find(|scheme| *scheme == "https")?;
        Some(match self.part {
            0 => Move::More(self.keys("cmd+l")?),
            1 => Move::More(Call::TypeText { text: address.to_owned(), element: None, replace: true }),
            _ => Move::Last(self.keys("return")?),
        })
    }
}

/// The words without "in the document" or "at the end" on either side, and whether they said the latter.
fn without_place(object: &Sentence) -> (Sentence, bool) {
    let (mut rest, mut at_the_end) = (object.clone(), false);
    for phrases in [&AT_THE_END, &IN_THE_DOCUMENT] {
        let colon = rest.position(":");
        let end = rest.part(..colon.unwrap_or(rest.len())).trimmed().len();
        let leading = rest.end_of(phrases, 0).filter(|_| rest.words[..2.min(rest.len())] != ["a", "lista"]);
        let trailing = rest.start_of(phrases, end).filter(|&start| start > 0 && rest.words[start] != "there");
        if let Some(place) =
            leading.map(|end| 0..end).or(trailing.map(|start| start..colon.unwrap_or(rest.len())))
        {
            rest = rest.without(place);
            at_the_end |= std::ptr::eq(phrases, &AT_THE_END);
        }
    }
    (rest, at_the_end)
}
