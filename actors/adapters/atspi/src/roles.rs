//! What AT-SPI's roles, states and names mean in Ploy's terms. Nothing here touches the bus.

use ploy_runtime::screen::sheet::Address;
use ploy_runtime::screen::{Flags, Role};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Toolkit {
    /// GTK 3, and the others that go through ATK, such as LibreOffice and Firefox.
    Atk,
    Gtk4,
    Qt,
    Chromium,
}

impl Toolkit {
    pub fn named(name: &str, version: &str) -> Self {
        match name {
            "gtk" if !version.starts_with(['2', '3']) => Self::Gtk4,
            "qt" => Self::Qt,
            "chromium" => Self::Chromium,
            _ => Self::Atk,
        }
    }
}

/// A role, by its number in AT-SPI's `AtspiRole`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AtspiRole(pub u32);

macro_rules! roles {
    ($($name:ident = $number:literal,)*) => { impl AtspiRole { $(pub const $name: Self = Self($number);)* } };
}

roles! {
    ALERT = 2, CANVAS = 6, CHECK_BOX = 7, CHECK_MENU_ITEM = 8, COLUMN_HEADER = 10, COMBO_BOX = 11, DIALOG = 16,
    FILE_CHOOSER = 19, FILLER = 20, FRAME = 23, WINDOW = 69, ICON = 26, IMAGE = 27, LABEL = 29, LIST = 31, LIST_ITEM = 32, MENU = 33, MENU_BAR = 34,
    MENU_ITEM = 35, PAGE_TAB = 37, PANEL = 39, PASSWORD_TEXT = 40, POPUP_MENU = 41, PROGRESS_BAR = 42,
    PUSH_BUTTON = 43, RADIO_BUTTON = 44, RADIO_MENU_ITEM = 45, ROOT_PANE = 46, ROW_HEADER = 47, SCROLL_BAR = 48,
    SCROLL_PANE = 49, SEPARATOR = 50, SLIDER = 51, SPIN_BUTTON = 52, STATUS_BAR = 54, TABLE = 55, TABLE_CELL = 56,
    TABLE_COLUMN_HEADER = 57, TABLE_ROW_HEADER = 58, TEAROFF_MENU_ITEM = 59, TERMINAL = 60, TEXT = 61,
    TOGGLE_BUTTON = 62, TOOL_TIP = 64, TREE = 65, TREE_TABLE = 66, PARAGRAPH = 73, EDITBAR = 77, EMBEDDED = 78, ENTRY = 79,
    CAPTION = 81, DOCUMENT_FRAME = 82, HEADING = 83, SECTION = 85, LINK = 88, TREE_ITEM = 91, DOCUMENT_SPREADSHEET = 92,
    DOCUMENT_TEXT = 94, DOCUMENT_WEB = 95, DOCUMENT_EMAIL = 96, LIST_BOX = 98, LEVEL_BAR = 103, LANDMARK = 110,
    DRAWING_AREA = 18, TOOL_BAR = 63, STATIC = 116, PUSH_BUTTON_MENU = 129, SWITCH = 130,
}

impl AtspiRole {
    /// A field becomes a password and back, as its app hides and shows the text.
    pub fn can_change(self) -> bool {
        matches!(self, Self::TEXT | Self::ENTRY | Self::PASSWORD_TEXT)
    }

    /// Whether it may come to hold thousands of children.
    pub fn is_list(self) -> bool {
        matches!(self, Self::LIST | Self::LIST_BOX | Self::TABLE | Self::TREE | Self::TREE_TABLE)
    }

    /// Firefox gives a document the role that its body asks for.
    pub fn may_be_document(self) -> bool {
        matches!(self, Self::DOCUMENT_WEB | Self::DOCUMENT_EMAIL | Self::DOCUMENT_FRAME | Self::EMBEDDED)
    }

    pub fn is_checkable(self) -> bool {
        matches!(self, Self::CHECK_MENU_ITEM | Self::RADIO_MENU_ITEM)
    }
}

