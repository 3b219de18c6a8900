//! The kernel for x86 processors since about 2013.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::{BLOCK, Kernel, PANEL, SCALE_BYTES, Tile};

/// Tokens that share one pass over the weights. Each takes two of the sixteen registers.
const GROUP: usize = 5;

pub fn kernel() -> Option<Kernel> {
    let supported = is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("fma")
        && is_x86_feature_detected!("f16c");
    // SAFETY: it is only handed out where the processor has the features that it uses.
    supported.then_some(|panel, inputs, sums| unsafe { multiply(panel, inputs, sums) })
}

#[target_feature(enable = "avx2,fma,f16c")]
fn multiply(panel: &[Tile], inputs: &[i16], sums: &mut [[f32; PANEL]]) {
    for (inputs, sums) in inputs.as_chunks().0.chunks(GROUP * panel.len()).zip(sums.chunks_mut(GROUP)) {
        match sums.len() {
            1 => multiply_group::<1>(panel, inputs, sums),
            2 => multiply_group::<2>(panel, inputs, sums),
            3 => multiply_group::<3>(panel, inputs, sums),
            4 => multiply_group::<4>(panel, inputs, sums),
            _ => multiply_group::<GROUP>(panel, inputs, sums),
        }
    }
}

#[target_feature(enable = "avx2,fma,f16c")]
fn multiply_group<const TOKENS: usize>(panel: &[Tile], inputs: &[[i16; BLOCK]], sums: &mut [[f32; PANEL]]) {
    let inputs: [_; TOKENS] = std::array::from_fn(|token| &inputs[token * panel.len()..][..panel.len()]);
    let sums = &mut sums[..TOKENS];
    for (index, tile) in panel.iter().enumerate() {
        let mut totals = [[_mm256_setzero_si256(); 2]; TOKENS];
        // Unrolled whole, this loop is reordered until its totals no longer fit in registers.
        for pair in 0..std::hint::black_box(BLOCK / 2).min(BLOCK / 2) {
            // SAFETY: a tile has 32 bytes for each of its 16 pairs of columns, and a block has 16 pairs.
            unsafe {
                let weights = tile.as_ptr().add(SCALE_BYTES + pair * 2 * PANEL).cast::<__m128i>();
                // The processor's own prefetching stops at each page's end.
                _mm_prefetch::<_MM_HINT_T0>(weights.cast::<i8>().wrapping_add(2048));
                let low = _mm256_cvtepi8_epi16(_mm_loadu_si128(weights));
                let high = _mm256_cvtepi8_epi16(_mm_loadu_si128(weights.add(1)));
                for (totals, blocks) in totals.iter_mut().zip(inputs) {
                    let both =
                        _mm256_set1_epi32(blocks[index].as_ptr().cast::<i32>().add(pair).read_unaligned());
                    totals[0] = _mm256_add_epi32(totals[0], _mm256_madd_epi16(low, both));
                    totals[1] = _mm256_add_epi32(totals[1], _mm256_madd_epi16(high, both));
                }
            }
        }
        for half in 0..2 {
            // SAFETY: a tile starts with two halves of eight scales, and a token has two halves of eight sums.
            unsafe {
                let scales = _mm256_cvtph_ps(_mm_loadu_si128(tile.as_ptr().cast::<__m128i>().add(half)));
                for (sums, totals) in sums.iter_mut().zip(totals) {
                    let sums = sums.as_mut_ptr().add(8 * half);
                    let total = _mm256_cvtepi32_ps(totals[half]);
                    _mm256_storeu_ps(sums, _mm256_fmadd_ps(total, scales, _mm256_loadu_ps(sums)));
                }
            }
        }
    }
}
