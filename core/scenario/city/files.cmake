list(APPEND sources city/build.c city/dump.c city/kind.c)
list(APPEND builtins city)
