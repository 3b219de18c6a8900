//! Input that Ploy refuses in every mode, and what it says to do instead.

use super::controls::takes_text;
use super::desktop::receiver;
use crate::action::Gesture;
use crate::apps::AppKind;
use crate::fault;
use crate::ids::Platform;
use crate::keys::{Key, Modifiers, Shortcut};
use crate::lexicon::commands::INSERT;
use crate::screen::naming::Named;
use crate::screen::tree::{names_a_password, names_payment_details};
use crate::screen::{Element, Flags, Observation, Role, WindowKind};
use crate::text::Fault;
use crate::words::{is_line_break, words};

/// With Command or Ctrl, these leave a field or select in it. Any other letter may put something there.
const HARMLESS_COMMANDS: &str = "aflnqrtw";

/// Why this gesture must not be sent, if there is a reason.
pub fn refusal(gesture: &Gesture, screen: &Observation, platform: Platform) -> Option<Fault> {
    // No input reaches what is behind a dialog, unless it is named or has the focus.
    let has_dialog = screen.elements.iter().any(|it| it.is(Flags::IN_DIALOG));
    let is_reached = |it: &&Element| {
        !has_dialog
            || it.flags.intersects(Flags::IN_DIALOG | Flags::FOCUSED | Flags::IN_PAGE)
            || gesture.targets().contains(it)
    };
    if let Some(fault) =
        filled_by(gesture, screen, platform).into_iter().filter(is_reached).find_map(private_field)
    {
        return Some(fault);
    }
    match gesture {
        Gesture::Type { .. } | Gesture::Keys(_) | Gesture::WriteCells(_) if screen.secure_input => {
            Some(fault!(
                "Another app holds secure keyboard input, so no key was sent. Its password prompt must be finished \
             or closed by hand.",
                "Outra aplicação tem a introdução segura do teclado ativa, por isso não foi enviada nenhuma tecla. Conclui \
             ou fecha o pedido de palavra-passe."
            ))
        }
        Gesture::Type { text, .. } => {
            let target = receiver(gesture, screen);
            open_window(screen, platform)
                .or_else(|| open_menu(screen, target))
                .or_else(|| target.and_then(no_field))
                .or_else(|| misfit(text, target))
        }
        Gesture::ReplaceText { target, .. }
            if target.flags.intersects(Flags::DISABLED | Flags::READ_ONLY) =>
        {
            Some(fault!(
                "{it} is read-only, so nothing was changed. It can still be read and selected.",
                "{it} é só de leitura, por isso nada foi alterado. Ainda se pode ler e selecionar.",
                it = Named::of(target).subject()
            ))
        }
        Gesture::ReplaceText { target, replacements } => open_menu(screen, Some(target))
            .or_else(|| misfit(&replacements.first()?.added_words(), Some(target))),
        Gesture::SelectText { target, .. } => open_menu(screen, Some(target)),
        Gesture::WriteCells(_) => open_menu(screen, None),
        Gesture::SetValue { target, value } if takes_text(target) => misfit(value, Some(target)),
        _ => None,
    }
}

/// The elements that a gesture may put characters into.
fn filled_by<'a>(gesture: &'a Gesture, screen: &'a Observation, platform: Platform) -> Vec<&'a Element> {
    let receiver = receiver(gesture, screen);
    let inserts = |label: &str| INSERT.occurs_in(&words(label));
    // An open menu hides which field has the focus, so it may be any.
    let behind_menu =
        || match screen.elements.iter().find(|field| field.is(Flags::FOCUSED) && takes_text(field)) {
            Some(field) => vec![field],
            None => screen.elements.iter().collect(),
        };
    let in_menu = screen.elements.iter().filter(|item| item.role == Role::MenuItem);
    match gesture {
        Gesture::Type { target: None, .. } if receiver.is_none() => screen.elements.iter().collect(),
        Gesture::Type { .. } | Gesture::SetValue { .. } | Gesture::Drag { .. } => {
            receiver.into_iter().collect()
        }
        Gesture::SelectText { target, .. } | Gesture::ReplaceText { target, .. } => vec![target],
        Gesture::Menu(path) if path.iter().any(|title| inserts(title)) => behind_menu(),
        Gesture::Click { .. } | Gesture::ClickAt { .. } => match receiver {
            Some(control) if control.is_control() && inserts(&control.label) => behind_menu(),
            _ => Vec::new(),
        },
        Gesture::Keys(keys) => {
            let chooses = |item: &Element| match keys.key {
                Key::Return | Key::Space => item.flags.intersects(Flags::FOCUSED | Flags::SELECTED),
                key => matches!(key, Key::Char(_)),
            };
            let mut bound = screen.menus.iter().filter(|command| command.shortcut == Some(*keys));
            if in_menu.into_iter().any(|item| chooses(item) && inserts(&item.label))
                || bound.any(|command| command.path.iter().any(|title| inserts(title)))
            {
                behind_menu()
            } else if gives_characters(*keys, platform) {
                receiver.map_or_else(behind_menu, |focus| vec![focus])
            } else {
                Vec::new()
            }
        }
        Gesture::Menu(_) | Gesture::Scroll { .. } | Gesture::Hover(_) => Vec::new(),
        Gesture::SelectCells { .. } | Gesture::WriteCells(_) => Vec::new(),
    }
}

