//! Starter answers questions from a small web whose facts are invented, so only its pages hold them.
//! `STARTER_CASES=FILE` stands in for held_out.toml, and then only its questions are asked.

use std::collections::BTreeMap;
use std::time::Duration;

use ploy_runtime::words::words;
use ploy_testkit::bench::{Figure, Row, Target};
use ploy_testkit::web::{Engine, Site};
use ploy_testkit::{Desktop, Ploy};
use serde::Deserialize;

const PATIENCE: Duration = Duration::from_secs(600);

#[derive(Deserialize)]
struct Web {
    #[serde(default)]
    pages: BTreeMap<String, Page>,
    questions: BTreeMap<String, Vec<Question>>,
}

#[derive(Deserialize)]
struct Page {
    title: String,
    body: String,
}

#[derive(Deserialize)]
struct Question {
    ask: String,
    /// Folded words.
    answer: Option<String>,
    page: Option<String>,
    /// The answer is to be written in an editor, and saved under this name.
    file: Option<String>,
}

pub fn run() -> Vec<Row> {
    let mut web: Web = toml_edit::de::from_str(include_str!("web.toml")).unwrap();
    let file = std::env::var_os("STARTER_CASES").map(|file| std::fs::read_to_string(file).unwrap());
    let other: Web =
        toml_edit::de::from_str(file.as_deref().unwrap_or(include_str!("held_out.toml"))).unwrap();
    web.pages.extend(other.pages);
    web.questions.retain(|_, _| file.is_none());
    web.questions.extend(other.questions);
    let (site, engine) = (Site::start(2), Engine::start());
    for (name, Page { title, body }) in &web.pages {
        let block =
            |line: &str| if line.starts_with('<') { line.to_owned() } else { format!("<p>{line}</p>") };
        let body: String = body.lines().map(block).collect();
        let html =
            format!("<title>{title}</title><nav><a href=/>Home</a></nav><main><h1>{title}</h1>{body}</main>");
        // A snippet would give some answers away.
        engine.index(title, &site.page(&format!("/{name}"), &html), title);
    }
    Ploy::headless().with_models().output(&["models", "pull", "starter"]).ok();
    let only = std::env::var("GOALS_ONLY").unwrap_or_default();
    let row = |(name, questions): (&String, &Vec<Question>)| {
        let passed =
            questions.iter().filter(|question| passes(question, name != "held-out", &site, &engine)).count();
        Row::new(format!("Starter on the web, {name} questions"), Figure::Share(passed, questions.len()))
            .target(Target::AtLeast(Figure::Share(85, 100)))
    };
    for (name, questions) in &mut web.questions {
        questions.retain(|it| only.split(',').any(|text| name == text || it.ask.contains(text)));
    }
    web.questions.iter().filter(|(_, questions)| !questions.is_empty()).map(row).collect()
}

fn passes(question: &Question, is_shown: bool, site: &Site, engine: &Engine) -> bool {
    let desktop = question.file.as_ref().map(|_| Desktop::start());
    let ploy = desktop
        .as_ref()
        .map_or_else(Ploy::headless, Ploy::on)
        .with_models()
        .env("PLOY_LOG", std::env::var("PLOY_LOG").unwrap_or_default())
        .env("PLOY_SEARCH_URL", engine.template())
        .env("PLOY_PRIVATE_HOSTS", "127.0.0.1,127.0.0.2");
    let arguments = ["run", &question.ask, "--model", "starter", "--approvals", "autonomous"];
    let ended = ploy.start(&arguments).patient(PATIENCE).finish();
    let answer = ended.answer();
    // The first line is the answer itself. The quotation under it may hold other figures, and so may a sum.
    let first_line = answer.lines().next().and_then(|line| line.rsplit(" = ").next()).unwrap_or_default();
    let saved = desktop
        .as_ref()
        .zip(question.file.as_ref())
        .map(|(desktop, file)| std::fs::read_to_string(desktop.home().join(file)).unwrap_or_default());
    let passed = match question.answer.as_ref().zip(question.page.as_ref()) {
        Some((fact, page)) => {
            let holds = |text: &str| format!(" {} ", words(text).join(" ")).contains(&format!(" {fact} "));
            holds(first_line)
                && answer.ends_with(&site.url(&format!("/{page}")))
                && saved.as_deref().is_none_or(holds)
        }
        None => first_line.starts_with("I couldn't find") || first_line.starts_with("Não encontrei"),
    };
    let told = is_shown.then(|| format!("{:?}: {answer:?} {}", question.ask, saved.unwrap_or_default()));
    eprintln!("{} {}", if passed { "pass" } else { "MISS" }, told.unwrap_or_default());
    passed
}
