//! One list of windows, out of those that apps describe and those that the compositor knows.

use std::collections::HashMap;

use ploy_ports::WINDOW_CLASS;
use ploy_ports::platform::{Anchor, Frame, FrameKind, TopLevel, WindowClass};
use ploy_runtime::screen::{Point, Rect, WindowId, WindowKind};

use crate::shell::Surface;

pub struct Seen {
    pub window: TopLevel,
    pub is_active: bool,
    /// Its rectangles are the screen's, and not the app's own.
    pub is_placed: bool,
    pub is_floating: bool,
}

#[derive(Default)]
pub struct Memory {
    /// The frame that each surface was last matched with, since titles lag.
    matches: HashMap<u64, u64>,
    /// Without a shell, the frames in the order in which they were last seen to come forward.
    order: Vec<u64>,
    /// What a dialog opened over, which nothing tells later.
    parents: HashMap<WindowId, Option<WindowId>>,
}

impl Memory {
    /// The topmost first. `surfaces` are none if there is no shell.
    pub fn merge(&mut self, frames: &[Frame], surfaces: Option<&[Surface]>) -> Vec<Seen> {
        // GNOME describes its whole screen as a window of its own.
        let is_a_window = |frame: &&Frame| frame.kind != FrameKind::Popup && frame.app_name != "gnome-shell";
        let frames: Vec<_> = frames.iter().filter(is_a_window).collect();
        let mut all = match surfaces {
            Some(surfaces) => self.matched(frames, surfaces),
            None => self.ordered(frames),
        };
        self.parents.retain(|id, _| all.iter().any(|it| it.window.id == *id));
        // From the bottom, so that a dialog is over those that are older.
        for index in (0..all.len()).rev().filter(|&index| all[index].window.is_dialog()).collect::<Vec<_>>() {
            let TopLevel { id, pid, .. } = all[index].window;
            let is_under = |it: &&TopLevel| {
                it.pid == pid
                    && it.id != id
                    && (!it.is_dialog() || it.modal && self.parents.contains_key(&it.id))
            };
            let under = all.iter().map(|it| &it.window).find(is_under).map(|it| it.id);
            all[index].window.parent = *self.parents.entry(id).or_insert(under);
        }
        all
    }

    fn ordered(&mut self, mut frames: Vec<&Frame>) -> Vec<Seen> {
        self.order.retain(|id| frames.iter().any(|frame| frame.id == *id));
        let new: Vec<_> =
            frames.iter().filter(|frame| !self.order.contains(&frame.id)).map(|frame| frame.id).collect();
        self.order.splice(..0, new.into_iter().rev());
        frames.sort_by_key(|frame| (!frame.is_active, self.order.iter().position(|id| *id == frame.id)));
        self.order = frames.iter().map(|frame| frame.id).collect();
        let alone = |frame: &Frame| {
            let Frame { id, is_active, is_minimised: is_hidden, .. } = *frame;
            let (title, app_id) = (frame.title.clone(), app_id(frame));
            seen(&Surface { id, title, app_id, is_active, is_hidden, ..Surface::default() }, Some(frame))
        };
        frames.into_iter().map(alone).collect()
    }

    fn matched(&mut self, frames: Vec<&Frame>, surfaces: &[Surface]) -> Vec<Seen> {
        let mut pairs = Vec::new();
        for surface in surfaces {
            let was = self.matches.get(&surface.id);
            pairs.extend(
                frames.iter().filter_map(|&frame| Some((likeness(surface, frame, was)?, surface.id, frame))),
            );
        }
        pairs.sort_by_key(|pair| std::cmp::Reverse(pair.0));
        let mut chosen: HashMap<u64, &Frame> = HashMap::new();
        for (_, surface, frame) in pairs {
            if chosen.values().all(|other| other.id != frame.id) {
                chosen.entry(surface).or_insert(frame);
            }
        }
        self.matches = chosen.iter().map(|(surface, frame)| (*surface, frame.id)).collect();
        surfaces.iter().map(|surface| seen(surface, chosen.get(&surface.id).copied())).collect()
    }
}

/// What a compositor would have called its app. LibreOffice has one name for all its parts, which only titles tell apart.
fn app_id(frame: &Frame) -> String {
    match frame.title.rsplit_once(" LibreOffice ").filter(|_| frame.app_name == "soffice") {
        Some((_, part)) => format!("libreoffice-{}", part.to_lowercase()),
        None => frame.app_name.clone(),
    }
}

/// Nothing if they can't be one window.
fn likeness(surface: &Surface, frame: &Frame, was: Option<&u64>) -> Option<u32> {
    let (title, name, was_it) = (surface.title.trim(), frame.title.trim(), was == Some(&frame.id));
    let starts_alike =
        !name.is_empty() && !title.is_empty() && (title.starts_with(name) || name.starts_with(title));
    let has_size =
        surface.area.is_some_and(|it| (it.width, it.height) == (frame.area.width, frame.area.height));
    // An alert's node is called by its kind, and its window has no title.
    let is_alert =
        title.is_empty() && frame.kind == FrameKind::Dialog && frame.is_active && surface.is_active;
    let signs = [
        (16, title == name),
        (8, starts_alike),
        (4, frame.is_active && surface.is_active),
        (2, was_it),
        (1, has_size),
    ];
    let may_be = surface.pid.map_or(starts_alike || was_it || is_alert, |pid| pid == frame.pid);
    may_be.then(|| signs.into_iter().filter(|sign| sign.1).map(|sign| sign.0).sum())
}

