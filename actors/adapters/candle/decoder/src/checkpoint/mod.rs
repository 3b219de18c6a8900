//! Reads a model as it is published: a folder of safetensors, or a GGUF file.

mod folder;
mod gguf;

use std::borrow::Cow;
use std::path::Path;

use candle_core::Device;
use candle_core::quantized::{GgmlDType, QStorage, QTensor};

use self::folder::Folder;
use self::gguf::Gguf;
use crate::shape::{Shape, TowerShape};
use crate::{ChatTemplate, Error};

pub enum Checkpoint {
    Folder(Folder),
    Gguf(Gguf),
}

/// A tensor's name in a GGUF file, and in a folder.
pub type Name<'a> = [&'a str; 2];

impl Checkpoint {
    pub fn open(path: &Path) -> Result<Self, Error> {
        Ok(if path.is_dir() { Self::Folder(Folder::open(path)?) } else { Self::Gguf(Gguf::open(path)?) })
    }

    pub fn shape(&self) -> Result<Shape, Error> {
        match self {
            Self::Folder(folder) => folder.shape()?.checked(),
            Self::Gguf(file) => file.shape()?.checked(),
        }
    }

    pub fn tower_shape(&self) -> Result<TowerShape, Error> {
        match self {
            Self::Folder(folder) => folder.tower_shape()?.checked(),
            Self::Gguf(file) => file.tower_shape()?.checked(),
        }
    }

    /// As the text of a `tokenizer.json`.
    pub fn tokenizer(&self) -> Result<Vec<u8>, Error> {
        match self {
            Self::Folder(folder) => folder.tokenizer(),
            Self::Gguf(file) => file.tokenizer(),
        }
    }

    pub fn chat_template(&self) -> Result<Option<ChatTemplate>, Error> {
        let template = match self {
            Self::Folder(folder) => folder.chat_template()?,
            Self::Gguf(file) => file.chat_template(),
        };
        Ok(Some(template).filter(|template| !template.source.trim().is_empty()))
    }

    /// Lends the tensor of that name, which must have `count` values. The file is mapped anew each time,
    /// so that memory stays small.
    pub fn read<T>(
        &self,
        [in_gguf, in_folder]: Name,
        count: usize,
        take: impl FnOnce(GgmlDType, &[u8]) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let checked = |kind: GgmlDType, bytes: &[u8]| {
            let is_whole = bytes.len() * kind.block_size() == count * kind.type_size();
            if is_whole { take(kind, bytes) } else { Err(Error::Damaged) }
        };
        match self {
            Self::Folder(folder) => folder.read(in_folder, checked),
            Self::Gguf(file) => file.read(in_gguf, checked),
        }
    }

    pub fn floats(&self, name: Name, count: usize) -> Result<Vec<f32>, Error> {
        self.read(name, count, widen)
    }
}

/// The values of whole blocks of any kind.
pub fn widen(kind: GgmlDType, bytes: &[u8]) -> Result<Vec<f32>, Error> {
    let count = bytes.len() / kind.type_size() * kind.block_size();
    // A copy is aligned, as candle requires.
    let values = QStorage::from_data(Cow::Owned(bytes.to_vec()), &Device::Cpu, kind)
        .and_then(|storage| QTensor::new(storage, count)?.dequantize(&Device::Cpu)?.to_vec1::<f32>());
    let is_finite = |values: &Vec<f32>| values.iter().fold(true, |all, value| all & value.is_finite());
    values.ok().filter(is_finite).ok_or(Error::Damaged)
}
