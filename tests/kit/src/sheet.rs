//! Flat OpenDocument spreadsheets: making one for a test, and reading what an app saved.

use std::collections::BTreeMap;

use crate::{Desktop, wait_for};

const HEAD: &str = r#"<?xml version="1.0"?>
<office:document xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0" office:version="1.2"
 xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0" xmlns:of="urn:oasis:names:tc:opendocument:xmlns:of:1.2"
 xmlns:text="urn:oasis:names:tc:opendocument:xmlns:text:1.0" xmlns:style="urn:oasis:names:tc:opendocument:xmlns:style:1.0"
 xmlns:number="urn:oasis:names:tc:opendocument:xmlns:datastyle:1.0"
 office:mimetype="application/vnd.oasis.opendocument.spreadsheet"><office:automatic-styles>
<number:currency-style style:name="N1"><number:currency-symbol>€</number:currency-symbol>
<number:number number:decimal-places="2" number:min-integer-digits="1"/></number:currency-style>
<style:style style:name="euros" style:family="table-cell" style:data-style-name="N1"/>
</office:automatic-styles><office:body><office:spreadsheet>"#;

/// A document with these sheets, each its attributes and its rows. A row is cells with `|` between them: a number,
/// euros such as `€1.5`, a formula such as `=SUM([.A1:.A2])`, a text, or a text after an apostrophe.
pub fn document(sheets: &[(&str, &[String])]) -> String {
    let cell = |cell: &str| match (cell.strip_prefix('€'), cell.parse::<f64>()) {
        _ if cell.is_empty() => "<table:table-cell/>".to_owned(),
        _ if cell.starts_with('=') => format!("<table:table-cell table:formula='of:{cell}'/>"),
        (Some(euros), _) => {
            format!(
                "<table:table-cell table:style-name='euros' office:value-type='currency' office:value='{euros}'/>"
            )
        }
        (_, Ok(number)) => format!("<table:table-cell office:value-type='float' office:value='{number}'/>"),
        _ => {
            format!("<table:table-cell><text:p>{}</text:p></table:table-cell>", cell.trim_start_matches('\''))
        }
    };
    let row = |row: &String| {
        format!("<table:table-row>{}</table:table-row>", String::from_iter(row.split('|').map(cell)))
    };
    let sheets = sheets.iter().map(|(attributes, rows)| {
        format!("<table:table {attributes}>{}</table:table>", String::from_iter(rows.iter().map(row)))
    });
    format!("{HEAD}{}</office:spreadsheet></office:body></office:document>", String::from_iter(sheets))
}

fn attribute<'a>(element: &'a str, name: &str) -> Option<&'a str> {
    element.split('>').next()?.split_once(&format!(" {name}=\""))?.1.split('"').next()
}

/// The first sheet's cells in columns A to Z, once its app has saved it: `of:=…`, a number, or `text …`.
#[track_caller]
pub fn saved_cells(desktop: &Desktop, file: &str) -> BTreeMap<String, String> {
    let is_saved = |it: &String| it.contains("<meta:generator>") && it.contains("</office:spreadsheet>");
    let saved = wait_for("the saved sheet", || Some(desktop.read(file)).filter(is_saved));
    // A chart has a table of its own.
    let saved: String =
        saved.split("<draw:frame").map(|it| it.rsplit("</draw:frame>").next().unwrap()).collect();
    let repeats = |element: &str, name| attribute(element, name).map_or(1, |it| it.parse::<usize>().unwrap());
    let (mut cells, mut number) = (BTreeMap::new(), 1);
    for row in saved.split("</table:table>").next().unwrap().split("<table:table-row").skip(1) {
        let each = row.split("<table:table-cell").skip(1);
        let each = each.flat_map(|it| std::iter::repeat_n(it, repeats(it, "table:number-columns-repeated")));
        for (column, cell) in ('A'..='Z').zip(each) {
            let lines = cell.split("<text:p>").skip(1).filter_map(|it| it.split("</text:p>").next());
            let text = lines.collect::<Vec<_>>().join("\n");
            let text = (!text.is_empty()).then(|| format!("text {text}"));
            let value =
                attribute(cell, "table:formula").or(attribute(cell, "office:value")).map(str::to_owned);
            let value = value.or(text).map(|it| it.replace("&apos;", "'").replace("&quot;", "\""));
            cells.extend(value.map(|it| (format!("{column}{number}"), it)));
        }
        number += repeats(row, "table:number-rows-repeated");
    }
    cells
}
