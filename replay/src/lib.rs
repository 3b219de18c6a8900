//! Recomputes a recorded task and explains where it differs.
