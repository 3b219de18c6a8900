//! What Ploy sees of a web page, a document or a list of search results.

use serde::{Deserialize, Serialize};

use crate::screen::{Element, Handle, Role};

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
    /// The addresses of its frames, which are not read.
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
        url::Url::parse(&self.url).map(|url| url.origin().ascii_serialization()).unwrap_or_default()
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
        links.chain(self.frames.iter().map(String::as_str))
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
