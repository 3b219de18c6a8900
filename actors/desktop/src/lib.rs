//! What the desktop adapters do alike, whatever their system.

pub mod typing;

use std::time::Duration;

use ploy_ports::faults;
use ploy_runtime::action::Performed;
use ploy_runtime::screen::menu::MAX_MENU_DEPTH;
use ploy_runtime::screen::target::spot_on;
use ploy_runtime::screen::{Element, Flags, Point, Rect, Role};
use ploy_runtime::text::Fault;
use ploy_runtime::words::{fold, quote};
use ploy_runtime::{fault, text};

/// Some apps send no event for some changes, so a wait with no news still ends in a look this often.
pub const LOOK_AT_LEAST_EVERY: Duration = Duration::from_millis(350);
/// How long an app may take to do what it was asked, and to show it.
pub const REACTION_LIMIT: Duration = Duration::from_secs(3);

/// Why input ended early.
pub enum Halt {
    Stopped,
    FrontChanged,
    Failed(Fault),
}

impl From<Fault> for Halt {
    fn from(fault: Fault) -> Self {
        Self::Failed(fault)
    }
}

impl Halt {
    /// What became of a gesture, given whether any of its events went out and how many characters did.
    pub fn outcome(self, sent_any: bool, typed: u32) -> Performed {
        match self {
            Self::Stopped => Performed::Stopped { typed },
            Self::FrontChanged => Performed::FrontChanged { typed },
            Self::Failed(fault) if !sent_any => Performed::NotSent(fault),
            Self::Failed(fault) if typed == 0 => Performed::Unknown(fault),
            Self::Failed(Fault(why)) => Performed::Unknown(Fault(
                text!(
                    "Typing ended after {typed} characters.",
                    "A escrita terminou após {typed} caracteres."
                )
                .then(why),
            )),
        }
    }
}

pub fn is_secret(element: &Element) -> bool {
    element.role == Role::Password || element.is(Flags::PAYMENT)
}

/// Where to point at an element that was scrolled to `bounds`. The gate saw nothing of what is there now, so
/// the pointer must reach the element alone.
pub fn spot_after_scrolling(
    target: &Element,
    bounds: Option<Rect>,
    elements: &[Element],
) -> Result<Point, Fault> {
    let is_clear = |spot: &Point| {
        let is_there = |it: &&Element| it.bounds.is_some_and(|bounds| bounds.contains(*spot));
        !elements.iter().filter(is_there).any(|it| it.is_control() && it.handle != target.handle)
    };
    spot_on(&Element { bounds, ..target.clone() }, elements)
        .filter(is_clear)
        .ok_or_else(|| faults::out_of_view(target))
}

/// Which of an app's windows has this title, or else a title that holds it.
pub fn find_window(titles: &[&str], title: &str) -> Result<usize, Fault> {
    let wanted = fold(title);
    let exact = titles.iter().position(|title| fold(title) == wanted);
    exact.or_else(|| titles.iter().position(|title| fold(title).contains(&wanted))).ok_or_else(|| {
        let (title, titles) = (quote(title), faults::listed(titles));
        fault!(
            "The app has no window {title}. Its windows are: {titles}.",
            "A aplicação não tem a janela {title}. As suas janelas são: {titles}."
        )
    })
}

pub fn check_menu_path(path: &[String]) -> Result<(), Fault> {
    if path.is_empty() || path.len() > MAX_MENU_DEPTH {
        return Err(fault!(
            "A menu path has 1 to {MAX_MENU_DEPTH} titles.",
            "Um caminho de menu tem de 1 a {MAX_MENU_DEPTH} títulos."
        ));
    }
    Ok(())
}

/// The number to give a slider or a stepper, if it is within the limits that the app states.
pub fn number_for(target: &Element, value: &str, limits: Option<(f64, f64)>) -> Result<f64, Fault> {
    let number = value.trim().replace(',', ".").parse::<f64>().ok().filter(|number| number.is_finite());
    let (label, value) = (quote(&target.label), quote(value));
    // A stepper with no limits gives two equal ones.
    match (number, limits.filter(|(least, most)| least < most)) {
        (None, _) => {
            Err(fault!("{label} takes a number, not {value}.", "{label} aceita um número, não {value}."))
        }
        (Some(number), Some((least, most))) if !(least..=most).contains(&number) => Err(fault!(
            "{label} takes a number from {least} to {most}.",
            "{label} aceita um número de {least} a {most}."
        )),
        (Some(number), _) => Ok(number),
    }
}
