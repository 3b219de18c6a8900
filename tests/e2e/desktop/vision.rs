//! The marked picture that a model with vision gets, and clicking on it.

use std::fs;
use std::process::Command;

use super::*;

const VISION: &[&str] = &["--mode", "computer", "--approvals", "autonomous", "--vision"];

/// The latest picture in a request, as ImageMagick reads it.
struct Picture {
    width: usize,
    height: usize,
    rgb: Vec<u8>,
}

impl Picture {
    fn of(request: &Request) -> Option<Self> {
        let parts = request.messages().iter().filter_map(|message| message["content"].as_array()).flatten();
        let url = parts.filter_map(|part| part["image_url"]["url"].as_str()).next_back()?;
        assert!(url.starts_with("data:image/png;base64,"));
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, url).unwrap();
        let read = |output: &[&str]| {
            Command::new("convert")
                .arg(format!("inline:{}", file.path().display()))
                .args(output)
                .output()
                .unwrap()
                .stdout
        };
        let width: usize = String::from_utf8(read(&["-format", "%w", "info:"])).unwrap().parse().unwrap();
        let rgb = read(&["-depth", "8", "rgb:-"]);
        Some(Self { width, height: rgb.len() / 3 / width, rgb })
    }

    /// Whether a pixel has the strong colour of a mark, in an app that is all greys.
    fn is_marked(&self, x: usize, y: usize) -> bool {
        let pixel = &self.rgb[3 * (y * self.width + x)..][..3];
        pixel.iter().max().unwrap() - pixel.iter().min().unwrap() > 100
    }
}

#[test]
fn the_picture_is_marked_and_a_click_on_it_lands_at_any_scale() {
    // The last window is larger than a picture may be.
    for (scale, screen, place) in [
        ("1", "1280x800x24", "0,500,300,-1,-1"),
        ("2", "1280x800x24", "0,500,200,-1,-1"),
        ("1", "2400x1000x24", "0,100,50,2200,900"),
    ] {
        let desktop = Desktop::start_with(&[("GDK_SCALE", scale), ("DESKTOP_SCREEN", screen)]);
        let app = Witness::open(&desktop, "Ledger");
        let window = app.window.to_string();
        let geometry = || desktop.output("xdotool", &["getwindowgeometry", &window]);
        let before = geometry();
        desktop.output("wmctrl", &["-ir", &window, "-e", place]);
        wait_until("the window to move", || geometry() != before);
        app.all_keys(&desktop);

        let click = then(|request| {
            let picture = Picture::of(request).expect("a picture");
            assert!(picture.width <= 1440, "{}", picture.width);
            // The outline of the button at the lower right, and nothing in its middle or above its label.
            let (x, y) = (picture.width * 5 / 6, picture.height * 9 / 10);
            assert!((picture.width - 4..picture.width).any(|x| picture.is_marked(x, y)));
            assert!((picture.height - 9..picture.height).any(|y| picture.is_marked(x, y)));
            assert!(!picture.is_marked(x, y));
            call("click_at", json!({ "x": x, "y": y }))
        });
        let model = Model::script([observe(), click, say("Done.")]);
        let ended = Ploy::on(&desktop).run(&model, "press the corner", VISION).finish();
        assert_eq!(ended.outcomes(), ["done", "done"], "{scale} {screen}");
        assert_eq!(app.await_count("click", 1), ["Corner"]);
    }
}

/// The picture that a look gives.
fn picture(ploy: &Ploy) -> Picture {
    let model = Model::script([observe(), say("Done.")]);
    ploy.run(&model, "look", VISION).finish();
    Picture::of(&model.last_request()).unwrap()
}

#[test]
fn the_marks_follow_a_gtk_4_window_that_was_moved() {
    let desktop = Desktop::start_with(&[("DESKTOP_SCREEN", "1280x1024x24")]);
    desktop.start_app("Calculator", "gnome-calculator", &[]);
    let marks_at = |x: &str, y: &str| {
        desktop.output("xdotool", &["getactivewindow", "windowmove", "--sync", x, y]);
        let picture = picture(&Ploy::on(&desktop));
        let keypad =
            (picture.height / 2..picture.height).flat_map(|y| (0..picture.width).map(move |x| (x, y)));
        keypad.filter(|&(x, y)| picture.is_marked(x, y)).collect::<Vec<_>>()
    };
    wait_until("the same marks in both places", || {
        let marks = marks_at("10", "10");
        marks.len() > 1_000 && marks == marks_at("500", "300")
    });
}

#[test]
fn the_window_that_hosts_ploy_is_left_out_of_the_picture() {
    let desktop = Desktop::start();
    Witness::open(&desktop, "Ledger");
    let host = Witness::open(&desktop, "Console").window.to_string();
    desktop.output("wmctrl", &["-ir", &host, "-b", "add,fullscreen"]);
    wait_until("it to cover all", || {
        desktop.output("xdotool", &["getwindowgeometry", &host]).contains("1280x800")
    });
    let picture = picture(&Ploy::on(&desktop).env("WINDOWID", host));
    let blank = picture.rgb.chunks(3).filter(|pixel| *pixel == [128; 3]).count();
    assert!(blank > picture.width * picture.height * 3 / 4);
}

#[test]
fn on_gnome_the_portal_asks_and_its_picture_has_no_other_window_and_leaves_no_file() {
    let desktop = Desktop::of_kind("gnome-shell");
    let app = Witness::open(&desktop, "Ledger");
    let is_blank =
        |it: &Picture| 2 * it.rgb.chunks(3).filter(|pixel| *pixel == [128; 3]).count() > it.width * it.height;
    let click = then(move |request| {
        let picture = Picture::of(request).expect("a picture");
        assert!(!is_blank(&picture));
        call("click_at", json!({ "x": picture.width * 5 / 6, "y": picture.height * 9 / 10 }))
    });
    let model = Model::script([observe(), observe(), click, say("Done.")]);
    Ploy::on(&desktop).run(&model, "press the corner", VISION).finish();
    assert_eq!(app.await_count("click", 1), ["Corner"]);

    let own = format!("--class={}", ploy_ports::WINDOW_CLASS);
    desktop.start_app(
        "Cover",
        "zenity",
        &["--text-info", "--title=Cover", "--width=1100", "--height=700", &own],
    );
    assert!(is_blank(&picture(&Ploy::on(&desktop))));
    assert_eq!(desktop.output("find", &[".", "-name", "Screenshot*"]), "");
}

#[test]
fn a_click_beyond_the_picture_presses_nothing() {
    let desktop = Desktop::start();
    let app = Witness::open(&desktop, "Ledger");
    let model =
        Model::script([observe(), call("click_at", json!({ "x": 5000, "y": 230 })), say("I couldn't.")]);
    let ended = Ploy::on(&desktop).run(&model, "press it", VISION).finish();
    assert_ne!(ended.outcomes()[1], "done");
    app.all_keys(&desktop);
    assert_eq!(app.seen("click"), [""; 0]);
}

#[test]
fn a_model_without_vision_gets_no_picture() {
    let desktop = Desktop::start();
    Witness::open(&desktop, "Ledger");
    let model = Model::script([observe(), say("Done.")]);
    assert_eq!(Ploy::on(&desktop).run(&model, "look", &VISION[..4]).finish().outcomes(), ["done"]);
    assert!(Picture::of(&model.last_request()).is_none());
}
