use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    sync::mpsc,
    time::{Duration, Instant},
};

use serde_json::Value;

pub const BINARY: &str = env!("CARGO_BIN_EXE_taquin");
pub const SHARED_TABLES: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/pdb");
/// Every wait has this deadline, which only keeps a broken test from hanging.
const PATIENCE: Duration = Duration::from_secs(300);

pub fn project_file(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// An empty folder to run commands in.
pub struct Desk(tempfile::TempDir);

#[derive(Debug)]
pub struct Finished {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Desk {
    pub fn new() -> Desk {
        Desk(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    pub fn copy(&self, project_path: &str, name: &str) {
        self.write(name, fs::read(project_file(project_path)).unwrap());
    }

    /// Starts the binary with arguments split as a shell would, and all three streams piped.
    pub fn start(&self, arguments: &str) -> Child {
        let mut command = Command::new(BINARY);
        command.args(shlex::split(arguments).unwrap()).current_dir(self.0.path()).env("TAQUIN_PDB_DIR", SHARED_TABLES);
        // The default tables of 4x4 and 5x5 take seconds to build, so only the full tests use them.
        if std::env::var_os("TAQUIN_FULL_TESTS").is_none()
            && ["solve ", "check "].iter().any(|it| arguments.starts_with(it))
        {
            command.args(["--table-budget", "5"]);
        }
        // Without this, Mesa's driver complains on a machine that has no desktop.
        command.env("NODEVICE_SELECT", "1");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    pub fn feed(&self, arguments: &str, input: &str) -> Finished {
        let mut child = self.start(arguments);
        let (mut stdin, input) = (child.stdin.take().unwrap(), input.to_owned());
        std::thread::spawn(move || stdin.write_all(input.as_bytes()));
        finish(child)
    }

    pub fn run(&self, arguments: &str) -> Finished {
        self.feed(arguments, "")
    }
}

#[track_caller]
pub fn finish(child: Child) -> Finished {
    let (sender, ended) = mpsc::channel();
    std::thread::spawn(move || sender.send(child.wait_with_output()));
    let output = ended.recv_timeout(PATIENCE).expect("the command never ended").unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Finished { code: output.status.code().unwrap_or(-1), stdout, stderr }
}

impl Finished {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{self:#?}");
        self
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "no {text:?} in {self:#?}");
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "no {text:?} in {self:#?}");
        self
    }
}

pub fn records(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn column(text: &str, field: &str) -> Value {
    records(text).iter().map(|record| record[field].clone()).collect()
}

#[track_caller]
pub fn wait_for<T>(mut probe: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + PATIENCE;
    loop {
        if let Some(found) = probe() {
            return found;
        }
        assert!(Instant::now() < deadline, "it never happened");
        std::thread::sleep(Duration::from_millis(5));
    }
}

#[cfg(unix)]
pub fn interrupt(child: &Child) {
    assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success());
}
