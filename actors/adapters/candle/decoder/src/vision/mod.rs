//! Qwen3-VL's vision tower, which turns a picture into vectors that stand in a prompt as tokens.

mod picture;
mod weights;

use std::ops::RangeInclusive;
use std::path::Path;

pub use self::picture::Picture;
pub use self::weights::prepare_tower;
use self::weights::{Feed, Layer, Layout, Linear, Norm};
use crate::attention::{self, Head};
use crate::matrix::Inputs;
use crate::prepared::Prepared;
use crate::simd::Isa;
use crate::{Error, Stopped, math};

const NORM_EPSILON: f32 = 1e-6;
const ROPE_THETA: f32 = 10_000.0;
/// Tokens whose patches go through a matrix together. It bounds the working memory.
const CHUNK: usize = 48;

/// A picture as the language model takes it: a vector for each token of a grid.
pub struct PictureEmbedding {
    pub(crate) rows: usize,
    pub(crate) columns: usize,
    pub(crate) vectors: Vec<f32>,
    /// More of them, to add after each of the model's first layers.
    pub(crate) deepstack: Vec<Vec<f32>>,
}

impl PictureEmbedding {
    pub fn tokens(&self) -> usize {
        self.rows * self.columns
    }
}

pub struct Tower(Prepared<Layout>);

impl Tower {
    /// Maps and verifies a file that [`prepare_tower`] wrote.
    pub fn open(path: &Path, stopped: Stopped) -> Result<Self, Error> {
        Prepared::open(path, stopped).map(Self)
    }

    /// Looks at a picture, which is first resized so that it takes a number of `tokens` in that range.
    pub fn see(
        &self,
        picture: &Picture,
        tokens: RangeInclusive<usize>,
        stopped: Stopped,
    ) -> Result<PictureEmbedding, Error> {
        let Layout { shape, patches, layers, merger, .. } = &self.0.layout;
        let (merge, unit) = (shape.merge, shape.patch * shape.merge);
        let picture = picture.fitted(unit, tokens);
        let (rows, columns) = (picture.height / unit, picture.width / unit);
        let places = places(rows, columns, merge);
        rayon::scope(|_| {
            let pixels: Vec<f32> =
                places.iter().flat_map(|&place| picture.patch(place, shape.patch)).collect();
            let mut vectors = self.linear(patches, &pixels, stopped)?;
            self.add_positions(&mut vectors, &places, [rows * merge, columns * merge]);
            let turns: Vec<_> = places.iter().map(|&place| self.turns(place)).collect();
            let mut deepstack = Vec::new();
            for layer in layers {
                self.attend(layer, &mut vectors, &turns, stopped)?;
                let fed = self.feed(&layer.feed, &vectors, stopped)?;
                math::add(&mut vectors, &fed);
                deepstack
                    .extend(layer.deepstack.as_ref().map(|it| self.feed(it, &vectors, stopped)).transpose()?);
            }
            Ok(PictureEmbedding { rows, columns, vectors: self.feed(merger, &vectors, stopped)?, deepstack })
        })
    }

    /// Stretches the learned square of positions over a picture with these `sides`, in patches.
    fn add_positions(&self, vectors: &mut [f32], places: &[[usize; 2]], sides: [usize; 2]) {
        let Layout { shape, positions, .. } = &self.0.layout;
        let (learned, last) = (self.0.floats(positions), shape.grid - 1);
        for (vector, place) in vectors.chunks_mut(shape.width).zip(places) {
            let [rows, columns] = [0, 1].map(|axis| {
                let exact = (place[axis] * last) as f32 / (sides[axis] - 1).max(1) as f32;
                [(exact as usize, 1.0 - exact.fract()), (last.min(exact as usize + 1), exact.fract())]
            });
            for ((row, down), (column, across)) in
                rows.into_iter().flat_map(|row| columns.map(|it| (row, it)))
            {
                for (value, term) in
                    vector.iter_mut().zip(&learned[(row * shape.grid + column) * shape.width..])
                {
                    *value += down * across * term;
                }
            }
        }
    }