/// A set of states, each at its bit in AT-SPI's `AtspiStateType`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct States(u64);

impl States {
    pub const ACTIVE: Self = Self(1 << 1);
    pub const CHECKED: Self = Self(1 << 4);
    pub const DEFUNCT: Self = Self(1 << 6);
    pub const EDITABLE: Self = Self(1 << 7);
    pub const ENABLED: Self = Self(1 << 8);
    pub const EXPANDABLE: Self = Self(1 << 9);
    pub const EXPANDED: Self = Self(1 << 10);
    pub const FOCUSABLE: Self = Self(1 << 11);
    pub const FOCUSED: Self = Self(1 << 12);
    pub const ICONIFIED: Self = Self(1 << 15);
    pub const MODAL: Self = Self(1 << 16);
    pub const MULTI_LINE: Self = Self(1 << 17);
    pub const PRESSED: Self = Self(1 << 20);
    pub const SELECTABLE: Self = Self(1 << 22);
    pub const SELECTED: Self = Self(1 << 23);
    pub const SENSITIVE: Self = Self(1 << 24);
    pub const SHOWING: Self = Self(1 << 25);
    pub const VERTICAL: Self = Self(1 << 29);
    pub const VISIBLE: Self = Self(1 << 30);
    pub const MANAGES_DESCENDANTS: Self = Self(1 << 31);
    pub const INDETERMINATE: Self = Self(1 << 32);
    pub const IS_DEFAULT: Self = Self(1 << 39);
    pub const CHECKABLE: Self = Self(1 << 41);
    pub const HAS_POPUP: Self = Self(1 << 42);
    pub const READ_ONLY: Self = Self(1 << 43);

    pub fn from_words(words: &[u32]) -> Self {
        Self(words.iter().take(2).rev().fold(0, |bits, &word| bits << 32 | u64::from(word)))
    }

    pub fn has(self, state: Self) -> bool {
        self.0 & state.0 != 0
    }

    /// GTK 4 never says `ENABLED`, and GTK 3 leaves `SENSITIVE` off its tabs.
    pub fn is_enabled(self) -> bool {
        self.has(Self::ENABLED) || self.has(Self::SENSITIVE)
    }

    /// These states as the flags of an element.
    pub fn flags(self, role: Role) -> Flags {
        let is_input = matches!(role, Role::Field | Role::Textarea);
        let is_static = matches!(role, Role::Text | Role::Image | Role::Page);
        let is_toggle = matches!(role, Role::Checkbox | Role::Radio | Role::Button);
        [
            // Qt says it of the current tab.
            (Flags::FOCUSED, self.has(Self::FOCUSED) && (role != Role::Tab || self.has(Self::FOCUSABLE))),
            (Flags::DISABLED, !self.is_enabled() && !is_static),
            (Flags::CHECKED, self.has(Self::CHECKED) || is_toggle && self.has(Self::PRESSED)),
            (Flags::MIXED, is_toggle && self.has(Self::INDETERMINATE)),
            (Flags::SELECTED, self.has(Self::SELECTED) && !is_static),
            (Flags::EXPANDED, self.has(Self::EXPANDED)),
            (Flags::READ_ONLY, is_input && (self.has(Self::READ_ONLY) || !self.has(Self::EDITABLE))),
            (Flags::DEFAULT, self.has(Self::IS_DEFAULT)),
        ]
        .into_iter()
        .filter_map(|(flag, holds)| holds.then_some(flag))
        .collect()
    }
}

/// How a node is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Skipped,
    Group,
    Paragraph,
    Dialog,
    Popup,
    MenuBar,
    ScrollArea,
    /// A table that makes its cells when they are asked for.
    Table,
    Control(Role),
}

/// What a node's ancestors say about it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Within {
    pub page: bool,
    pub menus: bool,
    /// Its parent is a toolbar.
    pub toolbar: bool,
    pub spreadsheet: bool,
    /// A page's search area.
    pub search: bool,
}

