//! Makes shapes from colliders' properties, stretched as their nodes stretch a mesh.

use std::{
    f32::consts::{FRAC_PI_2, TAU},
    sync::{Arc, Weak},
};

use foldhash::HashMap;
use glam::{Mat3, Vec3};
use maquette_core::Bounds;
use maquette_format::{Collider, ColliderShape, Mesh};
use rapier3d::parry::{
    shape::{SharedShape, TriMesh, TriMeshFlags},
    transformation::try_convex_hull,
};

use crate::{
    FARTHEST,
    pose::{is_same_stretch, theirs},
};

/// How many differently stretched forms of one mesh are offered for sharing.
const SHARED_STRETCHES: usize = 16;
/// Half the thickness that the hull of something flat is given, as a share of its size.
const THINNEST: f32 = 1e-3;

pub struct Form {
    pub shape: SharedShape,
    /// The triangles of a convex hull.
    hull: Option<TriMesh>,
    /// Held, so that their addresses stay theirs while this can be shared.
    _meshes: Vec<Arc<Mesh>>,
}

/// The newest first.
type Stretches = Vec<(Mat3, Weak<Form>)>;

/// Forms that were made from meshes, by the meshes' addresses and whether they are hulls.
#[derive(Default)]
pub struct Forms {
    shared: HashMap<(Vec<usize>, bool), Stretches>,
    purge_at: usize,
}

impl Form {
    fn of(shape: SharedShape) -> Self {
        Self { shape, hull: None, _meshes: Vec::new() }
    }

    /// Its triangles, unless it is a box, a sphere or a capsule.
    pub fn surface(&self) -> Option<&TriMesh> {
        self.hull.as_ref().or_else(|| self.shape.as_trimesh())
    }

    /// Half of the line that a sphere is drawn along to make it, and the radius.
    pub fn round(&self) -> Option<(f32, f32)> {
        let capsule = || self.shape.as_capsule().map(|capsule| (capsule.half_height(), capsule.radius));
        self.shape.as_ball().map(|ball| (0.0, ball.radius)).or_else(capsule)
    }

    pub fn capsule(radius: f32, height: f32) -> Self {
        let half = height / 2.0 - radius;
        Self::of(if half > radius * 1e-4 {
            SharedShape::capsule_y(half, radius)
        } else {
            SharedShape::ball(radius)
        })
    }

    /// A box, a sphere or a capsule. One that the stretch makes into something else becomes a hull.
    pub fn primitive(collider: &Collider, stretch: &Mat3) -> Option<Self> {
        let scale = Vec3::new(stretch.x_axis.x, stretch.y_axis.y, stretch.z_axis.z);
        if collider.shape == ColliderShape::Box {
            let half = collider.size / 2.0;
            if is_same_stretch(stretch, &Mat3::from_diagonal(scale)) {
                let half = half * scale.abs();
                return Some(Self::of(SharedShape::cuboid(half.x, half.y, half.z)));
            }
            return Self::hull(&Bounds::new(-half, half).corners().map(|corner| *stretch * corner));
        }
        let height = if collider.shape == ColliderShape::Capsule { collider.height } else { 0.0 };
        if is_same_stretch(stretch, &(Mat3::IDENTITY * scale.x)) {
            return Some(Self::capsule(collider.radius * scale.x.abs(), height * scale.x.abs()));
        }
        let points = points_on_capsule(collider.radius, (height / 2.0 - collider.radius).max(0.0));
        Self::hull(&points.map(|point| *stretch * point).collect::<Vec<_>>())
    }

    fn hull(points: &[Vec3]) -> Option<Self> {
        let attempt = |points: Vec<_>| {
            let (corners, triangles) = try_convex_hull(&points).ok()?;
            let shape = SharedShape::convex_mesh(corners.clone(), &triangles)?;
            let has_volume = shape.mass_properties(1.0).mass().is_normal();
            Some(Self {
                hull: Some(TriMesh::new(corners, triangles).ok().filter(|_| has_volume)?),
                ..Self::of(shape)
            })
        };
        let size = Bounds::around(points.iter().copied()).size().max_element();
        if !(1e-6..=FARTHEST).contains(&size) {
            return None;
        }
        attempt(points.iter().copied().map(theirs).collect()).or_else(|| {
            let offsets =
                Bounds::new(Vec3::NEG_ONE, Vec3::ONE).corners().map(|corner| corner * size * THINNEST);
            attempt(points.iter().flat_map(|&point| offsets.map(|offset| theirs(point + offset))).collect())
        })
    }

    fn from_meshes(meshes: &[Arc<Mesh>], is_hull: bool, stretch: &Mat3) -> Option<Self> {
        let (mut points, mut triangles) = (Vec::new(), Vec::new());
        for mesh in meshes.iter().filter(|mesh| mesh.triangle_count() > 0) {
            let first = points.len();
            points.extend(mesh.positions().iter().map(|&point| *stretch * point));
            let all =
                (0..mesh.triangle_count()).map(|index| mesh.triangle(index).map(|at| (first + at) as u32));
            triangles.extend(all.filter(|corners| {
                let [a, b, c] = corners.map(|at| points[at as usize]);
                (b - a).cross(c - a).length_squared().is_normal()
            }));
        }
        if !points.iter().all(|point| point.abs().cmple(Vec3::splat(FARTHEST)).all()) {
            return None;
        }
        let form = if is_hull {
            Self::hull(&points)?
        } else {
            let flags = TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED | TriMeshFlags::DELETE_DUPLICATE_TRIANGLES;
            let points = points.into_iter().map(theirs).collect();
            Self::of(SharedShape::new(TriMesh::with_flags(points, triangles, flags).ok()?))
        };
        Some(Self { _meshes: meshes.to_vec(), ..form })
    }
}

/// On rings from pole to pole. Their hull lies within 1% of the radius of the true surface.
fn points_on_capsule(radius: f32, half: f32) -> impl Iterator<Item = Vec3> {
    const AROUND: u16 = 32;
    const RINGS: u16 = AROUND / 4;
    let upper = (0..RINGS).flat_map(move |ring| {
        let (rise, width) = (FRAC_PI_2 * f32::from(ring) / f32::from(RINGS)).sin_cos();
        (0..AROUND).map(move |step| {
            let (z, x) = (TAU * f32::from(step) / f32::from(AROUND)).sin_cos();
            Vec3::new(x * width, rise, z * width)
        })
    });
    upper.chain([Vec3::Y]).flat_map(move |unit| {
        let point = unit * radius + Vec3::Y * half;
        [point, point.with_y(-point.y)]
    })
}

impl Forms {
    /// Nothing if the meshes have no triangle with an area.
    pub fn of_meshes(&mut self, meshes: &[Arc<Mesh>], is_hull: bool, stretch: &Mat3) -> Option<Arc<Form>> {
        if self.shared.len() >= self.purge_at {
            self.shared.retain(|_, forms| forms.iter().any(|(_, form)| form.strong_count() > 0));
            self.purge_at = self.shared.len() * 2 + 16;
        }
        let addresses = meshes.iter().map(|mesh| Arc::as_ptr(mesh).addr()).collect();
        let forms = self.shared.entry((addresses, is_hull)).or_default();
        forms.retain(|(_, form)| form.strong_count() > 0);
        if let Some((_, form)) = forms.iter().find(|(other, _)| is_same_stretch(stretch, other)) {
            return form.upgrade();
        }
        let form = Arc::new(Form::from_meshes(meshes, is_hull, stretch)?);
        forms.truncate(SHARED_STRETCHES - 1);
        forms.insert(0, (*stretch, Arc::downgrade(&form)));
        Some(form)
    }
}
