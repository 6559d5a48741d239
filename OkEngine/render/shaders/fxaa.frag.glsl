// Blurs the finished image along its edges, after Timothy Lottes's FXAA.
float brightnessAt(ivec2 offset) {
  ivec2 place = clamp(ivec2(gl_FragCoord.xy) + offset, ivec2(0), textureSize(source0, 0) - 1);
  return dot(texelFetch(source0, place, 0).rgb, vec3(0.3, 0.59, 0.11));
}

vec3 meanAlong(vec2 way) {
  return (textureLod(source0, screenUv + way, 0.0).rgb + textureLod(source0, screenUv - way, 0.0).rgb) * 0.5;
}

void main() {
  vec3 own = texelFetch(source0, ivec2(gl_FragCoord.xy), 0).rgb;
  vec4 corners = vec4(brightnessAt(ivec2(-1, -1)), brightnessAt(ivec2(1, -1)), brightnessAt(ivec2(-1, 1)),
                      brightnessAt(ivec2(1, 1)));
  float middle = dot(own, vec3(0.3, 0.59, 0.11));
  float darkest = min(min(min(corners.x, corners.y), min(corners.z, corners.w)), middle);
  float brightest = max(max(max(corners.x, corners.y), max(corners.z, corners.w)), middle);

  // Across the slope, and long enough to step one pixel sideways, where that is near.
  vec2 edge = vec2(dot(corners, vec4(1.0, 1.0, -1.0, -1.0)), dot(corners, vec4(-1.0, 1.0, -1.0, 1.0)));
  float lesser = min(abs(edge.x), abs(edge.y)) + (brightest + 0.1) * 0.04;
  vec2 way = clamp(edge / lesser, -6.0, 6.0) / vec2(textureSize(source0, 0));
  vec3 narrow = meanAlong(way / 6.0);
  vec3 wide = (narrow + meanAlong(way / 2.0)) * 0.5;
  float reached = dot(wide, vec3(0.3, 0.59, 0.11));
  vec3 smoothed = reached < darkest || reached > brightest ? narrow : wide;
  fragment = vec4(brightest - darkest < max(0.04, brightest * 0.1) ? own : smoothed, 1.0);
}
