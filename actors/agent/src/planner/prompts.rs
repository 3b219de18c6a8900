//! Commands that take a value: "create a folder called Bills", "go to line 12", "add a task named Pay rent".

use ploy_runtime::phrases::Phrases;
use ploy_runtime::screen::{Element, Flags, Role};
use ploy_runtime::text;
use ploy_runtime::tools::{Call, SetValue, TypeText};

use super::controls::{Control, Found, Naming, click, controls, has_dialog, reachable};
use super::desktop::{Move, StepOnScreen};
use super::fields::{Fields, usual_target};
use super::sentence::{QUOTE, Sentence};
use super::shared_words::{CALLED, FOLDER};
use super::terms::{only, shared, terms};
use super::verbs::{ARTICLES, DICTATION, Verb, number};

static THERE: Phrases = Phrases::new("(in|) (there|here), in it, la (dentro|), ai, aqui");
static NEW: Phrases = Phrases::new("new, nov(o|a)");
static TO: Phrases = Phrases::new("to, as, para, como");
static LINE: Phrases = Phrases::new("(the|a|) (line|linha) (number|numero|)");
static TO_THE_LIST: Phrases = Phrases::new("(to|a|as|ao|aos) (the|my|minha|minhas|) (list|lista)");
/// Verbs that bring a thing into being, which a label may call "New" or "Add".
const MAKING: &str = "create, make, add, new, faz, fazer, insert";

impl StepOnScreen<'_> {
    /// The words of the command, and its value.
    fn command_and_value(&self) -> Option<(String, Sentence)> {
        let (step, object) = (self.step, self.step.object.trimmed());
        let action = step.action.written();
        if step.verb == Verb::Write && DICTATION.starts(&object.words) {
            return None;
        }
        if step.verb == Verb::Open && object.after(&LINE).len() == 1 && object.len() > 1 {
            return number(object.words.last()?)
                .map(|line| ("go".to_owned(), Sentence::read(&line.to_string())));
        }
        let renames = shared(&terms(&action), &terms("rename")) > 0;
        if !renames && (action.is_empty() || !only(&action, MAKING)) {
            return None;
        }
        let link = if renames { &TO } else { &CALLED }.places(&object.words).next();
        let quote = object.position(QUOTE).filter(|&at| at > 0 && at + 1 == object.len()).map(|at| at..at);
        // "A pasta Faturas" needs no link.
        let named = FOLDER.places(&object.words).find(|kind| object.is_capitalised(kind.end));
        let link = link.or(quote).or(named.map(|kind| kind.end..kind.end));
        let link = link.filter(|link| link.end < object.len())?;
        let thing = object.part(..link.start).after(&THERE).before(&THERE).after(&ARTICLES).written();
        Some((if renames { format!("rename {thing}") } else { thing }, object.part(link.end..)))
    }

    pub fn command_with_a_value(&self) -> Option<Move> {
        let controls = controls(self.screen);
        if let Some(moved) = self.add_from_a_field(&controls) {
            return Some(moved);
        }
        let (command, value) = self.command_and_value()?;
        let takes_it = |(_, field): &(u32, &Element)| {
            matches!(field.role, Role::Field | Role::Slider)
                && (has_dialog(self.screen) || field.is(Flags::FOCUSED))
        };
        let field =
            reachable(self.screen).filter(takes_it).min_by_key(|(_, field)| !field.is(Flags::FOCUSED));
        Some(match (self.part, field) {
            (0, _) => match Naming::new(&command, "create, new, add").strict().find(&controls, &[]) {
                // A new document gets its name when it is saved.
                Found::One(control)
                    if !only(&control.name, "file, new, document, tab")
                        && control.role != Some(Role::Field) =>
                {
                    match self.settle(Found::One(control), &value) {
                        Move::Last(call) => Move::More(call),
                        other => other,
                    }
                }
                _ => Move::More(
                    self.file_command(&Sentence::read(&command).after(&NEW).before(&NEW).written())?,
                ),
            },
            (1, Some((element, field))) if field.role == Role::Slider => {
                Move::More(Call::SetValue(SetValue { element, value: value.text() }))
            }
            (1, Some((element, _))) => Move::More(Call::TypeText(TypeText {
                text: value.text(),
                element: Some(element),
                replace: true,
            })),
            (1, None) => self.wait_for("Cancel").unwrap_or(Move::Miss(text!(
                "The app didn't ask for that name or number.",
                "A aplicação não pediu esse nome ou número."
            ))),
            _ => {
                let default = reachable(self.screen).find(|(_, button)| button.is(Flags::DEFAULT));
                Move::Last(default.map(|(number, _)| click(number)).or_else(|| self.keys("return"))?)
            }
        })
    }

    /// "Add Pay rent", in a window with one field and an Add button.
    fn add_from_a_field(&self, controls: &[Control]) -> Option<Move> {
        let (step, object) = (self.step, self.step.object.trimmed());
        let buttons = controls.iter().filter(|control| control.role == Some(Role::Button));
        let (element, field) = usual_target(self.screen).filter(|(_, field)| field.role == Role::Field)?;
        if terms(&step.action.written()) != terms("add") || Fields::on(self.screen).single().is_none() {
            return None;
        }
        let about = format!("{}, {}", field.label, self.title());
        let Found::One(button) = Naming::new("add", &about).find(buttons, &[]) else { return None };
        let start = CALLED
            .places(&object.words)
            .next()
            .map(|link| link.end)
            .or(object.position(QUOTE))
            .or(object.position(":"));
        let value = object.part(start.unwrap_or(0)..).trimmed().before(&TO_THE_LIST);
        let end = TO
            .places(&value.words)
            .find(|link| link.start > 0 && only(&value.part(link.end..).written(), &about));
        let value = value.part(..end.map_or(value.len(), |link| link.start));
        // "Add a task" gives none.
        (!only(&value.written(), &about)).then(|| match self.part {
            0 => Move::More(Call::TypeText(TypeText {
                text: value.text(),
                element: Some(element),
                replace: true,
            })),
            _ => Move::Last(button.call.clone()),
        })
    }
}
