//! Fits a recorded move to the screen or the page as it is now.

use ploy_runtime::act::{Act, Deed, Gesture};
use ploy_runtime::apps::{App, Catalogue, Resolution};
use ploy_runtime::keys::Modifiers;
use ploy_runtime::model::Prompt;
use ploy_runtime::screen::target::{find_again, under};
use ploy_runtime::screen::{Element, Flags, Handle, Observation, Point, Window, WindowKind, list};
use ploy_runtime::text;
use ploy_runtime::text::{Lang, Text};
use ploy_runtime::tools::Call;
use ploy_runtime::web::{Kind, Page, WebAct};
use ploy_runtime::words::{clip, quote};

use super::document;
use super::script::Move;

/// With no model to wait for, Ploy may be quicker than the app. These pauses let it catch up.
const PAUSES_MILLIS: [u32; 2] = [500, 2_500];

pub struct Misfit {
    pub why: Text,
    /// The looks to try, one after another, before giving up.
    pub remedies: Vec<Call>,
}

/// The move's call, with the numbers that its targets have now.
pub fn call(next: &Move, prompt: &Prompt, catalogue: &Catalogue) -> Result<Call, Misfit> {
    let hopeless = |why| Misfit { why, remedies: Vec::new() };
    if next.was_cut_short {
        return Err(hopeless(text!(
            "The first time, its typing was cut short. Ask for the task anew.",
            "Da primeira vez, a escrita ficou a meio. Pede a tarefa de novo."
        )));
    }
    let then = next.screen.clone().unwrap_or_default();
    let now = prompt.screen.as_deref().filter(|now| now.app.app.id == then.app.app.id);
    let its_app = Some(then.app.app.id.clone()).filter(|id| !id.is_empty());
    match (&next.call, &next.deed) {
        (Call::OpenApp { name }, Deed::Desktop(Act::Open(app))) => {
            name_for(app, name, catalogue, prompt.lang).map(|name| Call::OpenApp { name }).map_err(hopeless)
        }
        // What was in front then may not be now.
        (Call::Observe { app: None, window, from, find }, _) if now.is_none() => {
            Ok(Call::Observe { app: its_app, window: window.clone(), from: *from, find: find.clone() })
        }
        (Call::Observe { .. } | Call::Wait { .. } | Call::WebSearch { .. } | Call::OpenPage { .. }, _) => {
            Ok(next.call.clone())
        }
        (call, _) if call.is_web() => {
            let then = next.page.clone().unwrap_or_default();
            let look = match (&prompt.page, then.kind) {
                (Some(_), _) => Call::ReadPage { from: None, elements_from: None, find: None },
                (None, Kind::Results) => Call::WebSearch { query: then.title.clone() },
                (None, _) => Call::OpenPage { url: then.url.clone() },
            };
            on_page(next, &then, prompt.page.as_deref())
                .map_err(|why| Misfit { why: no_longer_fits(why), remedies: vec![look] })
        }
        _ => {
            let mut remedies = PAUSES_MILLIS.map(|millis| Call::Wait { millis, for_text: None }).to_vec();
            if now.is_none() {
                remedies = vec![Call::Observe { app: its_app, window: None, from: None, find: None }];
            }
            on_screen(next, &then, now).map_err(|why| Misfit { why: no_longer_fits(why), remedies })
        }
    }
}

fn no_longer_fits(why: Text) -> Text {
    text!("The screen no longer fits.", "O ecrã já não corresponde.").then(why)
}

/// A name that means the very app that was opened, which the person may have chosen for another name.
fn name_for(app: &App, written: &str, catalogue: &Catalogue, lang: Lang) -> Result<String, Text> {
    let means_it =
        |name: &&str| matches!(catalogue.resolve(name, lang, None), Resolution::Found(it) if it.id == app.id);
    [written, &app.id, &app.name].into_iter().find(means_it).map(str::to_owned).ok_or_else(|| {
        let name = quote(&app.name);
        text!("The app {name} is no longer installed.", "A aplicação {name} já não está instalada.")
    })
}

fn on_screen(next: &Move, then: &Observation, now: Option<&Observation>) -> Result<Call, Text> {
    let now = same_window(then, now)?;
    next.deed.gesture().map_or(Ok(()), |gesture| document::check(gesture, then, now))?;
    let find = |target: &Element| number(target, &then.elements, &now.elements);
    let mut call = next.call.clone();
    let targets = match (&next.deed, next.deed.gesture()) {
        (Deed::Read { target, .. }, _) => vec![&**target],
        (_, gesture) => gesture.map(Gesture::targets).unwrap_or_default(),
    };
    match (&mut call, &targets[..]) {
        (
            Call::Click { element, .. }
            | Call::SetValue { element, .. }
            | Call::ReadText { element, .. }
            | Call::Scroll { element: Some(element), .. }
            | Call::TypeText { element: Some(element), .. },
            [target],
        ) => *element = find(target)?,
        (Call::TypeText { element, .. }, [target]) => {
            *element = Some(find(target)?).filter(|&found| !is_focused(now, found));
        }
        (Call::Drag { element, onto }, [target, place]) => (*element, *onto) = (find(target)?, find(place)?),
        // A shortcut is for the window, but a plain key does whatever the focus makes of it.
        (Call::PressKeys { keys }, _) if Modifiers::SHIFT.contains(keys.modifiers) => {
            if let Some(focus) = then.focused().filter(|it| !find(it).is_ok_and(|it| is_focused(now, it))) {
                let name = list::name(focus);
                return Err(text!("The focus is not on the {name}.", "O foco não está em {name}."));
            }
        }
        (Call::ClickAt { .. }, _) if !has_same_point(next, then, now) => {
            return Err(text!(
                "The window has another size, or something else is at that point.",
                "A janela tem outro tamanho, ou há outra coisa nesse ponto."
            ));
        }
        _ => {}
    }
    Ok(call)
}

