//! Hints that shorten the wait for memory. They change no result, and do nothing where unknown.

/// Starts to load a value into the processor's cache.
#[inline(always)]
pub fn prefetch<T>(_value: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch changes nothing.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(_value).cast());
    }
}

/// Asks for huge pages, which spare random accesses most page faults and address look-ups.
pub fn prefer_huge_pages<T>(_memory: &[T]) {
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let start = _memory.as_ptr().cast::<libc::c_void>().cast_mut();
        let skip = start.addr().wrapping_neg() % HUGE_PAGE;
        let length = size_of_val(_memory).saturating_sub(skip) / HUGE_PAGE * HUGE_PAGE;
        // SAFETY: the range lies within the slice, and the advice leaves its contents as they are.
        unsafe { libc::madvise(start.wrapping_byte_add(skip), length, libc::MADV_HUGEPAGE) };
    }
}
