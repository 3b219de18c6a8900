//! Which lines of a page could hold a question's answer, and whether one does.
//!
//! A small model that is shown a figure answers with it, whatever it measures. So it is shown only lines
//! with the kind of figure that was asked for.

use ploy_runtime::phrases::Phrases;
use ploy_runtime::web::{self, Page};
use ploy_runtime::words::{fold, words};

use super::sentence::Sentence;
use super::terms::{meaningful_terms, shared};
use super::verbs::number;

/// More text costs seconds, and brings more figures that are about something else.
const PASSAGE_CHARS: usize = 600;
/// A line this short is a heading or a label for the next.
const HEADING_CHARS: usize = 50;
const MAX_WEIGHED_LINES: usize = 400;
const CELL_BREAK: &str = " | ";

static CURRENCY: Phrases =
    Phrases::new("€, £, $, eur, euro(s|), usd, gbp, dollar(s|), pounds, dolares, libras, reais");
/// How a question asks for a measure, and the words of a line that gives it.
static MEASURES: [(Phrases, Phrases); 11] = [
    (
        Phrases::new("price(s|), cost(s|), fare, fee, how much (is|are|for), preco(s|), cust(a|am|o)"),
        Phrases::new(
            "€, £, $, eur, euro(s|), usd, gbp, dollar(s|), pound(s|), pence, cent(s|), dolares, libras, reais, centimos, free, gratis, gratuit(o|a), price, cost(s|), preco, cust(a|am|ou|aram)",
        ),
    ),
    (
        Phrases::new("weigh(t|s|), how heavy, pes(o|a|am)"),
        Phrases::new(
            "g, kg, gram(s|as), kilo(s|grams), quilo(s|gramas), lb(s|), pounds, oz, ounces, ton(nes|s|eladas), weigh(t|s|ed), pes(o|a)",
        ),
    ),
    (
        Phrases::new("how (tall|high), height, altura, altitude"),
        Phrases::new(
            "m, cm, mm, met(res|ers|ros), centimet(res|ers|ros), feet, ft, inches, tall, high, height, altura",
        ),
    ),
    (
        Phrases::new("how deep, depth, profundidade"),
        Phrases::new("deep(est|), depth, profund(idade|o|a), fund(o|a)"),
    ),
    (
        Phrases::new("how wide, width, largura"),
        Phrases::new("wide(st|), width, across, largura, larg(o|a), dimens(ions|oes)"),
    ),
    (
        Phrases::new("the area of, surface area, a area d(e|o|a)"),
        Phrases::new("area, square, sq, ha, hectares, acres, quadrados, km 2, m 2"),
    ),
    (
        Phrases::new("watt(s|age), potencia"),
        Phrases::new("w, kw, mw, (mega|kilo|)watt(s|), hp, cv, cavalos, potencia, power"),
    ),
    (
        Phrases::new("(phone|telephone) number, telefone, contacto telefonico"),
        Phrases::new("phone, telephone, tel, call, ring, telefone, lig(a|ue), conta(ct|cto|to)(s|), +"),
    ),
    (
        Phrases::new("what time, opening (hours|times), a que horas, horario"),
        Phrases::new(
            "::, h, am, pm, a .. m, p .. m, o clock, noon, midnight, horas, meio dia, meia noite, closed, encerrad(o|a), fechad(o|a)",
        ),
    ),
    (
        Phrases::new("population, inhabitants, people live, populacao, habitantes"),
        Phrases::new(
            "population, inhabitants, residents, people, populacao, habitantes, residentes, moradores, pessoas",
        ),
    ),
    (Phrases::new("e mail (address|), email"), Phrases::new("@")),
];
/// A question about one of these is not answered by a page that speaks only of the others.
static GROUPS: [Phrases; 5] = [
    Phrases::new("senior(s|es|), pensioner(s|), concession(s|), idos(o|os), reformad(o|os), 65"),
    Phrases::new("student(s|), estudante(s|)"),
    Phrases::new("child, children, kid(s|), under, junior(s|), crianca(s|), infantil, menores"),
    Phrases::new("family, families, familia(s|r|)"),
    Phrases::new("parking, car park, estacionamento, estacionar"),
];
/// Words by which questions and pages say one thing differently.
static SAME: [Phrases; 15] = [
    Phrases::new("colo(u|)r(s|), painted, cor(es|), pintad(o|a)"),
    Phrases::new("staff, employ(s|ees), work(s|ers|), funcionarios, trabalha(m|dores), emprega(dos|)"),
    Phrases::new("release(d|), came out, launch(ed|), published, lanc(ado|ada|amento), saiu, publicad(o|a)"),
    Phrases::new(
        "built, build, constructed, erected, completed, found(ed|er|ers|ing), established, created, open(ed|), started, began, since, \
         inaugurated, lit, old, constru(ido|ida|iu|cao), fund(ado|ada|ou|ador|adora|acao), cri(ado|ada|ou), abriu, inaugur(ado|ada|acao), desde",
    ),
    Phrases::new("design(ed|er), architect, desenh(ado|ada|ou), projet(o|ado|ada|ou), arquitet(o|a)"),
    Phrases::new("wrote, written, author, writer, escreveu, escrit(o|a|or|ora), autor(a|)"),
    Phrases::new(
        "run(s|), led, leads, head(s|ed|), direct(or|ed|s), manage(r|d|s), charge, chief, ceo, diretor(a|), dirig(e|ido|ida), responsavel, ger(e|ido|ida)",
    ),
    Phrases::new("close(s|d|), closing, shut(s|), fech(a|ado|ada|ou|o), encerr(a|ado|ada|ou|amento)"),
    Phrases::new(
        "hold(s|), capacity, seat(s|), take(s|), carr(y|ies), fit(s|), litres, capacidade, lotacao, lugares, leva(m|), cabem, litros",
    ),
    Phrases::new(
        "how long, take(s|), last(s|), duration, minutes, hours, days, quanto tempo, demora, dura(cao|), minutos, horas, dias",
    ),
    Phrases::new(
        "how (long|far), length, distance, km, kilomet(res|ers), miles, metres, comprimento, distancia, extensao, quilometros, metros",
    ),
    Phrases::new(
        "where, address, located, lies, stands, situated, street, road, onde, morada, fica, situa(do|da|), rua, avenida",
    ),
    Phrases::new(
        "won, win(s|ner), beat, result, score(d|), lost, drew, ganhou, venceu, vencedor(a|), resultado, perdeu, empatou, marcou",
    ),
    Phrases::new("warranty, guarantee(d|), covered, garantia"),
    Phrases::new(
        "weather, forecast, temperature, rain, sunny, tempo, previsao, temperatura, chuva, ceu, maxima, minima",
    ),
];
static ASKING: Phrases = Phrases::new(
    "what, which, who, when, where, how, many, much, is, are, was, were, do, does, did, has, have, can, there, (what|which) (year|date(s|)), \
     que, qual, quais, quem, quando, onde, quant(o|a|os|as), sao, foi, era, tem, ha, que (ano|data|datas)",
);
static COUNTING: Phrases = Phrases::new(
    "how (many|much|old|tall|high|deep|wide|far|heavy|fast), (what|which) year, number of, quant(o|a|os|as), que ano, numero de",
);
static WHO: Phrases = Phrases::new("who, whom, quem");
static CHEAPEST: Phrases = Phrases::new(
    "cheapest, least expensive, lowest price, mais barat(o|a|os|as), mais em conta, preco mais baixo",
);
static DEAREST: Phrases = Phrases::new("most expensive, dearest, highest price, mais car(o|a|os|as)");
static OF: Phrases = Phrases::new("of, de, do, da, dos, das");

