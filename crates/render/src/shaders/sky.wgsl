// The sky, and the light that it gives. `lights/sky.rs` has the same gradient.

@group(3) @binding(4) var maq_sky_image: texture_cube<f32>;
@group(3) @binding(5) var maq_sky_sampler: sampler;

// The procedural sky at `height`, the y of a direction, with its horizon smeared over `softness`.
fn maq_sky_gradient(height: f32, softness: f32) -> vec3f {
    let low = 1.0 - abs(height);
    let haze = low * low * low * low;
    let above = mix(maq_scene.sky_colors[0].rgb, maq_scene.sky_colors[1].rgb, haze);
    let below = mix(maq_scene.sky_colors[2].rgb, maq_scene.sky_colors[1].rgb, haze * 0.85);
    return mix(below, above, smoothstep(-softness, softness, height));
}

fn maq_in_sky_space(direction: vec3f) -> vec3f {
    let turn = maq_scene.sky_turn;
    return vec3f(turn.x * direction.x - turn.y * direction.z, direction.y, turn.y * direction.x + turn.x * direction.z);
}

// The radiance of a white matte surface that faces along `normal`.
fn maq_sky_diffuse(normal: vec3f) -> vec3f {
    let n = maq_in_sky_space(normal);
    let sum = maq_scene.sky_diffuse[0] + maq_scene.sky_diffuse[1] * n.y + maq_scene.sky_diffuse[2] * n.z
        + maq_scene.sky_diffuse[3] * n.x + maq_scene.sky_diffuse[4] * (n.x * n.y) + maq_scene.sky_diffuse[5] * (n.y * n.z)
        + maq_scene.sky_diffuse[6] * (3.0 * n.z * n.z - 1.0) + maq_scene.sky_diffuse[7] * (n.x * n.z)
        + maq_scene.sky_diffuse[8] * (n.x * n.x - n.y * n.y);
    return max(sum.rgb, vec3f(0.0)) * maq_scene.sky_intensity;
}

// The sky along `direction`, as a surface of this roughness mirrors it.
fn maq_sky_radiance(direction: vec3f, roughness: f32) -> vec3f {
    if maq_uses(MAQ_SKY_IMAGE) {
        let mip = roughness * maq_scene.sky_last_mip;
        return textureSampleLevel(maq_sky_image, maq_sky_sampler, maq_in_sky_space(direction), mip).rgb * maq_scene.sky_intensity;
    }
    let alpha = roughness * roughness;
    let sharp = maq_sky_gradient(direction.y, 0.01 + 1.5 * alpha) * maq_scene.sky_intensity;
    return mix(sharp, maq_sky_diffuse(direction), saturate(1.5 * alpha));
}

// The split sum, with Karis's fit of its table and Fdez-Agüera's terms for light that bounces more than once
// between microfacets. What is not mirrored is left to the diffuse colour, so a white surface loses nothing.
fn maq_sky_light(shading: MaqShading, sample: MaqSample) -> vec3f {
    let fit = sample.roughness * vec4f(-1.0, -0.0275, -0.572, 0.022) + vec4f(1.0, 0.0425, 1.04, -0.04);
    let grazing = min(fit.x * fit.x, exp2(-9.28 * shading.n_dot_v)) * fit.x + fit.y;
    let table = max(vec2f(-1.04, 1.04) * grazing + fit.zw, vec2f(0.0));
    // The metal in rgb and the non-metal in w. Mixing their results, and not their colours, loses nothing either.
    let f0 = vec4f(sample.base_color, 0.04 * sample.specular);
    let f90 = vec4f(vec3f(1.0), sample.specular);
    let once = f0 * table.x + f90 * table.y;
    let lost = 1.0 - table.x - table.y;
    let mean_fresnel = mix(f0, f90, 1.0 / 21.0);
    let again = lost * once * mean_fresnel / (1.0 - mean_fresnel * lost);
    let scattered = mix(vec3f(again.w), again.rgb, sample.metallic) + shading.diffuse * (1.0 - once.w - again.w);

    // A rough lobe leans from the mirror direction towards the normal.
    let mirror = maq_unit(mix(reflect(-shading.eye, shading.normal), shading.normal, shading.alpha2));
    let mirrored = mix(vec3f(once.w), once.rgb, sample.metallic) * maq_sky_radiance(mirror, sample.roughness);
    return mirrored + scattered * maq_sky_diffuse(shading.normal);
}
