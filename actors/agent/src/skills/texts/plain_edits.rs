//! Changes to a text that code makes alone, where the request's words say all of it. A model that writes the text anew
//! tends to leave it as it was, or to spoil another line.

use ploy_runtime::phrases::Phrases;
use ploy_runtime::words::words;

use crate::accounts::old_and_new;
use crate::matching::{
    EXCEPTING, SWAPPING, copied, mentions, quotations, shares_a_word, span, spanned, standing_out,
};
use crate::revision::Licence;
use crate::step::Step;

static THE_TOP: Phrases =
    Phrases::new("top, first, start, beginning, topo, primeir(o|a), inicio, principio, cima, cabeca");
static THE_END: Phrases = Phrases::new("end, last, bottom, fim, final, ultim(o|a), fundo, baixo");
static ABOVE: Phrases = Phrases::new(
    "before, above, ahead of, antes d(e|o|a|os|as), (por |a)cima d(e|o|a|os|as), cima d(e|o|a|os|as)",
);
static BELOW: Phrases = Phrases::new(
    "after, under(neath|), below, beneath, (depois|baixo|abaixo|debaixo) d(e|o|a|os|as), a seguir a(o|os|s|)",
);
static THE_TITLE: Phrases = Phrases::new("title, heading, titulo, cabecalho");
static SWAP: Phrases = Phrases::new("swap, exchange, troca (o|a|)");
static HAVE_SWAPPED: Phrases = Phrases::new("(have|) (swapped|traded), trocaram");
static PLACES: Phrases = Phrases::new("places, order, positions, (a|)round, lugar, ordem, posicao");
static OVER_ALL: Phrases = Phrases::new(
    "select (all|everything|all the text) (and|then|and then|) (type|write|replace it), seleciona (tudo|todo o texto) (e|) (escreve|digita)",
);
static TICKING: Phrases = Phrases::new(
    "tick (off|), (check|mark) (it|them|) off, cross off, (as|s|is|are) (done|finished), assinala, (como|esta|estao) (feit|concluid)(o|a)(s|)",
);
static NO_TICK: Phrases = Phrases::new("delete, remove, drop, move, when, once, apaga, tira, quando");
static ONE_LINE: Phrases = Phrases::new("(one|single|same) line, (mesma|so|unica) linha, linha so");
static SEPARATORS: [(Phrases, &str); 2] = [
    (Phrases::new("semicolon(s|), ponto(s|) e virgula"), "; "),
    (Phrases::new("comma(s|), virgula(s|)"), ", "),
];
static MARKS: [(Phrases, &str); 9] = [
    (Phrases::new("comma(s|)"), ","),
    (Phrases::new("semicolon(s|)"), ";"),
    (Phrases::new("colon(s|)"), ":"),
    (Phrases::new("tab(s|)"), "\t"),
    (Phrases::new("space(s|)"), " "),
    (Phrases::new("underscore(s|)"), "_"),
    (Phrases::new("dash(es|), hyphen(s|)"), "-"),
    (Phrases::new("slash(es|)"), "/"),
    (Phrases::new("dot(s|), period(s|), full stop(s|)"), "."),
];
static IDLE: Phrases = Phrases::new("the, all, every, each, a");
static COMMENTING: Phrases = Phrases::new("comment out");
static UNCOMMENTING: Phrases = Phrases::new("uncomment");
const UNTICKED: &str = "[ ]";

