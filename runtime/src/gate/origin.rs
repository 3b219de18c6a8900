//! The places that a text is read from, and that it goes to.

use serde::{Deserialize, Serialize};
use url::Url;

use crate::apps::AppKind;
use crate::screen::{Element, Flags, Observation, Role};
use crate::web::address::{host_of, is_web};
use crate::words::words;

/// A document or a site, on the person's own screen.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Origin {
    /// The words of a window's title, which leave out any mark for unsaved changes.
    Document { app: String, title: String },
    /// A host, with its port if that is not the usual one.
    Site(String),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Destination {
    SearchEngine,
    /// As in [`Origin::Site`]. It is empty for a page that doesn't tell its address.
    Site(String),
}

/// Text going from the person's screen to the web.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Transfer {
    pub from: Origin,
    pub to: Destination,
}

impl Origin {
    pub fn file(path: &str) -> Self {
        Self::Document { app: String::new(), title: path.to_owned() }
    }

    pub fn window(screen: &Observation) -> Self {
        let title = screen.window.as_ref().map(|window| words(&window.title).join(" "));
        Self::Document { app: screen.app.app.id.clone(), title: title.unwrap_or_default() }
    }

    /// The site that an element is on, or else its window.
    pub fn of(element: Option<&Element>, screen: &Observation) -> Self {
        let site = element.and_then(|element| address_of(element, screen)).filter(is_web);
        site.map_or_else(|| Self::window(screen), |url| Self::Site(site_of(&url)))
    }
}

impl Destination {
    /// Where text in this element goes, if the element is part of the web.
    pub fn of(element: &Element, screen: &Observation) -> Option<Self> {
        match Origin::of(Some(element), screen) {
            Origin::Site(site) => Some(Self::Site(site)),
            // A browser's local page has scripts too.
            _ => (is_in_page(element) && AppKind::of(&screen.app.app) == AppKind::Browser)
                .then(|| Self::Site(String::new())),
        }
    }

    pub fn is(&self, origin: &Origin) -> bool {
        matches!((self, origin), (Self::Site(to), Origin::Site(from)) if to == from)
    }
}

pub fn site_of(url: &Url) -> String {
    let host = host_of(url).trim_start_matches("www.");
    url.port().map_or_else(|| host.to_owned(), |port| format!("{host}:{port}"))
}

pub fn is_in_page(element: &Element) -> bool {
    element.is(Flags::IN_PAGE) || element.role == Role::Page
}

/// The address of the page that the window shows.
pub fn page_address(screen: &Observation) -> Option<Url> {
    let mut pages = screen
        .elements
        .iter()
        .filter(|it| it.role == Role::Page && !it.flags.intersects(Flags::IN_POPUP | Flags::IN_DEVTOOLS));
    pages.find_map(|page| Url::parse(page.url.as_deref()?).ok())
}

/// The address of the document that holds an element. A field in a frame has that frame's.
pub fn address_of(element: &Element, screen: &Observation) -> Option<Url> {
    let own = element.url.as_deref().filter(|_| element.role != Role::Link);
    let own = own.and_then(|url| Url::parse(url).ok()).filter(is_web);
    is_in_page(element).then(|| own.or_else(|| page_address(screen))).flatten()
}
