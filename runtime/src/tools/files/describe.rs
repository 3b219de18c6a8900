//! Puts an action on files into words for its card and its progress line.

use crate::action::Action;
use crate::files::{FileOperation, FileQuery, name_of, parent_of};
use crate::text;
use crate::text::Text;
use crate::tools::Details;
use crate::tools::naming::named;
use crate::words::{clip, one_line};

fn name(path: &str) -> Text {
    named(name_of(path))
}

fn some(paths: &[&String]) -> Text {
    match (paths, paths.len()) {
        ([only], _) => name(only),
        (_, count) => text!("{count} items", "{count} itens"),
    }
}

pub fn describe(action: &Action) -> Text {
    let operation = match action {
        Action::ChangeFiles(operation) => &**operation,
        Action::ReadFiles(query) => return describe_query(query),
        _ => return Text::default(),
    };
    let ends = |pairs: &[(String, String)]| {
        let to = match pairs {
            [(from, to)] if name_of(from) != name_of(to) => to,
            _ => pairs.first().map_or("", |(_, to)| parent_of(to)),
        };
        (some(&pairs.iter().map(|(from, _)| from).collect::<Vec<_>>()), name(to))
    };
    match operation {
        FileOperation::Write { path, stamp: None, .. } => text!("Create {it}", "Criar {it}", it = name(path)),
        FileOperation::Write { path, .. } => text!("Write {it} anew", "Reescrever {it}", it = name(path)),
        FileOperation::Edit { path, .. } => text!("Edit {it}", "Editar {it}", it = name(path)),
        FileOperation::SaveTable { from, path, .. } => {
            text!(
                "Save a table from {from} as {it}",
                "Guardar uma tabela de {from} como {it}",
                from = name(from),
                it = name(path)
            )
        }
        FileOperation::MakeFolder(path) => {
            text!("Make the folder {it}", "Criar a pasta {it}", it = name(path))
        }
        FileOperation::Move(pairs) => {
            let (it, to) = ends(pairs);
            text!("Move {it} to {to}", "Mover {it} para {to}", it = it, to = to)
        }
        FileOperation::Copy(pairs) => {
            let (it, to) = ends(pairs);
            text!("Copy {it} to {to}", "Copiar {it} para {to}", it = it, to = to)
        }
        FileOperation::Trash(paths) => {
            text!(
                "Move {it} to the Trash",
                "Mover {it} para o Lixo",
                it = some(&paths.iter().collect::<Vec<_>>())
            )
        }
        FileOperation::Run(command) => {
            text!("Run {it}", "Executar {it}", it = named(&clip(&one_line(&command.line), 100)))
        }
        FileOperation::Restore(_) => text!("Put files back", "Repor ficheiros"),
    }
}

fn describe_query(query: &FileQuery) -> Text {
    match query {
        FileQuery::Locate { .. } | FileQuery::Survey => text!("Work on files", "Trabalhar em ficheiros"),
        FileQuery::List { path, .. } => text!("List {it}", "Listar {it}", it = name(path)),
        FileQuery::Search { path, text } => {
            text!("Search {it} for {words}", "Procurar {words} em {it}", it = name(path), words = named(text))
        }
        FileQuery::Read { path, .. } => text!("Read {it}", "Ler {it}", it = name(path)),
        FileQuery::Table { path, .. } => {
            text!("Work on the table in {it}", "Tratar a tabela de {it}", it = name(path))
        }
    }
}

/// The card's text has every path whole, and all that would be written or run.
pub fn details(action: &Action) -> Details {
    let marked =
        |mark: char, text: &str| text.lines().map(|line| format!("\n{mark} {line}")).collect::<String>();
    let (target, text) = match action {
        Action::ReadFiles(query) => match &**query {
            FileQuery::List { path, .. }
            | FileQuery::Search { path, .. }
            | FileQuery::Read { path, .. }
            | FileQuery::Table { path, .. } => (path.clone(), path.clone()),
            _ => return Details::default(),
        },
        Action::ChangeFiles(operation) => {
            let target = operation.written().first().map(|it| (*it).to_owned()).unwrap_or_default();
            match &**operation {
                FileOperation::Write { path, diff: Some(diff), .. } if !diff.ends_with('…') => {
                    (target, format!("{path}\n{diff}"))
                }
                FileOperation::Write { path, text, .. } => (target, format!("{path}{}", marked('+', text))),
                FileOperation::Edit { path, old, new, .. } => {
                    (target, format!("{path}{}{}", marked('-', old), marked('+', new)))
                }
                FileOperation::SaveTable { from, path, .. } => (target, format!("{from} → {path}")),
                FileOperation::Move(pairs) | FileOperation::Copy(pairs) => (
                    target,
                    pairs.iter().map(|(from, to)| format!("{from} → {to}")).collect::<Vec<_>>().join("\n"),
                ),
                FileOperation::Run(command) => (command.line.clone(), command.line.clone()),
                other => (target, other.written().join("\n")),
            }
        }
        _ => return Details::default(),
    };
    Details { target, text: Some(text).filter(|it| !it.is_empty()), ..Details::default() }
}
