//! The editor's colours, fonts and small widgets.

use std::sync::Arc;

use egui::{
    Button, Color32, Context, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, Margin, Response,
    RichText, Role, Shadow, Stroke, TextEdit, TextStyle, Ui, WidgetInfo, style::WidgetVisuals, vec2,
};
pub use lucide_icons::Icon;
use maquette_format::{NodeDesc, Severity, builtin};

/// Behind the panels, and in text fields.
pub const WELL: Color32 = Color32::from_rgb(0x14, 0x16, 0x1a);
pub const PANEL: Color32 = Color32::from_rgb(0x20, 0x23, 0x29);
/// Headers, menus and cards.
pub const RAISED: Color32 = Color32::from_rgb(0x2a, 0x2e, 0x36);
pub const CONTROL: Color32 = Color32::from_rgb(0x34, 0x39, 0x43);
pub const HOVERED: Color32 = Color32::from_rgb(0x42, 0x48, 0x55);
pub const LINE: Color32 = Color32::from_rgb(0x36, 0x3b, 0x45);
pub const TEXT: Color32 = Color32::from_rgb(0xd5, 0xd9, 0xe0);
pub const FAINT: Color32 = Color32::from_rgb(0x8d, 0x95, 0xa3);
pub const ACCENT: Color32 = Color32::from_rgb(0x5a, 0xa2, 0xff);
/// Behind what is selected or switched on.
pub const SELECTED: Color32 = Color32::from_rgb(0x2b, 0x53, 0x8c);
/// The outline of what is selected in the viewport.
pub const OUTLINE: Color32 = Color32::from_rgb(0xff, 0xa5, 0x2e);
pub const GOOD: Color32 = Color32::from_rgb(0x6c, 0xcf, 0x8a);
pub const WARNING: Color32 = Color32::from_rgb(0xf0, 0xbf, 0x58);
pub const ERROR: Color32 = Color32::from_rgb(0xff, 0x72, 0x6b);
/// X, Y and Z.
pub const AXES: [Color32; 3] = [
    Color32::from_rgb(0xf2, 0x55, 0x5a),
    Color32::from_rgb(0x86, 0xd0, 0x3c),
    Color32::from_rgb(0x42, 0x92, 0xff),
];

/// The height of a row in a list, and of a control.
pub const ROW: f32 = 22.0;
const TEXT_SIZE: f32 = 12.0;
const BOLD: &str = "bold";

/// Takes effect from the context's next pass on.
pub(crate) fn install(ctx: &Context) {
    ctx.set_fonts(fonts());
    ctx.set_theme(egui::Theme::Dark);
    ctx.all_styles_mut(|style| {
        style.text_styles = [
            (TextStyle::Small, FontId::proportional(10.5)),
            (TextStyle::Body, FontId::proportional(TEXT_SIZE)),
            (TextStyle::Button, FontId::proportional(TEXT_SIZE)),
            (TextStyle::Heading, FontId::new(14.0, FontFamily::Name(BOLD.into()))),
            (TextStyle::Monospace, FontId::monospace(11.5)),
        ]
        .into();
        style.interaction.selectable_labels = false;
        let spacing = &mut style.spacing;
        // It would take a jump into a list that has just grown for a pull past its end.
        spacing.scroll.kinetic.rubber_band = false;
        (spacing.item_spacing, spacing.button_padding) = (vec2(6.0, 4.0), vec2(8.0, 3.0));
        (spacing.interact_size, spacing.indent) = (vec2(40.0, ROW), 16.0);
        (spacing.window_margin, spacing.menu_margin) = (Margin::same(16), Margin::same(5));
        paint(&mut style.visuals);
    });
}

fn fonts() -> FontDefinitions {
    let mut fonts = FontDefinitions::default();
    let mut icons = FontData::from_static(lucide_icons::LUCIDE_FONT_BYTES);
    icons.tweak.scale = 1.15;
    fonts.font_data.insert("icons".into(), Arc::new(icons));
    let families = [
        (FontFamily::Proportional, builtin::SANS),
        (FontFamily::Name(BOLD.into()), "builtin:bold"),
        (FontFamily::Monospace, builtin::MONO),
    ];
    let fallbacks = fonts.families[&FontFamily::Proportional].clone();
    for (family, name) in families {
        let file = builtin::font(&name.into()).expect("the engine has these fonts");
        fonts.font_data.insert(name.into(), Arc::new(FontData::from_owned(file.as_ref().to_vec())));
        fonts.families.insert(family, [&[name.into(), "icons".into()], &fallbacks[..]].concat());
    }
    fonts
}

