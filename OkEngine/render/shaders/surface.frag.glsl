uniform mat3 materialUvs[5]; // By map. The last row is 1, 0 or 0, 1, for the set of uvs that it takes.

out vec4 finalColor;

#ifdef TEXTURED
vec2 uvOfMap(mat3 transform) {
#ifndef UV_TRANSFORMS
  return surfaceUv;
#elif defined(SECOND_UVS)
  return (transform * vec3(surfaceUv * transform[0].z + surfaceUv2 * transform[1].z, 1.0)).xy;
#else
  return (transform * vec3(surfaceUv, 1.0)).xy;
#endif
}
#endif

#ifdef NORMAL_MAP
vec3 bumpedNormal(vec3 normal) {
  vec2 uv = uvOfMap(materialUvs[3]);
#ifdef TANGENTS
  vec3 across = unitOrZero(surfaceTangent.xyz - normal * dot(normal, surfaceTangent.xyz));
  vec3 up = cross(normal, across) * (surfaceTangent.w < 0.0 ? -1.0 : 1.0);
#else
  // The ways in which u and v grow, from how they and the position change across the screen. v grows downwards.
  mat2x3 positionSteps = mat2x3(dFdx(surfacePosition), dFdy(surfacePosition));
  mat2 uvSteps = mat2(dFdx(uv), dFdy(uv));
  float turn = uvSteps[0].x * uvSteps[1].y < uvSteps[1].x * uvSteps[0].y ? -1.0 : 1.0;
  vec3 across = positionSteps * vec2(uvSteps[1].y, -uvSteps[0].y) * turn;
  vec3 down = positionSteps * vec2(-uvSteps[1].x, uvSteps[0].x) * turn;
  across = unitOrZero(across - normal * dot(normal, across));
  vec3 up = cross(normal, across);
  up = dot(up, down) > 0.0 ? -up : up;
#endif
  vec3 bump = texture(normalMap, uv).xyz * 2.0 - 1.0;
  return unitOrZero((across * bump.x + up * bump.y) * materialFactors.z + normal * bump.z);
}
#endif

void main() {
  OkSurface s;
  s.color = surfaceColor;
  s.metallic = materialFactors.x;
  s.roughness = materialFactors.y;
  s.occlusion = 1.0;
  s.emissive = materialEmissive.rgb;
#ifdef COLOR_MAP
  s.color *= okSampleColorMap(uvOfMap(materialUvs[0]));
#endif
#ifdef METALLIC_ROUGHNESS_MAP
  vec4 mapped = texture(metallicRoughnessMap, uvOfMap(materialUvs[1]));
  s.metallic *= mapped.b;
  s.roughness *= mapped.g;
#endif
#ifdef EMISSIVE_MAP
  s.emissive *= texture(emissiveMap, uvOfMap(materialUvs[2])).rgb;
#endif
#ifdef OCCLUSION_MAP
  s.occlusion = mix(1.0, texture(occlusionMap, uvOfMap(materialUvs[4])).r, materialFactors.w);
#endif

#ifdef NEEDS_POSITION
  vec3 position = surfacePosition;
#else
  vec3 position = vec3(0.0);
#endif
#ifdef DOUBLE_SIDED
  float side = gl_FrontFacing ? 1.0 : -1.0;
#else
  float side = 1.0;
#endif
#ifdef SMOOTH_NORMALS
  vec3 frontNormal = unitOrZero(surfaceNormal);
#else
  vec3 frontNormal = unitOrZero(cross(unitOrZero(dFdx(position)), unitOrZero(dFdy(position)))) * side;
#endif
#ifdef NORMAL_MAP
  s.normal = bumpedNormal(frontNormal) * side;
#else
  s.normal = frontNormal * side;
#endif
  s.view = cameraBack.w > 0.5 ? cameraBack.xyz : unitOrZero(-position);

#ifdef CUSTOM_SURFACE
  s.position = position + eyeAndTime.xyz;
  s.uv = surfaceUv;
  s.uv2 = surfaceUv2;
  s.custom = surfaceCustom;
  s.time = eyeAndTime.w;
  surface(s);
  s.normal = unitOrZero(s.normal);
  s.metallic = clamp(s.metallic, 0.0, 1.0);
  s.roughness = clamp(s.roughness, 0.0, 1.0);
  s.color = clamp(s.color, vec4(0.0), vec4(vec3(6e4), 1.0));
#endif
  okDiscardExcludedFragment(s.color.a);

#ifndef DEPTH_ONLY
  // In the HDR target, alpha says how much of a pixel is to be tone mapped.
#ifdef LIT
  finalColor = vec4(lightLeaving(s, position, frontNormal * side) + s.emissive, 1.0);
#elif defined(HDR)
  finalColor = vec4(s.color.rgb + s.emissive, 0.0);
#else
  finalColor = vec4(s.color.rgb + s.emissive, 1.0);
#endif
#ifdef FOG
  vec4 fog = fogAt(position);
  finalColor = mix(finalColor, vec4(fog.rgb, fogBehind.a), fog.a);
#endif
#ifdef HDR
  finalColor.rgb = min(finalColor.rgb, 6e4); // Infinity would spread through blending and blurs.
#else
  finalColor.rgb = toSrgb(finalColor.rgb);
#endif
#ifdef BLENDED
  finalColor.a = s.color.a;
#endif
#endif
}
