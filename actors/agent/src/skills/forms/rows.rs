//! Which rows of a list a request means. The others' controls are kept from the model, and can't be pressed.

use ploy_runtime::language::language;
use ploy_runtime::phrases::Phrases;
use ploy_runtime::screen::{Flags, Role};
use ploy_runtime::text::Lang;
use ploy_runtime::web::{figures, rank, terms};
use ploy_runtime::words::{clip, one_line, words};
use serde_json::json;

use super::evidence::terms_shown;
use super::surface::Surface;
use crate::matching::{covers, mentions, names_in, offset, same, verb_of};
use crate::order::{Order, SIGNS};
use crate::prompts::{ITEM, TRANSLATE};
use crate::run::{Flow, Run, SURE};
use crate::step::Step;
use crate::table::CELL_BREAK;
use crate::window::Control;

/// A shorter list is shown whole.
const LEAST_FOLDED: usize = 4;
/// The model chooses among no more rows than this, and is shown no more that fit alike.
const MAX_OFFERED: usize = 24;
const MAX_ALIKE: usize = 3;
const ROW_CHARS: usize = 70;

static PARTICLES: Phrases =
    Phrases::new("off, out, new, now, one, all, old, get, put, set, add, too, see, ver, por, dia");
static ALL_BUT: Phrases =
    Phrases::new("(everything|everyone|all|all of them|tudo|tod(o|a)s) (except|but|apart from|menos|exceto)");
static ENDS: [(Phrases, Order, bool); 4] = [
    (Phrases::new("cheapest, least expensive, mais barat(o|a)"), Order::Size, true),
    (Phrases::new("dearest, most expensive, mais car(o|a)"), Order::Size, false),
    (Phrases::new("earliest, soonest, oldest, due (back|) first, mais (cedo|antig(o|a))"), Order::Time, true),
    (Phrases::new("latest, newest, most recent, mais recente"), Order::Time, false),
];

#[derive(Default)]
pub struct Rows {
    all: Vec<String>,
    /// The best first.
    meant: Vec<String>,
    /// Those that the request fits alike, so that it means none of them.
    alike: Vec<String>,
    /// Code picked them out, by their figures or as all but some.
    pub is_by_rule: bool,
}

impl Rows {
    /// Settles them afresh if a row is new, and puts the pointer on the first if that shows more of it.
    pub fn settle(&mut self, run: &mut Run, step: &Step, surface: Surface) -> Flow<()> {
        let controls = surface.listed(run);
        let all = rows_among(run, surface, &controls);
        if surface == Surface::OwnDialog || all.iter().all(|row| self.all.contains(row)) {
            return Ok(());
        }
        // A name that the window lacks is no row's, however like one it is.
        let shown = terms_shown(&controls);
        let strangers: Vec<_> = names_in(step.words)
            .into_iter()
            .filter(|it| surface == Surface::Window && !shown.contains(it))
            .collect();
        let said = format!("{}\n{}", without_its_verb(step, surface), step.earlier());
        let said: String = said
            .split_inclusive(' ')
            .filter(|word| !terms(word).iter().any(|it| strangers.contains(it)))
            .collect();
        let within = within_a_limit(step.words, &all).or_else(|| all_but(step.words, &all));
        let is_by_rule = within.is_some();
        let (meant, alike) = within.map_or_else(|| by_words(&said, &all), |meant| (meant, Vec::new()));
        *self = Self { all, meant, alike, is_by_rule };
        // One thing may be in two lists, as a card is in its sidebar.
        let size = |row: &str| controls.iter().filter(|it| it.row() == Some(row)).count();
        if let [one, other] = &self.alike[..]
            && (one.starts_with(other) || other.starts_with(one))
            && size(one) != size(other)
        {
            self.meant = std::mem::take(&mut self.alike);
        }
        if self.meant.is_empty()
            && surface == Surface::Page
            && run.lang == Lang::En
            && is_in_portuguese(run, &self.all)
        {
            let asked = format!("To Portuguese: {}", one_line(step.wish));
            self.meant = by_words(&run.write(&TRANSLATE, &asked, 40 + step.wish.len())?, &self.all).0;
        }
        if self.meant.is_empty() {
            self.meant.extend(at_an_end(&step.evidence(), &self.all));
            self.is_by_rule = !self.meant.is_empty() && surface == Surface::Window;
        }
        if self.meant.is_empty()
            && self.alike.is_empty()
            && strangers.is_empty()
            && (self.is_folded() || surface == Surface::Page)
            && self.all.len() > 1
            && self.all.len() <= MAX_OFFERED
        {
            self.meant.extend(by_meaning(run, step, &self.all)?);
        }
        let is_first = |it: &&Control| self.row_of(it).is_some_and(|row| self.meant.first() == Some(row));
        if let Some(host) = controls.iter().filter(is_first).find(|it| surface.hides_more(run, it)) {
            run.act("page_hover", json!({ "element": host.number }))?;
        }
        Ok(())
    }

