//! What the computer has and how it is doing, which decides the model that it runs.

/// A fact that the system doesn't give stays at zero or false.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Machine {
    /// All the memory that Ploy could ever use.
    pub memory_bytes: u64,
    pub power_saving: bool,
    /// Hot enough for the system to slow the processor down.
    pub hot: bool,
    /// The system is short of memory now.
    pub memory_pressure: bool,
}
