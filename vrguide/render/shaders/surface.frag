#include "camera.glsl"
#include "scene.glsl"
#include "colour.glsl"
#include "air.glsl"
#include "material.glsl"
#include "shadow.glsl"
#include "shading.glsl"

layout(binding = 1) uniform sampler2D metal_rough_map;
layout(binding = 2) uniform sampler2D normal_map;
layout(binding = 3) uniform sampler2D occlusion_map;
layout(binding = 4) uniform sampler2D emissive_map;

in vec3 local;
in vec4 normal_and_sky;
#if STEREO
flat in vec3 eye;
#else
const vec3 eye = vec3(0);
#endif
layout(location = 0) out vec4 result;
#if DEFERRED
layout(location = 1) out vec4 facing;
#endif

vec3 safe_unit(vec3 v) {
    return v * inversesqrt(max(dot(v, v), 1e-36));
}

// Tangents come from derivatives (Schueler 2013), so models need none and mirrored maps come out right.
vec3 bumped(vec3 normal) {
#if NORMAL_MAP
    vec2 uv = uv_of(2, NORMAL_MAP);
    vec3 bump = texture(normal_map, uv).xyz * 2.0 - 1.0;
    vec3 across = cross(dFdy(local), normal), along = cross(normal, dFdx(local));
    vec3 u = safe_unit(across * dFdx(uv.x) + along * dFdy(uv.x)), v = safe_unit(across * dFdx(uv.y) + along * dFdy(uv.y));
    float scale = dot(dFdx(local), across) < 0.0 ? -normal_scale : normal_scale;
    return safe_unit(normal * bump.z + (u * bump.x - v * bump.y) * scale);
#else
    return normal;
#endif
}

vec3 emission() {
    vec3 light = emissive;
#if EMISSIVE_MAP
    light *= quick_linear(texture(emissive_map, uv_of(4, EMISSIVE_MAP)).rgb);
#endif
    return light;
}

float wavering() {
#if FLICKER
    vec3 site = local + origin.xyz;
    float phase = dot(site, vec3(5, -7, 4));  // the waves climb
    return 1.0 + flicker * (0.35 * sin(time * 7.3 + phase) + 0.25 * sin(time * 12.9 + 1.7 * phase + site.x * 9.0));
#else
    return 1.0;
#endif
}

Surface describe(vec3 albedo) {
    Surface s;
#if FLAT
    s.smooth_normal = safe_unit(cross(dFdx(local), dFdy(local)));
#else
    s.smooth_normal = safe_unit(normal_and_sky.xyz);
#endif
    s.normal = bumped(s.smooth_normal);
#if TWO_SIDED && !FLAT
    float side = gl_FrontFacing ? 1.0 : -1.0;
    s.smooth_normal *= side;
    s.normal *= side;
#endif
    vec2 rough_metal = vec2(roughness, metallic);
#if METAL_ROUGH_MAP
    rough_metal *= texture(metal_rough_map, uv_of(1, METAL_ROUGH_MAP)).gb;
#endif
    s.diffuse = albedo * (1.0 - rough_metal.y);
    s.gloss = mix(vec3(0.04), albedo, rough_metal.y);
    s.roughness = rough_metal.x;
    s.scattering = scattering;
    s.leafy = FOLIAGE == 1;
#if ACTOR && FOLIAGE
    vec3 down = (dFdy(local) * dFdx(uvs.x) - dFdx(local) * dFdy(uvs.x)) * sign(dFdx(uvs.x) * dFdy(uvs.y) - dFdy(uvs.x) * dFdx(uvs.y));
    strand = safe_unit(safe_unit(down) - 0.7 * s.normal * dot(s.normal, safe_unit(down)));
#endif
    s.sky = max(normal_and_sky.w, 0.0);
#if OCCLUSION_MAP
    s.sky *= mix(1.0, texture(occlusion_map, uv_of(3, OCCLUSION_MAP)).r, occlusion_strength);
#endif
    s.emission = emission() * wavering();
    return s;
}

Surface matte(vec3 albedo) {
    vec3 normal = describe(albedo).smooth_normal;
    return Surface(albedo, vec3(0), 1.0, normal, normal, 0.0, false, 1.0, vec3(0), normal);
}

void main() {
    vec4 colour = max(base_colour * tint, 0.0);
#if COLOUR_MAP
    vec4 texel = texture(colour_map, uv_of(0, COLOUR_MAP));
    colour *= vec4(UNLIT == 1 ? to_linear(texel.rgb) : quick_linear(texel.rgb), texel.a);
#endif
#if UNLIT
#if OUTDOORS && !FLICKER && !BLEND
    colour.rgb += 0.4 * lamplight(matte(colour.rgb), local);  // a scan has its light, and lamps add theirs
#endif
    result = vec4(fogged(to_srgb(colour.rgb * wavering()), distance(local, eye)), 1);
#elif DEFERRED
    Surface s = describe(colour.rgb);
    result = vec4(sqrt(s.diffuse), s.sky);
    facing = vec4(s.normal * 0.5 + 0.5, FOLIAGE);
#else
    result = vec4(fogged(develop(shade(describe(colour.rgb), local, eye)), distance(local, eye)), 1);
#endif
#if MASK
    float covered = cut_out(colour.a, ACTOR * FOLIAGE == 1 ? 0.4 : 1e-4);  // last, as derivatives are undefined after a discard
    result.a = DEFERRED == 1 ? result.a : covered;
#elif BLEND
    result.a = colour.a;
#endif
}