/// A paragraph, a sentence of a long one, an item or a row.
pub struct Line<'a> {
    /// The page's own words.
    pub quoted: &'a str,
    /// The same, with a table's headings beside its cells.
    pub told: String,
}

/// Folded words and signs, with a number apart from its unit.
fn tokens(text: &str) -> Vec<String> {
    let (mut spaced, mut last) = (String::new(), ' ');
    for character in fold(text).chars() {
        if character.is_alphanumeric()
            && last.is_alphanumeric()
            && character.is_numeric() != last.is_numeric()
        {
            spaced.push(' ');
        }
        spaced.push(character);
        last = character;
    }
    Sentence::read(&spaced.replace(['"', '\'', '“', '«', '‘', '`'], " ")).words
}

/// A page's lines. Of a table, only the columns that the question names are told, if it names some.
fn lines<'a>(question: &str, text: &'a str) -> Vec<Line<'a>> {
    let (asked, mut headings, mut lines) = (meaningful_terms(question), Vec::new(), Vec::new());
    for quoted in web::passages(text) {
        let cells: Vec<&str> = quoted.split(CELL_BREAK).collect();
        if cells.len() != headings.len() || cells.len() < 2 {
            let is_head = cells.len() > 2 && !quoted.contains(|c: char| c.is_ascii_digit());
            headings = if is_head { cells } else { Vec::new() };
            lines.extend((!is_head).then(|| Line { quoted, told: quoted.replacen(CELL_BREAK, ": ", 1) }));
            continue;
        }
        let fit = |heading: &str| shared(&meaningful_terms(heading), &asked);
        let best = headings[1..].iter().map(|heading| fit(heading)).max().unwrap_or(0);
        let named = headings
            .iter()
            .zip(&cells)
            .enumerate()
            .filter(|(column, (heading, _))| *column == 0 || fit(heading) == best || best == 0);
        // The answer may be in a column that the question has other words for.
        let is_lookup = shared(&meaningful_terms(cells[0]), &asked) > 0;
        let kept: Vec<_> = if is_lookup {
            named.map(|(_, pair)| pair).collect()
        } else {
            headings.iter().zip(&cells).collect()
        };
        let told: Vec<String> = kept.iter().map(|(heading, cell)| format!("{heading}: {cell}")).collect();
        lines.push(Line { quoted, told: told.join(", ") });
    }
    lines
}

