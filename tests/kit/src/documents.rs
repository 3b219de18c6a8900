//! Documents for a word processor, and the calls that edit one.

use crate::{Step, call, json};

/// A model-written letter, with a heading, two emphases, a numbered list and a table.
pub const LETTER: &str = r#"<text:h text:style-name="Heading_20_1" text:outline-level="1">Pedido de orçamento</text:h>
<text:p>Dear <text:span text:style-name="Bold">Ana Silva</text:span> 😀, see you on <text:span text:style-name="Italic">Monday</text:span> at ten.</text:p>
<text:p>This paragraph is out of date.</text:p>
<text:p text:style-name="Centre">The total is 120 euros.</text:p>
<text:list text:style-name="Numbers"><text:list-item><text:p>Pão</text:p></text:list-item><text:list-item><text:p>Leite</text:p></text:list-item><text:list-item><text:p>Café</text:p></text:list-item></text:list>
<table:table><table:table-column table:number-columns-repeated="2"/><table:table-row><table:table-cell><text:p>Left</text:p></table:table-cell><table:table-cell><text:p>Right</text:p></table:table-cell></table:table-row></table:table>
<text:p>Please pay by the end of May.</text:p>
<text:p>Yours truly,</text:p>
<text:p>Rui</text:p>"#;

/// A flat OpenDocument text with this body.
pub fn flat_text(body: &str) -> String {
    let names = [
        ("office", "office"),
        ("text", "text"),
        ("table", "table"),
        ("style", "style"),
        ("fo", "xsl-fo-compatible"),
    ]
    .map(|(prefix, name)| format!(r#"xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0""#))
    .join(" ");
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<office:document {names} office:version="1.2" office:mimetype="application/vnd.oasis.opendocument.text">
<office:styles><style:style style:name="Heading_20_1" style:display-name="Heading 1" style:family="paragraph" style:default-outline-level="1"><style:text-properties fo:font-size="18pt"/></style:style>
<style:style style:name="Bold" style:family="text"><style:text-properties fo:font-weight="bold"/></style:style>
<style:style style:name="Italic" style:family="text"><style:text-properties fo:font-style="italic"/></style:style>
<style:style style:name="Centre" style:family="paragraph"><style:paragraph-properties fo:text-align="center"/></style:style>
<text:list-style style:name="Numbers"><text:list-level-style-number text:level="1" style:num-format="1" style:num-suffix="."/></text:list-style></office:styles>
<office:body><office:text>{body}</office:text></office:body></office:document>"#
    )
}

/// Paragraphs of about 400 characters, each of which starts and ends with its number.
pub fn numbered_paragraphs(count: usize) -> Vec<String> {
    (1..=count).map(|nth| format!("Start{nth} {}end{nth}.", "words that fill a line ".repeat(17))).collect()
}

pub fn replace_text(old: &str, new: &str) -> Step {
    call("replace_text", json!({ "old": old, "new": new }))
}

pub fn select_text(text: &str) -> Step {
    call("select_text", json!({ "text": text }))
}
