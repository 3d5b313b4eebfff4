#include "eye.glsl"

layout(location = 0) uniform vec3 middle;
layout(location = 1) uniform vec3 right;
layout(location = 2) uniform vec3 up;
out vec2 uv;

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    uv = vec2(corner.x, 1.0 - corner.y);
    corner = corner * 2.0 - 1.0;
    gl_Position = clip_from_stage * vec4(middle + right * corner.x + up * corner.y, 1);
}
