//! Tells a name, a number or an address from the words around it, by its capitals and signs.

use ploy_runtime::phrases::Phrases;

use super::Marker;
use crate::planner::sentence::{QUOTE, is_punctuation};
use crate::planner::verbs::{number, verb_at};

/// Inside a name, as in "Quinta do Vale" and "Van der Berg".
static PARTICLES: Phrases = Phrases::new("of (the|), van, von, der, d(e|o|a|os|as), &");
pub static UNITS: Phrases =
    Phrases::new("mm, cm, m, km, g, kg, ml, l, h, min, am, pm, dpi, px, pt, kb, mb, gb, %, €");

impl Marker<'_> {
    /// Where the value that starts here ends.
    pub(super) fn value_end(&self, start: usize) -> Option<usize> {
        let (request, words) = (self.request, &self.request.words);
        if words[start] == QUOTE {
            return Some(start + 1);
        }
        // The words up to the next space, less any punctuation at their end.
        let chunk = |start: usize| {
            let end =
                (start + 1..request.len()).find(|&at| !request.is_attached(at) || is_punctuation(&words[at]));
            end.unwrap_or(request.len())
        };
        let is_marked = |start: usize| {
            let chunk = &words[start..chunk(start)];
            let has_sign = |word: &String| {
                word.contains(|c: char| c.is_numeric() || "@/~€$£".contains(c)) || word == ".."
            };
            words[start] != QUOTE && (self.stands_out(start) || chunk.iter().any(has_sign))
        };
        let starts_a_name = request.is_capitalised(start)
            && chunk(start) < request.len()
            && is_marked(chunk(start))
            && request.is_capitalised(chunk(start))
            && self.small_end(start).is_none()
            && verb_at(&words[start..]).is_none();
        if !(is_marked(start) || starts_a_name) {
            return number(&words[start]).filter(|&count| count > 1).map(|_| start + 1);
        }
        let mut end = chunk(start);
        loop {
            let is_initial = words[end - 1].len() == 1
                && end > start + 1
                && words.get(end).is_some_and(|mark| mark == ".");
            let next = request.end_of(&PARTICLES, end).unwrap_or(end) + usize::from(is_initial);
            let goes_on = next < request.len()
                && !is_punctuation(&words[next])
                && (is_marked(next)
                    || (is_initial && request.is_capitalised(next) && verb_at(&words[next..]).is_none()));
            if !goes_on {
                let is_amount = words[end - 1].ends_with(char::is_numeric);
                return Some(request.end_of(&UNITS, end).filter(|_| is_amount).unwrap_or(end));
            }
            end = chunk(next);
        }
    }
}
