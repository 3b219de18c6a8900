use std::collections::BTreeMap;

use proptest::prelude::*;

use super::*;
use crate::text::Lang;

fn names(list: &str) -> Vec<Name> {
    let name = |part: &str| {
        let (locale, text) = part.split_once('=').unwrap_or(("", part));
        Name { locale: locale.into(), text: text.into() }
    };
    list.split_terminator('|').map(name).collect()
}

fn installed() -> Vec<Declaration> {
    let editor = "Text Editor|pt=Editor de texto";
    let sheet = "application/vnd.ms-excel";
    let table = [
        ("org.gnome.TextEditor", editor, editor, "text/plain", ""),
        ("org.xfce.mousepad", "Mousepad", editor, "text/plain", ""),
        ("featherpad", "FeatherPad", editor, "text/plain", ""),
        ("vim", "Vim", editor, "text/plain", "ConsoleOnly"),
        ("mousepad-settings", "Text Editor Settings", "", "", ""),
        ("term", "Xfce Terminal", "Terminal Emulator", "text/plain", "TerminalEmulator"),
        (
            "calculator",
            "Calculator|pt_BR=Calculadora BR|pt=Calculadora|de=Rechner|ru=Калькулятор",
            "",
            "",
            "",
        ),
        ("chromium", "Chromium Web Browser", "Web Browser", "x-scheme-handler/https", ""),
        ("libreoffice-calc", "LibreOffice Calc", "Spreadsheet|pt=Folha de cálculo", sheet, ""),
        ("clocks", "Clocks|sv=Data|xx=Para", "", "", ""),
        ("thunar", "Thunar File Manager", "File Manager", "inode/directory", ""),
        ("pcmanfm", "PCManFM", "File Manager", "inode/directory", ""),
        ("fake", "Image Studio", "", "", ""),
    ];
    let declare = |(id, proper, generic, opens, category): (&str, &str, &str, &str, &str)| Declaration {
        id: id.into(),
        names: names(proper),
        generic_names: names(generic),
        opens: opens.split_terminator(';').map(Into::into).collect(),
        categories: category.split_terminator(';').map(Into::into).collect(),
        system: id != "featherpad",
        ..Declaration::default()
    };
    table.map(declare).into()
}

fn catalogue(without: &[&str], defaults: &[(&str, &str)]) -> Catalogue {
    let apps = installed().into_iter().filter(|app| !without.contains(&app.id.as_str())).collect();
    let defaults =
        defaults.iter().map(|(kind, ids)| (kind.to_string(), ids.split(';').map(Into::into).collect()));
    Catalogue::new(apps, defaults.collect())
}

fn outcome(catalogue: &Catalogue, name: &str, remembered: Option<&str>) -> String {
    let ids =
        |offers: Vec<Alternative>| offers.into_iter().map(|offer| offer.app.id).collect::<Vec<_>>().join(" ");
    match catalogue.resolve(name, Lang::En, remembered) {
        Resolution::Found(app) => app.id,
        Resolution::Several(offers) => format!("several: {}", ids(offers)),
        Resolution::Missing(offers) => format!("missing: {}", ids(offers)),
    }
}

#[test]
fn a_name_in_any_language_and_spelling_finds_the_app() {
    let catalogue = catalogue(&[], &[]);
    for name in [
        "calculator",
        " CALCULADORA.app\r\n",
        "Rechner",
        "калькулятор",
        "a Calculadora",
        "the Calculator app",
    ] {
        assert_eq!(outcome(&catalogue, name, None), "calculator", "{name}");
    }
    assert_eq!(outcome(&catalogue, "folha de ca\u{301}lculo", None), "libreoffice-calc");
    assert_eq!(outcome(&catalogue, "org.xfce.mousepad.desktop", None), "org.xfce.mousepad");
    assert_eq!(outcome(&catalogue, "Chromium", None), "chromium");
}

#[test]
fn an_app_is_shown_under_its_european_portuguese_name() {
    let catalogue = catalogue(&[], &[]);
    assert_eq!(catalogue.app("calculator", Lang::Pt).unwrap().name, "Calculadora");
    assert_eq!(catalogue.app("calculator", Lang::En).unwrap().name, "Calculator");
    assert_eq!(catalogue.app("chromium", Lang::Pt).unwrap().schemes, ["https"]);
}

#[test]
fn a_proper_name_outranks_a_generic_one_and_the_default_settles_a_shared_one() {
    let (gnome, name) = ("org.gnome.TextEditor", "Editor de Texto");
    let default = [("text/plain", "uninstalled;featherpad")];
    assert_eq!(outcome(&catalogue(&[], &default), name, None), gnome);
    assert_eq!(outcome(&catalogue(&[gnome], &default), name, None), "featherpad");
    assert_eq!(outcome(&catalogue(&[gnome, "featherpad"], &[]), name, None), "org.xfce.mousepad");
    assert_eq!(outcome(&catalogue(&[], &[("inode/directory", "thunar")]), "file manager", None), "thunar");
}

