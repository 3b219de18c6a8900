//! Moving one line of a text by code, where the request's words tell which and where to. A model that writes the text
//! anew tends to leave it as it was.

use ploy_runtime::phrases::Phrases;
use ploy_runtime::words::words;

use crate::matching::{shares_a_word, standing_out};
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

/// The text with the one line that a step names at its top, at its end, or beside another.
pub fn moved(step: &Step, whole: &str) -> Option<String> {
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
}
