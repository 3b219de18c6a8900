//! Selecting, replacing and reading text in real editors, judged by the file that each saves.

use super::*;

fn replace_all(old: &str, new: &str) -> Step {
    call("replace_text", json!({ "old": old, "new": new, "all": true }))
}

/// `save` is the way to save.
fn edits_a_plain_file(desktop: &Desktop, program: &str, save: Step) {
    let filler = "Uma linha que não muda.\n".repeat(1_500);
    let key = ["gh", "p_", &"A1B2".repeat(9)].concat();
    let text = format!(
        "Olá 😀 Ana,\num gato, outro gato\n{filler}chave {key}\n{filler}Até segunda.\nApagar isto.\nFim\n"
    );
    let path = desktop.write("notas.txt", &text);
    desktop.start_app("notas.txt", program, &[path.to_str().unwrap()]);
    let steps = [
        await_text("linha"),
        replace_text("gato", "cão"),
        replace_text("ate Segunda", "x"),
        replace_text(&key[..10], "x"),
        replace_text("segunda.\nApagar isto.\n", "terça 🎉.\n"),
        replace_text("Ana,", "Ana,\n\nnova linha"),
        call("select_text", json!({ "text": "gato", "nth": 2 })),
        type_text("rato"),
        replace_all("um gato", "o gato"),
        call("read_text", json!({ "from": 36_000 })),
        save,
    ];
    let ended = task(desktop, steps);
    let told = ended.told();
    assert_eq!(ended.outcomes()[1..], [&["failed"; 3][..], &["done"; 7]].concat());
    assert_holds(told[1], "is there 2 times");
    assert_holds(told[2], "Nearest: ");
    assert_holds(told[4], "Até terça 🎉.");
    assert_holds(told[6], r#"Selected: "gato""#);
    assert_holds(told[9], "[secret:github-token:");
    assert!(told.iter().all(|it| !it.contains("A1B2A1B2")));
    let expected = format!(
        "Olá 😀 Ana,\n\nnova linha\no gato, outro rato\n{filler}chave {key}\n{filler}Até terça 🎉.\nFim\n"
    );
    wait_until("the saved file", || desktop.read("notas.txt") == expected);
    assert_holds(told[10], &format!("The file {:?} was written", path.to_str().unwrap()));
}

#[test]
fn a_phrase_is_replaced_in_a_gtk_3_editor_in_portuguese() {
    let desktop = Desktop::start_with(&[("LANGUAGE", "pt")]);
    edits_a_plain_file(&desktop, "mousepad", choose_menu(&["Ficheiro", "Guardar"]));
}

#[test]
fn a_phrase_is_replaced_in_a_gtk_4_editor() {
    edits_a_plain_file(&Desktop::start(), "gnome-text-editor", press_keys("ctrl+s"));
}

#[test]
fn a_phrase_is_replaced_in_a_qt_editor() {
    edits_a_plain_file(&Desktop::start(), "featherpad", press_keys("ctrl+s"));
}

#[test]
fn a_page_s_field_takes_a_selection_but_no_replacement() {
    let desktop = Desktop::start();
    let page = "<meta charset=utf-8><title>Note</title><textarea autofocus>one 😀 two three</textarea>";
    let site = Server::start(move |_, out| out.whole(200, "text/html", page));
    let url = site.url("/");
    desktop.start_app(
        "Note",
        "chromium",
        &[&CHROMIUM_OPTIONS[..], &["--force-renderer-accessibility", &url]].concat(),
    );
    let ended =
        task(&desktop, [await_text("three"), replace_text("two", "x"), select_text("two"), type_text("2")]);
    assert_eq!(ended.outcomes(), ["done", "failed", "done", "done"]);
    assert_holds(ended.told()[1], "take only keys");
    assert_holds(ended.told()[3], "one 😀 2 three");
}

fn open_in_writer(desktop: &Desktop, body: &str, options: &[&str]) {
    let path = desktop.write("papers/carta.fodt", &flat_text(body));
    desktop.start_office("Writer", &[options, &[path.to_str().unwrap()]].concat());
}

/// The saved document, once it has these words.
fn await_saved(desktop: &Desktop, words: &str) -> String {
    let is_saved = |it: &String| it.contains(words) && it.contains("</office:document>");
    wait_for("the saved document", || Some(desktop.read("papers/carta.fodt")).filter(is_saved))
}

/// A document's paragraphs, without their markup.
fn paragraphs(document: &str) -> Vec<String> {
    let body = document.split_once("<office:text").unwrap().1.replace("</text:h>", "</text:p>");
    let words =
        |part: &str| -> String { part.split('<').filter_map(|it| Some(it.split_once('>')?.1)).collect() };
    let mut all: Vec<_> = body.split("</text:p>").map(|it| words(it).trim().to_owned()).collect();
    all.pop();
    all
}

/// The properties of the style of the span or paragraph that starts with these words.
fn style_of<'a>(document: &'a str, words: &str) -> &'a str {
    let (before, _) =
        document.split_once(&format!("\">{words}")).unwrap_or_else(|| panic!("{words} starts no span"));
    let name = before.rsplit('"').next().unwrap();
    let style = document.split_once(&format!("<style:style style:name=\"{name}\"")).unwrap().1;
    style.split_once("</style:style>").unwrap().0
}

