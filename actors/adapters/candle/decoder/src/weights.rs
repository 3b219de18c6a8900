//! The prepared file: a checkpoint's configuration, tokenizer and quantized tensors, ready to be mapped.
//!
//! It holds [`MAGIC`], the lengths and texts of the two JSON files, padding to a cache line, and then
//! the tensors in the order of [`Layout::new`].

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use candle_core::safetensors::MmapedSafetensors;
use candle_core::{DType, Device, Tensor};
use rayon::prelude::*;

use crate::matrix::{self, Matrix, PANEL};
use crate::sealed::{Sealed, Sealer};
use crate::shape::Shape;
use crate::{Error, Stopped, Vocabulary};

const MAGIC: &[u8; 8] = b"PLOYQ8v1";
const CACHE_LINE: usize = 64;

/// Where one tensor is in the file. One with a single row is a norm's gains, kept as `f32`.
#[derive(Clone)]
pub struct Slot {
    name: String,
    rows: usize,
    columns: usize,
    bytes: Range<usize>,
}

pub struct Layer {
    pub attention_norm: Slot,
    pub query: Slot,
    pub key: Slot,
    pub value: Slot,
    pub output: Slot,
    pub feed_norm: Slot,
    pub gate: Slot,
    pub up: Slot,
    pub down: Slot,
}

pub struct Layout {
    pub embedding: Slot,
    pub layers: Vec<Layer>,
    pub final_norm: Slot,
    pub head: Slot,
    in_order: Vec<Slot>,
    end: usize,
}

impl Layout {
    fn new(shape: &Shape, start: usize) -> Self {
        let (mut in_order, mut end) = (Vec::new(), start);
        let mut slot = |name: &str, rows, columns| {
            let size =
                if rows == 1 { columns * size_of::<f32>() } else { matrix::packed_size(rows, columns) };
            let slot = Slot { name: format!("{name}.weight"), rows, columns, bytes: end..end + size };
            end += size;
            in_order.push(slot.clone());
            slot
        };
        let Shape { width, inner_width, vocabulary, .. } = *shape;
        let embedding = slot("model.embed_tokens", vocabulary, width);
        let layers = (0..shape.layers)
            .map(|layer| {
                let mut part =
                    |name, rows, columns| slot(&format!("model.layers.{layer}.{name}"), rows, columns);
                Layer {
                    attention_norm: part("input_layernorm", 1, width),
                    query: part("self_attn.q_proj", width, width),
                    key: part("self_attn.k_proj", shape.kv_width(), width),
                    value: part("self_attn.v_proj", shape.kv_width(), width),
                    output: part("self_attn.o_proj", width, width),
                    feed_norm: part("post_attention_layernorm", 1, width),
                    gate: part("mlp.gate_proj", inner_width, width),
                    up: part("mlp.up_proj", inner_width, width),
                    down: part("mlp.down_proj", width, inner_width),
                }
            })
            .collect();
        let final_norm = slot("model.norm", 1, width);
        let head = if shape.tied { embedding.clone() } else { slot("lm_head", vocabulary, width) };
        Self { embedding, layers, final_norm, head, in_order, end }
    }
}

/// Quantizes the checkpoint in `folder` (`config.json`, `tokenizer.json` and `*.safetensors`) into the
/// file `destination`, which only one process may write at a time. `progress` gets bytes done and in all.
pub fn prepare(
    folder: &Path,
    destination: &Path,
    progress: &dyn Fn(u64, u64),
    stopped: Stopped,
) -> Result<(), Error> {
    let config = fs::read(folder.join("config.json"))?;
    let shape = Shape::parse(&config)?;
    let tokenizer = fs::read(folder.join("tokenizer.json"))?;
    Vocabulary::parse(&tokenizer, shape.vocabulary)?;
    let mut shards: Vec<PathBuf> = fs::read_dir(folder)?.flatten().map(|entry| entry.path()).collect();
    shards.retain(|path| path.extension().is_some_and(|extension| extension == "safetensors"));

    let mut header = MAGIC.to_vec();
    for text in [config, tokenizer] {
        header.extend((text.len() as u64).to_le_bytes());
        header.extend(text);
    }
    header.resize(header.len().next_multiple_of(CACHE_LINE), 0);
    let layout = Layout::new(&shape, header.len());
    let mut file = Sealer::create(destination)?;
    file.write(&header)?;
    for slot in &layout.in_order {
        if stopped() {
            return Err(Error::Stopped);
        }
        file.write(&convert(&shards, slot).ok_or(Error::Damaged)?)?;
        progress(slot.bytes.end as u64, layout.end as u64);
    }
    file.finish()
}

