//! Changing a few lines of a text. The model names just those, so it can't spoil the rest. Where that proves doubtful
//! it also writes the whole anew, and the two are held against each other.

use ploy_runtime::phrases::Phrases;
use ploy_runtime::text;
use ploy_runtime::web::terms;
use ploy_runtime::words::words;

use super::line_orders::{Placing, applied, on_new_lines, only_list};
use super::parts;
use super::rewriting::{described, is_only_rearranged, rewritten, vetted, with_sums};
use crate::matching::{EXCEPTING, copied, covers, same, shares_a_word, stands_only_alone};
use crate::prompts::LINES;
use crate::revision::{Licence, Piece, Verdict, is_one_named_change, pieces, revised};
use crate::run::{Flow, Run};
use crate::step::{self, Step};

static AT_THE_END: Phrases = Phrases::new("(at|to) the (end|bottom), as (a|the) (new|) (last|final) line");
static BESIDE: Phrases =
    Phrases::new("after, before, between, above, below, under, top, start, first, second, third, order");
static A_LIST: Phrases =
    Phrases::new("(the|this|a|da|na) list(a|), bullet (point|), (last|another) item, ultimo ponto");
static OF_ITS_OWN: Phrases = Phrases::new("(a|new|own|separate|another) (line|paragraph)");
/// Fewer changed lines are judged one by one.
const MIN_RUN: usize = 3;
/// Lines that start with this many words alike are one line.
const LEAD_WORDS: usize = 4;

pub fn changed(run: &mut Run, step: &Step, licence: Licence, old: &str) -> Flow<String> {
    let new = as_the_model_has_it(run, step, licence, old)?;
    Ok(if licence.replaces {
        everywhere(step, old, only_where_named(step, old, new))
    } else {
        as_given(step, old, &new)
    })
}

/// A model puts a colon after a new line that it takes for a heading.
fn as_given<'a>(step: &Step, old: &str, new: &'a str) -> String {
    let own = |line: &'a str| {
        let is_given =
            |bare: &&str| step.words.contains(bare) && !step.words.contains(line) && !old.contains(line);
        line.strip_suffix(':').filter(is_given).unwrap_or(line)
    };
    new.split('\n').map(own).collect::<Vec<_>>().join("\n")
}

/// Having put a new value in the place of the one that the request names, a model goes on to the lines that have others.
fn only_where_named(step: &Step, old: &str, new: String) -> String {
    let (all, lines) = (pieces(old, &new), old.lines().collect::<Vec<_>>());
    let is_a_swap = |it: &Piece| it.is_a_change() && !it.old.trim().is_empty() && !it.new.trim().is_empty();
    let is_named = |it: &Piece| is_a_swap(it) && shares_a_word(step.words, &it.old);
    let is_astray = |it: &Piece| {
        let line = lines.get(it.line).copied().unwrap_or_default();
        is_a_swap(it)
            && !shares_a_word(&step.evidence(), line)
            && all.iter().any(|other| is_named(other) && other.new.trim() == it.new.trim())
    };
    if !all.iter().any(is_astray) || parts::is_by_place(step) {
        return new;
    }
    revised(&all, &all.iter().map(|it| !is_astray(it)).collect::<Vec<_>>())
}

/// A name that the request replaces goes wherever it stands, unless a word of the request singles out a line. A model
/// stops at the first.
fn everywhere(step: &Step, old: &str, new: String) -> String {
    let is_of_a_name = |it: &Piece| {
        let [was, is] = [&it.old, &it.new].map(|it| it.trim());
        was.starts_with(char::is_uppercase) && [was, is].iter().all(|it| copied(step.words, it) == Some(it))
    };
    let all = changes(old, &new);
    let Some(first) = all.first().filter(|first| is_of_a_name(first) && !parts::is_by_place(step)) else {
        return new;
    };
    let ((was, is), said) = ((first.old.trim(), first.new.trim()), terms(step.words));
    let holding: Vec<_> = old.lines().filter(|line| line.contains(was)).map(terms).collect();
    let singles_out = |term: &String| said.contains(term) && holding.iter().any(|line| !line.contains(term));
    let is_alike = all.iter().all(|it| (it.old.trim(), it.new.trim()) == (was, is));
    let is_meant = is_alike
        && !holding.iter().flatten().any(singles_out)
        && !is.contains(was)
        && !EXCEPTING.occurs_in(&words(step.words));
    if is_meant && stands_only_alone(old, was) { old.replace(was, is) } else { new }
}

