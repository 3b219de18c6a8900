use std::ops::ControlFlow;

use proptest::prelude::*;

use super::*;
use crate::text::Fault;

/// A text with no quotation marks.
struct Lines<'a>(&'a str);

impl Source for Lines<'_> {
    fn delimiter(&self) -> Option<u8> {
        Some(delimiter(self.0))
    }

    fn each(&mut self, visit: &mut dyn FnMut(Row) -> ControlFlow<()>) -> Result<(), Fault> {
        let mark = char::from(delimiter(self.0));
        let mut rows = (1..).zip(self.0.lines());
        let _ = rows
            .try_for_each(|(line, text)| visit(Row { line, cells: &text.split(mark).collect::<Vec<_>>() }));
        Ok(())
    }
}

fn sum(column: &str, conditions: &[&str]) -> TableQuery {
    TableQuery {
        operation: Some(Operation::Sum),
        column: Some(column.into()),
        conditions: conditions.iter().map(|it| it.to_string()).collect(),
        limit: 50,
        ..TableQuery::default()
    }
}

fn ask(text: &str, query: &TableQuery) -> String {
    match answer(query, &mut Lines(text)) {
        Ok(TableAnswer { doubt: Some(doubt), .. }) => format!("doubt {} {}", doubt.line, doubt.value),
        Ok(answer) => answer.rows.iter().map(|row| row.join(" ")).collect::<Vec<_>>().join("; "),
        Err(fault) => fault.to_string(),
    }
}

const CLEAN: &str = "Date,Shop,Amount\n2026-03-02,Café,1200.50\n2026-03-20,Total,3.25\n2026-04-01,cafe,-10\n";

#[test]
fn a_table_as_people_save_it_gives_what_a_clean_one_does() {
    for text in [
        CLEAN,
        "Spending\nAccount;12\n\nDATE;Shop;Amount (€)\n;;\n02/03/2026;Café;1.200,50 €\n20/03/2026;Total;3,25\n01/04/2026;cafe;-10\nTotal;;1.193,75\nEnd of report",
        "sep=;\n Date ; Shop ; Amount ;\n3/2/26;CAFÉ; 1 200,5 ;\n3/20/26;Total;3,25;\n4/1/26; cafe. ;(10);",
        "Date\tShop\tAmount\n2 de março de 2026\tCafé\t$1,200.50\nMar 20, 2026\tTotal\t325E-2\nDate\tShop\tAmount\n01-Apr-26 09:30\tcafe\t10-",
    ] {
        assert_eq!(ask(text, &sum("amount", &[])), "1193.75", "{text}");
        assert_eq!(ask(text, &sum("Amount", &["month(Date) = março"])), "1203.75", "{text}");
        assert_eq!(ask(text, &sum("Amount", &["Shop = cafe", "Date >= 2026-03-03"])), "-10", "{text}");
        let by_month = TableQuery { group_by: Some("month(Date)".into()), ..sum("Amount", &[]) };
        assert_eq!(ask(text, &by_month), "2026-03 1203.75; 2026-04 -10.00", "{text}");
    }
    assert_eq!(ask("Prices\nValor\n1,5\n2\n3,25", &sum("Valor", &[])), "6.75");
    assert_eq!(ask("a,1\nb,2", &sum("B", &[])), "3");
    assert_eq!(ask("Town,2025,2026\nFaro,1,2\nBeja,3,4\nTotal,4,6", &sum("2026", &[])), "6");
    assert_eq!(ask("Year;2026\n\nItem;Cost\nInk;2\nPen;3", &sum("Cost", &[])), "5");
}

#[test]
fn what_can_be_read_in_two_ways_is_never_guessed() {
    let text = "Date;Cost\n01/02/2026;1.234\n03/02/2026;5\n";
    assert_eq!(ask(text, &sum("Cost", &[])), "doubt 2 1.234");
    let told = TableQuery { decimal_comma: Some(true), ..sum("Cost", &["month(Date) = 2"]) };
    assert_eq!(ask(text, &told), "doubt 2 01/02/2026");
    assert_eq!(ask(text, &TableQuery { day_first: Some(true), ..told }), "1239");
    let late = format!("{text}{}28/03/2026;0,5\n", "04/01/2026;1\n".repeat(2_500));
    assert_eq!(ask(&late, &sum("Cost", &["month(Date) = 2"])), "1239");
}

#[test]
fn a_cell_or_a_name_that_does_not_fit_is_named() {
    for (text, query, cause) in [
        ("A,B\nx,1\ny,ten\nz,2", sum("B", &[]), "Line 3 has \"ten\" under \"B\""),
        ("A,B\nx,1\ny,2,5\nz,2", sum("B", &[]), "Line 3 has more cells"),
        ("A;B\nx;1 €\ny;$2", sum("B", &[]), "Line 3 is in another currency"),
        (CLEAN, sum("Amount", &["Kind = food"]), "The columns are: \"Date\", \"Shop\", \"Amount\""),
        (CLEAN, sum("Amount", &["Amount > lots"]), "not of the column's kind"),
        ("\n\n", sum("A", &[]), "empty"),
    ] {
        assert!(ask(text, &query).contains(cause), "{}", ask(text, &query));
    }
}

#[test]
fn rows_and_groups_are_sorted_by_value() {
    let text = "Name,Won,Lost\nIvo,9,1\nEva,10,12\nRui,,3\nIvo,9,1\n";
    let rows = TableQuery {
        sort_by: Some("Won".into()),
        descending: true,
        unique: true,
        limit: 9,
        ..TableQuery::default()
    };
    assert_eq!(ask(text, &rows), "Eva 10 12; Ivo 9 1; Rui  3");
    assert_eq!(ask(text, &TableQuery { conditions: vec!["Lost > Won".into()], ..rows }), "Eva 10 12");
    let best = TableQuery { group_by: Some("Name".into()), descending: true, limit: 1, ..sum("Won", &[]) };
    assert_eq!(ask(text, &best), "Ivo 18");
    assert_eq!(ask(text, &sum("Lost", &["Name != ivo | RUI"])), "12");
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn cents_add_up_exactly_in_either_notation(cents in prop::collection::vec(-99_999_999_i64..99_999_999, 1..30), is_comma: bool) {
        let (group, point) = if is_comma { ('.', ',') } else { (',', '.') };
        let cell = |cents: &i64| {
            let (sign, size) = (if *cents < 0 { "-" } else { "" }, cents.abs());
            let whole = if size < 100_000 { (size / 100).to_string() } else { format!("{}{group}{:03}", size / 100_000, size / 100 % 1_000) };
            format!("x;{sign}{whole}{point}{:02}\n", size % 100)
        };
        let (text, total) = (format!("A;B\n{}", cents.iter().map(cell).collect::<String>()), cents.iter().sum::<i64>());
        let sign = if total < 0 { "-" } else { "" };
        prop_assert_eq!(ask(&text, &sum("B", &[])), format!("{sign}{}.{:02}", total.abs() / 100, total.abs() % 100));
    }

    #[test]
    fn no_text_breaks_a_query(text in "[a1é0,;.€e+ /:T\n-]{0,80}") {
        for query in [sum("B", &["month(A) > 1"]), TableQuery { sort_by: Some("A".into()), ..TableQuery::default() }] {
            if let Ok(answer) = answer(&query, &mut Lines(&text)) {
                prop_assert!(answer.matched <= answer.total && answer.total <= text.lines().count() as u64);
            }
        }
    }
}
