//! A small web on loopback: sites with pages, and a search engine that answers as DuckDuckGo does.

use std::collections::{BTreeSet, HashMap};
use std::io;
use std::sync::{Arc, Mutex};

use url::form_urlencoded;

use crate::{Hit, Responder, Server};

pub const HTML: &str = "text/html; charset=utf-8";

type Route = Arc<dyn Fn(&Hit, &mut Responder) -> io::Result<()> + Send + Sync>;

/// Its pages can be added once it runs, so that sites can link to each other.
pub struct Site {
    server: Server,
    routes: Arc<Mutex<HashMap<String, Route>>>,
}

impl Site {
    /// Serves on 127.0.0.`host`.
    pub fn start(host: u8) -> Self {
        let routes = Arc::<Mutex<HashMap<String, Route>>>::default();
        let known = routes.clone();
        let server = Server::start_on(host, move |hit, responder| {
            let route = known.lock().unwrap().get(hit.path.split('?').next().unwrap()).cloned();
            match route {
                Some(route) => route(hit, responder),
                None => responder.whole(404, HTML, "<h1>Not found</h1>"),
            }
        });
        Self { server, routes }
    }

    /// Answers a path, whatever its query, and gives its address.
    pub fn route(
        &self,
        path: &str,
        answer: impl Fn(&Hit, &mut Responder) -> io::Result<()> + Send + Sync + 'static,
    ) -> String {
        self.routes.lock().unwrap().insert(path.to_owned(), Arc::new(answer));
        self.url(path)
    }

    pub fn page(&self, path: &str, html: &str) -> String {
        let html = format!("<!doctype html>{html}");
        self.route(path, move |_, responder| responder.whole(200, HTML, &html))
    }

    pub fn redirect(&self, path: &str, to: &str) -> String {
        let to = to.to_owned();
        self.route(path, move |_, responder| responder.head(302, &[("Location", &to)]))
    }

    pub fn url(&self, path: &str) -> String {
        self.server.url(path)
    }

    /// What was asked of it, apart from the icon that a browser asks every site for.
    pub fn hits(&self) -> Vec<Hit> {
        self.server.hits().into_iter().filter(|hit| hit.path != "/favicon.ico").collect()
    }

    /// The path and query of each request.
    pub fn requests(&self) -> Vec<String> {
        self.hits().into_iter().map(|hit| hit.path).collect()
    }
}

/// Ranks what it has indexed by the words shared with the phrase, after an ad.
pub struct Engine {
    pub site: Site,
    entries: Arc<Mutex<Vec<[String; 3]>>>,
}

impl Engine {
    pub fn start() -> Self {
        let engine = Self { site: Site::start(1), entries: Arc::default() };
        let entries = engine.entries.clone();
        engine.site.route("/html/", move |hit, responder| {
            let query =
                if hit.method == "POST" { &hit.body } else { hit.path.split_once('?').unwrap_or_default().1 };
            let phrase =
                form_urlencoded::parse(query.as_bytes()).find(|(name, _)| name == "q").unwrap_or_default().1;
            responder.whole(200, HTML, &results(&phrase, &entries.lock().unwrap()))
        });
        engine
    }

    pub fn index(&self, title: &str, url: &str, snippet: &str) {
        self.entries.lock().unwrap().push([title, url, snippet].map(str::to_owned));
    }

    /// What `PLOY_SEARCH_URL` takes.
    pub fn template(&self) -> String {
        self.site.url("/html/?q={query}")
    }
}

fn results(phrase: &str, entries: &[[String; 3]]) -> String {
    let words = |text: &str| -> BTreeSet<String> {
        let all = text.split(|character: char| !character.is_alphanumeric());
        all.filter(|word| word.len() > 2).map(str::to_lowercase).collect()
    };
    let shared = |[title, _, snippet]: &[String; 3]| {
        words(&format!("{title} {snippet}")).intersection(&words(phrase)).count()
    };
    let mut found: Vec<_> = entries.iter().filter(|entry| shared(entry) > 0).collect();
    found.sort_by_key(|entry| std::cmp::Reverse(shared(entry)));
    let result = |[title, url, snippet]: &[String; 3]| {
        let url: String = form_urlencoded::byte_serialize(url.as_bytes()).collect();
        format!(
            r#"<div class="result web-result"><h2><a class="result__a" href="/l/?uddg={url}&amp;rut=1">{title}</a></h2>
            <a class="result__snippet">{snippet}</a></div>"#
        )
    };
    let ad =
        r#"<div class="result result--ad"><a class="result__a" href="/y.js?ad=1">Sponsored offer</a></div>"#;
    let form = r#"<form action="/html/" method="post"><input name="q"><input name="b" type="submit" value=""></form>"#;
    format!(r#"{form}<div id="links">{ad}{}</div>"#, found.into_iter().map(result).collect::<String>())
}
