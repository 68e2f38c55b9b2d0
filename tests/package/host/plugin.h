// A host's shared library that holds the engine. Its files compile as C and as C++.
#ifndef THRONG_TESTS_PLUGIN_H
#define THRONG_TESTS_PLUGIN_H

// Runs a scenario as `throng run NAME --agents 10k` does. Returns the exit status.
int print_checksum(const char *name);

#endif