/// What a question asks of a page. The whole page is about its title, so those words pick no line.
pub fn focus(asked: Vec<String>, page: &Page) -> String {
    let title = words(&page.title);
    let mut focus = ASKING.blank(asked);
    focus.retain(|word| !word.is_empty() && !title.contains(word));
    focus.join(" ")
}

/// The lines that bear most on the question, in the page's order. There are none if it can't hold the answer.
pub fn passage<'a>(question: &str, page: &'a Page) -> Vec<Line<'a>> {
    let (asked, mut lines) = (words(question), lines(question, &page.text));
    let held = words(&format!("{} {}", page.title, page.text));
    if GROUPS.iter().any(|group| group.occurs_in(&asked) && !group.occurs_in(&held)) {
        return Vec::new();
    }
    let measure = MEASURES.iter().find(|(asks, _)| asks.occurs_in(&asked));
    let is_heading = |line: &Line| {
        line.told.chars().count() <= HEADING_CHARS && !line.quoted.contains(|c: char| c.is_ascii_digit())
    };
    let with_heading = |index: usize| {
        index.checked_sub(1).filter(|&before| is_heading(&lines[before])).into_iter().chain([index])
    };
    let headed: Vec<String> = (0..lines.len())
        .map(|index| with_heading(index).map(|at| &*lines[at].told).collect::<Vec<_>>().join(" "))
        .collect();
    let others = |words| focus(words, page);
    let ranked = web::rank(&others(asked.clone()), &headed.iter().map(String::as_str).collect::<Vec<_>>());
    let mut order: Vec<usize> =
        ranked.into_iter().map(|(index, _)| index).chain(0..lines.len()).take(MAX_WEIGHED_LINES).collect();
    // A question and a page in different languages meet in the glossary.
    let terms =
        meaningful_terms(&others(measure.map_or(asked.clone(), |(asks, _)| asks.blank(asked.clone()))));
    let fit = |index: &usize| shared(&terms, &meaningful_terms(&headed[*index]));
    if let Some((_, gives)) = measure {
        order.retain(|&index| gives.occurs_in(&tokens(&headed[index])));
        let best = order.iter().map(fit).max().unwrap_or(0);
        order.retain(|index| fit(index) == best);
    } else {
        order.sort_by_cached_key(|index| fit(index) == 0);
    }
    let (mut kept, mut room) = (vec![false; lines.len()], PASSAGE_CHARS);
    for index in order {
        if let Some(left) = room.checked_sub(headed[index].chars().count()).filter(|_| !kept[index]) {
            with_heading(index).for_each(|at| kept[at] = true);
            room = left;
        }
    }
    let mut kept = kept.into_iter();
    lines.retain(|_| kept.next().unwrap_or(false));
    lines
}

