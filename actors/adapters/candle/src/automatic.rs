//! Automatic: the best model that this computer runs well now, and that can be had.

use ploy_ports::{Grade, Machine};
use ploy_runtime::text;
use ploy_runtime::text::{Fault, Text};

use crate::hardware::Hardware;
use crate::table::{Entry, models_on};

/// Where models come from.
pub trait Supply {
    /// Whether it is on this computer.
    fn has(&self, entry: &'static Entry) -> bool;

    /// Whether its download failed a short while ago.
    fn failed_lately(&self, entry: &'static Entry) -> bool;

    /// How it did in its examination here, if it has had one.
    fn grade(&self, entry: &'static Entry) -> Option<Grade>;

    /// Downloads and examines it if need be, and loads it.
    fn get(&mut self, entry: &'static Entry) -> Result<(), Fault>;
}

/// Why a model would not run well now.
fn objection(entry: &Entry, machine: &Machine, hardware: Hardware) -> Option<Text> {
    let (name, needed) = (entry.name, entry.cores);
    let is_heavy = name == "Saturn";
    Some(if entry.cores == 1 {
        return None;
    } else if !entry.fits(machine) {
        text!(
            "{name} needs more memory than this computer has.",
            "O {name} precisa de mais memória do que este computador tem."
        )
    } else if !entry.may_be_quick(hardware) {
        text!(
            "{name} is slow with no GPU and fewer than {needed} processor cores.",
            "O {name} é lento sem GPU e com menos de {needed} núcleos de processador."
        )
    } else if is_heavy && machine.memory_pressure {
        text!(
            "{name} is too heavy while memory is short.",
            "O {name} é pesado demais enquanto houver falta de memória."
        )
    } else if is_heavy && machine.hot {
        text!(
            "{name} is too heavy while the computer is hot.",
            "O {name} é pesado demais enquanto o computador estiver quente."
        )
    } else if is_heavy && machine.power_saving {
        text!(
            "{name} is too heavy while power saving is on.",
            "O {name} é pesado demais com a poupança de energia ligada."
        )
    } else {
        return None;
    })
}

/// Why a model's examination rules it out. The skills are tried on the last model alone, so any other must call tools.
fn bad_grade(entry: &'static Entry, supply: &dyn Supply) -> Option<Text> {
    let (name, is_good) = (entry.name, |grade: &Grade| grade.calls_tools() && !grade.is_too_slow());
    let grade = supply.grade(entry).filter(|grade| entry.calls_tools && !is_good(grade))?;
    Some(grade.describe(name).then(text!(
        "`ploy models check {name}` examines it again.",
        "`ploy models check {name}` examina-o de novo."
    )))
}

/// Gets a model, and says why it is that one.
pub fn choose(
    machine: &Machine,
    hardware: Hardware,
    supply: &mut dyn Supply,
) -> Result<(&'static Entry, Text), Fault> {
    let has_one = models_on(machine, hardware).into_iter().any(|entry| supply.has(entry));
    let (mut reasons, mut failure) = (Vec::new(), None);
    for entry in models_on(machine, hardware) {
        let name = entry.name;
        if let Some(objection) = objection(entry, machine, hardware).or_else(|| bad_grade(entry, supply)) {
            reasons.push(objection);
        } else if has_one && !supply.has(entry) && supply.failed_lately(entry) {
            // With no network, each task would otherwise wait for the hub again.
            reasons.push(text!(
                "{name} could not be downloaded in the last hour. `ploy models pull {name}` tries again.",
                "Não foi possível transferir o {name} na última hora. `ploy models pull {name}` tenta de novo."
            ));
        } else if let Err(fault) = supply.get(entry) {
            reasons.push(
                text!("{name} is not available:", "O {name} não está disponível:").then(fault.0.clone()),
            );
            failure = Some(fault);
        } else if let Some(objection) = bad_grade(entry, supply) {
            reasons.push(objection);
        } else {
            if reasons.is_empty() {
                reasons.push(text!("It is the best that Ploy has.", "É o melhor que o Ploy tem."));
            }
            return Ok((entry, chose(entry).then(Text::join(reasons, " "))));
        }
    }
    // A heavy or slow model that is here is better than none, but one that answers wrongly is not.
    let is_usable = |entry: &&'static Entry| {
        let is_passed_over =
            objection(entry, machine, hardware).is_some() || bad_grade(entry, supply).is_some();
        is_passed_over
            && supply.has(entry)
            && supply.grade(entry).is_none_or(|it| it.calls_tools() || it.needs_questions())
    };
    let others: Vec<_> = models_on(machine, hardware).into_iter().rev().filter(is_usable).collect();
    match others.into_iter().find(|entry| supply.get(entry).is_ok()) {
        Some(entry) => {
            let reason =
                text!("No lighter model is available.", "Não há nenhum modelo mais leve disponível.");
            Ok((entry, chose(entry).then(reason)))
        }
        None => Err(failure.unwrap_or_else(|| Fault(Text::join(reasons, " ")))),
    }
}

fn chose(entry: &Entry) -> Text {
    let name = entry.name;
    text!("Automatic chose {name}.", "O modo Automático escolheu o {name}.")
}

#[cfg(test)]
mod tests {
    use ploy_ports::{STEP_LIMIT, Score};
    use ploy_runtime::fault;

    use super::*;

    /// Each field lists parts of repositories' names.
    #[derive(Default)]
    struct Shop {
        here: &'static str,
        refused: &'static str,
        failed_lately: &'static str,
        wrong: &'static str,
        slow: &'static str,
        got: Vec<&'static str>,
    }

    fn lists(list: &str, entry: &Entry) -> bool {
        list.split_whitespace().any(|part| entry.repository.contains(part))
    }

    impl Supply for Shop {
        fn has(&self, entry: &Entry) -> bool {
            lists(self.here, entry)
        }

        fn failed_lately(&self, entry: &Entry) -> bool {
            lists(self.failed_lately, entry)
        }

        fn grade(&self, entry: &'static Entry) -> Option<Grade> {
            let missed = vec![String::new(); if lists(self.wrong, entry) { 4 } else { 3 }];
            let step = STEP_LIMIT * if lists(self.slow, entry) { 2 } else { 1 };
            let grade = Grade { with_tools: Some(Score { asked: 12, missed, step }), with_questions: None };
            (self.has(entry) || self.got.contains(&entry.repository)).then_some(grade)
        }

        fn get(&mut self, entry: &Entry) -> Result<(), Fault> {
            self.got.push(entry.repository);
            if lists(self.refused, entry) { Err(fault!("HTTP 403.", "HTTP 403.")) } else { Ok(()) }
        }
    }

    #[test]
    fn it_takes_the_best_that_runs_well_and_can_be_had_and_says_why() {
        let with = |gigabytes: u64| Machine { memory_bytes: gigabytes << 30, ..Machine::default() };
        let (large, shop) = (with(32), Shop::default);
        let cores = |cores| Hardware { cores, has_gpu: false };
        let gpu = Hardware { cores: 4, has_gpu: true };
        let hot = Machine { hot: true, ..large };
        for (machine, hardware, mut shop, model, reason) in [
            (large, gpu, shop(), "8B", "the best"),
            (with(16), gpu, shop(), "4B", "the best"),
            (large, cores(12), shop(), "8B", "the best"),
            (large, cores(8), shop(), "4B", "the best"),
            (
                large,
                gpu,
                Shop { wrong: "8B", ..shop() },
                "2B",
                "Saturn failed its examination. With tools: 8 of 12",
            ),
            (large, gpu, Shop { slow: "Qwen Smol", ..shop() }, "SmolLM3", "too slow"),
            (large, gpu, Shop { slow: "2B", here: "2B", refused: "8B Smol", ..shop() }, "2B", "No lighter"),
            (with(12), gpu, shop(), "4B", "the best"),
            (with(8), gpu, shop(), "2B", "Saturn needs more memory"),
            (with(4), gpu, shop(), "SmolLM3", "Veta needs more memory"),
            (with(0), cores(1), shop(), "SmolLM3", "Veta needs more memory"),
            (large, cores(4), shop(), "2B", "fewer than 6"),
            (large, cores(2), shop(), "SmolLM3", "fewer than 4"),
            (hot, gpu, shop(), "2B", "is hot"),
            (Machine { power_saving: true, ..large }, gpu, shop(), "2B", "power saving"),
            (Machine { memory_pressure: true, ..large }, gpu, shop(), "2B", "memory is short"),
            (large, gpu, Shop { refused: "8B", ..shop() }, "2B", "Saturn is not available: HTTP 403."),
            (large, gpu, Shop { refused: "Qwen", ..shop() }, "SmolLM3", "Veta is not available"),
            (large, gpu, Shop { failed_lately: "Qwen", here: "Smol", ..shop() }, "SmolLM3", "pull Saturn"),
            (large, gpu, Shop { failed_lately: "Qwen", ..shop() }, "8B", "the best"),
            (hot, gpu, Shop { refused: "2B Smol", here: "8B", ..shop() }, "8B", "No lighter model"),
        ] {
            let (entry, notice) = choose(&machine, hardware, &mut shop).unwrap();
            assert!(lists(model, entry) && notice.en.contains(reason), "{}: {}", entry.repository, notice.en);
        }
        assert!(choose(&large, gpu, &mut Shop { refused: "/", ..shop() }).is_err());
        let mut only_wrong = Shop { wrong: "2B", here: "2B", refused: "8B Smol", ..shop() };
        assert!(choose(&large, gpu, &mut only_wrong).is_err() && !only_wrong.got.concat().contains("2B"));
    }
}
