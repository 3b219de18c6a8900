//! The computer's memory, power profile and heat, as the kernel's files give them.

use std::fs;
use std::path::Path;

use ploy_ports::Machine;

/// The share of the last ten seconds, in per cent, that some program spent waiting for memory.
const STALLED: f64 = 10.0;
/// Memory is short when less than this part of it is available.
const SCARCE: f64 = 0.08;

/// Reads `proc` and `sys` under `root`.
pub fn read(root: &Path) -> Machine {
    let file = |path: &str| text(&root.join(path));
    let memory = file("proc/meminfo");
    let [total, available] = ["MemTotal:", "MemAvailable:"].map(|key| number_after(&memory, key));
    let installed = total.unwrap_or_default() as u64 * 1024;
    Machine {
        memory_bytes: group_limit(root).map_or(installed, |limit| limit.min(installed)),
        // The desktop's power-saver profile sets one or both.
        power_saving: matches!(&*file("sys/firmware/acpi/platform_profile"), "low-power" | "quiet")
            || file("sys/devices/system/cpu/cpu0/cpufreq/energy_performance_preference") == "power",
        hot: fs::read_dir(root.join("sys/class/thermal"))
            .is_ok_and(|zones| zones.flatten().any(|zone| is_throttling(&zone.path()))),
        memory_pressure: total.zip(available).is_some_and(|(total, available)| available < SCARCE * total)
            || number_after(&file("proc/pressure/memory"), "some avg10=").is_some_and(|it| it > STALLED),
    }
}

fn text(path: &Path) -> String {
    fs::read_to_string(path).unwrap_or_default().trim().to_owned()
}

fn number_after(text: &str, key: &str) -> Option<f64> {
    text.split_once(key)?.1.split_whitespace().next()?.parse().ok()
}

/// The tightest limit of this process's control group and those above it, as in a container.
fn group_limit(root: &Path) -> Option<u64> {
    let groups = text(&root.join("proc/self/cgroup"));
    let group = Path::new(groups.lines().find_map(|line| line.strip_prefix("0::/"))?);
    let limit = |group| text(&root.join("sys/fs/cgroup").join(group).join("memory.max")).parse().ok();
    group.ancestors().filter_map(limit).min()
}

/// Whether a thermal zone has passed a trip point that does more than start a fan.
fn is_throttling(zone: &Path) -> bool {
    let degrees = |name: &str| text(&zone.join(name)).parse::<i64>().ok().filter(|&degrees| degrees > 0);
    let kinds = (0..).map(|point| (point, text(&zone.join(format!("trip_point_{point}_type")))));
    kinds
        .take_while(|(_, kind)| !kind.is_empty())
        .filter(|(_, kind)| kind != "active")
        .filter_map(|(point, _)| degrees(&format!("trip_point_{point}_temp")))
        .min()
        .is_some_and(|limit| degrees("temp").is_some_and(|now| now >= limit))
}

#[cfg(test)]
mod tests {
    use super::*;

    const CALM: [(&str, &str); 10] = [
        ("proc/meminfo", "MemTotal:  1000 kB\nMemFree: 10 kB\nMemAvailable:  500 kB\n"),
        ("proc/pressure/memory", "some avg10=0.31 avg60=40.00\nfull avg10=0.00 avg60=0.00\n"),
        ("proc/self/cgroup", "0::/user/app\n"),
        ("sys/fs/cgroup/user/app/memory.max", "max\n"),
        ("sys/firmware/acpi/platform_profile", "balanced\n"),
        ("sys/class/thermal/thermal_zone0/temp", "70000\n"),
        ("sys/class/thermal/thermal_zone0/trip_point_0_type", "active\n"),
        ("sys/class/thermal/thermal_zone0/trip_point_0_temp", "50000\n"),
        ("sys/class/thermal/thermal_zone0/trip_point_1_type", "passive\n"),
        ("sys/class/thermal/thermal_zone0/trip_point_1_temp", "90000\n"),
    ];

    #[test]
    fn each_file_changes_its_own_fact() {
        let calm = Machine { memory_bytes: 1_024_000, ..Machine::default() };
        let short = Machine { memory_pressure: true, ..calm };
        for (path, contents, expected) in [
            ("unrelated", "", calm),
            ("proc/meminfo", "MemTotal: 1000 kB\nMemAvailable: 50 kB", short),
            ("proc/meminfo", "", Machine::default()),
            ("proc/pressure/memory", "some avg10=25.00 avg60=1.00", short),
            ("sys/fs/cgroup/user/memory.max", "4096", Machine { memory_bytes: 4096, ..calm }),
            ("sys/firmware/acpi/platform_profile", "low-power\n", Machine { power_saving: true, ..calm }),
            ("sys/class/thermal/thermal_zone0/temp", "91000", Machine { hot: true, ..calm }),
            ("sys/class/thermal/thermal_zone0/trip_point_1_temp", "-274000", calm),
        ] {
            let root = tempfile::tempdir().unwrap();
            for (path, contents) in CALM.into_iter().chain([(path, contents)]) {
                let path = root.path().join(path);
                fs::create_dir_all(path.parent().unwrap()).unwrap();
                fs::write(path, contents).unwrap();
            }
            assert_eq!(read(root.path()), expected, "{path}");
        }
        assert!(read(Path::new("/")).memory_bytes > 0);
    }
}
