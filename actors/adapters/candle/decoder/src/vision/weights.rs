//! The vision tower's tensors, and what each kind of checkpoint calls them.

use std::convert::identity;
use std::path::Path;

use candle_core::quantized::GgmlDType;
use serde::{Deserialize, Serialize};

use crate::checkpoint::{Checkpoint, Name};
use crate::prepared::{Preparer, Slot, Span};
use crate::shape::TowerShape;
use crate::{Error, Progress, Stopped, math};

#[derive(Serialize, Deserialize)]
pub struct Layout {
    pub shape: TowerShape,
    pub patches: Linear,
    pub positions: Span,
    pub layers: Vec<Layer>,
    pub merger: Feed,
}

#[derive(Serialize, Deserialize)]
pub struct Layer {
    pub attention_norm: Norm,
    pub query_key_value: Linear,
    pub output: Linear,
    pub feed: Feed,
    pub deepstack: Option<Feed>,
}

/// A norm, and two matrices with GELU between them.
#[derive(Serialize, Deserialize)]
pub struct Feed {
    pub norm: Norm,
    pub up: Linear,
    pub down: Linear,
}

#[derive(Serialize, Deserialize)]
pub struct Linear {
    pub matrix: Slot,
    pub biases: Span,
}

#[derive(Serialize, Deserialize)]
pub struct Norm {
    pub gains: Span,
    pub biases: Span,
}

/// Turns the tower at `source`, a checkpoint's folder or an `mmproj` file, into the file `destination`.
pub fn prepare_tower(
    source: &Path,
    destination: &Path,
    progress: Progress,
    stopped: Stopped,
) -> Result<(), Error> {
    let checkpoint = Checkpoint::open(source)?;
    let shape = checkpoint.tower_shape()?;
    let mut file = Preparer::new(&checkpoint, destination, stopped)?;
    let (width, merged) = (shape.width, shape.width * shape.merge.pow(2));
    let positions = ["v.position_embd.weight", "model.visual.pos_embed.weight"];
    let layout = Layout {
        patches: patches(&mut file, &shape)?,
        positions: file.floats(positions, shape.grid.pow(2) * width)?,
        layers: file.layers(shape.layers, progress, |file, index| layer(file, &shape, index))?,
        merger: Feed {
            norm: norm(&mut file, ["v.post_ln", "merger.norm"], width)?,
            up: linear(&mut file, ["mm.0", "merger.linear_fc1"], [merged, merged])?,
            down: linear(&mut file, ["mm.2", "merger.linear_fc2"], [shape.out_width, merged])?,
        },
        shape,
    };
    file.finish(&layout)
}

fn layer(file: &mut Preparer, shape: &TowerShape, index: usize) -> Result<Layer, Error> {
    let TowerShape { width, inner_width, .. } = *shape;
    let merged = width * shape.merge.pow(2);
    let own = |in_gguf: &str, in_folder: &str| {
        [format!("v.blk.{index}.{in_gguf}"), format!("blocks.{index}.{in_folder}")]
    };
    let deepstack = |file: &mut Preparer, rank: usize| {
        let own = |in_gguf: &str, in_folder: &str| {
            [format!("v.deepstack.{index}.{in_gguf}"), format!("deepstack_merger_list.{rank}.{in_folder}")]
        };
        Ok::<_, Error>(Feed {
            norm: norm(file, own("norm", "norm"), merged)?,
            up: linear(file, own("fc1", "linear_fc1"), [merged, merged])?,
            down: linear(file, own("fc2", "linear_fc2"), [shape.out_width, merged])?,
        })
    };
    let rank = shape.deepstack.iter().position(|&layer| layer == index);
    Ok(Layer {
        attention_norm: norm(file, own("ln1", "norm1"), width)?,
        query_key_value: linear(file, own("attn_qkv", "attn.qkv"), [3 * width, width])?,
        output: linear(file, own("attn_out", "attn.proj"), [width, width])?,
        feed: Feed {
            norm: norm(file, own("ln2", "norm2"), width)?,
            up: linear(file, own("ffn_up", "mlp.linear_fc1"), [inner_width, width])?,
            down: linear(file, own("ffn_down", "mlp.linear_fc2"), [width, inner_width])?,
        },
        deepstack: rank.map(|rank| deepstack(file, rank)).transpose()?,
    })
}

/// Lends the full names of a module's `weight` or `bias`.
fn named<T>(module: &[impl AsRef<str>; 2], part: &str, take: impl FnOnce(Name) -> T) -> T {
    let [in_gguf, in_folder] = module.each_ref().map(AsRef::as_ref);
    take([&format!("{in_gguf}.{part}"), &format!("model.visual.{in_folder}.{part}")])
}

fn norm(file: &mut Preparer, module: [impl AsRef<str>; 2], width: usize) -> Result<Norm, Error> {
    Ok(Norm {
        gains: named(&module, "weight", |name| file.floats(name, width))?,
        biases: named(&module, "bias", |name| file.floats(name, width))?,
    })
}

fn linear(file: &mut Preparer, module: [impl AsRef<str>; 2], size: [usize; 2]) -> Result<Linear, Error> {
    Ok(Linear {
        matrix: named(&module, "weight", |name| file.matrix(name, size, identity))?,
        biases: named(&module, "bias", |name| file.floats(name, size[0]))?,
    })
}

/// The model takes two frames of video at once. A picture is both, so their weights are added up.
fn patches(file: &mut Preparer, shape: &TowerShape) -> Result<Linear, Error> {
    let (module, area) = (["v.patch_embd", "patch_embed.proj"], shape.patch.pow(2));
    let read = |part, frames: usize| {
        named(&module, part, |name| file.checkpoint.floats(name, frames * shape.width * 3 * area))
    };
    let [mut weights, later] = match file.checkpoint {
        Checkpoint::Gguf(_) => [read("weight", 1)?, read("weight.1", 1)?],
        Checkpoint::Folder(_) => {
            let both = read("weight", 2)?;
            [0, 1].map(|frame| both.chunks(area).skip(frame).step_by(2).flatten().copied().collect())
        }
    };
    math::add(&mut weights, &later);
    let bytes: Vec<u8> = weights.iter().flat_map(|weight| weight.to_le_bytes()).collect();
    Ok(Linear {
        matrix: file.tile(GgmlDType::F32, &bytes, [shape.width, 3 * area], identity)?,
        biases: named(&module, "bias", |name| file.floats(name, shape.width))?,
    })
}
