//! A finish is a material made ready for use: merged with what it replaces, its shader and images loaded, and
//! its numbers laid out as a row of the parameter table.

use std::sync::Arc;

use maquette_assets::{Asset, Assets};
use maquette_format::{
    ColorSpace, Filter, Image, Material, Named, Param, Problem, ProblemKind, Ref, Result, Shader, ShaderForm,
    Texture, builtin,
};
use maquette_frame::{ByAddress, Problems, Sampling, TextureBinding, TextureSource, Textures};
use smallvec::{SmallVec, smallvec};

/// A material, then those that replace it in its model's slot.
#[derive(Clone, Default, PartialEq)]
pub struct MaterialStack {
    pub layers: SmallVec<[Asset<Material>; 3]>,
    /// The slot's name. A parameter called `SLOT/NAME` reaches this slot alone.
    pub slot: Option<Arc<str>>,
}

impl MaterialStack {
    pub fn of(material: Asset<Material>) -> Self {
        Self { layers: smallvec![material], slot: None }
    }

    pub fn ids(&self) -> [u64; 3] {
        std::array::from_fn(|layer| self.layers.get(layer).map_or(0, Asset::id))
    }

    /// The numbers that a parameter has when no node sets it.
    pub fn own_param(&self, name: &str, assets: &mut Assets) -> Option<Param> {
        let from_the_top = || self.layers.iter().rev().map(Asset::get);
        from_the_top().find_map(|material| material.params.get(name).cloned()).or_else(|| {
            let shader = from_the_top().find_map(|material| material.shader.clone());
            let shader = assets.load(shader.unwrap_or_else(|| builtin::STANDARD.into())).ok()?.get();
            Param::from_numbers(&shader.params.iter().find(|param| param.name == name)?.default)
        })
    }
}

/// The material of that name, or the placeholder after a report.
pub fn load_material(
    name: impl Into<Ref<Material>>,
    assets: &mut Assets,
    problems: &mut Problems,
) -> Asset<Material> {
    assets.load(name).unwrap_or_else(|problem| {
        problems.report(problem);
        assets.load(builtin::PLACEHOLDER).expect("built-in materials load")
    })
}

pub struct Finish {
    pub material: Material,
    pub shader: ByAddress<Shader>,
    pub shader_name: Arc<str>,
    pub row: Vec<f32>,
    pub textures: Textures,
    slot: Option<Arc<str>>,
    _shader: Asset<Shader>,
}

impl Finish {
    /// Falls back on the placeholder, with a report, if the shader is missing or is not of the form `form`.
    pub fn new(
        stack: &MaterialStack,
        form: ShaderForm,
        assets: &mut Assets,
        problems: &mut Problems,
    ) -> Self {
        let mut material = stack.layers.iter().fold(Material::new(), |old, new| new.get().over(&old));
        let name = stack.layers.last().map_or(builtin::STANDARD, Asset::name);
        let asset = load_shader(&material, form, assets).unwrap_or_else(|problem| {
            problems.report(problem.in_file(name));
            material = Material::new();
            assets.load(builtin::PLACEHOLDER).expect("built-in shaders compile")
        });
        let shader = asset.get();
        let mut finish = Self {
            row: shader.params.iter().flat_map(|param| param.default.iter().copied()).collect(),
            textures: vec![None; shader.textures.len()].into(),
            shader: ByAddress(shader),
            shader_name: asset.name().into(),
            slot: stack.slot.clone(),
            material,
            _shader: asset,
        };
        let (mut row, mut textures) = (finish.row.clone(), finish.textures.clone());
        let mut bindings = Bindings { row: &mut row, textures: &mut textures, assets, problems };
        finish.bind(&finish.material.params, &finish.material.textures, &mut bindings, &|| Some(name.into()));
        (finish.row, finish.textures) = (row, textures);
        finish
    }

