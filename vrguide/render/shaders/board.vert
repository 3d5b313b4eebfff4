#include "eye.glsl"

layout(location = 0) uniform vec4 place[3];  // the middle and the opacity; to the right edge; to the top
flat out float opacity;
out vec2 uv;

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    uv = vec2(corner.x, 1.0 - corner.y);
    corner = corner * 2.0 - 1.0;
    opacity = place[0].w;
    gl_Position = clip_from_stage * vec4((place[0] + place[1] * corner.x + place[2] * corner.y).xyz, 1);
}
