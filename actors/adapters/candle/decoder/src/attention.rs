//! Attention over stored keys and values.
// Queries index several arrays at once, which stay in registers only under plain loops.
#![allow(clippy::needless_range_loop)]

use half::bf16;
use rayon::prelude::*;

use crate::math::softmax;
use crate::simd::{Isa, Kernel, LANES, Simd};
use crate::{Error, Stopped, check};

/// Positions, or dimensions, that are summed at once.
pub const STRIP: usize = 2 * LANES;
/// Queries in a job.
const JOB: usize = 24;

/// Values as little-endian `bf16`, the checkpoints' own precision.
type Value = [u8; 2];
type Row = [Value; STRIP];

/// The keys and values of one head. Pages that no token has reached yet take no memory.
pub struct Head {
    width: usize,
    capacity: usize,
    /// For each strip of positions, a row per dimension.
    keys: Vec<Value>,
    /// For each strip of dimensions, a row per position.
    values: Vec<Value>,
}

impl Head {
    pub fn new(width: usize, capacity: usize) -> Self {
        let capacity = capacity.next_multiple_of(STRIP);
        let (keys, values) = (capacity * width, capacity * width.next_multiple_of(STRIP));
        Self { width, capacity, keys: vec![[0; 2]; keys], values: vec![[0; 2]; values] }
    }

    fn store(&mut self, position: usize, key: &[f32], value: &[f32]) {
        let rows = &mut self.keys.as_chunks_mut::<STRIP>().0[position / STRIP * self.width..];
        for (row, &key) in rows.iter_mut().zip(key) {
            row[position % STRIP] = bf16::from_f32(key).to_le_bytes();
        }
        for (strip, values) in value.chunks(STRIP).enumerate() {
            let row = &mut self.values[(strip * self.capacity + position) * STRIP..];
            for (place, &value) in row.iter_mut().zip(values) {
                *place = bf16::from_f32(value).to_le_bytes();
            }
        }
    }

    pub fn erase(&mut self, positions: std::ops::Range<usize>) {
        let zeros = vec![0.0; self.width];
        positions.for_each(|position| self.store(position, &zeros, &zeros));
    }

    /// The memory that the first `positions` take.
    pub fn used(&mut self, positions: usize) -> impl Iterator<Item = &mut [u8]> {
        let keys = &mut self.keys[..positions.next_multiple_of(STRIP) * self.width];
        let strips = self.values.chunks_mut(self.capacity * STRIP);
        let values = strips.map(move |strip| &mut strip[..positions * STRIP]);
        [keys].into_iter().chain(values).map(<[_]>::as_flattened_mut)
    }
}

/// Stores tokens' keys and values, of all heads, from position `start` on.
pub fn store(heads: &mut [Head], start: usize, keys: &[f32], values: &[f32]) {
    let (count, width) = (heads.len(), heads[0].width);
    let per_job = (1 << 14) / (keys.len() / count) + 1;
    heads.par_iter_mut().enumerate().with_min_len(per_job).for_each(|(index, head)| {
        let tokens = keys.chunks(width).zip(values.chunks(width)).skip(index).step_by(count);
        for (position, (key, value)) in (start..).zip(tokens) {
            head.store(position, key, value);
        }
    });
}

/// Replaces each query with what it finds. Token `t` of the `tokens` sees the first `reach(t)` positions.
pub fn attend(
    isa: Isa,
    heads: &[Head],
    queries: &mut [f32],
    tokens: usize,
    reach: impl Fn(usize) -> usize,
    stopped: Stopped,
) -> Result<(), Error> {
    let (width, per_token) = (heads[0].width, queries.len() / tokens / heads[0].width);
    let mut by_head: Vec<Vec<Query>> = heads.iter().map(|_| Vec::new()).collect();
    for (index, vector) in queries.chunks_mut(width).enumerate() {
        let head = index % per_token / (per_token / heads.len());
        by_head[head].push(Query { vector, reach: reach(index / per_token) });
    }
    let jobs = heads
        .iter()
        .zip(&mut by_head)
        .flat_map(|(head, queries)| queries.chunks_mut(JOB).map(move |queries| LookUp { head, queries }));
    jobs.collect::<Vec<_>>().into_par_iter().try_for_each(|job| check(stopped).map(|()| isa.run(job)))
}

struct Query<'a> {
    vector: &'a mut [f32],
    reach: usize,
}

struct LookUp<'a, 'b> {
    head: &'a Head,
    queries: &'a mut [Query<'b>],
}

