#include "support/files.h"

#include "support/check.h"

#include <ftw.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

static char folder[PATH_MAX];

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void remove_folder(void) {
    (void)nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

FILE *create_file(const char *path) {
    if (!*folder) {
        const char *parent = getenv("TMPDIR");
        (void)snprintf(folder, sizeof folder, "%s/throng-test-XXXXXX", parent ? parent : P_tmpdir);
        CHECK(mkdtemp(folder) && chdir(folder) == 0 && atexit(remove_folder) == 0, "cannot make %s",
              folder);
    }
    for (const char *slash = path; (slash = strchr(slash, '/')); slash++) {
        char parent[PATH_MAX];
        (void)snprintf(parent, sizeof parent, "%.*s", (int)(slash - path), path);
        (void)mkdir(parent, 0700);
    }
    FILE *file = fopen(path, "wb");
    CHECK(file, "cannot write %s", path);
    return file;
}

void write_bytes(const char *path, const void *bytes, size_t size) {
    FILE *file = create_file(path);
    CHECK(fwrite(bytes, 1, size, file) == size && fclose(file) == 0, "cannot write %s", path);
}

void write_file(const char *path, const char *text) {
    write_bytes(path, text, strlen(text));
}
