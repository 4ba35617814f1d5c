//! Keeps freed memory from piling up in the C library's allocator.

/// Makes glibc give each freed block of 256 KiB or more back to the system.
///
/// By default it raises that threshold as far as 32 MiB, and each thread's arena keeps what is
/// smaller. Twelve reloads of a million triangles then peak at about twice the memory.
pub fn return_large_blocks() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[allow(unsafe_code)]
    // SAFETY: `mallopt` takes no pointer, and this is called before any other thread exists.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 256 << 10);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 2 << 20);
    }
}
