// A maze painted in a PNG: the pixel in the middle of each tile says what the tile is.
#include "scenario/ghosts/build.h"

#include <errno.h>
#include <png.h>
#include <string.h>

enum {
    MOST_PIXELS = 8192 * 8192,
    CHANNELS = 4,
    HALF_BRIGHT = 128,
    PIECE = 1 << 14,
    SIGNATURE = 8,
    CHUNK_FRAME = 12, // its length, type and CRC
};

// Each channel counts as on or off, so that shades and a lossy history do not matter.
static uint8_t tile_of_colour(const uint8_t rgba[CHANNELS]) {
    static const uint8_t by_blue_green_red[8] = {
        THRONG_TILE_WALL, THRONG_TILE_CORNER, THRONG_TILE_NEST, THRONG_TILE_POWER,
        THRONG_TILE_WALL, THRONG_TILE_OPEN,   THRONG_TILE_OPEN, THRONG_TILE_OPEN};
    unsigned colour = 0;
    for (int channel = 0; channel < 3; channel++) {
        colour |= (unsigned)(rgba[channel] >= HALF_BRIGHT) << channel;
    }
    return rgba[3] >= HALF_BRIGHT ? by_blue_green_red[colour] : THRONG_TILE_WALL;
}

static bool refuse_damage(const png_image *image, ThrongError *error) {
    // libpng has many words for this, and no code.
    if (errno == ENOMEM) {
        return THR_LACK_MEMORY(error, "the image");
    }
    return THR_REFUSE(error, "it is not a PNG, or is damaged or cut short (%s); save it again",
                      image->message);
}

static bool check_size(const png_image *image, uint32_t tile_pixels, ThrongError *error) {
    if ((uint64_t)image->width * image->height > MOST_PIXELS) {
        return THR_REFUSE(error,
                          "the image has %u by %u pixels, and at most %d million are read; scale "
                          "it down and lower tile_pixels",
                          image->width, image->height, MOST_PIXELS / 1000000);
    }
    return (image->width % tile_pixels == 0 && image->height % tile_pixels == 0) ||
           THR_REFUSE(error,
                      "the image has %u by %u pixels, which is no multiple of the tile size %u; "
                      "crop it, or set [ghosts] tile_pixels",
                      image->width, image->height, tile_pixels);
}

static bool read_tiles(OwnedMap *map, png_image *image, Block *pixels, uint32_t tile_pixels,
                       const ThrongAllocator *allocator, ThrongError *error) {
    const size_t pitch = (size_t)image->width * CHANNELS;
    if (!check_size(image, tile_pixels, error) ||
        !thr_block_allocate(pixels, allocator, pitch * image->height, "the image", error)) {
        return false;
    }
    image->format = PNG_FORMAT_RGBA;
    // Else libpng takes 16 bits for linear light, and the same picture reads brighter.
    image->flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    if (!png_image_finish_read(image, NULL, pixels->data, 0, NULL)) {
        return refuse_damage(image, error);
    }
    const uint32_t width = image->width / tile_pixels, height = image->height / tile_pixels;
    uint8_t *tiles = thr_map_allocate(map, width, height, allocator, error);
    for (size_t row = 0; tiles && row < height; row++) {
        const uint8_t *line =
            (uint8_t *)pixels->data + (row * tile_pixels + tile_pixels / 2) * pitch;
        for (size_t x = 0; x < width; x++) {
            tiles[(height - 1 - row) * width + x] =
                tile_of_colour(line + (x * tile_pixels + tile_pixels / 2) * CHANNELS);
        }
    }
    return tiles != NULL;
}

// Of a file that is no PNG, only the start.
static bool read_bytes(InputFile *file, Block *bytes, const ThrongAllocator *allocator,
                       ThrongError *error) {
    size_t size = 0;
    do {
        size = PIECE;
        if (!thr_block_grow(bytes, allocator, file->taken + PIECE, "the image", error) ||
            !thr_input_take(file, (char *)bytes->data + file->taken, &size, error)) {
            return false;
        }
    } while (size == PIECE && png_sig_cmp(bytes->data, 0, SIGNATURE) == 0);
    return true;
}

// libpng fills as much memory as a chunk claims to have, and unpacks all text, so a few bytes could
// cost gigabytes. This removes the text, and a chunk that runs past the end. Returns the new size.
static size_t drop_costly_chunks(uint8_t *bytes, size_t size) {
    size_t kept = size < SIGNATURE ? size : SIGNATURE;
    for (size_t at = kept; size - at >= CHUNK_FRAME;) {
        const size_t length = CHUNK_FRAME + (size_t)png_get_uint_32(bytes + at);
        if (length > size - at) {
            break;
        }
        const uint8_t *type = bytes + at + 4;
        if (memcmp(type, "tEXt", 4) != 0 && memcmp(type, "zTXt", 4) != 0 &&
            memcmp(type, "iTXt", 4) != 0) {
            memmove(bytes + kept, bytes + at, length);
            kept += length;
        }
        at += length;
    }
    return kept;
}

bool thr_png_map_read(OwnedMap *map, const char *path, uint32_t tile_pixels,
                      const ThrongAllocator *allocator, ThrongError *error) {
    InputFile file;
    if (!thr_input_open(&file, path, INPUT_MOST_BYTES, error)) {
        return THR_FAIL_AT(error, "%s", path);
    }
    Block bytes = {0}, pixels = {0};
    bool read = read_bytes(&file, &bytes, allocator, error) &&
                (file.taken > 0 || THR_REFUSE(error, "it is not a PNG, but empty; save it again"));
    (void)fclose(file.stream);
    png_image image = {.version = PNG_IMAGE_VERSION};
    if (read) {
        const size_t size = drop_costly_chunks(bytes.data, file.taken);
        errno = 0;
        read = png_image_begin_read_from_memory(&image, bytes.data, size)
                   ? read_tiles(map, &image, &pixels, tile_pixels, allocator, error)
                   : refuse_damage(&image, error);
    }
    png_image_free(&image);
    thr_block_release(&pixels);
    thr_block_release(&bytes);
    return read || THR_FAIL_AT(error, "%s", path);
}