    /// Half of a head's rotary pairs follow the row, and half the column.
    fn turns(&self, place: [usize; 2]) -> Vec<f32> {
        let shape = &self.0.layout.shape;
        let pairs = shape.width / shape.heads / 4;
        let angle = move |at: usize, pair: usize| at as f32 / ROPE_THETA.powf(pair as f32 / pairs as f32);
        math::turns(place.into_iter().flat_map(|at| (0..pairs).map(move |pair| angle(at, pair))))
    }

    /// Every patch sees every other.
    fn attend(
        &self,
        layer: &Layer,
        vectors: &mut [f32],
        turns: &[Vec<f32>],
        stopped: Stopped,
    ) -> Result<(), Error> {
        let shape = &self.0.layout.shape;
        let (width, patches, chunk) = (shape.width, turns.len(), self.chunk_values() / shape.width);
        let mut heads: Vec<Head> =
            (0..shape.heads).map(|_| Head::new(width / shape.heads, patches)).collect();
        let mut all_queries = Vec::new();
        for (index, (vectors, turns)) in vectors.chunks(chunk * width).zip(turns.chunks(chunk)).enumerate() {
            let joined =
                self.linear(&layer.query_key_value, &self.norm(&layer.attention_norm, vectors), stopped)?;
            let [mut queries, mut keys, values] =
                [0, 1, 2].map(|part| joined.chunks(width).skip(part).step_by(3).collect::<Vec<_>>().concat());
            math::rotate(&mut queries, turns);
            math::rotate(&mut keys, turns);
            attention::store(&mut heads, index * chunk, &keys, &values);
            all_queries.push(queries);
        }
        for (vectors, mut found) in vectors.chunks_mut(chunk * width).zip(all_queries) {
            attention::attend(Isa::best(), &heads, &mut found, vectors.len() / width, |_| patches, stopped)?;
            math::add(vectors, &self.linear(&layer.output, &found, stopped)?);
        }
        Ok(())
    }

    fn chunk_values(&self) -> usize {
        CHUNK * self.0.layout.shape.merge.pow(2) * self.0.layout.shape.width
    }

    /// One that is as wide as a token's patches together merges them.
    fn feed(&self, feed: &Feed, vectors: &[f32], stopped: Stopped) -> Result<Vec<f32>, Error> {
        let mut fed = Vec::new();
        for vectors in vectors.chunks(self.chunk_values()) {
            let mut inner = self.linear(&feed.up, &self.norm(&feed.norm, vectors), stopped)?;
            math::gelu(&mut inner);
            fed.extend(self.linear(&feed.down, &inner, stopped)?);
        }
        Ok(fed)
    }

    fn norm(&self, norm: &Norm, vectors: &[f32]) -> Vec<f32> {
        math::standardise(
            vectors.to_vec(),
            &self.0.floats(&norm.gains),
            &self.0.floats(&norm.biases),
            NORM_EPSILON,
        )
    }

    fn linear(&self, linear: &Linear, vectors: &[f32], stopped: Stopped) -> Result<Vec<f32>, Error> {
        let matrix = self.0.matrix(&linear.matrix);
        let mut products = matrix.times(&Inputs::new(vectors, matrix.columns), stopped)?;
        math::add_to_each(&mut products, &self.0.floats(&linear.biases));
        Ok(products)
    }
}

/// The row and column of each patch in a grid of tokens. The patches of one token follow each other.
pub(crate) fn places(rows: usize, columns: usize, merge: usize) -> Vec<[usize; 2]> {
    let place = |index: usize| {
        let (token, within) = (index / (merge * merge), index % (merge * merge));
        [token / columns * merge + within / merge, token % columns * merge + within % merge]
    };
    (0..rows * columns * merge * merge).map(place).collect()
}
