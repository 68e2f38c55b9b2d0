// A maze painted in a PNG.
#include "fuzz/trial.h"

#include <endian.h>
#include <string.h>
#include <zlib.h>

#define ON_MAP "[scenario]\nagents = 5\nmap = input.png\n[ghosts]\n"

enum {
    SIGNATURE = 8,
    WORD = 4,
    CHUNK_FRAME = 3 * WORD, // length, type and CRC
    STORED_HEAD = 7,        // zlib's header, and that of one block that is not compressed
};

static void put_word(uint8_t *at, uLong value) {
    const uint32_t word = htobe32((uint32_t)value);
    memcpy(at, &word, WORD);
}

// The seeds' pixels are not compressed, so that a changed byte is a changed pixel.
static void mend_checksums(uint8_t *data, size_t size) {
    for (size_t at = SIGNATURE; at + CHUNK_FRAME <= size;) {
        uint32_t length = 0;
        memcpy(&length, data + at, WORD);
        length = be32toh(length);
        if (length > size - at - CHUNK_FRAME) {
            return;
        }
        uint8_t *type = data + at + WORD, *body = type + WORD;
        if (memcmp(type, "IDAT", WORD) == 0 && length >= STORED_HEAD + WORD) {
            put_word(body + length - WORD,
                     adler32(1, body + STORED_HEAD, length - STORED_HEAD - WORD));
        }
        put_word(body + length, crc32(0, type, WORD + length));
        at += CHUNK_FRAME + (size_t)length;
    }
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
    // Mostly in place, since a shifted byte breaks every chunk after it.
    if (seed % 4 != 0 && size > SIGNATURE) {
        (void)LLVMFuzzerMutate(data + SIGNATURE + seed / 64 % (size - SIGNATURE), 1, 1);
    } else {
        size = LLVMFuzzerMutate(data, size, most);
    }
    if (seed % 64 != 0) {
        mend_checksums(data, size);
    }
    return size;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    (void)trial_file("input.png", data, size);
    if (trial_run(trial_scenario(ON_MAP "tile_pixels = 1\npathing = shortest\n"))) {
        (void)trial_run(trial_scenario(ON_MAP "tile_pixels = 2\n"));
    }
    return 0;
}
