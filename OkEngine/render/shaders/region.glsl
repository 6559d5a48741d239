// Samples a rectangular region of a premultiplied texture without reading any texel outside it, at any minification.
// uvBounds is the region's minimum and maximum uv; uvSteps is dFdx(uv) and dFdy(uv).
vec4 sampleRegion(sampler2D sheet, vec2 uv, mat2 uvSteps, vec4 uvBounds) {
  const float uvRoundingTexels = 0.13; // The error of a 16-bit uv in the largest texture.
  ivec2 size = textureSize(sheet, 0);
  vec2 texels = vec2(size);
  vec2 low = floor(uvBounds.xy * texels + uvRoundingTexels);
  vec2 high = max(ceil(uvBounds.zw * texels - uvRoundingTexels), low + 1.0);
  float footprint = max(max(length(uvSteps[0] * texels), length(uvSteps[1] * texels)), 1.0);
  // Four taps each cover half the footprint. The region must span at least four texels of the level.
  int level = int(max(min(log2(footprint) - 0.5, log2(min(high.x - low.x, high.y - low.y)) - 1.999), 0.0));

  // The centers of the level's outermost texels that lie within the region. Where the size does not divide evenly,
  // the driver's mipmap filter may read up to one texel further.
  ivec2 levelSize = max(size >> level, 1);
  vec2 levelTexels = vec2(levelSize);
  vec2 margin = vec2(notEqual(levelSize << level, size)) - 0.01;
  vec2 uvMin = (ceil(low * levelTexels / texels + margin) + 0.5) / levelTexels;
  vec2 uvMax = (floor(high * levelTexels / texels - margin) - 0.5) / levelTexels;

  int tapCount = footprint > 1.0 ? 4 : 1;
  vec2 offset = vec2(0.25 * min(footprint - 1.0, 1.0));
  vec4 sum = vec4(0.0);
  for (int tap = 0; tap < tapCount; ++tap) {
    sum += textureLod(sheet, min(max(uv + uvSteps * offset, uvMin), uvMax), float(level));
    offset = vec2(-offset.y, offset.x);
  }
  return sum / float(tapCount);
}
