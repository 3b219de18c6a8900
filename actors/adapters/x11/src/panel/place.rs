//! Where on the screen the panel may be, and how large.

use std::io::IoSlice;

use ploy_runtime::screen::Rect;
use ploy_runtime::text::Fault;
use x11rb::connection::RequestConnection;
use x11rb::protocol::xproto::{AtomEnum, GetInputFocusReply};

use crate::link::Link;

/// The top, the bottom, and a corner for a drag that runs between the two.
pub struct Places([Rect; 3]);

impl Places {
    pub fn on(link: &Link, width: u16, height: u16) -> Result<Self, Fault> {
        let (width, height, screen) = (i32::from(width), i32::from(height), link.screen());
        let whole =
            Rect { x: 0, y: 0, width: screen.width_in_pixels.into(), height: screen.height_in_pixels.into() };
        let monitor = first_monitor(link).unwrap_or(whole);
        // The desktop's own bars are left uncovered.
        let work: Vec<_> = link.property(link.root, link.atoms._NET_WORKAREA)?.numbers().collect();
        let work = work.first_chunk().map(|sides: &[u32; 4]| rect(sides.map(u32::cast_signed)));
        let room = work.and_then(|work| work.overlap(monitor)).unwrap_or(monitor);
        let margin = height / 5;
        let top = Rect { x: room.centre().x - width / 2, y: room.y + margin, width, height };
        let bottom = Rect { y: room.y + room.height - height - margin, ..top };
        Ok(Self([top, bottom, Rect { x: room.x + margin, y: room.centre().y, ..top }]))
    }

    pub fn usual(&self) -> Rect {
        self.0[0]
    }

    pub fn clear_of(&self, areas: &[Rect]) -> Option<Rect> {
        self.0.into_iter().find(|&place| areas.iter().all(|&area| place.overlap(area).is_none()))
    }
}

fn rect([x, y, width, height]: [i32; 4]) -> Rect {
    Rect { x, y, width, height }
}

/// Xinerama lists the primary monitor first. One request doesn't earn the library's whole module.
fn first_monitor(link: &Link) -> Option<Rect> {
    const QUERY_SCREENS: u8 = 5;
    let opcode = link.x.extension_information("XINERAMA").ok()??.major_opcode;
    let [low, high] = 1u16.to_ne_bytes();
    let request = [opcode, QUERY_SCREENS, low, high];
    let cookie = link.x.send_request_with_reply::<GetInputFocusReply>(&[IoSlice::new(&request)], Vec::new());
    let answer = cookie.ok()?.raw_reply().ok()?;
    let sides = answer.get(32..)?.as_chunks().0.first_chunk::<4>()?;
    Some(rect(sides.map(|side| i16::from_ne_bytes(side).into())))
}

/// How many of the screen's pixels make one of a usual screen's.
pub fn scale(link: &Link) -> Result<f32, Fault> {
    let resources = link.property(link.root, AtomEnum::RESOURCE_MANAGER)?.text();
    let dpi = resources.lines().find_map(|line| line.strip_prefix("Xft.dpi:")?.trim().parse::<u16>().ok());
    Ok((f32::from(dpi.unwrap_or(96)) / 96.0).clamp(1.0, 4.0))
}
