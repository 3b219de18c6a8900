//! Private desktops, scripted models and local servers for tests and benchmarks.
