//! Starter answers questions from a small web whose facts are invented, so only its pages hold them.
//!
//! A model wrote the pages and the questions. The held-out questions were written before any tuning,
//! and no change may be made for their sake. `STARTER_CASES=TEXT` runs only the tuned ones that hold TEXT.

use std::time::Duration;

use ploy_runtime::words::words;
use ploy_testkit::Ploy;
use ploy_testkit::bench::{Figure, Row, Target};
use ploy_testkit::web::{Engine, Site};

const PATIENCE: Duration = Duration::from_secs(600);

/// Path, title and paragraphs. Pages come in pairs that give different figures for like things.
const PAGES: &[(&str, &str, &[&str])] = &[
    (
        "/brindle",
        "Brindle Point Lighthouse",
        &[
            "Brindle Point Lighthouse stands on the north side of the estuary. It was designed by Edith Marlowe and first lit in 1871.",
            "The tower is 34 metres tall, and a stair of 162 steps leads to the lantern. Its light can be seen for 19 nautical miles.",
            "The last keeper left in 1988. His cottage is now a tea room, open from April to October.",
            "Admission is £6.50 for adults and £3 for children. Dogs are not allowed in the tower.",
        ],
    ),
    (
        "/skerrow",
        "Skerrow Head Lighthouse",
        &[
            "Skerrow Head Lighthouse was built in 1903 by Thomas Quill, after two wrecks in one winter.",
            "The tower is 21 metres tall and has 96 steps. It is painted in red and white bands.",
            "Admission is £4 for adults. The island is reached by a boat from Port Anwen, which takes 25 minutes.",
        ],
    ),
    (
        "/norvik-k2",
        "Norvik K2 kettle: review",
        &[
            "We used the Norvik K2 every morning for a month. It feels solid, and its lid opens wide enough for a hand.",
            "It holds 1.4 litres and boiled a full load in 3 minutes. Empty, it weighs 870 grams.",
            "The Norvik K2 sells for €59 and comes with a five-year warranty. The older model cost €45.",
        ],
    ),
    (
        "/norvik-k9",
        "Norvik K9 kettle: review",
        &[
            "The Norvik K9 is the large one of the range, with a dial for the temperature.",
            "It holds 2.1 litres and weighs 1,240 grams. It sells for €94, with a two-year warranty.",
        ],
    ),
    (
        "/vime",
        "Museu do Vime de Alvorela",
        &[
            "O Museu do Vime de Alvorela foi fundado em 1996 por Graça Temudo, numa antiga cestaria junto ao rio.",
            "A coleção tem 2300 peças, entre cestos, móveis e ferramentas. A mais antiga é um berço de 1840.",
            "O bilhete de adulto custa 4,50 euros e o de estudante custa 2 euros. O museu encerra às terças-feiras.",
        ],
    ),
    (
        "/cortica",
        "Museu da Rolha de Penedim",
        &[
            "O Museu da Rolha de Penedim abriu em 2011 e é dirigido por Artur Lobão.",
            "Tem 780 peças em exposição. O bilhete de adulto custa 7 euros, e o museu encerra às segundas-feiras.",
        ],
    ),
    (
        "/trilho-lontra",
        "Trilho da Lontra",
        &[
            "O Trilho da Lontra é um percurso circular que começa na aldeia de Vale Sombrio.",
            "Tem 11 quilómetros e faz-se em cerca de 4 horas. O ponto mais alto fica a 640 metros.",
            "No inverno, a ponte de madeira pode ficar submersa. Leve água, porque não há fontes.",
        ],
    ),
    (
        "/trilho-gralha",
        "Trilho da Gralha",
        &[
            "O Trilho da Gralha liga Fonte Ruiva ao miradouro, ao longo de 6 quilómetros.",
            "Demora 2 horas e sobe até aos 910 metros. É o melhor da serra para ver aves.",
        ],
    ),
];

