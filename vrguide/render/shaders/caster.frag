#if MASK
#include "material.glsl"
#endif

void main() {
#if MASK
    float alpha = base_colour.a * tint.a;
#if COLOUR_MAP
    alpha *= texture(colour_map, uv_of(0, COLOUR_MAP)).a;
#endif
    cut_out(alpha, 1e-4);
#endif
}
