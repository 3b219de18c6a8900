//! Asking a search engine, and reading its answer: DuckDuckGo's plain HTML, or SearXNG's or Wikipedia's JSON.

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
/// How the address of DuckDuckGo's plain form ends.
const FORM_PATH: &str = "/html/";
/// Words in the reasons that SearXNG gives for an engine that turned it away.
const REFUSALS: [&str; 3] = ["captcha", "too many requests", "access denied"];

/// The phrase as it is sent. `!word`, `word!` and a leading backslash would send it, or Ploy, to another site.
pub fn plain_phrase(phrase: &str) -> String {
    let words = phrase.split_whitespace().map(|word| word.trim_matches(['!', '\\']));
    one_line(&words.collect::<Vec<_>>().join(" "))
}

/// The page whose form a search is sent with: DuckDuckGo's, or one like it at an address with no `{query}`.
pub fn form_address(template: &str) -> Option<Url> {
    let mut url = search_address(template, "a").ok().filter(|url| url.path() == FORM_PATH)?;
    let is_duckduckgo = address::belongs_to(address::host_of(&url), "duckduckgo.com");
    // Any other parameter, such as a region, would be lost.
    let has_form = !template.contains("{query}") || (is_duckduckgo && url.query() == Some("q=a"));
    url.set_query(None);
    has_form.then_some(url)
}

/// The template for the search API of the Wikipedia at this address.
pub fn wikipedia_template(site: &str) -> String {
    let site = site.trim_end_matches('/');
    format!("{site}/w/api.php?action=query&list=search&format=json&srlimit={MAX_RESULTS}&srsearch={{query}}")
}

/// The address that searches for a phrase. An empty template means DuckDuckGo.
pub fn search_address(template: &str, phrase: &str) -> Result<Url, Fault> {
    let phrase = plain_phrase(phrase);
    if phrase.is_empty() || phrase.chars().count() > MAX_PHRASE_CHARS {
        return Err(fault!(
            "A search phrase needs from 1 to {MAX_PHRASE_CHARS} characters.",
            "Uma frase de pesquisa tem de ter entre 1 e {MAX_PHRASE_CHARS} caracteres."
        ));
    }
    let template = match template.trim() {
        "" => DUCKDUCKGO.to_owned(),
        form if form.ends_with(FORM_PATH) && !form.contains("{query}") => format!("{form}?q={{query}}"),
        other => other.to_owned(),
    };
    let encoded = percent_encoding::utf8_percent_encode(&phrase, percent_encoding::NON_ALPHANUMERIC);
    let address = address::parse(&template.replace("{query}", &encoded.to_string()));
    address.ok().filter(|_| template.contains("{query}")).ok_or_else(|| {
        fault!(
            "The search address must be an http(s) address that holds {{query}}. Fix it in Settings. PLOY_SEARCH_URL comes before those.",
            "O endereço de pesquisa tem de ser um endereço http(s) com {{query}}. Corrige-o nas Definições. PLOY_SEARCH_URL sobrepõe-se a elas."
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
         Searching again prolongs the block: wait, or name a SearXNG server in Settings.",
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

impl SearxAnswer {
    /// An engine that was only slow, or broke, is no sign that the others were kept from answering.
    fn is_blocked(&self) -> bool {
        let was_refused = |engine: &serde_json::Value| {
            let reason = engine[1].as_str().unwrap_or_default().to_lowercase();
            REFUSALS.iter().any(|words| reason.contains(words))
        };
        let failed = &self.unresponsive_engines;
        self.results.is_empty() && !failed.is_empty() && failed.iter().all(was_refused)
    }
}

/// The hits in an answer of MediaWiki's `list=search`, whose snippets are HTML.
fn wikipedia_hits(api: &Url, body: &str) -> Option<Vec<Hit>> {
    let answer: serde_json::Value = serde_json::from_str(body).ok()?;
    let hit = |found: &serde_json::Value| {
        let (title, mut url) = (found["title"].as_str()?, api.join("/wiki").ok()?);
        url.path_segments_mut().ok()?.extend(title.replace(' ', "_").split('/'));
        let texts =
            Tokenizer::new(found["snippet"].as_str().unwrap_or_default()).filter_map(|token| match token {
                Ok(Token::String(text)) => Some(String::from_utf8_lossy(&text).into_owned()),
                _ => None,
            });
        Some(Hit { url: url.into(), title: Some(title.to_owned()), content: Some(texts.collect()) })
    };
    Some(answer["query"]["search"].as_array()?.iter().filter_map(hit).collect())
}

/// The results in an engine's answer, without ads and with redirect links unwrapped.
pub fn parse_results(phrase: &str, address: &Url, status: u16, body: &str) -> Result<Page, SearchFault> {
    let body = body.trim_start_matches('\u{feff}');
    let hits = match serde_json::from_str::<SearxAnswer>(body) {
        Ok(answer) if answer.is_blocked() => return Err(SearchFault::Blocked),
        Ok(answer) => Some(answer.results),
        Err(_) if body.starts_with('{') => wikipedia_hits(address, body),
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
                "The search engine answered (HTTP {status}) with no results that Ploy can read. It reads DuckDuckGo's and SearXNG's.",
                "O motor de pesquisa respondeu (HTTP {status}) sem resultados que o Ploy consiga ler. Lê os do DuckDuckGo e do SearXNG."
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
    fn searxng_is_blocked_only_if_its_engines_turned_it_away() {
        let failed = |engines: &str| {
            parsed(200, &format!(r#"{{"results": [], "unresponsive_engines": [{engines}]}}"#))
        };
        assert_eq!(failed(r#"["bing", "timeout"]"#), Ok(vec![]));
        assert_eq!(failed(r#"["bing", "timeout"], ["brave", "CAPTCHA"]"#), Ok(vec![]));
        assert_eq!(
            failed(r#"["bing", "Suspended: too many requests"], ["brave", "CAPTCHA"]"#),
            Err(SearchFault::Blocked)
        );
    }

    #[test]
    fn wikipedia_s_titles_become_addresses() {
        let api = search_address(&wikipedia_template("https://pt.wikipedia.org/"), "chá").unwrap();
        let json = r#"{"query": {"search": [{"title": "AC/DC e chá?", "snippet": "O <span>chá</span> &amp; mais"}]}}"#;
        let hit = parse_results("chá", &api, 200, json).unwrap().elements.remove(0);
        assert_eq!(hit.url.unwrap(), "https://pt.wikipedia.org/wiki/AC/DC_e_ch%C3%A1%3F");
        assert_eq!(hit.group, "O chá & mais");
    }

    #[test]
    fn only_duckduckgo_and_a_form_s_own_address_are_searched_by_form() {
        for (template, form) in [
            ("", Some("https://html.duckduckgo.com/html/")),
            ("https://mirror.example/html/", Some("https://mirror.example/html/")),
            ("https://html.duckduckgo.com/html/?q={query}&kl=pt-pt", None),
            ("https://mirror.example/html/?q={query}", None),
        ] {
            assert_eq!(form_address(template).as_ref().map(Url::as_str), form);
        }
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
