//! The language model's tensors, and what each kind of checkpoint calls them.

use std::convert::identity;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::checkpoint::Checkpoint;
use crate::prepared::{Prepared, Preparer, Slot, Span};
use crate::shape::{Family, Shape};
use crate::{ChatTemplate, Error, Progress, Stopped, Vocabulary};

pub type Weights = Prepared<Layout>;

#[derive(Serialize, Deserialize)]
pub struct Layout {
    pub shape: Shape,
    pub tokenizer: Span,
    /// Files of the first release have none.
    pub chat_template: Option<ChatTemplate>,
    pub embedding: Slot,
    pub layers: Vec<Layer>,
    pub final_norm: Span,
    pub head: Slot,
}

#[derive(Serialize, Deserialize)]
pub struct Layer {
    pub attention_norm: Span,
    pub query: Slot,
    pub key: Slot,
    pub value: Slot,
    /// Qwen3 normalises each head's query and key.
    pub head_norms: Option<[Span; 2]>,
    pub output: Slot,
    pub feed_norm: Span,
    pub gate: Slot,
    pub up: Slot,
    pub down: Slot,
}

/// Turns the checkpoint at `source`, a folder or a GGUF file, into the file `destination`, which only
/// one process may write at a time.
pub fn prepare(source: &Path, destination: &Path, progress: Progress, stopped: Stopped) -> Result<(), Error> {
    let checkpoint = Checkpoint::open(source)?;
    let (shape, tokenizer) = (checkpoint.shape()?, checkpoint.tokenizer()?);
    let chat_template =
        Vocabulary::parse(&tokenizer, shape.vocabulary, checkpoint.chat_template()?)?.chat_template;
    let mut file = Preparer::new(&checkpoint, destination, stopped)?;
    let size = [shape.vocabulary, shape.width];
    progress(0, shape.layers as u64);
    let embedding = file.matrix(["token_embd.weight", "model.embed_tokens.weight"], size, identity)?;
    let layout = Layout {
        shape,
        tokenizer: file.bytes(&tokenizer)?,
        chat_template,
        layers: file.layers(shape.layers, progress, |file, index| layer(file, &shape, index))?,
        final_norm: file.floats(["output_norm.weight", "model.norm.weight"], shape.width)?,
        head: match shape.tied {
            true => embedding.clone(),
            false => file.matrix(["output.weight", "lm_head.weight"], size, identity)?,
        },
        embedding,
    };
    file.finish(&layout)
}

fn layer(file: &mut Preparer, shape: &Shape, index: usize) -> Result<Layer, Error> {
    let Shape { width, inner_width, head_width, .. } = *shape;
    let (query_width, kv_width) = (shape.heads * head_width, shape.kv_heads * head_width);
    let names = |[in_gguf, in_folder]: [&str; 2]| {
        [format!("blk.{index}.{in_gguf}.weight"), format!("model.layers.{index}.{in_folder}.weight")]
    };
    let gains =
        |file: &mut Preparer, name, count| file.floats(names(name).each_ref().map(String::as_str), count);
    // A Llama in GGUF has each rotary pair side by side, where the others have it half a head apart.
    let is_llama = matches!(shape.family, Family::Llama | Family::SmolLm3);
    let is_interleaved = is_llama && matches!(file.checkpoint, Checkpoint::Gguf(_));
    let matrix = |file: &mut Preparer, name: [&str; 2], size| {
        let order = |row: usize| match name[0] {
            "attn_q" | "attn_k" if is_interleaved => {
                let (within, half) = (row % head_width, head_width / 2);
                row - within + within % half * 2 + within / half
            }
            _ => row,
        };
        file.matrix(names(name).each_ref().map(String::as_str), size, order)
    };
    Ok(Layer {
        attention_norm: gains(file, ["attn_norm", "input_layernorm"], width)?,
        query: matrix(file, ["attn_q", "self_attn.q_proj"], [query_width, width])?,
        key: matrix(file, ["attn_k", "self_attn.k_proj"], [kv_width, width])?,
        value: matrix(file, ["attn_v", "self_attn.v_proj"], [kv_width, width])?,
        head_norms: match is_llama {
            true => None,
            false => Some([
                gains(file, ["attn_q_norm", "self_attn.q_norm"], head_width)?,
                gains(file, ["attn_k_norm", "self_attn.k_norm"], head_width)?,
            ]),
        },
        output: matrix(file, ["attn_output", "self_attn.o_proj"], [width, query_width])?,
        feed_norm: gains(file, ["ffn_norm", "post_attention_layernorm"], width)?,
        gate: matrix(file, ["ffn_gate", "mlp.gate_proj"], [inner_width, width])?,
        up: matrix(file, ["ffn_up", "mlp.up_proj"], [inner_width, width])?,
        down: matrix(file, ["ffn_down", "mlp.down_proj"], [width, inner_width])?,
    })
}
