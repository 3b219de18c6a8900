//! Running a folder's tests or a command that the person gave, and mending a small fault. The model writes no command.

use std::ops::{ControlFlow, Range};

use ploy_ports::{Message, Sampling};
use ploy_runtime::files::{EntryKind, Exit, Ran, checks, ending_of, file_names, name_of};
use ploy_runtime::model::Data;
use ploy_runtime::text;
use ploy_runtime::text::Text;
use ploy_runtime::web::rank;
use ploy_runtime::words::{clip, one_line};
use serde_json::json;

use super::folders::Folder;
use super::no_way;
use crate::document;
use crate::matching::{quotations, span};
use crate::prompts::FIX;
use crate::run::{Flow, Run, done, miss};
use crate::step::{Done, Step, named};

const SOURCES: [&str; 14] =
    ["py", "js", "mjs", "cjs", "ts", "rs", "go", "c", "cpp", "java", "rb", "php", "sh", "swift"];
/// The model is given this much code at a time, and has this many tries.
const PART_BYTES: usize = 1_500;
const MAX_TRIES: usize = OPENINGS.len();
/// Told that it was wrong, a model says the same again. Begun in other words, it doesn't.
const OPENINGS: [&str; 3] =
    ["Cause:", "Cause: the test is right, but the line", "Cause: to give the expected value, it must"];
const SHOWN_LINES: usize = 15;

fn ran<'a>(run: &mut Run<'a>, command: &str) -> Flow<&'a Ran> {
    match &done(run.call("run_command", json!({ "command": command }))?)?.data {
        Data::Changed(changed) => changed.ran.as_ref().map_or_else(|| miss(no_way()), Ok),
        _ => miss(no_way()),
    }
}

fn end_of(output: &str) -> String {
    let lines: Vec<_> = output.lines().collect();
    lines[lines.len().saturating_sub(SHOWN_LINES)..].join("\n")
}

fn check(run: &mut Run) -> Flow<Option<String>> {
    Ok(Folder::list(run, &run.prompt.scope.working.clone(), None, None)?.checks.first().cloned())
}

fn no_tests() -> Text {
    text!("I found no tests in the working folder.", "Não encontrei testes na pasta de trabalho.")
}

pub fn test(run: &mut Run) -> Flow<Done> {
    let Some(command) = check(run)? else { return miss(no_tests()) };
    let Ran { exit, output } = ran(run, &command)?;
    let verdict = if *exit == Exit::Status(0) {
        text!("The tests pass.", "Os testes passam.")
    } else {
        text!("The tests fail.", "Os testes falham.")
    };
    Ok(Text::join([verdict, Text::verbatim(end_of(output))], "\n").into())
}

pub fn run_given(run: &mut Run, step: &Step, command: &str) -> Flow<Done> {
    let quoted = step.words.split('`').nth(1).or(quotations(step.words).pop().map(|span| &step.words[span]));
    let given = quoted.or(Some(command).filter(|it| !it.is_empty() && step.words.contains(it)));
    let script = given
        .or(file_names(step.words).pop())
        .filter(|it| it.chars().all(|it| it.is_alphanumeric() || "._-/".contains(it)));
    let program = script.and_then(|name| {
        [("py", "python3"), ("sh", "bash"), ("js", "node")].into_iter().find(|it| it.0 == ending_of(name))
    });
    let command = match (program.zip(script), given) {
        (Some(((_, program), name)), _) => format!("{program} -- {name}"),
        (_, Some(command)) => command.to_owned(),
        _ => {
            return miss(text!(
                "Give me the command itself, in quotation marks.",
                "Diz-me o comando exato, entre aspas."
            ));
        }
    };
    let Ran { exit, output } = ran(run, &command)?;
    let shown = Text::verbatim(end_of(output));
    if *exit != Exit::Status(0) {
        return miss(text!("The command failed.\n{it}", "O comando falhou.\n{it}", it = shown));
    }
    Ok(Done {
        report: text!(
            "I ran {command}.\n{it}",
            "Executei {command}.\n{it}",
            command = named(&command),
            it = shown
        ),
        text: Some(output.clone()),
    })
}

/// The lines of a test run that say what was expected, and what came.
fn failure(output: &str) -> String {
    let is_telling = |line: &&str| {
        let line = line.to_lowercase();
        ["assert", "error", "expected", "actual", "left", "right", "!=", "==", "fail:"]
            .iter()
            .any(|it| line.contains(it))
            && !["at ", "throw ", "code:", "node:", "name:", "file \""]
                .iter()
                .any(|it| line.trim().starts_with(it))
    };
    let mut lines: Vec<_> = output.lines().filter(is_telling).map(|it| clip(it.trim(), 160)).collect();
    lines.dedup();
    lines.truncate(8);
    lines.join("\n")
}

/// The whole of a short text, and else the run of blocks that bears most on the failure.
fn part(source: &str, clues: &str) -> Range<usize> {
    let mut parts: Vec<Range<usize>> = Vec::new();
    for block in source.trim_end().split("\n\n").map(|it| span(source, it)) {
        match parts.last_mut() {
            Some(last) if block.end - last.start <= PART_BYTES => last.end = block.end,
            _ => parts.push(block),
        }
    }
    let best = rank(clues, &parts.iter().map(|it| &source[it.clone()]).collect::<Vec<_>>())
        .first()
        .map_or(0, |it| it.0);
    parts.swap_remove(best)
}

