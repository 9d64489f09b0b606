//! `<geometry>`: every kind of primitive, with its inputs as attributes.

use earcut::Earcut;
use glam::{DVec3, Vec3};
use maquette_core::color::srgb_to_linear;
use maquette_format::Result;

use super::{
    Reader,
    arrays::Table,
    xml::{Element, Query},
};
use crate::model::{
    source::{Attribute, Mesh, Primitive, Role, Shape},
    within_limit,
};

/// Cutting ears can take quadratic time.
const LARGEST_POLYGON_WITH_HOLES: usize = 20_000;

/// What a material binding needs to know of a primitive.
#[derive(Clone)]
pub struct Surface<'a> {
    pub symbol: &'a str,
    /// The `set` number of each of its UV attributes.
    pub uv_sets: Vec<u32>,
}

impl<'a> Reader<'a> {
    /// The mesh, and a surface for each of its primitives.
    pub(super) fn geometry(&mut self, geometry: Element<'a>) -> Result<(Mesh, Vec<Surface<'a>>)> {
        let mut mesh = Mesh { name: geometry.title().into(), ..Mesh::default() };
        let mut surfaces = Vec::new();
        mesh.custom = self.custom(geometry)?.0;
        self.warn_of_own_space(geometry)?;
        let Some(body) = geometry.child("mesh") else {
            if let Some(other) = geometry.elements().find(|child| !matches!(child.tag(), "asset" | "extra")) {
                let what = format!("the <{}> {:?}", other.tag(), mesh.name);
                self.file.unsupported(other, what, "convert it to a mesh before exporting");
            }
            return Ok((mesh, surfaces));
        };
        let vertices = body.child("vertices");
        for element in body.elements().filter(|child| !matches!(child.tag(), "source" | "vertices" | "extra"))
        {
            if let Some((primitive, uv_sets)) = self.primitive(element, vertices)? {
                mesh.primitives.push(primitive);
                surfaces.push(Surface { symbol: element.attribute("material").unwrap_or(""), uv_sets });
            }
        }
        Ok((mesh, surfaces))
    }

    /// The points of a geometry's `<vertices>`.
    pub(super) fn points(&mut self, geometry: Element<'a>) -> Result<Table> {
        let vertices = geometry.path(["mesh", "vertices"]).unwrap_or(geometry);
        let table = self.arrays.table(self.arrays.input(vertices, "POSITION")?)?;
        self.file.spend(geometry, table.len() * 3)?;
        Ok(table.with_width(3))
    }

