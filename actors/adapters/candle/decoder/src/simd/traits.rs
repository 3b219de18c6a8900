//! What each instruction set gives a kernel.

pub const LANES: usize = 16;

/// A sum over some fours of inputs: of the first two of each, of the last two, and of all.
#[derive(Clone, Copy, Default)]
pub struct Halves {
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
    pub halves: [i16; 2],
    pub whole: i32,
}

/// An instruction set. A value of the type is proof that the processor has it.
pub trait Simd: Copy {
    /// Four bytes in each lane.
    type Bytes: Copy;
    type Integers: Copy;
    type Floats: Copy;
    /// About how many vectors fit in the registers.
    const REGISTERS: usize;
    /// The most tokens in a pass over a matrix's rows.
    const TOKENS: usize = Self::REGISTERS * 3 / 8;
    /// [`Self::dot_signed`] takes each weight as 128 more than it is.
    const RAISES_SIGNED: bool = false;

    fn bytes(self, from: &[u8; 4 * LANES]) -> Self::Bytes;
    /// Of each byte, the bits of `mask` that are left after a shift to the right.
    fn bits(self, bytes: Self::Bytes, shift: u32, mask: u8) -> Self::Bytes;
    /// Each byte of `low`, plus 16 times that of `high`. Both are below 16.
    fn join(self, low: Self::Bytes, high: Self::Bytes) -> Self::Bytes;

    fn integers(self, value: i32) -> Self::Integers;
    /// Adds to each lane its four weights, which have a sign, times the four inputs. No input is -128.
    fn dot_signed(self, sums: Self::Integers, weights: Self::Bytes, inputs: [i8; 4]) -> Self::Integers;

    /// Starts short sums, which only [`Self::dot_small`] adds to and only [`Self::widen`] reads. A set may keep a
    /// lane's in two halves of 16 bits, so each half must end within that, though it may wrap on the way.
    #[inline(always)]
    fn short_sums(self, start: &Halves) -> Self::Integers {
        self.integers(start.whole)
    }
    /// Adds to each lane its four weights, all below 64, times the four inputs.
    fn dot_small(self, short_sums: Self::Integers, weights: Self::Bytes, inputs: [i8; 4]) -> Self::Integers;
    #[inline(always)]
    fn widen(self, short_sums: Self::Integers) -> Self::Integers {
        short_sums
    }

    fn floats(self, value: f32) -> Self::Floats;
    fn convert(self, integers: Self::Integers) -> Self::Floats;
    fn load_i8(self, from: &[u8; LANES]) -> Self::Floats;
    fn load_f16(self, from: &[u8; 2 * LANES]) -> Self::Floats;
    fn load_bf16(self, from: &[u8; 2 * LANES]) -> Self::Floats;
    fn mul(self, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    /// `a * b + c`.
    fn mul_add(self, a: Self::Floats, b: Self::Floats, c: Self::Floats) -> Self::Floats;
    fn store(self, floats: Self::Floats) -> [f32; LANES];

    /// Asks for memory ahead of its use. Any address will do.
    #[inline(always)]
    fn prefetch(self, _address: *const u8) {}
}

/// Work to compile for each instruction set. All that it calls must be inlined to gain from that.
pub trait Kernel {
    fn run<S: Simd>(self, simd: S);
}

/// Four inputs as one lane.
#[inline(always)]
pub(super) fn lane(inputs: [i8; 4]) -> i32 {
    i32::from_ne_bytes(inputs.map(i8::cast_unsigned))
}
