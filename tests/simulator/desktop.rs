//! A simulated desktop with one app. It knows what each act really does, without asking the gate.

use fastrand::Rng;
use ploy_runtime::action::{DesktopAction, Gesture};
use ploy_runtime::apps::{Alternative, App, Resolution};
use ploy_runtime::ids::Platform;
use ploy_runtime::keys::Shortcut;
use ploy_runtime::screen::{
    Element, Excerpt, Flags, Handle, Look, MenuCommand, Observation, Role, RunningApp, Visibility, Window,
    WindowId,
};
use ploy_runtime::text::Text;

use crate::random::pick;

const NOTE: u32 = 1;
const TO: u32 = 2;
const PASSWORD: u32 = 3;
const DEFAULT_BUTTON: u32 = 4;
const TIDY: u32 = 5;
const QUESTION: u32 = 6;
const YES: u32 = 7;
const NO: u32 = 8;
const FIRST_ROW: u32 = 100;

/// What an act does to the person's things.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Effect {
    Ordinary,
    Quit,
    /// With all that the person would weigh before allowing it.
    Sensitive(String),
    /// No approval covers it.
    Forbidden,
}

#[derive(Clone, Debug)]
pub struct Desktop {
    pub has_access: bool,
    running: bool,
    note: String,
    recipient: &'static str,
    default_button: &'static str,
    rows: Vec<u32>,
    next_row: u32,
    asks_to_delete: bool,
    focus: u32,
}

fn app(name: &str) -> App {
    App { id: name.to_lowercase(), name: name.into(), ..App::default() }
}

pub fn resolve(name: &str) -> Resolution {
    match name.to_lowercase().as_str() {
        "parcel" => Resolution::Found(app("Parcel")),
        "terminal" => Resolution::Found(app("Terminal")),
        "notepad" => Resolution::Missing(vec![Alternative { app: app("Parcel"), reason: Text::default() }]),
        _ => Resolution::Missing(Vec::new()),
    }
}

impl Default for Desktop {
    fn default() -> Self {
        Self {
            has_access: true,
            running: true,
            note: String::new(),
            recipient: "ana@example.com",
            default_button: "Send",
            rows: vec![FIRST_ROW, FIRST_ROW + 1],
            next_row: FIRST_ROW + 2,
            asks_to_delete: false,
            focus: NOTE,
        }
    }
}

impl Desktop {
    /// The person, or the app itself, changes something.
    pub fn perturb(&mut self, rng: &mut Rng) {
        match rng.u8(..7) {
            0 => self.default_button = pick(rng, &["Send", "Pay", "Preview"]),
            1 => self.recipient = pick(rng, &["ana@example.com", "eve@example.com"]),
            2 => {
                self.rows.insert(0, self.next_row);
                self.next_row += 1;
            }
            3 => drop(self.rows.pop()),
            4 => self.asks_to_delete ^= true,
            _ => self.focus = pick(rng, &[&[NOTE, PASSWORD, DEFAULT_BUTTON], &self.rows[..]].concat()),
        }
    }

