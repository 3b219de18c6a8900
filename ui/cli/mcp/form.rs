//! A card as an elicitation form, and the form's result as an answer.

use ploy_runtime::card::{Answer, Card, Choice, option};
use ploy_runtime::text;
use ploy_runtime::text::{Lang, Text};
use ploy_runtime::view::card_lines;
use rmcp::model::{ElicitRequest, ElicitRequestParams, ElicitResult, ElicitationAction};
use serde_json::json;

use crate::output::inert;

/// Ploy can't tell the client's user from the client, so no answer may outlast the task.
fn offered(card: &Card) -> Vec<Choice> {
    card.options().into_iter().filter(|choice| choice.id != option::ALLOW_ALWAYS).collect()
}

pub fn request(card: &Card, lang: Lang) -> Option<ElicitRequest> {
    let (ids, labels): (Vec<_>, Vec<_>) =
        offered(card).into_iter().map(|choice| (choice.id, inert(choice.label.get(lang)))).unzip();
    let mut schema = json!({ "type": "object", "properties": {} });
    if !ids.is_empty() {
        let title = text!("Choose", "Escolhe");
        schema["properties"]["option"] =
            json!({ "type": "string", "title": title.get(lang), "enum": ids, "enumNames": labels });
    }
    if matches!(card, Card::Question { .. }) {
        let title = text!("Your answer", "A tua resposta");
        schema["properties"]["text"] = json!({ "type": "string", "title": title.get(lang) });
    } else {
        schema["required"] = json!(["option"]);
    }
    Some(ElicitRequest::new(ElicitRequestParams::FormElicitationParams {
        meta: None,
        message: inert(Text::join(card_lines(card), "\n").get(lang)),
        requested_schema: serde_json::from_value(schema).ok()?,
    }))
}

/// Anything but an accepted form that holds an offered answer is a refusal.
pub fn answer(card: &Card, result: Option<ElicitResult>) -> Answer {
    let Some(result) = result else { return Answer::Nobody };
    let content = result.content.filter(|_| result.action == ElicitationAction::Accept).unwrap_or_default();
    let words = content["text"].as_str().map(|words| Answer::Words(words.to_owned()));
    let chosen = offered(card).into_iter().find(|choice| content["option"] == choice.id);
    let refusal = match card {
        Card::Question { .. } => Answer::Nobody,
        Card::Permission(_) => Answer::Option(option::STOP.to_owned()),
        _ => Answer::Option(option::DENY.to_owned()),
    };
    words
        .filter(|words| card.accepts(words))
        .or(chosen.map(|choice| Answer::Option(choice.id)))
        .unwrap_or(refusal)
}
