//! Joins the readings of a page's frames to its own, under one set of handles.

use std::time::Duration;

use ploy_ports::FramePath;
use ploy_runtime::screen::{Flags, Handle, Role};
use ploy_runtime::web::{Frame, MAX_PAGE_CHARS, Page, address};
use ploy_runtime::words::clip;
use serde::Deserialize;

/// The longest that all of a page's frames may hold a reading up, how many are read, and how deep.
pub(super) const FRAMES_LIMIT: Duration = Duration::from_secs(3);
pub(super) const MAX_FRAMES: usize = 8;
pub(super) const MAX_FRAME_DEPTH: usize = 3;
/// A handle's low bits are the one in its own document, and the rest say which that is.
const HANDLE_BITS: u32 = 22;
const MAX_ELEMENTS: usize = 2_000;
const MAX_POP_UP_CHARS: usize = 2_000;

/// The part of its page that a frame is in.
#[derive(Clone, Copy, PartialEq, Deserialize)]
pub(super) enum Part {
    PopUp,
    Main,
    Rest,
}

/// A frame, as the document around it sees it.
#[derive(Deserialize)]
pub(super) struct Embedded {
    pub handle: u32,
    pub source: String,
    label: String,
    /// How many of that document's elements come before it.
    place: usize,
    pub part: Part,
    /// It is no ad, and large enough to show something.
    pub is_wanted: bool,
}

/// The frames of the page that is open.
#[derive(Default)]
pub(super) struct Frames {
    known: Vec<FramePath>,
    /// The document of the latest act.
    pub acted_in: FramePath,
}

impl Frames {
    /// An element's frame, and its handle there.
    pub fn locate(&self, Handle(handle): Handle) -> Option<(FramePath, u32)> {
        let frame = match (handle >> HANDLE_BITS) as usize {
            0 => Vec::new(),
            number => self.known.get(number - 1)?.clone(),
        };
        Some((frame, handle % (1 << HANDLE_BITS)))
    }

    /// Makes a frame's handles unlike any other document's, unless the page has had too many frames.
    pub fn renumber(&mut self, frame: &[u32], page: &mut Page) -> Option<()> {
        if !self.known.iter().any(|known| known == frame) {
            self.known.push(frame.to_vec());
        }
        let number = self.known.iter().position(|known| known == frame)? + 1;
        let base = u32::try_from(number).ok()?.checked_mul(1 << HANDLE_BITS)?;
        let in_forms = page.forms.iter_mut().flat_map(|form| {
            form.members.iter_mut().chain(form.submitters.iter_mut().flat_map(|way| &mut way.button))
        });
        let handles = page.elements.iter_mut().map(|it| &mut it.handle).chain(in_forms);
        let handles = handles
            .chain(page.constraints.iter_mut().map(|it| &mut it.handle))
            .chain(page.remarks.iter_mut().map(|it| &mut it.handle));
        handles.for_each(|handle| handle.0 = base + handle.0 % (1 << HANDLE_BITS));
        Some(())
    }
}

/// The address that a frame is judged by. One with none of its own belongs to whoever wrote it.
pub(super) fn address_of(own: &str, origin: &str, outer: &str) -> String {
    let is_outer_s = |url: &url::Url| address::parse(outer).is_ok_and(|outer| outer.origin() == url.origin());
    let web = |url: &str| url::Url::parse(url).ok().filter(address::is_web);
    web(own).or(web(origin).filter(|url| !is_outer_s(url))).map_or_else(|| outer.to_owned(), String::from)
}

/// Puts frames' readings in their places in that of the document around them. They come in its order.
pub(super) fn join(page: &mut Page, frames: Vec<(Embedded, Page)>) {
    let mut added = 0;
    for (embedded, mut inner) in frames {
        inner.truncated |= page.elements.len() + inner.elements.len() > MAX_ELEMENTS;
        inner.elements.truncate(MAX_ELEMENTS.saturating_sub(page.elements.len()));
        // An editor's frame has the name that its empty body lacks.
        if let [only] = &mut inner.elements[..]
            && only.role == Role::Textarea
            && only.label.is_empty()
        {
            only.label = embedded.label;
        }
        if embedded.part == Part::PopUp {
            inner.elements.iter_mut().for_each(|element| element.flags |= Flags::IN_DIALOG);
            inner.pop_up = inner.lines().collect::<Vec<_>>().join(" ");
        }
        let heading = if inner.site() == page.site() {
            String::new()
        } else {
            format!("Frame: {}\n", clip(&inner.url, 300))
        };
        let text = if inner.text.is_empty() { String::new() } else { heading + &inner.text };
        let into = if embedded.part == Part::Main { &mut page.text } else { &mut page.rest };
        page.truncated |= inner.truncated | !append(into, '\n', &text, MAX_PAGE_CHARS);
        append(&mut page.rest, '\n', &inner.rest, MAX_PAGE_CHARS);
        append(&mut page.pop_up, ' ', &inner.pop_up, MAX_POP_UP_CHARS);

        // An element goes by the first frame that has it, so the inner ones come first.
        page.read_frames.append(&mut inner.read_frames);
        let members = inner.elements.iter().map(|element| element.handle).collect();
        page.read_frames.push(Frame { url: inner.url, members });
        let place = (embedded.place + added).min(page.elements.len());
        added += inner.elements.len();
        page.elements.splice(place..place, inner.elements);
        page.forms.extend(inner.forms);
        page.constraints.extend(inner.constraints);
        page.remarks.extend(inner.remarks);
        page.frames.extend(inner.frames);
        page.scroll.pixels = page.scroll.pixels.saturating_add(inner.scroll.pixels);
    }
}

/// Says whether all of it had room.
fn append(text: &mut String, separator: char, more: &str, max_chars: usize) -> bool {
    let room = max_chars.saturating_sub(text.chars().count() + 1);
    text.extend((!text.is_empty() && !more.is_empty() && room > 0).then_some(separator));
    let mut more = more.chars();
    text.extend(more.by_ref().take(room));
    more.next().is_none()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frame_with_no_address_is_its_writer_s() {
        for (own, origin, judged) in [
            ("https://b.pt/form", "https://b.pt", "https://b.pt/form"),
            ("about:blank", "https://a.pt", "https://a.pt/page"),
            ("about:srcdoc", "null", "https://a.pt/page"),
            ("blob:https://b.pt/1", "https://b.pt", "https://b.pt/"),
        ] {
            assert_eq!(address_of(own, origin, "https://a.pt/page"), judged);
        }
    }
}
