// Instance 0 is the dot, which faces the eye and keeps its apparent size. Instance 1 is the ray.
#include "eye.glsl"

layout(location = 0) uniform vec3 start;
layout(location = 1) uniform vec3 end;
out vec2 place;
flat out int is_ray;

const float DOT_RADIUS = 0.03, LEAST_DOT_PIXELS = 13.0;  // radians, with its ring
const float RAY_RADIUS = 0.003, LEAST_RAY_PIXELS = 1.8;  // metres
const float LONGEST_RAY = 2.5;  // a ray into the distance would show through what it passes behind

void main() {
    place = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    is_ray = gl_InstanceID;
    vec3 point;
    if (is_ray == 1) {
        vec3 along = (end - start) * min(0.94, LONGEST_RAY / max(distance(start, end), 1e-6));
        point = start + along * (place.y * 0.5 + 0.5);
        vec3 side = normalize(cross(along, point - eye) + 1e-9);
        point += side * place.x * max(RAY_RADIUS, LEAST_RAY_PIXELS * pixel * distance(point, eye));
    } else {
        vec3 sight = end - eye;
        vec3 right = normalize(cross(sight, eye_up.xyz) + 1e-9), up = normalize(cross(right, sight) + 1e-9);
        point = end + (right * place.x + up * place.y) * length(sight) * max(DOT_RADIUS, LEAST_DOT_PIXELS * pixel);
    }
    gl_Position = clip_from_stage * vec4(point, 1);
}
