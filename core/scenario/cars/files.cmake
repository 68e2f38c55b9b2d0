list(APPEND sources cars/kind.c)