/// A tensor as the prepared file holds it. The shards are mapped anew for each one, and read a few rows
/// at a time, so that memory stays small.
fn convert(shards: &[PathBuf], slot: &Slot) -> Option<Vec<u8>> {
    #[allow(unsafe_code)]
    // SAFETY: a checkpoint is only read, and a download replaces its files by renaming.
    let checkpoint = unsafe { MmapedSafetensors::multi(shards).ok()? };
    let tensor = checkpoint.get(&slot.name).ok()?;
    let kind = DType::try_from(tensor.dtype()).ok().filter(DType::is_float)?;
    if tensor.data().len() != slot.rows * slot.columns * kind.size_in_bytes() {
        return None;
    }
    let read = |bytes: &[u8]| {
        let values =
            Tensor::from_raw_buffer(bytes, kind, &[bytes.len() / kind.size_in_bytes()], &Device::Cpu);
        let values: Vec<f32> = values.ok()?.to_dtype(DType::F32).ok()?.to_vec1().ok()?;
        values.iter().fold(true, |finite, value| finite & value.is_finite()).then_some(values)
    };
    if slot.rows == 1 {
        return Some(read(tensor.data())?.iter().flat_map(|gain| gain.to_le_bytes()).collect());
    }
    let panels = tensor.data().par_chunks(PANEL * slot.columns * kind.size_in_bytes());
    let packed: Option<Vec<_>> = panels.map(|rows| Some(matrix::pack(&read(rows)?, slot.columns))).collect();
    Some(packed?.concat())
}

pub struct Weights {
    file: Sealed,
    tokenizer: Range<usize>,
    pub shape: Shape,
    pub layout: Layout,
}

impl Weights {
    pub fn open(path: &Path, stopped: Stopped) -> Result<Self, Error> {
        let file = Sealed::open(path, stopped)?;
        let bytes = file.contents();
        let text_at = |at: usize| {
            let (length, rest) = bytes.get(at..)?.split_first_chunk()?;
            let length = usize::try_from(u64::from_le_bytes(*length)).ok().filter(|&n| n <= rest.len())?;
            let start = bytes.len() - rest.len();
            Some(start..start + length)
        };
        let config = text_at(MAGIC.len()).filter(|_| bytes.starts_with(MAGIC)).ok_or(Error::Damaged)?;
        let tokenizer = text_at(config.end).ok_or(Error::Damaged)?;
        let shape = Shape::parse(&bytes[config])?;
        let layout = Layout::new(&shape, tokenizer.end.next_multiple_of(CACHE_LINE));
        if layout.end != bytes.len() {
            return Err(Error::Damaged);
        }
        Ok(Self { file, tokenizer, shape, layout })
    }

    pub fn checksum(&self) -> u32 {
        self.file.checksum
    }

    pub fn tokenizer(&self) -> &[u8] {
        &self.file.contents()[self.tokenizer.clone()]
    }

    pub fn matrix(&self, slot: &Slot) -> Matrix<'_> {
        Matrix::new(&self.file.contents()[slot.bytes.clone()], slot.columns)
    }

    pub fn gains(&self, slot: &Slot) -> Vec<f32> {
        let (gains, _) = self.file.contents()[slot.bytes.clone()].as_chunks();
        gains.iter().copied().map(f32::from_le_bytes).collect()
    }
}
