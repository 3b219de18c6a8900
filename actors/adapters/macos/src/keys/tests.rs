use ploy_runtime::ids::Platform;
use proptest::prelude::*;

use super::*;
use crate::pretend::keyboards::*;
use crate::pretend::seeded;

const COMMAND: Modifiers = Modifiers::SUPER;

/// The code of the key that is struck, and what is held then.
fn struck(spelling: &str, keyboard: Keyboard) -> Option<(u16, Modifiers)> {
    let events = shortcut(Shortcut::parse(spelling, Platform::MacOs).unwrap(), &keyboard.layouts()).ok()?;
    let Event::Key { code, held, .. } = events[events.len() / 2] else { panic!("{events:?}") };
    Some((code, held))
}

fn pieces(text: &str) -> Vec<String> {
    let piece = |stroke: Stroke| match &stroke.events[0] {
        Event::Key { text: Some(text), .. } => text.clone(),
        Event::Key { code, .. } => format!("<{:?}>", fixed_key(*code).unwrap()),
        other => panic!("{other:?}"),
    };
    strokes(text, &Layout::default(), true).map(piece).collect()
}

#[test]
fn a_shortcut_goes_by_the_letter_and_not_by_its_place_on_an_american_keyboard() {
    assert_eq!(struck("cmd+a", US), Some((0x00, COMMAND)));
    assert_eq!(struck("cmd+a", FRENCH), Some((0x0C, COMMAND)));
    assert_eq!(struck("cmd+z", GERMAN), Some((0x10, COMMAND)));
    assert_eq!(struck("cmd+s", RUSSIAN), Some((0x01, COMMAND)));
    assert_eq!(struck("cmd+s", DVORAK_WITH_QWERTY_COMMANDS), Some((0x01, COMMAND)));
    assert_eq!(struck("ctrl+s", DVORAK_WITH_QWERTY_COMMANDS), Some((0x29, Modifiers::CTRL)));
}

#[test]
fn a_modifier_is_added_only_where_it_makes_no_other_shortcut() {
    assert_eq!(struck("cmd+/", PORTUGUESE), Some((0x1A, COMMAND | Modifiers::SHIFT)));
    assert_eq!(struck("@", PORTUGUESE), Some((0x13, Modifiers::ALT)));
    // With Shift it would take a screenshot.
    assert_eq!(struck("cmd+3", FRENCH), Some((0x55, COMMAND)));
    assert_eq!(struck("cmd+ç", US), None);
}

#[test]
fn a_key_that_the_layout_lacks_is_an_error_and_never_key_zero() {
    for (spelling, keyboard) in
        [("cmd+ж", US), ("a", RUSSIAN), ("insert", US), ("f21", US), ("cmd+]", FRENCH)]
    {
        assert_eq!(struck(spelling, keyboard), None, "{spelling}");
    }
    let smile = Shortcut { modifiers: Modifiers::CTRL, key: Key::Char('🙂') };
    assert_eq!(shortcut(smile, &US.layouts()), Err(no_such_key()));
}

#[test]
fn a_text_is_split_so_that_nothing_is_lost() {
    let letters = |count| "x".repeat(count);
    assert_eq!(pieces(&format!("{}\nfim", letters(20))), [&letters(20), "<Return>", "fim"]);
    assert_eq!(pieces(&format!("{}🙂", letters(19))), [&letters(19), "🙂"]);
    assert_eq!(pieces("\r\na\tb\r"), ["<Return>", "a", "<Tab>", "b", "<Return>"]);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_pieces_fit_their_events_and_add_up_to_the_text(text in "[a-cé🙂日 \n\t]{0,90}") {
        let pieces = pieces(&text);
        prop_assert!(pieces.iter().all(|piece| piece.encode_utf16().count() <= 20 && !piece.contains('\n')));
        prop_assert_eq!(&pieces.concat().replace("<Return>", "\n").replace("<Tab>", "\t"), &text);
        let counted: u32 = strokes(&text, &Layout::default(), false).map(|stroke| stroke.characters).sum();
        prop_assert_eq!(counted as usize, text.chars().count());
    }

    #[test]
    fn a_shortcut_lets_go_of_every_key_that_it_pressed(bits in 0..16_u8, letter in proptest::char::range('a', 'z')) {
        let wanted = Shortcut { modifiers: Modifiers::from_bits_truncate(bits), key: Key::Char(letter) };
        let (mut pressed, mut last) = (Vec::new(), Modifiers::all());
        for event in shortcut(wanted, &FRENCH.layouts()).unwrap() {
            let Event::Key { code, down, held, .. } = event else { panic!() };
            if down { pressed.push(code) } else { prop_assert_eq!(pressed.pop(), Some(code)) }
            last = held;
        }
        prop_assert!(pressed.is_empty() && last.is_empty());
    }
}
