//! Hovering, scrolling, validation and frames, on both engines.

use ploy_runtime::action::Direction;
use ploy_runtime::web::reading::{Part, render};
use ploy_runtime::web::{Page, PageAction};
use ploy_testkit::web::Site;

use super::browser::Visitor;

fn lists(page: &Page, label: &str) -> bool {
    page.elements.iter().any(|element| element.label == label)
}

#[test]
fn what_shows_under_the_pointer_is_listed_after_a_hover_and_can_be_pressed() {
    let site = Site::start(2);
    let rows = r#"<style>.menu ul { display: none } .menu > li:hover > ul { display: block }
        tr button { visibility: hidden } @media screen { tr:hover button { visibility: visible } }</style>
        <ul class=menu><li><a href=/shop>Shop</a><ul><li><a href=/tea>Tea</a></ul></ul>
        <table><tr><td>Milk<td><button onclick="out.append('Pinned milk')">Pin</button>
        <tr><td>Eggs<td><button onclick="out.append('Pinned eggs')">Pin</button></table>
        <div id=help>Help <b hidden>Call us</b></div><p id=out></p>
        <script>help.onmouseenter = help.onmouseleave = event => help.lastChild.hidden = event.type == "mouseleave"</script>"#;
    let plain = site.page("/rows", rows);
    let framed = site
        .page("/", "<h1>Framed</h1><iframe src=/rows width=600 height=400 style='margin: 70px'></iframe>");
    for mut visitor in Visitor::each() {
        for url in [&plain, &framed] {
            let page = visitor.opens(url);
            let hovers = page.elements.iter().filter(|it| page.remarks_on(it).is_some_and(|it| it.hovers));
            assert_eq!(
                hovers.map(|it| it.label.as_str()).collect::<Vec<_>>(),
                ["Shop", "Milk", "Eggs", "Help"]
            );
            assert!(!lists(&page, "Tea") && !lists(&page, "Pin"));
            assert!(lists(&visitor.does(PageAction::Hover(visitor.find("Shop"))), "Tea"));
            assert!(visitor.does(PageAction::Hover(visitor.find("Help"))).text.contains("Call us"));
            let page = visitor.does(PageAction::Hover(visitor.find("Eggs")));
            assert!(!lists(&page, "Tea") && !page.text.contains("Call us"), "{page:#?}");
            assert!(visitor.clicks("Pin").text.contains("Pinned eggs"));
        }
    }
}

#[test]
fn the_pane_that_is_named_or_has_the_focus_scrolls_and_an_end_is_told() {
    let site = Site::start(2);
    let pane = |name: &str, inside: &str| {
        format!(
            "<div aria-label={name} style='height: 200px; overflow: auto' onscroll='out.textContent = ariaLabel'>
            {inside}<p style='height: 300px'>Long</div>"
        )
    };
    let panes = [pane("Folders", ""), pane("Messages", "<input aria-label=Filter>")].concat();
    let url = site.page("/", &format!("<p id=out>None</p>{panes}<p style='height: 3000px'>Page"));
    for mut visitor in Visitor::each() {
        visitor.opens(&url);
        let down = PageAction::ScrollAt { target: visitor.find("Folders"), direction: Direction::Down };
        let page = visitor.does(down.clone());
        assert!(page.text.starts_with("Folders") && !page.is_unmoved, "{page:#?}");
        assert!(visitor.does(down).is_unmoved);
        visitor.clicks("Filter");
        assert!(visitor.does(PageAction::Scroll(Direction::Down)).text.starts_with("Messages"));
        assert!(visitor.does(PageAction::Scroll(Direction::Left)).is_unmoved);
    }
}

#[test]
fn a_field_s_limits_and_the_page_s_complaint_are_listed() {
    let site = Site::start(2);
    let url = site.page(
        "/",
        r#"<form><label>Guests <input type=number min=1 max=12 required></label>
        <label>Code <input aria-invalid=true aria-describedby=why></label><p id=why>That code has expired</p><button>Next</button></form>"#,
    );
    for mut visitor in Visitor::each() {
        let listed = render(&visitor.opens(&url), &Part::default());
        assert!(listed.contains("\"Guests\" = \"\" (required, min 1, max 12)\n"), "{listed}");
        assert!(listed.contains("(invalid: \"That code has expired\")"), "{listed}");
        visitor.does(visitor.fill("Guests", "15", false));
        let page = visitor.clicks("Next");
        let remarks = page.remarks_on(&visitor.find("Guests")).unwrap();
        assert!(remarks.was_refused && remarks.problem.contains("12"), "{remarks:?}");
    }
}

#[test]
fn frames_with_no_address_work_in_their_place_and_show_no_password() {
    let site = Site::start(2);
    let url = site.page(
        "/",
        r#"<button>Before</button><iframe id=outer width=500 height=400></iframe><button>After</button><p id=out></p><script>
        outer.contentDocument.body.innerHTML = "<input aria-label=Name><input type=password aria-label=Key value=HIDDEN><iframe></iframe>";
        const inner = outer.contentDocument.querySelector("iframe").contentDocument;
        inner.body.innerHTML = "<button>Greet</button>";
        inner.body.firstChild.onclick = () => out.textContent = "Hello, " + outer.contentDocument.body.firstChild.value;
        </script>"#,
    );
    for mut visitor in Visitor::each() {
        let page = visitor.opens(&url);
        let labels: Vec<_> = page.elements.iter().map(|it| it.label.as_str()).collect();
        assert_eq!(labels, ["Before", "Name", "Key", "Greet", "After"]);
        assert!(page.frames.is_empty() && !format!("{page:?}").contains("HIDDEN"), "{page:#?}");
        assert_eq!(page.address_at(visitor.find("Greet").handle), url);
        assert_eq!(visitor.does(visitor.fill("Name", "Ana", false)).typed.as_deref(), Some("Ana"));
        assert!(visitor.clicks("Greet").text.contains("Hello, Ana"));
    }
}
