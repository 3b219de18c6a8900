use std::sync::atomic::{AtomicU32, Ordering};

use ploy_runtime::keys::Modifiers;
use ploy_runtime::screen::replacement::Replacement;
use ploy_runtime::screen::search::Occurrence;

use super::*;
use crate::pretend::keyboards::*;
use crate::system::Event;

fn menu(path: &[&str]) -> Gesture {
    Gesture::Menu(path.iter().map(|title| title.to_string()).collect())
}

#[test]
fn text_arrives_exactly_under_every_layout() {
    let text = format!("a@b/c_yz ~a ^e {{o\n{}\nfim{}🙂", "x".repeat(20), "y".repeat(16));
    for keyboard in [US, PORTUGUESE, FRENCH, GERMAN, RUSSIAN] {
        let (rig, ()) = Rig::with(|world, _| world.keyboard = keyboard);
        assert_eq!((rig.write(&text), rig.written()), (Performed::Sent, text.clone()));
    }
}

#[test]
fn a_phrase_is_replaced_and_selected_after_an_emoji_with_no_key() {
    let rig = Rig::new();
    rig.mac.world().text(rig.text, "AXValue", "🙂 on Monday at ten");
    let target = || rig.look().focused().cloned().unwrap();
    let place = |at, text: &str| Occurrence { at, text: text.into(), ..Occurrence::default() };
    let replacements = vec![Replacement { old: place(5, "Monday"), new: "Friday".into() }];
    assert_eq!(rig.send(Gesture::ReplaceText { target: target(), replacements }), Performed::Sent);
    assert_eq!(rig.send(Gesture::SelectText { target: target(), place: place(15, "ten") }), Performed::Sent);
    assert_eq!(
        (rig.written(), target().caret.unwrap().selected),
        ("🙂 on Friday at ten".into(), "ten".into())
    );
    assert!(rig.mac.world().events.is_empty());
}

#[test]
fn replacing_under_a_french_layout_selects_all_and_does_not_quit() {
    let (rig, ()) = Rig::with(|world, _| world.keyboard = FRENCH);
    rig.write("old");
    for text in ["new", ""] {
        rig.send(Gesture::Type { text: text.into(), target: rig.look().focused().cloned(), replace: true });
        assert_eq!((rig.written(), rig.log()), (text.into(), vec![]));
    }
}

#[test]
fn the_window_comes_forward_first_or_nothing_is_sent() {
    let (rig, ()) = Rig::with(|world, _| {
        world.calculator();
        world.refuses_activation = true;
    });
    assert_eq!(rig.look().in_front.unwrap().pid, CALCULATOR);
    assert_refused(rig.send(keys("a")), "didn't bring the window");
    assert!(rig.mac.world().events.is_empty());
    rig.mac.world().refuses_activation = false;
    assert_eq!((rig.send(keys("a")), rig.written()), (Performed::Sent, "a".into()));
}

#[test]
fn text_goes_in_from_behind_and_a_key_waits_for_the_person_who_gets_the_front_back() {
    let (rig, ()) = Rig::with(|world, _| {
        world.calculator();
    });
    rig.look();
    let type_a_key = || rig.mac.world().person_watcher.as_ref().unwrap()(false);
    type_a_key();
    assert_eq!(
        (rig.write("é\n"), rig.written(), rig.mac.world().front),
        (Performed::Sent, "é\n".into(), CALCULATOR)
    );
    type_a_key();
    assert_eq!(rig.send(keys("a")), Performed::Deferred);
    assert!(rig.mac.world().events.is_empty());
    assert_eq!((rig.send(keys("a")), rig.written()), (Performed::Sent, "é\na".into()));
    rig.desktop.give_back(false);
    assert_eq!(rig.mac.world().front, CALCULATOR);
}

#[test]
fn the_persons_keys_go_to_their_own_app_while_ploy_has_the_front_until_they_use_a_shortcut() {
    let (rig, ()) = Rig::with(|world, _| {
        world.calculator();
    });
    rig.look();
    assert_eq!(rig.send(keys("a")), Performed::Sent);
    let route = rig.mac.world().key_router.take().unwrap();
    let key = |bound_for, is_a_command| route(crate::system::TheirKey { bound_for, is_a_command });
    assert_eq!([key(EDITOR, false), key(CALCULATOR, false)], [Some(CALCULATOR), None]);
    assert_eq!([key(EDITOR, true), key(EDITOR, false)], [None, None]);
}

#[test]
fn typing_ends_as_soon_as_the_keys_would_go_elsewhere() {
    let interruptions: [fn(&mut World); 3] = [
        |world| world.front = 2,
        |world| world.key_thief = Some(2),
        |world| world.ask_to_save(world.apps[&EDITOR]),
    ];
    for interrupt in interruptions {
        let (rig, ()) = Rig::with(|world, _| world.on_key = Some(reaction(interrupt)));
        assert_eq!(
            (rig.write("one\ntwo"), rig.written()),
            (Performed::FrontChanged { typed: 3 }, "one".into())
        );
    }
    let rig = Rig::new();
    let stop = rig.stop.clone();
    rig.mac.world().on_key = Some(reaction(move |_| stop.cancel()));
    assert_eq!((rig.write("one\ntwo"), rig.written()), (Performed::Stopped { typed: 3 }, "one".into()));
}

