//! GGUF's Q8_0, Q4_K and Q6_K, with the same values in another order.
//!
//! A tile holds one GGUF block from each of 16 rows, and each row has a vector lane to itself. So one
//! instruction serves 16 rows, and no sum crosses lanes. A line is 64 bytes: four for each row.
//!
//! | Format | Columns | Tile |
//! |---|---|---|
//! | Q8 | 32 | `f16` scales; 8 lines of weights |
//! | Q4 | 256 | `f16` scales; `f16` minimums; then for each 32 columns, byte scales, byte minimums and 4 lines |
//! | Q6 | 256 | `f16` scales; then for each 16 columns, byte scales, 2 lines of low bits and 1 of high bits |

use candle_core::quantized::GgmlDType;
use half::f16;
use serde::{Deserialize, Serialize};

use super::inputs::{BLOCK, nearest, step_for};
use crate::simd::LANES;

pub const LINE: usize = 4 * LANES;
pub const Q8_TILE: usize = 2 * LANES + 8 * LINE;
pub const Q4_PART: usize = 2 * LANES + 4 * LINE;
pub const Q4_TILE: usize = 4 * LANES + 8 * Q4_PART;
pub const Q6_PART: usize = LANES + 3 * LINE;
pub const Q6_TILE: usize = 2 * LANES + 16 * Q6_PART;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Format {
    Q8,
    Q4,
    Q6,
}

/// Where a row's weight is, among lines that hold `per_byte` weights in each byte: its byte and shift.
fn place(row: usize, column: usize, per_byte: usize) -> (usize, usize) {
    let quad = column / 4;
    (quad / per_byte * LINE + 4 * row + column % 4, quad % per_byte * (8 / per_byte))
}

fn put(lines: &mut [u8], (byte, shift): (usize, usize), value: u8) {
    lines[byte] |= value << shift;
}

fn get(lines: &[u8], (byte, shift): (usize, usize)) -> u8 {
    lines[byte] >> shift
}

impl Format {
    pub fn tile_columns(self) -> usize {
        if self == Self::Q8 { BLOCK } else { 8 * BLOCK }
    }

    /// The size of 16 rows.
    pub fn panel_bytes(self, columns: usize) -> usize {
        let tile = match self {
            Self::Q8 => Q8_TILE,
            Self::Q4 => Q4_TILE,
            Self::Q6 => Q6_TILE,
        };
        columns.div_ceil(self.tile_columns()) * tile
    }

    pub fn kind(self) -> GgmlDType {
        match self {
            Self::Q8 => GgmlDType::Q8_0,
            Self::Q4 => GgmlDType::Q4K,
            Self::Q6 => GgmlDType::Q6K,
        }
    }

    /// The size of one row's block in a GGUF file.
    pub fn block_bytes(self) -> usize {
        self.kind().type_size()
    }

    /// The reverse of [`Self::place_row`], into blocks that began as zeros.
    pub fn take_row(self, panel: &[u8], row: usize, blocks: &mut [u8]) {
        for (tile, block) in panel.chunks(self.panel_bytes(1)).zip(blocks.chunks_mut(self.block_bytes())) {
            match self {
                Self::Q8 => take_q8(tile, row, block),
                Self::Q4 => take_q4(tile, row, block),
                Self::Q6 => take_q6(tile, row, block),
            }
        }
    }

    /// Puts a row of GGUF blocks in its lane of a panel that began as zeros.
    pub fn place_row(self, panel: &mut [u8], row: usize, blocks: &[u8]) {
        for (tile, block) in panel.chunks_mut(self.panel_bytes(1)).zip(blocks.chunks(self.block_bytes())) {
            match self {
                Self::Q8 => place_q8(tile, row, block),
                Self::Q4 => place_q4(tile, row, block),
                Self::Q6 => place_q6(tile, row, block),
            }
        }
    }

    /// One weight of a tile.
    pub fn weight(self, tile: &[u8], row: usize, column: usize) -> f32 {
        let half = |at: usize| f16::from_le_bytes([tile[at + 2 * row], tile[at + 2 * row + 1]]).to_f32();
        match self {
            Self::Q8 => half(0) * f32::from(get(&tile[2 * LANES..], place(row, column, 1)) as i8),
            Self::Q4 => {
                let part = &tile[4 * LANES + column / 32 * Q4_PART..];
                let level = get(&part[2 * LANES..], place(row, column % 32, 2)) & 15;
                half(0) * f32::from(part[row]) * f32::from(level)
                    - half(2 * LANES) * f32::from(part[LANES + row])
            }
            Self::Q6 => {
                let part = &tile[2 * LANES + column / 16 * Q6_PART..];
                let low = get(&part[LANES..], place(row, column % 16, 2)) & 15;
                let high = get(&part[LANES + 2 * LINE..], place(row, column % 16, 4)) & 3;
                half(0) * f32::from(part[row] as i8) * (f32::from(low | (high << 4)) - 32.0)
            }
        }
    }
}

