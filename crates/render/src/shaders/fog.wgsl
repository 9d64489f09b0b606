// By Beer-Lambert, exp(-density * metres) of a surface's light reaches the eye.

fn maq_fog_clearness(metres: f32) -> f32 {
    if maq_uses(MAQ_FOG) {
        return exp(-maq_scene.fog_density * max(metres - maq_scene.fog_start, 0.0));
    }
    return 1.0;
}
