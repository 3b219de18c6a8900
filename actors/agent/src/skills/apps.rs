//! Opening the app that a step names.

use ploy_runtime::text;
use ploy_runtime::words::{clip, one_line};
use serde_json::json;

use super::literal;
use crate::matching::{copied, quotations, same};
use crate::prompts::APP;
use crate::run::{Flow, Run};
use crate::step::{Done, Step};

/// How the model names the app for a folder, which people don't name.
const FILE_MANAGER: &str = "file manager";

pub enum Opened {
    Nothing,
    ForMore,
    AndDone(Done),
}

/// The names of installed apps in a step, outside its quotations.
fn mentions(run: &mut Run, step: &Step) -> Flow<Vec<String>> {
    run.remember(|run| {
        let (quoted, mut found) =
            (quotations(step.words), run.around.catalogue.mentions(step.words, run.lang));
        found.retain(|it| !quoted.iter().any(|span| span.contains(&it.span.start)));
        Ok(found.into_iter().map(|it| step.words[it.span].to_owned()).collect())
    })
}

pub fn is_named(run: &mut Run, step: &Step) -> Flow<bool> {
    Ok(!mentions(run, step)?.is_empty())
}

pub fn open(run: &mut Run, step: &Step) -> Flow<Opened> {
    let known = mentions(run, step)?;
    let (name, is_all) =
        match literal::opened(step.words).filter(|name| known.iter().any(|it| same(it, name))) {
            Some(name) => (name.to_owned(), true),
            None => {
                let reply = run.write(&APP, &clip(&one_line(step.words), 600), 30)?;
                let Some((name, rest)) = reply.split_once(" | ") else { return Ok(Opened::Nothing) };
                let own = known
                    .iter()
                    .map(String::as_str)
                    .find(|it| copied(name, it).is_some() || copied(it, name).is_some());
                let Some(name) = own.or(copied(step.words, name)).or((name == FILE_MANAGER).then_some(name))
                else {
                    return Ok(Opened::Nothing);
                };
                (name.to_owned(), rest == "only")
            }
        };
    run.act("open_app", json!({ "name": name }))?;
    let name = one_line(&run.screen.app.app.name);
    Ok(if is_all {
        Opened::AndDone(text!("I opened {name}.", "Abri {name}.").into())
    } else {
        Opened::ForMore
    })
}
