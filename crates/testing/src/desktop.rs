//! An X server of a test's own.

use std::{
    fs,
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

/// A program that is ended when the test is.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = (self.0.kill(), self.0.wait());
    }
}

pub struct Desktop {
    /// For `DISPLAY`.
    pub display: String,
    /// Holds the screen's pixels in a file.
    folder: tempfile::TempDir,
    _server: Running,
}

/// The time limit is only there so that a failure ends.
pub fn wait_for<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(outcome) = attempt() {
            return outcome;
        }
        assert!(start.elapsed() < Duration::from_secs(120), "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

impl Desktop {
    pub fn start() -> Self {
        Self::sized(400, 300)
    }

    pub fn sized(width: u32, height: u32) -> Self {
        let (folder, mut command) = (tempfile::tempdir().unwrap(), Command::new("Xvfb"));
        command
            .args(
                format!("-displayfd 1 -nolisten tcp -noreset -screen 0 {width}x{height}x24 -fbdir")
                    .split(' '),
            )
            .arg(folder.path());
        let mut server =
            command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb is installed");
        let mut number = String::new();
        BufReader::new(server.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        Self { display: format!(":{}", number.trim()), folder, _server: Running(server) }
    }

    pub fn xdotool(&self, line: &str) -> Option<String> {
        let output =
            Command::new("xdotool").args(line.split(' ')).env("DISPLAY", &self.display).output().unwrap();
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().into())
    }

    /// The RGB bytes at the screen's top left, where a window opens when nothing manages it.
    pub fn pixels(&self, width: u32, height: u32) -> Vec<u8> {
        let dump = fs::read(self.folder.path().join("Xvfb_screen0")).unwrap();
        let field = |index: usize| u32::from_be_bytes(dump[index * 4..][..4].try_into().unwrap()) as usize;
        let (start, stride) = (field(0) + 12 * field(19), field(12));
        let rows = dump[start..].chunks(stride).take(height as usize);
        rows.flat_map(|row| row.chunks(4).take(width as usize))
            .flat_map(|bgr| [bgr[2], bgr[1], bgr[0]])
            .collect()
    }

    pub fn shows(&self, (width, height, rgb): &(u32, u32, Vec<u8>)) -> bool {
        self.pixels(*width, *height).iter().zip(rgb).all(|(a, b)| a.abs_diff(*b) <= 1)
    }
}
