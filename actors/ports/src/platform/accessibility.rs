//! Apps' trees, their elements' text, and the actions that those take.

use ploy_runtime::screen::menu::Title;
use ploy_runtime::screen::tree::Node;
use ploy_runtime::screen::{Element, Excerpt, Handle, MenuCommand, Rect, WindowId};

use super::changes::Changes;
use super::documents::Documents;
use super::error::{Answer, DesktopError};
use super::input::Guard;
use super::sheets::Sheets;
use super::windows::TopLevel;
use crate::{SignedAccess, Stop};

/// "The app" is the one that was last [read](Accessibility::read). Offsets and lengths of text count in the
/// system's own units, except in [`Accessibility::text`].
pub trait Accessibility: Send + Sync {
    /// As [`crate::Desktop::has_access`].
    fn has_access(&self) -> Answer<bool>;

    fn request_access(&self) -> Answer<()>;

    fn signed_access(&self) -> Option<&dyn SignedAccess> {
        None
    }

    fn sheets(&self) -> Option<&dyn Sheets> {
        None
    }

    /// Where the app's events, and those of the windows, are noted.
    fn changes(&self) -> &Changes;

    /// The processes that have a tree, which [`super::Windows::list`] may leave out for having no window.
    fn processes(&self, _stop: &Stop) -> Answer<Vec<u32>> {
        Ok(Vec::new())
    }

    /// Reads some of one app's windows and its open menus, in bounded time.
    fn read(&self, query: &TreeQuery, stop: &Stop) -> Answer<Tree>;

    /// Asks the app's web engine to start describing its pages. True the first time.
    fn ask_for_pages(&self, stop: &Stop) -> Answer<bool>;

    /// The commands in the app's closed menus.
    fn menu_commands(&self, stop: &Stop) -> Answer<Vec<MenuCommand>>;

    /// What a closed select or menu holds, or with no handle the menu bar, if the app tells.
    fn items(&self, of: Option<Handle>, stop: &Stop) -> Answer<Vec<(Handle, Title)>>;

    fn window_of(&self, element: Handle, stop: &Stop) -> Answer<WindowId>;

    /// The app isn't asked.
    fn quirks(&self, _element: &Element) -> Quirks {
        Quirks::default()
    }

    fn control_state(&self, element: Handle, stop: &Stop) -> Answer<ControlState>;

    /// What shows while the pointer rests on an element, or nothing.
    fn tooltip(&self, element: Handle, stop: &Stop) -> Answer<String>;

    /// The least and the most that a slider or a stepper takes.
    fn range(&self, element: Handle, stop: &Stop) -> Answer<Option<(f64, f64)>>;

    /// Sends an action once. After an error, nothing has reached the app. Some apps reply only once a dialog that the
    /// action opened has closed, so the wait may end as soon as `dialog_opened`.
    fn act(&self, on: Handle, action: Action, dialog_opened: &dyn Fn() -> bool, stop: &Stop)
    -> Answer<Reply>;

    /// Up to `limit` characters of its text, from a character offset.
    fn text(&self, element: Handle, from: u32, limit: u32, stop: &Stop) -> Answer<Excerpt>;

    fn documents(&self) -> &dyn Documents;

    fn length(&self, element: Handle, stop: &Stop) -> Answer<Option<i32>>;

    fn caret(&self, element: Handle, stop: &Stop) -> Answer<Option<i32>>;

    /// Whether its text, up to that offset, ends with `text`.
    fn ends_with(&self, element: Handle, offset: i32, text: &str, stop: &Stop) -> Answer<bool>;

    /// How a field, a terminal or a grid is safely typed in.
    fn text_input(&self, field: &Element, stop: &Stop) -> Answer<TextInput>;

    /// Whether an [opaque field](Quirks::is_opaque_field) has turned out to hide its text. If so, it is a password
    /// from now on.
    fn hides_text(&self, _field: Handle, _stop: &Stop) -> Answer<bool> {
        Ok(false)
    }

