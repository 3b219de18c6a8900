//! Starting and ending the Chromium program.

use std::io::Write;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, io};

use ploy_ports::WINDOW_CLASS;
use ploy_runtime::fault;
use ploy_runtime::text::Fault;
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions};
use serde_json::json;

use crate::complaints::Complaints;
use crate::display::DisplayWatch;
use crate::profile::Profile;
use crate::program::Program;

const FLAGS: &[&str] = &[
    "--remote-debugging-pipe",
    "--no-first-run",
    "--mute-audio",
    "--deny-permission-prompts",
    "--password-store=basic",
    "--no-pings",
    "--disable-auto-reload",
    "--disable-gpu",
    "--disable-extensions",
    "--disable-component-extensions-with-background-pages",
    "--disable-default-apps",
    "--disable-breakpad",
    "--disable-background-timer-throttling",
    // Chromium itself talks to nobody.
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-sync",
    "--disable-quic",
    // The first row loads pages that were not asked for, the second calls services, and the third
    // draws a toolbar that nobody sees, which is half of the time to start.
    "--disable-features=BackForwardCache,Prerender2,HttpsUpgrades,HttpsFirstModeIncognito,HttpsFirstBalancedModeAutoEnable,\
     AutofillServerCommunication,MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,Translate,\
     InitialWebUI,PreloadTopChromeWebUI,WebUIOmniboxAimPopup,WebUIOmniboxPopup,WebUIReloadButton,RenderDocument",
];

const BROWSER_FLAGS: &[&str] = &["--headless", "--no-startup-window", "--window-size=1280,900"];

const WINDOW_FLAGS: &[&str] = &[
    "--no-default-browser-check",
    "--disable-pinch",
    // The page opens the request bar with no click of its own.
    "--disable-popup-blocking",
    // No name resolves, and no proxy is asked, so the window can't reach the network at all.
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    // No bar warns of these flags.
    "--test-type",
];

/// Where in its profile a window's page is.
pub const PAGE_FILE: &str = "ploy.html";