    /// Whether the page has a list, and the step has no word of any one of its rows.
    pub fn lack(run: &Run, step: &Step) -> bool {
        let all = rows_among(run, Surface::Page, &Surface::Page.listed(run));
        !all.is_empty() && by_words(&step.evidence(), &all) == Default::default()
    }

    pub fn is_folded(&self) -> bool {
        self.all.len() >= LEAST_FOLDED
    }

    /// The row that a control is in, or that it is.
    fn row_of(&self, control: &Control) -> Option<&String> {
        let own = control.row().unwrap_or(&control.element.label);
        // A row's own label, or its box's, may be only its first cells.
        let is_it = |row: &str| {
            same(row, own)
                || words(own).len() > usize::from(!control.is_switch()) && words(row).starts_with(&words(own))
        };
        self.all
            .iter()
            .find(|row| *row == own)
            .or_else(|| self.all.iter().find(|row| control.row().is_none() && is_it(row)))
    }

    /// Whether there are rows, and none has controls of its own.
    pub fn is_bare(&self, controls: &[Control]) -> bool {
        self.is_folded()
            && controls.iter().all(|it| it.row().is_none() && !(it.is_switch() && self.is_one(it)))
    }

    /// Whether it is a row, or in one.
    pub fn is_one(&self, control: &Control) -> bool {
        self.row_of(control).is_some()
    }

    pub fn is_shown(&self, control: &Control) -> bool {
        !self.is_folded() || self.row_of(control).is_none() || self.is_near(control)
    }

    /// Whether the request fits its row, alone or among others.
    pub fn is_near(&self, control: &Control) -> bool {
        self.row_of(control).is_some_and(|row| self.meant.contains(row) || self.alike.contains(row))
    }

    pub fn is_meant(&self, control: &Control) -> bool {
        self.row_of(control).is_some_and(|row| self.meant.contains(row))
    }

    pub fn meant_count(&self) -> usize {
        self.meant.len()
    }

    /// The other rows that are meant, if it is in a row.
    pub fn meant_beside(&self, control: &Control) -> Vec<&str> {
        self.meant
            .iter()
            .map(String::as_str)
            .filter(|it| control.row().is_some_and(|row| row != *it))
            .collect()
    }

    /// Whether it is in a row that the request doesn't single out.
    pub fn rules_out(&self, control: &Control) -> bool {
        let is_a_guess =
            |row: &String| control.row().is_some() || !control.is_switch() && self.alike.contains(row);
        self.row_of(control).is_some_and(is_a_guess) && !self.is_meant(control)
    }

    pub fn has_line(&self, line: &str) -> bool {
        self.all.iter().any(|row| covers(row, line))
    }
}

/// The verb of an order on a page may be another row's state, as Blocked is.
fn without_its_verb(step: &Step, surface: Surface) -> String {
    let (evidence, verb) = (step.evidence(), verb_of(step.wish));
    let is_kept = |word: &&str| surface != Surface::Page || !same(word, verb);
    evidence.split_inclusive(char::is_whitespace).filter(is_kept).collect()
}

fn is_in_portuguese(run: &Run, rows: &[String]) -> bool {
    run.page.language.starts_with("pt") || language(&rows.join(". "), Lang::En) == Lang::Pt
}