fn paint(visuals: &mut egui::Visuals) {
    let widget = |fill, text| WidgetVisuals {
        bg_fill: fill,
        weak_bg_fill: fill,
        bg_stroke: Stroke::NONE,
        corner_radius: CornerRadius::same(4),
        fg_stroke: Stroke::new(1.0, text),
        expansion: 0.0,
    };
    let (widgets, line) = (&mut visuals.widgets, Stroke::new(1.0, LINE));
    widgets.noninteractive = WidgetVisuals { bg_stroke: line, ..widget(PANEL, TEXT) };
    (widgets.inactive, widgets.open) = (widget(CONTROL, TEXT), widget(HOVERED, TEXT));
    (widgets.hovered, widgets.active) = (widget(HOVERED, Color32::WHITE), widget(SELECTED, Color32::WHITE));
    (visuals.selection.bg_fill, visuals.selection.stroke) = (SELECTED, Stroke::new(1.0, Color32::WHITE));
    (visuals.panel_fill, visuals.window_fill, visuals.window_stroke) =
        (PANEL, RAISED, Stroke::new(1.0, HOVERED));
    (visuals.extreme_bg_color, visuals.faint_bg_color, visuals.code_bg_color) = (WELL, RAISED, WELL);
    (visuals.weak_text_color, visuals.hyperlink_color) = (Some(FAINT), ACCENT);
    (visuals.warn_fg_color, visuals.error_fg_color) = (WARNING, ERROR);
    (visuals.window_corner_radius, visuals.menu_corner_radius) = (8.into(), 6.into());
    let shadow = Shadow { offset: [0, 4], blur: 16, spread: 0, color: Color32::from_black_alpha(110) };
    (visuals.window_shadow, visuals.popup_shadow) = (shadow, shadow);
    visuals.slider_trailing_fill = true;
    // A blinking caret would keep an idle editor drawing.
    visuals.text_cursor.blink = false;
}

pub fn glyph(icon: Icon) -> String {
    char::from(icon).into()
}

/// An icon, then words.
pub fn titled(icon: Icon, text: &str) -> String {
    format!("{}  {text}", char::from(icon))
}

pub fn bold(text: impl Into<String>) -> RichText {
    RichText::new(text).family(FontFamily::Name(BOLD.into()))
}

/// Gives a button the name by which screen readers and tests find it.
pub fn named(response: Response, name: &str) -> Response {
    response.widget_info(|| WidgetInfo::labeled(Role::Button, response.enabled(), name));
    response
}

/// A square button that shows only its icon. `name` is its tooltip.
pub fn icon_button(ui: &mut Ui, icon: Icon, name: &str) -> Response {
    icon_toggle(ui, icon, name, false)
}

/// The same, lit while `is_on`.
pub fn icon_toggle(ui: &mut Ui, icon: Icon, name: &str, is_on: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ROW + 2.0, ROW), egui::Sense::click());
    let visuals = ui.style().interact_selectable(&response, is_on);
    if is_on || response.hovered() || response.has_focus() {
        ui.painter().rect_filled(rect, visuals.corner_radius, visuals.weak_bg_fill);
    }
    paint_icon(ui.painter(), rect.center(), icon, 13.0, visuals.text_color());
    named(response.on_hover_text(name), name)
}

pub fn paint_icon(painter: &egui::Painter, middle: egui::Pos2, icon: Icon, size: f32, color: Color32) {
    painter.text(middle, egui::Align2::CENTER_CENTER, glyph(icon), FontId::proportional(size), color);
}

/// A button with an icon and words, named by the words alone.
pub fn button(ui: &mut Ui, icon: Icon, text: &str) -> Response {
    named(ui.button(titled(icon, text)), text)
}

/// The button of a dialog that most people want.
pub fn main_button(ui: &mut Ui, text: &str) -> Response {
    ui.add(Button::new(RichText::new(text).color(Color32::WHITE)).fill(SELECTED).min_size(vec2(72.0, ROW)))
}

/// A field that takes the rest of its row, named by its hint.
pub fn search_field(ui: &mut Ui, text: &mut String, hint: &str) -> Response {
    let field = TextEdit::singleline(text).hint_text(titled(Icon::Search, hint)).margin(vec2(6.0, 4.0));
    // Its own id keeps the keyboard when a button appears before it.
    let response = ui.add(field.id_salt(hint).desired_width(f32::INFINITY));
    response.ctx.accesskit_node_builder(response.id, |node| node.set_label(hint));
    response
}

