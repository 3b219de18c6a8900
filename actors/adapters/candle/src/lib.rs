//! The embedded model: getting its weights, and turning its tokens into tool calls.
