// How a surface answers light. Lights are scaled so that white facing one returns its colour.
struct Surface {
    vec3 diffuse;
    vec3 gloss;  // the reflectance head-on
    float roughness;
    vec3 normal;
    vec3 smooth_normal;
    float scattering;
    bool leafy;
    float sky;  // the share of the sky's light that arrives
    vec3 emission;
    vec3 to_eye;  // set by `shade`
};

vec3 highlight(Surface s, vec3 to_light) {
    // GGX, with Hammon's approximation of the height-correlated Smith term and Schlick's of Fresnel's.
    vec3 halfway = normalize(to_light + s.to_eye);
    float width = max(s.roughness * s.roughness, 0.012);
    float facing = max(dot(s.normal, to_light), 0.0), seen = max(dot(s.normal, s.to_eye), 0.02);
    float aligned = max(dot(s.normal, halfway), 0.0);
    float peak = width / (aligned * aligned * (width * width - 1.0) + 1.0);
    float grazing = 1.0 - max(dot(halfway, s.to_eye), 0.0), squared = grazing * grazing;
    vec3 fresnel = mix(s.gloss, vec3(1), squared * squared * grazing);
    return fresnel * (peak * peak * facing * 0.5 / mix(2.0 * facing * seen, facing + seen, width));
}

#if ACTOR && FOLIAGE
vec3 strand;  // along the hair; set by surface.frag

// Kajiya and Kay's band of light across the strands, with a wider one in the hair's own colour below it.
vec3 sheen(Surface s, vec3 to_light) {
    float along = dot(strand, normalize(to_light + s.to_eye));
    float white = max(1.0 - 22.0 * (along + 0.06) * (along + 0.06), 0.0), dyed = max(1.0 - 7.0 * along * along, 0.0);
    return (0.07 * white * white * sqrt(s.diffuse.g) + 0.3 * dyed * dyed * s.diffuse) * max(dot(s.normal, to_light), 0.0);
}
#endif

vec3 lit_by(Surface s, vec3 to_light) {
    float facing = dot(s.normal, to_light);
#if ACTOR
    vec3 wrap = s.scattering * vec3(0.32, 0.16, 0.11);  // red travels furthest under the skin
    // For the same reason red ignores the pores, and blue shows them all.
    vec3 blurred = mix(vec3(facing), vec3(dot(s.smooth_normal, to_light)), s.scattering * vec3(0.9, 0.4, 0.2));
    vec3 taken = max((blurred + wrap) / (1.0 + wrap), 0.0);
#else
    vec3 taken = vec3(max(facing, 0.0));
#endif
    float through = max(-dot(s.to_eye, to_light), 0.0);
    vec3 light = s.diffuse * (s.leafy ? vec3(max(facing * 0.65 + 0.2, 0.0) + 0.3 * through * through * through) : taken);
#if SHINY
    light += highlight(s, to_light);
#elif ACTOR && FOLIAGE
    light += sheen(s, to_light);
#endif
    return light;
}

vec3 ambient_on(vec3 normal) {
    return mix(from_below, from_above, normal.y * 0.5 + 0.5) + bounce * max(-dot(normal.xz, sun.xz), 0.0);
}

// The sky above and the ground below, blurred by roughness, through Karis's fit to the split-sum BRDF.
vec3 reflection(Surface s) {
    vec3 ray = reflect(-s.to_eye, s.normal);
    float blur = 0.03 + s.roughness * s.roughness * 1.5;
    vec3 sky = clear_sky(vec3(ray.x, max(ray.y, 0.0) * 0.9 + 0.1, ray.z));
    vec3 sharp = mix(0.55 * from_below, sky, smoothstep(-blur - 0.06, blur - 0.06, ray.y));
    
#if !OUTDOORS
    // Soft boxes over a dark room, without which metal looks like paint.
    float boxes = smoothstep(0.86 - blur, 0.9 + blur, max(dot(ray, sun), dot(ray, vec3(0.9, 0.3, 0.3)) - 0.05));
    sharp = mix(sharp * (0.45 + 0.5 * max(ray.y, 0.0)), vec3(2.2), boxes);
#endif
    vec3 around = mix(sharp, ambient_on(ray), min(s.roughness * 1.3, 1.0));
    vec4 fit = s.roughness * vec4(-1, -0.0275, -0.572, 0.022) + vec4(1, 0.0425, 1.04, -0.04);
    float edge = min(fit.x * fit.x, sixth_power(1.0 - max(dot(s.normal, s.to_eye), 0.0))) * fit.x + fit.y;
    vec2 scale_and_bias = vec2(-1.04, 1.04) * edge + fit.zw;
    vec3 rebounds = 1.0 + s.gloss * (1.0 / (scale_and_bias.x + scale_and_bias.y) - 1.0);  // or rough metal is too dark
    return around * (s.gloss * scale_and_bias.x + scale_and_bias.y) * rebounds;
}

vec3 lamplight(Surface s, vec3 point) {
    vec3 light = vec3(0);
    for (int i = 0; i < int(lamp_count); i++) {
        vec3 away = lamps[2 * i].xyz - point;
        float squared = dot(away, away), spent = squared * lamps[2 * i].w, left = max(1.0 - spent * spent, 0.0);
        vec3 answer = lit_by(s, away * inversesqrt(squared + 1e-6)) + 0.12 * s.diffuse;  // some comes back off the walls
        light += answer * lamps[2 * i + 1].rgb * (left * left / (squared + 0.25));
    }
    return light;
}

float under_clouds(vec3 local) {
#if CLOUD_SHADOWS && OUTDOORS
    // Only far off: the place where the visitor stands stays in the sun.
    vec2 uv = (local.xz + origin.xz) / 7000.0 + cloud_drift;
    float cloud = smoothstep(cloud_edge - 0.03, cloud_edge + 0.07, textureLod(clouds, uv, 1.0).r);
    return 1.0 - 0.7 * cloud * smoothstep(200.0, 600.0, length(local.xz));
#else
    return 1.0;
#endif
}

vec3 shade(Surface s, vec3 local, vec3 eye) {
    float nearness = inversesqrt(dot(eye - local, eye - local));
    s.to_eye = (eye - local) * nearness;
    float open = ACTOR == 1 ? 1.0 : beside_feet(local);
    float sunshine = sunlit(local, s.smooth_normal) * under_clouds(local) * (0.5 + 0.5 * open);
    vec3 ambient = s.diffuse * ambient_on(s.normal);
#if SHINY
    ambient += reflection(s);
#endif
#if ACTOR && OUTDOORS
    // As a photographer would: some of the sky's light comes from over the visitor's shoulder. It models
    // a face in shade and puts a glint in the eyes.
    vec3 fill = normalize(s.to_eye + vec3(0, 0.6, 0) + 0.45 * sun);
    ambient = 0.72 * ambient + lit_by(s, fill) * vec3(0.4, 0.39, 0.38);
#endif
#if ACTOR && SHINY
    // An eye, which is flesh and wet, always holds a catchlight. The sun's own is mostly lost under the lid.
    float catching = dot(s.normal, normalize(s.to_eye + vec3(0, 0.1, 0) + 0.26 * (sun - s.to_eye * dot(sun, s.to_eye))));
    ambient += s.scattering > 0.0 && s.roughness < 0.2 ? 1.3 * smoothstep(0.992, 0.998, catching) : 0.0;
#endif
    vec3 light = lit_by(s, sun) * sunlight * sunshine + ambient * s.sky * open + lamplight(s, local) + s.emission;
    return mix(light, haze_colour(-s.to_eye), 1.0 / (1.0 + 0.5 * haze_distance * nearness));
}
