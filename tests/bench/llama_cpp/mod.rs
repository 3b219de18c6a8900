//! The decoder beside llama.cpp built for this processor, on one GGUF file of Starter's weights.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use ploy_decoder::{Stopped, Token};
use ploy_testkit::bench::{Figure, Row, Target};
use ploy_testkit::*;
use serde_json::{Value, json};

const NEVER: Stopped = &|| false;
/// Starter's. Ploy keeps no source weights, so the peer gets its own.
const REPOSITORY: &str = "HuggingFaceTB/SmolLM3-3B";
const REVISION: &str = "fcdab600285a1a9288ed2b08a38e2499bb9cca79";
const STEPS: usize = 48;
/// It names a `llama-server` that was built for this processor.
const SERVER_VARIABLE: &str = "PLOY_LLAMA_SERVER";
const TASK: &str = "abre o Mousepad e escreve a lista das compras";

/// `./x bench` installs the peer here, and the GGUF files are kept with it.
fn home() -> PathBuf {
    python().ancestors().nth(3).unwrap().join("llama_cpp")
}

fn peer(command: &str, files: &[&Path], order: Value) -> Value {
    let mut peer = Command::new(home().join("bin/python"));
    peer.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/bench/llama_cpp/peer.py")).arg(command).args(files);
    let mut peer = peer.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    peer.stdin.take().unwrap().write_all(order.to_string().as_bytes()).unwrap();
    let output = peer.wait_with_output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

fn gguf(quantization: &str) -> PathBuf {
    let file = home().join(format!("SmolLM3-3B.{quantization}.gguf"));
    peer("convert", &[&file], json!({ "repo_id": REPOSITORY, "revision": REVISION }));
    file
}

fn speed(quantization: &str) -> Vec<Row> {
    let (file, folder) = (gguf(quantization), tempfile::tempdir_in(home()).unwrap());
    let prepared = folder.path().join("weights");
    ploy_decoder::prepare(&file, &prepared, &|_, _| {}, NEVER).unwrap();
    fs::File::open(&prepared).unwrap().sync_all().unwrap();
    let (mut decoder, vocabulary) = ploy_decoder::open(&prepared, 8192, NEVER).unwrap();
    let text = include_str!("../../../docs/models.md").repeat(3);
    let tokens = vocabulary.encode(&text).unwrap();
    // A prompt, single steps after it, and a long prompt that shares nothing with the first.
    let spans: Vec<_> = (512..=512 + STEPS).map(|end| (0, end)).chain([(7, 7 + 2048)]).collect();

    let (mut ours, mut choices) = (Vec::new(), Vec::new());
    decoder.logits(&[1], NEVER).unwrap();
    for &(start, end) in &spans {
        let started = Instant::now();
        let logits = decoder.logits(&tokens[start..end], NEVER).unwrap();
        ours.push(started.elapsed().as_secs_f64());
        choices
            .push((0..).zip(&logits).max_by(|a, b| a.1.total_cmp(b.1)).map(|(token, _): (Token, _)| token));
    }
    drop(decoder);
    let measured = peer("speed", &[&file], json!({ "text": text, "spans": spans, "choices": choices }));
    assert_eq!(measured["tokens"], json!(tokens));
    let theirs: Vec<f64> = serde_json::from_value(measured["seconds"].clone()).unwrap();

    let row = |work: &str, tokens: usize, times: f64, part: std::ops::RangeInclusive<usize>| {
        let rate = |seconds: &[f64]| {
            Figure::Amount(tokens as f64 / seconds[part.clone()].iter().sum::<f64>(), "tokens/s")
        };
        Row::new(format!("{quantization}: {work}"), rate(&ours))
            .peer("llama.cpp", rate(&theirs))
            .target(Target::AtLeastTimesPeer(times))
    };
    // How far llama.cpp's own choice is ahead of Ploy's, in its logits.
    let leads: Vec<f64> = serde_json::from_value(measured["leads"].clone()).unwrap();
    let alike = leads.iter().filter(|&&lead| lead == 0.0).count();
    vec![
        row("a prompt of 512", 512, 2.0, 0..=0),
        row("a prompt of 2,048", 2048, 2.0, STEPS + 1..=STEPS + 1),
        row("generating after 512, with no drafts", STEPS, 1.5, 1..=STEPS),
        Row::new(
            format!("{quantization}: next tokens that are llama.cpp's"),
            Figure::Share(alike, spans.len()),
        ),
        Row::new(
            format!("{quantization}: the most that another was ahead"),
            Figure::Amount(leads.into_iter().fold(0.0, f64::max), "logits"),
        ),
    ]
}

pub fn q8() -> Vec<Row> {
    speed("Q8_0")
}

pub fn q4() -> Vec<Row> {
    speed("Q4_K_M")
}

/// Starter does a task. Its calls are then made again through a scripted server, and llama.cpp's server is timed
/// on the requests which that one got, and on writing replies of the same length.
pub fn task() -> Vec<Row> {
    let Some(server) = std::env::var_os(SERVER_VARIABLE) else {
        eprintln!("Not measured: set {SERVER_VARIABLE} to a llama-server that was built for this processor.");
        return Vec::new();
    };
    let options = ["--approvals", "autonomous"];
    let desktop = Desktop::start();
    let run = Ploy::on(&desktop)
        .with_models()
        .start(&[&["run", TASK, "--model", "starter"], &options[..]].concat());
    let ended = run.patient(Duration::from_secs(600)).finish();
    assert_eq!(ended.status(), "unverified");
    let at = |event: &Value| event["at"].as_str().unwrap().parse::<jiff::Timestamp>().unwrap();
    let replies = ended.events.windows(2).filter(|pair| pair[1]["type"] == "model_replied");
    let ours: Duration = replies.map(|pair| at(&pair[1]).duration_since(at(&pair[0])).unsigned_abs()).sum();

    let calls =
        ended.all("action_started").into_iter().map(|it| call(it["tool"].as_str().unwrap(), &it["args"]));
    let (model, desktop) =
        (Model::script(calls.chain([say(ended.answer())]).collect::<Vec<_>>()), Desktop::start());
    Ploy::on(&desktop).run(&model, TASK, &options).finish();
    let bodies = model.hits().into_iter().filter(|hit| hit.method == "POST");
    let requests: Vec<Value> = bodies.map(|hit| serde_json::from_str(&hit.body).unwrap()).collect();
    let theirs = peer(
        "task",
        &[server.as_ref(), &gguf("Q8_0")],
        json!({ "requests": requests, "answer": ended.answer() }),
    );
    let row = Row::new("The shopping list's model time", ours)
        .peer("llama-server with tool calls", Duration::from_secs_f64(theirs.as_f64().unwrap()));
    vec![row.target(Target::AtMostTimesPeer(0.5))]
}
