//! MiniWoB++: small tasks on web pages, done by Starter in Ploy's browser and scored by the pages.
//!
//! `MINIWOB_SEEDS` and `MINIWOB_KINDS`, each a list with commas, replace the seeds and pick some kinds.

use std::time::Duration;
use std::{env, fs};

use ploy_testkit::bench::{Figure, Row, Target};
use ploy_testkit::*;

const SEEDS: &str = "101,102,103";

/// Clicking, choosing and entering text, where all that is needed is on one form.
const SINGLE_FORM: &str = "choose-date-easy choose-list click-button click-button-sequence click-checkboxes \
    click-checkboxes-large click-checkboxes-soft click-checkboxes-transfer click-collapsible click-dialog click-dialog-2 \
    click-link click-option click-scroll-list click-tab click-test click-test-2 click-widget copy-paste copy-paste-2 \
    enter-date enter-text enter-text-2 enter-text-dynamic enter-time find-word focus-text focus-text-2 form-sequence-2 \
    form-sequence-3 multi-layouts multi-orderings read-table read-table-2 scroll-text simple-algebra simple-arithmetic \
    text-transform unicode-test use-autocomplete use-spinner";
/// What is needed has first to be found, on another part of the page.
const SEVERAL_VIEWS: &str = "book-flight choose-date click-collapsible-2 click-menu click-menu-2 click-tab-2 \
    email-inbox-delete email-inbox-important navigate-tree phone-book search-engine social-media";

/// Starts an episode with no time limit to speak of, and tells the server its task and its score.
const EPISODE: &str = r#"<script>addEventListener("load", () => {
    const tell = (what, body) => { const request = new XMLHttpRequest(); request.open("POST", what + location.pathname + location.search, false); request.send(body) };
    const end = core.endEpisode;
    core.endEpisode = (...result) => { end(...result); tell("/score", WOB_RAW_REWARD_GLOBAL) };
    core.EPISODE_MAX_TIME = 1e6;
    Math.seedrandom(location.search.slice(1));
    core.startEpisodeReal();
    tell("/task", document.getElementById("query").textContent.replace(/\s+/g, " ").trim());
})</script>"#;

fn serve() -> Server {
    let folder = tools_folder().join("miniwob/miniwob/html");
    assert!(folder.exists(), "{} is missing: use `./x bench`", folder.display());
    Server::start(move |hit, responder| {
        let path = hit.path.split('?').next().unwrap();
        let Ok(file) = fs::read(folder.join(&path[1..])) else { return responder.head(204, &[]) };
        let (media_type, added) = match path.rsplit('.').next().unwrap() {
            "html" => (web::HTML, EPISODE),
            "js" => ("text/javascript; charset=utf-8", ""),
            "css" => ("text/css", ""),
            "svg" => ("image/svg+xml", ""),
            _ => ("image/png", ""),
        };
        let policy = ("Content-Security-Policy", "default-src 'self' 'unsafe-inline' 'unsafe-eval' data:");
        responder.head(200, &[("Content-Type", media_type), policy])?;
        responder.send([&file, added.as_bytes()].concat())
    })
}

pub fn run() -> Vec<Row> {
    let server = serve();
    let ploy = Ploy::headless().with_models().env("PLOY_LOG", env::var("PLOY_LOG").unwrap_or_default());
    if env::var_os("GOALS_NO_PULL").is_none() {
        ploy.output(&["models", "pull", "starter"]).ok();
    }
    let seeds = env::var("MINIWOB_SEEDS").unwrap_or(SEEDS.into());
    let chosen = env::var("MINIWOB_KINDS").ok();
    let told = |what: &str, path: &str| {
        server.hits().into_iter().find(|hit| hit.path == format!("{what}{path}")).map(|hit| hit.body)
    };
    let options = ["--mode", "search", "--approvals", "autonomous"];

    let passes = |kind: &str| -> Vec<bool> {
        let paths: Vec<_> = seeds.split(',').map(|seed| format!("/miniwob/{kind}.html?{seed}")).collect();
        // The pages are opened once beforehand, to learn what each one asks.
        let opens = paths.iter().map(|path| call("open_page", json!({ "url": server.url(path) })));
        ploy.run(&Model::script(opens.chain([say("Done.")])), &server.url("/"), &options)
            .wait_without_replay();
        let episode = |path: &String| {
            let task = told("/task", path).unwrap_or_else(|| panic!("{path} set no task"));
            let request = format!("Open {}. {task}", server.url(path));
            let run = ploy.start(&[&["run", &request, "--model", "starter"], &options[..]].concat());
            let ended = run.patient(Duration::from_secs(180)).finish_answering("allow");
            let score = told("/score", path);
            let passed = score.as_ref().is_some_and(|score| score == "1");
            if !passed {
                let calls =
                    ended.all("action_started").into_iter().skip(1).map(|call| call["args"].to_string());
                eprintln!(
                    "FAIL {path} ({score:?}) {task}\n  {}\n  {}",
                    calls.collect::<String>(),
                    ended.answer()
                );
            }
            passed
        };
        let results: Vec<_> = paths.iter().map(episode).collect();
        eprintln!("{kind}: {}", share(&results));
        results
    };
    let row = |name: &str, kinds: &str| {
        let is_chosen =
            |kind: &&str| chosen.as_ref().is_none_or(|chosen| chosen.split(',').any(|it| it == *kind));
        let kinds: Vec<_> = kinds.split_whitespace().filter(is_chosen).collect();
        let results: Vec<_> = kinds.iter().flat_map(|kind| passes(kind)).collect();
        Row::new(format!("MiniWoB++ with Starter, {} kinds {name}", kinds.len()), share(&results))
    };
    vec![
        row("on one form", SINGLE_FORM).target(Target::AtLeast(Figure::Share(75, 100))),
        row("over several views", SEVERAL_VIEWS),
    ]
}

fn share(results: &[bool]) -> Figure {
    Figure::Share(results.iter().filter(|passed| **passed).count(), results.len())
}
