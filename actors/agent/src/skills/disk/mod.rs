//! Work on the disk. The model sees only the request and names operations, and code finds the files and does each.

mod arranging;
mod choosing;
mod collecting;
mod conditions;
mod documents;
mod facts;
mod folders;
mod operations;
mod own_words;
mod programs;
mod queries;
mod tables;

use ploy_runtime::files::{FileAnswer, file_names, mentions};
use ploy_runtime::model::{Data, Exchange};
use ploy_runtime::text;
use ploy_runtime::text::Text;
use ploy_runtime::words::{clip, one_line};

use self::operations::Operation;
use crate::matching::copied;
use crate::places::{MAX_STEPS, too_many_steps};
use crate::prompts::DISK;
use crate::run::{Flow, Run, miss};
use crate::step::{Done, FOUND, Step};

const REPLY_TOKENS: usize = 200;
const MAX_CHARS: usize = 800;

/// Whether some words name a file or a folder.
pub fn is_named_in(words: &str) -> bool {
    !file_names(words).is_empty() || !mentions(words).is_empty()
}

/// Nothing, if the step is no work on files.
pub fn work(run: &mut Run, step: &Step) -> Flow<Option<Done>> {
    if let Some(name) = file_names(step.words).pop().filter(|_| step.before == FOUND) {
        return documents::save(run, step, name, step.result).map(Some);
    }
    // A short follow-up leans on the request before it, whatever its words.
    let is_short =
        step.words.split_whitespace().count() <= 8 && !step.before.is_empty() && !is_named_in(step.words);
    let earlier = if is_short { format!("Earlier: {}\n", clip(step.before, 200)) } else { step.earlier() };
    let attached: Vec<_> =
        run.prompt.attached.iter().map(|path| format!(".{}", ploy_runtime::files::ending_of(path))).collect();
    let attached =
        if attached.is_empty() { String::new() } else { format!(" (attached: {})", attached.join(" ")) };
    let request = clip(&one_line(&folders::with_paths(run, step.words)), MAX_CHARS);
    let reply = run.write(&DISK, &format!("{earlier}{request}{attached}"), REPLY_TOKENS)?;
    let mut operations = operations::of(&reply, step.words);
    if operations.len() > 1 {
        operations.retain(|it| !step.is_repeated_by(&format!("{} {}", it.object, it.to)));
    }
    if operations.len() > MAX_STEPS {
        return miss(too_many_steps());
    } else if operations.iter().all(|it| it.verb == "none") {
        return documents::edit_the_list(run, step);
    }
    if let Err(halt) = arranging::vet(step, &operations) {
        // What is to go may be no file, but a line of one.
        return documents::edit_the_list(run, step)?.ok_or(halt).map(Some);
    }
    let (all, mut last) = (operations.clone(), Done::from(Text::default()));
    while !operations.is_empty() {
        let operation = operations.remove(0);
        let saves = operations.first().filter(|it| {
            ["save", "write", "file"].contains(&it.verb) && ["table", "collect"].contains(&operation.verb)
        });
        let saved = saves
            .map(|it| if it.to.is_empty() { it.object } else { it.to })
            .or(Some(operation.to).filter(|it| !file_names(it).is_empty()));
        if saves.is_some() {
            operations.remove(0);
        }
        run.tell(last.report);
        let result = last.text.unwrap_or_else(|| step.result.to_owned());
        last = match operation.verb {
            "move" | "copy" | "rename" | "swap" | "prefix" | "trash" | "group" | "folder" => {
                let others = all.iter().filter(|it| **it != operation);
                let others: Vec<_> = others.flat_map(|it| [it.object, it.to]).collect();
                arranging::work(run, step, operation, &others.join(" "))?
            }
            "count" | "list" | "largest" | "smallest" | "newest" | "oldest" | "size" => {
                facts::tell(run, step, operation)?
            }
            "search" => facts::search(run, step, operation.object)?,
            "table" | "read" | "edit" => documents::consult(run, step, operation, saved)?,
            "file" => documents::create(run, step, operation.object)?,
            "save" | "write" if !result.is_empty() && (operation.verb == "save" || !run.told.is_empty()) => {
                documents::save(run, step, operation.object, &result)?
            }
            "save" | "write" => documents::write(run, step, operation.object)?,
            "collect" | "total" => collecting::work(run, step, operation, saved)?,
            "fix" => programs::fix(run, step)?,
            "test" => programs::test(run)?,
            "run" => programs::run_given(run, step, operation.object)?,
            _ => return miss(no_way()),
        };
    }
    Ok(Some(last))
}

pub fn no_way() -> Text {
    text!("I found no way to do that with files.", "Não encontrei forma de o fazer com ficheiros.")
}

/// A name that is to be made must be the person's own. The model may have added a folder or an ending.
fn own_name(step: &Step, name: &str) -> Flow<String> {
    let short = ploy_runtime::files::name_of(name);
    let stem = short.rsplit_once('.').map_or(short, |(stem, _)| stem);
    let found = copied(step.words, name.trim_end_matches('/'))
        .or(copied(step.words, short))
        .or(copied(step.words, stem));
    found
        .map(str::to_owned)
        .map_or_else(|| miss(text!("Say what it should be called.", "Diz como se deve chamar.")), Ok)
}

fn answer_of(exchange: &Exchange) -> Option<&FileAnswer> {
    if let Data::Files(answer) = &exchange.data { Some(answer) } else { None }
}
