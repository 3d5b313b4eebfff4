// The editor's see-through shapes, whose corners are in the site.
layout(location = 0) in vec4 place;
layout(location = 1) in vec4 tint;
layout(location = 0) uniform mat4 clip_from_local;
layout(location = 1) uniform vec3 origin;
out vec4 colour;
out vec3 from_eye;

void main() {
    colour = tint;
    from_eye = place.xyz - origin;
    gl_Position = clip_from_local * vec4(from_eye, 1.0);
    gl_Position.z *= 1.004;  // a little nearer, since the scene's depth may have been drawn coarser
}
