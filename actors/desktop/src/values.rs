//! Setting a select's option or a slider's number.

use ploy_ports::faults;
use ploy_ports::platform::Action;
use ploy_runtime::action::{MouseButton, Performed};
use ploy_runtime::fault;
use ploy_runtime::screen::menu::{Title, find_option};
use ploy_runtime::screen::{Element, MAX_ELEMENTS, Role};
use ploy_runtime::text::Fault;
use ploy_runtime::words::quote;

use crate::menus::titles;
use crate::session::Session;

impl Session<'_> {
    pub fn set_value(&self, target: &Element, value: &str) -> Result<Performed, Fault> {
        self.raise_for(target)?;
        if let Some(performed) = self.set_value_by_action(target, value)? {
            return Ok(performed);
        }
        if target.role == Role::Slider {
            return self.type_text(&self.number_in(target, value)?.to_string(), Some(target), true);
        }
        let picked = self.pick_from_open_list(target, value);
        if matches!(picked, Err(_) | Ok(Performed::NoOption { .. } | Performed::Stopped { .. })) {
            self.close_menus();
        }
        picked
    }

    /// It gives nothing if the control takes only real input.
    pub fn set_value_by_action(&self, target: &Element, value: &str) -> Result<Option<Performed>, Fault> {
        let action = match target.role {
            Role::Slider if self.accessibility.quirks(target).needs_typed_number => return Ok(None),
            Role::Slider => Action::SetNumber(self.number_in(target, value)?),
            Role::Select => {
                let (items, options): (Vec<_>, Vec<_>) =
                    self.accessibility.items(Some(target.handle), self.stop)?.into_iter().unzip();
                if options.is_empty() {
                    return Ok(None);
                }
                let Some(index) = find_option(&options, value)? else {
                    return Ok(Some(no_option(value, options)));
                };
                Action::Choose { index, item: items[index] }
            }
            _ => return Err(faults::no_value_to_set()),
        };
        Ok(Some(self.cause(target.handle, action)?))
    }

    fn number_in(&self, target: &Element, value: &str) -> Result<f64, Fault> {
        number_for(target, value, self.accessibility.range(target.handle, self.stop)?)
    }

    fn pick_from_open_list(&self, target: &Element, value: &str) -> Result<Performed, Fault> {
        let mut shown = self.shown()?;
        let opened = match self.conventions.menus_take_actions || !self.input.can_point() {
            true => self.click(target)?,
            false => self.click_on(target, MouseButton::Left, 1)?,
        };
        if opened != Performed::Sent {
            return Ok(opened);
        }
        let options = self.await_choices(&mut shown)?;
        let titles = titles(&options);
        match find_option(&titles, value)? {
            Some(index) => self.click(&options[index]),
            None => Ok(no_option(value, titles)),
        }
    }
}

fn no_option(wanted: &str, options: Vec<Title>) -> Performed {
    let options = options.into_iter().take(MAX_ELEMENTS).map(|title| title.text).collect();
    Performed::NoOption { wanted: wanted.to_owned(), options }
}

/// The number to give a slider or a stepper, if it is within the limits that the app states.
fn number_for(target: &Element, value: &str, limits: Option<(f64, f64)>) -> Result<f64, Fault> {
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
