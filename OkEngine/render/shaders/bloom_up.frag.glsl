// Doubles a level of the glow, to be blended into the next larger. Its share is parameters.x.
void main() {
  fragment = vec4(meanAround(0.5).rgb, parameters.x);
}
