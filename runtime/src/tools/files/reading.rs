//! Listing, searching and reading.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::aim::on_path;
use super::family::FILES;
use crate::fault;
use crate::files::{Access, FileQuery, Format, Order};
use crate::text::Fault;
use crate::tools::{About, Context, Found, Goal, Kind, Next, Tool};

pub(crate) const MAX_PATH_CHARS: usize = 4_096;

/// List a folder, with sizes and dates.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ListFiles {
    /// Default: the working folder
    #[schemars(length(max = MAX_PATH_CHARS))]
    pub path: Option<String>,
    /// Such as *.pdf, or **/*.pdf to include the folders below
    pub pattern: Option<String>,
    pub order: Option<Order>,
}

impl Tool for ListFiles {
    const ABOUT: About = About::new("list_files", &FILES, Kind::Look, ["List files", "Listar ficheiros"]);

    fn resolve(&self, context: &Context, found: Found) -> Result<Next, Fault> {
        on_path(context, found, self.path.as_deref().unwrap_or("."), Access::Read, |place| {
            let (pattern, order) = (self.pattern.clone(), self.order.unwrap_or_default());
            Ok(FileQuery::List { path: place.real.clone(), pattern, order })
        })
    }
}

/// Find the lines that hold a text, in a folder's files and documents.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct SearchFiles {
    /// Plain words. Case and accents are ignored
    #[schemars(length(max = 300))]
    pub text: String,
    /// Default: the working folder
    #[schemars(length(max = MAX_PATH_CHARS))]
    pub path: Option<String>,
}

impl Tool for SearchFiles {
    const ABOUT: About =
        About::new("search_files", &FILES, Kind::Look, ["Search files", "Procurar nos ficheiros"]);

    fn resolve(&self, context: &Context, found: Found) -> Result<Next, Fault> {
        on_path(context, found, self.path.as_deref().unwrap_or("."), Access::Read, |place| {
            Ok(FileQuery::Search { path: place.real.clone(), text: self.text.clone() })
        })
    }
}

/// Read a text file, PDF, DOCX, ODT, spreadsheet or picture.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ReadFile {
    #[schemars(length(max = MAX_PATH_CHARS))]
    pub path: String,
    /// A character offset, as the last reading named
    pub from: Option<u32>,
}

impl Tool for ReadFile {
    const ABOUT: About = About::new("read_file", &FILES, Kind::Look, ["Read a file", "Ler um ficheiro"]);

    fn resolve(&self, context: &Context, found: Found) -> Result<Next, Fault> {
        on_path(context, found, &self.path, Access::Read, |place| match Format::of(&place.real) {
            Format::Picture if !context.vision => Err(fault!(
                "That is a picture, and this model takes none. Choose a model that has vision.",
                "Isso é uma imagem, e este modelo não as vê. Escolhe um modelo com visão."
            )),
            _ => Ok(FileQuery::Read { path: place.real.clone(), from: self.from.unwrap_or_default().into() }),
        })
    }

    fn goal<'a>(&'a self, _: &Context<'a>) -> Goal<'a> {
        Goal::named(&Self::ABOUT, &self.path)
    }
}
