//! A word processor's paragraphs. Only those in view are its children, but each says which one it flows to.
//!
//! LibreOffice takes a paragraph's text from its laid-out lines, of which it keeps only a few hundred paragraphs' worth.
//! Any other reads as empty, and goes on doing so until it is edited. Asking where its end is lays it out, and inserting
//! nothing counts as an edit without changing the document. The part of a paragraph before a page break is laid out only
//! for the caret, which then has to go there and back.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use futures_util::future::{join, join_all, join3};
use ploy_ports::platform::{Answer, Block, DesktopError, Joint, too_long};
use ploy_runtime::fault;

use crate::calls::{COMPONENT, Object, Origin, Relation};
use crate::roles::{AtspiRole, States};
use crate::wire::Calls;

const MAX_PARAGRAPHS: usize = 50_000;
const MAX_TIME: Duration = Duration::from_secs(40);
/// How deep tables may be nested, with their cells, and how many children each may have in view.
const MAX_NESTING: u32 = 6;
const MAX_CHILDREN: i32 = 2_000;
/// A document with no more paragraphs than this has them all laid out.
const LAID_OUT: usize = 200;
/// How often a reading starts over because the app was still laying the text out.
const ATTEMPTS: u32 = 4;

/// The paragraphs in view, also those in tables. Headers, footers, notes and frames count only if `beside_body`.
pub async fn in_view(calls: &Calls<'_>, document: &Object, beside_body: bool) -> Vec<Object> {
    under(calls, document, beside_body, MAX_NESTING).await
}

async fn under(calls: &Calls<'_>, parent: &Object, beside_body: bool, depth: u32) -> Vec<Object> {
    let within = async |child: Object| match calls.role(&child).await {
        Some(AtspiRole::PARAGRAPH | AtspiRole::HEADING) => vec![child],
        role if depth > 0
            && (beside_body
                || matches!(role, Some(AtspiRole::TABLE | AtspiRole::TABLE_CELL | AtspiRole::SECTION)))
            && calls.child_count(&child).await <= MAX_CHILDREN =>
        {
            Box::pin(under(calls, &child, beside_body, depth - 1)).await
        }
        _ => Vec::new(),
    };
    join_all(calls.children(parent).await.into_iter().map(within)).await.concat()
}

/// The body's paragraphs and their text. `known` are those of the last reading, which spare most of the round trips.
pub async fn read(
    calls: &Calls<'_>,
    document: &Object,
    known: &[Object],
) -> Answer<(Vec<Object>, Vec<Block>)> {
    let reader = Reader { calls, document, deadline: Instant::now() + MAX_TIME };
    for _ in 0..ATTEMPTS {
        if let Some(read) = reader.attempt(known).await? {
            return Ok(read);
        }
    }
    Err(DesktopError::System(fault!(
        "The app shows no paragraph of the document's body, or is still laying it out. Wait or scroll, and try again.",
        "A aplicação não mostra nenhum parágrafo do corpo do documento, ou ainda o está a paginar. Espera ou desloca-o, \
         e tenta de novo."
    )))
}

/// A word processor's line break is a line feed, which elsewhere ends a paragraph.
pub fn from_app(text: &str) -> String {
    text.replace('\n', "\u{2028}")
}

pub fn for_app(text: &str) -> String {
    text.replace('\n', "\r").replace('\u{2028}', "\n")
}

struct Reader<'a> {
    calls: &'a Calls<'a>,
    document: &'a Object,
    deadline: Instant,
}

#[derive(Default)]
struct Paragraph {
    text: String,
    /// It goes on in the next one, on another page.
    is_split: bool,
}

