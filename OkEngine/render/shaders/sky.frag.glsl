// The sky behind a scene. An orthographic camera sees it as one with 60 degrees would.
void main() {
  vec3 direction = normalize(acrossView() * (cameraBack.w > 0.5 ? 0.577 / length(cameraUp.xyz) : 1.0) - cameraBack.xyz);
#ifdef SKY_IMAGE
  vec3 light = textureLod(source0, panoramaUv(inSkyImage(direction)), 0.0).rgb * skyTurn.z;
#else
  float fromSun = 1.0 - dot(direction, towardsSun.xyz);
  float halo = 0.002 / (fromSun + 0.004);
  float disc = clamp((2e-4 - fromSun) * 2e4, 0.0, 1.0) * 20.0;
  vec3 light = proceduralSky(direction.y) + sunLight.rgb * (halo + disc) * clamp(direction.y * 50.0 + 1.0, 0.0, 1.0);
#endif
#ifdef HDR
  fragment = vec4(min(light, 6e4), 1.0);
#else
  fragment = vec4(toSrgb(light), 1.0);
#endif
}