impl Kernel for LookUp<'_, '_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let (mut done, mut scores) = (0, Vec::new());
        while done < self.queries.len() {
            let queries = &mut self.queries[done..];
            done += match queries.len().min(S::REGISTERS * 3 / 8) {
                8.. => look_up::<S, 8>(simd, self.head, queries, &mut scores),
                4.. => look_up::<S, 4>(simd, self.head, queries, &mut scores),
                2.. => look_up::<S, 2>(simd, self.head, queries, &mut scores),
                _ => look_up::<S, 1>(simd, self.head, queries, &mut scores),
            };
        }
    }
}

/// Serves `Q` queries with one pass over the head. A position that a query can't see gets a weight of
/// zero, so its result doesn't depend on the others.
#[inline(always)]
fn look_up<S: Simd, const Q: usize>(
    simd: S,
    head: &Head,
    queries: &mut [Query],
    scores: &mut Vec<f32>,
) -> usize {
    let queries = &mut queries[..Q];
    let reach = queries.iter().map(|query| query.reach).max().unwrap_or(0);
    let span = reach.next_multiple_of(STRIP);
    scores.resize(Q * span, 0.0);
    let vectors: [&[f32]; Q] = std::array::from_fn(|query| &*queries[query].vector);
    for (strip, keys) in head.keys.as_chunks().0.chunks(head.width).take(span / STRIP).enumerate() {
        let sums = weighted_sums(simd, vectors, keys);
        for query in 0..Q {
            scores[query * span + strip * STRIP..][..STRIP].copy_from_slice(sums[query].as_flattened());
        }
    }
    let mut shares = [0.0; Q];
    for (query, scores) in scores.chunks_mut(span).enumerate() {
        let (seen, unseen) = scores.split_at_mut(queries[query].reach);
        shares[query] = softmax(seen, (head.width as f32).sqrt().recip());
        unseen.fill(0.0);
    }
    let weights: [&[f32]; Q] = std::array::from_fn(|query| &scores[query * span..]);
    for (strip, values) in head.values.as_chunks().0.chunks(head.capacity).enumerate() {
        let sums = weighted_sums(simd, weights, &values[..reach]);
        for query in 0..Q {
            for (found, sum) in
                queries[query].vector[strip * STRIP..].iter_mut().zip(sums[query].as_flattened())
            {
                *found = sum * shares[query];
            }
        }
    }
    Q
}

#[inline(always)]
fn weighted_sums<S: Simd, const Q: usize>(
    simd: S,
    weights: [&[f32]; Q],
    rows: &[Row],
) -> [[[f32; LANES]; 2]; Q] {
    let weights: [&[f32]; Q] = std::array::from_fn(|query| &weights[query][..rows.len()]);
    let mut sums = [[simd.floats(0.0); 2]; Q];
    for index in 0..rows.len() {
        let halves = rows[index].as_flattened().as_chunks().0;
        simd.prefetch(halves[0].as_ptr().wrapping_add(2048));
        let (front, back) = (simd.load_bf16(&halves[0]), simd.load_bf16(&halves[1]));
        for query in 0..Q {
            let weight = simd.floats(weights[query][index]);
            sums[query] =
                [simd.mul_add(weight, front, sums[query][0]), simd.mul_add(weight, back, sums[query][1])];
        }
    }
    let mut stored = [[[0.0; LANES]; 2]; Q];
    for query in 0..Q {
        stored[query] = [simd.store(sums[query][0]), simd.store(sums[query][1])];
    }
    stored
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::{NEVER, distance, noise};

    #[test]
    fn every_instruction_set_finds_what_the_formula_does() {
        let (tokens, width) = (45, 72);
        let [queries, keys, values] = [1, 2, 3].map(|seed| noise(seed, tokens * width));
        let mut expected = vec![0.0; tokens * width];
        for (token, (query, found)) in queries.chunks(width).zip(expected.chunks_mut(width)).enumerate() {
            let score = |key: &[f32]| key.iter().zip(query).map(|(a, b)| a * b).sum::<f32>() / 72f32.sqrt();
            let weights: Vec<f32> = keys.chunks(width).take(token + 1).map(|key| score(key).exp()).collect();
            for (index, value) in values[..(token + 1) * width].iter().enumerate() {
                found[index % width] += value * weights[index / width] / weights.iter().sum::<f32>();
            }
        }
        let mut heads = [Head::new(width, tokens)];
        store(&mut heads, 0, &keys, &values);
        for isa in Isa::all() {
            let mut found = queries.clone();
            attend(isa, &heads, &mut found, tokens, |token| token + 1, NEVER).unwrap();
            assert!(distance(&found, &expected) < 0.003, "{isa:?}");
        }
    }
}
