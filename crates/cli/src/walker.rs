//! Shows a lone voxel world: on foot from its spawn point, or else from the air, framed.

use maquette::{
    Bounds, Camera, Character, Engine, Handle, Light, Node, NodeDesc, Ray, Result, Scene, TICK,
    glam::{IVec3, Quat, UVec2, Vec2, Vec3},
};
use maquette_core::rotation_from_degrees;
use maquette_format::AssetName;
use maquette_voxel::BlockBox;

use crate::say;

const HELP: &str = "WASD moves, and a drag or the arrows look around. F flies or walks; Space jumps or rises, C sinks \
                    and Shift hurries.\nTab shows it all, and Home goes to the spawn point. A right click digs, \
                    E builds and T sets a torch; nothing is saved.";
const FOV: f32 = 60.0;
/// Narrow enough for an open door.
const RADIUS: f32 = 0.35;
const EYE_ABOVE_CENTRE: f32 = 1.25;
const WALKING_SPEED: f32 = 4.5;
const FLYING_SPEED: f32 = 20.0;
const HURRY: f32 = 3.0;
/// With `GRAVITY`, a jump clears one block and not a fence.
const JUMP_SPEED: f32 = 8.0;
const GRAVITY: f32 = 25.0;
const DEGREES_A_PIXEL: f32 = 0.2;
const DEGREES_A_SECOND: f32 = 120.0;
const OVERVIEW: Vec2 = Vec2::new(30.0, 222.0);
/// Chunks from the middle of a world beyond which an island is left out of the overview.
const OVERVIEW_REACH: u32 = 128;
const SUNLIGHT: Vec3 = Vec3::new(-0.25, -0.75, -0.6);

pub struct Walker {
    world: Handle<Node>,
    body: Handle<Node>,
    eye: Handle<Node>,
    pitch_and_yaw: Vec2,
    /// Metres a second upwards; nothing while flying.
    rise: Option<f32>,
    /// What was dug last, which is what is built.
    held: Option<String>,
}

/// The box around the blocks near the median chunk. A save can have islands millions of blocks away.
fn mainland(scene: &mut Scene, world: Handle<Node>) -> Option<Bounds> {
    let all = scene.bounds(world);
    let shared = scene.shared_world(world)?;
    let mut chunks: Vec<IVec3> = shared.blocks.bricks().map(|(chunk, _)| chunk).collect();
    chunks.sort_unstable_by_key(|chunk| (chunk.x, chunk.z));
    let median = *chunks.get(chunks.len() / 2)?;
    let near = chunks.into_iter().filter(|chunk| chunk.chebyshev_distance(median) <= OVERVIEW_REACH);
    let BlockBox { min, max } = near.map(BlockBox::at).reduce(BlockBox::union)?.blocks();
    let [min, max] = [min, max + 1].map(|corner| (corner - shared.origin).as_vec3a());
    Some(Bounds { min: min.max(all.min), max: max.min(all.max) })
}

impl Walker {
    /// `name` is a world that the engine has mounted, and `size` that of the picture.
    pub fn open(name: &AssetName, size: UVec2, engine: &mut Engine) -> Result<Self> {
        let scene = engine.scene();
        let world = scene.spawn(NodeDesc::new().name(name.as_str()).voxels(name.as_str()))?;
        let sun = Light::sun(2.8).color(Vec3::new(1.0, 0.95, 0.86)).shadows(true);
        scene.spawn(NodeDesc::new().light(sun).looking_at(SUNLIGHT))?;
        let body = scene.spawn(NodeDesc::new().character(Character::sphere(RADIUS).step_height(0.6)))?;
        let eye = scene.spawn_child(body, NodeDesc::new().camera(Camera::perspective(FOV).near(0.05)))?;
        let mut walker = Self { world, body, eye, pitch_and_yaw: OVERVIEW, rise: None, held: None };
        if !walker.go_to_spawn(engine)? {
            walker.go_to_overview(engine.scene(), size)?;
        }
        say(HELP);
        walker.place_eye(engine.scene()).map(|()| walker)
    }

    fn facing(&self) -> Quat {
        rotation_from_degrees(self.pitch_and_yaw.extend(0.0))
    }

    /// Returns whether there is a spawn point with ground under it.
    fn go_to_spawn(&mut self, engine: &mut Engine) -> Result<bool> {
        let scene = engine.scene();
        let is_spawn = |desc: &&NodeDesc| desc.custom.get("marker") == Some(&"spawn".into());
        let spawn =
            scene.children(self.world).find_map(|child| Some(scene.desc(child).filter(is_spawn)?.position));
        let Some(spawn) = spawn else { return Ok(false) };
        let Some(ground) = scene.raycast(Ray::new(spawn, Vec3::NEG_Y), f32::INFINITY) else {
            return Ok(false);
        };
        scene.set_position(self.body, spawn)?;
        let standing = engine.physics().move_character(self.body, Vec3::NEG_Y * ground.distance)?.position;
        let scene = engine.scene();

        // It faces the most open way.
        let mut room = |yaw: f32| {
            let ways = [-20.0, 0.0, 20.0]
                .map(|turn: f32| Quat::from_rotation_y((yaw + turn).to_radians()) * Vec3::Z);
            let rays = ways.map(|way| Ray::new(standing + Vec3::Y * EYE_ABOVE_CENTRE, way));
            rays.map(|ray| scene.raycast(ray, 64.0).map_or(64.0, |hit| hit.distance)).iter().sum::<f32>()
        };
        let yaws = (0..12u8).map(|twelfth| f32::from(twelfth) * 30.0).map(|yaw| (room(yaw), yaw));
        let yaw = yaws.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(0.0, |best| best.1);
        (self.pitch_and_yaw, self.rise) = (Vec2::new(8.0, yaw), Some(0.0));
        Ok(true)
    }

