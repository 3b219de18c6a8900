//! The person's own browser, which has their logins: its address bar, its developer tools and its settings.

use url::Url;

use super::desktop::receiver;
use super::edits::{Edit, Input};
use super::origin::{Destination, address_of, is_in_page, page_address, site_of};
use super::{Concern, Risk};
use crate::action::Gesture;
use crate::apps::AppKind;
use crate::keys::{Key, Modifiers, Shortcut};
use crate::lexicon::{browsers, editing};
use crate::screen::{Element, Flags, Role, WindowKind};
use crate::text;
use crate::web::address::{self, host_of, is_private, is_web};
use crate::web::{Clearance, Navigation};
use crate::words::{clip, is_invisible, quoted, words};

/// A browser runs or opens these even with a space after the colon.
const OWN_SCHEMES: &[&str] = &["javascript", "vbscript", "data", "blob", "file", "view-source", "about"];
/// These look like a scheme, and go to the search engine.
const SEARCH_OPERATORS: &[&str] = &[
    "site",
    "filetype",
    "ext",
    "intitle",
    "allintitle",
    "inurl",
    "intext",
    "define",
    "before",
    "after",
    "related",
];
/// The browser's own pages that only show what a new tab or its toolbar does.
const HARMLESS_PAGES: &[&str] =
    &["blank", "srcdoc", "home", "newtab", "new-tab-page", "omnibox", "chromewebdata"];

/// What a browser makes of the text in its address bar.
pub enum Entry {
    Address(Url),
    Search,
    /// Any scheme but http and https.
    Other(String),
}

impl Entry {
    pub fn of(text: &str) -> Self {
        let text: String = text.chars().filter(|&it| !it.is_control() && !is_invisible(it)).collect();
        let text = text.trim();
        if text.starts_with(['/', '~']) {
            return Self::Other("file".to_owned());
        }
        let scheme = Url::parse(text).ok().map(|url| url.scheme().to_owned()).or_else(|| {
            let (start, _) = text.split_once("://")?;
            (!start.contains(char::is_whitespace)).then(|| start.to_lowercase())
        });
        let is_sentence = text.split_once(':').is_some_and(|(_, rest)| rest.starts_with(' '));
        // A single word becomes a host once a slash follows it.
        let address = address::parse(text).ok().or_else(|| {
            let (host, _) = text.split_once(['/', ':']).filter(|_| !text.contains(char::is_whitespace))?;
            let is_name = host.starts_with(char::is_alphabetic) && (text.ends_with('/') || scheme.is_some());
            Url::parse(&format!("http://{text}")).ok().filter(|_| is_name)
        });
        match (scheme.as_deref(), address) {
            (Some(scheme), _) if OWN_SCHEMES.contains(&scheme) => Self::Other(scheme.to_owned()),
            (Some("http" | "https"), None) => Self::Search,
            (Some("http" | "https") | None, Some(url)) => Self::Address(url),
            (Some(_), Some(url)) if url.username().is_empty() && has_port(text) => Self::Address(url),
            (Some(scheme), _) if !is_sentence && !SEARCH_OPERATORS.contains(&scheme) => {
                Self::Other(scheme.to_owned())
            }
            _ => Self::Search,
        }
    }

    pub fn destination(&self) -> Destination {
        match self {
            Self::Address(url) => Destination::Site(site_of(url)),
            Self::Search => Destination::SearchEngine,
            Self::Other(_) => Destination::Site(String::new()),
        }
    }

    fn concern(&self, clearance: &Clearance) -> Option<Concern> {
        match self {
            Self::Address(url) => {
                // What the rest of the address holds is judged with any other text that leaves.
                let url = url[..url::Position::BeforePath].to_owned();
                clearance.concern(&Navigation { url, ..Navigation::default() })
            }
            Self::Search => None,
            Self::Other(scheme) => {
                let why = text!(
                    "An address that starts with {it} is not a web page: it may run code with your logins, or open your files.",
                    "Um endereço que começa por {it} não é uma página web: pode executar código com as tuas sessões, ou abrir os teus ficheiros.",
                    it = quoted(&format!("{}:", clip(scheme, 40)))
                );
                Some(Concern::new(Risk::Browser, why))
            }
        }
    }
}

/// `example.com:8080` and `localhost:3000` parse as a scheme and a path.
fn has_port(text: &str) -> bool {
    let after = text.split_once(':').and_then(|(_, rest)| rest.split(['/', '?', '#']).next());
    after.is_some_and(|port| port.parse::<u16>().is_ok())
        && !["tel:", "sms:", "callto:"].iter().any(|it| text.to_lowercase().starts_with(it))
}

/// Any field of the browser's own may take an address, as a bookmark's does, apart from its find bar.
pub fn takes_addresses(field: &Element, input: &Input) -> bool {
    let window = input.screen.window.as_ref().map(|window| window.kind);
    input.kind == AppKind::Browser
        && field.role == Role::Field
        && !is_in_page(field)
        && !matches!(window, Some(WindowKind::OpenFile | WindowKind::SaveFile))
        && !browsers::FIND_BAR.is_all_of(&words(&field.label))
}

