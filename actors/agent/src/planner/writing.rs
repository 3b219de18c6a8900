//! Whether a step gives its text or asks for one, and the making of the text that it asks for.

use std::ops::ControlFlow;

use ploy_ports::{Completion, CompletionError, Sampling};
use ploy_runtime::phrases::Phrases;
use ploy_runtime::text::Lang;
use ploy_runtime::words::words;

use super::examples;
use super::rewording::repeats;
use super::sentence::{QUOTE, Sentence, is_punctuation};
use super::shared_words::AT_THE_END;
use super::verbs::{ARTICLES, CLOSERS, DICTATION, JOINERS, number};
use crate::few_shot::Question;

const WRITING: Sampling = Sampling { max_tokens: 220, repeat_penalty: 0.6 };
/// A list of no stated length ends here. Left alone, a small model goes on until it runs out of sense.
const USUAL_ITEMS: usize = 8;
/// How far into a step the kind of text may be named: "a very short poem".
const HEAD_WORDS: usize = 4;

static LISTS: Phrases = Phrases::new("list, checklist, lines, items, lista, linhas, itens");
static KINDS: Phrases = Phrases::new(
    "list, checklist, poem, haiku, story, letter, note, message, email, e mail, paragraph, sentence(s|), text, joke, \
     recipe, summary, description, greeting, invitation, reminder, plan, agenda, essay, slogan, title, verse(s|), \
     line(s|), ideas, tips, reasons, names, items, things, something, song, limerick, wish, apology, reply, lista, poema, quadra, \
     historia, conto, carta, nota, recado, bilhete, mensagem, paragrafo, frase(s|), texto, piada, anedota, receita, \
     resumo, descricao, saudacao, convite, lembrete, plano, titulo, verso(s|), linha(s|), ideias, dicas, razoes, nomes, \
     itens, coisas, algo, cancao, pedido, resposta, complaint, review, announcement, advert, toast, speech, caption, excuse, \
     liner, steps, instructions, passos, instrucoes, mail, rhyme, riddle, postcard, response, introduction, reclamacao, critica, aviso, anuncio, dedicatoria, discurso, legenda, \
     adivinha, proverbio, agradecimento",
);
static DETERMINERS: Phrases = Phrases::new(
    "a, an, the, my, some, another, more, something, about, how, why, what, o, os, as, um, uma, uns, umas, minha, meu, \
     algum(a|as|), alguns, outr(o|a), mais, algo, sobre, como",
);
static CREATIVE: Phrases = Phrases::new(
    "sentence(s|), poem, story, haiku, verse(s|), joke, frase(s|), poema, historia, quadra, verso(s|), piada",
);
/// Kinds of text that need no article.
static PLURAL_KINDS: Phrases = Phrases::new(
    "(instructions|steps|tips|ideas|names|reasons|directions) (for|on|about|to), (instrucoes|passos|dicas|ideias|nomes|razoes) (para|sobre|de)",
);
/// So does any kind that these follow: "haiku about tea".
static PURPOSE: Phrases = Phrases::new("about, asking, telling, thanking, sobre, a (pedir|avisar|agradecer)");
static ABOUT: Phrases = Phrases::new("about, on, of, sobre, acerca");
static HOLDING: Phrases = Phrases::new("with, containing, including, com, contendo");
static ONLY: Phrases = Phrases::new("only, just, simply, apenas, so, somente");
static INDEFINITE: Phrases = Phrases::new("a, an, um, uma");
static ON_A_TOPIC: Phrases = Phrases::new("about, sobre");
static IS: Phrases = Phrases::new("is, was, eh");
static THAT: Phrases = Phrases::new("that, que");
static COPYING: Phrases = Phrases::new("type, enter, input, key, digit(a|e|ar|es), introduz(|a|ir)");
pub static ON_LINES: Phrases = Phrases::new(
    "(one|each) (per|on each|on a|on a separate|on a new|on its own|to a) (line|row), on separate lines, a line (for|) each, \
     one (under|below) the other, (um|uma) (por|em cada) linha, em linhas separadas, cada (um|uma) (na sua|numa) linha, \
     linha a linha, (um|uma) (debaixo|por baixo) d(o|a) outr(o|a)",
);

