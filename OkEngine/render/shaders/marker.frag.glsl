in vec2 markerUv;
in vec4 markerColor;
in vec3 markerPosition;
flat in vec4 markerUvBounds;

uniform sampler2D picture; // Premultiplied.

out vec4 fragment;

void main() {
  fragment = markerColor;
#ifdef TEXTURED
#ifdef REGIONS
  vec4 texel = sampleRegion(picture, markerUv, mat2(dFdx(markerUv), dFdy(markerUv)), markerUvBounds);
#else
  vec4 texel = texture(picture, markerUv);
#endif
  fragment *= vec4(min(texel.rgb / max(texel.a, 1e-6), 1.0), texel.a);
#endif
#ifdef FOG
  vec4 fog = fogAt(markerPosition);
  fragment.rgb = mix(fragment.rgb, fog.rgb, fog.a);
#endif
#ifndef HDR
  fragment.rgb = toSrgb(fragment.rgb);
#endif
}
