//! Text attributes as styles, and the caret with the words beside it.

use std::collections::HashMap;
use std::ops::Range;

use futures_util::future::{join, join_all, join3};
use ploy_runtime::screen::style::{Alignment, Caret, Style};
use ploy_runtime::words::clip;

use crate::calls::{Object, TEXT};
use crate::wire::Calls;

/// At how many places a selection is asked for its style.
const SAMPLES: i64 = 6;
const MAX_NAME_CHARS: usize = 60;

type Attributes = HashMap<String, String>;

/// Where each run of a range ends, and its style. An empty range has one run.
pub async fn runs(calls: &Calls<'_>, object: &Object, range: Range<i32>) -> Vec<(i32, Style)> {
    let (shared, mut at, mut runs) = (shared(calls, object).await, range.start, Vec::new());
    if range.is_empty() {
        return vec![(range.end, style(&Attributes::new(), &shared))];
    }
    while at < range.end
        && let Some((own, end)) = run(calls, object, at).await
    {
        at = end.clamp(at + 1, range.end);
        runs.push((at, style(&own, &shared)));
    }
    runs
}

/// The caret or the selection among some blocks of text. Only a word processor's `has_styles`: an editor's colours
/// are no part of its text.
pub async fn caret(calls: &Calls<'_>, blocks: &[Object], has_styles: bool) -> Option<Caret> {
    let places = join_all(blocks.iter().map(|it| join(calls.selection(it), calls.caret(it)))).await;
    let places = || blocks.iter().zip(&places);
    let (object, Range { start, end }) =
        places().find_map(|(it, (selected, _))| Some((it, selected.clone()?))).or_else(|| {
            places().find_map(|(it, (_, caret))| caret.filter(|&at| at >= 0).map(|at| (it, at..at)))
        })?;
    let words = async |from: i32, to: i32| if from < to { calls.text(object, from, to).await } else { None };
    let style = async {
        let step = |nth: i64| start + ((i64::from(end - start) - 1) * nth / (SAMPLES - 1)) as i32;
        let mut places: Vec<i32> =
            if start < end { (0..SAMPLES).map(step).collect() } else { vec![(start - 1).max(0)] };
        places.dedup();
        let (shared, runs) =
            join(shared(calls, object), join_all(places.into_iter().map(|at| run(calls, object, at)))).await;
        runs.into_iter().map(|run| style(&run.unwrap_or_default().0, &shared)).reduce(Style::shared_with)
    };
    let (before, selected, style) = join3(
        words((start - Caret::CHARS).max(0), start),
        words(start, end.min(start.saturating_add(Caret::CHARS))),
        async { if has_styles { style.await } else { None } },
    )
    .await;
    Some(Caret { before: before.unwrap_or_default(), selected: selected.unwrap_or_default(), style })
}

/// What holds for all of a block.
async fn shared(calls: &Calls<'_>, object: &Object) -> Attributes {
    let defaults = calls.call::<Attributes>(object, TEXT, "GetDefaultAttributes", &());
    let (defaults, own) = join(defaults, calls.attributes(object)).await;
    defaults.into_iter().flatten().chain(own).collect()
}

async fn run(calls: &Calls<'_>, object: &Object, at: i32) -> Option<(Attributes, i32)> {
    let (own, _, end): (Attributes, i32, i32) =
        calls.call(object, TEXT, "GetAttributeRun", &(at, false)).await?;
    Some((own, end))
}

fn style(own: &Attributes, shared: &Attributes) -> Style {
    let get = |name: &str| own.get(name).or(shared.get(name)).map_or("", String::as_str);
    let is_on = |name: &str| !matches!(get(name), "" | "none" | "false" | "normal");
    let name = |name: &str| clip(get(name).trim_matches('"'), MAX_NAME_CHARS);
    let parts: Vec<u16> = get("fg-color").split(',').filter_map(|part| part.trim().parse().ok()).collect();
    // GTK gives 16 bits of each.
    let shift = if parts.iter().any(|&part| part > 255) { 8 } else { 0 };
    Style {
        bold: get("weight") == "bold" || get("weight").parse().is_ok_and(|weight: u32| weight >= 600),
        italic: is_on("style"),
        underline: is_on("underline"),
        strikethrough: is_on("strikethrough"),
        decipoints: get("size")
            .trim_end_matches("pt")
            .parse()
            .map_or(0, |size: f64| (size * 10.0).round() as u32),
        font: name("family-name"),
        colour: [0, 1, 2].map(|at| parts.get(at).map_or(0, |part| (part >> shift) as u8)),
        alignment: match get("justification") {
            "center" => Alignment::Centre,
            "right" => Alignment::Right,
            "fill" | "justify" => Alignment::Justified,
            _ => Alignment::Left,
        },
        heading: get("level").parse().ok().filter(|&level| level > 0),
        paragraph: name("paragraph-style"),
    }
}
