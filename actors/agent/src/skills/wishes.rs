//! What a step wants of a document or a sheet. The model says it in plain English and names its kind, which picks
//! the skill. It sees only the request, so nothing in the window can add a wish.

use ploy_runtime::phrases::Phrases;
use ploy_runtime::text::Text;
use ploy_runtime::words::{clip, one_line, words};

use super::{
    answer, cells, command, deleting, editing, literal, margins, parts, rows, saving, selection, sorting,
    text,
};
use crate::clauses::clauses;
use crate::kinds::{self, Kind};
use crate::matching::{covers, quotations};
use crate::places::{MAX_STEPS, too_many_steps};
use crate::prompts::{DOCUMENT, SHEET};
use crate::revision::Licence;
use crate::run::{Flow, Run, miss};
use crate::step::{Done, FOUND, Step, no_way};

const REPLY_TOKENS: usize = 200;
const MAX_CHARS: usize = 800;
/// A request to see something wants no change to the text.
static SEEING: Phrases = Phrases::new("see, show, display, view, ver, mostr(a|ar|e), aparecer");

fn read(run: &mut Run, step: &Step, is_a_sheet: bool) -> Flow<Vec<(String, Kind)>> {
    let prompt = if is_a_sheet { &SHEET } else { &DOCUMENT };
    let (names, kinds): (Vec<_>, Vec<_>) = kinds::names(is_a_sheet).unzip();
    let message = format!("{}{}", step.left_unsaid(), clip(&one_line(step.words), MAX_CHARS));
    let reply = run.write(prompt, &message, REPLY_TOKENS + message.len() / 2)?;
    let mut wishes = Vec::new();
    for line in reply.lines().filter(|line| !line.trim().is_empty()) {
        let (wish, name) = line.rsplit_once(" =>").unwrap_or((line, ""));
        if let Some((change, _)) = wish.split_once(" and save") {
            let kind = Kind::of(change, if is_a_sheet { Kind::Write } else { Kind::Replace }, is_a_sheet);
            wishes.extend([(change.to_owned(), kind), ("save the file".to_owned(), Kind::Save)]);
            continue;
        }
        let index = match names.iter().position(|it| *it == name) {
            Some(index) => index,
            None => run.choose(prompt, &message, &format!("{wish} =>"), &names)?.0,
        };
        let kind = match Kind::of(wish, kinds.get(index).copied().unwrap_or(Kind::Impossible), is_a_sheet) {
            Kind::Type | Kind::Compose if step.before == FOUND && quotations(step.words).is_empty() => {
                Kind::Carry
            }
            Kind::Carry if step.result.is_empty() => Kind::of(wish, Kind::Compose, is_a_sheet),
            Kind::Format if covers(wish, "line number") && SEEING.occurs_in(&words(step.words)) => {
                Kind::Command
            }
            // The model doesn't see the selection, and so finds "this" unclear.
            Kind::Impossible
                if step.words.ends_with('?') && parts::is_of_the_selection(step, &run.screen) =>
            {
                Kind::Answer
            }
            kind => kind,
        };
        wishes.push((wish.to_owned(), kind));
    }
    wishes.dedup();
    if wishes.len() > 1 && !step.left_unsaid().is_empty() && step.before != FOUND {
        wishes.drain(..wishes.len().saturating_sub(clauses(step.words).len()));
    }
    if wishes.len() > MAX_STEPS { miss(too_many_steps()) } else { Ok(wishes) }
}

/// Nothing, if the step is for another app, and `may_leave` allows that.
pub fn meet(run: &mut Run, step: &Step, is_a_sheet: bool, may_leave: bool) -> Flow<Option<Done>> {
    let mut wishes = read(run, step, is_a_sheet)?;
    if may_leave && wishes.first().is_some_and(|(_, kind)| *kind == Kind::App) {
        return Ok(None);
    }
    wishes.retain(|(_, kind)| *kind != Kind::App);
    // A file has no window, and needs neither opening nor saving.
    if run.file.is_some() {
        wishes.retain(|(_, kind)| ![Kind::Save, Kind::Open].contains(kind));
        let takes_a_window =
            [Kind::Margin, Kind::Format, Kind::Command, Kind::Key, Kind::Answer, Kind::Impossible];
        wishes
            .iter_mut()
            .filter(|(_, kind)| takes_a_window.contains(kind))
            .for_each(|it| it.1 = Kind::Replace);
    }
    // Beside a change, these are what a model makes of a reason that the person gave.
    if wishes.iter().any(|(_, kind)| ![Kind::Answer, Kind::Save].contains(kind)) && !step.words.contains('?')
    {
        wishes.retain(|(wish, kind)| *kind != Kind::Answer || wish.starts_with("tell"));
    }
    let mut last = Done::from(Text::default());
    for (index, (_, kind)) in wishes.iter().enumerate() {
        let is_with = |(place, (_, other)): &(usize, &(String, Kind))| {
            *place == index || kind.group().is_some() && other.group() == kind.group()
        };
        let together: Vec<_> = wishes.iter().enumerate().filter(is_with).collect();
        if together[0].0 < index {
            continue;
        }
        let has = |wanted| together.iter().any(|(_, (_, kind))| *kind == wanted);
        let wish = together.iter().map(|(_, (wish, _))| wish.as_str()).collect::<Vec<_>>().join(", ");
        let step = &Step { wish: &wish, ..*step };
        // Of several commands or files, the step's words don't tell which is in hand.
        let has_twins = wishes.iter().filter(|(_, other)| other == kind).count() > 1;
        let own = &Step { words: if has_twins { &wish } else { step.words }, ..*step };
        run.tell(last.report);
        last = match kind {
            Kind::Type => text::dictate(run, step)?,
            Kind::Carry => text::carry(run, step)?,
            Kind::Compose => text::compose(run, step)?,
            Kind::Margin => margins::write(run, own)?,
            Kind::Format if is_a_sheet => selection::in_sheet(run, step)?,
            Kind::Format => selection::in_text(run, step)?,
            Kind::Duplicates => deleting::drop_repeated_lines(run)?,
            Kind::EmptyLines => deleting::drop_empty_lines(run)?,
            Kind::Write if cells::first_named(step.words, &[]).is_some() => cells::write(run, step)?,
            Kind::Write => rows::change(run, step)?,
            Kind::Sort => sorting::sort(run, step)?,
            Kind::Command => command::find_and_run(run, own)?,
            Kind::Save => saving::save(run, own)?,
            Kind::Open => saving::load(run, step)?,
            Kind::Answer => answer::from_window(run, step)?,
            Kind::Key => literal::press(run, &wish)?.map_or_else(|| miss(no_way()), Ok)?,
            Kind::App | Kind::Impossible => return miss(no_way()),
            _ => {
                let licence = Licence {
                    adds: has(Kind::Add),
                    deletes: has(Kind::Delete),
                    replaces: has(Kind::Replace),
                    moves: has(Kind::Move),
                    corrects: has(Kind::Correct),
                    translates: has(Kind::Translate),
                    rewrites: has(Kind::Rewrite),
                };
                editing::edit(run, step, licence)?
            }
        };
    }
    if wishes.is_empty() { miss(no_way()) } else { Ok(Some(last)) }
}