/// Whether a sentence, or the line before it, has a word for what the question asks beyond the page's subject.
/// If not, it may be about something else.
pub fn is_anchored(question: &str, page: &Page, passage: &[Line], sentence: &str) -> bool {
    let asked = words(question);
    let rest = focus(asked.clone(), page);
    let line = passage.iter().position(|line| line.quoted.contains(sentence)).unwrap_or(0);
    let is_label = |index: &usize| passage[*index].told.chars().count() <= HEADING_CHARS;
    let beside = line
        .checked_sub(1)
        .filter(is_label)
        .or_else(|| Some(line + 1).filter(|&next| next < passage.len() && is_label(&line)));
    let row =
        passage.get(line).filter(|line| line.quoted.contains(CELL_BREAK)).map_or(sentence, |row| &row.told);
    let text = format!("{row} {}", beside.map_or("", |index| &passage[index].told));
    let terms = meaningful_terms(&rest);
    terms.is_empty()
        || MEASURES.iter().any(|(asks, _)| asks.occurs_in(&asked))
        || !web::rank(&rest, &[&text]).is_empty()
        || shared(&terms, &meaningful_terms(&text)) > 0
        || SAME.iter().any(|same| same.occurs_in(&asked) && same.occurs_in(&words(&text)))
}

/// The names and model numbers in a question. A page that lacks one is about something else.
pub fn names(question: &str) -> Vec<String> {
    let sentence = Sentence::read(question);
    let is_shouted = !question.contains(char::is_lowercase);
    let is_code = |word: &str| word.starts_with(char::is_alphabetic) && word.contains(char::is_numeric);
    let starts_a_sentence =
        |index: usize| index == 0 || matches!(sentence.words[index - 1].as_str(), "." | "?" | "!" | ":");
    let named = (0..sentence.len()).filter(|&index| {
        (sentence.is_capitalised(index) && !is_shouted && !starts_a_sentence(index))
            || is_code(&sentence.words[index])
    });
    named.flat_map(|index| meaningful_terms(&sentence.words[index])).collect()
}

/// Whether a page is about a namesake: "trilho da lontra", for a question on "trilho do texugo".
pub fn is_about_another(question: &str, page: &Page) -> bool {
    let (asked, title, held) = (words(question), words(&page.title), words(&page.text));
    let is_of = |word: &String| OF.starts(std::slice::from_ref(word));
    let mut pairs = asked.windows(3).flat_map(|one| title.windows(3).map(move |other| (one, other)));
    pairs.any(|(one, other)| {
        one[0] == other[0]
            && is_of(&one[1])
            && is_of(&other[1])
            && !asked.contains(&other[2])
            && !title.contains(&one[2])
            && !held.contains(&one[2])
    })
}

