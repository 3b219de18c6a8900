//! The focus, the shortcuts, the menu of a right click and the window itself.

use ploy_testkit::*;

use super::clipboard;

#[test]
fn typing_reaches_the_box_after_the_settings_close() {
    let desktop = Desktop::start();
    let app = App::open(&Ploy::on(&desktop));
    App::activate(&desktop);
    for (opener, typed) in [("keys", "a"), ("button", "aa")] {
        app.click("#request");
        if opener == "keys" {
            app.press("Ctrl+/")
        } else {
            app.click("#open-settings")
        }
        app.see("kbd :: Ctrl+N");
        app.click("#section-privacy");
        app.click("#section h3");
        app.click("#section-keys");
        desktop.output("xdotool", &["key", "Escape"]);
        app.see_no("dialog");
        desktop.output("xdotool", &["type", "a"]);
        app.see_typed(typed);
    }
    app.finish();
}

#[test]
fn the_search_is_reached_in_a_narrow_window_and_left_by_down_or_enter() {
    let desktop = Desktop::start();
    let model = Model::script([say("One."), say("Two.")]);
    let app = App::with_model(&Ploy::on(&desktop), &model);
    for request in ["apples", "pears"] {
        app.ask(request);
        app.see(".edit");
        app.click("#new");
        app.see(".welcome");
    }
    app.resize(720, 560);
    app.click("#toggle-side");
    app.see_no("#search");
    app.press("Ctrl+f");
    app.fill("#search:focus", "app");
    app.see_no(".opener :: pears");
    app.press("ArrowDown");
    app.see(".opener:focus :: apples");
    app.press("ArrowUp");
    app.see("#search:focus");
    app.press("Enter");
    app.see("h1 :: apples");
    app.finish();
}

#[test]
fn a_right_click_opens_ploys_own_menu_which_copies_and_pastes() {
    let desktop = Desktop::start();
    let model = Model::script([say("See [the page](https://example.com/a).")]);
    let app = App::with_model(&Ploy::on(&desktop), &model);
    App::activate(&desktop);
    app.eval(
        "addEventListener('contextmenu', (event) => (globalThis.wasChromiums ||= !event.defaultPrevented))",
    );
    app.ask("hello");
    app.see(".edit");
    app.right_click(".answer a");
    app.click(".menu button :: Copy the link");
    wait_until("the link to be copied", || clipboard(&desktop) == "https://example.com/a");

    app.right_click("#request");
    app.see(".menu");
    assert_eq!(app.texts(".menu button"), ["Paste", "Select all"]);
    app.press("ArrowDown");
    app.press("Enter");
    app.see_typed("https://example.com/a");
    assert_eq!(app.eval("wasChromiums"), false);
    assert_eq!(app.eval("document.documentElement.translate"), false);
    assert_eq!(app.finish(), ["answered"]);
}

#[test]
fn the_window_opens_at_the_size_that_it_was_left() {
    let desktop = Desktop::start();
    let ploy = Ploy::on(&desktop);
    let mut app = App::open(&ploy);
    desktop.output("xdotool", &["windowsize", "--sync", &App::activate(&desktop), "801", "603"]);
    app.until("outerWidth < 900");
    let size = app.eval("new Promise(requestAnimationFrame).then(() => ask('refresh')).then(() => `${innerWidth} ${innerHeight}`)");
    app.close_window(&desktop);
    app.await_exit();
    App::open(&ploy).until(&format!("`${{innerWidth}} ${{innerHeight}}` === {size}"));
}
