//! Steps that don't keep to a control's label, or that have no verb that code knows.

use ploy_ports::{Completion, CompletionError};
use ploy_runtime::phrases::Phrases;
use ploy_runtime::screen::{Flags, Role};
use ploy_runtime::text::Lang;
use ploy_runtime::tools::Call;
use ploy_runtime::words::clip;

use super::controls::{Control, Found, Naming, controls};
use super::desktop::{Move, StepOnScreen, not_understood};
use super::examples;
use super::fields::{Entry, Fields};
use super::plan_step::PlanStep;
use super::pressing::WITH;
use super::sentence::{QUOTE, Sentence};
use super::shared_words::CALLING;
use super::terms::{meaningful_terms, only, shared, terms};
use super::verbs::{Verb, ordinal, verb_at};
use super::writing::names_a_kind;
use crate::few_shot::Question;

static WITHOUT: Phrases = Phrases::new("no (more|), without, sem");
static SEM: Phrases = Phrases::new("without, sem, nada de");
static A_THING: Phrases = Phrases::new("a, an, another, um, outro");
static MARKING: Phrases = Phrases::new("mark, mar(ca|que|car)");
/// What a control looks like and where it is, which the list doesn't tell.
static LOOKS: Phrases = Phrases::new(
    "big, little, small, blue, green, red, grey, gray, bottom, top, corner, below, above, row, once, there, \
     azul, verde, vermelho, grande, baixo, cima, fundo, topo, canto, linha, vez, ai",
);
/// Verbs that answer a form or a dialog, and the labels that its button for that may have.
const ANSWERS: [(&str, &str); 7] = [
    ("continue", "next, ok"),
    ("next", "continue"),
    ("submit", "submit, send, confirm, ok, aceitar, place order, register, save"),
    ("save", "apply"),
    ("confirm, accept", "ok, yes, confirm, accept, submit"),
    ("decline", "no, cancel, decline"),
    ("close", "cancel"),
];

