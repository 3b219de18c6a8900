//! AVX2: x86 processors since about 2013.
// Every unsafe block here has the same reasons: a value of `Avx2` exists only where the processor
// has these instructions, and each load stays within the array that it is given.
#![allow(unsafe_code, clippy::undocumented_unsafe_blocks)]

use std::arch::x86_64::*;
use std::mem::transmute;

use super::traits::{Halves, Kernel, LANES, Simd, lane};

#[derive(Clone, Copy, Debug)]
pub struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        (is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("fma")
            && is_x86_feature_detected!("f16c"))
        .then_some(Self(()))
    }

    pub fn run(self, kernel: impl Kernel) {
        #[target_feature(enable = "avx2,fma,f16c")]
        fn enabled(simd: Avx2, kernel: impl Kernel) {
            kernel.run(simd);
        }
        unsafe { enabled(self, kernel) }
    }
}

/// The same step for each half of a vector. A closure might be compiled without the instructions.
macro_rules! each {
    ($part:ident => $step:expr) => {
        unsafe {
            [
                {
                    let $part: usize = 0;
                    $step
                },
                {
                    let $part: usize = 1;
                    $step
                },
            ]
        }
    };
}

impl Simd for Avx2 {
    type Bytes = [__m256i; 2];
    type Integers = [__m256i; 2];
    type Floats = [__m256; 2];
    const REGISTERS: usize = 8;
    /// Their sums don't all fit in the registers, and it is still faster than reading the weights twice.
    const TOKENS: usize = 6;

    #[inline(always)]
    fn bytes(self, from: &[u8; 4 * LANES]) -> Self::Bytes {
        each!(i => _mm256_loadu_si256(from.as_ptr().add(32 * i).cast()))
    }

    #[inline(always)]
    fn bits(self, bytes: Self::Bytes, shift: u32, mask: u8) -> Self::Bytes {
        each!(i => {
            let shifted = _mm256_srl_epi32(bytes[i], _mm_cvtsi32_si128(shift as i32));
            _mm256_and_si256(shifted, _mm256_set1_epi8(mask as i8))
        })
    }

    #[inline(always)]
    fn join(self, low: Self::Bytes, high: Self::Bytes) -> Self::Bytes {
        each!(i => _mm256_or_si256(low[i], _mm256_slli_epi32::<4>(high[i])))
    }

    #[inline(always)]
    fn integers(self, value: i32) -> Self::Integers {
        unsafe { [_mm256_set1_epi32(value); 2] }
    }

    #[inline(always)]
    fn short_sums(self, start: &Halves) -> Self::Integers {
        self.integers(unsafe { transmute::<[i16; 2], i32>(start.halves) })
    }

    #[inline(always)]
    fn dot_small(self, short_sums: Self::Integers, weights: Self::Bytes, inputs: [i8; 4]) -> Self::Integers {
        each!(i => _mm256_add_epi16(short_sums[i], _mm256_maddubs_epi16(weights[i], _mm256_set1_epi32(lane(inputs)))))
    }

    #[inline(always)]
    fn widen(self, short_sums: Self::Integers) -> Self::Integers {
        each!(i => _mm256_madd_epi16(short_sums[i], _mm256_set1_epi16(1)))
    }

    #[inline(always)]
    fn dot_signed(self, sums: Self::Integers, weights: Self::Bytes, inputs: [i8; 4]) -> Self::Integers {
        each!(i => {
            // The instruction wants one side unsigned, so the inputs take the weights' signs.
            let inputs = _mm256_sign_epi8(_mm256_set1_epi32(lane(inputs)), weights[i]);
            let pairs = _mm256_maddubs_epi16(_mm256_abs_epi8(weights[i]), inputs);
            _mm256_add_epi32(sums[i], _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)))
        })
    }

    #[inline(always)]
    fn floats(self, value: f32) -> Self::Floats {
        unsafe { [_mm256_set1_ps(value); 2] }
    }

    #[inline(always)]
    fn convert(self, integers: Self::Integers) -> Self::Floats {
        each!(i => _mm256_cvtepi32_ps(integers[i]))
    }

    #[inline(always)]
    fn load_i8(self, from: &[u8; LANES]) -> Self::Floats {
        self.convert(each!(i => _mm256_cvtepi8_epi32(_mm_loadl_epi64(from.as_ptr().add(8 * i).cast()))))
    }

    #[inline(always)]
    fn load_f16(self, from: &[u8; 2 * LANES]) -> Self::Floats {
        each!(i => _mm256_cvtph_ps(_mm_loadu_si128(from.as_ptr().add(16 * i).cast())))
    }

    #[inline(always)]
    fn load_bf16(self, from: &[u8; 2 * LANES]) -> Self::Floats {
        each!(i => {
            let wide = _mm256_cvtepu16_epi32(_mm_loadu_si128(from.as_ptr().add(16 * i).cast()));
            _mm256_castsi256_ps(_mm256_slli_epi32::<16>(wide))
        })
    }

    #[inline(always)]
    fn mul(self, a: Self::Floats, b: Self::Floats) -> Self::Floats {
        each!(i => _mm256_mul_ps(a[i], b[i]))
    }

    #[inline(always)]
    fn mul_add(self, a: Self::Floats, b: Self::Floats, c: Self::Floats) -> Self::Floats {
        each!(i => _mm256_fmadd_ps(a[i], b[i], c[i]))
    }

    #[inline(always)]
    fn store(self, floats: Self::Floats) -> [f32; LANES] {
        unsafe { transmute(floats) }
    }

    #[inline(always)]
    fn prefetch(self, address: *const u8) {
        unsafe { _mm_prefetch::<_MM_HINT_T0>(address.cast()) }
    }
}
