//! Picking and rays

use std::ffi::c_char;

use glam::Vec2;
use maquette::{Query, Ray};

use crate::{
    boundary::refuse,
    engines::with_engine,
    maq_engine, maq_node,
    maq_result::{self, *},
    pointers::{Out, fill, vector},
    values::{Options, typed},
};

/// Where a pixel, a ray or a character meets something, in world space.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct maq_hit {
    /// The node, or the outermost model, construct or body that it is part of.
    pub node: maq_node,
    /// The node inside that; else the same.
    pub part: maq_node,
    pub position: [f32; 3],
    pub normal: [f32; 3],
    /// From the camera or the ray's origin.
    pub distance: f32,
    /// Whether it is a block of a voxel world, which the next two tell of.
    pub is_block: bool,
    pub block: [i32; 3],
    /// block + face is the cell in front of it.
    pub face: [i32; 3],
}

/// Draws a frame, waits for it, and gets what it shows at a pixel, or NULL. It is exact for displaced and cut-out
/// meshes. To pick in every frame, a ray is far cheaper.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maq_pick(
    engine: maq_engine,
    x: u32,
    y: u32,
    hit: *mut *const maq_hit,
) -> maq_result {
    let hit = unsafe { Out::new("hit", hit) };
    with_engine(engine, |session| {
        let (hit, found) = (hit?, session.engine.pick(x, y)?.map(|found| session.hit(found)));
        hit.lend(&mut session.lent.pick, found);
        Ok(())
    })
}

/// Gets the main camera's ray through a point of the picture. The middle of the first pixel is (0.5, 0.5).
/// cbindgen:ptrs-as-arrays=[[origin;3], [direction;3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maq_camera_ray(
    engine: maq_engine,
    x: f32,
    y: f32,
    origin: *mut f32,
    direction: *mut f32,
) -> maq_result {
    with_engine(engine, |session| {
        let point: Vec2 = typed("x, y", &[x, y].into())?;
        let (size, scene) = (session.engine.size().as_vec2(), session.engine.scene());
        let Some(ray) = scene.main_camera().and_then(|camera| scene.camera_ray(camera, point, size)) else {
            return refuse(
                MAQ_ERROR_NOT_FOUND,
                "the scene has no camera",
                r#"spawn a node with {"camera": {}}"#,
            );
        };
        unsafe {
            fill("origin", origin, &ray.origin.to_array()).and(fill(
                "direction",
                direction,
                &ray.direction.to_array(),
            ))
        }
    })
}

/// Gets the nearest triangle or block that shows along a ray within `distance`, which may be infinite, or NULL.
/// Options: solid (true to meet colliders and characters instead), and with it layers and triggers.
/// cbindgen:ptrs-as-arrays=[[origin;3], [direction;3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maq_raycast(
    engine: maq_engine,
    origin: *const f32,
    direction: *const f32,
    distance: f32,
    options: *const c_char,
    hit: *mut *const maq_hit,
) -> maq_result {
    let hit = unsafe { Out::new("hit", hit) };
    with_engine(engine, |session| {
        let (hit, origin, direction) =
            unsafe { (hit?, vector("origin", origin)?, vector("direction", direction)?) };
        let options = unsafe { Options::read(options, &["solid", "layers", "triggers"]) }?;
        let (layers, triggers) = (options.get::<Vec<String>>("layers")?, options.get("triggers")?);
        let Some(direction) = direction.as_dvec3().try_normalize().filter(|_| distance >= 0.0) else {
            let cause = format!("a ray cannot go {distance} metres along {direction}");
            return refuse(
                MAQ_ERROR_VALUE,
                cause,
                "give it a direction that is not zero, and a distance from 0 up",
            );
        };
        let ray = Ray::new(origin, direction.as_vec3());
        let found = if options.get("solid")?.unwrap_or(false) {
            let mut query = Query::new().triggers(triggers.unwrap_or(false));
            if let Some(layers) = layers {
                query = query.layers(&Vec::from_iter(layers.iter().map(String::as_str)));
            }
            session.engine.physics().raycast(ray, distance, &query)?
        } else if layers.is_some() || triggers.is_some() {
            return refuse(
                MAQ_ERROR_VALUE,
                "only colliders have layers and triggers",
                r#"add "solid": true"#,
            );
        } else {
            session.engine.scene().raycast(ray, distance)
        };
        let found = found.map(|found| session.hit(found));
        hit.lend(&mut session.lent.raycast, found);
        Ok(())
    })
}
