//! The script that reads a page and acts on it.
//!
//! It runs in an isolated world, out of the page's reach, and uses only what both Chromium and WebKit have.
//! It reports facts: what may be done is decided in Rust. Its files share one scope, in which each
//! may use at once only what those before it define.

macro_rules! joined {
    ($($file:literal),+) => { concat!($(include_str!(concat!("page/", $file, ".js"))),+) };
}

/// Defines `ploy`, whose functions each give JSON.
pub const PAGE_SCRIPT: &str = concat!(
    "globalThis.ploy ??= (() => {\n",
    joined!("text", "visibility", "boxes", "roles", "survey", "main_text", "clues", "controls", "forms"),
    joined!("waiting", "scrolling", "reading", "acting"),
    "return { read, change, click, type, release, scrollPage };\n})()"
);
