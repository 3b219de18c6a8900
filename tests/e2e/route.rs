//! `ploy route`.

use ploy_testkit::*;

#[test]
fn it_shows_the_mode_and_why_in_the_persons_language() {
    let ploy = Ploy::headless();
    assert_eq!(ploy.output(&["route", "vai chover amanhã?", "--json"]).json()["mode"], "search");
    assert_eq!(ploy.output(&["route", "hello"]).ok(), "Chat: it needs no app and no web page\n");
    let in_portuguese = ploy.env("PLOY_LANG", "pt").output(&["route", "open Paint"]).ok();
    assert_eq!(in_portuguese, "Computador: pede para abrir ou usar uma aplicação\n");
}

#[test]
fn an_installed_app_is_a_place_to_work() {
    let ploy = Ploy::headless();
    let mode = || ploy.output(&["route", "draw a cat in Zorblax", "--json"]).json()["mode"].clone();
    assert_eq!(mode(), "chat");
    let folder = ploy.folder().join(".local/share/applications");
    std::fs::create_dir_all(&folder).unwrap();
    let entry = "[Desktop Entry]\nType=Application\nName=Zorblax\nExec=true\n";
    std::fs::write(folder.join("zorblax.desktop"), entry).unwrap();
    assert_eq!(mode(), "computer");
}

#[test]
fn an_empty_request_is_wrong_usage() {
    for request in ["", " \r\n", "\u{feff}"] {
        assert!(Ploy::headless().output(&["route", request]).fails(2).contains("empty"));
    }
}
