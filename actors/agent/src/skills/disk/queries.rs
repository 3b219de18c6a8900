//! The model's query on a table, held against the request: it makes up conditions, and forgets others.

use ploy_runtime::files::table::{Column, ColumnKind, month_named, parted};
use ploy_runtime::phrases::Phrases;
use ploy_runtime::text;
use ploy_runtime::text::Text;
use ploy_runtime::web::{figures, terms};
use ploy_runtime::words::{clip, fold, words};

use crate::matching::{covers, same, unquoted};
use crate::skills::answer::ENDS;
use crate::skills::form_evidence::{gives, mentions};
use crate::step::named;

/// A column with more values than this is no list of kinds.
const MAX_KINDS: usize = 10;
const SHOWN_VALUES: usize = 3;
static DENYING: Phrases = Phrases::new(
    "not, except, without, excluding, but, apart, other than, nao, exceto, excepto, sem, tirando, fora, menos",
);
static AVERAGE: Phrases = Phrases::new("average, (a|em|na) media, medio");
static HOW_MUCH: Phrases = Phrases::new("how much, total, add up, sum, quanto, soma");
static HOW_MANY: Phrases = Phrases::new("how many, quant(os|as)");
static QUANTITY: Phrases = Phrases::new("units, qty, quantity, stock, sold, unidades, qtd, quantidade");
static LATEST: Phrases = Phrases::new("most recent(ly|), latest, newest, mais recente(s|mente|)");
static EARLIEST: Phrases = Phrases::new("earliest, mais antig(o|a)(s|)");
static EXTREMES: [(&str, Phrases); 2] = [
    ("lowest", Phrases::new("lowest, smallest, (o|a) menor, mais baix(o|a)")),
    ("highest", Phrases::new("highest, largest, biggest, (o|a) maior, mais alt(o|a)")),
];
static GROUPING: Phrases =
    Phrases::new("per, each, every, monthly, yearly, broken down, breakdown, cada, por, mensa(l|is)");
static RANKING: Phrases = Phrases::new(
    "most, least, fewest, best, worst, top, bottom, first, last, more, less, mais, menos, m(ai|en|elh)or(es|), pior(es|), \
     (primeir|ultim)(o|a)(s|)",
);
static BOUNDING: Phrases = Phrases::new(
    "before, after, since, until, through, between, to, antes, depois, desde, ate, entre, a partir",
);
static PENDING: Phrases = Phrases::new("t, still, yet, already, ainda, ja, falta(m|), por");
static RELATIVE: Phrases = Phrases::new(
    "(this|last) (month|year), since, quarter, half, (este|neste|deste) (mes|ano), (mes|ano) passado, desde, trimestre, semestre",
);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Query {
    /// `sum`, `sort down` and so on.
    pub verb: String,
    pub column: Option<String>,
    pub conditions: Vec<String>,
    pub group_by: Option<String>,
    /// How many, and whether from the top.
    pub end: Option<(usize, bool)>,
}

/// The columns as the model sees them, with the values that the request names first.
pub fn glimpse(columns: &[Column], request: &str) -> String {
    let line = |Column { name, kind, values }: &Column| match kind {
        ColumnKind::Number => format!("{name} (number)"),
        ColumnKind::Date => format!("{name} (date)"),
        ColumnKind::Text => {
            let mut values: Vec<_> = values.iter().map(|it| clip(it, 30)).collect();
            values.sort_by_key(|it| !mentions(request, it));
            let more = if values.len() > MAX_KINDS {
                values.drain(SHOWN_VALUES..).next().map(|_| ", …")
            } else {
                None
            };
            format!("{name}: {}{}", values.join(", "), more.unwrap_or_default())
        }
    };
    columns.iter().take(30).map(line).collect::<Vec<_>>().join("\n")
}