/// The whole text as it is to be, if the step is one of these.
pub fn made(step: &Step, licence: Licence, whole: &str) -> Option<String> {
    let whole = whole.trim_end();
    if licence == (Licence { moves: true, ..Licence::default() })
        && let Some(new) = moved(step, whole)
    {
        return Some(new);
    }
    if licence == (Licence { replaces: true, ..Licence::default() })
        && let Some(new) = typed_over(step.words)
    {
        return Some(new.to_owned());
    }
    // Any other wish would be lost.
    let is_alone = !step.wish.contains(", ");
    let of_marks = || with_other_marks(step, whole).or_else(|| commented(step, whole));
    let of_some = || {
        swapped(step.words, whole)
            .or_else(|| lines_swapped(step.words, whole))
            .or_else(|| ticked(step.words, whole))
            .or_else(of_marks)
            .filter(|_| is_alone)
    };
    let of_all = || joined(step.words, whole).filter(|_| is_alone || !(licence.adds || licence.deletes));
    of_some().or_else(of_all).filter(|_| !EXCEPTING.occurs_in(&words(step.words)))
}

/// The text of "select all and type …".
fn typed_over(request: &str) -> Option<&str> {
    let [quoted] = &quotations(request)[..] else { return None };
    let is_one = OVER_ALL.starts(&words(request)) && words(&request[quoted.end..]).len() <= 3;
    is_one.then(|| &request[quoted.clone()])
}

/// "Swap Ann and Ivo", where each stands once.
fn swapped(request: &str, whole: &str) -> Option<String> {
    let (said, spans): (Vec<_>, Vec<_>) = spanned(request).into_iter().unzip();
    let rest = match HAVE_SWAPPED.places(&said).next() {
        Some(verb) => request[..spans[verb.start].start].trim_start_matches("O ").trim_start_matches("A "),
        None => &request[spans[SWAP.places(&said).next()?.end - 1].end..],
    };
    let rest = rest.trim_matches([' ', '.']);
    let (one, other) = [" and ", " com o ", " com a ", " e o ", " e a ", " com ", " e "]
        .iter()
        .find_map(|it| rest.split_once(it))?;
    let place =
        |name| copied(whole, name).filter(|it| whole.matches(it).count() == 1).map(|it| span(whole, it));
    let mut places = [place(one)?, place(other)?];
    places.sort_by_key(|it| it.start);
    let [first, last] = places;
    let between = whole.get(first.end..last.start)?;
    Some([&whole[..first.start], &whole[last.clone()], between, &whole[first], &whole[last.end..]].concat())
}

/// Two lines of a bare list that are to change places, if the request has words of just those.
fn lines_swapped(request: &str, whole: &str) -> Option<String> {
    let own = words(request);
    let mut lines: Vec<_> = whole.lines().collect();
    let named: Vec<_> =
        (0..lines.len()).filter(|&at| !lines[at].is_empty() && mentions(request, lines[at])).collect();
    let [one, other] = named[..] else { return None };
    // A number, a time or a label would have to stay where it is.
    let is_bare = |line: &str| line.chars().all(|it| it.is_alphabetic() || it == ' ');
    lines.swap(one, other);
    (SWAPPING.occurs_in(&own) && PLACES.occurs_in(&own) && is_bare(lines[one]) && is_bare(lines[other]))
        .then(|| lines.join("\n"))
}

/// The items of a checklist that have the request's words.
fn ticked(request: &str, whole: &str) -> Option<String> {
    let own = words(request);
    let said = (TICKING.occurs_in(&own) && !NO_TICK.occurs_in(&own)).then(|| TICKING.blank(own).join(" "))?;
    let mark = ["[X]", "[✓]"].into_iter().find(|it| whole.contains(it)).unwrap_or("[x]");
    let open: Vec<_> = whole.lines().filter(|it| it.contains(UNTICKED)).collect();
    // A word of several items tells of none.
    let is_meant = |line: &str| {
        said.split(' ').any(|word| {
            shares_a_word(word, line) && open.iter().filter(|it| shares_a_word(word, it)).count() == 1
        })
    };
    let lines = whole.lines().map(|line| line.replacen(UNTICKED, mark, usize::from(is_meant(line))));
    Some(lines.collect::<Vec<_>>().join("\n")).filter(|new| new != whole)
}

