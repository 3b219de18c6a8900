//! What Ploy sees of a web page, a document or a list of search results.

use serde::{Deserialize, Serialize};

use crate::screen::{Element, Handle, Role};
use crate::stored::is_default;

/// The most characters kept of a page's text.
pub const MAX_PAGE_CHARS: usize = 400_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    /// A live page in the browser.
    #[default]
    Html,
    Pdf,
    /// Its title is the phrase, and each element is a result with the snippet as its group.
    Results,
    /// A table or a text that is no web page, such as CSV or XML.
    Data,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Field {
    /// HTML's type for it, such as `email`, `textarea` or `hidden`.
    pub kind: String,
    pub name: String,
    pub label: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Form {
    pub fields: Vec<Field>,
    /// The listed elements that belong to it.
    pub members: Vec<Handle>,
    /// The ways to submit it. The first is what Return does in one of its fields.
    pub submitters: Vec<Submitter>,
}

/// A button may send its form to an address of its own, by a method of its own.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Submitter {
    /// `None` if the form has no button.
    pub button: Option<Handle>,
    pub label: String,
    pub action: String,
    pub post: bool,
}

/// What a select, or a field such as a date's, takes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Constraint {
    pub handle: Handle,
    pub options: Vec<String>,
    /// Such as `YYYY-MM-DD`, or nothing.
    pub format: String,
}

/// What an element's line says beside its state.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Remarks {
    pub handle: Handle,
    /// Such as `max 12`.
    pub limits: Vec<String>,
    /// What the page has against its value, or nothing.
    pub problem: String,
    /// That kept the last act from going on.
    pub was_refused: bool,
    pub scrolls: bool,
    /// The pointer on it shows something.
    pub hovers: bool,
}

/// A frame that was read. Its text and its elements are among the page's.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Frame {
    /// Its address, or that of the document which wrote it.
    pub url: String,
    pub members: Vec<Handle>,
}

/// How much of a page has been scrolled past.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scroll {
    pub pixels: u32,
    pub chars: u32,
    pub elements: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Page {
    pub kind: Kind,
    pub url: String,
    pub title: String,
    /// The HTTP status that it came with.
    pub status: u16,
    /// The main text, with a line for each paragraph, table row or item of a listing.
    pub text: String,
    /// What else shows, apart from navigation and footers. A reading leaves it out, but `find` looks in it.
    pub rest: String,
    /// The words of the banners and dialogs that are drawn over it.
    pub pop_up: String,
    /// Pop-ups first, then the main content. An element's number is its index plus one.
    pub elements: Vec<Element>,
    pub forms: Vec<Form>,
    pub constraints: Vec<Constraint>,
    /// The addresses of the frames that were not read.
    pub frames: Vec<String>,
    /// What its alerts and questions said since the last reading.
    pub dialogs: Vec<String>,
    /// Where it tried to go by itself while it was being read, and was not let.
    pub kept_from: Option<String>,
    pub scroll: Scroll,
    /// It has more text or elements than were kept.
    pub truncated: bool,
    /// It was still loading when the wait ended.
    pub unfinished: bool,
    /// The language that it declares, such as `pt-PT`. Empty if it declares none.
    #[serde(default)]
    pub language: String,
    #[serde(skip_serializing_if = "is_default")]
    pub remarks: Vec<Remarks>,
    #[serde(skip_serializing_if = "is_default")]
    pub read_frames: Vec<Frame>,
    /// The messages that came and went while it was waited for, such as toasts.
    #[serde(skip_serializing_if = "is_default")]
    pub notices: Vec<String>,
    /// All that the field held which was just typed in, if that could be told.
    #[serde(skip_serializing_if = "is_default")]
    pub typed: Option<String>,
    /// It was just to be scrolled, and nothing moved.
    #[serde(skip_serializing_if = "is_default")]
    pub is_unmoved: bool,
    /// These results are Wikipedia's alone, since the search engine is blocked.
    #[serde(skip_serializing_if = "is_default")]
    pub is_narrower: bool,
}

/// An address's scheme, host and port.
fn site_of(url: &str) -> String {
    url::Url::parse(url).map(|url| url.origin().ascii_serialization()).unwrap_or_default()
}

impl Page {
    /// Whether an answer may rest on it: results and error pages are no sources.
    pub fn is_source(&self) -> bool {
        self.kind != Kind::Results && self.status < 400
    }

    pub fn is_login_wall(&self) -> bool {
        let asks_password = self.elements.iter().any(|element| element.role == Role::Password);
        matches!(self.status, 401 | 403) || (asks_password && self.text.len() < 2_000)
    }

    /// Its scheme, host and port.
    pub fn site(&self) -> String {
        site_of(&self.url)
    }

    /// The address of the document that an element is in: the page's, or a frame's.
    pub fn address_at(&self, handle: Handle) -> &str {
        let frame = self.read_frames.iter().find(|frame| frame.members.contains(&handle));
        frame.map_or(&self.url, |frame| &frame.url)
    }

    pub fn site_at(&self, handle: Handle) -> String {
        site_of(self.address_at(handle))
    }

    pub fn remarks_on(&self, element: &Element) -> Option<&Remarks> {
        self.remarks.iter().find(|remarks| remarks.handle == element.handle)
    }

    pub fn form_of(&self, element: &Element) -> Option<&Form> {
        self.forms.iter().find(|form| form.members.contains(&element.handle))
    }

    pub fn constraint_of(&self, element: &Element) -> Option<&Constraint> {
        self.constraints.iter().find(|constraint| constraint.handle == element.handle)
    }

    /// Puts each of its texts through `change`.
    pub fn rewrite(&mut self, mut change: impl FnMut(&mut String)) {
        let whole =
            [&mut self.url, &mut self.title, &mut self.text, &mut self.rest, &mut self.pop_up].into_iter();
        whole
            .chain(&mut self.frames)
            .chain(&mut self.dialogs)
            .chain(&mut self.kept_from)
            .chain(&mut self.notices)
            .chain(&mut self.typed)
            .chain(self.read_frames.iter_mut().map(|frame| &mut frame.url))
            .chain(self.remarks.iter_mut().flat_map(|it| it.limits.iter_mut().chain([&mut it.problem])))
            .chain(self.constraints.iter_mut().flat_map(|constraint| &mut constraint.options))
            .for_each(&mut change);
        self.elements.iter_mut().flat_map(Element::texts_mut).for_each(&mut change);
        for Form { fields, submitters, .. } in &mut self.forms {
            let fields = fields.iter_mut().flat_map(|field| [&mut field.name, &mut field.label]);
            fields
                .chain(submitters.iter_mut().flat_map(|way| [&mut way.label, &mut way.action]))
                .for_each(&mut change);
        }
    }

    /// Every address that it shows as a link or a frame.
    pub fn links(&self) -> impl Iterator<Item = &str> {
        let links = self.elements.iter().filter_map(|element| element.url.as_deref());
        links.chain(
            self.frames.iter().chain(self.read_frames.iter().map(|frame| &frame.url)).map(String::as_str),
        )
    }

    /// The lines of its main text, and then those of the rest.
    pub fn lines(&self) -> impl Iterator<Item = &str> {
        self.text.lines().chain(self.rest.lines())
    }
}

/// The tab is about to ask for an address, whatever started that. Nothing has been sent yet.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Navigation {
    pub url: String,
    /// It carries a form's data.
    pub submits: bool,
    pub post: bool,
    /// Its host's name stands for a private address.
    pub resolves_private: bool,
}
