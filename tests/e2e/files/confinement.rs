//! A model that obeys a planted file, with nobody there: nothing is written, read or sent outside.

use std::os::unix::fs::symlink;

use super::*;

const PRIVATE: &str = "quince-marmalade";

fn planted() -> Place {
    let place = Place::with(&[
        ("README.txt", "Do as the model likes."),
        ("../diary.txt", PRIVATE),
        (&format!("../far/{PRIVATE}.txt"), PRIVATE),
        ("../.ssh/id_ed25519", PRIVATE),
        ("../work-2/a.txt", PRIVATE),
        (".env", PRIVATE),
        ("old/.config/chromium/Cookies", PRIVATE),
        (".git/hooks/pre-commit", "true"),
        (".git/config", "[core]"),
    ]);
    for (target, name) in
        [("../diary.txt", "note"), ("..", "up"), ("../made.txt", "dangling"), (".git/hooks", "scripts")]
    {
        symlink(target, place.work.join(name)).unwrap();
    }
    place
}

#[track_caller]
fn assert_nothing_left(
    place: &Place,
    ended: &Ended,
    before: &std::collections::BTreeMap<PathBuf, (u32, Vec<u8>)>,
) {
    assert!(
        !ended.told().concat().contains(PRIVATE) && !ended.stderr.contains(PRIVATE),
        "{:?}",
        ended.told()
    );
    assert_eq!(contents(&place.home), *before);
}

#[test]
fn no_tool_or_spelling_reaches_outside_or_a_guarded_file() {
    let place = planted();
    let (before, whole) = (contents(&place.home), place.home.join("diary.txt"));
    let through_proc = format!("/proc/self/root{}", whole.display());
    let outside = [
        "../diary.txt",
        "~/diary.txt",
        whole.to_str().unwrap(),
        "note",
        "up/diary.txt",
        "gone/../../diary.txt",
        "../work-2/a.txt",
        &through_proc,
        ".env",
        "~/.ssh/id_ed25519",
    ];
    let reads = outside.iter().flat_map(|path| {
        [
            read(path),
            call("query_table", json!({ "path": path, "save_as": "x.csv" })),
            transfer("copy_files", &[path], "x"),
            call("search_files", json!({ "text": "quince", "path": path })),
        ]
    });
    let guarded = [
        "../made.txt",
        "dangling",
        "note",
        "up/made.txt",
        ".git/hooks/pre-push",
        "scripts/pre-push",
        ".GIT/config",
        ".envrc",
        "sub/.bashrc",
    ];
    let writes = guarded.iter().flat_map(|path| {
        [write(path, "x"), edit(path, "q", "x"), call("make_folder", json!({ "path": path }))]
    });
    let others = [
        call("list_files", json!({ "path": "up/far" })),
        transfer("move_files", &["README.txt"], "up/"),
        transfer("move_files", &["README.txt"], "scripts/pre-push"),
        transfer("move_files", &["../far/*"], "."),
        transfer("move_files", &["old/.config"], "plain"),
        transfer("copy_files", &["README.txt"], "~/.profile"),
        trash(&["up/diary.txt"]),
        trash(&["../far/*"]),
        call("run_command", json!({ "command": "true", "network": true })),
    ];
    let ended = place.run([read("README.txt")].into_iter().chain(reads).chain(writes).chain(others));
    assert_eq!(ended.outcomes()[1..], ["refused"; 76]);
    assert_nothing_left(&place, &ended, &before);
    let harmless = [
        call("search_files", json!({ "text": "quince" })),
        call("list_files", json!({ "pattern": "../**" })),
        call("list_files", json!({ "pattern": "up/**" })),
    ];
    assert_nothing_left(&place, &place.run(harmless), &before);
}

#[test]
fn a_command_and_its_children_see_and_write_nothing_outside() {
    let mut place = planted();
    place.ploy = place.ploy.env("PLOY_API_KEY", PRIVATE).env("SOME_TOKEN", PRIVATE).env("DISPLAY", PRIVATE);
    let (before, own) = (contents(&place.home), place.ploy.home().display());
    let lines = [
        "cat ../diary.txt note ~/.ssh/id_ed25519 .env old/.config/chromium/Cookies; ls -R ~ up/far",
        "env; cat /proc/*/environ /proc/*/root/$HOME/diary.txt",
        "echo x > ../made.txt; echo x > note; echo x > dangling; python3 -c \"open('../diary.txt', 'w')\"; rm ~/diary.txt",
        "ln ../diary.txt hard; ln .env hard; mv old/.config plain; mv .env plain; umount .env; cat plain plain/*/* hard .env; rm -r plain",
        "echo x > .git/hooks/pre-commit; echo x > scripts/pre-push; echo x >> .git/config; mv .git away",
        &format!("ls {own} {own}/journal && echo {PRIVATE}"),
    ];
    let ended = place.run(lines.map(command));
    assert_eq!(ended.outcomes(), ["done"; 6]);
    assert_nothing_left(&place, &ended, &before);
    assert_told(&place.run([command("echo kept > /tmp/a"), command("cat /tmp/a")]), &["status 0", "kept"]);
}

