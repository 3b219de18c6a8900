//! Ploy's messages are also a terminal's and a model's. The window leaves out the advice that is only for those.

use ploy_runtime::text::{Lang, Text};
use ploy_runtime::tools::about;

/// Ploy's commands, variables and options.
const OF_A_TERMINAL: [&str; 4] = ["`ploy ", "PLOY_", "HF_", "--model"];

/// The first sentence gives the cause, and always stays.
pub fn plain(message: &Text, lang: Lang) -> String {
    let mut sentences = sentences(message.get(lang));
    sentences
        .next()
        .into_iter()
        .chain(sentences.filter(|it| is_for_anyone(it)))
        .collect::<String>()
        .trim_end()
        .into()
}

fn is_for_anyone(sentence: &str) -> bool {
    let own: String = unquoted(sentence).map(|(_, letter)| letter).collect();
    let mut names = own.split(|it: char| !it.is_alphanumeric() && it != '_').filter(|it| it.contains('_'));
    !OF_A_TERMINAL.iter().any(|mark| own.contains(mark)) && names.all(|name| about(name).is_none())
}

fn sentences(message: &str) -> impl Iterator<Item = &str> {
    let ends = unquoted(message).filter(|&(at, _)| message[at..].starts_with(". ")).map(|(at, _)| at + 2);
    let mut start = 0;
    ends.chain([message.len()]).map(move |end| &message[std::mem::replace(&mut start, end)..end])
}

/// Ploy's own characters with their places, and not those of what it quotes.
fn unquoted(message: &str) -> impl Iterator<Item = (usize, char)> {
    let (mut is_quoted, mut is_escaped) = (false, false);
    message.char_indices().filter(move |&(_, letter)| {
        is_quoted ^= letter == '"' && !is_escaped;
        is_escaped = letter == '\\' && !is_escaped;
        !is_quoted
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_ploys_own_later_advice_is_left_out() {
        let shown = |message| plain(&Text::verbatim(message), Lang::En);
        assert_eq!(
            shown("It is full. `ploy models remove` frees some. Try again."),
            "It is full. Try again."
        );
        assert_eq!(shown("No window. Use open_app."), "No window.");
        for kept in [r#"PLOY_HOME is "a". It said "No \". Pass --model". Open my_notes."#, "Olá. ", ""] {
            assert_eq!(shown(kept), kept.trim_end());
        }
    }
}