impl StepOnScreen<'_> {
    /// The control of a step that doesn't keep to its label.
    pub fn by_looser_words<'a>(&self, object: &Sentence, controls: &'a [Control]) -> Option<&'a Control> {
        let step = self.step;
        let one = |naming: Naming, wanted: &dyn Fn(&&Control) -> bool| match naming
            .find(controls.iter().filter(wanted), &[])
        {
            Found::One(control) => Some(control),
            Found::Perhaps(_) => None,
        };
        let is_button = |control: &&Control| control.role == Some(Role::Button);
        let said = format!("{} {}", step.action.written(), object.written());
        let about = |verbs: &str| {
            only(&said, &format!("{verbs}, form, dialog, change, {}", self.title()))
                && shared(&terms(verbs), &terms(&said)) > 0
        };
        // "Delete the Buy milk task", and "Done next to Buy milk".
        let in_a_row = |words: &str| {
            let naming = Naming::new(
                words,
                &format!("line, option, task, contact, next, beside, lado, junto, {}", self.title()),
            );
            one(naming, &|control| is_button(control) && control.is_in_a_row())
        };
        let by_row = match step.verb {
            Verb::Clear | Verb::Command | Verb::Unknown => in_a_row(&said),
            Verb::Press => in_a_row(&object.written()),
            // "Mark Buy milk as done."
            Verb::TurnOn if MARKING.starts(&step.action.words) => in_a_row(&object.written()),
            _ => None,
        };
        match step.verb {
            _ if by_row.is_some() => by_row,
            // It is GTK's Portuguese for OK.
            Verb::Press | Verb::Command | Verb::Unknown
                if terms(&object.after(&WITH).written()) == terms("ok") =>
            {
                controls
                    .iter()
                    .find(|control| is_button(control) && control.name == "Aceitar")
                    .or_else(|| one(Naming::new("ok", ""), &is_button))
            }
            // "Tick the box about the rules."
            Verb::TurnOn | Verb::TurnOff => {
                one(Naming::new(&object.text(), "about, regarding, next, beside, lado"), &|control| {
                    control.switches
                })
            }
            // "The second Remove button, at the bottom".
            Verb::Press => {
                let counted = object.words.iter().position(|word| ordinal(word, usize::MAX).is_some());
                let words = counted.map_or(object.clone(), |at| object.without(at..at + 1));
                let kept: Vec<String> = (0..words.len())
                    .map(|at| words.part(at..=at))
                    .filter(|word| !LOOKS.starts(&word.words) || word.is_capitalised(0))
                    .map(|word| word.written())
                    .collect();
                let naming = Naming::new(&kept.join(" "), "")
                    .strict()
                    .counting(counted.map(|at| object.words[at].clone()));
                one(naming, &|_| true).filter(|control| {
                    counted.is_none() || controls.iter().filter(|other| other.is_twin_of(control)).count() > 1
                })
            }
            // "Remove the toolbar."
            Verb::Clear => one(Naming::new(&object.text(), "").strict(), &|control| {
                control.switches && control.role.is_none()
            }),
            // "Confirm with OK."
            Verb::Command if object.end_of(&WITH, 0).is_some() => {
                one(Naming::new(&object.after(&WITH).text(), ""), &is_button)
            }
            Verb::Command | Verb::Save | Verb::Unknown => {
                let (_, labels) = ANSWERS.iter().find(|(verbs, _)| about(verbs))?;
                labels.split(", ").find_map(|label| {
                    let mut buttons = controls
                        .iter()
                        .filter(|control| is_button(control) && terms(label) == terms(&control.name));
                    buttons.next().filter(|_| buttons.next().is_none())
                })
            }
            _ => None,
        }
    }

    /// Any verb may start a label: "put it on hold", "check availability", "start the scan".
    pub fn as_a_label(&self) -> Option<Move> {
        let (step, controls) = (self.step, controls(self.screen));
        let has_its_own_way =
            matches!(step.verb, Verb::Press | Verb::Save | Verb::Command | Verb::Unknown | Verb::Read);
        if has_its_own_way || self.part > 0 || step.whole.position(QUOTE).is_some() || !step.place.is_empty()
        {
            return None;
        }
        let (verb, said) = (terms(&step.action.written()), terms(&step.whole.written()));
        let says_it = |control: &&Control| {
            let label = terms(control.name.rsplit(" > ").next().unwrap_or_default());
            let is_all_said = shared(&label, &said) == label.len() && shared(&verb, &label) > 0;
            let has_object = label.len() > 1 || !matches!(step.verb, Verb::Write | Verb::Clear | Verb::Open);
            matches!(control.role, None | Some(Role::Button))
                && !control.switches
                && is_all_said
                && has_object
        };
        let naming = Naming::new(&step.whole.written(), &format!("one, {}", self.title())).strict();
        match naming.find(controls.iter().filter(says_it), &[]) {
            Found::One(control) if !control.flags.contains(Flags::DISABLED) => {
                Some(Move::Last(control.call.clone()))
            }
            _ => None,
        }
    }

    /// One button may be called what two steps say: "save and send", or "close without saving".
    pub fn with_next(&self, next: &PlanStep) -> Option<Call> {
        let is_label = |step: &PlanStep| {
            matches!(step.verb, Verb::Save | Verb::Command | Verb::Clear | Verb::Compose | Verb::Unknown)
        };
        let controls = controls(self.screen);
        if let Some(command) = self.down_a_menu(next, &controls) {
            return Some(command);
        }
        let said = match next.implied {
            true if self.step.verb == Verb::Command && next.verb == Verb::Press => next.object.written(),
            false if is_label(self.step) && is_label(next) => {
                format!("{}, {}", self.step.whole.written(), next.whole.written())
            }
            _ => return None,
        };
        let buttons = controls
            .iter()
            .filter(|control| control.role == Some(Role::Button) && !control.flags.contains(Flags::DISABLED));
        match Naming::new(&said, "create").find(buttons, &[]) {
            Found::One(button) if self.part == 0 && terms(&button.name).len() > 1 => {
                Some(button.call.clone())
            }
            _ => None,
        }
    }

    /// "Go to Document, Tab Size and choose 4" is one command.
    fn down_a_menu(&self, next: &PlanStep, controls: &[Control]) -> Option<Call> {
        let path = self.step.object.written();
        let is_a_path = self.part == 0
            && matches!(self.step.verb, Verb::Open | Verb::Press)
            && !meaningful_terms(&path).is_empty();
        let below = controls.iter().filter(|control| {
            let menus = control.name.rsplit_once(" > ").map_or("", |(menus, _)| menus);
            is_a_path && control.role.is_none() && only(&path, &format!("{}, menu", menus.replace('>', ",")))
        });
        match Naming::new(&next.object.text(), "").strict().find(below, &[]) {
            Found::One(command) if next.verb == Verb::Press && !command.switches => {
                Some(command.call.clone())
            }
            _ => None,
        }
    }

    /// A step with no verb that code knows. It may be a label; else the model says what kind of step it
    /// is, among kinds that press no button.
    pub fn interpret(&self, model: &mut dyn Completion) -> Result<Move, CompletionError> {
        let (whole, controls) = (self.step.whole.trimmed(), controls(self.screen));
        // "I want a Delete button" doesn't ask to press one.
        if A_THING.starts(&whole.words) && shared(&terms("button"), &terms(&whole.written())) > 0 {
            return Ok(Move::Miss(not_understood()));
        }
        // "Call it Second Wind", to a dialog that has one field.
        let name =
            whole.end_of(&CALLING, 0).map(|start| whole.part(start..)).filter(|name| name.items().len() == 1);
        if let (Some(value), Some((number, field))) = (name, Fields::on(self.screen).single()) {
            return self.enter(&Entry { number, field, value }, model);
        }
        // In "bung Ana in Name" the first word is a verb.
        let starts_a_value = whole.len() > 2
            && (whole.words[1] == QUOTE || (whole.is_capitalised(1) && !whole.is_capitalised(0)));
        let fields = Fields::on(self.screen);
        if starts_a_value
            && fields.named(&whole.part(..1)).is_none()
            && !fields.entries(&whole.part(1..)).is_empty()
        {
            let step = PlanStep { verb: Verb::Fill, object: whole.part(1..), ..self.step.clone() };
            return StepOnScreen { step: &step, ..*self }.write(model);
        }
        // "A list of rivers", or "City: Faro".
        if names_a_kind(&self.step.object) || !Fields::on(self.screen).entries(&self.step.object).is_empty() {
            return StepOnScreen { step: &PlanStep { verb: Verb::Compose, ..self.step.clone() }, ..*self }
                .write(model);
        }
        // "No gift wrap", and "sem som".
        if let Some(start) = whole
            .end_of(if self.task.lang == Lang::En { &WITHOUT } else { &SEM }, 0)
            .filter(|&start| start < whole.len())
        {
            let step = PlanStep { verb: Verb::TurnOff, object: whole.part(start..), ..self.step.clone() };
            return Ok(StepOnScreen { step: &step, ..*self }.press());
        }
        // A later part of a step that is one item belongs to some other reading.
        let as_label = if self.part > 0 && self.step.object.items().len() < 2 {
            Move::Miss(not_understood())
        } else {
            self.press()
        };
        // "Unmute."
        let undone =
            whole.words.first().and_then(|verb| verb.strip_prefix("un").or(verb.strip_prefix("des")));
        if let (Some(verb), Move::Miss(_)) = (undone.filter(|verb| verb.len() > 3), &as_label) {
            let step = PlanStep {
                verb: Verb::TurnOff,
                object: Sentence::read(&format!("{verb} {}", whole.part(1..).written())),
                ..self.step.clone()
            };
            return Ok(StepOnScreen { step: &step, ..*self }.press());
        }
        if self.answer().is_some() || matches!(as_label, Move::Last(_) | Move::More(_) | Move::Done) {
            return Ok(as_label);
        }
        let is_switch = |start: &usize| {
            let switches = controls.iter().filter(|control| control.switches);
            let naming = Naming::new(&whole.part(*start..).text(), "");
            matches!(if *start == 1 { naming } else { naming.strict() }.find(switches, &[]), Found::One(_))
        };
        let (switch, quote) = ((1..whole.len().min(5)).find(is_switch), whole.position(QUOTE));
        // Before a verb that code knows, as in "you needn't tick it", the other words are no verb of their own.
        let is_governed = |end: usize| (1..end).any(|at| verb_at(&whole.words[at..end]).is_some());
        if switch.or(quote).is_some_and(|start| !is_governed(start)) {
            let question =
                Question { prompt: &examples::MEANING, history: &[], message: &clip(&whole.written(), 300) };
            let meant =
                match question.choose(model, &["write", "on", "off", "other"].map(|reply| (reply, 0.0)))? {
                    0 => quote.zip(Some(Verb::Write)),
                    1 => switch.zip(Some(Verb::TurnOn)),
                    2 => switch.zip(Some(Verb::TurnOff)),
                    _ => None,
                };
            if let Some((start, verb)) = meant {
                let step = PlanStep { verb, object: whole.part(start..), ..self.step.clone() };
                let scene = StepOnScreen { step: &step, ..*self };
                return if verb == Verb::Write { scene.write(model) } else { Ok(scene.press()) };
            }
        }
        Ok(if matches!(as_label, Move::Miss(_)) { Move::Miss(not_understood()) } else { as_label })
    }
}
