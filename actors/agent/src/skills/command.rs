//! Finding the app's command for a goal, running it, and finishing what it opens.

use ploy_runtime::screen::commands::{Command, commands, rank};
use ploy_runtime::screen::{Element, Flags, Observation, Role};
use ploy_runtime::text;
use ploy_runtime::words::one_line;
use serde_json::json;

use super::form;
use crate::glossary::{self, means};
use crate::matching::{covers, fields};
use crate::prompts::GUESS;
use crate::run::{Flow, Run, SHORT, miss};
use crate::step::{Done, Step, named, no_way};
use crate::window::{self, reachable};

const SHORTLIST: usize = 8;
const OFFERED: usize = 3;
/// The model's belief in its choice that is enough when the words agree with it, and when they don't.
const BELIEF_WITH_WORDS: f32 = 0.4;
const BELIEF_ALONE: f32 = 0.7;

fn name(command: Command) -> String {
    let titles = command.above().iter().map(String::as_str).chain([command.title()]);
    titles
        .map(|title| one_line(title).trim_end_matches(['.', '…']).to_owned())
        .collect::<Vec<_>>()
        .join(" > ")
}

/// What is on screen comes first, as its state is fresher than a closed menu's.
fn usable(screen: &Observation) -> Vec<Command<'_>> {
    let mut all = commands(screen);
    all.retain(|it| !it.flags().contains(Flags::DISABLED));
    all.sort_by_key(|it| matches!(it, Command::Menu(_)));
    all
}

/// Runs the command with this label, in whichever language, or presses its usual keys. False if there is neither.
pub fn by_label(run: &mut Run, label: &str, wanted: Option<bool>) -> Flow<bool> {
    let screen = run.screen.clone();
    match usable(&screen).into_iter().find(|it| means(it.title(), label)) {
        Some(command) => start(run, command, wanted).map(|_| true),
        None => by_keys(run, label),
    }
}

fn by_keys(run: &mut Run, label: &str) -> Flow<bool> {
    let keys = glossary::entry(label).and_then(|entry| entry.keys).filter(|_| run.screen.menus.is_empty());
    keys.map_or(Ok(false), |keys| run.keys(keys).map(|()| true))
}

/// False if it is a switch that is already as wanted.
fn start(run: &mut Run, command: Command, wanted: Option<bool>) -> Flow<bool> {
    let tells_its_state = match command {
        Command::Menu(command) => command.checkable,
        Command::Control(_, element) => element.role != Role::Button || element.is(Flags::CHECKED),
    };
    if tells_its_state && wanted == Some(command.flags().contains(Flags::CHECKED)) {
        return Ok(false);
    }
    match command {
        Command::Control(element, _) => run.click(element)?,
        Command::Menu(command) => drop(run.act("choose_menu", json!({ "path": command.path }))?),
    }
    Ok(true)
}

pub fn find_and_run(run: &mut Run, step: &Step) -> Flow<Done> {
    let reply = run.write(&GUESS, &step.asked(), SHORT)?;
    let guess = fields(&reply, "Command").next().unwrap_or_default();
    let wanted = fields(&reply, "Switch").next().map(|state| state != "off");
    if let Some(done) = run_if_found(run, step, guess, wanted)? {
        return Ok(done);
    }
    if by_keys(run, title_of(guess))? {
        return Ok(text!("I used {it}.", "Usei {it}.", it = named(title_of(guess))).into());
    }
    for title in folded_menus(&run.screen) {
        let Some((number, _)) = reachable(&run.screen).find(|(_, it)| it.label == title) else { continue };
        run.click(number)?;
        match run_if_found(run, step, guess, wanted)? {
            Some(done) => return Ok(done),
            None => put_menus_away(run)?,
        }
    }
    miss(no_way())
}

fn title_of(path: &str) -> &str {
    path.rsplit(" > ").next().unwrap_or_default()
}

fn run_if_found(run: &mut Run, step: &Step, guess: &str, wanted: Option<bool>) -> Flow<Option<Done>> {
    let screen = run.screen.clone();
    let Some(command) = find(run, step, guess, &screen)? else { return Ok(None) };
    let (it, has_run) = (named(&name(command)), start(run, command, wanted)?);
    put_menus_away(run)?;
    finish(run, step, command.title())?;
    Ok(Some(Done::from(match has_run {
        true => text!("I chose {it}.", "Escolhi {it}.", it = it),
        false => text!("{it} was already as you asked.", "{it} já estava como pediste.", it = it),
    })))
}

