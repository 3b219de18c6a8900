//! Finding the app's command for a goal, running it, and finishing what it opens.

use std::sync::Arc;

use ploy_runtime::ids::Platform;
use ploy_runtime::phrases::Phrases;
use ploy_runtime::screen::commands::{Command, commands, rank};
use ploy_runtime::screen::{Element, Flags, Observation, Role};
use ploy_runtime::text;
use ploy_runtime::web::terms;
use ploy_runtime::words::{one_line, words};
use serde_json::json;

use crate::glossary::{self, means};
use crate::kinds;
use crate::matching::covers;
use crate::prompts::GUESS;
use crate::run::{Flow, Halt, Run, SHORT, miss};
use crate::skills::forms::dialogs;
use crate::skills::texts::parts;
use crate::skills::web::page_editor;
use crate::step::{Done, Step, named, no_way};
use crate::window::{self, Kind, reachable};

const SHORTLIST: usize = 8;
const OFFERED: usize = 3;
/// A longer wish to copy says what, and the command takes only what is selected.
const MAX_BARE_WORDS: usize = 3;
const TOOLBAR_SECONDS: f32 = 0.6;
/// A command that proves to be the wrong one is taken back, and the next best is tried.
const MAX_TRIES: usize = 2;
/// The model's belief in its choice that is enough when the words agree with it, and when they don't.
const BELIEF_WITH_WORDS: f32 = 0.4;
const BELIEF_ALONE: f32 = 0.7;
/// So many words of what a command is for say as much as its title.
const PURPOSE_WORDS: usize = 2;

static AT_THE_END: Phrases =
    Phrases::new("(at|to) the (end|bottom), below, underneath, no (fim|final), (por|em) baixo");

const ASIDE: [&str; 3] = ["Toolbars", "Shape", "Detective"];

static BARE_VERBS: Phrases =
    Phrases::new("show, hide, edit, add, remove, mostrar, ocultar, editar, adicionar, remover");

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

/// The command with this label, in whichever language. A title such as "Hide" is read with its menu's.
fn labelled<'a>(screen: &'a Observation, label: &str) -> Option<Command<'a>> {
    let with_its_menu =
        |it: &Command| it.above().last().is_some_and(|menu| means(&format!("{} {menu}", it.title()), label));
    let all = usable(screen);
    all.iter().copied().find(|it| means(it.title(), label)).or_else(|| all.into_iter().find(with_its_menu))
}

pub fn has(run: &Run, label: &str) -> bool {
    match run.document.is_on_a_page() {
        true => page_editor::button(run, label).is_some(),
        false => labelled(&run.screen, label).is_some() || usual_keys(&run.screen, label).is_some(),
    }
}

pub fn undo(run: &mut Run) -> Flow<()> {
    if !run.document.is_on_a_page() {
        return run.keys("cmd+z");
    }
    let stays = || {
        text!(
            "The command changed the text, and I can't take that back.",
            "O comando alterou o texto, e não consigo anulá-lo."
        )
    };
    if page_editor::press(run, "Undo", None)? { Ok(()) } else { miss(stays()) }
}

/// Runs the command with this label, or presses its usual keys. False if there is neither.
pub fn by_label(run: &mut Run, label: &str, wanted: Option<bool>) -> Flow<bool> {
    if run.document.is_on_a_page() {
        return page_editor::press(run, label, wanted);
    }
    // A toolbar takes a moment to tell of a new selection of cells.
    let is_as_wanted =
        labelled(&run.screen, label).is_some_and(|it| wanted == Some(it.flags().contains(Flags::CHECKED)));
    if is_as_wanted && run.last_call.is_some_and(|it| it.raw.name == "select_cells") {
        run.act("wait", json!({ "seconds": TOOLBAR_SECONDS }))?;
    }
    let screen = run.screen.clone();
    let Some(command) = labelled(&screen, label) else { return by_keys(run, label) };
    // A closed menu may tell of an earlier selection, and to choose one of a set again does no harm.
    let is_of_a_set = matches!(command, Command::Menu(_)) && label.contains(char::is_numeric)
        || means(label, "Double Spacing");
    start(run, command, wanted.filter(|_| !is_of_a_set))?;
    // A switch shows as off where only a part of the selection has it, and a press then turns it on.
    let screen = run.screen.clone();
    match labelled(&screen, label).filter(|it| wanted == Some(false) && it.flags().contains(Flags::CHECKED)) {
        Some(command @ Command::Control(..)) => start(run, command, wanted).map(|_| true),
        _ => Ok(true),
    }
}

