//! Moving, copying and trashing files, in batches.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::aim::{broken, gathered, located, on_path, through, whole};
use super::family::{FILES, RESTORING};
use super::reading::MAX_PATH_CHARS;
use crate::fault;
use crate::files::{Access, EntryKind, FileOperation, FileQuery, Located, MAX_PATHS, name_of};
use crate::ids::CallId;
use crate::text::Fault;
use crate::tools::{About, Context, Found, Goal, Kind, Next, Tool};

fn locate_all(paths: &[String], to: Option<&String>) -> Next {
    let (paths, fixed) = (paths.iter().chain(to).cloned().collect(), to.is_some().into());
    Next::Files(Box::new(FileQuery::Locate { paths, fixed, draft: None }))
}

/// A link is moved as it is, and copied as what it leads to.
fn transfer(
    context: &Context,
    found: Found,
    paths: &[String],
    to: &String,
    moves: bool,
) -> Result<Next, Fault> {
    let Some(Located { places, .. }) = located(found) else { return Ok(locate_all(paths, Some(to))) };
    let (target, sources) = places.split_last().ok_or_else(broken)?;
    let is_a_folder = to.ends_with('/')
        || target.kind == Some(EntryKind::Folder)
        || sources.len() > 1
        || sources.iter().any(|it| it.is_matched);
    let (scope, mut pairs, mut concerns) = (&context.files.scope, Vec::new(), Vec::new());
    // A pattern may match the folder that its files go to.
    for source in sources.iter().filter(|it| !(it.is_matched && it.real == target.real)) {
        let (from, access) =
            if moves { (&source.entry, Access::Write) } else { (&source.real, Access::Read) };
        let new = match is_a_folder {
            true => format!("{}/{}", target.real.trim_end_matches('/'), name_of(&source.entry)),
            false => target.entry.clone(),
        };
        concerns.extend([
            whole(scope, from, source.is_matched, access),
            whole(scope, &new, source.is_matched, Access::Write),
        ]);
        concerns.push(through(scope, source, access).filter(|_| !moves && !source.is_matched));
        pairs.push((from.clone(), new));
    }
    let operation = if moves { FileOperation::Move(pairs) } else { FileOperation::Copy(pairs) };
    Ok(Next::Do(Box::new(operation.into()), gathered(concerns)))
}

/// Move or rename files and folders. Nothing is ever overwritten.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct MoveFiles {
    /// A name may be a pattern, such as *.pdf
    #[schemars(length(max = MAX_PATHS))]
    pub paths: Vec<String>,
    /// A folder, ending in /, or the new path of one file
    #[schemars(length(max = MAX_PATH_CHARS))]
    pub to: String,
}

impl Tool for MoveFiles {
    const ABOUT: About = About::new("move_files", &FILES, Kind::Write, ["Move files", "Mover ficheiros"]);

    fn resolve(&self, context: &Context, found: Found) -> Result<Next, Fault> {
        transfer(context, found, &self.paths, &self.to, true)
    }

    fn goal<'a>(&'a self, _: &Context<'a>) -> Goal<'a> {
        Goal::named(&Self::ABOUT, &self.paths.join(", "))
    }
}

/// Copy files and folders. Nothing is ever overwritten.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct CopyFiles {
    /// A name may be a pattern, such as *.pdf
    #[schemars(length(max = MAX_PATHS))]
    pub paths: Vec<String>,
    /// A folder, ending in /, or the path of one copy
    #[schemars(length(max = MAX_PATH_CHARS))]
    pub to: String,
}

impl Tool for CopyFiles {
    const ABOUT: About = About::new("copy_files", &FILES, Kind::Write, ["Copy files", "Copiar ficheiros"]);

    fn resolve(&self, context: &Context, found: Found) -> Result<Next, Fault> {
        transfer(context, found, &self.paths, &self.to, false)
    }

    fn goal<'a>(&'a self, _: &Context<'a>) -> Goal<'a> {
        Goal::named(&Self::ABOUT, &self.paths.join(", "))
    }
}

/// Move files and folders to the Trash.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct TrashFiles {
    /// A name may be a pattern, such as *.tmp
    #[schemars(length(max = MAX_PATHS))]
    pub paths: Vec<String>,
}

impl Tool for TrashFiles {
    const ABOUT: About =
        About::new("trash_files", &FILES, Kind::Write, ["Move to the Trash", "Mover para o Lixo"]);

    fn resolve(&self, context: &Context, found: Found) -> Result<Next, Fault> {
        let Some(Located { places, .. }) = located(found) else { return Ok(locate_all(&self.paths, None)) };
        let concerns =
            places.iter().map(|it| whole(&context.files.scope, &it.entry, it.is_matched, Access::Write));
        let paths = places.iter().map(|it| it.entry.clone()).collect();
        Ok(Next::Do(Box::new(FileOperation::Trash(paths).into()), gathered(concerns)))
    }

    fn goal<'a>(&'a self, _: &Context<'a>) -> Goal<'a> {
        Goal::named(&Self::ABOUT, &self.paths.join(", "))
    }
}

/// Make an empty folder.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct MakeFolder {
    #[schemars(length(max = MAX_PATH_CHARS))]
    pub path: String,
}

impl Tool for MakeFolder {
    const ABOUT: About = About::new("make_folder", &FILES, Kind::Write, ["Make a folder", "Criar uma pasta"]);

    fn resolve(&self, context: &Context, found: Found) -> Result<Next, Fault> {
        on_path(context, found, &self.path, Access::Write, |place| {
            Ok(FileOperation::MakeFolder(place.real.clone()))
        })
    }

    fn goal<'a>(&'a self, _: &Context<'a>) -> Goal<'a> {
        Goal::named(&Self::ABOUT, &self.path)
    }
}

/// Put back the files that an earlier call of the conversation changed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct RestoreFiles {
    pub call: u32,
}

impl Tool for RestoreFiles {
    const ABOUT: About =
        About::new("restore_files", &RESTORING, Kind::Write, ["Put files back", "Repor ficheiros"]);

    fn resolve(&self, context: &Context, _: Found) -> Result<Next, Fault> {
        let unknown = || fault!("That call changed no file.", "Essa chamada não alterou nenhum ficheiro.");
        let (kept, concern) = context.files.kept(CallId(self.call)).ok_or_else(unknown)?;
        Ok(Next::Do(Box::new(FileOperation::Restore(*kept).into()), concern.clone()))
    }
}
