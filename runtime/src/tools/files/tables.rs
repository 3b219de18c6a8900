//! Working a question out over a table in a file.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::aim::{broken, gathered, locate, located, on_path, through};
use super::family::FILES;
use super::reading::MAX_PATH_CHARS;
use super::writing::replaceable;
use crate::files::table::{MAX_SAVED_ROWS, Operation, TableQuery};
use crate::files::{Access, FileOperation, FileQuery};
use crate::text::Fault;
use crate::tools::{About, Context, Found, Goal, Kind, Next, Tool};

const USUAL_ROWS: u32 = 30;
const MAX_SHOWN_ROWS: u32 = 200;

/// Filter, group, add up and sort a CSV, XLSX or ODS table of any length. With only a path, it shows the columns.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct QueryTable {
    #[schemars(length(max = MAX_PATH_CHARS))]
    pub path: String,
    pub sheet: Option<String>,
    /// Conditions such as Kind = food | drink, Amount > 20.5, Date >= 2026-01-31, month(Date) = 3 or Name contains ana
    #[serde(default, rename = "where")]
    pub conditions: Vec<String>,
    /// A column, month(column) or year(column)
    pub group_by: Option<String>,
    pub operation: Option<Operation>,
    /// The operation's column
    pub column: Option<String>,
    pub sort_by: Option<String>,
    #[serde(default)]
    pub descending: bool,
    /// Leave out repeated rows
    #[serde(default)]
    pub unique: bool,
    pub limit: Option<u32>,
    /// Only if a result asks
    pub day_first: Option<bool>,
    /// Only if a result asks
    pub decimal_comma: Option<bool>,
    /// A CSV file to write the result to
    #[schemars(length(max = MAX_PATH_CHARS))]
    pub save_as: Option<String>,
}

impl QueryTable {
    fn query(&self, limit: u32) -> Box<TableQuery> {
        let Self {
            sheet,
            conditions,
            group_by,
            operation,
            column,
            sort_by,
            descending,
            unique,
            day_first,
            decimal_comma,
            ..
        } = self.clone();
        Box::new(TableQuery {
            sheet,
            conditions,
            group_by,
            operation,
            column,
            sort_by,
            descending,
            unique,
            limit,
            day_first,
            decimal_comma,
        })
    }
}

impl Tool for QueryTable {
    const ABOUT: About =
        About::new("query_table", &FILES, Kind::Write, ["Work on a table", "Tratar uma tabela"]);

    fn resolve(&self, context: &Context, found: Found) -> Result<Next, Fault> {
        let Some(to) = &self.save_as else {
            let query = self.query(self.limit.unwrap_or(USUAL_ROWS).min(MAX_SHOWN_ROWS));
            return on_path(context, found, &self.path, Access::Read, |it| {
                Ok(FileQuery::Table { path: it.real.clone(), query })
            });
        };
        let Some(located) = located(found) else { return Ok(locate(&[&self.path, to], None)) };
        let ([from, to], scope) = (located.places.first_chunk().ok_or_else(broken)?, &context.files.scope);
        let operation = FileOperation::SaveTable {
            from: from.real.clone(),
            query: self.query(self.limit.unwrap_or(MAX_SAVED_ROWS).min(MAX_SAVED_ROWS)),
            path: to.real.clone(),
            stamp: replaceable(context, to)?,
        };
        let concern = gathered([through(scope, from, Access::Read), through(scope, to, Access::Write)]);
        Ok(Next::Do(Box::new(operation.into()), concern))
    }

    fn goal<'a>(&'a self, _: &Context<'a>) -> Goal<'a> {
        let kind = self.save_as.is_none().then_some(Kind::Look);
        Goal { kind, ..Goal::named(&Self::ABOUT, &self.path) }
    }
}
