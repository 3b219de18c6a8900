//! What Ploy sees of an app, the same on every platform.

pub mod menu;
pub mod tree;

pub mod cells;
pub mod commands;
pub mod diff;
pub mod document;
pub mod ellipsis;
mod gesture;
pub mod list;
mod listing;
pub mod naming;
pub mod numbering;
pub mod readback;
pub mod replacement;
#[cfg(test)]
pub(crate) mod samples;
pub mod search;
pub mod settle;
pub mod sheet;
pub mod style;
pub mod target;

use serde::{Deserialize, Serialize};

pub use self::gesture::{Direction, Gesture, MouseButton};
use self::style::Caret;
use crate::apps::App;
use crate::keys::Shortcut;
use crate::stored::is_default;

/// The most elements that an observation keeps. A list shows a page of them.
pub const MAX_ELEMENTS: usize = 2_000;
/// The most characters kept of an element's value.
pub const MAX_VALUE_CHARS: usize = 1_000;
/// The most characters kept of the focused element's value, around the caret, for reading typed text back.
pub const MAX_FOCUSED_VALUE_CHARS: usize = 24_000;
/// The most characters that one `read_text` gives.
pub const READING_CHARS: u32 = 9_000;
/// [`Element::selected`] for a selection that is larger than its app can tell: a whole sheet, or many pages.
pub const UNCOUNTED: u32 = u32::MAX;

/// An adapter's own token for a live element. It means nothing once Ploy has restarted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Handle(pub u32);

/// The window system's id for a window.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct WindowId(pub u64);

/// A place on the screen, in the units that the pointer moves in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

/// An area of the screen, in the units that the pointer moves in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rect {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

impl Rect {
    pub fn contains(self, point: Point) -> bool {
        (self.x..self.x.saturating_add(self.width)).contains(&point.x)
            && (self.y..self.y.saturating_add(self.height)).contains(&point.y)
    }

    /// What two rectangles share, if anything.
    pub fn overlap(self, other: Self) -> Option<Self> {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        let right = self.x.saturating_add(self.width).min(other.x.saturating_add(other.width));
        let bottom = self.y.saturating_add(self.height).min(other.y.saturating_add(other.height));
        let (width, height) = (right.saturating_sub(x), bottom.saturating_sub(y));
        (width > 0 && height > 0).then_some(Self { x, y, width, height })
    }

    pub fn centre(self) -> Point {
        Point { x: self.x.saturating_add(self.width / 2), y: self.y.saturating_add(self.height / 2) }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Role {
    #[default]
    Text,
    Button,
    Link,
    /// A one-line field.
    Field,
    Textarea,
    Password,
    Checkbox,
    Radio,
    Select,
    /// A menu's title, in a menu bar or in another menu.
    Menu,
    /// A command in an open menu.
    MenuItem,
    Tab,
    /// A cell of a table, a list or a grid.
    Cell,
    /// A row or an icon in a list, a tree or a select.
    Item,
    /// A slider or a stepper.
    Slider,
    Image,
    /// A terminal's screen, also inside another app.
    Terminal,
    /// A web page or a document that is not itself editable.
    Page,
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Button => "button",
            Self::Link => "link",
            Self::Field => "field",
            Self::Textarea => "textarea",
            Self::Password => "password",
            Self::Checkbox => "checkbox",
            Self::Radio => "radio",
            Self::Select => "select",
            Self::Menu => "menu",
            Self::MenuItem => "menuitem",
            Self::Tab => "tab",
            Self::Cell => "cell",
            Self::Item => "item",
            Self::Slider => "slider",
            Self::Image => "image",
            Self::Terminal => "terminal",
            Self::Page => "page",
        }
    }
}

bitflags::bitflags! {
    /// An element's state, and what its surroundings say about it.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    pub struct Flags: u32 {
        const FOCUSED = 1;
        const DISABLED = 1 << 1;
        const CHECKED = 1 << 2;
        const SELECTED = 1 << 3;
        const EXPANDED = 1 << 4;
        const READ_ONLY = 1 << 5;
        /// The button that Return presses.
        const DEFAULT = 1 << 6;
        /// Inside the dialog or sheet that is on top.
        const IN_DIALOG = 1 << 7;
        /// Inside a web page.
        const IN_PAGE = 1 << 8;
        /// A cell of a spreadsheet, where tabs and line breaks move between cells.
        const IN_GRID = 1 << 9;
        /// A field that the app marks as a search box.
        const SEARCH = 1 << 10;
        /// A field that the app marks as a card number or a security code.
        const PAYMENT = 1 << 11;
        /// One of the window's own buttons: close, minimise or full screen.
        const WINDOW_BUTTON = 1 << 12;
        /// Inside an open menu, drop-down list or popover.
        const IN_POPUP = 1 << 13;
        /// A field whose toolkit doesn't say which button, if any, Return presses there.
        const HIDES_DEFAULT = 1 << 14;
        /// It opens a section or a menu, which is now closed.
        const COLLAPSED = 1 << 15;
        /// Inside a browser's developer tools.
        const IN_DEVTOOLS = 1 << 16;
        /// Inside one of the app's toolbars. A page's own are content.
        const IN_TOOLBAR = 1 << 24;
        const IN_STATUS_BAR = 1 << 25;
        /// A document that has more text than its app describes, which is only what is in view.
        const PARTIAL = 1 << 17;
        /// A switch that is neither on nor off, as Bold is for a selection that is bold in part.
        const MIXED = 1 << 21;
        /// A cell with a formula whose result is empty, or an error that its app doesn't tell.
        const NO_RESULT = 1 << 28;
        /// A page's file field.
        const TAKES_FILE = 1 << 18;
    }
}

