//! The screens that the cases take place on.

use crate::apps::App;
use crate::ids::Platform;
use crate::screen::Role::*;
use crate::screen::{
    Element, Excerpt, Flags, Observation, Rect, Role, RunningApp, Visibility, Window, WindowKind,
};

const PLAIN: Flags = Flags::empty();
const FOCUSED: Flags = Flags::FOCUSED;

/// A named scene, `dialog:question:buttons` (`*` marks the default), `app:id:category:scheme`, or
/// `in:language:buttons` for an app that declares that language, and `page:language:buttons` for a browser's page.
pub fn scene(description: &str) -> (Observation, Platform) {
    let (name, focus) =
        description.split_once(" @").map_or((description, None), |(name, at)| (name, Some(at)));
    let platform = if name.starts_with("mac-") { Platform::MacOs } else { Platform::Linux };
    let mut screen = match name.trim_start_matches("mac-").split(':').collect::<Vec<_>>()[..] {
        ["dialog", question, buttons] => dialog(question, buttons),
        [place @ ("in" | "page"), language, buttons] => in_language(place == "page", language, buttons),
        ["app", id, ref declared @ ..] => {
            let mut screen = window(id, "Window", &[(Textarea, "Input", FOCUSED)]);
            screen.app.app.categories.extend(declared.first().map(|&category| category.into()));
            screen.app.app.schemes.extend(declared.iter().skip(1).map(|&scheme| scheme.into()));
            screen
        }
        _ => named(name),
    };
    if let Some(label) = focus {
        screen.elements.iter_mut().for_each(|element| element.flags.set(FOCUSED, element.label == label));
        assert!(screen.focused().is_some() || label == "nothing", "no {label} in {name}");
    }
    (screen, platform)
}