fn rows_among(run: &Run, surface: Surface, controls: &[Control]) -> Vec<String> {
    // A grid's rows may have no controls of their own, and be worked from a toolbar.
    let is_a_grid = surface == Surface::Page && controls.iter().all(|it| it.row().is_none());
    let in_table: Vec<_> =
        run.page.text.lines().filter(|it| is_a_grid && it.contains(CELL_BREAK)).map(words).collect();
    // A pop-up's list covers the page's.
    let is_on_top = |it: &Control| it.element.is(Flags::IN_DIALOG);
    let is_covered = surface == Surface::Page
        && controls.iter().filter(|it| is_on_top(it) && it.row().is_some()).count() >= LEAST_FOLDED;
    let mut all: Vec<String> = Vec::new();
    for control in controls.iter().filter(|it| !is_covered || is_on_top(it)) {
        let label = control.element.label.as_str();
        // A menu's entry only lights up under the pointer.
        let is_an_entry =
            matches!(control.element.role, Role::Button | Role::MenuItem) && words(label).len() < 3;
        let own = (surface.hides_more(run, control) && !is_an_entry || in_table.contains(&words(label)))
            .then_some(label);
        all.extend(control.row().or(own).filter(|row| !all.iter().any(|it| it == row)).map(str::to_owned));
    }
    all
}

/// The rows with a word of the request that no other has, or else the one with the most, or the one that it names in
/// full. Failing that come, second, those that fit alike.
fn by_words(request: &str, rows: &[String]) -> (Vec<String>, Vec<String>) {
    let is_in_all = |word: &str| rows.len() >= LEAST_FOLDED && rows.iter().all(|row| mentions(row, word));
    let said: Vec<Vec<_>> = rows
        .iter()
        .map(|row| {
            row.split_whitespace()
                .filter(|word| !terms(word).is_empty() && mentions(request, word) && !is_in_all(word))
        })
        .map(|words| words.flat_map(terms).collect())
        .collect();
    let most = said.iter().map(Vec::len).max().unwrap_or_default();
    let those = |fits: &dyn Fn(usize) -> bool| -> Vec<String> {
        (0..rows.len()).filter(|&at| fits(at)).map(|at| rows[at].clone()).collect()
    };
    let is_its_own = |term: &String| said.iter().filter(|terms| terms.contains(term)).count() == 1;
    // A short word that is no name, such as "off", is often in a row by chance.
    let is_telling = |at: usize, term: &String| {
        let is_a_name = |word: &str| !word.starts_with(char::is_lowercase) && same(word, term);
        let is_a_thing = term.len() > 3 || term.len() == 3 && !PARTICLES.starts(std::slice::from_ref(term));
        is_its_own(term) && (is_a_thing || rows[at].split_whitespace().any(is_a_name))
    };
    let mut meant = those(&|at| said[at].iter().any(|term| is_telling(at, term)));
    let mut best = those(&|at| most > 0 && said[at].len() == most);
    let whole: Vec<_> = best.iter().filter(|row| covers(request, row)).cloned().collect();
    match () {
        _ if !meant.is_empty() => {
            let first = rank(request, &meant.iter().map(String::as_str).collect::<Vec<_>>());
            meant.swap(0, first.first().map_or(0, |(at, _)| *at));
            (meant, Vec::new())
        }
        _ if best.len() == 1 => (best, Vec::new()),
        _ if whole.len() == 1 => (whole, Vec::new()),
        _ => {
            best.truncate(MAX_ALIKE);
            (Vec::new(), best)
        }
    }
}

/// The row that a request means by its figure or its date, as "the cheapest" does. Code compares them.
fn at_an_end(request: &str, rows: &[String]) -> Option<String> {
    let (_, order, is_rising) = ENDS.iter().find(|(said, ..)| said.occurs_in(&words(request)))?;
    let rows: Vec<_> = rows.iter().map(String::as_str).collect();
    // Like rows would change places if they were sorted from the other end.
    let (first, last) = (*order.sorted(&rows, *is_rising)?.first()?, order.sorted(&rows, !is_rising)?.pop()?);
    (first == last).then(|| first.to_owned())
}

