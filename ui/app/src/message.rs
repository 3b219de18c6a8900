//! All that the app's loop waits for.

use ploy_actors::relay::{Report, TaskConnection};
use ploy_ports::{Progress, WindowNews};
use ploy_runtime::text::Fault;

pub enum Message {
    /// From the window with this number.
    Window(u32, WindowNews),
    Task(TaskConnection, Option<Report>),
    /// A task that the app started is over. It says whether the task's turn came.
    Finished {
        tag: String,
        request: String,
        result: Result<bool, Fault>,
    },
    Downloading(Progress),
    Downloaded(Result<(), Fault>),
    Quit,
}
