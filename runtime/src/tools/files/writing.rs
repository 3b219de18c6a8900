//! Writing and editing one file.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::aim::{locate, located, on_path};
use super::family::FILES;
use super::reading::MAX_PATH_CHARS;
use crate::fault;
use crate::files::{Access, FileOperation, Format, Location, Stamp, ending_of};
use crate::text::Fault;
use crate::tools::signature::VERBATIM;
use crate::tools::{About, Context, Found, Goal, Kind, Next, Tool};

const MAX_WRITTEN_CHARS: usize = 200_000;

/// The version that a call may replace: the one that the model read, or else the one that is there.
pub(super) fn replaceable(context: &Context, place: &Location) -> Result<Option<Stamp>, Fault> {
    if Format::of(&place.real) != Format::Plain {
        let ending = ending_of(&place.real);
        return Err(fault!(
            "Ploy writes only plain text, which a .{ending} file is not. Use .txt, .md or .csv, or the file's own app.",
            "O Ploy só escreve texto simples, e um ficheiro .{ending} não o é. Usa .txt, .md ou .csv, ou a aplicação do ficheiro."
        ));
    }
    Ok(place.stamp.map(|now| context.files.seen(&place.real).unwrap_or(now)))
}

/// Create a text file, or replace all of one. Missing folders are made.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct WriteFile {
    #[schemars(length(max = MAX_PATH_CHARS))]
    pub path: String,
    #[schemars(length(max = MAX_WRITTEN_CHARS), extend("format" = VERBATIM))]
    pub text: String,
}

impl Tool for WriteFile {
    const ABOUT: About =
        About::new("write_file", &FILES, Kind::Write, ["Write a file", "Escrever um ficheiro"]);

    fn resolve(&self, context: &Context, found: Found) -> Result<Next, Fault> {
        let Some(located) = located(found) else { return Ok(locate(&[&self.path], Some(&self.text))) };
        on_path(context, found, &self.path, Access::Write, |place| {
            let (path, text, diff) = (place.real.clone(), self.text.clone(), located.diff.clone());
            Ok(FileOperation::Write { path, text, stamp: replaceable(context, place)?, diff })
        })
    }

    fn goal<'a>(&'a self, _: &Context<'a>) -> Goal<'a> {
        Goal::named(&Self::ABOUT, &self.path)
    }
}

/// Replace a text in a file, leaving the rest as it is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct EditFile {
    #[schemars(length(max = MAX_PATH_CHARS))]
    pub path: String,
    /// Exactly as it stands, with enough around it to stand only once
    #[schemars(length(max = MAX_WRITTEN_CHARS), extend("format" = VERBATIM))]
    pub old: String,
    #[schemars(length(max = MAX_WRITTEN_CHARS), extend("format" = VERBATIM))]
    pub new: String,
    /// Replace it wherever it stands
    #[serde(default)]
    pub all: bool,
}

impl Tool for EditFile {
    const ABOUT: About = About::new("edit_file", &FILES, Kind::Write, ["Edit a file", "Editar um ficheiro"]);

    fn resolve(&self, context: &Context, found: Found) -> Result<Next, Fault> {
        if self.old.is_empty() {
            return Err(fault!(
                "\"old\" is empty. Give the text to replace.",
                "\"old\" está vazio. Indica o texto a substituir."
            ));
        }
        on_path(context, found, &self.path, Access::Write, |place| {
            let Self { old, new, all, .. } = self.clone();
            Ok(FileOperation::Edit {
                path: place.real.clone(),
                old,
                new,
                all,
                stamp: replaceable(context, place)?,
            })
        })
    }

    fn goal<'a>(&'a self, _: &Context<'a>) -> Goal<'a> {
        Goal::named(&Self::ABOUT, &self.path)
    }
}
