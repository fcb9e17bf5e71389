//! The generator behind every random choice. It is part of the execution rules, so it never changes.

/// SplitMix64 (Steele, Lea and Flood, 2014).
#[derive(Clone, Copy, Debug)]
pub(crate) struct SplitMix64(pub u64);

impl SplitMix64 {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut mixed: u64 = self.0;
        mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// The generator whose next [`fraction`](Self::fraction) is this one, rounded down. It undoes `next`.
    pub fn drawing(fraction: f64) -> Self {
        let unshift = |mixed: u64, bits: u32| mixed ^ (mixed >> bits) ^ (mixed >> (2 * bits));
        let output: u64 = ((fraction * (1_u64 << 53) as f64) as u64).min((1 << 53) - 1) << 11;
        let mixed: u64 = unshift(output, 31).wrapping_mul(0x3196_42b2_d24d_8ec3);
        let mixed: u64 = unshift(mixed, 27).wrapping_mul(0x96de_1b17_3f11_9089);
        Self(unshift(mixed, 30).wrapping_sub(0x9e37_79b9_7f4a_7c15))
    }

    /// Uniform from 0 up to, but not including, 1.
    pub fn fraction(&mut self) -> f64 {
        (self.next() >> 11) as f64 / (1_u64 << 53) as f64
    }

    /// An exponential variate divided by `weight`. Sorting by it gives a weighted random order, zero weights last.
    pub fn weighted_sort_key(&mut self, weight: f64) -> f32 {
        // libm's logarithm is the same on every platform; the standard library's is not.
        let time: f64 = libm::log(1.0 - self.fraction()).abs();
        if weight > 0.0 { ((time / weight) as f32).min(f32::MAX) } else { f32::INFINITY }
    }
}

#[cfg(test)]
mod tests {
    use super::SplitMix64;

    #[test]
    fn gives_the_published_sequence() {
        let mut generator = SplitMix64(1_234_567);
        let expected: [u64; 3] = [6_457_827_717_110_365_317, 3_203_168_211_198_807_973, 9_817_491_932_198_370_423];
        assert_eq!(expected.map(|_| generator.next()), expected);
    }

    #[test]
    fn can_be_set_to_draw_a_given_fraction() {
        for fraction in [0.0, 0.375, 0.9] {
            assert_eq!(SplitMix64::drawing(fraction).fraction(), fraction);
        }
    }
}