fn column<'a>(columns: &'a [Column], name: &str) -> Option<&'a Column> {
    let name = name
        .split_once('(')
        .filter(|it| ["month", "year"].contains(&it.0))
        .map_or(name, |it| it.1.trim_end_matches(')'));
    columns.iter().find(|it| same(&it.name, name)).or(columns.iter().find(|it| covers(&it.name, name)))
}

impl Query {
    pub fn read(reply: &str, columns: &[Column]) -> Self {
        let reply = reply.replace(" where ", "\nwhere ");
        let mut lines = reply.lines().map(str::trim);
        let first = lines.next().unwrap_or_default();
        let (first, by) = first
            .split_once(" by ")
            .filter(|it| !it.0.starts_with("sort"))
            .map_or((first, None), |(first, by)| (first, Some(by)));
        let length = first
            .match_indices(' ')
            .nth(usize::from(first.starts_with("sort")))
            .map_or(first.len(), |it| it.0);
        let exact = |name: &str| match column(columns, name) {
            Some(found) if !name.starts_with("month(") && !name.starts_with("year(") => found.name.clone(),
            _ => name.to_owned(),
        };
        let name = Some(first[length..].trim().trim_start_matches("by ")).filter(|it| !it.is_empty());
        let mut query = Self {
            verb: first[..length].to_owned(),
            column: name.map(exact),
            group_by: by.map(exact),
            ..Self::default()
        };
        for (word, rest) in lines.filter_map(|line| line.split_once(' ')) {
            match word {
                "where" | "and" => {
                    let parts: Vec<_> = rest.split(" and ").collect();
                    let parts = if parts.iter().all(|it| parted(it).is_some()) { parts } else { vec![rest] };
                    query.conditions.extend(parts.into_iter().map(either));
                }
                "by" => query.group_by = Some(exact(rest)),
                "top" | "bottom" => query.end = rest.parse().ok().map(|count| (count, word == "top")),
                _ => {}
            }
        }
        query
    }

    /// How the query should have begun, where the request's own words tell and it didn't.
    pub fn better_opening(&self, request: &str, columns: &[Column]) -> Option<String> {
        let said = words(request);
        let dates = columns.iter().find(|it| it.kind == ColumnKind::Date);
        let by_date = |verb: &str, end: &Phrases| {
            Some(format!("{verb} {}", dates.filter(|_| end.occurs_in(&said))?.name))
        };
        // "How many kettles" counts what the rows hold, and "how many sales" the rows.
        let counted = (0..said.len()).find(|&at| HOW_MANY.ends(&said[..at])).map(|at| &said[at]);
        let is_an_item =
            |word: &str| columns.iter().flat_map(|it| &it.values).any(|it| terms(it) == terms(word));
        let quantity = columns.iter().find(|it| {
            it.kind == ColumnKind::Number
                && counted.is_some_and(|word| {
                    covers(word, &it.name) || is_an_item(word) && QUANTITY.occurs_in(&words(&it.name))
                })
        });
        let only_lists = self.verb == "list" || self.verb.starts_with("sort") && self.column.is_none();
        let end = ENDS.iter().chain(&EXTREMES).find(|(_, words)| words.occurs_in(&said)).map(|it| it.0);
        let opening = match () {
            _ if AVERAGE.occurs_in(&said) => "average".to_owned(),
            _ if quantity.is_some() && end.is_none() => format!("sum {}", quantity?.name),
            _ if counted.is_some() && only_lists => "count".to_owned(),
            _ if only_lists || self.column.is_none() && self.group_by.is_none() => {
                let by_figure = end.or(HOW_MUCH.occurs_in(&said).then_some("sum")).filter(|_| only_lists);
                by_date("highest", &LATEST)
                    .or(by_date("lowest", &EARLIEST))
                    .or(by_figure.map(str::to_owned))?
            }
            _ => return None,
        };
        let own = format!("{} {}", self.verb, self.column.as_deref().unwrap_or_default());
        (!own.starts_with(&opening)).then_some(opening)
    }

