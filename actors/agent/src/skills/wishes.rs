//! What a step wants of a document or a sheet. The model says it in plain English and names its kind, which picks
//! the skill. It sees only the request, so nothing in the window can add a wish.

use ploy_runtime::phrases::Phrases;
use ploy_runtime::text::{Lang, Text};
use ploy_runtime::web::{sentences, terms};
use ploy_runtime::words::{clip, one_line, words};

use super::{answer, command, literal, saving};
use crate::accounts::{leans_on_another, orders, own_words, target};
use crate::clauses::{bare, clauses};
use crate::document;
use crate::kinds::{self, Kind, words_outside_quotes};
use crate::matching::{copied, covers, quotations, respelt};
use crate::places::{MAX_STEPS, too_many_steps};
use crate::prompts::{DOCUMENT, SHEET};
use crate::revision::Licence;
use crate::run::{Flow, Run, miss};
use crate::skills::looks::selection;
use crate::skills::sheets::{new_columns, rows, sorting};
use crate::skills::texts::rewriting::language;
use crate::skills::texts::{deleting, editing, margins, parts, writing};
use crate::step::{Done, FOUND, Step, no_way};
use crate::window;

const REPLY_TOKENS: usize = 200;
const MAX_CHARS: usize = 800;
const MAX_LEAD_WORDS: usize = 3;
/// A request to see something wants no change to the text.
static SEEING: Phrases = Phrases::new("see, show, display, view, ver, mostr(a|ar|e), aparecer");
static ASKING: Phrases = Phrases::new(
    "(on|in|at|for|) (how (many|much|long|far)|which|when|who|where), what (is|was|are|were|would|will|s|time|day|have|has|do|does|did|am), \
     (em|a|de|ate|a partir de|) (quant(o|a)(s|)|qua(l|is)|quem|quando|onde), (a|em|de|ate|a partir de) que",
);
/// Places a text by what is already there.
static BESIDE: Phrases =
    Phrases::new("after, before, between, above, (under|below|beneath) the, to the * line");
/// What follows these is what the gaps of a text are to hold, and no dictation.
static FILLING_IN: Phrases = Phrases::new("fill (in|out), complet(e|a), preench(e|a|er)");

/// A model may lose this after other wishes.
static SAVING: Phrases =
    Phrases::new("save (it|that|the file|) (please|), (guarda|grava) (o ficheiro|isto|isso|)");
static A_LANGUAGE: Phrases = Phrases::new(
    "english, portuguese, language, translat(e|ed|ion), ingles, portugues, lingua, idioma, traduz(ir|a|), traducao",
);
static OF_SPELLING: Phrases =
    Phrases::new("spelling, grammar, typo(s|), error(s|), mistake(s|), accent(s|), punctuation");
static CONTRASTING: Phrases = Phrases::new("not, instead, nao (e|sao), e nao, em vez");
static WAYS: [(&str, Phrases); 2] = [
    ("first row", Phrases::new("row(s|), linha(s|)")),
    ("first column", Phrases::new("column(s|), coluna(s|)")),
];
static LEAVING: Phrases = Phrases::new("leave, keep");
static AS_IT_IS: Phrases =
    Phrases::new("alone, as (it|they|) (is|are), unchanged, untouched, the same (order|)");
/// A model may say only "at the bottom" for this.
static IN_A_MARGIN: Phrases = Phrases::new("(in|to) the footer, (n|a)o rodape");

/// A line's wishes, each with the kind that the model named for it, and whether it follows another in that line.
fn named_orders(line: &str) -> impl Iterator<Item = (&str, &str, bool)> {
    let (account, name) = line.rsplit_once(" =>").unwrap_or((line, ""));
    let all = orders(account);
    let name = if all.len() == 1 { name } else { "" };
    all.into_iter().enumerate().map(move |(index, wish)| (wish, name, index > 0))
}

fn is_to_leave_alone(wish: &str) -> bool {
    let own = words(wish);
    LEAVING.starts(&own) && AS_IT_IS.ends(&own)
}

/// A model may say "column" of a request that speaks only of a row, or the reverse.
fn same_way(wish: &str, request: &str) -> String {
    let (own, said) = (words(wish), words(request));
    let is_only =
        |words: &[String], way: usize| WAYS[way].1.occurs_in(words) && !WAYS[1 - way].1.occurs_in(words);
    let turned = (0..2).find(|&way| is_only(&said, way) && is_only(&own, 1 - way));
    turned.map_or_else(|| wish.to_owned(), |way| wish.replace(WAYS[1 - way].0, WAYS[way].0))
}

