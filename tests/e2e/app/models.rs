//! Getting a model, and setting up a server of one's own.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::sync::atomic::{AtomicBool, Ordering};

use ploy_testkit::*;

use super::{port_of, set};

#[test]
fn a_download_fails_in_plain_words_is_retried_and_keeps_its_place_when_paused() {
    let desktop = Desktop::start();
    let has_refused = AtomicBool::new(false);
    let hub = Server::start(move |_, responder| {
        if !has_refused.swap(true, Ordering::SeqCst) {
            return responder.whole(403, "text/plain", "");
        }
        responder.head(200, &[])?;
        responder.send(" ".repeat(100))?;
        responder.hang()
    });
    let app = App::open(&Ploy::on(&desktop).env("HF_ENDPOINT", hub.url("")));
    app.see(".download");
    assert!(hub.hits().is_empty());
    app.click(".download button :: Download");
    let said = app.see(".download .problem");
    assert!(said.contains("refused") && !said.contains("HF_") && !said.contains(".json"), "{said}");
    app.click(".download button :: Retry");
    app.see(".download .working :: Downloading the model");
    let share = app.until("document.querySelector('.download progress').value || null");
    app.click(".download button :: Pause");
    app.see(".download button :: Resume");
    app.see(".download .working :: Paused");
    assert_eq!(app.eval("document.querySelector('.download progress').value"), share);
    assert_eq!(app.texts(".toast, .problem"), [""; 0]);
    app.finish();
}

#[test]
fn a_download_shows_its_megabytes_and_the_time_left() {
    let desktop = Desktop::start();
    let file = json!([{ "path": "m-Q4_K_M.gguf", "size": 900_000_000, "oid": "0", "lfs": { "oid": "0".repeat(64) } }]);
    let hub = Server::start(move |hit, responder| match hit.path.rsplit('/').next().unwrap() {
        "main" => responder.whole(200, "application/json", r#"{"sha": "r1"}"#),
        "r1" => responder.whole(200, "application/json", &file.to_string()),
        _ => {
            responder.head(200, &[])?;
            responder.send(vec![0; 1_000_000])?;
            loop {
                responder.send([0; 1_000])?;
                std::thread::sleep(std::time::Duration::from_millis(50));
            }
        }
    });
    let ploy = Ploy::on(&desktop).env("HF_ENDPOINT", hub.url(""));
    set(&ploy, "model", "veta");
    let app = App::open(&ploy);
    app.click(".download button :: Download");
    app.see(".working :: of 900 MB · about");
    app.click(".download button :: Pause");
    let paused = app.see(".working :: Paused");
    assert!(paused.ends_with("of 900 MB") && !paused.contains("\n0 of"), "{paused}");
    app.finish();
}

#[test]
fn a_downloaded_model_is_removed() {
    let desktop = Desktop::start();
    let ploy = Ploy::on(&desktop);
    let listed = ploy.output(&["models", "--json"]).json();
    let veta = listed.as_array().unwrap().iter().find(|model| model["name"] == "Veta").unwrap();
    let folder = veta["repository"].as_str().unwrap().replace('/', "--");
    let weights = desktop.write(&format!(".cache/ploy/{folder}/text.weights"), "weights");
    let app = App::open(&ploy);
    app.press("Ctrl+,");
    app.click("#section-models");
    app.click(".model button :: Remove");
    assert_eq!(app.see(".alert .subject"), "Veta");
    app.click(".alert .danger");
    app.see_no(".model button :: Remove");
    assert!(!weights.exists());
    app.finish();
}

#[test]
fn a_mistyped_address_is_mended_and_outlasts_choosing_automatic() {
    let desktop = Desktop::start();
    let model = Model::script([say("Hello.")]);
    let ploy = Ploy::on(&desktop);
    set(&ploy, "model", "localhost;1234");
    let app = App::open(&ploy);
    app.ask("hello");
    app.see(".toast :: localhost;1234");
    app.see_typed("hello");

    let address = format!("localhost:{}", port_of(&model.url()));
    app.press("Ctrl+,");
    app.click("#section-models");
    app.fill("#setting-model", &address);
    app.press("Enter");
    app.see("#setting-choice :: localhost:");
    app.click("#close-settings");
    app.see_no(".toast");

    let saved = || ploy.output(&["settings", "get", "model"]).ok();
    app.choose("#model", "auto");
    wait_until("Automatic to be saved", || saved() == "auto\n");
    app.see(".download");
    app.choose("#model", &format!("http://{address}"));
    app.see_no(".download");
    app.click("#send");
    app.see(".answer :: Hello.");
    assert_eq!(app.finish(), ["answered"]);
}

#[test]
fn servers_are_looked_for_when_asked_and_one_is_used_with_its_model() {
    let desktop = Desktop::start();
    let model = Model::script([say("Hello.")]);
    let other = Server::start(|_, responder| responder.whole(200, "text/html", "<h1>A blog</h1>"));
    let (dead, ploy) = (DeadPort::reserve(), Ploy::on(&desktop).env("PLOY_API_KEY", "for-another"));
    let ports = [model.url(), other.url(""), dead.url("")].map(|it| port_of(&it).to_owned()).join(",");
    let app = App::open(&ploy.env("PLOY_SERVER_PORTS", ports));
    app.press("Ctrl+,");
    app.click("#section-models");
    app.see("#find-servers");
    assert!(model.hits().is_empty());
    app.click("#find-servers");
    app.see(&format!(".setting :: {}", model.url()));
    assert_eq!(app.texts(".use").len(), 1);
    assert!(model.hits().iter().chain(&other.hits()).all(|hit| hit.header("authorization").is_none()));
    app.click(".use");
    app.choose("select#setting-model_name", Model::NAME);
    app.see(&format!("#setting-choice :: {}", Model::NAME));
    app.click("#setting-vision");
    app.click("#close-settings");
    super::ask_computer(&app, "hello");
    app.see(".answer :: Hello.");
    assert!(model.last_request().tools().contains(&"click_at"));
    app.finish();
}

#[test]
fn a_key_is_tested_kept_apart_and_sent_to_its_own_server_alone() {
    let desktop = Desktop::start();
    let locked = Server::start(|hit, responder| match hit.header("authorization") {
        Some("Bearer sesame") => {
            responder.whole(200, "application/json", r#"{"data":[{"id":"a"},{"id":"b"}]}"#)
        }
        _ => responder.whole(401, "application/json", "{}"),
    });
    let (other, ploy) = (Model::script([]), Ploy::on(&desktop));
    set(&ploy, "model", &locked.url("/v1"));
    let app = App::open(&ploy);
    app.press("Ctrl+,");
    app.click("#section-models");
    app.click("#test-server");
    app.see(".problem :: refused access");
    app.fill("#server-key", "sesame");
    app.press("Enter");
    app.see("#server-key :: Remove");
    app.click("#test-server");
    app.see(".setting :: It answers, and has 2 models");
    assert!(!ploy.output(&["settings"]).ok().contains("sesame"));
    assert_eq!(fs::metadata(ploy.home().join("server-key")).unwrap().permissions().mode() & 0o777, 0o600);

    app.fill("#setting-model", &other.url());
    app.press("Enter");
    app.see("input#server-key");
    app.click("#test-server");
    app.see(".setting :: It answers");
    assert!(other.hits()[0].header("authorization").is_none());
    app.finish();
}
