//! The end of what a browser writes to standard error, which says why it didn't start.

use std::io::Read;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use ploy_runtime::text;
use ploy_runtime::text::Fault;
use ploy_runtime::words::{clip, one_line, quote};

const KEPT_BYTES: usize = 4 << 10;
const SHOWN_LINES: usize = 3;
/// The longest wait for a browser that has quit to be cleared up.
const END_LIMIT: Duration = Duration::from_secs(2);

pub struct Complaints(Receiver<Vec<u8>>);

impl Complaints {
    pub fn gather(mut stream: impl Read + Send + 'static) -> Self {
        let (sender, receiver) = mpsc::channel();
        thread::spawn(move || {
            let (mut kept, mut buffer) = (Vec::new(), [0; KEPT_BYTES]);
            while let Ok(count @ 1..) = stream.read(&mut buffer) {
                kept.extend_from_slice(&buffer[..count]);
                kept.drain(..kept.len().saturating_sub(KEPT_BYTES));
            }
            sender.send(kept).ok();
        });
        Self(receiver)
    }

    /// Adds the last words of a browser that has quit.
    pub fn add_to(&self, Fault(why): Fault) -> Fault {
        let kept = self.0.recv_timeout(END_LIMIT).unwrap_or_default();
        let kept = String::from_utf8_lossy(&kept);
        let lines: Vec<_> = kept.lines().map(one_line).filter(|line| !line.is_empty()).collect();
        // A crash is followed by a long trace.
        let fatal = lines.iter().position(|line| line.contains("FATAL"));
        let last =
            lines.iter().skip(fatal.unwrap_or(lines.len().saturating_sub(SHOWN_LINES))).take(SHOWN_LINES);
        let said = last.map(|line| quote(&clip(line, 300))).collect::<Vec<_>>().join(" ");
        Fault(if said.is_empty() { why } else { why.then(text!("It said: {said}", "Disse: {said}")) })
    }
}
