//! Works through a request's steps, and tells what came of them.

use ploy_runtime::model::PlanStep;
use ploy_runtime::text;
use ploy_runtime::text::Text;
use ploy_runtime::words::{clip, one_line};

use crate::places::{self, Place};
use crate::run::{Flow, Halt, Run, miss};
use crate::skills;
use crate::step::{Done, FOUND, Step};

/// The task's answer: what each step did, and why the first that couldn't be done was not.
pub fn work(run: &mut Run) -> Flow<String> {
    let mut in_hand = run.request;
    match steps(run, &mut in_hand) {
        Err(Halt::Miss(why)) => {
            let step = clip(&one_line(in_hand), 80);
            run.tell(match run.told.is_empty() {
                true => {
                    text!("I couldn't do “{step}”. {why}", "Não consegui fazer «{step}». {why}", why = why)
                }
                false => text!(
                    "I couldn't finish “{step}”. {why}",
                    "Não consegui terminar «{step}». {why}",
                    why = why
                ),
            });
        }
        other => other?,
    }
    Ok(Text::join(std::mem::take(&mut run.told), "\n").get(run.lang).to_owned())
}

/// Whether an answer says only that nothing could be done.
pub fn is_a_miss(answer: &str) -> bool {
    ["I couldn't do “", "Não consegui fazer «"].iter().any(|start| answer.starts_with(start))
}

fn steps<'a>(run: &mut Run<'a>, in_hand: &mut &'a str) -> Flow<()> {
    let plan = places::plan(run)?;
    if plan.iter().any(|(_, place)| matches!(place, Place::Screen | Place::Web | Place::Files)) {
        run.steps = plan.iter().map(|(words, _)| PlanStep { text: clip(words, 200), done: false }).collect();
    }
    let mut before = run.earlier.last().map(|(asked, _)| one_line(asked)).unwrap_or_default();
    let mut result = run.found_earlier.to_owned();
    for (index, &(words, place)) in plan.iter().enumerate() {
        *in_hand = words;
        let step = Step { words, wish: words, is_one_of_several: false, before: &before, result: &result };
        let done = match place {
            Place::Screen => None,
            Place::Read => Some(skills::read_off(run, &step)?),
            Place::Web => skills::on_the_web(run, &step)?,
            Place::Files => match skills::disk::work(run, &step)? {
                None if !run.prompt.may_gain_tools || !places::has_a_window(run)? => {
                    return miss(skills::disk::no_way());
                }
                done => done,
            },
            Place::Sum => skills::work_out(run, &step)?,
            Place::Fact | Place::Chat => {
                Some(skills::chat(run, &step, place == Place::Fact, plan.len() == 1)?)
            }
        };
        // What can't be done elsewhere is about the window in front.
        let Done { report, text } = match done {
            Some(done) => done,
            None if run.prompt.may_gain_tools || run.prompt.families.uses_apps() => {
                skills::on_screen(run, &step)?
            }
            None => return miss(places::lacks_tools()),
        };
        run.tell(report);
        // Given the words of a step in another place, a model takes them for a text to write.
        before = if place == Place::Screen { one_line(words) } else { FOUND.to_owned() };
        result = text.unwrap_or(result);
        run.steps.iter_mut().take(index + 1).for_each(|step| step.done = true);
    }
    Ok(())
}
