use super::*;
use crate::system::Trees;

fn find(rig: &Rig, words: &str) -> Observation {
    rig.desktop.look(&Look { find: Some(words.into()), ..Rig::editor() }, &rig.stop).unwrap()
}

/// The numbers of the files that are listed, in order.
fn files(seen: &Observation) -> Vec<usize> {
    let number = |it: &Element| it.label.strip_prefix("File ")?.strip_suffix(".txt")?.parse().ok();
    seen.elements.iter().filter_map(number).collect()
}

#[test]
fn a_long_list_is_read_from_where_it_shows_and_what_lies_before_comes_last() {
    let (rig, (bar, _)) = Rig::with(|world, window| world.file_list(window, 210));
    rig.mac.set_number(&bar, "AXValue", 0.5).unwrap();
    let seen = rig.look();
    assert_eq!((files(&seen), seen.truncated), ((101..=210).chain(1..=100).collect(), false));
    let place = |label| seen.elements.iter().position(|it| it.label == label).unwrap();
    assert!((place("File 110.txt")..place("File 111.txt")).contains(&place("Close the window")));
}

#[test]
fn a_found_row_stays_until_the_next_search_and_can_be_clicked() {
    let (rig, _) = Rig::with(|world, window| world.file_list(window, 3_000));
    let seen = rig.look();
    let near = files(&seen);
    assert!(seen.truncated && near.len() > 220 && !near.contains(&2_900), "{near:?}");
    assert_eq!(files(&find(&rig, "FÍLE 2900")), [&near[..], &[2_900]].concat());
    assert_eq!(files(&rig.look()).last(), Some(&2_900));
    assert_eq!(files(&find(&rig, "no such file")), near);
    assert_eq!(files(&find(&rig, "file 2"))[near.len()..], (2_000..2_050).collect::<Vec<_>>());

    find(&rig, "file 1500");
    assert_eq!(rig.click("File 1500.txt"), Performed::Sent);
    assert!(rig.element("File 1500.txt").bounds.unwrap().contains(rig.mac.world().clicks()[0]));
}

#[test]
fn a_search_reaches_past_the_first_thousand_of_a_page_and_reads_no_secret() {
    let (rig, secrets) = Rig::with(|world, window| {
        let page = world.add(window, "AXWebArea", "Shop");
        (0..1_100).for_each(|_| _ = world.add(page, "AXGroup", ""));
        world.add_showing(page, "AXStaticText", "Order 4111");
        ["AXTextField", "AXTextField:AXSecureTextField"].map(|role| world.add_showing(page, role, "4111"))
    });
    let has_order = |seen: Observation| seen.elements.iter().any(|it| it.label == "Order 4111");
    assert!(!has_order(rig.look()) && has_order(find(&rig, "4111")));
    assert!(secrets.iter().all(|&secret| !rig.mac.world().asked.contains(&(secret, "AXValue".into()))));
}
