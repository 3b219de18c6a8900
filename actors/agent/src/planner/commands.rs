//! Keys and commands that have no control on screen: shortcuts, closed menus and menus behind a button.

use ploy_runtime::action::Direction;
use ploy_runtime::keys::{Key, Shortcut};
use ploy_runtime::model::Turn;
use ploy_runtime::phrases::Phrases;
use ploy_runtime::screen::{Flags, Role};
use ploy_runtime::tools::{Call, ChooseMenu, Scroll, TypeText};
use ploy_runtime::words::words;

use super::controls::{Control, Found, controls, has_dialog, reachable};
use super::desktop::{Move, StepOnScreen};
use super::fields::usual_target;
use super::sentence::Sentence;
use super::shared_words::{OBJECTS, ON_SELECTION, WINDOW_PARTS};
use super::terms::{is_usual, only, shared, terms};
use super::verbs::{ARTICLES, INSIDE, Verb};

static KEY_WORD: Phrases = Phrases::new("key, keys, shortcut, tecla, teclas, atalho, combinacao");
static DIRECTIONS: [(Direction, Phrases); 3] = [
    (Direction::Up, Phrases::new("up, top, cima, topo")),
    (Direction::Left, Phrases::new("left, esquerda")),
    (Direction::Right, Phrases::new("right, direita")),
];
static MENU_BUTTONS: Phrases = Phrases::new(
    "(main|primary|) menu, menu (principal|primario), view, ver, vista, visualiza(r|cao), exibir",
);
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

impl StepOnScreen<'_> {
    /// "Copy everything" has to select it first.
    pub fn on_whole_text(&self) -> Option<Move> {
        let (object, said) = (self.step.object.trimmed(), terms(&self.step.whole.written()));
        let says = |words: &str| shared(&terms(words), &said) > 0;
        let is_plain = only(&object.written(), &format!("{ON_SELECTION}, all, text, document"));
        // "Make it uppercase" is about what was just typed, when nothing has been selected since.
        let mut deeds = self.task.prompt.turns.iter().rev().filter_map(|turn| match &**turn {
            Turn::Call(exchange) => exchange.call.as_ref().filter(|call| !matches!(call, Call::Observe(_))),
            _ => None,
        });
        let just_typed = matches!(
            deeds.nth(self.part),
            Some(Call::TypeText(TypeText { element: None, replace: false, .. }))
        );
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

    /// Some apps build a menu only when its title or its button is pressed.
    pub fn next_folded_menu(&self, controls: &[Control]) -> Option<Call> {
        let said = format!("{} {}", self.step.place.written(), self.step.object.written());
        let says = |words| shared(&terms(&said), &terms(words)) > 0;
        // "Open Photos" is about an app.
        let switches = matches!(self.step.verb, Verb::TurnOn | Verb::TurnOff) && self.declares("TextEditor");
        let may_be_there =
            switches || says(WINDOW_PARTS) || (is_usual(&said) && self.step.verb != Verb::Open);
        let opened = self.tried.iter().filter(|tried| matches!(tried.call, Some(Call::Click(_)))).count();
        let is_unfilled = |control: &&Control| match control.role {
            Some(Role::Menu) => self.screen.menus.iter().all(|command| command.path[0] != control.name),
            _ => is_menu_button(control) && self.screen.menus.is_empty(),
        };
        let titles =
            || controls.iter().filter(|control| control.role == Some(Role::Menu) && says(&control.name));
        let is_named = (says("menu") || said.contains(['>', '›', '→'])) && titles().next().is_some();
        let mut menus: Vec<&Control> = if is_named { titles().collect() } else { controls.iter().collect() };
        menus.retain(is_unfilled);
        let is_sought = may_be_there && self.step.verb != Verb::Unknown && !has_dialog(self.screen);
        menus.get(opened).filter(|_| is_named || is_sought).map(|menu| menu.call.clone())
    }

    /// A key or a combination. Names that are also labels, such as Delete or Next, need the word "key".
    pub fn named_keys(&self, object: &Sentence) -> Option<Shortcut> {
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
    pub fn by_other_means(&self, object: &Sentence) -> Option<Call> {
        let screen = self.screen;
        if !screen.menus.is_empty() || has_dialog(screen) {
            return None;
        }
        if let Some(path) = self.menu_path(object) {
            return Some(Call::ChooseMenu(ChooseMenu { path }));
        }
        let said = format!("{} {}", self.step.action.written(), object.text());
        let (_, keys) = USUAL_KEYS.iter().find(|(command, _)| {
            let objects =
                OBJECTS.iter().filter(|(commands, _)| shared(&terms(commands), &terms(command)) > 0);
            let allowed = objects
                .fold(format!("{command}, open, create, cria"), |all, (_, more)| format!("{all}, {more}"));
            shared(&terms(command), &terms(&said)) == terms(command).len() && only(&said, &allowed)
        })?;
        // A form's field takes the keys that edit, but it is no document.
        let edits = only(&said, "undo, redo, cut, copy, paste, select, all, text");
        self.keys(keys)
            .filter(|_| usual_target(screen).is_some_and(|(_, target)| edits || target.role != Role::Field))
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

    pub fn scroll(&self) -> Move {
        let direction = DIRECTIONS.iter().find(|(_, names)| names.occurs_in(&self.step.object.words));
        Move::Last(Call::Scroll(Scroll {
            direction: direction.map_or(Direction::Down, |(way, _)| *way),
            element: None,
        }))
    }
}

pub fn is_unfolded(control: &Control) -> bool {
    (is_menu_button(control) || control.role == Some(Role::Menu)) && control.flags.contains(Flags::EXPANDED)
}

fn is_menu_button(control: &Control) -> bool {
    control.role == Some(Role::Button) && MENU_BUTTONS.is_all_of(&words(&control.name))
}
