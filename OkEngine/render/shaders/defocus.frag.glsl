// Gathers the pixels whose circles of blur reach this one. It gives them times how much they replace the sharp picture,
// and then that share. parameters.x is the radius of the widest circle, in these pixels.
void main() {
  const int taps = 32;
  const mat2 goldenTurn = mat2(-0.7373689, 0.6754903, -0.6754903, -0.7373689);
  ivec2 last = textureSize(source0, 0) - 1;
  vec4 own = texelFetch(source0, ivec2(gl_FragCoord.xy), 0);
  vec4 sum = vec4(own.rgb, 1.0);
  float covered = 0.0;
  vec2 way = vec2(1.0, 0.0);
  for (int tap = 0; tap < taps; ++tap) {
    float away = (float(tap) + 1.0) / float(taps); // Closer together near the middle, for the small circles.
    way = goldenTurn * way;
    vec4 other = texelFetch(source0, clamp(ivec2(gl_FragCoord.xy + way * away * parameters.x), ivec2(0), last), 0);
    // What lies behind does not spill over what is sharper in front of it.
    float reach = other.a > own.a ? min(abs(other.a), abs(own.a)) : abs(other.a);
    float share = clamp((reach - away) * parameters.x + 1.0, 0.0, 1.0) * float(tap + 1);
    sum += vec4(other.rgb, 1.0) * share;
    covered += other.a < own.a - 0.1 ? share : 0.0;
  }
  float replaces = clamp(max(abs(own.a) * parameters.x * 1.5 - 0.4, covered * 8.0 / float(taps * taps)), 0.0, 1.0);
  fragment = vec4(sum.rgb / sum.a, 1.0) * replaces;
}
