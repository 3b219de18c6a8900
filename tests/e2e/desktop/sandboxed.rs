//! Apps in a sandbox like Flatpak's: each is process 2 in there, and reaches the accessibility bus through a proxy.

use super::sharing::look_at;
use super::*;

fn start_sandboxed(desktop: &Desktop, file: &str, text: &str) {
    let ask = [
        "--session",
        "--print-reply=literal",
        "--dest=org.a11y.Bus",
        "/org/a11y/bus",
        "org.a11y.Bus.GetAddress",
    ];
    let (bus, socket) = (desktop.output("dbus-send", &ask), desktop.home().join(format!("{file}.socket")));
    desktop.spawn("xdg-dbus-proxy", &[bus.trim(), socket.to_str().unwrap(), "--sloppy-names"]);
    wait_until("the proxy", || socket.exists());
    let (path, run) = (desktop.write(file, text), &desktop.env()["XDG_RUNTIME_DIR"]);
    let (inside, own) = (format!("{run}/own-bus"), format!("{run}/own"));
    let address = format!("unix:path={inside}");
    let mut words = vec!["--unshare-pid", "--dev-bind", "/", "/", "--proc", "/proc"];
    words.extend(["--bind", socket.to_str().unwrap(), &inside, "--setenv", "AT_SPI_BUS_ADDRESS", &address]);
    // Flatpak gives each a folder of its own for sockets. Under X11 these two share one, where their names clash.
    let display = desktop.env().get("WAYLAND_DISPLAY").map(|name| format!("{run}/{name}"));
    if let Some(display) = &display {
        words.extend([
            "--tmpfs",
            &own,
            "--setenv",
            "XDG_RUNTIME_DIR",
            &own,
            "--setenv",
            "WAYLAND_DISPLAY",
            display,
        ]);
    }
    words.extend(["mousepad", "--disable-server", path.to_str().unwrap()]);
    desktop.spawn("bwrap", &words);
    desktop.await_window(file);
}

#[test]
fn two_sandboxed_apps_are_read_and_told_apart() {
    for kind in ["x11", "sway", "mutter"] {
        let desktop = Desktop::of_kind(kind);
        start_sandboxed(&desktop, "first.txt", "alpha");
        start_sandboxed(&desktop, "second.txt", "beta");
        let title = |file| wait_for(file, || desktop.windows().into_iter().find(|it| it.1.contains(file))).1;
        let edit = |file| {
            [
                look_at(&title(file)),
                call("replace_text", json!({ "old": "a", "new": "A", "all": true })),
                choose_menu(&["File", "Save"]),
            ]
        };
        let ended = task(
            &desktop,
            [look_at(&title("first.txt")), look_at(&title("second.txt"))]
                .into_iter()
                .chain(edit("first.txt"))
                .chain(edit("second.txt")),
        );
        assert_all_done(&ended);
        assert!(
            ended.told()[0].contains("alpha") && !ended.told()[0].contains("second.txt"),
            "{kind}: {}",
            ended.told()[0]
        );
        let saved = ["first.txt", "second.txt"].map(|file| desktop.read(file));
        assert_eq!(saved, ["AlphA", "betA"], "{kind}");
    }
}
