//! A checkpoint as llama.cpp keeps it. A vision tower is a file of its own, called `mmproj`.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use candle_core::quantized::GgmlDType;
use candle_core::quantized::gguf_file::{Content, Value};
use candle_core::quantized::tokenizer::TokenizerFromGguf;
use memmap2::Mmap;
use tokenizers::Tokenizer;
use tokenizers::pre_tokenizers::byte_level::ByteLevel;
use tokenizers::pre_tokenizers::digits::Digits;
use tokenizers::pre_tokenizers::sequence::Sequence;

use crate::shape::{Family, Shape, TowerShape};
use crate::{ChatTemplate, Error};

pub struct Gguf {
    file: File,
    content: Content,
}

fn number(value: &Value) -> Option<usize> {
    value.to_u64().ok().or_else(|| value.to_i32().ok()?.try_into().ok())?.try_into().ok()
}

impl Gguf {
    pub fn open(path: &Path) -> Result<Self, Error> {
        let file = File::open(path)?;
        let content = Content::read(&mut BufReader::new(&file)).map_err(|error| {
            // candle has no kind of error for this, only its words.
            match error.to_string().contains("unknown dtype") {
                true => Error::Unsupported("quantization = IQ, TQ or FP4".into()),
                false => Error::Damaged,
            }
        })?;
        let mut gguf = Self { file, content };
        // SmolLM3's own tokenizer takes a word whole if it has it, which llama.cpp's converter doesn't record.
        if gguf.text("general.architecture") == "smollm3" {
            gguf.content.metadata.insert("tokenizer.ggml.ignore_merges".into(), Value::Bool(true));
        }
        Ok(gguf)
    }

    fn text(&self, key: &str) -> &str {
        self.content.metadata.get(key).and_then(|value| value.to_string().ok()).map_or("", String::as_str)
    }

    fn list(&self, key: &str) -> &[Value] {
        self.content.metadata.get(key).and_then(|value| value.to_vec().ok()).map_or(&[], Vec::as_slice)
    }

    fn size(&self, key: &str) -> Result<usize, Error> {
        self.content.metadata.get(key).and_then(number).ok_or(Error::Damaged)
    }

    fn unsupported(&self, key: &str) -> Error {
        Error::Unsupported(format!("{key} = {:?}", self.text(key)))
    }

    pub fn tokenizer(&self) -> Result<Vec<u8>, Error> {
        let splitting = self.text("tokenizer.ggml.pre");
        if self.text("tokenizer.ggml.model") != "gpt2" {
            return Err(self.unsupported("tokenizer.ggml.model"));
        } else if !matches!(splitting, "qwen2" | "smollm" | "smaug-bpe") {
            return Err(self.unsupported("tokenizer.ggml.pre"));
        }
        let mut tokenizer = Tokenizer::from_gguf(&self.content).map_err(|_| Error::Damaged)?;
        // candle knows Qwen's way to split text, but not this one.
        if splitting == "smollm" {
            let steps = vec![Digits::new(true).into(), ByteLevel::new(false, true, true).into()];
            tokenizer.with_pre_tokenizer(Some(Sequence::new(steps)));
        }
        tokenizer.to_string(false).map(String::into_bytes).map_err(|_| Error::Damaged)
    }

    pub fn chat_template(&self) -> ChatTemplate {
        let spelling = |name: &str| {
            let token = self.size(&format!("tokenizer.ggml.{name}_token_id")).ok()?;
            self.list("tokenizer.ggml.tokens").get(token)?.to_string().ok().cloned()
        };
        ChatTemplate {
            source: self.text("tokenizer.chat_template").to_owned(),
            bos_token: spelling("bos").unwrap_or_default(),
            eos_token: spelling("eos").unwrap_or_default(),
        }
    }

