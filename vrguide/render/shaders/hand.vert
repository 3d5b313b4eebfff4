// The part of the view that the capsules may cover.
#include "eye.glsl"
#include "capsules.glsl"

out vec3 sight;

void main() {
    vec2 low = vec2(1e6), high = vec2(-1e6);
    bool ahead = false;
    for (int each = 0; each < 2 * count; each++) {
        vec4 ball = (each & 1) == 0 ? capsules[each / 2].start : capsules[each / 2].end;
        vec3 local = (ball.xyz - eye) * mat3(eye_right.xyz, eye_up.xyz, -eye_back.xyz);
        ahead = ahead || local.z > 0.0;
        vec2 depths = max(local.z + vec2(-ball.w, ball.w), 1e-3);
        low = min(low, min((local.xy - ball.w) / depths.x, (local.xy - ball.w) / depths.y));
        high = max(high, max((local.xy + ball.w) / depths.x, (local.xy + ball.w) / depths.y));
    }
    vec2 corner = ahead ? vec2(gl_VertexID & 1, gl_VertexID >> 1) : vec2(0);
    vec2 tangent = clamp(mix(low - pixel, high + pixel, corner), tangents.xy, tangents.zw);
    sight = eye_right.xyz * tangent.x + eye_up.xyz * tangent.y - eye_back.xyz;
    gl_Position = vec4((tangent - tangents.xy) / (tangents.zw - tangents.xy) * 2.0 - 1.0, 0.5, 1);
}
