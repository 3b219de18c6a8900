//! The model's query on a table: what it works out, by what, and in which order.

use ploy_runtime::files::table::{Column, ColumnKind, MAX_SAVED_ROWS, parted};
use ploy_runtime::phrases::Phrases;
use ploy_runtime::web::terms;
use ploy_runtime::words::{clip, words};

use crate::matching::{covers, mentions, same, unquoted};
use crate::skills::sheets::questions::ENDS;

/// A column with more values than this is no list of kinds.
pub const MAX_KINDS: usize = 10;
const SHOWN_VALUES: usize = 3;
static WHICH: Phrases = Phrases::new("which, what, que, qual (e|foi|) (o|a|)");
static RANKS: [(&str, Phrases); 2] =
    [("bottom", Phrases::new("the (least|fewest), menos")), ("top", Phrases::new("the most, mais"))];
static DESCENDING: Phrases = Phrases::new(
    "descending, (highest|largest|biggest|newest|latest|most) (first|to), decrescente, d(o|a) que * mais para, d(o|a) (maior|mais (alt(o|a)|recente))",
);
static ASCENDING: Phrases = Phrases::new(
    "ascending, alphabetical(ly|), (lowest|smallest|oldest|earliest|cheapest) (first|to), crescente, alfabetica, d(o|a) (menor|mais (baix|antig)(o|a))",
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
static GROUPING: Phrases = Phrases::new(
    "per, each, every, by (month|year|day), monthly, yearly, broken down, breakdown, cada, por, mensa(l|is)",
);
static RANKING: Phrases = Phrases::new(
    "most, least, fewest, best, worst, top, bottom, first, last, more, less, mais, menos, m(ai|en|elh)or(es|), pior(es|), \
     (primeir|ultim)(o|a)(s|)",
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

pub fn column<'a>(columns: &'a [Column], name: &str) -> Option<&'a Column> {
    let name = name
        .split_once('(')
        .filter(|it| ["month", "year"].contains(&it.0))
        .map_or(name, |it| it.1.trim_end_matches(')'));
    columns.iter().find(|it| same(&it.name, name)).or(columns.iter().find(|it| covers(&it.name, name)))
}

impl Query {
    pub fn read(reply: &str, columns: &[Column]) -> Self {
        // Told of the question before, a model answers that one first.
        let again = reply.rfind(&format!("\n{}\n", reply.lines().next().unwrap_or_default()));
        let reply = reply[again.map_or(0, |at| at + 1)..].replace(" where ", "\nwhere ");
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
                "by" | "group" => query.group_by = Some(exact(rest.trim_start_matches("by "))),
                "sum" | "average" if query.verb == "list" => {
                    (query.verb, query.column) = (word.into(), Some(exact(rest)))
                }
                "sort" | "order" if query.verb == "list" => {
                    let name = columns.iter().find(|it| covers(rest, &it.name)).map(|it| it.name.clone());
                    let is_down = rest.contains("down") || rest.contains("desc");
                    query.verb = if is_down { "sort down" } else { "sort up" }.into();
                    query.column = name.or(query.group_by.take());
                }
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
        // "Which client had the fewest hours" adds up each one's rows.
        let which = (0..said.len()).find(|&at| WHICH.ends(&said[..at])).map(|at| &said[at]);
        let kinds = columns
            .iter()
            .find(|it| it.kind == ColumnKind::Text && which.is_some_and(|word| mentions(word, &it.name)));
        let amount = columns.iter().find(|it| it.kind == ColumnKind::Number && mentions(request, &it.name));
        let rank = RANKS.iter().find(|(_, words)| words.occurs_in(&said)).map(|it| it.0);
        let opening = match () {
            _ if (only_lists || self.verb.starts_with("sort")) && kinds.and(amount).and(rank).is_some() => {
                format!("sum {}\nby {}\n{} 1", amount?.name, kinds?.name, rank?)
            }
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

    pub(super) fn hold_shape(&mut self, request: &str, columns: &[Column]) {
        let said = words(request);
        for (verb, said_so) in [("sort up", &ASCENDING), ("sort down", &DESCENDING)] {
            if self.verb.starts_with("sort") && said_so.occurs_in(&said) {
                self.verb = verb.into();
            }
        }
        let ranks = RANKING.occurs_in(&said) || said.iter().any(|it| it.len() > 5 && it.ends_with("est"));
        let is_whole =
            self.verb.starts_with("sort") && (ASCENDING.occurs_in(&said) || DESCENDING.occurs_in(&said));
        self.end = self.end.filter(|_| ranks && !is_whole && (self.column.is_some() || self.verb == "count"));
        let order = [(&DESCENDING, true), (&ASCENDING, false)].into_iter().find(|it| it.0.occurs_in(&said));
        if let Some((_, is_down)) =
            order.filter(|_| self.group_by.is_some() && !self.verb.starts_with("sort"))
        {
            self.end = Some((MAX_SAVED_ROWS as usize, is_down));
        }
        let follows_by = |column: &&Column| {
            said.windows(2).any(|it| {
                ["by", "per", "each", "por", "cada"].contains(&&*it[0]) && mentions(&it[1], &column.name)
            })
        };
        let asked = columns.iter().filter(|it| it.kind == ColumnKind::Text).find(follows_by);
        let aggregates = ["sum", "average", "count"].contains(&self.verb.as_str());
        let is_asked = aggregates && self.end.is_some() || GROUPING.occurs_in(&said);
        self.group_by = self
            .group_by
            .take()
            .filter(|_| is_asked)
            .or(asked.filter(|_| aggregates).map(|it| it.name.clone()));
    }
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

    #[test]
    fn of_two_like_queries_the_last_is_the_follow_ups() {
        let query = Query::read("sum Cost\nwhere Kind = Fuel\nsum Cost\nwhere Kind = Tolls", &[]);
        assert_eq!(query.conditions, ["Kind = Tolls"]);
    }
}
