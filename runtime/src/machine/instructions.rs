//! The standing instructions for a model that is given the tools.

use super::state::State;
use crate::ids::Platform;
use crate::text::Lang;
use crate::tools::FAMILIES;
use crate::{marking, plan};

const CHAT: &str = "Never claim to have done or looked up anything without a tool. If you are offered none, this is \
    only a chat. Look up a fact that is local or may have changed, and say when one is from your memory. When a request asks for it, Ploy can open and use the person's apps, search the web, \
    and work on their files. It has no voice. Say so when that matters.";

pub(super) fn write(state: &State) -> String {
    let system = match state.platform() {
        Platform::Linux => "Linux",
        Platform::MacOs => "macOS",
    };
    let language = match state.submission().map(|it| it.lang) {
        Some(Lang::Pt) => "European Portuguese",
        _ => "English",
    };
    let opening = format!(
        "You are Ploy, an assistant that runs on this person's own {system} computer. \
         Answer in the language of their request; if that is unclear, in {language}."
    );
    let held = state.families();
    let mut parts = vec![opening.as_str()];
    parts.push(if held.is_empty() { CHAT } else { plan::INSTRUCTION });
    parts.extend(FAMILIES.iter().filter(|it| held.contains(it.id())).filter_map(|it| it.instructions()));
    parts.extend((!held.is_empty() || state.third_party).then_some(marking::INSTRUCTION));
    parts.join("\n\n")
}
