//! What a web document's address and language say, in the forms that an observation keeps.

use url::Url;

use super::cut;

const MAX_ADDRESS_CHARS: usize = 400;
/// The longest language tag that BCP 47 asks programs to keep.
const MAX_TAG_CHARS: usize = 35;
/// How the addresses of the developer tools start: in Chromium, in Firefox, and in WebKit.
const DEVTOOLS: [&str; 9] = [
    "devtools:",
    "chrome-devtools:",
    "https://chrome-devtools-frontend.appspot.com/",
    "about:devtools",
    "about:debugging",
    "chrome://devtools/",
    "resource://devtools/",
    "inspector-resource:",
    "resource:///org/webkit/inspector/",
];

/// Where a document is from, without the parts that may hold a password or a session. One that its parent wrote has
/// no address of its own.
pub fn document_address(reported: &str) -> Option<String> {
    let mut url = Url::parse(reported.strip_prefix("blob:").unwrap_or(reported)).ok()?;
    match (url.scheme(), url.path()) {
        ("about", "blank" | "srcdoc") => return None,
        // All the rest is its content.
        (scheme @ ("data" | "javascript"), _) => return Some(format!("{scheme}:")),
        _ => {}
    }
    // These fail only where there is no such part.
    let _ = (url.set_password(None), url.set_username(""));
    url.set_query(None);
    url.set_fragment(None);
    Some(cut(url.as_str(), MAX_ADDRESS_CHARS))
}

/// A page that was opened with a password in its address hands it down to its links.
pub(super) fn without_password(link: &str) -> String {
    let url = link.contains('@').then(|| Url::parse(link).ok()).flatten();
    let cleaned = url.filter(|url| url.password().is_some()).and_then(|mut url| {
        url.set_password(None).ok()?;
        Some(url.into())
    });
    cleaned.unwrap_or_else(|| link.to_owned())
}

pub(super) fn is_devtools(address: &str) -> bool {
    DEVTOOLS.iter().any(|start| address.starts_with(start))
        // A browser that is debugged from afar serves them itself, and older Safaris load them from a file.
        || ["/devtools/inspector.html", "/devtools/devtools_app.html"].iter().any(|end| address.ends_with(end))
        || address.starts_with("file:") && address.contains("/WebInspectorUI.framework/")
}

/// A locale such as `pt_PT.UTF-8`, or a language tag, as a tag. `C` and `POSIX` name no language.
pub fn language_tag(locale: &str) -> Option<String> {
    let tag = locale.trim().split(['.', '@']).next()?.replace('_', "-");
    let language = tag.split('-').next()?;
    let is_tag = (2..=3).contains(&language.len())
        && tag.len() <= MAX_TAG_CHARS
        && tag.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    is_tag.then_some(tag)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_keeps_only_where_the_document_is_from() {
        for (reported, kept) in [
            ("http://ana:pw@example.com:81/a/b?password=pw#token", Some("http://example.com:81/a/b")),
            ("blob:https://example.com/5f0c", Some("https://example.com/5f0c")),
            ("data:text/html,<input value=pw>", Some("data:")),
            ("about:devtools-toolbox?type=tab", Some("about:devtools-toolbox")),
            ("about:srcdoc", None),
            ("", None),
        ] {
            assert_eq!(document_address(reported).as_deref(), kept);
        }
        assert_eq!(without_password("http://ana:pw@example.com/a?b"), "http://ana@example.com/a?b");
        assert_eq!(without_password("mailto:ana@example.com"), "mailto:ana@example.com");
    }

    #[test]
    fn a_locale_becomes_a_tag_or_nothing() {
        let tags = ["pt_PT.UTF-8", "sr_RS@latin", "zh-Hans-CN", "de", "C.UTF-8", "POSIX", "", "en\nignore"];
        let tags = tags.map(|locale| language_tag(locale).unwrap_or_default());
        assert_eq!(tags, ["pt-PT", "sr-RS", "zh-Hans-CN", "de", "", "", "", ""]);
    }
}
