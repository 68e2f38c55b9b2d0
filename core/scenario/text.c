#include "scenario/text.h"

#include "base/contract.h"

#include <string.h>

enum {
    FIRST_PIECE = 1 << 16,
    PIECE = 1 << 20,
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

// `open` is how long the line is that the last piece left unended.
static bool check_lines(const char *piece, size_t size, size_t *open, ThrongError *error) {
    size_t first = 0, last = size;
    while (first < size && piece[first] != '\n' && piece[first] != '\r') {
        first++;
    }
    while (last > first && piece[last - 1] != '\n' && piece[last - 1] != '\r') {
        last--;
    }
    if (*open + first > TEXT_MOST_LINE) {
        return THR_REFUSE(error, "a line is over %zu MB, the most that is read",
                          TEXT_MOST_LINE / INPUT_MEGABYTE);
    }
    *open = first == size ? *open + size : size - last;
    return true;
}

// Piece by piece, to refuse what is not text before reading it all.
static bool read_bytes(InputFile *file, const ThrongAllocator *allocator, Block *block,
                       ThrongError *error) {
    size_t open_line = 0;
    for (size_t wanted = FIRST_PIECE;; wanted = PIECE) {
        const size_t at = file->taken, known = at > 0 && file->size > at ? file->size : at;
        size_t size = wanted;
        if (!thr_block_grow(block, allocator, known + wanted + ROOM_AT_END, "reading the file",
                            error) ||
            !thr_input_take(file, (char *)block->data + at, &size, error)) {
            return false;
        }
        if (at == 0 && looks_binary(block->data, size)) {
            return THR_REFUSE(error, "this is not a text file; save or export it as UTF-8 text");
        }
        if (!check_lines((char *)block->data + at, size, &open_line, error)) {
            return false;
        }
        if (size < wanted) {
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
    const size_t length = (size_t)(end - in);
    in += memchr(in, '\r', length) || memchr(in, '\0', length) ? 0 : length;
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

bool thr_text_read(Text *text, const char *path, size_t most_bytes,
                   const ThrongAllocator *allocator, ThrongError *error) {
    *text = (Text){.path = path};
    InputFile file;
    if (!thr_input_open(&file, path, most_bytes, error)) {
        return THR_FAIL_AT(error, "%s", path);
    }
    bool read = read_bytes(&file, allocator, &text->block, error);
    size_t size = file.taken;
    (void)fclose(file.stream);
    read = read && decode(&text->block, &size, error);
    if (read ? settle_lines(text, size, error) : THR_FAIL_AT(error, "%s", path)) {
        return true;
    }
    thr_block_release(&text->block);
    return false;
}

char *throng_read_text_file(const char *path, ThrongError *error) {
    if (!THR_GIVEN(path, error)) {
        return NULL;
    }
    Text text;
    return thr_text_read(&text, path, TEXT_MOST_RESULTS, &(ThrongAllocator){0}, error)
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

bool thr_from_windows_1252(const char *bytes, char *utf8, size_t room) {
    // Where it differs from Latin-1.
    static const uint16_t from_0x80[32] = {
        0x20AC, 0x81,   0x201A, 0x192,  0x201E, 0x2026, 0x2020, 0x2021, 0x2C6,  0x2030, 0x160,
        0x2039, 0x152,  0x8D,   0x17D,  0x8F,   0x90,   0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
        0x2013, 0x2014, 0x2DC,  0x2122, 0x161,  0x203A, 0x153,  0x9D,   0x17E,  0x178};
    const char *end = utf8 + room;
    for (; *bytes && end - utf8 > 3; bytes++) {
        const unsigned char byte = (unsigned char)*bytes;
        utf8 = put_utf8(utf8, byte >= 0x80 && byte < 0xA0 ? from_0x80[byte - 0x80] : byte);
    }
    *utf8 = '\0';
    return !*bytes;
}

// The length of the space that starts here, or 0.
static size_t space_at(const char *at) {
    if (*at == ' ' || (*at >= '\t' && *at <= '\r')) {
        return 1;
    }
    if ((unsigned char)*at < 0xC2) {
        return 0;
    }
    // No-break, narrow no-break, zero-width and ideographic; and the mark that joining files
    // leaves.
    static const char *const spaces[] = {"\xC2\xA0", "\xE2\x80\xAF", "\xE2\x80\x8B", "\xE3\x80\x80",
                                         "\xEF\xBB\xBF"};
    for (size_t i = 0; i < THR_COUNT(spaces); i++) {
        if (strncmp(at, spaces[i], strlen(spaces[i])) == 0) {
            return strlen(spaces[i]);
        }
    }
    return 0;
}

char *thr_trim(char *string) {
    while (space_at(string)) {
        string += space_at(string);
    }
    char *end = string + strlen(string);
    if (end == string || (end[-1] > ' ' && end[-1] <= '~')) {
        return string;
    }
    end = string;
    for (char *at = string; *at;) {
        size_t space = space_at(at);
        at += space ? space : 1;
        end = space ? end : at;
    }
    *end = '\0';
    return string;
}
