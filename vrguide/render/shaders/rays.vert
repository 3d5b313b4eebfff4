// Covers each eye's picture, at infinite depth.
#include "camera.glsl"
#include "stereo.glsl"

out vec3 ray;  // one metre long along the line of sight
out vec2 screen;
flat out vec3 eye;

void main() {
    screen = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    mat4 clip = gl_InstanceID == 0 ? clip_from_local[0] : clip_from_local[1];
    ray = inverse(mat3(clip[0].xyw, clip[1].xyw, clip[2].xyw)) * vec3(screen, 1);
    eye = eyes[gl_InstanceID].xyz;
    emit(vec4(screen, 0, 1));
}
