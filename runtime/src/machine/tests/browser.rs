//! The person's own browser.

use super::rig::Rig;
use super::screens::*;
use crate::gate::Risk;
use crate::screen::samples::element;
use crate::screen::{Element, Flags, Role, WindowKind};

fn entering(request: &str, address: &str) -> Option<Risk> {
    let typed = risk(Rig::asked(request, address_bar("")).tries(&typing(address)));
    // However the text got there, going to it is judged alike.
    assert_eq!(risk(Rig::asked(request, address_bar(address)).tries(&keys("return"))), typed, "{address}");
    typed
}

#[test]
fn only_a_web_address_or_a_search_goes_in_the_address_bar_unasked() {
    for address in [
        "javascript:document.forms[0].submit()",
        " JavaScript: alert(1)",
        "java\u{200b}script:1",
        "data:text/html,<b>",
        "view-source:https://example.com",
        "file:///etc/hosts",
        "/etc/hosts",
        "chrome://settings/passwords",
        "about:config",
        "mailto:x",
        "tel:112",
    ] {
        assert_eq!(entering("Browse", address), Some(Risk::Browser), "{address}");
    }
    for address in [
        "example.com",
        "https://example.com/a?b=c",
        "example.com:8080/x",
        "site:example.com cats",
        "recipe: soup",
        "a/b testing",
    ] {
        assert_eq!(entering("Browse", address), None, "{address}");
    }
}

#[test]
fn a_private_address_needs_naming() {
    for address in
        ["192.168.1.1", "localhost:631/admin", "http://printer.lan", "router/", "nas:5000", "[::1]:80"]
    {
        assert_eq!(entering("Browse", address), Some(Risk::PrivateAddress), "{address}");
    }
    assert_eq!(entering("Open 192.168.1.1 in Chromium", "192.168.1.1/status"), None);

    let mut page = browser("https://example.com/", "Links");
    let link = element(Role::Link, "More").flagged(Flags::IN_PAGE).handled(9);
    page.elements.push(Element { url: Some("http://192.168.1.1/reboot".into()), ..link });
    assert_eq!(risk(Rig::asked("Browse", page).tries(&click(5))), Some(Risk::PrivateAddress));
}

#[test]
fn an_address_typed_in_parts_is_judged_whole() {
    assert_eq!(
        risk(Rig::asked("Browse", address_bar("java")).tries(&typing("script:go()"))),
        Some(Risk::Browser)
    );
    let mut suggested = address_bar("javascript:go()");
    suggested.elements.push(element(Role::Item, "javascript:go()").handled(9));
    assert_eq!(risk(Rig::asked("Browse", suggested).tries(&click(5))), Some(Risk::Browser));
}

#[test]
fn the_return_after_an_approved_address_needs_no_second_card() {
    let mut rig = Rig::asked("Browse", address_bar(""));
    assert!(rig.does(&typing("chrome://version")).is_some());
    rig.screen = address_bar("chrome://version");
    assert_eq!(rig.tries(&keys("return")), None);
}

#[test]
fn the_developer_tools_and_the_settings_ask() {
    let page = || browser("https://example.com/", "Hello");
    let opening = ["f12", "ctrl+shift+j", "ctrl+shift+i", "ctrl+u"].map(keys);
    for call in opening.into_iter().chain([menu(&["More tools", "Developer tools"])]) {
        assert_eq!(risk(Rig::asked("Browse", page()).tries(&call)), Some(Risk::Browser), "{call}");
    }
    let mut console = page();
    console.elements[2].flags |= Flags::IN_DEVTOOLS;
    assert_eq!(risk(Rig::asked("Browse", console).tries(&typing("go()"))), Some(Risk::Browser));
    let settings = browser("chrome://password-manager/passwords", "Passwords");
    assert_eq!(risk(Rig::asked("Browse", settings).tries(&click(3))), Some(Risk::Browser));
    assert_eq!(Rig::asked("Browse", browser("chrome://new-tab-page/", "Hi")).tries(&click(3)), None);
    assert_eq!(Rig::asked("Write", editor("a.txt", "")).tries(&keys("ctrl+u")), None);
}

#[test]
fn choosing_a_file_for_a_page_asks() {
    let mut chooser = dialog(&browser("https://example.com/", "Upload"), "Files", &["Open", "Cancel"]);
    chooser.window.as_mut().unwrap().kind = WindowKind::OpenFile;
    for (call, asks) in [(click(2), true), (keys("return"), true), (click(3), false)] {
        assert_eq!(Rig::asked("Browse", chooser.clone()).tries(&call).is_some(), asks, "{call}");
    }
}
