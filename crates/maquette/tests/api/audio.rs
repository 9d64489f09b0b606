//! Sound, mixed to a buffer. Most recordings here are one constant level, so that each sample is a gain.

use std::f64::consts::TAU;

use maquette::{
    Asset, Audio, Camera, Engine, Mixer, NodeDesc, ProblemKind, Sound,
    glam::{Quat, Vec2, Vec3},
};

const RATE: u32 = Mixer::CAPTURE_RATE;
const IN_TICK: usize = RATE as usize / 60;
const LEVEL: f32 = 0.5;

struct Studio {
    engine: Engine,
    held: Vec<Asset<Audio>>,
}

impl Studio {
    /// With the recording `level`, which lasts a second, and `ramp`, whose level is a quarter of its time in two.
    fn new() -> Self {
        let mut studio = Self { engine: Engine::new(), held: Vec::new() };
        studio.add("level", Audio::from_frames(RATE, (0..RATE).map(|_| [LEVEL])));
        studio.add("ramp", Audio::from_frames(8000, (0..16000).map(|at| [at as f32 / 32000.0])));
        studio.engine.audio().start_capture();
        studio
    }

    fn add(&mut self, name: &str, audio: Audio) {
        self.held.push(self.engine.scene().assets().add(name, audio).unwrap());
    }

    fn listen(&mut self, ticks: usize) -> Vec<Vec2> {
        (0..ticks).for_each(|_| self.engine.tick());
        let frames = self.engine.audio().take_capture();
        assert_eq!(frames.len(), ticks * IN_TICK);
        frames.into_iter().map(Vec2::from).collect()
    }

    /// The gain of `level` once changes have had their tick.
    fn gains(&mut self) -> Vec2 {
        self.listen(2)[2 * IN_TICK - 1] / LEVEL
    }
}

fn steady() -> Sound {
    Sound::new("level").looping(true)
}

#[track_caller]
fn assert_near(found: Vec2, expected: Vec2) {
    assert!(found.abs_diff_eq(expected, 1e-3), "found {found}, expected {expected}");
}

/// Both ears follow `expected`, which is given the seconds since the first frame.
#[track_caller]
fn assert_follows(frames: &[Vec2], tolerance: f32, expected: impl Fn(f64) -> f64) {
    for (at, frame) in frames.iter().enumerate() {
        let wanted = expected(at as f64 / f64::from(RATE)) as f32;
        assert!(frame.abs_diff_eq(Vec2::splat(wanted), tolerance), "frame {at} is {frame}, and not {wanted}");
    }
}

#[test]
fn a_source_on_the_right_of_the_picture_is_louder_on_the_right_and_fades_with_distance() {
    let mut studio = Studio::new();
    let eye = NodeDesc::new()
        .camera(Camera::default())
        .position(Vec3::new(3.0, 1.0, -2.0))
        .euler(Vec3::new(20.0, 70.0, 0.0));
    let (camera, place) = (studio.engine.scene().spawn(eye.clone()).unwrap(), eye.position);
    let source = studio.engine.scene().spawn(NodeDesc::new().sound(steady().near(2.0).range(50.0))).unwrap();
    for (column, sine) in [(1.0, 0.5_f32), (0.5, 0.0), (0.0, -0.5)] {
        // A square picture of 60° has its edges 30° from the middle.
        let ray = studio.engine.scene().camera_ray(camera, Vec2::new(column, 0.5), Vec2::ONE).unwrap();
        for distance in [2.0_f32, 4.0, 8.0, 40.0, 50.0, 70.0] {
            studio.engine.scene().set_position(source, place + ray.direction.normalize() * distance).unwrap();
            let gain = 2.0 / distance * (1.0 - (distance / 50.0).powi(4)).max(0.0);
            assert_near(
                studio.gains(),
                Vec2::new(1.0 - 0.9 * sine, 1.0 + 0.9 * sine).map(|power| gain * (power / 2.0).sqrt()),
            );
        }
    }
}

