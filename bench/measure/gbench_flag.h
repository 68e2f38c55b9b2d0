// Reading one of the --benchmark_* flags.
#ifndef THRONG_MEASURE_GBENCH_FLAG_H
#define THRONG_MEASURE_GBENCH_FLAG_H

#include <string.h>

#define BENCHMARK_PREFIX "--benchmark_"

// The value of --benchmark_<name>=value, "" for the bare flag, or NULL for another of them.
static inline const char *gbench_flag_value(const char *flag, const char *name) {
    flag += strlen(BENCHMARK_PREFIX);
    size_t length = strlen(name);
    if (strncmp(flag, name, length) != 0 || (flag[length] && flag[length] != '=')) {
        return NULL;
    }
    return flag + length + (flag[length] == '=');
}

#endif
