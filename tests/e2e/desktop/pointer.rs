//! Hovering and modifiers, and a mouse and a keyboard that the person has set up in their own way.

use super::*;

fn click_holding(role: &str, label: &str, modifiers: &[&str]) -> Step {
    call_on("click", role, label, json!({ "modifiers": modifiers }))
}

fn hover(role: &str, label: &str) -> Step {
    call_on("hover", role, label, json!({}))
}

#[test]
fn hovering_brings_up_a_tooltip_or_a_menu_and_presses_nothing() {
    let desktop = Desktop::start();
    let app = Witness::open(&desktop, "Ledger");
    let ended = task(&desktop, [observe(), hover("button", "Tray"), hover("textarea", "Page")]);
    assert_all_done(&ended);
    assert_holds(ended.told()[1], r#"Text appeared: "About the tray""#);
    assert_holds(ended.told()[2], "No tooltip or menu");
    assert_holds(&ended.notes(), "Nothing was changed");
    assert!(ended.cards().is_empty() && app.seen("press").is_empty());

    desktop.start_app("Mousepad", "mousepad", &[]);
    let ended = task(&desktop, [observe(), click("menu", "Edit"), hover("menu", "Convert")]);
    assert_holds(ended.told()[2], r#"menuitem "To Uppercase""#);
}

#[test]
fn keys_and_clicks_mean_the_same_however_the_mouse_and_keyboard_are_set_up() {
    const TEXT: &str = "Yz@\n\nAa";
    let desktop = Desktop::start();
    let (app, keyboard) = (Witness::open(&desktop, "Ledger"), Keyboard::of(&desktop));
    let layout = |options: &str| desktop.output("setxkbmap", &["us,de", "-option", "", "-option", options]);
    let set_ups: [&dyn Fn(); 3] = [
        &|| {
            keyboard.map_buttons(&[3, 2, 1, 5, 4]);
            layout("ctrl:swapcaps,altwin:alt_win");
        },
        &|| {
            layout("grp:ctrl_shift_toggle,altwin:swap_alt_win");
            keyboard.press(Keyboard::CONTROL);
            keyboard.tap(&[Keyboard::SHIFT]);
            keyboard.release(Keyboard::CONTROL);
            keyboard.tap(&[Keyboard::CAPS_LOCK, Keyboard::NUM_LOCK]);
            assert_eq!(keyboard.set_up().2, 1);
        },
        &|| {
            layout("");
            keyboard.enable(Keyboard::STICKY_KEYS);
            // Twice locks a modifier, and once latches it.
            keyboard.tap(&[Keyboard::SHIFT, Keyboard::SHIFT, Keyboard::CONTROL]);
            keyboard.enable(Keyboard::SLOW_AND_BOUNCE_KEYS);
        },
    ];
    for (set_up, round) in set_ups.into_iter().zip(1..) {
        set_up();
        let (before, scrolls) = (keyboard.set_up(), app.seen("scroll").len());
        let steps = [
            observe(),
            click("button", "Corner"),
            click_holding("button", "Tray", &["ctrl", "shift"]),
            call_on("click", "button", "Corner", json!({ "button": "right" })),
            call_on("scroll", "*", "Lines", json!({ "direction": "down" })),
            type_text(TEXT),
            press_keys("ctrl+shift+f6"),
            press_keys("alt+super+f7"),
        ];
        let ended = task(&desktop, steps);
        assert_all_done(&ended);
        assert_holds(&ended.field("card_opened", "title").concat(), "with ctrl+shift held");
        assert_eq!(app.seen("press"), ["1", "ctrl+shift+1", "3"].repeat(round));
        assert_eq!(app.seen("shortcut"), ["ctrl+shift+F6", "alt+super+F7"].repeat(round));
        assert_eq!(app.seen("text").concat(), TEXT.repeat(round));
        let offsets: Vec<u32> = app.seen("scroll").iter().map(|offset| offset.parse().unwrap()).collect();
        assert!(offsets.len() > scrolls && offsets.is_sorted(), "{offsets:?}");
        assert!(keyboard.set_up() == before && !keyboard.anything_is_held(), "{round}");
    }
}
