// The scenery as a painted maquette, in the colour of what is known about each part.
#include "camera.glsl"
#include "scene.glsl"
#include "material.glsl"
#include "shadow.glsl"

// Filled by labelling.py.
layout(std140, binding = 4) uniform Regions {
    vec4 boxes[96];  // least x and z, greatest x and z
    vec4 spans[96];  // least and greatest height, first edge, and 4 * edges + kind
    vec4 edges[800];
};

in vec3 local;
in vec4 normal_and_sky;
out vec4 result;

bool holds(int part, vec3 point) {
    vec4 box = boxes[part], span = spans[part];
    bool near = all(greaterThanEqual(point, vec3(box.x, span.x, box.y))) && all(lessThanEqual(point, vec3(box.z, span.y, box.w)));
    int first = int(span.z), count = int(span.w) >> 2;
    bool inside = count == 0;
    for (int i = first; i < first + count && near; i++) {
        vec4 edge = edges[i];
        if ((edge.y > point.z) != (edge.w > point.z))
            inside = inside != (point.x < mix(edge.x, edge.z, (point.z - edge.y) / (edge.w - edge.y)));
    }
    return near && inside;
}

int kind_at(vec3 point) {
    int kind = -1;
    for (int word = 0; word < 3; word++) {
        for (uint left = labels[word]; left != 0u; left &= left - 1u) {
            int part = 32 * word + findLSB(left);
            if (holds(part, point)) kind = int(spans[part].w) & 3;
        }
    }
    return kind;
}

// They lie on the surface, so both eyes agree. Far off they double in width, so that they never shimmer.
float stripes(vec3 point) {
    float phase = dot(point, vec3(2.3, 3.1, 1.3));
    float level = max(log2(fwidth(phase) * 9.0 + 1e-9), 0.0), wide = exp2(-floor(level));
    vec2 waves = abs(fract(phase * wide * vec2(1, 0.5)) - 0.5) * 2.0;
    vec2 blur = fwidth(phase) * wide * vec2(2, 1) + 1e-4;
    vec2 bands = smoothstep(0.78 - blur, 0.78 + blur, waves);
    return mix(bands.x, bands.y, fract(level));
}

void main() {
    vec4 colour = max(base_colour * tint, 0.0);
    colour.rgb = sqrt(colour.rgb);
#if COLOUR_MAP
    colour *= texture(colour_map, uv_of(0, COLOUR_MAP));
#endif
    vec3 normal = normalize(cross(dFdx(local), dFdy(local)) + 1e-20);
    if (dot(normal_and_sky.xyz, normal_and_sky.xyz) > 0.1) normal = normalize(normal_and_sky.xyz) * (gl_FrontFacing || FOLIAGE == 1 ? 1.0 : -1.0);
    vec3 point = local + origin.xyz;
    float striped = STRIPE * stripes(point);
    int kind = kind_at(point);
    vec3 paint = kind < 0 ? UNLABELLED : kind == 0 ? FOUND : kind == 1 ? RECORDED : mix(CONJECTURE, vec3(1), striped);
    float sunshine = sunlit(local, normal) * max(dot(normal, sun), 0.0);
    float light = 0.42 + 0.3 * clamp(normal_and_sky.w, 0.0, 1.0) + 0.1 * normal.y + 0.08 * normal.x + 0.3 * sunshine;
    // Enough of the surface's own colour and grain stays for stone, wood and grass to be told apart.
    float grain = 0.5 + 1.25 * min(dot(colour.rgb, vec3(0.3, 0.55, 0.15)), 0.55);
    vec3 painted = mix(paint * grain, 1.3 * min(colour.rgb, 0.6), 0.2) * light * sqrt(exposure / 0.72);
    result = vec4(mix(painted, vec3(0.76, 0.8, 0.84), 0.7 - 0.7 / (1.0 + length(local) / 500.0)), 1);
#if MASK
    result.a = cut_out(colour.a, 1e-4);
#endif
}
