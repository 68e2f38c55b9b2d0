#include "machine/arm_cores.h"
#include "support/check.h"
#include "support/files.h"

static void check_name(const char *root, int cpu, const char *expected) {
    char name[64];
    arm_core_name(root, cpu, name, sizeof name);
    assert_string_equal(name, expected);
}

TEST(a_core_is_named_by_its_own_register_or_else_by_cpuinfo) {
    write_file("arm/proc/cpuinfo", "processor\t: 0\nCPU implementer\t: 0x41\nCPU part\t: 0xd05\n");
    write_file("arm/sys/devices/system/cpu/cpu4/regs/identification/midr_el1",
               "0x00000000414fd0b1\n");
    write_file("arm/sys/devices/system/cpu/cpu5/regs/identification/midr_el1",
               "0x00000000611f0231\n");
    check_name("arm", 0, "Arm Cortex-A55");
    check_name("arm", 4, "Arm Cortex-A76");
    check_name("arm", 5, "Arm implementer 0x61, part 0x023");
}

TEST(another_architecture_gets_no_name) {
    write_file("x86/proc/cpuinfo", "processor\t: 0\nmodel name\t: Some CPU\n");
    check_name("x86", 0, "");
}

RUN_TESTS(CASE(a_core_is_named_by_its_own_register_or_else_by_cpuinfo),
          CASE(another_architecture_gets_no_name))