/// A piece of a longer text. Offsets count characters.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Excerpt {
    pub text: String,
    pub start: u32,
    /// The length of the whole text.
    pub total: u32,
}

impl Excerpt {
    pub fn whole(text: impl Into<String>) -> Self {
        let text = text.into();
        Self { start: 0, total: text.chars().count().try_into().unwrap_or(u32::MAX), text }
    }
}

/// A look stores up to thousands, most of whose fields are empty, so those are left out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Element {
    pub handle: Handle,
    /// Its own number, or 0 if that is its place in its list. Read it through [`numbers`].
    #[serde(skip_serializing_if = "is_default")]
    pub number: u32,
    /// A toolbar control's tooltip, if that says more than its label.
    #[serde(skip_serializing_if = "is_default")]
    pub description: String,
    pub role: Role,
    pub label: String,
    /// Always `None` for a password.
    #[serde(skip_serializing_if = "is_default")]
    pub value: Option<Excerpt>,
    #[serde(skip_serializing_if = "is_default")]
    pub flags: Flags,
    /// The text of its row or group, which tells apart elements with the same role and label.
    #[serde(skip_serializing_if = "is_default")]
    pub group: String,
    pub bounds: Option<Rect>,
    /// Row and column from 0, for a cell.
    #[serde(skip_serializing_if = "is_default")]
    pub cell: Option<(u32, u32)>,
    /// Where a link leads. For a page, and a field in one, the address of its document. In the person's browser that
    /// has no user, password, query or fragment, and a frame with no address of its own has its parent's.
    #[serde(skip_serializing_if = "is_default")]
    pub url: Option<String>,
    /// What the app says of a control that has no label: its icon's name, its id and its description.
    #[serde(skip_serializing_if = "is_default")]
    pub clues: String,
    /// On the focused field, how many characters are selected. On a grid's focused cell, how many cells the selected
    /// range has, empty ones and those out of view too, or 0 if there is only this one. Those in view are `SELECTED`.
    /// It may be [`UNCOUNTED`], and is 0 wherever the focus isn't.
    #[serde(skip_serializing_if = "is_default")]
    pub selected: u32,
    /// On the focused document. Near a secret, its words are only an ellipsis.
    #[serde(skip_serializing_if = "is_default")]
    pub caret: Option<Box<Caret>>,
    /// What a select outside the toolbars offers, in a look that also reads the closed menus, if the app tells.
    #[serde(skip_serializing_if = "is_default")]
    pub options: Vec<String>,
}

impl Element {
    pub fn texts_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let value = self.value.as_mut().map(|value| &mut value.text);
        let style = self.caret.iter_mut().filter_map(|caret| caret.style.as_mut());
        let names = style.flat_map(|style| [&mut style.font, &mut style.paragraph]);
        let own = [&mut self.label, &mut self.group, &mut self.clues, &mut self.description];
        let names = names.chain(&mut self.options);
        own.into_iter().chain(value).chain(&mut self.url).chain(names)
    }

    pub fn is(&self, flags: Flags) -> bool {
        self.flags.contains(flags)
    }

    /// Whether a click on it does something more than select it or give it the focus.
    pub fn is_control(&self) -> bool {
        use Role::*;
        matches!(self.role, Button | Link | Checkbox | Radio | Menu | MenuItem)
    }

    /// How far back it is drawn: open menus cover dialogs, and those the window.
    pub fn depth(&self) -> u8 {
        if self.is(Flags::IN_POPUP) { 0 } else { 2 - u8::from(self.is(Flags::IN_DIALOG)) }
    }

    /// The part of its value that was read, or nothing.
    pub fn text(&self) -> &str {
        self.value.as_ref().map_or("", |value| &value.text)
    }

    /// It holds more than [`Self::text`].
    pub fn is_cut(&self) -> bool {
        self.value.as_ref().is_some_and(|value| value.total as usize > value.text.chars().count())
    }
}

/// A list's elements, each with the number that a model knows it by.
pub fn numbers(elements: &[Element]) -> impl Iterator<Item = (u32, &Element)> + Clone {
    (1..).zip(elements).map(|(place, it)| (if it.number == 0 { place } else { it.number }, it))
}