pub static LINE_MARKS: Phrases = Phrases::new(
    "(and|then|and then|) (on|in) (the first|the second|the third|the next|a new|another) line, (and|then) a new line (and|then|), \
     on the (second|third|next), (e|depois|) na (primeira|segunda|terceira|proxima) linha, na (segunda|terceira|seguinte), \
     (e|depois|) (na linha seguinte|na linha de baixo|numa nova linha|noutra linha)",
);
/// With one of these the words are a statement, and not the name of a thing to write.
static STATING: Phrases = Phrases::new("is, was, has, will, eh, esta, estao, foi, fica, ficou, vai, tem");
static RELATIVE: Phrases = Phrases::new("how, why, what, who, that, which, about, como, que, quem, sobre");
/// The model has no clock.
static NOW: Phrases = Phrases::new(
    "today s date, the (current|) (date|time), a data (de hoje|atual|), a hora (atual|), as horas",
);

/// What the model can't know, so it is given with the request or has to be asked for.
static DETAIL: Phrases = Phrases::new(
    "(my|our) (full|) (name|address|number), (my|our) (email|e mail|phone|telephone|mobile) (address|number|), \
     the (url|link|title|heading|name|address|date), (o|a|) (meu|minha) (nome|email|e mail|morada|telefone|telemovel|numero), \
     (o|) meu numero de (telefone|telemovel), (o|) meu endereco de email, o (link|titulo|nome|endereco), a data",
);
static OF: Phrases = Phrases::new("of, for, and, d(e|o|a|os|as), para, e");
static ITEMS: Phrases =
    Phrases::new("(the|these|) (following|) items, (os|estes) (seguintes|) (itens|artigos)");
static NOTE_THAT: Phrases = Phrases::new(
    "(a|the) (note|reminder) that, (uma nota|um lembrete) (de|) que, a (new|second|third|last|final|) line (with|reading), \
     uma (nova|segunda|terceira|ultima|) linha com",
);
static NUMBERS_FROM: Phrases = Phrases::new("(the|) numbers (from|), os numeros (de|do)");
static UP_TO: Phrases = Phrases::new("to, through, -, a, ao, ate");
static IN_CAPITALS: Phrases =
    Phrases::new("in (all|) (capitals|caps|capital letters|uppercase|upper case), em (letras|) maiusculas");
static FOLLOWED_BY: Phrases = Phrases::new("followed by, seguid(o|a) de");
const MAX_COUNTED: usize = 500;

pub enum Wanted {
    Given(String),
    /// To be made up, from this description.
    Described(String),
    /// Only the person can say.
    Unclear,
}

/// Whether the words start by naming a kind of text: "a short poem…".
pub fn names_a_kind(object: &Sentence) -> bool {
    // "Out-of-office" is one word.
    let mut starts =
        (1..object.len()).filter(|&at| !object.is_attached(at) || is_punctuation(&object.words[at]));
    let head = &object.words[..starts.nth(HEAD_WORDS - 1).unwrap_or(object.len())];
    // "The text…" goes on to give it, unless "about" follows.
    let is_dictated = DICTATION.strip(&object.words).is_some_and(|rest| !ABOUT.starts(rest));
    // "The email is wrong."
    if IS.occurs_in(head) && !RELATIVE.occurs_in(head) {
        return false;
    }
    PLURAL_KINDS.starts(head)
        || KINDS.strip(&object.words).is_some_and(|rest| PURPOSE.starts(rest) && !object.is_capitalised(0))
        || (INDEFINITE.starts(head) && head.len() > 2 && ON_A_TOPIC.occurs_in(&head[2..]))
        || (is_introduced(object) && KINDS.occurs_in(head) && !is_dictated && detail(object).is_none())
}

/// What follows "my name" or "the title", unless the words go on to describe it or make a sentence of it.
fn detail(object: &Sentence) -> Option<Sentence> {
    let rest = object.part(object.end_of(&DETAIL, 0)?..);
    (!OF.starts(&rest.words) && !STATING.starts(&rest.words) && !ABOUT.starts(&rest.words))
        .then(|| rest.trimmed_start())
}

/// "The numbers from 1 to 5".
fn counted(words: &Sentence) -> Option<String> {
    let range = words.part(words.end_of(&NUMBERS_FROM, 0)?..).before(&ON_LINES).trimmed();
    let [first, _, last] = &range.words[..] else { return None };
    let numbers = number(first)?
        ..=number(last).filter(|&last| last <= MAX_COUNTED && range.end_of(&UP_TO, 1).is_some())?;
    Some(numbers.map(|number| number.to_string()).collect::<Vec<_>>().join("\n"))
}