    fn primitive(
        &mut self,
        element: Element<'a>,
        vertices: Option<Element<'a>>,
    ) -> Result<Option<(Primitive, Vec<u32>)>> {
        let file = self.file;
        if element.all("p").chain(element.all("ph")).next().is_none() {
            return Ok(None);
        }
        let vertex = self.arrays.input(element, "VERTEX")?;
        let named = file.find(vertex, vertex.attribute("source").unwrap_or(""), &["vertices"]);
        let vertices =
            vertices.or(named).ok_or_else(|| file.damaged(element, "its mesh has no <vertices>"))?;
        let position = self.arrays.input(vertices, "POSITION")?;
        let (points, point_offset) = (self.arrays.table(position)?, self.arrays.offset(vertex)?);
        let stride = self.arrays.stride(element)?;

        let (shape, indices) = self.faces(element, stride, |corner| {
            let point =
                points.values.chunks_exact(points.width).nth(corner[point_offset] as usize).unwrap_or(&[]);
            Vec3::from_array(std::array::from_fn(|axis| point.get(axis).copied().unwrap_or(0.0)))
        })?;
        let column = |offset: usize| indices.chunks_exact(stride).map(move |corner| corner[offset]);
        let mut primitive =
            Primitive { shape, corners: column(point_offset).collect(), ..Primitive::default() };

        let (mut attributes, mut uv_sets) = (Vec::new(), Vec::new());
        for input in vertices.all("input").chain(element.all("input")).filter(|input| *input != vertex) {
            let offset =
                if input.parent() == Some(vertices) { point_offset } else { self.arrays.offset(input)? };
            file.spend(input, primitive.corners.len() + 64)?;
            let set = file.attribute::<i64>(input, "set")?.unwrap_or(0).clamp(0, u32::MAX.into()) as u32;
            let Some(mut attribute) = self.attribute(input, set)? else { continue };
            let count = attribute.values.len() / attribute.width;
            if attribute.role != Role::Position && count == 0 {
                continue;
            }
            // Exporters write −1 for a corner that has no UV or colour.
            let known =
                |index: u32| if index == u32::MAX && attribute.role != Role::Position { 0 } else { index };
            if let Some(index) = column(offset).map(known).max().filter(|&last| last as usize >= count) {
                let semantic = input.attribute("semantic").unwrap_or("");
                return Err(file.damaged(
                    element,
                    format!("index {index} is out of range: {semantic} has {count} values"),
                ));
            }
            if !column(offset).eq(column(point_offset)) {
                attribute.by_corner = Some(column(offset).map(known).collect());
            }
            attributes.push((set, attribute));
        }
        attributes.sort_by_key(|(set, attribute)| (attribute.role as u8, *set));
        for (set, attribute) in attributes {
            uv_sets.extend((attribute.role == Role::Uv).then_some(set));
            primitive.attributes.push(attribute);
        }
        Ok(Some((primitive, uv_sets)))
    }

    /// `None` for tangents, which are made again so that they fit normal maps as in every other format.
    fn attribute(&mut self, input: Element<'a>, set: u32) -> Result<Option<Attribute>> {
        let semantic = input.attribute("semantic").unwrap_or("");
        let role = match semantic {
            "POSITION" => Role::Position,
            "NORMAL" => Role::Normal,
            "TEXCOORD" | "UV" => Role::Uv,
            "COLOR" => Role::Color,
            "TANGENT" | "BINORMAL" | "TEXTANGENT" | "TEXBINORMAL" => return Ok(None),
            _ => Role::Other,
        };
        let table = self.arrays.table(input)?;
        let width = match role {
            Role::Position | Role::Normal => 3,
            Role::Uv => 2,
            Role::Color => table.width.clamp(3, 4),
            _ => table.width.min(4),
        };
        if width != table.width {
            self.file.spend(input, table.len() * width)?;
        }
        if role == Role::Other && table.width > width {
            self.file.unsupported(
                input,
                format!("more than four numbers in the input {semantic}"),
                "split it",
            );
        }
        let source = self.arrays.source(input)?;
        // Exporters that have no name for a set repeat its id.
        let given = source.attribute("name").filter(|name| Some(*name) != source.attribute("id"));
        let name = match role {
            Role::Uv | Role::Color => given.unwrap_or("").into(),
            Role::Other if set > 0 => format!("{semantic}{set}"),
            Role::Other => semantic.into(),
            _ => String::new(),
        };
        let mut values = table.with_width(width).values;
        // Blender writes vertex colours as they show on a screen.
        if role == Role::Color && self.file.tool().starts_with("Blender") {
            self.file.spend(input, values.len())?;
            let linear =
                |(at, &value): (usize, &f32)| if at % width < 3 { srgb_to_linear(value) } else { value };
            values = values.iter().enumerate().map(linear).collect();
        }
        Ok(Some(Attribute { role, name, width, values, by_corner: None }))
    }