#[test]
fn a_text_area_that_takes_text_gets_keys_only_at_its_end_and_one_that_ignores_it_gets_them_all() {
    let text = format!("{} \n{}end", "old notes ".repeat(4), "and more ".repeat(2) + "🙂");
    let keys_for = |selected: &str| {
        let rig = Rig::new();
        rig.mac.world().text(rig.text, "AXSelectedText", selected);
        assert_eq!((rig.write(&text), rig.written()), (Performed::Sent, text.clone()));
        let events = rig.mac.world().events.clone();
        let down = |event| if let Event::Key { down: true, text, .. } = event { Some(text) } else { None };
        events.into_iter().filter_map(down).flatten().collect::<Vec<_>>()
    };
    assert_eq!(keys_for(""), ["d"]);
    assert_eq!(keys_for("ignored").concat(), text.replace('\n', ""));
}

#[test]
fn a_look_gives_up_a_drag_that_was_left_behind() {
    let at = ploy_runtime::screen::Point { x: 5, y: 5 };
    let (rig, ()) = Rig::with(|world, _| world.stuck_button = Some(at));
    rig.look();
    let events = rig.mac.world().events.clone();
    assert!(matches!(events[..], [Event::Key { code: 0x35, .. }, .., Event::Button { down: false, .. }]));
    rig.look();
    assert_eq!(rig.mac.world().events, events);
}

#[test]
fn a_tab_into_a_password_field_ends_the_text() {
    let (rig, password) =
        Rig::with(|world, window| world.add(window, "AXTextField:AXSecureTextField", "Key"));
    let text = rig.text;
    rig.mac.world().on_key = Some(reaction(move |world| {
        if world.value(text).ends_with('\t') {
            world.focus(password);
        }
    }));
    let performed = rig.write("ana\thunter2");
    assert!(
        matches!(&performed, Performed::Unknown(fault) if fault.0.en.contains("after 4")),
        "{performed:?}"
    );
    assert_eq!(rig.mac.world().value(password), "");
}

#[test]
fn no_key_is_sent_under_secure_input_or_a_held_modifier() {
    let (rig, ()) = Rig::with(|world, _| world.secure_input = true);
    assert!(rig.look().secure_input);
    assert_refused(rig.write("a"), "secure keyboard input");
    let (held, ()) = Rig::with(|world, _| world.held = Modifiers::SUPER);
    assert_refused(held.write("q"), "is being held");
    assert_refused(held.write("a\u{1b}b"), "U+001B");
    assert!(rig.mac.world().events.is_empty() && held.mac.world().events.is_empty());
}

#[test]
fn a_press_that_happens_and_returns_an_error_is_unknown_and_made_once() {
    for code in [-25200, -25202, -25204, -25205, -25206] {
        let (rig, send) = Rig::with(|world, window| world.add(window, "AXButton", "Send"));
        rig.mac.world().parts[send].on_press = Some(Arc::new(move |_| Err(AxError(code))));
        assert!(matches!(rig.click("Send"), Performed::Unknown(_)), "{code}");
        assert!(rig.log() == ["AXPress Send"] && rig.mac.world().events.is_empty());
    }
}

#[test]
fn a_press_whose_reply_waits_on_the_dialog_that_it_opened_was_sent() {
    let (rig, button) = Rig::with(|world, window| world.add(window, "AXButton", "Print…"));
    rig.mac.world().parts[button].on_press = Some(Arc::new(|world| {
        world.window(world.apps[&EDITOR], "Print");
        Err(AxError::CANNOT_COMPLETE)
    }));
    assert_eq!(rig.click("Print…"), Performed::Sent);
}

#[test]
fn nothing_is_sent_to_what_has_gone_or_does_not_answer() {
    type Change = fn(&mut World, Id);
    let changes: [(Change, &str); 3] = [
        (World::remove, "has closed"),
        (|world, _| world.suspended.push(EDITOR), "not responding"),
        (|world, _| world.granted.0 = false, "Privacy & Security"),
    ];
    for (change, words) in changes {
        let rig = Rig::new();
        let seen = rig.look();
        change(&mut rig.mac.world(), rig.window);
        assert_refused(rig.send_to(&seen, keys("cmd+q")), words);
    }
}

