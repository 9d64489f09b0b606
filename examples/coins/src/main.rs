//! A whole game, with no files: roll onto the coins with the arrow keys.
use maquette::{Camera, Engine, Game, NodeDesc, Result, glam::*};

fn main() -> Result<()> {
    let mut engine = Engine::new();
    let scene = engine.scene();
    let ball = |color: Vec4| NodeDesc::new().mesh("builtin:sphere").param("base_color", color);
    let eye = NodeDesc::new().camera(Camera::default()).position(vec3(0.0, 9.0, -8.0));
    scene.spawn(eye.looking_at(Vec3::ZERO))?;
    scene.spawn(NodeDesc::new().mesh("builtin:plane").position(Vec3::Y * -0.5).scale(Vec3::splat(11.0)))?;
    let (mut place, mut goal, mut score) = (Vec3::ZERO, vec3(0.0, 0.0, 3.0), 0);
    let player = scene.spawn(ball(vec4(0.1, 0.3, 1.0, 1.0)))?;
    let coin = scene.spawn(ball(vec4(1.0, 0.6, 0.0, 1.0)).position(goal))?;
    let board = scene.spawn(NodeDesc::new().text("Coins: 0"))?;

    maquette::run(&mut engine, &Game::default().name("Coins"), |engine| {
        let input = engine.input();
        let push = |less, more| f32::from(input.held(more)) - f32::from(input.held(less));
        let way = vec3(push("key:right", "key:left"), 0.0, push("key:down", "key:up"));
        place = (place + way.normalize_or_zero() * 6.0 * engine.delta()).clamp_length_max(5.0);
        if place.distance(goal) < 1.0 {
            goal = Quat::from_rotation_y(engine.random() as f32 * 4.0 + 1.0) * goal;
            score += 1;
            engine.scene().set(board, "text.value", format!("Coins: {score}"))?;
        }
        engine.scene().set_position(player, place)?;
        engine.scene().set_position(coin, goal)
    })
}
