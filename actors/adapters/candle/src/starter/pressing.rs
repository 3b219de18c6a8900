//! Steps that press something: a control, a menu command, a key or a calculator's buttons.

use ploy_decoder::Error;
use ploy_runtime::act::Direction;
use ploy_runtime::keys::{Key, Shortcut};
use ploy_runtime::model::Turn;
use ploy_runtime::phrases::Phrases;
use ploy_runtime::screen::{Flags, Role};
use ploy_runtime::text;
use ploy_runtime::text::Lang;
use ploy_runtime::tools::Call;
use ploy_runtime::words::{clip, words};

use super::controls::{Control, Found, Naming, controls, has_dialog, reachable};
use super::desktop::{Move, Scene, not_understood};
use super::fields::{Fields, usual_target};
use super::lessons;
use super::plan::{Step, app_name};
use super::sentence::{QUOTE, Sentence};
use super::terms::{Terms, is_usual, meaningful_terms, only, shared, terms};
use super::verbs::{ARTICLES, INSIDE, Verb, ordinal, verb_at};
use super::writing::names_a_kind;
use crate::voice::{Question, Voice};

static KEY_WORD: Phrases = Phrases::new("key, keys, shortcut, tecla, teclas, atalho, combinacao");
static PURPOSE: Phrases = Phrases::new("to, para");
static OFF: Phrases = Phrases::new(
    "off, no, false, unchecked, unticked, disabled, hidden, desmarcad(o|a), desligad(o|a), desativad(o|a), nao",
);
static ON: Phrases = Phrases::new(
    "on, yes, true, checked, ticked, enabled, shown, visible, marcad(o|a), ligad(o|a), ativad(o|a), sim",
);
pub static CHOOSING: Phrases =
    Phrases::new("choose, select, pick, escolh(e|a|er|as), sele(c|cc)ion(a|e|ar|es)");
static DIRECTIONS: [(Direction, Phrases); 3] = [
    (Direction::Up, Phrases::new("up, top, cima, topo")),
    (Direction::Left, Phrases::new("left, esquerda")),
    (Direction::Right, Phrases::new("right, direita")),
];

static WITHOUT: Phrases = Phrases::new("no (more|), without, sem");
static SEM: Phrases = Phrases::new("without, sem, nada de");
static MENU_BUTTONS: Phrases = Phrases::new(
    "(main|primary|) menu, menu (principal|primario), view, ver, vista, visualiza(r|cao), exibir",
);
static MARKING: Phrases = Phrases::new("mark, mar(ca|que|car)");
static ANSWERING: Phrases = Phrases::new("answer, respond(e|a|er)");
static WITH: Phrases = Phrases::new("with, using, com, no, em");
/// What a control looks like and where it is, which the list doesn't tell.
static LOOKS: Phrases = Phrases::new(
    "big, little, small, blue, green, red, grey, gray, bottom, top, corner, below, above, row, once, there, \
     azul, verde, vermelho, grande, baixo, cima, fundo, topo, canto, linha, vez, ai",
);
/// Verbs that answer a form or a dialog, and the labels that its button for that may have.
const ANSWERS: [(&str, &str); 5] = [
    ("submit", "submit, send, confirm, ok, aceitar, place order, register, save"),
    ("save", "apply"),
    ("confirm, accept", "ok, yes, confirm, accept, submit"),
    ("decline", "no, cancel, decline"),
    ("close", "cancel"),
];
const WINDOW_PARTS: &str = "menu, tab, dialog, window, field, preferences, about, theme";
/// Commands that work on the selected text.
const ON_SELECTION: &str = "copy, cut, titlecase, uppercase, lowercase, bold, italic, underline";
/// What these commands act on goes without saying.
const OBJECTS: [(&str, &str); 8] = [
    ("next, back, play, pause, stop", "song, track, music, música, faixa, canção"),
    ("apply, cancel, discard, confirm, reset", "change, preferences"),
    ("save, print, close, new, reload", "file, document, change"),
    (ON_SELECTION, "all, text, document, selection, letters"),
    ("paste, select", "text, document"),
    ("undo, redo", "last, último, change, thing, coisa, action, ação, what, que, typed, escreveste"),
    ("send, submit, cancel, confirm", "message, pedido, request"),
    ("close, quit", "app, application, aplicação, program"),
];
/// For apps whose menus can't be read while closed. These keys mean the same in every editor.
const USUAL_KEYS: [(&str, &str); 11] = [
    ("undo", "cmd+z"),
    ("redo", "cmd+shift+z"),
    ("cut", "cmd+x"),
    ("copy", "cmd+c"),
    ("paste", "cmd+v"),
    ("select all", "cmd+a"),
    ("new", "cmd+n"),
    ("new tab", "cmd+t"),
    ("close tab", "cmd+w"),
    ("print", "cmd+p"),
    ("quit", "cmd+q"),
];

