//! Getting models, from a hub of the test's own that serves a tiny Qwen3-VL whose weights are noise.

use std::fs;
use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use ploy_testkit::*;
use serde_json::{Value, json};

const TINY: [&str; 2] = ["tiny-Q4_K_M.gguf", "mmproj-tiny.gguf"];
const PATIENCE: Duration = Duration::from_secs(180);

fn reference(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("actors/adapters/candle/decoder/reference").join(name)
}

/// Every repository has these files.
fn hub(files: Vec<PathBuf>) -> Server {
    let describe = |file: &PathBuf| {
        let sum = Command::new("sha256sum").arg(file).output().unwrap().stdout;
        let (name, sum) = (file.file_name().unwrap().to_str(), String::from_utf8_lossy(&sum[..64]));
        json!({ "path": name, "size": file.metadata().unwrap().len(), "oid": "0", "lfs": { "oid": sum } })
    };
    let tree = files.iter().map(describe).collect::<Value>().to_string();
    Server::start(move |hit, responder| match hit.path.rsplit('/').next().unwrap() {
        "main" => responder.whole(200, "application/json", r#"{"sha": "r1"}"#),
        "r1" => responder.whole(200, "application/json", &tree),
        name => {
            let bytes = fs::read(files.iter().find(|file| file.ends_with(name)).unwrap())?;
            responder.head(200, &[("Content-Length", &bytes.len().to_string())])?;
            responder.send(bytes)
        }
    })
}

fn chat(ploy: &Ploy, model: &str) -> Ended {
    ploy.start(&["run", "hello", "--mode", "chat", "--model", model]).patient(PATIENCE).finish()
}

fn statuses(ploy: &Ploy) -> Vec<Value> {
    let listed = ploy.output(&["models", "--json"]).json();
    listed.as_array().unwrap().iter().map(|model| model["status"].clone()).collect()
}

/// Noise may be a whole reply, an empty one or one with no end. Each means that the model ran.
#[track_caller]
fn assert_replied(ended: &Ended) {
    assert!(!ended.all("model_replied").is_empty(), "{}", ended.notes());
}

#[test]
fn a_model_is_downloaded_once_starts_with_no_network_and_is_mended_when_damaged() {
    let (hub, offline) = (hub(TINY.map(reference).into()), Ploy::headless());
    let online = offline.clone().env("HF_ENDPOINT", hub.url(""));
    assert_eq!(statuses(&offline), ["absent"; 3]);
    for name in ["veta", "starter"] {
        assert!(offline.output(&["models", "pull", name]).fails(1).contains("Check the connection"));
    }
    online.output(&["models", "pull", "veta"]).ok();
    assert_eq!(statuses(&offline), ["absent", "ready", "absent"]);
    assert!(
        !offline.folder().join(".cache/huggingface/hub/models--Qwen--Qwen3-VL-2B-Instruct-GGUF").exists()
    );
    assert_replied(&chat(&offline, "Veta"));
    let downloads = || hub.hits().iter().filter(|hit| hit.path.ends_with(".gguf")).count();
    online.output(&["models", "pull", "veta"]).ok();
    assert_eq!(downloads(), 2);

    let folder = offline.folder().join(".cache/ploy/Qwen--Qwen3-VL-2B-Instruct-GGUF");
    for name in ["vision.weights", "text.weights"] {
        let whole = fs::read(folder.join(name)).unwrap();
        fs::write(folder.join(name), &whole[..whole.len() / 2]).unwrap();
        if name == "text.weights" {
            let notes = chat(&offline, "veta").notes();
            assert!(notes.contains("damaged") && notes.contains("ploy models pull Veta"), "{notes}");
        }
        online.output(&["models", "pull", "veta"]).ok();
        assert!(fs::read(folder.join(name)).unwrap().len() == whole.len());
    }
    assert_eq!(downloads(), 6);

    assert!(offline.output(&["models", "remove", "auto"]).fails(2).contains("Name the model"));
    let freed =
        || offline.output(&["models", "remove", "veta", "--json"]).json()["freed_bytes"].as_u64().unwrap();
    assert!(freed() > 0 && freed() == 0 && !folder.exists());
    assert_eq!(statuses(&offline), ["absent"; 3]);
}

#[test]
fn noise_fails_its_examination_and_runs_by_name_with_that_said() {
    let (ploy, file) = (Ploy::headless(), reference(TINY[0]).display().to_string());
    let events = chat(&ploy, &file).events;
    assert!(events.iter().any(|event| event.to_string().contains("failed its examination")), "{events:?}");
    let checked = ploy.output(&["models", "check", &file, "--json"]);
    assert_eq!((checked.code, &checked.json()["ok"]), (Some(1), &json!(false)));
    ploy.output(&["models", "remove", &file]).ok();
    assert!(Path::new(&file).exists());
}

#[test]
fn a_servers_model_is_examined_by_its_calls() {
    let (ploy, model) = (Ploy::headless(), Model::answering(|_| open_app("Inkscape")));
    ploy.output(&["settings", "set", "model", &model.url()]).ok();
    let checked = ploy.output(&["models", "check", "--model-name", "other", "--json"]);
    let (report, score) = (checked.json(), checked.json()["with_tools"].take());
    assert_eq!(
        json!([checked.code, report["name"], score["right"], score["asked"]]),
        json!([1, "other", 1, 5])
    );
    assert!(model.last_request().tools().contains(&"click"));
}

#[test]
fn a_download_goes_through_a_socks_proxy() {
    let (hub, proxy) = (hub(TINY.map(reference).into()), TcpListener::bind("127.0.0.1:0").unwrap());
    let ploy = Ploy::headless().env("ALL_PROXY", format!("socks5://{}", proxy.local_addr().unwrap()));
    let address = hub.url("").replace("http://", "");
    // It leads to the hub whatever it is asked, and Ploy is given a dead port, so there is no way around it.
    std::thread::spawn(move || {
        for mut client in proxy.incoming().flatten() {
            let mut greeting = [0; 2];
            client.read_exact(&mut greeting).unwrap();
            client.read_exact(&mut vec![0; greeting[1].into()]).unwrap();
            client.write_all(&[5, 0]).unwrap();
            client.read_exact(&mut [0; 10]).unwrap();
            client.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]).unwrap();
            let server = TcpStream::connect(&address).unwrap();
            let back = (server.try_clone().unwrap(), client.try_clone().unwrap());
            for (mut from, mut to) in [(client, server), back] {
                std::thread::spawn(move || io::copy(&mut from, &mut to));
            }
        }
    });
    ploy.output(&["models", "pull", "veta"]).ok();
}

