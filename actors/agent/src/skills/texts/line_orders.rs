//! Carrying out the model's orders for a text's numbered lines.

use crate::matching::copied;
use crate::revision::are_kin;

/// Where new lines go. A model is poor at finding a list's end.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Placing {
    AsSaid,
    AtTheEnd,
    /// After the last of the marked items that it named one of.
    AfterTheList,
    /// As one more item of the text's only list.
    InTheList,
}

/// The model's orders, with what it would add to a line put under that.
pub fn on_new_lines(old: &str, script: &str) -> String {
    let under = |order: &str| {
        let (number, text) = order.strip_prefix("change ")?.split_once(": ")?;
        let line = old
            .lines()
            .filter(|it| !it.trim().is_empty())
            .nth(number.parse::<usize>().ok()?.checked_sub(1)?)?;
        Some(format!(
            "after {number}: {}",
            text.strip_prefix(line.trim())?.trim_start_matches([' ', ',', ';', '-'])
        ))
    };
    script.lines().map(|order| under(order).unwrap_or_else(|| order.to_owned()) + "\n").collect()
}

/// The last line and the mark of a text's marked list, if it has just one.
pub fn only_list(text: &str) -> Option<(usize, &str)> {
    let marked: Vec<_> =
        text.lines().enumerate().filter_map(|(at, line)| Some((at, bullet(line)?))).collect();
    marked.last().copied().filter(|_| marked.windows(2).all(|pair| pair[1] == (pair[0].0 + 1, pair[0].1)))
}

/// An item's mark, with its indent.
fn bullet(line: &str) -> Option<&str> {
    let rest = line.trim_start().strip_prefix(['•', '-', '*', '◦'])?;
    rest.starts_with(' ').then(|| &line[..line.len() - rest.len()])
}

/// The text after lines such as `change 2: …`, `after 3: …` and `delete 1`, and whether any of those did nothing.
pub fn applied(old: &str, script: &str, placing: Placing) -> (String, bool) {
    let lines: Vec<_> = old.lines().collect();
    let filled: Vec<_> = (0..lines.len()).filter(|&at| !lines[at].trim().is_empty()).collect();
    // For each line: those to go before it, itself, and those to go after it.
    let mut slots: Vec<_> =
        lines.iter().map(|line| (Vec::new(), Some((*line).to_owned()), Vec::new())).collect();
    let mut is_idle = false;
    for order in script.lines() {
        let (head, text) = order.split_once(':').map_or((order, ""), |(head, text)| (head, text.trim()));
        let (verb, number) = head.split_once(' ').unwrap_or_default();
        let Some(at) = number.parse().ok().and_then(|it: usize| filled.get(it.checked_sub(1)?).copied())
        else {
            is_idle = true;
            continue;
        };
        // A new sentence may come with a copy of its neighbour.
        let (beside, stops) = (lines[at].trim(), ['.', '!', '?']);
        let before_it = text.strip_suffix(beside).filter(|it| it.trim_end().ends_with(stops));
        let own = before_it
            .or(text.strip_prefix(beside).filter(|_| beside.ends_with(stops)))
            .unwrap_or(text)
            .trim();
        // What is no sentence, among items that are none, is one more of them.
        let item = bullet(lines[at])
            .filter(|_| bullet(own).is_none() && !own.ends_with(stops) && !beside.ends_with(stops));
        let item = item
            .filter(|_| !own.is_empty() && placing == Placing::AsSaid)
            .map(|mark| format!("{mark} {own}"));
        let own = item.as_deref().unwrap_or(own);
        match verb {
            "delete" => slots[at].1 = None,
            "before" | "after" if placing == Placing::InTheList && !own.is_empty() => {
                let (last, mark) = only_list(old).unwrap_or((at, ""));
                slots[last].2.push(format!("{mark} {}", own.trim_start_matches(mark.trim()).trim_start()));
            }
            "before" | "after" if placing == Placing::AtTheEnd && !own.is_empty() => {
                slots[filled[filled.len() - 1]].2.push(own.to_owned());
            }
            "after" if placing == Placing::AfterTheList && !own.is_empty() && bullet(lines[at]).is_some() => {
                let more = lines[at + 1..].iter().take_while(|it| bullet(it) == bullet(lines[at])).count();
                slots[at + more].2.push(own.to_owned());
            }
            // A closing such as "Regards," stays with its name.
            "before"
                if !own.is_empty()
                    && at > 1
                    && Some(&at) == filled.last()
                    && lines[at - 1].ends_with(',') =>
            {
                slots[at - 1].0.push(own.to_owned());
            }
            "before" if !own.is_empty() => slots[at].0.push(own.to_owned()),
            "after" if !own.is_empty() => slots[at].2.push(own.to_owned()),
            "change" if !text.is_empty() => {
                // A model miscounts, and what it wrote tells which line it meant.
                let likeness = |&at: &usize| strsim::normalized_levenshtein(lines[at].trim(), text);
                let likest =
                    filled.iter().copied().max_by(|one, other| likeness(one).total_cmp(&likeness(other)));
                let is_own = are_kin(lines[at], text) || copied(lines[at], text).is_some();
                let at = likest.filter(|&it| !is_own && are_kin(lines[it], text)).unwrap_or(at);
                let indent = &lines[at][..lines[at].len() - lines[at].trim_start().len()];
                match text == lines[at].trim() {
                    true => is_idle = true,
                    false => slots[at].1 = Some(format!("{indent}{text}")),
                }
            }
            _ => is_idle = true,
        }
    }
    let all = slots.into_iter().flat_map(|(before, own, after)| before.into_iter().chain(own).chain(after));
    (all.collect::<Vec<_>>().join("\n"), is_idle)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const TEXT: &str = "Rota\n\n  sound = on\nlights = off\nBye";

    #[test]
    fn each_order_goes_by_the_old_numbers_and_a_miscounted_change_finds_its_line() {
        let script = "delete 1\nchange 1: sound = off\nbefore 4: Thanks. Bye\nafter 4: Ann";
        assert_eq!(
            applied(TEXT, script, Placing::AsSaid),
            ("\n  sound = off\nlights = off\nThanks.\nBye\nAnn".into(), false)
        );
        assert_eq!(applied("a\nb", "after 1: c\nbefore 1: d", Placing::AtTheEnd).0, "a\nb\nc\nd");
        assert_eq!(
            applied("tea", "after 1: tea bags\nbefore 1: green tea", Placing::AsSaid).0,
            "green tea\ntea\ntea bags"
        );
        assert_eq!(applied("- a\n- b\nc", "after 1: - d", Placing::AfterTheList).0, "- a\n- b\n- d\nc");
        assert_eq!(applied("- a\n- b\nc", "after 3: d", Placing::InTheList).0, "- a\n- b\n- d\nc");
        assert_eq!(on_new_lines("a\nb", "change 2: b; c\nchange 1: d"), "after 2: c\nchange 1: d\n");
        for idle in ["none", "change 4: Bye", "after 5: x", "delete 0", "change 2:"] {
            assert_eq!(applied(TEXT, idle, Placing::AsSaid), (TEXT.into(), true), "{idle}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn adding_keeps_every_line_in_its_order(old in "[aé \n]{0,20}", script in "((after|before) [0-4]:[aé ]{0,4}\n){0,4}") {
            let new = applied(&old, &script, Placing::AsSaid).0;
            let mut held = new.split('\n');
            prop_assert!(old.lines().all(|line| held.any(|it| it == line)));
        }
    }
}
