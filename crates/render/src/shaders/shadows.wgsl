// Reading shadow maps: the share of a square of three texels that is lit.
//
// Casters are pushed from the light by their slope as they are drawn. Here the receiver is lifted along its
// normal by a texel and moved half of one towards the light, which covers the rest of the filter's reach.

@group(3) @binding(1) var maq_cascades: texture_depth_2d_array;
@group(3) @binding(2) var maq_atlas: texture_depth_2d;
@group(3) @binding(3) var maq_compare: sampler_comparison;

fn maq_cascade_of(distance: f32) -> u32 {
    return u32(dot(select(vec4f(0.0), vec4f(1.0), vec4f(distance) >= maq_scene.cascade_ends), vec4f(1.0)));
}

// Along each axis the square covers four texels by 1 - f, 1, 1 and f, and one bilinear tap can weigh each pair.
struct MaqTaps {
    low: vec2f,
    high: vec2f,
    share_of_high: vec2f,
}

fn maq_taps(place: vec2f, texel: f32) -> MaqTaps {
    let at = place / texel - 0.5;
    let whole = floor(at);
    let f = at - whole;
    return MaqTaps((whole - 0.5 + 1.0 / (2.0 - f)) * texel, (whole + 1.5 + f / (1.0 + f)) * texel, (1.0 + f) / 3.0);
}

fn maq_cascade_row(taps: MaqTaps, y: f32, cascade: u32, depth: f32) -> f32 {
    return mix(
        textureSampleCompareLevel(maq_cascades, maq_compare, vec2f(taps.low.x, y), cascade, depth),
        textureSampleCompareLevel(maq_cascades, maq_compare, vec2f(taps.high.x, y), cascade, depth),
        taps.share_of_high.x,
    );
}

fn maq_sun_shadow(relative: vec3f, normal: vec3f, distance: f32) -> f32 {
    let point = (maq_scene.sun_from_relative * vec4f(relative, 1.0)).xyz;
    let lift = (maq_scene.sun_from_relative * vec4f(normal, 0.0)).xyz - vec3f(0.0, 0.0, 0.5);
    var cascade = maq_cascade_of(distance);
    var share = select(0.0, 1.0, dot(normal, maq_scene.sun_directions[0].xyz) > 0.0);
    var shade = 0.0;
    loop {
        if share > 0.0 && cascade < maq_scene.cascade_count {
            let scale = maq_scene.cascade_scales[cascade];
            let offset = maq_scene.cascade_offsets[cascade];
            let place = (point + lift * scale.w) * scale.xyz + offset.xyz;
            let taps = maq_taps(place.xy, maq_scene.cascade_texel);
            let low = maq_cascade_row(taps, taps.low.y, cascade, place.z);
            let lit = mix(low, maq_cascade_row(taps, taps.high.y, cascade, place.z), taps.share_of_high.y);
            let taken = share * saturate((maq_scene.cascade_ends[cascade] - distance) / offset.w);
            shade += taken * (1.0 - lit);
            share -= taken;
        }
        cascade++;
        if !(share > 0.0 && cascade < maq_scene.cascade_count) {
            break;
        }
    }
    return 1.0 - shade;
}

// `offset` leads from the point to the lamp.
fn maq_lamp_shadow(shadow: f32, relative: vec3f, normal: vec3f, offset: vec3f) -> f32 {
    var face = u32(abs(shadow));
    if shadow < 0.0 {
        let size = abs(offset);
        let x_or_y = select(vec2f(offset.y, 2.0), vec2f(offset.x, 0.0), size.x >= size.y);
        let axis = select(vec2f(offset.z, 4.0), x_or_y, max(size.x, size.y) >= size.z);
        face += 5u * u32(axis.y + select(0.0, 1.0, axis.x > 0.0));
    }
    let atlas_from_relative = mat4x4f(
        maq_light_numbers(face), maq_light_numbers(face + 1u), maq_light_numbers(face + 2u), maq_light_numbers(face + 3u));
    let texel = maq_light_numbers(face + 4u);
    let depth = (atlas_from_relative * vec4f(relative, 1.0)).w;
    let lifted = relative + (normal + 0.5 * maq_unit(offset)) * (texel.x * depth);
    let clip = atlas_from_relative * vec4f(lifted, 1.0);
    let place = clip.xyz / max(clip.w, 1e-6);
    let taps = maq_taps(place.xy, texel.y);
    var lit = 0.0;
    var tap = 0;
    loop {
        let is_high = vec2((tap & 1) != 0, tap > 1);
        let share = select(1.0 - taps.share_of_high, taps.share_of_high, is_high);
        lit += share.x * share.y * textureSampleCompareLevel(maq_atlas, maq_compare, select(taps.low, taps.high, is_high), place.z);
        tap++;
        if tap == 4 {
            break;
        }
    }
    return lit;
}
