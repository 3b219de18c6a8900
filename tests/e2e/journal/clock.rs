//! A clock for the real program that a test can move forward, through libfaketime.

use super::*;

pub struct Clock(PathBuf);

impl Clock {
    /// The clock, and a Ploy that goes by it.
    pub fn given_to(ploy: &Ploy) -> (Self, Ploy) {
        let library = format!("/usr/lib/{}-linux-gnu/faketime/libfaketimeMT.so.1", std::env::consts::ARCH);
        assert!(Path::new(&library).exists(), "{library} is missing: run `./x setup`");
        let clock = Self(ploy.folder().join("clock"));
        clock.set_ahead(0);
        let ploy = ploy.clone().env("LD_PRELOAD", library).env("FAKETIME_TIMESTAMP_FILE", &clock.0);
        (clock, ploy.env("FAKETIME_NO_CACHE", "1").env("FAKETIME_DONT_FAKE_MONOTONIC", "0"))
    }

    /// A timer that is asleep learns of it when anything wakes its process.
    pub fn set_ahead(&self, minutes: u32) {
        let next = self.0.with_extension("next");
        fs::write(&next, format!("+{minutes}m")).unwrap();
        fs::rename(next, &self.0).unwrap();
    }
}