fn usual_keys(screen: &Observation, label: &str) -> Option<&'static str> {
    glossary::entry(label).and_then(|entry| entry.keys).filter(|_| screen.menus.is_empty())
}

fn by_keys(run: &mut Run, label: &str) -> Flow<bool> {
    usual_keys(&run.screen, label).map_or(Ok(false), |keys| run.keys(keys).map(|()| true))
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

/// What the window offered, and the button or the title that had been pressed to show it.
type Sight = (Option<String>, Arc<Observation>);

pub fn find_and_run(run: &mut Run, step: &Step) -> Flow<Done> {
    if run.document.is_on_a_page() {
        return miss(no_way());
    }
    let reply = run.write(&GUESS, step.wish, SHORT)?;
    let line = reply.lines().next().unwrap_or_default();
    let (guess, state) = line.split_once(" = ").unwrap_or((line, ""));
    let wanted = ["on", "off"].contains(&state).then_some(state == "on");
    let is_evident = |screen: &Observation| labelled(screen, title_of(guess)).is_some();
    if !is_evident(&run.screen) && by_keys(run, title_of(guess))? {
        return Ok(text!("I used {it}.", "Usei {it}.", it = named(title_of(guess))).into());
    }
    let mut sights: Vec<Sight> = vec![(None, run.screen.clone())];
    for title in folded_menus(&run.screen) {
        if !sights.iter().any(|(_, screen)| is_evident(screen)) {
            unfold(run, &title)?;
            sights.push((Some(title), run.screen.clone()));
            if !is_evident(&run.screen) {
                put_menus_away(run)?;
            }
        }
    }
    if sights.len() > 1 && !is_evident(&run.screen) {
        give_back_focus(run)?;
    }
    let mut best = shortlist(&sights, &step.alone().evidence(), guess);
    let mut why = no_way();
    for tries in 0..MAX_TRIES {
        let Some(command) = find(run, &step.alone(), guess, &best, tries == 0)? else { break };
        // Which part a format was meant for is unknown here.
        let title = glossary::in_english(command.title());
        let is_a_format = kinds::is_a_format(title)
            || kinds::is_a_format(command.title())
            || ["Left", "Right"].contains(&title);
        let is_half_a_job = ["Copy", "Cut"].contains(&title) && terms(step.wish).len() > MAX_BARE_WORDS;
        if (is_a_format || is_half_a_job) && !parts::is_of_the_selection(run, step) {
            return parts::unclear();
        }
        let opener =
            sights.iter().find(|(_, screen)| usable(screen).contains(&command)).and_then(|it| it.0.as_ref());
        let path = name(command);
        if words(&path).iter().any(|word| means(word, "Insert")) && window::kind(&run.screen) == Kind::Text {
            place_caret(run, step)?;
        }
        if let Some(title) = opener.filter(|_| usable(&run.screen).iter().all(|it| name(*it) != path)) {
            put_menus_away(run)?;
            unfold(run, title)?;
        }
        let screen = run.screen.clone();
        let Some(fresh) = usable(&screen).into_iter().find(|it| name(*it) == path) else { break };
        let (it, has_run) = (named(&path), start(run, fresh, wanted)?);
        put_menus_away(run)?;
        if opener.is_some() {
            give_back_focus(run)?;
        }
        // The guess may go on to a setting in the dialog.
        let setting = guess
            .split(" > ")
            .skip_while(|it| !means(it, command.title()))
            .skip(1)
            .collect::<Vec<_>>()
            .join(" ");
        let wish =
            if setting.is_empty() { step.wish.to_owned() } else { format!("{}: {setting}", step.wish) };
        // The model's account may have translated a name that is to be entered.
        let own = if covers(step.wish, "rename") { *step } else { step.alone() };
        match finish(run, &Step { wish: &wish, ..own }, command.title()) {
            // Its dialog was cancelled, so nothing has changed.
            Err(Halt::Miss(cause)) if !window::has_dialog(&run.screen) => {
                why = cause;
                best.retain(|it| *it != command);
            }
            Err(halt) => return Err(halt),
            Ok(()) if wanted.is_some() && has_changed_the_text(&screen, &run.screen) => {
                run.keys("cmd+z")?;
                best.retain(|it| *it != command);
            }
            Ok(()) if has_run => return Ok(text!("I chose {it}.", "Escolhi {it}.", it = it).into()),
            Ok(()) => {
                return Ok(
                    text!("{it} was already as you asked.", "{it} já estava como pediste.", it = it).into()
                );
            }
        }
    }
    put_menus_away(run)?;
    miss(why)
}

/// A menu's button keeps the focus, and the person's next keys would go nowhere.
fn give_back_focus(run: &mut Run) -> Flow<()> {
    let is_astray =
        !window::has_dialog(&run.screen) && run.screen.focused().is_none_or(|it| it.role == Role::Button);
    let document = window::document(&run.screen).filter(|(_, it)| is_astray && it.selected == 0);
    document.map(|(number, _)| number).map_or(Ok(()), |number| run.click(number))
}

/// What is inserted would take the place of a selection.
fn place_caret(run: &mut Run, step: &Step) -> Flow<()> {
    if AT_THE_END.occurs_in(&words(&step.evidence())) {
        run.keys(if run.prompt.platform == Platform::MacOs { "cmd+down" } else { "cmd+end" })
    } else if run.screen.focused().is_some_and(|it| it.selected > 0) && !parts::is_of_the_selection(run, step)
    {
        run.keys("end")
    } else {
        Ok(())
    }
}

/// No setting does that to a plain text. A word processor's text in view changes with its layout.
fn has_changed_the_text(before: &Observation, after: &Observation) -> bool {
    let texts =
        window::document(before).zip(window::document(after)).filter(|_| window::is_plain_text(before));
    texts.is_some_and(|((one, was), (other, is))| one == other && was.text() != is.text())
}

fn title_of(path: &str) -> &str {
    path.rsplit(" > ").next().unwrap_or_default()
}

fn unfold(run: &mut Run, title: &str) -> Flow<()> {
    let found = reachable(&run.screen).find(|(_, it)| it.label == title).map(|(number, _)| number);
    found.map_or_else(|| miss(no_way()), |number| run.click(number))
}

/// Confirms the dialog that a format's command has opened, such as a chart's, whose defaults are what is wanted.
pub fn accept_defaults(run: &mut Run) -> Flow<()> {
    if !window::has_dialog(&run.screen) {
        return Ok(());
    }
    let finish = reachable(&run.screen).find(|(_, it)| it.role == Role::Button && means(&it.label, "Finish"));
    match finish.map(|(number, _)| number) {
        // What a wizard makes stays open for editing, and selected.
        Some(button) => run.click(button).and_then(|()| run.keys("escape")).and_then(|()| run.keys("escape")),
        None => dialogs::confirm(run),
    }
}

/// Fills in and confirms the dialog that a command has opened, or leaves it if it is what was asked for.
fn finish(run: &mut Run, step: &Step, label: &str) -> Flow<()> {
    if !window::has_dialog(&run.screen) {
        return Ok(());
    }
    let only_opens =
        covers(step.words, label) && run.agrees(step.words, "only show the dialog, and change nothing")?;
    if only_opens { Ok(()) } else { dialogs::finish_dialog(run, step) }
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
fn shortlist<'a>(sights: &'a [Sight], request: &str, guess: &str) -> Vec<Command<'a>> {
    let screen = &sights[0].1;
    let mut all: Vec<_> = sights.iter().flat_map(|(_, screen)| usable(screen)).collect();
    // A toolbar repeats the menus, whose paths say more.
    let in_a_menu = |title| screen.menus.iter().any(|it| means(Command::Menu(it).title(), title));
    all.retain(|it| matches!(it, Command::Menu(_)) || !in_a_menu(it.title()));
    // These menus have entries named after all kinds of other things.
    let is_aside = |menu: &str| ASIDE.iter().any(|it| means(menu, it) && !glossary::is_said(it, request));
    all.retain(|it| !it.above().iter().any(|menu| is_aside(menu)));
    let titled = |title: &str| all.iter().copied().filter(|it| means(it.title(), title)).collect::<Vec<_>>();
    let ranked = |query| rank(query, &all).into_iter().map(|it| it.command).collect();
    let known = glossary::search(&format!("{request} {}", title_of(guess)));
    let lists: [Vec<_>; 4] =
        [titled(title_of(guess)), ranked(request), known.flat_map(titled).collect(), ranked(guess)];
    let mut best: Vec<Command> = Vec::new();
    for command in (0..SHORTLIST).flat_map(|place| lists.iter().filter_map(move |list| list.get(place))) {
        if best.len() < SHORTLIST && best.iter().all(|it| name(*it) != name(*command)) {
            best.push(*command);
        }
    }
    best
}

