//! How much memory and disk there is to work with.

use std::path::Path;

use sysinfo::System;

/// Bytes that this process can take without swapping or being killed, where the system tells.
pub(crate) fn available_memory() -> Option<u64> {
    let mut system = System::new();
    system.refresh_memory();
    let machine = Some(system.available_memory()).filter(|&bytes| bytes > 0);
    // A container's own "free" figure counts the page cache, which the kernel would give up.
    let container = system.cgroup_limits().map(|limits| limits.total_memory.saturating_sub(limits.rss));
    [machine, container, address_space_limit()].into_iter().flatten().min()
}

/// The limit that `ulimit -v` sets, on Linux.
fn address_space_limit() -> Option<u64> {
    let limits = std::fs::read_to_string("/proc/self/limits").ok()?;
    let line = limits.lines().find_map(|line| line.strip_prefix("Max address space"))?;
    line.split_whitespace().next()?.parse().ok()
}

/// Free bytes on the disk that holds `folder`, or would hold it once made.
pub(crate) fn available_disk(folder: &Path) -> Option<u64> {
    let folder = std::path::absolute(folder).ok()?;
    folder.ancestors().find_map(|ancestor| fs4::available_space(ancestor).ok())
}
