//! Checks what the model wrote against the words that it was given.

use std::ops::Range;

use ploy_runtime::phrases::Phrases;
use ploy_runtime::web::{sentences, terms};
use ploy_runtime::words::{fold, words};

/// Shorter words that differ by a letter are other words.
const MIN_NAME_BYTES: usize = 5;
/// A word of this length that differs by a letter is a slip, and so is one that is longer by two and differs by two.
const MIN_RARE_BYTES: usize = 8;
/// Inflections of one word start with this many letters alike.
const SHARED_LETTERS: usize = 4;
pub static EXCEPTING: Phrases = Phrases::new(
    "not, no, t, except, but, keep, leave, other(s|), rest, apart, nao, sem, exceto, menos, mas, fica(m|), deixa, mantem, outr(o|a)s",
);
pub static SWAPPING: Phrases = Phrases::new(
    "swap(ped|ping|), trad(e|ed|ing), exchang(e|ed|ing), (change|switch) places, troca(m|r|ram|) (de|um|uma), \
     troquei, trocad(o|a)s, wrong way (a|)round, mixed up",
);
static REMOVING: Phrases = Phrases::new(
    "delet(e|ed|ing), remov(e|ed|ing), erase, clear, drop, cut, rid, discard, only, duplicate(s|d|), twice, merge, lose, scrap, \
     scratch, chop, wipe, strip, ditch, bin, axe, (empty|blank) (out|the|it|this), (can|has to|have to|must|should) go, \
     (take|knock|cross|strike) * off, (take|leave|throw|cross|strike) * out, off the list, apag(a|ar|ue|ues|as), \
     (shouldn t|should not|needn t|mustn t) be (on|in|here|there|listed), (doesn t|don t) belong, \
     nao (devia|deviam|deve|devem) (ca|la|) estar, escusa(m|) de estar, \
     elimin(a|ar|e|es|as), (re|)tir(a|ar|e|es|as), risc(a|ar|ue|as), cort(a|ar|e), limp(a|ar|e), remov(er|a), suprim(e|ir), \
     exclu(i|ir), deita(r|) * fora, fora com, livra te, desaparec(er|am|a), esquece, sa(i|ir|em|ia|iam), apenas, \
     (deixa|fica|ficam|mantem|quero) so, so (quero|preciso|fica|ficam), repetid(o|a)(s|), esvazia(r|)",
);
const QUOTES: [(char, char); 5] = [('"', '"'), ('“', '”'), ('«', '»'), ('\'', '\''), ('‘', '’')];

/// Whether some words say that something is to go. That it is sold or done may as well mean that it is to be marked.
pub fn asks_to_remove(text: &str) -> bool {
    REMOVING.occurs_in(&words(text))
}

/// Where a slice of a text starts in it.
pub fn offset(text: &str, slice: &str) -> usize {
    slice.as_ptr().addr() - text.as_ptr().addr()
}

/// The bytes of a text that a slice of it takes.
pub fn span(text: &str, slice: &str) -> Range<usize> {
    let start = offset(text, slice);
    start..start + slice.len()
}

/// Whether some bytes are no part of a longer word.
pub fn stands_alone(text: &str, span: &Range<usize>) -> bool {
    !text[..span.start].ends_with(char::is_alphanumeric)
        && !text[span.end..].starts_with(char::is_alphanumeric)
}

/// Whether a text has a phrase, and never as a part of a longer word.
pub fn stands_only_alone(whole: &str, phrase: &str) -> bool {
    whole.contains(phrase) && whole.matches(phrase).all(|it| stands_alone(whole, &span(whole, it)))
}

/// Each folded word, and its bytes.
pub fn spanned(text: &str) -> Vec<(String, Range<usize>)> {
    let pieces = text.split(|it: char| !it.is_alphanumeric()).filter(|piece| !piece.is_empty());
    pieces.map(|piece| (fold(piece), span(text, piece))).collect()
}

/// The bytes inside each pair of quotation marks. An apostrophe in a word is none.
pub fn quotations(text: &str) -> Vec<Range<usize>> {
    let (mut found, mut open) = (Vec::new(), None);
    for (at, mark) in text.char_indices() {
        let after = at + mark.len_utf8();
        match open {
            Some((start, close)) if mark == close && !text[after..].starts_with(char::is_alphanumeric) => {
                found.push(start..at);
                open = None;
            }
            None if !text[..at].ends_with(char::is_alphanumeric) => {
                open = QUOTES.iter().find(|(opening, _)| *opening == mark).map(|&(_, close)| (after, close));
            }
            _ => {}
        }
    }
    found
}

