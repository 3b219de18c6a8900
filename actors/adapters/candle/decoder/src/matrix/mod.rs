//! Q8_0 matrices, laid out for the kernels that multiply them straight from the mapped file.
//!
//! As in GGUF's Q8_0, each run of 32 weights in a row is 32 bytes and an `f16` scale. A tile holds one
//! such run from each of 16 rows: the 16 scales, then the weights two columns at a time. So one vector
//! instruction serves many rows, and no sum ever crosses a vector's lanes.

#[cfg(target_arch = "x86_64")]
mod avx2;

use half::f16;
use rayon::prelude::*;

/// Columns that share a scale.
pub const BLOCK: usize = 32;
/// Rows that are multiplied together.
pub const PANEL: usize = 16;
const SCALE_BYTES: usize = PANEL * size_of::<f16>();
const TILE_BYTES: usize = SCALE_BYTES + PANEL * BLOCK;

type Tile = [u8; TILE_BYTES];

/// Multiplies a panel's tiles by each token's inputs, giving one sum per token and row.
type Kernel = fn(&[Tile], &[i16], &mut [[f32; PANEL]]);

pub fn packed_size(rows: usize, columns: usize) -> usize {
    rows / PANEL * (columns / BLOCK) * TILE_BYTES
}

fn weight_index(row: usize, column: usize) -> usize {
    SCALE_BYTES + column / 2 * 2 * PANEL + row * 2 + column % 2
}

fn scale(tile: &Tile, row: usize) -> f32 {
    f16::from_le_bytes([tile[2 * row], tile[2 * row + 1]]).to_f32()
}

/// The step that maps the largest magnitude to `levels`, and its inverse.
fn step_for(values: &[f32], levels: f32) -> (f32, f32) {
    // Magnitudes order as their bits do, and an integer maximum vectorises.
    let largest = values.iter().map(|value| value.abs().to_bits()).max().map_or(0.0, f32::from_bits);
    let step = largest / levels;
    (step, if step.is_normal() { step.recip() } else { 0.0 })
}

/// Rounds a value within `i16`'s range: adding 1.5 × 2²³ leaves it in the low bits.
fn nearest(value: f32) -> i16 {
    (value + 12_582_912.0).to_bits() as i16
}

/// Quantizes a row-major matrix.
pub fn pack(values: &[f32], columns: usize) -> Vec<u8> {
    let mut packed = vec![0; packed_size(values.len() / columns, columns)];
    let panels = packed.chunks_mut(packed_size(PANEL, columns)).zip(values.chunks(PANEL * columns));
    for (panel, rows) in panels {
        for (row, values) in rows.chunks(columns).enumerate() {
            for (tile, block) in
                panel.as_chunks_mut::<TILE_BYTES>().0.iter_mut().zip(values.as_chunks::<BLOCK>().0)
            {
                let (step, inverse) = step_for(block, 127.0);
                tile[2 * row..][..2].copy_from_slice(&f16::from_f32(step).to_le_bytes());
                for (column, value) in block.iter().enumerate() {
                    tile[weight_index(row, column)] = nearest(value * inverse) as u8;
                }
            }
        }
    }
    packed
}

/// Some tokens' vectors in 16 bits, which AVX2 multiplies as fast as 8, and far more exactly.
pub struct Inputs {
    values: Vec<i16>,
    steps: Vec<f32>,
}

impl Inputs {
    pub fn new(vectors: &[f32], columns: usize) -> Self {
        let mut inputs = Self { values: Vec::with_capacity(vectors.len()), steps: Vec::new() };
        for vector in vectors.chunks(columns) {
            let (step, inverse) = step_for(vector, 32_767.0);
            inputs.values.extend(vector.iter().map(|value| nearest(value * inverse)));
            inputs.steps.push(step);
        }
        inputs
    }
}

#[derive(Clone, Copy)]
pub struct Matrix<'a> {
    tiles: &'a [Tile],
    tiles_per_panel: usize,
}

impl<'a> Matrix<'a> {
    pub fn new(packed: &'a [u8], columns: usize) -> Self {
        Self { tiles: packed.as_chunks().0, tiles_per_panel: columns / BLOCK }
    }

    pub fn row(self, index: usize) -> impl Iterator<Item = f32> {
        let (panel, row) = (index / PANEL, index % PANEL);
        self.tiles[panel * self.tiles_per_panel..][..self.tiles_per_panel].iter().flat_map(move |tile| {
            let scale = scale(tile, row);
            (0..BLOCK).map(move |column| f32::from(tile[weight_index(row, column)] as i8) * scale)
        })
    }

