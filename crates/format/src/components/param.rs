//! The values that shaders ask for by name: numbers and textures.

use glam::{Mat4, Vec2, Vec3, Vec4};

use crate::{
    Image, Ref, Value, choice, component,
    property::{AssetVisitor, Fit, Misfit, Property, Type, types::finite},
};

choice! {
    /// How a texture is read between its pixels.
    pub enum Filter {
        Linear = "linear",
        /// Sharp squares, for pixel art.
        Nearest = "nearest",
    }
}

choice! {
    /// What a texture shows outside 0 to 1.
    pub enum Wrap {
        Repeat = "repeat",
        Clamp = "clamp",
        Mirror = "mirror",
    }
}

choice! {
    /// What an 8-bit image's numbers mean.
    pub enum ColorSpace {
        /// Colours, which are made linear when read.
        Srgb = "srgb",
        /// Data such as normals or roughness, which is read as it is.
        Linear = "linear",
    }
}

component! {
    /// An image and the way it is sampled. A file may write the image's name alone.
    ///
    /// ```
    /// # use maquette::{glam::*, *};
    /// # let mut engine = Engine::new();
    /// # let scene = engine.scene();
    /// let tile = scene.assets().add("tile", Image::rgba8(1, 1, ColorSpace::Srgb, vec![200; 4]))?;
    /// let crisp = Texture::new(&tile).filter(Filter::Nearest).wrap(Wrap::Clamp);
    /// scene.spawn(NodeDesc::new().mesh("builtin:plane").param("base_color_texture", crisp))?;
    /// # Ok::<(), Problem>(())
    /// ```
    pub struct Texture short image {
        /// An image, or `"target:NAME"` for what a camera draws.
        image: Ref<Image> = Ref::default();
        /// Unset, it follows the image's import settings.
        filter: Option<Filter> = None, from Filter;
        /// What lies outside 0 to 1.
        wrap: Wrap = Wrap::Repeat, from Wrap;
        /// The same for the vertical direction, where that differs.
        wrap_v: Option<Wrap> = None, from Wrap;
        /// Whether smaller copies are used at a distance.
        mipmaps: bool = true, from bool;
        /// Samples taken on a slanted surface; 1 turns that off.
        anisotropy: u32 = 8, in 1.0..=16.0, from u32;
        /// Unset, it follows the image, but is linear under a name such as `normal_texture` or `roughness_map`.
        color_space: Option<ColorSpace> = None, from ColorSpace;
    }
}

impl Texture {
    /// The image, repeated and with its own filter.
    pub fn new(image: impl Into<Ref<Image>>) -> Self {
        Self { image: image.into(), ..Self::default() }
    }

    /// The camera target that this names, if it names one.
    #[doc(hidden)]
    pub fn target(&self) -> Option<&str> {
        self.image.name().key().strip_prefix("target:")
    }

    /// Whether a texture or file called `name` holds data, not colours, by the words that artists use.
    #[doc(hidden)]
    pub fn name_means_data(name: &str) -> bool {
        super::map_names::means_data(name)
    }
}

impl<I: Into<Ref<Image>>> From<I> for Texture {
    fn from(image: I) -> Self {
        Self::new(image)
    }
}

/// A shader parameter: a number, a vector, a 4×4 matrix or a texture. It converts from each of those.
///
/// ```
/// # use maquette::{glam::*, *};
/// assert_eq!(Param::from(Vec2::new(1.0, 2.0)).numbers(), [1.0, 2.0]);
/// assert!(Param::from(Texture::new("bricks.png")).texture().is_some());
/// ```
#[derive(Clone, PartialEq, Debug)]
pub struct Param(Held);

#[derive(Clone, PartialEq, Debug)]
enum Held {
    Vector([f32; 4], u8),
    Color([f32; 4]),
    Matrix(Box<[f32; 16]>),
    Texture(Box<Texture>),
}

impl Default for Param {
    fn default() -> Self {
        0.0.into()
    }
}

impl Param {
    /// From one to four numbers, or a matrix's sixteen, column by column.
    pub fn from_numbers(numbers: &[f32]) -> Option<Self> {
        if let Ok(matrix) = numbers.try_into() {
            return Some(Self(Held::Matrix(Box::new(matrix))));
        }
        let padded = std::array::from_fn(|i| numbers.get(i).copied().unwrap_or(0.0));
        (1..=4).contains(&numbers.len()).then_some(Self(Held::Vector(padded, numbers.len() as u8)))
    }

    /// Linear RGBA, which fits a `vec3f` as well as a `vec4f`.
    pub fn color(rgba: Vec4) -> Self {
        Self(Held::Color(rgba.to_array()))
    }