/// "Replace the commas with semicolons", all through the text.
fn with_other_marks(step: &Step, whole: &str) -> Option<String> {
    let (_, phrases) =
        step.wish.split_once(' ').filter(|(verb, _)| ["replace", "change", "convert"].contains(verb))?;
    let (old, new) = old_and_new(phrases)?;
    let mark = |said: &str| {
        let own = words(said);
        MARKS.iter().find(|(name, _)| name.is_all_of(IDLE.skip(&own))).map(|(_, mark)| *mark)
    };
    let (old, new) = (mark(old)?, mark(new)?);
    // Spaces and tabs may be only those of the indents.
    let is_of_indents = old.trim().is_empty() && whole.lines().any(|line| line.starts_with(old));
    Some(whole.replace(old, new)).filter(|it| it != whole && !is_of_indents)
}

/// The one line that the step names, with the text's own mark of a comment put on or taken off.
fn commented(step: &Step, whole: &str) -> Option<String> {
    let own = words(step.wish);
    let is_to_count = UNCOMMENTING.starts(&own);
    if !is_to_count && !COMMENTING.starts(&own) {
        return None;
    }
    let has = |line: &str, mark: &str| line.trim_start().starts_with(mark);
    let mark = ["#", "//", ";", "--"].into_iter().find(|mark| whole.lines().any(|it| has(it, mark)))?;
    let others: Vec<_> = whole.lines().filter(|it| has(it, mark) == is_to_count).collect();
    let line = others
        [named(step.words, &others).filter(|_| !own.iter().any(|it| it == "lines" || it == "and"))?]
    .trim_start();
    let new = if is_to_count { line[mark.len()..].trim_start().to_owned() } else { format!("{mark} {line}") };
    let at = span(whole, line);
    Some([&whole[..at.start], &new, &whole[at.end..]].concat())
}

/// A bare list, all in one line.
fn joined(request: &str, whole: &str) -> Option<String> {
    let own = words(request);
    let (_, separator) =
        SEPARATORS.iter().find(|(said, _)| said.occurs_in(&own) && ONE_LINE.occurs_in(&own))?;
    let items: Vec<_> = whole.lines().map(str::trim).filter(|it| !it.is_empty()).collect();
    let lengths = || items.iter().map(|it| it.split(' ').count());
    (items.len() > 1 && lengths().min() == lengths().max()).then(|| items.join(separator))
}

/// The text with the one line that a step names at its top, at its end, or beside another.
fn moved(step: &Step, whole: &str) -> Option<String> {
    let mut lines: Vec<_> = whole.trim_end().lines().collect();
    let (from, to) = beside_another(step.words, &lines).or_else(|| at_an_end(step, &lines))?;
    let line = lines.remove(from);
    lines.insert(if to > from { to - 1 } else { to }, line);
    Some(lines.join("\n")).filter(|new| new != whole.trim_end())
}

fn named(said: &str, lines: &[&str]) -> Option<usize> {
    let mut holding = (0..lines.len()).filter(|&at| shares_a_word(said, lines[at]));
    holding.next().filter(|_| holding.next().is_none()).or_else(|| standing_out(said, lines))
}

/// The line, and the one that it is to stand above.
fn beside_another(request: &str, lines: &[&str]) -> Option<(usize, usize)> {
    let said = words(request);
    let sides = [(&ABOVE, 0), (&BELOW, 1)]
        .into_iter()
        .flat_map(|(side, more)| side.places(&said).map(move |it| (it, more)));
    let (side, more) = sides.max_by_key(|(side, _)| side.end)?;
    let (what, other) = (&said[..side.start], &said[side.end..]);
    let other = if THE_TITLE.occurs_in(other) { 0 } else { named(&other.join(" "), lines)? };
    named(&what.join(" "), lines).filter(|&line| line != other).zip(Some(other + more))
}

