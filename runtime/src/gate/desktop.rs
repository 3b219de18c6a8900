//! Which desktop actions are sensitive. An effect is judged alike by every route to it.

use std::collections::BTreeSet;

use super::asked::{Target, is_asked_for};
use super::controls::{Controls, Finding, takes_text};
use super::{Concern, Risk};
use crate::action::{DesktopAction, Gesture, Place};
use crate::apps::AppKind;
use crate::ids::Platform;
use crate::keys::Key;
use crate::labels::{self, Effect};
use crate::lexicon::things::{RECIPIENT, SEARCH_BOX, TERMINAL, TRASH};
use crate::screen::{Element, Flags, Observation, Role};
use crate::text;
use crate::text::{Text, Wording};
use crate::words::{clip, one_line, words};
use crate::words::{is_line_break, quoted};

/// The most characters of a label that a card's reason repeats.
const MAX_LABEL_CHARS: usize = 80;

/// Why an action is sensitive, if it is. `screen` is the window just before it, and `request` the person's words.
pub fn concern(
    act: &DesktopAction,
    screen: Option<&Observation>,
    request: &str,
    platform: Platform,
) -> Option<Concern> {
    let (place, gesture) = match act {
        DesktopAction::Open(app) => return (AppKind::of(app) == AppKind::Terminal).then(in_terminal),
        DesktopAction::Send(_, gesture) if gesture.only_shows() => return None,
        DesktopAction::Send(place, gesture) => (place, &**gesture),
    };
    let unseen = Observation::default();
    let screen = screen.unwrap_or(&unseen);
    let kind = AppKind::of(&place.app.app);
    let receiver = receiver(gesture, screen);
    if kind == AppKind::Terminal || receiver.is_some_and(is_terminal) {
        return Some(in_terminal());
    }
    if kind == AppKind::System {
        let why = text!(
            "This app controls the system, its security or passwords.",
            "Esta aplicação controla o sistema, a sua segurança ou palavras-passe."
        );
        return Some(Concern::new(Risk::SystemApp, why));
    }

    let findings = findings_at(place, gesture, screen, platform);
    let requested = findings.iter().all(|finding| is_asked_for(&target(finding, place, screen), request));
    let gravest = findings.iter().min_by_key(|finding| finding.effect);
    let of_control =
        gravest.map(|finding| Concern { risk: finding.risk, requested, why: Wording(explain(finding)) });
    match of_control {
        Some(concern) if !concern.requested => Some(concern),
        // A focused button takes the Return for itself.
        Some(concern) if receiver.is_some_and(|focus| !takes_text(focus)) => Some(concern),
        of_control => may_send(gesture, receiver, kind).or(of_control),
    }
}

/// Whom a message on this screen would go to, as far as it shows.
pub fn recipients(screen: &Observation) -> Vec<String> {
    let mut found = Vec::new();
    for element in screen.elements.iter().filter(|element| element.role != Role::Password) {
        // A field has them as its value, and a text after its colon.
        let written = element.label.split_once(':').filter(|_| element.role == Role::Text);
        let (label, names) = written.unwrap_or((&element.label, element.text()));
        if !RECIPIENT.is_all_of(&words(label)) {
            continue;
        }
        for name in names.split([',', ';', '\n']).map(one_line) {
            if !name.is_empty() && !found.contains(&name) {
                found.push(name);
            }
        }
    }
    found
}

/// The element that a gesture's input goes to.
pub(super) fn receiver<'a>(gesture: &'a Gesture, screen: &'a Observation) -> Option<&'a Element> {
    match gesture {
        Gesture::Click { target, .. } | Gesture::SetValue { target, .. } | Gesture::Hover(target) => {
            Some(target)
        }
        Gesture::SelectText { target, .. } | Gesture::ReplaceText { target, .. } => Some(target),
        Gesture::Drag { onto, .. } => Some(onto),
        Gesture::SelectCells { grid, .. } => Some(grid),
        Gesture::WriteCells(writing) => Some(&writing.grid),
        Gesture::ClickAt { under, .. } => under.as_ref(),
        Gesture::Type { target, .. } | Gesture::Scroll { target, .. } => target.as_ref().or(screen.focused()),
        Gesture::Keys(_) | Gesture::Menu(_) => screen.focused(),
    }
}

