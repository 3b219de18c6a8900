//! What a task and the app say to each other.

use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::net::UnixStream;

use ploy_runtime::card::Answer;
use ploy_runtime::event::{Steering, Step};
use ploy_runtime::ids::{TaskId, Ticket};
use ploy_runtime::text::Text;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// What the app's side panel can show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Preview {
    Browser,
    Screen,
}

/// A task that has joined the queue.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct QueuedTask {
    /// Empty for a task that is resumed.
    pub request: String,
    /// The task that it follows or resumes.
    pub after: Option<TaskId>,
    pub resumes: bool,
    /// The app's own name for a task that it started.
    pub tag: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Report {
    Arrived(QueuedTask),
    Step(Step),
    Words(String),
    /// More of a command's output.
    Output(String),
    Working {
        what: Text,
        done: u64,
        total: u64,
        /// Whether those count bytes.
        #[serde(default)]
        bytes: bool,
    },
    Warning(Text),
    /// A picture, as a data URL.
    Shot(Preview, String),
    /// Not from a task: the person started Ploy again, and wants to see its window.
    ShowYourself,
    /// The same, with a new conversation ready for their request.
    TakeRequest,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Command {
    Answer(Ticket, Answer),
    Steer(Steering),
    Pause(bool),
    Stop,
    /// What the side panel is looking at.
    SendPreviews(Option<Preview>),
}

pub(super) fn write(mut stream: &UnixStream, message: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    stream.write_all(&line)
}

/// A message from another version of Ploy that this one can't read is skipped.
pub(super) fn read<T: DeserializeOwned>(stream: UnixStream) -> impl Iterator<Item = T> {
    let lines = BufReader::with_capacity(1 << 16, stream).lines().map_while(Result::ok);
    lines.filter_map(|line| serde_json::from_str(&line).ok())
}
