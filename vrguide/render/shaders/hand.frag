// Each pixel finds its ray's nearest approach to every capsule. Surfaces at nearly one depth are blended,
// so the capsules melt into one skin, and the target needs neither a depth buffer nor multisampling.
#include "eye.glsl"
#include "capsules.glsl"
#include "overlay.glsl"

layout(location = 1) uniform vec2 look;  // metres over which surfaces melt, and the opacity
in vec3 sight;
out vec4 result;

const float TOO_NEAR = 0.07, NEAR_ENOUGH = 0.14;  // metres: a hand at the face fades

void main() {
    vec3 ray = normalize(sight), normal = vec3(0), colour = vec3(0);
    float nearest = 1e3, total = 0.0, inside = -1e3;  // the last in pixels
    for (int each = 0; each < count; each++) {
        vec4 start = capsules[each].start - vec4(eye, 0), axis = capsules[each].end - capsules[each].start;
        vec3 start_off = start.xyz - ray * dot(start.xyz, ray), axis_off = axis.xyz - ray * dot(axis.xyz, ray);
        float span = max(dot(axis_off, axis_off), 1e-10), share = -dot(start_off, axis_off) / span;
        vec4 ball = start + axis * clamp(share, 0.0, 1.0);
        vec3 off = start_off + axis_off * clamp(share, 0.0, 1.0);
        float margin = (ball.w - length(off)) / (pixel * max(dot(ball.xyz, ray), 1e-3));
        // The ray enters a slanting capsule before it is nearest to the axis.
        vec3 miss = start_off + axis_off * share;
        float early = dot(axis.xyz, ray) * sqrt(max(ball.w * ball.w - dot(miss, miss), 0.0) / dot(axis.xyz, axis.xyz) / span);
        ball = start + axis * clamp(share - early, 0.0, 1.0);
        off = ball.xyz - ray * dot(ball.xyz, ray);
        float rise = sqrt(max(ball.w * ball.w - dot(off, off), 0.0)), range = dot(ball.xyz, ray) - rise;
        if (margin > -0.5 && range > 0.0) {
            float closer = min(nearest, range), kept = exp2((closer - nearest) / look.x);
            float weight = exp2((closer - range) / look.x) * (rise / ball.w + 0.02);
            normal = normal * kept - (off + ray * rise) / ball.w * weight;
            colour = colour * kept + capsules[each].colour.rgb * weight;
            total = total * kept + weight;
            nearest = closer;
            inside = max(inside, margin);
        }
    }
    float alpha = clamp(inside + 0.5, 0.0, 1.0) * look.y * smoothstep(TOO_NEAR, NEAR_ENOUGH, nearest);
    if (alpha < UNSEEN) discard;
    normal = normalize(normal);
    vec3 light = normalize(vec3(0, 1, 0) - 0.7 * ray);
    float facing = max(dot(normal, -ray), 0.0), rim = (1.0 - facing) * (1.0 - facing);
    colour = colour / total * (0.7 + 0.3 * dot(normal, light)) + 0.16 * rim * rim;
    colour = mix(INK, colour, 0.35 + 0.65 * clamp(inside - 0.6, 0.0, 1.0));
    result = for_target(vec4(min(colour, 1.0), 1) * alpha);
    gl_FragDepth = NEAR / (nearest * dot(ray, -eye_back.xyz));
}