/// The source's own spelling of what the model copied from it, which may have lost its case, accents or marks.
pub fn copied<'a>(source: &'a str, copy: &str) -> Option<&'a str> {
    if let Some(start) = source.find(copy).filter(|_| !copy.is_empty()) {
        return Some(&source[start..start + copy.len()]);
    }
    let (held, wanted) = (spanned(source), words(copy));
    let run = held.windows(wanted.len().max(1)).find(|run| run.iter().map(|(word, _)| word).eq(&wanted))?;
    Some(&source[run.first()?.1.start..run.last()?.1.end])
}

/// A model's text with the source's own names. It loses letters of rare ones, and capitalises words that are none.
pub fn respelt(text: &str, source: &str) -> String {
    let held = spanned(source);
    let is_capitalised = |text: &str, span: &Range<usize>| text[span.clone()].starts_with(char::is_uppercase);
    let marks_its_names =
        held.iter().skip(1).any(|(word, span)| word.len() >= MIN_NAME_BYTES && is_capitalised(source, span));
    spanned(text).into_iter().skip(1).rev().fold(text.to_owned(), |mut text, (word, span)| {
        let near =
            held.iter().map(|(own, span)| (strsim::levenshtein(own, &word), &source[span.clone()])).min();
        if let Some((0..=1, own)) =
            near.filter(|_| is_capitalised(&text, &span) && word.len() >= MIN_NAME_BYTES)
        {
            text.replace_range(span, &if marks_its_names { own.to_owned() } else { capitalised(own) });
        }
        text
    })
}

/// A model loses letters of a long, rare word that it copies.
pub fn as_spelt_in(source: &str, reply: &str) -> String {
    let held = spanned(source);
    let is_misspelt = |word: &str, own: &str| {
        let ends =
            |it: &str| (it.chars().take(3).collect::<String>(), it.chars().rev().take(2).collect::<String>());
        ends(word) == ends(own)
            && strsim::levenshtein(word, own) <= 1 + usize::from(word.len() >= MIN_RARE_BYTES + 2)
    };
    let is_rare = |word: &str| word.len() >= MIN_RARE_BYTES && word.chars().all(char::is_alphabetic);
    let strange =
        spanned(reply).into_iter().filter(|(word, _)| is_rare(word) && held.iter().all(|it| it.0 != *word));
    strange.rev().fold(reply.to_owned(), |mut reply, (word, span)| {
        if let Some((_, own)) = held.iter().find(|(own, _)| is_misspelt(&word, own)) {
            reply.replace_range(span, &source[own.clone()]);
        }
        reply
    })
}

/// The stems of a text's capitalised words, but for a sentence's first.
pub fn names_in(text: &str) -> Vec<String> {
    let later = sentences(text)
        .into_iter()
        .flat_map(|it| spanned(it).into_iter().skip(1).map(move |(_, span)| &it[span]));
    later.filter(|word| word.starts_with(char::is_uppercase)).flat_map(terms).collect()
}

/// A first name with the surnames that follow it in a text.
pub fn whole_name<'a>(text: &'a str, name: &'a str) -> &'a str {
    let Some(start) = text.find(name).filter(|_| name.starts_with(char::is_uppercase)) else {
        return name;
    };
    let mut end = start + name.len();
    while let Some(rest) = text[end..].strip_prefix(' ').filter(|it| it.starts_with(char::is_uppercase)) {
        let length = rest.find(|it: char| !it.is_alphabetic() && it != '-').unwrap_or(rest.len());
        if rest[..length].chars().skip(1).all(char::is_uppercase) {
            break;
        }
        end += 1 + length;
    }
    &text[start..end]
}

pub fn capitalised(text: &str) -> String {
    text.chars().take(1).flat_map(char::to_uppercase).chain(text.chars().skip(1)).collect()
}

/// Whether two labels differ only in case, accents and marks.
pub fn same(one: &str, other: &str) -> bool {
    let (left, right) = (words(one), words(other));
    left == right && (!left.is_empty() || one.trim() == other.trim())
}

/// Whether a text has every meaningful word of a label, however inflected.
pub fn covers(text: &str, label: &str) -> bool {
    let (held, wanted) = (terms(text), terms(label));
    if wanted.is_empty() {
        copied(text, label).is_some()
    } else {
        wanted.iter().all(|term| held.contains(term))
    }
}

