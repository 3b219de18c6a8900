//! Reading an element's text.

use futures_util::future::join_all;
use ploy_runtime::screen::{Excerpt, MAX_FOCUSED_VALUE_CHARS, MAX_VALUE_CHARS, UNCOUNTED};

use super::calls::{Object, Relation};
use super::roles::{AtspiRole, States};
use super::wire::Calls;

/// Stands in a text for a child, such as a paragraph of a rich text.
pub const EMBEDDED: char = '\u{fffc}';
const MAX_PARAGRAPHS: i32 = 2_000;
const MAX_NESTING: u32 = 6;

/// The start of an element's text, or with the focus a longer piece that holds the caret.
pub async fn value(calls: &Calls<'_>, object: &Object, focused: bool) -> Option<Excerpt> {
    if !focused {
        return piece(calls, object, |_| 0, MAX_VALUE_CHARS as u32).await;
    }
    let limit = MAX_FOCUSED_VALUE_CHARS as u32;
    let caret = calls.caret(object).await.and_then(|caret| u32::try_from(caret).ok());
    // What was just typed lies before the caret.
    let start =
        |total: u32| caret.unwrap_or(total).saturating_add(limit / 10).min(total).saturating_sub(limit);
    piece(calls, object, start, limit).await
}

/// The end of a terminal's text, without the blank rows under the prompt.
pub fn last_lines(screen: Excerpt) -> Excerpt {
    let end = cut(screen.text.trim_end(), |total| total.saturating_sub(MAX_VALUE_CHARS as u32), u32::MAX);
    Excerpt { start: screen.start + end.start, total: screen.start + end.total, ..end }
}

/// Up to `limit` characters of an element's text, or else of its name. A password has neither.
pub async fn read_text(calls: &Calls<'_>, object: &Object, from: u32, limit: u32) -> Option<Excerpt> {
    calls.role(object).await.filter(|&role| role != AtspiRole::PASSWORD_TEXT)?;
    match piece(calls, object, |_| from, limit).await {
        Some(excerpt) => Some(excerpt),
        None => Some(cut(&calls.name(object).await, |_| from, limit)),
    }
}

/// Whether a GTK 4 entry hides its text, if it has any. It has the role of any other, and gives the real text, but
/// also tells what it draws. One that won't tell is taken to hide it.
pub async fn is_hidden(calls: &Calls<'_>, entry: &Object) -> bool {
    let (real, drawn) = tokio::join!(calls.text(entry, 0, 1), calls.first_drawn(entry));
    // An input method draws letters that are not in the text yet.
    let is_mask = |real: &str, drawn: &str| drawn != real && drawn.contains(|it: char| !it.is_alphanumeric());
    real.is_some_and(|real| !real.is_empty() && drawn.is_none_or(|drawn| is_mask(&real, &drawn)))
}

/// How many characters are selected in a text, and in the paragraphs of a rich one.
pub async fn selected(calls: &Calls<'_>, object: &Object, is_rich: bool) -> u32 {
    selected_within(calls, object, if is_rich { MAX_NESTING } else { 0 }).await
}

async fn selected_within(calls: &Calls<'_>, object: &Object, depth: u32) -> u32 {
    let Some(range) = calls.selection(object).await else { return 0 };
    let own = range.end.abs_diff(range.start);
    if depth == 0 || own as usize > MAX_FOCUSED_VALUE_CHARS {
        return own;
    }
    let text = calls.text(object, range.start, range.end).await.unwrap_or_default();
    if !text.contains(EMBEDDED) {
        return own;
    }
    if calls.child_count(object).await > MAX_PARAGRAPHS {
        return UNCOUNTED;
    }
    // Plain runs are both children and part of the text itself.
    let inner = async |child: Object| match calls.role(&child).await? {
        AtspiRole::STATIC | AtspiRole::PASSWORD_TEXT => None,
        _ => Some(Box::pin(selected_within(calls, &child, depth - 1)).await),
    };
    let counts = join_all(calls.children(object).await.into_iter().map(inner)).await;
    counts.into_iter().flatten().fold(own, u32::saturating_add)
}

