use proptest::prelude::*;

use super::*;
use crate::screen::WindowKind;

fn control(role: Role, name: &str) -> Node {
    Node { kind: Kind::Control(role), name: name.to_owned(), ..Node::default() }
}

fn holding(kind: Kind, children: Vec<Node>) -> Node {
    Node { kind, children, ..Node::default() }
}

fn at(x: i32, y: i32, node: Node) -> Node {
    Node { bounds: Some(Rect { x, y, width: 80, height: 20 }), ..node }
}

fn focused(node: Node) -> Node {
    Node { flags: Flags::FOCUSED, ..node }
}

fn filled(text: &str, node: Node) -> Node {
    Node { value: Some(Excerpt::whole(text)), ..node }
}

fn list(children: Vec<Node>) -> Vec<Element> {
    describe(&[holding(Kind::Group, children)], Lang::Pt).elements
}

fn labels(elements: &[Element]) -> Vec<&str> {
    elements.iter().map(|element| element.label.as_str()).collect()
}

#[test]
fn menus_and_dialogs_come_first_and_the_window_buttons_last() {
    let elements = list(vec![
        holding(Kind::WindowButton(WindowButton::Close), vec![]),
        control(Role::Button, "New"),
        holding(Kind::Dialog, vec![control(Role::Button, "OK")]),
        holding(Kind::Popup, vec![control(Role::MenuItem, "Copy")]),
    ]);
    assert_eq!(labels(&elements), ["Copy", "OK", "New", "Fechar a janela"]);
    let flags: Vec<Flags> = elements.iter().map(|element| element.flags).collect();
    assert_eq!(flags, [Flags::IN_POPUP, Flags::IN_DIALOG, Flags::empty(), Flags::WINDOW_BUTTON]);
}

#[test]
fn invisible_marks_leave_labels_and_values() {
    let elements = list(vec![filled("a\u{202e}b\nc", control(Role::Field, "\u{200e}Na\u{ad}me  \n"))]);
    assert_eq!((elements[0].label.as_str(), elements[0].text()), ("Name", "ab\nc"));
}

#[test]
fn an_unnamed_field_takes_the_label_beside_or_above_it() {
    let elements = list(vec![
        at(100, 30, control(Role::Field, "")),
        at(100, 0, control(Role::Field, "")),
        at(0, 0, control(Role::Text, "Name:")),
        at(0, 30, control(Role::Text, "City:")),
        at(0, 200, control(Role::Text, "Notes")),
        at(0, 225, control(Role::Textarea, "")),
        at(500, 500, Node { hint: "Search…".to_owned(), ..control(Role::Field, "") }),
    ]);
    assert_eq!(labels(&elements), ["City", "Name", "Name:", "City:", "Notes", "Notes", "Search…"]);
}

#[test]
fn a_label_names_only_the_input_next_to_it() {
    let elements = list(vec![
        at(0, 0, control(Role::Text, "Size")),
        at(90, 0, control(Role::Select, "")),
        at(180, 0, control(Role::Select, "")),
    ]);
    assert_eq!(labels(&elements), ["Size", "Size", ""]);
}

#[test]
fn a_button_is_named_by_its_text_or_a_tooltip_and_listed_once() {
    let with_text = Node { children: vec![control(Role::Text, "Undo")], ..control(Role::Button, "") };
    let wrapped = Node { hint: "Styles".to_owned(), ..holding(Kind::Group, vec![control(Role::Button, "")]) };
    assert_eq!(labels(&list(vec![with_text, wrapped])), ["Undo", "Styles"]);
}

#[test]
fn the_runs_of_a_paragraph_read_as_one_text() {
    let runs = ["Some ", "bo", "ld", " ", "and"].map(|run| control(Role::Text, run));
    let paragraph = [&runs[..], &[control(Role::Link, "more"), control(Role::Text, ".")]].concat();
    assert_eq!(labels(&list(vec![holding(Kind::Paragraph, paragraph)])), ["Some bold and", "more", "."]);
}

#[test]
fn secret_fields_have_no_value() {
    let card = Node { identifiers: "cc-number".to_owned(), ..control(Role::Field, "Number") };
    let fields = [
        control(Role::Password, "Key"),
        control(Role::Field, "Palavra-passe"),
        card,
        control(Role::Field, "Código de segurança"),
        control(Role::Field, "Password hint"),
    ];
    let elements = list(fields.map(|field| filled("1234", field)).to_vec());
    let seen: Vec<_> =
        elements.iter().map(|field| (field.role, field.is(Flags::PAYMENT), field.text())).collect();
    let (password, payment) = ((Role::Password, false, ""), (Role::Field, true, ""));
    assert_eq!(seen, [password, password, payment, payment, (Role::Field, false, "1234")]);
    assert_eq!(elements[0].value, None);
}

