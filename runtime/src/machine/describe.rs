//! Puts a deed into words for its card and its progress line, and tells whether two are the same.

use crate::act::{Act, Deed, Direction, Gesture, MouseButton, Place};
use crate::card::Approval;
use crate::gate::desktop::recipients;
use crate::gate::kinds::AppKind;
use crate::gate::{Concern, Permission, labels};
use crate::keys::Key;
use crate::screen::list::name;
use crate::screen::naming::{Named, quoted};
use crate::screen::target::row_of;
use crate::screen::{Element, Flags, Observation, Role, Subject};
use crate::text;
use crate::text::{Text, Wording};
use crate::tools::Call;
use crate::web::{Errand, Navigation, WebAct, address};
use crate::words::{clip, quote};

/// A deed in a few words.
pub fn describe(deed: &Deed) -> Text {
    match deed {
        Deed::Desktop(Act::Open(app)) => text!("Open {it}", "Abrir {it}", it = named(&app.name)),
        Deed::Desktop(Act::Send(place, gesture)) => describe_gesture(gesture, place),
        Deed::Look(look) => match subject_name(&look.subject) {
            Some(app) => text!("Look at {it}", "Ver {it}", it = named(app)),
            None => text!("Look at the screen", "Ver o ecrã"),
        },
        Deed::Read { target, .. } => text!("Read {it}", "Ler {it}", it = element(target, Named::the)),
        Deed::Wait { .. } => text!("Wait, and look at the screen", "Esperar, e ver o ecrã"),
        Deed::Ask => text!("Ask a question", "Fazer uma pergunta"),
        Deed::Recall => text!("Read the page", "Ler a página"),
        Deed::Web(errand) => describe_errand(errand, &target(deed)),
    }
}

/// The title of a call that ended before it had a target.
pub fn attempt(tool: &str) -> Text {
    match tool {
        "open_app" => text!("Open an app", "Abrir uma aplicação"),
        "observe" | "wait" => text!("Look at the screen", "Ver o ecrã"),
        "read_text" | "read_page" => text!("Read", "Ler"),
        "click" | "click_at" | "page_click" => text!("Click", "Clicar"),
        "type_text" | "page_type" => text!("Type", "Escrever"),
        "set_value" => text!("Set a value", "Definir um valor"),
        "press_keys" => text!("Press keys", "Premir teclas"),
        "choose_menu" => text!("Choose a menu", "Escolher um menu"),
        "scroll" | "page_scroll" => text!("Scroll", "Deslocar"),
        "drag" => text!("Drag", "Arrastar"),
        "web_search" => text!("Search the web", "Pesquisar na web"),
        "open_page" => text!("Open a page", "Abrir uma página"),
        "page_back" => text!("Go back", "Voltar atrás"),
        "ask_person" => text!("Ask a question", "Fazer uma pergunta"),
        _ => text!("An action that Ploy doesn't have", "Uma ação que o Ploy não tem"),
    }
}

fn describe_errand(errand: &Errand, address: &str) -> Text {
    let at = |it: &Element| {
        Text::join([element(it, Named::in_the), Text::verbatim(whereabouts(it, errand))], ", ")
    };
    match &errand.act {
        WebAct::Search { phrase, .. } => text!("Search for {it}", "Pesquisar {it}", it = quoted(phrase)),
        WebAct::Follow(navigation) if navigation.submits => {
            text!("Submit a form to {address}", "Submeter um formulário para {address}")
        }
        WebAct::Follow(_) => text!("Go on to {address}", "Seguir para {address}"),
        WebAct::Open(_) => text!("Open {address}", "Abrir {address}"),
        WebAct::Read(_) => text!("Read {address}", "Ler {address}"),
        WebAct::Click(target) => text!("Click {it}", "Clicar {it}", it = at(target)),
        WebAct::Type { target, submit: true, .. } => {
            text!("Type and submit in {it}", "Escrever e submeter {it}", it = at(target))
        }
        WebAct::Type { target, .. } => text!("Type in {it}", "Escrever {it}", it = at(target)),
        WebAct::Scroll(_) => text!("Scroll {address}", "Deslocar {address}"),
    }
}

