use ploy_runtime::action::Direction;
use ploy_runtime::screen::Point;

use super::*;
use crate::system::Event;

/// What was sent, without the pauses.
fn movements(rig: &Rig) -> Vec<Event> {
    let mut events = std::mem::take(&mut rig.mac.world().events);
    events.retain(|event| !matches!(event, Event::Pause(_)));
    events
}

#[test]
fn the_pointer_clicks_only_where_it_would_reach_the_app() {
    let point = Point { x: 300, y: 300 };
    let click_under = |pid, layer, takes_clicks: bool| {
        let (rig, ()) = Rig::with(|world, _| {
            world.surfaces.insert(0, Surface { number: 999, pid, layer, bounds: rect(0, 0, 1440, 900) });
            world.click_thief = takes_clicks.then_some(pid);
        });
        rig.send(Gesture::ClickAt { point, under: None });
        rig.mac.world().clicks()
    };
    assert_eq!(click_under(2, 20, false), [point]);
    assert_eq!([click_under(2, 20, true), click_under(2, 0, false), click_under(PLOY, 25, false)], [[]; 3]);
    assert_refused(
        Rig::new().send(Gesture::ClickAt { point: Point { x: 900, y: 300 }, under: None }),
        "off the screen",
    );
}

#[test]
fn a_drag_presses_travels_rests_and_only_then_lets_go() {
    let (rig, _) = Rig::with(|world, window| world.file_list(window, 20));
    assert_eq!(rig.drag("File 9.txt", "File 2.txt"), Performed::Sent);
    let (from, to) = (Point { x: 250, y: 370 }, Point { x: 250, y: 230 });
    let button =
        |down, at| Event::Button { button: MouseButton::Left, down, at, count: 1, held: Default::default() };
    let events = rig.mac.world().events.clone();
    assert!(matches!(events[..], [_, _, _, Event::Pause(_), .., Event::Pause(_), _]), "{events:?}");
    let events = movements(&rig);
    let [arrival, press, path @ .., release] = &events[..] else { panic!("{events:?}") };
    assert_eq!([arrival, press, release], [&Event::Move(from), &button(true, from), &button(false, to)]);
    assert!(path.len() > 2 && path.last() == Some(&Event::DragTo(to)));
    assert!(
        path.is_sorted_by(
            |one, next| matches!((one, next), (Event::DragTo(a), Event::DragTo(b)) if a.y > b.y)
        )
    );
}

#[test]
fn no_drag_starts_unless_both_its_ends_can_be_reached() {
    let (rig, _) = Rig::with(|world, window| world.file_list(window, 20));
    assert_refused(rig.drag("File 1.txt", "File 20.txt"), "out of view");
    let over_the_first_row = Surface { number: 999, pid: 2, layer: 0, bounds: rect(0, 200, 500, 20) };
    rig.mac.world().surfaces.insert(0, over_the_first_row);
    assert_refused(rig.drag("File 1.txt", "File 5.txt"), "under another app's window");
    assert_refused(rig.drag("File 5.txt", "File 1.txt"), "under another app's window");
    assert_eq!(movements(&rig), []);
}

#[test]
fn the_wheel_turns_in_small_steps_over_the_element_or_else_the_window() {
    let (rig, _) = Rig::with(|world, window| world.file_list(window, 20));
    let (on_row, on_window) = (Point { x: 250, y: 210 }, Point { x: 400, y: 300 });
    for (direction, label, at, vertical, horizontal) in [
        (Direction::Down, None, on_window, -5, 0),
        (Direction::Up, Some("File 1.txt"), on_row, 5, 0),
        (Direction::Left, Some("File 1.txt"), on_row, 0, 5),
        (Direction::Right, None, on_window, 0, -5),
    ] {
        let target = label.map(|label| rig.element(label));
        assert_eq!(rig.send(Gesture::Scroll { direction, target }), Performed::Sent);
        let turns = vec![Event::Wheel { at, vertical, horizontal }; 3];
        assert_eq!(movements(&rig), [vec![Event::Move(at)], turns].concat());
    }
}

#[test]
fn a_row_out_of_view_is_scrolled_to_from_either_side_and_then_clicked() {
    let (rig, (_, cells)) = Rig::with(|world, window| world.file_list(window, 100));
    for number in [60, 100, 17, 1] {
        assert_eq!(rig.click(&format!("File {number}.txt")), Performed::Sent);
        let world = rig.mac.world();
        let (_, top) = world.get(cells[number - 1], "AXPosition").pair().unwrap();
        assert_eq!(world.clicks().last(), Some(&Point { x: 250, y: top as i32 + 10 }));
        assert!((200.0..400.0).contains(&top), "{top}");
    }
}

#[test]
fn the_wheel_keeps_off_a_slider() {
    let over_the_middle = rect(300, 280, 200, 40);
    let (rig, _) = Rig::with(|world, window| {
        let slider = world.add(window, "AXSlider", "Size");
        world.place(slider, over_the_middle)
    });
    for target in [None, Some(rig.element("Size"))] {
        assert_eq!(rig.send(Gesture::Scroll { direction: Direction::Down, target }), Performed::Sent);
        assert!(
            matches!(movements(&rig)[..], [.., Event::Wheel { at, .. }] if !over_the_middle.contains(at))
        );
    }
}
