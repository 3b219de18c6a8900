//! What the watched app is to tell of.

/// Asked of an app's own element, they come for everything in it.
pub const NOTIFICATIONS: &[&str] = &[
    "AXApplicationActivated",
    "AXApplicationDeactivated",
    "AXFocusedWindowChanged",
    "AXFocusedUIElementChanged",
    "AXWindowCreated",
    "AXWindowMiniaturized",
    "AXSheetCreated",
    "AXUIElementDestroyed",
    "AXValueChanged",
    "AXTitleChanged",
    "AXSelectedTextChanged",
    "AXSelectedChildrenChanged",
    "AXSelectedRowsChanged",
    "AXSelectedCellsChanged",
    "AXRowCountChanged",
    "AXMenuOpened",
    "AXMenuClosed",
    "AXLayoutChanged",
    "AXLoadComplete",
];
