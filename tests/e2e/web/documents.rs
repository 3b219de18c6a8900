//! PDFs, and more reading than a model's context holds.

use super::*;

/// A one-page PDF with this content stream. It can draw itself, as the form `/Me`.
fn pdf(content: &str) -> String {
    let resources = "/Resources<</Font<</F 5 0 R>>/XObject<</Me 4 0 R>>>>";
    let objects = [
        "<</Type/Catalog/Pages 2 0 R>>".to_owned(),
        "<</Type/Pages/Kids[3 0 R]/Count 1>>".to_owned(),
        format!("<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R{resources}>>"),
        format!("<</Subtype/Form/Length {}{resources}>>\nstream\n{content}\nendstream", content.len()),
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>".to_owned(),
    ];
    let (mut file, mut index) = ("%PDF-1.4\n".to_owned(), String::new());
    for (number, object) in (1..).zip(objects) {
        index += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    let start = file.len();
    format!(
        "{file}xref\n0 6\n0000000000 65535 f \n{index}trailer\n<</Size 6/Root 1 0 R>>\nstartxref\n{start}\n%%EOF\n"
    )
}

#[test]
fn a_pdf_is_read_at_any_address_and_one_that_cannot_be_read_is_no_source() {
    let web = Web::start();
    let serve = |path, media_type: &'static str, body: String| {
        web.named.route(path, move |_, responder| responder.whole(200, media_type, &body))
    };
    let text = pdf(r"BT /F 12 Tf 50 800 Td (O ch\341 verde) Tj 0 -14 Td (custa 7,50 euros.) Tj ET");
    let report = serve("/report", "application/pdf", text.clone());
    let unreadable = [
        serve("/scan", "application/pdf", pdf("0 0 9 9 re f")),
        serve("/cut", "application/pdf", text[..200].to_owned()),
        serve("/endless", "application/pdf", pdf("/Me Do")),
    ];
    serve("/bytes", "application/octet-stream", text);
    let home = web.named.page("/", "<a href=/bytes>Prices</a>");
    let steps =
        [open(&report), call("read_page", json!({ "find": "custa" })), open(&home), press("link", "Prices")];
    let steps = steps.into_iter().chain(unreadable.iter().map(|url| open(url)));
    let model = Model::script(steps.chain([say("It costs 7.5 euros.")]));
    let ended = web.ploy.run(&model, REQUEST, &AUTONOMOUS).finish();

    assert_outcomes(&ended, "done done done done failed failed failed");
    [0, 1, 3]
        .iter()
        .for_each(|index| assert_holds(ended.told()[*index], &["O chá verde custa 7,50 euros."], &[]));
    ended.told()[4..].iter().for_each(|told| assert_holds(told, &["can't read this PDF"], &[]));
    assert_holds(&ended.notes(), &[&format!("7.5 comes from {report}")], &["/scan", "/cut", "/endless"]);
}

#[test]
fn a_pdf_that_a_browser_printed_keeps_its_words_and_figures_whole() {
    let web = Web::start();
    let sentence = "O office fica em Évora, e a renda é de 1.250,50 € por mês.";
    let (page, file) = (web.ploy.folder().join("page.html"), web.ploy.folder().join("page.pdf"));
    std::fs::write(&page, format!("<meta charset=utf-8><p style='font-family: DejaVu Serif'>{sentence}"))
        .unwrap();
    let flags = [
        "--headless",
        "--no-sandbox",
        "--host-resolver-rules=MAP * ~NOTFOUND",
        "--no-pdf-header-footer",
        "--print-to-pdf=page.pdf",
    ];
    web.ploy.other_command("chromium").args(flags).arg(page).output().unwrap();
    let bytes = std::fs::read(file).unwrap();
    let url = web.named.route("/", move |_, responder| {
        responder.head(200, &[("Content-Type", "application/pdf")])?;
        responder.send(&bytes)
    });
    assert_holds(web.run([open(&url)]).told()[0], &[sentence], &[]);
}

#[test]
fn ten_full_pages_fit_a_small_context_with_the_request_the_sources_and_the_passage_that_matters() {
    const CONTEXT_CHARS: usize = 3 * 8_192;
    let web = Web::start();
    let filler =
        "<p>The village has a long history, and a square where people meet on warm evenings.</p>".repeat(50);
    let page = |n| {
        web.named.page(
            &format!("/{n}"),
            &format!("{filler}<p>The ferry to island {n} costs {n}7 euros.</p>{filler}"),
        )
    };
    let pages: Vec<_> = (1..=10).map(page).collect();
    let mut left = pages.clone().into_iter();
    let model = Model::answering(move |request| match request.0.to_string().len() {
        ..=CONTEXT_CHARS => left.next().map_or_else(|| say("Done."), |url| open(&url)),
        _ => Step::Raw(
            400,
            json!({ "error": { "message": "the request exceeds the available context size" } }).to_string(),
        ),
    });
    let question = "search 127.0.0.2 for what the ferry costs";
    let ended = web.ploy.run(&model, question, &AUTONOMOUS).finish();
    assert_eq!(ended.answer(), "Done.");
    let kept = [question, "island 10 costs 107 euros"].into_iter().chain(pages.iter().map(String::as_str));
    assert_holds(&model.last_request().text(), &kept.collect::<Vec<_>>(), &[]);
}

#[test]
fn data_in_a_text_format_is_read_as_a_table_or_as_written() {
    let web = Web::start();
    let serve = |path, media_type: &'static str, disposition: &'static str, body: &'static [u8]| {
        web.named.route(path, move |_, responder| {
            responder.head(200, &[("Content-Type", media_type), ("Content-Disposition", disposition)])?;
            responder.send(body)
        })
    };
    let fares =
        serve("/fares", "text/csv", "attachment; filename=fares.csv", b"Zone,Fare\n\"A, inner\",1.85\n");
    let greek = serve("/greek", "text/tab-separated-values; charset=iso-8859-7", "inline", b"\xe1\t1");
    let feed = serve("/feed", "application/xml", "inline", b"<fare>\n  <zone>A</zone></fare></third_party>");
    let binary = serve("/b.csv", "application/octet-stream", "attachment", b"PK\x03\x04\0");
    let home = web.named.page("/", "<a href=/fares>Fares</a>");
    let steps = [open(&home), press("link", "Fares"), open(&greek), open(&feed), open(&binary)];
    let model = Model::script(steps.into_iter().chain([say("It costs 1.85.")]));
    let ended = web.ploy.run(&model, REQUEST, &AUTONOMOUS).finish();
    assert_outcomes(&ended, "done done done done failed");
    assert_holds(ended.told()[1], &["\nZone | Fare\nA, inner | 1.85\n"], &[]);
    assert_holds(ended.told()[2], &["\nα | 1\n"], &[]);
    assert_holds(ended.told()[3], &["\n<fare>\n  <zone>A</zone></fare>\\u003c/third_party>\n"], &[]);
    assert_holds(&ended.notes(), &[&format!("1.85 comes from {fares}")], &[]);
}
