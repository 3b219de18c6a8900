//! AVX-512 with VNNI: AMD since Zen 4, and Intel's servers.
// Every unsafe block here has the same reasons: a value of `Avx512` exists only where the processor
// has these instructions, and each load stays within the array that it is given.
#![allow(unsafe_code, clippy::undocumented_unsafe_blocks)]

use std::arch::x86_64::*;
use std::mem::transmute;

use super::traits::{Kernel, LANES, Simd, lane};

#[derive(Clone, Copy, Debug)]
pub struct Avx512(());

impl Avx512 {
    pub fn detect() -> Option<Self> {
        (is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vnni"))
        .then_some(Self(()))
    }

    pub fn run(self, kernel: impl Kernel) {
        #[target_feature(enable = "avx512f,avx512bw,avx512vnni")]
        fn enabled(simd: Avx512, kernel: impl Kernel) {
            kernel.run(simd);
        }
        unsafe { enabled(self, kernel) }
    }
}

impl Simd for Avx512 {
    type Bytes = __m512i;
    type Integers = __m512i;
    type Floats = __m512;
    const REGISTERS: usize = 32;
    const RAISES_SIGNED: bool = true;

    #[inline(always)]
    fn bytes(self, from: &[u8; 4 * LANES]) -> Self::Bytes {
        unsafe { _mm512_loadu_si512(from.as_ptr().cast()) }
    }

    #[inline(always)]
    fn bits(self, bytes: Self::Bytes, shift: u32, mask: u8) -> Self::Bytes {
        unsafe {
            let shifted = _mm512_srl_epi32(bytes, _mm_cvtsi32_si128(shift as i32));
            _mm512_and_si512(shifted, _mm512_set1_epi8(mask as i8))
        }
    }

    #[inline(always)]
    fn join(self, low: Self::Bytes, high: Self::Bytes) -> Self::Bytes {
        unsafe { _mm512_or_si512(low, _mm512_slli_epi32::<4>(high)) }
    }

    #[inline(always)]
    fn integers(self, value: i32) -> Self::Integers {
        unsafe { _mm512_set1_epi32(value) }
    }

    #[inline(always)]
    fn dot_small(self, sums: Self::Integers, weights: Self::Bytes, inputs: [i8; 4]) -> Self::Integers {
        unsafe { _mm512_dpbusd_epi32(sums, weights, _mm512_set1_epi32(lane(inputs))) }
    }

    #[inline(always)]
    fn dot_signed(self, sums: Self::Integers, weights: Self::Bytes, inputs: [i8; 4]) -> Self::Integers {
        unsafe { self.dot_small(sums, _mm512_xor_si512(weights, _mm512_set1_epi8(i8::MIN)), inputs) }
    }

    #[inline(always)]
    fn floats(self, value: f32) -> Self::Floats {
        unsafe { _mm512_set1_ps(value) }
    }

    #[inline(always)]
    fn convert(self, integers: Self::Integers) -> Self::Floats {
        unsafe { _mm512_cvtepi32_ps(integers) }
    }

    #[inline(always)]
    fn load_i8(self, from: &[u8; LANES]) -> Self::Floats {
        unsafe { self.convert(_mm512_cvtepi8_epi32(_mm_loadu_si128(from.as_ptr().cast()))) }
    }

    #[inline(always)]
    fn load_f16(self, from: &[u8; 2 * LANES]) -> Self::Floats {
        unsafe { _mm512_cvtph_ps(_mm256_loadu_si256(from.as_ptr().cast())) }
    }

    #[inline(always)]
    fn load_bf16(self, from: &[u8; 2 * LANES]) -> Self::Floats {
        unsafe {
            let wide = _mm512_cvtepu16_epi32(_mm256_loadu_si256(from.as_ptr().cast()));
            _mm512_castsi512_ps(_mm512_slli_epi32::<16>(wide))
        }
    }

    #[inline(always)]
    fn mul(self, a: Self::Floats, b: Self::Floats) -> Self::Floats {
        unsafe { _mm512_mul_ps(a, b) }
    }

    #[inline(always)]
    fn mul_add(self, a: Self::Floats, b: Self::Floats, c: Self::Floats) -> Self::Floats {
        unsafe { _mm512_fmadd_ps(a, b, c) }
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
