//! Builds the menu bar from its table.

use objc2::MainThreadMarker;
use objc2::rc::Retained;
use objc2::runtime::Sel;
use objc2_app_kit::{NSApplication, NSEventModifierFlags, NSMenu, NSMenuItem};
use objc2_foundation::NSString;
use ploy_runtime::text::{Lang, Text};

use super::action::Action;
use super::event_loop::on_main;
use crate::bridge;
use crate::menus::{Item, Shortcut, menus};

pub fn install(main: MainThreadMarker, lang: Lang) {
    let (app, bar) = (NSApplication::sharedApplication(main), NSMenu::new(main));
    let mut last = None;
    for (title, items) in menus() {
        let menu = NSMenu::initWithTitle(main.alloc(), &NSString::from_str(title.get(lang)));
        items.iter().for_each(|item| menu.addItem(&build(main, item, lang)));
        let heading = titled(main, &title, None, lang);
        heading.setSubmenu(Some(&menu));
        bar.addItem(&heading);
        last = Some(menu);
    }
    app.setMainMenu(Some(&bar));
    app.setWindowsMenu(last.as_deref());
}

fn build(main: MainThreadMarker, item: &Item, lang: Lang) -> Retained<NSMenuItem> {
    match *item {
        Item::Separator => NSMenuItem::separatorItem(main),
        Item::System(ref title, action, shortcut) => {
            let item = titled(main, title, shortcut, lang);
            // SAFETY: the table names AppKit's own actions. With no target, AppKit sends one only to
            // a responder that has it.
            unsafe { item.setAction(Some(Sel::register(action))) };
            item
        }
        Item::Page(ref title, shortcut) => {
            let item = titled(main, title, Some(shortcut), lang);
            let action = Action::new(main, move || {
                on_main(move |stage, _| {
                    stage.windows.values().for_each(|shown| shown.run(&bridge::press(shortcut)))
                });
            });
            // SAFETY: the target has this selector, and lives as long as the item, which retains it
            // as its represented object.
            unsafe {
                item.setRepresentedObject(Some(&action));
                item.setTarget(Some(&action));
                item.setAction(Some(Action::selector()));
            }
            item
        }
    }
}

fn titled(
    main: MainThreadMarker,
    title: &Text,
    shortcut: Option<Shortcut>,
    lang: Lang,
) -> Retained<NSMenuItem> {
    let item = NSMenuItem::new(main);
    item.setTitle(&NSString::from_str(title.get(lang)));
    if let Some(Shortcut { key, option, shift }) = shortcut {
        let mut modifiers = NSEventModifierFlags::Command;
        modifiers.set(NSEventModifierFlags::Option, option);
        modifiers.set(NSEventModifierFlags::Shift, shift);
        item.setKeyEquivalent(&NSString::from_str(key));
        item.setKeyEquivalentModifierMask(modifiers);
    }
    item
}
