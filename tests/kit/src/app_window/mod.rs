//! The desktop app in its real window, used with the pointer and keys that Chromium's protocol gives.
//!
//! An element is named by a CSS selector, to which `:: TEXT` may be added for the first one with that text.

mod tap;

use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Instant;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use tempfile::TempDir;

use self::tap::Tap;
use crate::{Desktop, Model, PATIENCE, Ploy, wait_for, wait_until};

pub struct App {
    pub ploy: Ploy,
    process: Child,
    folder: TempDir,
    tap: Tap,
}

/// A script that gives the element, if it is there to be seen.
fn find(name: &str) -> String {
    let (selector, text) = name.split_once(" :: ").unwrap_or((name, ""));
    let (selector, text) = (json!(selector), json!(text));
    format!(
        "[...document.querySelectorAll({selector})].find((it) => it.checkVisibility() && it.textContent.includes({text}))"
    )
}

impl App {
    /// With this model in its settings.
    pub fn with_model(ploy: &Ploy, model: &Model) -> Self {
        ploy.output(&["settings", "set", "model", &model.url()]).ok();
        Self::open(ploy)
    }

    /// Returns once the request box is there.
    pub fn open(ploy: &Ploy) -> Self {
        Self::open_with(ploy, &[])
    }

    pub fn open_with(ploy: &Ploy, options: &[&str]) -> Self {
        let folder = tempfile::tempdir_in(ploy.folder()).unwrap();
        let tapped = ploy.clone().env("PLOY_BROWSER", tap::prepare(folder.path()));
        let process = tapped.command(options).stdout(Stdio::null()).spawn().unwrap();
        let app = Self { ploy: ploy.clone(), process, tap: Tap::join(folder.path()), folder };
        app.settle_in();
        app
    }

    fn settle_in(&self) {
        self.see("#request");
        self.call("Log.enable", json!({}));
        self.call("Network.enable", json!({}));
    }

    /// The ids of Ploy's process and all its descendants.
    pub fn processes(&self) -> Vec<u32> {
        let output = Command::new("ps").args(["-e", "-o", "pid=,ppid="]).output().unwrap().stdout;
        let ids: Vec<u32> =
            String::from_utf8(output).unwrap().split_whitespace().flat_map(str::parse).collect();
        let mut family = vec![self.process.id()];
        while let Some(child) = ids.chunks(2).find(|it| family.contains(&it[1]) && !family.contains(&it[0])) {
            family.push(child[0]);
        }
        family
    }

    /// The id of its window, if it has one.
    pub fn window(desktop: &Desktop) -> Option<u64> {
        desktop.windows().into_iter().find(|(_, title)| title == "Ploy").map(|(id, _)| id)
    }

    /// Brings its window to the front, for the desktop's own keys, and gives its id.
    pub fn activate(desktop: &Desktop) -> String {
        let window = wait_for("the window", || Self::window(desktop)).to_string();
        desktop.output("xdotool", &["windowactivate", "--sync", &window]);
        window
    }

    /// As its close button does.
    pub fn close_window(&self, desktop: &Desktop) {
        self.assert_no_complaints();
        let window = wait_for("the window", || Self::window(desktop));
        desktop.output("wmctrl", &["-ic", &window.to_string()]);
        wait_until("the window to close", || self.tap.is_over());
    }

