// Leaves colours alone up to a knee, then eases the brightest channel towards 1 and fades what is lost to white.
vec3 neutralTones(vec3 light) {
  const float knee = 0.75;
  float peak = max(max(light.r, light.g), max(light.b, knee));
  float excess = peak - knee;
  float eased = knee + excess * (1.0 - knee) / (excess + 1.0 - knee);
  float lost = peak - eased;
  return mix(light * (eased / peak), vec3(eased), lost / (lost + 6.0));
}

// An S curve on each channel, which keeps middle grey: darker shadows, and highlights that pale.
vec3 filmicTones(vec3 light) {
  vec3 steep = light * sqrt(light);
  return steep / (steep + 0.348);
}

// A pixel of the scene, whose alpha says how much of it is lit, in the display's range. The exposure is parameters.x.
vec3 toneMapped(vec4 pixel) {
  pixel = clamp(pixel, vec4(0.0), vec4(vec3(6e4), 1.0));
  vec3 light = pixel.rgb * parameters.x;
#if TONE_MAP == 0
  light = neutralTones(light);
#elif TONE_MAP == 1
  light = filmicTones(light);
#endif
  return min(mix(pixel.rgb, light, pixel.a), 1.0);
}
