//! The threads that watch standard input and output.

use std::io::{self, BufRead, Read};
use std::sync::mpsc::Sender;
use std::thread;

use ploy_actors::Stopper;
use ploy_actors::task::Notification;
use ploy_runtime::event::StopCause;
use rustix::event::{PollFd, PollFlags, poll};

/// Well above the longest answer that a card takes. The rest of a longer line is dropped.
const MAX_LINE_BYTES: u64 = 1 << 20;

/// All that the terminal's loop waits for.
pub enum Message {
    Task(Notification),
    Line(String),
    EndOfInput,
}

pub fn read_lines(sender: Sender<Message>) {
    thread::spawn(move || {
        let mut input = io::stdin().lock();
        let mut line = Vec::new();
        while input.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line).is_ok_and(|read| read > 0) {
            if !line.ends_with(b"\n") {
                input.skip_until(b'\n').ok();
            }
            let text = String::from_utf8_lossy(&line).trim_start_matches('\u{feff}').trim().to_owned();
            sender.send(Message::Line(text)).ok();
            line.clear();
        }
        sender.send(Message::EndOfInput).ok();
    });
}

/// A reader that goes away stops the task at once, and not only at the next thing written.
pub fn stop_when_output_closes(stopper: Stopper) {
    thread::spawn(move || {
        let output = io::stdout();
        let mut watched = [PollFd::new(&output, PollFlags::empty())];
        rustix::io::retry_on_intr(|| poll(&mut watched, None)).ok();
        if watched[0].revents().intersects(PollFlags::ERR | PollFlags::HUP) {
            stopper.stop(StopCause::Signal);
        }
    });
}
