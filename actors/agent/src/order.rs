//! Where a line comes among others: by its date, by its figure or by the alphabet.

use ploy_runtime::files::table::{day, month_named};
use ploy_runtime::phrases::Phrases;
use ploy_runtime::web::figures;
use ploy_runtime::words::{fold, words};

const WEEKDAYS: [&str; 7] = [
    "monday segunda",
    "tuesday terca",
    "wednesday quarta",
    "thursday quinta",
    "friday sexta",
    "saturday sabado",
    "sunday domingo",
];
static DAILY: Phrases = Phrases::new("daily, every day, todos os dias, diariamente");
static BY_ALPHABET: Phrases =
    Phrases::new("alphabet(ical|ically|ise|ize|), a (to|) z, z (to|) a, by (first|) name");
pub static BY_TIME: Phrases = Phrases::new(
    "date(s|), day, month, year, time, when, chronological(ly|), oldest, newest, earliest, latest, soonest, recent",
);
pub static BY_SIZE: Phrases = Phrases::new(
    "price, cost, amount, value, number, size, age, score, distance, weight, quantity, total, expensive, cheapest, \
     (high|low|larg|small|bigg)est",
);

/// The words before a figure that say how it is compared.
pub static SIGNS: [(&str, Phrases); 4] = [
    (">=", Phrases::new("at least, no (less|fewer) than, pelo menos, no minimo, a partir de")),
    ("<=", Phrases::new("at most, up to, no more than, no maximo, ate")),
    (
        "<",
        Phrases::new(
            "before, under, below, (less|fewer|lower|cheaper) than, (antes|menos|abaixo) d(e|os|as), inferior(es|) a",
        ),
    ),
    (
        ">",
        Phrases::new(
            "after, over, above, (more|higher|greater) than, (depois|mais|acima) d(e|os|as), superior(es|) a",
        ),
    ),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Alphabet,
    Time,
    Size,
}

impl Order {
    /// The one that a wish asks for, unless that is by something else.
    pub fn of(wish: &str) -> Option<Self> {
        let own = words(wish);
        let named = [(&BY_ALPHABET, Self::Alphabet), (&BY_TIME, Self::Time), (&BY_SIZE, Self::Size)];
        let named = named.into_iter().find(|(phrases, _)| phrases.occurs_in(&own));
        named.map(|(_, order)| order).or((!wish.contains(" by ")).then_some(Self::Alphabet))
    }

    /// With the empty lines last. Nothing, if some other line has no place in this order.
    pub fn sorted<'a>(self, lines: &[&'a str], is_rising: bool) -> Option<Vec<&'a str>> {
        let (empty, filled): (Vec<&str>, Vec<&str>) = lines.iter().partition(|line| line.trim().is_empty());
        let key = |line: &str| match self {
            Self::Alphabet => Some((0.0, fold(line))),
            Self::Time => Some((moment(line)?, String::new())),
            Self::Size => Some((figures(line).pop()?.value.parse().ok()?, String::new())),
        };
        let mut keyed: Vec<_> =
            filled.into_iter().map(|line| Some((key(line)?, line))).collect::<Option<_>>()?;
        keyed.sort_by(|(one, _), (other, _)| {
            let rising = one.0.total_cmp(&other.0).then_with(|| one.1.cmp(&other.1));
            if is_rising { rising } else { rising.reverse() }
        });
        Some(keyed.into_iter().map(|(_, line)| line).chain(empty).collect())
    }
}

/// A figure such as `9:30`.
pub fn hours(clock: &str) -> Option<f64> {
    let (hours, minutes) = clock.split_once(':')?;
    Some(hours.parse::<f64>().ok()? + minutes.parse::<f64>().ok()? / 60.0)
}

