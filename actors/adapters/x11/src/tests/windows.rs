use std::sync::mpsc;

use ploy_runtime::screen::Rect;
use ploy_runtime::screen::tree::WindowButton;
use ploy_testkit::{Keyboard, PATIENCE, wait_until};
use x11rb::protocol::xproto::{ChangeWindowAttributesAux, ConnectionExt as _};

use super::*;
use crate::link::Link;

#[test]
fn windows_come_topmost_first_and_say_whether_they_are_in_reach() {
    let scene = Scene::new();
    let other = Witness::open(&scene.desktop, "Olá");
    let listed: Vec<_> =
        scene.display.list().unwrap().into_iter().map(|it| (it.title, it.pid, it.own)).collect();
    assert_eq!(listed, [("Olá".to_owned(), other.pid, false), ("Ledger".to_owned(), scene.app.pid, false)]);
    let TopLevel { client, frame, .. } = scene.top_level();
    assert!((client.width, client.height) == (360, 240) && frame.y < client.y, "{client:?} {frame:?}");

    let press = |button| scene.display.press_button(scene.window, button);
    let id = scene.app.window.to_string();
    let leave: [&dyn Fn(); 2] = [&|| press(WindowButton::Minimise).unwrap(), &|| {
        scene.desktop.output("wmctrl", &["-ir", &id, "-t", "1"]);
    }];
    for leave in leave {
        leave();
        // The window manager changes a window's state and the focus one after the other.
        wait_until("the window to leave", || scene.top_level().out_of_reach);
        wait_until("the focus to leave", || !scene.is_in_front());
        scene.display.raise(scene.window, &scene.stop).unwrap();
        assert!(scene.is_in_front());
        wait_until("the window to return", || !scene.top_level().out_of_reach);
    }

    press(WindowButton::FullScreen).unwrap();
    wait_until("full screen", || scene.top_level().client.width == 1280);
    press(WindowButton::Close).unwrap();
    wait_until("the window to close", || scene.display.list().unwrap().len() == 1);
    wait_until("the window to be destroyed", || press(WindowButton::Close).is_err());
    assert_not_sent(scene.type_text("a"), "no longer there");
}

#[test]
fn a_capture_has_the_screens_colours_and_black_beyond_its_edge() {
    for screen in ["200x100x24", "200x100x16"] {
        let desktop = Desktop::start_with(&[("DESKTOP_SCREEN", screen)]);
        let link = display_of(&desktop).link().unwrap();
        let colour = link.x.alloc_color(link.screen().default_colormap, u16::MAX, u16::MAX, 0).unwrap();
        let yellow = ChangeWindowAttributesAux::new().background_pixel(colour.reply().unwrap().pixel);
        link.x.change_window_attributes(link.root, &yellow).unwrap();
        link.x.clear_area(false, link.root, 0, 0, 0, 0).unwrap();
        let pixels = link.capture(Rect { x: 199, y: -1, width: 2, height: 2 }).unwrap();
        assert_eq!(pixels.rgb, [0, 0, 0, 0, 0, 0, 255, 255, 0, 0, 0, 0], "{screen}");
    }
}

#[test]
fn a_watcher_hears_of_a_new_title() {
    let scene = Scene::new();
    let (changed, changes) = mpsc::channel();
    scene
        .display
        .link()
        .unwrap()
        .watch_windows(Box::new(move || changed.send(()).unwrap()), scene.stop.clone())
        .unwrap();
    scene.desktop.output("wmctrl", &["-ir", &scene.app.window.to_string(), "-N", "Renamed"]);
    changes.recv_timeout(PATIENCE).unwrap();
    scene.stop.cancel();
    // The channel closes when the watcher ends.
    changes.iter().count();
}

#[test]
fn only_a_physical_esc_counts_and_only_once_while_held() {
    let scene = Scene::new();
    let (pressed, presses) = mpsc::channel();
    scene.display.watch_escape(Box::new(move || pressed.send(()).unwrap()), scene.stop.clone()).unwrap();
    let keyboard = Keyboard::of(&scene.desktop);
    let escape = ploy_runtime::keys::Key::Escape.into();
    assert_eq!(scene.display.press(scene.window, escape, Guard::None, &scene.stop), Performed::Sent);
    keyboard.tap(&[Keyboard::CONTROL]);
    keyboard.press(Keyboard::ESCAPE);
    scene.app.await_count("key", 5);
    keyboard.release(Keyboard::ESCAPE);
    presses.recv_timeout(PATIENCE).unwrap();
    scene.key_count();
    scene.stop.cancel();
    assert_eq!(presses.iter().count(), 0);
}

#[test]
fn a_display_that_has_gone_says_so() {
    let Scene { display, desktop, .. } = Scene::new();
    let link = display.link().unwrap();
    drop(desktop);
    assert!(link.popups().err().unwrap().0.en.contains("display failed"));
    assert!(Link::open("no display").err().unwrap().0.en.contains("DISPLAY"));
}
