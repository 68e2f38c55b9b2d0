#include "plugin.h"

int main(int argc, char **argv) {
    return argc == 2 ? print_checksum(argv[1]) : 2;
}
