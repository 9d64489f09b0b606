// Reading shadow maps: nine bilinear comparisons, one texel apart.
//
// Casters are pushed from the light by their slope as they are drawn. Here the receiver is lifted along its
// normal by a texel and moved half of one towards the light, which covers the rest of the filter's reach.

struct MaqShadowFace {
    // To the atlas's coordinates and depth, before the division by w.
    atlas_from_relative: mat4x4f,
    // The metres in one of its texels at a depth of one metre, and the size of a texel in the atlas's coordinates.
    texel: vec4f,
}

@group(3) @binding(2) var<storage, read> maq_shadow_faces: array<MaqShadowFace>;
@group(3) @binding(3) var maq_cascades: texture_depth_2d_array;
@group(3) @binding(4) var maq_atlas: texture_depth_2d;
@group(3) @binding(5) var maq_compare: sampler_comparison;

// The share of each cascade, at its far end, over which it fades into the next.
const MAQ_CASCADE_BLEND = 0.1;

fn maq_cascade_of(distance: f32) -> u32 {
    return u32(dot(select(vec4f(0.0), vec4f(1.0), vec4f(distance) >= maq_scene.cascade_ends), vec4f(1.0)));
}

fn maq_cascade_row(place: vec3f, cascade: u32) -> f32 {
    let step = vec2f(maq_scene.cascade_texel, 0.0);
    return textureSampleCompareLevel(maq_cascades, maq_compare, place.xy - step, cascade, place.z)
        + textureSampleCompareLevel(maq_cascades, maq_compare, place.xy, cascade, place.z)
        + textureSampleCompareLevel(maq_cascades, maq_compare, place.xy + step, cascade, place.z);
}

fn maq_sun_shadow(relative: vec3f, normal: vec3f, distance: f32) -> f32 {
    let point = (maq_scene.sun_from_relative * vec4f(relative, 1.0)).xyz;
    let lift = (maq_scene.sun_from_relative * vec4f(normal, 0.0)).xyz - vec3f(0.0, 0.0, 0.5);
    var cascade = maq_cascade_of(distance);
    var share = select(0.0, 1.0, dot(normal, maq_scene.sun_directions[0].xyz) > 0.0);
    var shade = 0.0;
    while share > 0.0 && cascade < maq_scene.cascade_count {
        let scale = maq_scene.cascade_scales[cascade];
        let offset = maq_scene.cascade_offsets[cascade];
        let place = (point + lift * scale.w) * scale.xyz + offset.xyz;
        let step = vec3f(0.0, maq_scene.cascade_texel, 0.0);
        let lit = maq_cascade_row(place - step, cascade) + maq_cascade_row(place, cascade) + maq_cascade_row(place + step, cascade);
        let taken = share * saturate((1.0 - distance / offset.w) / MAQ_CASCADE_BLEND);
        shade += taken * (1.0 - lit / 9.0);
        share -= taken;
        cascade++;
    }
    return 1.0 - shade;
}

// `offset` leads from the point to the lamp.
fn maq_lamp_shadow(shadow: f32, relative: vec3f, normal: vec3f, offset: vec3f) -> f32 {
    var index = u32(abs(shadow)) - 1u;
    if shadow < 0.0 {
        let size = abs(offset);
        let axis = select(select(2u, 1u, size.y >= size.z), 0u, size.x >= max(size.y, size.z));
        index += 2u * axis + select(0u, 1u, offset[axis] > 0.0);
    }
    let face = maq_shadow_faces[index];
    let depth = (face.atlas_from_relative * vec4f(relative, 1.0)).w;
    let lifted = relative + (normal + 0.5 * maq_unit(offset)) * (face.texel.x * depth);
    let clip = face.atlas_from_relative * vec4f(lifted, 1.0);
    let place = clip.xyz / max(clip.w, 1e-6);
    var lit = 0.0;
    for (var tap = 0; tap < 9; tap++) {
        let step = vec2f(vec2i(tap % 3, tap / 3) - 1) * face.texel.y;
        lit += textureSampleCompareLevel(maq_atlas, maq_compare, place.xy + step, place.z);
    }
    return lit / 9.0;
}
