//! The order of the values that `lpc_max!` and `lpc_min!` take.

const TOP_BIT: u64 = 1 << 63;

/// A value with a rank: a word that sorts as the value does.
pub trait Rank {
    fn rank(self) -> u64;
}

macro_rules! rank_integers {
    ($flipped:expr, $($type:ty),*) => {$(
        impl Rank for $type {
            #[inline(always)]
            fn rank(self) -> u64 {
                self as u64 ^ $flipped
            }
        }
    )*};
}

rank_integers!(0, bool, char, u8, u16, u32, u64, usize);
rank_integers!(TOP_BIT, i8, i16, i32, i64, isize);

/// NaN ranks as zero, or it would be a best that nothing beats. There is no branch here, since it
/// would be an edge of the caller.
impl Rank for f64 {
    #[inline(always)]
    fn rank(self) -> u64 {
        let bits = self.to_bits() & u64::from(self.is_nan()).wrapping_sub(1);
        bits ^ ((bits >> 63).wrapping_neg() | TOP_BIT)
    }
}

impl Rank for f32 {
    #[inline(always)]
    fn rank(self) -> u64 {
        f64::from(self).rank()
    }
}
