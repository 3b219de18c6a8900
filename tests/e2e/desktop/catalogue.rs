//! `ploy apps`, on desktop entries that each test writes.

use std::fs;
use std::os::unix::fs::symlink;

use super::*;

const EDITOR: &str = "GenericName=Text Editor\nGenericName[pt]=Editor de texto\nMimeType=text/plain;";

/// A Ploy that sees only the entries under `own`, `local` and `system`, in that order.
fn alone() -> Ploy {
    let ploy = Ploy::headless();
    let path = |name: &str| ploy.folder().join(name).into_os_string();
    let shared = std::env::join_paths([path("local"), path("system")]).unwrap();
    let (own, config, defaults) = (path("own"), path("config"), path("defaults"));
    ploy.env("XDG_DATA_HOME", own)
        .env("XDG_DATA_DIRS", shared)
        .env("XDG_CONFIG_HOME", config)
        .env("XDG_CONFIG_DIRS", defaults)
}

fn write(ploy: &Ploy, path: &str, bytes: impl AsRef<[u8]>) {
    let path = ploy.folder().join(path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

fn install(ploy: &Ploy, place: &str, id: &str, lines: &str) {
    let entry = format!("[Desktop Entry]\nType=Application\nExec=run-it %U\n{lines}\n");
    write(ploy, &format!("{place}/applications/{id}.desktop"), entry);
}

fn ids(apps: &Value) -> String {
    apps.as_array().unwrap().iter().map(|app| app["id"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

fn listed(ploy: &Ploy) -> String {
    ids(&ploy.output(&["apps", "--json"]).json())
}

/// The id that a name would open, or else the alternatives after a question mark.
fn opens(ploy: &Ploy, name: &str) -> String {
    let answer = ploy.output(&["apps", name, "--json"]).json();
    answer["match"]["id"].as_str().map_or_else(|| format!("? {}", ids(&answer["alternatives"])), Into::into)
}

#[test]
fn the_answer_has_a_match_or_alternatives_with_reasons() {
    let ploy = alone();
    install(
        &ploy,
        "system",
        "org.example.Quill",
        &format!("Name=Quill\nName[pt]=Pena\nName[ja]=羽根\n{EDITOR}"),
    );
    let found = json!({ "match": { "id": "org.example.Quill", "name": "Quill" }, "alternatives": [] });
    for name in ["quill.app", "PENA", "羽根", "editor de TEXTO", "org.example.Quill"] {
        assert_eq!(ploy.output(&["apps", name, "--json"]).json(), found, "{name}");
    }
    let offer = json!({ "id": "org.example.Quill", "name": "Pena", "reason": "abre texto simples" });
    let portuguese = ploy.clone().env("PLOY_LANG", "pt");
    let answer = portuguese.output(&["apps", "Bloco de Notas", "--json"]).json();
    assert_eq!(answer, json!({ "match": null, "alternatives": [offer] }));
    assert!(ploy.output(&["apps", "Text", "Editor"]).ok().contains("would open Quill"));
    assert!(ploy.output(&["apps", " "]).fails(2).contains("empty"));
    assert_eq!(opens(&ploy, &"long ".repeat(20_000)), "? ");
}

#[test]
fn only_apps_that_a_menu_would_show_are_listed() {
    let ploy = alone().env("XDG_CURRENT_DESKTOP", "ubuntu:GNOME");
    for (place, id, lines) in [
        ("system", "a", "Name=A from the system"),
        ("local", "a", "Name=A"),
        ("system", "removed", "Name=Removed"),
        ("own", "removed", "Hidden=true"),
        ("system", "wine/Programs/b", "Name=B"),
        (
            "system",
            "c",
            "Name=C\nTryExec=sh\nOnlyShowIn=KDE;GNOME;\n[Desktop Action x]\nName=Extra\nHidden=true",
        ),
        ("system", "helper", "Name=Helper\nNoDisplay=true"),
        ("system", "absent", "Name=Absent\nTryExec=no-such-program"),
        ("system", "kde", "Name=Kde\nOnlyShowIn=KDE;"),
        ("system", "not-gnome", "Name=Other\nNotShowIn=GNOME;"),
        ("system", "link", "Name=Link\nType=Link"),
    ] {
        install(&ploy, place, id, lines);
    }
    assert_eq!(listed(&ploy), "a wine-Programs-b c");
    assert_eq!(ploy.output(&["apps"]).ok(), "A  a\nB  wine-Programs-b\nC  c\n");
    for name in ["Removed", "Helper", "Extra", "A from the system"] {
        assert_eq!(opens(&ploy, name), "? ", "{name}");
    }
}

#[test]
fn untidy_files_are_read_and_broken_ones_are_passed_over() {
    let ploy = alone();
    let path = |name: &str| format!("system/applications/{name}.desktop");
    write(
        &ploy,
        &path("saved"),
        "\u{feff}[Desktop Entry]\r\nName = Agenda\\sMédica \r\nstray line\r\nComment=a\\;b\r\n",
    );
    write(&ploy, &path("latin"), b"[Desktop Entry]\nComment=Ol\xe1\nName=Latin\x1b[2J\n");
    write(&ploy, &path("binary"), [0, 159, 146, 150]);
    write(&ploy, &path("huge"), format!("[Desktop Entry]\nName=Huge\n{}", "#\n".repeat(600_000)));
    symlink("..", ploy.folder().join("system/applications/up")).unwrap();
    symlink("nowhere", ploy.folder().join(path("dangling"))).unwrap();
    assert!(ploy.other_command("mkfifo").arg(path("pipe")).status().unwrap().success());
    assert_eq!(listed(&ploy), "saved latin");
    assert_eq!(opens(&ploy, "agenda medica"), "saved");
    assert!(!ploy.output(&["apps"]).ok().contains('\u{1b}'));
}

#[test]
fn a_shared_name_means_the_systems_default() {
    let ploy = alone().env("XDG_CURRENT_DESKTOP", "XFCE");
    for id in ["ink", "nib", "pen"] {
        install(&ploy, "system", id, &format!("Name=The {id}\n{EDITOR}"));
    }
    assert_eq!(opens(&ploy, "Editor de Texto"), "? ink nib pen");
    // Each file outranks those before it.
    for (file, group, apps, expected) in [
        ("system/applications/mimeinfo.cache", "MIME Cache", "pen.desktop;ink.desktop;nib.desktop;", "pen"),
        ("own/applications/mimeapps.list", "Removed Associations", "pen.desktop;", "ink"),
        ("defaults/mimeapps.list", "Default Applications", "gone.desktop;nib.desktop", "nib"),
        ("config/mimeapps.list", "Default Applications", "ink.desktop", "ink"),
        ("config/xfce-mimeapps.list", "Default Applications", "pen.desktop", "pen"),
    ] {
        write(&ploy, file, format!("[{group}]\ntext/plain={apps}\n"));
        assert_eq!(opens(&ploy, "Editor de Texto"), expected, "{file}");
    }
    assert_eq!(opens(&ploy, "Notepad"), "? pen ink nib");
}

#[test]
fn the_real_editors_answer_to_their_generic_name_together_or_alone() {
    let editors = ["org.gnome.TextEditor", "org.xfce.mousepad", "featherpad"];
    for installed in [&editors[..], &editors[..1], &editors[1..2], &editors[2..]] {
        let ploy = alone();
        for id in installed {
            let entry = fs::read(format!("/usr/share/applications/{id}.desktop")).unwrap();
            write(&ploy, &format!("system/applications/{id}.desktop"), entry);
        }
        install(&ploy, "system", "vi", &format!("Name=Vi\nTerminal=true\n{EDITOR}"));
        assert_eq!(opens(&ploy, "Editor de Texto"), installed[0]);
    }
}
