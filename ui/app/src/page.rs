//! The pages, joined into one document that may run its own script and load nothing.

use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};

macro_rules! joined {
    ($($file:literal),* $(,)?) => { concat!($(include_str!(concat!("../pages/", $file))),*) };
}

const STYLE: &str = joined!(
    "base.css",
    "sidebar.css",
    "thread.css",
    "result.css",
    "composer.css",
    "side.css",
    "settings.css"
);
const SCRIPT: &str = joined!(
    "dom.js",
    "words.js",
    "icons.js",
    "bridge.js",
    "markdown.js",
    "sidebar.js",
    "card.js",
    "turn.js",
    "result.js",
    "welcome.js",
    "thread.js",
    "files.js",
    "drafts.js",
    "composer.js",
    "bar.js",
    "browser.js",
    "side.js",
    "models.js",
    "server.js",
    "settings.js",
    "clipboard.js",
    "keys.js",
    "main.js",
);

pub fn html() -> String {
    let hash = |source: &str| format!("'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(source)));
    // With Trusted Types required and no policy allowed, no string can become markup or code.
    let policy = format!(
        "default-src 'none'; script-src {}; style-src {}; img-src data:; base-uri 'none'; form-action 'none'; \
         require-trusted-types-for 'script'; trusted-types 'none'",
        hash(SCRIPT),
        hash(STYLE)
    );
    let icon = BASE64_STANDARD.encode(include_str!("../pages/icon.svg"));
    include_str!("../pages/index.html")
        .replacen("{policy}", &policy, 1)
        .replacen("{icon}", &icon, 1)
        .replacen("{style}", STYLE, 1)
        .replacen("{script}", SCRIPT, 1)
}
