//! The language model's layers in candle's operations, which run on Metal and CUDA.

use std::borrow::Cow;

use candle_core::quantized::{QMatMul, QStorage, QTensor};
use candle_core::{DType, Device, Module, Result, Tensor, bail};
use candle_nn::ops::{rms_norm, softmax_last_dim};
use candle_nn::rotary_emb::rope;

use crate::Stopped;
use crate::prepared::{Slot, Span};
use crate::shape::Shape;
use crate::weights::Weights;

/// Positions that the keys and values grow by.
const GROWTH: usize = 1024;

/// Tokens on their way through the layers.
pub struct Chunk {
    /// How many come before them.
    pub start: usize,
    pub vectors: Vec<f32>,
    pub turns: Vec<Vec<f32>>,
    /// What to add to the vectors after each of the first layers.
    pub deepstack: Vec<Vec<f32>>,
}

/// The GPU that this build and this system can use, if any.
pub fn device() -> Option<Device> {
    // Before this version, candle's Metal device calls what the system lacks.
    #[cfg(target_os = "macos")]
    if objc2::available!(macos = 15.0) && cfg!(target_arch = "aarch64") {
        return Device::new_metal(0).ok();
    }
    // Without the `cuda` feature, this is an error.
    Device::new_cuda(0).ok()
}

/// Whether a GPU can be opened.
pub fn has_gpu() -> bool {
    // candle panics on some systems that have no device for it.
    std::panic::catch_unwind(|| pooled(|| device().is_some())).unwrap_or(false)
}

/// Metal hands its objects to the thread's autorelease pool, and on a thread with none they are never freed.
pub fn pooled<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_os = "macos")]
    return objc2::rc::autoreleasepool(|_| work());
    #[cfg(not(target_os = "macos"))]
    work()
}

pub struct Gpu {
    device: Device,
    shape: Shape,
    layers: Vec<Layer>,
    final_norm: Tensor,
    head: QMatMul,
}

struct Layer {
    attention_norm: Tensor,
    query_key_value: [QMatMul; 3],
    head_norms: Option<[Tensor; 2]>,
    output: QMatMul,
    feed_norm: Tensor,
    gate: QMatMul,
    up: QMatMul,
    down: QMatMul,
    /// By head, position and dimension.
    keys: Tensor,
    values: Tensor,
}

impl Gpu {
    /// Copies the weights to the device.
    pub fn load(weights: &Weights, device: Device, stopped: Stopped) -> Result<Self> {
        let (layout, shape) = (&weights.layout, weights.layout.shape);
        let gains = |span: &Span| Tensor::new(weights.floats(span), &device);
        let matrix = |slot: &Slot| {
            if stopped() {
                bail!("stopped");
            }
            let matrix = weights.matrix(slot);
            let storage =
                QStorage::from_data(Cow::Borrowed(&matrix.blocks()), &device, matrix.format.kind())?;
            QMatMul::from_qtensor(QTensor::new(storage, (matrix.rows, matrix.columns))?)
        };
        let empty = || Tensor::zeros((shape.kv_heads, GROWTH, shape.head_width), DType::F16, &device);
        let layer = |layer: &crate::weights::Layer| {
            Ok(Layer {
                attention_norm: gains(&layer.attention_norm)?,
                query_key_value: [matrix(&layer.query)?, matrix(&layer.key)?, matrix(&layer.value)?],
                head_norms: match &layer.head_norms {
                    Some([query, key]) => Some([gains(query)?, gains(key)?]),
                    None => None,
                },
                output: matrix(&layer.output)?,
                feed_norm: gains(&layer.feed_norm)?,
                gate: matrix(&layer.gate)?,
                up: matrix(&layer.up)?,
                down: matrix(&layer.down)?,
                keys: empty()?,
                values: empty()?,
            })
        };
        let layers = layout.layers.iter().map(layer).collect::<Result<_>>()?;
        Ok(Self {
            shape,
            layers,
            final_norm: gains(&layout.final_norm)?,
            head: matrix(&layout.head)?,
            device,
        })
    }

    /// Stores the chunk's keys and values, and returns the logits after its last `wanted` tokens.
    pub fn read(&mut self, chunk: &Chunk, wanted: usize) -> Result<Vec<f32>> {
        pooled(|| self.run_layers(chunk, wanted))
    }

