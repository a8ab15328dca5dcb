//! Helpers that the unit tests share.

use proptest::test_runner::{Config, RngSeed};

/// Returns settings that give the same cases on every run, unless `PROPTEST_RNG_SEED` sets another
/// seed.
pub(crate) fn seeded(cases: u32) -> Config {
    let rng_seed = match Config::default().rng_seed {
        RngSeed::Random => RngSeed::Fixed(1),
        chosen => chosen,
    };
    Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Config::default()
    }
}