#[test]
fn a_listener_goes_before_the_camera_and_a_sound_that_is_not_positioned_keeps_its_stereo() {
    let mut studio = Studio::new();
    studio.engine.scene().spawn(NodeDesc::new().camera(Camera::default())).unwrap();
    let voice = studio.engine.audio().play_at(steady(), Vec3::NEG_X * 2.0).unwrap();
    let on_right = Vec2::new(0.05, 0.95).map(f32::sqrt);
    assert_near(studio.gains(), on_right);
    let turned = NodeDesc::new().listener(true).rotation(Quat::from_rotation_y(180_f32.to_radians()));
    let ears = studio.engine.scene().spawn(turned).unwrap();
    assert_near(studio.gains(), Vec2::new(on_right.y, on_right.x));
    studio.engine.scene().set_position(ears, Vec3::NEG_X * 2.0).unwrap();
    assert_near(studio.gains(), Vec2::splat(0.5_f32.sqrt()));
    studio.engine.scene().despawn(ears).unwrap();
    assert_near(studio.gains(), on_right);

    studio.engine.audio().stop(voice, None).unwrap();
    studio.add("stereo", Audio::from_frames(RATE, vec![[LEVEL, -LEVEL / 2.0]; 9999]));
    let far = NodeDesc::new().position(Vec3::X * 1e4).sound(Sound::new("stereo").positioned(false).pan(0.25));
    studio.engine.scene().spawn(far).unwrap();
    assert_near(studio.gains(), Vec2::new(0.75, -0.5));
}

#[test]
fn a_loop_is_seamless_at_any_rate_and_pitch() {
    for (rate, pitch) in [(48000, 1.0), (44100, 1.0), (22050, 1.5), (96000, 0.25)] {
        let mut studio = Studio::new();
        // Eight whole periods of 400 Hz.
        let sine =
            (0..rate / 50).map(|at| [0.5 * (TAU * 400.0 * f64::from(at) / f64::from(rate)).sin() as f32]);
        studio.add("sine", Audio::from_frames(rate, sine));
        studio.engine.audio().play(Sound::new("sine").looping(true).pitch(pitch)).unwrap();
        assert_follows(&studio.listen(30), 5e-3, |time| 0.5 * (TAU * 400.0 * f64::from(pitch) * time).sin());
    }
}

#[test]
fn a_loop_goes_back_to_its_loop_start_and_the_ticks_agree_with_the_samples() {
    let mut studio = Studio::new();
    let voice = studio
        .engine
        .audio()
        .play(Sound::new("ramp").looping(true).start(1.0).loop_start(1.25).pitch(2.0))
        .unwrap();
    for tick in (7..=140).step_by(7) {
        let (heard, played) = (studio.listen(7)[7 * IN_TICK - 1].x, 1.0 + f64::from(tick) / 30.0);
        let expected = if played < 2.0 { played } else { 1.25 + (played - 2.0) % 0.75 };
        let is_at_seam = !(1.251..1.999).contains(&expected) && played > 1.9;
        assert!(is_at_seam || (studio.engine.audio().time(voice).unwrap() - expected).abs() < 1e-6);
        assert!(is_at_seam || (f64::from(heard) * 4.0 - expected).abs() < 1e-3, "{heard} at tick {tick}");
    }
}

#[test]
fn fades_are_straight_lines() {
    let mut studio = Studio::new();
    let voice = studio.engine.audio().play(steady().fade_in(0.5).fade_out(0.25)).unwrap();
    assert_follows(&studio.listen(40), 1e-4, |time| 0.5 * (time / 0.5).min(1.0));
    studio.engine.audio().set_volume(voice, 0.2, 0.1).unwrap();
    assert_follows(&studio.listen(10), 1e-4, |time| 0.5 * (1.0 - 0.8 * (time / 0.1).min(1.0)));
    studio.engine.audio().stop(voice, None).unwrap();
    assert_follows(&studio.listen(14), 1e-4, |time| 0.1 * (1.0 - time / 0.25));
    assert!(studio.engine.audio().is_playing(voice));
    assert_follows(&studio.listen(3)[IN_TICK..], 1e-6, |_| 0.0);
    assert!(!studio.engine.audio().is_playing(voice));

    // A sudden stop is still no click.
    let voice = studio.engine.audio().play(steady()).unwrap();
    studio.listen(1);
    studio.engine.audio().stop(voice, 0.0).unwrap();
    assert_follows(&studio.listen(2), 1e-4, |time| 0.5 * (1.0 - time * 60.0).max(0.0));
}