fn at_an_end(step: &Step, lines: &[&str]) -> Option<(usize, usize)> {
    let (what, to) = step.wish.rsplit_once(" to the ")?;
    let (end, to) = match to {
        "top" => (&THE_TOP, 0),
        "end" | "bottom" => (&THE_END, lines.len()),
        _ => return None,
    };
    // A model takes any move for one to an end.
    let line = named(what, lines).or_else(|| standing_out(step.words, lines));
    line.filter(|_| end.occurs_in(&words(step.words))).zip(Some(to))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_change_places_items_are_ticked_and_a_bare_list_is_joined() {
        let legs = "1: Ann\n2: Ivo\n3: Eva\n4: Eva";
        assert_eq!(swapped("troca o Ivo com a Ann", legs).unwrap(), "1: Ivo\n2: Ann\n3: Eva\n4: Eva");
        assert_eq!(
            ["swap Ann and Eva", "swap Ann for Ivo", "swap Ann and Ann"].map(|it| swapped(it, legs)),
            [None, None, None]
        );
        assert_eq!(swapped("Ann and Ivo have swapped legs", legs).unwrap(), "1: Ivo\n2: Ann\n3: Eva\n4: Eva");
        assert_eq!(
            ["select all and type \"Tea\" over it", "select all the \"Tea\""].map(typed_over),
            [Some("Tea"), None]
        );
        let jobs = "[ ] buy tea\n[ ] buy jam\n[X] sweep";
        assert_eq!(ticked("tick off buy jam", jobs).unwrap(), "[ ] buy tea\n[X] buy jam\n[X] sweep");
        assert_eq!([ticked("tick off the figs", jobs), ticked("mark the jam as urgent", jobs)], [None, None]);
        assert_eq!(ticked("the tea is done too", jobs).unwrap(), "[X] buy tea\n[ ] buy jam\n[X] sweep");
        assert_eq!(ticked("the tea is done, so delete it", jobs), None);
        assert_eq!(
            lines_swapped("have the dancers and the choir trade places", "Choir\nTea\nDance").unwrap(),
            "Dance\nTea\nChoir"
        );
        assert_eq!(lines_swapped("the dance and the choir trade places", "9 Choir\n10 Dance"), None);
        assert_eq!(joined("all on one line, with commas", "tea\njam\n\nfigs").unwrap(), "tea, jam, figs");
        assert_eq!(joined("all on one line, with commas", "To buy\ntea\njam"), None);
    }

    #[test]
    fn a_line_goes_where_the_request_says_or_stays() {
        let new = |words, wish| {
            moved(&Step { words, wish, ..Step::default() }, "Jobs\nsweep\nmop floor\npolish floor")
        };
        assert_eq!(
            new("put polish right under the title", "").unwrap(),
            "Jobs\npolish floor\nsweep\nmop floor"
        );
        assert_eq!(
            new("passa sweep para depois de mop", "").unwrap(),
            "Jobs\nmop floor\nsweep\npolish floor"
        );
        assert_eq!(
            new("do sweep last", "move sweep to the end").unwrap(),
            "Jobs\nmop floor\npolish floor\nsweep"
        );
        assert_eq!(
            [new("put the floor before sweep", ""), new("sweep later", "move sweep to the end")],
            [None, None]
        );
    }

    #[test]
    fn marks_are_replaced_and_a_comment_is_turned_by_code() {
        let new =
            |words, whole| made(&Step { words, wish: words, ..Step::default() }, Licence::default(), whole);
        assert_eq!(new("replace all the spaces with underscores", "a b\nc d").unwrap(), "a_b\nc_d");
        assert_eq!(new("replace the first comma with a dot", "a,b,c"), None);
        assert_eq!(new("convert spaces to tabs", "if a:\n  b = 1"), None);
        let settings = "  // sound = on\nlight = on";
        assert_eq!(new("uncomment the sound", settings).unwrap(), "  sound = on\nlight = on");
        assert_eq!(new("comment out the light", settings).unwrap(), "  // sound = on\n// light = on");
        assert_eq!(new("uncomment the light", settings), None);
    }
}