    fn go_to_overview(&mut self, scene: &mut Scene, size: UVec2) -> Result<()> {
        (self.pitch_and_yaw, self.rise) = (OVERVIEW, None);
        let Some(bounds) = mainland(scene, self.world) else { return Ok(()) };
        let (middle, facing) = (Vec3::from(bounds.center()), self.facing());
        let reach = Vec2::new(size.x as f32 / size.y as f32, 1.0) * (FOV / 2.0).to_radians().tan() * 0.95;
        let corners = bounds.corners().map(|corner| facing.inverse() * (corner - middle));
        let needed = corners.map(|corner| (corner.truncate().abs() / reach).max_element() - corner.z);
        scene.set_position(self.body, middle - facing * Vec3::Z * needed.into_iter().fold(0.0, f32::max))
    }

    /// The body is only a ball at the feet, so under a low ceiling the eye ducks.
    fn place_eye(&self, scene: &mut Scene) -> Result<()> {
        let upwards = Ray::new(scene.world_position(self.body).unwrap_or_default(), Vec3::Y);
        let is_solid = |scene: &Scene, at| scene.block(self.world, at).is_some_and(|block| block.is_solid());
        let ceiling = scene.raycast(upwards, EYE_ABOVE_CENTRE + RADIUS);
        let ceiling = ceiling.filter(|hit| hit.block.is_some_and(|at| is_solid(scene, at)));
        let height = self.rise.map_or(0.0, |_| ceiling.map_or(EYE_ABOVE_CENTRE, |hit| hit.distance - RADIUS));
        scene.set_position(self.eye, Vec3::Y * height)?;
        scene.set_rotation(self.eye, self.facing())
    }

    pub fn update(&mut self, engine: &mut Engine) -> Result<()> {
        let size = engine.size();
        let [escape, fly, overview, home] =
            ["key:escape", "key:f", "key:tab", "key:home"].map(|key| engine.input().pressed(key));
        if escape {
            engine.quit();
        }
        if fly {
            self.rise = self.rise.xor(Some(0.0));
        }
        if overview || (home && !self.go_to_spawn(engine)?) {
            self.go_to_overview(engine.scene(), size)?;
        }
        self.steer(engine)?;
        self.place_eye(engine.scene())?;
        self.build(engine)
    }

    fn steer(&mut self, engine: &mut Engine) -> Result<()> {
        let input = engine.input();
        let axis = |more: &str, less: &str| f32::from(input.held(more)) - f32::from(input.held(less));
        let mut turn =
            Vec2::new(axis("key:down", "key:up"), axis("key:left", "key:right")) * DEGREES_A_SECOND * TICK;
        // A short drag can begin and end between two ticks.
        if input.held("mouse:left") || input.released("mouse:left") {
            turn += Vec2::new(input.mouse_motion().y, -input.mouse_motion().x) * DEGREES_A_PIXEL;
        }
        self.pitch_and_yaw += turn;
        self.pitch_and_yaw.x = self.pitch_and_yaw.x.clamp(-89.0, 89.0);

        let wish = Vec3::new(axis("key:a", "key:d"), 0.0, axis("key:w", "key:s")).normalize_or_zero();
        let (up, hurry) =
            (axis("key:space", "key:c"), if input.held("key:shift_left") { HURRY } else { 1.0 });
        let velocity = match self.rise {
            Some(rise) => {
                Quat::from_rotation_y(self.pitch_and_yaw.y.to_radians()) * wish * WALKING_SPEED * hurry
                    + Vec3::Y * rise
            }
            None => (self.facing() * wish + Vec3::Y * up) * FLYING_SPEED * hurry,
        };
        let moved = engine.physics().move_character(self.body, velocity * TICK)?;
        let is_below_it_all = moved.position.y < engine.scene().bounds(self.world).min.y;
        self.rise = self.rise.filter(|_| !is_below_it_all).map(|rise| match (moved.ground, moved.ceiling) {
            (Some(_), _) if up > 0.0 => JUMP_SPEED,
            (Some(_), _) => -GRAVITY * TICK,
            (_, Some(_)) => rise.min(0.0),
            _ => rise - GRAVITY * TICK,
        });
        Ok(())
    }

    fn build(&mut self, engine: &mut Engine) -> Result<()> {
        let [digs, builds, lights] =
            ["mouse:right", "key:e", "key:t"].map(|control| engine.input().pressed(control));
        let (pointer, size) = (engine.input().mouse_position(), engine.size().as_vec2());
        let scene = engine.scene();
        let ray = (digs || builds || lights).then(|| scene.camera_ray(self.eye, pointer, size)).flatten();
        let hit = ray.and_then(|ray| scene.raycast(ray, f32::INFINITY));
        let Some((block, face)) = hit.and_then(|hit| hit.block.zip(hit.face)) else { return Ok(()) };
        let met = scene.block(self.world, block).map(|block| block.to_string());
        let set = if digs {
            self.held = met;
            scene.set_block(self.world, block, "air")
        } else if builds {
            scene.set_block(
                self.world,
                block + face,
                self.held.as_deref().or(met.as_deref()).unwrap_or("air"),
            )
        } else {
            let side =
                maquette_voxel::Face::ALL.into_iter().find(|side| side.normal() == face && face.y == 0);
            let torch = side.map_or("torch".into(), |side| format!("wall_torch[facing={}]", side.as_str()));
            scene.set_block(self.world, block + face, &torch)
        };
        // A world with no torch in its table is no reason to stop.
        set.unwrap_or_else(|problem| problem.warning().print());
        Ok(())
    }
}
