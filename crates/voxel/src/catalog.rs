//! Gives each block state a small number, and works out once all that meshing and collision ask about it.

use foldhash::HashMap;
use glam::{Vec2, Vec3};
use maquette_format::{Problem, ProblemKind, Result};

use crate::{
    BlockKind, BlockState, BlockTable, Cuboid, Face, Look, Opacity, Piece, Quad, Shape,
    shapes::{DOOR_HINGE, DOOR_OPEN, SURFACE_DROP, Subject},
    state::pairs,
};

/// A block state's number in one [`World`](crate::World). It means nothing in another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Default)]
pub struct BlockId(pub(crate) u16);

impl BlockId {
    pub const AIR: Self = Self(0);

    /// Below [`World::state_count`](crate::World::state_count).
    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// Dimmer blocks, such as mushrooms, light nothing that could be seen.
const DIMMEST_LIGHT: u8 = 3;

/// What the mesher asks of every palette entry.
#[derive(Clone, Copy, Default)]
pub(crate) struct Traits {
    /// An opaque cube.
    pub hides: bool,
    /// It hides, and its faces merge, with `looks`.
    pub merges: bool,
    pub has_pieces: bool,
    pub shines: bool,
    /// The sheet that fills its cell. A plant under water has pieces too.
    pub sheet: Option<u16>,
    /// Blocks of one group, other than 0, have no faces between them.
    pub group: u16,
    /// Of the liquid or sheet in it, in sixteenths.
    pub height: u8,
    pub shape: Shape,
    pub looks: [u16; 6],
}

/// Full cells that do not hide their neighbours, such as leaves, glass and still water. They merge by look.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Sheet {
    pub opacity: Opacity,
    pub group: u16,
    pub looks: [u16; 6],
    /// For a liquid's cells that are open above.
    pub surface: Option<[u16; 6]>,
}

#[derive(Clone, Copy)]
pub(crate) struct PieceUse {
    pub piece: u32,
    pub side: Option<Face>,
    pub meets_twin: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Variant {
    pub pieces: Vec<PieceUse>,
    pub outline: Vec<Cuboid>,
    pub collision: Vec<Cuboid>,
}

#[derive(Clone)]
pub(crate) struct Entry {
    pub state: BlockState,
    /// Its index in the table; past the end for a plain cube that the table lacks.
    pub kind: usize,
    pub light_position: Vec3,
    variants: Vec<Variant>,
}

#[derive(Clone)]
pub(crate) struct Catalog {
    pub table: BlockTable,
    plain: BlockKind,
    pub traits: Vec<Traits>,
    pub entries: Vec<Entry>,
    pub sheets: Vec<Sheet>,
    /// A merged quad can name only the first [`Quad::LOOKS`]; those of pieces follow.
    pub looks: Vec<Look>,
    pub pieces: Vec<Piece>,
    ids: HashMap<BlockState, BlockId>,
    cube_looks: HashMap<[u32; 12], u16>,
    piece_looks: HashMap<[u32; 12], u32>,
    piece_numbers: HashMap<[u32; 16], u32>,
    groups: HashMap<usize, u16>,
}

impl Catalog {
    pub fn new(table: BlockTable) -> Self {
        let (kind, variants) = (table.kinds.len(), vec![Variant::default()]);
        Self {
            table,
            plain: BlockKind::default(),
            traits: vec![Traits { shape: Shape::Invisible, ..Traits::default() }],
            entries: vec![Entry { state: BlockState::Air, kind, light_position: Vec3::ZERO, variants }],
            sheets: Vec::new(),
            looks: vec![Look::default(); Quad::LOOKS],
            pieces: Vec::new(),
            ids: [(BlockState::Air, BlockId::AIR)].into_iter().collect(),
            cube_looks: HashMap::default(),
            piece_looks: HashMap::default(),
            piece_numbers: HashMap::default(),
            groups: HashMap::default(),
        }
    }

    #[inline]
    pub fn traits(&self, id: BlockId) -> &Traits {
        &self.traits[id.index()]
    }

    pub fn kind(&self, id: BlockId) -> &BlockKind {
        self.table.kinds.get(self.entries[id.index()].kind).unwrap_or(&self.plain)
    }