/// Every sensitive effect that a gesture may have in this window.
pub(super) fn findings_at<'a>(
    place: &Place,
    gesture: &'a Gesture,
    screen: &'a Observation,
    platform: Platform,
) -> Vec<Finding<'a>> {
    let mut findings =
        findings(gesture, screen, &Controls::new(screen, AppKind::of(&place.app.app), platform));
    if TRASH.starts(&words(&place.window.title)) {
        for finding in findings.iter_mut().filter(|finding| finding.effect == Effect::Delete) {
            finding.effect = Effect::Erase;
        }
    }
    findings
}

fn findings<'a>(gesture: &'a Gesture, screen: &'a Observation, controls: &Controls<'a>) -> Vec<Finding<'a>> {
    let receiver = receiver(gesture, screen);
    match gesture {
        Gesture::Click { target, modifiers, .. } => controls.click_holding(target, *modifiers),
        Gesture::ClickAt { point, under } => controls.click_at(*point, under.as_ref()),
        Gesture::Menu(path) => controls.menu(path).into_iter().collect(),
        Gesture::Keys(keys) => controls.keys(*keys, receiver),
        Gesture::Type { text, .. } => {
            // Outside a field, each character is a key that may press something.
            let in_text = receiver.is_some_and(takes_text);
            let typed: BTreeSet<char> =
                text.chars().filter(|&typed| !in_text || is_line_break(typed)).collect();
            typed.into_iter().flat_map(|typed| controls.keys(key_for(typed).into(), receiver)).collect()
        }
        Gesture::SetValue { target, value } if target.role == Role::Select => {
            controls.choose(target, value).into_iter().collect()
        }
        Gesture::SetValue { target, .. } => controls.click(target),
        Gesture::Drag { target, onto } => match drop_on(onto, screen) {
            Some((effect, label)) => vec![Finding { risk: Risk::Drop, effect, label, element: Some(target) }],
            // A drag that ends where it began is a click.
            None => controls.click(onto),
        },
        Gesture::Scroll { .. } | Gesture::Hover(_) => Vec::new(),
        Gesture::SelectText { .. } | Gesture::ReplaceText { .. } => Vec::new(),
        Gesture::SelectCells { .. } | Gesture::WriteCells(_) => Vec::new(),
    }
}

/// What dropping does, and the words that say so: the element's own, or those on its row.
fn drop_on(onto: &Element, screen: &Observation) -> Option<(Effect, String)> {
    let row = |it: &Element| {
        it.cell.filter(|_| !it.is(Flags::IN_GRID)).zip(it.bounds).map(|(cell, at)| (cell.0, at.y))
    };
    let is_beside = |it: &&Element| row(it).is_some() && row(it) == row(onto);
    let mut names = std::iter::once(onto).chain(screen.elements.iter().filter(is_beside));
    if let Some(trash) = names.find(|it| TRASH.starts(&words(&it.label))) {
        return Some((Effect::Delete, trash.label.clone()));
    }
    // Such as "Drop files here to delete them". A row's text is only its name.
    let is_zone = matches!(onto.role, Role::Text | Role::Image);
    labels::effect(&onto.label).filter(|_| is_zone).map(|effect| (effect, onto.label.clone()))
}

fn key_for(typed: char) -> Key {
    match typed {
        ' ' => Key::Space,
        _ if is_line_break(typed) => Key::Return,
        _ => Key::Char(typed.to_ascii_lowercase()),
    }
}

