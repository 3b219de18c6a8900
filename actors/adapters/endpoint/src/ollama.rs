//! Ollama's own protocol. Its OpenAI-compatible route can't be given a context, and drops the oldest messages of a
//! prompt that doesn't fit in the default one.

use serde_json::{Value, json};

use crate::served::{Served, count};

/// Asked for unless the model was trained on less, or is already set up with more.
const CONTEXT_TOKENS: usize = 16_384;

/// Fills in a model from the answers of `/api/ps` and `/api/show`.
pub fn describe(model: &mut Served, running: &Value, shown: &Value) {
    let names = [model.name.clone(), format!("{}:latest", model.name)];
    let mut all_running = running["models"].as_array().into_iter().flatten();
    let loaded = all_running.find(|it| names.iter().any(|name| it["name"] == *name));
    let architecture = shown["model_info"]["general.architecture"].as_str().unwrap_or_default();
    let trained = count(&shown["model_info"][format!("{architecture}.context_length")]);
    let mut parameters = shown["parameters"].as_str().unwrap_or_default().lines();
    let in_its_file = parameters.find_map(|line| line.strip_prefix("num_ctx")?.trim().parse().ok());
    // Asking for another size than the loaded one would load the model again.
    let set_up = loaded.and_then(|it| count(&it["context_length"])).max(in_its_file);
    let can = |what: &str| shown["capabilities"].as_array().map(|all| all.contains(&json!(what)));
    *model = Served {
        name: model.name.clone(),
        architecture: architecture.to_owned(),
        context_tokens: Some(set_up.unwrap_or(0).max(CONTEXT_TOKENS).min(trained.unwrap_or(usize::MAX))),
        is_loaded: loaded.is_some(),
        chats: can("completion"),
        takes_tools: can("tools"),
        is_on_ollama: true,
    };
}

/// A chat-completions request, as `/api/chat` takes it.
pub fn request(chat: &Value, context_tokens: Option<usize>) -> Value {
    let mut last_tool = Value::Null;
    let messages = chat["messages"].as_array().into_iter().flatten().map(|message| {
        let mut native = json!({ "role": message["role"], "content": message["content"] });
        if let Some(parts) = message["content"].as_array() {
            let texts: Vec<_> = parts.iter().filter_map(|part| part["text"].as_str()).collect();
            let pictures =
                parts.iter().filter_map(|part| part["image_url"]["url"].as_str()?.split(',').nth(1));
            (native["content"], native["images"]) = (texts.join("\n\n").into(), pictures.collect());
        }
        if let Some(function) = message.pointer("/tool_calls/0/function") {
            let arguments = serde_json::from_str(function["arguments"].as_str().unwrap_or_default());
            let arguments = arguments.unwrap_or_else(|_| json!({}));
            last_tool = function["name"].clone();
            native["tool_calls"] = json!([{ "function": { "name": last_tool, "arguments": arguments } }]);
        } else if message["role"] == "tool" {
            native["tool_name"] = last_tool.clone();
        }
        native
    });
    let mut options = json!({ "num_ctx": context_tokens });
    for (own, usual) in [("temperature", "temperature"), ("top_p", "top_p"), ("num_predict", "max_tokens")] {
        chat.get(usual).into_iter().for_each(|value| options[own] = value.clone());
    }
    // From version 0.12.6, `truncate` and `shift` make a prompt that is too long an error.
    let mut request = json!({
        "model": chat["model"], "messages": messages.collect::<Value>(), "stream": true, "options": options,
        "truncate": false, "shift": false,
    });
    chat.get("tools").into_iter().for_each(|tools| request["tools"] = tools.clone());
    request
}

/// A line of the reply, as a chat-completions stream would have it.
pub fn event(line: &[u8]) -> Vec<u8> {
    let Ok(native) = serde_json::from_slice::<Value>(line) else { return [b"data:", line].concat() };
    let reason = (native["done"] == true).then(|| native["done_reason"].as_str().unwrap_or("stop"));
    let choice = json!({ "delta": native["message"], "finish_reason": reason });
    format!("data:{}", json!({ "error": native["error"], "choices": [choice] })).into_bytes()
}
