//! What makes a node an element of the HUD. Lengths are in units, of which the picture shows at least 1280 by 720.

use glam::{UVec2, Vec2, Vec4};

use crate::{Font, Image, NodeDesc, Ref, choice, component};

/// The longest length, which keeps every sum of lengths finite.
const FAR: f64 = 1e5;
const ACCENT: Vec4 = Vec4::new(0.06, 0.33, 0.95, 1.0);

choice! {
    /// One of nine points of a box.
    pub enum Anchor {
        TopLeft = "top_left",
        Top = "top",
        TopRight = "top_right",
        Left = "left",
        Center = "center",
        Right = "right",
        BottomLeft = "bottom_left",
        Bottom = "bottom",
        BottomRight = "bottom_right",
    }
}

impl Anchor {
    /// How far across and down the box it lies, from 0 to 1.
    pub fn fraction(self) -> Vec2 {
        Vec2::new((self as u8 % 3).into(), (self as u8 / 3).into()) / 2.0
    }
}

choice! {
    /// The directions in which an element takes the room that is left.
    pub enum Fill {
        None = "none",
        Width = "width",
        Height = "height",
        Both = "both",
    }
}

choice! {
    /// How a panel places the elements below it.
    pub enum Flow {
        /// Each at its own anchor.
        Free = "free",
        /// From left to right.
        Row = "row",
        /// From top to bottom.
        Column = "column",
    }
}

choice! {
    /// Where lines of text lie in their box.
    pub enum Align {
        /// Left, or right in a script that is read from the right.
        Start = "start",
        Left = "left",
        Center = "center",
        Right = "right",
    }
}

component! {
    /// An element's box, inside that of the element above it, or else inside the picture.
    ///
    /// ```
    /// # use maquette::{glam::*, *};
    /// # let mut engine = Engine::new();
    /// # let scene = engine.scene();
    /// let layout = Layout::default().anchor(Anchor::Center).width(200.0).height(40.0);
    /// let sign = scene.spawn(NodeDesc::new().hud(layout))?;
    /// let rect: Rect = engine.hud().rect(sign).unwrap();
    /// assert_eq!(rect.center(), engine.hud().size() / 2.0);
    /// # Ok::<(), Problem>(())
    /// ```
    pub struct Layout short anchor {
        /// The point that its box shares with the one around it. Unset, it is the top left, but a column stretches it and a row centres it.
        anchor: Option<Anchor> = None, from Anchor;
        /// Units right and down from there. The picture shows at least 1280 by 720 units.
        offset: Vec2 = Vec2::ZERO, in -FAR..=FAR, from Vec2;
        /// Unset, it is as wide as what it holds.
        width: Option<f32> = None, in 0.0..=FAR, from f32;
        /// Unset, it is as high as what it holds.
        height: Option<f32> = None, in 0.0..=FAR, from f32;
        /// Where it takes the room that is left. Those in one row or column share it.
        fill: Fill = Fill::None, from Fill;
        /// Among its siblings, a higher number comes later and is drawn on top. Equals are in the level's order.
        order: f32 = 0.0, from f32;
        /// Fades it and all below it.
        opacity: f32 = 1.0, in 0.0..=1.0, from f32;
        /// Makes it a menu: while it shows, it has the focus and takes every click.
        modal: bool = false, from bool;
    }
}

component! {
    /// A filled box, which may line up the elements below it.
    ///
    /// ```
    /// # use maquette::{glam::*, *};
    /// # let mut engine = Engine::new();
    /// # let scene = engine.scene();
    /// let menu = scene.spawn(NodeDesc::new().panel(Panel::default().flow(Flow::Column).gap(8.0)))?;
    /// let first = scene.spawn_child(menu, NodeDesc::new().text("Play"))?;
    /// let second = scene.spawn_child(menu, NodeDesc::new().text("Quit"))?;
    /// let mut hud = engine.hud();
    /// assert!(hud.rect(second).unwrap().position.y > hud.rect(first).unwrap().end().y);
    /// # Ok::<(), Problem>(())
    /// ```
    pub struct Panel short flow {
        /// How it places the elements below it.
        flow: Flow = Flow::Free, from Flow;
        /// Linear RGB and opacity.
        color: Vec4 = Vec4::new(0.008, 0.011, 0.02, 0.92), in 0.0..=1.0, from Vec4;
        /// Of its corners.
        radius: f32 = 12.0, in 0.0..=FAR, from f32;
        /// The width of a line just inside its edge.
        border: f32 = 0.0, in 0.0..=FAR, from f32;
        /// Of that line.
        border_color: Vec4 = Vec4::new(1.0, 1.0, 1.0, 0.08), in 0.0..=1.0, from Vec4;
        /// The room between its edge and what it holds: at the sides, and at the top and bottom.
        padding: Vec2 = Vec2::splat(16.0), in 0.0..=FAR, from Vec2;
        /// The room between the elements of a row or a column.
        gap: f32 = 12.0, in 0.0..=FAR, from f32;
    }
}

