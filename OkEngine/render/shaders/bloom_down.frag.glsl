// Halves a picture. The first step keeps only what is over the threshold. parameters: exposure, threshold.
void main() {
#ifdef FIRST
  vec4 pixel = clamp(textureLod(source0, screenUv, 0.0), vec4(0.0), vec4(vec3(6e4), 1.0));
  vec3 light = pixel.rgb * mix(1.0, parameters.x, pixel.a);
  float peak = max(max(light.r, light.g), max(light.b, 1e-4));
  float excess = max(peak - parameters.y, 0.0);
  // Eased in, and held back at the top so that one glint does not flicker across the screen.
  fragment = vec4(light / peak * (excess * excess / (excess + 0.5)) / (1.0 + excess / 32.0), 1.0);
#else
  fragment = meanAround(0.8);
#endif
}