    pub fn intern(&mut self, state: &BlockState) -> Result<BlockId> {
        if let Some(&id) = self.ids.get(state) {
            return Ok(id);
        }
        let named = self.table.translate(state);
        let BlockState::Named { name, properties } = &named else { return Ok(BlockId::AIR) };
        let kind_index = self.table.find(name).unwrap_or(self.table.kinds.len());
        let kind = self.table.kinds.get(kind_index).unwrap_or(&self.plain).clone();
        let own = properties.iter().map(|(key, value)| (key.as_str(), value.as_str()));
        let mut complete = BlockState::named(name, pairs(&kind.properties).chain(own));
        if let (Shape::Door, BlockState::Named { properties, .. }) = (kind.shape, &mut complete) {
            // An old door's two halves each hold a part of its state, so it has no `hinge` and many variants.
            properties.retain(|(key, _)| key != "hinge");
            if !matches!(state, BlockState::Numeric { .. }) {
                properties.push(("hinge".into(), state.property("hinge").unwrap_or("left").into()));
            }
        }
        let subject = Subject { kind: &kind, state: &complete };

        let mut traits = self.traits_of(&subject, kind_index);
        if subject.is("waterlogged", "true")
            && traits.has_pieces
            && !traits.hides
            && kind.shape != Shape::Liquid
        {
            let water = self.water()?;
            (traits.sheet, traits.group, traits.height) = (water.sheet, water.group, water.height);
        }
        let id = u16::try_from(self.traits.len()).map(BlockId).map_err(|_| {
            let cause = format!("the world has more than {} different block states", u16::MAX);
            Problem::new(ProblemKind::Limit, cause, "crop it, or use fewer kinds of block")
        })?;
        let variant_count = match kind.shape {
            Shape::Fence | Shape::Wall | Shape::Pane => 16,
            Shape::Door if complete.property("hinge").is_none() => 16,
            Shape::Liquid => 2,
            _ => 1,
        };
        let variants =
            (0..variant_count).map(|at| self.add_variant(&subject, at, traits.has_pieces)).collect();
        let light_position = subject.light_position();
        self.entries.push(Entry { state: state.clone(), kind: kind_index, light_position, variants });
        self.traits.push(traits);
        self.ids.insert(state.clone(), id);
        Ok(id)
    }

    /// What fills a waterlogged block: nothing, if the table has made water something other than a liquid.
    fn water(&mut self) -> Result<Traits> {
        let water = BlockState::named("water", []);
        match self.table.find(&water.label()) {
            Some(kind) if self.table.kinds[kind].shape == Shape::Liquid => {
                self.intern(&water).map(|id| *self.traits(id))
            }
            _ => Ok(Traits::default()),
        }
    }

    fn traits_of(&mut self, subject: &Subject, kind_index: usize) -> Traits {
        let kind = subject.kind;
        let is_liquid = kind.shape == Shape::Liquid;
        let next_group = self.groups.len() as u16 + 1;
        let mut traits = Traits {
            hides: subject.is_cube() && kind.opacity == Opacity::Opaque,
            shines: kind.light >= DIMMEST_LIGHT && !subject.is("lit", "false"),
            has_pieces: kind.shape != Shape::Invisible,
            shape: kind.shape,
            ..Traits::default()
        };
        if is_liquid || (kind.joins && subject.is_cube()) {
            traits.group = *self.groups.entry(kind_index).or_insert(next_group);
            traits.height = subject.flow_height().filter(|_| is_liquid).unwrap_or(16);
        }
        // With no look left for a merged quad to name, a cube is drawn as pieces like any other shape.
        let fills_cell = subject.is_cube() || (is_liquid && traits.height == 16);
        let Some(looks) = fills_cell.then(|| self.six_looks(subject, 0.0)).flatten() else { return traits };
        traits.has_pieces = false;
        if traits.hides {
            return Traits { merges: true, looks, ..traits };
        }
        let surface = is_liquid.then(|| self.six_looks(subject, f32::from(SURFACE_DROP) / 16.0)).flatten();
        let sheet = Sheet { opacity: kind.opacity, group: traits.group, looks, surface };
        let at = self.sheets.iter().position(|known| *known == sheet).unwrap_or_else(|| {
            self.sheets.push(sheet);
            self.sheets.len() - 1
        });
        Traits { sheet: Some(at as u16), ..traits }
    }