/// Whether a request ends in a question about facts, perhaps after a reason or a word to start with.
fn is_a_question(request: &str) -> bool {
    let asked = request.rsplit(": ").next().unwrap_or(request);
    let parts = clauses(asked);
    let is_a_lead = |part: &&str| words(part).len() <= MAX_LEAD_WORDS;
    request.trim_end().ends_with('?')
        && parts
            .split_last()
            .is_some_and(|(last, before)| ASKING.starts(&words(bare(last))) && before.iter().all(is_a_lead))
}

#[derive(PartialEq)]
pub struct Wish {
    /// In plain English.
    pub said: String,
    pub kind: Kind,
}

pub fn read(run: &mut Run, step: &Step, is_a_sheet: bool) -> Flow<Vec<Wish>> {
    let prompt = if is_a_sheet { &SHEET } else { &DOCUMENT };
    let (names, kinds): (Vec<_>, Vec<_>) = kinds::names(is_a_sheet).unzip();
    let message = format!("{}{}", step.left_unsaid(), clip(&one_line(step.words), MAX_CHARS));
    let reply = run.write(prompt, &message, REPLY_TOKENS + message.len() / 2)?;
    let mut wishes: Vec<Wish> = Vec::new();
    let lines = reply.lines().filter(|line| !line.trim().is_empty());
    for (said, name, is_continued) in lines.flat_map(named_orders).filter(|it| !is_to_leave_alone(it.0)) {
        let index = match names.iter().position(|it| *it == name) {
            Some(index) => index,
            None => run.choose(prompt, &message, &format!("{said} =>"), &names)?.0,
        };
        let named = kinds.get(index).copied().unwrap_or(Kind::Impossible);
        let kind = in_context(run, step, said, Kind::of(said, named, is_a_sheet), is_a_sheet);
        // A model makes wishes of their own of what a new column is to hold, to be called or to stand beside.
        let has_a_column = is_a_sheet && wishes.iter().any(|it| new_columns::is_wished(&it.said));
        let kind = if has_a_column && kind.may_be_of_content(said) { Kind::Write } else { kind };
        // A model puts a new name in English too.
        let said = &if kind == Kind::Command { respelt(said, step.words) } else { said.to_owned() };
        let said = &if is_a_sheet { same_way(said, step.words) } else { said.clone() };
        let leans = |last: &str| {
            leans_on_another(said) || target(said) == target(last.split(" and ").next().unwrap_or(last))
        };
        match wishes.last_mut() {
            Some(last) if last.kind.goes_on_in(kind, is_continued, leans(&last.said)) => {
                last.said = format!("{} and {said}", last.said);
                last.kind = if last.kind == Kind::Type { Kind::Add } else { last.kind };
            }
            _ => wishes.push(Wish { said: said.to_owned(), kind }),
        }
    }
    wishes.dedup();
    // Beside a change, a model also types the reason that the request began with.
    if let ([first, _, ..], [_, _, ..]) = (&sentences(step.words)[..], &wishes[..]) {
        let is_the_reason = |wish: &str| quotations(wish).pop().is_some_and(|it| covers(&wish[it], first));
        wishes
            .retain(|it| it.kind != Kind::Type || !quotations(first).is_empty() || !is_the_reason(&it.said));
    }
    // A model breaks a question into the sums that it takes, and calls some of those changes.
    let only_asks = wishes.iter().all(|it| Kind::Answer.fits(&words(&it.said)))
        && step.words.trim_end().ends_with('?')
        && clauses(step.words).last().is_some_and(|it| ASKING.starts(&words(bare(it))))
        && wishes.iter().any(|it| it.kind == Kind::Answer);
    let last = sentences(step.words).pop().unwrap_or_default();
    let shared = |wish: &str, text: &str| terms(wish).iter().filter(|it| terms(text).contains(it)).count();
    let only_repeats_one = is_a_question(last)
        && quotations(step.words).is_empty()
        && wishes.iter().all(|it| {
            it.said.contains(last)
                || it.said.ends_with("?\"")
                || shared(&it.said, last) > shared(&it.said, &step.words.replace(last, "")) + 1
        });
    if wishes.iter().any(|it| it.kind != Kind::Answer)
        && (only_asks || wishes.len() == 1 && (is_a_question(step.words) || only_repeats_one))
    {
        wishes = vec![Wish { said: step.words.to_owned(), kind: Kind::Answer }];
    }
    if wishes.len() > 1 && !step.left_unsaid().is_empty() && step.before != FOUND {
        drop_earlier(step, &mut wishes);
    }
    // Beside a change, these are what a model makes of a reason that the person gave.
    if wishes.iter().any(|it| ![Kind::Answer, Kind::Save, Kind::App].contains(&it.kind))
        && !step.words.contains('?')
    {
        wishes.retain(|it| it.kind != Kind::Answer || it.said.starts_with("tell"));
    }
    let ends_in_saving =
        clauses(step.words).iter().skip(1).last().is_some_and(|it| SAVING.is_all_of(&words(bare(it))));
    if ends_in_saving && wishes.iter().all(|it| it.kind != Kind::Save) {
        wishes.push(Wish { said: "save the file".into(), kind: Kind::Save });
    }
    if wishes.len() > MAX_STEPS { miss(too_many_steps()) } else { Ok(wishes) }
}

