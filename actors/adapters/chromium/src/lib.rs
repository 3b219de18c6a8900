//! Ploy's browser on Linux: Chromium over its debugging pipe.