pub fn part(role: AtspiRole, states: States, toolkit: Toolkit, within: Within) -> Part {
    use AtspiRole as R;
    let field = if states.has(States::MULTI_LINE) { Role::Textarea } else { Role::Field };
    let editable = states.has(States::EDITABLE);
    Part::Control(match role {
        R::SCROLL_BAR | R::SEPARATOR | R::TOOL_TIP | R::TEAROFF_MENU_ITEM => return Part::Skipped,
        R::PASSWORD_TEXT => Role::Password,
        R::TERMINAL => Role::Terminal,
        R::TEXT | R::ENTRY | R::EDITBAR => field,
        R::COMBO_BOX if editable && toolkit == Toolkit::Chromium => field,
        R::DOCUMENT_TEXT => Role::Textarea,
        R::SECTION | R::PARAGRAPH | R::DOCUMENT_WEB if editable => Role::Textarea,
        R::PUSH_BUTTON | R::TOGGLE_BUTTON | R::PUSH_BUTTON_MENU => Role::Button,
        R::CHECK_BOX | R::SWITCH => Role::Checkbox,
        R::RADIO_BUTTON => Role::Radio,
        R::COMBO_BOX => Role::Select,
        R::SLIDER | R::SPIN_BUTTON => Role::Slider,
        R::LINK => Role::Link,
        R::PAGE_TAB => Role::Tab,
        // ATK's menu is a title with its items under it. Elsewhere it is only the open panel.
        R::MENU if within.menus && toolkit == Toolkit::Atk => Role::Menu,
        R::MENU | R::POPUP_MENU => return Part::Popup,
        R::MENU_ITEM if states.has(States::HAS_POPUP) => Role::Menu,
        R::MENU_ITEM | R::CHECK_MENU_ITEM | R::RADIO_MENU_ITEM => Role::MenuItem,
        R::MENU_BAR => return Part::MenuBar,
        R::TABLE_CELL | R::COLUMN_HEADER | R::ROW_HEADER | R::TABLE_ROW_HEADER => Role::Cell,
        R::TABLE_COLUMN_HEADER => Role::Button,
        R::LIST_ITEM if within.page && !states.has(States::SELECTABLE) => return Part::Paragraph,
        R::LIST_ITEM | R::TREE_ITEM => Role::Item,
        R::ICON if states.has(States::SELECTABLE) => Role::Item,
        R::ICON | R::IMAGE => Role::Image,
        R::LABEL | R::CAPTION | R::HEADING | R::PARAGRAPH | R::SECTION if within.page => {
            return Part::Paragraph;
        }
        R::LABEL | R::CAPTION | R::HEADING | R::PARAGRAPH | R::STATIC | R::STATUS_BAR => Role::Text,
        R::PROGRESS_BAR | R::LEVEL_BAR => Role::Text,
        R::DOCUMENT_WEB | R::DOCUMENT_EMAIL => Role::Page,
        R::DIALOG | R::FILE_CHOOSER => return Part::Dialog,
        R::ALERT if states.has(States::MODAL) => return Part::Dialog,
        // GTK 3's popover.
        R::PANEL if states.has(States::MODAL) && toolkit == Toolkit::Atk => return Part::Popup,
        R::SCROLL_PANE => return Part::ScrollArea,
        _ if role.is_list() && states.has(States::MANAGES_DESCENDANTS) => return Part::Table,
        // A page's editor has whatever role its tag or its label gives it.
        _ if within.page && editable && states.has(States::FOCUSABLE) => Role::Textarea,
        _ => return Part::Group,
    })
}

/// Whether an action of this untranslated name does what a click does.
pub fn is_press(action: &str) -> bool {
    const PRESSES: [&str; 10] =
        ["click", "press", "toggle", "activate", "jump", "check", "uncheck", "select", "open", "showmenu"];
    PRESSES.iter().any(|press| action.eq_ignore_ascii_case(press))
}

