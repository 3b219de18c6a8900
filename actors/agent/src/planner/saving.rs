//! Saving, under a name or not: the command, the name in the Save window, and its button.

use ploy_runtime::phrases::Phrases;
use ploy_runtime::screen::{Flags, Role, WindowKind};
use ploy_runtime::text;
use ploy_runtime::tools::{Call, TypeText};

use super::controls::{Found, Naming, controls, has_dialog, reachable};
use super::desktop::{Move, StepOnScreen};
use super::fields::usual_target;
use super::sentence::Sentence;
use super::shared_words::CALLED;
use super::terms::only;
use super::verbs::{ARTICLES, INSIDE};

static NAMED: Phrases = Phrases::new(
    "as, to, in, into, on, under, na, no, (with|under) the name, named, called, como, em, (com|sob) o nome (de|), chamad(o|a), \
     (as|to|in|into) (a|the) file (named|called|), (no|num|como) ficheiro (chamado|)",
);
static FOLDER: Phrases = Phrases::new("folder, directory, pasta, diretorio");
static AS: Phrases = Phrases::new("as, como");
static HOME: Phrases = Phrases::new("home, pessoal");
const DOCUMENT: &str = "file, document, text, change, note, nota, list, work, trabalho";

fn folder_name(words: &Sentence) -> String {
    let name = words.trimmed().after(&ARTICLES).after(&FOLDER).before(&FOLDER);
    if HOME.is_all_of(&name.words) { "~".to_owned() } else { name.text() }
}

/// The name that a step gives, and the folder if it gives that apart.
fn destination(object: &Sentence) -> Option<(String, Option<String>)> {
    let mut names = NAMED.places(&object.words).filter(|place| place.end < object.len());
    // "As" is also Portuguese for "the".
    let named = names.find(|place| !only(&object.part(place.end..).written(), "change"))?;
    let rest = object.part(named.end..);
    // "In Documents as a.txt."
    if let Some(name) =
        CALLED.places(&rest.words).chain(AS.places(&rest.words)).next().filter(|name| {
            name.start > 0 && name.end < rest.len() && INSIDE.starts(&object.words[named.start..])
        })
    {
        return Some((rest.part(name.end..).trimmed().text(), Some(folder_name(&rest.part(..name.start)))));
    }
    let inside = INSIDE.places(&rest.words).find(|place| {
        let is_path = rest.words.get(place.end).is_some_and(|word| word == "/" || word == "~");
        place.start > 0
            && !rest.is_attached(place.start)
            && (is_path || rest.part(..place.start).written().contains('.'))
    });
    let folder = inside.as_ref().map(|place| folder_name(&rest.part(place.end..)));
    Some((rest.part(..inside.map_or(rest.len(), |place| place.start)).trimmed().text(), folder))
}

impl StepOnScreen<'_> {
    pub fn save(&self) -> Move {
        let (object, screen) = (self.step.object.trimmed(), self.screen);
        let (destination, controls) = (destination(&object), controls(screen));
        let is_asking = screen.window.as_ref().is_some_and(|window| window.kind == WindowKind::SaveFile);
        let command = |label| match Naming::new(label, "").find(&controls, &[]) {
            Found::One(control) => Some(control),
            Found::Perhaps(_) => None,
        };
        let (name, folder) = destination.clone().unzip();
        let (path, place) = match folder.flatten() {
            Some(path) if path.starts_with(['/', '~']) => (format!("{}/", path.trim_end_matches('/')), None),
            place => (String::new(), place),
        };
        let unsaved =
            || Move::Miss(text!("I found no way to save here.", "Não encontrei forma de guardar aqui."));
        match self.part {
            0 if is_asking => Move::Skip,
            0 if destination.is_none() && !only(&object.written(), DOCUMENT) => self.press(),
            // "Save it as a draft", and a form's own button.
            0 if screen.menus.is_empty()
                && matches!(self.find(&object, &controls), Found::One(button) if button.role == Some(Role::Button) && command("save").is_none()) =>
            {
                self.press()
            }
            0 => {
                let (label, keys) =
                    if name.is_some() { ("save as", "cmd+shift+s") } else { ("save", "cmd+s") };
                let by_keys = || {
                    self.keys(keys).filter(|_| {
                        !has_dialog(screen)
                            && usual_target(screen).is_some_and(|(_, target)| target.role != Role::Field)
                    })
                };
                match command(label) {
                    Some(control) if control.is_disabled() => self.settle(Found::One(control), &object),
                    found => match found.map(|control| control.call.clone()).or_else(by_keys) {
                        Some(call) => Move::More(call),
                        None if name.is_none() => self.press(),
                        None => unsaved(),
                    },
                }
            }
            1 if !is_asking && name.is_none() => Move::Done,
            1 if !is_asking => self.wait_for("Cancel").unwrap_or_else(unsaved),
            1 => match place.as_deref().map(|place| Naming::new(place, "").find(&controls, &[])) {
                None => Move::Skip,
                Some(Found::One(folder)) if folder.role != Some(Role::Button) => {
                    Move::More(folder.call.clone())
                }
                Some(_) => Move::Miss(text!(
                    "The Save window doesn't show that folder. Give its whole path.",
                    "A janela de guardar não mostra essa pasta. Indica o caminho completo."
                )),
            },
            2 => {
                let Some(name) = name.as_deref().or(self.answer()) else {
                    let question = text!("What name should I save it under?", "Com que nome devo guardar?");
                    return self.ask(
                        question,
                        Vec::new(),
                        text!("It has no name yet.", "Ainda não tem nome."),
                    );
                };
                let fields = reachable(screen)
                    .filter(|(_, field)| field.role == Role::Field && !field.is(Flags::SEARCH));
                let field = fields.min_by_key(|(_, field)| !field.is(Flags::FOCUSED));
                let text = format!("{path}{}", name.trim());
                field.map_or_else(unsaved, |(element, _)| {
                    Move::More(Call::TypeText(TypeText { text, element: Some(element), replace: true }))
                })
            }
            3 => command("save")
                .map(|button| button.call.clone())
                .or_else(|| self.keys("return"))
                .map_or_else(unsaved, Move::More),
            _ if is_asking || has_dialog(screen) => Move::Miss(text!(
                "The app is asking something, perhaps whether to replace a file. That is yours to answer.",
                "A aplicação está a perguntar algo, talvez se deve substituir um ficheiro. A resposta é tua."
            )),
            _ => Move::Done,
        }
    }
}
