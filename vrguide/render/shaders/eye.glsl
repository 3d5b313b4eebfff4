// One view of the stage, for what is drawn over the site. See overlays.py.
layout(std140, row_major, binding = 3) uniform Eye {
    mat4 clip_from_stage;
    vec3 eye;
    float pixel;  // radians
    vec4 eye_right, eye_up, eye_back;
    vec4 tangents;  // of the view's left, bottom, right and top edges
};
