//! What both engines list of an app that is built from plain elements.

use ploy_runtime::web::Page;
use ploy_runtime::web::reading::{Part, render};
use ploy_testkit::web::Site;

use super::browser::Visitor;

/// Its elements' lines, without their numbers.
fn listed(page: &Page) -> Vec<String> {
    let reading = render(page, &Part::default());
    reading.lines().filter_map(|line| Some(line.strip_prefix('[')?.split_once("] ")?.1.to_owned())).collect()
}

#[test]
fn a_row_is_listed_once_with_its_icons() {
    let site = Site::start(2);
    let row = |from: &str, star: &str| {
        format!(
            "<div class=mail><i class=avatar></i><b>{from}</b> <span>Hello</span><i class='{star}'></i><i title=Snooze></i></div>"
        )
    };
    let rows = [row("Ana", "star"), row("Rui", "star on"), row("Eva", "star")].concat();
    let app = |style: &str| {
        format!(
            "<style>i {{ display: inline-block; width: 16px; height: 16px }} {style}</style><div id=list>{rows}</div>
            <script>list.onclick = ({{target}}) => target.matches('.star') && target.classList.toggle('on')</script>"
        )
    };
    let pages = [site.page("/pointer", &app(".mail { cursor: pointer }")), site.page("/bare", &app(""))];
    for mut visitor in Visitor::each() {
        for url in &pages {
            let page = visitor.opens(url);
            let lines = listed(&page);
            let first = [
                r#"button "Ana Hello""#,
                r#"button "" (marked "star", in "Ana Hello")"#,
                r#"button "Snooze" (in "Ana Hello")"#,
            ];
            assert_eq!((lines.len(), &lines[..3]), (9, &first.map(String::from)[..]), "{lines:#?}");
            assert!(lines[4].contains("selected") && lines[4].contains("Rui"), "{lines:#?}");
            let lines = listed(&visitor.does(ploy_runtime::web::PageAction::Click(page.elements[7].clone())));
            assert!(lines[7].contains("selected") && !lines[1].contains("selected"), "{lines:#?}");
        }
    }
}

