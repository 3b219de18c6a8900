//! Steps that press something: a control, a menu command, a key or a calculator's buttons.

use ploy_runtime::phrases::Phrases;
use ploy_runtime::screen::{Flags, Role};
use ploy_runtime::text;
use ploy_runtime::tools::{Call, Observe, PressKeys, TypeText};
use ploy_runtime::words::clip;

use super::commands::is_unfolded;
use super::controls::{Control, Found, Naming, after, controls, reachable};
use super::desktop::{Move, StepOnScreen, goes_on, not_understood};
use super::fields::usual_target;
use super::plan::app_name;
use super::sentence::Sentence;
use super::shared_words::{OBJECTS, WINDOW_PARTS};
use super::terms::{Terms, meaningful_terms, only, shared, terms};
use super::verbs::{ARTICLES, INSIDE, JOINERS, Verb, verb_at};

static PURPOSE: Phrases = Phrases::new("to, para");
static OFF: Phrases = Phrases::new(
    "off, no, false, unchecked, unticked, disabled, hidden, desmarcad(o|a), desligad(o|a), desativad(o|a), nao",
);
static ON: Phrases = Phrases::new(
    "on, yes, true, checked, ticked, enabled, shown, visible, marcad(o|a), ligad(o|a), ativad(o|a), sim",
);
pub static CHOOSING: Phrases =
    Phrases::new("choose, select, pick, (i ll|) go (for|with), escolh(e|a|er|as), sele(c|cc)ion(a|e|ar|es)");

static ANSWERING: Phrases = Phrases::new("answer, respond(e|a|er)");
pub static WITH: Phrases = Phrases::new("with, using, com, no, em");

