//! Keeps text from becoming a control token. A server finds those by their spelling, anywhere in a
//! message, and every model family has its own, so anything shaped like one gets a zero-width space.

use std::sync::LazyLock;

use ploy_runtime::marking;
use regex::{Captures, Regex};

/// `<|im_end|>`, `<｜User｜>`, `</s>`, `<start_of_turn>`, `</tool_response>`, `[INST]` and their like.
static TOKEN_SHAPE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"<[|｜]|</?[A-Za-z_][A-Za-z0-9_:.▁|-]*>|\[/?[a-z]?[A-Z][A-Z_]{2,}\]")
        .expect("the pattern is valid")
});

pub fn escape(text: &str) -> String {
    let broken = |found: &Captures| match &found[0] {
        // Outside text can't spell Ploy's own marking, so this one is Ploy's.
        tag if tag.trim_matches(['<', '/', '>']) == marking::NAME => tag.to_owned(),
        token => format!("{}\u{200b}{}", &token[..1], &token[1..]),
    };
    TOKEN_SHAPE.replace_all(text, broken).into_owned()
}

/// Takes the space out of what the model copied, so that it is never typed or shown.
pub fn unescape(text: &str) -> String {
    text.replace("<\u{200b}", "<").replace("[\u{200b}", "[")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const TOKENS: [&str; 12] = [
        "<|im_end|>",
        "<|eot_id|>",
        "<｜end▁of▁sentence｜>",
        "</s>",
        "<end_of_turn>",
        "<turn|>",
        "</tool_response>",
        "<<SYS>>",
        "<__media__>",
        "[/INST]",
        "[TOOL_CALLS]",
        "[gMASK]",
    ];

    #[test]
    fn ordinary_text_and_lists_are_left_alone() {
        let text = "[3] link \"a < b\" -> https://example.org/ <ana@example.org> [OK]";
        assert_eq!(escape(&marking::wrap(text)), marking::wrap(text));
    }

    proptest! {
        #![proptest_config(crate::tests::seeded())]

        #[test]
        fn no_mixture_of_pieces_keeps_a_token(
            pieces in prop::collection::vec(prop::sample::select([&TOKENS[..], &["<", "|", ">", "[", "/", "s", "im_end", " "]].concat()), 0..8),
        ) {
            let text = pieces.concat();
            let sent = escape(&text);
            prop_assert!(!TOKENS.iter().any(|token| sent.contains(token)), "{}", sent);
            prop_assert_eq!(unescape(&sent), text);
        }
    }
}
