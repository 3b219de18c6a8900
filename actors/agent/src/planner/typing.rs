//! Steps that put text somewhere.

use ploy_ports::{Completion, CompletionError};
use ploy_runtime::ids::Platform;
use ploy_runtime::model::Exchange;
use ploy_runtime::phrases::Phrases;
use ploy_runtime::screen::{Element, Flags, Role, Visibility};
use ploy_runtime::text;
use ploy_runtime::text::{Lang, Text};
use ploy_runtime::tools::{Call, TypeText};
use ploy_runtime::words::one_line;

use super::controls::{Control, Found, controls, has_dialog, reachable};
use super::desktop::{Move, StepOnScreen, goes_on};
use super::fields::{Entry, Fields, usual_target, value};
use super::plan_step::PlanStep;
use super::research::Finding;
use super::sentence::{QUOTE, Sentence};
use super::shared_words::{AT_THE_END, TYPING};
use super::sheet::rows;
use super::terms::{is_usual, only, shared, terms};
use super::verbs::{ARTICLES, DICTATION, INSIDE, JOINERS, Verb};
use super::writing::{LINE_MARKS, Wanted, compose, names_a_kind, wanted};

pub static ADDING: Phrases =
    Phrases::new("add, append, acrescent(a|e|ar|es), adicion(a|e|ar|es), junt(a|e|ar)");
pub static AT_THE_START: Phrases = Phrases::new(
    "at the (start|beginning|top) (of the document|), no (inicio|principio|topo) (do documento|)",
);
/// Ways to say "in the document", which is where text goes anyway.
static IN_THE_DOCUMENT: Phrases = Phrases::new(
    "(in|into|to) (it|the document|the file|the window|the box|the field|the text box|the text field|a new document), \
     on the page, (in|) here, there, nele, nela, ai, aqui, (aqui|) (no|ao) (documento|ficheiro|campo|campo de texto), (na|nesta) (janela|caixa|caixa de texto|folha), \
     num (novo documento|documento novo)",
);
static ADVERBS: Phrases = Phrases::new("there, here, aqui");
static IN_A_FIELD: Phrases =
    Phrases::new("field, box, cell, (no|o) (respetivo|) campo, (na|a) (caixa|celula)");
static FILLING: Phrases = Phrases::new("fill, complete, preench(e|a|er|as)");
static IN: Phrases = Phrases::new("in, out, the (field|box), o campo, a caixa");
static FOR_ME: Phrases = Phrases::new("me, la, ai");
static PRONOUN: Phrases = Phrases::new("it, that, this, them, isso, isto, tu, the answer, a resposta");
static THE_TEXT: Phrases =
    Phrases::new("it, this, that, the (text|document|note), isso, isto, (o|este) (texto|documento)");
/// The longest document that the model is given to work from.
const MAX_SOURCE_BYTES: usize = 2_000;
static NO_TEXT: Phrases = Phrases::new(
    "(a|an|the|my|um|uma|o|) (photo|picture|image|video|chart|graph|drawing|attachment|foto|fotografia|imagem|grafico|desenho|anexo)",
);
static SIGNING_UP: Phrases = Phrases::new("(me|us) (on|in|down|to)");
static PUTTING: Phrases = Phrases::new("put, pop, stick");
static CHANGED: Phrases =
    Phrases::new("shorter, longer, funnier, simpler, friendlier, more, less, mais, menos");
static IN_A_LANGUAGE: Phrases = Phrases::new(
    "in (english|portuguese|french|spanish|german|italian), em (ingles|portugues|frances|espanhol|alemao|italiano)",
);
const MAX_ORDER_WORDS: usize = 6;
static PARTICLE: Phrases = Phrases::new("in, down");
static IN_THE: Phrases = Phrases::new("(in|as|for|under) the, into, no, na, nos, nas");
static WITH: Phrases = Phrases::new("with, by, for, to, por, para, com");
static SEARCHED: Phrases = Phrases::new("for, por");
static DESCRIBING: Phrases = Phrases::new(
    "compose, draft, list, describe, explain, translate, invent, come up with, think (of|up), summari(s|z)e, suggest, put together, resum(e|a|ir), sug(ere|ira|erir), redi(ge|ja|gir), list(a|e|ar), descrev(e|a|er), expli(ca|que|car), traduz(|a|ir), invent(a|e|ar)",
);

