//! The scripts that read a page and act on it.
//!
//! They run in an isolated world, out of the page's reach, and use only what both Chromium and WebKit have.
//! They report facts: what may be done is decided in Rust. A script's files share one scope, in which each
//! may use at once only what those before it define.

macro_rules! joined {
    ($($file:literal),+) => { concat!($(include_str!(concat!("page/", $file, ".js"))),+) };
}

/// Defines `ploy`, whose functions each give JSON, apart from `frameOf`, which gives a frame's element.
/// An element with that id is inherited, and doesn't count.
pub const PAGE_SCRIPT: &str = concat!(
    "if (!Object.hasOwn(globalThis, 'ploy')) globalThis.ploy = (() => {\n",
    joined!("text", "secret_fields", "visibility", "colours", "boxes", "roles", "widgets", "hover_styles"),
    joined!("survey", "main_text", "clues", "controls", "remarks", "forms", "waiting", "frames", "veil"),
    joined!("scrolling", "reading", "acting", "pointing", "typing", "selecting", "upload", "search_form"),
    "return { read, change, unveil, frameOf, through, aim, endClick, endHover, selectStretch, beginTyping, endTyping, \
     typedText, pressReturn, release, upload, scrollPage, submitSearch };\n})()"
);

/// A function, which the engine calls in Ploy's isolated world as each document starts. It takes a function,
/// to which it gives the JSON of each [`News::Secrets`](crate::News::Secrets).
pub const SECRETS_SCRIPT: &str =
    concat!("((tell) => {\n", joined!("text", "secret_fields", "secret_watch"), "watchSecrets(tell);\n})");

/// The engine runs this in the page's own world, before any of the page's scripts.
pub const PROBE_SCRIPT: &str = include_str!("probe.js");
