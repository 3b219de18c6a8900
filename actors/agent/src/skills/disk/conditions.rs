//! A query's conditions, held against the request: a model makes some up, forgets others and turns others round.

use ploy_runtime::files::table::{Column, ColumnKind, month_named, parted};
use ploy_runtime::phrases::Phrases;
use ploy_runtime::text;
use ploy_runtime::text::Text;
use ploy_runtime::web::{figures, terms};
use ploy_runtime::words::{fold, words};

use super::queries::{Query, column};
use crate::matching::{covers, mentions, offset};
use crate::order::SIGNS;
use crate::skills::forms::evidence::gives;
use crate::step::named;

static DENYING: Phrases = Phrases::new(
    "not, t, never, nunca, except, without, excluding, but, apart, other than, nao, exceto, excepto, sem, tirando, fora, menos",
);
static LEAVING_OUT: Phrases = Phrases::new(
    "except, without, excluding, besides, apart from, other than, not counting, exce(p|)to, sem (contar|), tirando",
);
static BOUNDING: Phrases = Phrases::new(
    "before, after, since, until, through, between, to, antes, depois, desde, ate, entre, a partir",
);
static PENDING: Phrases =
    Phrases::new("not, t, never, without, nao, nunca, sem, still, yet, already, ainda, ja, falta(m|), por");
static RELATIVE: Phrases = Phrases::new(
    "(this|last) (month|year), since, quarter, half, (este|neste|deste) (mes|ano), (mes|ano) passado, desde, trimestre, semestre",
);
impl Query {
    /// Drops what nobody asked for, and adds a month, a kind or a grouping that the request names. `earlier` is the
    /// request that it leans on. The error is what is left over.
    pub fn hold_against(&mut self, request: &str, earlier: &str, columns: &[Column]) -> Result<(), Text> {
        let both = format!("{earlier}{request}");
        let months =
            Some(months_in(request)).filter(|it| !it.is_empty()).unwrap_or_else(|| months_in(earlier));
        self.hold_shape(&both, columns);
        self.drop_unasked(&both, !months.is_empty(), columns);
        self.add_months(request, &months, columns);
        self.find_columns(columns);
        self.add_kinds(request, earlier, columns);
        self.hold_signs(request);
        self.turn_denied(request);
        self.add_years(request, columns)
    }

    /// A value that only another column has is meant for that one.
    fn find_columns(&mut self, columns: &[Column]) {
        for condition in &mut self.conditions {
            let Some((name, sign, value)) = parted(condition) else { continue };
            let has_it = |column: &&Column| column.values.iter().any(|it| covers(it, value));
            let own = column(columns, name);
            let other = columns.iter().filter(|it| it.kind == ColumnKind::Text).find(has_it);
            if let Some(other) =
                other.filter(|_| own.is_none_or(|it| it.kind == ColumnKind::Text && !has_it(&it)))
            {
                *condition = format!("{} {sign} {value}", other.name);
            }
        }
    }

    fn hold_signs(&mut self, request: &str) {
        for figure in figures(request) {
            let before = words(&request[..offset(request, figure.written)]);
            let Some((sign, _)) = SIGNS.iter().find(|(_, said)| said.ends(&before)) else { continue };
            for condition in &mut self.conditions {
                if let Some((name, _, value)) = parted(condition).filter(|it| it.2 == figure.value) {
                    *condition = format!("{name} {sign} {value}");
                }
            }
        }
    }

    /// A model picks out the very thing that is to be left out.
    fn turn_denied(&mut self, request: &str) {
        let said = words(request);
        let after = (1..said.len()).filter(|&at| LEAVING_OUT.ends(&said[..at]));
        let denied: Vec<_> = after.map(|at| said[at..said.len().min(at + 3)].join(" ")).collect();
        for condition in &mut self.conditions {
            if let Some((name, "=", value)) = parted(condition)
                && denied.iter().any(|it| mentions(it, value))
            {
                *condition = format!("{name} != {value}");
            }
        }
    }

    fn drop_unasked(&mut self, request: &str, names_a_month: bool, columns: &[Column]) {
        let said = words(request);
        // "Not read" may be the value "unread", and "unpaid" a no under Paid.
        let names_its_opposite = |name: &str| {
            let is_said = |value: &String| !is_a_truth(value) && covers(request, value);
            said.contains(&format!("un{}", fold(name)))
                || PENDING.occurs_in(&said)
                    && column(columns, name).is_some_and(|it| it.values.iter().any(is_said))
        };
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
                        || is_a_truth(value) && PENDING.occurs_in(&said)
                        || names_its_opposite(name)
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
            [
                "total",
                "todo",
                "media",
                "document",
                "documento",
                "table",
                "tabela",
                "the",
                "all",
                "average",
                "cada",
                "each",
            ]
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
                .filter(|(_, _, value)| {
                    !is_a_truth(value) && value.matches(" | ").count() + value.matches(", ").count() < 2
                })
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
        let is_the_models = is_a_span && self.conditions.iter().any(is_on_a_date);
        if !months.is_empty() && !is_the_models {
            let months: Vec<_> = months.iter().map(i8::to_string).collect();
            self.conditions.retain(|it| !is_on_a_date(it));
            self.conditions.push(format!("month({}) = {}", dates.name, months.join(" | ")));
        }
    }

    /// What the request names of a column takes the place of what the earlier one did.
    fn add_kinds(&mut self, request: &str, earlier: &str, columns: &[Column]) {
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
            let is_the_models = |(name, _, value)| {
                column(columns, name) == Some(kinds) && !mentions(earlier, value) && !mentions(request, value)
            };
            if named.is_empty() || self.conditions.iter().filter_map(|it| parted(it)).any(is_the_models) {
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

pub fn is_a_truth(value: &str) -> bool {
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
            ("tudo sem contar o táxi", "sum Valor\nwhere Tipo = Táxi", "Tipo != Táxi"),
            ("those under 20", "list\nwhere Valor > 20", "Valor < 20"),
            ("quanto foi de táxi?", "sum Valor\nwhere Loja = Táxi", "Tipo = Táxi"),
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
