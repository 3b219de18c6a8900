//! How a right result allows for harmless differences.
//!
//! | Pattern | Fits |
//! |---|---|
//! | `Dear Ana,` | That text, whatever its spacing and its kind of quotes |
//! | `{Hi,Dear} A?a*` | As in a shell. With `*` or `{`, case, accents and a last full stop don't count |
//! | `~friday + 9 30 + !sexta` | A text with these whole words, in any order, and without those after `!` |
//! | `Total \| * \| 12` | A row, cell by cell |

use ploy_runtime::words::{fold, one_line, words};

pub fn fits(pattern: &str, text: &str) -> bool {
    if let Some(terms) = pattern.strip_prefix('~') {
        let padded = format!(" {} ", words(text).join(" "));
        let has = |term: &str| glob(&format!("* {} *", fold(term)), &padded);
        return terms
            .split(" + ")
            .all(|term| term.strip_prefix('!').map_or_else(|| has(term), |term| !has(term)));
    }
    let (patterns, cells) = (pattern.split('|'), text.split('|'));
    patterns.clone().count() == cells.clone().count()
        && patterns.zip(cells).all(|(pattern, cell)| {
            let even = if pattern.contains(['*', '{']) { loose } else { plain };
            glob(&even(pattern), &even(cell))
        })
}

fn plain(text: &str) -> String {
    one_line(text).replace(['’', '‘'], "'").replace(['“', '”', '«', '»'], "\"").replace('–', "-")
}

fn loose(text: &str) -> String {
    fold(&plain(text)).trim_end_matches('.').to_owned()
}

fn glob(pattern: &str, text: &str) -> bool {
    let (mut rest, mut after) = (pattern.chars(), text.chars());
    match rest.next() {
        None => text.is_empty(),
        Some('*') => glob(rest.as_str(), text) || (after.next().is_some() && glob(pattern, after.as_str())),
        Some('{') => {
            let (options, rest) = rest.as_str().split_once('}').expect("a pattern closes its braces");
            options.split(',').any(|option| glob(&format!("{option}{rest}"), text))
        }
        Some(wanted) => {
            after.next().is_some_and(|found| wanted == '?' || wanted == found)
                && glob(rest.as_str(), after.as_str())
        }
    }
}
