//! Chooses what of a conversation fits in a model's context. The request, the sources and the
//! latest view are the last things to go.

use crate::model::{Exchange, Prompt, Turn};
use crate::tools::Call;
use crate::web;
use crate::words::clip;

/// A view shorter than this says nothing useful.
const LEAST_VIEW: usize = 600;
/// An earlier reading keeps its text, but needs no list of elements.
const MOST_EARLIER_VIEW: usize = 10_000;
/// What a chat template adds around a turn.
const TURN_OVERHEAD: usize = 60;

pub struct Kept<'a> {
    pub turn: &'a Turn,
    /// As much of a call's view as there is room for.
    pub view: String,
}

impl<'a> Kept<'a> {
    fn exchange(&self) -> Option<&'a Exchange> {
        match self.turn {
            Turn::Call(exchange) => Some(exchange),
            _ => None,
        }
    }

    fn size(&self) -> usize {
        let words = match self.turn {
            Turn::Person(text) | Turn::Answer(text) => text.len(),
            Turn::Call(exchange) => {
                exchange.remark.len() + exchange.raw.arguments.len() + exchange.told.len()
            }
        };
        TURN_OVERHEAD + words + self.view.len()
    }
}

pub fn size(kept: &[Kept]) -> usize {
    kept.iter().map(Kept::size).sum()
}

/// The turns to send, in about `room` bytes.
pub fn fit(prompt: &Prompt, room: usize) -> Vec<Kept<'_>> {
    let mut kept: Vec<_> = prompt.turns.iter().map(|turn| Kept { turn, view: String::new() }).collect();
    let latest = kept.iter().filter_map(Kept::exchange).rfind(|exchange| !exchange.view.is_empty());
    let reserved = latest.map_or(0, |exchange| exchange.view.len().min(room / 2));
    let mut said = prompt.turns.iter().enumerate().filter_map(|(index, turn)| match &**turn {
        Turn::Person(words) => Some((index, words.as_str())),
        _ => None,
    });
    let (place, request) = said.nth_back(prompt.steered).unwrap_or_default();
    drop_turns(&mut kept, place, room - reserved);
    add_views(&mut kept, request, room);
    kept
}

fn is_web(exchange: &Exchange) -> bool {
    exchange.call.as_ref().is_some_and(|call| call.family().id().uses_web())
}

/// Leaves out whole turns, the least needed and the oldest first.
fn drop_turns(kept: &mut Vec<Kept>, request: usize, room: usize) {
    let latest_view =
        kept.iter().rposition(|kept| kept.exchange().is_some_and(|exchange| !exchange.view.is_empty()));
    let worth = |index: usize| match kept[index].exchange() {
        Some(_) if index < request => Some(0),
        None if index < request => Some(1),
        None => None,
        Some(_) if index + 1 == kept.len() || Some(index) == latest_view => None,
        Some(exchange) if is_web(exchange) || exchange.answer.is_some() => Some(3),
        Some(_) => Some(2),
    };
    let mut candidates: Vec<_> = (0..kept.len()).filter_map(|index| Some((worth(index)?, index))).collect();
    candidates.sort_unstable();

    let mut total = size(kept);
    let mut stays = vec![true; kept.len()];
    for (_, index) in candidates {
        if total > room {
            total -= kept[index].size();
            stays[index] = false;
        }
    }
    let mut stays = stays.into_iter();
    kept.retain(|_| stays.next().unwrap_or(true));
    // Chat templates want the person to speak first.
    let first = kept.iter().position(|kept| matches!(kept.turn, Turn::Person(_))).unwrap_or(0);
    kept.drain(..first);
}

/// The latest view comes first. What room it leaves is shared by the earlier ones that still matter.
fn add_views(kept: &mut [Kept], request: &str, room: usize) {
    let views = views_that_matter(kept);
    let mut left = room.saturating_sub(size(kept));
    for (rank, &(index, exchange, is_current)) in views.iter().enumerate() {
        let share = match rank {
            0 => left.max(LEAST_VIEW),
            _ if left < LEAST_VIEW => break,
            _ if is_current => (left / 2).max(LEAST_VIEW),
            _ => (left / (views.len() - rank)).clamp(LEAST_VIEW, MOST_EARLIER_VIEW),
        };
        kept[index].view = shorten(exchange, request, share);
        left = left.saturating_sub(kept[index].view.len());
    }
}

/// Newest first, with whether its element numbers are the ones in use. A list that a later list
/// of the same window replaced doesn't matter.
fn views_that_matter<'a>(kept: &[Kept<'a>]) -> Vec<(usize, &'a Exchange, bool)> {
    let mut views = Vec::new();
    let (mut has_page, mut has_list, mut replaced) = (false, false, false);
    for (index, exchange) in
        kept.iter().enumerate().rev().filter_map(|(index, kept)| Some((index, kept.exchange()?)))
    {
        if exchange.view.is_empty() {
            continue;
        }
        if is_web(exchange) {
            views.push((index, exchange, !has_page));
            has_page = true;
        } else {
            if !replaced {
                views.push((index, exchange, !has_list));
            }
            has_list = true;
            replaced = !exchange.call.as_ref().is_some_and(Call::turns_elsewhere);
        }
    }
    views
}

fn shorten(exchange: &Exchange, request: &str, room: usize) -> String {
    let view = &exchange.view;
    if view.len() <= room {
        return view.clone();
    }
    let room = room * view.chars().count() / view.len();
    if is_web(exchange) { web::shorten(view, request, room) } else { without_middle(view, room) }
}

/// Keeps the first and the last lines, where the marks around third-party content are.
fn without_middle(view: &str, room: usize) -> String {
    const GAP: &str = "(Lines were left out here for lack of room. Ask with `from` or `find` to see them.)";
    let lines: Vec<_> = view.lines().map(|line| clip(line, room / 2)).collect();
    let (head, tail) = lines.split_at(lines.len().saturating_sub(2));
    let mut left = room.saturating_sub(GAP.len() + tail.iter().map(String::len).sum::<usize>());
    let fits = |(number, line): &(usize, &String)| {
        left = left.saturating_sub(line.len() + 1);
        left > 0 || *number < 2
    };
    let head = head.iter().enumerate().take_while(fits).map(|(_, line)| line.as_str());
    head.chain([GAP]).chain(tail.iter().map(String::as_str)).collect::<Vec<_>>().join("\n")
}
