//! What may follow `<tool_call>`: a known tool's name and arguments that fit its schema, spaced as in
//! the model's training.

use serde_json::Value;

/// Tools' names, each with the JSON schema of its arguments. An argument is a string, a string out of
/// an `enum`, a list of strings, an integer, a number or a boolean.
pub struct CallGrammar(pub Vec<(String, Value)>);

/// Why a text is not a whole call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mismatch {
    /// It is the start of one.
    Incomplete,
    /// No call starts like it.
    Invalid,
}

/// The longest run of digits, which keeps a number within 32 bits.
const MAX_DIGITS: usize = 9;

impl CallGrammar {
    pub(crate) fn check(&self, text: &[u8]) -> Result<(), Mismatch> {
        let mut rest = Rest(text);
        rest.expect("\n{\"name\": ")?;
        let (_, schema) = &self.0[rest.name(self.0.iter().map(|(name, _)| name.as_str()))?];
        rest.expect(", \"arguments\": {")?;
        rest.arguments(schema)?;
        rest.expect("}}")?;
        // One token may hold the braces and the line's end.
        if matches!(rest.0, b"" | b"\n") { Ok(()) } else { Err(Mismatch::Invalid) }
    }

    pub(crate) fn allows(&self, text: &[u8], more: &[u8]) -> bool {
        self.check(&[text, more].concat()) != Err(Mismatch::Invalid)
    }

    /// What every call that starts with `text` goes on with.
    pub(crate) fn forced(&self, text: &[u8]) -> String {
        let mut longer = text.to_vec();
        loop {
            let mut allowed = (b' '..=b'~').chain([b'\n']).filter(|&byte| self.allows(&longer, &[byte]));
            let (Some(only), None) = (allowed.next(), allowed.next()) else { break };
            longer.push(only);
        }
        String::from_utf8_lossy(&longer[text.len()..]).into_owned()
    }
}

/// The text that is still to be read.
#[derive(Clone, Copy)]
struct Rest<'a>(&'a [u8]);

