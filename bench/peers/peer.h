// Another engine, behind the few calls that a comparison needs.
#ifndef THRONG_PEERS_PEER_H
#define THRONG_PEERS_PEER_H

#include "throng/crowd.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct PeerCrowd {
    const ThrongCrowdDef *def;
    float dt;
    ThrongWalker
        *walkers; // about the origin; each step's preferred velocity is in pref_vx, pref_vy
    size_t count;
} PeerCrowd;

typedef struct Peer {
    const char *name;
    const char *usual_agents;
    size_t most_agents;
    void *(*create)(const PeerCrowd *crowd); // NULL on failure
    void (*prefer)(void *engine, const PeerCrowd *crowd);
    void (*step)(void *engine, const PeerCrowd *crowd); // the only call that is timed
    void (*read)(void *engine, PeerCrowd *crowd);       // positions and velocities
    void (*destroy)(void *engine);
} Peer;

extern const Peer detour_peer, rvo2_peer;

#ifdef __cplusplus
}
#endif

#endif
