//! The standing prompts, which are the files of `prompts/`. Each is read once and kept on disk, so its length costs
//! a task nothing.
//!
//! A file has its instructions, and then examples, with empty lines between them. An example's lines that start
//! with `>` are its message, and the others its reply. A file that comes `after` another only adds examples to it.
//! Those of `prompts/banks/` have only examples, of which a second reading is shown a few.

use std::sync::LazyLock;

use ploy_ports::{Chat, Message};

use crate::examples::{self, Bank, Example};

pub struct FewShot {
    pub name: &'static str,
    instructions: &'static str,
    examples: Vec<Message<'static>>,
}

impl FewShot {
    fn read(name: &'static str, file: &'static str) -> Self {
        let (instructions, rest) = file.split_once("\n\n").unwrap_or((file, ""));
        let turns = |it: Example| [Message::User(it.message.leak()), Message::Assistant(it.reply)];
        Self { name, instructions, examples: examples::read(rest).into_iter().flat_map(turns).collect() }
    }

    pub fn chat(&self) -> Chat<'_> {
        Chat {
            prefix_name: self.name,
            instructions: self.instructions,
            examples: &self.examples,
            ..Chat::default()
        }
    }
}

macro_rules! prompts {
    ($($constant:ident $name:literal $(after $base:literal)?),*) => {
        $(pub static $constant: LazyLock<FewShot> =
            LazyLock::new(|| FewShot::read($name, concat!(
                $(include_str!(concat!("../prompts/", $base, ".txt")), "\n",)?
                include_str!(concat!("../prompts/", $name, ".txt"))
            )));)*

        pub static ALL: &[&LazyLock<FewShot>] = &[$(&$constant),*];
    };
}

prompts! {
    PLACE "place", SPLIT "split", APP "app", DOCUMENT "document", SHEET "sheet", CHECK "check", DICTATION "dictation", COMPOSE "compose", EDIT "edit",
    LINES "lines", ENTRY "entry",
    REMOVAL "removal", FITS "fits", FIRST "first", TRANSLATE "translate", SCOPE "scope", PART "part", CELLS "cells", ROWS "rows", RANGE "range", GUESS "guess", OPTION "option", FORM "form",
    FILES "files", PATH "path", SUM "sum", ANSWER "answer", TABLE "table", QUERY "query", CHAT "chat",
    DISK "disk", DATA "data", FIELDS "fields", FIX "fix", ORDER "order", ITEM "item", ACTION "action", PAGE "page" after "form",
    CRITERIA "criteria", MEASURE "measure", HOLDS "holds", AMOUNTS "amounts", CLAUSES "clauses"
}

macro_rules! banks {
    ($($constant:ident $name:literal),*) => {
        $(pub static $constant: LazyLock<Bank> =
            LazyLock::new(|| Bank::new(examples::read(include_str!(concat!("../prompts/banks/", $name, ".txt")))));)*
    };
}

banks! { MORE_ROWS "rows", MORE_RANGES "range", MORE_TABLES "table" }

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_example_has_a_message_and_a_reply() {
        for prompt in ALL {
            assert!(!prompt.examples.is_empty() && !prompt.instructions.starts_with('>'), "{}", prompt.name);
            for example in &prompt.examples {
                let (Message::User(text) | Message::Assistant(text)) = example else { unreachable!() };
                assert!(
                    !text.is_empty() && !text.lines().any(|line| line.starts_with('>')),
                    "{}: {text}",
                    prompt.name
                );
            }
        }
    }
}
