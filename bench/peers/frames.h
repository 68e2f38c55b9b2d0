// throng-peers frames: how long one step takes at a game's sizes.
#ifndef THRONG_PEERS_FRAMES_H
#define THRONG_PEERS_FRAMES_H

#include "cli/options.h"
#include "peers/peer.h"

// Returns the exit status.
int compare_frames(const Options *options, const CrowdPeer *const *peers, size_t peer_count);

#endif
