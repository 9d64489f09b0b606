// Fills the inputs that a user's shader reads through the `maq_` functions. What it does not read is compiled out.

fn maq_enter_view(pixel: vec2f, front_facing: bool) {
    let rotation = transpose(maq_view.axes);
    maq_inputs.time = maq_view.time;
    maq_inputs.camera_position = maq_view.position;
    maq_inputs.camera_forward = maq_view.axes[2];
    maq_inputs.view_from_world = mat4x4f(
        vec4f(rotation[0], 0.0), vec4f(rotation[1], 0.0), vec4f(rotation[2], 0.0), vec4f(rotation * -maq_view.position, 1.0));
    maq_inputs.clip_from_view = maq_view.clip_from_view;
    maq_inputs.world_from_object = mat4x4f(
        vec4f(1.0, 0.0, 0.0, 0.0), vec4f(0.0, 1.0, 0.0, 0.0), vec4f(0.0, 0.0, 1.0, 0.0), vec4f(0.0, 0.0, 0.0, 1.0));
    maq_inputs.pixel = pixel;
    maq_inputs.resolution = maq_view.resolution;
    maq_inputs.front_facing = front_facing;
}

fn maq_enter_instance(instance: u32) {
    let rows = maq_instance_rows(instance);
    maq_inputs.world_from_object = transpose(mat4x4f(rows[0], rows[1], rows[2], vec4f(0.0, 0.0, 0.0, 1.0)));
}
