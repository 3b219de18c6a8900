//! Worked examples, and finding those whose requests are most like a person's.

use std::collections::{BTreeSet, HashMap};

use ploy_runtime::words::words;

/// Words that agree this far count as one, which does for stemming in both languages.
const STEM_CHARS: usize = 5;
/// An example that has less in common with a request than this would only cost time.
const LEAST_LIKENESS: f32 = 0.08;

pub struct Example {
    pub message: String,
    pub reply: &'static str,
}

/// The examples of a file, which has empty lines between them. The lines that start with `>` are the message.
pub fn read(file: &'static str) -> Vec<Example> {
    let example = |block: &'static str| {
        let asked: Vec<_> = block.lines().map_while(|line| line.strip_prefix('>')).map(str::trim).collect();
        let reply = block.splitn(asked.len() + 1, '\n').last().unwrap_or_default();
        Example { message: asked.join("\n"), reply }
    };
    file.trim().split("\n\n").filter(|block| !block.is_empty()).map(example).collect()
}

/// Too many examples to show at once. They are compared by the cosine of their requests' words and pairs of words, each
/// of which weighs more the rarer it is.
pub struct Bank {
    pub examples: Vec<Example>,
    /// The examples that have each feature.
    holders: HashMap<String, Vec<usize>>,
    lengths: Vec<f32>,
}

impl Bank {
    pub fn new(examples: Vec<Example>) -> Self {
        let features: Vec<_> = examples.iter().map(|it| features(&it.message)).collect();
        let mut bank = Self { examples, holders: HashMap::new(), lengths: Vec::new() };
        for (index, own) in features.iter().enumerate() {
            own.iter().for_each(|it| bank.holders.entry(it.clone()).or_default().push(index));
        }
        bank.lengths = features.iter().map(|own| bank.length(own)).collect();
        bank
    }

    fn holders(&self, feature: &str) -> &[usize] {
        self.holders.get(feature).map_or(&[], Vec::as_slice)
    }

    /// One that a single example has is mostly its subject matter, so it counts for no more than one that a few have.
    fn weight(&self, feature: &str) -> f32 {
        let rarity = (self.examples.len() as f32 / (self.holders(feature).len() + 3) as f32).ln().max(0.0);
        if feature.contains(' ') { rarity * rarity / 2.0 } else { rarity * rarity }
    }

    fn length(&self, features: &BTreeSet<String>) -> f32 {
        features.iter().map(|it| self.weight(it)).sum::<f32>().sqrt()
    }

    /// Up to `count` of them, the most like the message last. Each is chosen for the words that those before it lack, so
    /// that every part of a request has one.
    pub fn most_like(&self, message: &str, count: usize) -> Vec<&Example> {
        let mut own = features(message);
        own.retain(|it| !self.holders(it).is_empty());
        let (length, mut chosen) = (self.length(&own), Vec::new());
        for _ in 0..count {
            let mut shared = vec![0.0; self.examples.len()];
            for feature in &own {
                let holders = self.holders(feature);
                let covered = holders.iter().filter(|it| chosen.contains(*it)).count();
                let weight = self.weight(feature) / (1 + covered) as f32;
                holders.iter().for_each(|&it| shared[it] += weight);
            }
            let likeness = |it: usize| shared[it] / (length * self.lengths[it]);
            let others =
                (0..shared.len()).filter(|it| !chosen.contains(it) && likeness(*it) >= LEAST_LIKENESS);
            chosen.extend(others.max_by(|&one, &other| likeness(one).total_cmp(&likeness(other))));
        }
        chosen.into_iter().rev().map(|it| &self.examples[it]).collect()
    }
}

/// Those of the request alone, which ends a message. What a window shows has no say in the choice.
fn features(message: &str) -> BTreeSet<String> {
    let last = message.lines().last().unwrap_or_default();
    let request = ["Request: ", "Question: "].iter().find_map(|it| last.strip_prefix(it)).unwrap_or(last);
    let stem = |word: String| match word.starts_with(char::is_numeric) {
        true => "0".to_owned(),
        false => word.chars().take(STEM_CHARS).collect(),
    };
    let stems: Vec<String> = words(request).into_iter().map(stem).collect();
    let pairs = stems.windows(2).map(|pair| pair.join(" "));
    let signs = ["?", "%"].into_iter().filter(|it| request.contains(it));
    let follows = message.lines().any(|it| it.starts_with("Earlier: ")).then_some("Earlier");
    pairs.chain(signs.chain(follows).map(String::from)).chain(stems.iter().cloned()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILE: &str = "> Request: double the rent\nA\n\n> Request: delete the rent\nB\n\n> Request: sort by age\nC\n\n\
    > Request: round it\nD\n\n> Request: halve it\nE\n\n> Request: sum it\nF\n\n> Request: hide it\nG";

    fn replies(message: &str) -> Vec<&'static str> {
        Bank::new(read(FILE)).most_like(message, 2).iter().map(|it| it.reply).collect()
    }

    #[test]
    fn the_likest_comes_last_and_each_part_of_a_request_gets_one() {
        assert_eq!(replies("Request: Double the rent"), ["B", "A"]);
        assert_eq!(replies("Request: double the rent, and sort by age"), ["A", "C"]);
        assert!(replies("Request: nothing alike").is_empty());
    }

    #[test]
    fn what_a_window_shows_chooses_no_example() {
        assert_eq!(replies("Request: delete the rent\nRequest: sort by age"), ["C"]);
    }
}
