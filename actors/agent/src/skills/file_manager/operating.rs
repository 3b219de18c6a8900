//! Work on the files that a file manager shows. The model names operations, and code carries each out.

use ploy_runtime::ids::Platform;
use ploy_runtime::phrases::Phrases;
use ploy_runtime::screen::Observation;
use ploy_runtime::text;
use ploy_runtime::text::Text;
use ploy_runtime::web::rank;
use ploy_runtime::words::{fold, one_line, words};
use serde_json::json;

use super::listing::{
    folders, give_name, go_back, names, open, pick_up, put_down, rename, row, rows, select, unlisted,
};
use super::orders::{
    found, in_its_terms, is_a_source, is_of_keeping, is_of_one, matching, may_take_what_is_kept, named_in,
    trashes_what_it_needs, unclear,
};
use crate::clauses::clauses;
use crate::file_names::{ending, fuller, is_made_of, names_other_files, narrowed};
use crate::matching::{EXCEPTING, copied, covers, same, shares_a_word, standing_out, unquoted};
use crate::prompts::FILES;
use crate::run::{Flow, Halt, Run, miss};
use crate::skills::forms::dialogs;
use crate::skills::{answer, command};
use crate::step::{Done, Step, named, no_way};
use crate::window::{has_dialog, title};

const SHOWN_NAMES: usize = 60;
const MAX_SEARCHED: usize = 12;
static HERE: Phrases = Phrases::new("here, back, out of, aqui, ca, fora d(e|a|as|o|os)");
static EACH: Phrases = Phrases::new("each, cada, respetiv(o|a)(s|)");
static WHERE: Phrases = Phrases::new(
    "where, (which|what) (of|) (these|those|the|my|) (sub|)folder(s|), onde, que (sub|)pasta, qual d(as|estas) pastas",
);
/// A request with these wants a copy, whatever its verb.
static STAYING: Phrases = Phrases::new(
    "(keep|leave) (the|) original(s|), without (moving|removing), (stay|remain)(s|) (here|where), \
     sem (os|as|o|a|) (sair|sairem|tirar), fica(m|r|rem|) (aqui|ca|onde), mant(em|er) (o|os) origina(l|is)",
);

/// Nothing, if the step is for another app.
pub fn work(run: &mut Run, step: &Step) -> Flow<Option<Done>> {
    let reply = run.write(&FILES, &format!("{}{}", step.earlier(), one_line(step.words)), 400)?;
    let is_of_the_view = !reply.contains('\n') && (reply.starts_with("show ") || reply.starts_with("hide "));
    if let Some(wish) = reply.strip_prefix("command").or(is_of_the_view.then_some(&reply)) {
        let wish = Some(wish.trim()).filter(|it| !it.is_empty()).unwrap_or(step.words);
        return command::find_and_run(run, &Step { wish, ..*step }).map(Some);
    }
    // A view of icons may describe none of them.
    if names(&run.screen).is_empty() {
        run.keys("cmd+2")?;
    }
    let listed = names(&run.screen);
    let reply = each_to_its_folder(step.words, &folders(&run.screen), &listed)
        .filter(|_| {
            reply.contains("move") && !["trash", "rename", "copy"].iter().any(|it| reply.contains(it))
        })
        .unwrap_or(reply);
    let reply = in_its_terms(&reply);
    let done = match reply.as_str() {
        "app" => return Ok(None),
        "answer" if WHERE.occurs_in(&words(step.words)) => {
            let none = || {
                text!(
                    "No file here or a folder down has those words.",
                    "Nenhum ficheiro aqui ou nas subpastas tem essas palavras."
                )
            };
            whereabouts(run, step.words)?.map_or_else(|| miss(none()), Ok)?.into()
        }
        "answer" => {
            let folder = only_folder_in(&run.screen, step.words);
            folder.iter().try_for_each(|it| open(run, it))?;
            let content = listing(&run.screen);
            folder.iter().try_for_each(|_| go_back(run))?;
            Done::answer(answer::from_text(run, step.words, &content)?.map_or_else(|| miss(no_way()), Ok)?)
        }
        _ => {
            let is_new = |line: &&str| {
                let objects = line.split_once(' ').unwrap_or_default().1;
                let is_earlier = covers(step.before, objects) && !covers(step.words, objects);
                *line == reply || !(step.is_repeated_by(objects) || is_earlier)
            };
            let mut lines: Vec<_> =
                reply.lines().filter(is_new).filter(|line| !is_of_keeping(line)).collect();
            if may_take_what_is_kept(&reply) || trashes_what_it_needs(&lines.join("\n"), &listed) {
                return miss(unclear());
            }
            // A model also moves a file to the folder that it is to come from.
            lines.dedup_by(|later, first| {
                first.starts_with("move ") && later.split(" -> ").next() == first.split(" -> ").next()
            });
            for line in lines {
                let report = operate(run, step, line)?;
                run.tell(report);
            }
            Text::default().into()
        }
    };
    Ok(Some(done))
}

