//! The set of tool families that a task holds.

bitflags::bitflags! {
    /// With none, a task is a chat.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Families: u8 {
        const APPS = 1;
        const WEB = 1 << 1;
        const PERSON = 1 << 2;
    }
}

impl Families {
    pub fn uses_apps(self) -> bool {
        self.contains(Self::APPS)
    }

    pub fn uses_web(self) -> bool {
        self.contains(Self::WEB)
    }
}
