//! A Mac for tests. It has the traps that Apple's documentation and public bug reports describe, and proves
//! nothing about what they leave out.

mod apps;
pub mod keyboards;
mod system;

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard};

use ploy_ports::platform::{Changes, lock};
use ploy_runtime::keys::Modifiers;
use ploy_runtime::screen::{Point, Rect};

use self::keyboards::Keyboard;
use crate::system::*;

/// An element, by its place in [`World::parts`].
pub type Id = usize;
pub type Reaction = Arc<dyn Fn(&mut World) -> Result<(), AxError> + Send + Sync>;
pub type Program = Arc<dyn Fn(&str, &[&str]) -> Result<String, String> + Send + Sync>;

pub const PLOY: u32 = 900;
pub const EDITOR: u32 = 10;
pub const CALCULATOR: u32 = 11;

pub fn rect(x: i32, y: i32, width: i32, height: i32) -> Rect {
    Rect { x, y, width, height }
}

pub fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases: 128, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

#[derive(Default)]
pub struct Part {
    pub pid: u32,
    pub values: HashMap<&'static str, Value<Id>>,
    pub lists: HashMap<&'static str, Vec<Id>>,
    pub on_press: Option<Reaction>,
    /// Called after its value is set to a number, or its selected cells are set.
    pub on_set: Option<Reaction>,
    pub all_selected: bool,
    /// Those of its whole text.
    pub runs: Vec<TextRun>,
    /// Every message to it fails so.
    pub error: Option<AxError>,
}

#[derive(Default)]
pub struct World {
    pub parts: Vec<Part>,
    pub apps: HashMap<u32, Id>,
    pub processes: Vec<Process>,
    pub surfaces: Vec<Surface>,
    pub front: u32,
    pub displays: Vec<Display>,
    pub keyboard: Keyboard,
    pub identity: Identity,
    pub version: (u32, u32),
    pub gauges: Gauges,
    /// Whether the permission is granted, and what `AXIsProcessTrusted` says.
    pub granted: (bool, bool),
    pub may_capture: bool,
    pub secure_input: bool,
    pub held: Modifiers,
    pub stuck_button: Option<Point>,
    pub refuses_activation: bool,
    pub suspended: Vec<u32>,
    /// A process that takes the keys, or the clicks, without coming forward.
    pub key_thief: Option<u32>,
    pub click_thief: Option<u32>,
    /// The default app for a type or an address.
    pub handlers: BTreeMap<&'static str, PathBuf>,
    pub copies: Vec<PathBuf>,
    pub program: Option<Program>,
    /// What opening the bundle with this file name does.
    pub launches: HashMap<&'static str, Reaction>,
    /// Called after each key that is no shortcut.
    pub on_key: Option<Reaction>,
    pub key_watcher: Option<Box<dyn Fn(KeyPress) + Send>>,
    pub key_router: Option<Box<dyn Fn(TheirKey) -> Option<u32> + Send>>,
    pub person_watcher: Option<Box<dyn Fn(bool) + Send>>,
    /// Where the person has left the pointer.
    pub pointer_at: Option<Point>,
    pub events: Vec<Event>,
    /// The calls that change something, in words.
    pub log: Vec<String>,
    /// Each attribute that was asked for.
    pub asked: Vec<(Id, String)>,
}

#[derive(Clone)]
pub struct Mac {
    world: Arc<Mutex<World>>,
    changes: Arc<Changes>,
}

impl Mac {
    pub fn new() -> Self {
        let mut world = World {
            displays: vec![Display { id: 1, frame: rect(0, 0, 1440, 900), pixels_per_point: 2.0 }],
            identity: Identity { pid: PLOY, ..Identity::default() },
            version: (15, 1),
            gauges: Gauges { memory_bytes: 16 << 30, ..Gauges::default() },
            granted: (true, true),
            may_capture: true,
            ..World::default()
        };
        world.start(2, "com.apple.dock");
        world.processes[0].regular = false;
        Self { world: Arc::new(Mutex::new(world)), changes: Arc::new(Changes::new(QUIET)) }
    }

    pub fn world(&self) -> MutexGuard<'_, World> {
        lock(&self.world)
    }
}

