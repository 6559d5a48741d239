// Sampling of a surface's color map, and its alpha tests. The prefix keeps these names apart from an app's.
#ifdef COLOR_MAP
vec4 okToStraightAlpha(vec4 texel) {
#ifdef PREMULTIPLIED_MAP
  texel.rgb = min(texel.rgb / max(texel.a, 1e-6), 1.0);
#endif
  return texel;
}

// Snaps uv to one jittered point in each cell of a grid in texture space whose cells are about one pixel wide. The
// points do not move with the camera. A magnified axis is unchanged.
vec2 okStratifyUv(vec2 uv) {
  vec2 size = vec2(textureSize(colorMap, 0));
  vec2 footprint = max(abs(dFdx(uv)), abs(dFdy(uv))) * size;
  vec2 cellTexels = exp2(floor(log2(max(footprint, 1.0)) + 0.5));
  vec2 cell = floor(uv * size / cellTexels);
  // A low-discrepancy sequence: the multipliers are irrational fractions of 2^32.
  uvec2 index = uvec2(ivec2(cell));
  uvec2 jitter = index.x * uvec2(3242174889u, 1779033703u) + index.y * uvec2(2447445414u, 2654435769u);
  vec2 stratified = (cell + vec2(jitter >> 8u) / 16777216.0) * cellTexels / size;
  return mix(uv, stratified, greaterThan(cellTexels, vec2(1.5)));
}

vec4 okSampleColorMap(vec2 uv) {
  vec4 color = okToStraightAlpha(texture(colorMap, uv));
#if defined(MASKED) || (defined(ALPHA_SPLIT) && defined(DEPTH_ONLY))
  // Mipmaps average alpha, so testing them erodes thin features. Testing a stratified sample of the base level
  // preserves coverage at any distance and for any cutoff.
  vec2 sampleUv = okStratifyUv(uv);
#ifdef MASKED
  float neighborhoodAlpha = texture(colorMap, uv, 2.0).a;
  // The outline of a large shape is left filtered, which is smoother. There alpha is steep, and about 0.5 on average.
  bool isOutline = fwidth(color.a) > 0.3 && abs(neighborhoodAlpha - 0.5) < 0.18;
#else
  bool isOutline = false;
#endif
  if (color.a > 0.0 && color.a < 1.0 && !isOutline) {
    vec4 texel = okToStraightAlpha(textureLod(colorMap, sampleUv, 0.0));
    color = vec4(color.a < 0.25 ? texel.rgb : color.rgb, texel.a); // A low alpha leaves few bits of color.
  }
#elif defined(ALPHA_SPLIT)
  // An opaque texel stays opaque when a mipmap mixes in a few transparent ones.
  if (color.a > 0.9 && color.a < 1.0 && textureLod(colorMap, uv, 0.0).a > 0.999) {
    color.a = 1.0;
  }
#endif
  return color;
}
#endif

void okDiscardExcludedFragment(float alpha) {
#ifdef MASKED
  if (alpha < materialEmissive.a) {
    discard;
  }
#endif
  // Both thresholds lie between 254/255 and 1. They overlap so that rounding cannot exclude a fragment from both draws.
#if defined(ALPHA_SPLIT) && defined(BLENDED)
  if (alpha > 0.999) {
    discard;
  }
#elif defined(ALPHA_SPLIT)
  if (alpha < 0.998) {
    discard;
  }
#endif
#ifdef CLIPPED
  if (any(lessThan(min(okClipDistances0, okClipDistances1), vec3(0.0)))) {
    discard;
  }
#endif
}