    fn run_layers(&mut self, chunk: &Chunk, wanted: usize) -> Result<Vec<f32>> {
        let (shape, device, tokens) = (&self.shape, &self.device, chunk.turns.len());
        let by_token = |values: &[f32]| Tensor::from_slice(values, (tokens, values.len() / tokens), device);
        let (turns, pairs) = (by_token(&chunk.turns.concat())?, shape.head_width / 2);
        let turns = [turns.narrow(1, 0, pairs)?.contiguous()?, turns.narrow(1, pairs, pairs)?.contiguous()?];
        let hidden =
            |token| (0..chunk.start + tokens).map(move |seen| if seen > token { f32::MIN } else { 0.0 });
        let mask = by_token(&(chunk.start..chunk.start + tokens).flat_map(hidden).collect::<Vec<_>>())?;
        let mut vectors = by_token(&chunk.vectors)?;
        for (index, layer) in self.layers.iter_mut().enumerate() {
            let turns = shape.has_rope(index).then_some(&turns);
            vectors = (layer.attend(shape, &vectors, chunk.start, turns, &mask)? + vectors)?;
            let inputs = rms_norm(&vectors, &layer.feed_norm, shape.norm_epsilon)?;
            let gated = (layer.gate.forward(&inputs)?.silu()? * layer.up.forward(&inputs)?)?;
            vectors = (layer.down.forward(&gated)? + vectors)?;
            if let Some(features) = chunk.deepstack.get(index) {
                vectors = (by_token(features)? + vectors)?;
            }
        }
        if wanted == 0 {
            // Work that is only queued would hold a stop up later.
            return device.synchronize().map(|()| Vec::new());
        }
        let last = vectors.narrow(0, tokens - wanted, wanted)?.contiguous()?;
        self.head.forward(&rms_norm(&last, &self.final_norm, shape.norm_epsilon)?)?.flatten_all()?.to_vec1()
    }
}

impl Layer {
    fn attend(
        &mut self,
        shape: &Shape,
        vectors: &Tensor,
        start: usize,
        turns: Option<&[Tensor; 2]>,
        mask: &Tensor,
    ) -> Result<Tensor> {
        let ((tokens, end), width) = (mask.dims2()?, shape.head_width);
        let inputs = rms_norm(vectors, &self.attention_norm, shape.norm_epsilon)?;
        let by_head = |part: usize| {
            self.query_key_value[part]
                .forward(&inputs)?
                .reshape((tokens, (), width))?
                .transpose(0, 1)?
                .contiguous()
        };
        let turned = |part: usize| {
            let heads = match &self.head_norms {
                Some(gains) => rms_norm(&by_head(part)?, &gains[part], shape.norm_epsilon)?,
                None => by_head(part)?,
            };
            let Some([cosines, sines]) = turns else { return Ok(heads) };
            rope(&heads.unsqueeze(0)?, cosines, sines)?.squeeze(0)
        };
        let (queries, keys, values) = (turned(0)?, turned(1)?, by_head(2)?);
        for (stored, new) in [(&mut self.keys, keys), (&mut self.values, values)] {
            if end > stored.dim(1)? {
                *stored = stored.pad_with_zeros(1, 0, GROWTH)?.contiguous()?;
            }
            stored.slice_set(&new.to_dtype(DType::F16)?, 1, start)?;
        }
        // The queries that share a head of keys are the rows of one product.
        let queries =
            (queries / (width as f64).sqrt())?.reshape((shape.kv_heads, (), width))?.to_dtype(DType::F16)?;
        let scores = queries.matmul(&self.keys.narrow(1, 0, end)?.t()?)?.to_dtype(DType::F32)?;
        let weights = softmax_last_dim(&scores.reshape(((), tokens, end))?.broadcast_add(mask)?)?;
        let weights = weights.reshape((shape.kv_heads, (), end))?.to_dtype(DType::F16)?;
        let found = weights.matmul(&self.values.narrow(1, 0, end)?)?.to_dtype(DType::F32)?;
        self.output.forward(
            &found.reshape(((), tokens, width))?.transpose(0, 1)?.contiguous()?.reshape((tokens, ()))?,
        )
    }
}
