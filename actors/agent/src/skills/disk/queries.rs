//! The model's query on a table, held against the request: it makes up conditions, and forgets others.

use ploy_runtime::files::table::{Column, ColumnKind, month_named, parted};
use ploy_runtime::phrases::Phrases;
use ploy_runtime::text;
use ploy_runtime::text::Text;
use ploy_runtime::web::{figures, terms};
use ploy_runtime::words::{clip, words};

use crate::matching::{covers, same, unquoted};
use crate::skills::form_evidence::{gives, mentions};
use crate::step::named;

/// A column with more values than this is no list of kinds.
const MAX_KINDS: usize = 10;
const SHOWN_VALUES: usize = 3;
static DENYING: Phrases = Phrases::new(
    "not, except, without, excluding, but, apart, other than, nao, exceto, excepto, sem, tirando, fora, menos",
);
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

    /// Drops what nobody asked for, and adds a month or a kind that the request names. The error is what is left over.
    pub fn hold_against(&mut self, request: &str, columns: &[Column]) -> Result<(), Text> {
        let said = words(request);
        // "May" and "marco" are other words too.
        let is_a_month = |at: usize| {
            said[at].len() > 3 || at > 0 && ["in", "of", "for", "during"].contains(&said[at - 1].as_str())
        };
        let months: Vec<_> = (0..said.len())
            .filter(|&at| is_a_month(at))
            .filter_map(|at| month_named(&said[at]).filter(|_| is_whole_month(&said[at])))
            .collect();
        let is_named = |condition: &String| {
            let (name, _, value) = parted(condition).unwrap_or(("", "", condition));
            match column(columns, name).map(|it| it.kind) {
                Some(ColumnKind::Date) => {
                    !months.is_empty() || RELATIVE.occurs_in(&said) || gives(request, value)
                }
                Some(ColumnKind::Number) => {
                    gives(request, value)
                        || mentions(request, name) && !value.starts_with(|it: char| ('1'..='9').contains(&it))
                }
                _ => {
                    mentions(request, value)
                        || mentions(request, name)
                        || !months.is_empty() && month_named(value).is_some()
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
                .and_then(|it| column(columns, it.0))
                .is_some_and(|it| it.kind == ColumnKind::Text)
        };
        self.conditions.retain(|it| is_named(it) || has_more && is_a_kind(it));

        let is_used = |query: &Self, it: &Column| {
            query
                .conditions
                .iter()
                .filter_map(|it| column(columns, parted(it)?.0))
                .any(|own| own.name == it.name)
        };
        let has_a_month = self.conditions.iter().filter_map(|it| parted(it)).any(|(name, _, value)| {
            month_named(value).is_some()
                || column(columns, name).is_some_and(|it| it.kind == ColumnKind::Date)
        });
        if let ([month], Some(dates), false) =
            (&months[..], columns.iter().find(|it| it.kind == ColumnKind::Date), has_a_month)
        {
            self.conditions.push(format!("month({}) = {month}", dates.name));
        }
        for kinds in columns.iter().filter(|it| it.kind == ColumnKind::Text && !DENYING.occurs_in(&said)) {
            let is_new = |value: &&String| {
                !terms(value).is_empty()
                    && value.len() > 2
                    && covers(request, value)
                    && !self.conditions.iter().any(|it| mentions(it, value))
                    && !columns.iter().any(|it| mentions(&it.name, value))
            };
            let named: Vec<_> = kinds.values.iter().filter(is_new).map(String::as_str).collect();
            if !named.is_empty() && !is_used(self, kinds) {
                self.conditions.push(format!("{} = {}", kinds.name, named.join(" | ")));
            }
        }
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

/// "Sete" and "nove" only start as months do.
fn is_whole_month(word: &str) -> bool {
    ["ary", "iro", "rch", "rco", "ril", "may", "aio", "une", "nho", "uly", "lho", "ust", "sto", "ber", "bro"]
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
        query.hold_against(request, &columns).map(|()| query.conditions.join("; "))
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
        assert!(conditions("those over 50", "list").unwrap_err().en.contains("50"));
    }
}
