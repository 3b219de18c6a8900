//! Tokens' vectors in 8 bits, with a scale for each 32 values, as the kernels read them.

use rayon::prelude::*;

use crate::simd::{Halves, vectorised};

/// Columns that share a scale.
pub const BLOCK: usize = 32;
/// The most tokens that share one pass over the weights.
pub const GROUP: usize = 12;

#[derive(Clone, Copy, Default)]
pub struct Block {
    pub quads: [[i8; 4]; BLOCK / 4],
    pub step: f32,
    /// Minus the sum of the values, for weights that are stored above a minimum.
    pub less_sum: f32,
    /// What takes back 128 added to every weight.
    pub less_128: i32,
    /// The same for 32, in each half of the block.
    pub less_32: [Halves; 2],
}

pub struct Inputs {
    /// For each group of tokens, and each block of columns, a block from each token.
    blocks: Vec<Block>,
    blocks_per_token: usize,
}

impl Inputs {
    pub fn new(vectors: &[f32], columns: usize) -> Self {
        let blocks_per_token = columns.div_ceil(BLOCK);
        let mut blocks = vec![Block::default(); vectors.len() / columns * blocks_per_token];
        let groups = blocks.par_chunks_mut(GROUP * blocks_per_token).zip(vectors.par_chunks(GROUP * columns));
        groups.for_each(|(blocks, vectors)| {
            vectorised(
                #[inline(always)]
                || fill(blocks, vectors, columns),
            );
        });
        Self { blocks, blocks_per_token }
    }

    pub fn tokens(&self) -> usize {
        self.blocks.len() / self.blocks_per_token
    }

    /// Each group's blocks, and how many tokens it has.
    pub fn groups(&self) -> impl Iterator<Item = (&[Block], usize)> {
        let groups = self.blocks.chunks(GROUP * self.blocks_per_token);
        groups.map(|blocks| (blocks, blocks.len() / self.blocks_per_token))
    }
}

#[inline(always)]
fn fill(blocks: &mut [Block], vectors: &[f32], columns: usize) {
    let tokens = vectors.len() / columns;
    for (token, vector) in vectors.chunks(columns).enumerate() {
        let (whole, rest) = vector.as_chunks();
        let mut last = [0.0; BLOCK];
        last[..rest.len()].copy_from_slice(rest);
        for (block, values) in blocks[token..].iter_mut().step_by(tokens).zip(whole.iter().chain([&last])) {
            let (step, inverse) = step_for(values);
            let levels = block.quads.as_flattened_mut();
            for column in 0..BLOCK {
                levels[column] = nearest(values[column] * inverse);
            }
            let mut sum = 0;
            for (less_32, quads) in block.less_32.iter_mut().zip(block.quads.as_chunks::<4>().0) {
                let pairs =
                    |at: usize| quads.iter().map(|it| i16::from(it[at]) + i16::from(it[at + 1])).sum::<i16>();
                let (first, second) = (pairs(0), pairs(2));
                *less_32 =
                    Halves { halves: [-32 * first, -32 * second], whole: -32 * i32::from(first + second) };
                sum += i32::from(first + second);
            }
            block.step = step;
            block.less_sum = -step * sum as f32;
            block.less_128 = -128 * sum;
        }
    }
}

/// The step that maps the largest magnitude to 127, and its inverse.
#[inline(always)]
pub fn step_for(values: &[f32]) -> (f32, f32) {
    // Magnitudes order as their bits do, and an integer maximum vectorises.
    let step = f32::from_bits(values.iter().fold(0, |most, value| value.abs().to_bits().max(most))) / 127.0;
    (step, if step.is_normal() { step.recip() } else { 0.0 })
}

/// Rounds a small value: adding 1.5 × 2²³ leaves it in the low bits.
#[inline(always)]
pub fn nearest(value: f32) -> i8 {
    (value + 12_582_912.0).to_bits() as i8
}