/// A question, and the answer's words with the page that has them. With `None`, no page answers it.
type Case = (&'static str, Option<(&'static str, &'static str)>);

const TUNED: &[Case] = &[
    ("Search the web: how tall is Brindle Point Lighthouse?", Some(("34", "/brindle"))),
    ("Look up online who built Skerrow Head Lighthouse", Some(("thomas quill", "/skerrow"))),
    ("search the internet for the price of the Norvik K2 kettle", Some(("59", "/norvik-k2"))),
    ("How much water does the Norvik K9 hold? Check online.", Some(("2 1", "/norvik-k9"))),
    ("Search the web for the phone number of Brindle Point Lighthouse", None),
    ("Pesquisa na internet quem fundou o Museu do Vime", Some(("graca temudo", "/vime"))),
    ("procura na web quanto custa o bilhete de adulto do Museu da Rolha", Some(("7", "/cortica"))),
    ("Quantos quilómetros tem o Trilho da Lontra? Vê na internet.", Some(("11", "/trilho-lontra"))),
    ("pesquisa online em que dia fecha o Museu do Vime", Some(("tercas", "/vime"))),
    ("Pesquisa na internet quantos quilómetros tem o Trilho do Texugo", None),
];

const HELD_OUT: &[Case] = &[
    ("Find out on the web when the last keeper left Brindle Point", Some(("1988", "/brindle"))),
    ("Google how long the boat to Skerrow Head takes", Some(("25", "/skerrow"))),
    ("search online: what is the warranty on the Norvik K9?", Some(("two", "/norvik-k9"))),
    ("Search the web for the wattage of the Norvik K2", None),
    ("Descobre na internet quantas peças tem o Museu do Vime de Alvorela", Some(("2300", "/vime"))),
    ("pesquisa na web onde começa o Trilho da Lontra", Some(("vale sombrio", "/trilho-lontra"))),
    ("Procura online quem é o diretor do Museu da Rolha", Some(("artur lobao", "/cortica"))),
    ("procura na internet a que horas abre o Museu da Rolha de Penedim", None),
];

pub fn run() -> Vec<Row> {
    let (site, engine) = (Site::start(2), Engine::start());
    for (path, title, paragraphs) in PAGES {
        let body: String = paragraphs.iter().map(|paragraph| format!("<p>{paragraph}</p>")).collect();
        site.page(path, &format!("<meta charset=utf-8><title>{title}</title><nav><a href=/>Home</a></nav><main><h1>{title}</h1>{body}</main>"));
        // A snippet would give some answers away.
        engine.index(title, &site.url(path), title);
    }
    let ploy = Ploy::headless()
        .with_models()
        .env("PLOY_SEARCH_URL", engine.template())
        .env("PLOY_PRIVATE_HOSTS", "127.0.0.1,127.0.0.2");
    ploy.output(&["models", "pull", "starter"]).ok();
    let passes = |&(question, wanted): &Case| {
        let arguments =
            ["run", question, "--model", "starter", "--mode", "search", "--approvals", "autonomous"];
        let ended = ploy.start(&arguments).patient(PATIENCE).finish();
        let answer = ended.answer();
        // The first line is the answer itself. The quotation under it may hold other figures.
        let first_line = answer.lines().next().unwrap_or_default();
        let passed = match wanted {
            Some((fact, path)) => {
                format!(" {} ", words(first_line).join(" ")).contains(&format!(" {fact} "))
                    && answer.ends_with(&site.url(path))
            }
            None => first_line.starts_with("I couldn't find") || first_line.starts_with("Não encontrei"),
        };
        eprintln!("{} {question:?}: {answer:?}", if passed { "pass" } else { "FAIL" });
        passed
    };
    let filter = std::env::var("STARTER_CASES").ok();
    let row = |name: &str, cases: &[Case]| {
        let wanted = |case: &&Case| filter.as_ref().is_none_or(|filter| case.0.contains(filter));
        let results: Vec<bool> = cases.iter().filter(wanted).map(passes).collect();
        let passed = Figure::Share(results.iter().filter(|&&passed| passed).count(), results.len());
        Row::new(format!("Starter on the web, {name} questions"), passed)
            .target(Target::AtLeast(Figure::Share(80, 100)))
    };
    [row("tuned", TUNED)].into_iter().chain(filter.is_none().then(|| row("held-out", HELD_OUT))).collect()
}