fn gives_characters(keys: Shortcut, platform: Platform) -> bool {
    match keys.key {
        Key::Char(letter) => {
            !(keys.modifiers == Modifiers::primary(platform) && HARMLESS_COMMANDS.contains(letter))
        }
        Key::Space | Key::Insert => true,
        // The Paste key of old keyboards, which toolkits still honour.
        Key::Function(18) => true,
        _ => false,
    }
}

fn private_field(field: &Element) -> Option<Fault> {
    let is_field = matches!(field.role, Role::Field | Role::Slider) && !field.is(Flags::SEARCH);
    if field.is(Flags::PAYMENT) || (is_field && names_payment_details(&field.label)) {
        Some(fault!(
            "Ploy never enters a card number or a security code. Stop here: this step must be done by hand.",
            "O Ploy nunca introduz números de cartão nem códigos de segurança. Este passo é contigo."
        ))
    } else if field.role == Role::Password || (is_field && names_a_password(&field.label)) {
        Some(fault!(
            "Ploy never enters anything in a password field. Stop here: this step must be done by hand.",
            "O Ploy nunca introduz nada num campo de palavra-passe. Este passo é contigo."
        ))
    } else {
        None
    }
}

fn open_window(screen: &Observation, platform: Platform) -> Option<Fault> {
    let is_open_window = screen.window.as_ref().is_some_and(|window| window.kind == WindowKind::OpenFile);
    let has_documents = matches!(AppKind::of(&screen.app.app), AppKind::Document | AppKind::Other);
    let new = if platform == Platform::MacOs { "cmd+n" } else { "ctrl+n" };
    (is_open_window && has_documents).then(|| {
        fault!(
            "This is the app's Open window, which has no document to type in. To write, press New Document, or \
             cancel it and press {new}. To open a file, click it.",
            "Esta é a janela Abrir da aplicação, que não tem nenhum documento onde escrever. Para escrever, prime \
             Novo documento, ou cancela-a e prime {new}. Para abrir um ficheiro, clica nele."
        )
    })
}

/// An open menu takes every key, and a letter may choose one of its commands.
fn open_menu(screen: &Observation, target: Option<&Element>) -> Option<Fault> {
    let is_open = screen.elements.iter().any(|it| it.role == Role::MenuItem && it.is(Flags::IN_POPUP));
    (is_open && !target.is_some_and(|it| it.is(Flags::IN_POPUP) && takes_text(it))).then(|| {
        fault!(
            "Nothing was typed: a menu is open, and would take the keys. Choose from it, or press Escape.",
            "Nada foi escrito: está um menu aberto, que ficaria com as teclas. Escolhe nele, ou prime Escape."
        )
    })
}

fn no_field(target: &Element) -> Option<Fault> {
    let named = Named::of(target);
    let (it, ending) = (named.the(), named.ending());
    // Lists and selects take typing as a way to find an entry.
    let takes_keys =
        takes_text(target) || matches!(target.role, Role::Cell | Role::Item | Role::Select | Role::Slider);
    if !takes_keys {
        Some(fault!(
            "Nothing was typed: {it} is not a field. Give type_text the number of a field or a textarea.",
            "Nada foi escrito: {it} não é um campo.",
            it = it
        ))
    } else if target.flags.intersects(Flags::DISABLED | Flags::READ_ONLY) && takes_text(target) {
        Some(fault!(
            "Nothing was typed: {it} can't be edited now. Choose another field.",
            "Nada foi escrito: {it} não pode ser editad{ending} agora.",
            it = it
        ))
    } else {
        None
    }
}

/// Characters that would do something other than appear in the target.
fn misfit(text: &str, target: Option<&Element>) -> Option<Fault> {
    let has_lines = |target: &Element| {
        matches!(target.role, Role::Textarea | Role::Terminal) || target.is(Flags::IN_GRID)
    };
    let keeps_tabs = |target: &Element| {
        target.is(Flags::IN_GRID)
            || (has_lines(target) && !target.flags.intersects(Flags::IN_PAGE | Flags::IN_DIALOG))
    };
    if text.contains(is_line_break) && !target.is_none_or(has_lines) {
        return Some(fault!(
            "Nothing was typed: this field takes one line, and the text has a line break. Type one line, and use \
             press_keys if Return is needed.",
            "Nada foi escrito: este campo só aceita uma linha e o texto tem uma quebra de linha. Escreve uma só \
             linha e usa press_keys se for preciso Enter."
        ));
    }
    let fits = |character| is_line_break(character) || (character == '\t' && target.is_some_and(keeps_tabs));
    let control = text.chars().find(|&character| character.is_control() && !fits(character))?;
    let code = format!("U+{:04X}", u32::from(control));
    Some(fault!(
        "Nothing was typed: the text has a tab or another control character ({code}), which could move the focus. \
         Type each field's text by itself, and use press_keys for keys.",
        "Nada foi escrito: o texto tem uma tabulação ou outro carácter de controlo ({code}), que poderia mudar o \
         foco. Escreve o texto de cada campo em separado e usa press_keys para as teclas."
    ))
}