fn as_the_model_has_it(run: &mut Run, step: &Step, licence: Licence, old: &str) -> Flow<String> {
    if let Some(new) =
        with_an_item(step, old).filter(|_| licence == Licence { adds: true, ..Licence::default() })
    {
        return Ok(new);
    }
    let (mut named, results, is_idle) = by_lines(run, step, old)?;
    if !is_idle && is_of_every_line(step, old, &named) {
        if is_agreed_as_one(run, step, old, &named)? {
            if let Some((was, is)) = old.lines().zip(named.lines()).find(|(was, is)| is_reworded(was, is))
                && rewritten(run, step, old)?.0 != named
            {
                run.confirm(text!(
                    "Change every line as {was} to {is}?",
                    "Mudo todas as linhas como {was} para {is}?",
                    was = step::named(was),
                    is = step::named(is)
                ))?;
            }
            return Ok(named);
        }
        named = old.to_owned();
    }
    let wish = format!("{}{results}", step.wish);
    let with_results = &Step { wish: &wish, ..*step };
    if !is_idle && is_plain(with_results, licence, old, &named) {
        return Ok(named);
    }
    let (whole, results) = rewritten(run, step, old)?;
    // Of several wishes, one may have no word that the text has.
    let is_agreed = whole == named
        && step.wish.contains(", ")
        && is_anchored(step, old, &whole)
        && old.lines().count() == whole.lines().count();
    let only_trims = named == old
        && is_of_every_line(step, old, &whole)
        && old.lines().zip(whole.lines()).all(|(was, is)| !is.is_empty() && was.contains(is));
    if is_agreed
        || is_one_named_change(step.words, old, &whole)
        || only_trims && is_agreed_as_one(run, step, old, &whole)?
    {
        return Ok(whole);
    }
    let with_results = &Step { wish: &format!("{wish}{results}"), ..*step };
    let mut best = old.to_owned();
    for (new, other) in [(&named, &whole), (&whole, &named)] {
        let new = kept(run, with_results, licence, old, new, other)?;
        let worth = |text: &str| (changed_lines(old, text), !changes(old, text).iter().any(is_a_misfit));
        // What is left of a replacement may be only its new half.
        let is_half = !licence.adds && changes(old, &new).iter().all(is_added);
        best = if worth(&new) > worth(&best) && !is_half { new } else { best };
    }
    Ok(best)
}

/// Whether a line both loses and gains, and so is more than trimmed or marked.
fn is_reworded(old: &str, new: &str) -> bool {
    let [old, new] = [old, new].map(words);
    old.iter().any(|it| !new.contains(it)) && new.iter().any(|it| !old.contains(it))
}

/// Half of a change to every line would be of no use, so it is judged by its first.
fn is_agreed_as_one(run: &mut Run, step: &Step, old: &str, new: &str) -> Flow<bool> {
    let mut pairs = old.lines().zip(new.lines()).enumerate().filter(|(_, (was, is))| was != is);
    let sample = pairs.next().map(|(line, (was, is))| Piece { old: was.into(), new: is.into(), line });
    sample.map_or(Ok(false), |it| run.leans_to(&step.evidence(), &described(&it, old)))
}

/// The text with one more item, if that is the wish and it has just one marked list.
fn with_an_item(step: &Step, old: &str) -> Option<String> {
    let (item, list) = step.wish.strip_prefix("add \"")?.split_once("\" to ")?;
    let (item, mut lines) = (copied(step.words, item)?, old.lines().map(str::to_owned).collect::<Vec<_>>());
    let (last, mark) =
        only_list(old).filter(|_| list.ends_with("list") && !BESIDE.occurs_in(&words(list)))?;
    lines.insert(last + 1, format!("{mark} {item}"));
    Some(lines.join("\n"))
}

/// The text after the model's orders, the results of their sums, and whether any of them did nothing.
fn by_lines(run: &mut Run, step: &Step, old: &str) -> Flow<(String, String, bool)> {
    let lines = old.lines().filter(|line| !line.trim().is_empty());
    let numbered: String = (1..).zip(lines).map(|(number, line)| format!("{number}. {line}\n")).collect();
    let (script, results) = with_sums(run, step, &LINES, &format!("{numbered}{}", step.asked()), old)?;
    let wish = words(step.wish);
    let place = match () {
        () if step.wish.contains(", add") => Placing::AsSaid,
        () if A_LIST.occurs_in(&words(step.words))
            && !BESIDE.occurs_in(&wish)
            && only_list(old).is_some() =>
        {
            Placing::InTheList
        }
        () if AT_THE_END.ends(&wish)
            || AT_THE_END.ends(&words(step.words.split(':').next().unwrap_or_default()))
                && !BESIDE.occurs_in(&wish) =>
        {
            Placing::AtTheEnd
        }
        () if AT_THE_END.occurs_in(&wish) || !BESIDE.occurs_in(&wish) => Placing::AfterTheList,
        () => Placing::AsSaid,
    };
    let script = if OF_ITS_OWN.occurs_in(&wish) { on_new_lines(old, &script) } else { script };
    let (new, is_idle) = applied(old, &script, place);
    Ok((new, results, is_idle))
}

