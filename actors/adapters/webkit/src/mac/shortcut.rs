//! The key that calls Ploy from any app. It is a hot key, which needs no permission.

use std::cell::RefCell;

use global_hotkey::hotkey::{Code, HotKey, Modifiers};
use global_hotkey::{GlobalHotKeyEvent, GlobalHotKeyManager, HotKeyState};
use ploy_ports::Stop;
use ploy_runtime::fault;
use ploy_runtime::text::Fault;

use super::event_loop::{ask_main, on_main};

/// How soon the key is let go once the person has switched it off.
const LOOK_EVERY: std::time::Duration = std::time::Duration::from_millis(250);

struct Watcher {
    on_press: Box<dyn Fn() + Send>,
    until: Stop,
    keys: GlobalHotKeyManager,
}

thread_local! {
    /// The main thread's, where hot keys are taken and heard.
    static WATCHER: RefCell<Option<Watcher>> = const { RefCell::new(None) };
}

/// With Option in place of Shift, macOS changes the keyboard's layout.
fn key() -> HotKey {
    HotKey::new(Some(Modifiers::CONTROL | Modifiers::SHIFT), Code::Space)
}

/// Takes ⌃⇧Space, and calls back at each press until `until` trips. It fails if another app has that key.
pub fn watch_shortcut(on_press: Box<dyn Fn() + Send>, until: Stop) -> Result<(), Fault> {
    GlobalHotKeyEvent::set_event_handler(Some(|event: GlobalHotKeyEvent| {
        if event.state == HotKeyState::Pressed {
            on_main(|_, _| WATCHER.with_borrow(|watcher| watcher.iter().for_each(|it| (it.on_press)())));
        }
    }));
    let ends = until.clone();
    let take = move || {
        let_go();
        let keys = GlobalHotKeyManager::new()?;
        keys.register(key()).map(|()| WATCHER.set(Some(Watcher { on_press, until, keys })))
    };
    ask_main(move |_, _| take().map_err(|error| fault!("No shortcut: {error}", "Sem atalho: {error}")))??;
    std::thread::spawn(move || {
        while !ends.is_cancelled() {
            std::thread::sleep(LOOK_EVERY);
        }
        on_main(|_, _| let_go());
    });
    Ok(())
}

/// Gives the key up, if its watch is over.
fn let_go() {
    if let Some(over) = WATCHER.with_borrow_mut(|watcher| watcher.take_if(|it| it.until.is_cancelled())) {
        over.keys.unregister(key()).unwrap_or_else(|error| tracing::warn!("the shortcut stays: {error}"));
    }
}
