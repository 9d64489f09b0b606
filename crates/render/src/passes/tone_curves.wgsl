// Stephen Hill's fit of the ACES reference and output transforms. The matrices are written row by row.
fn aces(light: vec3f) -> vec3f {
    let wide = light * mat3x3f(0.59719, 0.35458, 0.04823, 0.07600, 0.90834, 0.01566, 0.02840, 0.13383, 0.83777);
    let curved = (wide * (wide + 0.0245786) - 0.000090537) / (wide * (0.983729 * wide + 0.4329510) + 0.238081);
    return saturate(curved * mat3x3f(1.60475, -0.53108, -0.07367, -0.10208, 1.10813, -0.00605, -0.00327, -0.07276, 1.07602));
}

// Khronos PBR Neutral: takes off the 4% that every surface mirrors, and bends only what is brighter than the knee.
fn neutral(light: vec3f) -> vec3f {
    let knee = 0.76;
    let room = 1.0 - knee;
    let darkest = min(min(light.r, light.g), min(light.b, 0.08));
    let color = light - (darkest - 6.25 * darkest * darkest);
    let peak = max(max(color.r, color.g), max(color.b, knee));
    let bent = 1.0 - room * room / (peak + room - knee);
    return mix(vec3f(bent), color * (bent / peak), 1.0 / (0.15 * (peak - bent) + 1.0));
}

fn tone_curve(light: vec3f) -> vec3f {
    if maq_uses(MAQ_ACES) {
        return aces(light);
    }
    if maq_uses(MAQ_NEUTRAL) {
        return neutral(light);
    }
    return light;
}
