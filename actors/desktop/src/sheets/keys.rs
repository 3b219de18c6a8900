//! What every way of writing cells does around its keys and clicks.

use ploy_ports::platform::Halt;
use ploy_runtime::action::Performed;
use ploy_runtime::fault;
use ploy_runtime::screen::WindowId;

use crate::session::Session;

pub fn sent(performed: Performed) -> Result<(), Halt> {
    match performed {
        Performed::NotSent(fault) | Performed::Unknown(fault) => Err(Halt::Failed(fault)),
        Performed::FrontChanged { .. } => Err(Halt::FrontChanged),
        Performed::Stopped { .. } => Err(Halt::Stopped),
        _ => Ok(()),
    }
}

/// Each key would bring the window back, from behind one that the person has turned to.
pub fn check_front(session: Session, window: WindowId) -> Result<(), Halt> {
    if !session.has_let_go() && session.front()? == Some(window) { Ok(()) } else { Err(Halt::FrontChanged) }
}

pub fn outcome(session: Session, written: Result<(), Halt>, has_written: bool) -> Performed {
    match written {
        Ok(()) => Performed::Sent,
        Err(_) if session.stop.is_cancelled() => Performed::Stopped { typed: 0 },
        // It would be taken for a gesture that did nothing, and start over.
        Err(Halt::Stopped | Halt::FrontChanged) if has_written && session.has_let_go() => {
            Performed::Unknown(fault!(
                "The keyboard was taken back before all the cells were written.",
                "O teclado foi retomado antes de todas as células estarem escritas."
            ))
        }
        Err(halt) => halt.outcome(has_written, 0),
    }
}
