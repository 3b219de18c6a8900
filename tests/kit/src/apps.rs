//! Starting the apps that tests work on, and seeing their state from outside Ploy.

use std::fs;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::{Desktop, wait_for, wait_until};

pub(crate) const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures");
/// Debian's own Python, which has the GTK and AT-SPI bindings.
pub(crate) const PYTHON: &str = "/usr/bin/python3";

/// Keeps Chromium on loopback, and lets it run as root in a container.
pub const CHROMIUM_OPTIONS: [&str; 7] = [
    "--no-sandbox",
    "--no-first-run",
    "--disable-gpu",
    "--disable-background-networking",
    "--disable-component-update",
    "--password-store=basic",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.*",
];

impl Desktop {
    /// Starts a program, waits for its window with this in its title, and gives that window's process.
    #[track_caller]
    pub fn start_app(&self, title: &str, program: &str, arguments: &[&str]) -> u32 {
        self.spawn(program, arguments);
        let window = self.await_window(title).to_string();
        if self.is_wayland() {
            self.await_front(title);
            return window.parse().unwrap();
        }
        self.output("xdotool", &["windowactivate", "--sync", &window, "getwindowpid", &window])
            .parse()
            .unwrap()
    }

    /// The same for a script of `tests/fixtures`, with its arguments.
    #[track_caller]
    pub fn start_fixture(&self, title: &str, script: &str, arguments: &[&str]) -> u32 {
        self.start_app(title, PYTHON, &[&["-B", &format!("{FIXTURES}/{script}")], arguments].concat())
    }

    /// The same for LibreOffice Calc, without the greetings of a first start.
    #[track_caller]
    pub fn start_calc(&self, arguments: &[&str]) -> u32 {
        self.start_office("Calc", arguments)
    }

    /// The same for any part of LibreOffice, such as `Writer`.
    #[track_caller]
    pub fn start_office(&self, part: &str, arguments: &[&str]) -> u32 {
        self.prepare_office(&[]);
        let pid = self.start_app(
            &format!("LibreOffice {part}"),
            "libreoffice",
            &[&[&format!("--{}", part.to_lowercase()), "--nologo", "--norestore"], arguments].concat(),
        );
        // It shows its window early, and takes the front again when the document has loaded.
        let cpu_times = || -> Vec<String> {
            let stat = fs::read_to_string(format!("/proc/{pid}/stat")).unwrap();
            stat.split(' ').skip(13).take(2).map(str::to_owned).collect()
        };
        wait_until("LibreOffice to be idle", || {
            let before = cpu_times();
            std::thread::sleep(Duration::from_millis(200));
            cpu_times() == before
        });
        pid
    }

    /// The same for the person's own Chromium, on a page with this title.
    #[track_caller]
    pub fn start_chromium(&self, title: &str, url: &str) -> u32 {
        self.start_app(title, "chromium", &[&CHROMIUM_OPTIONS[..], &[url]].concat())
    }

    /// Turns LibreOffice's greetings off, and sets more of its settings, each by its path, name and value.
    pub fn prepare_office(&self, more: &[(&str, &str, &str)]) {
        let quiet = [
            ("Office.Common/Misc", "ShowTipOfTheDay", "false"),
            ("Office.Common/Misc", "FirstRun", "false"),
            ("Office.Common/Save/Document", "WarnAlienFormat", "false"),
            ("Setup/Product", "ooSetupLastVersion", "99.0"),
        ];
        let item = |(path, name, value): &(&str, &str, &str)| {
            format!(
                r#"<item oor:path="/org.openoffice.{path}"><prop oor:name="{name}"><value>{value}</value></prop></item>"#
            )
        };
        let items: String = quiet.iter().chain(more).map(item).collect();
        let settings =
            format!(r#"<oor:items xmlns:oor="http://openoffice.org/2001/registry">{items}</oor:items>"#);
        self.write(".config/libreoffice/4/user/registrymodifications.xcu", &settings);
    }

    /// What the fixture apps have logged.
    pub fn fixture_log(&self) -> Vec<String> {
        self.read("fixture.log").lines().map(str::to_owned).collect()
    }

    /// A file under the home folder, or nothing if it isn't there.
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.home().join(name)).unwrap_or_default()
    }

    /// A file under the home folder, once it has something in it.
    #[track_caller]
    pub fn await_file(&self, name: &str) -> String {
        wait_for(name, || Some(self.read(name)).filter(|text| !text.is_empty()))
    }

    /// What `walk.py`, a plain pyatspi script, prints about a process.
    #[track_caller]
    pub fn walk(&self, pid: u32, arguments: &[&str]) -> String {
        self.output(
            PYTHON,
            &[&[&format!("{FIXTURES}/walk.py"), &pid.to_string() as &str], arguments].concat(),
        )
    }
}

/// Signals an app that the test started.
pub fn signal_app(pid: u32, signal: Signal) {
    kill_process(Pid::from_raw(pid.cast_signed()).unwrap(), signal).unwrap();
}
