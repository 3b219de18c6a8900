//! Plain arrays, for any other processor.

use std::array::from_fn;

use half::{bf16, f16};

use super::traits::{LANES, Simd};

#[derive(Clone, Copy)]
pub struct Portable;

impl Simd for Portable {
    type Bytes = [u8; 4 * LANES];
    type Integers = [i32; LANES];
    type Floats = [f32; LANES];
    const REGISTERS: usize = 4;

    #[inline(always)]
    fn bytes(self, from: &[u8; 4 * LANES]) -> Self::Bytes {
        *from
    }

    #[inline(always)]
    fn bits(self, bytes: Self::Bytes, shift: u32, mask: u8) -> Self::Bytes {
        bytes.map(|byte| (byte >> shift) & mask)
    }

    #[inline(always)]
    fn join(self, low: Self::Bytes, high: Self::Bytes) -> Self::Bytes {
        from_fn(|i| low[i] | (high[i] << 4))
    }

    #[inline(always)]
    fn integers(self, value: i32) -> Self::Integers {
        [value; LANES]
    }

    #[inline(always)]
    fn dot_small(self, sums: Self::Integers, weights: Self::Bytes, inputs: [i8; 4]) -> Self::Integers {
        self.dot_signed(sums, weights, inputs)
    }

    #[inline(always)]
    fn dot_signed(self, sums: Self::Integers, weights: Self::Bytes, inputs: [i8; 4]) -> Self::Integers {
        let product = |lane: usize, i: usize| i32::from(weights[4 * lane + i] as i8) * i32::from(inputs[i]);
        from_fn(|lane| sums[lane] + (0..4).map(|i| product(lane, i)).sum::<i32>())
    }

    #[inline(always)]
    fn floats(self, value: f32) -> Self::Floats {
        [value; LANES]
    }

    #[inline(always)]
    fn convert(self, integers: Self::Integers) -> Self::Floats {
        integers.map(|value| value as f32)
    }

    #[inline(always)]
    fn load_i8(self, from: &[u8; LANES]) -> Self::Floats {
        from.map(|byte| f32::from(byte as i8))
    }

    #[inline(always)]
    fn load_f16(self, from: &[u8; 2 * LANES]) -> Self::Floats {
        from_fn(|i| f16::from_le_bytes([from[2 * i], from[2 * i + 1]]).to_f32())
    }

    #[inline(always)]
    fn load_bf16(self, from: &[u8; 2 * LANES]) -> Self::Floats {
        from_fn(|i| bf16::from_le_bytes([from[2 * i], from[2 * i + 1]]).to_f32())
    }

    #[inline(always)]
    fn mul(self, a: Self::Floats, b: Self::Floats) -> Self::Floats {
        from_fn(|i| a[i] * b[i])
    }

    #[inline(always)]
    fn mul_add(self, a: Self::Floats, b: Self::Floats, c: Self::Floats) -> Self::Floats {
        from_fn(|i| a[i] * b[i] + c[i])
    }

    #[inline(always)]
    fn store(self, floats: Self::Floats) -> [f32; LANES] {
        floats
    }
}
