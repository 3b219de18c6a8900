//! Web addresses: reading them, finding them in a person's words, and telling private ones apart.

use std::net::{IpAddr, Ipv4Addr};

use url::{Host, Url};

use crate::fault;
use crate::text::Fault;
use crate::words::{clip, has_known_suffix, is_invisible, quote};

pub const MAX_ADDRESS_CHARS: usize = 8_000;

/// Endings that only a local network answers for.
pub const LOCAL_ENDINGS: &[&str] =
    &["localhost", "local", "localdomain", "lan", "internal", "home", "home.arpa"];

/// Top-level domains that, with nothing else around them, more often end a file's name.
const FILE_ENDINGS: &[&str] = &[
    "ai", "app", "bz", "cab", "cc", "java", "map", "md", "mk", "ml", "mm", "mobi", "mov", "one", "pl", "pm",
    "ps", "pub", "py", "rs", "run", "sh", "so", "tf", "zip",
];

/// An http(s) address, as a model or a person would write it: the scheme may be missing.
pub fn parse(written: &str) -> Result<Url, Fault> {
    let written = written.trim();
    if written.len() > MAX_ADDRESS_CHARS {
        return Err(fault!(
            "An address may have at most {MAX_ADDRESS_CHARS} characters.",
            "Um endereço pode ter no máximo {MAX_ADDRESS_CHARS} caracteres."
        ));
    }
    let shown = quote(&clip(written, 200));
    // `example.com:8080` parses as a scheme and a path.
    let has_port = written.split_once(':').is_some_and(|(_, rest)| {
        let port = rest.split(['/', '?', '#']).next().unwrap_or_default();
        port.parse::<u16>().is_ok()
    });
    match Url::parse(written) {
        Ok(url) if is_web(&url) => Ok(url),
        Ok(_) if !has_port => Err(fault!(
            "Ploy's browser opens only http and https addresses, and {shown} is not one.",
            "O navegador do Ploy só abre endereços http e https, e {shown} não é um deles."
        )),
        _ => with_scheme(written).ok_or_else(|| {
            fault!(
                "{shown} is not a web address. Give a whole one, such as https://example.com/page.",
                "{shown} não é um endereço da web. Indica um completo, como https://example.com/pagina."
            )
        }),
    }
}

fn with_scheme(written: &str) -> Option<Url> {
    let url = Url::parse(&format!("https://{written}")).ok()?;
    let host = url.host_str()?;
    let is_host = written.starts_with(|first: char| first.is_alphanumeric() || first == '[')
        && !written.split('?').next()?.contains("://")
        && (host.contains(['.', ':']) || host == "localhost");
    match is_host {
        false => None,
        true if is_private(&url) => Url::parse(&format!("http://{written}")).ok(),
        true => Some(url),
    }
}

pub fn is_web(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https")
}

/// The host in its one spelling: lower case, punycode, and no dot at the end.
pub fn host_of(url: &Url) -> &str {
    url.host_str().unwrap_or_default().trim_end_matches('.')
}

/// The host of a setting or an option, which may come with a scheme, a port or a path.
pub fn host_in(entry: &str) -> Option<String> {
    let entry = entry.trim();
    let whole = match entry.parse::<IpAddr>() {
        Ok(IpAddr::V6(address)) => format!("http://[{address}]"),
        _ if entry.contains("://") => entry.to_owned(),
        _ => format!("http://{entry}"),
    };
    Some(host_of(&Url::parse(&whole).ok()?).to_owned())
}

/// Whether the address itself says that it is on this computer or its local network.
pub fn is_private(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => is_private_ip(address.into()),
        Some(Host::Ipv6(address)) => is_private_ip(address.into()),
        _ => !host_of(url).contains('.') || has_local_ending(host_of(url)),
    }
}

fn has_local_ending(host: &str) -> bool {
    LOCAL_ENDINGS.iter().any(|ending| is_under(host, ending))
}

pub fn is_private_ip(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(v4) => {
            let [first, second, ..] = v4.octets();
            let is_shared = first == 100 && (64..128).contains(&second);
            v4.is_loopback()
                || v4.is_private()
                || v4.is_link_local()
                || is_shared
                || first == 0
                || first >= 224
        }
        IpAddr::V6(v6) => match v6.segments() {
            // These carry an IPv4 address: compatible (with `::` and `::1`), mapped and NAT64.
            [0, 0, 0, 0, 0, 0 | 0xffff, ..] | [0x64, 0xff9b, ..] => {
                is_private_ip(Ipv4Addr::from_bits(v6.to_bits() as u32).into())
            }
            [first, ..] => first >= 0xfc00,
        },
    }
}

