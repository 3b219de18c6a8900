//! Editing documents in real apps through `ploy run`.

use ploy_testkit::bench::{Figure, Row, Target};
use ploy_testkit::*;

use crate::desktop::time_of;

/// About how many characters a numbered paragraph has.
const PARAGRAPH_CHARS: usize = 400;

fn await_text(words: &str) -> Step {
    call("wait", json!({ "seconds": 60, "for_text": words }))
}

pub fn replace() -> Vec<Row> {
    let sizes = [("20,000", 20_000, 300), ("200,000", 200_000, 300), ("2,000,000", 2_000_000, 3_000)];
    let in_editor = sizes.map(|size| ("Mousepad", size));
    // In Writer the longest needs the caret at hundreds of page breaks, and may pass the limit on a reading.
    let in_writer = sizes[..2].iter().map(|&size| ("Writer", size));
    let row = |(app, (name, chars, millis)): (&str, (&str, usize, u64))| {
        let (desktop, paragraphs) = (Desktop::start(), numbered_paragraphs(chars / PARAGRAPH_CHARS));
        if app == "Writer" {
            let body: String = paragraphs.iter().map(|it| format!("<text:p>{it}</text:p>")).collect();
            desktop.start_office(app, &[desktop.write("long.fodt", &flat_text(&body)).to_str().unwrap()]);
        } else {
            let path = desktop.write("long.txt", &paragraphs.join("\n"));
            desktop.start_app("long.txt", "mousepad", &[path.to_str().unwrap()]);
        }
        // Each is in another part of the text, out of view.
        let time = time_of(&desktop, vec![await_text("Start1 ")], |run| {
            let nth = paragraphs.len() * (run + 1) / 16;
            replace_text(&format!("end{nth}."), &format!("close{nth}."))
        });
        Row::new(format!("replace_text in {name} characters, {app}"), time)
            .target(Target::AtMost(Figure::millis(millis)))
    };
    in_editor.into_iter().chain(in_writer).map(row).collect()
}

pub fn letter() -> Vec<Row> {
    let desktop = Desktop::start();
    desktop
        .start_office("Writer", &[desktop.write("papers/letter.fodt", &flat_text(LETTER)).to_str().unwrap()]);
    let steps = [
        await_text("Yours truly"),
        replace_text("Monday at ten.\nThis paragraph is out of date.", "Friday at ten."),
        replace_text("end of May.", "end of June.\nThank you."),
        select_text("120 euros"),
        press_keys("ctrl+b"),
        press_keys("ctrl+s"),
        choose_menu(&["File", "Export As", "Export Directly as PDF"]),
        press_keys("Return"),
    ];
    let model = Model::script(steps.into_iter().chain([say("Done.")]));
    let options = ["--mode", "computer", "--approvals", "autonomous"];
    let ended = Ploy::on(&desktop)
        .run(&model, "revise the letter, and export it", &options)
        .finish_answering("allow");
    assert!(ended.outcomes().iter().all(|outcome| *outcome == "done"));
    assert!(ended.told().last().unwrap().contains("letter.pdf\" was written"));
    assert!(
        ["Friday", "Thank you.", ">120 euros<"]
            .iter()
            .all(|it| desktop.read("papers/letter.fodt").contains(it))
    );
    let chars: usize = ended.told().iter().map(|it| it.chars().count()).sum();
    [(ended.told().len(), 10.0, "calls"), (chars, 12_000.0, "characters")]
        .map(|(count, most, unit)| {
            Row::new("revise, format and export a letter in Writer", Figure::Amount(count as f64, unit))
                .target(Target::AtMost(Figure::Amount(most, unit)))
        })
        .into()
}
