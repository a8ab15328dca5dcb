//! Eight bytes of text in one integer, so that a short word is measured and read without a branch.

const EACH_BYTE: u64 = u64::MAX / 255;
const TOP_BITS: u64 = EACH_BYTE << 7;

/// The first byte is the lowest.
#[derive(Clone, Copy)]
pub(super) struct Eight(u64);

impl Eight {
    /// Past the end of the text, the bytes are line ends.
    #[inline(always)]
    pub(super) fn at(text: &[u8], start: usize) -> Self {
        match text.get(start..start + 8).and_then(<[u8]>::first_chunk) {
            Some(&bytes) => Self(u64::from_le_bytes(bytes)),
            None => Self::near_end(&text[start..]),
        }
    }

    #[cold]
    fn near_end(rest: &[u8]) -> Self {
        Self(u64::from_le_bytes(std::array::from_fn(|index| {
            rest.get(index).copied().unwrap_or(b'\n')
        })))
    }

    #[inline(always)]
    pub(super) fn byte(self, index: usize) -> u8 {
        (self.0 >> (8 * index)) as u8
    }

    /// How many bytes come before the first that is a space, below one, or no ASCII.
    #[inline(always)]
    pub(super) fn plain_length(self) -> usize {
        let stops = (self.0.wrapping_sub(EACH_BYTE * u64::from(b'!')) | self.0) & TOP_BITS;
        stops.trailing_zeros() as usize / 8
    }

    /// The value of the first `length` bytes, at least one, if they are up to eight digits; else 0.
    #[inline(always)]
    pub(super) fn number(self, length: usize) -> u32 {
        let digits = (self.0 ^ (EACH_BYTE * u64::from(b'0')))
            .wrapping_shl(64_u32.wrapping_sub(8 * length as u32));
        let is_number = (length <= 8)
            & ((digits.wrapping_add(EACH_BYTE * (128 - 10)) | digits) & TOP_BITS == 0);
        // Each product joins neighbours: digits to pairs, pairs to fours, fours to eight.
        let pairs = (digits.wrapping_mul(1 + (10 << 8)) >> 8) & 0x00ff_00ff_00ff_00ff;
        let fours = (pairs.wrapping_mul(1 + (100 << 16)) >> 16) & 0x0000_ffff_0000_ffff;
        std::hint::select_unpredictable(
            is_number,
            (fours.wrapping_mul(1 + (10_000 << 32)) >> 32) as u32,
            0,
        )
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::sheet::whole_number;

    proptest! {
        #![proptest_config(crate::testing::seeded(1000))]

        #[test]
        fn numbers_are_read_as_by_a_loop(word in "[0-9]{1,10}|[0-9]{0,3}[/:a가][0-9]{0,3}", rest in "( 12345678)?") {
            let expected = whole_number(&word).filter(|_| word.len() <= 8).unwrap_or(0);
            prop_assert_eq!(Eight::at((word.clone() + &rest).as_bytes(), 0).number(word.len()), expected);
        }
    }
}
