//! The game, through a real pseudo-terminal.
#![cfg(unix)]

use std::{
    io::{Read, Write},
    sync::{Arc, Mutex},
};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::harness::*;

struct Terminal {
    master: Box<dyn MasterPty + Send>,
    keys: Box<dyn Write + Send>,
    child: Box<dyn Child + Send + Sync>,
    parser: Arc<Mutex<vt100::Parser>>,
}

impl Terminal {
    fn open(arguments: &str, no_color: &str) -> Terminal {
        let pair = native_pty_system().openpty(PtySize::default()).unwrap();
        let mut command = CommandBuilder::new(BINARY);
        command.args(shlex::split(arguments).unwrap());
        command.env("TAQUIN_PDB_DIR", SHARED_TABLES);
        command.env("NO_COLOR", no_color);
        let (child, parser) =
            (pair.slave.spawn_command(command).unwrap(), Arc::new(Mutex::new(vt100::Parser::new(24, 80, 0))));
        let (mut output, shared, mut buffer) = (pair.master.try_clone_reader().unwrap(), parser.clone(), [0; 4096]);
        std::thread::spawn(move || {
            while let Ok(count @ 1..) = output.read(&mut buffer) {
                shared.lock().unwrap().process(&buffer[..count]);
            }
        });
        Terminal { keys: pair.master.take_writer().unwrap(), master: pair.master, child, parser }
    }

    fn screen(&self) -> vt100::Screen {
        self.parser.lock().unwrap().screen().clone()
    }

    fn press(&mut self, keys: &str) -> &mut Self {
        self.keys.write_all(keys.as_bytes()).unwrap();
        self
    }

    #[track_caller]
    fn shows(&mut self, text: &str) -> &mut Self {
        wait_for(|| self.screen().contents().contains(text).then_some(()));
        self
    }

    fn resize(&mut self, rows: u16, cols: u16) -> &mut Self {
        self.parser.lock().unwrap().screen_mut().set_size(rows, cols);
        self.master.resize(PtySize { rows, cols, ..PtySize::default() }).unwrap();
        self
    }

    fn has_colour(&self) -> bool {
        let screen = self.screen();
        (0..24).any(|row| (0..80).any(|col| screen.cell(row, col).unwrap().fgcolor() != vt100::Color::Default))
    }

    /// Presses the key that the hint names, and waits for the move to count.
    fn follow_hint(&mut self, number: u32) {
        let keys = [(" up", "\x1b[A"), (" down", "s"), (" right", "\x1b[C"), (" left", "a")];
        let key = wait_for(|| {
            let contents = self.screen().contents();
            let hint = contents.lines().find(|line| line.contains("Hint: slide"))?.to_owned();
            keys.into_iter().find_map(|(word, key)| hint.contains(word).then_some(key))
        });
        // The hint is put away and the coach's line turned off and on, so that no stale screen is read.
        self.press(key).press("c").shows("Coach off").shows(&format!("Moves {number} ")).press("ch");
    }

    fn exit_code(&mut self) -> u32 {
        wait_for(|| self.child.try_wait().unwrap()).exit_code()
    }

    fn ends_restored(&mut self, code: u32) {
        assert_eq!(self.exit_code(), code);
        wait_for(|| Some(self.screen()).filter(|it| !it.alternate_screen() && !it.hide_cursor()));
        assert_eq!(self.screen().mouse_protocol_mode(), vt100::MouseProtocolMode::None);
        assert!(format!("{:?}", self.master.get_termios().unwrap().local_flags).contains("ICANON"));
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
    }
}

#[test]
fn a_key_that_comes_with_a_resize_is_read() {
    let mut terminal = Terminal::open("play --board 123456078", "");
    // The game is still drawing the large screen when the next resize and the key arrive.
    terminal.shows("Coach: 2 moves left").resize(400, 900);
    for cols in [80, 81] {
        std::thread::sleep(std::time::Duration::from_millis(3));
        terminal.master.resize(PtySize { rows: 24, cols, ..PtySize::default() }).unwrap();
    }
    std::thread::sleep(std::time::Duration::from_millis(1));
    assert_eq!(terminal.press("q").exit_code(), 0);
}

#[test]
#[ignore = "slow"]
fn following_the_hints_wins_in_the_optimal_number_of_moves() {
    let mut terminal = Terminal::open("play --length 24 --seed 3", "");
    terminal.shows("Coach: 24 moves left").press("h");
    (1..24).for_each(|number| terminal.follow_hint(number));
    terminal.shows("Coach: 1 move left").shows("Last move: optimal").press("p");
    terminal.shows("Solved in 24 moves").shows("The optimum is 24.").press("q").ends_restored(0);
}

#[test]
fn a_click_slides_a_row_and_can_be_undone() {
    let mut terminal = Terminal::open("play --board 123456078", "");
    assert!(terminal.shows("Coach: 2 moves left").has_colour());
    terminal.press("s").shows("Last move: cost 2 extra").press("u").shows("Moves 0 ");
    let screen = terminal.screen();
    let mut cells = (0..24).flat_map(|row| (0..80).map(move |col| (row, col)));
    let (row, col) = cells.find(|&(row, col)| screen.cell(row, col).unwrap().contents() == "8").unwrap();
    terminal.press(&format!("\x1b[<0;{};{}M", col + 1, row + 1)).shows("Solved in 2 moves!");
    terminal.press("u").shows("Moves 0 ").press("r").shows("Solved in 2 moves!").press("\x03").ends_restored(130);
}

#[test]
fn a_big_board_gets_an_unproved_plan_that_is_kept() {
    let mut terminal = Terminal::open("play --size 6x6 --seed 1", "1");
    let plan = |terminal: &mut Terminal| -> u32 {
        let contents = terminal.shows("left (not proved)").screen().contents();
        contents.split("at most ").nth(1).unwrap().split(' ').next().unwrap().parse().unwrap()
    };
    let first = plan(terminal.press("h"));
    (1..=3).for_each(|number| terminal.follow_hint(number));
    assert_eq!(plan(&mut terminal), first - 3);
    assert!(!terminal.has_colour());
    terminal.resize(4, 30).shows("too small").resize(9, 20).shows("Moves 3").resize(1, 1).press("q").ends_restored(0);
}

#[test]
fn solve_asks_at_a_terminal() {
    let mut terminal = Terminal::open("solve --algorithm bfs", "");
    terminal
        .shows("starting state")
        .press("1,2,3,4,5,6,7,0,8\n")
        .shows("ending state")
        .press("\n")
        .shows("Done! Expanded 1 nodes");
    assert_eq!(terminal.exit_code(), 0);
}
