//! Qwen3 and Qwen3-VL, which are shown the tools and the screen, and plan for themselves.

mod pointing;
mod template;
#[cfg(test)]
mod tests;

use std::io::Cursor;
use std::ops::{ControlFlow, RangeInclusive};
use std::path::PathBuf;

use ploy_decoder::{
    CallGrammar, Decoder, Error, Picture, Stopped, Token, Tower, Vocabulary, Writing, Written,
};
use ploy_ports::{Progress, Surroundings};
use ploy_runtime::context::{self, Kept};
use ploy_runtime::model::{Prompt, Turn, Utterance};
use ploy_runtime::screen::PictureFrame;
use ploy_runtime::tools::{RawCall, Spec, specs};
use serde_json::{Map, Value};

use self::template::Message;

/// A token is a square of 32 pixels, so the most is a megapixel.
const PICTURE_TOKENS: RangeInclusive<usize> = 64..=1024;
const WORDS: Writing = Writing { max_tokens: 1_500, repeat_penalty: 0.05 };
const MAX_CALL_TOKENS: usize = 4_000;
/// A first guess, which is lowered until the conversation fits.
const BYTES_PER_TOKEN: usize = 4;

pub struct Qwen {
    decoder: Decoder,
    vocabulary: Vocabulary,
    /// Where the standing starts of prompts are kept.
    folder: PathBuf,
    tower_file: Option<PathBuf>,
    /// Loaded for the first picture, and dropped when a task needs no apps.
    tower: Option<Tower>,
    /// The PNG that the decoder was last shown, and how many tokens it takes.
    shown: Option<(Vec<u8>, usize)>,
}

impl Qwen {
    pub fn new(
        decoder: Decoder,
        vocabulary: Vocabulary,
        folder: PathBuf,
        tower_file: Option<PathBuf>,
    ) -> Self {
        Self { decoder, vocabulary, folder, tower_file, tower: None, shown: None }
    }

    pub fn has_vision(&self) -> bool {
        self.tower_file.is_some()
    }

    pub fn reply(&mut self, prompt: &Prompt, around: &Surroundings) -> Result<Utterance, Error> {
        let stopped: Stopped = &|| around.stop.is_cancelled();
        let mut tools = specs(prompt.mode, self.has_vision());
        pointing::describe(&mut tools);
        let frame = prompt.screen.as_ref().and_then(|screen| screen.picture);
        let mut tokens = self.prompt(prompt, &tools, around.picture, frame, stopped)?;
        tracing::debug!(prompt = tokens.len(), "the model replies");

        let mut words = self.words(&tokens, around, stopped)?;
        // A model that would think aloud is given an empty thought, which is how Qwen3 is told not to.
        if self.ends_with(&words, "<think>") {
            tokens.extend(words.tokens.into_iter().chain(template::empty_thought(&self.vocabulary)?));
            words = self.words(&tokens, around, stopped)?;
        }
        let text = words.text.trim().to_owned();
        if tools.is_empty() || !self.ends_with(&words, "<tool_call>") {
            return Ok(Utterance { text, calls: Vec::new(), cut_off: words.cut_off });
        }
        tokens.extend(words.tokens);
        let grammar =
            CallGrammar(tools.into_iter().map(|tool| (tool.name.to_owned(), tool.schema)).collect());
        let call = self.decoder.write_call(&self.vocabulary, &tokens, &grammar, MAX_CALL_TOKENS, stopped)?;
        Ok(Utterance {
            text,
            calls: vec![pointing::in_pixels(raw_call(&call.text), frame)],
            cut_off: call.cut_off,
        })
    }

    fn ends_with(&self, written: &Written, control: &str) -> bool {
        self.vocabulary.control(control).is_some_and(|token| written.tokens.last() == Some(&token))
    }

