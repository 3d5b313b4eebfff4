// Morphs and skins one vertex of one actor, and captures it in the layout of vertices.py. See puppet.py.
layout(location = 0) in vec4 in_position;
layout(location = 1) in vec4 in_normal;
layout(location = 2) in vec4 in_uvs;
layout(location = 3) in vec4 in_colour;
layout(location = 4) in vec4 bones;
layout(location = 5) in vec4 weights;
layout(location = 6) in vec4 morph_span;
layout(location = 7) in ivec4 spans;  // the actor's first row and first weight; his model's first offset; 1 if he is morphed

layout(binding = 0) uniform samplerBuffer poses;  // for each actor: sky light, three rows a bone, morph weights
layout(binding = 1) uniform samplerBuffer morph_offsets;

layout(xfb_buffer = 0, xfb_offset = 0) out vec4 position;
layout(xfb_buffer = 0, xfb_offset = 16) out vec4 normal;
layout(xfb_buffer = 0, xfb_offset = 32) out vec4 uvs;
layout(xfb_buffer = 0, xfb_offset = 48) out vec4 colour;

void main() {
    int pose = spans.x, first = spans.z + int(morph_span.x);
    vec3 point = in_position.xyz, facing = in_normal.xyz;
    for (int i = first; i < first + spans.w * int(morph_span.y); i++) {
        vec4 offset = texelFetch(morph_offsets, 2 * i);
        float weight = texelFetch(poses, spans.y + int(offset.w)).x;
        point += weight * offset.xyz;
        facing += weight * texelFetch(morph_offsets, 2 * i + 1).xyz;
    }
    mat3x4 rows = mat3x4(0);
    for (int i = 0; i < 4; i++) {
        int row = pose + 1 + 3 * int(bones[i]);
        rows += weights[i] * mat3x4(texelFetch(poses, row), texelFetch(poses, row + 1), texelFetch(poses, row + 2));
    }
    // Cofactors turn normals rightly under uneven scale.
    vec3 x = rows[0].xyz, y = rows[1].xyz, z = rows[2].xyz;
    facing = facing * mat3(cross(y, z), cross(z, x), cross(x, y)) * sign(dot(x, cross(y, z)));
    facing *= inversesqrt(max(dot(facing, facing), 1e-36));
    position = vec4(vec4(point, 1) * rows, in_position.w);
    normal = vec4(facing, in_normal.w * dot(texelFetch(poses, pose), vec4(facing, 1)));
    uvs = in_uvs;
    colour = in_colour;
    gl_Position = vec4(0, 0, 0, 1);
}
