//! An app's menus, which macOS describes whether or not they are open.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use ploy_ports::platform::Answer;
use ploy_runtime::keys::{Key, Modifiers, Shortcut};
use ploy_runtime::screen::menu::{MAX_MENU_DEPTH, Title};
use ploy_runtime::screen::tree::visible;
use ploy_runtime::screen::{Flags, MenuCommand};

use super::reader::Reader;
use crate::keys::fixed_key;
use crate::system::Trees;

/// The most items read of one menu, such as a list of fonts or countries.
const MAX_ITEMS: usize = 1_000;
/// A browser's bookmarks and history are menus too, so the deepest commands may be left out of a list.
const MAX_COMMANDS: usize = 1_500;
const TIME_LIMIT: Duration = Duration::from_millis(1_500);

pub struct Item<E> {
    pub element: E,
    pub title: Title,
    checked: bool,
    help: String,
    shortcut: Option<Shortcut>,
}

pub fn bar<S: Trees>(reader: &Reader<S>) -> Answer<Option<S::Element>> {
    Ok(reader.one(&reader.app, "AXMenuBar")?.element())
}

/// The menu that a title, an item or a select opens.
pub fn under<S: Trees>(reader: &Reader<S>, item: &S::Element) -> Answer<Option<S::Element>> {
    Ok(reader.children_as(item, "AXMenu")?.pop())
}

/// What a menu or the menu bar holds, without its separators.
pub fn items<S: Trees>(reader: &Reader<S>, menu: &S::Element) -> Answer<Vec<Item<S::Element>>> {
    let mut items = Vec::new();
    for element in reader.list(menu, "AXChildren", MAX_ITEMS)? {
        let [title, value, enabled, mark, character, code, modifiers, help] = reader.get(
            &element,
            [
                "AXTitle",
                "AXValue",
                "AXEnabled",
                "AXMenuItemMarkChar",
                "AXMenuItemCmdChar",
                "AXMenuItemCmdVirtualKey",
                "AXMenuItemCmdModifiers",
                "AXHelp",
            ],
        )?;
        // An option in a page has its text as its value.
        let text = visible(if title.text().is_empty() { value.text() } else { title.text() });
        if !text.trim().is_empty() {
            let shortcut =
                shortcut(character.text(), code.number(), modifiers.number().unwrap_or(0.0) as u32);
            let title = Title { text, enabled: !enabled.is_off() };
            items.push(Item {
                element,
                title,
                checked: !mark.text().is_empty(),
                help: visible(help.text()),
                shortcut,
            });
        }
    }
    Ok(items)
}

/// The commands of the app's own menus, in their order. The Apple menu is the system's, and names recent files.
pub fn commands<S: Trees>(reader: &Reader<S>) -> Answer<Vec<MenuCommand>> {
    let Some(bar) = bar(reader)? else { return Ok(Vec::new()) };
    let deadline = Instant::now() + TIME_LIMIT;
    let mut found = Vec::new();
    let mut pending = VecDeque::from([(bar, Vec::new(), Vec::new())]);
    while let Some((menu, above, order)) = pending.pop_front() {
        if found.len() >= MAX_COMMANDS || Instant::now() > deadline {
            break;
        }
        for (index, item) in items(reader, &menu)?.into_iter().enumerate() {
            let (path, order) = ([&above[..], &[item.title.text]].concat(), [&order[..], &[index]].concat());
            if path == ["Apple"] {
                continue;
            }
            match under(reader, &item.element)? {
                Some(menu) if path.len() < MAX_MENU_DEPTH => pending.push_back((menu, path, order)),
                Some(_) => {}
                None => {
                    let mut flags = Flags::empty();
                    flags.set(Flags::DISABLED, !item.title.enabled);
                    flags.set(Flags::CHECKED, item.checked);
                    found.push((
                        order,
                        MenuCommand {
                            path,
                            flags,
                            checkable: item.checked,
                            shortcut: item.shortcut,
                            description: item.help,
                        },
                    ));
                }
            }
        }
    }
    found.sort_by(|one, other| one.0.cmp(&other.0));
    Ok(found.into_iter().map(|(_, command)| command).collect())
}

/// In `AXMenuItemModifiers` the bits are Shift, Option, Control, and then the absence of Command.
fn shortcut(character: &str, code: Option<f64>, bits: u32) -> Option<Shortcut> {
    let key = match character.chars().next() {
        Some('\u{8}' | '\u{7f}') => Key::Backspace,
        Some('\r' | '\u{3}') => Key::Return,
        Some('\t') => Key::Tab,
        Some('\u{1b}') => Key::Escape,
        Some(' ') => Key::Space,
        // AppKit gives arrows and function keys characters for private use.
        Some('\u{f700}'..='\u{f8ff}') | None => fixed_key(code? as u16)?,
        Some(character) => Key::Char(character.to_lowercase().next()?),
    };
    let mut modifiers = Modifiers::empty();
    modifiers.set(Modifiers::SHIFT, bits & 1 != 0);
    modifiers.set(Modifiers::ALT, bits & 2 != 0);
    modifiers.set(Modifiers::CTRL, bits & 4 != 0);
    modifiers.set(Modifiers::SUPER, bits & 8 == 0);
    Some(Shortcut { modifiers, key })
}
