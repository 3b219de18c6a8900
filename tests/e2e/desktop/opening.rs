//! Starting apps, and the card that offers another in place of a missing one.

use std::fs;

use super::*;

/// A desktop whose only apps are two editors, of which Ink is the default.
fn two_editors() -> (Desktop, Ploy) {
    let desktop = Desktop::start();
    for (id, name) in [("ink", "Ink"), ("nib", "Nib")] {
        desktop.add_app(
            id,
            &format!("Name={name}\nMimeType=text/plain;\nExec=zenity --entry --title %c --class {id}"),
        );
    }
    desktop.write(".config/mimeapps.list", "[Default Applications]\ntext/plain=ink.desktop\n");
    // The toolkit needs the system's data folder, so its apps are hidden one by one.
    for entry in fs::read_dir("/usr/share/applications").unwrap() {
        desktop.add_app(entry.unwrap().path().file_stem().unwrap().to_str().unwrap(), "Hidden=true");
    }
    let ploy = Ploy::on(&desktop);
    (desktop, ploy)
}

fn option_ids(card: &Value) -> Vec<&str> {
    let ids = card["options"].as_array().unwrap().iter().map(|option| option["id"].as_str().unwrap());
    ids.filter(|&id| id != "deny").collect()
}

fn first_offer(ploy: &Ploy, name: &str) -> Value {
    ploy.output(&["apps", name, "--json"]).json()["alternatives"][0]["id"].clone()
}

#[test]
fn a_missing_app_is_replaced_only_by_the_persons_choice_which_is_remembered() {
    let (desktop, ploy) = two_editors();
    let ask = |name: &str| {
        let model = Model::script([open_app(name), say("Done.")]);
        let mut run = ploy.run(&model, "open it", AUTONOMOUS);
        let card = run.until("card_opened");
        (model, run, card)
    };
    let (_model, run, card) = ask("Bloco de Notas");
    assert_eq!((&card["kind"], option_ids(&card)), (&json!("choice"), vec!["ink", "nib"]));
    assert_ne!(run.finish().outcomes(), ["done"]);

    let (_model, mut run, card) = ask("Bloco de Notas");
    assert_eq!(desktop.windows(), []);
    run.send(json!({ "card": card["card"], "option": "nib" }));
    assert_eq!(run.finish().outcomes(), ["done"]);
    assert_eq!(desktop.windows().into_iter().map(|(_, title)| title).collect::<Vec<_>>(), ["Nib"]);

    let (_model, run, card) = ask("bloco de notas.app");
    assert_eq!(option_ids(&card), ["nib", "ink"]);
    run.finish();
    assert_eq!([first_offer(&ploy, "BLOCO DE NOTAS"), first_offer(&ploy, "Notepad")], ["nib", "ink"]);
    ploy.output(&["settings", "set", "learning", "false"]).ok();
    assert_eq!(first_offer(&ploy, "Bloco de Notas"), "ink");
}

#[test]
fn an_app_outlives_ploy_and_holds_nothing_of_its() {
    let desktop = Desktop::start();
    let folder = desktop.write("my work/empty", "").parent().unwrap().display().to_string();
    let exec = r#"Exec=zenity --entry "--title=a \\$HOME; \\"b\\" 100%%" %U"#;
    desktop.add_app("asker", &format!("Name=Asker\n{exec}\nPath={folder}"));
    let model = Model::script([open_app("Asker"), open_app("Asker"), Step::Hang]);
    let ploy = Ploy::on(&desktop);
    // As under a shell that left a descriptor open, in the terminal's own process group.
    let mut command = ploy.other_command("setsid");
    command.args(["bash", "-c", r#"exec "$@" 57>inherited"#, "sh"]).arg(Ploy::program());
    command.args(["run", "open Asker", "--json", "--model", &model.url()]).args(AUTONOMOUS);
    let run = Run::start(ploy, command);
    model.await_requests(3);
    desktop.output("kill", &["-INT", "--", &format!("-{}", run.id())]);
    assert_eq!(run.finish().outcomes(), ["done", "done"]);

    let [(window, title)] = &desktop.windows()[..] else { panic!("{:?}", desktop.windows()) };
    assert_eq!(title, r#"a $HOME; "b" 100%"#);
    let pid = desktop.output("xdotool", &["getwindowpid", &window.to_string()]);
    assert_eq!(fs::read_link(format!("/proc/{pid}/cwd")).unwrap().to_str(), Some(folder.as_str()));
    let open = desktop.output("ls", &["-l", &format!("/proc/{pid}/fd")]);
    assert!(!open.contains("ploy-test"), "{open}");
}

#[test]
fn a_launch_that_fails_says_why() {
    let desktop = Desktop::start();
    let cases = [
        ("Gone", "Exec=no-such-program %U", "no-such-program"),
        ("Crashing", "Exec=sh -c 'exit 7'", "exit status: 7"),
        ("Garbled", "Exec=zenity \"--info", "unclosed quotation"),
        ("Console", "Exec=top\nTerminal=true", "inside a terminal"),
    ];
    for (name, lines, _) in cases {
        desktop.add_app(name, &format!("Name={name}\n{lines}"));
    }
    let model =
        Model::script(cases.map(|(name, ..)| open_app(name)).into_iter().chain([say("None opened.")]));
    let ended = Ploy::on(&desktop).run(&model, "open them", AUTONOMOUS).finish_answering("allow");
    assert_eq!(ended.outcomes(), ["failed"; 4]);
    for (told, (.., why)) in ended.told().into_iter().zip(cases) {
        assert!(told.contains(why), "{told}");
    }
}

#[test]
fn an_electron_app_is_started_with_its_tree_on() {
    let desktop = Desktop::start();
    desktop.write("chat/v8_context_snapshot.bin", "");
    let program = desktop
        .write("chat/bin/chat", "#!/bin/sh\nexec zenity --entry --title \"$ACCESSIBILITY_ENABLED $*\"\n");
    desktop.output("chmod", &["+x", program.to_str().unwrap()]);
    desktop.add_app("parley", &format!("Name=Parley\nExec={} --quiet -- %u", program.display()));
    let model = Model::script([open_app("Parley"), say("Done.")]);
    assert_eq!(Ploy::on(&desktop).run(&model, "open Parley", AUTONOMOUS).finish().outcomes(), ["done"]);
    assert_eq!(desktop.windows()[0].1, "1 --quiet --force-renderer-accessibility --");
}
