//! How a part of a document or a sheet looks.

pub mod colours;
pub mod formats;
pub mod selection;
