//! The sound that Kira plays for a voice: it decodes as it goes, on the device's thread, and never allocates.

use std::{convert::Infallible, sync::Arc};

use kira::{
    Frame,
    command::{CommandReader, CommandWriter, command_writer_and_reader},
    info::Info,
    interpolate_frame,
    sound::{Sound, SoundData},
};
use maquette_format::{Audio, AudioReader};

use crate::STEP;

#[derive(Clone, Copy, PartialEq)]
pub struct Controls {
    /// Left and right, to be reached in a tick's time.
    pub gains: [f32; 2],
    pub speed: f64,
    /// The frame that follows the last.
    pub loop_start: Option<usize>,
    pub is_mono: bool,
}

/// The game's end of a [`Stream`]. Dropping it fades the stream out within a tick.
pub struct Channel {
    pub audio: Arc<Audio>,
    /// The output's serial number, and the bus.
    pub route: (u64, usize),
    sent: Controls,
    /// Nothing in a command means stop.
    commands: Option<CommandWriter<Option<Controls>>>,
}

impl Channel {
    pub fn steer(&mut self, controls: Controls) {
        if std::mem::replace(&mut self.sent, controls) != controls {
            self.commands.iter_mut().for_each(|commands| commands.write(Some(controls)));
        }
    }

    /// Lets a stream that does not loop play to its end.
    pub fn play_out(mut self) {
        self.commands.take_if(|_| self.sent.loop_start.is_none());
    }
}

impl Drop for Channel {
    fn drop(&mut self) {
        self.commands.iter_mut().for_each(|commands| commands.write(None));
    }
}

pub struct Stream {
    audio: Arc<Audio>,
    reader: AudioReader,
    /// The loop's first frame and a reader that stands there, since finding a frame decodes part of a block.
    repeat: Option<(usize, AudioReader)>,
    /// The frame before the place that is playing, the one at it, and two more.
    window: [Frame; 4],
    fraction: f64,
    frames_past_end: usize,
    controls: Controls,
    commands: CommandReader<Option<Controls>>,
    gains: [f32; 2],
    /// Of the way to `controls.gains`.
    seconds_left: f64,
    is_stopping: bool,
}

impl Stream {
    pub fn new(
        (audio, frame): (Arc<Audio>, usize),
        route: (u64, usize),
        gains: [f32; 2],
        controls: Controls,
    ) -> (Self, Channel) {
        let (writer, commands) = command_writer_and_reader();
        let channel = Channel { audio: audio.clone(), route, sent: controls, commands: Some(writer) };
        let mut stream = Self {
            reader: AudioReader::at(&audio, frame),
            repeat: None,
            window: [Frame::ZERO; 4],
            fraction: 0.0,
            frames_past_end: 0,
            seconds_left: STEP,
            is_stopping: false,
            audio,
            controls,
            commands,
            gains,
        };
        (0..3).for_each(|_| stream.step());
        (stream, channel)
    }

    #[inline]
    fn step(&mut self) {
        let next = self.reader.read(&self.audio).or_else(|| self.rewind());
        self.frames_past_end = if next.is_some() { 0 } else { self.frames_past_end + 1 };
        let [left, right] = next.unwrap_or_default();
        self.window = [self.window[1], self.window[2], self.window[3], Frame::new(left, right)];
    }

    #[cold]
    fn rewind(&mut self) -> Option<[f32; 2]> {
        let start = self.controls.loop_start?;
        self.repeat.take_if(|repeat| repeat.0 != start);
        self.reader =
            self.repeat.get_or_insert_with(|| (start, AudioReader::at(&self.audio, start))).1.clone();
        self.reader.read(&self.audio)
    }
}

impl Sound for Stream {
    fn on_start_processing(&mut self) {
        let Some(command) = self.commands.read() else { return };
        self.is_stopping = command.is_none();
        self.controls = command.unwrap_or(Controls { gains: [0.0; 2], ..self.controls });
        self.seconds_left = STEP;
    }

    fn process(&mut self, out: &mut [Frame], dt: f64, _: &Info) {
        let stride = self.controls.speed * f64::from(self.audio.rate) * dt;
        let slope = [0, 1].map(|ear| {
            (self.controls.gains[ear] - self.gains[ear]) * (dt / self.seconds_left.max(dt)) as f32
        });
        for frame in out {
            let [before, at, after, later] = self.window;
            let sample = interpolate_frame(before, at, after, later, self.fraction as f32);
            let sample = if self.controls.is_mono { sample.as_mono() } else { sample };
            *frame = Frame::new(sample.left * self.gains[0], sample.right * self.gains[1]);

            if self.seconds_left > 1.5 * dt {
                self.seconds_left -= dt;
                self.gains = [self.gains[0] + slope[0], self.gains[1] + slope[1]];
            } else {
                (self.seconds_left, self.gains) = (0.0, self.controls.gains);
            }
            self.fraction += stride;
            while self.fraction >= 1.0 {
                self.fraction -= 1.0;
                self.step();
            }
        }
    }

    fn finished(&self) -> bool {
        self.frames_past_end >= self.window.len() || (self.is_stopping && self.seconds_left == 0.0)
    }
}

impl SoundData for Stream {
    type Error = Infallible;
    type Handle = ();

    fn into_sound(self) -> Result<(Box<dyn Sound>, ()), Infallible> {
        Ok((Box::new(self), ()))
    }
}
