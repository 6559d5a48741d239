// From the scene, its blurred copy and its glow, to the finished image. parameters: exposure, strength of the glow.
void main() {
  vec3 color = toneMapped(texelFetch(source0, ivec2(gl_FragCoord.xy), 0));
#ifdef BLURRED
  vec4 blurred = textureLod(source1, screenUv, 0.0);
  color = color * (1.0 - blurred.a) + blurred.rgb;
#endif
#ifdef GLOWS
  vec3 glow = textureLod(source2, screenUv, 0.0).rgb * parameters.y;
  color += (1.0 - color) * glow / (glow + 1.0);
#endif
  fragment = vec4(toSrgb(color), 1.0);
}
