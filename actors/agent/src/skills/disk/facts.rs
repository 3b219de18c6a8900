//! What code can say of a folder: how many, which, how large, and where some words are.

use ploy_runtime::files::{Entry, EntryKind, FileAnswer, size_in_words};
use ploy_runtime::numbers::number;
use ploy_runtime::text;
use ploy_runtime::text::{Lang, Text};
use ploy_runtime::words::{clip, words};
use serde_json::json;

use super::choosing::{self, Description, none_found};
use super::folders::{self, Folder};
use super::{Operation, answer_of, no_way};
use crate::matching::{copied, shares_a_word};
use crate::run::{Flow, Run, miss};
use crate::step::{Done, Step, named};

const MAX_NAMED: usize = 6;
const MAX_LISTED: usize = 50;

/// A few files by name, and how many more.
pub fn some(files: &[&Entry]) -> Text {
    let names = Text::join(files.iter().take(MAX_NAMED).map(|it| named(&it.path)), ", ");
    match files.len().saturating_sub(MAX_NAMED) {
        0 => names,
        more => text!("{names} and {more} more", "{names} e mais {more}", names = names),
    }
}

fn size(bytes: u64, lang: Lang) -> String {
    size_in_words(bytes).replace('.', if lang == Lang::Pt { "," } else { "." })
}

pub fn tell(run: &mut Run, step: &Step, Operation { verb, object, .. }: Operation) -> Flow<Done> {
    let (description, lang) = (Description::read(object), run.lang);
    let (mut folder, mut files) = match choosing::files(run, step, object, "") {
        // The end of a long folder is at the top of a listing in that order.
        Err(crate::run::Halt::Miss(_))
            if ["largest", "newest"].contains(&verb) && description.names == "all" =>
        {
            let path = folders::source(run, step, description.get("in"), "")?.path;
            let folder = Folder::list(run, &path, None, Some(verb))?;
            let files = choosing::fitting(run, step, &description, &folder)?;
            (folder, files)
        }
        chosen => chosen?,
    };
    let is_deep = verb == "size" || shares_a_word(step.words, "subfolders subpastas anywhere recursively");
    if let [only @ Entry { kind: EntryKind::Folder, .. }] = files[..] {
        folder = Folder::list(run, &folder.path_of(&only.path), is_deep.then_some("**/*"), None)?.whole()?;
        files = folder.entries.iter().filter(|it| verb == "list" || it.kind == EntryKind::File).collect();
    } else if (is_deep || files.is_empty()) && folder.entries.iter().any(|it| it.kind == EntryKind::Folder) {
        folder = Folder::list(run, &folder.path, Some("**/*"), None)?.whole()?;
        files = choosing::fitting(run, step, &description, &folder)?;
    } else if verb == "list"
        && description.names == "all"
        && object.split(' ').count() <= 3
        && !object.contains(" from ")
    {
        files = folder.entries.iter().collect();
    }
    let count = files.len();
    match verb {
        "count" if count == 0 => {
            return Ok(Done {
                text: Some("0".into()),
                report: text!("0. {it}", "0. {it}", it = none_found(object)),
            });
        }
        _ if count == 0 => return Ok(none_found(object).into()),
        "count" => {
            return Ok(Done {
                text: Some(count.to_string()),
                report: text!("{count}: {it}.", "{count}: {it}.", it = some(&files)),
            });
        }
        "size" => {
            let total = size(files.iter().map(|it| it.bytes).sum(), lang);
            return Ok(Done {
                report: text!("{total}, in {it}.", "{total}, em {it}.", it = some(&files)),
                text: Some(total),
            });
        }
        "largest" => files.sort_by_key(|it| std::cmp::Reverse(it.bytes)),
        "smallest" => files.sort_by_key(|it| it.bytes),
        "newest" => files.sort_by_key(|it| std::cmp::Reverse(&it.modified)),
        "oldest" => files.sort_by_key(|it| &it.modified),
        _ => {}
    }
    let line = |it: &&Entry| match verb {
        "largest" | "smallest" => format!("{} ({})", it.path, size(it.bytes, lang)),
        "newest" | "oldest" => format!("{} ({})", it.path, it.modified.get(..10).unwrap_or_default()),
        _ => format!("{}{}", it.path, if it.kind == EntryKind::Folder { "/" } else { "" }),
    };
    let wanted =
        words(step.words).iter().find_map(|word| number(word)).filter(|it| (2..=MAX_LISTED).contains(it));
    let lines: Vec<_> =
        files.iter().take(if verb == "list" { count } else { wanted.unwrap_or(1) }).map(line).collect();
    let shown = lines[..lines.len().min(MAX_LISTED)].join("\n");
    let report = match lines.len().saturating_sub(MAX_LISTED) {
        0 => Text::verbatim(shown),
        more => text!("{shown}\nand {more} more", "{shown}\ne mais {more}"),
    };
    Ok(Done { report, text: Some(lines.join("\n")) })
}

pub fn search(run: &mut Run, step: &Step, object: &str) -> Flow<Done> {
    let object = object.trim_end_matches(" inside files");
    let description = Description::read(object);
    let wanted = description.get("containing").unwrap_or(description.names);
    let Some(wanted) = copied(step.words, object).or(copied(step.words, wanted)) else {
        return miss(no_way());
    };
    let (wanted, place) = if description.get("in").is_some_and(|it| folders::named(run, it).is_some()) {
        (description.names, description.get("in"))
    } else {
        (wanted, None)
    };
    let folder = folders::source(run, step, place, "")?;
    let Some(FileAnswer::Found(found)) =
        answer_of(run.act("search_files", json!({ "text": wanted, "path": folder.path }))?)
    else {
        return miss(no_way());
    };
    let scope = &run.prompt.scope;
    let mut lines: Vec<_> = found
        .hits
        .chunk_by(|a, b| a.path == b.path)
        .map(|hits| format!("{}: {}", scope.short(&hits[0].path), clip(&hits[0].text, 100)))
        .collect();
    if lines.is_empty() {
        let all = Folder::list(run, &folder.path, Some("**/*"), None)?;
        lines.extend(
            choosing::by_name(run, wanted, all.entries)?.iter().map(|it| scope.short(&all.path_of(&it.path))),
        );
    }
    if lines.is_empty() {
        return Ok(text!(
            "I found {it} in no file.",
            "Não encontrei {it} em nenhum ficheiro.",
            it = named(wanted)
        )
        .into());
    }
    let more = if lines.len() > MAX_LISTED || found.has_more { "\n…" } else { "" };
    Ok(Done::answer(lines[..lines.len().min(MAX_LISTED)].join("\n") + more))
}