impl Rest<'_> {
    fn peek(self) -> Result<u8, Mismatch> {
        self.0.first().copied().ok_or(Mismatch::Incomplete)
    }

    fn byte(&mut self, fits: impl Fn(u8) -> bool) -> Result<u8, Mismatch> {
        let byte = Some(self.peek()?).filter(|&byte| fits(byte)).ok_or(Mismatch::Invalid)?;
        self.0 = &self.0[1..];
        Ok(byte)
    }

    fn expect(&mut self, word: &str) -> Result<(), Mismatch> {
        word.bytes().try_for_each(|wanted| self.byte(|byte| byte == wanted).map(drop))
    }

    /// Which of `names` comes next, in quotes.
    fn name<'n>(&mut self, names: impl Iterator<Item = &'n str>) -> Result<usize, Mismatch> {
        let mut mismatch = Mismatch::Invalid;
        for (index, name) in names.enumerate() {
            let mut rest = *self;
            match ["\"", name, "\""].into_iter().try_for_each(|part| rest.expect(part)) {
                Ok(()) => {
                    *self = rest;
                    return Ok(index);
                }
                Err(Mismatch::Incomplete) => mismatch = Mismatch::Incomplete,
                Err(Mismatch::Invalid) => {}
            }
        }
        Err(mismatch)
    }

    /// Each at most once, in any order, and every required one.
    fn arguments(&mut self, schema: &Value) -> Result<(), Mismatch> {
        let mut left: Vec<(&String, &Value)> =
            schema["properties"].as_object().into_iter().flatten().collect();
        let required = schema["required"].as_array().map_or(&[][..], Vec::as_slice);
        let mut separator = "";
        while left.iter().any(|(name, _)| required.iter().any(|it| it == *name))
            || (!left.is_empty() && self.peek()? != b'}')
        {
            self.expect(std::mem::replace(&mut separator, ", "))?;
            let (_, schema) = left.remove(self.name(left.iter().map(|(name, _)| name.as_str()))?);
            self.expect(": ")?;
            self.value(schema)?;
        }
        Ok(())
    }

    fn value(&mut self, schema: &Value) -> Result<(), Mismatch> {
        if let Some(words) = schema["enum"].as_array() {
            return self.name(words.iter().filter_map(Value::as_str)).map(drop);
        }
        match schema["type"].as_str().unwrap_or_default() {
            "boolean" => self.expect(if self.peek()? == b't' { "true" } else { "false" }),
            "integer" => self.whole_number(),
            "number" => {
                self.whole_number()?;
                if self.peek()? == b'.' { self.expect(".").and_then(|()| self.digits()) } else { Ok(()) }
            }
            "array" => {
                self.expect("[")?;
                let mut separator = "";
                while self.peek()? != b']' {
                    self.expect(std::mem::replace(&mut separator, ", "))?;
                    self.string()?;
                }
                self.expect("]")
            }
            _ => self.string(),
        }
    }

    fn whole_number(&mut self) -> Result<(), Mismatch> {
        if self.peek()? == b'0' { self.expect("0") } else { self.digits() }
    }

    fn digits(&mut self) -> Result<(), Mismatch> {
        self.byte(|byte| byte.is_ascii_digit())?;
        self.0 =
            &self.0[self.0.iter().take(MAX_DIGITS - 1).take_while(|byte| byte.is_ascii_digit()).count()..];
        Ok(())
    }

    fn string(&mut self) -> Result<(), Mismatch> {
        self.expect("\"")?;
        loop {
            match self.byte(|byte| byte >= b' ')? {
                b'"' => return Ok(()),
                // The model writes other characters as they are, so it needs no `\u`.
                b'\\' => drop(self.byte(|byte| br#""\/nrt"#.contains(&byte))?),
                _ => {}
            }
        }
    }
}

#[cfg(test)]
pub mod tests {
    use serde_json::json;

    use super::*;

    pub fn sample() -> CallGrammar {
        let [integer, number, text, flag, list] =
            ["integer", "number", "string", "boolean", "array"].map(|kind| json!({ "type": kind }));
        let side = json!({ "type": "string", "enum": ["left", "right"] });
        let click = json!({ "properties": { "n": integer, "side": side, "twice": flag }, "required": ["n"] });
        let other = json!({ "properties": { "text": text, "path": list, "wait": number } });
        CallGrammar(vec![("click".into(), click), ("click_at".into(), other), ("back".into(), json!({}))])
    }

    fn call(name: &str, arguments: &str) -> Vec<u8> {
        format!("\n{{\"name\": \"{name}\", \"arguments\": {{{arguments}}}}}").into_bytes()
    }

    #[test]
    fn every_start_of_a_good_call_is_allowed_and_no_bad_call_is() {
        for text in [
            call("click", r#""n": 0"#),
            call("click", r#""twice": false, "n": 120, "side": "left""#),
            call("click_at", r#""text": "olá \"}}\n🙂", "path": ["a", "b"], "wait": 0.25"#),
            call("click_at", ""),
            call("back", ""),
        ] {
            assert_eq!(sample().check(&text), Ok(()));
            assert!((0..text.len()).all(|end| sample().check(&text[..end]) == Err(Mismatch::Incomplete)));
        }
        for (name, arguments) in [
            ("clack", ""),
            ("click", ""),
            ("click", r#""n": "3""#),
            ("click", r#""n": 03"#),
            ("click", r#""n": 1.5"#),
            ("click", r#""n": 12345678901"#),
            ("click", r#""n": 1, "n": 2"#),
            ("click", r#""n": 1, "#),
            ("click", r#""n": 1, "side": "up""#),
            ("click_at", "\"text\": \"a\nb\""),
            ("click_at", r#""text": "\x""#),
            ("click_at", r#""path": ["a", ]"#),
            ("back", r#""n": 1"#),
        ] {
            assert_eq!(sample().check(&call(name, arguments)), Err(Mismatch::Invalid), "{name} {arguments}");
        }
    }

    #[test]
    fn any_walk_through_it_ends_in_json() {
        let grammar = sample();
        for seed in 0..60 {
            let (mut text, mut dice) = (Vec::new(), crate::tests::noise(seed, 5000).into_iter());
            while grammar.check(&text).is_err() {
                let next: Vec<u8> = (0..128).filter(|&byte| grammar.allows(&text, &[byte])).collect();
                text.push(next[(dice.next().unwrap().abs() * 1e6) as usize % next.len()]);
            }
            assert!(serde_json::from_slice::<Value>(&text).unwrap()["arguments"].is_object());
        }
    }

    #[test]
    fn it_knows_what_must_come_next() {
        assert_eq!(sample().forced(b""), "\n{\"name\": \"");
        assert_eq!(sample().forced(b"\n{\"name\": \"b"), "ack\", \"arguments\": {}}\n");
    }
}
