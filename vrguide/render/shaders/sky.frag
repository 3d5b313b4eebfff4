#include "scene.glsl"
#include "colour.glsl"
#include "air.glsl"

in vec3 ray;
in vec2 screen;
out vec4 result;

const float FOG_HEIGHT = 30.0;  // metres; so a thin fog leaves the zenith blue
const vec3 CLOUD_SHADE = vec3(0.56, 0.61, 0.72), CLOUD_LIGHT = vec3(1.7, 1.56, 1.38);

vec3 sky(vec3 direction) {
    float off_sun = 1.0 - dot(direction, sun);
    vec3 light = clear_sky(direction) + sunlight * (0.00025 / (off_sun + 0.0006) + 4.0 * step(off_sun, 0.00006));
    // The clouds lie on a shallow dome. Where the noise thins towards the sun or the zenith, they are lit.
    vec2 uv = direction.xz / (max(direction.y, 0.0) + 0.16) * 0.13 + 0.37 + cloud_drift;
    float density = texture(clouds, uv).r;
    float beyond = texture(clouds, uv - direction.xz * 0.006).g;
    float lit = clamp(0.65 + (density - beyond) * 7.0 - (density - cloud_edge - 0.02) * 2.0, 0.0, 1.0);
    float cover = smoothstep(cloud_edge, cloud_edge + 0.1, density) * smoothstep(0.0, 0.12, direction.y);
    light = mix(light, mix(CLOUD_SHADE, CLOUD_LIGHT, lit * lit), cover);
    return mix(haze_colour(direction), light, smoothstep(-0.02, 0.015, direction.y));
}

void main() {
#if OUTDOORS
    vec3 colour = fogged(develop(sky(normalize(ray))), FOG_HEIGHT / max(normalize(ray).y, 1e-4));
#else
    vec3 colour = mix(vec3(0.36, 0.37, 0.4), vec3(0.19, 0.2, 0.22), 0.5 * dot(screen, screen));
#endif
    float grain = fract(52.9829189 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715))));  // hides banding
    result = vec4(colour + (grain - 0.5) / 255.0, 1);
}