component! {
    /// Words, which wrap to the element's width. A file may write them alone.
    ///
    /// ```
    /// # use maquette::{glam::*, *};
    /// # let mut engine = Engine::new();
    /// # let scene = engine.scene();
    /// let score = scene.spawn(NodeDesc::new().text(Text::new("0").size(48.0)))?;
    /// scene.set(score, "text.value", "100")?;
    /// # Ok::<(), Problem>(())
    /// ```
    pub struct Text short value {
        /// The words.
        value: String = String::new(), from &str;
        /// Fonts to try in turn for each letter, before `builtin:sans`. There are also `builtin:bold` and `builtin:mono`.
        font: Vec<Ref<Font>> = Vec::new();
        /// Units to the em.
        size: f32 = 24.0, in 0.0..=2000.0, from f32;
        /// Linear RGB and opacity.
        color: Vec4 = Vec4::ONE, in 0.0..=1.0, from Vec4;
        /// Unset, it is `"start"`, or `"center"` on a button or a label.
        align: Option<Align> = None, from Align;
        /// Whether lines that are too long for the box are broken.
        wrap: bool = true, from bool;
        /// From one line to the next, as a multiple of `size`.
        line_height: f32 = 1.25, in 0.0..=100.0, from f32;
        /// The width of a line around each letter.
        outline: f32 = 0.0, in 0.0..=100.0, from f32;
        /// Of that line.
        outline_color: Vec4 = Vec4::W, in 0.0..=1.0, from Vec4;
        /// Units right and down at which a copy lies behind it.
        shadow: Option<Vec2> = None, in -FAR..=FAR, from Vec2;
        /// Of that copy.
        shadow_color: Vec4 = Vec4::new(0.0, 0.0, 0.0, 0.8), in 0.0..=1.0, from Vec4;
    }
}

impl Text {
    /// These words, in the built-in font.
    pub fn new(words: &str) -> Self {
        Self::default().value(words)
    }

    /// Adds a font, to try after those that it has.
    #[must_use]
    pub fn font(mut self, font: impl Into<Ref<Font>>) -> Self {
        self.font.push(font.into());
        self
    }
}

impl From<&str> for Text {
    fn from(words: &str) -> Self {
        Self::new(words)
    }
}

component! {
    /// A picture over the element's box; one pixel is one unit, unless the box has a size. A file may write its name alone.
    ///
    /// ```
    /// # use maquette::{glam::*, *};
    /// # let mut engine = Engine::new();
    /// # let scene = engine.scene();
    /// let heart = scene.assets().add("heart", Image::rgba8(4, 4, ColorSpace::Srgb, vec![255; 64]))?;
    /// let icon = scene.spawn(NodeDesc::new().image(HudImage::new(&heart).scale(8.0)))?;
    /// assert_eq!(engine.hud().rect(icon).unwrap().size, Vec2::splat(32.0));
    /// # Ok::<(), Problem>(())
    /// ```
    pub struct HudImage short source {
        /// An image, or `"target:NAME"` for what a camera draws.
        source: Ref<Image> = Ref::default();
        /// Multiplies it.
        color: Vec4 = Vec4::ONE, in 0.0..=1.0, from Vec4;
        /// The top left pixel of the part to show.
        corner: UVec2 = UVec2::ZERO, from UVec2;
        /// That part's width and height in pixels. Unset, it is all the rest.
        size: Option<UVec2> = None, from UVec2;
        /// Pixels at the sides, and at the top and bottom, that are not stretched with the middle.
        slice: Option<UVec2> = None, from UVec2;
        /// The same for the right and the bottom, where they differ.
        slice_end: Option<UVec2> = None, from UVec2;
        /// Units to one of its pixels.
        scale: f32 = 1.0, in 0.0..=1000.0, from f32;
    }
}

impl HudImage {
    /// Shows the whole of `source`.
    pub fn new(source: impl Into<Ref<Image>>) -> Self {
        Self { source: source.into(), ..Self::default() }
    }

    #[doc(hidden)]
    pub fn is_sliced(&self) -> bool {
        self.slice.or(self.slice_end).is_some()
    }
}

component! {
    /// Shows how full something is.
    ///
    /// ```
    /// # use maquette::{glam::*, *};
    /// # let mut engine = Engine::new();
    /// # let scene = engine.scene();
    /// let health = scene.spawn(NodeDesc::new().bar(Bar::default().max(100.0).value(100.0)))?;
    /// scene.set(health, "bar.value", 35)?;
    /// # Ok::<(), Problem>(())
    /// ```
    pub struct Bar {
        /// It is empty at 0 and below.
        value: f32 = 1.0, from f32;
        /// The value at which it is full.
        max: f32 = 1.0, in 0.0..=1e9, from f32;
        /// Of the full part.
        color: Vec4 = Vec4::new(0.08, 0.62, 0.16, 1.0), in 0.0..=1.0, from Vec4;
        /// Of the rest.
        track_color: Vec4 = Vec4::new(0.0, 0.0, 0.0, 0.75), in 0.0..=1.0, from Vec4;
        /// Of its corners.
        radius: f32 = 6.0, in 0.0..=FAR, from f32;
    }
}

