//! Ploy's browser, window and floating panel on macOS.