impl World {
    /// Starts an app in front, and gives its element.
    pub fn start(&mut self, pid: u32, id: &str) -> Id {
        let name = id.rsplit('.').next().unwrap().to_owned();
        self.processes.push(Process {
            pid,
            bundle_id: Some(id.to_owned()),
            name,
            regular: true,
            ..Process::default()
        });
        self.parts.push(Part { pid, ..Part::default() });
        let app = self.parts.len() - 1;
        self.apps.insert(pid, app);
        self.front = pid;
        self.text(app, "AXRole", "AXApplication")
    }

    /// A child with a role, and after a colon a subrole.
    pub fn add(&mut self, parent: Id, role: &str, title: &str) -> Id {
        self.parts.push(Part { pid: self.parts[parent].pid, ..Part::default() });
        let (child, (role, subrole)) = (self.parts.len() - 1, role.split_once(':').unwrap_or((role, "")));
        self.list(parent, "AXChildren").push(child);
        self.set(child, "AXParent", Value::Element(parent));
        self.text(child, "AXRole", role);
        self.text(child, "AXSubrole", subrole);
        self.text(child, "AXTitle", title)
    }

    /// A child that shows a text as its value.
    pub fn add_showing(&mut self, parent: Id, role: &str, value: &str) -> Id {
        let child = self.add(parent, role, "");
        self.text(child, "AXValue", value)
    }

    /// A new window on top, at 100,100.
    pub fn window(&mut self, app: Id, title: &str) -> Id {
        let (window, bounds) = (self.add(app, "AXWindow:AXStandardWindow", title), rect(100, 100, 600, 400));
        self.add(window, "AXButton:AXCloseButton", "");
        self.list(app, "AXWindows").insert(0, window);
        self.surfaces
            .insert(0, Surface { number: window as u32, pid: self.parts[app].pid, layer: 0, bounds });
        self.make_key(window);
        self.place(window, bounds)
    }

    pub fn make_key(&mut self, window: Id) {
        for name in ["AXFocusedWindow", "AXMainWindow"] {
            self.set(self.app_of(window), name, Value::Element(window));
        }
    }

    pub fn remove(&mut self, part: Id) {
        for other in &mut self.parts {
            other.lists.values_mut().for_each(|list| list.retain(|&listed| listed != part));
            other.values.retain(|_, value| *value != Value::Element(part));
        }
        self.surfaces.retain(|surface| surface.number != part as u32);
        self.parts[part].error = Some(AxError::INVALID_ELEMENT);
    }

    pub fn set(&mut self, part: Id, name: &'static str, value: Value<Id>) -> Id {
        self.parts[part].values.insert(name, value);
        part
    }

    pub fn text(&mut self, part: Id, name: &'static str, text: &str) -> Id {
        self.set(part, name, Value::Text(text.to_owned()))
    }

    pub fn number(&mut self, part: Id, name: &'static str, number: impl Into<f64>) -> Id {
        self.set(part, name, Value::Number(number.into()))
    }

    pub fn place(&mut self, part: Id, area: Rect) -> Id {
        self.set(part, "AXPosition", Value::Pair(area.x.into(), area.y.into()));
        self.set(part, "AXSize", Value::Pair(area.width.into(), area.height.into()))
    }

    pub fn list(&mut self, part: Id, name: &'static str) -> &mut Vec<Id> {
        self.parts[part].lists.entry(name).or_default()
    }

    pub fn get(&self, part: Id, name: &str) -> Value<Id> {
        self.parts[part].values.get(name).cloned().unwrap_or_default()
    }

    pub fn value(&self, part: Id) -> String {
        self.get(part, "AXValue").text().to_owned()
    }

    pub fn app_of(&self, part: Id) -> Id {
        self.apps[&self.parts[part].pid]
    }

    pub fn focus(&mut self, part: Id) -> Id {
        self.set(self.app_of(part), "AXFocusedUIElement", Value::Element(part));
        part
    }

    /// What has the focus in the app in front.
    pub fn focused(&self) -> Option<Id> {
        self.get(self.apps[&self.front], "AXFocusedUIElement").element()
    }

    pub fn on_press(&mut self, part: Id, react: impl Fn(&mut World) + Send + Sync + 'static) -> Id {
        self.parts[part].on_press = Some(reaction(react));
        part
    }

    pub fn clicks(&self) -> Vec<Point> {
        let click =
            |event: &Event| if let Event::Button { down: true, at, .. } = event { Some(*at) } else { None };
        self.events.iter().filter_map(click).collect()
    }
}

pub fn reaction(react: impl Fn(&mut World) + Send + Sync + 'static) -> Reaction {
    Arc::new(move |world| {
        react(world);
        Ok(())
    })
}