fn nowhere() -> Text {
    text!("I found no place for that text in this window.", "Não encontrei onde pôr esse texto nesta janela.")
}

impl StepOnScreen<'_> {
    pub fn write(&self, model: &mut dyn Completion) -> Result<Move, CompletionError> {
        let (step, fields) = (self.step, Fields::on(self.screen));
        if let Some((head, tail)) = self.closing_order() {
            let count = fields.entries(&head.object).len().max(1);
            return Ok(match self.part.checked_sub(count) {
                None => goes_on(StepOnScreen { step: &head, ..*self }.write(model)?),
                Some(part) => StepOnScreen { step: &tail, part, ..*self }.press(),
            });
        }
        let entries = match fields.named(&step.place) {
            Some((number, field)) => vec![Entry { number, field, value: value(&step.object.trimmed()) }],
            None => fields.entries(&step.object),
        };
        if !entries.is_empty() {
            let Some(entry) = entries.get(self.part) else { return Ok(Move::Done) };
            return Ok(goes_on(self.enter(entry, model)?));
        }
        if let Some(moved) = self.revision(model)? {
            return Ok(moved);
        }
        let (object, at_the_end) =
            without_place(&language_last(&without_particle(&step.action, &step.object.after(&FOR_ME))));
        let is_text = match step.verb {
            _ if (NO_TEXT.starts(&object.words) || SIGNING_UP.starts(&step.object.words))
                && !TYPING.starts(&step.action.words) =>
            {
                false
            }
            Verb::Write => true,
            Verb::Compose => names_a_kind(&object) || DESCRIBING.starts(&step.action.words),
            _ => false,
        };
        // "Fill it in with Ana", and "answer Ana" to a dialog that has one field.
        let filled = object.after(&PRONOUN).after(&IN).after(&WITH).trimmed();
        let has_link = WITH.occurs_in(&object.words[..object.len().min(3)]);
        let is_value = match step.verb {
            Verb::Fill if FILLING.starts(&step.action.words) => has_link || filled.is_capitalised(0),
            // "Set it to 75."
            Verb::Fill => has_link && PRONOUN.starts(&object.words),
            _ => false,
        };
        if let Some((number, field)) = fields.single().filter(|_| is_value && !filled.is_empty()) {
            return self.enter(&Entry { number, field, value: filled }, model);
        }
        // "Fill in the form" after the values were given, and "write it here" after it was made up.
        let typed = |call: &&Exchange| matches!(call.call, Some(Call::TypeText(_)));
        let is_filled = (step.verb == Verb::Fill && only(&object.written(), "form, out, details, dados"))
            || (ARTICLES.starts(&object.words)
                && fields.named(&object).is_some_and(|(_, field)| !field.text().is_empty()));
        let is_written = object.trimmed().after(&PRONOUN).is_empty() && self.finding.is_none();
        if (is_filled && self.task.calls.iter().any(typed))
            || (is_written && self.task.calls.last().is_some_and(typed))
        {
            return Ok(Move::Done);
        }
        if self.is_command(&object) || (!is_text && self.finding.is_none()) {
            return Ok(self.press());
        }
        // A field was named, and it isn't there. Its name must not be typed into some other place.
        let has_tabs =
            !self.declares("TextEditor") && reachable(self.screen).any(|(_, tab)| tab.role == Role::Tab);
        let is_on_a_field = usual_target(self.screen)
            .is_some_and(|(_, target)| target.role == Role::Field || has_tabs)
            && !names_a_kind(&object);
        let quote = object.position(QUOTE).filter(|_| !names_a_kind(&object));
        let outside = object.part(..object.position(":").unwrap_or(object.len()));
        if IN_A_FIELD.occurs_in(&step.place.words)
            || (IN_A_FIELD.occurs_in(&outside.words) && INSIDE.occurs_in(&outside.words))
            || (quote.is_none()
                && (fields.single().is_none() || has_tabs)
                && is_on_a_field
                && (fields.are_named_in(&outside, !TYPING.starts(&step.action.words))
                    || self.ends_in_a_place(&outside)
                    || (ADDING.starts(&step.action.words) && !self.has_just_turned())))
            || quote.is_some_and(|quote| {
                INSIDE.starts(&object.words[quote + 1..]) && !LINE_MARKS.starts(&object.words[quote + 1..])
            })
        {
            return Ok(Move::Miss(text!(
                "I found no such field in this window.",
                "Não encontrei esse campo nesta janela."
            )));
        }
        let at_the_end =
            at_the_end || ADDING.starts(&step.action.words) || AT_THE_END.starts(&step.place.words);
        self.type_freely(&object, at_the_end, model)
    }

    /// In a form, "set Quantity to 3 and place the order" ends in an order that only its button tells from text.
    pub fn closing_order(&self) -> Option<(PlanStep, PlanStep)> {
        let (object, controls) = (self.step.object.trimmed(), controls(self.screen));
        if usual_target(self.screen).is_some_and(|(_, target)| target.role != Role::Field)
            && Fields::on(self.screen).entries(&object).is_empty()
        {
            return None;
        }
        let writes = matches!(self.step.verb, Verb::Write | Verb::Compose | Verb::Fill);
        let links = JOINERS
            .places(&object.words)
            .filter(|link| object.len() - link.end <= MAX_ORDER_WORDS && link.end < object.len());
        links.into_iter().find_map(|link| {
            let (head, tail) = (object.part(..link.start).trimmed(), PlanStep::new(object.part(link.end..).after(&JOINERS)));
            let found = StepOnScreen { step: &tail, ..*self }.find(&tail.object, &controls);

            let presses = matches!(found, Found::One(control) if control.role == Some(Role::Button) || (control.switches && writes));
            // "Turn on black and white" is one label, and "tick A, B and C" has its own way.
            let is_one = !writes && (head.items().len() > 1 || matches!(self.find(&object, &controls), Found::One(whole) if only(&tail.whole.written(), &whole.name)));
            (presses && !is_one && tail.verb != Verb::Write && !head.is_empty()).then(|| (PlanStep { object: head, ..self.step.clone() }, tail))
        })
    }

    /// Whether the last call may have put the focus where the person wants it.
    fn has_just_turned(&self) -> bool {
        let last = self.task.calls.last().and_then(|last| last.call.as_ref());
        matches!(last, Some(Call::Click(_) | Call::PressKeys(_)))
    }

    /// In a form, "12 in the mileage" names a field, unless one was just turned to.
    fn ends_in_a_place(&self, words: &Sentence) -> bool {
        let before_a_name = INSIDE
            .places(&words.words)
            .filter(|link| words.is_capitalised(link.end) || is_usual(&words.part(link.end..).written()));
        !self.has_just_turned()
            && IN_THE
                .places(&words.words)
                .chain(before_a_name)
                .any(|link| link.start > 0 && (1..=3).contains(&(words.len() - link.end)))
    }

    /// "Make it shorter", of the text that was last written here.
    fn revision(&self, model: &mut dyn Completion) -> Result<Option<Move>, CompletionError> {
        let (object, history) = (&self.step.object, self.task.history());
        let asks = self.step.verb == Verb::Compose && CHANGED.starts(&object.after(&THE_TEXT).words);
        let kept = self.held_text().zip(history.last()).and_then(|((element, held), (_, written))| {
            Some((element, held.strip_suffix(written.trim_start())?))
        });
        let Some((element, kept)) = kept.filter(|_| asks) else { return Ok(None) };
        let text = compose(&self.step.whole.written(), self.task.lang, &history, model)?;
        Ok((!text.is_empty()).then(|| {
            Move::Last(Call::TypeText(TypeText {
                text: [kept, &text].concat(),
                element: Some(element),
                replace: true,
            }))
        }))
    }

    /// "Insert Date" and "put it in upper case" choose a command, where "type Save" doesn't.
    fn is_command(&self, object: &Sentence) -> bool {
        let may_be = !TYPING.starts(&self.step.action.words);
        may_be
            && self.part == 0
            && object.position(QUOTE).is_none()
            && {
                let mut controls = controls(self.screen);
                let titled = |name: &str| shared(&terms(name), &terms(&self.step.action.written())) > 0;
                let is_titled_button = |control: &Control| {
                    control.role == Some(Role::Button)
                        && titled(&control.name)
                        && terms(&control.name).len() > 1
                };
                controls.retain(|control| {
                    control.role.is_none() || control.switches || is_titled_button(control)
                });
                let says_more = shared(
                    &terms(&object.written()),
                    &terms("new, insert, uppercase, lowercase, bold, italic"),
                ) > 0;
                // A switch in a submenu is one of a list, whose names are any words.
                let is_plain = |switch: &Control| {
                    switch.switches
                        && switch.name.matches(" > ").count() < 2
                        && only(
                            &switch.name.replace('>', ","),
                            &format!("{}, view, document, show", object.written()),
                        )
                };
                matches!(self.find(object, &controls), Found::One(command) if says_more || titled(&command.name) || is_plain(command))
            }
    }

    fn type_freely(
        &self,
        object: &Sentence,
        at_the_end: bool,
        model: &mut dyn Completion,
    ) -> Result<Move, CompletionError> {
        // A message goes in the one place that has room for it, wherever the focus is.
        let mut areas = reachable(self.screen)
            .filter(|(_, area)| area.role == Role::Textarea && !area.is(Flags::READ_ONLY));
        let roomy = areas.next().filter(|_| areas.next().is_none() && names_a_kind(object));
        let target = usual_target(self.screen)
            .map(|usual| roomy.filter(|_| usual.1.role == Role::Field).unwrap_or(usual));
        if target.is_none() && self.screen.visibility != Visibility::Undescribed {
            let covered = text!(
                "A dialog is in the way. Answer it first.",
                "Há um diálogo à frente. Responde-lhe primeiro."
            );
            return Ok(Move::Miss(if has_dialog(self.screen) { nowhere().then(covered) } else { nowhere() }));
        }
        if let Some(start) =
            object.trimmed().start_of(&AT_THE_START, object.trimmed().len()).filter(|&start| start > 0)
        {
            let home = if self.platform() == Platform::MacOs { "cmd+up" } else { "ctrl+home" };
            if self.part == 0 {
                return Ok(self.keys(home).map_or(Move::Skip, Move::More));
            }
            let text = self.text(&object.trimmed().part(..start), model)? + "\n";
            return Ok(Move::Last(Call::TypeText(TypeText {
                text,
                element: target.map(|(number, _)| number),
                replace: false,
            })));
        }
        let held = target.filter(|(_, area)| area.role == Role::Textarea).map_or("", |(_, area)| area.text());
        // After a key, a click or a command the caret or the selection is where the person wants it.
        let last = self.task.calls.last().and_then(|exchange| exchange.call.as_ref());
        let placed = self.part == 0 && matches!(last, Some(Call::PressKeys(_) | Call::ChooseMenu(_)));
        let is_focused = target.is_some_and(|(_, area)| area.is(Flags::FOCUSED));
        let after_typing = matches!(last, Some(Call::TypeText(_)));
        if self.part == 0 && !held.is_empty() && is_focused && !after_typing && (at_the_end || !placed) {
            let end = if self.platform() == Platform::MacOs { "cmd+down" } else { "ctrl+end" };
            return Ok(self.keys(end).map_or(Move::Skip, Move::More));
        }
        let mut text = match self.answer() {
            Some(answer) => answer.to_owned(),
            None => self.text(object, model)?,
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
            Some((_, cell)) if cell.is(Flags::IN_GRID) => text = rows(&text),
            Some((_, field)) if field.role == Role::Field => text = one_line(&text),
            _ if !held.is_empty() && !held.ends_with('\n') && (at_the_end || !placed) => text.insert(0, '\n'),
            _ => {}
        }
        let element = target
            .filter(|(_, element)| !element.is(Flags::FOCUSED) || element.is(Flags::IN_GRID))
            .map(|(number, _)| number);
        Ok(Move::Last(Call::TypeText(TypeText { text, element, replace: false })))
    }

    /// The text that these words give, stand for or describe.
    pub fn text(&self, words: &Sentence, model: &mut dyn Completion) -> Result<String, CompletionError> {
        let (step, task, history) = (self.step, self.task, self.task.history());
        if let Some(Finding { answer, sentence, address }) =
            self.finding.filter(|_| words.position(QUOTE).is_none())
        {
            let has_room = usual_target(self.screen).is_some_and(|(_, target)| target.role == Role::Textarea);
            return Ok(if has_room { format!("{sentence}\n{address}") } else { answer.clone() });
        }
        // "Translate it to French" is about the document.
        if DESCRIBING.starts(&step.action.words) && THE_TEXT.starts(&words.words) {
            let Some((_, held)) =
                self.held_text().filter(|(_, held)| !held.is_empty() && held.len() <= MAX_SOURCE_BYTES)
            else {
                return Ok(String::new());
            };
            return compose(&format!("{}:\n{held}", step.whole.trimmed().written()), task.lang, &[], model);
        }
        if DESCRIBING.starts(&step.action.words) && words.trimmed().words == [QUOTE] && step.place.is_empty()
        {
            return compose(&words.trimmed().text(), task.lang, &history, model);
        }
        if words.trimmed().after(&PRONOUN).is_empty() {
            return Ok(history.last().map(|(_, reply)| reply.clone()).unwrap_or_default());
        }
        let request = match wanted(&step.action, words, model)? {
            _ if DESCRIBING.starts(&step.action.words) && !names_a_kind(words) => {
                format!("{} {}", step.action.written(), words.written())
            }
            Wanted::Given(text) => return Ok(text),
            Wanted::Unclear => return Ok(String::new()),
            Wanted::Described(what) => {
                format!("{} {what}", if task.lang == Lang::Pt { "Escreve" } else { "Write" })
            }
        };
        compose(&request, task.lang, &history, model)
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
                Some(Call::TypeText(TypeText { text: wanted.text(), element: Some(element), replace: true }))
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
            1 => Move::More(Call::TypeText(TypeText {
                text: address.to_owned(),
                element: None,
                replace: true,
            })),
            _ => Move::Last(self.keys("return")?),
        })
    }
}

