//! Brings a picture to the size and form that Qwen3-VL was trained on.

use std::ops::RangeInclusive;

/// Rows of RGB bytes.
pub struct Picture {
    pub width: usize,
    pub height: usize,
    pub rgb: Vec<u8>,
}

impl Picture {
    /// The nearest size whose sides are multiples of `unit`, and whose area is within `units` squares.
    pub(crate) fn fitted(&self, unit: usize, units: RangeInclusive<usize>) -> Self {
        let sides = [self.width, self.height].map(|side| side as f64 / unit as f64);
        let scaled = |area: usize| sides.map(|side| side / (sides[0] * sides[1] / area as f64).sqrt());
        let nearest = sides.map(f64::round_ties_even);
        let [width, height] = match (nearest[0] * nearest[1]) as usize {
            area if area > *units.end() => scaled(*units.end()).map(|side| side.floor().max(1.0)),
            area if area < *units.start() => scaled(*units.start()).map(f64::ceil),
            _ => nearest,
        }
        .map(|side| (side as usize).min(*units.end()) * unit);
        self.stretched_and_turned(width).stretched_and_turned(height)
    }

    /// Resamples each row to `length`, bicubically as Pillow does, and makes it a column.
    fn stretched_and_turned(&self, length: usize) -> Self {
        let scale = self.width as f32 / length as f32;
        let blur = scale.max(1.0);
        let mut rgb = Vec::with_capacity(length * self.height * 3);
        for place in 0..length {
            let centre = (place as f32 + 0.5) * scale;
            let first = (centre - 2.0 * blur + 0.5) as usize;
            let sources = first..self.width.min((centre + 2.0 * blur + 0.5) as usize);
            let weights: Vec<f32> = sources.map(|x| cubic((x as f32 + 0.5 - centre) / blur)).collect();
            let total: f32 = weights.iter().sum();
            for row in self.rgb.as_chunks::<3>().0.chunks(self.width) {
                rgb.extend((0..3).map(|channel| {
                    let terms =
                        weights.iter().zip(&row[first..]).map(|(w, pixel)| w * f32::from(pixel[channel]));
                    (terms.sum::<f32>() / total + 0.5) as u8
                }));
            }
        }
        Self { width: self.height, height: length, rgb }
    }

    /// A square's values between -1 and 1, a channel at a time.
    pub(crate) fn patch(&self, [row, column]: [usize; 2], side: usize) -> impl Iterator<Item = f32> {
        (0..3 * side * side).map(move |index| {
            let (y, x) = (row * side + index / side % side, column * side + index % side);
            f32::from(self.rgb[(y * self.width + x) * 3 + index / (side * side)]) / 127.5 - 1.0
        })
    }
}

fn cubic(distance: f32) -> f32 {
    match distance.abs() {
        x @ ..1.0 => (1.5 * x - 2.5) * x * x + 1.0,
        x @ ..2.0 => ((-0.5 * x + 2.5) * x - 4.0) * x + 2.0,
        _ => 0.0,
    }
}
