//! Why a port has no answer.

use ploy_runtime::text::Fault;

use crate::faults;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DesktopError {
    Stopped,
    NotResponding,
    AppClosed,
    /// The element is no longer there.
    Gone,
    /// A cause that is one system's own, with that system's fix. Nothing branches on it.
    System(Fault),
}

pub type Answer<T> = Result<T, DesktopError>;

impl From<Fault> for DesktopError {
    fn from(fault: Fault) -> Self {
        Self::System(fault)
    }
}

impl From<DesktopError> for Fault {
    fn from(error: DesktopError) -> Self {
        match error {
            DesktopError::Stopped => faults::stopped(),
            DesktopError::NotResponding => faults::not_responding(),
            DesktopError::AppClosed => faults::app_closed(),
            DesktopError::Gone => faults::gone(),
            DesktopError::System(fault) => fault,
        }
    }
}