fn place_q8(tile: &mut [u8], row: usize, block: &[u8]) {
    tile[2 * row..][..2].copy_from_slice(&block[..2]);
    for (line, quad) in tile[2 * LANES..].chunks_mut(LINE).zip(block[2..].chunks(4)) {
        line[4 * row..][..4].copy_from_slice(quad);
    }
}

fn place_q4(tile: &mut [u8], row: usize, block: &[u8]) {
    let (packed, levels) = block[4..].split_at(12);
    tile[2 * row..][..2].copy_from_slice(&block[..2]);
    tile[2 * LANES + 2 * row..][..2].copy_from_slice(&block[2..4]);
    for (index, part) in tile[4 * LANES..].chunks_mut(Q4_PART).enumerate() {
        // GGUF packs these sixteen numbers in six bits each.
        (part[row], part[LANES + row]) = match index {
            0..4 => (packed[index] & 63, packed[index + 4] & 63),
            _ => (
                (packed[index + 4] & 15) | (packed[index - 4] >> 6 << 4),
                (packed[index + 4] >> 4) | (packed[index] >> 6 << 4),
            ),
        };
        for (column, byte) in levels[index / 2 * 32..][..32].iter().enumerate() {
            put(&mut part[2 * LANES..], place(row, column, 2), (byte >> (index % 2 * 4)) & 15);
        }
    }
}

fn place_q6(tile: &mut [u8], row: usize, block: &[u8]) {
    let (lows, highs, scales) = (&block[..128], &block[128..192], &block[192..208]);
    tile[2 * row..][..2].copy_from_slice(&block[208..]);
    for (index, part) in tile[2 * LANES..].chunks_mut(Q6_PART).enumerate() {
        part[row] = scales[index];
        for column in 0..16 {
            let (half, within) = (index / 8, index % 8 * 16 + column);
            let low = (lows[half * 64 + within % 64] >> (within / 64 * 4)) & 15;
            let high = (highs[half * 32 + within % 32] >> (within / 32 * 2)) & 3;
            put(&mut part[LANES..], place(row, column, 2), low);
            put(&mut part[LANES + 2 * LINE..], place(row, column, 4), high);
        }
    }
}

fn take_q8(tile: &[u8], row: usize, block: &mut [u8]) {
    block[..2].copy_from_slice(&tile[2 * row..][..2]);
    for (line, quad) in tile[2 * LANES..].chunks(LINE).zip(block[2..].chunks_mut(4)) {
        quad.copy_from_slice(&line[4 * row..][..4]);
    }
}

fn take_q4(tile: &[u8], row: usize, block: &mut [u8]) {
    block[..2].copy_from_slice(&tile[2 * row..][..2]);
    block[2..4].copy_from_slice(&tile[2 * LANES + 2 * row..][..2]);
    let (packed, levels) = block[4..].split_at_mut(12);
    for (index, part) in tile[4 * LANES..].chunks(Q4_PART).enumerate() {
        let (scale, minimum) = (part[row], part[LANES + row]);
        if index < 4 {
            (packed[index], packed[index + 4]) = (scale, minimum);
        } else {
            packed[index + 4] = (scale & 15) | (minimum << 4);
            packed[index - 4] |= scale >> 4 << 6;
            packed[index] |= minimum >> 4 << 6;
        }
        for (column, byte) in levels[index / 2 * 32..][..32].iter_mut().enumerate() {
            *byte |= (get(&part[2 * LANES..], place(row, column, 2)) & 15) << (index % 2 * 4);
        }
    }
}

fn take_q6(tile: &[u8], row: usize, block: &mut [u8]) {
    block[208..].copy_from_slice(&tile[2 * row..][..2]);
    for (index, part) in tile[2 * LANES..].chunks(Q6_PART).enumerate() {
        block[192 + index] = part[row];
        for column in 0..16 {
            let (half, within) = (index / 8, index % 8 * 16 + column);
            let low = get(&part[LANES..], place(row, column, 2)) & 15;
            let high = get(&part[LANES + 2 * LINE..], place(row, column, 4)) & 3;
            block[half * 64 + within % 64] |= low << (within / 64 * 4);
            block[128 + half * 32 + within % 32] |= high << (within / 32 * 2);
        }
    }
}

/// A row as Q8_0 blocks, the last one filled up with zeros.
pub fn quantize(row: &[f32]) -> Vec<u8> {
    let mut blocks = vec![0; row.len().div_ceil(BLOCK) * Format::Q8.block_bytes()];
    for (block, values) in blocks.chunks_mut(Format::Q8.block_bytes()).zip(row.chunks(BLOCK)) {
        let (step, inverse) = step_for(values);
        block[..2].copy_from_slice(&f16::from_f32(step).to_le_bytes());
        for (level, value) in block[2..].iter_mut().zip(values) {
            *level = nearest(value * inverse) as u8;
        }
    }
    blocks
}