    fn look(&self, subject: &Subject, tile: u16) -> Look {
        let (atlas, size) = (&self.table.atlas, self.table.tile_size);
        let (columns, tile) = (atlas.width / size, u32::from(tile));
        let tile_size = size as f32 / Vec2::new(atlas.width as f32, atlas.height as f32);
        Look {
            color: subject.kind.color,
            tile_corner: Vec2::new((tile % columns) as f32, (tile / columns) as f32) * tile_size,
            tile_size,
            glow: if subject.is("lit", "false") { 0.0 } else { subject.kind.glow },
            roughness: subject.kind.roughness,
            drop: 0.0,
            turned: 0,
        }
    }

    fn six_looks(&mut self, subject: &Subject, drop: f32) -> Option<[u16; 6]> {
        let mut numbers = [0; 6];
        for face in Face::ALL {
            let (tile, turned) = subject.tile(face);
            let look = Look { drop, turned: turned.into(), ..self.look(subject, tile) };
            let (key, next) = (bytemuck::cast(look), self.cube_looks.len());
            if !self.cube_looks.contains_key(&key) {
                *self.looks[..Quad::LOOKS].get_mut(next)? = look;
                self.cube_looks.insert(key, next as u16);
            }
            numbers[face as usize] = self.cube_looks[&key];
        }
        Some(numbers)
    }

    fn add_variant(&mut self, subject: &Subject, variant: usize, has_pieces: bool) -> Variant {
        let model = subject.model(variant);
        let pieces = model.planes.iter().filter(|_| has_pieces).filter_map(|plane| {
            let look = self.look(subject, plane.tile);
            let look = *self.piece_looks.entry(bytemuck::cast(look)).or_insert_with(|| {
                self.looks.push(look);
                self.looks.len() as u32 - 1
            });
            let piece = Piece::new(plane.origin, plane.right, plane.up, plane.uv, look);
            let (key, next) = (bytemuck::cast(piece), self.pieces.len());
            if next < Quad::PIECES && !self.piece_numbers.contains_key(&key) {
                self.pieces.push(piece);
                self.piece_numbers.insert(key, next as u32);
            }
            Some(PieceUse {
                piece: *self.piece_numbers.get(&key)?,
                side: plane.side,
                meets_twin: plane.meets_twin,
            })
        });
        Variant { pieces: pieces.collect(), outline: model.outline, collision: model.collision }
    }

    /// The form that a block takes among its neighbours. Saves' own record of links is not used, so that edits
    /// are right too.
    #[inline]
    pub fn variant(&self, id: BlockId, neighbour: impl Fn(Face) -> BlockId) -> &Variant {
        let variants = &self.entries[id.index()].variants;
        if variants.len() == 1 {
            return &variants[0];
        }
        let own = self.traits(id);
        &variants[match own.shape {
            Shape::Liquid => usize::from(self.traits(neighbour(Face::Up)).group == own.group),
            Shape::Door => self.old_door_variant(id, neighbour),
            _ => (Face::AROUND.iter().rev()).fold(0, |sides, &face| {
                sides << 1 | usize::from(links(own.shape, self.traits(neighbour(face))))
            }),
        }]
    }

    /// The lower half holds the facing. In Beta the upper half repeats it, and from 1.2 it holds the hinge.
    fn old_door_variant(&self, id: BlockId, neighbour: impl Fn(Face) -> BlockId) -> usize {
        const UPPER: usize = 8;
        let data = |id: BlockId| match self.entries[id.index()].state {
            BlockState::Numeric { data, .. } if self.traits(id).shape == Shape::Door => {
                Some(usize::from(data))
            }
            _ => None,
        };
        let own = data(id).unwrap_or(0);
        let (lower, upper) = match own & UPPER {
            0 => (own, data(neighbour(Face::Up)).unwrap_or(own)),
            _ => (data(neighbour(Face::Down)).unwrap_or(own), own),
        };
        let pose = DOOR_OPEN | 3;
        lower & pose | if upper & pose != lower & pose && upper & 1 == 1 { DOOR_HINGE } else { 0 }
    }
}

fn links(shape: Shape, other: &Traits) -> bool {
    other.hides
        || matches!(
            (shape, other.shape),
            (Shape::Fence, Shape::Fence | Shape::Gate)
                | (Shape::Wall, Shape::Wall | Shape::Gate | Shape::Pane)
                | (Shape::Pane, Shape::Pane | Shape::Wall)
        )
        || (other.shape == Shape::Cube && other.group != 0)
}
