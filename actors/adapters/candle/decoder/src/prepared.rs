//! A prepared file: tensors as the kernels want them, ready to be mapped.
//!
//! It holds the tensors, each on a cache line; then their layout as JSON, its length and [`MAGIC`].

use std::ops::Range;
use std::path::Path;

use candle_core::quantized::GgmlDType;
use rayon::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::checkpoint::{Checkpoint, Name, widen};
use crate::matrix::{self, Format, Matrix};
use crate::sealed::{Sealed, Sealer};
use crate::simd::LANES;
use crate::{Error, Progress, Stopped, check};

const MAGIC: &[u8; 8] = b"PLOYwts2";
const CACHE_LINE: usize = 64;
/// Rows that are converted between two looks at the stop.
const BATCH: usize = 16 * LANES;

/// Where some bytes, or some `f32`, are in the file.
pub type Span = Range<usize>;

/// Where a matrix is in the file.
#[derive(Clone, Serialize, Deserialize)]
pub struct Slot {
    format: Format,
    rows: usize,
    columns: usize,
    panels: Span,
}

pub struct Preparer<'a> {
    pub checkpoint: &'a Checkpoint,
    file: Sealer,
    length: usize,
    stopped: Stopped<'a>,
}

impl<'a> Preparer<'a> {
    /// Only one process may write `destination` at a time.
    pub fn new(checkpoint: &'a Checkpoint, destination: &Path, stopped: Stopped<'a>) -> Result<Self, Error> {
        Ok(Self { checkpoint, file: Sealer::create(destination)?, length: 0, stopped })
    }

    pub fn bytes(&mut self, bytes: &[u8]) -> Result<Span, Error> {
        check(self.stopped)?;
        let start = self.length.next_multiple_of(CACHE_LINE);
        self.file.write(&[0; CACHE_LINE][..start - self.length])?;
        self.file.write(bytes)?;
        self.length = start + bytes.len();
        Ok(start..self.length)
    }

    pub fn floats(&mut self, name: Name, count: usize) -> Result<Span, Error> {
        let values = self.checkpoint.floats(name, count)?;
        self.bytes(&values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>())
    }

    /// Each of its rows is the checkpoint's row `order(row)`.
    pub fn matrix(
        &mut self,
        name: Name,
        [rows, columns]: [usize; 2],
        order: impl Fn(usize) -> usize + Sync,
    ) -> Result<Slot, Error> {
        self.checkpoint
            .read(name, rows * columns, |kind, bytes| self.tile(kind, bytes, [rows, columns], order))
    }

    /// Q8_0, Q4_K and Q6_K keep their values. Every other kind becomes Q8_0.
    pub fn tile(
        &mut self,
        kind: GgmlDType,
        bytes: &[u8],
        [rows, columns]: [usize; 2],
        order: impl Fn(usize) -> usize + Sync,
    ) -> Result<Slot, Error> {
        if !columns.is_multiple_of(kind.block_size()) {
            return Err(Error::Damaged);
        }
        let kept = [Format::Q8, Format::Q4, Format::Q6].into_iter().find(|format| format.kind() == kind);
        let (format, row_bytes) = (kept.unwrap_or(Format::Q8), bytes.len() / rows);
        let blocks = |row: usize| {
            let stored = &bytes[order(row) * row_bytes..][..row_bytes];
            Ok(if kept.is_some() { stored.to_vec() } else { matrix::quantize(&widen(kind, stored)?) })
        };
        let panel = |first: usize| {
            let blocks = (first..rows.min(first + LANES)).map(blocks).collect::<Result<Vec<_>, Error>>()?;
            Ok(matrix::panel(format, columns, &blocks))
        };
        let start = self.bytes(&[])?.start;
        for first in (0..rows).step_by(BATCH) {
            let firsts = (first..rows.min(first + BATCH)).into_par_iter().step_by(LANES);
            // A whole batch ends on a cache line, so nothing comes between two.
            self.bytes(&firsts.map(panel).collect::<Result<Vec<_>, Error>>()?.concat())?;
        }
        Ok(Slot { format, rows, columns, panels: start..self.length })
    }

    /// Makes each of `count` layers, and reports how far it is.
    pub fn layers<T>(
        &mut self,
        count: usize,
        progress: Progress,
        mut layer: impl FnMut(&mut Self, usize) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        let report = |index: usize| progress(index as u64 + 1, count as u64);
        (0..count).map(|index| layer(self, index).inspect(|_| report(index))).collect()
    }

    pub fn finish(mut self, layout: &impl Serialize) -> Result<(), Error> {
        let json = serde_json::to_vec(layout).map_err(|_| Error::Damaged)?;
        self.file.write(&[&json[..], &(json.len() as u64).to_le_bytes(), MAGIC].concat())?;
        self.file.finish()
    }
}

pub struct Prepared<Layout> {
    file: Sealed,
    pub layout: Layout,
}

impl<Layout: DeserializeOwned> Prepared<Layout> {
    pub fn open(path: &Path, stopped: Stopped) -> Result<Self, Error> {
        let file = Sealed::open(path, stopped)?;
        let layout = || {
            let (rest, length) = file.contents().strip_suffix(MAGIC)?.split_last_chunk()?;
            let start = rest.len().checked_sub(u64::from_le_bytes(*length).try_into().ok()?)?;
            serde_json::from_slice(&rest[start..]).ok()
        };
        Ok(Self { layout: layout().ok_or(Error::Damaged)?, file })
    }

    pub fn checksum(&self) -> u32 {
        self.file.checksum
    }

    pub fn bytes(&self, span: &Span) -> &[u8] {
        &self.file.contents()[span.clone()]
    }

    pub fn floats(&self, span: &Span) -> Vec<f32> {
        self.bytes(span).as_chunks().0.iter().copied().map(f32::from_le_bytes).collect()
    }

    pub fn matrix(&self, slot: &Slot) -> Matrix<'_> {
        Matrix {
            format: slot.format,
            rows: slot.rows,
            columns: slot.columns,
            panels: self.bytes(&slot.panels),
        }
    }
}