    fn is_focused(&self, element: Handle, stop: &Stop) -> Answer<bool>;

    /// Has trees give this field the focus while its window is behind another, where no field can be given it.
    fn presume_focus(&self, _field: Option<Handle>) {}

    /// Whether the app's focus has moved since this was last asked.
    fn focus_moved(&self, stop: &Stop) -> Answer<bool>;

    /// Whether that move was to a password field. It reads no tree.
    fn moved_to_password(&self, stop: &Stop) -> Answer<bool>;

    /// Whether the app has opened a modal dialog since this was last asked, which may take its keys before the
    /// window system knows.
    fn modal_opened(&self, _stop: &Stop) -> Answer<bool> {
        Ok(false)
    }
}

pub struct TreeQuery<'a> {
    /// A window and those under it, the topmost first. It is never empty.
    pub stack: &'a [TopLevel],
    /// The one of them that gets the keys.
    pub front: Option<WindowId>,
    pub popups: &'a [Rect],
    /// Words to search long lists for. The rows that are found stay in every tree until the next search.
    pub find: Option<&'a str>,
}

#[derive(Default)]
pub struct Tree {
    pub roots: Vec<Node>,
    pub content: Content,
    pub truncated: bool,
    /// The toolkit says that the top window chooses files.
    pub chooser: bool,
    /// The parts of the top window that scroll.
    pub scroll_areas: Vec<Rect>,
}

impl Tree {
    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        self.roots.iter().flat_map(Node::descendants)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Content {
    /// The app has no tree.
    #[default]
    Absent,
    /// It has no more than any window has.
    Empty,
    PagesHidden,
    Described,
}

/// What an element's toolkit makes of it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Quirks {
    pub opens_menu: bool,
    /// It may give its focus to a part that is in no tree, and can't be told from a password while it is empty.
    pub is_opaque_field: bool,
    /// A stepper that ignores [`Action::SetNumber`].
    pub needs_typed_number: bool,
    /// An action presses it, or sets its value, while its window is behind another, and leaves the window there.
    pub takes_actions_behind: bool,
    /// The same for edits of its text, which its app takes as it would take keys.
    pub takes_text_behind: bool,
    /// The same for [`Action::SelectRow`], [`Action::AddRow`] and [`Action::OpenRow`].
    pub takes_row_actions: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct ControlState {
    pub enabled: bool,
    pub focusable: bool,
    /// It is no longer where the last tree had it.
    pub has_moved: bool,
    pub takes_press: bool,
    /// [`Action::Press`] leaves the focus where it is, so a field doesn't commit what was typed in it as at a click.
    pub prefers_pointer: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Action<'a> {
    Press,
    Focus,
    ScrollIntoView,
    /// Makes a tab, a row or a menu the only one that is selected among its like.
    Select,
    /// The same for the row of a cell, without the focus. It is declined in a list of one column, where a click may do more.
    SelectRow,
    /// The same, leaving the other rows selected.
    AddRow,
    /// What a double click on a cell does.
    OpenRow,
    /// One of a closed select's [items](Accessibility::items).
    Choose {
        index: usize,
        item: Handle,
    },
    SetNumber(f64),
    InsertText {
        caret: i32,
        text: &'a str,
    },
    ClearText,
    /// Closes an open menu, where the toolkit lets an action do that.
    Dismiss,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply {
    Done,
    Declined,
    /// It may have been done.
    Unknown(DesktopError),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct TextInput {
    pub space: Guard,
    pub line_break: Guard,
    /// Set if it takes [`Action::InsertText`] as it would take the keys.
    pub insertion: Option<InsertionMode>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InsertionMode {
    /// Only after a key that has shown as one more character, as the field doesn't tell of a selection or a mode.
    AfterEachKey { ascii_only: bool },
    /// Wherever it can, since no [`Guard`] keeps a key from pressing a button.
    InsteadOfKeys,
}