fn seen(surface: &Surface, frame: Option<&Frame>) -> Seen {
    let (own_area, pid) =
        (frame.map(|it| it.area).unwrap_or_default(), surface.pid.or(frame.map(|it| it.pid)).unwrap_or(0));
    let area = surface.area.unwrap_or(own_area);
    let anchor = frame.map(|frame| {
        // A frame that is larger than its window has a shadow around it.
        let has_shadow = own_area.width > area.width;
        let corner = if has_shadow { frame.content } else { corner_of(own_area) };
        Anchor { frame: frame.id, offset: Point { x: area.x - corner.x, y: area.y - corner.y } }
    });
    let shadow = frame
        .filter(|_| surface.area.is_none())
        .map(|it| Point { x: it.content.x - area.x, y: it.content.y - area.y });
    let window = TopLevel {
        id: WindowId(surface.id),
        pid,
        title: surface.title.clone(),
        class: WindowClass { instance: surface.app_id.clone(), class: surface.app_id.clone() },
        kind: if frame.is_some_and(|it| it.kind == FrameKind::Dialog) {
            WindowKind::Dialog
        } else {
            WindowKind::Main
        },
        client: area,
        frame: surface.border.unwrap_or(area),
        shadow: shadow.unwrap_or_default(),
        parent: None,
        modal: frame.is_some_and(|it| it.is_modal),
        out_of_reach: surface.is_hidden,
        own: is_ploys_browser(pid),
        anchor,
    };
    Seen {
        window,
        is_active: surface.is_active,
        is_placed: surface.area.is_some(),
        is_floating: surface.is_floating,
    }
}

fn corner_of(area: Rect) -> Point {
    Point { x: area.x, y: area.y }
}

/// The app's window is a browser's, whose class Wayland doesn't pass on.
fn is_ploys_browser(pid: u32) -> bool {
    let line = std::fs::read(format!("/proc/{pid}/cmdline")).unwrap_or_default();
    String::from_utf8_lossy(&line)
        .split(['\0', ' '])
        .any(|word| word.strip_prefix("--class=") == Some(WINDOW_CLASS))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn frame(id: u64, pid: u32, title: &str) -> Frame {
        Frame {
            id,
            pid,
            title: title.into(),
            area: Rect { x: 0, y: 0, width: 692, height: 569 },
            ..Frame::default()
        }
    }

    fn surface(id: u64, title: &str) -> Surface {
        Surface { id, title: title.into(), ..Surface::default() }
    }

    #[test]
    fn windows_of_one_title_are_told_apart_by_process_and_placed_inside_their_shadow() {
        let area = Some(Rect { x: 300, y: 100, width: 640, height: 517 });
        let frames =
            [7, 8].map(|id| Frame { content: Point { x: 26, y: 23 }, ..frame(id, id as u32, "Notes") });
        let surfaces =
            [(1, 8), (2, 7)].map(|(id, pid)| Surface { pid: Some(pid), area, ..surface(id, "Notes") });
        let anchors: Vec<_> =
            Memory::default().merge(&frames, Some(&surfaces)).iter().map(|it| it.window.anchor).collect();
        assert_eq!(anchors, [8, 7].map(|frame| Some(Anchor { frame, offset: Point { x: 274, y: 77 } })));
    }

    #[test]
    fn a_match_outlasts_a_title_that_lags_and_a_window_with_no_tree_gets_none() {
        let mut memory = Memory::default();
        let mut pids = |title| {
            let all = memory.merge(&[frame(7, 70, "a.txt")], Some(&[surface(2, "Game"), surface(1, title)]));
            all.iter().map(|it| it.window.pid).collect::<Vec<_>>()
        };
        assert_eq!([pids("a.txt"), pids("*b.txt")], [[0, 70]; 2]);
    }

    #[test]
    fn a_dialog_belongs_to_the_window_that_was_in_front_as_it_opened() {
        let (mut memory, one, two) = (Memory::default(), frame(1, 9, "one"), frame(2, 9, "two"));
        let dialog = |id| Frame { kind: FrameKind::Dialog, is_modal: true, ..frame(id, 9, "Save") };
        memory.merge(&[Frame { is_active: true, ..one.clone() }, two.clone()], None);
        memory.merge(&[one.clone(), two.clone(), dialog(3)], None);
        let all = memory.merge(&[one, two, dialog(3), dialog(4)], None);
        let links: Vec<_> = all.iter().map(|it| (it.window.id.0, it.window.parent.map(|id| id.0))).collect();
        assert_eq!(links, [(4, Some(3)), (3, Some(1)), (1, None), (2, None)]);
    }
}
