use ploy_runtime::screen::sheet::{Cell, CellQuery, CellRange, Obstacle, grid_of};

use super::*;

/// Each element as its role, its label and any value, without the menu bar.
fn lines(seen: &Observation) -> Vec<String> {
    let line = |it: &Element| {
        format!("{} {} {}", it.role.name(), it.label, it.text())
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    };
    seen.elements.iter().filter(|it| it.role != Role::Menu).map(line).collect()
}

#[test]
fn a_windows_controls_are_listed_in_ploys_terms() {
    let (rig, password) = Rig::with(|world, window| {
        let label = world.add_showing(window, "AXStaticText", "Name:");
        let name = world.add_showing(window, "AXTextField", "Ana\u{200e}");
        world.set(name, "AXTitleUIElement", Value::Element(label));
        let wrap = world.add(window, "AXCheckBox:AXSwitch", "Wrap");
        world.number(wrap, "AXValue", 1);
        let size = world.add(window, "AXSlider", "Size");
        world.number(size, "AXValue", 12);
        let arrow = world.add(size, "AXButton:AXIncrementArrow", "");
        world.text(arrow, "AXRoleDescription", "increment arrow");
        world.add(window, "AXRadioButton:AXTabButton", "General");
        let bar = world.add(window, "AXScrollBar", "");
        world.add(bar, "AXButton", "Page down");
        world.add(window, "AXButton:AXFullScreenButton", "");
        let password = world.add(window, "AXTextField:AXSecureTextField", "Key");
        world.text(password, "AXValue", "hunter2")
    });
    let seen = rig.look();
    assert_eq!(
        lines(&seen),
        [
            "textarea",
            "text Name:",
            "field Name Ana",
            "checkbox Wrap",
            "slider Size 12",
            "button increment arrow",
            "tab General",
            "password Key",
            "button Close the window",
            "button Full screen"
        ]
    );
    assert!(
        seen.visibility == Visibility::Described
            && seen.elements[0].is(Flags::FOCUSED)
            && rig.element("Wrap").is(Flags::CHECKED)
    );
    assert!(rig.desktop.read_text(rig.element("Key").handle, 0, 9, &rig.stop).is_err());
    assert!(!rig.mac.world().asked.contains(&(password, "AXValue".into())));
}

#[test]
fn a_sheet_comes_first_and_is_the_window_that_takes_input() {
    let rig = Rig::new();
    let before = rig.look();
    rig.mac.world().ask_to_save(rig.app);
    let seen = rig.look();
    assert_eq!(
        lines(&seen),
        ["text Do you want to keep this new document?", "button Delete", "button Save", "textarea"]
    );
    assert!(rig.element("Save").is(Flags::DEFAULT | Flags::IN_DIALOG | Flags::FOCUSED));
    assert_eq!(seen.window.unwrap().kind, WindowKind::Dialog);
    assert_refused(rig.send_to(&before, keys("return")), "in the way");
}

#[test]
fn open_and_save_panels_are_known_in_any_language() {
    for (identifier, kind) in [("open-panel", WindowKind::OpenFile), ("save-panel", WindowKind::SaveFile)] {
        let rig = Rig::new();
        let panel = rig.mac.world().window(rig.app, "開く");
        rig.mac.world().text(panel, "AXIdentifier", identifier);
        assert_eq!(rig.look().window.unwrap().kind, kind);
    }
}

