//! Picking by ray, with no GPU: boxes in order of distance, then triangles in the mesh's own space.

use glam::{IVec3, Vec2, Vec3};
use maquette_animation::deform;
use maquette_core::{BitSet, Handle, Ray};
use maquette_format::Cull;
use maquette_voxel::Face;

use crate::{Node, Scene, views::eye};

/// Where a ray or a pixel meets a mesh or a block.
///
/// ```
/// # use maquette::{glam::*, *};
/// # let mut engine = Engine::new();
/// # let scene = engine.scene();
/// let cube = scene.spawn(NodeDesc::new().mesh("builtin:cube").position(Vec3::Z * 4.0))?;
/// let hit: Hit = scene.raycast(Ray::new(Vec3::ZERO, Vec3::Z), 100.0).unwrap();
/// assert_eq!((hit.node, hit.distance, hit.normal), (cube, 3.5, Vec3::NEG_Z));
/// # Ok::<(), Problem>(())
/// ```
#[derive(Clone, Copy, PartialEq, Debug)]
#[non_exhaustive]
pub struct Hit {
    /// The node that has the mesh, or the outermost model or construct that the mesh is part of.
    pub node: Handle<Node>,
    /// The node inside that model or construct; the same as `node` outside one.
    pub part: Handle<Node>,
    /// In world space.
    pub position: Vec3,
    /// Of unit length, on the side that was seen.
    pub normal: Vec3,
    /// Metres from the ray's origin, or from the camera.
    pub distance: f32,
    /// If `part` is a voxel world, the block, in the save's own coordinates.
    pub block: Option<IVec3>,
    /// The side of that block, as the step to the cell beside it: `block + face` is where to build on it.
    pub face: Option<IVec3>,
}

impl Hit {
    /// For a recording.
    #[doc(hidden)]
    pub fn to_numbers(&self) -> Vec<f64> {
        let handles =
            [self.node, self.part].map(Handle::to_bits).map(|bits| [bits as u32, (bits >> 32) as u32]);
        let place =
            [self.position, self.normal].into_iter().flat_map(|it| it.to_array()).chain([self.distance]);
        let block = self.block.into_iter().chain(self.face).flat_map(|it| it.to_array());
        let handles = handles.into_iter().flatten().map(f64::from);
        handles.chain(place.map(f64::from)).chain(block.map(f64::from)).collect()
    }

    #[doc(hidden)]
    pub fn from_numbers(numbers: &[f64]) -> Option<Self> {
        let handle = |at: usize| Handle::from_bits((*numbers.get(at + 1)? as u64) << 32 | numbers[at] as u64);
        let vector = |at: usize| numbers.get(at..at + 3).map(glam::DVec3::from_slice);
        Some(Self {
            node: handle(0)?,
            part: handle(2)?,
            position: vector(4)?.as_vec3(),
            normal: vector(7)?.as_vec3(),
            distance: *numbers.get(10)? as f32,
            block: vector(11).map(|block| block.as_ivec3()),
            face: vector(14).map(|face| face.as_ivec3()),
        })
    }

    #[doc(hidden)]
    pub fn new([node, part]: [Handle<Node>; 2], position: Vec3, normal: Vec3, distance: f32) -> Self {
        Self { node, part, position, normal, distance, block: None, face: None }
    }

    fn on(self, block: Option<(IVec3, Face)>) -> Self {
        Self { block: block.map(|(block, _)| block), face: block.map(|(_, face)| face.normal()), ..self }
    }
}

impl Scene {
    /// The nearest triangle or block along a ray within `max_distance` metres, in its present pose. Hidden nodes,
    /// liquids and culled sides are passed through. What a shader displaces or discards is not known here.
    pub fn raycast(&mut self, ray: Ray, max_distance: f32) -> Option<Hit> {
        self.raycast_past(ray, max_distance, &BitSet::default())
    }

    /// The same, through the instances in `ignored`.
    #[doc(hidden)]
    pub fn raycast_past(&mut self, ray: Ray, max_distance: f32, ignored: &BitSet) -> Option<Hit> {
        let ray = Ray::new(ray.origin, ray.direction.try_normalize().filter(|_| ray.origin.is_finite())?);
        self.update();
        self.frame.catch_up(|bounds| ray.enters(bounds).is_some_and(|entry| entry <= max_distance));
        let (mut nearest, mut nearest_normal, mut nearest_block) = (None, Vec3::ZERO, None);
        let (instance, distance) = self.frame.bvh.nearest(&ray, max_distance, |instance, limit| {
            let met = self.drawing.instances.at(instance).filter(|_| !ignored.contains(instance as usize))?;
            let (distance, normal, block) = if met.is_world() {
                self.meet_blocks(met.node, &ray, limit)
                    .map(|(distance, normal, block)| (distance, normal, Some(block)))?
            } else {
                self.meet_instance(instance, &ray, limit)
                    .map(|(distance, normal)| (distance, normal, None))?
            };
            // Of two that are equally near, the first to be met depends on the frames that have been drawn.
            if distance == limit && nearest.is_some_and(|other| other < instance) {
                return None;
            }
            (nearest, nearest_normal, nearest_block) = (Some(instance), normal, block);
            Some(distance)
        })?;
        let part = self.drawing.instances[instance].node;
        Some(self.hit_on(part, ray.at(distance), nearest_normal, distance).on(nearest_block))
    }