/// The sentence that an answer rests on. It must hold all of the answer's numbers and most of its words,
/// and the answer must be of the kind asked for, and say something that the question didn't.
pub fn support<'a>(answer: &str, question: &str, passage: &[Line<'a>]) -> Option<&'a str> {
    let (said, asked, wording) = (meaningful_terms(answer), meaningful_terms(question), words(question));
    let is_number = |term: &&String| term.contains(|c: char| c.is_ascii_digit());
    let has_a_number = words(answer)
        .iter()
        .any(|word| is_number(&word) || number(word).is_some() || MANY.starts(std::slice::from_ref(word)));
    if (COUNTING.occurs_in(&wording) && !has_a_number)
        || (WHO.starts(&wording) && has_a_number && !answer.contains(char::is_uppercase))
    {
        return None;
    }
    let new: Vec<String> = said.into_iter().filter(|term| !asked.contains(term)).collect();
    let sentences = passage.iter().flat_map(|line| web::sentences(line.quoted));
    let supporting = sentences.filter_map(|sentence| {
        let held = meaningful_terms(sentence);
        let has_numbers = new.iter().filter(is_number).all(|number| held.contains(number))
            && has_the_figures(answer, &format!("{sentence}\n{question}"));
        let found = shared(&new, &held);
        (has_numbers && found > 0 && 2 * found >= new.len())
            .then(|| ((found, shared(&asked, &held)), sentence))
    });
    supporting.max_by_key(|(fit, _)| *fit).map(|(_, sentence)| sentence)
}

/// "1,5" has the digits of "5,1", and is another figure.
fn has_the_figures(answer: &str, text: &str) -> bool {
    let held = web::values(text);
    web::figures(answer).iter().all(|said| held.contains(&said.value))
}

static MANY: Phrases = Phrases::new(
    "thirty, forty, fifty, sixty, seventy, eighty, ninety, hundred(s|), thousand(s|), dozen, half, free, trinta, quarenta, cinquenta, \
     sessenta, setenta, oitenta, noventa, cem, mil, meia, gratis, gratuit(o|a)",
);

/// The lowest sum of money in a line, in hundredths.
fn price(line: &str) -> Option<u64> {
    let is_currency = |text: &str| CURRENCY.starts(&tokens(text));
    let sums = web::figures(line).into_iter().filter_map(|figure| {
        let start = figure.written.as_ptr().addr() - line.as_ptr().addr();
        let (before, after) = (line[..start].trim_end(), &line[start + figure.written.len()..]);
        let is_money = before.ends_with(['€', '£', '$']) || is_currency(after);
        figure.value.parse::<f64>().ok().filter(|_| is_money).map(|value| (value * 100.0).round() as u64)
    });
    sums.min()
}

/// The cheapest or the dearest item of these pages, if the question asks for that. The model can't compare.
pub fn extreme<'a>(question: &str, pages: &[&'a Page]) -> Option<Option<(&'a Page, String, &'a str)>> {
    let asked = words(question);
    let lowest = CHEAPEST.occurs_in(&asked);
    if !lowest && !DEAREST.occurs_in(&asked) {
        return None;
    }
    let terms = meaningful_terms(&DEAREST.blank(CHEAPEST.blank(asked)).join(" "));
    let offers = pages.iter().flat_map(|&page| {
        let (title, terms) = (meaningful_terms(&page.title), &terms);
        let priced = page
            .text
            .lines()
            .filter(|line| !NO_OFFER.occurs_in(&words(line)))
            .filter_map(|line| Some((line, price(line)?)));
        priced.map(move |(line, price)| {
            let held = meaningful_terms(line);
            (
                terms.iter().filter(|term| held.contains(term) || title.contains(term)).count(),
                price,
                page,
                line,
            )
        })
    });
    let best = offers
        .filter(|(fit, ..)| *fit > 0)
        .max_by_key(|&(fit, price, ..)| (fit, if lowest { u64::MAX - price } else { price }));
    Some(best.map(|(.., page, line)| {
        // An item's name may be the heading above its price.
        let above =
            page.text.lines().take_while(|other| !std::ptr::eq(*other, line)).last().unwrap_or_default();
        let is_name = (1..=HEADING_CHARS).contains(&above.chars().count())
            && price(above).is_none()
            && above != page.title
            && !above.contains(CELL_BREAK);
        (page, if is_name { format!("{above}: {line}") } else { line.to_owned() }, line)
    }))
}

