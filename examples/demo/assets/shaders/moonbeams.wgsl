// Moonlight in dusty air, and a vignette. Each step along a pixel's ray looks back along the moon's light to the
// rose window, and takes the colour of the glass there.
struct Params { window: vec3f, window_radius: f32, moonlight: vec3f, haze: f32 }

var glass: texture_2d<f32>;

const STEPS = 12;

// Where the light that reaches a point came through the window's plane, in radii from the window's middle.
fn on_window(point: vec3f, params: Params) -> vec2f {
    let offset = point - params.window;
    return (offset.xy - params.moonlight.xy * offset.z / params.moonlight.z) / params.window_radius;
}

fn beams(uv: vec2f, params: Params) -> vec3f {
    let eye = maq_camera_position();
    let seen = maq_scene_position(uv) - eye;
    let way = normalize(seen);
    let start = on_window(eye, params);
    let along = on_window(eye + way, params) - start;

    // Only the part of the ray that is inside the shaft is walked.
    let squared = max(dot(along, along), 1e-6);
    let middle = -dot(start, along) / squared;
    let half = sqrt(max(middle * middle - (dot(start, start) - 0.64) / squared, 0.0));
    let near = max(middle - half, 0.0);
    let stride = (min(middle + half, min(length(seen), 40.0)) - near) / f32(STEPS);
    if stride <= 0.0 {
        return vec3f(0.0);
    }

    let jitter = fract(dot(maq_pixel(), vec2f(0.7549, 0.5698)));
    var light = vec3f(0.0);
    for (var step = 0; step < STEPS; step++) {
        let metres = near + stride * (f32(step) + jitter);
        let pane = textureSampleLevel(glass, glass_sampler, (start + along * metres) * 0.5 + 0.5, 2.0).rgb;
        // The air near the eye stays clear, or the whole picture would be veiled inside the shaft.
        light += pane * smoothstep(3.0, 12.0, metres);
    }
    return light * stride * params.haze;
}

fn post(uv: vec2f, params: Params) -> vec4f {
    let color = maq_scene_color(uv).rgb;
    let hazy = mix(vec3f(1.0), color, exp(-beams(uv, params)));
    return vec4f(hazy * (1.0 - 0.6 * smoothstep(0.3, 0.8, distance(uv, vec2f(0.5)))), 1.0);
}
