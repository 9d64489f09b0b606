// Group 3, and the light that leaves a point of a surface. The deferred and the forward pass both call this.
//
// Loops that end differently for each pixel test at their end. A software driver runs a loop's body for several
// pixels at once, and would run it once more, for none of them, after a test at the top had failed.

struct MaqLamp {
    position: vec3f,
    // One over the range squared; negative for the smooth falloff.
    reach: f32,
    color: vec3f,
    // Where its first shadow face is in the table, negated if it has six; zero without shadows.
    shadow: f32,
    // Within a spot, `dot(xyz, towards the lamp) + w` runs from 0 at the rim to 1 at the inner angle.
    cone: vec4f,
}

// `lights/mod.rs` lays it out.
@group(3) @binding(0) var maq_light_table: texture_2d<u32>;

const MAQ_SLICES = 128u;

fn maq_light_bits(index: u32) -> vec4u {
    return textureLoad(maq_light_table, maq_texel(index), 0);
}

fn maq_light_numbers(index: u32) -> vec4f {
    return bitcast<vec4f>(maq_light_bits(index));
}

fn maq_lamp(index: u32) -> MaqLamp {
    let at = MAQ_SLICES + 3u * index;
    let place = maq_light_numbers(at);
    let color = maq_light_numbers(at + 1u);
    return MaqLamp(place.xyz, place.w, color.rgb, color.w, maq_light_numbers(at + 2u));
}

// glTF's metallic-roughness model, with all that does not depend on the light worked out once.
struct MaqShading {
    normal: vec3f,
    eye: vec3f,
    n_dot_v: f32,
    diffuse: vec3f,
    f0: vec3f,
    f90: f32,
    specular: f32,
    alpha2: f32,
    eye_masking: f32,
}

fn maq_shading(sample: MaqSample, relative: vec3f) -> MaqShading {
    let eye = maq_towards_eye(relative);
    let n_dot_v = clamp(abs(dot(sample.normal, eye)), 1e-4, 1.0);
    // A perfect mirror would reflect a point of light in no pixel at all.
    let roughness = max(sample.roughness, 0.045);
    let alpha2 = roughness * roughness * roughness * roughness;
    return MaqShading(
        sample.normal, eye, n_dot_v,
        sample.base_color * (1.0 - sample.metallic),
        mix(vec3f(0.04 * sample.specular), sample.base_color, sample.metallic),
        mix(sample.specular, 1.0, sample.metallic),
        sample.specular, alpha2,
        sqrt(n_dot_v * n_dot_v * (1.0 - alpha2) + alpha2),
    );
}

// The radiance towards the eye for one lux from `direction`: Lambert under GGX with Smith's correlated masking.
fn maq_reflect(shading: MaqShading, direction: vec3f) -> vec3f {
    let n_dot_l = saturate(dot(shading.normal, direction));
    let halfway = maq_unit(direction + shading.eye);
    let n_dot_h = saturate(dot(shading.normal, halfway));
    let grazing = 1.0 - saturate(dot(shading.eye, halfway));
    let fresnel = grazing * grazing * grazing * grazing * grazing;

    let spread = max(1.0 - n_dot_h * n_dot_h, 0.0) + n_dot_h * n_dot_h * shading.alpha2;
    let masking = n_dot_l * shading.eye_masking + shading.n_dot_v * sqrt(n_dot_l * n_dot_l * (1.0 - shading.alpha2) + shading.alpha2);
    let lobe = 0.5 * shading.alpha2 / (spread * spread * masking);
    let diffuse = shading.diffuse * (1.0 - shading.specular * (0.04 + 0.96 * fresnel));
    return (diffuse + mix(shading.f0, vec3f(shading.f90), fresnel) * lobe) * (n_dot_l / MAQ_PI);
}

struct MaqCluster {
    // Where the masks of its column, row and depth slice start.
    masks: vec3u,
    // Lamps are sorted by depth, so a slice's own lie in a few groups of 128, from the first to before the end.
    first: u32,
    end: u32,
}

