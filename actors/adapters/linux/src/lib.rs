//! The Linux desktop, over AT-SPI and X11.
