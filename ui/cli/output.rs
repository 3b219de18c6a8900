//! Writing to the terminal. Everything printed goes through here, so that outside text stays text.

use std::io::{self, Write};

use ploy_runtime::words::is_invisible;

/// The text with its control characters and direction marks spelled out, so that it can't move the
/// cursor, recolour or reorder what the person reads.
pub fn inert(text: &str) -> String {
    // Joiners and tags are parts of emoji, and reorder nothing.
    let is_harmless = |it| matches!(it, '\n' | '\t' | '\u{200c}' | '\u{200d}' | '\u{e0020}'..='\u{e007f}');
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if (character.is_control() || is_invisible(character)) && !is_harmless(character) {
            shown.extend(character.escape_unicode());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// Writes text with no line break after it. An error means that nobody reads the output any more.
pub fn write(text: &str) -> io::Result<()> {
    let mut output = io::stdout().lock();
    output.write_all(inert(text).as_bytes())?;
    output.flush()
}

/// Writes a value as one line of JSON.
pub fn write_json(value: &serde_json::Value) -> io::Result<()> {
    writeln!(io::stdout().lock(), "{}", json_line(value))
}

fn json_line(value: &serde_json::Value) -> String {
    // JSON escapes the first block of control characters only. A terminal also obeys the second.
    let mut line = String::new();
    for character in value.to_string().chars() {
        if character.is_control() || matches!(character, '\u{2028}' | '\u{2029}') {
            line.push_str(&format!("\\u{:04x}", u32::from(character)));
        } else {
            line.push(character);
        }
    }
    line
}

/// Prints a line for a command that has nothing to stop when its output is closed.
pub fn print(text: &str) {
    write(&format!("{text}\n")).ok();
}

/// Like [`print`], for JSON.
pub fn print_json(value: &serde_json::Value) {
    write_json(value).ok();
}

/// Like [`print_json`] for each value, in few writes.
pub fn print_json_lines(mut values: impl Iterator<Item = serde_json::Value>) {
    let mut output = io::BufWriter::new(io::stdout().lock());
    values.try_for_each(|value| writeln!(output, "{}", json_line(&value))).ok();
}

pub fn print_error(text: &str) {
    writeln!(io::stderr().lock(), "{}", inert(text)).ok();
}

#[cfg(test)]
mod tests {
    use super::inert;

    #[test]
    fn escape_sequences_and_direction_marks_are_spelled_out() {
        assert_eq!(inert("a\u{1b}[2J\r\u{9b}\u{202e}b"), r"a\u{1b}[2J\u{d}\u{9b}\u{202e}b");
        assert_eq!(inert("pão\n\t👩‍💻"), "pão\n\t👩‍💻");
    }
}
