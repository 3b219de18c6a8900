//! The lines that differ between two texts, as programmers' tools show them.

use similar::{Algorithm, DiffTag, capture_diff_slices, group_diff_ops};

use crate::words::clip;

const CONTEXT_LINES: usize = 2;
const MAX_LINES: usize = 80;
const MAX_LINE_CHARS: usize = 300;
/// Comparing takes the square of this in the worst case.
const MAX_COMPARED_LINES: usize = 4_000;

pub fn diff(old: &str, new: &str) -> String {
    let (old, new): (Vec<_>, Vec<_>) = (old.lines().collect(), new.lines().collect());
    let same = old.iter().zip(&new).take_while(|(one, other)| one == other).count();
    let start = same.saturating_sub(CONTEXT_LINES);
    let [old, new] = [&old, &new].map(|lines| &lines[start..]);
    let is_cut = old.len().max(new.len()) > MAX_COMPARED_LINES;
    let [old, new] = [old, new].map(|lines| &lines[..lines.len().min(MAX_COMPARED_LINES)]);
    let mut steps = capture_diff_slices(Algorithm::Myers, old, new);
    // Where the texts were cut, lines seem to come or go that only moved.
    steps.pop_if(|last| is_cut && last.old_range().start > CONTEXT_LINES && last.tag() != DiffTag::Equal);
    let mut lines = Vec::new();
    for group in group_diff_ops(steps, CONTEXT_LINES) {
        lines.extend(group.first().map(|first| format!("@@ {}", start + first.new_range().start + 1)));
        for (tag, gone, come) in group.iter().map(|step| step.as_tag_tuple()) {
            let marked = |mark: char| move |line: &&str| format!("{mark} {}", clip(line, MAX_LINE_CHARS));
            lines.extend(old[gone].iter().map(marked(if tag == DiffTag::Equal { ' ' } else { '-' })));
            lines.extend(new[come].iter().filter(|_| tag != DiffTag::Equal).map(marked('+')));
        }
    }
    if lines.len() > MAX_LINES || is_cut && !lines.is_empty() {
        lines.truncate(MAX_LINES);
        lines.push("…".to_owned());
    }
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_is_shown_with_its_place_however_long_the_text() {
        assert_eq!(diff("a\r\nb\r\nc\r\nd\r\ne\r\n", "a\nb\nc\nD\ne\n"), "@@ 2\n  b\n  c\n- d\n+ D\n  e");
        assert_eq!(diff("a\n", "a\n"), "");
        let long: String = (0..20_000).map(|number| format!("{number}\n")).collect();
        let shorter = long.replace("\n9000\n", "\n");
        assert_eq!(diff(&long, &shorter), "@@ 8999\n  8998\n  8999\n- 9000\n  9001\n  9002\n…");
    }
}
