#include "colour.glsl"

layout(binding = 0) uniform sampler2D picture;
#if MULTISAMPLED
layout(binding = 1) uniform sampler2DMS depths;
#else
layout(binding = 1) uniform sampler2D depths;
#endif
layout(location = 0) uniform vec3 span;  // this eye's left edge and width, and half a texel
layout(location = 1) uniform float brightness;
layout(location = 2) uniform vec4 tangents;  // of the view's left, bottom, right and top edges
layout(location = 3) uniform vec2 vignette;  // tangents, so that both eyes see one circle, far away
in vec2 uv;
out vec4 result;

void main() {
    vec2 place = vec2(span.x + clamp(uv.x * span.y, span.z, span.y - span.z), uv.y);
    vec4 colour = textureLod(picture, place, 0.0);
    float kept = brightness * (1.0 - smoothstep(vignette.x, vignette.y, length(mix(tangents.xy, tangents.zw, uv))));
#if SEE_THROUGH
    // The canvas is premultiplied after encoding, and a runtime wants it premultiplied as light.
    vec3 light = to_linear(min(colour.rgb / max(colour.a, 1e-3), 1.0)) * colour.a * kept;
    result = vec4(LINEAR == 1 ? light : to_srgb(light), colour.a * kept);
#else
    result = vec4(LINEAR == 1 ? to_linear(colour.rgb * kept) : colour.rgb * kept, 1);
#endif
#if DEPTH
    gl_FragDepth = texelFetch(depths, ivec2(place * textureSize(picture, 0)), 0).r;
#endif
}
