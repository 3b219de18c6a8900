//! One platform's ports, and how its ways differ.

use std::sync::Arc;

use ploy_runtime::ids::Platform;

use super::accessibility::Accessibility;
use super::apps::Apps;
use super::capture::Capture;
use super::input::Input;
use super::person::Person;
use super::windows::Windows;

/// Making them touches nothing: each connects on first use, and again after its connection is lost.
pub struct DesktopPorts {
    pub accessibility: Arc<dyn Accessibility>,
    pub windows: Arc<dyn Windows>,
    pub input: Arc<dyn Input>,
    pub person: Arc<dyn Person>,
    pub capture: Arc<dyn Capture>,
    pub apps: Arc<dyn Apps>,
    pub conventions: Conventions,
}

#[derive(Clone, Copy, Debug)]
pub struct Conventions {
    /// Whose shortcuts its apps follow.
    pub platform: Platform,
    /// Menus, selects and tabs take actions just as they take the pointer, and a closed menu's items can be pressed.
    pub menus_take_actions: bool,
    /// [`Input`] knows when an app has read a key, and sends no other before that.
    pub input_is_paced: bool,
    /// [`Input`] can't reach every point or type every character, so actions come first in the front window too.
    pub prefers_actions: bool,
    /// Launching an app that runs brings it forward with a window, and starts no second one.
    pub launch_raises: bool,
    /// A window's own buttons are the window manager's, and so in no tree.
    pub manager_has_buttons: bool,
}