/// The words without "in the document" or "at the end" on either side, and whether they said the latter.
fn without_place(object: &Sentence) -> (Sentence, bool) {
    let (mut rest, mut at_the_end) = (object.clone(), false);
    // "On a new line at the end" says it twice.
    for phrases in [&AT_THE_END, &IN_THE_DOCUMENT, &AT_THE_END] {
        let colon = rest.position(":");
        let end = rest.part(..colon.unwrap_or(rest.len())).trimmed().len();
        let is_text = rest.words[..2.min(rest.len())] == ["a", "lista"]
            || (ADVERBS.starts(&rest.words) && rest.is_capitalised(0));
        let leading = rest.end_of(phrases, 0).filter(|_| !is_text);
        // "I'm here" is a text, and "“Back soon” here" is a text and its place.
        let is_a_place =
            |start: usize| !ADVERBS.is_all_of(&rest.words[start..end]) || rest.words[start - 1] == QUOTE;
        let trailing = rest.start_of(phrases, end).filter(|&start| start > 0 && is_a_place(start));
        if let Some(place) =
            leading.map(|end| 0..end).or(trailing.map(|start| start..colon.unwrap_or(rest.len())))
        {
            rest = rest.without(place);
            at_the_end |= std::ptr::eq(phrases, &AT_THE_END);
        }
    }
    (rest, at_the_end)
}

/// "In English a poem" as "a poem in English".
fn language_last(object: &Sentence) -> Sentence {
    match object.end_of(&IN_A_LANGUAGE, 0).filter(|&end| names_a_kind(&object.part(end..).trimmed_start())) {
        Some(end) => Sentence::read(&format!(
            "{} {}",
            object.part(end..).trimmed().written(),
            object.part(..end).written()
        )),
        None => object.clone(),
    }
}

/// "Put in the line…" has a word too many between its verb and its text.
fn without_particle(verb: &Sentence, object: &Sentence) -> Sentence {
    let rest = object.after(&PARTICLE);
    let is_a_value = PUTTING.starts(&verb.words)
        && (rest.is_capitalised(0)
            || rest.words.first().is_some_and(|word| word.starts_with(char::is_numeric)));
    if is_a_value
        || DICTATION.starts(&rest.words)
        || rest.position(QUOTE) == Some(0)
        || rest.position(":") == Some(0)
    {
        rest
    } else {
        object.clone()
    }
}
