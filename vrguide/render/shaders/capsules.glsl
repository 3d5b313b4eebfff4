// A hand or a controller. See hands.py.
struct Capsule {
    vec4 start, end;  // on the stage, each with its radius
    vec4 colour;
};

layout(std140, binding = 4) uniform Shape {
    Capsule capsules[CAPSULES];
};
layout(location = 0) uniform int count;
