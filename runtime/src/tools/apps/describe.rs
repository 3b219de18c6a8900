//! Puts an action on the desktop into words for its card and its progress line, and tells whether two are the same.

use crate::action::{Action, DesktopAction, Direction, Gesture, MouseButton, Place};
use crate::apps::AppKind;
use crate::gate::desktop::recipients;
use crate::keys::Key;
use crate::labels;
use crate::screen::naming::Named;
use crate::screen::sheet::CellRange;
use crate::screen::{Element, Flags, Observation, Role, Subject};
use crate::text;
use crate::text::Text;
use crate::tools::naming::{element, named, plain, plain_element};
use crate::tools::{Details, OnScreen};

pub fn describe(action: &Action) -> Text {
    match action {
        Action::Desktop(DesktopAction::Open(app)) => text!("Open {it}", "Abrir {it}", it = named(&app.name)),
        Action::Desktop(DesktopAction::Send(place, gesture)) => describe_gesture(gesture, place),
        Action::Look(look) => match subject_name(&look.subject) {
            Some(app) => text!("Look at {it}", "Ver {it}", it = named(app)),
            None => text!("Look at the screen", "Ver o ecrã"),
        },
        Action::Read { target, .. } => text!("Read {it}", "Ler {it}", it = element(target, Named::the)),
        Action::ReadCells(query) if query.range == CellRange::ALL => text!("Read the sheet", "Ler a folha"),
        Action::ReadCells(query) => {
            text!("Read the cells {it}", "Ler as células {it}", it = Text::verbatim(query.range.to_string()))
        }
        _ => text!("Wait, and look at the screen", "Esperar, e ver o ecrã"),
    }
}

fn describe_gesture(gesture: &Gesture, place: &Place) -> Text {
    let window = text!("the window {it}", "na janela {it}", it = named(&place.window.title));
    let it = gesture.targets().first().map_or(window, |it| element(it, Named::in_the));
    let it = match gesture {
        Gesture::Click { modifiers, .. } if !modifiers.is_empty() => {
            let keys = modifiers.names().join("+");
            text!("{it} with {keys} held", "{it} com {keys} premido", it = it)
        }
        _ => it,
    };
    match gesture {
        Gesture::Hover(target) => {
            text!("Point at {it}", "Apontar para {it}", it = element(target, Named::the))
        }
        Gesture::Click { button: MouseButton::Right, .. } => {
            text!("Right-click {it}", "Clicar com o botão direito {it}", it = it)
        }
        Gesture::Click { count: 2.., .. } => text!("Double-click {it}", "Fazer duplo clique {it}", it = it),
        Gesture::ClickAt { point, under: None } => {
            let (x, y) = (point.x, point.y);
            text!("Click the point ({x}, {y})", "Clicar no ponto ({x}, {y})")
        }
        Gesture::Click { .. } | Gesture::ClickAt { .. } => text!("Click {it}", "Clicar {it}", it = it),
        Gesture::Type { replace: true, .. } => {
            text!("Replace the text in {it}", "Substituir o texto {it}", it = it)
        }
        Gesture::Type { .. } => text!("Type in {it}", "Escrever {it}", it = it),
        Gesture::SetValue { target, .. } => {
            text!("Set the value of {it}", "Definir o valor {it}", it = element(target, Named::of_the))
        }
        Gesture::SelectText { place, .. } => {
            text!("Select {words} in {it}", "Selecionar {words} {it}", words = named(&place.text), it = it)
        }
        Gesture::ReplaceText { replacements, .. } => {
            let old = named(replacements.first().map_or("", |it| &it.old.text));
            let old = match replacements.len() {
                1 => old,
                count => text!("{old} {count} times", "{old} {count} vezes", old = old),
            };
            text!("Replace {old} in {it}", "Substituir {old} {it}", old = old, it = it)
        }
        Gesture::SelectCells { range, .. } => {
            text!("Select the cells {range}", "Selecionar as células {range}")
        }
        Gesture::WriteCells(writing) => {
            let (range, sheet) = (writing.before.range, named(&writing.before.sheet));
            text!("Write in {range} of {it}", "Escrever em {range} de {it}", it = sheet)
        }
        Gesture::Keys(keys) => text!("Press {keys}", "Premir {keys}"),
        Gesture::Menu(path) => {
            text!("Choose the menu {it}", "Escolher o menu {it}", it = named(&path.join(" › ")))
        }
        Gesture::Drag { target, onto } => text!(
            "Drag {it} onto {onto}",
            "Arrastar {it} para {onto}",
            it = element(target, Named::the),
            onto = element(onto, Named::the)
        ),
        Gesture::Scroll { direction, .. } => match direction {
            Direction::Up => text!("Scroll up in {it}", "Deslocar para cima {it}", it = it),
            Direction::Down => text!("Scroll down in {it}", "Deslocar para baixo {it}", it = it),
            Direction::Left => text!("Scroll left in {it}", "Deslocar para a esquerda {it}", it = it),
            Direction::Right => text!("Scroll right in {it}", "Deslocar para a direita {it}", it = it),
        },
    }
}

