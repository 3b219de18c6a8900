//! An observation as the numbered list that a model reads.

use super::listing::{self, Entry, Fold, Listing};
pub use super::listing::{PAGE, Selection, holds};
use super::{Element, Excerpt, Flags, Observation, Role, UNCOUNTED, Visibility, WindowKind};
use crate::text::Text;
use crate::words::{clip, quote};
use crate::{marking, text};

const MAX_LABEL_CHARS: usize = 200;
const MAX_CLUES_CHARS: usize = 80;
const MAX_VALUE_CHARS: usize = 200;
const MAX_FOCUSED_VALUE_CHARS: usize = 1_000;

const STATES: [(Flags, &str); 10] = [
    (Flags::FOCUSED, "focused"),
    (Flags::DISABLED, "disabled"),
    (Flags::CHECKED, "checked"),
    (Flags::SELECTED, "selected"),
    (Flags::EXPANDED, "expanded"),
    (Flags::COLLAPSED, "collapsed"),
    (Flags::READ_ONLY, "read-only"),
    (Flags::TAKES_FILE, "takes a file"),
    (Flags::DEFAULT, "default"),
    (Flags::PARTIAL, "more out of view"),
];

/// An element's role and label, as in `button "Send"`.
pub fn name(element: &Element) -> String {
    format!("{} {}", element.role.name(), quote(&clip(&element.label, MAX_LABEL_CHARS)))
}

/// One line of a list. `among` decides whether its row must be named to tell it from others.
pub fn line(number: usize, element: &Element, among: &[Element]) -> String {
    let mut line = format!("[{number}] {}", name(element));
    let mut remarks: Vec<String> =
        STATES.iter().filter(|(flag, _)| element.is(*flag)).map(|(_, word)| (*word).to_owned()).collect();
    if let Some(value) = element.value.as_ref().filter(|_| element.role != Role::Password) {
        let limit = if element.is(Flags::FOCUSED) { MAX_FOCUSED_VALUE_CHARS } else { MAX_VALUE_CHARS };
        let lead = if value.start > 0 { "…" } else { "" };
        line += &format!(" = {}", quote(&format!("{lead}{}", clip(&value.text, limit))));
        if value.total as usize > limit {
            remarks.push(format!("cut from {} characters", value.total));
        }
    } else if element.label.chars().count() > MAX_LABEL_CHARS {
        remarks.push("cut".to_owned());
    }
    let unit = if element.is(Flags::IN_GRID) { "cells" } else { "characters" };
    match element.selected {
        0 => {}
        UNCOUNTED => remarks.push(format!("more {unit} selected than show")),
        count => remarks.push(format!("{count} {unit} selected")),
    }
    if !element.clues.is_empty() {
        remarks.push(format!("marked {}", quote(&clip(&element.clues, MAX_CLUES_CHARS))));
    }
    let twins = || among.iter().filter(|other| other.role == element.role && other.label == element.label);
    if !element.group.is_empty() && twins().nth(1).is_some() {
        remarks.push(format!("in {}", quote(&clip(&element.group, 80))));
    }
    // A field's address is its page's, which is listed once.
    let is_input = matches!(
        element.role,
        Role::Field | Role::Textarea | Role::Password | Role::Select | Role::Slider | Role::Terminal
    );
    if let Some(url) = element.url.as_ref().filter(|_| !is_input) {
        line += &format!(
            " -> {}",
            clip(&url.replace(|it: char| it.is_whitespace() || it.is_control(), "%20"), 2_000)
        );
    }
    if !remarks.is_empty() {
        line += &format!(" ({})", remarks.join(", "));
    }
    line
}

pub fn render(screen: &Observation, selection: Selection) -> String {
    let Listing { entries, rest, folded, has_match } = listing::choose(screen, selection);
    let mut lines = heading(screen);
    lines.extend(entries.iter().map(|entry| entry_line(entry, &screen.elements)));
    let mut parts = vec![marking::wrap(&lines.join("\n"))];
    parts.extend(hindrance(screen.visibility).map(|why| why.en));
    if let Some(next) = rest.iter().min() {
        let more = rest.len();
        parts.push(format!("There are {more} more elements: call observe with from={next}, or with find."));
    } else if !has_match && folded.is_empty() && !screen.elements.is_empty() {
        parts.push(format!("No element matches, of the {} in this window.", screen.elements.len()));
    }
    parts.extend(left_out(&folded));
    if screen.has_undescribed_part && !screen.modal && screen.visibility == Visibility::Described {
        parts.push(
            "A large part of the window doesn't describe what it shows, so none of that is listed. \
             Another view of it may, such as a list in place of icons: see the app's menus."
                .to_owned(),
        );
    }
    if screen.truncated {
        parts.push(
            "The window holds more than Ploy reads at once: use find, or scroll to reach the rest."
                .to_owned(),
        );
    }
    parts.join("\n")
}

