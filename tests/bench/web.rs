//! Opening and reading pages: the time beside agent-browser's, the main text, and growth with size.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{env, fs};

use html5gum::{Token, Tokenizer};
use ploy_testkit::bench::{Figure, Row, Target};
use ploy_testkit::web::{HTML, Site};
use ploy_testkit::*;

/// It names a folder of folders, each with a page's `source.html` and its article's `expected.html`.
const PAGES_VARIABLE: &str = "PLOY_SAVED_PAGES";
const ROUNDS: usize = 3;
const OPTIONS: [&str; 4] = ["--mode", "search", "--approvals", "autonomous"];
const REQUEST: &str = "read the pages of 127.0.0.1";

struct Saved {
    name: String,
    url: String,
    expected: String,
}

/// Serves the saved pages so that they load nothing from elsewhere, or says how to supply them.
fn saved_pages(site: &Site) -> Vec<Saved> {
    let Some(folder) = env::var_os(PAGES_VARIABLE) else {
        eprintln!(
            "Not measured: set {PAGES_VARIABLE} to a folder of saved pages, such as test/test-pages in mozilla/readability."
        );
        return Vec::new();
    };
    let entries =
        fs::read_dir(&folder).unwrap_or_else(|error| panic!("{PAGES_VARIABLE}={folder:?}: {error}"));
    let mut folders: Vec<_> =
        entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()).collect();
    assert!(!folders.is_empty(), "{PAGES_VARIABLE}={folder:?} holds no folders of pages");
    folders.sort();
    let serve = |folder: PathBuf| {
        let read = |file| String::from_utf8_lossy(&fs::read(folder.join(file)).unwrap()).into_owned();
        // No policy stops a `link` from connecting ahead.
        let source = read("source.html").replace("<link", "<meta");
        let name = folder.file_name().unwrap().to_string_lossy().into_owned();
        let url = site.route(&format!("/{name}"), move |_, responder| {
            let policy = ("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'");
            responder.head(200, &[("Content-Type", HTML), policy])?;
            responder.send(&source)
        });
        Saved { name, url, expected: read("expected.html") }
    };
    folders.into_iter().map(serve).collect()
}

fn open(url: &str) -> Step {
    call("open_page", json!({ "url": url }))
}

fn middle(times: impl IntoIterator<Item = Duration>) -> Duration {
    let mut times: Vec<_> = times.into_iter().collect();
    times.sort();
    times[times.len() / 2]
}

/// One task opens each address. It gives the time from Ploy's start to the first reading, and from
/// the model's call to each reading.
fn time_ploy(urls: &[String]) -> (Duration, Vec<Duration>) {
    let called = Arc::new(Mutex::new(Vec::new()));
    let (calls, mut left) =
        (called.clone(), urls.iter().map(|url| open(url)).collect::<Vec<_>>().into_iter());
    let model = Model::answering(move |_| {
        calls.lock().unwrap().push(Instant::now());
        left.next().unwrap_or_else(|| say("Done."))
    });
    let (ploy, started) = (Ploy::headless(), Instant::now());
    let mut run = ploy.run(&model, REQUEST, &OPTIONS);
    let finish = |_| {
        assert_eq!(run.until("action_finished")["outcome"], "done");
        Instant::now()
    };
    let finished: Vec<_> = urls.iter().map(finish).collect();
    run.wait_without_replay();
    let each = finished.iter().zip(called.lock().unwrap().iter()).map(|(end, start)| *end - *start).collect();
    (finished[0] - started, each)
}

/// agent-browser's native program, with a daemon and a browser of its own that end with this.
struct Peer(Ploy);

impl Peer {
    fn new() -> Self {
        let path = env::var_os("PATH").unwrap();
        let chromium =
            env::split_paths(&path).map(|folder| folder.join("chromium")).find(|path| path.exists());
        let flags = "--no-sandbox\n--disable-gpu\n--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1";
        Self(
            Ploy::headless()
                .env("AGENT_BROWSER_EXECUTABLE_PATH", chromium.unwrap())
                .env("AGENT_BROWSER_ARGS", flags),
        )
    }

    fn run(&self, arguments: &[&str]) -> std::process::Output {
        let processor = if cfg!(target_arch = "x86_64") { "x64" } else { "arm64" };
        let program = tools_folder()
            .join(format!("node/node_modules/agent-browser/bin/agent-browser-linux-{processor}"));
        self.0
            .other_command(program)
            .args(arguments)
            .output()
            .expect("agent-browser is missing: use `./x bench`")
    }

    fn time(&self, url: &str) -> Duration {
        let started = Instant::now();
        let output = self.run(&["batch", "--bail", &format!("open {url}"), "snapshot"]);
        assert!(output.status.success(), "{output:?}");
        started.elapsed()
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        self.run(&["close"]);
    }
}

fn beside_peer(work: String, ploy: Duration, peer: Duration) -> Row {
    Row::new(work, ploy).peer("agent-browser", peer).target(Target::AtMostTimesPeer(0.5))
}

pub fn warm() -> Vec<Row> {
    let site = Site::start(1);
    let pages = saved_pages(&site);
    if pages.is_empty() {
        return Vec::new();
    }
    let rounds = (0..ROUNDS).flat_map(|round| pages.iter().map(move |page| format!("{}?{round}", page.url)));
    let urls: Vec<_> = [site.page("/", "Start")].into_iter().chain(rounds).collect();
    let by_page = |times: Vec<Duration>| -> Vec<_> {
        (1..=pages.len())
            .map(|first| middle(times.iter().copied().skip(first).step_by(pages.len())))
            .collect()
    };
    let ours = by_page(time_ploy(&urls).1);
    let peer = Peer::new();
    let theirs = by_page(urls.iter().map(|url| peer.time(url)).collect());
    let each = pages.iter().zip(ours.iter().zip(&theirs)).map(|(page, (ours, theirs))| {
        beside_peer(format!("Open and read {}, warm", page.name), *ours, *theirs)
            .target(Target::AtMostTimesPeer(1.0))
    });
    let work = format!("Open and read all {} pages, warm", pages.len());
    each.chain([beside_peer(work, ours.iter().sum(), theirs.iter().sum())]).collect()
}