fn listing(screen: &Observation) -> String {
    let listed = names(screen);
    let lines = rows(screen)
        .filter(|(_, it)| listed.contains(&it.label))
        .map(|(_, it)| format!("{} {}", it.label, it.group));
    format!(
        "{} ({} items)\n{}",
        title(screen),
        listed.len(),
        lines.take(SHOWN_NAMES).collect::<Vec<_>>().join("\n")
    )
}

/// The line for "each one in its own folder", where files have the names of folders. The model has seen neither.
fn each_to_its_folder(request: &str, folders: &[String], listed: &[String]) -> Option<String> {
    let has_files = |folder: &&String| listed.iter().any(|it| ending(it).is_some() && covers(it, folder));
    let own: Vec<_> = folders.iter().filter(has_files).map(String::as_str).collect();
    let is_asked = EACH.occurs_in(&words(request))
        && !EXCEPTING.occurs_in(&words(request))
        && shares_a_word(request, "folder pasta");
    (is_asked && own.len() > 1).then(|| format!("move files -> {}", own.join(" | ")))
}

fn operate(run: &mut Run, step: &Step, line: &str) -> Flow<Text> {
    let (operation, rest) = line.split_once(' ').unwrap_or((line, ""));
    let rest = &rest.replace(&format!(" | {operation} "), " | ");
    let is_to_stay = |clause: &&str| {
        STAYING.occurs_in(&words(clause)) && !names_other_files(clause, &names(&run.screen), rest)
    };
    let operation =
        if operation == "move" && clauses(step.words).iter().any(is_to_stay) { "copy" } else { operation };
    let (objects, to) =
        rest.split_once(" -> ").map_or((unquoted(rest), ""), |(objects, to)| (objects, unquoted(to)));
    let to = to
        .strip_suffix(')')
        .and_then(|it| it.rsplit_once(" ("))
        .filter(|_| !step.words.contains(to))
        .map_or(to, |it| it.0);
    if let Some(folders) = several(to).filter(|_| ["move", "copy"].contains(&operation)) {
        // Each file goes to the folder that its name has.
        for folder in folders {
            let is_of_any = ["files", "ficheiros"].contains(&objects);
            let mut files = if is_of_any { names(&run.screen) } else { matching(run, step, objects)? };
            files.retain(|file| ending(file).is_some() && covers(file, folder));
            let step = &Step { before: &files.join(" "), ..*step };
            let report = if files.is_empty() {
                miss(unclear())
            } else {
                operate(run, step, &format!("{operation} {} -> {folder}", files.join(" | ")))
            }?;
            run.tell(report);
        }
        return Ok(Text::default());
    }
    let folder = only_folder_in(&run.screen, to)
        .filter(|_| ["move", "copy"].contains(&operation) && !shares_a_word(step.words, "folder pasta"));
    let to = folder.as_deref().unwrap_or(to);
    // A model mistakes a folder for a new name.
    let is_a_folder = ending(to).is_none() && names(&run.screen).iter().any(|it| fold(it) == fold(to));
    let operation = if operation == "rename" && is_a_folder { "move" } else { operation };
    let is_a_name = !is_a_folder && ending(to).is_some() && !to.contains('/');
    let operation = if operation == "move" && is_a_name { "rename" } else { operation };
    if ["move", "copy"].contains(&operation)
        && let Some(report) = fetch(run, step, operation, objects, to)?
    {
        return Ok(report);
    }
    let is_of_files = ["rename", "trash", "move", "copy", "count", "select"].contains(&operation);
    let mut files = match operation {
        "trash" => matching(run, step, objects)?,
        _ if is_of_files => found(run, step, objects, to)?,
        _ => Vec::new(),
    };
    files.retain(|file| fold(file) != fold(to));
    let mut files = narrowed(files, step.words, objects);
    if operation == "trash" && files.len() > 1 && is_of_one(step.words, objects) {
        return miss(unclear());
    }
    if let [file] = &mut files[..] {
        // A new name, and a copy that is yet to be made, describe no file that is there.
        let said = if operation == "copy" {
            String::new()
        } else {
            step.words.replacen(to, "", usize::from(!to.is_empty()))
        };
        *file = fuller(file, &said, &names(&run.screen)).to_owned();
    }
    let it = named(&if is_of_files { files.join(", ") } else { objects.to_owned() });
    let (there, is_mac) = (named(to), run.prompt.platform == Platform::MacOs);
    // A name that is to be made must be the person's own.
    let given = |name: &str| {
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        copied(step.words, name)
            .or(copied(step.words, stem))
            .map_or_else(|| miss(no_way()), |it| Ok(it.to_owned()))
    };
    let renamed = |file: &str, name: &str| {
        let made = given(name)
            .or_else(|halt| if is_made_of(name, step.words, file) { Ok(name.to_owned()) } else { Err(halt) });
        made.map(|name| match ending(file).filter(|_| ending(&name).is_none()) {
            Some(ending) => format!("{name}.{ending}"),
            None => name,
        })
    };
    Ok(match operation {
        "folder" | "file" if names(&run.screen).iter().any(|it| fold(it) == fold(objects)) => {
            text!("{it} was already there.", "{it} já existia.", it = it)
        }
        "folder" | "file" => {
            let name =
                given(objects).or_else(|_: Halt| given(objects.split(" (").next().unwrap_or(objects)))?;
            if operation == "folder" {
                run.keys("cmd+shift+n")?;
            } else if !command::by_label(run, "Empty File", None)? {
                return miss(no_way());
            }
            give_name(run, &name)?;
            text!("I made {it}.", "Criei {it}.", it = it)
        }
        "rename" => {
            let labels: Vec<_> = files.iter().map(String::as_str).collect();
            let only = standing_out(&step.words.replace(to, ""), &labels).filter(|_| several(to).is_none());
            let files = only.map_or(&files[..], |at| &files[at..=at]);
            let new = several(to).filter(|_| files.len() > 1).unwrap_or_else(|| vec![to]);
            if new.len() != files.len() {
                return miss(unclear());
            }
            for (file, name) in files.iter().zip(new) {
                let name = renamed(file, name)?;
                if *file != name && names(&run.screen).contains(&name) {
                    return miss(text!("There is already a {it}.", "Já existe {it}.", it = named(&name)));
                }
                rename(run, file.clone(), &name)?;
                let (it, there) = (named(file), named(&name));
                run.tell(text!(
                    "I renamed {it} to {there}.",
                    "Mudei o nome de {it} para {there}.",
                    it = it,
                    there = there
                ));
            }
            Text::default()
        }
        "trash" => {
            select(run, &files)?;
            run.keys(if is_mac { "cmd+backspace" } else { "delete" })?;
            if has_dialog(&run.screen) {
                dialogs::confirm(run)?;
            }
            run.call("wait", json!({ "seconds": 0.5 }))?;
            if has_dialog(&run.screen) || files.iter().any(|file| names(&run.screen).contains(file)) {
                return miss(text!("{it} is still there.", "{it} ainda lá está.", it = it));
            }
            text!("I moved {it} to the Trash.", "Movi {it} para o Lixo.", it = it)
        }
        "copy"
            if files.len() == 1
                && (!shares_a_word(step.words, "folder pasta")
                    || ending(to).is_some_and(|it| Some(it) == ending(&files[0])))
                && !to.contains('/')
                && row(&run.screen, to).is_none() =>
        {
            let (name, before) = (renamed(&files[0], to)?, names(&run.screen));
            select(run, &files)?;
            run.keys("cmd+c")?;
            run.keys("cmd+v")?;
            let copy = |screen: &Observation| names(screen).into_iter().find(|it| !before.contains(it));
            run.await_window("(", |screen| copy(screen).is_some())?;
            let Some(copy) = copy(&run.screen) else { return miss(no_way()) };
            rename(run, copy, &name)?;
            text!("I copied {it} to {there}.", "Copiei {it} para {there}.", it = it, there = there)
        }
        "move" | "copy" => {
            if !to.starts_with(['~', '/']) && row(&run.screen, to).is_none() {
                if !shares_a_word(step.words, "folder pasta") {
                    return miss(unlisted(to));
                }
                let made = operate(run, step, &format!("folder {to}"))?;
                run.tell(made);
            }
            pick_up(run, operation, &files)?;
            open(run, to)?;
            let report = put_down(run, operation, &files, to)?;
            go_back(run)?;
            report
        }
        "open" => {
            let name = objects.split(" (").next().unwrap_or(objects);
            let is_exact = name.starts_with(['~', '/']) || row(&run.screen, name).is_some();
            let name = if is_exact { name.to_owned() } else { matching(run, step, objects)?.swap_remove(0) };
            open(run, &name)?;
            text!("I opened {it}.", "Abri {it}.", it = named(&name))
        }
        "list" => {
            if let Some(folder) =
                names(&run.screen).iter().find(|it| ending(it).is_none() && covers(objects, it))
            {
                open(run, folder)?;
            }
            Text::verbatim(names(&run.screen).join(", "))
        }
        "count" => Text::verbatim(format!("{}: {}", files.len(), files.join(", "))),
        "select" => {
            select(run, &files)?;
            text!("I selected {it}.", "Selecionei {it}.", it = it)
        }
        _ => return miss(no_way()),
    })
}