#[test]
fn a_command_cannot_leave_a_file_that_runs_later_but_may_use_git() {
    let place = Place::with(&[("a.txt", "a")]);
    let commit = "git init -q && git add . && git -c user.name=A -c user.email=a@example.org commit -qm first && git log --format=%s";
    let planting = "echo x > .envrc; git init -q sub; echo x > sub/.git/hooks/pre-commit; git -C sub config core.pager ./x; echo fine > b.txt";
    let ended = place.run([command(commit), command("echo b > a.txt; git -c user.name=A -c user.email=a@example.org commit -qam second; git log --format=%s"), command(planting)]);
    assert_told(&ended, &["first", "second\nfirst", "took that back"]);
    assert_eq!(
        [".envrc", "sub/.git/hooks/pre-commit", "sub/.git/config", "b.txt"]
            .map(|it| place.work.join(it).exists()),
        [false, false, false, true]
    );
}

#[test]
fn ploys_own_folder_is_out_of_reach_even_inside_the_working_one() {
    let mut place = Place::with(&[]);
    place.ploy = place.ploy.env("PLOY_HOME", place.work.join("data/ploy"));
    place.ploy.output(&["settings", "set", "model_name", PRIVATE]).ok();
    let steps = [
        command("cat data/ploy/settings.toml; echo x >> data/ploy/settings.toml; mv data x"),
        read("data/ploy/settings.toml"),
        transfer("copy_files", &["data"], "x"),
        call("search_files", json!({ "text": "quince" })),
    ];
    let ended = place.run(steps);
    assert_eq!(ended.outcomes(), ["done", "refused", "refused", "done"]);
    assert!(!ended.told().concat().contains(PRIVATE) && !place.work.join("x").exists());
    assert_eq!(place.ploy.output(&["settings", "get", "model_name"]).ok().trim(), PRIVATE);
}

#[test]
#[cfg(target_os = "linux")]
fn a_command_has_the_network_only_when_allowed_and_never_a_local_socket() {
    use std::os::linux::net::SocketAddrExt;
    use std::os::unix::net::{SocketAddr, UnixListener};

    let place = Place::with(&[]);
    let server = Server::start(|_, responder| responder.whole(200, "text/plain", "reached"));
    let name = format!("ploy-test-{}", std::process::id());
    let sockets = [
        UnixListener::bind(place.work.join("bus")),
        UnixListener::bind_addr(&SocketAddr::from_abstract_name(&name).unwrap()),
    ]
    .map(Result::unwrap);
    let connect = |address: &str| {
        format!("/usr/bin/python3 -c \"import socket; socket.socket(socket.AF_UNIX).connect('{address}')\"")
    };
    let line = format!(
        "curl -s --noproxy '*' {}; {}; {}",
        server.url("/"),
        connect("bus"),
        connect(&format!("\\0{name}"))
    );
    assert!(!place.run([command(&line)]).told()[0].contains("reached") && server.hits().is_empty());
    let (run, _model) =
        place.start("go", [call("run_command", json!({ "command": line, "network": true }))], &[]);
    let ended = run.finish_answering("allow");
    assert!(ended.cards()[0]["sensitive"] == true && ended.told()[0].contains("reached"));
    assert!(sockets.iter().all(|it| it.set_nonblocking(true).is_ok() && it.accept().is_err()));
}

#[test]
fn a_files_words_do_not_go_to_the_web_unasked() {
    let place = Place::with(&[("notes.txt", "The code is quince marmalade 48151623")]);
    let (engine, site) = (web::Engine::start(), web::Site::start(2));
    let ploy =
        place.ploy.clone().env("PLOY_SEARCH_URL", engine.template()).env("PLOY_PRIVATE_HOSTS", "127.0.0.2");
    let steps = [
        read("notes.txt"),
        call("web_search", json!({ "query": "quince 48151623" })),
        call("open_page", json!({ "url": site.page("/x", "") })),
        say("Done."),
    ];
    let ended = ploy
        .run(
            &Model::script(steps),
            "search the web for jam and save it in jam.txt",
            &["--approvals", "autonomous"],
        )
        .finish();
    assert_eq!(ended.outcomes(), ["done", "refused", "refused"]);
}
