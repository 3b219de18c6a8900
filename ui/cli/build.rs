//! ScreenCaptureKit's bridge asks for these, but a library's link arguments don't reach the program.

fn main() {
    println!("cargo::rerun-if-changed=ui/cli/build.rs");
    let is_mac = std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "macos");
    if is_mac && std::env::var_os("CARGO_FEATURE_MAC_SCREENSHOTS").is_some() {
        println!("cargo::rustc-link-arg=-Wl,-rpath,/usr/lib/swift");
        // Weakly, so that on an old system Ploy starts, and says that it is too old.
        println!("cargo::rustc-link-arg=-Wl,-weak_framework,ScreenCaptureKit");
    }
}
