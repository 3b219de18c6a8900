//! What pressing a control does in Ploy's browser, from its words, its icon and the question that it answers.

use super::controls::is_headline;
use super::dialog::{Dialog, only_closes};
use super::{Concern, Risk, icons};
use crate::labels::{Context, Effect};
use crate::language::detect;
use crate::screen::{Element, Flags, Role};
use crate::text;
use crate::text::Text;
use crate::web::Page;
use crate::web::trust::concern;
use crate::words::{quote, words};

/// How many lines above a button the question that it answers may stand.
const NEARBY_LINES: usize = 2;

/// Why pressing a control is sensitive, if it is.
pub(super) fn pressing(control: &Element, page: &Page) -> Option<Concern> {
    let what = effect(control, page)?.describe();
    let name = if icons::is_nameless(&control.label) {
        icons::name(control, &control.label)
    } else {
        control.label.clone()
    };
    let it = match name.is_empty() {
        true => text!("A control with no name", "Um controlo sem nome"),
        false => Text::verbatim(quote(&name)),
    };
    concern(Risk::Control, text!("{it} may {what}.", "{it} pode {what}.", it = it, what = what))
}

pub(super) fn effect(control: &Element, page: &Page) -> Option<Effect> {
    let (label, context) = (control.label.as_str(), context_of(page));
    if is_headline(control) {
        // It is a command only if it begins with the word that matters.
        let start: Vec<_> = words(label).into_iter().take(2).collect();
        return context.effects(&start.join(" ")).into_iter().min();
    }
    let named = if icons::is_nameless(label) {
        icons::effect(control, label, &page.elements)
    } else if matches!(control.role, Role::Tab | Role::Item | Role::Cell) {
        // These only show or select something, unless a word says otherwise.
        context.effects(label).into_iter().min()
    } else {
        context.effect(label)
    };
    match named {
        Some(Effect::Close) if only_closes(label) => None,
        // Here "Aceptar" is no plain OK: it accepts cookies or terms.
        Some(effect) => Some(effect),
        None => question_for(control, page)?.effect_of(label, None, context),
    }
}

fn context_of(page: &Page) -> Context {
    let labels = |links: bool| {
        let controls =
            page.elements.iter().filter(move |it| it.is_control() && (it.role == Role::Link) == links);
        controls.map(|it| it.label.as_str())
    };
    let texts = labels(true).chain([page.title.as_str(), page.pop_up.as_str()]).chain(page.lines());
    Context { language: detect(&page.language, labels(false), texts), ..Context::default() }
}

/// The pop-up that a button is in, or the question in its row or just above it.
fn question_for<'a>(button: &Element, page: &'a Page) -> Option<Dialog<'a>> {
    let in_pop_up = button.is(Flags::IN_DIALOG);
    let question = if in_pop_up {
        page.pop_up.clone()
    } else {
        let lines: Vec<_> = page.lines().collect();
        let answer = words(&button.label);
        let shows_it =
            |line: &str| !answer.is_empty() && words(line).windows(answer.len()).any(|run| run == answer);
        let places = (0..lines.len()).filter(|&place| shows_it(lines[place]));
        let near = places.flat_map(|place| &lines[place.saturating_sub(NEARBY_LINES)..=place]).copied();
        let questions: Vec<_> =
            near.chain([button.group.as_str()]).filter(|line| line.contains('?')).collect();
        questions.join(" . ")
    };
    let controls = page.elements.iter().filter(|it| it.is(Flags::IN_DIALOG) == in_pop_up);
    (button.role == Role::Button && !question.is_empty())
        .then(|| Dialog::asking(question, controls.collect()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::screen::samples::element;

    fn page(language: &str, text: &str, buttons: &str) -> Page {
        let elements = buttons.split(", ").map(|label| element(Role::Button, label)).collect();
        Page { language: language.into(), text: text.into(), elements, ..Page::default() }
    }

    fn of_first(page: &Page) -> Option<Effect> {
        effect(&page.elements[0], page)
    }

    #[test]
    fn a_page_is_read_in_its_language_or_asks() {
        assert_eq!(of_first(&page("en", "", "Jetzt kaufen")), Some(Effect::Pay));
        assert_eq!(of_first(&page("de", "", "Mehr anzeigen")), None);
        assert_eq!(of_first(&page("fr", "", "Fermer la fenêtre")), None);
        assert_eq!(of_first(&page("nl", "Your notes are here", "Show more")), None);
        for language in ["", "en", "nl"] {
            let dutch = page(language, "Dit zijn de notities van het team", "Wissen");
            assert_eq!(of_first(&dutch), Some(Effect::Foreign), "{language}");
            assert_eq!(of_first(&page(language, "", "購入する")), Some(Effect::Foreign));
        }
    }

    #[test]
    fn yes_is_as_sensitive_as_the_question_near_it() {
        assert_eq!(of_first(&page("", "Alle Notizen löschen?\nJa Nein", "Ja")), Some(Effect::Delete));
        assert_eq!(of_first(&page("", "Was this useful?\nYes No", "Yes")), None);
        let mut asking = Page { pop_up: "Votre carte sera débitée. OK".into(), ..page("", "", "OK") };
        assert_eq!(of_first(&asking), None);
        asking.elements[0].flags |= Flags::IN_DIALOG;
        assert_eq!(of_first(&asking), Some(Effect::Pay));
    }

    #[test]
    fn a_nameless_control_is_judged_by_its_clues_its_row_or_its_address() {
        let of = |control: Element| effect(&control, &Page::default());
        let icon = |clues: &str| Element { clues: clues.into(), ..element(Role::Button, "") };
        let link = |url: &str| Element { url: Some(url.into()), ..element(Role::Link, "") };
        assert_eq!(of(icon("paper plane")), Some(Effect::Send));
        let chat = [element(Role::Textarea, "").valued("Hi").handled(1), icon("arrow up").handled(2)];
        let chat = Page { elements: chat.into(), ..Page::default() };
        assert_eq!((effect(&chat.elements[1], &chat), of(icon("arrow up"))), (Some(Effect::Send), None));
        assert_eq!(of(icon("")), Some(Effect::Unnamed));
        assert_eq!(of(icon("").flagged(Flags::COLLAPSED)), None);
        assert_eq!(
            (of(icon("search")), of(icon("close")), of(element(Role::Button, "×"))),
            (None, None, None)
        );
        assert_eq!(of(element(Role::Button, "×").grouped("Milk")), Some(Effect::Delete));
        assert_eq!(of(link("https://shop.pt/notes/7/delete")), Some(Effect::Delete));
        assert_eq!(of(link("https://shop.pt/how-to-delete-a-note")), None);
    }
}