/// A command in a menu, open or closed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct MenuCommand {
    pub path: Vec<String>,
    /// `DISABLED` and `CHECKED` apply.
    pub flags: Flags,
    pub checkable: bool,
    pub shortcut: Option<Shortcut>,
    /// What it does, where the app says.
    #[serde(default)]
    pub description: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RunningApp {
    pub app: App,
    pub pid: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum WindowKind {
    #[default]
    Main,
    Dialog,
    /// The system's window for choosing a file to open.
    OpenFile,
    /// The system's window for naming a file to save.
    SaveFile,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Window {
    pub id: WindowId,
    pub title: String,
    pub kind: WindowKind,
    pub bounds: Rect,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SavedFile {
    pub path: String,
    pub bytes: u64,
    /// When it was written, since 1970.
    pub millis: u64,
}

/// How much of the app could be seen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Visibility {
    #[default]
    Described,
    /// It draws its content itself, so the list is poor or empty.
    Undescribed,
    /// A Chromium or Electron app that hides its pages until it is reopened through Ploy.
    PagesHidden,
    /// Its window is minimised, or on another desktop.
    OutOfReach,
    NoWindow,
    NotResponding,
    NotRunning,
}

/// A picture of the window with the element numbers drawn on it. Its pixels stay out of the record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PictureFrame {
    /// The part of the screen that it shows.
    pub area: Rect,
    pub width: u32,
    pub height: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Observation {
    pub app: RunningApp,
    #[serde(rename = "sight")]
    pub visibility: Visibility,
    /// The window that takes input: the dialog on top, if one is open.
    pub window: Option<Window>,
    /// The titles of the app's other windows.
    pub other_windows: Vec<String>,
    /// The app in front, when that is neither this app nor Ploy.
    pub in_front: Option<RunningApp>,
    /// Dialogs first, then in the app's own order. [`Self::numbers`] gives their numbers.
    pub elements: Vec<Element>,
    /// The app has more elements than were read.
    pub truncated: bool,
    /// The dialog on top blocks the window behind it.
    #[serde(default)]
    pub modal: bool,
    /// A large part of the window draws its content itself, and lists none of it.
    #[serde(default)]
    pub has_undescribed_part: bool,
    /// Empty unless the look asked for menus and the toolkit shows closed ones.
    pub menus: Vec<MenuCommand>,
    /// Another app holds secure keyboard input.
    pub secure_input: bool,
    pub picture: Option<PictureFrame>,
    /// The language that the app, or the page that it shows, declares, such as `pt-PT`. Empty if none does.
    #[serde(default)]
    pub language: String,
    /// The document's file, or one that a Save dialog named, if it was written since the last gesture began.
    #[serde(default)]
    pub saved: Option<SavedFile>,
}

impl Observation {
    /// Every text that the app supplied.
    pub fn texts_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let titles = self.window.iter_mut().map(|window| &mut window.title).chain(&mut self.other_windows);
        let menus = self.menus.iter_mut().flat_map(|it| it.path.iter_mut().chain([&mut it.description]));
        self.elements
            .iter_mut()
            .flat_map(Element::texts_mut)
            .chain(titles)
            .chain(menus)
            .chain(self.saved.as_mut().map(|file| &mut file.path))
    }

    /// The elements, each with the number that a model knows it by.
    pub fn numbers(&self) -> impl Iterator<Item = (u32, &Element)> + Clone {
        numbers(&self.elements)
    }

    pub fn numbered(&self, number: u32) -> Option<&Element> {
        self.numbers().find(|(own, _)| *own == number).map(|(_, element)| element)
    }

    /// The way past the Open panel that a Mac's editors start on.
    pub fn new_document_button(&self) -> Option<(u32, &Element)> {
        self.window.as_ref().filter(|window| window.kind == WindowKind::OpenFile)?;
        let is_it =
            |label: &str| ["new document", "novo documento"].contains(&crate::words::fold(label).as_str());
        self.numbers().find(|(_, it)| it.role == Role::Button && is_it(&it.label))
    }

    pub fn focused(&self) -> Option<&Element> {
        self.elements.iter().find(|element| element.is(Flags::FOCUSED))
    }
}

/// Which app to look at.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Subject {
    /// The frontmost window that is not Ploy's own.
    Front,
    /// The task's app.
    Running(RunningApp),
    /// An app that is already running, by its declaration or else by the name that it gives itself.
    Named { name: String, installed: Option<App> },
    /// An app that was just asked to open. It is `NotRunning` until its window shows.
    Opened(App),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Look {
    pub subject: Subject,
    pub window: WhichWindow,
    /// Also read the closed menus.
    pub menus: bool,
    /// Also take a picture.
    pub picture: bool,
    /// Also search for these words in the rows of long lists that a look leaves out.
    pub find: Option<String>,
    /// Also list the tooltip of this element, which the pointer rests on.
    #[serde(default)]
    pub hovered: Option<Handle>,
}

/// Which of an app's windows to look at. A dialog on top of it always wins.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum WhichWindow {
    /// The one that was last in front.
    #[default]
    Topmost,
    /// The one with this title, or with a title that holds it. If there is none, the look fails and names those that exist.
    Titled(String),
    /// This one while it exists, and then the topmost.
    Same(WindowId),
}
