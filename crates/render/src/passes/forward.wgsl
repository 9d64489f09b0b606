fn maq_forward(sample: MaqSample, relative: vec3f, pixel: vec2f, alpha: f32, covers: bool) -> vec4f {
    let radiance = maq_radiance(sample, relative, pixel, dot(relative, maq_view.axes[2]), vec2f(1.0));
    return maq_through_fog(radiance, relative, alpha, covers);
}

// Exposed light, premultiplied. An additive surface covers nothing, so it adds no fog of its own either.
fn maq_through_fog(radiance: vec3f, relative: vec3f, alpha: f32, covers: bool) -> vec4f {
    let coverage = select(0.0, 1.0, covers);
    let seen = mix(maq_scene.fog_color * coverage, radiance, maq_fog_clearness(maq_line_of_sight(relative)));
    return vec4f(maq_finite(seen * maq_scene.exposure), coverage) * min(maq_finite(vec3f(alpha)).x, 1.0);
}