/// Whether a text has a word of a label, however inflected.
pub fn mentions(text: &str, label: &str) -> bool {
    let held = terms(text);
    let is_akin = |one: &String, other: &String| {
        one == other || one.chars().zip(other.chars()).take_while(|(a, b)| a == b).count() >= SHARED_LETTERS
    };
    terms(label).iter().any(|term| held.iter().any(|it| is_akin(it, term))) || covers(text, label)
}

/// A label's first word.
pub fn verb_of(label: &str) -> &str {
    label.split([' ', ',']).next().unwrap_or_default()
}

/// The line that has more of a text's words than any other, if that is at least two.
pub fn standing_out(text: &str, lines: &[&str]) -> Option<usize> {
    let held = terms(text);
    let counts: Vec<_> =
        lines.iter().map(|line| terms(line).iter().filter(|it| held.contains(it)).count()).collect();
    let most = counts.iter().copied().max().filter(|&most| most > 1)?;
    let mut best = (0..lines.len()).filter(|&at| counts[at] == most);
    best.next().filter(|_| best.next().is_none())
}

pub fn shares_a_word(text: &str, label: &str) -> bool {
    let held = terms(text);
    terms(label).iter().any(|term| held.contains(term))
}

/// What follows `name:` on each line of a reply that has it.
pub fn fields<'a>(reply: &'a str, name: &'a str) -> impl Iterator<Item = &'a str> {
    reply.lines().filter_map(move |line| line.strip_prefix(name)?.strip_prefix(':')).map(str::trim)
}

/// A text without the quotation marks around it.
pub fn unquoted(text: &str) -> &str {
    let text = text.trim();
    match &quotations(text)[..] {
        [only] if text[..only.start].chars().count() == 1 && text[only.end..].chars().count() == 1 => {
            &text[only.clone()]
        }
        _ => text,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_apostrophe_opens_no_quotation() {
        let text = "I don't want 'Nina's hat' or «isto», said \"X\".";
        let quoted: Vec<_> = quotations(text).into_iter().map(|span| &text[span]).collect();
        assert_eq!(quoted, ["Nina's hat", "isto", "X"]);
        assert_eq!((unquoted(" «a b» "), unquoted("\"a\" or \"b\"")), ("a b", "\"a\" or \"b\""));
    }

    #[test]
    fn a_copy_gets_back_the_spelling_of_its_source() {
        assert_eq!(copied("escreve até JÁ, ok?", "Ate já"), Some("até JÁ"));
        assert_eq!(copied("write milk", "write eggs"), None);
        assert_eq!(copied("write milk", ""), None);
        assert_eq!(respelt("Is Olvedo near Lisboa?", "olvedro, lisboa"), "Is Olvedro near Lisboa?");
        assert_eq!(
            respelt("Is a Poodle welcome at Olvedo?", "a poodle at Olvedro?"),
            "Is a poodle welcome at Olvedro?"
        );
    }

    #[test]
    fn a_name_takes_its_surnames_and_nothing_else() {
        let whole = |request| whole_name(request, "Eva");
        assert_eq!(
            ["for Eva Sá-Lund, 7", "Eva I think", "Eva. Then go", "Eva NIF 12"].map(whole),
            ["Eva Sá-Lund", "Eva", "Eva", "Eva"]
        );
    }

    #[test]
    fn a_rare_word_gets_its_letters_back() {
        let spelt = |reply| as_spelt_in("Take amoxicillin. The contract was delivered.", reply);
        assert_eq!(spelt("It is amoxcilin or amoxicilin."), "It is amoxcilin or amoxicillin.");
        assert_eq!(as_spelt_in("o mais comprido", "O mais comprado?"), "O mais comprido?");
        assert_eq!(spelt("It is amorphophyllin."), "It is amorphophyllin.");
        assert_eq!(spelt("The contact is delivering it."), "The contact is delivering it.");
    }

    #[test]
    fn a_removal_is_asked_for_by_a_verb_and_not_by_its_particle() {
        assert!(
            ["take the old ones out", "that line can go", "it should not be in here", "deixa só os pagos"]
                .into_iter()
                .all(asks_to_remove)
        );
        assert!(
            !["work out the rest, so I can see it", "fill the empty ones", "go on"]
                .into_iter()
                .any(asks_to_remove)
        );
    }
}
