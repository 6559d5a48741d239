// The sky as a source of light, and the fog that fades into it.
#ifdef SKY_IMAGE
uniform samplerCube skyLightMap; // Its levels are blurred for a roughness of 0, 0.2 and so on.

vec3 inSkyImage(vec3 direction) {
  return vec3(skyTurn.x * direction.x - skyTurn.y * direction.z, direction.y,
              skyTurn.y * direction.x + skyTurn.x * direction.z);
}
#endif

// What a white matt surface gives back.
vec3 ambientLight(vec3 n) {
  vec3 light = skyIrradiance[0].rgb + (skyIrradiance[1].rgb + skyIrradiance[2].rgb * n.y) * n.y;
#ifdef SKY_IMAGE
  n = inSkyImage(n);
  light += (skyImageIrradiance[0].rgb + skyImageIrradiance[2].rgb * n.y + skyImageIrradiance[4].rgb * n.z) * n.x +
           (skyImageIrradiance[1].rgb + skyImageIrradiance[3].rgb * n.y) * n.z +
           skyImageIrradiance[5].rgb * (n.x * n.x - n.z * n.z);
  light = max(light, 0.0);
#endif
  return light;
}

#if defined(PBR) || defined(FOG) || defined(SKY_PASS)
// FrameBlock.cpp integrates these two powers.
vec3 proceduralSky(float height) {
  float haze = 1.0 - abs(height);
  float squared = haze * haze;
  float fourth = squared * squared;
  float eighth = fourth * fourth;
  return mix(height > 0.0 ? skyZenith.rgb : skyGround.rgb, skyHorizon.rgb, height > 0.0 ? fourth : eighth * eighth);
}
#endif

#ifdef PBR
vec3 mirroredLight(vec3 direction, float roughness) {
#ifdef SKY_IMAGE
  return textureLod(skyLightMap, inSkyImage(direction), roughness * 5.0).rgb * skyTurn.z;
#else
  // Brighter on the sun's side, or an upright cylinder would mirror one flat colour.
  return mix(proceduralSky(direction.y) * skyTurn.z, ambientLight(direction), roughness * (2.0 - roughness)) *
         (1.0 + 0.8 * (1.0 - roughness) * dot(direction.xz, towardsSun.xz));
#endif
}
#endif

#ifdef FOG
// The fog's light, and how much of what is at that position it hides.
vec4 fogAt(vec3 position) {
  float away = cameraBack.w > 0.5 ? -dot(position, cameraBack.xyz) : length(position);
  vec3 direction = cameraBack.w > 0.5 ? -cameraBack.xyz : unitOrZero(position);
#ifdef SKY_IMAGE
  vec3 sky = textureLod(skyLightMap, inSkyImage(direction), 1.5).rgb * skyTurn.z;
#else
  vec3 sky = proceduralSky(direction.y);
#endif
  float share = clamp((away - fogRange.x) * fogRange.y, 0.0, 1.0);
  return vec4(mix(fogBehind.rgb, sky, fogBehind.a), share * share * (3.0 - 2.0 * share));
}
#endif
