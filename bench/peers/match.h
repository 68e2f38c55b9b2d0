// What every comparison with a peer needs: a pinned host, and a document of results.
#ifndef THRONG_PEERS_MATCH_H
#define THRONG_PEERS_MATCH_H

#include "cli/options.h"
#include "measure/host.h"
#include "report/json.h"

typedef struct Match {
    Host host;
    int threads;
    uint64_t rounds;
    Pinning pinning;
    const Output *json; // NULL unless it was asked for
    json_t *document, *results;
} Match;

// The caller closes the host.
void match_open(Match *match, const Options *options, uint64_t usual_rounds);

// Writes and frees the document. Returns whether tables are wanted, and has then begun them.
bool match_report(Match *match);

#endif