fn subject_name(subject: &Subject) -> Option<&str> {
    Some(match subject {
        Subject::Front => return None,
        Subject::Running(running) => &running.app.name,
        Subject::Named { name, installed } => installed.as_ref().map_or(name, |app| &app.name),
        Subject::Opened(app) => &app.name,
    })
}

fn target(action: &Action) -> String {
    match action {
        Action::Desktop(DesktopAction::Open(app)) => plain(&app.name),
        Action::Look(look) => subject_name(&look.subject).map(plain).unwrap_or_default(),
        Action::ReadCells(query) => query.range.to_string(),
        Action::Read { target, .. } => plain_element(target),
        Action::Desktop(DesktopAction::Send(place, gesture)) => match &**gesture {
            Gesture::SelectCells { range, .. } => range.to_string(),
            Gesture::WriteCells(writing) => writing.before.range.to_string(),
            Gesture::Keys(keys) => keys.to_string(),
            Gesture::Menu(path) => plain(&path.join(" › ")),
            Gesture::Drag { target, onto } => format!("{} → {}", plain_element(target), plain_element(onto)),
            Gesture::ClickAt { point, under: None } => format!("({}, {})", point.x, point.y),
            other => {
                other.targets().first().map_or_else(|| plain(&place.window.title), |it| plain_element(it))
            }
        },
        _ => String::new(),
    }
}

pub fn details(action: &Action, screen: Option<&Observation>) -> Details {
    let at_stake = screen.filter(|_| action.gesture().is_some());
    let text = match action.gesture() {
        Some(Gesture::Type { text, .. } | Gesture::SetValue { value: text, .. }) => Some(text.clone()),
        Some(Gesture::ReplaceText { replacements, .. }) => replacements.first().map(|it| it.new.clone()),
        Some(Gesture::WriteCells(writing)) => Some(writing.typed()),
        gesture => at_stake.zip(gesture).and_then(|(screen, gesture)| draft(screen, gesture)),
    };
    let app = match action {
        Action::Desktop(DesktopAction::Open(app)) => Some(app.clone()),
        Action::Desktop(DesktopAction::Send(place, _)) => Some(place.app.app.clone()),
        _ => None,
    };
    Details { target: target(action), app, text, recipients: at_stake.map(recipients).unwrap_or_default() }
}

/// The text that a press may send.
fn draft(screen: &Observation, gesture: &Gesture) -> Option<String> {
    let is_return = matches!(gesture, Gesture::Keys(keys) if keys.key == Key::Return);
    let is_message = AppKind::of(&screen.app.app) == AppKind::Messaging || !recipients(screen).is_empty();
    let written = |it: &&Element| !it.is(Flags::READ_ONLY) && !it.text().trim().is_empty();
    let focus = screen.focused().filter(|it| matches!(it.role, Role::Field | Role::Textarea)).filter(written);
    let body = screen.elements.iter().filter(|it| it.role == Role::Textarea).find(written);
    let draft = if is_return { focus.or(body) } else { body.or(focus) };
    draft.filter(|_| is_return || is_message).map(|it| it.text().to_owned())
}

pub fn same_target(asked: OnScreen, now: OnScreen, sensitive: bool) -> bool {
    let (
        Action::Desktop(DesktopAction::Send(old_place, old)),
        Action::Desktop(DesktopAction::Send(new_place, new)),
    ) = (asked.0, now.0)
    else {
        return target(asked.0) == target(now.0);
    };
    if let (Gesture::WriteCells(old), Gesture::WriteCells(new)) = (&**old, &**new)
        && sensitive
        && old.changes().any(|(at, _)| old.former(*at) != new.former(*at))
    {
        return false;
    }
    let identities = |gesture: &Gesture, screen: Option<&Observation>| {
        let mut elements = gesture.targets();
        // Keys and menus act on the focus and on what is selected, and a dialog's text says what its buttons do.
        let is_involved = |it: &&Element| {
            let is_chosen = it.is(Flags::SELECTED) && matches!(it.role, Role::Item | Role::Cell | Role::Tab);
            let is_question = it.role == Role::Text && it.is(Flags::IN_DIALOG);
            // A key may also press a button that doesn't have the focus.
            let may_be_pressed = || {
                matches!(gesture, Gesture::Keys(_) | Gesture::Type { .. })
                    && matches!(it.role, Role::Button | Role::MenuItem)
                    && (it.is(Flags::DEFAULT) || labels::effect(&it.label).is_some())
            };
            sensitive && (is_chosen || is_question || may_be_pressed())
        };
        elements
            .extend(screen.filter(|_| matches!(gesture, Gesture::Keys(_))).and_then(Observation::focused));
        elements.extend(screen.iter().flat_map(|screen| &screen.elements).filter(is_involved));
        let row = |it: &Element| (it.role == Role::Button).then(|| it.group.clone());
        elements.iter().map(|it| (it.role, it.label.clone(), it.cell, row(it))).collect::<Vec<_>>()
    };
    (old_place.app.pid, old_place.window.id) == (new_place.app.pid, new_place.window.id)
        && (!sensitive || old_place.window.title == new_place.window.title)
        && identities(old, asked.1) == identities(new, now.1)
}