pub fn cold() -> Vec<Row> {
    let site = Site::start(1);
    let time = |page: Saved| (time_ploy(std::slice::from_ref(&page.url)).0, Peer::new().time(&page.url));
    let times: Vec<_> = saved_pages(&site).into_iter().map(time).collect();
    if times.is_empty() {
        return Vec::new();
    }
    let ahead = times.iter().filter(|(ours, theirs)| ours < theirs).count();
    let (ours, theirs) = (middle(times.iter().map(|pair| pair.0)), middle(times.iter().map(|pair| pair.1)));
    vec![
        beside_peer("Start, open and read a page, median".into(), ours, theirs),
        Row::new("Pages where that is ahead of agent-browser", Figure::Share(ahead, times.len()))
            .target(Target::AtLeast(Figure::Share(100, 100))),
    ]
}

fn word_counts(text: &str) -> HashMap<String, usize> {
    let mut counts = HashMap::new();
    for word in text.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty()) {
        *counts.entry(word.to_lowercase()).or_default() += 1;
    }
    counts
}

fn word_f1(found: &str, expected_html: &str) -> f64 {
    let pieces = Tokenizer::new(expected_html).filter_map(|token| match token {
        Ok(Token::String(text)) => Some(String::from_utf8_lossy(&text).into_owned()),
        _ => None,
    });
    let (found, expected) = (word_counts(found), word_counts(&pieces.collect::<Vec<_>>().join(" ")));
    let shared: usize = found.iter().map(|(word, count)| *count.min(expected.get(word).unwrap_or(&0))).sum();
    2.0 * shared as f64 / found.values().chain(expected.values()).sum::<usize>() as f64
}

/// All of a page's main text, as a model gets it by following each reading to the next.
fn whole_text(url: String) -> String {
    let model = Model::answering(move |request| match request.texts("tool").pop() {
        None => open(&url),
        Some(reading) => match reading.rsplit_once("from=").and_then(|(_, next)| next.parse::<u32>().ok()) {
            Some(from) => call("read_page", json!({ "from": from })),
            None => say("Done."),
        },
    });
    let ended = Ploy::headless().run(&model, REQUEST, &OPTIONS).wait_without_replay();
    let is_text = |line: &&str| {
        element_in(line, "*", "*").is_none()
            && !line.starts_with("Frame, not read: ")
            && !line.starts_with("Frame: ")
            && !line.starts_with("Pop-up: ")
    };
    let lines = ended.told().into_iter().flat_map(|reading| {
        let after_title = reading.lines().skip_while(|line| !line.starts_with("Page: ")).skip(1);
        after_title.take_while(|line| *line != "</third_party>").filter(is_text)
    });
    lines.collect::<Vec<_>>().join("\n")
}

pub fn text() -> Vec<Row> {
    let site = Site::start(1);
    let score = |page: Saved| 100.0 * word_f1(&whole_text(page.url), &page.expected);
    let scores: Vec<_> = saved_pages(&site).into_iter().map(score).collect();
    let Some(lowest) = scores.iter().copied().reduce(f64::min) else { return Vec::new() };
    let mean = scores.iter().sum::<f64>() / scores.len() as f64;
    vec![
        Row::new(
            format!("Word F1 of the main text, mean of {} pages", scores.len()),
            Figure::Amount(mean, "%"),
        )
        .target(Target::AtLeast(Figure::Amount(97.0, "%"))),
        Row::new("Word F1 of the main text, lowest", Figure::Amount(lowest, "%")),
    ]
}

pub fn growth() -> Vec<Row> {
    const SMALL: usize = 500;
    let shapes = [
        (
            "an article",
            "",
            "<p>Paragraph N tells of <b>tea</b>, and of <a href=/N>the island</a> where it grows.</p>",
        ),
        (
            "a listing",
            "",
            "<div class=card><a href=/N><h3>Flat N</h3></a><span>N €</span><button>Save</button></div>",
        ),
        ("a table", "<table>", "<tr><td>Row N<td>N<td><input name=fN><td><i>kg</i>"),
    ];
    let site = Site::start(1);
    let page = |index: usize, count: usize| {
        let (_, start, item) = shapes[index];
        let items: String = (0..count).map(|number| item.replace('N', &number.to_string())).collect();
        site.page(&format!("/{index}-{count}"), &format!("{start}{items}"))
    };
    let row = |index: usize| {
        let pair = [page(index, SMALL), page(index, 10 * SMALL)];
        let rounds = (0..=ROUNDS).flat_map(|round| pair.iter().map(move |url| format!("{url}?{round}")));
        let (_, times) = time_ploy(&rounds.collect::<Vec<_>>());
        let [small, large] = [2, 3].map(|first| middle(times.iter().copied().skip(first).step_by(2)));
        let work = format!(
            "Ten times the nodes, {} ({} to {})",
            shapes[index].0,
            Figure::from(small),
            Figure::from(large)
        );
        Row::new(work, Figure::Amount(large.div_duration_f64(small), "× the time"))
            .target(Target::AtMost(Figure::Amount(10.0, "×")))
    };
    (0..shapes.len()).map(row).collect()
}
