// Fog over what the app has drawn itself, which is where the depths before and after that differ.
void main() {
  float stored = texelFetch(source1, ivec2(gl_FragCoord.xy), 0).r;
  if (stored == texelFetch(source0, ivec2(gl_FragCoord.xy), 0).r) {
    discard;
  }
  float depth = depthOf(stored);
  fragment = fogAt(acrossView() * (cameraBack.w > 0.5 ? 1.0 : depth) - cameraBack.xyz * depth);
}
