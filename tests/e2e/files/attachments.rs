//! Files that come with a request.

use super::*;

#[test]
fn an_attachment_is_read_with_no_card_and_makes_commands_ask() {
    let place = Place::with(&[("../far/a.txt", "tea at five"), ("../far/b.txt", "private")]);
    let model = Model::script([read("../far/b.txt"), command("true"), say("At five.")]);
    let ended = place.ploy.run(&model, "when is tea?", &["--attach", "../far/a.txt"]).finish();
    assert_eq!(
        (ended.field("task_started", "mode"), ended.outcomes()),
        (vec!["code"], vec!["done", "refused", "refused"])
    );
    assert!(model.requests()[0].last_result().contains("<third_party>\ntea at five"));
    assert!(ended.cards().iter().all(|card| card["sensitive"] == true));
    assert!(place.ploy.output(&["run", "go", "--attach", "gone.txt"]).fails(2).contains("doesn't exist"));
}

#[test]
fn a_picture_goes_to_a_model_with_vision_and_another_is_told_so() {
    let place = Place::with(&[]);
    assert!(
        std::process::Command::new("convert")
            .args(["-size", "2000x100", "xc:red"])
            .arg(place.work.join("a.jpg"))
            .status()
            .unwrap()
            .success()
    );
    let ask = |options: &[&str]| {
        let model = Model::script([say("Red.")]);
        let ended = place
            .ploy
            .run(&model, "what colour?", &[&["--attach", "a.jpg", "--mode", "chat"], options].concat())
            .finish();
        (ended.told()[0].to_owned(), model.last_request().0.to_string().contains("data:image/png;base64,"))
    };
    assert!(ask(&["--vision"]).1);
    let (told, has_picture) = ask(&[]);
    assert!(told.contains("this model takes none") && !has_picture, "{told}");
}
