package io.github.sessiontimer.recipes;

import io.github.sessiontimer.BusinessHours;
import java.time.Duration;

interface Tenants {
    record Rules(boolean warns, Duration warnAfter, Duration closeAfter) {}

    Rules rulesOf(String tenantId);

    /** Returns null if the id is no tenant's. */
    BusinessHours hoursOf(String tenantId);
}