#[test]
fn a_letter_is_revised_formatted_and_exported_in_a_word_processor() {
    let desktop = Desktop::start();
    open_in_writer(&desktop, LETTER, &[]);
    let steps = [
        await_text("Yours truly"),
        replace_text("Dear Ana Silva 😀, see you on Monday", "Hello Eva Silva 😀, see you on Friday"),
        replace_text("This paragraph is out of date.\n", ""),
        replace_text("2. Leite\n3. Café", "2. Café\n3. Chá\n4. Mel"),
        replace_text("Right", "Direita"),
        replace_text("Left\nDireita", "Both"),
        replace_text("end of May.", "end of June.\nThank you."),
        select_text("120 euros"),
        press_keys("ctrl+b"),
        select_text("truly,\nRu"),
        choose_menu(&["Format", "Text", "Italic"]),
        call("read_text", json!({ "styles": true })),
        press_keys("ctrl+s"),
        choose_menu(&["File", "Export As", "Export Directly as PDF"]),
        await_text("Name"),
        replace_in("field", "Name", "proposta"),
        press_keys("Return"),
        select_text("Left"),
        observe_with(json!({ "find": "Italic" })),
        click("button", "Italic"),
        replace_text("2. Café", "7. Café"),
        replace_text("Rui", "Rui Costa"),
    ];
    let ended = task(&desktop, steps);
    let told = ended.told();
    assert_eq!(
        ended.outcomes(),
        [&["done"; 5][..], &["failed"], &["done"; 14], &["failed", "done"]].concat()
    );
    assert_holds(told[5], "edge of a table's cell");
    assert_holds(told[8], "The text is now: bold");
    assert_holds(told[8], r#"Selected: "120 euros" (bold, centred)"#);
    assert_holds(told[10], "The text is now: italic");
    for run in [r#""Pedido de orçamento\n" heading 1"#, r#""Eva Silva" bold"#, r#""Friday" italic"#] {
        assert_holds(told[11], run);
    }
    assert_holds(told[12], r#"papers/carta.fodt" was written"#);
    assert_holds(told[16], r#"proposta.pdf" was written"#);
    assert_holds(told[19], "The text is now: italic");
    assert_holds(told[20], "as a list's numbers are");
    assert_holds(told[21], r#"The caret is after "Rui Costa""#);
    assert!(told.iter().all(|it| !it.contains("may have failed")));

    let saved = await_saved(&desktop, "Thank you");
    let expected = "Pedido de orçamento|Hello Eva Silva 😀, see you on Friday at ten.|The total is 120 euros.|Pão|Café|Chá|Mel|\
        Left|Direita|Please pay by the end of June.|Thank you.|Yours truly,|Rui";
    assert_eq!(paragraphs(&saved).join("|"), expected);
    for (words, property) in [
        ("Eva Silva<", "font-weight=\"bold\""),
        ("Friday<", "font-style=\"italic\""),
        ("The total", "text-align=\"center\""),
        ("120 euros<", "font-weight=\"bold\""),
        ("truly,<", "font-style=\"italic\""),
        ("Ru<", "font-style=\"italic\""),
    ] {
        assert_holds(style_of(&saved, words), property);
    }
}

#[test]
fn a_letter_is_revised_and_formatted_in_a_word_processor_in_portuguese() {
    let desktop = Desktop::start_with(&[("LANG", "pt_PT.UTF-8"), ("LANGUAGE", "pt")]);
    open_in_writer(&desktop, LETTER, &[]);
    let steps = [
        await_text("Yours truly"),
        replace_text("Monday at ten.\nThis paragraph is out of date.", "terça às dez."),
        select_text("120 euros"),
        choose_menu(&["Formatar", "Texto", "Negrito"]),
        call("read_text", json!({ "styles": true })),
        choose_menu(&["Ficheiro", "Guardar"]),
    ];
    let ended = task(&desktop, steps);
    assert_eq!(ended.outcomes(), ["done"; 6], "{:#?}", ended.told());
    assert_holds(ended.told()[3], "The text is now: bold");
    assert_holds(ended.told()[4], r#""Pedido de orçamento\n" heading 1"#);
    let saved = await_saved(&desktop, "às dez");
    assert_eq!(
        paragraphs(&saved)[1..3],
        ["Dear Ana Silva 😀, see you on terça às dez.", "The total is 120 euros."]
    );
    assert_holds(style_of(&saved, "120 euros<"), "font-weight=\"bold\"");
}

#[test]
fn a_long_document_is_read_and_changed_beyond_the_pages_in_view() {
    let (desktop, mut all) = (Desktop::start(), numbered_paragraphs(450));
    open_in_writer(&desktop, &all.iter().map(|it| format!("<text:p>{it}</text:p>")).collect::<String>(), &[]);
    let total = all.join("\n").len();
    // Ten paragraphs are more than a page, so one of them runs over a page break.
    let (old, new) = (all[19..30].join("\n"), all[19..30].join("\n").replace(" end", " fim"));
    let passage = format!("end99.\n{}\nStart111", all[99..110].join("\n"));
    let steps = [
        await_text("Start1 "),
        call("read_text", json!({ "from": total - 100 })),
        replace_text("a line end", "x"),
        replace_text(&old, &new),
        replace_text("end450.", "the very end."),
        replace_all("Start44", "Begin44"),
        select_text(&passage),
        press_keys("2"),
        press_keys("ctrl+s"),
    ];
    let ended = task(&desktop, steps);
    assert_eq!(ended.outcomes(), [&["done", "done", "failed"][..], &["done"; 6]].concat());
    assert_holds(ended.told()[1], &format!("to {total} of {total}"));
    assert_holds(ended.told()[2], "is there 450 times");
    all = all
        .join("\n")
        .replace(&old, &new)
        .replace("end450.", "the very end.")
        .replace("Start44", "Begin44")
        .replace(&passage, "2")
        .lines()
        .map(Into::into)
        .collect();
    assert_eq!(paragraphs(&await_saved(&desktop, "Begin44")), all);
}

#[test]
fn a_read_only_document_is_read_whole_and_never_changed() {
    let (desktop, all) = (
        Desktop::start(),
        numbered_paragraphs(380)
            .iter()
            .map(|it| it.replace("words that fill a line ", ""))
            .collect::<Vec<_>>(),
    );
    open_in_writer(
        &desktop,
        &all.iter().map(|it| format!("<text:p>{it}</text:p>")).collect::<String>(),
        &["--view"],
    );
    let ended =
        task(&desktop, [await_text("Start1 "), replace_text("end1.", "x"), call("read_text", json!({}))]);
    assert_eq!(ended.outcomes(), ["done", "refused", "done"]);
    assert_holds(ended.told()[1], "is read-only");
    assert_holds(ended.told()[2], &all.join("\\n"));
}

#[test]
fn a_large_removal_asks_and_so_does_a_search_before_apps_are_allowed() {
    let (desktop, passage) = (Desktop::start(), "A line of the thesis, at length. ".repeat(4));
    let path = desktop.write("thesis.txt", &format!("Title\n{passage}\nEnd\n"));
    let pid = desktop.start_app("thesis.txt", "mousepad", &[path.to_str().unwrap()]);
    let steps =
        [await_text("Title"), replace_text(&passage, &format!("{passage}More.")), replace_text(&passage, "")];
    let (_model, mut run) = start(&Ploy::on(&desktop), steps);
    assert_holds(run.answer("deny")["reason"].as_str().unwrap(), "that this task did not write");
    assert_eq!(run.finish().outcomes(), ["done", "done", "refused"]);
    assert_holds(&desktop.walk(pid, &["texts"]), &format!("{passage}More."));

    let model = Model::script([replace_text("thesis", "x"), say("Done.")]);
    let ended =
        Ploy::on(&desktop).run(&model, "do the job", &["--mode", "computer"]).finish_answering("deny");
    assert_eq!(ended.outcomes(), ["refused"]);
    assert!(!ended.told()[0].contains("at length"));
}