/// Fills in and confirms the dialog that a command has opened, or leaves it if it is what was asked for.
pub fn finish(run: &mut Run, step: &Step, label: &str) -> Flow<()> {
    if !window::has_dialog(&run.screen) {
        return Ok(());
    }
    let only_opens =
        covers(step.words, label) && run.agrees(step.words, "only show the dialog, and change nothing")?;
    if only_opens { Ok(()) } else { form::finish_dialog(run, step) }
}

fn put_menus_away(run: &mut Run) -> Flow<()> {
    if run.screen.elements.iter().any(|it| it.is(Flags::IN_POPUP)) { run.keys("escape") } else { Ok(()) }
}

/// Some apps build a menu only when its button or its title is pressed.
fn folded_menus(screen: &Observation) -> Vec<String> {
    let is_folded = |it: &Element| match it.role {
        Role::Menu => screen.menus.iter().all(|command| command.path.first() != Some(&it.label)),
        role => {
            role == Role::Button
                && screen.menus.is_empty()
                && ["View", "Menu"].iter().any(|title| means(title, &it.label))
        }
    };
    reachable(screen).filter(|(_, it)| is_folded(it)).map(|(_, it)| it.label.clone()).collect()
}

/// The best of each way of searching, in turn: by the guess's title, by the glossary, and by the words of the
/// request and of the guess.
fn shortlist<'a>(screen: &'a Observation, request: &str, guess: &str) -> Vec<Command<'a>> {
    let mut all = usable(screen);
    // A toolbar repeats the menus, whose paths say more.
    let in_a_menu = |title| screen.menus.iter().any(|it| means(Command::Menu(it).title(), title));
    all.retain(|it| matches!(it, Command::Menu(_)) || !in_a_menu(it.title()));
    let titled = |title: &str| all.iter().copied().filter(|it| means(it.title(), title)).collect::<Vec<_>>();
    let ranked = |query| rank(query, &all).into_iter().map(|it| it.command).collect();
    let known = glossary::search(&format!("{request} {}", title_of(guess)));
    let lists: [Vec<_>; 4] =
        [titled(title_of(guess)), ranked(request), known.flat_map(titled).collect(), ranked(guess)];
    let mut best = Vec::new();
    for command in (0..SHORTLIST).flat_map(|place| lists.iter().filter_map(move |list| list.get(place))) {
        if best.len() < SHORTLIST && !best.contains(command) {
            best.push(*command);
        }
    }
    best
}

/// The command that the evidence points to, or else the one that the person picks of the best few.
fn find<'a>(run: &mut Run, step: &Step, guess: &str, screen: &'a Observation) -> Flow<Option<Command<'a>>> {
    let best = shortlist(screen, step.words, guess);
    let names: Vec<_> = best.iter().copied().map(name).collect();
    let glossed = |(command, name): (&Command, &String)| match glossary::entry(command.title()) {
        Some(entry) if !entry.purpose.is_empty() => format!("{name} ({})", entry.purpose),
        _ => name.clone(),
    };
    let lines: Vec<_> = best.iter().zip(&names).map(glossed).collect();
    let Some((index, belief)) = run.among(step, &lines, &names)? else { return Ok(None) };
    let title = best[index].title();
    let has_words = means(title, title_of(guess)) || covers(step.words, title);
    if has_words && belief >= BELIEF_WITH_WORDS
        || belief >= BELIEF_ALONE && run.agrees(step.words, &lines[index])?
    {
        return Ok(Some(best[index]));
    }
    let others = names.iter().filter(|name| **name != names[index]);
    let offered: Vec<_> = [&names[index]].into_iter().chain(others).take(OFFERED).cloned().collect();
    let answer = run.ask(&text!("Which command do you mean?", "A que comando te referes?"), &offered)?;
    names.iter().position(|name| name == answer).map_or_else(|| miss(no_way()), |index| Ok(Some(best[index])))
}
