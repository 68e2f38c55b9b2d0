// Stands in for malloc and its kin in the whole process, and so in every library, to refuse one.
#ifndef THRONG_TESTS_FAILING_MALLOC_H
#define THRONG_TESTS_FAILING_MALLOC_H

#include <stdbool.h>

// The test defines both. The first is asked before each allocation; the second is told of each
// block that is given or taken back.
bool allocation_fails(void);
void note_block(void *block, bool given);

#endif
