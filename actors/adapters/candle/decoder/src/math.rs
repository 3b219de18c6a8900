//! Small vector operations, written so that the compiler vectorises them.

use rayon::prelude::*;

use crate::simd::{LANES, vectorised};

/// Values that are worth a job of their own.
const JOB: usize = 1 << 15;

/// `e` to the `x`, within a few parts in a million. The standard one is a call, which doesn't vectorise.
#[inline(always)]
fn exp(x: f32) -> f32 {
    const ROUNDER: f32 = 12_582_912.0;
    let x = x.clamp(-60.0, 60.0);
    let shifted = x * std::f32::consts::LOG2_E + ROUNDER;
    let rest = x - (shifted - ROUNDER) * std::f32::consts::LN_2;
    let series =
        1.0 + rest * (1.0 + rest * (0.5 + rest * (1.0 / 6.0 + rest * (1.0 / 24.0 + rest * (1.0 / 120.0)))));
    series * f32::from_bits(shifted.to_bits().wrapping_add(127) << 23)
}

/// Folds in independent lanes, since the compiler may not reorder floating-point sums itself.
#[inline(always)]
fn reduce(values: &[f32], start: f32, map: impl Fn(f32) -> f32, combine: impl Fn(f32, f32) -> f32) -> f32 {
    let (groups, rest) = values.as_chunks::<LANES>();
    let mut lanes = [start; LANES];
    for group in groups {
        for lane in 0..LANES {
            lanes[lane] = combine(lanes[lane], map(group[lane]));
        }
    }
    lanes.into_iter().chain(rest.iter().copied().map(map)).fold(start, combine)
}

#[inline(always)]
fn mean(values: &[f32], map: impl Fn(f32) -> f32) -> f32 {
    reduce(values, 0.0, map, |sum, value| sum + value) / values.len() as f32
}

/// Turns scores, times `scale`, into weights. Returns what makes those add up to one.
#[inline(always)]
pub fn softmax(scores: &mut [f32], scale: f32) -> f32 {
    let highest = reduce(scores, f32::MIN, |it| it, |most, score| if score > most { score } else { most });
    for score in scores.iter_mut() {
        *score = exp((*score - highest) * scale);
    }
    reduce(scores, 0.0, |it| it, |sum, weight| sum + weight).recip()
}

/// Changes each run of `width` values, in parallel where there are many.
#[inline(always)]
fn each_row(values: &mut [f32], width: usize, change: impl Fn(usize, &mut [f32]) + Sync) {
    let rows = JOB.div_ceil(width);
    values.par_chunks_mut(rows * width).enumerate().for_each(|(job, values)| {
        vectorised(
            #[inline(always)]
            || {
                for (index, row) in values.chunks_mut(width).enumerate() {
                    change(job * rows + index, row);
                }
            },
        );
    });
}

/// Root-mean-square normalisation of each vector.
pub fn normalise(mut vectors: Vec<f32>, gains: &[f32], epsilon: f32) -> Vec<f32> {
    each_row(
        &mut vectors,
        gains.len(),
        #[inline(always)]
        |_, vector| {
            let inverse = (mean(vector, |value| value * value) + epsilon).sqrt().recip();
            for (value, gain) in vector.iter_mut().zip(gains) {
                *value = *value * inverse * gain;
            }
        },
    );
    vectors
}

/// Layer normalisation, which also takes each vector's mean away.
pub fn standardise(mut vectors: Vec<f32>, gains: &[f32], biases: &[f32], epsilon: f32) -> Vec<f32> {
    each_row(&mut vectors, gains.len(), |_, vector| {
        let centre = mean(vector, |value| value);
        vector.iter_mut().for_each(|value| *value -= centre);
    });
    let mut vectors = normalise(vectors, gains, epsilon);
    add_to_each(&mut vectors, biases);
    vectors
}

/// SwiGLU: each gate becomes its SiLU times its `up`.
pub fn gate(gates: &mut [f32], ups: &[f32]) {
    each_row(
        gates,
        JOB,
        #[inline(always)]
        |index, gates| {
            for (gate, up) in gates.iter_mut().zip(&ups[index * JOB..]) {
                *gate *= up / (1.0 + exp(-*gate));
            }
        },
    );
}

/// GELU in its `tanh` form, which is within 0.0005 of the exact one.
pub fn gelu(values: &mut [f32]) {
    each_row(
        values,
        JOB,
        #[inline(always)]
        |_, values| {
            for x in values {
                *x /= 1.0 + exp(-1.595_769 * (*x + 0.044_715 * *x * *x * *x));
            }
        },
    );
}

/// The length of the difference, relative to the reference's.
pub fn distance(found: &[f32], reference: &[f32]) -> f32 {
    assert_eq!(found.len(), reference.len());
    let error: f32 = found.iter().zip(reference).map(|(a, b)| (a - b).powi(2)).sum();
    (error / reference.iter().map(|b| b * b).sum::<f32>()).sqrt()
}

pub fn add(sums: &mut [f32], terms: &[f32]) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += term;
    }
}

pub fn add_to_each(vectors: &mut [f32], terms: &[f32]) {
    each_row(vectors, terms.len(), |_, vector| add(vector, terms));
}

/// Rotates every head of each token's vector, pairing dimensions half a head apart. A token's `turns`
/// are the cosine of each pair's angle, and then the sines.
pub fn rotate(vectors: &mut [f32], turns: &[Vec<f32>]) {
    let width = vectors.len() / turns.len();
    each_row(
        vectors,
        width,
        #[inline(always)]
        |token, vector| {
            let (cosines, sines) = turns[token].split_at(turns[token].len() / 2);
            for head in vector.chunks_mut(2 * sines.len()) {
                let (front, back) = head.split_at_mut(sines.len());
                for ((x, y), (sin, cos)) in front.iter_mut().zip(back).zip(sines.iter().zip(cosines)) {
                    (*x, *y) = (*x * cos - *y * sin, *x * sin + *y * cos);
                }
            }
        },
    );
}

/// One token's turns for [`rotate`].
pub fn turns(angles: impl Iterator<Item = f32>) -> Vec<f32> {
    let (sines, cosines): (Vec<f32>, Vec<f32>) = angles.map(f32::sin_cos).unzip();
    [cosines, sines].concat()
}
