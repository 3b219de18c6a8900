//! Vectors of sixteen 32-bit lanes. Each kernel is written once on [`Simd`], and compiled for every
//! instruction set, of which the best is chosen at run time.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
mod traits;

use std::sync::LazyLock;

pub use self::traits::{Halves, Kernel, LANES, Simd};

#[derive(Clone, Copy, Debug)]
pub enum Isa {
    #[cfg(target_arch = "x86_64")]
    Avx512(avx512::Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
    #[cfg(target_arch = "aarch64")]
    Neon(neon::Neon),
    Portable,
}

impl Isa {
    /// Those that this processor has, best first.
    pub fn all() -> Vec<Self> {
        let found = [
            #[cfg(target_arch = "x86_64")]
            avx512::Avx512::detect().map(Self::Avx512),
            #[cfg(target_arch = "x86_64")]
            avx2::Avx2::detect().map(Self::Avx2),
            #[cfg(target_arch = "aarch64")]
            neon::Neon::detect().map(Self::Neon),
            Some(Self::Portable),
        ];
        found.into_iter().flatten().collect()
    }

    pub fn best() -> Self {
        static BEST: LazyLock<Isa> = LazyLock::new(|| Isa::all()[0]);
        *BEST
    }

    #[inline(always)]
    pub fn run(self, kernel: impl Kernel) {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(simd) => simd.run(kernel),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(simd) => simd.run(kernel),
            #[cfg(target_arch = "aarch64")]
            Self::Neon(simd) => simd.run(kernel),
            Self::Portable => kernel.run(portable::Portable),
        }
    }
}

/// Runs plain loops, for the compiler to vectorise with the best instruction set.
#[inline(always)]
pub fn vectorised(work: impl FnOnce()) {
    struct Plain<F>(F);
    impl<F: FnOnce()> Kernel for Plain<F> {
        #[inline(always)]
        fn run<S: Simd>(self, _: S) {
            self.0();
        }
    }
    Isa::best().run(Plain(work));
}