fn named(name: &str) -> Observation {
    match name {
        "editor" => editor("org.xfce.mousepad"),
        "mac-editor" => editor("com.apple.TextEdit"),
        "open" => with_kind(
            window("org.xfce.mousepad", "Open", &[(Field, "Location", FOCUSED)]),
            WindowKind::OpenFile,
        ),
        "upload" => {
            with_kind(window("chromium", "Open", &[(Field, "Location", FOCUSED)]), WindowKind::OpenFile)
        }
        "save" => {
            let elements =
                [(Field, "Name", FOCUSED), (Button, "Cancel", PLAIN), (Button, "Save", Flags::DEFAULT)];
            with_kind(window("org.xfce.mousepad", "Save As", &elements), WindowKind::SaveFile)
        }
        "find" | "mac-find" => {
            let elements = [
                (Field, "Search for", FOCUSED),
                (Button, "Close", PLAIN),
                (Button, "Close Tab", PLAIN),
                (Button, "Replace", PLAIN),
                (Button, "Close the window", Flags::WINDOW_BUTTON),
            ];
            with_kind(window("org.xfce.mousepad", "Find and Replace", &elements), WindowKind::Dialog)
        }
        "files" => files("thunar", "Documents"),
        "mac-files" => files("com.apple.finder", "Documents"),
        "trash" => files("thunar", "Trash"),
        "form" => window(
            "org.example.Forms",
            "Feedback",
            &[
                (Field, "Name", FOCUSED),
                (Textarea, "Comments", PLAIN),
                (Field, "Serial", Flags::READ_ONLY),
                (Checkbox, "I accept the terms", PLAIN),
                (Checkbox, "Remember me", PLAIN),
                (Select, "Action", PLAIN),
                (Tab, "Share", PLAIN),
                (Field, "Send to", PLAIN),
                (Text, "Press the button below to send your feedback", PLAIN),
                (Link, "Help", PLAIN),
                (Button, "Preview", PLAIN),
                (Button, "Send", Flags::DEFAULT),
            ],
        ),
        "login" | "mac-login" => {
            let elements = [
                (Field, "User", PLAIN),
                (Password, "Secret", FOCUSED),
                (Field, "Palavra-passe", PLAIN),
                (Field, "Password hint", PLAIN),
                (Field, "Number", Flags::PAYMENT),
                (Field, "Número do cartão", PLAIN),
                (Field, "CVV", PLAIN),
                (Field, "Name on card", PLAIN),
            ];
            with_menus(window("org.example.Shop", "Account", &elements), &[("Edit > Paste", "ctrl+r")])
        }
        "login-menu" => {
            let elements = [
                (MenuItem, "Paste", Flags::SELECTED),
                (MenuItem, "Select All", PLAIN),
                (Password, "Secret", PLAIN),
            ];
            window("org.example.Shop", "Account", &elements)
        }
        "open-menu" => {
            let elements = [
                (MenuItem, "Open", PLAIN),
                (MenuItem, "Paste", PLAIN),
                (MenuItem, "Mail", PLAIN),
                (MenuItem, "Delete", PLAIN),
            ];
            with_menus(window("thunar", "Documents", &elements), &[("Share > Mail", "")])
        }
        "mail" => {
            let elements = [
                (Field, "To:", PLAIN),
                (Field, "Cc", PLAIN),
                (Field, "Topic", PLAIN),
                (Textarea, "Body", FOCUSED),
                (Item, "Hi", PLAIN),
            ];
            let mut screen = window("thunderbird", "Write", &elements);
            let values =
                ["ana@example.com, Rui <rui@example.com>", "eva@example.com; ana@example.com", "Lunch"];
            for (field, value) in screen.elements.iter_mut().zip(values) {
                field.value = Some(Excerpt::whole(value));
            }
            screen
        }
        "browser" => {
            let page = Flags::IN_PAGE;
            let elements = [
                (Field, "Address", PLAIN),
                (Page, "Shop", page),
                (Field, "Query", page | Flags::SEARCH),
                (Field, "Pesquisar produtos", page),
                (Field, "Email", page),
                (Textarea, "Comment", page | FOCUSED),
                (Text, "Buy now", page),
                (Link, "Sign in", page),
                (Link, "Prices", page),
            ];
            window("chromium", "Shop", &elements)
        }
        "sheet" => window("libreoffice-calc", "Budget", &[(Cell, "A1", Flags::IN_GRID | FOCUSED)]),
        "ide" => {
            let elements = [
                (Textarea, "Source", FOCUSED),
                (Terminal, "Shell", PLAIN),
                (Textarea, "Terminal 1, bash", Flags::IN_PAGE),
            ];
            window("geany", "main.c", &elements)
        }
        "submenu" => {
            let elements = [
                (Menu, "Share", Flags::IN_POPUP | Flags::EXPANDED),
                (MenuItem, "Mail", PLAIN),
                (Field, "Name", FOCUSED),
            ];
            window("org.example.Notes", "Notes", &elements)
        }
        "bar" => {
            let elements =
                [(Text, "Delete all notes?", PLAIN), (Button, "No", PLAIN), (Button, "Yes", PLAIN)];
            window("org.example.Notes", "Notes", &elements)
        }
        "notes" => {
            let elements = [
                (Field, "Title", FOCUSED),
                (Field, "Tag", Flags::HIDES_DEFAULT),
                (Item, "Shopping", Flags::SELECTED),
                (Item, "Ideas", PLAIN),
                (Text, "Drop a note here to delete it", PLAIN),
                (Button, "Delete", PLAIN),
                (Button, "Publish", PLAIN),
            ];
            with_menus(window("org.example.Notes", "Notes", &elements), &[("Note > Delete", "delete")])
        }
        "compose" => {
            let elements = [
                (Textarea, "Body", FOCUSED),
                (Button, "Close", PLAIN),
                (Button, "Close the window", Flags::WINDOW_BUTTON),
            ];
            let mut screen = window("org.example.Notes", "New Note", &elements);
            screen.elements[0].value = Some(Excerpt::whole("Dear Ana,"));
            with_kind(screen, WindowKind::Dialog)
        }
        "dutch-editor" => {
            let elements = [(Menu, "Bestand", PLAIN), (Menu, "Bewerken", PLAIN), (Textarea, "", FOCUSED)];
            let menus = [
                ("Bestand > Opslaan", "ctrl+s"),
                ("Bestand > Afsluiten", "ctrl+q"),
                ("Bestand > Terugdraaien", "f5"),
                ("Bewerken > Regel wissen", "ctrl+k"),
            ];
            with_menus(window("org.xfce.mousepad", "lijst.txt", &elements), &menus)
        }
        "blind" => Observation { visibility: Visibility::Undescribed, ..named("drawn") },
        "blind-dialog" => with_kind(named("blind"), WindowKind::Dialog),
        "drawn" => window("org.example.Game", "Game", &[]),
        _ => panic!("no scene {name}"),
    }
}

