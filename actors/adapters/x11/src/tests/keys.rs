use ploy_runtime::fault;
use ploy_runtime::keys::{Key, Modifiers, Shortcut};
use ploy_testkit::{Keyboard, wait_until};
use x11rb::protocol::xproto::{ConnectionExt as _, CreateWindowAux, GrabMode, WindowClass};

use super::*;
use crate::link::{Link, reply};

/// It has dead keys' characters, more foreign letters than there are spare keys, and a joined emoji.
const TEXT: &str = "a@b/c_yz ~a ^e {o `´¨ <ÁÇã€ß>\t1.5,2\nСъешь же ещё этих мягких французских булок, да выпей \
                    чаю. Αβγδ 日本語 e\u{301} 👩‍💻";

fn control(character: char) -> Shortcut {
    Shortcut { modifiers: Modifiers::CTRL, key: Key::Char(character) }
}

#[test]
fn any_text_arrives_under_any_layout_and_leaves_it_as_it_was() {
    let scene = Scene::new();
    let keyboard = Keyboard::of(&scene.desktop);
    let layout = || scene.desktop.output("xkbcomp", &[&scene.desktop.env()["DISPLAY"], "-"]);
    let mut expected = String::new();
    // Until its first key, the simulated keyboard's layout is not the one that the display reports.
    assert_eq!(scene.type_text("."), Performed::Sent);
    expected.push('.');
    for name in ["pt", "fr", "de", "ru", "us(dvorak)", "gr,us"] {
        scene.desktop.output("setxkbmap", &[name]);
        let before = layout();
        assert_eq!(scene.type_text(TEXT), Performed::Sent);
        expected.push_str(TEXT);
        assert_eq!(scene.app.await_text(&expected), expected, "{name}");
        assert!(layout() == before && !keyboard.anything_is_held(), "{name}");
    }
}

#[test]
fn the_persons_own_layout_and_caps_lock_change_nothing() {
    let scene = Scene::new();
    let keyboard = Keyboard::of(&scene.desktop);
    scene.desktop.output("setxkbmap", &["-device", &keyboard.device(), "fr"]);
    keyboard.tap(&[Keyboard::CAPS_LOCK]);
    assert!(keyboard.caps_lock_is_on());
    assert_eq!(scene.type_text(TEXT), Performed::Sent);
    assert_eq!(scene.app.await_text(TEXT), TEXT);
    assert!(keyboard.caps_lock_is_on());
}

#[test]
fn the_second_group_of_a_layout_is_typed_through() {
    let scene = Scene::new();
    scene.desktop.output("setxkbmap", &["us,de", "-option", "grp:caps_toggle"]);
    Keyboard::of(&scene.desktop).tap(&[Keyboard::CAPS_LOCK]);
    assert_eq!(scene.type_text("yz@ü\r\n"), Performed::Sent);
    assert_eq!(scene.app.await_text("yz@ü\n"), "yz@ü\n");
}

#[test]
fn a_shortcut_is_pressed_by_its_symbol() {
    let scene = Scene::new();
    for layout in ["fr", "ru"] {
        scene.desktop.output("setxkbmap", &[layout]);
        for character in ['a', '1'] {
            assert_eq!(
                scene.display.press(scene.window, control(character), Guard::None, &scene.stop),
                Performed::Sent
            );
        }
    }
    assert_not_sent(
        scene.display.press(scene.window, control('🙂'), Guard::None, &scene.stop),
        "no such key",
    );
    let keys: Vec<_> = scene.app.all_keys(&scene.desktop).into_iter().map(|(key, _)| key).collect();
    assert_eq!(keys, ["ctrl+a", "ctrl+1", "ctrl+a", "ctrl+1"]);
}

