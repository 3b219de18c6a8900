//! Steps on files and folders, in a file manager or an app's Open window.

use ploy_runtime::ids::Platform;
use ploy_runtime::phrases::Phrases;
use ploy_runtime::screen::{Flags, Role, WindowKind};
use ploy_runtime::text;
use ploy_runtime::text::Lang;
use ploy_runtime::tools::{Call, ChooseMenu, Click, OpenApp, TypeText};
use ploy_runtime::words::{clip, fold};

use super::controls::{Found, click, controls, has_dialog, reachable};
use super::desktop::{Move, StepOnScreen};
use super::plan_step::PlanStep;
use super::sentence::{QUOTE, Sentence};
use super::shared_words::{CALLED, FOLDER};
use super::terms::{only, terms};
use super::verbs::{ARTICLES, PRONOUNS, Verb};

static FILE: Phrases = Phrases::new("file, document, ficheiro, arquivo, documento");
static A_FOLDER: Phrases = Phrases::new("a (new|) (folder|directory), uma (nova|) pasta");
static RENAMING: Phrases =
    Phrases::new("rename, renome(ia|ie|ar), change the name of, (mud|alter)(a|e|ar) o nome (de|do|da|ao|a)");
static TO: Phrases = Phrases::new("to, as, para, como");
static TO_THE_TRASH: Phrases =
    Phrases::new("(to|in|into) the (trash|bin), (para|) (o|no) lixo, (para a|na) reciclagem");

/// A command, and its usual keys on Linux and on macOS.
const FILE_KEYS: [(&str, &str, &str); 4] = [
    ("list view", "ctrl+2", "cmd+2"),
    ("folder", "ctrl+shift+n", "cmd+shift+n"),
    ("rename", "f2", "return"),
    ("move to trash", "delete", "cmd+backspace"),
];

/// The name in "the file notes", "the Bills folder" or "notes.txt".
fn name_of(words: &Sentence, kind: &Phrases) -> Option<String> {
    let words = words.trimmed().after(&ARTICLES);
    let name = words.after(kind).before(kind).after(&CALLED);
    let is_file_name = name.words.iter().any(|word| word == "..") && !name.text().contains([' ', ':']);
    let is_named = (name.len() < words.len() && !only(&name.written(), "new, menu, dialog, manager, gestor"))
        || name.words == [QUOTE];
    ((is_named && name.position(",").is_none()) || is_file_name).then(|| name.text())
}

