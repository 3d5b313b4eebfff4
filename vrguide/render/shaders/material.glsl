// Filled by materials.py. Each *_MAP switch is 0 for no map, or 1 or 2 for the set of coordinates that it uses.
layout(std140, binding = 2) uniform Material {
    vec4 base_colour;
    vec3 emissive;   float flicker;
    float metallic;  float roughness;  float normal_scale;  float occlusion_strength;
    float cutoff;    float scattering;
    vec4 uv_transforms[10];
    uvec4 labels;  // a bit for each evidence label that its names fit
};
layout(binding = 0) uniform sampler2D colour_map;

in vec4 uvs;
in vec4 tint;

vec2 uv_of(int map, int set) {
    vec2 uv = set == 2 ? uvs.zw : uvs.xy;
#if MOVED_UVS
    uv = vec2(dot(uv_transforms[2 * map].xyz, vec3(uv, 1)), dot(uv_transforms[2 * map + 1].xyz, vec3(uv, 1)));
#endif
    return uv;
}

// Discards what a mask cuts away. With multisampling the edge is made one pixel wide, for alpha to coverage.
// It spans no less than `softness` of alpha, so that hair finer than a pixel stays faint.
float cut_out(float alpha, float softness) {
#if MULTISAMPLED
    alpha = clamp((alpha - cutoff) / max(fwidth(alpha), softness) + 0.5, 0.0, 1.0);
    if (alpha < 0.1) discard;
    return alpha;
#else
    if (alpha < cutoff) discard;
    return 1.0;
#endif
}
