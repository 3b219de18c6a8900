//! Files that appear whole or not at all, and end in a checksum.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use memmap2::Mmap;
use rayon::prelude::*;

use crate::{Error, Stopped, check};

/// Writes beside the destination, and takes its place only when finished.
pub struct Sealer {
    file: BufWriter<File>,
    checksum: crc32fast::Hasher,
    partial: PathBuf,
    destination: PathBuf,
}

impl Sealer {
    /// The caller keeps other writers of `destination` away. What a killed one left is overwritten.
    pub fn create(destination: &Path) -> Result<Self, Error> {
        let partial = destination.with_extension("partial");
        let file = BufWriter::new(File::create(&partial)?);
        Ok(Self { file, checksum: crc32fast::Hasher::new(), partial, destination: destination.to_owned() })
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.checksum.update(bytes);
        Ok(self.file.write_all(bytes)?)
    }

    /// There is no sync: a file torn by a power cut fails its checksum, and can be made again.
    pub fn finish(mut self) -> Result<(), Error> {
        self.file.write_all(&self.checksum.clone().finalize().to_le_bytes())?;
        self.file.flush()?;
        Ok(fs::rename(&self.partial, &self.destination)?)
    }
}

impl Drop for Sealer {
    fn drop(&mut self) {
        // After `finish` there is nothing to remove.
        let _ = fs::remove_file(&self.partial);
    }
}

/// A mapped file whose checksum is right.
pub struct Sealed {
    map: Mmap,
    pub checksum: u32,
}

impl Sealed {
    pub fn open(path: &Path, stopped: Stopped) -> Result<Self, Error> {
        #[allow(unsafe_code)]
        // SAFETY: these files are only ever replaced by renaming, which leaves a mapping as it was.
        let map = unsafe { Mmap::map(&File::open(path)?)? };
        let (contents, stored) = map.split_last_chunk().ok_or(Error::Damaged)?;
        let hash = |piece| {
            let mut hasher = crc32fast::Hasher::new();
            check(stopped).map(|()| hasher.update(piece)).map(|()| hasher)
        };
        let mut whole = crc32fast::Hasher::new();
        for piece in contents.par_chunks(8 << 20).map(hash).collect::<Result<Vec<_>, Error>>()? {
            whole.combine(&piece);
        }
        let checksum = whole.finalize();
        if checksum != u32::from_le_bytes(*stored) {
            return Err(Error::Damaged);
        }
        Ok(Self { map, checksum })
    }

    pub fn contents(&self) -> &[u8] {
        &self.map[..self.map.len() - size_of::<u32>()]
    }
}
