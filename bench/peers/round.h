// One round of a comparison: a peer and a world take the same steps.
#ifndef THRONG_PEERS_ROUND_H
#define THRONG_PEERS_ROUND_H

#include "measure/statistics.h"
#include "peers/peer.h"
#include "throng/scenario.h"

typedef struct Round {
    double ours, theirs; // work per millisecond; NaN with no steps
    ThrongFigure their_quality[THRONG_MOST_FIGURES];
    size_t quality_count;
} Round;

// `world` is the scenario's at step 0, and is left after its steps. Work that the peer cannot do
// ends the program.

// The seconds of each step.
typedef struct StepTimes {
    Samples ours, theirs;
} StepTimes;

// The same walkers, goals and quality figures. The work is agents. With `times`, the two take each
// step in turn, so that both find the caches as a frame's other work would leave them; the peer's
// overlaps then go uncounted.
Round crowd_round(const CrowdPeer *peer, ThrongWorld *world, const ThrongScenarioInfo *scenario,
                  StepTimes *times);

// The cars' rays at vehicles and walls. The work is rays, and the quality how the hits agree.
Round ray_round(const RayPeer *peer, ThrongWorld *world, const ThrongScenarioInfo *scenario);

#endif