    /// Drops what nobody asked for, and adds a month, a kind or a grouping that the request names. `earlier` is the
    /// request that it leans on. The error is what is left over.
    pub fn hold_against(&mut self, request: &str, earlier: &str, columns: &[Column]) -> Result<(), Text> {
        let both = format!("{earlier}{request}");
        let months =
            Some(months_in(request)).filter(|it| !it.is_empty()).unwrap_or_else(|| months_in(earlier));
        self.hold_shape(&both, columns);
        self.drop_unasked(&both, !months.is_empty(), columns);
        self.add_months(request, &months, columns);
        self.add_kinds(request, columns);
        self.add_years(request, columns)
    }

    fn hold_shape(&mut self, request: &str, columns: &[Column]) {
        let said = words(request);
        let ranks = RANKING.occurs_in(&said) || said.iter().any(|it| it.len() > 5 && it.ends_with("est"));
        self.end = self.end.filter(|_| ranks && (self.column.is_some() || self.verb == "count"));
        let follows_by = |column: &&Column| {
            said.windows(2).any(|it| {
                ["by", "per", "each", "por", "cada"].contains(&&*it[0]) && mentions(&it[1], &column.name)
            })
        };
        let asked = columns.iter().filter(|it| it.kind == ColumnKind::Text).find(follows_by);
        let is_asked = |by: &String| self.end.is_some() || GROUPING.occurs_in(&said) || mentions(request, by);
        let aggregates = ["sum", "average", "count"].contains(&self.verb.as_str());
        self.group_by =
            self.group_by.clone().filter(is_asked).or(asked.filter(|_| aggregates).map(|it| it.name.clone()));
    }

    fn drop_unasked(&mut self, request: &str, names_a_month: bool, columns: &[Column]) {
        let said = words(request);
        let is_named = |condition: &String| {
            let (name, _, value) = parted(condition).unwrap_or(("", "", condition));
            match column(columns, name).map(|it| it.kind) {
                Some(ColumnKind::Date) => names_a_month || RELATIVE.occurs_in(&said) || gives(request, value),
                Some(ColumnKind::Number) => {
                    gives(request, value)
                        || mentions(request, name) && !value.starts_with(|it: char| ('1'..='9').contains(&it))
                }
                _ => {
                    mentions(request, value) && !is_a_truth(value)
                        || mentions(request, name) && self.group_by.as_deref() != Some(name)
                        || is_a_truth(value) && (DENYING.occurs_in(&said) || PENDING.occurs_in(&said))
                        || names_a_month && month_named(value).is_some()
                }
            }
        };
        // A kind in the other language has no word in the request, which then has a word that nothing else explains.
        let known: Vec<_> = columns
            .iter()
            .flat_map(|it| terms(&it.name))
            .chain(self.conditions.iter().filter(|it| is_named(it)).flat_map(|it| terms(it)))
            .collect();
        let follows_a_preposition = |at: usize| {
            at > 0
                && [
                    "on", "for", "in", "of", "at", "are", "em", "de", "com", "no", "na", "nos", "nas", "por",
                    "estao",
                ]
                .contains(&said[at - 1].as_str())
        };
        let is_idle = |word: &str| {
            ["total", "todo", "media", "document", "documento", "the", "all", "average", "cada", "each"]
                .contains(&word)
                || month_named(word).is_some()
        };
        let has_more = (0..said.len()).any(|at| {
            follows_a_preposition(at)
                && !is_idle(&said[at])
                && terms(&said[at]).iter().any(|it| !known.contains(it))
        });
        let is_a_kind = |condition: &String| {
            parted(condition)
                .filter(|(_, _, value)| !is_a_truth(value) && value.matches(" | ").count() < 2)
                .and_then(|it| column(columns, it.0))
                .is_some_and(|it| it.kind == ColumnKind::Text)
        };
        self.conditions =
            self.conditions.iter().filter(|it| is_named(it) || has_more && is_a_kind(it)).cloned().collect();
    }

