//! What Ploy does on macOS, as far as it isn't a call to Apple's frameworks, on a real WebKit.
//! WebKitGTK takes the place of WKWebView, through tests/fixtures/webkit.py.

mod apps;
mod browser;
mod editors;
mod engine;
mod input;
mod leaks;
mod markup;
mod reading;
mod window;

use std::io::{BufRead, BufReader, Write};
use std::process::{ChildStdin, Stdio};

use ploy_testkit::*;
use ploy_webkit::tab::Signal;

const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/webkit.py");

/// Starts a view, and gives its input and its signals once it is ready. It ends with its input.
fn start_view(desktop: &Desktop, settings: &Value) -> (ChildStdin, impl Iterator<Item = Signal> + use<>) {
    let mut command = desktop.command("/usr/bin/python3");
    command.args(["-B", FIXTURE]).env("NO_AT_BRIDGE", "1").env("WEBKIT_DISABLE_COMPOSITING_MODE", "1");
    let mut view = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut input = view.stdin.take().unwrap();
    writeln!(input, "{settings}").unwrap();
    let lines = BufReader::new(view.stdout.take().unwrap()).lines().map_while(Result::ok);
    std::thread::spawn(move || view.wait());
    let mut signals =
        lines.map(|line| serde_json::from_str(&line).unwrap_or_else(|_| panic!("no signal: {line}")));
    assert!(matches!(signals.next(), Some(Signal::Tick)), "WebKitGTK did not start: run `./x setup`");
    (input, signals)
}
