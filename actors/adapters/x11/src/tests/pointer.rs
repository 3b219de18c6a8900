use ploy_runtime::action::MouseButton;
use ploy_runtime::screen::{Point, Rect};
use ploy_testkit::{Keyboard, wait_until};

use super::*;

/// The middle of one of the three buttons.
fn button(client: Rect, index: i32) -> Point {
    Point { x: client.x + client.width * (2 * index + 1) / 6, y: client.y + client.height * 5 / 6 }
}

#[test]
fn a_click_reaches_its_window_or_nothing() {
    let scene = Scene::new();
    let client = scene.top_level().client;
    let click = |point| scene.display.click(scene.window, point, MouseButton::Left, 1, &scene.stop);
    let cover = Witness::open(&scene.desktop, "Cover");
    let (id, place) = (cover.window.to_string(), format!("10,{},{},-1,-1", client.x, client.y));
    scene.desktop.output("wmctrl", &["-ir", &id, "-e", &place]);
    scene.desktop.output("wmctrl", &["-ir", &id, "-b", "add,above"]);
    wait_until("the cover to stay on top", || {
        scene.desktop.output("xprop", &["-id", &id, "_NET_WM_STATE"]).contains("ABOVE")
    });
    assert_not_sent(click(button(client, 2)), "covers");
    assert_not_sent(click(Point { x: client.x + client.width - 8, y: client.y - 8 }), "outside");
    assert_not_sent(click(Point { x: i32::MAX, y: -1 }), "outside");

    scene.desktop.output("wmctrl", &["-ir", &id, "-b", "remove,above"]);
    assert_eq!(click(button(client, 2)), Performed::Sent);
    assert_eq!(scene.app.await_count("click", 1), ["Corner"]);
    assert_eq!(cover.seen("click"), [""; 0]);
}

#[test]
fn two_clicks_are_not_a_double_click() {
    let scene = Scene::new();
    let client = scene.top_level().client;
    for (index, count) in [(2, 1), (2, 1), (1, 2)] {
        let point = button(client, index);
        assert_eq!(
            scene.display.click(scene.window, point, MouseButton::Left, count, &scene.stop),
            Performed::Sent
        );
    }
    scene.app.await_count("click", 4);
    assert_eq!(scene.app.seen("double"), ["Tray"]);
}

fn drag_card(scene: &Scene, stop: &Stop) -> Performed {
    let client = scene.top_level().client;
    scene.display.drag(scene.window, button(client, 0), button(client, 1), stop)
}

/// Stops a drag once it has begun, and waits until the app has ended it.
fn stop_a_drag(scene: &Scene) -> Performed {
    let stop = Stop::new();
    let (app, stopper) = (scene.app.clone(), stop.clone());
    let stopping = std::thread::spawn(move || {
        app.await_count("drag", 1);
        stopper.cancel();
    });
    let performed = drag_card(scene, &stop);
    stopping.join().unwrap();
    scene.app.await_count("drag", 2);
    performed
}

#[test]
fn a_click_is_not_lost_to_the_picture_of_a_stopped_drag() {
    let scene = Scene::new();
    let card = button(scene.top_level().client, 0);
    stop_a_drag(&scene);
    assert_eq!(scene.display.click_button(scene.window, card, &scene.stop), Performed::Sent);
    assert_eq!(scene.app.await_count("click", 1), ["Card"]);
}

#[test]
fn a_stopped_drag_drops_nothing_and_lets_go() {
    let scene = Scene::new();
    let performed = stop_a_drag(&scene);
    assert!(!Keyboard::of(&scene.desktop).anything_is_held());
    // On a busy machine the stop may come too late, and then the drop must be reported.
    let dropped = usize::from(performed == Performed::Sent);
    assert_eq!(scene.app.seen("drop").len(), dropped, "{performed:?}");
    assert_eq!(drag_card(&scene, &scene.stop), Performed::Sent);
    assert_eq!(scene.app.await_count("drop", dropped + 1)[dropped], "Card");
}