    /// For a month, a model writes one of its days, in a year of its own.
    fn add_months(&mut self, request: &str, months: &[i8], columns: &[Column]) {
        let Some(dates) = columns.iter().find(|it| it.kind == ColumnKind::Date) else { return };
        let said = words(request);
        let is_by_a_month =
            |at: usize| said[at.saturating_sub(2)..said.len().min(at + 3)].iter().any(|it| is_month(it));
        let is_a_day = |word: &str| {
            word.len() <= 4 && word.trim_end_matches(char::is_alphabetic).parse().is_ok_and(|it: u8| it <= 31)
        };
        let is_a_span = (0..said.len())
            .any(|at| (BOUNDING.starts(&said[at..]) || is_a_day(&said[at])) && is_by_a_month(at));
        let is_on_a_date = |condition: &String| {
            parted(condition).is_some_and(|(name, _, value)| {
                is_month(&fold(value)) || column(columns, name).is_some_and(|it| it.kind == ColumnKind::Date)
            })
        };
        if !months.is_empty() && !(is_a_span && self.conditions.iter().any(is_on_a_date)) {
            let months: Vec<_> = months.iter().map(i8::to_string).collect();
            self.conditions.retain(|it| !is_on_a_date(it));
            self.conditions.push(format!("month({}) = {}", dates.name, months.join(" | ")));
        }
    }

    /// What the request names of a column takes the place of what it doesn't.
    fn add_kinds(&mut self, request: &str, columns: &[Column]) {
        let denies = DENYING.occurs_in(&words(request));
        for kinds in columns.iter().filter(|it| it.kind == ColumnKind::Text && !denies) {
            let is_new = |value: &&String| {
                !terms(value).is_empty()
                    && value.len() > 2
                    && covers(request, value)
                    && !self.conditions.iter().any(|it| mentions(it, value))
                    && !columns.iter().any(|it| mentions(&it.name, value))
            };
            let mut named: Vec<_> = kinds.values.iter().filter(is_new).cloned().collect();
            if named.is_empty() {
                continue;
            }
            self.conditions.retain(|condition| match parted(condition) {
                Some((name, _, value)) if column(columns, name) == Some(kinds) => {
                    named.extend(mentions(request, value).then(|| value.to_owned()));
                    false
                }
                _ => true,
            });
            self.conditions.push(format!("{} = {}", kinds.name, named.join(" | ")));
        }
    }

    fn add_years(&mut self, request: &str, columns: &[Column]) -> Result<(), Text> {
        let placed = format!("{} {:?} {:?}", self.conditions.join(" "), self.end, self.column);
        let is_a_year_of_it =
            |value: &str| value.len() == 4 && columns.iter().all(|it| it.kind != ColumnKind::Date);
        for figure in figures(request).into_iter().filter(|it| {
            !placed.contains(&it.value) && !placed.contains(it.written) && !is_a_year_of_it(&it.value)
        }) {
            match columns
                .iter()
                .find(|it| it.kind == ColumnKind::Date)
                .filter(|_| figure.value.parse().is_ok_and(|year: u16| (1990..2100).contains(&year)))
            {
                Some(dates) => self.conditions.push(format!("year({}) = {}", dates.name, figure.value)),
                None => {
                    return Err(text!(
                        "I couldn't tell what {it} refers to in the table.",
                        "Não percebi a que se refere {it} na tabela.",
                        it = named(figure.written)
                    ));
                }
            }
        }
        Ok(())
    }
}

fn is_a_truth(value: &str) -> bool {
    ["yes", "no", "sim", "nao", "true", "false", "y", "n", "s"].contains(&fold(value).as_str())
}

