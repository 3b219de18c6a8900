//! Quantized matrices, multiplied straight from the mapped file.

mod format;
mod inputs;
mod kernel;
#[cfg(test)]
mod tests;

use rayon::prelude::*;

pub use self::format::{Format, quantize};
pub use self::inputs::Inputs;
use self::kernel::Multiply;
use crate::simd::{Isa, LANES};
use crate::{Error, Stopped, check};

/// Panels in a job. Jobs are small, so that a slow core, or one that the system takes away, holds
/// little back, and a stop is seen soon.
const JOB: usize = 4;

#[derive(Clone, Copy)]
pub struct Matrix<'a> {
    pub format: Format,
    pub rows: usize,
    pub columns: usize,
    pub panels: &'a [u8],
}

impl Matrix<'_> {
    pub fn row(self, index: usize) -> impl Iterator<Item = f32> {
        let Self { format, columns, panels, .. } = self;
        let panel = &panels[index / LANES * format.panel_bytes(columns)..];
        (0..columns).map(move |column| {
            let tile = &panel[column / format.tile_columns() * format.panel_bytes(1)..];
            format.weight(tile, index % LANES, column % format.tile_columns())
        })
    }

    /// Its rows as a GGUF file has them.
    pub fn blocks(self) -> Vec<u8> {
        let Self { format, columns, panels, .. } = self;
        let row_bytes = columns.div_ceil(format.tile_columns()) * format.block_bytes();
        let mut blocks = vec![0; self.rows * row_bytes];
        blocks.par_chunks_mut(row_bytes).enumerate().for_each(|(index, blocks)| {
            format.take_row(&panels[index / LANES * format.panel_bytes(columns)..], index % LANES, blocks);
        });
        blocks
    }

    /// The product with each token's vector, token after token.
    pub fn times(self, inputs: &Inputs, stopped: Stopped) -> Result<Vec<f32>, Error> {
        let [products] = multiply(Isa::best(), [self], inputs, stopped)?;
        Ok(products)
    }
}

/// Several matrices' products with the same inputs, with one wait for the threads.
pub fn multiply<const N: usize>(
    isa: Isa,
    matrices: [Matrix; N],
    inputs: &Inputs,
    stopped: Stopped,
) -> Result<[Vec<f32>; N], Error> {
    let tokens = inputs.tokens();
    let mut products = matrices.map(|matrix| vec![0.0; tokens * matrix.rows]);
    let (mut jobs, mut places) = (Vec::new(), Vec::new());
    for (matrix, products) in matrices.iter().zip(&mut products) {
        let panel_bytes = matrix.format.panel_bytes(matrix.columns);
        let mut by_token: Vec<_> =
            products.chunks_mut(matrix.rows).map(|products| products.chunks_mut(JOB * LANES)).collect();
        for panels in matrix.panels.chunks(JOB * panel_bytes) {
            jobs.push((matrix.format, panels, panel_bytes));
            places.extend(by_token.iter_mut().filter_map(Iterator::next));
        }
    }
    let jobs = jobs.into_par_iter().zip(places.par_chunks_mut(tokens)).with_max_len(2);
    jobs.try_for_each(|((format, panels, panel_bytes), products)| {
        check(stopped).map(|()| isa.run(Multiply { format, panels, panel_bytes, inputs, products }))
    })?;
    Ok(products)
}

/// Tiles up to 16 rows of GGUF blocks.
pub fn panel(format: Format, columns: usize, rows: &[impl AsRef<[u8]>]) -> Vec<u8> {
    let mut panel = vec![0; format.panel_bytes(columns)];
    for (row, blocks) in rows.iter().enumerate() {
        format.place_row(&mut panel, row, blocks.as_ref());
    }
    panel
}
