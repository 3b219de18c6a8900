//! Keeps a page from loading pictures, scripts and data from other sites' private addresses.
//!
//! WebKit asks an app about documents only. For the rest it takes a list of rules, whose patterns have
//! neither alternatives nor counted repeats. It matches them against addresses in their canonical form.

use std::ops::RangeInclusive;

use ploy_runtime::web::address::LOCAL_ENDINGS;
use serde_json::{Value, json};

/// The list, in the JSON of WebKit's content blockers.
pub fn rules() -> String {
    let block = |pattern| json!({"trigger": {"url-filter": pattern, "load-type": ["third-party"]}, "action": {"type": "block"}});
    let vetted = json!({
        "trigger": {"url-filter": ".*", "resource-type": ["document", "popup"]},
        "action": {"type": "ignore-previous-rules"},
    });
    patterns().map(block).chain([vetted]).collect::<Value>().to_string()
}

fn patterns() -> impl Iterator<Item = String> {
    let under = |first: u8, seconds: RangeInclusive<u8>| {
        numbers(seconds).map(move |second| format!(r"{first}\.{second}\.[0-9]+\.[0-9]+"))
    };
    let whole = [0..=0, 10..=10, 127..=127, 224..=255].into_iter().flat_map(numbers);
    let addresses = whole.map(|first| format!(r"{first}\.[0-9]+\.[0-9]+\.[0-9]+")).chain(
        [(100, 64..=127), (169, 254..=254), (172, 16..=31), (192, 168..=168)]
            .into_iter()
            .flat_map(move |(first, seconds)| under(first, seconds)),
    );
    let names = LOCAL_ENDINGS.iter().map(|ending| format!(r"([^/@:]*\.)?{}\.?", ending.replace('.', r"\.")));
    // A name with no dot, and any IPv6 address: public sites don't use those.
    let others = [r"[^/@:.]+\.?", r"\[[^/]*\]"].map(str::to_owned);
    addresses.chain(names).chain(others).map(|host| format!("^[a-z]+://([^/]*@)?{host}(:[0-9]+)?/"))
}

/// Patterns that together match these numbers, one for each ten.
fn numbers(range: RangeInclusive<u8>) -> impl Iterator<Item = String> {
    let (low, high) = (u32::from(*range.start()), u32::from(*range.end()));
    (low / 10..=high / 10).map(move |tens| {
        let (first, last) = (low.max(tens * 10) % 10, high.min(tens * 10 + 9) % 10);
        format!("{}[{first}-{last}]", if tens == 0 { String::new() } else { tens.to_string() })
    })
}

#[cfg(test)]
mod tests {
    use ploy_runtime::web::address::is_private;
    use regex::RegexSet;
    use url::Url;

    #[test]
    fn the_patterns_match_what_ploy_calls_private() {
        let patterns = RegexSet::new(super::patterns()).expect("the patterns are valid");
        let numbered =
            (0..=u16::MAX).map(u16::to_be_bytes).map(|[first, second]| format!("{first}.{second}.0.9"));
        let named = "router localhost. a.b.local nas.home.arpa printer.lan:631 ana:pw@10.0.0.1:80 0x7f.1 [::1]:8 \
            [fd00::1] example.pt local.pt 127.0.0.1.example.pt localhost@example.pt a:b@example.pt:8 notlocal.com";
        for host in numbered.chain(named.split(' ').map(str::to_owned)) {
            let url =
                Url::parse(&format!("http://{host}/a@b.local/?c=//10.0.0.1/")).expect("it is an address");
            assert_eq!(patterns.is_match(url.as_str()), is_private(&url), "{url}");
        }
    }
}
