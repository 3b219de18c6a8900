//! All that the app's loop waits for.

use ploy_actors::relay::{Report, TaskConnection};
use ploy_ports::{Progress, WindowNews};
use ploy_runtime::ids::TaskId;
use ploy_runtime::text::Fault;
use serde_json::Value;

pub enum Message {
    /// From the window with this number.
    Window(u32, WindowNews),
    Task(TaskConnection, Option<Report>),
    /// A task that the app started is over. It says whether the task's turn came.
    Finished {
        tag: String,
        result: Result<bool, Fault>,
    },
    /// What came of an ask that took a while.
    Reply(u64, Result<Value, Fault>),
    /// Tasks' answers, as a search looks through them.
    Answers(Vec<(TaskId, String)>),
    Downloading(Progress),
    Downloaded(Result<(), Fault>),
    /// The key that calls Ploy from any app.
    Shortcut,
    Quit,
}