impl Reader<'_> {
    /// Gives nothing if a paragraph went away meanwhile, which would leave a gap.
    async fn attempt(&self, known: &[Object]) -> Answer<Option<(Vec<Object>, Vec<Block>)>> {
        let calls = self.calls;
        let Some(mut all) = self.chain(known).await? else { return Ok(None) };
        let (shown, states) = join(in_view(calls, self.document, false), calls.states(&all[0])).await;
        let shown: HashSet<Object> = shown.into_iter().collect();
        // In a read-only document nothing can be inserted, so no paragraph may be asked before it is laid out.
        let is_unsafe = all.len() > LAID_OUT && !states.is_some_and(|it| it.has(States::EDITABLE));
        let read = async |it: &Object| {
            if is_unsafe && !shown.contains(it) { None } else { self.paragraph(it).await }
        };
        let (mut paragraphs, parents) =
            join(join_all(all.iter().map(read)), join_all(all.iter().map(|it| calls.parent(it)))).await;
        let may_be_blank = |at: &usize| paragraphs[*at].as_ref().is_some_and(|it| it.text.is_empty());
        let blank = (0..all.len()).filter(may_be_blank).filter(|&at| !shown.contains(&all[at]));
        let doubts =
            join_all(blank.map(async |at| self.hides_text(&all, &paragraphs, at).await.then_some(at))).await;
        doubts.into_iter().flatten().for_each(|at| paragraphs[at] = None);
        if paragraphs.iter().any(Option::is_none) {
            match self.visit(&all, &mut paragraphs).await? {
                Some(now) if now.len() == all.len() => all = now,
                _ => return Ok(None),
            }
        }
        let Some(paragraphs) = paragraphs.into_iter().collect::<Option<Vec<_>>>() else { return Ok(None) };
        let block = |(at, it): (usize, &Paragraph)| {
            let joint = match at.checked_sub(1) {
                Some(last) if paragraphs[last].is_split => Joint::None,
                Some(last) if parents[last] != parents[at] => Joint::Cell,
                Some(_) => Joint::Paragraph,
                None => Joint::None,
            };
            Block { text: from_app(&it.text), is_utf16: true, joint }
        };
        Ok(Some((all, paragraphs.iter().enumerate().map(block).collect())))
    }

    /// Every paragraph of the body, in order.
    async fn chain(&self, known: &[Object]) -> Answer<Option<Vec<Object>>> {
        let calls = self.calls;
        let follow = async |start: &Object, way: Relation, known: &[Object]| {
            let asked = join_all(known.iter().map(|it| calls.related(it, way))).await;
            let asked: HashMap<_, _> =
                known.iter().zip(asked).filter_map(|(it, next)| Some((it, next?))).collect();
            let mut all = vec![start.clone()];
            loop {
                let last = &all[all.len() - 1];
                let next = match asked.get(last) {
                    Some(next) => Some(next.clone()),
                    None => calls.related(last, way).await,
                };
                match next {
                    _ if all.len() > MAX_PARAGRAPHS || Instant::now() > self.deadline => {
                        return Err(too_long());
                    }
                    Some(next) => all.push(next),
                    // One that has gone flows nowhere either.
                    None => return Ok(self.is_alive(last).await.then_some(all)),
                }
            }
        };
        let Some(start) = in_view(calls, self.document, false).await.into_iter().next() else {
            return Ok(None);
        };
        let (earlier, later) = known.split_at(known.iter().position(|it| *it == start).unwrap_or(0));
        let (before, after) =
            join(follow(&start, Relation::FlowsFrom, earlier), follow(&start, Relation::FlowsTo, later))
                .await;
        Ok(before?.zip(after?).map(|(before, after)| before.into_iter().skip(1).rev().chain(after).collect()))
    }

    async fn is_alive(&self, paragraph: &Object) -> bool {
        self.calls.states(paragraph).await.is_some_and(|states| !states.has(States::DEFUNCT))
    }

    /// Nothing if it has gone.
    async fn paragraph(&self, it: &Object) -> Option<Paragraph> {
        let calls = self.calls;
        let mut text = calls.text(it, 0, -1).await?;
        if text.is_empty() {
            // The calls arrive in this order, and before another paragraph can take its place among those laid out.
            let (_, _, again) =
                join3(calls.character_extents(it, 0), calls.insert_text(it, 0, "", 0), calls.text(it, 0, -1))
                    .await;
            text = again?;
        }
        if text.is_empty() {
            return self.is_alive(it).await.then(Paragraph::default);
        }
        if text.ends_with(['.', '!', '?']) {
            return Some(Paragraph { text, is_split: false });
        }
        // The place after its last character is the end of the whole paragraph, on whichever page that is.
        let length = text.encode_utf16().count() as i32;
        let (last, end) =
            join(calls.character_extents(it, length - 1), calls.character_extents(it, length)).await;
        let is_split = last.zip(end).is_some_and(|(last, end)| {
            last.height > 0 && i64::from(last.y.abs_diff(end.y)) > 2 * i64::from(last.height.max(end.height))
        });
        Some(Paragraph { text, is_split })
    }

    /// Whether one that reads as empty ends elsewhere than an empty one would: on its first line, under the start of
    /// the nearest text before or after it.
    async fn hides_text(&self, all: &[Object], read: &[Option<Paragraph>], at: usize) -> bool {
        let start = async |at: Option<usize>| {
            let it = &all[at?];
            let (own, frame) =
                join(self.calls.character_extents(it, 0), self.calls.extents(it, Origin::Window)).await;
            own.zip(frame).map(|(own, frame)| {
                (own.x.saturating_sub(frame.x), own.y.saturating_sub(frame.y), own.height)
            })
        };
        let has_text = |at: &usize| read[*at].as_ref().is_some_and(|it| !it.text.is_empty());
        let (own, before, after) = join3(
            start(Some(at)),
            start((0..at).rev().find(has_text)),
            start((at..all.len()).find(has_text)),
        )
        .await;
        let Some((x, y, height)) = own else { return true };
        let is_aligned = [before, after].iter().flatten().any(|other| other.0.abs_diff(x) <= 2);
        // A short document has lost no lines.
        y > height.saturating_mul(2) || !is_aligned && all.len() > LAID_OUT
    }

    /// Takes the caret to each paragraph that is still unread, and back. Those that leave the view meanwhile are made
    /// anew, so it gives them all again.
    async fn visit(&self, all: &[Object], read: &mut [Option<Paragraph>]) -> Answer<Option<Vec<Object>>> {
        let calls = self.calls;
        let places = join_all(all.iter().map(|it| join(calls.caret(it), calls.selection(it)))).await;
        if places.iter().filter(|(_, selected)| selected.is_some()).count() > 1 {
            return Err(DesktopError::System(fault!(
                "To read this long document Ploy must move the caret, and several paragraphs are selected. Press Left \
                 to drop the selection, and try again.",
                "Para ler este documento longo o Ploy tem de mover o cursor, e há vários parágrafos selecionados. Prime \
                 a seta para a esquerda para largar a seleção, e tenta de novo."
            )));
        }
        let home = places.into_iter().enumerate().find_map(|(at, (caret, selected))| {
            caret.filter(|&caret| caret >= 0).map(|caret| (at, selected.unwrap_or(caret..caret)))
        });
        let go_to = async |it: &Object| {
            calls.call::<bool>(it, COMPONENT, "GrabFocus", &()).await;
            self.paragraph(it).await
        };
        for (it, paragraph) in all.iter().zip(read).filter(|(_, paragraph)| paragraph.is_none()) {
            if Instant::now() < self.deadline {
                *paragraph = go_to(it).await;
            }
        }
        let is_late = Instant::now() >= self.deadline;
        let reader = Reader { deadline: Instant::now() + MAX_TIME, ..*self };
        let mut now = reader.chain(all).await?;
        if let Some((it, offsets)) =
            home.and_then(|(at, offsets)| Some((now.as_ref()?.get(at)?.clone(), offsets)))
        {
            go_to(&it).await;
            calls.add_selection(&it, offsets).await;
            now = reader.chain(now.as_deref().unwrap_or_default()).await?;
        }
        if is_late { Err(too_long()) } else { Ok(now) }
    }
}