#[test]
fn a_modal_dialog_wins_whichever_window_is_asked_for() {
    let rig = Rig::new();
    let alert = rig.mac.world().window(rig.app, "Alert");
    rig.mac.world().number(alert, "AXModal", 1);
    let titled = |title: &str| {
        rig.desktop.look(&Look { window: WhichWindow::Titled(title.into()), ..Rig::editor() }, &rig.stop)
    };
    assert_eq!(titled("untitled").unwrap().window.unwrap().title, "Alert");
    assert!(titled("other").unwrap_err().0.en.ends_with(r#""Alert", "Untitled"."#));
}

#[test]
fn what_cannot_be_seen_is_reported_as_what_it_is() {
    let visibility = |change: fn(&mut World, Id)| Rig::with(change).0.look().visibility;
    assert_eq!(
        visibility(|world, window| _ = world.number(window, "AXMinimized", 1)),
        Visibility::OutOfReach
    );
    let to_another_space = |world: &mut World, window| {
        world.list(world.app_of(window), "AXWindows").clear();
        world.surfaces.clear();
    };
    assert_eq!(visibility(to_another_space), Visibility::OutOfReach);
    assert_eq!(visibility(World::remove), Visibility::NoWindow);
    assert_eq!(visibility(|world, _| world.suspended.push(EDITOR)), Visibility::NotResponding);
    assert_eq!(visibility(|world, _| _ = world.processes.pop()), Visibility::NotRunning);
    let drawn = |world: &mut World, window| {
        let scroller = world.list(window, "AXChildren")[1];
        world.remove(scroller);
        world.add_showing(window, "AXStaticText", "Untitled");
    };
    assert_eq!(visibility(drawn), Visibility::Undescribed);
}

#[test]
fn one_element_that_fails_or_lies_spoils_nothing_else() {
    let (rig, ()) = Rig::with(|world, window| {
        let remote = world.add(window, "AXGroup", "");
        world.parts[remote].error = Some(AxError::CANNOT_COMPLETE);
        let odd = world.add(window, "AXButton", "Odd");
        world.set(odd, "AXPosition", Value::Pair(f64::NAN, f64::INFINITY));
        world.set(odd, "AXSize", Value::Text("large".into()));
        world.list(odd, "AXChildren").push(window);
    });
    assert_eq!((rig.look().visibility, rig.element("Odd").bounds), (Visibility::Described, None));
}

#[test]
fn a_huge_tree_is_cut_and_keeps_its_focus() {
    let (rig, ()) = Rig::with(|world, window| {
        let list = world.add(window, "AXGroup", "");
        (0..5_000).for_each(|number| _ = world.add(list, "AXButton", &format!("Button {number}")));
        let deep = (0..150).fold(window, |parent, _| world.add(parent, "AXGroup", ""));
        let field = world.add(deep, "AXTextField", "Deep");
        world.focus(field);
    });
    let seen = rig.look();
    assert!(seen.truncated && seen.elements.len() < 1_100);
    assert_eq!(seen.focused().unwrap().label, "Deep");
}

#[test]
fn a_spreadsheet_gives_its_visible_cells_and_its_selected_one_has_the_focus() {
    let (rig, ()) = Rig::with(|world, window| {
        let canvas = world.add(window, "AXLayoutArea", "");
        let table = world.add(canvas, "AXTable", "Table 1");
        let rows: Vec<Id> = (0..10_000).map(|_| world.add(table, "AXRow", "")).collect();
        for (column, value) in ["", "42", ""].into_iter().enumerate() {
            let cell = world.add_showing(rows[7], "AXCell", value);
            world.set(cell, "AXRowIndexRange", Value::Pair(7.0, 1.0));
            world.set(cell, "AXColumnIndexRange", Value::Pair(column as f64, 1.0));
            *world.list(table, "AXSelectedCells") = vec![cell];
        }
        *world.list(table, "AXVisibleRows") = vec![rows[7]];
        *world.list(table, "AXRows") = rows;
        world.focus(table);
    });
    let seen = rig.look();
    let cells: Vec<_> = seen
        .elements
        .iter()
        .filter(|it| it.is(Flags::IN_GRID))
        .map(|it| (it.cell.unwrap(), it.text()))
        .collect();
    assert_eq!(cells, [((7, 1), "42"), ((7, 2), ""), ((7, 0), "")]);
    assert_eq!(seen.focused().unwrap().cell, Some((7, 2)));
    assert!(rig.mac.world().asked.len() < 1_000);

    let query = CellQuery::new(&seen, grid_of(&seen).unwrap(), CellRange::parse("A7:C9").unwrap());
    let read = rig.desktop.read_cells(&query, &rig.stop).unwrap();
    assert_eq!(read.cells, [Cell { at: (7, 1).into(), shown: "42".into(), ..Cell::default() }]);
    assert_eq!((read.sheet.as_str(), read.obstacle), ("Table 1", Some(Obstacle::Undescribed)));
}

#[test]
fn a_file_in_a_list_is_a_cell_with_bounds_only_while_it_shows() {
    let (rig, ()) = Rig::with(|world, window| {
        let scroller = world.add(window, "AXScrollArea", "");
        world.place(scroller, rect(100, 200, 300, 100));
        for (name, y) in [("a.txt", 290), ("b.txt", 310)] {
            let row = world.add(scroller, "AXRow", "");
            world.number(row, "AXSelected", y == 290);
            let cell = world.add(row, "AXCell", "");
            world.place(cell, rect(100, y, 300, 20));
            world.add_showing(cell, "AXTextField", name);
        }
    });
    let [shown, hidden] = ["a.txt", "b.txt"].map(|name| rig.element(name));
    assert_eq!(
        (shown.role, shown.bounds, shown.flags),
        (Role::Cell, Some(rect(100, 290, 300, 10)), Flags::SELECTED)
    );
    assert_refused(
        rig.send(Gesture::Click {
            target: hidden,
            button: MouseButton::Left,
            count: 2,
            modifiers: Default::default(),
        }),
        "out of view",
    );
}

#[test]
fn text_is_counted_in_characters_and_a_long_one_is_read_around_the_caret() {
    let rig = Rig::new();
    rig.mac.world().text(rig.text, "AXValue", "🙂🙂abc");
    let read = |from, limit| {
        rig.desktop.read_text(rig.look().focused().unwrap().handle, from, limit, &rig.stop).unwrap()
    };
    assert_eq!(read(1, 3), Excerpt { text: "🙂ab".into(), start: 1, total: 5 });
    assert_eq!(read(9, 3).text, "");

    for filler in ["🙂".repeat(40_000), "x".repeat(300_000)] {
        rig.mac.world().text(rig.text, "AXValue", &format!("{filler}here{filler}"));
        rig.mac.world().set(
            rig.text,
            "AXSelectedTextRange",
            Value::Pair(filler.encode_utf16().count() as f64, 4.0),
        );
        assert!(rig.look().focused().unwrap().text().contains("here"));
        assert_eq!(read(filler.chars().count() as u32, 4).text, "here");
    }
}

#[test]
fn closed_menus_give_their_commands_and_shortcuts_but_not_recent_files() {
    let (rig, ()) = Rig::with(|world, window| {
        let bar = world.get(world.app_of(window), "AXMenuBar").element().unwrap();
        let go = world.menu(bar, "Go");
        let more = world.menu(go, "More");
        let up = world.command(more, "Up", "\u{f700}", |_| {});
        world.number(up, "AXMenuItemCmdVirtualKey", 0x7E);
        world.number(up, "AXMenuItemCmdModifiers", 8 + 4);
        let trash = world.command(go, "Empty Trash", "\u{8}", |_| {});
        world.number(trash, "AXMenuItemCmdModifiers", 1);
    });
    let seen = rig.desktop.look(&Look { menus: true, ..Rig::editor() }, &rig.stop).unwrap();
    let commands: Vec<_> =
        seen.menus.iter().map(|it| format!("{} {}", it.path.join(">"), it.shortcut.unwrap())).collect();
    assert_eq!(commands[0], "File>New super+n");
    assert_eq!(commands[5..], ["Go>More>Up ctrl+up", "Go>Empty Trash shift+super+backspace"]);
    assert!(seen.elements.iter().all(|it| it.role != Role::MenuItem));
    assert_eq!(rig.click("Go"), Performed::Sent);
    let open = rig.look().elements;
    assert_eq!(
        [0, 1].map(|index| (open[index].role, &*open[index].label)),
        [(Role::Menu, "More"), (Role::MenuItem, "Empty Trash")]
    );
}

#[test]
fn a_web_engines_tree_is_switched_on_once_and_off_again() {
    for (file, attribute) in [
        ("Electron Framework.framework/Electron Framework", "AXManualAccessibility"),
        ("Chrome Framework.framework/Resources/chrome_100_percent.pak", "AXEnhancedUserInterface"),
    ] {
        let disk = Disk::new();
        disk.write(&format!("Chat.app/Contents/Frameworks/{file}"), "");
        let (rig, ()) = Rig::with(|world, window| {
            world.processes[1].bundle = Some(disk.path("Chat.app"));
            world.on_press(world.app_of(window), move |world| {
                let page = world.add(window, "AXWebArea", "Chat");
                let shell = world.add(page, "AXTextField", "Input");
                world.text(shell, "AXDOMClassList", "xterm-helper-textarea");
            });
        });
        assert_eq!(rig.look().visibility, Visibility::Described);
        assert!(rig.element("Input").is(Flags::IN_PAGE) && rig.element("Input").role == Role::Terminal);
        drop(rig.desktop);
        assert_eq!(rig.mac.world().log, [format!("{attribute}=true"), format!("{attribute}=false")]);
    }
}

#[test]
fn ploy_and_the_terminal_that_it_runs_in_are_never_seen() {
    let hosts: [fn(&mut World); 3] = [
        |world| world.identity.ancestors = vec![31, 30],
        |world| world.identity.launched_in = Some("com.apple.Terminal".into()),
        |world| world.identity.bundle_id = Some("com.apple.Terminal".into()),
    ];
    for host in hosts {
        let (rig, ()) = Rig::with(|world, _| {
            let terminal = world.start(30, "com.apple.Terminal");
            world.window(terminal, "zsh");
            world.secure_input = true;
            host(world);
        });
        let seen = rig.desktop.look(&look_at(Subject::Front), &rig.stop).unwrap();
        assert_eq!((seen.app.pid, seen.in_front, seen.secure_input), (EDITOR, None, false));
        let named = look_at(Subject::Named { name: "Terminal".into(), installed: None });
        assert_eq!(rig.desktop.look(&named, &rig.stop).unwrap().visibility, Visibility::NotRunning);
    }
}

#[test]
fn a_picture_shows_only_the_app_and_needs_its_permission() {
    let (rig, ()) = Rig::with(|world, _| world.calculator());
    let area = rig.look().window.unwrap().bounds;
    assert_eq!(
        rig.desktop.capture(area).unwrap().map(|pixels| (pixels.width, pixels.height)),
        Some((1200, 800))
    );
    assert_eq!(rig.log(), [format!("capture [{EDITOR}]")]);
    rig.mac.world().may_capture = false;
    assert_eq!(rig.desktop.capture(area), Ok(None));
}

#[test]
fn a_page_tells_its_address_its_language_and_its_icons_and_an_inspector_is_marked() {
    let (rig, page) = Rig::with(|world, window| {
        world.text(world.app_of(window), "AXPreferredLanguage", "pt-PT");
        let inspector = world.add(window, "AXWebArea", "Web Inspector");
        world.text(inspector, "AXURL", "inspector-resource:///Main.html");
        world.add(inspector, "AXTextArea", "Console");
        let page = world.add(window, "AXWebArea", "Shop");
        world.text(page, "AXURL", "https://example.com/cart?session=1");
        world.add(page, "AXTextField", "Note");
        let button = world.add(page, "AXButton", "");
        world.text(button, "AXDOMClassList", "btn danger");
        let icon = world.add(button, "AXImage", "");
        world.text(icon, "AXURL", "https://example.com/trash.svg");
        page
    });
    assert_eq!(rig.element("Note").url.as_deref(), Some("https://example.com/cart"));
    assert!(rig.element("Console").is(Flags::IN_DEVTOOLS) && !rig.element("Note").is(Flags::IN_DEVTOOLS));
    assert!(rig.look().elements.iter().any(|it| it.clues == "trash.svg btn danger"));
    assert_eq!(rig.look().language, "pt-PT");
    rig.mac.world().text(page, "AXLanguage", "de");
    assert_eq!(rig.look().language, "de");
}

#[test]
fn the_focus_tells_how_much_is_selected() {
    let rig = Rig::new();
    rig.mac.world().text(rig.text, "AXValue", &"x".repeat(180_000));
    rig.mac.world().set(rig.text, "AXSelectedTextRange", Value::Pair(0.0, 180_000.0));
    assert_eq!(rig.look().focused().unwrap().selected, 180_000);

    let (rig, ()) = Rig::with(|world, window| {
        let canvas = world.add(window, "AXLayoutArea", "");
        let table = world.add(canvas, "AXTable", "");
        let cells = ["1", "2", "3"].map(|value| world.add_showing(table, "AXCell", value));
        *world.list(table, "AXSelectedCells") = cells.to_vec();
        world.focus(table);
    });
    assert_eq!(rig.look().focused().unwrap().selected, 3);
}

#[test]
fn a_password_that_its_app_is_told_to_show_stays_unread() {
    let (rig, key) = Rig::with(|world, window| world.add(window, "AXTextField:AXSecureTextField", "Key"));
    rig.look();
    rig.mac.world().text(key, "AXSubrole", "");
    rig.mac.world().text(key, "AXValue", "hunter2");
    assert_eq!((rig.element("Key").role, rig.element("Key").value), (Role::Password, None));
}

#[test]
fn the_text_of_a_generic_element_is_read() {
    let (rig, ()) = Rig::with(|world, window| {
        let holder = world.add(window, "AXGenericElement", "");
        let reading = world.add_showing(holder, "AXGenericElement", "18°");
        world.text(reading, "AXDescription", "Temperature");
    });
    assert_eq!(rig.element("Temperature").text(), "18°");
}