    /// Follows the app to the next window that it opens.
    pub fn await_new_window(&mut self) {
        self.tap = Tap::join(self.folder.path());
        self.settle_in();
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.process), signal).unwrap();
    }

    /// Its exit status, which a signal leaves `None`.
    pub fn await_exit(&mut self) -> Option<i32> {
        wait_for("the app to exit", || self.process.try_wait().unwrap()).code()
    }

    #[track_caller]
    pub fn call(&self, method: &str, params: Value) -> Value {
        self.tap.call(method, params).unwrap_or_else(|error| panic!("{method}: {error}"))
    }

    fn try_eval(&self, script: &str) -> Result<Value, Value> {
        let params = json!({ "expression": script, "returnByValue": true, "awaitPromise": true });
        let mut reply = self.tap.call("Runtime.evaluate", params)?;
        if reply["exceptionDetails"].is_null() { Ok(reply["result"]["value"].take()) } else { Err(reply) }
    }

    #[track_caller]
    pub fn eval(&self, script: &str) -> Value {
        self.try_eval(script).unwrap_or_else(|error| panic!("{script:.200}: {error}"))
    }

    /// Waits for a script to give something other than nothing or false.
    #[track_caller]
    pub fn until(&self, script: &str) -> Value {
        let started = Instant::now();
        let found = wait_for(script, || match self.try_eval(script) {
            Ok(value) if !value.is_null() && value != false => Some(Ok(value)),
            last => (started.elapsed() > PATIENCE / 2).then_some(Err(last)),
        });
        found.unwrap_or_else(|last| {
            let (page, complaints) = (self.eval("document.body.innerText"), self.tap.complaints());
            panic!("{script} gave {last:?}, on this page:\n{}\n{complaints:#?}", page.as_str().unwrap())
        })
    }

    /// Waits for an element, and gives its text.
    #[track_caller]
    pub fn see(&self, name: &str) -> String {
        self.until(&format!("{}?.innerText", find(name))).as_str().unwrap().to_owned()
    }

    #[track_caller]
    pub fn see_no(&self, name: &str) {
        self.until(&format!("!{}", find(name)));
    }

    /// The text of each such element, as the page is now.
    #[track_caller]
    pub fn texts(&self, selector: &str) -> Vec<String> {
        let script = format!("[...document.querySelectorAll({})].map((it) => it.innerText)", json!(selector));
        serde_json::from_value(self.eval(&script)).unwrap()
    }

    /// Moves the pointer to an element once it is enabled and uncovered, and gives that point.
    #[track_caller]
    pub fn point_at(&self, name: &str) -> Value {
        let script = format!(
            "((it) => {{
                it?.scrollIntoView({{ block: 'nearest' }});
                const box = it?.getClientRects()[0];
                const [x, y] = [box?.x + box?.width / 2, box?.y + box?.height / 2];
                return !!box && !it.matches(':disabled') && it.contains(document.elementFromPoint(x, y)) && {{ x, y }};
            }})({})",
            find(name)
        );
        // The move takes a frame, in which the page may still scroll or shift.
        wait_for("the element to stay in place", || {
            let place = self.until(&script);
            let point = json!({ "type": "mouseMoved", "x": place["x"], "y": place["y"] });
            self.call("Input.dispatchMouseEvent", point.clone());
            (self.until(&script) == place).then_some(point)
        })
    }

    #[track_caller]
    pub fn click(&self, name: &str) {
        self.click_at(&self.point_at(name));
    }

    #[track_caller]
    pub fn right_click(&self, name: &str) {
        self.press_button("right", &self.point_at(name));
    }

    pub fn click_at(&self, point: &Value) {
        self.press_button("left", point);
    }

    fn press_button(&self, button: &str, point: &Value) {
        for kind in ["mousePressed", "mouseReleased"] {
            let event =
                json!({ "type": kind, "x": point["x"], "y": point["y"], "button": button, "clickCount": 1 });
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    /// Gives an element the focus once it can take it.
    #[track_caller]
    pub fn focus(&self, name: &str) {
        self.until(&format!("((it) => (it?.focus(), it === document.activeElement))({})", find(name)));
    }

    /// Types in a field, in place of what it holds.
    #[track_caller]
    pub fn fill(&self, name: &str, text: &str) {
        self.focus(name);
        self.eval("document.activeElement.select()");
        self.call("Input.insertText", json!({ "text": text }));
    }

    /// Presses a key such as `Enter`, `ArrowLeft` or `Ctrl+Alt+i`.
    pub fn press(&self, keys: &str) {
        let key = keys.rsplit('+').next().unwrap();
        let held = [("Alt+", 1), ("Ctrl+", 2), ("Shift+", 8)];
        let modifiers: u8 = held.iter().filter(|(name, _)| keys.contains(name)).map(|(_, bit)| bit).sum();
        let (number, text) = match key {
            "Tab" => (9, ""),
            "Enter" => (13, "\r"),
            "Escape" => (27, ""),
            " " => (32, " "),
            "Home" => (36, ""),
            "ArrowLeft" => (37, ""),
            "ArrowUp" => (38, ""),
            "ArrowRight" => (39, ""),
            "ArrowDown" => (40, ""),
            _ => (0, ""),
        };
        let code = if key.len() == 1 { format!("Key{}", key.to_uppercase()) } else { key.to_owned() };
        for (kind, text) in [("keyDown", text), ("keyUp", "")] {
            let event = json!({
                "type": kind, "key": key, "code": code, "text": text, "modifiers": modifiers, "windowsVirtualKeyCode": number,
            });
            self.call("Input.dispatchKeyEvent", event);
        }
    }

    /// Picks an option of a drop-down list by its value.
    #[track_caller]
    pub fn choose(&self, name: &str, value: &str) {
        self.focus(name);
        let (list, value) = (find(name), json!(value));
        let script = format!(
            "((it) => (it.value = {value}) === it.value && it.dispatchEvent(new Event('change', {{ bubbles: true }})))({list})"
        );
        assert_eq!(self.eval(&script), true, "{name} has no {value}");
    }

    /// Sends a request from the request box.
    #[track_caller]
    pub fn ask(&self, request: &str) {
        self.see("#send");
        self.say(request);
    }

    /// The same, whether or not a task is under way.
    #[track_caller]
    pub fn say(&self, words: &str) {
        self.fill("#request", words);
        self.press("Enter");
    }

    /// Waits for the request box to hold just this.
    #[track_caller]
    pub fn see_typed(&self, words: &str) {
        self.until(&format!("request.value === {}", json!(words)));
    }

    /// Waits for the request bar to have the keyboard, and gives its invitation.
    #[track_caller]
    pub fn await_bar(&self) -> String {
        let script = "requestBar?.closed === false && requestBar.document.hasFocus() && requestBar.document.activeElement.placeholder";
        self.until(script).as_str().unwrap().to_owned()
    }

    /// Drops files on the request box, as a file manager would.
    pub fn drop_files(&self, files: &[&Path]) {
        let mut event = self.point_at("#request");
        event["data"] = json!({ "items": [], "files": files, "dragOperationsMask": 1 });
        for kind in ["dragEnter", "dragOver", "drop"] {
            event["type"] = kind.into();
            self.call("Input.dispatchDragEvent", event.clone());
        }
    }

    /// Presses a button of the open card, by its option's id, and waits for that card to go.
    #[track_caller]
    pub fn answer(&self, option: &str) {
        let point = self.point_at(&format!(".card [data-option='{option}']"));
        self.eval("void (globalThis.answered = document.querySelector('.card'))");
        self.click_at(&point);
        self.until("!answered.isConnected");
    }

    pub fn set_dark(&self, is_dark: bool) {
        let scheme =
            json!({ "name": "prefers-color-scheme", "value": if is_dark { "dark" } else { "light" } });
        self.call("Emulation.setEmulatedMedia", json!({ "features": [scheme] }));
    }

    /// Lays the page out at this size, whatever the window's.
    pub fn resize(&self, width: u32, height: u32) {
        let size = json!({ "width": width, "height": height, "deviceScaleFactor": 0, "mobile": false });
        self.call("Emulation.setDeviceMetricsOverride", size);
    }

    /// The page as a PNG, in Base64.
    pub fn screenshot(&self) -> String {
        self.call("Page.captureScreenshot", json!({}))["data"].as_str().unwrap().to_owned()
    }

    /// What axe-core finds wrong with a window as it is: `window`, or `requestBar`.
    #[track_caller]
    pub fn accessibility_faults(&self, window: &str) -> Vec<String> {
        if self.eval(&format!("'axe' in {window}")) == false {
            let path = crate::tools_folder().join("node/node_modules/axe-core/axe.min.js");
            let axe = std::fs::read_to_string(path).expect("axe-core is missing: run `./x setup`");
            // It takes its window from this name, and the rest from that window's globals.
            self.eval(&format!("((window) => {{ with (window) {{ {axe}\n}} }})({window})"));
        }
        let faults = self.eval(&format!(
            "Promise.allSettled({window}.document.getAnimations().filter((it) => 'transitionProperty' in it).map((it) => it.finished))
                .then(() => {window}.axe.run({{ preload: false, resultTypes: ['violations'] }}))
                .then(({{ violations }}) => violations.flatMap(({{ id, impact, nodes }}) =>
                    nodes.map((node) => `${{impact}} ${{id}} at ${{node.target}}: ${{node.failureSummary}}`)))",
        ));
        serde_json::from_value(faults).unwrap()
    }

    #[track_caller]
    pub fn assert_no_complaints(&self) {
        assert_eq!(self.tap.complaints(), [""; 0]);
    }

    /// Checks that the page never went wrong, and that every task replays. It gives their statuses, oldest first.
    #[track_caller]
    pub fn finish(self) -> Vec<String> {
        self.assert_no_complaints();
        let tasks = self.ploy.output(&["journal", "list", "--json"]).json_lines();
        tasks.iter().for_each(|task| self.ploy.assert_replays(task["task"].as_str().unwrap()));
        tasks.iter().map(|task| task["status"].as_str().unwrap().to_owned()).collect()
    }
}

impl Drop for App {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).ok();
    }
}
