//! Asking a search engine, and reading its answer: DuckDuckGo's plain HTML or SearXNG's JSON.

use html5gum::{StartTag, Token, Tokenizer};
use url::Url;

use super::address::{self, is_web};
use super::{Kind, Page};
use crate::fault;
use crate::screen::{Element, Handle, Role};
use crate::text::Fault;
use crate::words::{clip, is_invisible, one_line};

const DUCKDUCKGO: &str = "https://html.duckduckgo.com/html/?q={query}";
/// DuckDuckGo refuses longer phrases.
pub const MAX_PHRASE_CHARS: usize = 499;
const MAX_RESULTS: usize = 10;

/// The address that searches for a phrase. An empty template means DuckDuckGo.
pub fn search_address(template: &str, phrase: &str) -> Result<Url, Fault> {
    // `!word`, `word!` and a leading backslash would send the phrase, or Ploy, to another site.
    let words = phrase.split_whitespace().map(|word| word.trim_matches(['!', '\\']));
    let phrase = one_line(&words.collect::<Vec<_>>().join(" "));
    if phrase.is_empty() || phrase.chars().count() > MAX_PHRASE_CHARS {
        return Err(fault!(
            "A search phrase needs from 1 to {MAX_PHRASE_CHARS} characters.",
            "Uma frase de pesquisa tem de ter entre 1 e {MAX_PHRASE_CHARS} caracteres."
        ));
    }
    let template = if template.trim().is_empty() { DUCKDUCKGO } else { template };
    let encoded = percent_encoding::utf8_percent_encode(&phrase, percent_encoding::NON_ALPHANUMERIC);
    let address = address::parse(&template.replace("{query}", &encoded.to_string()));
    address.ok().filter(|_| template.contains("{query}")).ok_or_else(|| {
        fault!(
            "The search address must be an http(s) address that holds {{query}}. Fix it in Settings or in PLOY_SEARCH_URL.",
            "O endereço de pesquisa tem de ser um endereço http(s) com {{query}}. Corrige-o nas Definições ou em PLOY_SEARCH_URL."
        )
    })
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SearchFault {
    /// A bot check or a rate limit, which asking again only prolongs.
    Blocked,
    Broken(Fault),
}

pub fn blocked() -> Fault {
    fault!(
        "The search engine blocked the search with a bot check; this doesn't mean that there are no results. \
         Searching again prolongs the block, so use the pages already shown, or stop here.",
        "O motor de pesquisa bloqueou a pesquisa com uma verificação anti-robôs; não quer dizer que não haja resultados. \
         Insistir prolonga o bloqueio: espera, ou indica um servidor SearXNG nas Definições."
    )
}

#[derive(Default, serde::Deserialize)]
struct Hit {
    #[serde(default)]
    url: String,
    title: Option<String>,
    content: Option<String>,
}

#[derive(serde::Deserialize)]
struct SearxAnswer {
    results: Vec<Hit>,
    #[serde(default)]
    unresponsive_engines: Vec<serde_json::Value>,
}

/// The results in an engine's answer, without ads and with redirect links unwrapped.
pub fn parse_results(phrase: &str, address: &Url, status: u16, body: &str) -> Result<Page, SearchFault> {
    let body = body.trim_start_matches('\u{feff}');
    let hits = match serde_json::from_str::<SearxAnswer>(body) {
        Ok(answer) if answer.results.is_empty() && !answer.unresponsive_engines.is_empty() => {
            return Err(SearchFault::Blocked);
        }
        Ok(answer) => Some(answer.results),
        Err(_) => plain_page_hits(body)?,
    };
    let hits = match (status, hits) {
        (200..300, Some(hits)) => hits,
        (403, _) if address.query_pairs().any(|pair| pair == ("format".into(), "json".into())) => {
            return Err(SearchFault::Broken(fault!(
                "The search server refused (HTTP 403). In SearXNG's settings.yml, add json to search.formats.",
                "O servidor de pesquisa recusou (HTTP 403). No settings.yml do SearXNG, junta json a search.formats."
            )));
        }
        (202 | 403 | 418 | 429, _) => return Err(SearchFault::Blocked),
        _ => {
            return Err(SearchFault::Broken(fault!(
                "The search engine answered (HTTP {status}) with neither DuckDuckGo's HTML nor SearXNG's JSON.",
                "O motor de pesquisa respondeu (HTTP {status}) sem o HTML do DuckDuckGo nem o JSON do SearXNG."
            )));
        }
    };
    let mut elements: Vec<Element> = Vec::new();
    for hit in hits {
        let url = destination(address, &hit.url).map(String::from);
        if url.is_some() && elements.len() < MAX_RESULTS && !elements.iter().any(|seen| seen.url == url) {
            let tidy = |text: Option<String>, limit| {
                clip(&one_line(&text.unwrap_or_default().replace(is_invisible, "")), limit)
            };
            let (label, group) = (tidy(hit.title, 200), tidy(hit.content, 400));
            let handle = Handle(elements.len() as u32);
            elements.push(Element { handle, role: Role::Link, label, group, url, ..Element::default() });
        }
    }
    let (url, title) = (address.to_string(), phrase.to_owned());
    Ok(Page { kind: Kind::Results, url, title, status, elements, ..Page::default() })
}

/// Where a result's link really leads. An ad leads nowhere.
fn destination(engine: &Url, link: &str) -> Option<Url> {
    let url = engine.join(link).ok().filter(|_| !link.is_empty())?;
    let is_engine_s = |url: &Url| {
        url.origin() == engine.origin() || address::belongs_to(address::host_of(url), "duckduckgo.com")
    };
    let url = match url.query_pairs().find(|(name, _)| name == "uddg") {
        Some((_, inner)) if is_engine_s(&url) => Url::parse(&inner).ok()?,
        _ => url,
    };
    (is_web(&url) && url.path() != "/y.js" && url.as_str().len() <= address::MAX_ADDRESS_CHARS).then_some(url)
}

/// The hits on DuckDuckGo's plain page, or `None` if this is some other page.
fn plain_page_hits(html: &str) -> Result<Option<Vec<Hit>>, SearchFault> {
    let attribute = |tag: &StartTag<()>, name: &str| {
        let value = tag.attributes.get(name.as_bytes());
        value.map(|value| String::from_utf8_lossy(value).into_owned()).unwrap_or_default()
    };
    let mut hits: Vec<Hit> = Vec::new();
    let (mut is_results_page, mut in_ad) = (false, false);
    // The tag whose text is being gathered, and whether that text is a title.
    let mut gathering = None;
    for Ok(token) in Tokenizer::new(html) {
        match token {
            Token::StartTag(tag) => {
                let (classes, id) = (attribute(&tag, "class"), attribute(&tag, "id"));
                let has = |class| classes.split_whitespace().any(|name| name == class);
                if id == "challenge-form"
                    || id.starts_with("anomaly-modal")
                    || classes.contains("anomaly-modal")
                {
                    return Err(SearchFault::Blocked);
                }
                is_results_page |= id == "links" || has("no-results") || has("result__a");
                if has("result") || has("web-result") || has("result--ad") {
                    in_ad = has("result--ad");
                }
                if has("result__a") && !in_ad {
                    hits.push(Hit { url: attribute(&tag, "href"), ..Hit::default() });
                    gathering = Some((tag.name, true));
                } else if has("result__snippet") && !in_ad {
                    gathering = Some((tag.name, false));
                }
            }
            Token::String(text) => {
                if let (Some((_, is_title)), Some(hit)) = (&gathering, hits.last_mut()) {
                    let part = if *is_title { &mut hit.title } else { &mut hit.content };
                    part.get_or_insert_default().push_str(&String::from_utf8_lossy(&text));
                }
            }
            Token::EndTag(tag) => gathering = gathering.filter(|(name, _)| *name != tag.name),
            _ => {}
        }
    }
    Ok(is_results_page.then_some(hits))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(status: u16, body: &str) -> Result<Vec<[String; 3]>, SearchFault> {
        let page = parse_results("chá", &search_address("", "chá").unwrap(), status, body)?;
        Ok(page.elements.into_iter().map(|hit| [hit.label, hit.url.unwrap(), hit.group]).collect())
    }

    #[test]
    fn ads_are_dropped_and_redirects_unwrapped() {
        let html = r#"<div id="links">
            <div class="result result--ad"><a class="result__a" href="https://ads.example/">Buy</a>
              <a class="result__snippet">Cheap</a></div>
            <div class="result web-result"><a class="result__a" href="//duckduckgo.com/y.js?ad=1">Ad</a></div>
            <div class="result web-result">
              <a class="result__a" href="//duckduckgo.com/l/?uddg=https%3A%2F%2Fa.pt%2F%3Fx%3D1&amp;rut=9">Ch&aacute; <b>verde</b></a>
              <a class="result__snippet" href="x">Dos <b>Açores</b> &amp; mais</a></div>
            <div class="result web-result"><a class="result__a" href="javascript:go()">Bad</a></div>
            <div class="result web-result"><a class="result__a" href="https://b.pt/">anomaly-modal</a></div></div>"#;
        let expected =
            [["Chá verde", "https://a.pt/?x=1", "Dos Açores & mais"], ["anomaly-modal", "https://b.pt/", ""]];
        assert_eq!(parsed(200, html).unwrap(), expected);
    }

    #[test]
    fn searxng_s_json_is_read() {
        let json = r#"{"results": [{"url": "https://a.pt/", "title": "A", "content": null}, {"url": "https://a.pt/"}]}"#;
        assert_eq!(parsed(200, json).unwrap(), [["A", "https://a.pt/", ""]]);
    }

    #[test]
    fn a_bot_check_is_not_an_empty_result() {
        assert_eq!(parsed(200, r#"<form id="challenge-form">"#), Err(SearchFault::Blocked));
        assert_eq!(parsed(202, r#"<div class="anomaly-modal__title">"#), Err(SearchFault::Blocked));
        assert_eq!(parsed(429, "Too many requests"), Err(SearchFault::Blocked));
        assert_eq!(parsed(202, r#"<div class="no-results">"#), Ok(vec![]));
        assert!(matches!(parsed(200, "<h1>Hotel Wi-Fi</h1>"), Err(SearchFault::Broken(_))));
    }

    #[test]
    fn a_phrase_stays_a_phrase() {
        let address = search_address("", "\\ !g a&b=c #d").unwrap();
        assert_eq!(address.query_pairs().collect::<Vec<_>>(), [("q".into(), "g a&b=c #d".into())]);
        assert!(search_address("https://searx.example/search", "tea").is_err());
        assert!(search_address("", &"a".repeat(500)).is_err());
    }
}