/// To a model, raising a figure is adding.
fn widened(licence: Licence, step: &Step, old: &str, new: &str) -> Licence {
    let is_in_place = new.lines().count() == old.lines().count()
        && is_anchored(step, old, new)
        && !BESIDE.occurs_in(&words(step.wish));
    Licence { replaces: licence.replaces || is_in_place, ..licence }
}

/// Whether the request accounts for every change by its own words, so that no second opinion is needed.
fn is_plain(step: &Step, licence: Licence, old: &str, new: &str) -> bool {
    let (asked, all) = (step.evidence(), changes(old, new));
    let is_asked = |it: &Piece| {
        it.verdict(widened(licence, step, old, new), &asked) == Verdict::Asked && !it.overreaches(&asked)
    };
    let is_an_echo = |it: &Piece| {
        old.lines().any(|line| line == it.new.trim_end())
            || is_padded(it, &asked, old)
            || it.leaves_a_blank(&asked)
    };
    let does_all = (!licence.deletes || all.iter().any(|it| it.new.is_empty()))
        && (licence.adds || !all.iter().all(is_added));
    !all.is_empty()
        && does_all
        && !(licence.replaces && all.iter().any(is_a_misfit))
        && is_anchored(step, old, new)
        && all.iter().all(|it| is_asked(it) && !is_an_echo(it))
}

/// What stands of one way's text, given the other's. Told of a line that isn't there, a model changes a like one or
/// adds it, but not in the same way twice.
fn kept(run: &mut Run, step: &Step, licence: Licence, old: &str, new: &str, other: &str) -> Flow<String> {
    let (asked, own, theirs) = (step.evidence(), changes(old, new), changes(old, other));
    // A reply that has lost most of the text seconds no removal.
    let is_whole =
        2 * old.lines().filter(|line| other.lines().any(|it| it == *line)).count() >= old.lines().count();
    let is_shared = |it: &Piece| {
        if it.new.is_empty() && it.old.ends_with('\n') {
            return is_whole && !other.lines().any(|line| line == it.old.trim_end());
        }
        theirs.iter().any(|that| that.old == it.old && same(&that.new, &it.new))
    };
    let (shared, alone): (Vec<_>, Vec<_>) = own.iter().cloned().partition(is_shared);
    let is_astray = !is_anchored(step, old, new) || !licence.adds && own.iter().all(is_added);
    if shared.is_empty() && is_astray
        || alone
            .iter()
            .any(|it| it.overreaches(&asked) || is_padded(it, &asked, old) || is_misplaced(it, old))
    {
        return Ok(if is_only_rearranged(step, old, new) { new } else { old }.to_owned());
    }
    vetted(run, step, widened(licence, step, old, new), old, new.to_owned(), &shared)
}

/// Whether one change runs all the way down, with no line picked out.
fn is_of_every_line(step: &Step, old: &str, new: &str) -> bool {
    let filled = old.lines().filter(|line| !line.trim().is_empty()).count();
    new.lines().count() == old.lines().count()
        && changed_lines(old, new) >= MIN_RUN.max(filled.saturating_sub(1))
        && !is_anchored(step, old, new)
}

fn changed_lines(old: &str, new: &str) -> usize {
    let mut all = changes(old, new);
    all.dedup_by(|next, one| next.line == one.line && !is_added(next) && !is_added(one));
    all.len()
}

/// Whether a new line has all of an old one that nobody spoke of.
fn is_padded(piece: &Piece, asked: &str, old: &str) -> bool {
    is_added(piece)
        && old
            .lines()
            .any(|line| !terms(line).is_empty() && covers(&piece.new, line) && !shares_a_word(asked, line))
}

/// Whether a change puts the start of one line in another, as when a model runs two together.
fn is_misplaced(piece: &Piece, old: &str) -> bool {
    let new = words(&piece.new);
    let mut others = old.lines().enumerate().filter(|(at, _)| *at != piece.line).map(|(_, line)| words(line));
    !is_added(piece) && new.len() >= LEAD_WORDS && others.any(|it| it.starts_with(&new[..LEAD_WORDS]))
}

