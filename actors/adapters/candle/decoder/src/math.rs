//! The decoder's small vector operations, written so that the compiler vectorises them.

/// How many values the attention loops take at a time.
pub const LANES: usize = 32;

/// Runs `work`, compiled for the widest vectors that the processor has. It must be inlined to gain.
#[inline(always)]
pub fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        #[allow(unsafe_code)]
        // SAFETY: the processor has AVX2.
        return unsafe { with_avx2(work) };
    }
    work()
}

/// `e` to the `x`, within a few parts in a million. The standard one is a call, which doesn't vectorise.
#[inline(always)]
pub fn exp(x: f32) -> f32 {
    const ROUNDER: f32 = 12_582_912.0;
    let x = x.clamp(-60.0, 60.0);
    let shifted = x * std::f32::consts::LOG2_E + ROUNDER;
    let rest = x - (shifted - ROUNDER) * std::f32::consts::LN_2;
    let series = 1.0 + rest * (1.0 + rest * (0.5 + rest * (1.0 / 6.0 + rest * (1.0 / 24.0 + rest / 120.0))));
    series * f32::from_bits(shifted.to_bits().wrapping_add(127) << 23)
}

/// Folds in eight independent lanes, since the compiler may not reorder floating-point sums itself.
#[inline(always)]
fn reduce(values: &[f32], start: f32, combine: impl Fn(f32, f32) -> f32) -> f32 {
    let (groups, rest) = values.as_chunks::<8>();
    let mut lanes = [start; 8];
    for group in groups {
        for lane in 0..8 {
            lanes[lane] = combine(lanes[lane], group[lane]);
        }
    }
    lanes.iter().chain(rest).copied().fold(start, combine)
}

#[inline(always)]
pub fn softmax(scores: &mut [f32]) {
    let highest = reduce(scores, f32::MIN, |highest, score| if score > highest { score } else { highest });
    for score in scores.iter_mut() {
        *score = exp(*score - highest);
    }
    let inverse = reduce(scores, 0.0, |sum, score| sum + score).recip();
    for score in scores {
        *score *= inverse;
    }
}

/// Root-mean-square normalisation of each token's vector.
pub fn normalise(vectors: &[f32], gains: &[f32], epsilon: f32) -> Vec<f32> {
    let mut normalised: Vec<f32> = vectors.iter().map(|value| value * value).collect();
    for (out, vector) in normalised.chunks_mut(gains.len()).zip(vectors.chunks(gains.len())) {
        let inverse =
            (reduce(out, 0.0, |sum, square| sum + square) / gains.len() as f32 + epsilon).sqrt().recip();
        for ((out, value), gain) in out.iter_mut().zip(vector).zip(gains) {
            *out = value * inverse * gain;
        }
    }
    normalised
}

/// SwiGLU: each gate becomes its SiLU times its `up`.
pub fn gate(gates: &mut [f32], ups: &[f32]) {
    vectorised(
        #[inline(always)]
        || {
            for (gate, up) in gates.iter_mut().zip(ups) {
                *gate *= up / (1.0 + exp(-*gate));
            }
        },
    );
}

pub fn add(sums: &mut [f32], terms: &[f32]) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += term;
    }
}
