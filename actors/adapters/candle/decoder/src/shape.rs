//! A model's dimensions, from its `config.json`.

use candle_transformers::models::llama::LlamaConfig;
use serde_json::Value;

use crate::Error;
use crate::math::LANES;
use crate::matrix::{BLOCK, PANEL};

#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub layers: usize,
    pub width: usize,
    pub inner_width: usize,
    pub heads: usize,
    pub kv_heads: usize,
    pub head_width: usize,
    pub vocabulary: usize,
    pub positions: usize,
    pub norm_epsilon: f32,
    pub rope_theta: f32,
    /// The embedding matrix also produces the logits.
    pub tied: bool,
}

impl Shape {
    pub fn parse(config: &[u8]) -> Result<Self, Error> {
        let json: Value = serde_json::from_slice(config).map_err(|_| Error::Damaged)?;
        let unsupported = |key: &str| Err(Error::Unsupported(format!("{key} = {}", json[key])));
        if json["model_type"] != "llama" {
            return unsupported("model_type");
        }
        for key in ["rope_scaling", "attention_bias", "mlp_bias"] {
            if !matches!(json[key], Value::Null | Value::Bool(false)) {
                return unsupported(key);
            }
        }
        let config: LlamaConfig = serde_json::from_slice(config).map_err(|_| Error::Damaged)?;
        let (heads, kv_heads) = (config.num_attention_heads, config.num_key_value_heads());
        for (key, size, unit) in [
            ("num_hidden_layers", config.num_hidden_layers, 1),
            ("num_attention_heads", heads, kv_heads),
            ("hidden_size", config.hidden_size, heads.saturating_mul(LANES)),
            ("intermediate_size", config.intermediate_size, BLOCK),
            ("vocab_size", config.vocab_size, PANEL),
        ] {
            if !(1..=1 << 20).contains(&size) || !size.is_multiple_of(unit) {
                return unsupported(key);
            }
        }
        Ok(Self {
            layers: config.num_hidden_layers,
            width: config.hidden_size,
            inner_width: config.intermediate_size,
            heads,
            kv_heads,
            head_width: config.hidden_size / heads,
            vocabulary: config.vocab_size,
            positions: config.max_position_embeddings,
            norm_epsilon: config.rms_norm_eps as f32,
            rope_theta: config.rope_theta,
            tied: config.tie_word_embeddings.unwrap_or(false),
        })
    }

    pub fn kv_width(&self) -> usize {
        self.kv_heads * self.head_width
    }
}