/// The rows whose only figure is within the request's, as in "those under 50".
fn within_a_limit(request: &str, rows: &[String]) -> Option<Vec<String>> {
    let only = |text: &str| {
        <[_; 1]>::try_from(figures(text))
            .ok()
            .and_then(|[it]| Some((offset(text, it.written), it.value.parse::<f64>().ok()?)))
    };
    let (at, limit) = only(request)?;
    let (sign, _) = SIGNS.iter().find(|(_, said)| said.ends(&words(&request[..at])))?;
    let admits = |figure: f64| {
        sign.contains(if figure < limit {
            '<'
        } else if figure > limit {
            '>'
        } else {
            '='
        })
    };
    let figures: Vec<_> = rows.iter().map(|row| Some(only(row)?.1)).collect::<Option<_>>()?;
    let meant: Vec<_> =
        rows.iter().zip(figures).filter(|(_, it)| admits(*it)).map(|(row, _)| row.clone()).collect();
    // With a further condition, the words must tell.
    Some(meant).filter(|it| !it.is_empty() && names_in(request).is_empty())
}

/// The rows of "everything except the red one".
fn all_but(request: &str, rows: &[String]) -> Option<Vec<String>> {
    let own = words(request.split([',', '.', ';']).next()?);
    let but = ALL_BUT.places(&own).next()?;
    let (spared, _) = by_words(&own[but.end..].join(" "), rows);
    let others: Vec<_> = rows.iter().filter(|row| !spared.contains(row)).cloned().collect();
    // Another that is named may be one more to spare.
    let is_plain = by_words(request, rows).0.len() == spared.len() && figures(request).is_empty();
    (is_plain && !spared.is_empty() && !others.is_empty()).then_some(others)
}

/// The row that the model is sure of, where no word tells.
fn by_meaning(run: &mut Run, step: &Step, rows: &[String]) -> Flow<Option<String>> {
    let lines: Vec<_> = rows.iter().map(|row| clip(&one_line(row), ROW_CHARS)).collect();
    let replies: Vec<_> = lines.iter().map(String::as_str).chain(["none"]).collect();
    let (index, belief) =
        run.choose(&ITEM, &format!("{}\n{}", lines.join("\n"), step.explained()), "", &replies)?;
    Ok(rows.get(index).filter(|_| belief >= SURE).cloned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_at_an_end_is_found_by_code_unless_it_has_a_twin() {
        let rows = ["Tea, 9 May, 4.50", "Jam, 3 May, 12", "Figs, 1 June, 12"].map(String::from);
        assert_eq!(at_an_end("drop the cheapest", &rows), Some(rows[0].clone()));
        assert_eq!(at_an_end("paga o mais antigo", &rows), Some(rows[1].clone()));
        assert_eq!([at_an_end("the dearest", &rows), at_an_end("the red one", &rows)], [None, None]);
    }

    #[test]
    fn rows_within_a_limit_are_found_by_code() {
        let rows = ["Tea 4.50", "Jam 12", "Figs 9"].map(String::from);
        assert_eq!(within_a_limit("take anything under £10", &rows).unwrap(), ["Tea 4.50", "Figs 9"]);
        assert_eq!(
            ["take 10", "take what Ivo has under 10"].map(|it| within_a_limit(it, &rows)),
            [None, None]
        );
    }

    #[test]
    fn a_row_is_meant_only_if_the_request_tells_it_from_the_others() {
        let rows = ["Eva Lund Oslo", "Eva Reis Porto", "Rui Reis Oslo", "Rui Reis"].map(String::from);
        let places = |found: Vec<String>| -> Vec<usize> {
            found.iter().flat_map(|row| rows.iter().position(|it| it == row)).collect()
        };
        for (request, meant, alike) in [
            ("flag Lund", vec![0], vec![]),
            ("flag Eva Reis", vec![1], vec![]),
            ("flag Rui Reis", vec![3], vec![]),
            ("flag Eva", vec![], vec![0, 1]),
            ("flag the baker", vec![], vec![]),
        ] {
            let found = by_words(request, &rows);
            assert_eq!((places(found.0), places(found.1)), (meant, alike), "{request}");
        }
    }

    #[test]
    fn all_but_some_rows_are_the_others() {
        let rows = ["Green tea", "Plum jam", "Dried figs"].map(String::from);
        assert_eq!(all_but("order everything except the jam", &rows).unwrap(), ["Green tea", "Dried figs"]);
        let unclear =
            ["order all but the cheese", "order all but the jam, and not the figs", "order the jam"];
        assert_eq!(unclear.map(|it| all_but(it, &rows)), [None, None, None]);
    }
}
