// Light shapes with dark rims, which show on snow and on tar alike.
#include "overlay.glsl"

layout(location = 2) uniform vec2 state;  // lit, and the dwell
in vec2 place;
flat in int is_ray;
out vec4 result;

const float TAU = 6.2831853, RING = 0.72;

float within(float value, float limit, float blur) {
    return clamp((limit - value) / blur + 0.5, 0.0, 1.0);
}

void main() {
    vec3 tint = mix(vec3(1), GOLD, state.x);
    float radius = length(place), blur = 0.5 * (length(dFdx(place)) + length(dFdy(place)));
    vec4 colour = vec4(0);
    if (is_ray == 1) {
        float side = abs(place.x), along = place.y * 0.5 + 0.5;
        colour = over(vec4(INK, 1) * 0.4 * smoothstep(1.0, 0.6, side), tint, smoothstep(0.7, 0.25, side));
        colour *= smoothstep(0.0, 0.04, along) * smoothstep(1.0, mix(0.2, 0.8, state.x), along) * 0.9;
    } else if (state.y > 0.0) {
        float off = abs(radius - RING), turn = 0.5 + atan(-place.x, -place.y) / TAU;  // clockwise from the top
        float filled = state.y >= 1.0 ? 1.0 : within(turn, state.y, blur / (TAU * RING));
        colour = over(vec4(INK, 1) * 0.8 * within(off, 0.2, blur), mix(vec3(0.4), GOLD, filled), within(off, 0.11, blur));
    } else {
        float size = mix(0.15, 0.11, state.x);  // lit, it lies on a label, and must be smaller than a letter
        colour = over(vec4(INK, 1) * 0.7 * within(radius, size + 0.07, blur), tint, within(radius, size, blur));
    }
    if (colour.a < UNSEEN) discard;
    result = for_target(colour);
}