/// Return, where it may send a message or a form.
fn may_send(gesture: &Gesture, focus: Option<&Element>, kind: AppKind) -> Option<Concern> {
    let returns = match gesture {
        Gesture::Keys(keys) => keys.key == Key::Return,
        Gesture::Type { text, .. } | Gesture::SetValue { value: text, .. } => text.contains(is_line_break),
        Gesture::ReplaceText { replacements, .. } => {
            replacements.iter().any(|it| it.added_words().contains(is_line_break))
        }
        _ => false,
    };
    let is_search_box = |field: &Element| {
        field.is(Flags::SEARCH) || field.role == Role::Field && SEARCH_BOX.starts(&words(&field.label))
    };
    let in_page = match focus {
        Some(focus) => focus.is(Flags::IN_PAGE) || focus.role == Role::Page,
        None => kind == AppKind::Browser,
    };
    if returns && kind == AppKind::Messaging {
        let why = text!(
            "In a messaging or mail app, Return or a line break may send the message.",
            "Numa aplicação de mensagens ou de correio, Enter ou uma quebra de linha pode enviar a mensagem."
        );
        Some(Concern::new(Risk::Message, why))
    } else if returns && in_page && kind != AppKind::Document && !focus.is_some_and(is_search_box) {
        let why = text!(
            "In a web page, Return or a line break may send a message or a form.",
            "Numa página web, Enter ou uma quebra de linha pode enviar uma mensagem ou um formulário."
        );
        Some(Concern::new(Risk::Message, why))
    } else {
        None
    }
}

pub(super) fn target<'a>(finding: &'a Finding, place: &'a Place, screen: &'a Observation) -> Target<'a> {
    let things = match finding.element {
        Some(dragged) if finding.risk == Risk::Drop => vec![dragged.label.as_str()],
        Some(button) if !button.group.is_empty() && !button.is(Flags::IN_DIALOG) => {
            vec![button.group.as_str()]
        }
        _ => {
            let is_chosen = |element: &&Element| match element.role {
                Role::Item | Role::Cell => element.is(Flags::SELECTED),
                role => role == Role::Text && element.is(Flags::IN_DIALOG),
            };
            screen
                .elements
                .iter()
                .filter(is_chosen)
                .flat_map(|thing| [thing.label.as_str(), thing.text()])
                .collect()
        }
    };
    // A path's first titles, such as "File", say nothing about what its command acts on.
    let label = finding.label.rsplit(" › ").next().unwrap_or_default();
    let other = |it: &'a Element| match it.role {
        Role::Item | Role::Cell if !it.flags.intersects(Flags::SELECTED | Flags::IN_GRID) => {
            Some(it.label.as_str())
        }
        Role::Button if it.label == finding.label => Some(it.group.as_str()),
        _ => None,
    };
    Target {
        effect: finding.effect,
        place,
        label,
        things,
        others: screen.elements.iter().filter_map(other).collect(),
    }
}

fn is_terminal(element: &Element) -> bool {
    // Editors built on web pages show their terminal as a field named after it.
    element.role == Role::Terminal
        || (element.is(Flags::IN_PAGE) && takes_text(element) && TERMINAL.starts(&words(&element.label)))
}

fn explain(finding: &Finding) -> Text {
    let label = quoted(&clip(&finding.label, MAX_LABEL_CHARS));
    let subject = match finding.risk {
        Risk::Menu => text!("The menu command {it}", "O comando de menu {it}", it = label),
        Risk::Shortcut => text!("The shortcut {it}", "O atalho {it}", it = label),
        Risk::Drop => text!("Dropping on {it}", "Largar em {it}", it = label),
        _ if finding.label.is_empty() => {
            text!("Pressing a control with no name", "Premir um controlo sem nome")
        }
        _ => text!("Pressing {it}", "Premir {it}", it = label),
    };
    text!(
        "{subject} may {effect}.",
        "{subject} pode {effect}.",
        subject = subject,
        effect = finding.effect.describe()
    )
}

fn in_terminal() -> Concern {
    let why = text!(
        "A terminal or a scripting app can run any command.",
        "Um terminal ou uma aplicação de scripts pode executar qualquer comando."
    );
    Concern::new(Risk::Terminal, why)
}
