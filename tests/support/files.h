// Files in a folder of the test's own, which is its working directory and goes when it exits.
#ifndef THRONG_TESTS_FILES_H
#define THRONG_TESTS_FILES_H

#include <stdio.h>

// Each makes the folders on the way.
FILE *create_file(const char *path);
void write_bytes(const char *path, const void *bytes, size_t size);
void write_file(const char *path, const char *text);

#endif