    /// Writes those of `params` and `textures` that the shader asks for. One of the wrong type is reported under
    /// the name that `owner` gives, if it gives one, and skipped.
    pub fn bind(
        &self,
        params: &Named<Param>,
        textures: &Named<Texture>,
        to: &mut Bindings,
        owner: &dyn Fn() -> Option<String>,
    ) {
        let values = params.iter().map(|(name, value)| (name, Some(value), value.texture()));
        let all = values.chain(textures.iter().map(|(name, texture)| (name, None, Some(texture))));
        // Those for this slot alone come last, so that they win whichever was set first.
        for (name, value, texture) in all.clone().chain(all.filter_map(|(name, value, texture)| {
            Some((name.strip_prefix(self.slot.as_deref()?)?.strip_prefix('/')?, value, texture))
        })) {
            let numbers = value.map_or(&[][..], Param::numbers);
            let wanted = if let Some((at, param)) =
                self.shader.param_offsets().find(|(_, param)| param.name == name)
            {
                let fitted = value.map_or(numbers, |value| value.fitted(param.default.len()));
                if param.default.len() == fitted.len() {
                    to.row[at..][..fitted.len()].copy_from_slice(fitted);
                    continue;
                }
                param.default.len()
            } else if let Some(at) = self.shader.textures.iter().position(|wanted| wanted == name) {
                if let Some(texture) = texture {
                    Arc::make_mut(to.textures)[at] =
                        Some(bind_texture(name, texture, to.assets, to.problems));
                    continue;
                }
                0
            } else {
                continue;
            };
            let Some(owner) = owner() else { continue };
            to.problems.report_once((&self.shader_name, name, numbers.len()), || {
                let (found, wanted) = (describe(numbers.len()), describe(wanted));
                let cause = format!(
                    "{owner} sets `{name}` to {found}, but the shader \"{}\" asks for {wanted}",
                    self.shader_name
                );
                Problem::invalid(cause, format!("give it {wanted}"))
            });
        }
    }
}

/// Where [`Finish::bind`] writes, and what it needs to.
pub struct Bindings<'a> {
    pub row: &'a mut [f32],
    pub textures: &'a mut Textures,
    pub assets: &'a mut Assets,
    pub problems: &'a mut Problems,
}

fn describe(numbers: usize) -> String {
    match numbers {
        0 => "a texture".into(),
        1 => "a number".into(),
        16 => "a matrix".into(),
        _ => format!("{numbers} numbers"),
    }
}

fn load_shader(material: &Material, form: ShaderForm, assets: &mut Assets) -> Result<Asset<Shader>> {
    let shader = assets.load(material.shader.clone().unwrap_or_else(|| builtin::STANDARD.into()))?;
    if shader.get().form == form || shader.name() == builtin::PLACEHOLDER {
        return Ok(shader);
    }
    let cause = format!("its shader {} has no `fn {}`", shader.name(), form.as_str());
    Err(Problem::new(
        ProblemKind::Shader,
        cause,
        "use `fn surface` for meshes, and `fn post` in a camera's `post`",
    ))
}

fn bind_texture(
    name: &str,
    texture: &Texture,
    assets: &mut Assets,
    problems: &mut Problems,
) -> TextureBinding {
    let (source, filter) = match texture.target() {
        Some(target) => (TextureSource::Target(target.into()), Filter::Linear),
        None => match assets.load::<Image>(&texture.image) {
            Ok(asset) => {
                let image = asset.get();
                let usual =
                    if Texture::name_means_data(name) { ColorSpace::Linear } else { image.color_space };
                let (srgb, filter) = (texture.color_space.unwrap_or(usual) == ColorSpace::Srgb, image.filter);
                (TextureSource::Image { image: ByAddress(image), name: asset.name().into(), srgb }, filter)
            }
            Err(problem) => {
                problems.report(problem);
                (TextureSource::Placeholder, Filter::Nearest)
            }
        },
    };
    let sampling = Sampling {
        filter: texture.filter.unwrap_or(filter),
        wrap: [texture.wrap, texture.wrap_v.unwrap_or(texture.wrap)],
        mipmaps: texture.mipmaps,
        anisotropy: texture.anisotropy as u8,
    };
    TextureBinding { source, sampling }
}
