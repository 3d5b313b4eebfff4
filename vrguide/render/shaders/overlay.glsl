#include "colour.glsl"

// From a premultiplied, encoded colour to what the target holds.
vec4 for_target(vec4 colour) {
#if LINEAR
    // Blended as light, a card must be denser to look as dark.
    float alpha = 1.0 - to_linear(vec3(1.0 - colour.a)).x;
    return vec4(to_linear(colour.rgb / max(colour.a, 1e-4)) * alpha, alpha);
#else
    return colour;
#endif
}

vec4 over(vec4 below, vec3 colour, float alpha) {
    return vec4(colour, 1) * alpha + below * (1.0 - alpha);
}

const float UNSEEN = 0.01;  // what is fainter must not leave its depth
const vec3 GOLD = vec3(1.0, 0.8, 0.4), INK = vec3(0.06, 0.07, 0.09);
