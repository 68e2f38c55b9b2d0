// An error or a note is one line, whatever text of the user's it quotes.
#include "support/check.h"
#include "support/files.h"
#include "support/worlds.h"

TEST(a_quoted_line_break_is_shown_as_a_mark) {
    write_file("agents.csv", "x,y\n1,\"2\n3\"\n");
    check_refusal((Launch){"plaza", "crowd.walls_file=no\nsuch.csv"}, "no?such.csv", "cannot open");
    write_file("scene.ini", "[crowd]\nagents_file = agents.csv\n");
    check_refusal((Launch){"scene.ini"}, "agents.csv:2", "'2?3'");
    write_file("town.osm", "<osm><node id='1&#10;&#13;2'/></osm>");
    check_refusal((Launch){"traffic", "scenario.map=town.osm"}, "town.osm:1", "'1??2'");
}

TEST(so_is_one_in_a_note) {
    write_file("a\nb/scene.ini", "[crowd]\nagents_file = agents.csv\n");
    write_file("a\nb/agents.csv", "x,y,na\x1bme\n1,2,3\n");
    char notes[2048] = "";
    throng_world_destroy(launch((Launch){"a\nb/scene.ini", .notes = notes}));
    CHECK_HAS(notes, "a?b/agents.csv:1: skipping extra columns: 'na?me'");
}

RUN_TESTS(CASE(a_quoted_line_break_is_shown_as_a_mark), CASE(so_is_one_in_a_note))
