//! Finds a call's targets in the window as it is now.

use crate::action::{Action, DesktopAction, Gesture, Outcome, Place};
use crate::gate::desktop::concern;
use crate::gate::{Permission, Verdict, typing};
use crate::screen::cells::for_target;
use crate::screen::document::Document;
use crate::screen::list::hindrance;
use crate::screen::naming::Named;
use crate::screen::target::{find_again, listed, spot_on};
use crate::screen::{Element, Flags, Look, Observation, Rect, Role, Visibility, WhichWindow};
use crate::text::{Fault, Text};
use crate::tools::inverse::exact;
use crate::tools::{Context, Found, Next, Report, View};
use crate::{fault, text};

/// Resolves a call to a gesture, on a fresh look.
pub fn send(
    context: &Context,
    found: Found,
    gesture: impl FnOnce(&Aim) -> Result<Gesture, Fault>,
) -> Result<Next, Fault> {
    on_window(context, found, |aim, place| {
        let gesture = gesture(aim)?;
        Ok(match typing::refusal(&gesture, aim.now, context.gate.platform) {
            Some(Fault(why)) => decline(context, Outcome::Refused, why).into(),
            None => judge(context, DesktopAction::Send(place, Box::new(gesture)), Some(aim.now)),
        })
    })
}

/// Looks at the window that the model saw, and goes on in it.
pub fn on_window(
    context: &Context,
    found: Found,
    go_on: impl FnOnce(&Aim, Place) -> Result<Next, Fault>,
) -> Result<Next, Fault> {
    let Found::Screen(now) = found else { return Ok(Next::Look(look_before(context, false))) };
    let is_in_reach =
        matches!(now.visibility, Visibility::Described | Visibility::Undescribed | Visibility::PagesHidden);
    let is_elsewhere = context.is_undoing
        && context.desktop.basis.as_deref().is_some_and(|then| !Document::of(then).is_shown(now));
    let next = match now.window.clone().filter(|_| is_in_reach) {
        Some(_) if is_elsewhere => Err(changed_meanwhile()),
        Some(window) => go_on(&Aim { context, now }, Place { app: now.app.clone(), window }),
        None => {
            let why = hindrance(now.visibility).or(hindrance(Visibility::NoWindow)).unwrap_or_default();
            Err(Fault(why.then(text!("Nothing was sent.", "Nada foi enviado."))))
        }
    };
    next.or_else(|Fault(why)| Ok(decline(context, Outcome::Failed, why).into()))
}

/// The gate needs the closed menus to know what a shortcut, or an item of an open menu, does. They also
/// tell whether a command opens a dialog.
pub fn look_before(context: &Context, needs_menus: bool) -> Look {
    let shown = context.desktop.shown.as_deref();
    let mut elements = shown.iter().flat_map(|screen| &screen.elements);
    let menus = needs_menus || elements.any(|it| it.role == Role::MenuItem && it.is(Flags::IN_POPUP));
    let window =
        shown.and_then(|it| it.window.as_ref()).map_or(WhichWindow::Topmost, |it| WhichWindow::Same(it.id));
    Look { window, menus, ..context.look(false) }
}

pub fn judge(context: &Context, act: DesktopAction, screen: Option<&Observation>) -> Next {
    let concern = concern(&act, screen, context.gate.request, context.gate.platform);
    Next::Do(Box::new(Action::Desktop(act)), concern)
}

/// Whether the model may be told what is on the screen with no further card.
pub fn may_see(context: &Context) -> bool {
    match context.verdict(Permission::Apps, None) {
        Verdict::Allow(_) => true,
        Verdict::Ask(_) => context.progress.approved,
        Verdict::Deny => false,
    }
}

/// Ends a call that can't be carried out, with a fresh list if the model may see one unasked.
pub fn decline(context: &Context, outcome: Outcome, why: Text) -> Report {
    let screen = context.desktop.latest.as_deref().filter(|_| may_see(context) && context.has_looked);
    Report::new(outcome, why).showing(screen.map(|it| View::list(it, context.desktop.pinned)))
}

fn changed_meanwhile() -> Fault {
    fault!("It changed meanwhile, so nothing was done.", "Mudou entretanto, por isso nada foi feito.")
}

pub struct Aim<'a> {
    context: &'a Context<'a>,
    pub now: &'a Observation,
}

impl Aim<'_> {
    pub fn element(&self, number: u32) -> Result<Element, Fault> {
        let basis = self.context.desktop.basis.as_deref();
        let then = basis.map_or(&[][..], |then| &then.elements);
        let seen = listed(number, then)?;
        let window_of =
            |screen: &Observation| (screen.app.pid, screen.window.as_ref().map(|window| window.id));
        if basis.map(window_of) != Some(window_of(self.now)) {
            return Err(fault!(
                "{it} was in a window that has closed or is now covered, so nothing was done.",
                "{it} estava numa janela que se fechou ou ficou tapada, por isso nada foi feito.",
                it = Named::of(seen).subject()
            ));
        }
        let found = find_again(seen, then, &self.now.elements)?;
        // An undo acts only on what it has just checked, and a card may have been open since.
        let held = |it: &Element| (it.is(Flags::CHECKED), it.value.as_ref().map(|value| value.total));
        let differs =
            held(seen) != held(found) || exact(seen).zip(exact(found)).is_some_and(|(then, now)| then != now);
        if self.context.is_undoing && differs { Err(changed_meanwhile()) } else { Ok(found.clone()) }
    }

    /// An element that input can reach, with its bounds narrowed to where the pointer should go.
    pub fn control(&self, number: u32) -> Result<Element, Fault> {
        let element = self.element(number)?;
        let named = Named::of(&element);
        let (it, ending) = (named.subject(), named.ending());
        if element.is(Flags::DISABLED) {
            return Err(fault!(
                "{it} is disabled, so nothing was done.",
                "{it} está inativ{ending}, por isso nada foi feito.",
                it = it
            ));
        }
        self.in_reach(element)
    }

    /// The same, though it may be disabled.
    pub fn in_reach(&self, mut element: Element) -> Result<Element, Fault> {
        let it = Named::of(&element).subject();
        let is_behind = !element.flags.intersects(Flags::IN_DIALOG | Flags::IN_POPUP | Flags::WINDOW_BUTTON);
        // A dialog that leaves the focus to what is around it blocks nothing.
        let is_blocked = self.now.focused().is_none_or(|focus| focus.depth() < 2);
        if is_behind && is_blocked && self.now.elements.iter().any(|other| other.is(Flags::IN_DIALOG)) {
            return Err(fault!(
                "{it} is behind a dialog, so nothing was done. Answer or close the dialog first.",
                "{it} está por trás de um diálogo, por isso nada foi feito.",
                it = it
            ));
        }
        if let Some(bounds) = element.bounds.filter(|_| !element.is(Flags::WINDOW_BUTTON)) {
            let spot = spot_on(&element, &self.now.elements).ok_or_else(|| {
                fault!(
                    "{it} is under an open menu or a dialog, so nothing was done. Close that first.",
                    "{it} está por baixo de um menu ou de um diálogo, por isso nada foi feito.",
                    it = it
                )
            })?;
            if spot != bounds.centre() {
                element.bounds = Some(Rect { x: spot.x, y: spot.y, width: 1, height: 1 });
            }
        }
        Ok(element)
    }

    /// A text as it must be typed for its target to hold just that.
    pub fn text_for(&self, text: &str, target: Option<&Element>, replace: bool) -> String {
        for_target(text.to_owned(), target, replace, self.now, &|cell| self.context.gate.is_foreign(cell))
    }
}