    /// The product with each token's vector, token after token.
    pub fn times(self, inputs: &Inputs) -> Vec<f32> {
        self.times_with(best_kernel(), inputs)
    }

    fn times_with(self, kernel: Kernel, inputs: &Inputs) -> Vec<f32> {
        let (tokens, panels) = (inputs.steps.len(), self.tiles.len() / self.tiles_per_panel);
        let mut sums = vec![[0.0; PANEL]; panels * tokens];
        let jobs = sums.par_chunks_mut(tokens).zip(self.tiles.par_chunks(self.tiles_per_panel));
        // Small jobs, so that a core that the system takes away holds little back.
        jobs.with_max_len(16).for_each(|(sums, panel)| kernel(panel, &inputs.values, sums));
        let mut products = Vec::with_capacity(sums.len());
        for (token, step) in inputs.steps.iter().enumerate() {
            products.extend(sums[token..].iter().step_by(tokens).map(|sums| sums.map(|sum| sum * step)));
        }
        products.into_flattened()
    }
}

fn best_kernel() -> Kernel {
    #[cfg(target_arch = "x86_64")]
    if let Some(kernel) = avx2::kernel() {
        return kernel;
    }
    portable
}

/// Plain code, in a shape that the compiler turns into the target's own vector instructions.
fn portable(panel: &[Tile], inputs: &[i16], sums: &mut [[f32; PANEL]]) {
    let (blocks, _) = inputs.as_chunks::<BLOCK>();
    for (index, tile) in panel.iter().enumerate() {
        let scales: [f32; PANEL] = std::array::from_fn(|row| scale(tile, row));
        let (pairs, _) = tile[SCALE_BYTES..].as_chunks::<{ 2 * PANEL }>();
        for (sums, block) in sums.iter_mut().zip(blocks[index..].iter().step_by(panel.len())) {
            let mut totals = [0; PANEL];
            for (weights, [even, odd]) in pairs.iter().zip(block.as_chunks().0) {
                for (total, [first, second]) in totals.iter_mut().zip(weights.as_chunks().0) {
                    *total += i32::from(*first as i8) * i32::from(*even)
                        + i32::from(*second as i8) * i32::from(*odd);
                }
            }
            for row in 0..PANEL {
                sums[row] += totals[row] as f32 * scales[row];
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use candle_core::quantized::{GgmlDType, QMatMul, QTensor};
    use candle_core::{Device, Module, Tensor};

    use super::*;
    use crate::tests::{distance, noise};

    #[test]
    fn every_kernel_agrees_with_candle_for_any_number_of_tokens() {
        let (rows, columns) = (48, 256);
        let weights = noise(1, rows * columns);
        let tensor = Tensor::from_slice(&weights, (rows, columns), &Device::Cpu).unwrap();
        let quantized = QTensor::quantize(&tensor, GgmlDType::Q8_0).unwrap();
        let rounded = quantized.dequantize(&Device::Cpu).unwrap().t().unwrap();
        let reference = QMatMul::from_qtensor(quantized).unwrap();
        let packed = pack(&weights, columns);
        for tokens in 1..=11 {
            let vectors = noise(2, tokens * columns);
            let tensor = Tensor::from_slice(&vectors, (tokens, columns), &Device::Cpu).unwrap();
            let flat = |product: Tensor| product.flatten_all().unwrap().to_vec1().unwrap();
            for kernel in [portable, best_kernel()] {
                let ours = Matrix::new(&packed, columns).times_with(kernel, &Inputs::new(&vectors, columns));
                // candle rounds its inputs to 8 bits, so the product with unrounded ones is the closer.
                assert!(distance(&ours, &flat(reference.forward(&tensor).unwrap())) < 0.01);
                assert!(distance(&ours, &flat(tensor.matmul(&rounded).unwrap())) < 0.001);
            }
        }
    }

    #[test]
    fn the_largest_values_and_zeros_do_not_overflow() {
        let packed = pack(&[-1.0; PANEL * BLOCK], BLOCK);
        let inputs = Inputs::new([[-1.0; BLOCK], [0.0; BLOCK]].as_flattened(), BLOCK);
        let products = Matrix::new(&packed, BLOCK).times(&inputs);
        assert!(distance(&products, [[32.0; PANEL], [0.0; PANEL]].as_flattened()) < 0.001);
    }
}