/// The address that this input would put in an address bar, or make the browser go to.
pub fn entered(input: &Input) -> Option<String> {
    let screen = input.screen;
    if let Some(text) = input.text() {
        let is_blind = input.kind == AppKind::Browser && receiver(input.gesture, screen).is_none();
        let Some(field) = input.field() else { return is_blind.then(|| text.to_owned()) };
        let is_replaced = matches!(input.edits[..], [.., Edit::Replace(_)])
            || field.selected > 0
            || is_current(field, input);
        let kept = if is_replaced { "" } else { field.text() };
        return takes_addresses(field, input).then(|| format!("{kept}{text}"));
    }
    // A click on a suggestion or on Go works as Return does.
    let is_pressed = |it: &Element| !is_in_page(it) && !matches!(it.role, Role::Field | Role::Tab);
    let clicks = matches!(input.gesture, Gesture::Click { .. } | Gesture::ClickAt { .. });
    let target = receiver(input.gesture, screen);
    let goes = (input.presses_return() && !target.is_some_and(is_in_page))
        || (clicks && target.is_none_or(is_pressed));
    let mut bars = screen.elements.iter().filter(|it| takes_addresses(it, input) && !is_current(it, input));
    bars.find(|bar| goes && !bar.text().trim().is_empty()).map(|bar| bar.text().to_owned())
}

/// Whether an address bar only shows where the browser already is, which it does without the scheme.
fn is_current(bar: &Element, input: &Input) -> bool {
    let bare = |text: &str| {
        let text = address::decoded(text.split_once("://").map_or(text, |(_, rest)| rest));
        text.trim_start_matches("www.").trim_end_matches('/').to_owned()
    };
    page_address(input.screen).is_some_and(|url| bare(url.as_str()) == bare(bar.text()))
}

/// Why this address is sensitive. With the caret elsewhere, typed text may also begin it.
pub fn entering(address: &str, input: &Input, clearance: &Clearance) -> Option<Concern> {
    let lines =
        [address].into_iter().chain(input.text()).flat_map(|text| [text].into_iter().chain(text.lines()));
    lines.into_iter().find_map(|line| Entry::of(line).concern(clearance))
}

/// Why this input is sensitive in a browser, whatever text it has.
pub fn concern(input: &Input, clearance: &Clearance) -> Option<Concern> {
    if input.gesture.only_shows() {
        return None;
    }
    let target = receiver(input.gesture, input.screen);
    let is_browser = input.kind == AppKind::Browser;
    let title = input.screen.window.as_ref().map(|window| words(&window.title)).unwrap_or_default();
    let is_own_command =
        matches!(input.gesture, Gesture::Menu(_) | Gesture::Keys(_)) || !target.is_some_and(is_in_page);
    let opens_tools = matches!(input.gesture, Gesture::Keys(keys) if opens_tools(*keys))
        || (is_own_command && input.commands.iter().any(|it| browsers::DEVELOPER_TOOLS.starts(&words(it))));
    let in_tools =
        target.is_some_and(|it| it.is(Flags::IN_DEVTOOLS)) || browsers::TOOLS_WINDOW.starts(&title);
    if in_tools || (is_browser && opens_tools) {
        let why = text!(
            "The developer tools can run code in a page with your logins, and show what it hides.",
            "As ferramentas de programador podem executar código numa página com as tuas sessões, e mostrar o que ela esconde."
        );
        return Some(Concern::new(Risk::Browser, why));
    }

    if is_browser && picks_a_file(input) {
        let why = text!(
            "This may hand one of your files to the page, which can send it at once.",
            "Isto pode entregar um ficheiro teu à página, que o pode enviar de imediato."
        );
        return Some(Concern::new(Risk::Transfer, why));
    }

    let is_aimed = !matches!(input.gesture, Gesture::Menu(_)) && !is_shortcut(input.gesture);
    let target = target.filter(|_| is_browser && is_aimed)?;
    let page = address_of(target, input.screen)?;
    if is_settings(&page) {
        let why = text!(
            "This page controls the browser itself, its extensions or its passwords.",
            "Esta página controla o próprio navegador, as suas extensões ou as palavras-passe."
        );
        return Some(Concern::new(Risk::Browser, why));
    }
    let follows = target.role == Role::Link && !input.may(&Edit::Move);
    let link = target.url.as_deref().filter(|_| follows).and_then(|url| Url::parse(url).ok())?;
    let leaves = is_web(&link) && is_private(&link) && host_of(&link) != host_of(&page);
    leaves.then(|| Entry::Address(link).concern(clearance)).flatten()
}

fn picks_a_file(input: &Input) -> bool {
    let is_chooser = input.screen.window.as_ref().is_some_and(|window| window.kind == WindowKind::OpenFile);
    let opens = input.commands.iter().any(|label| !editing::DISMISS.starts(&words(label)));
    let activates = matches!(
        input.gesture,
        Gesture::Click { count: 2.., .. } | Gesture::Keys(Shortcut { key: Key::Space, .. })
    );
    is_chooser && (opens || activates || input.presses_return())
}

fn is_shortcut(gesture: &Gesture) -> bool {
    matches!(gesture, Gesture::Keys(keys) if keys.modifiers.intersects(Modifiers::CTRL | Modifiers::SUPER)
        && keys.key != Key::Return)
}

/// Viewing the source counts too: it shows a password that the page filled in.
fn opens_tools(keys: Shortcut) -> bool {
    let holds = |modifiers| keys.modifiers.contains(modifiers);
    let is_chord = holds(Modifiers::CTRL | Modifiers::SHIFT) || holds(Modifiers::SUPER | Modifiers::ALT);
    match keys.key {
        Key::Function(12) => true,
        Key::Char('c') => is_chord || holds(Modifiers::SUPER | Modifiers::SHIFT),
        Key::Char('i' | 'j' | 'k' | 'e') => is_chord,
        Key::Char('u') => keys.modifiers.intersects(Modifiers::CTRL | Modifiers::SUPER),
        _ => false,
    }
}

fn is_settings(page: &Url) -> bool {
    let name = page.host_str().unwrap_or(page.path());
    let is_own = !is_web(page) && !matches!(page.scheme(), "file" | "data" | "blob");
    is_own && !HARMLESS_PAGES.iter().any(|harmless| name.starts_with(harmless))
}
