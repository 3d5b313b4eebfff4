in vec4 colour;
in vec3 from_eye;
out vec4 painted;

void main() {
    // A wall that passes close to the eye would tint the whole view.
    painted = vec4(colour.rgb, colour.a * smoothstep(1.2, 3.2, length(from_eye)));
}