    /// The ray from a camera through a point of its picture, which is `size` pixels and starts at the top left.
    /// The middle of the first pixel is (0.5, 0.5).
    ///
    /// ```
    /// # use maquette::{glam::*, *};
    /// # let mut engine = Engine::new();
    /// # let scene = engine.scene();
    /// let eye = scene.spawn(NodeDesc::new().camera(Camera::default()))?;
    /// let size = Vec2::new(640.0, 360.0);
    /// let ray = scene.camera_ray(eye, size / 2.0, size).unwrap();
    /// assert!(ray.direction.abs_diff_eq(Vec3::Z, 1e-6));
    /// # Ok::<(), Problem>(())
    /// ```
    pub fn camera_ray(&self, camera: Handle<Node>, point: Vec2, size: Vec2) -> Option<Ray> {
        let lens = self.desc(camera)?.camera.as_ref()?.lens();
        let ndc = (point / size * 2.0 - 1.0) * Vec2::new(1.0, -1.0);
        Some(lens.ray(&eye(&self.world_transform(camera)?), size.x / size.y, ndc))
    }

    /// How often the frame data has been updated. It dates a G-buffer, for [`hit`](Self::hit).
    #[doc(hidden)]
    pub fn update_count(&self) -> u64 {
        self.drawing.updates
    }

    /// A hit on an instance as it was at the update `seen_at`; nothing if it has gone since.
    #[doc(hidden)]
    pub fn hit(
        &self,
        instance: u32,
        seen_at: u64,
        position: Vec3,
        normal: Vec3,
        distance: f32,
    ) -> Option<Hit> {
        let seen = self.drawing.instances.at(instance).filter(|instance| instance.born < seen_at)?;
        let block = seen.is_world().then(|| self.block_under(seen.node, position, normal)).flatten();
        Some(self.hit_on(seen.node, position, normal, distance).on(block))
    }

    fn hit_on(&self, part: u32, position: Vec3, normal: Vec3, distance: f32) -> Hit {
        let nodes = [self.outermost_holder(part), part].map(|slot| self.nodes.handle(slot));
        Hit::new(nodes, position, normal, distance)
    }

    fn meet_instance(&self, slot: u32, ray: &Ray, limit: f32) -> Option<(f32, Vec3)> {
        let (instance, batch) = (&self.drawing.instances[slot], self.drawing.batch(slot)?);
        let (shape, world) =
            (&self.drawing.shapes[instance.shape], &self.frame.transforms.world(instance.node));
        let palette = instance.palette.filter(|_| batch.skinned).map(|palette| palette.matrices(&self.frame));
        let is_deformed = palette.is_some() || instance.weights().iter().any(|&weight| weight != 0.0);
        let deformed = is_deformed.then(|| deform(&shape.mesh, instance.weights(), palette));
        let positions = deformed.as_deref().unwrap_or(shape.mesh.positions());
        let corners = |triangle: u32| shape.mesh.triangle(triangle as usize).map(|vertex| positions[vertex]);
        let in_world = |triangle: u32| corners(triangle).map(|corner| world.transform_point3(corner));

        let meet = |ray: &Ray, [a, b, c]: [Vec3; 3]| {
            let is_front = || (b - a).cross(c - a).dot(ray.direction) < 0.0;
            ray.meets([a, b, c])
                .filter(|_| batch.state.cull == Cull::None || is_front() == (batch.state.cull == Cull::Back))
        };
        let (local, inverse_exists) =
            (ray.transformed(&world.inverse()), world.matrix3.determinant().is_normal());
        let (triangle, distance) = if inverse_exists && !is_deformed {
            shape.triangles().nearest(&local, limit, |triangle, _| meet(&local, corners(triangle)))?
        } else {
            // A pose changes with every frame, and a mesh scaled flat has no space of its own.
            let meet = |triangle| {
                if inverse_exists { meet(&local, corners(triangle)) } else { meet(ray, in_world(triangle)) }
            };
            let hits = (0..shape.mesh.triangle_count() as u32)
                .filter_map(|triangle| Some((triangle, meet(triangle)?)));
            hits.filter(|hit| hit.1 <= limit).min_by(|a, b| a.1.total_cmp(&b.1))?
        };
        let [a, b, c] = in_world(triangle);
        let normal = (b - a).cross(c - a).normalize_or(-ray.direction);
        Some((distance, if normal.dot(ray.direction) > 0.0 { -normal } else { normal }))
    }
}
