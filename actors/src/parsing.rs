//! Parsing a document. One can make its parser loop, recurse or inflate without end, so that is done by a child of
//! this program, which can be ended.

use std::io::{self, Read, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{env, thread};

use ploy_ports::Stop;
use ploy_runtime::files::Format;
use ploy_runtime::words::{is_invisible, one_line};

/// The hidden command that reads a document on its standard input. Its argument is a file name of that format.
pub const PARSE_COMMAND: &str = "parse";
pub const PARSE_LIMIT: Duration = Duration::from_secs(20);
const MAX_PRINTED_BYTES: u64 = 100_000_000;
const STOP_CHECK: Duration = Duration::from_millis(20);

/// A [`Parser`](ploy_ports::Parser).
pub fn parse(format: Format, bytes: Vec<u8>, stop: &Stop) -> Option<(Vec<u8>, bool)> {
    let name = match format {
        Format::Plain => return Some((bytes, true)),
        Format::Pdf => "a.pdf",
        Format::Docx => "a.docx",
        Format::Odt => "a.odt",
        Format::Workbook => "a.xlsx",
        Format::Picture => "a.png",
    };
    let (printed, is_whole) = in_a_child(name, bytes, stop).ok()?;
    if format != Format::Pdf {
        return Some((printed, is_whole));
    }
    // Each page is a JSON string.
    let pages = printed.split(|byte| *byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok());
    Some((paragraphs(&pages.collect::<Vec<String>>().join("\n\n")).into_bytes(), is_whole))
}

/// What the child printed in its time, and whether that is all.
fn in_a_child(name: &str, bytes: Vec<u8>, stop: &Stop) -> io::Result<(Vec<u8>, bool)> {
    let mut command = Command::new(env::current_exe()?);
    let mut child = command
        .args([PARSE_COMMAND, name])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()?;
    let (mut input, output) = child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
    let (sender, printed) = mpsc::channel();
    thread::spawn(move || {
        let _ = input.write_all(&bytes);
        drop(input);
        let mut text = Vec::new();
        let _ = output.take(MAX_PRINTED_BYTES).read_to_end(&mut text);
        sender.send(text)
    });
    let deadline = Instant::now() + PARSE_LIMIT;
    loop {
        match printed.recv_timeout(STOP_CHECK) {
            Err(RecvTimeoutError::Timeout) if stop.is_cancelled() || Instant::now() > deadline => {
                child.kill()?
            }
            Err(RecvTimeoutError::Timeout) => {}
            text => return Ok((text.unwrap_or_default(), child.wait()?.success())),
        }
    }
}

/// Joins the lines that only the page's width broke, so that a sentence is whole.
fn paragraphs(printed: &str) -> String {
    const FULL_LINE: usize = 55;
    const LIGATURES: [(char, &str); 5] = [('ﬀ', "ff"), ('ﬁ', "fi"), ('ﬂ', "fl"), ('ﬃ', "ffi"), ('ﬄ', "ffl")];
    let printed =
        LIGATURES.iter().fold(printed.to_owned(), |text, (sign, letters)| text.replace(*sign, letters));
    let mut text = String::new();
    let mut last = String::new();
    for line in printed.lines().map(|line| one_line(&line.replace(is_invisible, ""))) {
        let is_open = !last.is_empty() && !last.ends_with(['.', '!', '?', ':']);
        let goes_on = is_open && (line.starts_with(char::is_lowercase) || last.chars().count() > FULL_LINE);
        if !line.is_empty() && !text.is_empty() {
            text.push(if goes_on { ' ' } else { '\n' });
        }
        text.push_str(&line);
        last = line;
    }
    text
}

#[cfg(test)]
mod tests {
    #[test]
    fn wrapped_lines_are_joined_and_rows_are_not() {
        let printed = "\n\nPrices\nThe ferry\ncosts 7 €.\nAdult  7\nChild 3\n\n\nﬁm";
        assert_eq!(super::paragraphs(printed), "Prices\nThe ferry costs 7 €.\nAdult 7\nChild 3\nfim");
    }
}