/// A GTK 4 name without its noise. An unnamed widget gives its type, and a button says its label twice.
pub fn gtk4_name(name: &str, role: AtspiRole) -> String {
    use AtspiRole as R;
    let humps = name
        .as_bytes()
        .windows(2)
        .filter(|pair| pair[0].is_ascii_uppercase() && pair[1].is_ascii_lowercase());
    let is_camel_case = name.bytes().all(|byte| byte.is_ascii_alphabetic()) && humps.count() > 1;
    let has_own_text = matches!(
        role,
        R::LABEL | R::PUSH_BUTTON | R::MENU_ITEM | R::CHECK_BOX | R::RADIO_BUTTON | R::PAGE_TAB
    );
    if is_camel_case && (name.starts_with("Gtk") || name.starts_with("Adw") || !has_own_text) {
        return String::new();
    }
    let halves = name.match_indices(' ').map(|(at, _)| (&name[..at], &name[at + 1..]));
    let once =
        halves.take(20).find(|(first, second)| first == second || first.replacen('_', "", 1) == *second);
    once.filter(|_| role != R::LABEL).map_or(name, |(_, second)| second).to_owned()
}

/// A Chromium menu item's title without the shortcut that its name ends in.
pub fn without_shortcut(name: &str) -> &str {
    let is_function_key =
        |key: &str| key.strip_prefix('F').is_some_and(|number| number.parse::<u8>().is_ok());
    let with_modifier =
        [" Ctrl+", " Alt+", " Shift+"].iter().filter_map(|modifier| name.find(modifier)).min();
    let alone = name.rsplit_once(' ').filter(|(_, key)| is_function_key(key)).map(|(title, _)| title.len());
    &name[..with_modifier.or(alone).unwrap_or(name.len())]
}

/// A Qt label or tooltip without the markup that it may be written in.
pub fn without_markup(text: &str) -> String {
    if !text.starts_with('<') || !text.contains("</") {
        return text.to_owned();
    }
    text.split('<').filter_map(|piece| Some(piece.split_once('>')?.1)).collect::<Vec<_>>().join(" ")
}

/// The place of a spreadsheet's cell named such as `B7` or `Cell B7`.
pub fn cell_position(name: &str) -> Option<Address> {
    name.split_whitespace().find_map(Address::parse)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gtk4_names_lose_their_noise() {
        let cases = [
            ("7 7", AtspiRole::PUSH_BUTTON, "7"),
            ("_Save As… Save As…", AtspiRole::PUSH_BUTTON, "Save As…"),
            ("GtkButton", AtspiRole::PUSH_BUTTON, ""),
            ("EditorSourceView", AtspiRole::TEXT, ""),
            ("YouTube", AtspiRole::PUSH_BUTTON, "YouTube"),
            ("Name", AtspiRole::TEXT, "Name"),
            ("1 1", AtspiRole::LABEL, "1 1"),
        ];
        for (name, role, clean) in cases {
            assert_eq!(gtk4_name(name, role), clean);
        }
    }

    #[test]
    fn a_chromium_menu_title_loses_its_shortcut() {
        let names = ["Back Alt+Left Arrow", "New tab Ctrl+Shift+T", "Full screen F11", "Find"];
        assert_eq!(names.map(without_shortcut), ["Back", "New tab", "Full screen", "Find"]);
    }

    #[test]
    fn a_cell_name_and_its_position_agree() {
        assert_eq!(cell_position("Cell XFD1048576"), Some((1_048_575, 16_383).into()));
        assert_eq!(cell_position("Sheet 12"), None);
    }

    #[test]
    fn markup_leaves_a_tooltip_but_not_a_comparison() {
        assert_eq!(without_markup("<p style='x'>Count</p>").trim(), "Count");
        assert_eq!(without_markup("<3 or >5"), "<3 or >5");
    }
}