    pub fn shape(&self) -> Result<Shape, Error> {
        let architecture = self.text("general.architecture");
        let family = match architecture {
            "llama" => Family::Llama,
            "smollm3" => Family::SmolLm3,
            "qwen3" => Family::Qwen3,
            "qwen3vl" => Family::Qwen3Vl,
            _ => return Err(self.unsupported("general.architecture")),
        };
        let key = |name: &str| format!("{architecture}.{name}");
        let size = |name| self.size(&key(name));
        let real = |name| self.content.metadata.get(&key(name)).and_then(|value| value.to_f32().ok());
        let tensors = &self.content.tensor_infos;
        let is_foreign =
            |name: &&String| [".bias", "rope_freqs", "_exps"].iter().any(|part| name.contains(part));
        if let Some(name) = tensors.keys().filter(is_foreign).min() {
            return Err(Error::Unsupported(name.clone()));
        } else if !matches!(self.text(&key("rope.scaling.type")), "" | "none") {
            return Err(self.unsupported(&key("rope.scaling.type")));
        } else if let Ok(parts @ 2..) = self.size("split.count") {
            return Err(Error::Unsupported(format!("split.count = {parts}")));
        }
        let (width, heads) = (size("embedding_length")?, size("attention.head_count")?);
        let sections = self.list(&key("rope.dimension_sections"));
        Ok(Shape {
            family,
            layers: size("block_count")?,
            width,
            inner_width: size("feed_forward_length")?,
            heads,
            kv_heads: size("attention.head_count_kv").unwrap_or(heads),
            head_width: size("attention.key_length").unwrap_or(width / heads.max(1)),
            vocabulary: self.list("tokenizer.ggml.tokens").len(),
            positions: size("context_length")?,
            norm_epsilon: real("attention.layer_norm_rms_epsilon").ok_or(Error::Damaged)?,
            rope_theta: real("rope.freq_base").unwrap_or(10_000.0),
            picture_pairs: [1, 2].map(|axis| sections.get(axis).and_then(number).unwrap_or(0)),
            // The file doesn't say, and llama.cpp takes the same.
            no_rope_interval: if family == Family::SmolLm3 { 4 } else { 0 },
            tied: !tensors.contains_key("output.weight"),
        })
    }

    pub fn tower_shape(&self) -> Result<TowerShape, Error> {
        if self.text("clip.projector_type") != "qwen3vl_merger" {
            return Err(self.unsupported("clip.projector_type"));
        }
        let size = |name: &str| self.size(&format!("clip.vision.{name}"));
        let patch = size("patch_size")?;
        let (layers, tensors) = (size("block_count")?, &self.content.tensor_infos);
        let is_tapped = |layer: &usize| tensors.contains_key(&format!("v.deepstack.{layer}.norm.weight"));
        Ok(TowerShape {
            layers,
            width: size("embedding_length")?,
            inner_width: size("feed_forward_length")?,
            heads: size("attention.head_count")?,
            patch,
            merge: size("spatial_merge_size")?,
            grid: size("image_size")? / patch.max(1),
            out_width: size("projection_dim")?,
            deepstack: (0..layers.min(tensors.len())).filter(is_tapped).collect(),
        })
    }

    pub fn read<T>(
        &self,
        name: &str,
        take: impl FnOnce(GgmlDType, &[u8]) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let tensor = self.content.tensor_infos.get(name).ok_or(Error::Damaged)?;
        #[allow(unsafe_code)]
        // SAFETY: a checkpoint is only read, and a download replaces its files by renaming.
        let map = unsafe { Mmap::map(&self.file)? };
        let kind = tensor.ggml_dtype;
        let bytes = || {
            let count =
                tensor.shape.dims().iter().try_fold(1usize, |count, &side| count.checked_mul(side))?;
            let start = usize::try_from(self.content.tensor_data_offset.checked_add(tensor.offset)?).ok()?;
            map.get(start..)?.get(..(count / kind.block_size()).checked_mul(kind.type_size())?)
        };
        take(kind, bytes().ok_or(Error::Damaged)?)
    }
}