#[test]
fn each_bus_scales_its_own_voices_and_the_master_all() {
    let mut studio = Studio::new();
    let mut audio = studio.engine.audio();
    audio.play(steady().bus("music").pan(-1.0).volume(0.8)).unwrap();
    let effect = audio.play(steady().pan(1.0)).unwrap();
    audio.set_bus_volume("music", 0.5, 0.0).unwrap();
    assert_near(studio.listen(1)[0] / LEVEL, Vec2::new(0.4, 1.0));
    studio.engine.audio().set_bus_volume("master", 0.25, 1.0).unwrap();
    assert_near(studio.listen(30)[30 * IN_TICK - 1] / LEVEL, Vec2::new(0.4, 1.0) * 0.625);
    studio.listen(30);
    studio.engine.audio().set_bus_volume("effects", 0.0, 0.0).unwrap();
    assert_near(studio.gains(), Vec2::new(0.1, 0.0));
    studio.engine.audio().set_bus_volume("effects", 2.0, 0.0).unwrap();
    studio.engine.audio().stop_bus("music", None).unwrap();
    assert_near(studio.gains(), Vec2::new(0.0, 0.5));
    studio.engine.audio().stop_bus("master", None).unwrap();
    assert!(!studio.engine.audio().is_playing(effect));
}

#[test]
fn a_sound_ends_at_the_same_tick_whether_it_is_heard_or_not() {
    for is_heard in [true, false] {
        let mut engine = Engine::new();
        let _held =
            engine.scene().assets().add("a", Audio::from_frames(44100, vec![[LEVEL]; 33075])).unwrap();
        is_heard.then(|| engine.audio().start_capture());
        let node = engine
            .scene()
            .spawn(NodeDesc::new().sound(Sound::new("a").pitch(1.5).positioned(false)))
            .unwrap();
        while engine.scene().get(node, "sound.playing").unwrap() == true.into() {
            engine.tick();
        }
        assert_eq!((engine.ticks(), engine.audio().voice_count()), (30, 0));
        let heard = engine.audio().take_capture().iter().filter(|frame| frame[0] > LEVEL / 2.0).count();
        assert_eq!(heard, if is_heard { 30 * IN_TICK } else { 0 });
    }
}

#[test]
fn a_pause_holds_the_world_and_slow_motion_slows_it_but_music_goes_on() {
    let mut studio = Studio::new();
    let world = studio.engine.audio().play_at("ramp", Vec3::ZERO).unwrap();
    let music = studio.engine.audio().play(steady().pan(-1.0)).unwrap();
    studio.listen(29);
    studio.engine.set_paused(true);
    studio.listen(29);
    assert_near(studio.gains(), Vec2::X);
    studio.engine.set_paused(false);
    studio.engine.set_time_scale(0.5).unwrap();
    let heard = studio.listen(25)[25 * IN_TICK - 1].y;
    let [world, music] = [world, music].map(|voice| studio.engine.audio().time(voice).unwrap() as f32);
    assert_near(Vec2::new(world, music), Vec2::new(0.5 + 0.2, 25.0 / 60.0));
    assert!((heard * 2_f32.sqrt() * 4.0 - 0.7).abs() < 1e-3, "{heard}");
}