#[test]
fn typing_ends_at_a_stop_or_at_the_guards_word() {
    let scene = Scene::new();
    let mut refuse = |next| if next == 'c' { Err(fault!("No.", "Não.")) } else { Ok(()) };
    assert_not_sent(scene.display.type_text(scene.window, "c", &scene.stop, &mut refuse), "No.");
    let midway = scene.display.type_text(scene.window, "abcd", &scene.stop, &mut refuse);
    assert!(matches!(midway, Performed::Unknown(fault) if fault.0.en.ends_with("2 characters. No.")));
    let mut stop_at_z = |next| {
        if next == 'Z' {
            scene.stop.cancel();
        }
        Ok(())
    };
    assert_eq!(
        scene.display.type_text(scene.window, "XçYZW", &scene.stop, &mut stop_at_z),
        Performed::Stopped { typed: 3 }
    );
    assert_eq!(
        scene.display.press(scene.window, control('a'), Guard::None, &scene.stop),
        Performed::Stopped { typed: 0 }
    );
    assert!(!Keyboard::of(&scene.desktop).anything_is_held());
    assert_eq!(scene.key_count(), 5);
    assert_eq!(scene.app.seen("text").concat(), "abXçY");
}

#[test]
fn keys_wait_for_no_modifier_to_be_held() {
    let scene = Scene::new();
    let keyboard = Keyboard::of(&scene.desktop);
    keyboard.press(Keyboard::CONTROL);
    assert_not_sent(scene.type_text("q"), "being held");
    keyboard.release(Keyboard::CONTROL);
    assert_eq!(scene.key_count(), 0);
}

#[test]
fn no_key_goes_to_a_lock_screen() {
    let scene = Scene::new();
    let locker = Link::open(&scene.desktop.env()["DISPLAY"]).unwrap();
    let cover = x11rb::connection::Connection::generate_id(&locker.x).unwrap();
    let above_all = CreateWindowAux::new().override_redirect(1);
    locker
        .x
        .create_window(0, cover, locker.root, 0, 0, 50, 50, 0, WindowClass::INPUT_OUTPUT, 0, &above_all)
        .unwrap();
    let mut lock_at_c = |next| {
        if next == 'c' {
            locker.x.map_window(cover).unwrap();
            reply(locker.x.grab_keyboard(false, cover, 0u32, GrabMode::ASYNC, GrabMode::ASYNC))?;
        }
        Ok(())
    };
    let performed = scene.display.type_text(scene.window, "abcd", &scene.stop, &mut lock_at_c);
    assert_eq!(performed, Performed::FrontChanged { typed: 2 });
    assert_not_sent(scene.type_text("e"), "taken the keyboard");
    // A popup that leaves the keyboard alone, as Ploy's own panel does, is no obstacle.
    locker.x.ungrab_keyboard(0u32).unwrap().check().unwrap();
    assert_eq!(scene.type_text("f"), Performed::Sent);
    assert_eq!(scene.app.await_text("abf"), "abf");
}

#[test]
fn a_frozen_app_gets_no_keys_to_act_on_later() {
    let scene = Scene::new();
    let signal = |name| scene.desktop.output("kill", &[name, &scene.app.pid.to_string()]);
    signal("-STOP");
    let performed = scene.type_text("abc");
    signal("-CONT");
    assert_not_sent(performed, "not responding");
    assert_eq!(scene.key_count(), 0);
}

#[test]
fn an_app_that_answers_no_ping_and_names_no_process_is_typed_into() {
    let scene = Scene::new();
    let pid = scene.desktop.spawn("sh", &["-c", "exec xev -name Plain -event keyboard > keys"]);
    let window = WindowId(scene.desktop.await_window("Plain"));
    assert_eq!(scene.display.list().unwrap().iter().find(|plain| plain.id == window).unwrap().pid, pid);
    assert_eq!(scene.display.type_text(window, "ç日", &scene.stop, &mut |_| Ok(())), Performed::Sent);
    let keys = || std::fs::read_to_string(scene.desktop.home().join("keys")).unwrap();
    wait_until("both keys", || keys().matches("KeyRelease").count() == 2);
    assert!(keys().contains("ccedilla") && keys().contains("U65E5"), "{}", keys());
}
