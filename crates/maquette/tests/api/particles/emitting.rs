//! How many particles there are, and what they cost.

use maquette::{Backend, Engine, ProblemKind};

use super::*;

/// How many are alive after each of these numbers of ticks.
fn counts<const N: usize>(particles: Particles, ticks: [u64; N]) -> [usize; N] {
    let mut engine = Engine::new();
    let node = engine.scene().spawn(NodeDesc::new().particles(particles)).unwrap();
    ticks.map(|tick| {
        (engine.ticks()..tick).for_each(|_| engine.tick());
        engine.scene().particle_count(node)
    })
}

#[test]
fn rates_bursts_and_durations_give_their_counts() {
    let lasting = || Particles::new().lifetime(100.0);
    assert_eq!(counts(lasting(), [0, 2, 3, 600]), [0, 0, 1, 200]);
    assert_eq!(counts(lasting().rate(0.5), [119, 120, 600]), [0, 1, 5]);
    assert_eq!(counts(lasting().rate(1000.0).duration(0.125), [3, 6, 60]), [50, 100, 125]);
    assert_eq!(counts(lasting().burst(7), [0, 600]), [7, 7]);
    assert_eq!(counts(lasting().burst(7).interval(0.25).duration(1.0), [14, 15, 45, 600]), [7, 14, 28, 28]);
    assert_eq!(counts(lasting().burst(7).rate(60.0).prewarm(2.0), [0, 60]), [127, 187]);
    assert_eq!(counts(Particles::new().rate(60.0).lifetime(0.509).prewarm(3600.0), [0, 100]), [31, 31]);
    let [early, half, late] = counts(Particles::new().burst(10_000).lifetime([1.0, 2.0]), [59, 90, 121]);
    assert!(early == 10_000 && half.abs_diff(5000) < 150 && late == 0);
}

#[test]
fn an_emitter_says_when_it_has_ended_starts_again_and_can_remove_its_node() {
    let mut stage = stage();
    let node = emitter(&mut stage, dot().burst(3).duration(0.5).lifetime(1.0).despawn(true));
    run(&mut stage, 30);
    assert_eq!(stage.scene().get(node, "particles.emitting").unwrap(), false.into());
    stage.scene().set(node, "particles.emitting", true).unwrap();
    assert_eq!(stage.scene().particle_count(node), 6);
    run(&mut stage, 59);
    assert_eq!(stage.scene().particle_count(node), 3);
    run(&mut stage, 3);
    assert!(!stage.scene().contains(node));
    assert_eq!(spread(&stage.render()).area, 0.0);
}

#[test]
fn a_pause_stops_them_and_a_seed_repeats_them() {
    let picture = |seed: u32, pause: u32| {
        let mut stage = stage();
        (0..pause).for_each(|_| _ = stage.spawn(NodeDesc::new()));
        emitter(&mut stage, dot().rate(100.0).speed(4.0).spread(180.0).seed(seed));
        run(&mut stage, 30);
        stage.set_paused(true);
        run(&mut stage, pause);
        stage.set_paused(false);
        run(&mut stage, 30);
        stage.render()
    };
    let first = picture(1, 0);
    assert!(first == picture(1, 45) && first != picture(2, 0));
}

#[test]
fn a_frame_of_a_hundred_thousand_sends_only_their_births() {
    let mut engine = Engine::with_backend(Backend::Noop);
    engine.scene().spawn(NodeDesc::new().camera(Camera::default()).position(Vec3::NEG_Z * 9.0)).unwrap();
    let particles = Particles::new().rate(50_000.0).lifetime(2.0).prewarm(2.0);
    let node = engine.scene().spawn(NodeDesc::new().particles(particles)).unwrap();
    engine.draw().unwrap();
    // Long enough for the ring to wrap.
    for _ in 0..50 {
        engine.tick();
        engine.draw().unwrap();
        let (stats, births) = (engine.stats(), 50_000 / 60 * 64);
        assert!(engine.scene().particle_count(node).abs_diff(100_000) <= 1);
        assert!((200_000..202_000).contains(&stats.triangles) && stats.draw_calls < 40, "{stats:?}");
        assert!((births..births + 10_000).contains(&stats.uploaded_bytes), "{stats:?}");
    }
}

#[test]
fn every_particle_is_drawn_once_as_the_ring_grows_wraps_and_shrinks() {
    let mut stage = stage();
    let node = emitter(
        &mut stage,
        square()
            .burst(0)
            .lifetime([0.05, 0.2])
            .size(0.125)
            .shape(maquette::EmitterShape::Box)
            .extent(Vec3::splat(15.0)),
    );
    for rate in [300.0, 3000.0, 200_000.0, 200_000.0, 60.0, 500.0] {
        stage.scene().set(node, "particles.rate", rate).unwrap();
        run(&mut stage, 17);
        let drawn: f32 = stage.render().pixels.iter().map(|pixel| pixel.x).sum();
        assert_eq!(drawn, stage.scene().particle_count(node) as f32);
    }
}

#[test]
fn past_the_limits_particles_are_dropped_with_a_warning_and_room_comes_back() {
    let mut engine = Engine::new();
    let full = || NodeDesc::new().particles(Particles::new().burst(1 << 20).lifetime(9.0).rate(60.0));
    let nodes = [0; 5].map(|_| engine.scene().spawn(full()).unwrap());
    engine.tick();
    assert_eq!(nodes.map(|node| engine.scene().particle_count(node) >> 20), [1, 1, 1, 1, 0]);
    assert_eq!(
        Vec::from_iter(engine.scene().take_problems().iter().map(|problem| problem.kind())),
        [ProblemKind::Limit]
    );
    engine.scene().despawn(nodes[0]).unwrap();
    engine.tick();
    assert_eq!(engine.scene().particle_count(nodes[4]), 1);
    assert!(engine.scene().emit_particles(nodes[4], usize::MAX).is_err());
    assert!(engine.scene().spawn(NodeDesc::new().particles(Particles::new().speed(f32::NAN))).is_err());
}