/// Lines with a sum that is no item's price, or with an item that can't be had.
static NO_OFFER: Phrases = Phrases::new(
    "shipping, postage, free delivery, delivery (is|costs|from), orders over, voucher, sold out, out of stock, portes, entrega gratis, \
     compras acima, vale, esgotad(o|a|os|as)",
);

#[cfg(test)]
mod tests {
    use super::*;

    fn page(title: &str, text: &str) -> Page {
        Page { title: title.to_owned(), text: text.to_owned(), ..Page::default() }
    }

    fn shown(question: &str, page: &Page) -> String {
        passage(question, page).iter().map(|line| line.told.as_str()).collect::<Vec<_>>().join("\n")
    }

    #[test]
    fn the_model_sees_only_the_kind_of_figure_that_was_asked_for() {
        let lamp = page("Ola lamp", "It weighs 900g.\nIt sells for $40.\nThe cable is 2 m long.");
        assert_eq!(shown("the price of the Ola lamp", &lamp), "It sells for $40.");
        assert_eq!(shown("quanto pesa a Ola lamp", &lamp), "It weighs 900g.");
        assert_eq!(shown("the wattage of the Ola lamp", &lamp), "");
        assert_eq!(shown("the student price of the Ola lamp", &lamp), "");
    }

    #[test]
    fn a_table_is_cut_down_to_the_cell_that_was_asked_for() {
        let ferry =
            page("Ferry", "Day | First boat | Last boat\nSaturday | 7:30 | 23:00\nSunday | 9:10 | 19:45");
        assert_eq!(
            shown("what time is the last ferry on Saturday?", &ferry),
            "Day: Saturday, Last boat: 23:00"
        );
    }

    #[test]
    fn an_answer_needs_a_sentence_that_holds_it() {
        let tower = page("Tower", "It was built in 1903 by Ana Quill. It has 96 steps.");
        let support = |answer, question| support(answer, question, &passage(question, &tower));
        assert_eq!(support("96", "how many steps has the tower?"), Some("It has 96 steps."));
        assert_eq!(support("97 steps", "how many steps has the tower?"), None);
        assert_eq!(support("Ana Quill", "how many keepers has the tower?"), None);
        let anchored = |question| {
            is_anchored(question, &tower, &passage(question, &tower), "It was built in 1903 by Ana Quill.")
        };
        assert!(anchored("when was the tower completed?") && !anchored("when was the tower automated?"));
    }

    #[test]
    fn a_figure_is_held_whole_and_by_value() {
        let tent = page("Tent", "It weighs 5,1 kg, packs in 12 minutes and ships at 9:10 or 12:45.");
        let holds = |answer| support(answer, "what of it?", &passage("what of it?", &tent)).is_some();
        assert!(["5,1 kg", "5.1 kg", "12 minutes", "9:10"].into_iter().all(holds));
        assert!(!["1,5 kg", "5 kg", "1 kg", "12.5 minutes", "9:45", "12:10"].into_iter().any(holds));
    }

    #[test]
    fn a_namesake_is_no_source() {
        let trail = page("Trilho da Lontra", "Tem 11 quilómetros.");
        assert!(is_about_another("quantos quilómetros tem o trilho do texugo", &trail));
        assert!(!is_about_another("quantos quilómetros tem o trilho da lontra", &trail));
    }

    #[test]
    fn prices_are_compared_by_value() {
        let shop = page(
            "Tents",
            "Free shipping over €5.\nOak\nSleeps 4: €1,179.00\nHeather\nSleeps 1: €64.50\nFir, sold out: €20",
        );
        let item = |question| extreme(question, &[&shop]).map(|found| found.map(|(_, item, _)| item));
        assert_eq!(item("the cheapest tent"), Some(Some("Heather: Sleeps 1: €64.50".to_owned())));
        assert_eq!(item("the most expensive tent"), Some(Some("Oak: Sleeps 4: €1,179.00".to_owned())));
        assert_eq!((item("the cheapest kayak"), item("the lightest tent")), (Some(None), None));
    }
}
