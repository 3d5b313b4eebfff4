// Four samples of a finer mipmap on a rotated grid: sharper than trilinear filtering, and it does not crawl.
#include "overlay.glsl"

layout(binding = 0) uniform sampler2D card;
flat in float opacity;
in vec2 uv;
out vec4 result;

void main() {
    vec2 size = textureSize(card, 0), across = dFdx(uv), down = dFdy(uv);
    float texels = max(length(across * size), length(down * size));  // in a pixel
    float spread = clamp(texels * 1.5 - 1.51, 0.0, 1.0);  // 0 for an image that is shown pixel for pixel
    float level = log2(texels) - 1.0;
    vec2 first = (across * 0.11 + down * 0.33) * spread, second = (across * 0.33 - down * 0.11) * spread;
    vec4 colour = textureLod(card, uv + first, level) + textureLod(card, uv - first, level)
        + textureLod(card, uv + second, level) + textureLod(card, uv - second, level);
    vec2 inside = clamp(min(uv, 1.0 - uv) / (abs(across) + abs(down)) + 0.5 * (1.0 - spread), 0.0, 1.0);
    colour *= 0.25 * opacity * inside.x * inside.y;
    if (colour.a < UNSEEN) discard;
    result = for_target(colour);
}