/// The text, where the words say how to build it: a count, capitals, pieces or a detail of the person's.
fn built(words: &Sentence) -> Option<String> {
    let plain = words.before(&IN_CAPITALS).trimmed();
    if plain.len() < words.len() && !plain.is_empty() && !names_a_kind(words) && words.position(":").is_none()
    {
        return Some(plain.after(&DICTATION).text().to_uppercase());
    }
    let pieces = FOLLOWED_BY
        .places(&words.words)
        .next()
        .map(|link| [words.part(..link.start), words.part(link.end..)].map(|piece| piece.trimmed()));
    if let Some(pieces) = pieces.filter(|pieces| pieces.iter().all(|piece| piece.words == [QUOTE])) {
        return Some(pieces.map(|piece| piece.text()).join(" "));
    }
    let noted = words
        .end_of(&NOTE_THAT, 0)
        .filter(|&end| !DICTATION.occurs_in(&words.words[..words.len().min(end + 2)]));
    counted(words).or_else(|| Some(noted.map(|end| words.part(end..)).or_else(|| detail(words))?.text()))
}

fn is_introduced(object: &Sentence) -> bool {
    DETERMINERS.starts(&object.words) || (object.len() > 1 && number(&object.words[0]).is_some())
}

/// "The following, word for word, on a new line".
fn only_introduces(head: &Sentence) -> bool {
    let rest = head.trimmed_start().after(&DICTATION).after(&AT_THE_END).after(&CLOSERS);
    rest.is_empty() || (rest.len() < head.len() && only_introduces(&rest))
}

fn lines(items: &Sentence) -> Wanted {
    Wanted::Given(items.items().iter().map(Sentence::text).collect::<Vec<_>>().join("\n"))
}

/// The lines of "one on the first line and two on the second".
fn line_by_line(words: &Sentence) -> Option<String> {
    let (mut lines, mut start) = (Vec::new(), 0);
    for mark in LINE_MARKS.places(&words.words).chain(std::iter::once(words.len()..words.len())) {
        if mark.start >= start {
            lines.push(
                words.part(start..mark.start).trimmed().after(&JOINERS).before(&JOINERS).trimmed().text(),
            );
        }
        start = start.max(mark.end);
    }
    lines.retain(|line| !line.is_empty());
    let says_line = words.words.iter().any(|word| word == "line" || word == "linha");
    (lines.len() > 1 && says_line).then(|| lines.join("\n"))
}

