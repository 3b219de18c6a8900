//! What the agent can do. A skill asks the model narrow questions, checks the answers against the request and
//! the window, makes ordinary calls, and checks their effect.

mod answer;
mod apps;
mod calculator;
mod cells;
mod command;
mod files;
mod form;
mod literal;
mod lookup;
mod other_windows;
mod saving;
mod selection;
mod sorting;
mod sums;
mod text;

use ploy_runtime::phrases::Phrases;
use ploy_runtime::screen::Visibility;
use ploy_runtime::words::{clip, one_line, words};
use serde_json::json;

pub use self::answer::chat;
pub use self::lookup::on_the_web;
pub use self::sums::work_out;
use crate::prompts::SKILL;
use crate::run::{Flow, Run, miss};
use crate::step::{Done, Step, no_way};
use crate::window::{self, Kind};

static TIP: Phrases = Phrases::new("tip of the day, (dica|sugestao) do dia");

type Skill = fn(&mut Run, &Step) -> Flow<Done>;

const IN_A_TEXT: [(&str, Skill); 4] = [
    ("type the given words", text::dictate),
    ("compose a new text", text::compose),
    ("edit the wording", text::edit),
    ("style a part", selection::in_text),
];
const IN_A_SHEET: [(&str, Skill); 3] = [
    ("write in cells", cells::write),
    ("act on some cells", selection::in_sheet),
    ("sort the rows", sorting::sort),
];
const IN_BOTH: [(&str, Skill); 5] = [
    ("use a setting or command of the app", command::find_and_run),
    ("save or export a file", saving::save),
    ("open a file", saving::load),
    ("answer a question", answer::from_window),
    ("impossible", decline),
];

pub fn on_screen(run: &mut Run, step: &Step) -> Flow<Done> {
    let mut may_open = !apps::is_named(run, step)?;
    if !may_open && let apps::Opened::AndDone(done) = apps::open(run, step)? {
        return Ok(done);
    }
    if run.screen.window.is_none() {
        run.act("observe", json!({}))?;
    }
    loop {
        if let Some(done) = in_window(run, step, may_open)? {
            return Ok(done);
        }
        match std::mem::take(&mut may_open).then(|| apps::open(run, step)).transpose()? {
            Some(apps::Opened::AndDone(done)) => return Ok(done),
            Some(apps::Opened::ForMore) => {}
            _ if !is_in_reach(run) => {
                return miss(ploy_runtime::text!(
                    "I can't see a window to do it in. Bring it to the front, or name the app.",
                    "Não vejo uma janela onde o fazer. Trá-la para a frente, ou diz o nome da aplicação."
                ));
            }
            _ => return decline(run, step),
        }
    }
}

fn is_in_reach(run: &Run) -> bool {
    matches!(run.screen.visibility, Visibility::Described | Visibility::Undescribed)
        && run.screen.window.is_some()
}

/// Nothing, if the step is for another app.
fn in_window(run: &mut Run, step: &Step, may_open: bool) -> Flow<Option<Done>> {
    if !is_in_reach(run) {
        return Ok(None);
    }
    if let Some(done) = literal::press(run, step)? {
        return Ok(Some(done));
    }
    if window::has_dialog(&run.screen) && TIP.occurs_in(&words(window::title(&run.screen))) {
        run.keys("escape")?;
    }
    let (place, own): (_, &[_]) = match window::kind(&run.screen) {
        Kind::Form => return other_windows::work(run, step),
        Kind::Files => return files::work(run, step),
        Kind::Calculator => return calculator::work(run, step),
        Kind::Sheet => ("sheet", &IN_A_SHEET),
        Kind::Text if literal::dictated(step.words).is_some() => return text::dictate(run, step).map(Some),
        Kind::Text if window::document(&run.screen).is_none_or(|(_, it)| it.text().trim().is_empty()) => {
            ("blank document", &IN_A_TEXT)
        }
        Kind::Text => ("document", &IN_A_TEXT),
    };
    let mut skills: Vec<_> = own.iter().chain(&IN_BOTH).map(|&(name, skill)| (name, Some(skill))).collect();
    skills.extend(may_open.then_some(("open another app", None)));
    let can_carry = place != "sheet" && !step.result.is_empty();
    skills.extend(can_carry.then_some(("write down what was found", Some(text::carry as Skill))));
    let message = format!("{}In a {place}: {}", step.earlier(), clip(&one_line(step.words), 600));
    run.pick(&SKILL, &message, &skills)?.map(|skill| skill(run, step)).transpose()
}

fn decline(_: &mut Run, _: &Step) -> Flow<Done> {
    miss(no_way())
}