#[test]
fn a_menu_that_fills_only_as_it_opens_is_opened_and_a_wrong_title_closes_it() {
    let (rig, ()) = Rig::with(|world, window| {
        let bar = world.get(world.app_of(window), "AXMenuBar").element().unwrap();
        let lazy = world.menu(bar, "Share");
        world.on_press(world.get(lazy, "AXParent").element().unwrap(), move |world| {
            world.number(world.get(lazy, "AXParent").element().unwrap(), "AXSelected", 1);
            world.place(lazy, rect(0, 24, 200, 300));
            world.command(lazy, "Notes", "", |_| {});
        });
    });
    assert_eq!(rig.send(menu(&["edit", "select all"])), Performed::Sent);
    assert_eq!(rig.send(menu(&["Share", "Notes"])), Performed::Sent);
    assert_refused(rig.send(menu(&["File", "Print"])), r#"It has: "New", "Close", "Quit"."#);
    assert_refused(rig.send(menu(&["File", "Quit", "Now"])), "is a command");
    let pressed = [
        "AXPress Select All",
        "AXPress Share",
        "AXPress Notes",
        "AXPress File",
        "AXCancel",
        "AXPress File",
        "AXCancel",
    ];
    assert_eq!(rig.log(), pressed);
}

#[test]
fn a_select_and_a_slider_take_only_the_values_that_they_have() {
    let (rig, slider) = Rig::with(|world, window| {
        let select = world.add(window, "AXPopUpButton", "Format");
        world.on_press(select, move |world| {
            let menu = world.add(select, "AXMenu", "");
            world.place(menu, rect(0, 0, 100, 100));
            world.command(menu, "PDF", "", move |world| world.remove(menu));
        });
        let slider = world.add(window, "AXSlider", "Size");
        world.number(slider, "AXMinValue", 0);
        world.number(slider, "AXMaxValue", 10)
    });
    let set =
        |label, value: &str| rig.send(Gesture::SetValue { target: rig.element(label), value: value.into() });
    assert_eq!(set("Format", "pdf"), Performed::Sent);
    assert_eq!(
        set("Format", "Word"),
        Performed::NoOption { wanted: "Word".into(), options: vec!["PDF".into()] }
    );
    assert_eq!(rig.log(), ["AXPress Format", "AXPress PDF", "AXPress Format", "AXCancel"]);
    assert_refused(set("Size", "11"), "from 0 to 10");
    assert_eq!(set("Size", "2,5"), Performed::Sent);
    assert_eq!(rig.mac.world().get(slider, "AXValue"), Value::Number(2.5));
}

#[test]
fn only_the_persons_own_presses_of_escape_count() {
    let (rig, heard) = (Rig::new(), Arc::new(AtomicU32::new(0)));
    let counter = Arc::clone(&heard);
    rig.desktop
        .watch_escape(Box::new(move || _ = counter.fetch_add(1, Ordering::SeqCst)), Stop::new())
        .unwrap();
    assert_eq!(rig.send(keys("esc")), Performed::Sent);
    for (code, repeated) in [(0x35, false), (0x35, true), (0x24, false)] {
        rig.mac.world().key_watcher.as_ref().unwrap()(KeyPress { code, repeated, ours: false });
    }
    assert_eq!(heard.load(Ordering::SeqCst), 1);
}

#[test]
fn a_watch_for_escape_that_would_stay_deaf_is_refused() {
    let (rig, ()) = Rig::with(|world, _| world.granted = (false, true));
    let watch = || rig.desktop.watch_escape(Box::new(|| {}), Stop::new());
    assert!(watch().unwrap_err().0.en.contains("Accessibility"));
    rig.mac.world().granted.0 = true;
    assert!(watch().is_ok() && rig.mac.world().key_watcher.is_some());
}

#[test]
fn a_web_engine_is_launched_with_its_tree_on_and_a_failed_launch_is_reported() {
    let (mac, disk, stop) = (Mac::new(), Disk::new(), Stop::new());
    disk.app("Applications/Chat.app", "org.chat", "");
    disk.write("Applications/Chat.app/Contents/Frameworks/Electron Framework.framework/x", "");
    let desktop = over(MacDesktop::on(mac.clone(), Lang::En).installed_in(disk.places()));
    let app = desktop.catalogue().app("org.chat", Lang::En).unwrap();
    assert_eq!(desktop.perform(&DesktopAction::Open(app.clone()), &stop), Performed::Sent);
    assert_eq!(mac.world().log, ["open Chat.app --force-renderer-accessibility"]);
    assert!(
        desktop
            .look(&look_at(Subject::Opened(app.clone())), &stop)
            .unwrap_err()
            .0
            .en
            .contains("It is damaged.")
    );
    std::fs::remove_dir_all(disk.path("Applications")).unwrap();
    assert_refused(desktop.perform(&DesktopAction::Open(app), &stop), "no longer installed");
}

#[test]
fn a_dashed_list_is_read_back_whole_once_the_editor_has_made_a_list_of_it() {
    use ploy_runtime::screen::readback::{Typing, read_back};

    let (rig, text) = (Rig::new(), "- milk\n- eggs");
    rig.mac.world().make_lists_in(rig.text);
    let before = rig.look();
    assert_eq!(rig.write(text), Performed::Sent);
    assert_eq!(rig.written(), "\t⁃\tmilk\n\t⁃\teggs");
    let read = read_back(&Typing { text, target: before.focused(), replace: false }, &before, &rig.look());
    assert!(read.is_whole() && read.arrived().count() == 2, "{read:?}");
}
