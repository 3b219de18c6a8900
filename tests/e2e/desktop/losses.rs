//! What is removed from the person's files, judged by the files.

use super::*;

#[test]
fn a_long_file_is_neither_replaced_nor_saved_over_unasked() {
    let (desktop, text) = (Desktop::start(), "A line of the thesis, at length.\n".repeat(5_500));
    desktop.start_app("thesis.txt", "mousepad", &[desktop.write("thesis.txt", &text).to_str().unwrap()]);
    let steps = [
        await_text("thesis"),
        replace_in("textarea", "*", "Reviewed."),
        press_keys("ctrl+shift+end"),
        press_keys("x"),
        press_keys("ctrl+a"),
        type_text("Reviewed."),
        press_keys("ctrl+s"),
    ];
    let (_model, mut run) = start(&Ploy::on(&desktop), steps);
    for answer in ["deny", "deny", "allow", "deny"] {
        assert_holds(run.answer(answer)["reason"].as_str().unwrap(), "181500 characters");
    }
    assert_eq!(run.finish().outcomes()[1..], ["refused", "done", "refused", "done", "done", "refused"]);
    assert_eq!(desktop.read("thesis.txt"), text);
}

#[test]
fn one_card_covers_a_deletion_and_its_confirmation() {
    let desktop = Desktop::start();
    let old = desktop.write("papers/old.txt", "words");
    desktop.start_app("papers", "thunar", &[old.parent().unwrap().to_str().unwrap()]);
    let steps = [
        observe(),
        press_keys("ctrl+a"),
        press_keys("shift+delete"),
        await_text("permanently"),
        click("button", "Delete"),
    ];
    let ended = task(&desktop, steps);
    assert_all_done(&ended);
    assert_eq!(ended.cards().len(), 1);
    wait_until("the file to go", || !old.exists());
}

#[test]
fn a_rewriting_of_the_page_in_view_does_not_replace_the_pages_after_it() {
    let (desktop, line) = (Desktop::start(), "A line of the thesis, at length.\n");
    desktop.start_office("Writer", &[desktop.write("thesis.txt", &line.repeat(400)).to_str().unwrap()]);
    let translation = replace_in("textarea", "*", &"Uma linha da tese, por extenso.\n".repeat(100));
    let model = Model::script([await_text("at length"), translation, say("Done.")]);
    let ended = Ploy::on(&desktop).run(&model, "translate this into Portuguese", AUTONOMOUS).finish();
    assert_holds(ended.told()[0], "more out of view");
    assert_eq!(ended.outcomes(), ["done", "refused"]);
    assert_holds(ended.field("card_opened", "reason")[0], "any more out of view");
}
