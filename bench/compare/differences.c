// What two sides' machines, builds and settings do not share.
#include "compare/comparison.h"

#include <stdlib.h>
#include <string.h>

static json_t *as_text(const json_t *value) {
    if (json_is_null(value)) {
        return json_string("none");
    }
    if (json_is_string(value)) {
        return json_copy((json_t *)value);
    }
    char *dumped = json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT | JSON_REAL_PRECISION(6));
    json_t *text = json_string(dumped ? dumped : "");
    free(dumped);
    return text;
}

static void add_if_different(json_t *list, const char *group, const char *key, const json_t *a,
                             const json_t *b) {
    // An older release recorded less, which is no difference.
    if (!json_object_get(a, key) || !json_object_get(b, key) || strstr(key, "_reason")) {
        return;
    }
    json_t *first = as_text(json_object_get(a, key)), *second = as_text(json_object_get(b, key));
    if (!json_equal(first, second)) {
        json_array_append_new(list, json_pack("{ss++ sO sO}", "key", group, *group ? "." : "", key,
                                              "a", first, "b", second));
    }
    json_decref(first);
    json_decref(second);
}

static void add_group(json_t *list, const Side sides[2], const char *group) {
    json_t *a = json_object_get(sides[0].document, group);
    for (void *at = json_object_iter(a); at; at = json_object_iter_next(a, at)) {
        add_if_different(list, group, json_object_iter_key(at), a,
                         json_object_get(sides[1].document, group));
    }
}

json_t *comparison_differences(const Comparison *comparison) {
    static const char *const groups[] = {"machine", "build", "settings"};
    static const char *const granted[] = {"isa", "threads", "copies", "pinning"};
    json_t *list = json_array();
    for (size_t i = 0; i < sizeof groups / sizeof *groups; i++) {
        add_group(list, comparison->sides, groups[i]);
    }
    const Pair *last = &comparison->pairs.items[comparison->pairs.count - 1];
    for (size_t i = 0; i < sizeof granted / sizeof *granted; i++) {
        add_if_different(list, "", granted[i], last->results[0], last->results[1]);
    }
    return list;
}