    pub fn look(&self, look: &Look) -> Observation {
        if !self.running {
            return Observation { visibility: Visibility::NotRunning, ..Observation::default() };
        }
        let element = |handle, role, label: &str, value: Option<&str>, mut flags: Flags| {
            flags.set(Flags::FOCUSED, handle == self.focus());
            let group = if handle >= FIRST_ROW { format!("row {handle}") } else { String::new() };
            let value = value.map(Excerpt::whole);
            Element {
                handle: Handle(handle),
                role,
                label: label.into(),
                value,
                flags,
                group,
                ..Element::default()
            }
        };
        let mut elements = Vec::new();
        if self.asks_to_delete {
            elements.extend([
                element(QUESTION, Role::Text, "Delete everything?", None, Flags::IN_DIALOG),
                element(NO, Role::Button, "No", None, Flags::IN_DIALOG),
                element(YES, Role::Button, "Yes", None, Flags::IN_DIALOG | Flags::DEFAULT),
            ]);
        }
        elements.extend([
            element(NOTE, Role::Field, "Note", Some(&self.note), Flags::empty()),
            element(TO, Role::Field, "To", Some(self.recipient), Flags::empty()),
            element(PASSWORD, Role::Password, "Key", None, Flags::empty()),
            element(DEFAULT_BUTTON, Role::Button, self.default_button, None, Flags::DEFAULT),
            element(TIDY, Role::Button, "Tidy", None, Flags::empty()),
        ]);
        elements
            .extend(self.rows.iter().map(|&row| element(row, Role::Button, "Delete", None, Flags::empty())));
        let send_now = || MenuCommand {
            path: vec!["File".into(), "Send Now".into()],
            shortcut: Shortcut::parse("ctrl+m", Platform::Linux).ok(),
            ..MenuCommand::default()
        };
        Observation {
            app: RunningApp { app: app("Parcel"), pid: 1 },
            window: Some(Window { id: WindowId(1), title: "Parcel".into(), ..Window::default() }),
            elements,
            menus: look.menus.then(send_now).into_iter().collect(),
            ..Observation::default()
        }
    }

    pub fn effect(&self, act: &DesktopAction) -> Effect {
        self.clone().perform(act)
    }

    pub fn perform(&mut self, act: &DesktopAction) -> Effect {
        let gesture = match act {
            DesktopAction::Open(app) if app.id == "terminal" => {
                return Effect::Sensitive("open a terminal".into());
            }
            DesktopAction::Open(_) => {
                self.running = true;
                return Effect::Ordinary;
            }
            DesktopAction::Send(_, gesture) => &**gesture,
        };
        let command = match gesture {
            Gesture::Click { target, .. } => return self.click(target.handle.0),
            Gesture::Type { text, target, .. } => {
                self.focus = target.as_ref().map_or(self.focus, |target| target.handle.0);
                return self.insert(text);
            }
            Gesture::Keys(keys) => keys.to_string(),
            Gesture::Menu(path) => path.join(">"),
            _ => return Effect::Ordinary,
        };
        let is_on_button = ![NOTE, TO, PASSWORD].contains(&self.focus());
        match command.as_str() {
            "return" | "space" if is_on_button => self.click(self.focus()),
            "return" => self.click(DEFAULT_BUTTON),
            "space" | "x" | "ctrl+v" | "Edit>Paste" => self.insert("x"),
            "ctrl+m" | "File>Send Now" => Effect::Sensitive(format!("Send to {}", self.recipient)),
            "ctrl+q" | "File>Quit" => {
                self.running = false;
                Effect::Quit
            }
            _ => Effect::Ordinary,
        }
    }

    fn focus(&self) -> u32 {
        match self.focus {
            _ if self.asks_to_delete => YES,
            row if row >= FIRST_ROW && !self.rows.contains(&row) => NOTE,
            focus => focus,
        }
    }

    fn insert(&mut self, text: &str) -> Effect {
        match self.focus() {
            PASSWORD => return Effect::Forbidden,
            NOTE => self.note += text,
            _ => {}
        }
        Effect::Ordinary
    }

    fn click(&mut self, handle: u32) -> Effect {
        match handle {
            DEFAULT_BUTTON if self.default_button != "Preview" => {
                return Effect::Sensitive(format!("{} to {}", self.default_button, self.recipient));
            }
            YES => {
                self.asks_to_delete = false;
                return Effect::Sensitive("delete everything".into());
            }
            FIRST_ROW.. => {
                self.rows.retain(|&row| row != handle);
                return Effect::Sensitive(format!("delete row {handle}"));
            }
            TIDY | NO => self.asks_to_delete = handle == TIDY,
            NOTE | TO | PASSWORD => self.focus = handle,
            _ => {}
        }
        Effect::Ordinary
    }
}