    fn words(&mut self, prompt: &[Token], around: &Surroundings, stopped: Stopped) -> Result<Written, Error> {
        let mut shown = 0;
        let mut stream = |text: &str| {
            if let Some(more) = text.get(shown..).filter(|more| !more.trim().is_empty()) {
                (around.progress)(Progress::Words(more.to_owned()));
                shown = text.len();
            }
            ControlFlow::Continue(())
        };
        self.decoder.write(&self.vocabulary, prompt, WORDS, &mut stream, stopped)
    }

    /// The prompt's tokens, with its standing start already in the decoder's cache.
    fn prompt(
        &mut self,
        prompt: &Prompt,
        tools: &[Spec],
        png: Option<&[u8]>,
        frame: Option<PictureFrame>,
        stopped: Stopped,
    ) -> Result<Vec<Token>, Error> {
        if !prompt.mode.uses_apps() {
            self.tower = None;
        }
        let picture = png.filter(|_| prompt.mode.uses_apps()).map_or(Ok(0), |png| self.show(png, stopped))?;
        let system = template::system(&self.vocabulary, &prompt.instructions, tools)?;
        let room =
            self.decoder.context().checked_sub(system.len() + WORDS.max_tokens).ok_or(Error::TooLong)?;
        let (mut bytes, mut last_size) = (room * BYTES_PER_TOKEN, usize::MAX);
        let rest = loop {
            let kept = context::fit(prompt, bytes);
            let size = context::size(&kept);
            let rest = template::conversation(&self.vocabulary, &messages(&kept, frame), picture)?;
            if rest.len() <= room {
                break rest;
            } else if size >= last_size {
                return Err(Error::TooLong);
            }
            (bytes, last_size) = (size.min(bytes) * room / rest.len() * 7 / 8, size);
        };
        let file = self.folder.join(format!("{:?}-{:?}.prefix", prompt.mode, prompt.lang).to_lowercase());
        self.decoder.recall(&system, &file, stopped)?;
        Ok([system, rest].concat())
    }

    /// Shows the decoder a picture, and returns how many tokens it takes.
    fn show(&mut self, png: &[u8], stopped: Stopped) -> Result<usize, Error> {
        if let Some((_, tokens)) = self.shown.as_ref().filter(|(shown, _)| shown == png) {
            return Ok(*tokens);
        }
        let (Some(file), Some(picture)) = (&self.tower_file, decode(png)) else { return Ok(0) };
        let tower = self.tower.take().map_or_else(|| Tower::open(file, stopped), Ok)?;
        let sight = self.tower.insert(tower).see(&picture, PICTURE_TOKENS, stopped)?;
        let tokens = sight.tokens();
        self.decoder.show(sight)?;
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

fn messages<'a>(kept: &'a [Kept], frame: Option<PictureFrame>) -> Vec<Message<'a>> {
    let mut messages = Vec::new();
    for Kept { turn, view } in kept {
        match turn {
            Turn::Person(words) => messages.push(Message::Person(words)),
            Turn::Answer(words) => messages.push(Message::Answer(words)),
            Turn::Call(exchange) => {
                // As the model wrote them, they are still in its cache. A broken call would be a bad example.
                let written = pointing::in_thousandths(exchange.raw.clone(), frame).arguments;
                let is_whole = serde_json::from_str::<Map<String, Value>>(&written).is_ok();
                messages.push(Message::Call(
                    &exchange.remark,
                    &exchange.raw.name,
                    if is_whole { written } else { "{}".into() },
                ));
                messages.push(Message::Result(format!("{}\n{view}", exchange.told).trim_end().to_owned()));
            }
        }
    }
    messages
}

/// Takes apart what the grammar allowed, whole or cut off.
fn raw_call(text: &str) -> RawCall {
    let name = text.split('"').nth(3).unwrap_or_default().to_owned();
    let arguments = text.split_once("\"arguments\": ").map_or("{", |(_, rest)| rest.trim_end());
    RawCall { name, arguments: arguments.strip_suffix('}').unwrap_or(arguments).to_owned() }
}