/// A wish's kind, given what the model wasn't told: the steps before, and the selection.
fn in_context(run: &Run, step: &Step, wish: &str, kind: Kind, is_a_sheet: bool) -> Kind {
    // At a loss, a model would put a text in the request's own language.
    let is_its_own = |name: &str| name == if run.lang == Lang::Pt { "Portuguese" } else { "English" };
    match kind {
        Kind::Type | Kind::Compose if step.before == FOUND && quotations(step.words).is_empty() => {
            Kind::Carry
        }
        Kind::Type | Kind::Add
            if !is_a_sheet
                && IN_A_MARGIN.occurs_in(&words_outside_quotes(step.words))
                && !step.words.contains([':', ',']) =>
        {
            Kind::Margin
        }
        // An account that only quotes the request's sentences has found no dictation in them.
        Kind::Type if sentences(step.words).len() > 1 && wish.contains(step.words.trim()) => Kind::Add,
        Kind::Type if FILLING_IN.starts(&words(bare(step.words))) => Kind::Replace,
        Kind::Translate
            if !A_LANGUAGE.occurs_in(&words(&format!("{} {}", step.words, step.before)))
                && language(wish).is_some_and(is_its_own) =>
        {
            if step.words.ends_with('?') {
                Kind::Answer
            } else {
                Kind::Impossible
            }
        }
        Kind::Carry if step.result.is_empty() => Kind::of(wish, Kind::Compose, is_a_sheet),
        Kind::Correct
            if !OF_SPELLING.occurs_in(&words(wish)) && CONTRASTING.occurs_in(&words(step.words)) =>
        {
            Kind::Replace
        }
        Kind::Format | Kind::Add if covers(wish, "line number") && SEEING.occurs_in(&words(step.words)) => {
            Kind::Command
        }
        Kind::Impossible if wish.starts_with("tell me") => Kind::Answer,
        Kind::Impossible if step.words.ends_with('?') && parts::is_of_the_selection(run, step) => {
            Kind::Answer
        }
        kind => kind,
    }
}

/// Told of the request before, a model lists its wishes again.
fn drop_earlier(step: &Step, wishes: &mut Vec<Wish>) {
    let is_earlier = |text: &str| copied(step.before, text).is_some() && copied(step.words, text).is_none();
    let is_old = |wish: &str| {
        quotations(wish).into_iter().any(|it| is_earlier(&wish[it])) || step.is_repeated_by(wish)
    };
    let last = wishes.pop();
    wishes.retain(|it| !is_old(&it.said));
    wishes.extend(last);
    wishes.drain(..wishes.len().saturating_sub(clauses(step.words).len()));
}

/// Whether a wish is about a line such as `debug = true`, and so about the text and not the editor's own settings.
fn names_a_key(wish: &str, request: &str, whole: &str) -> bool {
    keys(whole).any(|key| covers(wish, key) && covers(request, key))
}

fn keys(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter_map(|line| Some(line.split_once('=')?.0)).filter(|key| !terms(key).is_empty())
}

/// Nothing, if the step is for another app, and `may_leave` allows that.
pub fn meet(run: &mut Run, step: &Step, is_a_sheet: bool, may_leave: bool) -> Flow<Option<Done>> {
    let mut wishes = read(run, step, is_a_sheet)?;
    if may_leave && wishes.first().is_some_and(|it| it.kind == Kind::App) {
        return Ok(None);
    }
    let app = &run.screen.app.app.name;
    let only_opens_it = |wish: &str| {
        wish.starts_with("open ")
            && covers(wish, app)
            && covers(&format!("{app} open new blank sheet document"), wish)
    };
    wishes.retain(|it| it.kind != Kind::App && !only_opens_it(&it.said));
    let has_keys = window::document(&run.screen).is_some_and(|(_, it)| keys(it.text()).next().is_some());
    if has_keys && window::is_plain_text(&run.screen) && wishes.iter().any(|it| it.kind == Kind::Command) {
        let whole = document::read(run)?;
        let own = wishes
            .iter_mut()
            .filter(|it| it.kind == Kind::Command && names_a_key(&it.said, step.words, &whole));
        own.for_each(|it| it.kind = Kind::Replace);
    }
    // A file has no window, and needs neither opening nor saving.
    if run.document.is_a_file() {
        wishes.retain(|it| ![Kind::Save, Kind::Open].contains(&it.kind));
        let takes_a_window =
            [Kind::Margin, Kind::Format, Kind::Command, Kind::Key, Kind::Answer, Kind::Impossible];
        wishes
            .iter_mut()
            .filter(|it| takes_a_window.contains(&it.kind))
            .for_each(|it| it.kind = Kind::by_verb(&words(&it.said)));
    }
    grant(run, step, wishes, is_a_sheet).map(Some)
}

