// Lights the matte scenery that surface.frag has only described.
#include "camera.glsl"
#include "scene.glsl"
#include "colour.glsl"
#include "air.glsl"
#include "shadow.glsl"
#include "shading.glsl"

layout(binding = 0) uniform sampler2D colours;
layout(binding = 1) uniform sampler2D facings;
layout(binding = 2) uniform sampler2D depths;

in vec3 ray;
flat in vec3 eye;
out vec4 result;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec4 colour = texelFetch(colours, pixel, 0), facing = texelFetch(facings, pixel, 0);
    vec3 normal = facing.xyz * 2.0 - 1.0;
    Surface s = Surface(colour.rgb * colour.rgb, vec3(0), 1.0, normal, normal, 0.0, facing.w > 0.5, colour.a, vec3(0), vec3(0));
    vec3 local = eye + ray * (NEAR / max(texelFetch(depths, pixel, 0).r, 1e-9));
    result = vec4(fogged(develop(shade(s, local, eye)), distance(local, eye)), 1);
}
