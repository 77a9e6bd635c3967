// Prints a PNG file's "WIDTH HEIGHT", and then "RRGGBB PIXELS" for each colour in it.
// Link with -lpng.
#include <err.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>

static unsigned counts[1 << 24];

int main(int argc, char **argv)
{
    png_image image = {.version = PNG_IMAGE_VERSION};
    if (argc != 2 || !png_image_begin_read_from_file(&image, argv[1]))
        errx(1, "cannot open the picture: %s", image.message);
    image.format = PNG_FORMAT_RGB;
    png_byte *pixels = malloc(PNG_IMAGE_SIZE(image));
    if (!png_image_finish_read(&image, NULL, pixels, 0, NULL))
        errx(1, "%s", image.message);
    for (png_byte *pixel = pixels; pixel < pixels + PNG_IMAGE_SIZE(image); pixel += 3)
        counts[pixel[0] << 16 | pixel[1] << 8 | pixel[2]]++;
    printf("%u %u\n", image.width, image.height);
    for (unsigned color = 0; color < 1 << 24; color++)
        if (counts[color])
            printf("%06x %u\n", color, counts[color]);
    return 0;
}
