list(APPEND sources city/meetings.c city/paint.c city/towns.c city/yielding.c city/zones.c
    world/city_create.c world/city_model.c world/city_people.c)
