#include "measure/statistics.h"
#include "support/check.h"

TEST(the_median_and_spread_need_samples_and_keep_their_order) {
    Samples samples = {0};
    assert_true(isnan(samples_median(&samples)));
    samples_add(&samples, 12);
    CHECK_NEAR(samples_median(&samples), 12, 0);
    assert_true(isnan(samples_spread(&samples)));
    samples_add(&samples, 8);
    CHECK_NEAR(samples_median(&samples), 10, 0);
    CHECK_NEAR(samples_spread(&samples), 0.2, 1e-12);
    samples_add(&samples, 1000);
    CHECK_NEAR(samples_median(&samples), 12, 0);
    assert_true(samples.values[0] == 12 && samples.values[1] == 8);
    samples_release(&samples);
}

RUN_TESTS(CASE(the_median_and_spread_need_samples_and_keep_their_order))
