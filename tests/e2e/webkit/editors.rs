//! Typing in real editors, on both engines. Each is judged by the document that it keeps, and not by what it draws.

use std::path::PathBuf;
use std::process::Command;

use ploy_runtime::screen::Role;
use ploy_runtime::web::{PageAction, Phrase};
use ploy_testkit::web::Site;
use ploy_testkit::*;

use super::browser::Visitor;

fn modules() -> PathBuf {
    tools_folder().join("node/node_modules")
}

fn revise(visitor: &Visitor, label: &str, old: &str, new: &str) -> PageAction {
    let old = Some(Phrase { text: old.into(), nth: None });
    PageAction::Type { target: visitor.find(label), text: new.into(), submit: false, old }
}

/// Serves a script with all that it imports.
fn serve_bundle(site: &Site, path: &str, source: PathBuf) {
    let mut esbuild = Command::new(modules().join(".bin/esbuild"));
    esbuild.arg(source).args(["--bundle", "--minify"]).env("NODE_PATH", modules());
    let output = esbuild.output().expect("the editors are missing: run `./x setup`");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let script = String::from_utf8(output.stdout).unwrap();
    site.route(path, move |_, responder| responder.whole(200, "text/javascript; charset=utf-8", &script));
}

#[test]
fn slate_and_lexical_keep_what_is_typed() {
    let (site, other) = (Site::start(2), Site::start(3));
    serve_bundle(
        &site,
        "/editors.js",
        PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/editors.js"),
    );
    let editors = "<div id=lexical contenteditable aria-label=lexical style='white-space: pre-wrap'></div>
        <div id=slate></div><p id=lexical-keeps></p><p id=slate-keeps></p><script src=/editors.js></script>";
    // Beside another site's frame, Chromium's own keys are not used either.
    let framed = format!("<iframe src='{}'></iframe>{editors}", other.page("/", "Ad"));
    let pages = [site.page("/", editors), site.page("/framed", &framed)];
    for mut visitor in Visitor::each() {
        for url in &pages {
            visitor.opens(url);
            for name in ["lexical", "slate"] {
                for (old, text) in [
                    ("old\ntext", "old\nnew 🙂\ntext"),
                    ("old\nnew 🙂\ntext", "old\ntexts\nend"),
                    ("", "Olá, Ana 🙂"),
                    ("Olá, Ana 🙂", "Adeus, Ana 🙂!"),
                    ("", "one\ntwo"),
                    ("", ""),
                ] {
                    let page = visitor.does(match old {
                        "" => visitor.fill(name, text, false),
                        old => revise(&visitor, name, old, text),
                    });
                    let prefix = format!("{name} keeps ");
                    let kept = page.lines().find_map(|line| line.strip_prefix(&prefix)).unwrap_or("null");
                    let kept = serde_json::from_str::<Option<String>>(kept).unwrap();
                    assert_eq!(
                        kept.map(|it| it.replace("\n\n", "\n")).as_deref(),
                        Some(text),
                        "{name} at {url}"
                    );
                    assert_eq!(page.typed.as_ref().unwrap().replace("\n\n", "\n"), text, "{name} at {url}");
                }
            }
        }
    }
}

fn serve_files(site: &Site, package: &str, files: &[&str]) {
    for file in files {
        let body = std::fs::read_to_string(modules().join(package).join(file));
        let body = body.expect("the editors are missing: run `./x setup`");
        let media_type = if file.ends_with(".css") { "text/css" } else { "text/javascript" };
        site.route(&format!("/{file}"), move |_, responder| responder.whole(200, media_type, &body));
    }
}

#[test]
fn a_code_editor_is_typed_in_through_its_hidden_field() {
    let site = Site::start(2);
    serve_files(&site, "codemirror", &["lib/codemirror.js", "lib/codemirror.css"]);
    let url = site.page(
        "/",
        r#"<link rel=stylesheet href=/lib/codemirror.css><p id=kept></p><p>Query</p><div id=place></div><script src=/lib/codemirror.js></script>
        <script>CodeMirror(place, {value: "old\ntext"}).on("change", editor => kept.textContent = JSON.stringify(editor.getValue()))</script>"#,
    );
    for mut visitor in Visitor::each() {
        visitor.opens(&url);
        let page = visitor.does(visitor.fill("Query", "select 1\nfrom tea", false));
        assert_eq!(page.lines().next(), Some(r#""select 1\nfrom tea""#));
        assert!(
            page.typed.as_ref().is_some_and(|typed| typed.contains("from tea") && !typed.contains("old"))
        );
    }
}

#[test]
fn tinymce_is_typed_in_and_formatted_through_its_frame() {
    let site = Site::start(2);
    let files = [
        "tinymce.min.js",
        "themes/silver/theme.min.js",
        "models/dom/model.min.js",
        "icons/default/icons.min.js",
        "skins/ui/oxide/skin.min.css",
    ];
    serve_files(&site, "tinymce", &files);
    let url = site.page(
        "/",
        r#"<textarea>old</textarea><button onclick="kept.textContent = tinymce.activeEditor.getContent()">Keep</button>
        <p id=kept></p><script src=/tinymce.min.js></script><script>tinymce.init({selector: "textarea"})</script>"#,
    );
    for mut visitor in Visitor::each() {
        visitor.opens(&url);
        let mut editor = None;
        wait_until("the editor", || {
            let page = visitor.does(PageAction::Read(url.clone()));
            let is_editor = |it: &&_| page.read_frames.iter().any(|frame| frame.members.contains(it));
            editor = page.elements.iter().find(|it| is_editor(&&it.handle) && it.text() == "old").cloned();
            editor.is_some()
        });
        let target = editor.unwrap();
        assert_eq!(target.role, Role::Textarea);
        let (label, text) = (target.label.clone(), "Dear Ana, dear Ana".into());
        visitor.does(PageAction::Type { target, text, submit: false, old: None });
        let phrase = Phrase { text: "Ana".into(), nth: Some(2) };
        visitor.does(PageAction::Select { target: visitor.find(&label), phrase });
        visitor.clicks("Bold");
        visitor.does(revise(&visitor, &label, "Dear Ana, dear Ana", "Olá Ana, dear Anabela"));
        let page = visitor.clicks("Keep");
        let kept = "<p>Ol&aacute; Ana, dear <strong>Anabela</strong></p>";
        assert!(page.lines().any(|line| line == kept), "{page:#?}");
    }
}