/// Fills a panel that has nothing to show.
pub fn empty_state(ui: &mut Ui, icon: Icon, text: &str) {
    ui.vertical_centered(|ui| {
        ui.add_space((ui.available_height() / 2.0 - 40.0).clamp(4.0, 160.0));
        ui.label(RichText::new(glyph(icon)).size(24.0).color(HOVERED));
        ui.label(RichText::new(text).color(FAINT));
    });
}

pub fn of_severity(severity: Severity) -> (Icon, Color32) {
    match severity {
        Severity::Warning => (Icon::TriangleAlert, WARNING),
        Severity::Error => (Icon::CircleX, ERROR),
        _ => (Icon::Info, FAINT),
    }
}

/// By what the node is most of all.
pub fn of_node(desc: &NodeDesc) -> (Icon, Color32) {
    use maquette_format::LightKind;
    const SHAPE: Color32 = Color32::from_rgb(0x9d, 0xc3, 0xf0);
    const SENSE: Color32 = Color32::from_rgb(0xc9, 0xa7, 0xf5);
    if let Some(light) = &desc.light {
        let icon = match light.kind {
            LightKind::Sun => Icon::Sun,
            LightKind::Spot => Icon::Spotlight,
            _ => Icon::Lightbulb,
        };
        return (icon, WARNING);
    }
    let is_hud = desc.hud.is_some() || desc.panel.is_some() || desc.bar.is_some() || desc.slider.is_some();
    let kinds = [
        (desc.camera.is_some(), Icon::Video, SENSE),
        (desc.construct.is_some(), Icon::Package, ACCENT),
        (desc.model.is_some(), Icon::Shapes, SHAPE),
        (desc.mesh.is_some(), Icon::Box, SHAPE),
        (desc.voxels.is_some(), Icon::Blocks, SHAPE),
        (desc.particles.is_some(), Icon::Sparkles, OUTLINE),
        (desc.sound.is_some(), Icon::Volume2, SENSE),
        (desc.character.is_some(), Icon::PersonStanding, GOOD),
        (desc.collider.is_some(), Icon::SquareDashed, GOOD),
        (desc.text.is_some(), Icon::Type, TEXT),
        (is_hud || desc.image.is_some() || desc.button.is_some(), Icon::PanelTop, TEXT),
        (desc.behaviors().next().is_some(), Icon::FileCode, TEXT),
    ];
    kinds.into_iter().find(|kind| kind.0).map_or((Icon::CircleDot, FAINT), |(_, icon, color)| (icon, color))
}

pub(crate) fn dock_style(style: &egui::Style) -> egui_dock::Style {
    let mut dock = egui_dock::Style::from_egui(style);
    (dock.dock_area_padding, dock.main_surface_border_stroke) = (None, Stroke::NONE);
    let (separator, bar, tab) = (&mut dock.separator, &mut dock.tab_bar, &mut dock.tab);
    (separator.width, separator.extra, separator.color_idle) = (3.0, 80.0, WELL);
    (separator.color_hovered, separator.color_dragged) = (SELECTED, ACCENT);
    (bar.bg_fill, bar.hline_color, bar.height, bar.corner_radius) = (WELL, WELL, 26.0, 0.into());
    let looks = [
        (&mut tab.active, PANEL, TEXT),
        (&mut tab.active_with_kb_focus, PANEL, TEXT),
        (&mut tab.focused, PANEL, Color32::WHITE),
        (&mut tab.focused_with_kb_focus, PANEL, Color32::WHITE),
        (&mut tab.hovered, RAISED, Color32::WHITE),
        (&mut tab.inactive, WELL, FAINT),
        (&mut tab.inactive_with_kb_focus, WELL, TEXT),
    ];
    for (look, fill, text) in looks {
        (look.bg_fill, look.outline_color, look.text_color) = (fill, fill, text);
        look.corner_radius = CornerRadius { nw: 5, ne: 5, sw: 0, se: 0 };
    }
    let body = &mut tab.tab_body;
    (body.bg_fill, body.stroke, body.corner_radius, body.inner_margin) =
        (PANEL, Stroke::NONE, 0.into(), 6.into());
    dock.overlay.selection_color = ACCENT.gamma_multiply(0.35);
    dock
}
