use ploy_runtime::screen::Excerpt;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::canvas::union;
use super::*;

const PAPER: Colour = [250, 250, 250];

fn rect(x: i32, y: i32, width: i32, height: i32) -> Rect {
    Rect { x, y, width, height }
}

fn element(role: Role, bounds: Rect) -> Element {
    Element { role, bounds: Some(bounds), ..Element::default() }
}

fn paper(width: u32, height: u32) -> Pixels {
    Pixels { width, height, rgb: PAPER.repeat((width * height) as usize) }
}

/// The picture as a PNG reader sees it.
fn marked(pixels: Pixels, area: Rect, elements: &[Element]) -> Pixels {
    let (png, frame) = mark(pixels, area, elements).unwrap();
    let mut reader = png::Decoder::new(std::io::Cursor::new(png)).read_info().unwrap();
    let mut rgb = vec![0; reader.output_buffer_size().unwrap()];
    let info = reader.next_frame(&mut rgb).unwrap();
    assert_eq!(frame, PictureFrame { area, width: info.width, height: info.height });
    Pixels { width: info.width, height: info.height, rgb }
}

/// The box around every pixel that was drawn on.
fn drawn(pixels: &Pixels) -> Option<Rect> {
    let changed = pixels.rgb.as_chunks().0.iter().zip(0..).filter(|(pixel, _)| **pixel != PAPER);
    changed.map(|(_, at)| rect(at % pixels.width as i32, at / pixels.width as i32, 1, 1)).reduce(union)
}

#[test]
fn an_element_is_marked_where_it_is_at_any_resolution() {
    let (area, button) = (rect(500, 300, 200, 20), [element(Role::Button, rect(640, 302, 50, 16))]);
    assert_eq!(drawn(&marked(paper(200, 20), area, &button)), Some(rect(140, 2, 50, 16)));
    assert_eq!(drawn(&marked(paper(400, 40), area, &button)), Some(rect(280, 4, 100, 32)));
    let shrunk = marked(paper(2880, 288), area, &button);
    assert_eq!((shrunk.width, shrunk.height), (1440, 144));
    assert_eq!(drawn(&shrunk), Some(rect(1008, 14, 360, 116)));
}

#[test]
fn the_number_is_the_elements_place_in_the_list() {
    let area = rect(0, 0, 60, 20);
    let mut elements = vec![Element::default(); 6];
    elements.push(element(Role::Button, area));
    let picture = marked(paper(60, 20), area, &elements);
    let ink = |y: usize| -> String {
        let row = &picture.rgb.as_chunks::<3>().0[y * 60..][2..9];
        row.iter().map(|pixel| if *pixel == [255; 3] { '#' } else { ' ' }).collect()
    };
    assert_eq!([ink(2), ink(3), ink(12)], ["#######", "     ##", "  ##   "]);
}

#[test]
fn nothing_of_a_password_a_card_number_or_a_key_shows() {
    let (area, field) = (rect(0, 0, 120, 40), rect(10, 10, 100, 20));
    let card = Element { flags: Flags::PAYMENT, ..element(Role::Field, field) };
    let key = Element { label: format!("ghp_{}", "a1B2".repeat(9)), ..element(Role::Text, field) };
    let mut filled = paper(120, 40);
    filled.rgb[3 * (20 * 120 + 60)..][..30].fill(0);
    for (element, hidden) in [
        (element(Role::Password, field), true),
        (card, true),
        (key, true),
        (element(Role::Field, field), false),
    ] {
        let elements = [element];
        assert_eq!(
            marked(filled.clone(), area, &elements) == marked(paper(120, 40), area, &elements),
            hidden
        );
    }
}

#[test]
fn what_a_dialog_covers_is_not_marked() {
    let area = rect(0, 0, 200, 100);
    let dialog = [rect(10, 10, 40, 20), rect(150, 70, 40, 20)]
        .map(|bounds| Element { flags: Flags::IN_DIALOG, ..element(Role::Button, bounds) });
    let with_covered = [&dialog[..], &[element(Role::Button, rect(80, 40, 40, 20))]].concat();
    assert_eq!(marked(paper(200, 100), area, &with_covered), marked(paper(200, 100), area, &dialog));
}

#[test]
fn a_number_spares_the_text_and_empty_cells_get_none() {
    let area = rect(0, 0, 100, 20);
    let mut written = paper(100, 20);
    let text = 3 * (10 * 100 + 4)..3 * (10 * 100 + 8);
    written.rgb[text.clone()].fill(0);
    let cell = Element { flags: Flags::IN_GRID, ..element(Role::Cell, area) };
    let full = Element { value: Some(Excerpt::whole("Milk")), ..cell.clone() };
    let picture = marked(written.clone(), area, &[full]);
    assert!(picture != written && picture.rgb[text.clone()] == written.rgb[text]);
    assert!(marked(written.clone(), area, &[cell]) == written);
}

#[test]
fn incomplete_pixels_are_an_error() {
    assert!(mark(Pixels { width: 3, ..paper(2, 2) }, rect(0, 0, 3, 2), &[]).is_err());
    assert!(mark(paper(0, 0), Rect::default(), &[]).is_err());
}

proptest! {
    #![proptest_config(Config { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_bounds_give_a_picture_that_is_marked_only_if_they_show(
        sides in prop::array::uniform4(prop_oneof![-40..80, Just(i32::MIN), Just(i32::MAX)]),
        size in (1..60u32, 1..60u32),
    ) {
        let (area, bounds) = (rect(-5, 7, 50, 40), rect(sides[0], sides[1], sides[2], sides[3]));
        let picture = marked(paper(size.0, size.1), area, &[element(Role::Link, bounds)]);
        prop_assert_eq!(drawn(&picture).is_some(), area.overlap(bounds).is_some());
    }
}
