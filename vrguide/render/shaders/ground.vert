#include "camera.glsl"
#include "stereo.glsl"

layout(location = 0) in vec4 in_position;
out vec3 local;

void main() {
    local = in_position.xyz - origin.xyz;
    emit(clip_from_local[gl_InstanceID] * vec4(local, 1));
}
