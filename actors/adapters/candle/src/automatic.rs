//! Automatic: the best model that this computer runs well now, and that can be had.

use ploy_ports::Machine;
use ploy_runtime::text;
use ploy_runtime::text::{Fault, Text};

use crate::table::{Entry, models};

/// Where models come from.
pub trait Supply {
    /// Whether it is on this computer.
    fn has(&self, entry: &'static Entry) -> bool;

    /// Whether its download failed a short while ago.
    fn failed_lately(&self, entry: &'static Entry) -> bool;

    /// Downloads it if need be, and loads it.
    fn get(&mut self, entry: &'static Entry) -> Result<(), Fault>;
}

/// Why a model would not run well now.
fn objection(entry: &Entry, machine: &Machine, cores: usize) -> Option<Text> {
    let (name, needed) = (entry.name, entry.cores);
    let is_heavy = name == "Saturn";
    Some(if entry.cores == 1 {
        return None;
    } else if !entry.fits(machine) {
        text!(
            "{name} needs more memory than this computer has.",
            "O {name} precisa de mais memória do que este computador tem."
        )
    } else if cores < needed {
        text!(
            "{name} is slow with fewer than {needed} processor cores.",
            "O {name} é lento com menos de {needed} núcleos de processador."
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

/// Gets a model, and says why it is that one.
pub fn choose(
    machine: &Machine,
    cores: usize,
    supply: &mut dyn Supply,
) -> Result<(&'static Entry, Text), Fault> {
    let has_one = models(machine).into_iter().any(|entry| supply.has(entry));
    let (mut reasons, mut failure) = (Vec::new(), None);
    for entry in models(machine) {
        let name = entry.name;
        if let Some(objection) = objection(entry, machine, cores) {
            reasons.push(objection);
        } else if has_one && !supply.has(entry) && supply.failed_lately(entry) {
            // With no network, each task would otherwise wait for the hub again.
            reasons.push(text!(
                "{name} could not be downloaded in the last day; `ploy models pull {name}` tries again.",
                "Não foi possível transferir o {name} no último dia; `ploy models pull {name}` tenta de novo."
            ));
        } else if let Err(fault) = supply.get(entry) {
            reasons.push(
                text!("{name} is not available:", "O {name} não está disponível:").then(fault.0.clone()),
            );
            failure = Some(fault);
        } else {
            if reasons.is_empty() {
                reasons.push(text!("It is the best that Ploy has.", "É o melhor que o Ploy tem."));
            }
            return Ok((entry, chose(entry).then(Text::join(reasons, " "))));
        }
    }
    // A heavy model that is here is better than none.
    let mut others =
        models(machine).into_iter().rev().filter(|entry| objection(entry, machine, cores).is_some());
    match others.find(|entry| supply.has(entry) && supply.get(entry).is_ok()) {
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
    use ploy_runtime::fault;

    use super::*;

    /// Each field lists parts of repositories' names.
    #[derive(Default)]
    struct Shop {
        here: &'static str,
        refused: &'static str,
        failed_lately: &'static str,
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

        fn get(&mut self, entry: &Entry) -> Result<(), Fault> {
            if lists(self.refused, entry) { Err(fault!("HTTP 403.", "HTTP 403.")) } else { Ok(()) }
        }
    }

    #[test]
    fn it_takes_the_best_that_runs_well_and_can_be_had_and_says_why() {
        let with = |gigabytes: u64| Machine { memory_bytes: gigabytes << 30, ..Machine::default() };
        let (large, shop) = (with(16), Shop::default);
        let hot = Machine { hot: true, ..large };
        for (machine, cores, mut shop, model, reason) in [
            (large, 8, shop(), "8B", "the best"),
            (with(12), 8, shop(), "4B", "the best"),
            (with(8), 8, shop(), "2B", "Saturn needs more memory"),
            (with(4), 8, shop(), "SmolLM3", "Veta needs more memory"),
            (with(0), 1, shop(), "SmolLM3", "Veta needs more memory"),
            (large, 4, shop(), "2B", "fewer than 8"),
            (large, 2, shop(), "SmolLM3", "fewer than 4"),
            (hot, 8, shop(), "2B", "is hot"),
            (Machine { power_saving: true, ..large }, 8, shop(), "2B", "power saving"),
            (Machine { memory_pressure: true, ..large }, 8, shop(), "2B", "memory is short"),
            (large, 8, Shop { refused: "8B", ..shop() }, "2B", "Saturn is not available: HTTP 403."),
            (large, 8, Shop { refused: "Qwen", ..shop() }, "SmolLM3", "Veta is not available"),
            (large, 8, Shop { failed_lately: "Qwen", here: "Smol", ..shop() }, "SmolLM3", "pull Saturn"),
            (large, 8, Shop { failed_lately: "Qwen", ..shop() }, "8B", "the best"),
            (hot, 8, Shop { refused: "2B Smol", here: "8B", ..shop() }, "8B", "No lighter model"),
        ] {
            let (entry, notice) = choose(&machine, cores, &mut shop).unwrap();
            assert!(lists(model, entry) && notice.en.contains(reason), "{}: {}", entry.repository, notice.en);
        }
        assert!(choose(&large, 8, &mut Shop { refused: "/", ..shop() }).is_err());
    }
}
