//! `build-pdb`, `inspect` and `verify`.

use std::fs;

use crate::harness::*;

const FIXTURES: [&str; 2] = ["v1/zero-aware.pdb", "v1/classic.pdb"];

fn tables(desk: &Desk) -> Vec<String> {
    let names = fs::read_dir(desk.path("pdb"))
        .into_iter()
        .flatten()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.filter(|name| name != ".lock").collect()
}

#[test]
fn valid_tables_are_built_once_and_a_dry_run_builds_none() {
    let desk = Desk::new();
    desk.run("build-pdb --pdb-dir pdb --dry-run").exits(0).prints("248.4 MB of disk").prints("of memory");
    assert!(!desk.path("pdb").exists());
    desk.run("build-pdb --pdb-dir pdb --size 3x4").exits(0).prints("built");
    assert!(!desk.run("build-pdb --pdb-dir pdb --size 4x3").exits(0).stdout.contains("built"));
    assert_eq!(
        desk.feed("solve --pdb-dir pdb --goal snail", "1 2 3 4/10 11 5 0/9 8 7 6").exits(0).stderr.lines().count(),
        1
    );
    desk.run("build-pdb --pdb-dir pdb --size 3x4 --force").exits(0).prints("built");
}

#[test]
fn a_damaged_table_is_named_never_used_and_mended() {
    let desk = Desk::new();
    desk.run("solve --pdb-dir pdb --board 123406758").exits(0).says("note: building");
    let name = tables(&desk).remove(0);
    let whole = fs::read(desk.path("pdb").join(&name)).unwrap();
    desk.write(&format!("pdb/{name}"), &whole[..whole.len() - 1]);
    assert_eq!(desk.run("solve --pdb-dir pdb --board 123406758").exits(1).says(&name).says("build-pdb").stdout, "");
    desk.run("verify --pdb-dir pdb").exits(1).says(&name);
    desk.run("build-pdb --pdb-dir pdb --size 3x3").exits(0).says(&name);
    assert_eq!(fs::read(desk.path("pdb").join(&name)).unwrap(), whole);
}

#[test]
#[ignore = "slow"]
fn a_killed_build_and_racing_builds_leave_only_right_tables() {
    let (desk, build) = (Desk::new(), "build-pdb --pdb-dir pdb --partition 6-6-3 --force");
    let mut killed = desk.start(build);
    wait_for(|| tables(&desk).pop());
    killed.kill().unwrap();
    finish(killed);
    desk.write("pdb/orphan.pdb-partial", "left by a killed build on another machine, long ago");
    let orphan = fs::File::options().write(true).open(desk.path("pdb/orphan.pdb-partial")).unwrap();
    orphan.set_modified(std::time::UNIX_EPOCH).unwrap();
    for racer in [desk.start(build), desk.start(build)] {
        finish(racer).exits(0);
    }
    assert!(tables(&desk).iter().all(|name| name.ends_with(".pdb")));
    desk.run("verify --pdb-dir pdb").exits(0);
}

#[test]
fn a_folder_that_cannot_be_written_is_named() {
    let desk = Desk::new();
    desk.write("file", "");
    desk.run("build-pdb --size 3x3 --pdb-dir file/pdb").exits(1).says("file/pdb").says("--pdb-dir");
}

#[test]
fn tables_and_partitions_of_format_1_still_serve() {
    let desk = Desk::new();
    for file in FIXTURES {
        desk.copy(&format!("tests/fixtures/{file}"), file);
        desk.run(&format!("verify {file}")).exits(0).prints("every entry is right");
        desk.run(&format!("inspect {file}")).exits(0).prints("4 tiles on 3x3").prints(" # # #\n").prints("maximum");
    }
    desk.copy("tests/fixtures/v1/partition.txt", "partition.txt");
    desk.run("solve --board 724506831 --goal blank-first --heuristic partition.txt").exits(0).prints("optimal: 26");
}

#[test]
fn verify_prints_a_counterexample() {
    let run = Desk::new().run("verify --heuristic classic:3-4 --size 2x4").exits(0);
    run.prints("all 20,160 boards").prints("admissible: yes").prints("consistent: no: ");
}

#[test]
fn a_table_is_exported_as_a_numpy_array() {
    let desk = Desk::new();
    desk.run("inspect --size 2x2 --goal blank-first --tiles 1 --output one.npy").exits(0);
    let bytes = std::fs::read(desk.path("one.npy")).unwrap();
    assert_eq!((&bytes[..6], bytes[127], &bytes[128..]), (&b"\x93NUMPY"[..], b'\n', &[1, 0, 2, 1][..]));
    desk.run("inspect 2x2-1-2-0-classic --output named.npy").exits(0);
    assert_eq!(std::fs::read(desk.path("named.npy")).unwrap(), bytes);
    desk.run("inspect --size 5x5 --tiles 1,2,3,4,5,6,7,8,9,10,11,12 --output one.npy").exits(1).says("of memory");
    assert_eq!(std::fs::read(desk.path("one.npy")).unwrap(), bytes);
}
