//! A loaded model, spoken to in chat messages.

mod escape;
mod jinja;
mod template;
#[cfg(test)]
mod tests;

use std::io::Cursor;
use std::ops::{ControlFlow, RangeInclusive};
use std::path::PathBuf;

use ploy_decoder::{
    CallGrammar, Decoder, Error, Picture, Stopped, Token, Tower, Vocabulary, Writing, Written,
};
use ploy_ports::{Abilities, Chat, Chosen, Completed, Sampling};
use ploy_runtime::tools::RawCall;

pub use self::template::Template;
use crate::grades;
use crate::hardware::Hardware;
use crate::source::Source;

/// A token is a square of 32 pixels, so the most is a megapixel.
const PICTURE_TOKENS: RangeInclusive<usize> = 64..=1024;
const MAX_CALL_TOKENS: usize = 4_000;
/// A smaller model that is shown the tools talks and doesn't act, so the agent leads it. SmolLM3 has 3.1 billion.
const PARAMETERS_FOR_TOOLS: usize = 3_500_000_000;

pub struct ChatModel {
    decoder: Decoder,
    vocabulary: Vocabulary,
    template: Template,
    pub abilities: Abilities,
    /// Where the standing prefixes are cached.
    folder: PathBuf,
    tower_file: Option<PathBuf>,
    /// Loaded for a picture, and dropped by a chat that has none.
    tower: Option<Tower>,
    /// The PNG that the decoder was last shown, and how many tokens it takes.
    shown: Option<(Vec<u8>, usize)>,
}

impl ChatModel {
    pub fn load(source: &Source, stopped: Stopped) -> Result<Self, Error> {
        let (decoder, vocabulary) = ploy_decoder::open(&source.weights(), source.context_tokens(), stopped)?;
        let tower = Some(source.tower()).filter(|tower| tower.exists());
        let mut model = Self::new(decoder, vocabulary, source.folder(), tower)?;
        if let Source::Own(entry) = source {
            model.abilities.calls_tools = entry.calls_tools;
        }
        let is_led =
            !model.abilities.calls_tools || grades::read(source).is_some_and(|it| it.needs_questions());
        // On a GPU no prefix is cached on disk, and a model that the agent leads is asked with many.
        let on_gpu = !is_led && Hardware::here().has_gpu && model.decoder.use_gpu(stopped)?;
        tracing::debug!(on_gpu, "the model is loaded");
        Ok(model)
    }

    fn new(
        decoder: Decoder,
        vocabulary: Vocabulary,
        folder: PathBuf,
        tower_file: Option<PathBuf>,
    ) -> Result<Self, Error> {
        let template = Template::new(&vocabulary)?;
        let abilities = Abilities {
            context_tokens: decoder.context(),
            // Only with the tools can a model use what it sees.
            calls_tools: (decoder.parameters() >= PARAMETERS_FOR_TOOLS || tower_file.is_some())
                && template.takes_tools(&vocabulary),
            vision: tower_file.is_some(),
            on_gpu: false,
        };
        Ok(Self { decoder, vocabulary, template, abilities, folder, tower_file, tower: None, shown: None })
    }

    pub fn is_on_gpu(&self) -> bool {
        self.decoder.is_on_gpu()
    }

    /// The tokens of the standing prefix, and those of the rest.
    pub fn tokens(&mut self, chat: &Chat, stopped: Stopped) -> Result<[Vec<Token>; 2], Error> {
        let picture = self.show(chat.picture, stopped)?;
        self.template.tokens(&self.vocabulary, chat, picture)
    }

    /// The chat's tokens, with its prefix already in the decoder's cache, if `room` more would fit.
    fn prompt(&mut self, chat: &Chat, room: usize, stopped: Stopped) -> Result<Vec<Token>, Error> {
        let [prefix, rest] = self.tokens(chat, stopped)?;
        if prefix.len() + rest.len() + room > self.decoder.context() {
            return Err(Error::TooLong);
        }
        tracing::debug!(chat.prefix_name, prompt = prefix.len() + rest.len(), "the model is asked");
        self.decoder.recall(&prefix, &self.folder.join(format!("{}.prefix", chat.prefix_name)), stopped)?;
        Ok([prefix, rest].concat())
    }

