// Works out one corner of a particle from its birth and its emitter's style, both in the table of poses.
// `scene/src/particles/` writes them.

struct MaqParticle {
    is_alive: bool,
    // The corner, from the camera.
    relative: vec3f,
    center: vec3f,
    velocity: vec3f,
    right: vec3f,
    up: vec3f,
    uv: vec2f,
    uv1: vec2f,
    color: vec4f,
    age: f32,
    lifetime: f32,
    random: f32,
    size: f32,
}

// After `t` seconds: what is left of the first velocity, the metres that each metre a second of it has made, and
// the metres that each unit of gravity has.
fn maq_drag_terms(drag: f32, t: f32) -> vec3f {
    let x = drag * t;
    let second = 0.5 - x * (1.0 / 6.0 - x * (1.0 / 24.0 - x / 120.0));
    let first = 1.0 - x * second;
    let left = exp(-x);
    let a = (1.0 - left) / max(drag, 1e-9);
    return select(vec3f(left, a, (t - a) / max(drag, 1e-9)), vec3f(1.0 - x * first, t * first, t * t * second), x < 0.1);
}

fn maq_ramp(start: u32, keys: f32, age: f32) -> f32 {
    let place = age * (keys - 1.0);
    let pair = maq_pose_row(start + u32(place));
    return mix(pair.x, pair.y, fract(place));
}

fn maq_gradient(start: u32, keys: f32, age: f32) -> vec4f {
    let place = age * (keys - 1.0);
    return mix(maq_pose_row(start + u32(place)), maq_pose_row(start + u32(ceil(place))), fract(place));
}

fn maq_particle(index: u32, instance: u32, links: MaqInstance) -> MaqParticle {
    var out: MaqParticle;
    let row = links.morphs + (index & ~3u);
    let birth = textureLoad(maq_poses, maq_texel(row), 0);
    let motion = maq_pose_row(row + 1u);
    let forces = maq_pose_row(row + 2u);
    let looks = maq_pose_row(row + 3u);
    let style = maq_pose_row(links.palette);
    let keys = maq_pose_row(links.palette + 1u);

    let seconds = f32(bitcast<i32>(links.morph_count - birth.w)) / 65536.0;
    out.is_alive = seconds >= 0.0 && seconds < motion.w;
    out.age = saturate(seconds / motion.w);
    out.lifetime = motion.w;
    out.random = looks.w;
    let opacities = links.palette + 2u + u32(keys.x);
    out.size = maq_ramp(links.palette + 2u, keys.x, out.age) * looks.x;
    out.color = maq_gradient(opacities + u32(keys.y), keys.z, out.age);
    out.color.a *= maq_ramp(opacities, keys.y, out.age);

    let terms = maq_drag_terms(forces.w, max(seconds, 0.0));
    let start = bitcast<vec3f>(birth.xyz);
    let way = motion.xyz * terms.y + forces.xyz * terms.z;
    out.velocity = motion.xyz * terms.x + forces.xyz * terms.y;
    var middle = start - maq_view.position + way;
    if keys.w != 0.0 {
        let rows = maq_relative_rows(instance);
        let squares = rows[0].xyz * rows[0].xyz + rows[1].xyz * rows[1].xyz + rows[2].xyz * rows[2].xyz;
        middle = vec4f(start + way, 1.0) * rows;
        out.velocity = vec4f(out.velocity, 0.0) * rows;
        out.size *= sqrt(max(squares.x, max(squares.y, squares.z)));
    }
    out.center = middle + maq_view.position;

    // By `ParticleFacing`. A camera's +X is its left.
    var right = -maq_view.axes[0];
    var up = maq_view.axes[1];
    if style.x == 1.0 {
        up = vec3f(0.0, 1.0, 0.0);
        right = maq_unit(cross(maq_view.axes[2], up) + vec3f(right.x, 0.0, right.z) * 1e-4);
    } else if style.x == 2.0 {
        right = vec3f(-1.0, 0.0, 0.0);
        up = vec3f(0.0, 0.0, 1.0);
    }
    let angle = looks.y + looks.z * seconds;
    let streak = vec2f(dot(out.velocity, right), dot(out.velocity, up)) * style.y;
    let streak_length = length(streak);
    let top = select(vec2f(-sin(angle), cos(angle)), streak / max(streak_length, 1e-12), streak_length > 1e-9);
    out.right = right * top.y - up * top.x;
    out.up = right * top.x + up * top.y;

    let corner = vec2f(f32(index & 1u), f32((index >> 1u) & 1u));
    out.relative = middle + out.right * ((corner.x - 0.5) * out.size) + out.up * ((corner.y - 0.5) * (out.size + streak_length));
    out.uv1 = vec2f(corner.x, 1.0 - corner.y);
    let frame = min(floor(out.age * style.z * style.w), style.z * style.w - 1.0);
    let line = floor((frame + 0.5) / style.z);
    out.uv = (out.uv1 + vec2f(frame - line * style.z, line)) / style.zw;
    return out;
}
