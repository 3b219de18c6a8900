//! The strategy for a capable model: it is shown the tools and the screen, and plans for itself.

use std::ops::ControlFlow;

use ploy_ports::{Chat, Completion, CompletionError, Message, Progress, Sampling, Surroundings, pointing};
use ploy_runtime::context::{self, Kept};
use ploy_runtime::model::{Prompt, Turn, Utterance};
use ploy_runtime::route::Mode;
use ploy_runtime::screen::{Observation, PictureFrame, Visibility};
use serde_json::{Map, Value};

const SAMPLING: Sampling = Sampling { max_tokens: 1_500, repeat_penalty: 0.05 };
/// A first guess, which is lowered until the conversation fits.
const BYTES_PER_TOKEN: usize = 4;

pub fn reply(
    model: &mut dyn Completion,
    prompt: &Prompt,
    around: &Surroundings,
) -> Result<Utterance, CompletionError> {
    if let Some(look) = prompt.first_look(around.catalogue) {
        return Ok(look);
    }
    let abilities = model.abilities();
    let mut tools = prompt.tools(abilities.vision);
    pointing::describe(&mut tools);
    let frame = prompt.screen.as_ref().and_then(|screen| screen.picture);
    let prefix = Chat {
        prefix_name: &format!("{:?}-{:?}-{}", Mode::of(prompt.families), prompt.lang, tools.len())
            .to_lowercase(),
        instructions: &prompt.instructions,
        tools: &tools,
        picture: around.picture.filter(|_| wants_picture(prompt, abilities.on_gpu)),
        ..Chat::default()
    };
    // It changes, so it is no part of the standing prefix.
    let circumstances = prompt.circumstances(|| around.person.front_app());
    let standing = model.count_tokens(&prefix)?;
    let room = abilities
        .context_tokens
        .checked_sub(standing + SAMPLING.max_tokens)
        .ok_or(CompletionError::TooLong)?;
    let (mut bytes, mut last_size) = (room * BYTES_PER_TOKEN, usize::MAX);
    loop {
        let kept = context::fit(prompt, bytes);
        let mut messages = messages(&kept, frame);
        let dated;
        if let Some(Message::User(request)) = messages.iter_mut().rfind(|it| matches!(it, Message::User(_))) {
            dated = format!("{request}\n\n({circumstances})");
            *request = &dated;
        }
        let chat = Chat { messages: &messages, ..prefix };
        let (size, tokens) = (context::size(&kept), model.count_tokens(&chat)? - standing);
        if tokens <= room {
            let reply = model.complete(&chat, SAMPLING, &mut stream(around))?;
            let calls: Vec<_> = reply.call.into_iter().map(|call| pointing::in_pixels(call, frame)).collect();
            let needs = prompt.needs(&calls);
            let text = reply.text.trim().to_owned();
            return Ok(Utterance { text, calls, needs, cut_off: reply.cut_off, ..Utterance::default() });
        } else if size >= last_size {
            return Err(CompletionError::TooLong);
        }
        (bytes, last_size) = (size.min(bytes) * room / tokens * 7 / 8, size);
    }
}

/// With no GPU a picture takes longer than the rest of a step, so a screen's goes only where the list is poor.
fn wants_picture(prompt: &Prompt, on_gpu: bool) -> bool {
    let is_poor = |seen: &Observation| {
        seen.visibility != Visibility::Described || seen.has_undescribed_part || seen.elements.is_empty()
    };
    prompt.shows_a_file
        || prompt.families.uses_apps() && (on_gpu || prompt.screen.as_deref().is_some_and(is_poor))
}

/// Shows the person a reply as it grows.
pub fn stream(around: &Surroundings) -> impl FnMut(&str) -> ControlFlow<()> {
    let mut shown = 0;
    move |text| {
        if let Some(more) = text.get(shown..).filter(|more| !more.trim().is_empty()) {
            (around.progress)(Progress::Words(more.to_owned()));
            shown = text.len();
        }
        ControlFlow::Continue(())
    }
}

fn messages<'a>(kept: &'a [Kept], frame: Option<PictureFrame>) -> Vec<Message<'a>> {
    let mut messages = Vec::new();
    for Kept { turn, view } in kept {
        match turn {
            Turn::Person(words) => messages.push(Message::User(words)),
            Turn::Answer(words) => messages.push(Message::Assistant(words)),
            Turn::Call(exchange) => {
                // As the model wrote them, they are still in its cache. A broken call would be a bad example.
                let mut call = pointing::in_thousandths(exchange.raw.clone(), frame);
                if serde_json::from_str::<Map<String, Value>>(&call.arguments).is_err() {
                    call.arguments = "{}".into();
                }
                messages.push(Message::Call { text: &exchange.remark, call });
                messages
                    .push(Message::ToolResult(format!("{}\n{view}", exchange.told).trim_end().to_owned()));
            }
        }
    }
    messages
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn with_no_gpu_a_picture_goes_only_where_the_list_is_poor() {
        let good = Observation { elements: vec![Default::default()], ..Observation::default() };
        for (seen, without_gpu) in [
            (Observation { visibility: Visibility::Undescribed, ..good.clone() }, true),
            (Observation { has_undescribed_part: true, ..good.clone() }, true),
            (good, false),
        ] {
            let prompt = Prompt {
                families: Mode::Computer.families(),
                screen: Some(seen.into()),
                ..Prompt::default()
            };
            assert_eq!([false, true].map(|on_gpu| wants_picture(&prompt, on_gpu)), [without_gpu, true]);
        }
    }
}