fn is_under(host: &str, parent: &str) -> bool {
    host.strip_suffix(parent).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

/// Whether a host is a site or one of its subdomains. Past a public suffix, subdomains have other owners.
pub fn belongs_to(host: &str, site: &str) -> bool {
    host == site
        || host.strip_prefix("www.") == Some(site)
        || (is_under(host, site)
            && psl::domain_str(site).is_some_and(|owner| psl::domain_str(host) == Some(owner)))
}

/// The addresses written in a text, each with the words that spell it. E-mail addresses and file names
/// are left out.
pub fn written_in(text: &str) -> Vec<(&str, Url)> {
    let is_gap = |character: char| {
        character.is_whitespace() || is_invisible(character) || "<>\"“”«»`|—".contains(character)
    };
    let candidates = text.split(is_gap).flat_map(|word| word.split("](")).map(unwrapped);
    candidates.filter_map(|word| Some((word, address_in(word)?))).collect()
}

/// A word without the punctuation of the sentence around it.
fn unwrapped(word: &str) -> &str {
    let lower = word.to_ascii_lowercase();
    let scheme = ["http://", "https://"].iter().filter_map(|scheme| lower.find(scheme)).min();
    let mut word = match scheme {
        Some(start) => &word[start..],
        None => word.trim_start_matches(['(', '[', '\'', '‘', '*']),
    };
    loop {
        word = word.trim_end_matches(['.', ',', ';', ':', '!', '?', '\'', '’', '*', '…']);
        let closes_too_much = |(open, close): (char, char)| {
            word.ends_with(close) && word.matches(close).count() > word.matches(open).count()
        };
        match [('(', ')'), ('[', ']')].into_iter().any(closes_too_much) {
            true => word = &word[..word.len() - 1],
            false => return word,
        }
    }
}

fn address_in(word: &str) -> Option<Url> {
    if !word.contains(['.', ':']) && !word.eq_ignore_ascii_case("localhost") || word.len() > MAX_ADDRESS_CHARS
    {
        return None;
    }
    if let Some(url) = Url::parse(word).ok().filter(|url| is_web(url) && word.contains("://")) {
        return Some(url);
    }
    let url = with_scheme(word).filter(|url| url.username().is_empty())?;
    let host = host_of(&url);
    let is_site = match url.host()? {
        // A URL parser takes `3.14` for an IPv4 address.
        Host::Ipv4(_) | Host::Ipv6(_) => word.starts_with(host),
        Host::Domain(_) => {
            let is_bare = !host.starts_with("www.") && !word.contains(['/', ':']);
            let is_file = is_bare && FILE_ENDINGS.iter().any(|ending| is_under(host, ending));
            has_local_ending(host) || (has_known_suffix(host) && !is_file)
        }
    };
    is_site.then_some(url)
}

/// The text with its percent escapes undone, however many times they were applied.
pub fn decoded(text: &str) -> String {
    let once = |text: String| percent_encoding::percent_decode_str(&text).decode_utf8_lossy().into_owned();
    once(once(once(text.to_owned())))
}

/// What two spellings of one address share: no scheme, `www.`, fragment, escapes or final slash.
pub fn essence(url: &Url) -> String {
    let whole = decoded(&url[url::Position::BeforeHost..url::Position::AfterQuery]);
    whole.trim_start_matches("www.").trim_end_matches('/').to_owned()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn hosts(text: &str) -> Vec<String> {
        written_in(text).iter().map(|(_, url)| host_of(url).to_owned()).collect()
    }

    #[test]
    fn sites_are_found_among_a_person_s_words() {
        assert_eq!(
            hosts("Vê no Idealista.PT, e (https://www.example.com/x)."),
            ["idealista.pt", "www.example.com"]
        );
        assert_eq!(hosts("open localhost:3000 or 192.168.1.1/admin"), ["localhost", "192.168.1.1"]);
        assert_eq!(
            hosts("[docs](https://docs.rs) docs.rs/url ação.pt"),
            ["docs.rs", "docs.rs", "xn--ao-siap.pt"]
        );
    }

    #[test]
    fn mail_addresses_files_and_numbers_are_no_sites() {
        let words =
            "ana@gmail.com mailto:a@b.pt notas.txt README.md backup.zip src/main.rs 3.14 10.5.1 9:30 e.g.";
        assert_eq!(hosts(words), [""; 0]);
    }

    #[test]
    fn a_site_has_its_subdomains_and_no_look_alikes() {
        assert!(belongs_to("casas.idealista.pt", "idealista.pt"));
        for (host, site) in [
            ("idealista.pt.evil.com", "idealista.pt"),
            ("evilidealista.pt", "idealista.pt"),
            ("xn--idalista-d8g.pt", "idealista.pt"),
            ("evil.github.io", "github.io"),
            ("evil.s3.amazonaws.com", "amazonaws.com"),
            ("evil.co.uk", "co.uk"),
        ] {
            assert!(!belongs_to(host, site), "{host}");
        }
    }

    #[test]
    fn private_addresses_are_known_in_any_spelling() {
        let private = "127.1 2130706433 0x7f.0.0.1 0177.0.0.1 0.0.0.0 10.0.0.1 172.16.3.4 192.168.0.1 169.254.169.254 \
            100.64.0.1 [::1] [::] [::ffff:10.0.0.1] [fe80::1] [fd00::1] [64:ff9b::a00:1] LOCALHOST. a.localhost \
            router nas.local";
        let is = |host| is_private(&parse(&format!("http://{host}/")).unwrap());
        assert_eq!(private.split(' ').find(|host| !is(*host)), None);
        assert_eq!(
            "8.8.8.8 172.32.0.1 [2001:db8::1] example.com local.pt".split(' ').find(|host| is(*host)),
            None
        );
    }

    #[test]
    fn only_web_addresses_parse() {
        let parsed = |written| parse(written).map(String::from).ok();
        assert_eq!(parsed(" example.com/a b "), Some("https://example.com/a%20b".into()));
        assert_eq!(parsed("localhost:8080/x"), Some("http://localhost:8080/x".into()));
        for bad in [
            "file:///etc/passwd",
            "javascript:alert(1)",
            "data:text/html,x",
            "/a.html",
            "news",
            "",
            "http://",
        ] {
            assert_eq!(parsed(bad), None, "{bad}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn whatever_is_found_is_a_web_address(text in "(http://|www\\.|\\.pt|[()\\[\\]@:/. é]|\\PC){0,30}") {
            for (words, url) in written_in(&text) {
                prop_assert!(text.contains(words) && is_web(&url));
            }
        }
    }
}
