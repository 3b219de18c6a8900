//! A command's output: shown as it comes, and kept without its middle.

use ploy_ports::{FileJob, Progress};

/// The model gets this much of the start and of the end, where a test's verdict is.
const FIRST_BYTES: usize = 2_500;
const LAST_BYTES: usize = 6_500;
/// Held of each end, which is also as much as the person is shown.
const HELD_BYTES: usize = 64 << 10;

#[derive(Default)]
pub struct Output {
    head: Vec<u8>,
    tail: Vec<u8>,
    total: u64,
    shown: usize,
}

impl Output {
    pub fn take(&mut self, bytes: &[u8], progress: &dyn Fn(Progress)) {
        let (first, rest) = bytes.split_at(bytes.len().min(HELD_BYTES - self.head.len()));
        self.head.extend(first);
        self.tail.extend(rest);
        self.total += bytes.len() as u64;
        if self.tail.len() > 4 * HELD_BYTES {
            self.tail.drain(..self.tail.len() - HELD_BYTES);
        }
        // A read may end in the middle of a character.
        let whole = self.head[self.shown..]
            .iter()
            .rposition(u8::is_ascii)
            .map_or(self.shown, |at| self.shown + at + 1);
        if whole > self.shown {
            progress(Progress::Output(String::from_utf8_lossy(&self.head[self.shown..whole]).into_owned()));
            self.shown = whole;
        }
    }

    pub fn finish(self, job: &mut FileJob) -> String {
        let held = [self.head, self.tail].concat();
        let text = String::from_utf8_lossy(&held).replace("\r\n", "\n").replace('\0', "");
        let text = job.secrets.conceal(text.trim_end());
        if text.len() <= FIRST_BYTES + LAST_BYTES {
            return text.into_owned();
        }
        let (end, start) =
            (text.floor_char_boundary(FIRST_BYTES), text.ceil_char_boundary(text.len() - LAST_BYTES));
        let left_out = self.total.saturating_sub((FIRST_BYTES + LAST_BYTES) as u64);
        format!("{}\n(… {left_out} bytes are left out …)\n{}", &text[..end], &text[start..])
    }
}