#[test]
fn secret_fields_are_known_in_other_languages_and_a_card_by_its_number() {
    let labels = [
        "Contraseña",
        "Mot de passe",
        "Passwort",
        "Kartenprüfnummer",
        "Numéro de carte",
        "Numero della carta",
    ];
    let fields = labels.map(|label| filled("1234", control(Role::Field, label)));
    assert!(list(fields.to_vec()).iter().all(|field| field.value.is_none()));
    let numbers =
        ["4111 1111 1111 1111", "4111 1111 1111 1112"].map(|it| filled(it, control(Role::Field, "No.")));
    let page = list(vec![holding(Kind::Control(Role::Page), numbers.to_vec())]);
    assert_eq!(
        (page[1].is(Flags::PAYMENT), page[1].text(), page[2].text()),
        (true, "", "4111 1111 1111 1112")
    );
}

#[test]
fn a_field_of_dots_is_a_password_and_tells_no_length() {
    let field = |text| Node { selected: 3, ..focused(filled(text, control(Role::Field, "Key"))) };
    let seen = ["●", "••••", "•", "a●"].map(|text| list(vec![field(text)]).remove(0));
    assert_eq!(seen.each_ref().map(|it| it.role), [Role::Password, Role::Password, Role::Field, Role::Field]);
    assert_eq!((seen[0].selected, &seen[0].value, seen[2].selected), (0, &None, 3));
}

#[test]
fn fields_have_their_documents_address_and_the_developer_tools_are_marked() {
    let page = |document: &str, language: &str, mut children: Vec<Node>| {
        children.insert(0, control(Role::Field, "Text"));
        Node { document: document.into(), language: language.into(), children, ..control(Role::Page, "") }
    };
    let frames = vec![page("https://b.example/f", "fr", vec![]), page("about:srcdoc", "", vec![])];
    let tools = page("devtools://devtools/app.html", "en", vec![page("https://c.example/", "", vec![])]);
    let described = describe(&[tools, page("https://a.example/?q=1", "de", frames)], Lang::En);
    let fields = described.elements.iter().filter(|it| it.role == Role::Field);
    let seen: Vec<_> = fields.map(|it| (it.url.as_deref().unwrap(), it.is(Flags::IN_DEVTOOLS))).collect();
    let expected = [
        ("devtools://devtools/app.html", true),
        ("https://c.example/", true),
        ("https://a.example/", false),
        ("https://b.example/f", false),
        ("https://a.example/", false),
    ];
    assert_eq!((seen, described.language.as_deref()), (expected.to_vec(), Some("de")));
}

#[test]
fn only_a_control_with_no_words_has_clues() {
    let marked = |identifiers: &str, node| Node { identifiers: identifiers.into(), ..node };
    let icon = marked(icon_name("https://a.example/i/bin.svg?v=2"), control(Role::Image, ""));
    let buttons = vec![
        Node { children: vec![icon], ..marked("_NS:9 btn btn", control(Role::Button, "")) },
        marked("send", control(Role::Button, "➤")),
        marked("ok", control(Role::Button, "Save")),
    ];
    assert_eq!(
        list(buttons).iter().map(|it| it.clues.as_str()).collect::<Vec<_>>(),
        ["bin.svg btn", "send", ""]
    );
}

#[test]
fn repeated_labels_are_told_apart_by_their_row() {
    let row = |name| holding(Kind::Group, vec![control(Role::Text, name), control(Role::Button, "Apagar")]);
    let nested = list(vec![row("Ana"), row("Rui")]);
    let flat = list(vec![
        at(100, 0, control(Role::Button, "Apagar")),
        at(100, 30, control(Role::Button, "Apagar")),
        at(0, 30, control(Role::Text, "Rui")),
        at(0, 0, control(Role::Text, "Ana")),
    ]);
    let groups =
        |elements: &[Element]| elements.iter().map(|element| element.group.clone()).collect::<Vec<_>>();
    assert_eq!(groups(&nested), ["", "Ana", "", "Rui"]);
    assert_eq!(groups(&flat), ["Ana", "Rui", "", ""]);
}

