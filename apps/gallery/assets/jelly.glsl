// Stretches each item as a wave passes it, and paints stripes on it.
uniform float stripes = 3.0;

void vertex(inout OkVertex v) {
  float stretch = 1.5 + 0.9 * sin(length(v.origin.xz) * 0.9 - v.time * 3.0);
  v.custom.x = v.position.y;
  v.position.y = (v.position.y + 0.5) * stretch - 0.5;
  v.normal.y /= stretch;
}

void surface(inout OkSurface s) {
  float wave = sin(s.custom.x * stripes * 6.283);
  s.color.rgb = mix(s.color.rgb, vec3(0.9), smoothstep(-1.0, 1.0, (wave - 0.6) / fwidth(wave)));
}
