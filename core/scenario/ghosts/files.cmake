list(APPEND sources ghosts/kind.c)