fn editor(id: &str) -> Observation {
    let elements = [
        (Menu, "File", PLAIN),
        (Menu, "Format", PLAIN),
        (Textarea, "Document", FOCUSED),
        (Button, "Close the window", Flags::WINDOW_BUTTON),
    ];
    let menus = [
        ("File > Save", "ctrl+s"),
        ("File > Send by Mail", "ctrl+m"),
        ("File > Revert", "f5"),
        ("Edit > Delete Selection", "delete"),
        ("Edit > Delete Line", "ctrl+k"),
    ];
    with_menus(window(id, "shopping.txt", &elements), &menus)
}

fn files(id: &str, title: &str) -> Observation {
    let elements = [
        (Item, "Trash", PLAIN),
        (Item, "Pictures", PLAIN),
        (Cell, "relatório.txt", Flags::SELECTED | FOCUSED),
        (Cell, "Delete me.txt", PLAIN),
        (Item, "Send", PLAIN),
        (Field, "Path", PLAIN),
    ];
    window(id, title, &elements)
}

fn in_language(is_page: bool, language: &str, buttons: &str) -> Observation {
    let (id, flags) = if is_page { ("chromium", Flags::IN_PAGE) } else { ("org.example.Notes", PLAIN) };
    let mut elements: Vec<_> = buttons.split(", ").map(|label| (Button, label, flags)).collect();
    if is_page {
        elements.extend(["Back", "Reload", "New Tab", "Bookmarks"].map(|label| (Button, label, PLAIN)));
    }
    Observation { language: language.into(), ..window(id, "Notes", &elements) }
}

fn dialog(question: &str, buttons: &str) -> Observation {
    let mut elements = vec![(Text, question, Flags::IN_DIALOG)];
    for button in buttons.split(", ") {
        let default = if button.ends_with('*') { Flags::DEFAULT } else { PLAIN };
        elements.push((Button, button.trim_end_matches('*'), Flags::IN_DIALOG | default));
    }
    with_kind(window("org.example.Notes", "", &elements), WindowKind::Dialog)
}

fn window(id: &str, title: &str, elements: &[(Role, &str, Flags)]) -> Observation {
    let name = id.rsplit('.').next().unwrap().to_owned();
    let elements = elements.iter().zip(0..).map(|(&(role, label, flags), row)| Element {
        role,
        label: label.into(),
        flags: if role == MenuItem { flags | Flags::IN_POPUP } else { flags },
        bounds: Some(Rect { x: 0, y: row * 20, width: 100, height: 20 }),
        ..Element::default()
    });
    Observation {
        app: RunningApp { app: App { id: id.into(), name, ..App::default() }, pid: 1 },
        window: Some(Window { title: title.into(), ..Window::default() }),
        elements: elements.collect(),
        ..Observation::default()
    }
}

fn with_kind(mut screen: Observation, kind: WindowKind) -> Observation {
    screen.window.as_mut().unwrap().kind = kind;
    screen
}

fn with_menus(mut screen: Observation, menus: &[(&str, &str)]) -> Observation {
    screen.menus.extend(menus.iter().map(|(path, keys)| crate::screen::samples::command(path, keys)));
    screen
}
