//! A conversation as one web page that runs nothing and fetches nothing, made of the turns that the app shows.

use serde_json::Value;

const HEAD: &str = r#"<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
:root { color-scheme: light dark; font: 15px/1.55 system-ui, sans-serif }
body { max-width: 44em; margin: 2em auto; padding: 0 1em; overflow-wrap: anywhere }
.request, pre { padding: 0.6em 1em; border-radius: 0.6em; background: #8882; white-space: pre-wrap }
p.request { margin-top: 2.5em; font-weight: 600 }
.record { font-size: 0.85em; opacity: 0.75 }
.doubt { color: light-dark(#8f4b00, #ffbe66) }
th, td { padding-right: 1.5em; text-align: start }
</style>"#;

pub fn html<'a>(title: &str, lang: &str, turns: impl Iterator<Item = &'a Value>) -> String {
    let (title, turns) = (escape(title), turns.map(turn).collect::<String>());
    format!(
        "<!doctype html>\n<html lang=\"{lang}\">\n{HEAD}\n<title>{title}</title>\n<h1>{title}</h1>\n{turns}</html>\n"
    )
}

fn turn(turn: &Value) -> String {
    let action = |it: &Value| {
        let added = it.get("added").map(|words| format!("<li class=request>{}</li>", text(words)));
        added.or(it.get("title").map(|title| format!("<li>{} – {}</li>", text(title), text(&it["summary"]))))
    };
    let actions: String = each(&turn["items"]).filter_map(action).collect();
    let (doubts, notes): (Vec<_>, Vec<_>) = each(&turn["notes"]).partition(|note| note["kind"] == "doubt");
    let doubts: String =
        doubts.iter().map(|it| format!("<p class=doubt>{}</p>", text(&it["text"]))).collect();
    let notes: String =
        notes.iter().map(|it| format!("<li>{} {}</li>", text(&it["text"]), text(&it["url"]))).collect();
    let (request, answer) = (text(&turn["request"]), answer(&turn["answer"]));
    format!(
        "<p class=request>{request}</p>\n<ol class=record>{actions}</ol>\n{doubts}{answer}\n<ul class=record>{notes}</ul>\n"
    )
}

/// The pieces' tags are the fixed ones of [`crate::markdown`], and their addresses are http(s).
fn answer(pieces: &Value) -> String {
    let (mut html, mut open) = (String::new(), Vec::new());
    for piece in each(pieces) {
        if let Some(tag) = piece["tag"].as_str() {
            let address = piece.get("url").map(|url| format!(" href=\"{}\"", text(url)));
            let start = piece["start"].as_u64().map(|start| format!(" start={start}"));
            html += &format!("<{tag}{}>", address.or(start).unwrap_or_default());
            open.push(tag);
        } else if piece.is_string() {
            html += &text(piece);
        } else if let Some(tag) = open.pop().filter(|tag| !["br", "hr"].contains(tag)) {
            html += &format!("</{tag}>");
        }
    }
    html
}

fn each(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn text(value: &Value) -> String {
    escape(value.as_str().unwrap_or_default())
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
