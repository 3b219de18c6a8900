//! An app's top-level nodes: which window each describes, and how its positions map to the screen.

use futures_util::future::join_all;
use ploy_ports::platform::{Anchor, TopLevel};
use ploy_runtime::screen::{Point, Rect, WindowId};

use super::bus::Peer;
use super::calls::{Object, Origin};
use super::roles::{AtspiRole, States, Toolkit};
use super::wire::Calls;

pub const MAX_FRAMES: usize = 200;

/// How an app's positions become the screen's: scaled, then moved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    scale: f64,
    offset: Point,
}

impl Placement {
    pub fn place(self, area: Rect) -> Rect {
        let scaled = |length: i32| (f64::from(length) * self.scale).round() as i32;
        let (x, y) =
            (scaled(area.x).saturating_add(self.offset.x), scaled(area.y).saturating_add(self.offset.y));
        Rect { x, y, width: scaled(area.width), height: scaled(area.height) }
    }

    /// A point of the screen as the app would give it.
    pub fn unplace(self, point: Point) -> Point {
        let unscaled = |at: i32, offset: i32| ((f64::from(at) - f64::from(offset)) / self.scale) as i32;
        Point { x: unscaled(point.x, self.offset.x), y: unscaled(point.y, self.offset.y) }
    }

    /// The placement that puts the corner of the app's `area` on the corner of the screen's `truth`.
    pub fn pinned(self, area: Rect, truth: Rect) -> Self {
        let scaled = Self { offset: Point::default(), ..self }.place(area);
        Self {
            offset: Point { x: truth.x.saturating_sub(scaled.x), y: truth.y.saturating_sub(scaled.y) },
            ..self
        }
    }

    /// Toolkits count in their own units, which are larger than pixels on a dense screen.
    fn of(extents: Rect, window: &TopLevel, toolkit: Toolkit) -> Self {
        if let Some(Anchor { offset, .. }) = window.anchor {
            return Self { scale: 1.0, offset };
        }
        let content = window.client.width - 2 * window.shadow.x;
        let ratios = [window.client.width, window.frame.width, content]
            .map(|width| f64::from(width) / f64::from(extents.width.max(1)));
        let step = if matches!(toolkit, Toolkit::Atk | Toolkit::Gtk4) { 1.0 } else { 0.25 };
        let rounded = |ratio: f64| ((ratio / step).round() * step).clamp(1.0, 4.0);
        let nearest =
            ratios.into_iter().min_by(|a, b| (a - rounded(*a)).abs().total_cmp(&(b - rounded(*b)).abs()));
        let placement = Self { scale: nearest.map_or(1.0, rounded), offset: Point::default() };
        if toolkit != Toolkit::Gtk4 {
            return placement;
        }
        // GTK 4 counts from inside its shadow or, with no compositor, from inside an even border.
        let border = (window.client.width - placement.place(extents).width) / 2;
        let inset =
            if window.shadow == Point::default() { Point { x: border, y: border } } else { window.shadow };
        Self { offset: Point { x: window.client.x + inset.x, y: window.client.y + inset.y }, ..placement }
    }
}

/// A top-level node that is on the screen.
pub struct Frame {
    pub object: Object,
    /// The window that it describes, or for a popup the one that it is open over.
    pub window: WindowId,
    pub kind: FrameKind,
    pub is_active: bool,
    pub area: Rect,
    pub placement: Placement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FrameKind {
    Main,
    Dialog,
    Popup,
}

struct Candidate {
    object: Object,
    name: String,
    role: Option<AtspiRole>,
    states: States,
    extents: Rect,
}

pub fn origin(toolkit: Toolkit) -> Origin {
    if toolkit == Toolkit::Gtk4 { Origin::Window } else { Origin::Screen }
}

/// The frames of some windows, the topmost first, after those of the popups that are open.
/// There are none unless the topmost window is described. `active` is the window in front.
pub async fn frames(
    calls: &Calls<'_>,
    peer: &Peer,
    windows: &[TopLevel],
    active: Option<WindowId>,
    popups: &[Rect],
) -> Vec<Frame> {
    let toolkit = peer.toolkit;
    let candidate = async |object: Object| {
        let (role, states, name, extents) = tokio::join!(
            calls.role(&object),
            calls.states(&object),
            calls.name(&object),
            calls.extents(&object, origin(toolkit))
        );
        let states = states.filter(|states| states.has(States::SHOWING) || states.has(States::VISIBLE))?;
        Some(Candidate { object, name, role, states, extents: extents.unwrap_or_default() })
    };
    let children = calls.children(&Object::root(&peer.name)).await.into_iter().take(MAX_FRAMES);
    let mut candidates: Vec<Candidate> =
        join_all(children.map(candidate)).await.into_iter().flatten().collect();

    let mut frames = Vec::new();
    for window in windows {
        let scores =
            candidates.iter().map(|candidate| likeness(candidate, window, active, toolkit)).enumerate();
        let Some((best, _)) = scores.filter(|&(_, score)| score > 1).max_by_key(|&(_, score)| score) else {
            break;
        };
        let Candidate { object, role, extents, .. } = candidates.remove(best);
        // A dialog that is a whole program is an ordinary window to the window manager.
        let is_dialog = window.is_dialog()
            || matches!(role, Some(AtspiRole::DIALOG | AtspiRole::ALERT | AtspiRole::FILE_CHOOSER));
        // Only the dialog on top takes input.
        let kind = if is_dialog && frames.is_empty() { FrameKind::Dialog } else { FrameKind::Main };
        let placement = Placement::of(extents, window, toolkit);
        frames.push(Frame {
            object,
            window: window.id,
            kind,
            is_active: active == Some(window.id),
            area: window.client,
            placement,
        });
    }
    let Some(&Frame { window, placement, .. }) = frames.first() else { return frames };
    for Candidate { object, role, extents, .. } in candidates {
        let placed = placement.place(extents);
        if let Some(&area) = popups.iter().find(|&&popup| distance(popup, placed) <= 64)
            && role != Some(AtspiRole::TOOL_TIP)
        {
            frames.insert(
                0,
                Frame { object, window, kind: FrameKind::Popup, is_active: false, area, placement },
            );
        }
    }
    frames
}

fn distance(one: Rect, other: Rect) -> u32 {
    let gaps = [
        one.x.abs_diff(other.x),
        one.y.abs_diff(other.y),
        one.width.abs_diff(other.width),
        one.height.abs_diff(other.height),
    ];
    gaps.into_iter().max().unwrap_or_default()
}

/// As a rule nothing links a node to its window, and titles repeat or lag, so each sign counts.
fn likeness(candidate: &Candidate, window: &TopLevel, active: Option<WindowId>, toolkit: Toolkit) -> u32 {
    if let Some(Anchor { frame, .. }) = window.anchor {
        return if frame == candidate.object.id() { u32::MAX } else { 0 };
    }
    let placed = Placement::of(candidate.extents, window, toolkit).place(candidate.extents);
    let gap = distance(placed, window.client).min(distance(placed, window.frame));
    let slack = 32 + 3 * window.shadow.x.unsigned_abs();
    let (name, title) = (candidate.name.trim(), window.title.trim());
    let signs = [
        (8, name == title && !name.is_empty()),
        (2, !name.is_empty() && !title.is_empty() && (name.starts_with(title) || title.starts_with(name))),
        (4, gap <= slack),
        (2, gap <= 2),
        (1, candidate.states.has(States::ACTIVE) == (active == Some(window.id))),
    ];
    signs.into_iter().filter(|(_, holds)| *holds).map(|(weight, _)| weight).sum()
}
