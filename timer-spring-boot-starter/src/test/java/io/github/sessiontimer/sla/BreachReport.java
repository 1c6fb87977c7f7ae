package io.github.sessiontimer.sla;

import io.github.sessiontimer.SessionTimerAdmin;
import io.github.sessiontimer.TimerPage;
import io.github.sessiontimer.TimerQuery;
import java.time.Instant;

class BreachReport {
    static TimerPage dueBefore(SessionTimerAdmin admin, String tenant, Instant time) {
        return admin.list(TimerQuery.of("reply").stage("breach").group(tenant).dueBefore(time));
    }
}