#[derive(Clone, Copy)]
pub enum Purpose<'a> {
    /// The browser, with these flags too.
    Browser(&'a [String]),
    /// A window that shows this HTML, with its width and height.
    Window(&'a str, [u32; 2]),
}

/// The browser's parent, which clears up after it even if Ploy is killed.
const KEEPER: &str = include_str!("keeper.sh");
/// The longest wait for the keeper to finish, and then for any process that it didn't end.
const END_LIMIT: Duration = Duration::from_secs(10);
const STRAGGLER_LIMIT: Duration = Duration::from_secs(1);

/// A running Chromium, whose processes and profile go when this is dropped.
pub struct Process {
    keeper: Child,
    /// A line on it tells the keeper to end the browser, and so does its closing when Ploy dies.
    lifeline: UnixStream,
    pub complaints: Complaints,
    _display: Option<DisplayWatch>,
    _profile: Profile,
}

impl Process {
    pub fn start(program: &Program, purpose: Purpose) -> Result<(Self, ChildStdin, ChildStdout), Fault> {
        Self::spawn(program, purpose).map_err(|error| {
            let program = program.path.display();
            fault!(
                "The browser {program} could not start: {error}",
                "O navegador {program} não arrancou: {error}"
            )
        })
    }

    fn spawn(program: &Program, purpose: Purpose) -> io::Result<(Self, ChildStdin, ChildStdout)> {
        program.shared_folder.iter().try_for_each(fs::create_dir_all)?;
        let profile = Profile::create(&program.shared_folder.clone().unwrap_or_else(env::temp_dir))?;
        let preferences = json!({
            // No connection is made ahead of a request.
            "net": {"network_prediction_options": 2},
            // WebRTC's packets would go around the proxy.
            "webrtc": {"ip_handling_policy": "disable_non_proxied_udp"},
            // Chromium hands these to other programs without asking.
            "policy": {"url_blocklist": ["mailto:*", "news:*", "snews:*"]},
            "printing": {"enabled": false},
            "translate": {"enabled": false},
            "credentials_enable_service": false,
            "safebrowsing": {"enabled": false},
            "alternate_error_pages": {"enabled": false},
        });
        fs::create_dir(profile.path().join("Default"))?;
        fs::write(profile.path().join("Default/Preferences"), preferences.to_string())?;
        let mut data_folder = std::ffi::OsString::from("--user-data-dir=");
        data_folder.push(profile.path());

        let (watched, lifeline) = UnixStream::pair()?;
        let complaints = Complaints::gather(lifeline.try_clone()?);
        let mut command = Command::new("/bin/sh");
        command
            .args(["-c", KEEPER])
            .args([profile.path(), &std::path::absolute(&program.path)?])
            .args(FLAGS)
            .arg(data_folder)
            // Chromium's sandbox can't run as root.
            .args(rustix::process::geteuid().is_root().then_some("--no-sandbox"))
            .current_dir(profile.path())
            .env("BREAKPAD_DUMP_LOCATION", profile.path().join("Crash Reports"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(OwnedFd::from(watched))
            .process_group(0);
        // A snap or a Flatpak has folders of its own for these, and can't start without the session bus.
        if program.shared_folder.is_none() {
            // It makes a socket in there, whose path must be short.
            command.env("TMPDIR", ".");
            if matches!(purpose, Purpose::Browser(_)) {
                // What it writes outside its profile goes with the profile too.
                command.envs(["XDG_CONFIG_HOME", "XDG_CACHE_HOME"].map(|name| (name, profile.path())));
                command.env("DBUS_SESSION_BUS_ADDRESS", "disabled:");
            }
        }
        match purpose {
            Purpose::Browser(flags) => command
                .args(BROWSER_FLAGS)
                .args(flags)
                // It has no business on the person's desktop.
                .env_remove("DISPLAY")
                .env_remove("WAYLAND_DISPLAY"),
            Purpose::Window(html, [width, height]) => {
                let page = std::path::absolute(profile.path().join(PAGE_FILE))?;
                fs::write(&page, html)?;
                let page = url::Url::from_file_path(page).map_err(|()| io::ErrorKind::InvalidFilename)?;
                command.arg(format!("--window-size={width},{height}"));
                command.args(WINDOW_FLAGS).args([format!("--class={WINDOW_CLASS}"), format!("--app={page}")])
            }
        };
        let mut for_display = lifeline.try_clone()?;
        let display = matches!(purpose, Purpose::Window(..))
            .then(|| DisplayWatch::start(move || drop(for_display.write_all(b"\n"))));
        adopt_orphans(&mut command);
        let mut keeper = command.spawn()?;
        let pipe = keeper.stdin.take().zip(keeper.stdout.take());
        let process = Self { keeper, lifeline, complaints, _display: display.flatten(), _profile: profile };
        pipe.map(|(input, output)| (process, input, output)).ok_or(io::ErrorKind::BrokenPipe.into())
    }
}

/// Chromium's crash handler leaves its process group, and its other processes can outlive their parent.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn adopt_orphans(command: &mut Command) {
    let become_subreaper = || {
        // Without it the keeper still ends its process group.
        let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
        Ok(())
    };
    // SAFETY: between fork and exec this makes two system calls, and neither allocates nor locks.
    unsafe { command.pre_exec(become_subreaper) };
}

#[cfg(not(target_os = "linux"))]
fn adopt_orphans(_: &mut Command) {}

fn wait_until(limit: Duration, holds: impl Fn() -> bool) {
    let deadline = Instant::now() + limit;
    while !holds() && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(2));
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // The keeper may be gone already.
        let _ = self.lifeline.write_all(b"\n");
        let keeper = Pid::from_child(&self.keeper);
        let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        wait_until(END_LIMIT, || !matches!(rustix::process::waitid(WaitId::Pid(keeper), peek), Ok(None)));
        // If the keeper was killed, the browser is still there. Until it is waited for, its group's id can't be reused.
        let _ = rustix::process::kill_process_group(keeper, Signal::KILL);
        let _ = self.keeper.wait();
        wait_until(STRAGGLER_LIMIT, || rustix::process::test_kill_process_group(keeper).is_err());
    }
}
