target_sources(throng_harness PRIVATE report/stored.c)
