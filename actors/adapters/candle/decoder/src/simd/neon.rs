//! NEON with dot products: Apple silicon, and other ARM processors since about 2018.
// Every unsafe block here has the same reasons: a value of `Neon` exists only where the processor
// has these instructions, and each load stays within the array that it is given.
#![allow(unsafe_code, clippy::undocumented_unsafe_blocks)]

use std::arch::aarch64::*;
use std::arch::{asm, is_aarch64_feature_detected};
use std::mem::transmute;

use super::traits::{Kernel, LANES, Simd, lane};

#[derive(Clone, Copy, Debug)]
pub struct Neon(());

impl Neon {
    pub fn detect() -> Option<Self> {
        (is_aarch64_feature_detected!("dotprod")).then_some(Self(()))
    }

    pub fn run(self, kernel: impl Kernel) {
        #[target_feature(enable = "dotprod")]
        fn enabled(simd: Neon, kernel: impl Kernel) {
            kernel.run(simd);
        }
        unsafe { enabled(self, kernel) }
    }
}

/// The same step for each quarter of a vector. A closure might be compiled without the instructions.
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
                {
                    let $part: usize = 2;
                    $step
                },
                {
                    let $part: usize = 3;
                    $step
                },
            ]
        }
    };
}

/// Stable Rust has no intrinsic for this instruction.
#[inline]
#[target_feature(enable = "dotprod")]
fn dot(mut sums: int32x4_t, weights: uint8x16_t, inputs: int32x4_t) -> int32x4_t {
    unsafe {
        asm!(
            "sdot {:v}.4s, {:v}.16b, {:v}.16b",
            inout(vreg) sums, in(vreg) weights, in(vreg) inputs,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    sums
}

impl Simd for Neon {
    type Bytes = [uint8x16_t; 4];
    type Integers = [int32x4_t; 4];
    type Floats = [float32x4_t; 4];
    const REGISTERS: usize = 8;

    #[inline(always)]
    fn bytes(self, from: &[u8; 4 * LANES]) -> Self::Bytes {
        each!(i => vld1q_u8(from.as_ptr().add(16 * i)))
    }

    #[inline(always)]
    fn bits(self, bytes: Self::Bytes, shift: u32, mask: u8) -> Self::Bytes {
        each!(i => vandq_u8(vshlq_u8(bytes[i], vdupq_n_s8(-(shift as i8))), vdupq_n_u8(mask)))
    }

    #[inline(always)]
    fn join(self, low: Self::Bytes, high: Self::Bytes) -> Self::Bytes {
        each!(i => vsliq_n_u8::<4>(low[i], high[i]))
    }

    #[inline(always)]
    fn integers(self, value: i32) -> Self::Integers {
        unsafe { [vdupq_n_s32(value); 4] }
    }

    #[inline(always)]
    fn dot_small(self, sums: Self::Integers, weights: Self::Bytes, inputs: [i8; 4]) -> Self::Integers {
        self.dot_signed(sums, weights, inputs)
    }

    #[inline(always)]
    fn dot_signed(self, sums: Self::Integers, weights: Self::Bytes, inputs: [i8; 4]) -> Self::Integers {
        each!(i => dot(sums[i], weights[i], vdupq_n_s32(lane(inputs))))
    }

    #[inline(always)]
    fn floats(self, value: f32) -> Self::Floats {
        unsafe { [vdupq_n_f32(value); 4] }
    }

    #[inline(always)]
    fn convert(self, integers: Self::Integers) -> Self::Floats {
        each!(i => vcvtq_f32_s32(integers[i]))
    }

    #[inline(always)]
    fn load_i8(self, from: &[u8; LANES]) -> Self::Floats {
        self.convert(each!(i => {
            let four = vdup_n_u32(from.as_ptr().add(4 * i).cast::<u32>().read_unaligned());
            vmovl_s16(vget_low_s16(vmovl_s8(vreinterpret_s8_u32(four))))
        }))
    }

    #[inline(always)]
    fn load_f16(self, from: &[u8; 2 * LANES]) -> Self::Floats {
        each!(i => {
            let (halves, floats): (uint8x8_t, float32x4_t);
            halves = vld1_u8(from.as_ptr().add(8 * i));
            asm!(
                "fcvtl {:v}.4s, {:v}.4h",
                lateout(vreg) floats, in(vreg) halves,
                options(pure, nomem, nostack),
            );
            floats
        })
    }

    #[inline(always)]
    fn load_bf16(self, from: &[u8; 2 * LANES]) -> Self::Floats {
        each!(i => {
            let halves = vreinterpret_u16_u8(vld1_u8(from.as_ptr().add(8 * i)));
            vreinterpretq_f32_u32(vshll_n_u16::<16>(halves))
        })
    }

    #[inline(always)]
    fn mul(self, a: Self::Floats, b: Self::Floats) -> Self::Floats {
        each!(i => vmulq_f32(a[i], b[i]))
    }

    #[inline(always)]
    fn mul_add(self, a: Self::Floats, b: Self::Floats, c: Self::Floats) -> Self::Floats {
        each!(i => vfmaq_f32(c[i], a[i], b[i]))
    }

    #[inline(always)]
    fn store(self, floats: Self::Floats) -> [f32; LANES] {
        unsafe { transmute(floats) }
    }
}
