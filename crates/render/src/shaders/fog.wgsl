// By Beer-Lambert, exp(-density * metres) of a surface's light reaches the eye.

fn maq_fog_clearness(metres: f32) -> f32 {
    if maq_uses(MAQ_FOG) {
        return exp(-maq_scene.fog_density * max(metres - maq_scene.fog_start, 0.0));
    }
    return 1.0;
}

// The metres of air before a point. An orthographic camera sees it from its plane, not from its position.
fn maq_line_of_sight(relative: vec3f) -> f32 {
    return -dot(relative, maq_towards_eye(relative));
}
