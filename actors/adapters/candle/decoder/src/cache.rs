//! The keys and values of the tokens read so far, allocated once. Truncating it is forgetting tokens.

use std::path::Path;

use crate::attention::{Head, STRIP};
use crate::sealed::{Sealed, Sealer};
use crate::shape::Shape;
use crate::{Error, Stopped, Token};

pub struct Cache {
    pub tokens: Vec<Token>,
    /// Each layer's heads.
    pub layers: Vec<Vec<Head>>,
    pub capacity: usize,
}

impl Cache {
    pub fn new(shape: &Shape, capacity: usize) -> Self {
        let head = |_| Head::new(shape.head_width, capacity);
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
            head.erase(positions..positions.next_multiple_of(STRIP));
        }
        let mut file = Sealer::create(path)?;
        file.write(&mark(weights, &self.tokens))?;
        self.used(positions).try_for_each(|bytes| file.write(bytes))?;
        file.finish()
    }

    /// Loads a saved cache, provided that it is of these weights.
    pub fn load(&mut self, path: &Path, weights: u32, stopped: Stopped) -> Result<(), Error> {
        let file = Sealed::open(path, stopped)?;
        let mut words = file.contents().as_chunks().0.iter().map(|word| u32::from_le_bytes(*word)).skip(1);
        let count = words.next().map(|count| count as usize).filter(|&count| count <= self.capacity);
        let tokens: Vec<Token> = words.take(count.ok_or(Error::Damaged)?).collect();
        let mut rest = file.contents().strip_prefix(&mark(weights, &tokens)[..]).ok_or(Error::Damaged)?;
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