    /// The numbers for a shader that asks for `count` of them; if it does not fit, all that it has.
    #[doc(hidden)]
    pub fn fitted(&self, count: usize) -> &[f32] {
        match &self.0 {
            Held::Color(rgba) if count == 3 => &rgba[..3],
            _ => self.numbers(),
        }
    }

    /// From a number, a bool, or a list of numbers or of a matrix's columns.
    #[doc(hidden)]
    pub fn from_numeric(value: &Value) -> Option<Self> {
        let scalar =
            |value: &Value| value.as_number().or(value.as_bool().map(f64::from)).map(|number| number as f32);
        let list = value.as_list().unwrap_or(std::slice::from_ref(value));
        let is_columns = list.len() == 4
            && list.iter().all(|column| column.as_list().is_some_and(|column| column.len() == 4));
        let numbers: Option<Vec<f32>> = if is_columns {
            list.iter().filter_map(Value::as_list).flatten().map(scalar).collect()
        } else {
            list.iter().map(scalar).collect()
        };
        Self::from_numbers(&numbers?)
    }

    /// The numbers; none for a texture.
    #[inline]
    pub fn numbers(&self) -> &[f32] {
        match &self.0 {
            Held::Vector(numbers, count) => &numbers[..usize::from(*count)],
            Held::Color(numbers) => numbers,
            Held::Matrix(numbers) => &numbers[..],
            Held::Texture(_) => &[],
        }
    }

    /// The texture, if it is one.
    pub fn texture(&self) -> Option<&Texture> {
        if let Held::Texture(texture) = &self.0 { Some(texture) } else { None }
    }
}

macro_rules! param_from {
    ($($source:ty => |$value:ident| $made:expr;)*) => {$(
        impl From<$source> for Param {
            fn from($value: $source) -> Self {
                Self($made)
            }
        }
    )*};
}

param_from! {
    f32 => |x| Held::Vector([x, 0.0, 0.0, 0.0], 1);
    f64 => |x| Held::Vector([x as f32, 0.0, 0.0, 0.0], 1);
    i32 => |x| Held::Vector([x as f32, 0.0, 0.0, 0.0], 1);
    u32 => |x| Held::Vector([x as f32, 0.0, 0.0, 0.0], 1);
    bool => |x| Held::Vector([f32::from(x), 0.0, 0.0, 0.0], 1);
    Vec2 => |v| Held::Vector([v.x, v.y, 0.0, 0.0], 2);
    Vec3 => |v| Held::Vector([v.x, v.y, v.z, 0.0], 3);
    Vec4 => |v| Held::Vector(v.to_array(), 4);
    [f32; 2] => |v| Self::from(Vec2::from(v)).0;
    [f32; 3] => |v| Self::from(Vec3::from(v)).0;
    [f32; 4] => |v| Held::Vector(v, 4);
    Mat4 => |matrix| Held::Matrix(Box::new(matrix.to_cols_array()));
    Texture => |texture| Held::Texture(Box::new(texture));
}

impl Property for Param {
    fn kind() -> Type {
        Type::Param
    }

    fn read(&mut self, value: &Value, unknown: &mut Vec<Misfit>) -> Fit {
        if let Some(Self(Held::Vector(rgba, 4))) = value.get("color").and_then(Self::from_numeric) {
            *self = Self::color(rgba.into());
            return Ok(());
        }
        if matches!(value, Value::Text(_) | Value::Table(_)) && value.as_hex_color().is_none() {
            let mut texture = Texture::default();
            texture.read(value, unknown)?;
            *self = texture.into();
            return Ok(());
        }
        let expected =
            || Misfit::expected("1 to 4 numbers, a matrix's 16, or an image", value, "0.5 or [1, 0, 0, 1]");
        *self = Self::from_numeric(value).ok_or_else(expected)?;
        Ok(())
    }

    fn to_value(&self) -> Value {
        match (self.texture(), self.numbers()) {
            (Some(texture), _) => texture.to_value(),
            (None, _) if let Held::Color(rgba) = self.0 => {
                Value::Table([("color", rgba.into())].into_iter().collect())
            }
            (None, &[number]) => number.into(),
            (None, numbers) => Value::List(numbers.iter().map(|&number| number.into()).collect()),
        }
    }

    fn check(&self) -> Fit {
        self.texture().map_or_else(|| finite(self.numbers()), Texture::check)
    }

    fn visit_assets<'a>(&'a self, path: &mut Vec<&'a str>, visit: &mut AssetVisitor) {
        self.texture().into_iter().for_each(|texture| texture.visit_assets(path, visit));
    }
}