fn maq_cluster(pixel: vec2f, distance: f32) -> MaqCluster {
    let slice = clamp(log2(distance) * maq_scene.cluster_scale.z + maq_scene.cluster_scale.w, 0.0, f32(MAQ_SLICES - 1u));
    let strips = bitcast<vec3u>(vec3i(vec3f(pixel * maq_scene.cluster_scale.xy, slice)));
    let span = maq_light_bits(strips.z);
    return MaqCluster(maq_scene.cluster_layout.xyz + strips * maq_scene.cluster_layout.w, span.x, span.y);
}

// Which of a group's lamps may reach the cluster.
fn maq_cluster_lamps(cluster: MaqCluster, group: u32) -> vec4u {
    let at = cluster.masks + group;
    return maq_light_bits(at.x) & maq_light_bits(at.y) & maq_light_bits(at.z);
}

fn maq_lamp_light(lamp: MaqLamp, shading: MaqShading, relative: vec3f) -> vec3f {
    let offset = lamp.position - relative;
    let distance2 = max(dot(offset, offset), 1e-8);
    let nearness = inverseSqrt(distance2);
    let direction = offset * nearness;
    let fraction2 = distance2 * lamp.reach;
    let window = saturate(1.0 - fraction2 * fraction2);
    var strength = window * select(1.0, window, lamp.reach < 0.0) * nearness * nearness;
    if maq_uses(MAQ_SPOTS) {
        let cone = saturate(dot(lamp.cone.xyz, direction) + lamp.cone.w);
        strength *= cone * cone;
    }
    if maq_uses(MAQ_LAMP_SHADOWS) && lamp.shadow != 0.0 && strength > 0.0 {
        strength *= maq_lamp_shadow(lamp.shadow, relative, shading.normal, offset);
    }
    return maq_reflect(shading, direction) * lamp.color * strength;
}

fn maq_lamps_light(shading: MaqShading, relative: vec3f, pixel: vec2f, distance: f32) -> vec3f {
    let cluster = maq_cluster(pixel, distance);
    var light = vec3f(0.0);
    var group = cluster.first;
    loop {
        var bits = maq_cluster_lamps(cluster, group);
        loop {
            let is_high = (bits.x | bits.y) == 0u;
            let pair = select(bits.xy, bits.zw, is_high);
            let word = select(pair.x, pair.y, pair.x == 0u);
            let first = select(0u, 64u, is_high) + select(0u, 32u, pair.x == 0u);
            if word != 0u {
                light += maq_lamp_light(maq_lamp(128u * group + first + firstTrailingBit(word)), shading, relative);
            }
            bits = select(bits, vec4u(word & (word - 1u)), vec4u(0u, 32u, 64u, 96u) == vec4u(first));
            if all(bits == vec4u(0u)) {
                break;
            }
        }
        group++;
        if group >= cluster.end {
            break;
        }
    }
    return light;
}

// `ssao` is what the creases leave of the ambient light, and the factor by which edges brighten.
fn maq_radiance(sample: MaqSample, relative: vec3f, pixel: vec2f, distance: f32, ssao: vec2f) -> vec3f {
    let shading = maq_shading(sample, relative);
    var direct = vec3f(0.0);
    if maq_uses(MAQ_SUNS) {
        direct = maq_reflect(shading, maq_scene.sun_directions[0].xyz) * maq_scene.sun_colors[0].rgb;
        if maq_uses(MAQ_SUN_SHADOWS) {
            direct *= maq_sun_shadow(relative, sample.normal, distance);
        }
    }
    if maq_uses(MAQ_MORE_SUNS) {
        for (var sun = 1u; sun < maq_scene.sun_count; sun++) {
            direct += maq_reflect(shading, maq_scene.sun_directions[sun].xyz) * maq_scene.sun_colors[sun].rgb;
        }
    }
    if maq_uses(MAQ_LAMPS) {
        direct += maq_lamps_light(shading, relative, pixel, distance);
    }
    var indirect = maq_scene.ambient * sample.base_color;
    if maq_uses(MAQ_SKY_LIGHT) {
        indirect = maq_sky_light(shading, sample);
    }
    let reflected = direct * mix(1.0, ssao.x, maq_scene.ssao_direct) + indirect * (sample.occlusion * ssao.x);
    return reflected * ssao.y + sample.emissive;
}
