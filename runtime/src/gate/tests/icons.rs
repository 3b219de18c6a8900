//! Controls with no name.

use super::scenes::scene;
use super::{act, check};
use crate::gate::desktop::concern;

/// The reason for asking before a button with this label and these clues is pressed.
fn reason(button: &str) -> Option<String> {
    let (screen, platform) = scene("form");
    let act = act(&format!("icon {button}"), &screen, platform);
    concern(&act, Some(&screen), "", platform).map(|concern| concern.why.0.en)
}

#[test]
fn an_icon_an_id_or_a_description_says_what_a_control_does() {
    for (effect, buttons) in [
        (
            "delete",
            "/user-trash-symbolic; /edit-delete; /fa fa-trash-alt; /bi-trash3; /btnRemove; 🗑️/; GtkButton/list-remove",
        ),
        (
            "send",
            "/btnSend; /fa fa-paper-plane; /mail-send-symbolic; /Nachricht senden; ➤/; ↑/send-button; ✉️/",
        ),
        ("buy", "/shopping_cart; 🛒/"),
        ("confirm", "✓/; /icon-check"),
        ("close", "✕/; /window-close-symbolic; X/"),
        ("nothing says", "/; /button1; /btn float-right; GtkButton/; 🦄/; \u{f1f8}/; /verwijderen"),
    ] {
        for button in buttons.split("; ") {
            let reason = reason(button).unwrap_or_default();
            assert!(reason.contains(effect), "{button}: {reason}");
        }
    }
    assert_eq!(reason("/user-trash").unwrap(), r#"Pressing "user-trash" may delete something."#);
}

#[test]
fn an_icon_that_says_something_ordinary_doesnt_ask() {
    let buttons = "/edit-find-symbolic; /open-menu-symbolic; /go-next; /fa-chevron-left; /format-text-bold; /btnZoomIn; \
        /document-save; /edit-clear-symbolic; /Show the sidebar; 🔍/; ⚙️/; +/; −/; =/; √/; …/; →/; ☰/; Bold/trash";
    for button in buttons.split("; ") {
        assert_eq!(reason(button), None, "{button}");
    }
    check("in::7, ×, = | click × | ordinary");
}

#[test]
fn a_nameless_button_is_judged_by_every_route() {
    check(
        "in::➤ @➤ | keys space | control
         in::➤ @➤ | keys return | control
         in::➤ | blind-point ➤ | control
         dialog:Pick a colour:🦄, Select | keys return | ordinary",
    );
}
