//! Controls that have only an icon.

use super::*;

#[test]
fn the_model_is_shown_an_icon_s_name_and_its_row() {
    let web = Web::start();
    let row = |name| {
        format!("<li>{name} <button><i class=fa-pencil></i></button><button><i class=fa-trash></i></button>")
    };
    let home = web.named.page("/", &format!("<ul>{}{}</ul>", row("Milk"), row("Tea")));
    let ended = web.run([open(&home), call("read_page", json!({ "find": "trash" }))]);
    assert_holds(ended.told()[0], &[r#"[1] button "" (marked "pencil", in "Milk")"#], &[]);
    assert_holds(ended.told()[1], &[r#"[4] button "" (marked "trash", in "Tea")"#], &["pencil"]);
}