#[test]
fn a_hub_id_a_folder_and_a_gguf_file_each_run() {
    let hub = hub(TINY.map(reference).into());
    let ploy = Ploy::headless().env("HF_ENDPOINT", hub.url(""));
    let [file, folder] = [TINY[0], ""].map(|name| reference(name).display().to_string());
    for model in ["someone/tiny-GGUF", &file, &folder] {
        assert_replied(&chat(&ploy, model));
    }
    assert!(
        ploy.output(&["models", "pull", "someone/tiny-GGUF/other.gguf"]).fails(1).contains("Check the name")
    );
    assert!(ploy.output(&["models", "pull", "vetta"]).fails(2).contains("`ploy models`"));
}

#[test]
fn an_unsupported_model_is_named_before_its_weights_are_downloaded() {
    let ploy = Ploy::headless();
    let write = |name: &str, bytes: &[u8]| {
        fs::write(ploy.folder().join(name), bytes).unwrap();
        ploy.folder().join(name)
    };
    let refusal = |hub: &Server, id| {
        ploy.clone().env("HF_ENDPOINT", hub.url("")).output(&["models", "pull", id]).fails(1)
    };

    let folder =
        hub(vec![write("config.json", br#"{"model_type": "mamba"}"#), write("model.safetensors", b"large")]);
    assert!(refusal(&folder, "a/folder").contains("mamba"));
    assert!(!folder.hits().iter().any(|hit| hit.path.ends_with(".safetensors")));

    let mut bytes = fs::read(reference(TINY[0])).unwrap();
    let at = bytes.windows(7).position(|word| word == b"qwen3vl").unwrap();
    bytes[at..at + 7].copy_from_slice(b"gemma3n");
    bytes.resize(60 << 20, 0);
    assert!(refusal(&hub(vec![write("other.gguf", &bytes)]), "a/file").contains("gemma3n"));
    let blobs = fs::read_dir(ploy.folder().join(".cache/huggingface/hub/models--a--file/blobs")).unwrap();
    assert!(blobs.map(|blob| blob.unwrap().metadata().unwrap().len()).sum::<u64>() < 30 << 20);
}