fn months_in(request: &str) -> Vec<i8> {
    let said = words(request);
    // "May" is another word too.
    let is_one = |&at: &usize| {
        is_month(&said[at])
            && (said[at].len() > 3
                || at > 0 && ["in", "of", "for", "during", "and"].contains(&said[at - 1].as_str()))
    };
    (0..said.len()).filter(is_one).filter_map(|at| month_named(&said[at])).collect()
}

/// "Sete" and "nove" only start as months do.
fn is_month(word: &str) -> bool {
    month_named(word).is_some()
        && [
            "ary", "iro", "rch", "rco", "ril", "may", "aio", "une", "nho", "uly", "lho", "ust", "sto", "ber",
            "bro",
        ]
        .iter()
        .any(|it| word.ends_with(it))
}

/// `A = x or A = y` as the tool takes it.
fn either(condition: &str) -> String {
    let Some((name, sign, rest)) = parted(condition).filter(|it| ["=", "contains"].contains(&it.1)) else {
        return condition.to_owned();
    };
    let values: Option<Vec<_>> = rest
        .split(" or ")
        .map(|it| match parted(it) {
            Some((other, _, value)) => (other == name).then_some(unquoted(value)),
            None => Some(unquoted(it)),
        })
        .collect();
    values.map_or_else(|| condition.to_owned(), |values| format!("{name} {sign} {}", values.join(" | ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn conditions(request: &str, reply: &str) -> Result<String, Text> {
        let column = |name: &str, kind, values: &[&str]| Column {
            name: name.into(),
            kind,
            values: values.iter().map(|it| it.to_string()).collect(),
        };
        let columns = [
            column("Dia", ColumnKind::Date, &[]),
            column("Tipo", ColumnKind::Text, &["Comida", "Táxi"]),
            column("Valor", ColumnKind::Number, &[]),
        ];
        let mut query = Query::read(reply, &columns);
        let (earlier, request) = request.split_once("/ ").unwrap_or(("", request));
        query.hold_against(request, earlier, &columns)?;
        let shape =
            [query.group_by.map(|it| format!("by {it}")), query.end.map(|it| format!("top {}", it.0))];
        Ok(query.conditions.into_iter().chain(shape.into_iter().flatten()).collect::<Vec<_>>().join("; "))
    }

    #[test]
    fn a_query_has_the_requests_conditions_and_no_others() {
        assert_eq!(
            conditions("quanto gastei ao todo?", "sum Valor\nwhere Tipo = Comida\nwhere month(Dia) = 5")
                .unwrap(),
            ""
        );
        assert_eq!(
            conditions("how much went on food?", "sum valor where Tipo = Comida").unwrap(),
            "Tipo = Comida"
        );
        assert_eq!(
            conditions("táxis em março de 2025", "sum Valor").unwrap(),
            "month(Dia) = 3; Tipo = Táxi; year(Dia) = 2025"
        );
        assert_eq!(
            conditions("comida ou táxi", "count\nwhere Tipo = Comida or Tipo = Táxi").unwrap(),
            "Tipo = Comida | Táxi"
        );
        for (request, reply, held) in [
            ("how much in May?", "sum Valor\nwhere Dia = 2023-05-01\nby Tipo\ntop 1", "month(Dia) = 5"),
            ("since 3 June", "sum Valor\nwhere Dia >= 2026-06-03", "Dia >= 2026-06-03"),
            ("soma por tipo", "sum Valor", "by Tipo"),
            ("what cost the most?", "sum Valor\nby Tipo\ntop 1", "by Tipo; top 1"),
            (
                "comida em maio / e em junho?",
                "sum Valor\nwhere Tipo = Comida",
                "Tipo = Comida; month(Dia) = 6",
            ),
            ("comida em maio / e táxi?", "sum Valor\nwhere Tipo = Comida", "month(Dia) = 5; Tipo = Táxi"),
        ] {
            assert_eq!(conditions(request, reply).unwrap(), held, "{request}");
        }
        assert!(conditions("those over 50", "list").unwrap_err().en.contains("50"));
    }
}
