// As in CSS, the canvas blends sRGB values. Both factors are premultiplied by alpha.
in vec2 canvasUv;
in vec4 canvasColor;
#if PICTURES > 0
uniform sampler2D pictures[PICTURES];
#endif
#if PICTURES > 1
flat in float canvasPicture;
#endif
#ifdef REGIONS
flat in vec4 canvasUvBounds;
uniform int regionMask; // Bit i is set if the quads of pictures[i] are sampled as regions.
#define SAMPLE(index) ((regionMask >> index & 1) != 0 ? sampleRegion(pictures[index], canvasUv, uvSteps, canvasUvBounds) : texture(pictures[index], canvasUv))
#else
#define SAMPLE(index) texture(pictures[index], canvasUv)
#endif

out vec4 fragment;

// Samplers can be indexed only by constants. The branch is the same over a whole triangle, so derivatives hold.
#define TRY(index) if (canvasPicture == float(index)) fragment *= SAMPLE(index);

void main() {
#ifdef REGIONS
  mat2 uvSteps = mat2(dFdx(canvasUv), dFdy(canvasUv));
#endif
  fragment = canvasColor;
#if PICTURES == 1
  fragment *= SAMPLE(0);
#elif PICTURES > 1
  TRY(0) TRY(1)
#endif
#if PICTURES > 2
  TRY(2) TRY(3)
#endif
#if PICTURES > 4
  TRY(4) TRY(5) TRY(6) TRY(7)
#endif
#if PICTURES > 8
  TRY(8) TRY(9) TRY(10) TRY(11) TRY(12) TRY(13) TRY(14) TRY(15)
#endif
}
