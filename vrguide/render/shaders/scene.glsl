// What never changes is compiled in, by heavens.py: software then has a fifth less to do.
const vec3 sunlight = SUNLIGHT, zenith = ZENITH, horizon = HORIZON, glow = GLOW;
const vec3 from_above = FROM_ABOVE, from_below = FROM_BELOW, bounce = BOUNCE;

// Places are local. A shadow square is its middle in the sun's axes, and its radius.
layout(std140, binding = 1) uniform Scene {
    float time;        float exposure;    float haze_distance;  float cloud_edge;
    vec2 cloud_drift;  float lamp_count;  float foot_count;
    vec4 scenery_squares[3];
    vec4 actor_squares[3];
    vec4 shadow_sizes;  // a texel of each kind of map, and a metre of depth
    vec4 lamps[16];     // in pairs: place and 1 / reach^2, then colour
    vec4 feet[8];
    vec4 fog;  // its encoded colour, and its density
    mat3 sun_axes;
};

#if ADJUSTABLE
#define sun sun_axes[2]
#define site_from_sun sun_axes
#else
const vec3 sun = SUN;
const mat3 site_from_sun = SITE_FROM_SUN;
#endif

// After the film, so that lit and unlit surfaces and the sky all end in the colour that the curator chose.
vec3 fogged(vec3 colour, float metres) {
#if FOG
    return mix(fog.rgb, colour, exp(-fog.w * metres));
#else
    return colour;
#endif
}
