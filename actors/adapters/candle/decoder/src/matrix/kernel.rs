//! Multiplies panels of 16 rows by tokens' vectors. A token's sums are made in the same order whatever
//! tokens are beside it, so reading many at once gives the very bits that reading one by one does.
// Tokens index several arrays at once, which stay in registers only under plain loops.
#![allow(clippy::needless_range_loop)]

use super::format::{Format, LINE, Q4_PART, Q4_TILE, Q6_PART, Q6_TILE, Q8_TILE};
use super::inputs::{Block, GROUP, Inputs};
use crate::simd::{Kernel, LANES, Simd};

/// Blocks of columns in a tile of Q4 or Q6.
const PARTS: usize = 8;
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
        let mut parts = Vec::new();
        for (index, panel) in self.panels.chunks(self.panel_bytes).enumerate() {
            parts.clear();
            // Unpacking costs more than a token's sums, so several passes share it.
            if self.format != Format::Q8 && self.products.len() > 2 * S::TOKENS {
                for tile in panel.chunks(self.format.panel_bytes(1)) {
                    for within in 0..PARTS {
                        parts.push(unpack(simd, self.format, tile, within));
                    }
                }
            }
            let mut turn = 0;
            for ((blocks, tokens), products) in self.inputs.groups().zip(self.products.chunks_mut(GROUP)) {
                let mut first = 0;
                while first < tokens {
                    let pass =
                        Pass { simd, panel, parts: &parts, turn, blocks: &blocks[first..], stride: tokens };
                    let (products, row) = (&mut products[first..], index * LANES);
                    turn += 1;
                    first += match (tokens - first).min(S::TOKENS) {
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

/// A block of a Q4 or Q6 tile's columns, with a byte for each weight.
struct Part<S: Simd> {
    lines: [S::Bytes; 8],
    /// Q4's scale and minimum, or Q6's scale for each half.
    factors: [S::Floats; 2],
}

#[inline(always)]
fn unpack<S: Simd>(simd: S, format: Format, tile: &[u8], within: usize) -> Part<S> {
    let mut part = Part::<S> { lines: [simd.bytes(&[0; LINE]); 8], factors: [simd.floats(0.0); 2] };
    for half in 0..2 {
        if format == Format::Q4 {
            let packed: &[u8; Q4_PART] = at(tile, 4 * LANES + within * Q4_PART);
            part.factors[half] =
                simd.mul(simd.load_f16(at(tile, half * 2 * LANES)), simd.load_i8(at(packed, half * LANES)));
            for quad in 4 * half..4 * half + 4 {
                let line = simd.bytes(at(packed, 2 * LANES + quad / 2 * LINE));
                part.lines[quad] = simd.bits(line, quad as u32 % 2 * 4, 15);
            }
        } else {
            let packed: &[u8; Q6_PART] = at(tile, 2 * LANES + (2 * within + half) * Q6_PART);
            part.factors[half] = simd.mul(simd.load_f16(at(tile, 0)), simd.load_i8(at(packed, 0)));
            let highs = simd.bytes(at(packed, LANES + 2 * LINE));
            for quad in 0..4 {
                let lows =
                    simd.bits(simd.bytes(at(packed, LANES + quad / 2 * LINE)), quad as u32 % 2 * 4, 15);
                part.lines[4 * half + quad] = simd.join(lows, simd.bits(highs, quad as u32 * 2, 3));
            }
        }
    }
    part
}

/// One pass over a panel, for `T` tokens.
struct Pass<'a, S: Simd> {
    simd: S,
    panel: &'a [u8],
    /// The panel unpacked, or nothing.
    parts: &'a [Part<S>],
    /// How many passes over it came before.
    turn: usize,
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
            Format::Q4 => self.small::<T, Q4_TILE>(Format::Q4),
            Format::Q6 => self.small::<T, Q6_TILE>(Format::Q6),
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
    fn small<const T: usize, const TILE: usize>(&self, format: Format) -> [S::Floats; T] {
        let mut sums = [self.simd.floats(0.0); T];
        if self.parts.is_empty() {
            for (index, tile) in self.panel.as_chunks::<TILE>().0.iter().enumerate() {
                for within in 0..PARTS {
                    self.prefetch::<T>(&tile[within * (TILE / PARTS)..][..TILE / PARTS]);
                    self.add_part(
                        format,
                        &mut sums,
                        &unpack(self.simd, format, tile, within),
                        PARTS * index + within,
                    );
                }
            }
        }
        // The passes take turns to ask for the next panel's lines.
        let mut next =
            self.panel.as_ptr_range().end.wrapping_add(self.turn % (TILE / PARTS).div_ceil(LINE) * LINE);
        for (index, part) in self.parts.iter().enumerate() {
            self.simd.prefetch(next);
            next = next.wrapping_add(TILE / PARTS);
            self.add_part(format, &mut sums, part, index);
        }
        sums
    }

    #[inline(always)]
    fn add_part<const T: usize>(
        &self,
        format: Format,
        sums: &mut [S::Floats; T],
        part: &Part<S>,
        index: usize,
    ) {
        let (simd, blocks): (_, &[Block; T]) = (self.simd, at(self.blocks, index * self.stride));
        let mut dots = [simd.integers(0); T];
        for half in 0..2 {
            if format == Format::Q6 {
                for token in 0..T {
                    dots[token] = simd.short_sums(&blocks[token].less_32[half]);
                }
            }
            for quad in 4 * half..4 * half + 4 {
                for token in 0..T {
                    dots[token] = simd.dot_small(dots[token], part.lines[quad], blocks[token].quads[quad]);
                }
            }
            if format == Format::Q6 || half == 1 {
                for token in 0..T {
                    dots[token] = simd.widen(dots[token]);
                }
                self.add(sums, dots, part.factors[if format == Format::Q6 { half } else { 0 }], blocks);
            }
        }
        if format == Format::Q4 {
            for token in 0..T {
                sums[token] = simd.mul_add(part.factors[1], simd.floats(blocks[token].less_sum), sums[token]);
            }
        }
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
