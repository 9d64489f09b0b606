//! Moons that circle a planet. The level, the controls and the material are files; the motion is Rust.
#![windows_subsystem = "windows"]

use std::process::ExitCode;

use maquette::{
    Engine, Handle, Node, NodeDesc, Result,
    glam::{Quat, Vec3},
};

pub fn main() -> ExitCode {
    maquette::play(|engine| {
        let mut moons = (0..5).map(|_| launch(engine)).collect::<Result<Vec<_>>>()?;
        Ok(move |engine: &mut Engine| {
            if engine.input().pressed("launch") {
                moons.push(launch(engine)?);
            }
            for (place, &moon) in moons.iter().enumerate() {
                let radius = 2.0 + 0.5 * place as f32;
                let angle = 2.4 * place as f32 + 3.0 * engine.time() as f32 / radius.powf(1.5);
                engine.scene().set_position(moon, Quat::from_rotation_y(angle) * Vec3::X * radius)?;
            }
            Ok(())
        })
    })
}

fn launch(engine: &mut Engine) -> Result<Handle<Node>> {
    engine
        .scene()
        .spawn(NodeDesc::new().mesh("builtin:sphere").scale(Vec3::splat(0.4)).material("moon.material.toml"))
}
