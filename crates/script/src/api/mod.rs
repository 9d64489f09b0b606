//! What scripts can call, one file for each area, in the order of the reference.

mod animation;
mod audio;
mod game;
mod hud;
mod input;
pub mod maths;
mod node;
mod particles;
mod physics;
mod rays;
mod saves;
mod scene;
mod standard;
mod tasks;
mod test;
mod voxels;

use crate::declare::Api;

pub fn declare(api: &mut Api) -> mlua::Result<()> {
    standard::declare(api)?;
    scene::declare(api)?;
    node::declare(api)?;
    input::declare(api)?;
    game::declare(api)?;
    saves::declare(api)?;
    tasks::declare(api)?;
    maths::declare(api)?;
    animation::declare(api)?;
    rays::declare(api)?;
    voxels::declare(api)?;
    physics::declare(api)?;
    hud::declare(api)?;
    audio::declare(api)?;
    particles::declare(api)?;
    test::declare(api)?;
    hud::declare_for_tests(api)
}
