//! What a reading carries with it, and leaves for the next.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::time::{Duration, Instant};

use ploy_runtime::screen::tree::{Kind, Node};
use ploy_runtime::screen::{Handle, Rect, WindowId};
use ploy_runtime::words::fold;

use crate::calls::{Cached, Object};
use crate::frames::{Frame, Placement};
use crate::handles::Handles;
use crate::roles::{AtspiRole, Part, States, Toolkit, Within};
use crate::wire::Calls;

/// After this long, or this many nodes, a reading goes no deeper.
pub const MAX_TIME: Duration = Duration::from_secs(4);
pub const MAX_NODES: usize = 15_000;
pub const MAX_DEPTH: u32 = 100;

#[derive(Default)]
pub struct Reading {
    /// One for each frame.
    pub roots: Vec<Node>,
    pub truncated: bool,
    /// The toolkit says that the top window chooses files.
    pub chooser: bool,
    pub menu_bars: Vec<Object>,
    /// The parts of the top window that scroll.
    pub scroll_areas: Vec<Rect>,
}

pub struct Walk<'a> {
    pub(super) calls: &'a Calls<'a>,
    pub(super) toolkit: Toolkit,
    pub(super) top: Option<WindowId>,
    pub(super) is_behind: bool,
    pub(super) popups: &'a [Rect],
    pub(super) cache: HashMap<Object, Cached>,
    /// The children of each cached node whose children are all cached.
    pub(super) families: HashMap<Object, Vec<Object>>,
    pub(super) handles: RefCell<&'a mut Handles>,
    /// An open menu hangs both from its title and from the app, and a faulty tree may have a cycle.
    pub(super) visited: RefCell<HashSet<Object>>,
    pub(super) deadline: Cell<Instant>,
    pub(super) controls: Cell<usize>,
    pub(super) remainders: RefCell<Vec<Remainder>>,
    pub(super) reading: RefCell<Reading>,
}

/// Where in a window a node is.
#[derive(Clone, Copy)]
pub struct Spot {
    pub(super) window: WindowId,
    /// Its window's place on the screen.
    pub(super) frame: Rect,
    pub(super) placement: Placement,
    /// The part of the screen outside which it can't be seen.
    pub(super) view: Rect,
    /// Its parent's place on the screen, if that was asked for.
    pub(super) parent: Option<Rect>,
    pub(super) depth: u32,
    pub(super) within: Within,
    /// Inside something that scrolls, where what doesn't show can still be reached.
    pub(super) scrolls: bool,
    /// Inside LibreOffice's own widgets, whose positions leave out the height of the menu bar.
    pub(super) drifts: bool,
}

impl Spot {
    pub fn of(frame: &Frame) -> Self {
        let (window, placement, view, within) =
            (frame.window, frame.placement, frame.area, Within::default());
        Self {
            window,
            frame: view,
            placement,
            view,
            parent: None,
            depth: 0,
            within,
            scrolls: false,
            drifts: false,
        }
    }

    /// The spot for the children of a container that covers `area`.
    pub fn inside(mut self, area: Rect, part: Part, may_drift: bool) -> Self {
        let placed = self.placement.place(area);
        let same_size = |other: &Rect| {
            other.width.abs_diff(placed.width) <= 2 && other.height.abs_diff(placed.height) <= 2
        };
        match part {
            Part::Popup => self.view = placed,
            Part::ScrollArea | Part::Table => self.view = self.visible(area).unwrap_or_default(),
            // What is as large as its parent is where its parent is.
            _ => {
                if let Some(parent) =
                    self.parent.filter(|parent| self.drifts && may_drift && same_size(parent))
                {
                    self.placement = self.placement.pinned(area, parent);
                }
            }
        }
        Self { parent: Some(self.placement.place(area)), ..self }
    }

    /// The part of an area that can be seen, on the screen.
    pub fn visible(&self, area: Rect) -> Option<Rect> {
        self.placement.place(area).overlap(self.view)
    }
}

/// What is known of a node before deciding how to read it.
pub struct Seen {
    pub(super) object: Object,
    pub(super) handle: Handle,
    pub(super) role: AtspiRole,
    pub(super) states: States,
    /// It is on the screen, as far as its states say.
    pub(super) shows: bool,
}

#[derive(Default)]
pub struct Search {
    /// Folded words that the next reading is to search for.
    pub(super) wanted: Option<String>,
    /// The rows of each list that the last search found.
    pub(super) found: HashMap<Object, Vec<i32>>,
}

impl Search {
    pub fn of(words: &str) -> Self {
        Self { wanted: Some(fold(words)), ..Self::default() }
    }
}

/// A list that was read only in part.
pub struct Remainder {
    pub list: Object,
    pub handle: Handle,
    pub count: i32,
    /// Set if it is a table, which has cells in place of children.
    pub columns: Option<i32>,
    pub spot: Spot,
    pub read: Range<i32>,
}

impl Remainder {
    pub fn of(list: &Seen, count: i32, columns: Option<i32>, spot: Spot) -> Self {
        Self { list: list.object.clone(), handle: list.handle, count, columns, spot, read: 0..0 }
    }
}

pub fn spare(children: Vec<Node>) -> Node {
    Node { kind: Kind::Spare, children, ..Node::default() }
}

pub fn is_empty(area: Rect) -> bool {
    area.width <= 0 || area.height <= 0
}