    /// How the corners are joined, and `stride` indices for each.
    fn faces(
        &self,
        element: Element<'a>,
        stride: usize,
        position: impl Fn(&[u32]) -> Vec3,
    ) -> Result<(Shape, Vec<u32>)> {
        let file = self.file;
        let ring = |list: Element<'a>| {
            let indices = file.integers(list)?;
            if indices.len().is_multiple_of(stride) {
                return Ok(indices);
            }
            Err(file.damaged(list, format!("{} indices do not make corners of {stride} each", indices.len())))
        };
        let (mut indices, mut runs) = (Vec::new(), Vec::new());
        for list in element.elements() {
            if list.tag() == "p" {
                let corners = ring(list)?;
                runs.push((corners.len() / stride) as u32);
                indices.extend(corners);
            } else if list.tag() == "ph" {
                let rings =
                    list.all("p").take(1).chain(list.all("h")).map(ring).collect::<Result<Vec<_>>>()?;
                let corners = rings.iter().map(Vec::len).sum::<usize>() / stride;
                within_limit("corners in a polygon with holes", corners, LARGEST_POLYGON_WITH_HOLES)
                    .map_err(|problem| file.locate(list, problem))?;
                let triangles = around_holes(&rings, stride, &position);
                runs.resize(runs.len() + triangles.len() / (3 * stride), 3);
                indices.extend(triangles);
            }
        }

        let (corners, stated) =
            (indices.len() / stride, file.attribute::<u64>(element, "count")?.unwrap_or(0));
        let (shape, needed) = match element.tag() {
            "triangles" => {
                (Shape::Triangles, stated.saturating_mul(3).max(corners.next_multiple_of(3) as u64))
            }
            "lines" => (Shape::Lines, stated.saturating_mul(2).max(corners.next_multiple_of(2) as u64)),
            "polylist" => {
                let counts = element.child("vcount").map_or(Ok(runs), |counts| file.integers(counts))?;
                let needed = counts.iter().copied().map(u64::from).sum();
                (Shape::Polygons(counts), needed)
            }
            "polygons" => (Shape::Polygons(runs), corners as u64),
            "tristrips" => (Shape::TriangleStrips(runs), corners as u64),
            "trifans" => (Shape::TriangleFans(runs), corners as u64),
            "linestrips" => (Shape::LineStrips(runs), corners as u64),
            _ => return Err(file.damaged(element, "it is no kind of Collada primitive")),
        };
        if needed != corners as u64 {
            return Err(
                file.damaged(element, format!("its faces need {needed} corners, and it has {corners}"))
            );
        }
        Ok((shape, indices))
    }
}

/// Triangles that fill the first ring but for the others, wound as it is.
fn around_holes(rings: &[Vec<u32>], stride: usize, position: impl Fn(&[u32]) -> Vec3) -> Vec<u32> {
    let Some((outline, holes)) = rings.split_first().filter(|(outline, _)| outline.len() >= 3 * stride)
    else {
        return Vec::new();
    };
    let (mut corners, mut starts): (Vec<&[u32]>, Vec<u32>) = (outline.chunks(stride).collect(), Vec::new());
    for hole in holes.iter().filter(|hole| hole.len() >= 3 * stride) {
        starts.push(corners.len() as u32);
        corners.extend(hole.chunks(stride));
    }
    let origin = position(corners[0]).as_dvec3();
    let points: Vec<DVec3> = corners.iter().map(|corner| position(corner).as_dvec3() - origin).collect();
    let edges = points[..outline.len() / stride].windows(2);
    let normal = edges.map(|pair| pair[0].cross(pair[1])).sum::<DVec3>().normalize_or(DVec3::Y);
    let (across, up) = normal.any_orthonormal_pair();
    let (flat, mut cut) = (points.iter().map(|point| [point.dot(across), point.dot(up)]), Vec::<u32>::new());
    Earcut::new().earcut(flat, &starts, &mut cut);
    let facing_front = cut.as_chunks().0.iter().flat_map(|triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|corner| corner as usize);
        if (points[b] - points[a]).cross(points[c] - points[a]).dot(normal) < 0.0 {
            [a, c, b]
        } else {
            [a, b, c]
        }
    });
    facing_front.flat_map(|corner| corners[corner]).copied().collect()
}
