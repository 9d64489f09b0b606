fn dimmed(color: vec3f, share: f32) -> vec3f {
    return color * share;
}