impl StepOnScreen<'_> {
    pub fn press(&self) -> Move {
        let (step, controls) = (self.step, controls(self.screen));
        let object = step.object.trimmed();
        let items: Vec<Sentence> = object.items().iter().map(|item| item.after(&JOINERS)).collect();
        // "Close the editor."
        if step.verb == Verb::Command && self.planner.is_app(&app_name(&object)) && self.answer().is_none() {
            return match app_name(&object).text() {
                app if self.part == 0 && !self.is_in_use(&app) => Move::More(Call::Observe(Observe {
                    app: Some(app),
                    window: None,
                    from: None,
                    find: None,
                })),
                _ => self.press_one(&Sentence::default(), &controls),
            };
        }
        if let Some(answer) = self.answer() {
            let chosen: Vec<_> = controls.iter().filter(|control| control.name == answer).collect();
            let found = match chosen[..] {
                [one] => Found::One(one),
                _ => Naming::new(answer, "").find(&controls, &[]),
            };
            let moved = self.settle(found, &object);
            return if items.len() > 1 { goes_on(moved) } else { moved };
        }
        if self.part == 0 {
            let whole = self.press_one(&object, &controls);
            // "Answer Maria", to a dialog with one field.
            let field = usual_target(self.screen)
                .filter(|(_, field)| field.role == Role::Field && ANSWERING.starts(&step.action.words));
            if let (Some((element, _)), false) = (field, object.is_empty() || matches!(whole, Move::Last(_)))
            {
                return Move::Last(Call::TypeText(TypeText {
                    text: object.after(&WITH).text(),
                    element: Some(element),
                    replace: true,
                }));
            }
            let is_one_label = matches!(self.find(&object, &controls), Found::One(_));
            if items.len() < 2 || is_one_label || matches!(whole, Move::Last(_) | Move::Done) {
                return whole;
            }
        }
        // In "Edit, then Preferences" the menu need not be opened.
        let is_a_menu = |item: &&Sentence| matches!(Naming::new(&item.text(), "").find(&controls, &[]), Found::One(menu) if menu.role == Some(Role::Menu));
        let is_a_path =
            matches!(step.verb, Verb::Press | Verb::Open | Verb::Unknown) && !self.screen.menus.is_empty();
        if self.part == 0 && is_a_path && items.first().filter(is_a_menu).is_some() {
            return Move::Skip;
        }
        items.get(self.part).map_or(Move::Done, |item| goes_on(self.press_one(item, &controls)))
    }

    pub fn press_one(&self, object: &Sentence, controls: &[Control]) -> Move {
        if let Some(keys) = self.named_keys(object) {
            return Move::Last(Call::PressKeys(PressKeys { keys }));
        }
        let mut found = self.find(object, controls);
        // "Press OK to confirm."
        let purpose =
            PURPOSE.places(&object.words).find(|place| verb_at(&object.words[place.end..]).is_some());
        if let (Found::Perhaps(_), Some(purpose), Verb::Press) = (&found, purpose, self.step.verb) {
            return self.press_one(&object.part(..purpose.start), controls);
        }
        if let (Found::Perhaps(_), Some(control)) = (&found, self.by_looser_words(object, controls)) {
            found = Found::One(control);
        }
        let unfolded = controls.iter().any(is_unfolded);
        if let Some(fold) = self.keys("escape").filter(|_| unfolded && !self.tried.is_empty()) {
            return match self.settle(found, object) {
                Move::Last(call) => Move::Last(call),
                Move::Done => Move::Last(fold),
                _ if self.tried[0].call.as_ref() == Some(&fold) => Move::Miss(not_understood()),
                _ => Move::First(fold),
            };
        }
        if matches!(found, Found::Perhaps(_)) {
            if let Some(moved) = self.in_a_select(object) {
                return moved;
            }
            if let Some(call) = self.by_other_means(object) {
                return Move::Last(call);
            }
            if self.step.implied {
                found = Found::Perhaps(Vec::new());
            } else if let Some(unfold) = self.next_folded_menu(controls) {
                return Move::First(unfold);
            }
        }
        self.settle(found, object)
    }

    /// On or off, if the step says which.
    fn wanted_state(&self, object: &Sentence) -> Option<bool> {
        let ends_with = |phrases| object.len() > 1 && object.start_of(phrases, object.len()).is_some();
        match self.step.verb {
            Verb::TurnOff | Verb::Clear => Some(false),
            Verb::TurnOn | Verb::Fill | Verb::Write | Verb::Compose | Verb::Unknown => Some(!ends_with(&OFF)),
            Verb::Open | Verb::Command => Some(true),
            _ => CHOOSING.starts(&self.step.action.words).then_some(true),
        }
    }

    fn names_a_switch(&self, words: &Sentence) -> bool {
        matches!(Naming::new(&words.text(), "").find(&controls(self.screen), &[]), Found::One(control) if control.switches)
    }

    fn naming(&self, object: &Sentence) -> Naming {
        let step = self.step;
        let object = match step.verb {
            Verb::TurnOn | Verb::Fill if object.len() > 1 => object.before(&OFF).before(&ON),
            // "Send no" is not "Send".
            Verb::Compose | Verb::Unknown
                if object.len() > 1 && self.names_a_switch(&object.before(&OFF).before(&ON)) =>
            {
                object.before(&OFF).before(&ON)
            }
            _ => object.clone(),
        };
        let (action, said) = (step.action.written(), [step.place.written(), object.text()].join(" "));
        let whole = meaningful_terms(&format!("{action} {said}"));
        let mut spare = OBJECTS
            .iter()
            .filter(|(commands, _)| shared(&meaningful_terms(commands), &whole) > 0)
            .fold(format!(", {}", self.screen.app.app.name), |spare, (_, objects)| {
                format!("{spare}, {objects}")
            });
        if shared(&terms("close"), &whole) > 0 {
            spare.push_str(if shared(&terms("tab, file, document"), &whole) > 0 {
                ", tab"
            } else {
                ", window"
            });
        }
        for (_, menu) in
            reachable(self.screen).filter(|(_, it)| it.role == Role::Menu && it.is(Flags::EXPANDED))
        {
            spare = format!("{spare}, {}", menu.label);
        }
        if shared(&terms("print, export"), &whole) > 0 {
            spare = format!("{spare}, {}", self.title());
        }
        let is_label =
            matches!(step.verb, Verb::Command | Verb::Clear | Verb::Save | Verb::Replace | Verb::Search)
                && !only(&action, "convert, passa, passe, passar");
        if is_label {
            Naming::new(&format!("{action} {said}"), &spare).doing(&action)
        } else if step.verb == Verb::Unknown {
            Naming::new(&said, &spare).doing(object.words.first().map_or("", String::as_str))
        } else {
            Naming::new(&said, &format!("{action}{spare}"))
        }
    }

    pub fn find<'a>(&self, object: &Sentence, controls: &'a [Control]) -> Found<'a> {
        // In a form, a text heads its switches. It doesn't say what a button acts on, as a message does.
        let is_a_form =
            reachable(self.screen).any(|(_, field)| matches!(field.role, Role::Field | Role::Textarea));
        let is_verb_a_label = matches!(self.step.verb, Verb::Command | Verb::Clear | Verb::Save);
        let heads_a_switch = |number: u32| {
            after(self.screen, number).is_some_and(|next| matches!(next.role, Role::Radio | Role::Checkbox))
        };
        let texts = reachable(self.screen).filter(|&(number, text)| {
            text.role == Role::Text
                && (!is_a_form
                    || (!is_verb_a_label && (self.step.verb != Verb::Unknown || heads_a_switch(number))))
        });
        let title = self.screen.window.as_ref().map(|window| window.title.as_str());
        let captions: Terms =
            texts.map(|(_, text)| text.label.as_str()).chain(title).flat_map(meaningful_terms).collect();
        let naming = self.naming(object);
        // Only a step that says "press" may press a button by its label alone.
        let may_press = |control: &&Control| match self.step.verb {
            Verb::TurnOff => control.switches || control.role == Some(Role::MenuItem),
            Verb::TurnOn | Verb::Fill | Verb::Write | Verb::Compose => {
                control.switches || matches!(control.role, None | Some(Role::Tab | Role::MenuItem)) || {
                    (only(&self.step.action.written(), "show, add, insert, create")
                        && shared(&terms(&object.written()), &terms("button")) == 0)
                        || only(&object.written(), "bold, italic, underline, text, all")
                }
            }
            _ => true,
        };
        naming.find(controls.iter().filter(may_press), &captions)
    }

    pub fn settle(&self, found: Found, object: &Sentence) -> Move {
        let said = if object.is_empty() { &self.step.whole } else { object };
        let name = clip(&said.after(&INSIDE).after(&ARTICLES).text(), 60);
        let absent =
            text!("I found nothing in this window for that.", "Não encontrei nada para isso nesta janela.");
        match found {
            Found::One(control) if control.hides_its_state => Move::Last(control.call.clone()),
            Found::One(control) if control.switches && self.wanted_state(object) == Some(control.is_on()) => {
                Move::Done
            }
            // An open menu tells only which of its switches are on.
            Found::One(control) if self.step.verb == Verb::TurnOff && !control.is_on() => Move::Done,
            Found::One(control) if control.is_disabled() => {
                let name = &control.name;
                Move::Miss(text!("“{name}” is disabled.", "«{name}» está desativado."))
            }
            Found::One(control) => Move::Last(control.pressed(&self.step.whole.words)),
            Found::Perhaps(_) if self.step.implied => Move::Done,
            Found::Perhaps(near) if near.is_empty() => {
                let is_label = self.step.verb == Verb::Press;
                self.wait_for(&name).filter(|_| is_label).unwrap_or(Move::Miss(absent))
            }
            Found::Perhaps(near) => {
                let step = clip(&self.step.whole.trimmed().written(), 80);
                let question = text!(
                    "I'm not sure what to press for “{step}”. Is it one of these?",
                    "Não sei ao certo o que premir para «{step}». É algum destes?"
                );
                self.ask(question, near.iter().map(|control| clip(&control.name, 120)).collect(), absent)
            }
        }
    }

    /// "Open the preferences". `None` leaves the name to the catalogue.
    pub fn open_control(&self) -> Option<Move> {
        let object = self.step.object.trimmed();
        let said = meaningful_terms(&format!("{}, {}", self.step.place.written(), object.written()));
        let is_part = shared(
            &said,
            &meaningful_terms(&format!("{WINDOW_PARTS}, button, option, new, file, document, folder")),
        ) > 0;
        let moved = self.press();
        (is_part || matches!(moved, Move::Last(_) | Move::Done)).then_some(moved)
    }
}