fn is_focused(screen: &Observation, number: u32) -> bool {
    screen.numbered(number).is_some_and(|element| element.is(Flags::FOCUSED))
}

/// A dialog is known by its title. A main window's title is its document's, which only some moves need.
fn same_window<'a>(then: &Observation, now: Option<&'a Observation>) -> Result<&'a Observation, Text> {
    let mark = |screen: &Observation| {
        let window = screen.window.as_ref()?;
        Some((window.kind, (window.kind != WindowKind::Main).then(|| window.title.clone())))
    };
    now.filter(|now| mark(now) == mark(then)).ok_or_else(|| {
        let title_of = |screen: &Observation| {
            quote(&clip(screen.window.as_ref().map_or("", |window| &window.title), 100))
        };
        if let Some(title) = now.filter(|now| matches!(mark(now), Some((_, Some(_))))).map(title_of) {
            return text!(
                "The dialog {title} is open, and was not the first time.",
                "O diálogo {title} está aberto, e da primeira vez não estava."
            );
        }
        let (title, app) = (title_of(then), quote(&then.app.app.name));
        text!("The window {title} of {app} is not on top.", "A janela {title} de {app} não está à frente.")
    })
}

fn has_same_point(next: &Move, then: &Observation, now: &Observation) -> bool {
    let (Some(Gesture::ClickAt { point, under: was_under }), Some(Window { bounds: old, .. }), Some(window)) =
        (next.deed.gesture(), &then.window, &now.window)
    else {
        return false;
    };
    let new = window.bounds;
    let point = Point { x: point.x - old.x + new.x, y: point.y - old.y + new.y };
    (old.width, old.height) == (new.width, new.height)
        && under(point, now).map(identity) == was_under.as_ref().map(identity)
}

fn on_page(next: &Move, then: &Page, now: Option<&Page>) -> Result<Call, Text> {
    let now = now.filter(|now| now.site() == then.site()).ok_or_else(|| {
        let site = clip(&then.site(), 200);
        text!("The page is not one of {site}.", "A página não é de {site}.")
    })?;
    let mut call = next.call.clone();
    if let (Call::PageClick { element } | Call::PageType { element, .. }, Deed::Web(errand)) =
        (&mut call, &next.deed)
    {
        let first = |is_it: &dyn Fn(&Element) -> bool| (1..).zip(&now.elements).find(|(_, it)| is_it(it));
        *element = match &errand.act {
            // Links that read the same and lead to the same address are one target.
            WebAct::Click(target) | WebAct::Type { target, .. } => {
                let is_it =
                    |it: &Element| it.url.is_some() && (&it.url, &it.label) == (&target.url, &target.label);
                first(&is_it).map_or_else(|| number(target, &then.elements, &now.elements), |it| Ok(it.0))?
            }
            // A search result is only an address.
            _ => {
                let url =
                    then.elements.get((*element as usize).wrapping_sub(1)).and_then(|it| it.url.clone());
                first(&|it| it.url == url).map(|it| it.0).ok_or_else(|| {
                    let url = clip(&url.clone().unwrap_or_default(), 200);
                    text!("{url} is not among the results.", "{url} não está entre os resultados.")
                })?
            }
        };
    }
    Ok(call)
}

fn identity(element: &Element) -> (&'static str, &str, &str) {
    (element.role.name(), &element.label, &element.group)
}

/// The number in `now` of an element of `then`.
fn number(target: &Element, then: &[Element], now: &[Element]) -> Result<u32, Text> {
    // A handle from another run proves nothing. Twins that no row tells apart are known by their place,
    // and only in a list that is the same throughout.
    let index = match then.iter().map(identity).eq(now.iter().map(identity)) {
        true => then.iter().position(|it| it == target),
        false => None,
    };
    let index = match index {
        Some(index) => index,
        None => {
            let stranger = Element { handle: Handle(u32::MAX), ..target.clone() };
            let found = find_again(&stranger, then, now).map_err(|fault| fault.0)?;
            now.iter().take_while(|it| !std::ptr::eq(*it, found)).count()
        }
    };
    Ok(index as u32 + 1)
}
