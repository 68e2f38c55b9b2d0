// Taking a peer through the same steps as a world: the same walkers, goals and quality figures.
#ifndef THRONG_PEERS_DRIVE_H
#define THRONG_PEERS_DRIVE_H

#include "peers/peer.h"
#include "throng/scenario.h"

typedef struct PeerRun {
    double seconds; // inside the peer's own step, and nothing else
    ThrongCrowdQuality quality;
} PeerRun;

// `start` is the scenario's world at step 0, on open ground.
PeerRun drive_peer(const Peer *peer, ThrongWorld *start, const ThrongScenarioInfo *scenario);

#endif