#[test]
fn only_the_loudest_are_mixed_and_the_rest_keep_their_place() {
    let mut studio = Studio::new();
    let quiet = studio.engine.audio().play(Sound::new("ramp").volume(1e-3).pan(1.0)).unwrap();
    for _ in 0..500 {
        studio.engine.audio().play(steady().volume(1.0 / 128.0).pan(-1.0)).unwrap();
    }
    assert_eq!(studio.listen(30)[IN_TICK], Vec2::new(LEVEL, 0.0));
    studio.engine.audio().set_volume(quiet, 1.0, 0.0).unwrap();
    assert_near(studio.listen(30)[30 * IN_TICK - 1], Vec2::new(LEVEL * 127.0 / 128.0, 0.25));
}

#[test]
fn a_node_follows_its_edits_and_a_recording_that_appears_or_changes() {
    let mut studio = Studio::new();
    let node = studio
        .engine
        .scene()
        .spawn(NodeDesc::new().sound(Sound::new("later").looping(true).positioned(false)))
        .unwrap();
    assert_eq!(studio.gains(), Vec2::ZERO);
    assert_eq!(
        Vec::from_iter(studio.engine.scene().take_problems().iter().map(|problem| problem.file())),
        [Some("later")]
    );
    for (level, length) in [(1.0, 9000), (-0.5, 70)] {
        studio.add("later", Audio::from_frames(RATE, vec![[level * LEVEL]; length]));
        assert_near(studio.gains(), Vec2::splat(level));
    }
    let edits: [(&str, maquette::Value, f32); 6] = [
        ("sound.volume", 0.5.into(), -0.25),
        ("sound.bus", "other".into(), -0.25),
        ("sound.audio", "level".into(), 0.5),
        ("sound.playing", false.into(), 0.0),
        ("sound.playing", true.into(), 0.5),
        ("sound", false.into(), 0.0),
    ];
    for (path, value, gain) in edits {
        studio.engine.scene().set(node, path, value).unwrap();
        assert_near(studio.gains(), Vec2::splat(gain));
    }
    assert_eq!(studio.engine.audio().voice_count(), 0);
}

#[test]
fn a_one_shot_outlives_its_node_and_a_loop_does_not() {
    let mut studio = Studio::new();
    let node = studio.engine.scene().spawn(NodeDesc::new()).unwrap();
    let voices = [Sound::new("level").range(1e6), steady()]
        .map(|sound| studio.engine.audio().play_on(sound, node).unwrap());
    studio.engine.scene().set_position(node, Vec3::Z * 8.0).unwrap();
    studio.listen(1);
    studio.engine.scene().despawn(node).unwrap();
    assert_near(studio.gains(), Vec2::splat(0.25 * 0.5_f32.sqrt()));
    assert_eq!(voices.map(|voice| studio.engine.audio().is_playing(voice)), [true, false]);
    assert_eq!(studio.engine.audio().play_on("level", node).unwrap_err().kind(), ProblemKind::StaleHandle);
}

#[test]
fn bad_numbers_are_refused_and_limits_hold() {
    let mut studio = Studio::new();
    assert!(studio.engine.scene().assets().add("x", Audio::from_frames(RATE, [[0.0; 3]])).is_err());
    let mut audio = studio.engine.audio();
    let first = audio.play("level").unwrap();
    for wrong in [f32::NAN, f32::INFINITY, -1.0] {
        assert!(
            audio.play(steady().volume(wrong)).is_err()
                && audio.play_at("level", Vec3::splat(wrong / 0.0)).is_err()
        );
        assert!(audio.set_volume(first, wrong, 0.0).is_err() && audio.set_volume(first, 1.0, wrong).is_err());
        assert!(
            audio.set_pitch(first, wrong).is_err()
                && audio.seek(first, wrong.into()).is_err()
                && audio.stop(first, wrong).is_err()
        );
        assert!(audio.set_bus_volume("master", wrong, 0.0).is_err());
    }
    assert_eq!((0..99).filter(|bus| audio.set_bus_volume(&bus.to_string(), 1.0, 0.0).is_ok()).count(), 62);
    assert_eq!((0..5000).filter(|_| audio.play(steady()).is_ok()).count(), 4096);
    assert!(!audio.is_playing(first), "it made room");
    assert_eq!(studio.listen(1)[0], Vec2::ONE, "the sum is clipped");
}