/// The same for a word processor's document, of which only the paragraphs in view are described.
pub async fn selected_in_paragraphs(calls: &Calls<'_>, paragraphs: &[Object]) -> u32 {
    let ranges = join_all(paragraphs.iter().map(|paragraph| calls.selection(paragraph))).await;
    let mut selected = paragraphs.iter().zip(ranges).filter_map(|(it, range)| Some((it, range?))).peekable();
    let Some((first, start)) = selected.peek().map(|(it, range)| (*it, range.start)) else { return 0 };
    let (mut count, mut last) = (0_u32, (first, 0));
    for (paragraph, range) in selected {
        (count, last) = (count.saturating_add(range.end.abs_diff(range.start)), (paragraph, range.end));
    }
    let (before, after, length) = tokio::join!(
        calls.related(first, Relation::FlowsFrom),
        calls.related(last.0, Relation::FlowsTo),
        calls.character_count(last.0)
    );
    let is_unseen = |next: Option<Object>| next.is_some_and(|next| !paragraphs.contains(&next));
    let goes_on = start == 0 && is_unseen(before) || Some(last.1) == length && is_unseen(after);
    if goes_on { UNCOUNTED } else { count }
}

/// Whether a document's text goes on before or after these paragraphs.
pub async fn flows_out_of(calls: &Calls<'_>, paragraphs: &[Object]) -> bool {
    let neighbours = paragraphs
        .iter()
        .flat_map(|it| [Relation::FlowsFrom, Relation::FlowsTo].map(|way| calls.related(it, way)));
    join_all(neighbours).await.into_iter().flatten().any(|next| !paragraphs.contains(&next))
}

/// `start` gives the offset to read from, once the text's length is known.
async fn piece(
    calls: &Calls<'_>,
    object: &Object,
    start: impl Fn(u32) -> u32,
    limit: u32,
) -> Option<Excerpt> {
    let Some(total) = calls.character_count(object).await else {
        let whole = with_children(calls, object, None, MAX_NESTING).await?;
        return Some(cut(&whole, start, limit));
    };
    let total = u32::try_from(total).ok()?;
    if total == 0 {
        return Some(Excerpt::default());
    }
    // A rich text's own offsets count each paragraph as one character, so it is put together first.
    let from = if total <= MAX_FOCUSED_VALUE_CHARS as u32 { 0 } else { start(total).min(total) };
    let to =
        if total <= MAX_FOCUSED_VALUE_CHARS as u32 { total } else { from.saturating_add(limit).min(total) };
    let text = calls.text(object, from as i32, to as i32).await?;
    if to - from < total {
        return Some(Excerpt { text, start: from, total });
    }
    let whole = if text.contains(EMBEDDED) {
        with_children(calls, object, Some(text), MAX_NESTING).await?
    } else {
        text
    };
    Some(cut(&whole, start, limit))
}

fn cut(whole: &str, start: impl Fn(u32) -> u32, limit: u32) -> Excerpt {
    let total = whole.chars().count().try_into().unwrap_or(u32::MAX);
    let start = start(total).min(total);
    Excerpt { text: whole.chars().skip(start as usize).take(limit as usize).collect(), start, total }
}

/// The text of an element whose children hold all or some of it, with a line for each block.
async fn with_children(
    calls: &Calls<'_>,
    object: &Object,
    own: Option<String>,
    depth: u32,
) -> Option<String> {
    if depth == 0 || !(1..=MAX_PARAGRAPHS).contains(&calls.child_count(object).await) {
        return own;
    }
    let read = async |child: Object| {
        let (role, states, text) =
            tokio::join!(calls.role(&child), calls.states(&child), calls.text(&child, 0, -1));
        let (role, states) = (role?, states?);
        if role == AtspiRole::PASSWORD_TEXT || !states.has(States::VISIBLE) {
            return None;
        }
        let text = match text {
            Some(text) if !text.contains(EMBEDDED) => text,
            text => Box::pin(with_children(calls, &child, text, depth - 1)).await?,
        };
        Some((matches!(role, AtspiRole::STATIC | AtspiRole::LINK | AtspiRole::IMAGE), text))
    };
    let mut whole = String::new();
    let mut in_line = None;
    for (inline, text) in
        join_all(calls.children(object).await.into_iter().map(read)).await.into_iter().flatten()
    {
        if in_line.is_some_and(|in_line: bool| !(in_line && inline)) {
            whole.push('\n');
        }
        whole.push_str(if inline { &text } else { text.strip_suffix('\n').unwrap_or(&text) });
        in_line = Some(inline);
    }
    Some(whole)
}
