use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use super::*;

fn in_a_folder(files: &[(&str, &str)]) -> (Web, PathBuf) {
    let ploy = Ploy::headless();
    let work = ploy.folder().join("home/work");
    files.iter().for_each(|(name, text)| put(work.join(name), text));
    (Web::with(ploy.clone().env("HOME", ploy.folder().join("home")).inside(&work)), work)
}

fn upload(label: &str, path: &str) -> Step {
    call_on("page_upload", "*", label, json!({ "path": path }))
}

fn download(label: &str) -> Step {
    call_on("page_download", "*", label, json!({}))
}

#[test]
fn only_a_file_that_was_named_is_uploaded_and_it_always_asks() {
    let (web, _) = in_a_folder(&[
        ("cv.txt", "olá, my CV"),
        ("photo.png", "pixels"),
        ("diary.txt", "private"),
        ("v.txt", "private"),
    ]);
    let form = r#"<form method=post action=/apply enctype=multipart/form-data><input type=file name=cv aria-label=CV>
        <label for=p>Photo</label><input id=p name=p type=file style="display:none"><button>Send</button></form>"#;
    web.named.page("/apply", "Thanks");
    let (url, request) = (web.named.page("/", form), "send cv.txt and photo.png on 127.0.0.2");
    let model = script([open(&url), upload("CV", "cv.txt")]);
    assert_outcomes(&web.ploy.run(&model, request, &AUTONOMOUS).finish(), "done refused");

    let unnamed = ["diary.txt", "../cv.txt", "v.txt"].map(|it| upload("CV", it));
    let named =
        [upload("Send", "cv.txt"), upload("CV", "cv.txt"), upload("Photo", "photo.png"), press("*", "Send")];
    let model = script([open(&url)].into_iter().chain(unnamed).chain(named));
    let ended = web.ploy.run(&model, request, &AUTONOMOUS).finish_answering("allow");
    assert_outcomes(&ended, "done failed failed failed refused done done done");
    assert_holds(ended.told()[5], &[r#""CV" = "cv.txt""#, "takes a file"], &[]);
    let sent = web.named.hits().into_iter().find(|it| it.method == "POST").unwrap().body;
    assert_holds(&sent, &[r#"filename="cv.txt""#, "olá, my CV", "image/png", "pixels"], &["private"]);
}

#[test]
fn a_download_is_a_new_plain_file_in_the_folder_and_is_undone() {
    let (web, work) = in_a_folder(&[("bill.pdf", "mine")]);
    web.named.route("/bill.pdf", |_, responder| responder.whole(200, "application/pdf", "%PDF theirs"));
    web.named.route("/get", |_, responder| {
        let named = ("Content-Disposition", "attachment; filename*=UTF-8''..%2F..%2Fa%C3%A7%C3%A3o.desktop");
        responder.head(200, &[("Content-Type", "text/plain"), named])?;
        responder.send("Exec=evil")
    });
    web.named.route("/huge.zip", |_, responder| {
        responder.head(200, &[("Content-Type", "application/zip"), ("Content-Length", "99000000")])
    });
    web.named.page("/login", "Sign in");
    web.named.redirect("/away", &web.private.page("/secret.zip", "PK"));
    let page = r#"<a href=/bill.pdf download>Bill</a> <button onclick="location = '/get'">Export</button> <a href=/huge.zip>Huge</a>
        <a href=/away>Away</a> <a href=/login>Locked</a>"#;
    let steps = ["Bill", "Export", "Huge", "Away", "Locked"].map(download);
    let ended = web.run([open(&web.named.page("/", page))].into_iter().chain(steps));
    assert_outcomes(&ended, "done done done failed refused failed");
    assert_eq!(web.private.requests(), NOTHING);
    let files =
        || contents(&work).into_iter().map(|(name, (_, bytes))| (name, String::from_utf8(bytes).unwrap()));
    let saved =
        [("ação.desktop.download", "Exec=evil"), ("bill (2).pdf", "%PDF theirs"), ("bill.pdf", "mine")];
    assert!(files().eq(saved.map(|(name, text)| (name.into(), text.to_owned()))), "{:?}", contents(&work));
    assert_eq!(fs::metadata(work.join(saved[0].0)).unwrap().permissions().mode() & 0o111, 0);

    web.ploy.start(&["undo", "--approvals", "autonomous"]).finish();
    assert_eq!(files().count(), 1);
    web.ploy.output(&["settings", "set", "custom.web", "allow"]).ok();
    for (stance, outcome) in [("deny", "failed"), ("ask", "refused")] {
        web.ploy.output(&["settings", "set", "custom.files", stance]).ok();
        let model = script([call("page_download", json!({ "url": web.named.url("/bill.pdf") }))]);
        assert_outcomes(
            &web.ploy.run(&model, REQUEST, &["--mode", "search", "--approvals", "custom"]).finish(),
            outcome,
        );
    }
    assert_eq!(files().count(), 1);
}
