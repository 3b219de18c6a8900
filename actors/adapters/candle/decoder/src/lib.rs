//! A quantized transformer decoder with a reusable cache.