/// A row's other cells stand as the value of its first.
fn entry_line(entry: &Entry, among: &[Element]) -> String {
    let row = entry
        .rest_of_row()
        .map(|texts| Element { value: Some(Excerpt::whole(texts)), ..entry.element.clone() });
    line(entry.number as usize, row.as_ref().unwrap_or(entry.element), among)
}

fn left_out(folded: &[(u32, Fold)]) -> Option<String> {
    let first = folded.iter().map(|(number, _)| number).min()?;
    let kinds = [
        (Fold::BehindDialog, "elements behind the dialog"),
        (Fold::Toolbar, "toolbar controls (see find_command)"),
        (Fold::EmptyCell, "empty cells"),
    ];
    let counted = kinds.iter().filter_map(|(kind, words)| {
        let count = folded.iter().filter(|(_, why)| why == kind).count();
        (count > 0).then(|| format!("{count} {words}"))
    });
    Some(format!(
        "Left out: {}. To list them, observe with find or from={first}.",
        counted.collect::<Vec<_>>().join(", ")
    ))
}

fn heading(screen: &Observation) -> Vec<String> {
    let title = |title: &String| quote(&clip(title, MAX_LABEL_CHARS));
    let mut lines = vec![format!("App: {}", title(&screen.app.app.name))];
    if let Some(window) = &screen.window {
        let kind = if window.kind == WindowKind::Main { "Window" } else { "Dialog" };
        lines.push(format!("{kind}: {}", title(&window.title)));
    }
    if !screen.other_windows.is_empty() {
        let titles: Vec<_> = screen.other_windows.iter().take(30).map(title).collect();
        lines.push(format!("Other windows: {}", titles.join(", ")));
    }
    lines.extend(screen.focused().and_then(|it| Some(it.caret.as_ref()?.line(it.selected))));
    lines.extend(screen.in_front.iter().map(|other| format!("In front: {}", title(&other.app.name))));
    lines
}