#[test]
fn twins_in_sections_that_repeat_are_told_apart_by_the_sections_title() {
    let section = |title| {
        let body = holding(Kind::Group, vec![control(Role::Radio, "Up"), control(Role::Text, "Column")]);
        holding(Kind::Group, vec![control(Role::Text, title), body])
    };
    let elements = list(vec![section("Key 1"), section("Key 2")]);
    assert_eq!([&elements[1].group, &elements[4].group], ["Key 1 Column", "Key 2 Column"]);
}

#[test]
fn a_toolbars_controls_are_marked_and_described_but_not_the_menu_that_one_opens() {
    let menu = holding(Kind::Popup, vec![control(Role::MenuItem, "Sheet")]);
    let button = Node { hint: "Make a file".into(), children: vec![menu], ..control(Role::Button, "New") };
    let elements = list(vec![Node { flags: Flags::IN_TOOLBAR, ..holding(Kind::Group, vec![button]) }]);
    let seen: Vec<_> = elements.iter().map(|it| (it.flags, it.description.as_str())).collect();
    assert_eq!(seen, [(Flags::IN_POPUP, ""), (Flags::IN_TOOLBAR, "Make a file")]);
}

#[test]
fn what_a_page_holds_is_in_the_page() {
    let page =
        Node { children: vec![focused(control(Role::Field, "To"))], ..focused(control(Role::Page, "Mail")) };
    let flags: Vec<Flags> = list(vec![page]).iter().map(|element| element.flags).collect();
    assert_eq!(flags, [Flags::empty(), Flags::IN_PAGE | Flags::FOCUSED]);
}

#[test]
fn the_focus_is_kept_when_the_list_is_cut() {
    let mut rows: Vec<Node> =
        (0..MAX_ELEMENTS + 9).map(|row| control(Role::Item, &row.to_string())).collect();
    rows.push(focused(control(Role::Field, "Last")));
    let described = describe(&rows, Lang::En);
    assert!(described.truncated);
    assert_eq!(described.elements.len(), MAX_ELEMENTS);
    assert_eq!(described.elements[MAX_ELEMENTS - 1].label, "Last");
}

#[test]
fn file_dialogs_are_known_by_their_files_and_buttons() {
    let kind = |children| window_kind("", &list(vec![holding(Kind::Dialog, children)]), false);
    let (file, name) = (control(Role::Cell, "a.txt"), control(Role::Field, "Name"));
    assert_eq!(kind(vec![file.clone(), name, control(Role::Button, "Guardar")]), WindowKind::SaveFile);
    assert_eq!(kind(vec![file, control(Role::Button, "Open")]), WindowKind::OpenFile);
    assert_eq!(
        kind(vec![control(Role::Text, "Save changes?"), control(Role::Button, "Save")]),
        WindowKind::Dialog
    );
}

fn any_tree() -> impl Strategy<Value = Node> {
    use Role::*;
    let controls = [Text, Button, Field, Password, Cell, Page].map(Kind::Control);
    let kinds = [&controls[..], &[Kind::Group, Kind::Paragraph, Kind::Dialog]].concat();
    let bounds =
        any::<Option<[i32; 4]>>().prop_map(|at| at.map(|[x, y, width, height]| Rect { x, y, width, height }));
    let leaf = (prop::sample::select(kinds), "[ab\u{200b} ]{0,2}", any::<bool>(), bounds).prop_map(
        |(kind, name, focus, bounds)| {
            let flags = if focus { Flags::FOCUSED } else { Flags::empty() };
            filled("value", Node { kind, name, flags, bounds, ..Node::default() })
        },
    );
    leaf.clone().prop_recursive(4, 40, 5, move |inner| {
        (leaf.clone(), prop::collection::vec(inner, 0..5))
            .prop_map(|(node, children)| Node { children, ..node })
    })
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn any_tree_gives_one_focus_at_most_and_no_password(tree in any_tree()) {
        let elements = list(vec![tree]);
        prop_assert!(elements.iter().filter(|element| element.is(Flags::FOCUSED)).count() <= 1);
        prop_assert!(elements.iter().all(|element| element.role != Role::Password || element.value.is_none()));
        prop_assert!(elements.iter().all(|element| !element.label.contains(is_invisible)));
        prop_assert!(elements.is_sorted_by_key(|element| !element.is(Flags::IN_DIALOG)));
    }
}
