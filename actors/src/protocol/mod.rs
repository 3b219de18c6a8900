//! What the actors say to each other, and the supervisor's and the gate's logic.
//!
//! Nothing here has a thread, a clock or a file. The actors run it on the real ones, and the simulator
//! on its own.

mod commit;
mod gate;
mod job;
mod supervisor;
mod unrecorded;

pub use self::commit::{Committed, Log};
pub use self::gate::{FromGate, Gate, GateIo, Permit, ToGate};
pub use self::job::{BrowserJob, ExecutorJob, Job, ModelJob, ObserverJob};
pub use self::supervisor::{Supervisor, SupervisorIo, ToSupervisor};
pub use self::unrecorded::Unrecorded;
