//! Multiplies panels of 16 rows by tokens' vectors. A token's sums are made in the same order whatever
//! tokens are beside it, so reading many at once gives the very bits that reading one by one does.
// Tokens index several arrays at once, which stay in registers only under plain loops.
#![allow(clippy::needless_range_loop)]

use super::format::{Format, LINE, Q4_PART, Q4_TILE, Q6_PART, Q6_TILE, Q8_TILE};
use super::inputs::{Block, GROUP, Inputs};
use crate::simd::{Kernel, LANES, Simd};

/// How far ahead to ask for weights.
const AHEAD: usize = 4096;

pub struct Multiply<'a, 'b> {
    pub format: Format,
    pub panels: &'a [u8],
    pub panel_bytes: usize,
    pub inputs: &'a Inputs,
    /// For each token, a place for its product with each row.
    pub products: &'a mut [&'b mut [f32]],
}

impl Kernel for Multiply<'_, '_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        for (index, panel) in self.panels.chunks(self.panel_bytes).enumerate() {
            for ((blocks, tokens), products) in self.inputs.groups().zip(self.products.chunks_mut(GROUP)) {
                let mut first = 0;
                while first < tokens {
                    let pass = Pass { simd, panel, blocks: &blocks[first..], stride: tokens };
                    let (products, row) = (&mut products[first..], index * LANES);
                    first += match (tokens - first).min(S::REGISTERS * 3 / 8) {
                        12.. => pass.write::<12>(self.format, products, row),
                        8.. => pass.write::<8>(self.format, products, row),
                        6.. => pass.write::<6>(self.format, products, row),
                        4.. => pass.write::<4>(self.format, products, row),
                        3 => pass.write::<3>(self.format, products, row),
                        2 => pass.write::<2>(self.format, products, row),
                        _ => pass.write::<1>(self.format, products, row),
                    };
                }
            }
        }
    }
}

/// One pass over a panel, for `T` tokens.
struct Pass<'a, S> {
    simd: S,
    panel: &'a [u8],
    blocks: &'a [Block],
    stride: usize,
}

#[inline(always)]
fn at<const N: usize, T>(items: &[T], start: usize) -> &[T; N] {
    items[start..].first_chunk().expect("the layout has room for it")
}

impl<S: Simd> Pass<'_, S> {
    #[inline(always)]
    fn write<const T: usize>(&self, format: Format, products: &mut [&mut [f32]], row: usize) -> usize {
        let sums = match format {
            Format::Q8 => self.q8::<T>(),
            Format::Q4 => self.q4::<T>(),
            Format::Q6 => self.q6::<T>(),
        };
        for token in 0..T {
            let (sums, places) = (self.simd.store(sums[token]), &mut products[token][row..]);
            match places.first_chunk_mut() {
                Some(places) => *places = sums,
                None => places.copy_from_slice(&sums[..places.len()]),
            }
        }
        T
    }

    /// One token reads memory in a steady stream, which the processor follows faster unaided.
    #[inline(always)]
    fn prefetch<const T: usize>(&self, bytes: &[u8]) {
        if T == 1 {
            return;
        }
        for line in 0..bytes.len().div_ceil(LINE) {
            self.simd.prefetch(bytes.as_ptr().wrapping_add(AHEAD + line * LINE));
        }
    }

    #[inline(always)]
    fn q8<const T: usize>(&self) -> [S::Floats; T] {
        let simd = self.simd;
        let mut sums = [simd.floats(0.0); T];
        for (index, tile) in self.panel.as_chunks::<Q8_TILE>().0.iter().enumerate() {
            self.prefetch::<T>(tile);
            let blocks: &[Block; T] = at(self.blocks, index * self.stride);
            let mut dots = [simd.integers(0); T];
            if S::RAISES_SIGNED {
                for token in 0..T {
                    dots[token] = simd.integers(blocks[token].less_128);
                }
            }
            for quad in 0..8 {
                let weights = simd.bytes(at(tile, 2 * LANES + quad * LINE));
                for token in 0..T {
                    dots[token] = simd.dot_signed(dots[token], weights, blocks[token].quads[quad]);
                }
            }
            self.add(&mut sums, dots, simd.load_f16(at(tile, 0)), blocks);
        }
        sums
    }

    #[inline(always)]
    fn q4<const T: usize>(&self) -> [S::Floats; T] {
        let simd = self.simd;
        let mut sums = [simd.floats(0.0); T];
        for (index, tile) in self.panel.as_chunks::<Q4_TILE>().0.iter().enumerate() {
            for (within, part) in tile[4 * LANES..].as_chunks::<Q4_PART>().0.iter().enumerate() {
                self.prefetch::<T>(part);
                let blocks: &[Block; T] = at(self.blocks, (8 * index + within) * self.stride);
                let mut dots = [simd.integers(0); T];
                for quad in 0..8 {
                    let line = simd.bytes(at(part, 2 * LANES + quad / 2 * LINE));
                    let weights = simd.bits(line, quad as u32 % 2 * 4, 15);
                    for token in 0..T {
                        dots[token] = simd.dot_small(dots[token], weights, blocks[token].quads[quad]);
                    }
                }
                let scales = simd.mul(simd.load_f16(at(tile, 0)), simd.load_i8(at(part, 0)));
                self.add(&mut sums, dots, scales, blocks);
                let minimums = simd.mul(simd.load_f16(at(tile, 2 * LANES)), simd.load_i8(at(part, LANES)));
                for token in 0..T {
                    sums[token] = simd.mul_add(minimums, simd.floats(blocks[token].less_sum), sums[token]);
                }
            }
        }
        sums
    }

    #[inline(always)]
    fn q6<const T: usize>(&self) -> [S::Floats; T] {
        let simd = self.simd;
        let mut sums = [simd.floats(0.0); T];
        for (index, tile) in self.panel.as_chunks::<Q6_TILE>().0.iter().enumerate() {
            for (within, part) in tile[2 * LANES..].as_chunks::<Q6_PART>().0.iter().enumerate() {
                self.prefetch::<T>(part);
                let blocks: &[Block; T] = at(self.blocks, (8 * index + within / 2) * self.stride);
                let mut dots = [simd.integers(0); T];
                for token in 0..T {
                    dots[token] = simd.integers(blocks[token].less_32[within % 2]);
                }
                let highs = simd.bytes(at(part, LANES + 2 * LINE));
                for quad in 0..4 {
                    let lows =
                        simd.bits(simd.bytes(at(part, LANES + quad / 2 * LINE)), quad as u32 % 2 * 4, 15);
                    let weights = simd.join(lows, simd.bits(highs, quad as u32 * 2, 3));
                    for token in 0..T {
                        let inputs = blocks[token].quads[within % 2 * 4 + quad];
                        dots[token] = simd.dot_small(dots[token], weights, inputs);
                    }
                }
                let scales = simd.mul(simd.load_f16(at(tile, 0)), simd.load_i8(at(part, 0)));
                self.add(&mut sums, dots, scales, blocks);
            }
        }
        sums
    }

    #[inline(always)]
    fn add<const T: usize>(
        &self,
        sums: &mut [S::Floats; T],
        dots: [S::Integers; T],
        scales: S::Floats,
        blocks: &[Block; T],
    ) {
        let simd = self.simd;
        for token in 0..T {
            let scales = simd.mul(scales, simd.floats(blocks[token].step));
            sums[token] = simd.mul_add(simd.convert(dots[token]), scales, sums[token]);
        }
    }
}