#[test]
fn with_no_default_among_them_the_person_chooses() {
    let catalogue = catalogue(&["org.gnome.TextEditor"], &[("text/plain", "libreoffice-calc")]);
    assert_eq!(outcome(&catalogue, "Text Editor", None), "several: org.xfce.mousepad featherpad");
    assert_eq!(
        outcome(&catalogue, "Text Editor", Some("featherpad")),
        "several: featherpad org.xfce.mousepad"
    );
}

#[test]
fn alternatives_come_as_last_choice_default_similar_name_and_same_job() {
    let catalogue = catalogue(&[], &[("text/plain", "featherpad")]);
    let usual = "missing: featherpad org.gnome.TextEditor org.xfce.mousepad";
    assert_eq!(outcome(&catalogue, "Bloco de Notas", None), usual);
    assert_eq!(outcome(&catalogue, "Notepad", Some("uninstalled")), usual);
    assert_eq!(
        outcome(&catalogue, "Notepad", Some("clocks")),
        "missing: clocks featherpad org.gnome.TextEditor"
    );
    assert_eq!(outcome(&catalogue, "Notepad Studio", None), "missing: featherpad fake org.gnome.TextEditor");
    assert_eq!(outcome(&catalogue, "Mousepda", None), "missing: org.xfce.mousepad");
    assert_eq!(outcome(&catalogue, "Microsoft Excel", None), "missing: libreoffice-calc");
    assert_eq!(outcome(&catalogue, "Zzyzx", None), "missing: ");
    assert_eq!(outcome(&catalogue, " ", None), "missing: ");
}

#[test]
fn a_job_comes_from_the_declaration_and_is_never_a_terminals() {
    let catalogue = catalogue(&["org.gnome.TextEditor", "featherpad"], &[("text/plain", "term")]);
    assert_eq!(outcome(&catalogue, "Notepad", None), "missing: org.xfce.mousepad");
    assert_eq!(outcome(&catalogue, "Photoshop", None), "missing: ");
    assert_eq!(outcome(&catalogue, "Windows Terminal", None), "missing: term");
}

#[test]
fn no_name_finds_an_unlisted_app() {
    let helper =
        Declaration { id: "helper".into(), names: names("Helper"), unlisted: true, ..Default::default() };
    let catalogue = Catalogue::new(vec![helper], BTreeMap::new());
    assert_eq!(outcome(&catalogue, "Helper", None), "missing: ");
    assert_eq!(catalogue.list(Lang::En), []);
    assert!(catalogue.app("helper", Lang::En).is_some());
}

#[test]
fn a_request_names_apps_by_whole_words() {
    let catalogue = catalogue(&[], &[]);
    for (request, expected) in [
        ("abre o Editor de Texto e escreve", "Editor de Texto"),
        ("põe na folha de cálculo, depois no MOUSEPAD.", "folha de cálculo|MOUSEPAD"),
        ("open the text editor settings", "text editor settings"),
        ("rename it in thunar", "thunar"),
        ("abre o Rechner", "Rechner"),
        ("soma no Калькулятор", "Калькулятор"),
        ("qual é a data para a entrega?", ""),
        ("buy two mousepads, and a fake one", ""),
    ] {
        let found: Vec<_> =
            catalogue.mentions(request, Lang::En).into_iter().map(|name| &request[name.span]).collect();
        assert_eq!(found.join("|"), expected, "{request}");
    }
    assert_eq!(catalogue.named_in("Mousepad, mousepad", Lang::En).len(), 1);
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn any_name_gets_at_most_three_different_installed_apps(name in "(text|notepad|calc|[a-z]{0,6}|\\PC{0,4}| ){0,6}") {
        let catalogue = catalogue(&[], &[("text/plain", "featherpad")]);
        if let Resolution::Missing(offers) = catalogue.resolve(&name, Lang::Pt, Some("featherpad")) {
            let ids: std::collections::BTreeSet<_> = offers.iter().map(|offer| &offer.app.id).collect();
            prop_assert!(ids.len() == offers.len() && (1..=3).contains(&ids.len()));
        }
    }

    #[test]
    fn a_mention_resolves_to_the_app_that_it_names(before in "\\PC{0,12}", after in "\\PC{0,12}") {
        let catalogue = catalogue(&[], &[]);
        let request = format!("{before} Calculadora, {after}");
        let mentions = catalogue.mentions(&request, Lang::En);
        prop_assert!(mentions.iter().any(|name| outcome(&catalogue, &request[name.span.clone()], None) == "calculator"));
    }
}
