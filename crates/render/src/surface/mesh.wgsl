// What the generated entry points for meshes call. An affine matrix is kept as its three rows, in a `mat3x4f`,
// so a point goes on its left.

// The camera's position is taken off before any vertex is added in, which keeps far places precise.
fn maq_relative_rows(instance: u32) -> mat3x4f {
    var rows = maq_instance_rows(instance);
    rows[0].w -= maq_view.position.x;
    rows[1].w -= maq_view.position.y;
    rows[2].w -= maq_view.position.z;
    return rows;
}

fn maq_joint(palette: u32, joint: f32) -> mat3x4f {
    let at = palette + 3u * u32(i32(joint));
    return mat3x4f(maq_pose_row(at), maq_pose_row(at + 1u), maq_pose_row(at + 2u));
}

fn maq_blend_joints(palette: u32, joints: vec4f, weights: vec4f) -> mat3x4f {
    return maq_joint(palette, joints.x) * weights.x + maq_joint(palette, joints.y) * weights.y
        + maq_joint(palette, joints.z) * weights.z + maq_joint(palette, joints.w) * weights.w;
}

fn maq_compose(outer: mat3x4f, inner: mat3x4f) -> mat3x4f {
    return mat4x4f(inner[0], inner[1], inner[2], vec4f(0.0, 0.0, 0.0, 1.0)) * outer;
}

fn maq_handedness(rows: mat3x4f) -> f32 {
    return select(1.0, -1.0, dot(rows[0].xyz, cross(rows[1].xyz, rows[2].xyz)) < 0.0);
}

// By the matrix of cofactors, which is right for any scale and exists even for a flat one.
fn maq_place_normal(rows: mat3x4f, normal: vec3f) -> vec3f {
    let cofactors = mat3x3f(cross(rows[1].xyz, rows[2].xyz), cross(rows[2].xyz, rows[0].xyz), cross(rows[0].xyz, rows[1].xyz));
    return maq_unit(normal * cofactors) * maq_handedness(rows);
}

fn maq_place_tangent(rows: mat3x4f, tangent: vec4f) -> vec4f {
    return vec4f(maq_unit(vec4f(tangent.xyz, 0.0) * rows), tangent.w * maq_handedness(rows));
}

fn maq_square_tangent(tangent: vec4f) -> vec4f {
    let normal = maq_inputs.normal;
    return vec4f(maq_unit(tangent.xyz - normal * dot(normal, tangent.xyz)), select(1.0, -1.0, tangent.w < 0.0));
}

// An unlit surface is one that only emits.
fn maq_sample_of(shaded: Surface) -> MaqSample {
    let lit = select(1.0, 0.0, shaded.unlit);
    return MaqSample(
        saturate(shaded.base_color.rgb) * lit,
        saturate(shaded.occlusion),
        maq_unit(shaded.normal),
        saturate(shaded.roughness),
        maq_finite(shaded.emissive + select(vec3f(0.0), shaded.base_color.rgb, shaded.unlit)),
        saturate(shaded.metallic) * lit,
        saturate(shaded.specular) * lit,
    );
}
