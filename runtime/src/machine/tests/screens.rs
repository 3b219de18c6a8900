//! Everyday windows, and the calls that work them.

use serde_json::json;

use crate::apps::App;
use crate::gate::{Concern, Risk};
use crate::screen::samples::{element, screen};
use crate::screen::{Element, Flags, Observation, Role, WindowKind};

pub fn window(id: &str, name: &str, title: &str, elements: Vec<Element>) -> Observation {
    let mut screen = screen(elements);
    screen.app.app = App { id: id.into(), name: name.into(), ..App::default() };
    screen.window.as_mut().unwrap().title = title.into();
    screen
}

pub fn editor(file: &str, text: &str) -> Observation {
    let elements =
        vec![element(Role::Textarea, "").valued(text).flagged(Flags::FOCUSED), element(Role::Menu, "Search")];
    window("org.xfce.mousepad", "Mousepad", &format!("{file} - Mousepad"), elements)
}

/// Cells from A1, with the focus on the first.
pub fn sheet(rows: &[&[&str]]) -> Observation {
    let mut cells = Vec::new();
    for (row, values) in (0..).zip(rows) {
        for (column, value) in (0..).zip(*values) {
            let cell = element(Role::Cell, &format!("{}{}", char::from(b'A' + column as u8), row + 1));
            cells.push(Element { cell: Some((row, column)), ..cell.valued(value).flagged(Flags::IN_GRID) });
        }
    }
    cells[0].flags |= Flags::FOCUSED;
    window("libreoffice-calc", "LibreOffice Calc", "costs.ods - LibreOffice Calc", cells)
}

/// The address bar is the first element, the page the second and its field the third, which has the focus.
pub fn browser(url: &str, text: &str) -> Observation {
    let at = |it: Element| Element { url: Some(url.into()), ..it };
    let elements = vec![
        element(Role::Field, "Address and search bar").valued(url.split_once("://").unwrap().1),
        at(element(Role::Page, "Page")),
        at(element(Role::Field, "Comment").valued("").flagged(Flags::IN_PAGE | Flags::FOCUSED)),
        element(Role::Text, text).flagged(Flags::IN_PAGE),
    ];
    window("chromium", "Chromium", "Page - Chromium", elements)
}

/// The same with the focus in the address bar, which holds this.
pub fn address_bar(typed: &str) -> Observation {
    let mut screen = browser("https://news.example.org/today", "Headlines");
    screen.elements[2].flags -= Flags::FOCUSED;
    screen.elements[0] = screen.elements[0].clone().valued(typed).flagged(Flags::FOCUSED);
    screen
}

/// A dialog over a window. Its first button is the second element.
pub fn dialog(over: &Observation, question: &str, buttons: &[&str]) -> Observation {
    let parts =
        [element(Role::Text, question)].into_iter().chain(buttons.iter().map(|it| element(Role::Button, it)));
    let app = &over.app.app;
    let mut screen =
        window(&app.id, &app.name, "Question", parts.map(|it| it.flagged(Flags::IN_DIALOG)).collect());
    screen.window.as_mut().unwrap().kind = WindowKind::Dialog;
    screen
}

pub fn typing(text: &str) -> String {
    format!("type_text {}", json!({ "text": text }))
}

pub fn replacing(text: &str) -> String {
    format!("type_text {}", json!({ "text": text, "replace": true }))
}

pub fn keys(keys: &str) -> String {
    format!("press_keys {}", json!({ "keys": keys }))
}

pub fn menu(path: &[&str]) -> String {
    format!("choose_menu {}", json!({ "path": path }))
}

pub fn click(number: u32) -> String {
    format!("click {}", json!({ "element": number }))
}

pub fn search(phrase: &str) -> String {
    format!("web_search {}", json!({ "query": phrase }))
}

pub fn risk(concern: Option<Concern>) -> Option<Risk> {
    concern.map(|concern| concern.risk)
}

#[track_caller]
pub fn why(concern: Option<Concern>) -> String {
    concern.expect("it asks").why.0.en
}