/// Gives each wish to its skill.
pub fn grant(run: &mut Run, step: &Step, wishes: Vec<Wish>, is_a_sheet: bool) -> Flow<Done> {
    let mut last = Done::from(Text::default());
    for (index, Wish { kind, .. }) in wishes.iter().enumerate() {
        let is_with = |(place, other): &(usize, &Wish)| {
            *place == index || kind.group().is_some() && other.kind.group() == kind.group()
        };
        let together: Vec<_> = wishes.iter().enumerate().filter(is_with).collect();
        if together[0].0 < index {
            continue;
        }
        let has = |wanted| together.iter().any(|(_, it)| it.kind == wanted);
        let wish = together.iter().map(|(_, it)| it.said.as_str()).collect::<Vec<_>>().join(", ");
        let others = wishes.iter().filter(|it| it.kind != Kind::Save).count() > together.len();
        let step = &Step { wish: &wish, is_one_of_several: others, ..*step };
        // Only wishes of other kinds can be told apart by the request's words, and changes to the text hardly.
        let is_apart = |it: &&Wish| it.kind != *kind && !(it.kind.writes() && kind.writes());
        let apart: Vec<_> = wishes.iter().filter(is_apart).map(|it| it.said.as_str()).collect();
        let words = own_words(step.words, &wish, &apart);
        let content = &Step { words: &words, ..*step };
        let has_twins = wishes.iter().filter(|it| it.kind == *kind).count() > 1;
        let own = &Step { words: if has_twins { &wish } else { &words }, ..*step };
        run.tell(last.report);
        last = match kind {
            Kind::Type if BESIDE.occurs_in(&words_outside_quotes(&wish)) => {
                editing::edit(run, content, Licence { adds: true, ..Licence::default() })?
            }
            Kind::Type => writing::dictate(run, step)?,
            Kind::Carry => writing::carry(run, step)?,
            Kind::Compose => writing::compose(run, step)?,
            Kind::Margin => margins::write(run, own)?,
            Kind::Format if is_a_sheet => selection::in_sheet(run, step)?,
            Kind::Format => selection::in_text(run, step)?,
            Kind::Duplicates => deleting::drop_repeated_lines(run)?,
            Kind::DoubledWords => deleting::drop_doubled_words(run)?,
            Kind::EmptyLines => deleting::drop_empty_lines(run)?,
            Kind::Write => rows::change(run, content)?,
            Kind::Sort => sorting::sort(run, step)?,
            Kind::Command
                if is_a_sheet
                    && let Some(least) = kinds::texts_for_cells(&wish, step.words)
                    && rows::columns_named(run, content)? >= least =>
            {
                rows::change(run, content)?
            }
            Kind::Command if is_a_sheet => command::find_and_run(run, own)?,
            Kind::Command => editing::by_command_or_words(run, own)?,
            Kind::Save => saving::save(run, own)?,
            Kind::Open => saving::load(run, step)?,
            Kind::Answer => answer::from_window(run, step)?,
            Kind::Key => match literal::press(run, &wish)? {
                Some(done) => done,
                None => command::find_and_run(run, &Step { words: &wish, ..*step })?,
            },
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
                editing::edit(run, content, licence)?
            }
        };
    }
    if wishes.is_empty() { miss(no_way()) } else { Ok(last) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_question_may_follow_a_word_to_start_with_but_not_an_order() {
        assert!(is_a_question("Remind me, when is it?") && is_a_question("quem assina?"));
        assert!(
            !is_a_question("add the fare to the list, and how much is it then?")
                && !is_a_question("can you sort it?")
        );
    }

    #[test]
    fn a_setting_is_the_texts_own_if_a_line_has_its_key() {
        let is_own = |wish| names_a_key(wish, wish, "[sound]\nvolume = 3\nrich==2.1");
        assert!(
            is_own("turn the volume down") && is_own("update rich to 2.2") && !is_own("turn on word wrap")
        );
        assert!(
            is_to_leave_alone("leave the volume alone") && !is_to_leave_alone("keep only the first line")
        );
    }

    #[test]
    fn a_row_is_not_taken_for_a_column() {
        assert_eq!(
            same_way("freeze the first column", "keep the row of dates in sight"),
            "freeze the first row"
        );
        for request in ["keep the names in sight", "the column, not the row"] {
            assert_eq!(same_way("freeze the first column", request), "freeze the first column");
        }
    }
}