/// The command that the evidence points to, or else the one that the person picks of the best few.
fn find<'a>(
    run: &mut Run,
    step: &Step,
    guess: &str,
    best: &[Command<'a>],
    may_ask: bool,
) -> Flow<Option<Command<'a>>> {
    let names: Vec<_> = best.iter().copied().map(name).collect();
    let about = format!("{}\n{}", run.screen.app.app.id, words(step.wish).join(" "));
    let last = run.remember(|run| Ok(run.around.person.last_choice(&about)))?;
    let is_guessed = |it: &&Command| means(it.title(), title_of(guess));
    let mut guessed = best.iter().filter(is_guessed);
    let plain = guessed.next().filter(|it| {
        guessed.next().is_none() && covers(&glossary::with_synonyms(&step.evidence()), it.title())
    });
    // The wish or the guess may say what only one of them is known to be for.
    let mut holding = best
        .iter()
        .filter(|it| guess.split(" > ").chain([step.wish]).any(|said| glossary::is_for(it.title(), said)));
    let holder = holding.next().filter(|_| {
        holding.next().is_none()
            && best.iter().filter(is_guessed).all(|it| glossary::is_for(it.title(), step.wish))
    });
    if let Some(command) = best.iter().find(|it| Some(name(**it)) == last).or(plain).or(holder) {
        return Ok(Some(*command));
    }
    let glossed = |(command, name): (&Command, &String)| match glossary::entry(command.title()) {
        Some(entry) if !entry.purpose.is_empty() => format!("{name} ({})", entry.purpose),
        _ => name.clone(),
    };
    let lines: Vec<_> = best.iter().zip(&names).map(glossed).collect();
    let Some((index, belief)) = run.among(step, &lines, &names)? else { return Ok(None) };
    let title = best[index].title();
    let (said, own) = (terms(&format!("{} {}", step.evidence(), title_of(guess))), terms(title));
    let is_mostly_said = 2 * own.iter().filter(|term| said.contains(term)).count() > own.len();
    let purpose = glossary::entry(title).map(|entry| terms(entry.purpose)).unwrap_or_default();
    // A title such as "Show" says nothing without its menu's.
    let menu = best[index].above().last().filter(|_| BARE_VERBS.is_all_of(&words(title)));
    let has_its_menu = menu.is_none_or(|menu| terms(menu).iter().any(|term| said.contains(term)));
    // A request may have one word in another sense, which the model's account then lacks.
    let is_in_that_sense = own.len() > 1 || glossary::is_said(title, &format!("{} {guess}", step.wish));
    let has_words = has_its_menu
        && is_in_that_sense
        && (guess.split(" > ").any(|it| means(title, it))
            || covers(&step.evidence(), title)
            || is_mostly_said)
        || purpose.iter().filter(|term| said.contains(term)).count() >= PURPOSE_WORDS;
    if has_words && belief >= BELIEF_WITH_WORDS
        || belief >= BELIEF_ALONE && run.agrees(step.words, &lines[index])?
    {
        return Ok(Some(best[index]));
    }
    // The request may have a command's label in the words of another app or language.
    let mut spoken_of = best.iter().filter(|it| glossary::is_named_in_full(it.title(), step.words));
    if let (Some(only), None) = (spoken_of.next(), spoken_of.next()) {
        return Ok(Some(*only));
    } else if !may_ask {
        return Ok(None);
    }
    let others = names.iter().filter(|name| **name != names[index]);
    let offered: Vec<_> = [&names[index]].into_iter().chain(others).take(OFFERED).cloned().collect();
    let answer = run.ask(&text!("Which command do you mean?", "A que comando te referes?"), &offered)?;
    let Some(index) = names.iter().position(|name| name == answer) else { return miss(no_way()) };
    run.remember(|run| {
        run.around.person.keep_choice(&about, answer);
        Ok(())
    })?;
    Ok(Some(best[index]))
}
