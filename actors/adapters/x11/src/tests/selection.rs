use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use ploy_ports::platform::Offer;
use x11rb::CURRENT_TIME;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{Atom, AtomEnum, ConnectionExt as _, WindowClass};

use super::*;

#[test]
fn an_offer_waits_until_the_app_that_had_the_selection_has_asked_what_it_is() {
    let desktop = Desktop::start();
    let (app, screen) = x11rb::connect(Some(&desktop.env()["DISPLAY"])).unwrap();
    let (window, root) = (app.generate_id().unwrap(), app.setup().roots[screen].root);
    let primary = Atom::from(AtomEnum::PRIMARY);
    app.create_window(0, window, root, 0, 0, 1, 1, 0, WindowClass::INPUT_ONLY, 0, &Default::default())
        .unwrap();
    app.set_selection_owner(window, primary, CURRENT_TIME).unwrap();
    let targets = app.intern_atom(false, b"TARGETS").unwrap().reply().unwrap().atom;
    let (has_asked, until) = (AtomicBool::new(false), Stop::new());
    std::thread::scope(|scope| {
        scope.spawn(|| {
            while !matches!(app.wait_for_event().unwrap(), Event::SelectionClear(_)) {}
            std::thread::sleep(Duration::from_millis(200));
            has_asked.store(true, Ordering::SeqCst);
            app.convert_selection(window, primary, targets, primary, CURRENT_TIME).unwrap();
            app.flush().unwrap();
        });
        let offer = Offer { format: "text/plain", data: b"new".into(), until: until.clone() };
        display_of(&desktop).link().unwrap().offer_selection(window, offer).unwrap();
        assert!(has_asked.load(Ordering::SeqCst));
    });
    until.cancel();
}
