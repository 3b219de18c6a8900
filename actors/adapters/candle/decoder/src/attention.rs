//! Causal attention with rotary positions.

use rayon::prelude::*;

use crate::cache::{Head, Lanes};
use crate::math::{LANES, softmax, vectorised};
use crate::shape::Shape;

/// The sine and cosine of each rotary angle, for each of a run of positions.
pub struct Rotation {
    start: usize,
    angles: Vec<Vec<(f32, f32)>>,
}

impl Rotation {
    pub fn new(shape: &Shape, start: usize, count: usize) -> Self {
        let pairs = shape.head_width / 2;
        let frequency = |pair: usize| shape.rope_theta.powf(pair as f32 / pairs as f32).recip();
        let at =
            |position: usize| (0..pairs).map(|pair| (position as f32 * frequency(pair)).sin_cos()).collect();
        Self { start, angles: (start..start + count).map(at).collect() }
    }

    /// Rotates every head of each token's vector, pairing dimensions half a head apart.
    fn apply(&self, vectors: &mut [f32]) {
        let width = vectors.len() / self.angles.len();
        for (vector, angles) in vectors.chunks_mut(width).zip(&self.angles) {
            for head in vector.chunks_mut(2 * angles.len()) {
                let (front, back) = head.split_at_mut(angles.len());
                for ((x, y), (sin, cos)) in front.iter_mut().zip(back).zip(angles) {
                    (*x, *y) = (*x * cos - *y * sin, *x * sin + *y * cos);
                }
            }
        }
    }
}

/// Adds the tokens' keys and values to a layer's cache, and returns what each of their queries finds.
pub fn attend(shape: &Shape, cache: &mut [Head], rotation: &Rotation, projected: [Vec<f32>; 3]) -> Vec<f32> {
    let [mut queries, mut keys, values] = projected;
    rotation.apply(&mut queries);
    rotation.apply(&mut keys);
    let (tokens, width) = (rotation.angles.len(), shape.head_width);
    let group_width = shape.heads / shape.kv_heads * width;
    let mut by_head = vec![0.0; queries.len()];
    let jobs = cache.par_iter_mut().zip(by_head.par_chunks_mut(tokens * group_width)).enumerate();
    jobs.for_each(|(index, (head, found))| {
        let mut scores = Vec::new();
        for (token, found) in found.chunks_mut(group_width).enumerate() {
            let (position, at) = (rotation.start + token, token * shape.kv_width() + index * width);
            head.store(position, &keys[at..][..width], &values[at..][..width]);
            let group = &queries[token * shape.width + index * group_width..][..group_width];
            for (query, found) in group.chunks(width).zip(found.chunks_mut(width)) {
                vectorised(
                    #[inline(always)]
                    || look_up(head, position + 1, query, &mut scores, found),
                );
            }
        }
    });
    for (token, out) in queries.chunks_mut(shape.width).enumerate() {
        for (out, found) in out.chunks_mut(group_width).zip(by_head.chunks(tokens * group_width)) {
            out.copy_from_slice(&found[token * group_width..][..group_width]);
        }
    }
    queries
}

#[inline(always)]
fn look_up(head: &Head, positions: usize, query: &[f32], scores: &mut Vec<f32>, found: &mut [f32]) {
    let scale = (query.len() as f32).sqrt().recip();
    scores.clear();
    for keys in head.keys().take(positions.div_ceil(LANES)) {
        scores.extend(weighted_sum(query, keys).map(|score| score * scale));
    }
    scores.truncate(positions);
    softmax(scores);
    for (found, values) in found.as_chunks_mut().0.iter_mut().zip(head.values()) {
        *found = weighted_sum(scores, values);
    }
}

#[inline(always)]
fn weighted_sum(weights: &[f32], rows: &[Lanes]) -> [f32; LANES] {
    let mut sums = [0.0; LANES];
    for (weight, row) in weights.iter().zip(rows) {
        for lane in 0..LANES {
            sums[lane] += weight * f32::from_bits(u32::from(u16::from_le_bytes(row[lane])) << 16);
        }
    }
    sums
}