fn describe_gesture(gesture: &Gesture, place: &Place) -> Text {
    let window = text!("the window {it}", "na janela {it}", it = named(&place.window.title));
    let it = gesture.targets().first().map_or(window, |it| element(it, Named::in_the));
    match gesture {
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

fn named(words: &str) -> Text {
    quoted(&clip(words, 200))
}

/// An element in one of its forms, and a button with its row.
fn element(it: &Element, form: fn(&Named) -> Text) -> Text {
    let row = if it.role == Role::Button { row_of(it) } else { Text::default() };
    Text::join([form(&Named::of(it)), row], "")
}

fn subject_name(subject: &Subject) -> Option<&str> {
    Some(match subject {
        Subject::Front => return None,
        Subject::Running(running) => &running.app.name,
        Subject::Named { name, installed } => installed.as_ref().map_or(name, |app| &app.name),
        Subject::Opened(app) => &app.name,
    })
}

/// The site that a page's element is on, and where it leads.
fn whereabouts(it: &Element, errand: &Errand) -> String {
    let leads_to = errand.form.as_ref().map(|form| &form.address).or(it.url.as_ref());
    format!("{}{}", errand.site, leads_to.map(|url| format!(" → {url}")).unwrap_or_default())
}

/// What a deed acts on, for programs: the same in both languages, with elements as a list has them.
fn target(deed: &Deed) -> String {
    let named = |words: &str| quote(&clip(words, 200));
    let element = |it: &Element| match it.group.is_empty() || it.role != Role::Button {
        true => name(it),
        false => format!("{} ({})", name(it), named(&it.group)),
    };
    match deed {
        Deed::Desktop(Act::Open(app)) => named(&app.name),
        Deed::Look(look) => subject_name(&look.subject).map(named).unwrap_or_default(),
        Deed::Read { target, .. } => element(target),
        Deed::Wait { .. } | Deed::Ask | Deed::Recall => String::new(),
        Deed::Web(errand) => match &errand.act {
            WebAct::Search { phrase, .. } => quote(phrase),
            // Parsing spells a look-alike host in punycode.
            WebAct::Open(url) | WebAct::Read(url) | WebAct::Follow(Navigation { url, .. }) => {
                address::parse(url).map_or_else(|_| named(url), String::from)
            }
            WebAct::Click(it) | WebAct::Type { target: it, .. } => {
                format!("{}, {}", element(it), whereabouts(it, errand))
            }
            WebAct::Scroll(_) => errand.site.clone(),
        },
        Deed::Desktop(Act::Send(place, gesture)) => match &**gesture {
            Gesture::Keys(keys) => keys.to_string(),
            Gesture::Menu(path) => named(&path.join(" › ")),
            Gesture::Drag { target, onto } => format!("{} → {}", element(target), element(onto)),
            Gesture::ClickAt { point, under: None } => format!("({}, {})", point.x, point.y),
            other => other.targets().first().map_or_else(|| named(&place.window.title), |it| element(it)),
        },
    }
}

/// The card for a deed. `screen` is the window that a gesture goes to.
pub(super) fn approval(
    call: Call,
    permission: Permission,
    deed: &Deed,
    concern: Option<Concern>,
    screen: Option<&Observation>,
) -> Approval {
    let at_stake = screen.filter(|_| concern.is_some() && deed.gesture().is_some());
    let text = match deed.gesture() {
        Some(Gesture::Type { text, .. } | Gesture::SetValue { value: text, .. }) => Some(text.clone()),
        gesture => at_stake.zip(gesture).and_then(|(screen, gesture)| draft(screen, gesture)),
    };
    let app = match deed {
        Deed::Desktop(Act::Open(app)) => Some(app.clone()),
        Deed::Desktop(Act::Send(place, _)) => Some(place.app.app.clone()),
        _ => None,
    };
    let (text, recipients) = match deed {
        Deed::Web(errand) => errand.contents(),
        _ => (text, at_stake.map(recipients).unwrap_or_default()),
    };
    Approval {
        call,
        permission,
        concern,
        app,
        action: Wording(describe(deed)),
        target: Wording(target(deed)),
        text,
        recipients,
    }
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

/// Whether a deed that was found again after its card still acts on what the person saw.
pub(super) fn same_target(
    asked: (&Deed, Option<&Observation>),
    now: (&Deed, Option<&Observation>),
    sensitive: bool,
) -> bool {
    let (Deed::Desktop(Act::Send(old_place, old)), Deed::Desktop(Act::Send(new_place, new))) =
        (asked.0, now.0)
    else {
        return target(asked.0) == target(now.0);
    };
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