impl Scene<'_> {
    pub fn press(&self) -> Move {
        let (step, controls) = (self.step, controls(self.screen));
        let (object, items) = (step.object.trimmed(), step.object.items());
        // "Close the editor."
        if step.verb == Verb::Command && self.planner.is_app(&app_name(&object)) && self.answer().is_none() {
            return match app_name(&object).text() {
                app if self.part == 0 && !self.is_in_use(&app) => {
                    Move::More(Call::Observe { app: Some(app), window: None, from: None, find: None })
                }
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
                return Move::Last(Call::TypeText {
                    text: object.after(&WITH).text(),
                    element: Some(element),
                    replace: true,
                });
            }
            if items.len() < 2 || matches!(whole, Move::Last(_) | Move::Done) {
                return whole;
            }
        }
        items.get(self.part).map_or(Move::Done, |item| goes_on(self.press_one(item, &controls)))
    }

    /// "Copy everything" has to select it first.
    pub fn on_whole_text(&self) -> Option<Move> {
        let (object, said) = (self.step.object.trimmed(), terms(&self.step.whole.written()));
        let says = |words| shared(&terms(words), &said) > 0;
        let is_plain = only(&object.written(), &format!("{ON_SELECTION}, all, text, document"));
        // "Make it uppercase" is about what was just typed, when nothing has been selected since.
        let mut deeds = self.task.prompt.turns.iter().rev().filter_map(|turn| match &**turn {
            Turn::Call(exchange) => {
                exchange.call.as_ref().filter(|call| !matches!(call, Call::Observe { .. }))
            }
            _ => None,
        });
        let just_typed =
            matches!(deeds.nth(self.part), Some(Call::TypeText { element: None, replace: false, .. }));
        if !((says("all, text") || just_typed) && says(ON_SELECTION) && is_plain)
            || only(&self.step.action.written(), "type, write, escreve, select")
        {
            return None;
        }
        let controls = controls(self.screen);
        let exists =
            matches!(self.find(&object, &controls), Found::One(_)) || self.by_other_means(&object).is_some();
        exists.then(|| match self.keys("cmd+a").filter(|_| self.part == 0) {
            Some(select_all) => Move::More(select_all),
            None => self.press_one(&object, &controls),
        })
    }

    fn press_one(&self, object: &Sentence, controls: &[Control]) -> Move {
        if let Some(keys) = self.named_keys(object) {
            return Move::Last(Call::PressKeys { keys });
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
        let unfolded =
            controls.iter().any(|control| is_menu_button(control) && control.flags.contains(Flags::EXPANDED));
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

    /// Some apps keep their commands behind menu buttons, and build them only when those are opened.
    fn next_folded_menu(&self, controls: &[Control]) -> Option<Call> {
        let said = format!("{} {}", self.step.place.written(), self.step.object.written());
        let says = |words| shared(&terms(&said), &terms(words)) > 0;
        // "Open Photos" is about an app.
        let may_be_there = says(WINDOW_PARTS) || (is_usual(&said) && self.step.verb != Verb::Open);
        let opened = self.tried.iter().filter(|tried| matches!(tried.call, Some(Call::Click { .. }))).count();
        let button = controls.iter().filter(|control| is_menu_button(control)).nth(opened)?;
        (may_be_there && self.screen.menus.is_empty() && self.step.verb != Verb::Unknown)
            .then(|| button.call.clone())
    }

    /// The control of a step that doesn't keep to its label.
    fn by_looser_words<'a>(&self, object: &Sentence, controls: &'a [Control]) -> Option<&'a Control> {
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
            Verb::Command | Verb::Save => {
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

    /// On or off, if the step says which.
    fn wanted_state(&self, object: &Sentence) -> Option<bool> {
        let ends_with = |phrases| object.len() > 1 && object.start_of(phrases, object.len()).is_some();
        match self.step.verb {
            Verb::TurnOff | Verb::Clear => Some(false),
            Verb::TurnOn | Verb::Fill => Some(!ends_with(&OFF)),
            Verb::Write | Verb::Compose | Verb::Open | Verb::Unknown | Verb::Command => Some(true),
            _ => CHOOSING.starts(&self.step.action.words).then_some(true),
        }
    }

    fn naming(&self, object: &Sentence) -> Naming {
        let step = self.step;
        let object = match step.verb {
            Verb::TurnOn | Verb::Fill if object.len() > 1 => object.before(&OFF).before(&ON),
            _ => object.clone(),
        };
        let (action, said) = (step.action.written(), [step.place.written(), object.text()].join(" "));
        let whole = meaningful_terms(&format!("{action} {said}"));
        let mut spare = OBJECTS
            .iter()
            .filter(|(commands, _)| shared(&meaningful_terms(commands), &whole) > 0)
            .fold(String::new(), |spare, (_, objects)| format!("{spare}, {objects}"));
        if shared(&terms("close"), &whole) > 0 {
            spare.push_str(if shared(&terms("tab, file, document"), &whole) > 0 {
                ", tab"
            } else {
                ", window"
            });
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
        let fields =
            reachable(self.screen).filter(|(_, field)| matches!(field.role, Role::Field | Role::Textarea));
        let labels_a_field =
            |text: &str| fields.clone().any(|(_, field)| field.label == text.trim_end_matches(':'));
        let texts = reachable(self.screen)
            .filter(|(_, text)| text.role == Role::Text && !labels_a_field(&text.label));
        let title = self.screen.window.as_ref().map(|window| window.title.as_str());
        let captions: Terms =
            texts.map(|(_, text)| text.label.as_str()).chain(title).flat_map(meaningful_terms).collect();
        let naming = self.naming(object);
        // Only a step that says "press" may press a button by its label alone.
        let may_press = |control: &&Control| match self.step.verb {
            Verb::TurnOff => control.switches || control.role == Some(Role::MenuItem),
            Verb::TurnOn | Verb::Fill | Verb::Write | Verb::Compose => {
                control.switches || matches!(control.role, None | Some(Role::Tab | Role::MenuItem)) || {
                    only(&self.step.action.written(), "show, add, insert, create")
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
            Found::One(control) if control.switches && self.wanted_state(object) == Some(control.is_on()) => {
                Move::Done
            }
            // An open menu tells only which of its switches are on.
            Found::One(control) if self.step.verb == Verb::TurnOff && !control.is_on() => Move::Done,
            Found::One(control) if control.flags.contains(Flags::DISABLED) => {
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

    /// A key or a combination. Names that are also labels, such as Delete or Next, need the word "key".
    fn named_keys(&self, object: &Sentence) -> Option<Shortcut> {
        let name = object.after(&INSIDE).after(&ARTICLES).after(&KEY_WORD).before(&KEY_WORD);
        let spelling = name.items().iter().map(Sentence::text).collect::<Vec<_>>().join("+");
        let keys =
            [name.text(), spelling].iter().find_map(|keys| Shortcut::parse(keys, self.platform()).ok())?;
        let only_a_key = matches!(
            keys.key,
            Key::Return | Key::Tab | Key::Escape | Key::Space | Key::Backspace | Key::Function(_)
        ) || name.len() > 1;
        let is_key = !keys.modifiers.is_empty() || KEY_WORD.occurs_in(&object.words) || only_a_key;
        (is_key
            && matches!(
                self.step.verb,
                Verb::Press | Verb::Open | Verb::Unknown | Verb::Calculate | Verb::Compose
            ))
        .then_some(keys)
    }

    /// What may serve when no control has the label: a written path, or a usual key.
    fn by_other_means(&self, object: &Sentence) -> Option<Call> {
        let screen = self.screen;
        if !screen.menus.is_empty() || has_dialog(screen) {
            return None;
        }
        if let Some(path) = self.menu_path(object) {
            return Some(Call::ChooseMenu { path });
        }
        let said = format!("{} {}", self.step.action.written(), object.text());
        let (_, keys) = USUAL_KEYS.iter().find(|(command, _)| {
            let objects =
                OBJECTS.iter().filter(|(commands, _)| shared(&terms(commands), &terms(command)) > 0);
            let allowed = objects
                .fold(format!("{command}, open, create, cria"), |all, (_, more)| format!("{all}, {more}"));
            shared(&terms(command), &terms(&said)) == terms(command).len() && only(&said, &allowed)
        })?;
        self.keys(keys).filter(|_| usual_target(screen).is_some())
    }

    /// "File > Export", or "Export in the File menu", when the menu bar has that title.
    fn menu_path(&self, object: &Sentence) -> Option<Vec<String>> {
        let (menu, item) = match INSIDE.places(&object.words).last() {
            Some(place) if place.start > 0 => (object.part(place.end..), object.part(..place.start)),
            _ => (self.step.place.clone(), object.after(&INSIDE)),
        };
        let written = item.after(&ARTICLES).text().replace("->", ">");
        let mut path: Vec<String> =
            written.split(['>', '›', '→']).map(|title| title.trim().to_owned()).collect();
        let menu = if menu.is_empty() && path.len() > 1 { path.remove(0) } else { menu.written() };
        let mut titles = reachable(self.screen).filter(|(_, element)| element.role == Role::Menu);
        let (_, title) = titles
            .find(|(_, title)| !terms(&menu).is_empty() && only(&menu, &format!("{}, menu", title.label)))?;
        path.insert(0, title.label.clone());
        (self.step.verb == Verb::Press && path.iter().all(|title| !title.is_empty())).then_some(path)
    }

    /// "Open the preferences". `None` leaves the name to the catalogue.
    pub fn open_control(&self) -> Option<Move> {
        let object = self.step.object.trimmed();
        let said = meaningful_terms(&object.written());
        let is_part =
            shared(&said, &meaningful_terms(&format!("{WINDOW_PARTS}, new, file, document, folder"))) > 0;
        let moved = self.press();
        (is_part || matches!(moved, Move::Last(_) | Move::Done)).then_some(moved)
    }

    pub fn scroll(&self) -> Move {
        let direction = DIRECTIONS.iter().find(|(_, names)| names.occurs_in(&self.step.object.words));
        Move::Last(Call::Scroll {
            direction: direction.map_or(Direction::Down, |(way, _)| *way),
            element: None,
        })
    }

    /// A step with no verb that code knows. It may be a label; else the model says what kind of step it
    /// is, among kinds that press no button.
    pub fn interpret(&self, voice: &mut dyn Voice) -> Result<Move, Error> {
        let (whole, controls) = (self.step.whole.trimmed(), controls(self.screen));
        // "A list of rivers", or "City: Faro".
        if names_a_kind(&self.step.object) || !Fields::on(self.screen).entries(&self.step.object).is_empty() {
            return Scene { step: &Step { verb: Verb::Compose, ..self.step.clone() }, ..*self }.write(voice);
        }
        // "No gift wrap", and "sem som".
        if let Some(start) = whole
            .end_of(if self.task.lang == Lang::En { &WITHOUT } else { &SEM }, 0)
            .filter(|&start| start < whole.len())
        {
            let step = Step { verb: Verb::TurnOff, object: whole.part(start..), ..self.step.clone() };
            return Ok(Scene { step: &step, ..*self }.press());
        }
        let as_label = self.press();
        // "Unmute."
        let undone =
            whole.words.first().and_then(|verb| verb.strip_prefix("un").or(verb.strip_prefix("des")));
        if let (Some(verb), Move::Miss(_)) = (undone.filter(|verb| verb.len() > 3), &as_label) {
            let step = Step {
                verb: Verb::TurnOff,
                object: Sentence::read(&format!("{verb} {}", whole.part(1..).written())),
                ..self.step.clone()
            };
            return Ok(Scene { step: &step, ..*self }.press());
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
        if switch.or(quote).is_some() {
            let question =
                Question { lesson: &lessons::MEANING, history: &[], message: &clip(&whole.written(), 300) };
            let meant =
                match voice.choose(&question, &["write", "on", "off", "other"].map(|reply| (reply, 0.0)))? {
                    0 => quote.zip(Some(Verb::Write)),
                    1 => switch.zip(Some(Verb::TurnOn)),
                    2 => switch.zip(Some(Verb::TurnOff)),
                    _ => None,
                };
            if let Some((start, verb)) = meant {
                let step = Step { verb, object: whole.part(start..), ..self.step.clone() };
                let scene = Scene { step: &step, ..*self };
                return if verb == Verb::Write { scene.write(voice) } else { Ok(scene.press()) };
            }
        }
        Ok(if matches!(as_label, Move::Miss(_)) { Move::Miss(not_understood()) } else { as_label })
    }
}

fn is_menu_button(control: &Control) -> bool {
    control.role == Some(Role::Button) && MENU_BUTTONS.is_all_of(&words(&control.name))
}

/// The move for one item of several.
pub fn goes_on(moved: Move) -> Move {
    match moved {
        Move::Last(call) => Move::More(call),
        Move::Done => Move::Skip,
        other => other,
    }
}
