//! Picks a request's mode from its words, with no model call.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mode {
    #[default]
    Chat,
    Computer,
    Search,
    Both,
}

impl Mode {
    pub fn uses_apps(self) -> bool {
        matches!(self, Self::Computer | Self::Both)
    }

    pub fn uses_web(self) -> bool {
        matches!(self, Self::Search | Self::Both)
    }
}