/// Whether a figure takes the place of something that is none.
fn is_a_misfit(piece: &Piece) -> bool {
    !piece.old.trim().is_empty()
        && piece.new.contains(char::is_numeric)
        && !piece.old.contains(char::is_numeric)
}

fn is_added(piece: &Piece) -> bool {
    piece.old.is_empty() && piece.new.ends_with('\n')
}

fn changes(old: &str, new: &str) -> Vec<Piece> {
    pieces(old, new).into_iter().filter(Piece::is_a_change).collect()
}

/// Whether lines were only added, or some word of the request tells a changed line from the others.
fn is_anchored(step: &Step, old: &str, new: &str) -> bool {
    let (said, lines) = (terms(&step.evidence()), old.lines().map(terms).filter(|it| !it.is_empty()));
    let tells = |term: &String| {
        said.contains(term) && (lines.clone().count() == 1 || lines.clone().any(|line| !line.contains(term)))
    };
    let mut held = changes(old, new).into_iter().filter(|it| !is_added(it)).peekable();
    held.peek().is_none()
        || held.any(|it| terms(old.lines().nth(it.line).unwrap_or_default()).iter().any(tells))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_replaced_wherever_it_stands_unless_a_line_is_singled_out() {
        let (old, once) = ("Monday: Rui\nFriday: Rui", "Monday: Eva\nFriday: Rui");
        let new = |words| everywhere(&Step { words, wish: words, ..Step::default() }, old, once.into());
        assert_eq!(new("Eva takes over from Rui"), "Monday: Eva\nFriday: Eva");
        assert_eq!(["Eva takes over from Rui on Monday", "make the first Rui Eva"].map(new), [once; 2]);
    }

    #[test]
    fn an_item_joins_the_only_list() {
        let step = Step { words: "junta figos", wish: "add \"figos\" to the list", ..Step::default() };
        assert_eq!(with_an_item(&step, "- a\n- b\nBye").unwrap(), "- a\n- b\n- figos\nBye");
        assert_eq!(with_an_item(&step, "- a\nLater\n- b"), None);
    }

    #[test]
    fn a_word_that_every_line_has_points_to_none() {
        let anchored = |words| {
            is_anchored(&Step { words, ..Step::default() }, "May 5 km\nJune 8 km", "May 5 km\nJune 9 km")
        };
        assert!(anchored("June was 9") && !anchored("July was 9 km"));
    }

    #[test]
    fn a_change_is_plain_only_if_it_loses_nothing_unnamed_and_meets_each_wish() {
        let step = Step { words: "Eva takes over from Rui", ..Step::default() };
        let plain = |licence, new| is_plain(&step, licence, "Monday: Rui\nFriday: Ana", new);
        let replaces = Licence { replaces: true, ..Licence::default() };
        assert!(plain(replaces, "Monday: Eva\nFriday: Ana"));
        for new in
            ["Eva\nFriday: Ana", "Monday: Rui\nFriday: Eva", "Friday: Ana", "Monday: Rui\nFriday: Ana\nEva"]
        {
            assert!(!plain(replaces, new), "{new}");
        }
        assert!(!plain(Licence { adds: true, ..replaces }, "Monday: Rui\nFriday: Ana\nEva 9"));
        assert!(!plain(Licence { deletes: true, ..replaces }, "Monday: Eva\nFriday: Ana"));
    }

    #[test]
    fn a_new_line_has_no_colon_that_nobody_gave() {
        let new = |words| as_given(&Step { words, ..Step::default() }, "Tea:\nmint", "Shop:\nTea:\nmint");
        assert_eq!(
            ["put Shop above Tea", "put Shop: on top"].map(new),
            ["Shop\nTea:\nmint", "Shop:\nTea:\nmint"]
        );
    }

    #[test]
    fn a_new_name_goes_only_where_the_named_one_stood() {
        let (old, new) = ("Mon: Ann\nTue: Eva\nWed: Ann", "Mon: Gil\nTue: Gil\nWed: Gil");
        let kept = |words| only_where_named(&Step { words, ..Step::default() }, old, new.into());
        assert_eq!(kept("Gil takes over from Ann"), "Mon: Gil\nTue: Eva\nWed: Gil");
        assert_eq!(["Gil takes over from Ann, and does Tue", "Gil does them all"].map(kept), [new; 2]);
    }
}
