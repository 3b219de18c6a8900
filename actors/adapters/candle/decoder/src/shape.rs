//! A model's family and dimensions.

use serde::{Deserialize, Serialize};

use crate::Error;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Family {
    Llama,
    Qwen3,
    Qwen3Vl,
    /// A Llama with some layers that have no rotary positions.
    SmolLm3,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Shape {
    pub family: Family,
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
    /// How many of a head's rotary pairs follow a picture's rows, and how many its columns.
    pub picture_pairs: [usize; 2],
    /// The last of every so many layers has no rotary positions. With zero, all have them.
    #[serde(default)]
    pub no_rope_interval: usize,
    /// The embedding matrix also produces the logits.
    pub tied: bool,
}

impl Shape {
    pub fn has_rope(&self, layer: usize) -> bool {
        !(layer + 1).is_multiple_of(self.no_rope_interval)
    }

    /// How many weights its matrices have.
    pub fn parameters(&self) -> usize {
        let layer = 2 * (self.heads + self.kv_heads) * self.head_width + 3 * self.inner_width;
        self.width * (self.layers * layer + self.vocabulary * if self.tied { 1 } else { 2 })
    }

    pub fn checked(self) -> Result<Self, Error> {
        check_sizes(&[
            ("num_hidden_layers", self.layers, 1),
            ("num_attention_heads", self.heads, self.kv_heads),
            ("head_dim", self.head_width, 2),
            ("hidden_size", self.width, 1),
            ("intermediate_size", self.inner_width, 1),
            ("vocab_size", self.vocabulary, 1),
        ])
        .map(|()| self)
    }
}

/// Qwen3-VL's vision tower.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TowerShape {
    pub layers: usize,
    pub width: usize,
    pub inner_width: usize,
    pub heads: usize,
    /// A patch's side, in pixels.
    pub patch: usize,
    /// A token's side, in patches.
    pub merge: usize,
    /// The side of the square of learned positions.
    pub grid: usize,
    /// The language model's width.
    pub out_width: usize,
    /// Layers whose output is also added to the language model's first layers.
    pub deepstack: Vec<usize>,
}

impl TowerShape {
    pub fn checked(self) -> Result<Self, Error> {
        check_sizes(&[
            ("depth", self.layers, 1),
            ("hidden_size", self.width, self.heads.saturating_mul(4)),
            ("intermediate_size", self.inner_width, 1),
            ("patch_size", self.patch, 1),
            ("spatial_merge_size", self.merge, 1),
            ("num_position_embeddings", self.grid, 1),
            ("out_hidden_size", self.out_width, 1),
        ])
        .map(|()| self)
    }
}

/// Each is a name, a size, and what it must be a multiple of.
fn check_sizes(sizes: &[(&str, usize, usize)]) -> Result<(), Error> {
    match sizes.iter().find(|(_, size, unit)| !(1..=1 << 20).contains(size) || !size.is_multiple_of(*unit)) {
        Some((name, size, _)) => Err(Error::Unsupported(format!("{name} = {size}"))),
        None => Ok(()),
    }
}
