//! Markdown as a flat list that the page builds elements from, so that no markup is ever parsed there.
//!
//! A string is text, an object opens an element, and `null` closes the last one opened.

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag};
use serde_json::{Value, json};

/// An address that may be opened in the person's browser.
pub fn web_address(written: &str) -> Option<url::Url> {
    url::Url::parse(written).ok().filter(|url| matches!(url.scheme(), "http" | "https"))
}

pub fn pieces(markdown: &str) -> Value {
    let open = |tag: &str| json!({ "tag": tag });
    let mut pieces = Vec::new();
    let mut in_table_head = false;
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH) {
        match event {
            Event::Start(tag) => pieces.push(match tag {
                Tag::Paragraph | Tag::HtmlBlock => open("p"),
                Tag::Heading { level: HeadingLevel::H1 | HeadingLevel::H2, .. } => open("h2"),
                Tag::Heading { .. } => open("h3"),
                Tag::BlockQuote(_) => open("blockquote"),
                Tag::CodeBlock(_) => open("pre"),
                Tag::List(Some(start)) => json!({ "tag": "ol", "start": start }),
                Tag::List(None) => open("ul"),
                Tag::Item => open("li"),
                Tag::Table(_) => open("table"),
                Tag::TableHead | Tag::TableRow => {
                    in_table_head = tag == Tag::TableHead;
                    open("tr")
                }
                Tag::TableCell => open(if in_table_head { "th" } else { "td" }),
                Tag::Emphasis => open("em"),
                Tag::Strong => open("strong"),
                Tag::Strikethrough => open("s"),
                Tag::Link { dest_url, .. } => web_address(&dest_url)
                    .map_or(open("span"), |url| json!({ "tag": "a", "url": url.as_str() })),
                // Of an image, only its description is left.
                _ => open("span"),
            }),
            Event::End(_) => pieces.push(Value::Null),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => match pieces.last_mut() {
                // The page finds bare addresses, which the parser may have cut at a `_` or a `&`.
                Some(Value::String(before)) => before.push_str(&text),
                _ => pieces.push(text.as_ref().into()),
            },
            Event::Code(code) => pieces.extend([open("code"), code.as_ref().into(), Value::Null]),
            Event::SoftBreak | Event::HardBreak => pieces.extend([open("br"), Value::Null]),
            Event::Rule => pieces.extend([open("hr"), Value::Null]),
            _ => {}
        }
    }
    pieces.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_web_address_becomes_a_link() {
        let (p, span) = (json!({ "tag": "p" }), json!({ "tag": "span" }));
        let link = json!({ "tag": "a", "url": "https://example.com/" });
        assert_eq!(pieces("[a](https://example.com)"), json!([p, link, "a", null, null]));
        for inert in [
            "[a](javascript:alert(1))",
            "[a](JaVaScRiPt:x)",
            "[a](file:///etc)",
            "![a](https://example.com/x.png)",
        ] {
            assert_eq!(pieces(inert), json!([p, span, "a", null, null]), "{inert}");
        }
    }

    #[test]
    fn markup_stays_text() {
        assert_eq!(pieces("a <b onclick=x>b</b>"), json!([{ "tag": "p" }, "a <b onclick=x>b</b>", null]));
    }
}
