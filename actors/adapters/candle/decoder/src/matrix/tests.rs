use candle_core::quantized::{GgmlDType, QTensor};
use candle_core::{Device, Tensor};

use super::*;
use crate::tests::{NEVER, distance, noise};

fn tiled(format: Format, columns: usize, rows: &[&[u8]]) -> Vec<u8> {
    rows.chunks(LANES).flat_map(|rows| panel(format, columns, rows)).collect()
}

fn times(isa: Isa, matrix: Matrix, vectors: &[f32]) -> Vec<f32> {
    multiply(isa, [matrix], &Inputs::new(vectors, matrix.columns), NEVER).unwrap().concat()
}

#[test]
fn every_format_and_instruction_set_agrees_with_candle_for_any_number_of_tokens() {
    let (rows, columns) = (85, 512);
    // Sizes that vary along a row give every part of a block its own scale.
    let varied = noise(1, rows * columns).into_iter().enumerate().map(|(i, x)| x * (i / 16 % 7 + 1) as f32);
    let weights = Tensor::from_vec(varied.collect(), (rows, columns), &Device::Cpu).unwrap();
    for (format, kind) in
        [(Format::Q8, GgmlDType::Q8_0), (Format::Q4, GgmlDType::Q4K), (Format::Q6, GgmlDType::Q6K)]
    {
        let quantized = QTensor::quantize(&weights, kind).unwrap();
        let (rounded, blocks) = (quantized.dequantize(&Device::Cpu).unwrap(), quantized.data().unwrap());
        let panels = tiled(format, columns, &blocks.chunks(blocks.len() / rows).collect::<Vec<_>>());
        let matrix = Matrix { format, rows, columns, panels: &panels };
        assert!(matrix.blocks() == *blocks);
        for (index, row) in rounded.to_vec2().unwrap().iter().enumerate() {
            assert!(distance(&matrix.row(index).collect::<Vec<_>>(), row) < 1e-6);
        }
        let vectors = noise(2, 27 * columns);
        let tensor = Tensor::from_slice(&vectors, (27, columns), &Device::Cpu).unwrap();
        let expected = tensor.matmul(&rounded.t().unwrap()).unwrap().to_vec2().unwrap().concat();
        for isa in Isa::all() {
            let alone: Vec<_> = vectors.chunks(columns).flat_map(|it| times(isa, matrix, it)).collect();
            assert!(distance(&alone, &expected) < 0.005, "{format:?} on {isa:?}");
            for tokens in 2..=27 {
                assert_eq!(times(isa, matrix, &vectors[..tokens * columns]), alone[..tokens * rows]);
            }
        }
    }
}

#[test]
fn extremes_zeros_and_a_width_that_fills_no_block_are_exact() {
    let mut row = quantize(&[-127.0; 40]);
    row[2] = i8::MIN as u8;
    let panels = tiled(Format::Q8, 40, &[&row]);
    let matrix = Matrix { format: Format::Q8, rows: 1, columns: 40, panels: &panels };
    for isa in Isa::all() {
        let products = times(isa, matrix, [[-127.0; 40], [0.0; 40]].as_flattened());
        assert_eq!(products, [127.0 * (127.0 * 40.0 + 1.0), 0.0], "{isa:?}");
    }
}

#[test]
fn the_largest_small_weights_and_inputs_overflow_nothing() {
    let one = half::f16::ONE.to_le_bytes();
    let q6 = |levels: u8| [&[levels; 192][..], &[1; 16], &one].concat();
    let q4 = [&one[..], &[0; 2], &[1, 1, 1, 1, 0, 0, 0, 0, 1, 1, 1, 1], &[255; 128]].concat();
    for (format, row, weight) in
        [(Format::Q6, q6(0), -32.0), (Format::Q6, q6(255), 31.0), (Format::Q4, q4, 15.0)]
    {
        let panels = tiled(format, 256, &[&row]);
        let matrix = Matrix { format, rows: 1, columns: 256, panels: &panels };
        for isa in Isa::all() {
            let products = times(isa, matrix, [[-127.0; 256], [127.0; 256]].as_flattened());
            assert_eq!(
                products,
                [-127.0, 127.0].map(|input| input * weight * 256.0),
                "{format:?} on {isa:?}"
            );
        }
    }
}
