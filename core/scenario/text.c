#include "scenario/text.h"

#include "base/error.h"
#include "throng/scenario.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define MOST_BYTES ((size_t)4000 * 1000 * 1000)

enum {
    FIRST_READ = 1 << 16,
    ROOM_AT_END = 2, // for a last line end and the NUL
};

static bool starts_with(const unsigned char *bytes, size_t size, const char *prefix,
                        size_t length) {
    return size >= length && memcmp(bytes, prefix, length) == 0;
}

// Text has no two NULs in a row this early, even as UTF-16.
static bool looks_binary(const unsigned char *bytes, size_t size) {
    return starts_with(bytes, size, "PK\3\4", 4) || starts_with(bytes, size, "\x89PNG", 4) ||
           starts_with(bytes, size, "\x1f\x8b", 2) ||
           starts_with(bytes, size, "\xd0\xcf\x11\xe0", 4) ||
           memmem(bytes, size < 256 ? size : 256, "\0\0\0", 3) != NULL;
}

static bool read_bytes(FILE *file, const ThrongAllocator *allocator, Block *block, size_t *size,
                       ThrongError *error) {
    struct stat status;
    size_t expected = fstat(fileno(file), &status) == 0 ? (size_t)status.st_size : 0;
    // A little first, to refuse what is not text before reading it all.
    for (size_t room = FIRST_READ;;
         room = *size + (expected > *size ? expected - *size : 0) + FIRST_READ) {
        if (expected > MOST_BYTES || *size > MOST_BYTES) {
            return THR_REFUSE(error, "the file is over %zu MB, the most that is read",
                              MOST_BYTES / 1000000);
        }
        if (!thr_block_grow(block, allocator, room + ROOM_AT_END, "reading the file", error)) {
            return false;
        }
        *size += fread((char *)block->data + *size, 1, room - *size, file);
        if (ferror(file)) {
            return THR_REFUSE(error, "cannot read it: %s", strerror(errno));
        }
        if (looks_binary(block->data, *size)) {
            return THR_REFUSE(error, "this is not a text file; save or export it as UTF-8 text");
        }
        if (*size < room) {
            return true;
        }
    }
}

static char *put_utf8(char *out, uint32_t code) {
    static const uint8_t lead[4] = {0x00, 0xC0, 0xE0, 0xF0};
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *out++ = (char)(lead[more] | code >> (6 * more));
    while (more-- > 0) {
        *out++ = (char)(0x80 | (code >> (6 * more) & 0x3F));
    }
    return out;
}

// By hand, since iconv loads its converters at run time, which a static program cannot.
static bool decode_utf16(Block *block, size_t *size, bool big_endian, ThrongError *error) {
    if (*size % 2) {
        return THR_REFUSE(error, "its UTF-16 text is cut short; save the file again");
    }
    Block decoded = {0};
    if (!thr_block_allocate(&decoded, &block->allocator, *size / 2 * 3 + ROOM_AT_END,
                            "reading the file", error)) {
        return false;
    }
    const unsigned char *bytes = block->data;
    char *out = decoded.data;
    uint32_t first_half = 0;
    for (size_t i = 0; i < *size; i += 2) {
        uint32_t unit = (uint32_t)bytes[i + !big_endian] << 8 | bytes[i + big_endian];
        if (first_half) {
            out = put_utf8(out, 0x10000 + ((first_half & 0x3FF) << 10 | (unit & 0x3FF)));
            first_half = 0;
        } else if ((unit & 0xFC00) == 0xD800) {
            first_half = unit;
        } else {
            out = put_utf8(out, unit);
        }
    }
    *size = (size_t)(out - (char *)decoded.data);
    thr_block_release(block);
    *block = decoded;
    return true;
}

static bool decode(Block *block, size_t *size, ThrongError *error) {
    const unsigned char *bytes = block->data;
    if (*size < 2) {
        return true;
    }
    // Without a mark, the first character's zero byte gives UTF-16 away.
    bool big = starts_with(bytes, *size, "\xFE\xFF", 2) || bytes[0] == 0;
    bool little = starts_with(bytes, *size, "\xFF\xFE", 2) || bytes[1] == 0;
    return (!big && !little) || decode_utf16(block, size, big, error);
}

static bool settle_lines(Text *text, size_t size, ThrongError *error) {
    char *in = text->block.data, *end = in + size;
    while (starts_with((unsigned char *)in, (size_t)(end - in), "\xEF\xBB\xBF", 3)) {
        in += 3;
    }
    end -= end > in && end[-1] == '\x1A'; // DOS's end-of-file mark
    text->next = in;
    char *out = in;
    uint32_t line = 1;
    for (; in < end; in++) {
        char byte = *in;
        if (byte == '\0') {
            thr_set_error(error, THRONG_BAD_INPUT,
                          "a NUL byte is no text; save the file again as UTF-8");
            return THR_FAIL_AT(error, "%s:%u", text->path, line);
        }
        if (byte == '\r') {
            // Text mode on Windows can double the \r before a \n.
            in += end - in > 2 && in[1] == '\r' && in[2] == '\n';
            in += end - in > 1 && in[1] == '\n';
            byte = '\n';
        }
        line += byte == '\n';
        *out++ = byte;
    }
    if (out > text->next && out[-1] != '\n') {
        *out++ = '\n';
    }
    *out = '\0';
    text->end = out;
    return true;
}

bool thr_text_read(Text *text, const char *path, const ThrongAllocator *allocator,
                   ThrongError *error) {
    *text = (Text){.path = path};
    FILE *file = fopen(path, "rb");
    if (!file) {
        return THR_REFUSE(error, "%s: cannot open it: %s", path, strerror(errno));
    }
    size_t size = 0;
    bool read = read_bytes(file, allocator, &text->block, &size, error) &&
                decode(&text->block, &size, error);
    (void)fclose(file);
    if (read ? settle_lines(text, size, error) : THR_FAIL_AT(error, "%s", path)) {
        return true;
    }
    thr_block_release(&text->block);
    return false;
}

char *throng_read_text_file(const char *path, ThrongError *error) {
    Text text;
    return thr_text_read(&text, path, &(ThrongAllocator){0}, error)
               ? memmove(text.block.data, text.next, (size_t)(text.end - text.next) + 1)
               : NULL;
}

bool thr_text_copy(Text *text, const char *path, const char *contents, ThrongError *error) {
    *text = (Text){.path = path};
    size_t size = strlen(contents);
    if (!thr_block_allocate(&text->block, &(ThrongAllocator){0}, size + 1, "a scenario", error)) {
        return false;
    }
    text->next = memcpy(text->block.data, contents, size + 1);
    text->end = text->next + size;
    return true;
}

char *thr_text_next_line(Text *text) {
    char *line = text->next;
    char *end = memchr(line, '\n', (size_t)(text->end - line));
    if (!end) {
        return NULL;
    }
    *end = '\0';
    text->next = end + 1;
    text->line++;
    return line;
}

// The length of the space that starts here, or 0.
static size_t space_at(const char *at) {
    if (*at == ' ' || (*at >= '\t' && *at <= '\r')) {
        return 1;
    }
    return at[0] == '\xC2' && at[1] == '\xA0' ? 2 : 0;
}

char *thr_trim(char *string) {
    while (space_at(string)) {
        string += space_at(string);
    }
    char *end = string;
    for (char *at = string; *at;) {
        size_t space = space_at(at);
        at += space ? space : 1;
        end = space ? end : at;
    }
    *end = '\0';
    return string;
}