/// What keeps Ploy from seeing the app, and what to do about it.
pub fn hindrance(visibility: Visibility) -> Option<Text> {
    Some(match visibility {
        Visibility::Described => return None,
        Visibility::Undescribed => text!(
            "This app doesn't describe itself, so the list is poor. Use the screenshot, menus and shortcuts.",
            "Esta aplicação não se descreve, por isso a lista é pobre. Restam a imagem, os menus e os atalhos."
        ),
        Visibility::PagesHidden => text!(
            "This app hides its pages. It must be closed by hand, and reopened through Ploy.",
            "Esta aplicação esconde as suas páginas. Tem de ser fechada e reaberta através do Ploy."
        ),
        Visibility::OutOfReach => text!(
            "The window exists but is out of reach: minimised, or on another desktop. It must be brought back by hand.",
            "A janela existe, mas está fora de alcance: minimizada ou noutra área de trabalho. É preciso trazê-la."
        ),
        Visibility::NoWindow => text!(
            "There is no window. One must be opened first, with open_app or by hand.",
            "Não há nenhuma janela. É preciso abrir uma."
        ),
        Visibility::NotResponding => {
            text!(
                "The app is not responding. Wait, or have it restarted by hand.",
                "A aplicação não responde."
            )
        }
        Visibility::NotRunning => text!("The app is not running.", "A aplicação não está aberta."),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::screen::samples::{element, screen};

    fn numbers(list: &str) -> Vec<usize> {
        list.lines().filter_map(|line| line.strip_prefix('[')?.split_once(']')?.0.parse().ok()).collect()
    }

    fn long_screen() -> Observation {
        let mut elements: Vec<_> = (1..=500).map(|n| element(Role::Button, &format!("Botão {n}"))).collect();
        elements[399].flags = Flags::FOCUSED;
        screen(elements)
    }

    #[test]
    fn an_element_is_one_line() {
        let field = element(Role::Field, "Subject").valued("Lunch\n[9] button \"x\"").flagged(Flags::FOCUSED);
        assert_eq!(line(3, &field, &[]), r#"[3] field "Subject" = "Lunch\n[9] button \"x\"" (focused)"#);
        assert_eq!(line(1, &element(Role::Password, "PIN").valued("1234"), &[]), r#"[1] password "PIN""#);
    }

    #[test]
    fn a_line_tells_of_clues_and_a_selection_but_not_of_a_fields_address() {
        let icon = Element { clues: "icon-trash".into(), ..element(Role::Button, "") };
        assert_eq!(line(1, &icon, &[]), r#"[1] button "" (marked "icon-trash")"#);
        let url = Some("https://example.com/".to_owned());
        let field = Element { url, selected: 2, ..element(Role::Field, "To").valued("Ana") };
        assert_eq!(line(2, &field, &[]), r#"[2] field "To" = "Ana" (2 characters selected)"#);
    }

    #[test]
    fn pages_cover_a_long_window_and_each_holds_the_focus() {
        let screen = long_screen();
        let first = render(&screen, Selection::default());
        assert_eq!(numbers(&first), (1..220).chain([400]).collect::<Vec<_>>());
        assert!(first.contains("from=220"), "{first}");
        let second = render(&screen, Selection { from: Some(220), find: None });
        assert_eq!(numbers(&second), (220..440).collect::<Vec<_>>());
    }

    fn cell(label: &str, row: u32, column: u32) -> Element {
        Element { cell: Some((row, column)), ..element(Role::Cell, label) }
    }

    fn sheet() -> Observation {
        let mut elements = vec![element(Role::Menu, "File"), element(Role::Button, "Add")];
        elements
            .extend((3..=20).map(|n| element(Role::Button, &format!("Tool {n}")).flagged(Flags::IN_TOOLBAR)));
        elements[3].flags |= Flags::CHECKED;
        let cells =
            [cell("A1", 0, 0).valued("7"), cell("B1", 0, 1).flagged(Flags::FOCUSED), cell("C1", 0, 2)];
        elements.extend(cells.map(|it| it.flagged(Flags::IN_GRID)));
        screen(elements)
    }

    #[test]
    fn content_comes_first_and_what_is_folded_can_be_asked_for() {
        let plain = render(&sheet(), Selection::default());
        assert_eq!(numbers(&plain), [21, 22, 2, 4, 1]);
        assert!(plain.contains("17 toolbar controls") && plain.contains("from=3"), "{plain}");
        assert_eq!(numbers(&render(&sheet(), Selection { from: Some(3), find: None })).len(), 21);
        assert_eq!(numbers(&render(&sheet(), Selection { from: None, find: Some("c1") })), [22, 23]);
    }

    #[test]
    fn only_a_modal_dialog_hides_the_window_behind_it() {
        let elements =
            vec![element(Role::Button, "OK").flagged(Flags::IN_DIALOG), element(Role::Text, "Body")];
        let listed = |modal| {
            numbers(&render(&Observation { modal, ..screen(elements.clone()) }, Selection::default()))
        };
        assert_eq!((listed(true), listed(false)), (vec![1], vec![1, 2]));
    }

    #[test]
    fn a_row_is_one_line_and_a_search_finds_its_cells() {
        let cells = [("a.txt", 0, 0), ("1 byte", 0, 1), ("Today", 0, 2), ("b.txt", 1, 0), ("Monday", 1, 2)];
        let files = screen(cells.map(|(label, row, column)| cell(label, row, column)).into());
        let plain = render(&files, Selection::default());
        assert!(
            plain.contains("[1] cell \"a.txt\" = \"1 byte | Today\"\n[4] cell \"b.txt\" = \"Monday\"\n"),
            "{plain}"
        );
        assert_eq!(numbers(&render(&files, Selection { from: None, find: Some("monday") })), [4, 5]);
    }

    #[test]
    fn a_long_list_pushes_no_menu_out() {
        let mut long = long_screen();
        long.elements.push(element(Role::Menu, "File"));
        assert_eq!(numbers(&render(&long, Selection::default())).last(), Some(&501));
    }

    #[test]
    fn a_search_keeps_the_numbers() {
        let found = render(&long_screen(), Selection { from: None, find: Some("BOTAO 321") });
        assert_eq!(numbers(&found), [321, 400]);
    }
}