/// A model drops empty lines and comments, and closes with remarks. So only the lines that it changed are taken.
fn mended(old: &str, reply: &str) -> String {
    let code = reply
        .lines()
        .skip_while(|it| it.starts_with("Cause:") || it.starts_with("```"))
        .take_while(|it| !it.starts_with("```") && *it != "---");
    let new: Vec<_> = code.filter(|it| !it.trim().is_empty()).map(str::trim_end).collect();
    let (places, lines): (Vec<_>, Vec<_>) = old
        .lines()
        .enumerate()
        .filter(|it| !it.1.trim().is_empty())
        .map(|(at, it)| (at, it.trim_end()))
        .unzip();
    let mut whole: Vec<_> = old.lines().map(|it| vec![it]).collect();
    let steps = similar::capture_diff_slices(similar::Algorithm::Myers, &lines, &new);
    for (tag, gone, come) in steps.iter().map(|it| it.as_tag_tuple()) {
        let is_small = gone.len() <= 3 && come.len() <= 3;
        match tag {
            similar::DiffTag::Replace if is_small => {
                gone.clone().for_each(|at| whole[places[at]].clear());
                whole[places[gone.start]].extend(&new[come]);
            }
            similar::DiffTag::Insert
                if is_small
                    && gone.start > 0
                    && (gone.start < lines.len() || new[come.start].starts_with([' ', '\t'])) =>
            {
                whole[places[gone.start - 1]].extend(&new[come]);
            }
            _ => {}
        }
    }
    whole.concat().join("\n")
}

pub fn fix(run: &mut Run, step: &Step) -> Flow<Done> {
    let Some(command) = check(run)? else {
        return miss(no_tests().then(text!(
            "Without them I can't tell a fix from a guess.",
            "Sem eles não distingo uma correção de um palpite."
        )));
    };
    let Ran { exit, output } = ran(run, &command)?;
    if *exit == Exit::Status(0) {
        return miss(text!(
            "The tests already pass, so they don't show me the fault.",
            "Os testes já passam, por isso não me mostram a falha."
        ));
    }
    let all = Folder::list(run, &run.prompt.scope.working.clone(), Some("**/*"), None)?;
    let is_source = |path: &str| {
        SOURCES.contains(&ending_of(path).as_str())
            && !checks::bears_on_tests(path, false)
            && !checks::is_cache(path)
    };
    let mut sources: Vec<_> = all
        .entries
        .iter()
        .filter(|it| it.kind == EntryKind::File && it.bytes > 0 && is_source(&it.path))
        .map(|it| &it.path)
        .collect();
    let stem = |path: &str| name_of(path).split('.').next().unwrap_or_default().to_owned();
    sources.sort_by_key(|it| {
        (!step.words.contains(name_of(it)), !output.contains(name_of(it)), !output.contains(&stem(it)))
    });
    let mut clues = failure(output);
    // A runner may not print the line that failed.
    if let Some(test) = all.entries.iter().find(|it| {
        it.kind == EntryKind::File && it.bytes < 600 && checks::is_test(&it.path) && !clues.contains("assert")
    }) {
        clues = format!("{}\n{clues}", document::read_file(run, &test.path)?.trim());
    }
    let mut tried: Vec<(&String, String)> = Vec::new();
    for &path in sources.iter().cycle().take(MAX_TRIES) {
        let source = document::read_file(run, path)?;
        let part = part(&source, &format!("{clues} {}", step.words));
        let message =
            format!("{}\n---\n{clues}\nRequest: {}", &source[part.clone()], clip(&one_line(step.words), 300));
        let sampling = Sampling { max_tokens: 100 + part.len().min(3 * PART_BYTES) / 2, repeat_penalty: 0.0 };
        let opening = OPENINGS[tried.iter().filter(|it| it.0 == path).count()];
        let (rest, is_cut) = run
            .draft(&FIX, &[Message::User(&message)], opening, sampling, &mut |_| ControlFlow::Continue(()))?;
        let reply = if is_cut { String::new() } else { format!("{opening} {rest}") };
        let new = mended(&source[part.clone()], &reply);
        let whole = [&source[..part.start], &new, &source[part.end..]].concat();
        let is_new = whole != source && !tried.iter().any(|(_, earlier)| *earlier == whole);
        tried.push((path, whole.clone()));
        if !is_new {
            continue;
        }
        document::replace_in_file(run, path, &source, part.clone(), &new)?;
        let outcome = ran(run, &command);
        if matches!(outcome, Ok(Ran { exit: Exit::Status(0), .. })) {
            return Ok(text!(
                "I mended {it}, and the tests now pass.",
                "Corrigi {it}, e os testes já passam.",
                it = named(path)
            )
            .into());
        } else if let Err(halt @ (crate::run::Halt::Call(_) | crate::run::Halt::Model(_))) = outcome {
            return Err(halt);
        }
        document::replace_in_file(run, path, &whole, part.start..part.start + new.len(), &source[part])?;
    }
    miss(text!(
        "No change of mine made the tests pass, so I left the code as it was.",
        "Nenhuma alteração minha fez passar os testes, por isso deixei o código como estava."
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_changed_lines_of_a_reply_are_taken() {
        let old = "# Sums.\ndef one():\n    return 2\n\n\ndef two():\n    return 2";
        let reply = "Cause: x\n```python\ndef one():\n    return 1\ndef two():\n    return 2\nprint(one())\n```\nDone.";
        assert_eq!(mended(old, reply), old.replacen("return 2", "return 1", 1));
    }
}
