//! Vector instructions, chosen at run time.
//!
//! The vector code is written for eight lanes and never fuses a multiplication with an addition,
//! so it gives the same bytes on every processor.

/// Evaluates the body with `simd` bound to AVX2 where the processor has it, else to what every
/// processor of its kind has. Other levels would take longer to compile and gain nothing.
macro_rules! vectorized {
    ($simd:ident => $body:expr) => {{
        let level = fearless_simd::Level::new();
        #[cfg(target_arch = "x86_64")]
        match (level.as_avx2(), level.as_sse2()) {
            (Some($simd), _) => fearless_simd::Simd::vectorize($simd, #[inline(always)] || $body),
            (None, Some($simd)) => fearless_simd::Simd::vectorize($simd, #[inline(always)] || $body),
            (None, None) => unreachable!("every x86-64 processor has SSE2"),
        }
        #[cfg(not(target_arch = "x86_64"))]
        fearless_simd::dispatch!(level, $simd => $body)
    }};
}
pub(crate) use vectorized;
