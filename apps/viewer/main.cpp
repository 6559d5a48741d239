#include "Viewer.h"

int main(int argc, char **argv) {
  return runViewer({argv + 1, argv + argc});
}
