//! Jinja as `transformers` sets it up for chat templates.

use std::io;

use minijinja::value::Kwargs;
use minijinja::{Environment, ErrorKind, Value};
use ploy_decoder::{ChatTemplate, Error};
use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

const NAME: &str = "chat_template";
const MAX_SOURCE_BYTES: usize = 256 << 10;
/// A template is a stranger's program. A message takes about a hundred steps.
const MAX_STEPS: u64 = 2_000_000;

pub struct Jinja(Environment<'static>);

fn unsupported(error: minijinja::Error) -> Error {
    Error::Unsupported(error.to_string())
}

fn failure(message: String) -> minijinja::Error {
    minijinja::Error::new(ErrorKind::InvalidOperation, message)
}

impl Jinja {
    pub fn new(template: &ChatTemplate) -> Result<Self, Error> {
        if template.source.len() > MAX_SOURCE_BYTES {
            return Err(Error::Unsupported(format!("{NAME} > {MAX_SOURCE_BYTES} B")));
        }
        let mut jinja = Environment::new();
        jinja.set_trim_blocks(true);
        jinja.set_lstrip_blocks(true);
        jinja.set_fuel(Some(MAX_STEPS));
        jinja.set_unknown_method_callback(minijinja_contrib::pycompat::unknown_method_callback);
        jinja.add_filter("tojson", |value: Value, _: Kwargs| {
            spaced(&value).map_err(|error| failure(error.to_string()))
        });
        jinja.add_function("raise_exception", |message: String| Err::<Value, _>(failure(message)));
        // A date would make each day's standing prefix a new one.
        jinja.add_function("strftime_now", |_: String| "");
        jinja.add_global("bos_token", template.bos_token.as_str());
        jinja.add_global("eos_token", template.eos_token.as_str());
        jinja.add_global("enable_thinking", false);
        // This block only marks the model's own words, for training.
        let mut source = template.source.clone();
        for end in ["%}", "-%}"] {
            source = source.replace(&format!(" generation {end}"), &format!(" if true {end}"));
            source = source.replace(&format!(" endgeneration {end}"), &format!(" endif {end}"));
        }
        jinja.add_template_owned(NAME, source).map_err(unsupported)?;
        Ok(Self(jinja))
    }

    pub fn render(&self, variables: Value) -> Result<String, Error> {
        self.0.get_template(NAME).and_then(|template| template.render(variables)).map_err(unsupported)
    }
}

/// JSON with a space after each comma and colon, as Python writes it.
pub fn spaced(value: &impl Serialize) -> serde_json::Result<String> {
    struct Spaced;
    impl Formatter for Spaced {
        fn begin_array_value<W: ?Sized + io::Write>(
            &mut self,
            writer: &mut W,
            first: bool,
        ) -> io::Result<()> {
            writer.write_all(if first { b"" } else { b", " })
        }

        fn begin_object_key<W: ?Sized + io::Write>(&mut self, writer: &mut W, first: bool) -> io::Result<()> {
            self.begin_array_value(writer, first)
        }

        fn begin_object_value<W: ?Sized + io::Write>(&mut self, writer: &mut W) -> io::Result<()> {
            writer.write_all(b": ")
        }
    }
    let mut json = Vec::new();
    value.serialize(&mut Serializer::with_formatter(&mut json, Spaced))?;
    Ok(String::from_utf8_lossy(&json).into_owned())
}