component! {
    /// Can be clicked with the mouse, keys or a gamepad.
    ///
    /// ```
    /// # use maquette::{glam::*, *};
    /// # let mut engine = Engine::new();
    /// # let scene = engine.scene();
    /// let load = scene.spawn(NodeDesc::new().button(Button::default().disabled(true)).text("Continue"))?;
    /// assert!(engine.hud().set_focus(load).is_err());
    /// # Ok::<(), Problem>(())
    /// ```
    pub struct Button {
        /// Dims it, and it cannot be used.
        disabled: bool = false, from bool;
        /// At rest.
        color: Vec4 = Vec4::new(0.04, 0.052, 0.085, 1.0), in 0.0..=1.0, from Vec4;
        /// Under the mouse, or with the focus.
        hover_color: Vec4 = Vec4::new(0.045, 0.2, 0.66, 1.0), in 0.0..=1.0, from Vec4;
        /// While it is held down.
        pressed_color: Vec4 = Vec4::new(0.02, 0.09, 0.34, 1.0), in 0.0..=1.0, from Vec4;
        /// Of the ring around it while it has the focus.
        focus_color: Vec4 = Vec4::new(0.7, 0.82, 1.0, 1.0), in 0.0..=1.0, from Vec4;
        /// Of its corners.
        radius: f32 = 8.0, in 0.0..=FAR, from f32;
        /// The room around what it holds: at the sides, and at the top and bottom.
        padding: Vec2 = Vec2::new(24.0, 10.0), in 0.0..=FAR, from Vec2;
    }
}

component! {
    /// A number that can be set with the mouse, keys or a gamepad.
    ///
    /// ```
    /// # use maquette::{glam::*, *};
    /// # let mut engine = Engine::new();
    /// # let scene = engine.scene();
    /// let volume = scene.spawn(NodeDesc::new().slider(Slider::default().value(0.5).step(0.25)))?;
    /// engine.hud().set_focus(volume)?;
    /// engine.input().send("key:right", true);
    /// engine.tick();
    /// let event: &HudEvent = &engine.hud().events().last().cloned().unwrap();
    /// assert_eq!((event.kind, event.value), (HudEventKind::Change, 0.75));
    /// # Ok::<(), Problem>(())
    /// ```
    pub struct Slider {
        /// The player's changes are written here.
        value: f32 = 0.0, in -1e9..=1e9, from f32;
        /// At its left end.
        min: f32 = 0.0, in -1e9..=1e9, from f32;
        /// At its right end.
        max: f32 = 1.0, in -1e9..=1e9, from f32;
        /// It stops at multiples of this from `min`. With 0 it stops anywhere, and a key moves it a twentieth of the way.
        step: f32 = 0.0, in 0.0..=1e9, from f32;
        /// Dims it, and it cannot be used.
        disabled: bool = false, from bool;
        /// Of the track left of the knob.
        color: Vec4 = ACCENT, in 0.0..=1.0, from Vec4;
        /// Of the rest of the track.
        track_color: Vec4 = Vec4::new(0.07, 0.085, 0.13, 1.0), in 0.0..=1.0, from Vec4;
        /// Of the knob.
        knob_color: Vec4 = Vec4::new(0.9, 0.92, 0.96, 1.0), in 0.0..=1.0, from Vec4;
        /// Of the ring around the knob while it has the focus.
        focus_color: Vec4 = Vec4::new(0.7, 0.82, 1.0, 1.0), in 0.0..=1.0, from Vec4;
    }
}

component! {
    /// Puts an element, with those below it, at its node's place in the world, facing the camera.
    ///
    /// ```
    /// # use maquette::{glam::*, *};
    /// # let mut engine = Engine::new();
    /// # let scene = engine.scene();
    /// let keeper = scene.spawn(NodeDesc::new().mesh("builtin:cube"))?;
    /// scene.spawn_child(keeper, NodeDesc::new().position(Vec3::Y).label(Label::default().range(10.0)).text("Keeper"))?;
    /// # Ok::<(), Problem>(())
    /// ```
    pub struct Label {
        /// The point of its box that lies at that place.
        pivot: Anchor = Anchor::Center, from Anchor;
        /// Whether what is in front hides it.
        occluded: bool = false, from bool;
        /// Makes it shrink with distance. Unset, it keeps its size on the screen.
        units_per_metre: Option<f32> = None, in 1e-3..=1e6, from f32;
        /// Metres from the camera beyond which it is not drawn.
        range: Option<f32> = None, in 0.0..=1e9, from f32;
    }
}

macro_rules! builders {
    ($($field:ident: $type:ty,)*) => {
        impl NodeDesc {
            $(
                #[doc = concat!("Makes the node an element of the HUD, with this [`", stringify!($type), "`].")]
                #[must_use]
                pub fn $field(mut self, $field: impl Into<$type>) -> Self {
                    self.$field = Some(Box::new($field.into()));
                    self
                }
            )*

            #[doc(hidden)]
            pub fn is_hud_element(&self) -> bool {
                $(self.$field.is_some())||*
            }
        }
    };
}

builders! {
    hud: Layout,
    panel: Panel,
    text: Text,
    image: HudImage,
    bar: Bar,
    button: Button,
    slider: Slider,
    label: Label,
}