/// A text with the days that its ranges such as "Tuesday to Friday" hold, which a model can't tell.
pub fn with_each_weekday(text: &str) -> String {
    let own: Vec<_> = words(text).into_iter().filter(|it| it != "feira").collect();
    let day = |word: &str| {
        let is_it = |name: &str| name == word.trim_end_matches('s') || name.get(..3) == Some(word);
        WEEKDAYS.iter().position(|names| names.split(' ').any(is_it))
    };
    let range = |three: &[String]| {
        let (first, last) = (day(&three[0])?, day(&three[2])?);
        ["to", "through", "a", "ao"]
            .contains(&three[1].as_str())
            .then(|| first..=first + (last + 7 - first) % 7)
    };
    let daily = DAILY.occurs_in(&own).then_some(0..=6);
    let names = own
        .windows(3)
        .filter_map(range)
        .chain(daily)
        .flatten()
        .filter_map(|day| WEEKDAYS[day % 7].split(' ').next());
    let names: Vec<_> = names.collect();
    if names.is_empty() { text.to_owned() } else { format!("{text} (Those days are {}.)", names.join(", ")) }
}

/// A number that grows with a text's date, month, weekday, time of day or year.
pub fn moment(text: &str) -> Option<f64> {
    let own = words(text);
    let own: Vec<_> = own.iter().map(String::as_str).filter(|it| !["de", "of"].contains(it)).collect();
    let number = |word: &&str| word.trim_end_matches(char::is_alphabetic).parse::<i16>().ok();
    let year = own.iter().filter_map(number).find(|it| (1000..3000).contains(it));
    let days =
        |year: i16, month: i8, day: i16| f64::from(year) * 372.0 + f64::from(month) * 31.0 + f64::from(day);
    let in_figures = text.split([' ', ',', ':']).find_map(|it| day(it)?.value(Some(true)));
    // "Mar" and "set" are words too, so a month needs a day beside it, or to stand first.
    let in_words = (0..own.len()).find_map(|at| {
        let beside = [at.wrapping_sub(1), at + 1].into_iter().filter_map(|at| number(own.get(at)?));
        let day = beside.into_iter().find(|it| (1..=31).contains(it)).or((at == 0).then_some(0))?;
        Some(days(year.unwrap_or(0), month_named(own[at])?, day))
    });
    let weekday = own
        .iter()
        .find_map(|word| (0..).zip(WEEKDAYS).find(|(_, names)| names.split(' ').any(|it| it == *word)));
    let clock = figures(text).into_iter().find_map(|it| Some(hours(&it.value)? / 25.0));
    let date = in_figures.map(|it| days(it.year(), it.month(), it.day().into())).or(in_words);
    match date.or(weekday.map(|(day, _)| f64::from(day))).or(year.map(|year| days(year, 0, 0))) {
        Some(day) => Some(day + clock.unwrap_or(0.0)),
        None => clock,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sorted(wish: &str, lines: &str) -> Option<String> {
        Some(Order::of(wish)?.sorted(&lines.split('|').collect::<Vec<_>>(), true)?.join("|"))
    }

    #[test]
    fn a_range_of_weekdays_is_spelt_out() {
        assert!(
            with_each_weekday("Aberto de sábado a segunda-feira").ends_with("are saturday, sunday, monday.)")
        );
        assert_eq!(with_each_weekday("Monday and Friday"), "Monday and Friday");
    }

    #[test]
    fn lines_are_sorted_by_what_the_wish_names_or_not_at_all() {
        for (wish, lines, wanted) in [
            ("sort them", "b 1||Á 2", "Á 2|b 1|"),
            (
                "sort by date",
                "Ana: 3 de maio|Rui, April 21st|Eva 2 May",
                "Rui, April 21st|Eva 2 May|Ana: 3 de maio",
            ),
            ("earliest first", "a 01/02/2026|b 2025-12-30", "b 2025-12-30|a 01/02/2026"),
            ("sort by day", "Sexta 9:00|Terça 14:30|Terça 9:15", "Terça 9:15|Terça 14:30|Sexta 9:00"),
            ("sort by price", "2 pens 10|ink 9,5", "ink 9,5|2 pens 10"),
        ] {
            assert_eq!(sorted(wish, lines).as_deref(), Some(wanted), "{wish}");
        }
        assert_eq!([sorted("sort by date", "1 May|soon"), sorted("sort by urgency", "b|a")], [None, None]);
    }
}
