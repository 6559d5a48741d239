// One triangle that covers the target at the far plane, drawn with no vertex data.
uniform vec4 effectParameters;

out vec2 screenUv;
flat out vec4 parameters;

void main() {
#ifdef FLAT_CONSTANTS
  passConstants();
#endif
  parameters = effectParameters;
  screenUv = vec2(gl_VertexID == 1 ? 2.0 : 0.0, gl_VertexID == 2 ? 2.0 : 0.0);
  gl_Position = vec4(screenUv * 2.0 - 1.0, 1.0, 1.0);
}