impl StepOnScreen<'_> {
    /// The row or icon of a file, by its very name.
    fn listed(&self, name: &str) -> Option<(u32, Flags)> {
        let rows = reachable(self.screen).filter(|(_, row)| matches!(row.role, Role::Cell | Role::Item));
        let row =
            rows.filter(|(_, row)| fold(&row.label) == fold(name)).max_by_key(|(_, row)| row.label == name);
        row.map(|(number, row)| (number, row.flags))
    }

    fn unlisted(&self, name: &str) -> Move {
        let name = clip(name, 60);
        let absent = text!("I don't see “{name}” in this window.", "Não vejo «{name}» nesta janela.");
        self.wait_for(&name).unwrap_or(Move::Miss(absent))
    }

    pub fn on_files(&self) -> Option<Move> {
        let (step, object) = (self.step, self.step.object.trimmed());
        let opens = step.verb == Verb::Open;
        let folder = name_of(&object, &FOLDER).filter(|_| opens && FOLDER.occurs_in(&object.words));
        if self.declares("FileManager") {
            // "Make a folder called Bills, then open it."
            let mut typed = self.task.calls.iter().rev().filter_map(|call| match &call.call {
                Some(Call::TypeText(TypeText { text, .. })) => Some(text.clone()),
                _ => None,
            });
            let made = typed.next().filter(|_| opens && object.after(&PRONOUNS).is_empty());
            let path = Some(object.text()).filter(|path| opens && path.starts_with(['/', '~']));
            return match folder.or(path).or(made) {
                Some(folder) => self.go_to_folder(&folder),
                None => self.on_listed_file(&object),
            };
        }
        let makes_a_folder = step.verb == Verb::Compose && object.end_of(&A_FOLDER, 0).is_some();
        if (folder.is_some() || makes_a_folder) && !has_dialog(self.screen) && self.tried.is_empty() {
            let name = if self.task.lang == Lang::Pt { "gestor de ficheiros" } else { "file manager" };
            return Some(Move::First(Call::OpenApp(OpenApp { name: name.to_owned() })));
        }
        let has_documents = self.declares("TextEditor") || self.declares("Office");
        self.open_file(&name_of(&object, &FILE).filter(|_| opens && has_documents)?)
    }

    /// A file manager's command, or the keys for it: some fill their menus only when those are opened.
    pub fn file_command(&self, name: &str) -> Option<Call> {
        let said = terms(name);
        let (.., linux, mac) = FILE_KEYS
            .iter()
            .find(|(command, ..)| terms(command) == said)
            .filter(|_| self.declares("FileManager"))?;
        let mut commands =
            self.screen.menus.iter().filter(|command| !command.flags.contains(Flags::DISABLED));
        match commands.find(|command| command.path.last().is_some_and(|title| terms(title) == said)) {
            Some(command) => Some(Call::ChooseMenu(ChooseMenu { path: command.path.clone() })),
            None => self.keys(if self.platform() == Platform::MacOs { mac } else { linux }),
        }
    }

    fn go_to_folder(&self, name: &str) -> Option<Move> {
        let path = match name {
            _ if name.starts_with(['/', '~']) => name.to_owned(),
            _ if only(name, "home, pessoal") => "~".to_owned(),
            _ => return self.with_file(name, |scene| Some(Move::Last(double_click(scene.listed(name)?.0)))),
        };
        Some(match self.part {
            0 => Move::More(self.keys("cmd+l")?),
            1 => Move::More(Call::TypeText(TypeText { text: path, element: None, replace: true })),
            _ => Move::Last(self.keys("return")?),
        })
    }

    /// Opens, selects, renames or trashes a file that the step names.
    fn on_listed_file(&self, object: &Sentence) -> Option<Move> {
        let step = self.step;
        let named = |words: &Sentence| name_of(words, &FILE).or_else(|| name_of(words, &FOLDER));
        if let Some(start) = step.whole.end_of(&RENAMING, 0) {
            let object = &step.whole.part(start..).trimmed();
            let link = TO.places(&object.words).find(|link| link.start > 0)?;
            let old = object.part(..link.start);
            let name = named(&old).or_else(|| Some(old.text()).filter(|_| old.is_capitalised(0)))?;
            let renaming = PlanStep {
                action: Sentence::read("rename"),
                object: object.part(link.start..),
                ..step.clone()
            };
            return self
                .with_file(&name, |scene| StepOnScreen { step: &renaming, ..*scene }.command_with_a_value());
        }
        let bare = object.before(&TO_THE_TRASH);
        // "Go to Documents", where the app has no such command.
        let is_place = step.verb == Verb::Open
            && bare.after(&ARTICLES).is_capitalised(0)
            && bare.position("menu").is_none()
            && !self.planner.is_app(&bare)
            && !matches!(self.find(&bare, &controls(self.screen)), Found::One(control) if control.role != Some(Role::Cell));
        let name = named(&bare).or_else(|| is_place.then(|| bare.after(&ARTICLES).text()))?;
        match step.verb {
            _ if step.verb == Verb::Clear || bare.len() < object.len() => {
                self.with_file(&name, |scene| scene.file_command("move to trash").map(Move::Last))
            }
            Verb::Open => {
                self.with_file(&name, |scene| Some(Move::Last(double_click(scene.listed(&name)?.0))))
            }
            Verb::Press => self.with_file(&name, |_| Some(Move::Done)),
            _ => None,
        }
    }

    /// Selects a file, and then goes on with `rest`, whose parts count from 0.
    fn with_file(&self, name: &str, rest: impl Fn(&StepOnScreen) -> Option<Move>) -> Option<Move> {
        Some(match (self.part, self.listed(name)) {
            (0, Some(_)) => Move::Skip,
            // A view of icons may describe none of them.
            (0, None) => self.file_command("list view").map_or(Move::Skip, Move::More),
            (1, Some((number, _))) => Move::More(click(number)),
            (1 | 2, None) => self.unlisted(name),
            (2, Some((_, flags))) if !flags.contains(Flags::SELECTED) => {
                Move::Miss(text!("I couldn't select it.", "Não o consegui selecionar."))
            }
            (part, _) => rest(&StepOnScreen { part: part - 2, ..*self })?,
        })
    }

    /// Nothing may be typed in an Open window, so this goes from folder to folder by clicking.
    fn open_file(&self, path: &str) -> Option<Move> {
        let is_asking = self.screen.window.as_ref().is_some_and(|window| window.kind == WindowKind::OpenFile);
        let names: Vec<&str> = path.trim_start_matches("~/").split('/').collect();
        Some(match self.part {
            _ if path.starts_with('/') => Move::Miss(text!(
                "I can only open a file by its name, or by a path that starts with ~/.",
                "Só consigo abrir um ficheiro pelo nome, ou por um caminho que comece por ~/."
            )),
            0 if is_asking => Move::Skip,
            0 => Move::More(self.keys("cmd+o")?),
            1 if !is_asking => self.unlisted("Cancel"),
            1 if !path.starts_with('~') && self.listed(names[0]).is_some() => Move::Skip,
            1 => {
                let mut places = reachable(self.screen).filter(|(_, place)| place.role == Role::Item);
                let home = places
                    .find(|(_, place)| terms(&place.label) == terms("home") && !place.is(Flags::SELECTED));
                home.map_or(Move::Skip, |(number, _)| Move::More(click(number)))
            }
            part => match names.get(part - 2) {
                Some(name) => self
                    .listed(name)
                    .map_or_else(|| self.unlisted(name), |(row, _)| Move::More(double_click(row))),
                None => Move::Done,
            },
        })
    }
}

fn double_click(element: u32) -> Call {
    Call::Click(Click { count: 2, ..Click::on(element) })
}