#[test]
fn a_drawn_switch_has_its_row_s_words_and_its_state() {
    let site = Site::start(2);
    let url = site.page(
        "/",
        r#"<style>.row { display: flex; gap: 9px } .toggle, .switch { display: block; width: 40px; height: 20px; cursor: pointer }
        .knob { width: 16px; height: 16px } .right .knob { margin-left: 22px } input { opacity: 0; width: 0 }</style>
        <div class=row><div><h4>Weekly digest</h4><p>Every Monday</p></div><div class="toggle is-on" onclick="classList.toggle('is-on')"></div></div>
        <div class=row><span>Sounds</span><div class=switch onclick="classList.toggle('right')"><div class=knob></div></div></div>
        <div class=row><span>Dark mode</span><label class=switch><input type=checkbox name=dm checked><span class=slider></span></label></div>
        <div class=row><span>Beta</span><button role=switch aria-checked=false></button></div>
        <div class=row><span>Badges</span><div><input type=checkbox role=switch><!--none--><span class=switch></span></div></div>
        <div class="menu-toggle toggle"></div>"#,
    );
    for mut visitor in Visitor::each() {
        let expected = [
            r#"checkbox "Weekly digest" (checked)"#,
            r#"checkbox "Sounds""#,
            r#"checkbox "Dark mode" (checked)"#,
            r#"checkbox "Beta""#,
            r#"checkbox "Badges""#,
            r#"button "" (marked "menu toggle, toggle")"#,
        ];
        assert_eq!(listed(&visitor.opens(&url)), expected);
        visitor.clicks("Weekly digest");
        assert_eq!(
            listed(&visitor.clicks("Sounds"))[..2],
            [r#"checkbox "Weekly digest""#, r#"checkbox "Sounds" (checked)"#]
        );
    }
}

#[test]
fn a_drawn_drop_down_lists_its_options_and_a_toast_that_has_gone_is_told() {
    let site = Site::start(2);
    let url = site.page(
        "/",
        r#"<div><span>Frequency</span><div class=dropdown style="cursor: pointer"><div id=chosen>Weekly</div>
        <div id=menu hidden><div class=option>Daily</div><div class=option>Never</div></div></div></div><script>
        document.addEventListener("click", ({target}) => {
            menu.hidden = !menu.hidden;
            if (!target.matches(".option")) return;
            chosen.textContent = target.textContent;
            const toast = document.body.appendChild(Object.assign(document.createElement("div"), {className: "toast", textContent: "Saved"}));
            setTimeout(() => toast.remove(), 1900);
        })</script>"#,
    );
    for mut visitor in Visitor::each() {
        assert_eq!(listed(&visitor.opens(&url)), [r#"button "Weekly" (marked "drop-down, Frequency")"#]);
        assert_eq!(listed(&visitor.clicks("Weekly"))[1..], [r#"button "Daily""#, r#"button "Never""#]);
        let page = visitor.clicks("Never");
        assert_eq!(
            (page.elements[0].label.as_str(), &page.notices[..]),
            ("Never", &["Saved".to_owned()][..])
        );
    }
}

#[test]
fn drawn_tabs_a_tree_s_boxes_and_a_grid_s_rows_are_each_listed_once() {
    let site = Site::start(2);
    let url = site.page(
        "/",
        r#"<style>.tabs { display: flex; gap: 9px } .tabs div, td { cursor: pointer } i { display: inline-block; width: 16px; height: 16px }</style>
        <div class=tabs><div class="entry active">Plants</div><div class=entry>Tools</div></div>
        <div role=treeitem aria-selected=true><i class=checkbox></i>Roses</div><div role=treeitem aria-selected=false><i class=checkbox></i>Ferns</div>
        <div><table><tr><th>Bed<th>Rows</table></div>
        <div><table><tr id=north><td>North<td>4<tr><td><input value=South><td><input value=2></table></div>
        <script>north.addEventListener("click", () => {})</script>"#,
    );
    for mut visitor in Visitor::each() {
        let lines = listed(&visitor.opens(&url));
        let starts = [
            r#"tab "Plants" (selected)"#,
            r#"tab "Tools""#,
            r#"checkbox "Roses" (checked"#,
            r#"checkbox "Ferns""#,
            r#"button "North 4""#,
            r#"field "Bed" = "South""#,
            r#"field "Rows" = "2""#,
        ];
        assert_eq!(lines.len(), starts.len(), "{lines:#?}");
        assert!(lines.iter().zip(starts).all(|(line, start)| line.starts_with(start)), "{lines:#?}");
        assert!(!lines[3].contains("checked"), "{lines:#?}");
    }
}

#[test]
fn a_data_grid_s_rows_and_headings_are_listed_and_its_column_edges_are_not() {
    let site = Site::start(2);
    let url = site.page(
        "/",
        r#"<div id=files class=data-grid><div><div><table><tr><td class=head>Name<span class=column-resize-handle style="padding: 3px"></span><td class=head>Size
        <tr><td>plan.txt<td>4<tr><td>map.png<td>90</table></div></div></div>
        <table><tr><th>Day<th>Opens<tr><td>Monday<td>9</table>
        <script>for (const it of [files, document.querySelector("span")]) it.addEventListener("click", () => {})</script>"#,
    );
    for mut visitor in Visitor::each() {
        let lines = listed(&visitor.opens(&url));
        let (heading, row) =
            (|it| format!("button {it:?} (marked \"heading\")"), |it| format!("button {it:?}"));
        assert_eq!(lines, [heading("Name"), heading("Size"), row("plan.txt 4"), row("map.png 90")]);
    }
}

#[test]
fn a_hidden_select_is_listed_as_what_is_drawn_for_it_and_a_closed_panel_s_button_as_collapsed() {
    let site = Site::start(2);
    let url = site.page(
        "/",
        r#"<select style="position: absolute; width: 1px; padding: 0; border: 0; clip: rect(0, 0, 0, 0)"><option>Tea<option>Milk</select>
        <div><div>Tea<input role=combobox aria-label=Drink style="position: absolute; opacity: 0"></div></div>
        <input role=combobox readonly aria-label=Cup value=Small>
        <button aria-controls=basket>Basket</button><div id=basket hidden>Empty</div>
        <span style="cursor: pointer" aria-label="May 12, 2027">12</span>"#,
    );
    for mut visitor in Visitor::each() {
        let page = visitor.opens(&url);
        let (lines, starts) = (
            listed(&page),
            [
                r#"button "Tea" (marked "drop-down, Drink")"#,
                r#"button "Small" ("#,
                r#"button "Basket" (collapsed)"#,
                r#"button "May 12, 2027""#,
            ],
        );
        assert!(
            lines.len() == starts.len()
                && lines.iter().zip(starts).all(|(line, start)| line.starts_with(start)),
            "{lines:#?}"
        );
        assert!(lines[0].contains(r#""Milk""#) && lines[1].contains("drop-down, Cup"), "{lines:#?}");
    }
}

#[test]
fn a_secret_field_that_calls_itself_a_drop_down_keeps_its_value() {
    let site = Site::start(2);
    let url = site.page(
        "/",
        "<input role=combobox readonly type=password aria-label=Key value=hunter2hunter2>\
         <input role=combobox readonly autocomplete=cc-number aria-label=Card value=5550123412341234>",
    );
    for mut visitor in Visitor::each() {
        let page = visitor.opens(&url);
        let labels: Vec<_> = page.elements.iter().map(|it| (it.label.as_str(), it.value.is_some())).collect();
        assert_eq!(labels, [("Key", false), ("Card", false)]);
    }
}
