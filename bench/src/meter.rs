//! This process's CPU time and memory. They are measured on Linux only, and are zero elsewhere.

use std::{fs, path::Path};

const DRIVER_THREAD: &str = "gpu-driver";

/// User and system time of all threads so far.
pub fn process_cpu_ms() -> f64 {
    #[cfg(target_os = "linux")]
    {
        let time = rustix::time::clock_gettime(rustix::time::ClockId::ProcessCPUTime);
        time.tv_sec as f64 * 1e3 + time.tv_nsec as f64 * 1e-6
    }
    #[cfg(not(target_os = "linux"))]
    0.0
}

fn first_number(text: &str) -> Option<f64> {
    text.split_whitespace().next()?.parse().ok()
}

fn nanoseconds_if_drivers(thread: &Path) -> Option<f64> {
    let name = fs::read_to_string(thread.join("comm")).ok()?;
    let is_drivers =
        name.trim_end() == DRIVER_THREAD || name.starts_with("llvmpipe") || name.contains("disk$");
    first_number(&fs::read_to_string(thread.join("schedstat")).ok()?).filter(|_| is_drivers)
}

/// The part of that time which the driver's threads took.
pub fn driver_cpu_ms() -> f64 {
    let threads = fs::read_dir("/proc/self/task").into_iter().flatten().flatten();
    threads.filter_map(|thread| nanoseconds_if_drivers(&thread.path())).sum::<f64>() * 1e-6
}

/// The most memory that has been resident, in MiB.
pub fn peak_rss_mb() -> f64 {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    status.split_once("VmHWM:").and_then(|(_, rest)| first_number(rest)).unwrap_or(0.0) / 1024.0
}

/// The driver's own threads inherit the name of the one that opens it, by which [`driver_cpu_ms`] knows them.
pub fn as_driver<R>(open: impl FnOnce() -> R) -> R {
    const NAME: &str = "/proc/thread-self/comm";
    let own = std::fs::read_to_string(NAME).unwrap_or_default();
    _ = std::fs::write(NAME, DRIVER_THREAD);
    let opened = open();
    _ = std::fs::write(NAME, own.trim_end());
    opened
}