/// Settles in code what quotes, a colon or the first words settle, and leaves the rest to the model.
pub fn wanted(
    verb: &Sentence,
    object: &Sentence,
    model: &mut dyn Completion,
) -> Result<Wanted, CompletionError> {
    let bare = object.trimmed();
    let (is_kind, is_list) =
        (names_a_kind(&bare), LISTS.occurs_in(&bare.words[..bare.len().min(HEAD_WORDS)]));
    let given = |words: Sentence| {
        let words = words.trimmed_start();
        Ok(Wanted::Given(if words.trimmed().words == [QUOTE] { words.trimmed() } else { words }.text()))
    };
    if NOW.is_all_of(&bare.words) {
        return Ok(Wanted::Unclear);
    }
    // "“Tea” on a new line below the rest."
    if bare.position(QUOTE) == Some(0)
        && bare.end_of(&AT_THE_END, 1).is_some()
        && bare.part(1..).position(QUOTE).is_none()
    {
        return given(bare.part(..1));
    }
    if let Some(text) = built(&bare) {
        return Ok(Wanted::Given(text));
    }
    if let Some(start) =
        bare.start_of(&ON_LINES, bare.len()).filter(|&start| !is_kind && bare.part(..start).items().len() > 1)
    {
        return Ok(lines(&bare.part(bare.position(":").map_or(0, |colon| colon + 1)..start)));
    }
    if let Some(lines) = line_by_line(&bare).filter(|_| !is_kind && bare.position(":").is_none()) {
        return Ok(Wanted::Given(lines));
    }
    if let (once, count @ 2..) = repeats(&bare)
        && !is_kind
        && bare.position(":").is_none()
    {
        return Ok(Wanted::Given(vec![once.after(&DICTATION).text(); count].join("\n")));
    }
    if let Some(colon) = object.words.iter().position(|word| word == ":" || word == "\n") {
        let (head, rest) = (object.part(..colon), object.part(colon + 1..));
        if is_list && rest.position("\n").is_none() {
            return Ok(lines(&rest));
        }
        if is_kind || only_introduces(&head) || matches!(head.words[0].as_str(), "this" | "isto") {
            return given(rest);
        }
    }
    if let Some(quote) = bare.position(QUOTE) {
        let (head, rest) = (bare.part(..quote).after(&ONLY), bare.part(quote..));
        let is_topic = is_kind && head.start_of(&ABOUT, head.len()).is_some();
        if !is_topic && (head.is_empty() || is_introduced(&head) || DICTATION.starts(&head.words)) {
            let items = rest.items();
            if items.iter().all(|item| item.words == [QUOTE]) {
                return Ok(lines(&rest));
            }
            if head.is_empty() {
                return Ok(Wanted::Unclear);
            }
        }
    }
    // "A sentence with the word rain" and "a short note for the neighbours saying…" have yet to be made up.
    let is_creative = CREATIVE.occurs_in(&bare.words[..bare.len().min(HEAD_WORDS)]);
    // So has "a short note saying that…".
    let head_words = |link_end: usize| HEAD_WORDS - usize::from(THAT.starts(&object.words[link_end..]));
    let dictated = DICTATION.places(&object.words).find(|place| {
        place.start == 0
            || (is_kind
                && place.start < head_words(place.end)
                && !(is_creative && ARTICLES.starts(&object.words[place.start..])))
    });
    if let Some(place) =
        dictated.filter(|place| place.end < bare.len() && !ABOUT.starts(&object.words[place.end..]))
    {
        return given(object.part(place.end..).after(&THAT));
    }
    if let Some(place) = HOLDING.places(&bare.words).next().filter(|_| is_list) {
        let items = bare.part(place.end..).after(&ITEMS).before(&ON_LINES).trimmed();
        if items.items().len() > 1 {
            return Ok(lines(&items));
        }
    }
    let states = STATING.occurs_in(&bare.words) && !RELATIVE.occurs_in(&bare.words);
    // The capital in "write The End" starts the text itself.
    let is_titled = bare.is_capitalised(0)
        && verb.written().contains(char::is_lowercase)
        && (!is_kind || bare.is_capitalised(1) || COPYING.starts(&verb.words));
    if is_titled && !THAT.starts(&bare.words) {
        return given(object.clone());
    }
    let described = is_kind
        || ON_LINES.occurs_in(&bare.words)
        || (is_introduced(&bare) && !states && !COPYING.starts(&verb.words) && {
            let question = Question { prompt: &examples::GIVEN, history: &[], message: &bare.written() };
            // The model says "message" too readily.
            question.choose(model, &[("message", 0.0), ("topic", 2.2)])? == 1
        });
    if described { Ok(Wanted::Described(bare.written())) } else { given(object.after(&THAT)) }
}

/// Makes up a text. `history` has the conversation's earlier requests, with what was written for them.
pub fn compose(
    request: &str,
    lang: Lang,
    history: &[(String, String)],
    model: &mut dyn Completion,
) -> Result<String, CompletionError> {
    let count = words(request).iter().filter_map(|word| number(word)).find(|&count| count > 1);
    let mut kept = None;
    let mut watch = |text: &str| {
        kept = worth_keeping(text, count);
        if kept.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let question = Question { prompt: examples::compose(lang), history, message: request };
    let (mut text, cut_off) = question.write(model, WRITING, &mut watch)?;
    let whole_sentences = text.rfind(['\n', '.', '!', '?']).map(|end| end + 1).filter(|_| cut_off);
    text.truncate(kept.or(whole_sentences).unwrap_or(text.len()));
    text.retain(|character| character == '\n' || !character.is_control());
    Ok(text.trim().to_owned())
}

/// Where to end a text whose last line repeats another, or fills its list.
fn worth_keeping(text: &str, count: Option<usize>) -> Option<usize> {
    let (before, last) = text.strip_suffix('\n')?.rsplit_once('\n')?;
    let content = |line: &str| words(line.trim_start_matches(|c: char| !c.is_alphabetic()));
    if !content(last).is_empty() && before.lines().any(|line| content(line) == content(last)) {
        return Some(before.len());
    }
    let items = text.lines().filter(|line| line.starts_with(['-', '*', '•'])).count();
    (items >= count.unwrap_or(USUAL_ITEMS)).then_some(text.len())
}
