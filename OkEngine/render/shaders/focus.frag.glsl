// Halves the scene, with how far out of focus each pixel is in alpha: -1 is near, and 1 the far distance.
// parameters: exposure, the distance in focus.
void main() {
  float depth = max(depthOf(textureLod(source1, screenUv, 0.0).r), 1e-9);
  fragment = vec4(toneMapped(textureLod(source0, screenUv, 0.0)), max(1.0 - parameters.y / depth, -1.0));
}
