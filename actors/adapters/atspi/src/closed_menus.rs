//! The commands in a menu bar's closed menus, which GTK 3 and Qt describe, and a closed select's options.

use futures_util::future::join_all;
use ploy_runtime::ids::Platform;
use ploy_runtime::keys::Shortcut;
use ploy_runtime::screen::menu::{MAX_MENU_DEPTH, Title};
use ploy_runtime::screen::tree::visible;
use ploy_runtime::screen::{Flags, MenuCommand, Role};
use ploy_runtime::words::one_line;

use super::calls::Object;
use super::roles::{AtspiRole, States, Toolkit, without_markup};
use super::wire::Calls;

/// The most items read from one menu. A longer one lists things, such as fonts, and not commands.
const MAX_ITEMS: usize = 100;
const MAX_OPTIONS: i32 = 2_000;

pub async fn closed_menus(calls: &Calls<'_>, menu_bar: &Object, toolkit: Toolkit) -> Vec<MenuCommand> {
    commands_in(calls, menu_bar, toolkit, &[]).await.unwrap_or_default()
}

/// Nothing if it has no children, and so is no menu.
async fn commands_in(
    calls: &Calls<'_>,
    menu: &Object,
    toolkit: Toolkit,
    path: &[String],
) -> Option<Vec<MenuCommand>> {
    let items =
        Some(calls.children(menu).await).filter(|items| !items.is_empty() && path.len() < MAX_MENU_DEPTH)?;
    let commands = items.iter().take(MAX_ITEMS).map(|item| Box::pin(commands_of(calls, item, toolkit, path)));
    Some(join_all(commands).await.into_iter().flatten().flatten().collect())
}

async fn commands_of(
    calls: &Calls<'_>,
    item: &Object,
    toolkit: Toolkit,
    above: &[String],
) -> Option<Vec<MenuCommand>> {
    let (role, states, name) = tokio::join!(calls.role(item), calls.states(item), calls.name(item));
    let (role, states, title) = (role?, states?, one_line(&visible(&name)));
    if role == AtspiRole::POPUP_MENU {
        return commands_in(calls, item, toolkit, above).await;
    }
    // Qt calls every item of a closed menu invisible.
    if title.is_empty()
        || role == AtspiRole::SEPARATOR
        || !(states.has(States::VISIBLE) || toolkit == Toolkit::Qt)
    {
        return None;
    }
    let path = [above, &[title]].concat();
    if role == AtspiRole::MENU || above.is_empty() {
        return commands_in(calls, item, toolkit, &path).await;
    }
    if toolkit == Toolkit::Qt
        && let Some(commands) = commands_in(calls, item, toolkit, &path).await
    {
        return Some(commands);
    }
    let flags = states.flags(Role::MenuItem) & (Flags::DISABLED | Flags::CHECKED);
    let (binding, description) = tokio::join!(calls.key_binding(item), calls.description(item));
    Some(vec![MenuCommand {
        path,
        flags,
        checkable: role.is_checkable() || states.has(States::CHECKABLE) || flags.contains(Flags::CHECKED),
        shortcut: shortcut(&binding, toolkit),
        description: one_line(&visible(&without_markup(&description))),
    }])
}

/// Qt gives `Ctrl+S`. ATK gives the mnemonic, the keys that walk the menus, and the shortcut: `s;<Alt>f:s;<Primary>s`.
fn shortcut(binding: &str, toolkit: Toolkit) -> Option<Shortcut> {
    let spelling = match toolkit {
        Toolkit::Qt => binding.to_owned(),
        _ => binding.splitn(3, ';').nth(2)?.replace("<Primary>", "ctrl+").replace('<', "").replace('>', "+"),
    };
    Shortcut::parse(&spelling, Platform::Linux).ok()
}

/// What a menu bar or a closed menu holds.
pub async fn closed_items(calls: &Calls<'_>, menu: &Object, toolkit: Toolkit) -> Vec<(Object, Title)> {
    let mut items = calls.children(menu).await;
    // Qt has the menu itself between a title and its items.
    if let [only] = &items[..]
        && calls.role(only).await == Some(AtspiRole::POPUP_MENU)
    {
        items = calls.children(only).await;
    }
    let item = async |object: Object| {
        let (name, states) = tokio::join!(calls.name(&object), calls.states(&object));
        let states = states.filter(|states| states.has(States::VISIBLE) || toolkit == Toolkit::Qt)?;
        Some((object, Title { text: one_line(&visible(&name)), enabled: states.is_enabled() }))
    };
    join_all(items.into_iter().take(MAX_ITEMS).map(item)).await.into_iter().flatten().collect()
}

/// The options of a select that describes its list while that is closed.
pub async fn closed_options(calls: &Calls<'_>, select: &Object) -> Vec<(Object, Title)> {
    for list in calls.children(select).await {
        if calls.role(&list).await == Some(AtspiRole::MENU) && calls.child_count(&list).await <= MAX_OPTIONS {
            let option = async |object: Object| {
                let (text, states) = tokio::join!(calls.name(&object), calls.states(&object));
                (object, Title { text, enabled: states.is_some_and(|states| states.is_enabled()) })
            };
            return join_all(calls.children(&list).await.into_iter().map(option)).await;
        }
    }
    Vec::new()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_toolkit_spells_the_same_shortcut() {
        let save_as = Some(Shortcut::parse("ctrl+shift+s", Platform::Linux).unwrap());
        assert_eq!(shortcut("a;<Alt>f:a;<Primary><Shift>s", Toolkit::Atk), save_as);
        assert_eq!(shortcut("Ctrl+Shift+S", Toolkit::Qt), save_as);
        assert_eq!(shortcut("m;<Alt>f:m;", Toolkit::Atk), None);
    }
}