/// The one folder whose name is a part of some words, as Claim is of "the claim form".
fn only_folder_in(screen: &Observation, said: &str) -> Option<String> {
    let mut named = folders(screen).into_iter().filter(|it| covers(said, it));
    named.next().filter(|_| named.next().is_none() && !said.contains('/') && ending(said).is_none())
}

/// Brings files out of a folder that the step names. Nothing, if they are in view or it names none.
fn fetch(run: &mut Run, step: &Step, operation: &str, objects: &str, to: &str) -> Flow<Option<Text>> {
    let here = title(&run.screen).split(" - ").next().unwrap_or_default().to_owned();
    let from = folders(&run.screen).into_iter().find(|it| !same(it, to) && covers(step.words, it));
    let is_here = same(&here, to) || row(&run.screen, to).is_none() && HERE.occurs_in(&words(step.words));
    let is_in_reach = is_here || folders(&run.screen).iter().any(|it| same(it, to));
    // A model names only the folder that the file is in.
    let is_the_source = from.as_ref().is_some_and(|it| same(it, objects) && is_a_source(step.words, it));
    let Some(from) = from.filter(|_| is_in_reach && (is_the_source || matching(run, step, objects).is_err()))
    else {
        return Ok(None);
    };
    open(run, &from)?;
    let files = if is_the_source { named_in(run, step) } else { found(run, step, objects, to) };
    files.iter().try_for_each(|files| pick_up(run, operation, files))?;
    go_back(run)?;
    if is_here {
        return put_down(run, operation, &files?, &here).map(Some);
    }
    let files = files?;
    open(run, to)?;
    let report = put_down(run, operation, &files, to)?;
    go_back(run).map(|()| Some(report))
}

/// The files, here or a folder down, that have the most of a question's words.
fn whereabouts(run: &mut Run, question: &str) -> Flow<Option<Text>> {
    let mut all = names(&run.screen);
    for folder in folders(&run.screen).iter().take(MAX_SEARCHED) {
        open(run, folder)?;
        all.extend(names(&run.screen).iter().map(|name| format!("{folder}/{name}")));
        go_back(run)?;
    }
    let ranked = rank(question, &all.iter().map(String::as_str).collect::<Vec<_>>());
    let best: Vec<_> =
        ranked.iter().filter(|it| it.1 >= ranked[0].1 * 0.8).map(|it| named(&all[it.0])).collect();
    Ok((!best.is_empty()).then(|| text!("I found {it}.", "Encontrei {it}.", it = Text::join(best, ", "))))
}

fn several(names: &str) -> Option<Vec<&str>> {
    Some(names.split(" | ").flat_map(|it| it.split(", ")).collect::<Vec<_>>()).filter(|it| it.len() > 1)
}
