//! Colouring a selection in an office app. A toolbar's palette opens from an arrow that no app describes, so
//! this goes through the dialog that formats characters or cells.

use ploy_runtime::screen::{Element, Flags, Role};
use ploy_runtime::text;

use crate::glossary::means;
use crate::run::{Flow, Halt, Run, miss};
use crate::skills::command;
use crate::skills::forms::dialogs;
use crate::step::named;
use crate::window::{has_dialog, reachable};

/// The value that takes a colour away.
pub const NONE: &str = "none";
pub const LETTERS: &str = "Font Color";

pub fn is_one(label: &str) -> bool {
    [LETTERS, "Highlight", "Background"].iter().any(|it| means(label, it)) || label == "Color"
}

/// The command that opens the dialog.
pub fn dialog(run: &Run) -> Option<&'static str> {
    ["Format Cells", "Character"].into_iter().find(|label| command::has(run, label))
}

pub fn set(run: &mut Run, label: &str, colour: &str) -> Flow<()> {
    let chosen = choose(run, means(label, LETTERS) || label == "Color", colour);
    // The first Esc may only close the palette.
    for _ in 0..2 {
        if matches!(chosen, Err(Halt::Miss(_))) && has_dialog(&run.screen) {
            run.keys("escape")?;
        }
    }
    chosen
}

fn choose(run: &mut Run, is_of_letters: bool, colour: &str) -> Flow<()> {
    let press = |run: &mut Run, is_it: &dyn Fn(&Element) -> bool| {
        let found = reachable(&run.screen).find(|(_, it)| !it.is(Flags::DISABLED) && is_it(it));
        match found.map(|(number, it)| (number, it.role == Role::Tab && it.is(Flags::SELECTED))) {
            Some((_, true)) => Ok(()),
            Some((number, _)) => run.click(number),
            None => miss(text!(
                "I found no colour {it} here.",
                "Não encontrei a cor {it} aqui.",
                it = named(colour)
            )),
        }
    };
    let titled = |role, title| move |it: &Element| it.role == role && means(&it.label, title);
    command::by_label(run, dialog(run).unwrap_or_default(), None)?;
    if is_of_letters {
        press(run, &titled(Role::Tab, "Font Effects"))?;
        // Its label is the colour in use.
        press(run, &|it| it.role == Role::Button)?;
    } else {
        press(run, &|it| it.role == Role::Tab && is_one(&it.label))?;
    }
    match (colour == NONE, is_of_letters) {
        (true, true) => press(run, &titled(Role::Button, "Automatic"))?,
        (true, false) => {
            // An unchanged page of the dialog changes nothing, and a mixed selection shows as having no colour.
            press(run, &titled(Role::Button, "Color"))?;
            press(run, &titled(Role::Button, "None"))?;
        }
        (false, _) => {
            if !is_of_letters {
                press(run, &titled(Role::Button, "Color"))?;
            }
            // The palette has its plain colours by name, and its shades by number.
            let plain = colour.rsplit(' ').next().unwrap_or(colour);
            press(run, &titled(Role::Item, plain))?;
        }
    }
    dialogs::confirm(run)
}
