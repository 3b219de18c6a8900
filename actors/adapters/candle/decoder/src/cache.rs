//! The keys and values of the tokens read so far, allocated once. Truncating it is forgetting tokens.

use std::path::Path;

use half::bf16;

use crate::math::LANES;
use crate::sealed::{Sealed, Sealer};
use crate::shape::Shape;
use crate::{Error, Stopped, Token};

/// Values as little-endian `bf16`, the checkpoint's own precision.
pub type Lanes = [[u8; 2]; LANES];

/// One head of one layer. Pages that no token has reached yet take no memory.
pub struct Head {
    width: usize,
    /// For each 32 positions, a row per dimension, so that 32 scores are summed at once.
    keys: Vec<[u8; 2]>,
    /// For each 32 dimensions, a row per position.
    values: Vec<[u8; 2]>,
}

impl Head {
    pub fn store(&mut self, position: usize, key: &[f32], value: &[f32]) {
        let (width, capacity) = (self.width, self.values.len() / self.width);
        for (dimension, (&key, &value)) in key.iter().zip(value).enumerate() {
            self.keys[(position / LANES * width + dimension) * LANES + position % LANES] =
                bf16::from_f32(key).to_le_bytes();
            self.values[(dimension / LANES * capacity + position) * LANES + dimension % LANES] =
                bf16::from_f32(value).to_le_bytes();
        }
    }

    pub fn keys(&self) -> impl Iterator<Item = &[Lanes]> {
        self.keys.as_chunks().0.chunks(self.width)
    }

    pub fn values(&self) -> impl Iterator<Item = &[Lanes]> {
        self.values.as_chunks().0.chunks(self.values.len() / self.width)
    }

    /// The memory that the first `positions` take.
    fn used(&mut self, positions: usize) -> impl Iterator<Item = &mut [u8]> {
        let strip = self.values.len() / self.width * LANES;
        let keys = &mut self.keys[..positions.next_multiple_of(LANES) * self.width];
        let values = self.values.chunks_mut(strip).map(move |strip| &mut strip[..positions * LANES]);
        [keys].into_iter().chain(values).map(<[_]>::as_flattened_mut)
    }
}

pub struct Cache {
    pub tokens: Vec<Token>,
    /// Each layer's heads.
    pub layers: Vec<Vec<Head>>,
    pub capacity: usize,
}

impl Cache {
    pub fn new(shape: &Shape, capacity: usize) -> Self {
        let size = capacity.next_multiple_of(LANES) * shape.head_width;
        let head = |_| Head { width: shape.head_width, keys: vec![[0; 2]; size], values: vec![[0; 2]; size] };
        let layers = (0..shape.layers).map(|_| (0..shape.kv_heads).map(head).collect()).collect();
        Self { tokens: Vec::with_capacity(capacity), layers, capacity }
    }

    fn used(&mut self, positions: usize) -> impl Iterator<Item = &mut [u8]> {
        self.layers.iter_mut().flatten().flat_map(move |head| head.used(positions))
    }

    /// Saves what it holds, marked with the weights and tokens that it came from.
    pub fn save(&mut self, path: &Path, weights: u32) -> Result<(), Error> {
        let positions = self.tokens.len();
        // The last rows of keys have room for later positions, where an earlier prompt's may linger.
        for head in self.layers.iter_mut().flatten() {
            let zeros = vec![0.0; head.width];
            (positions..positions.next_multiple_of(LANES))
                .for_each(|spare| head.store(spare, &zeros, &zeros));
        }
        let mut file = Sealer::create(path)?;
        file.write(&mark(weights, &self.tokens))?;
        self.used(positions).try_for_each(|bytes| file.write(bytes))?;
        file.finish()
    }

    /// Loads a saved cache, provided that it is of these weights and tokens.
    pub fn load(
        &mut self,
        path: &Path,
        weights: u32,
        tokens: &[Token],
        stopped: Stopped,
    ) -> Result<(), Error> {
        let file = Sealed::open(path, stopped)?;
        let mut rest = file.contents().strip_prefix(&mark(weights, tokens)[..]).ok_or(Error::Damaged)?;
        self.tokens.clear();
        for bytes in self.used(tokens.len()) {
            bytes.copy_from_slice(rest.split_off(..bytes.len()).ok_or(Error::Damaged)?);
        }
        self.tokens.extend(tokens);
        Ok(())
    }
}

fn mark(weights: u32, tokens: &[Token]) -> Vec<u8> {
    [weights, tokens.len() as u32].iter().chain(tokens).flat_map(|word| word.to_le_bytes()).collect()
}
