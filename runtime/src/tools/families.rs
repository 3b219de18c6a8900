//! The set of tool families that a task holds.

bitflags::bitflags! {
    /// With none, a task is a chat.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Families: u8 {
        const APPS = 1;
        const WEB = 1 << 1;
        const PERSON = 1 << 2;
        const FILES = 1 << 3;
        const COMMANDS = 1 << 4;
        /// Only an undo has it.
        const RESTORING = 1 << 5;
        /// Those that a model or an agent may hold.
        const OFFERED = Self::RESTORING.bits() - 1;
    }
}

impl Families {
    pub fn uses_apps(self) -> bool {
        self.contains(Self::APPS)
    }

    pub fn uses_web(self) -> bool {
        self.contains(Self::WEB)
    }

    pub fn uses_files(self) -> bool {
        self.contains(Self::FILES)
    }
}
