// nvcc:
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

#include "check.cuh"

int main() {
  const unsigned char written[] = {1, 2, 3, 4};
  int width, height, channels;
  HOLDS(stbi_write_png("image.png", 2, 2, 1, written, 2));
  const unsigned char *read = stbi_load("image.png", &width, &height, &channels, 0);
  HOLDS(read && width == 2 && read[3] == 4);
  return verdict();
}