    pub fn complete(
        &mut self,
        chat: &Chat,
        Sampling { max_tokens, repeat_penalty }: Sampling,
        watch: &mut dyn FnMut(&str) -> ControlFlow<()>,
        stopped: Stopped,
    ) -> Result<Completed, Error> {
        let mut tokens = self.prompt(chat, max_tokens, stopped)?;
        let writing = Writing { max_tokens, repeat_penalty, may_sample: repeat_penalty > 0.0 };
        let vocabulary = &self.vocabulary;
        let ends_with = |written: &Written, control| {
            vocabulary.control(control).is_some_and(|token| written.tokens.last() == Some(&token))
        };
        let mut words = self.decoder.write(vocabulary, &tokens, writing, watch, stopped)?;
        // A model that thinks aloud all the same is given an empty thought, which is how Qwen3 is told not to.
        if ends_with(&words, "<think>") {
            tokens.extend(words.tokens.into_iter().chain(self.template.empty_thought(vocabulary)?));
            words = self.decoder.write(vocabulary, &tokens, writing, watch, stopped)?;
        }
        if chat.tools.is_empty() || !ends_with(&words, "<tool_call>") {
            return Ok(Completed { text: words.text, call: None, cut_off: words.cut_off });
        }
        tokens.extend(words.tokens);
        let grammar =
            CallGrammar(chat.tools.iter().map(|tool| (tool.name.to_owned(), tool.schema.clone())).collect());
        let call = self.decoder.write_call(
            vocabulary,
            &tokens,
            &grammar,
            Writing { max_tokens: MAX_CALL_TOKENS, ..writing },
            stopped,
        )?;
        Ok(Completed { text: words.text, call: Some(raw_call(&call.text)), cut_off: call.cut_off })
    }

    pub fn choose(&mut self, chat: &Chat, replies: &[&str], stopped: Stopped) -> Result<Chosen, Error> {
        let options =
            replies.iter().map(|reply| self.whole_reply(reply)).collect::<Result<Vec<_>, Error>>()?;
        let longest = options.iter().map(Vec::len).max().unwrap_or(0);
        let prompt = self.prompt(chat, longest, stopped)?;
        let (index, probability) = self.decoder.choose(&prompt, &options, stopped)?;
        Ok(Chosen { index, probability })
    }

    fn whole_reply(&self, text: &str) -> Result<Vec<Token>, Error> {
        Ok([self.vocabulary.encode(text)?, vec![self.template.end_of_turn]].concat())
    }

    /// Shows the decoder a picture, and returns how many tokens it takes.
    fn show(&mut self, png: Option<&[u8]>, stopped: Stopped) -> Result<usize, Error> {
        let (Some(png), Some(file)) = (png, &self.tower_file) else {
            self.tower = None;
            return Ok(0);
        };
        if let Some((_, tokens)) = self.shown.as_ref().filter(|(shown, _)| shown == png) {
            return Ok(*tokens);
        }
        let Some(picture) = decode(png) else { return Ok(0) };
        let tower = self.tower.take().map_or_else(|| Tower::open(file, stopped), Ok)?;
        let embedding = self.tower.insert(tower).see(&picture, PICTURE_TOKENS, stopped)?;
        let tokens = embedding.tokens();
        self.decoder.show(embedding)?;
        self.shown = Some((png.to_vec(), tokens));
        Ok(tokens)
    }
}

/// Ploy's pictures have three bytes to a pixel.
fn decode(png: &[u8]) -> Option<Picture> {
    let mut reader = png::Decoder::new(Cursor::new(png)).read_info().ok()?;
    let mut rgb = vec![0; reader.output_buffer_size()?];
    let frame = reader.next_frame(&mut rgb).ok()?;
    let (width, height) = (frame.width as usize, frame.height as usize);
    (rgb.len() == width * height * 3).then_some(Picture { width, height, rgb })
}

/// Takes apart what the grammar allowed, whole or cut off.
fn raw_call(text: &str) -> RawCall {
    let name = text.split('"').nth(3).unwrap_or_default().to_owned();
    let arguments = text.split_once("\"arguments\": ").map_or("{", |(_, rest)| rest.trim_end());
    RawCall { name, arguments: arguments.strip_suffix('}').unwrap_or(arguments).to_owned() }
}
