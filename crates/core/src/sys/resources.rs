//! What the system has to work with: its memory, disk, folders and processor.

use std::{
    env,
    fs::read_to_string,
    path::{Path, PathBuf},
};

use etcetera::BaseStrategy;
use itertools::Itertools;
use sysinfo::{CpuRefreshKind, System};

pub fn cache_folder() -> Option<PathBuf> {
    etcetera::choose_base_strategy().ok().map(|folders| folders.cache_dir())
}

pub fn host_name() -> String {
    System::host_name().unwrap_or_default()
}

/// The processor's brand, or else its architecture.
pub fn processor_name() -> String {
    let mut system = System::new();
    system.refresh_cpu_list(CpuRefreshKind::nothing());
    system.cpus().first().map_or(env::consts::ARCH, |cpu| cpu.brand().trim()).to_owned()
}

/// Bytes that this process can take without swapping or being killed, where the system tells.
pub fn available_memory() -> Option<u64> {
    let mut system = System::new();
    system.refresh_memory();
    // On macOS, compressed pages can bring the "available" figure near zero while much is unused.
    let unused = system.total_memory().saturating_sub(system.used_memory());
    let machine = Some(system.available_memory().max(unused)).filter(|&bytes| bytes > 0);
    let groups = read_to_string("/proc/self/cgroup").unwrap_or_default();
    [machine, room_in_cgroups(&groups, Path::new("/sys/fs/cgroup")), address_space_limit()].into_iter().flatten().min()
}

/// The least room that any of this process's control groups, or their ancestors, has left. A container's limit is on
/// the root group, and a Slurm job's on one further down. The page cache counts as room, since the kernel would give
/// it up.
fn room_in_cgroups(groups: &str, root: &Path) -> Option<u64> {
    let room = |line: &str| {
        let (root, limit_file, used_key, group) = match line.splitn(3, ':').collect_vec()[..] {
            [_, "", group] => (root.to_owned(), "memory.max", "anon ", group),
            [_, "memory", group] => (root.join("memory"), "memory.limit_in_bytes", "total_rss ", group),
            _ => return None,
        };
        let room_in = |group: &Path| {
            let read = |file: &str| read_to_string(root.join(group).join(file)).ok();
            let limit: u64 = read(limit_file)?.trim().parse().ok()?;
            let used = read("memory.stat")
                .and_then(|text| text.lines().find_map(|it| it.strip_prefix(used_key)?.parse().ok()));
            Some(limit.saturating_sub(used.unwrap_or(0)))
        };
        Path::new(group.trim_start_matches('/')).ancestors().filter_map(room_in).min()
    };
    groups.lines().filter_map(room).min()
}

/// The limit that `ulimit -v` sets, on Linux.
fn address_space_limit() -> Option<u64> {
    let limits = read_to_string("/proc/self/limits").ok()?;
    let line = limits.lines().find_map(|line| line.strip_prefix("Max address space"))?;
    line.split_whitespace().next()?.parse().ok()
}

/// Tells of a mapping whether the system has huge pages to give, and yet most of it is on small ones. Only Linux says.
/// Asking makes it walk the pages of every mapping, so one answer serves for them all.
pub fn lack_of_huge_pages() -> impl Fn(&[u8]) -> bool {
    let read = |path| read_to_string(path).unwrap_or_default();
    let setting = read("/sys/kernel/mm/transparent_hugepage/enabled");
    let has_some = ["[always]", "[madvise]"].iter().any(|choice| setting.contains(choice));
    let smaps = if has_some { read("/proc/self/smaps") } else { String::new() };
    move |map| huge_bytes(&smaps, map.as_ptr().addr()).is_some_and(|huge| huge < map.len() / 2)
}

/// The bytes on huge pages of the mapping that starts at this address.
fn huge_bytes(smaps: &str, address: usize) -> Option<usize> {
    let start = format!("{address:08x}-");
    let fields = smaps.lines().skip_while(|line| !line.starts_with(&start)).skip(1);
    let kilobytes = |line: &str| match line.split_whitespace().collect_vec()[..] {
        ["AnonHugePages:" | "FilePmdMapped:" | "ShmemPmdMapped:", size, "kB"] => size.parse::<usize>().ok(),
        _ => None,
    };
    let sizes = fields.take_while(|line| !line.starts_with("VmFlags:")).filter_map(kilobytes);
    sizes.reduce(|sum, size| sum + size).map(|sum| sum * 1024)
}

/// Free bytes on the disk that holds `folder`, or would hold it once made.
pub fn available_disk(folder: &Path) -> Option<u64> {
    let folder = std::path::absolute(folder).ok()?;
    folder.ancestors().find_map(|ancestor| fs4::available_space(ancestor).ok())
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn huge_pages_are_counted_for_one_mapping_alone() {
        let mapping = |range: &str, huge: u32| {
            format!(
                "{range} r--s 0 fe:00 7 /a.pdb\nRss: 9000 kB\nAnonHugePages: 0 kB\nFilePmdMapped: {huge} kB\nVmFlags: rd\n"
            )
        };
        let smaps = mapping("7f0000200000-7f0000c00000", 0) + &mapping("7f0000c00000-7f0001600000", 4096);
        let found = [0x7f00_0020_0000, 0x7f00_00c0_0000, 0x7f00_0160_0000].map(|address| huge_bytes(&smaps, address));
        assert_eq!(found, [Some(0), Some(4 << 20), None]);
    }

    #[test]
    fn a_limit_on_any_group_above_the_process_counts() {
        let root = tempfile::tempdir().unwrap();
        for (file, text) in [
            ("slurm/job/memory.max", "1000\n"),
            ("slurm/job/memory.stat", "file 600\nanon 300\n"),
            ("slurm/job/step/memory.max", "max\n"),
            ("memory/memory.limit_in_bytes", "500\n"),
        ] {
            fs::create_dir_all(root.path().join(file).parent().unwrap()).unwrap();
            fs::write(root.path().join(file), text).unwrap();
        }
        assert_eq!(room_in_cgroups("0::/slurm/job/step\n", root.path()), Some(700));
        assert_eq!(room_in_cgroups("3:cpu:/\n4:memory:/docker/unseen\n", root.path()), Some(500));
        assert_eq!(room_in_cgroups("0::/other\n", root.path()), None);
    }
}
