//! The macOS desktop, over the accessibility API and Quartz events.
