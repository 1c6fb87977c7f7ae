package io.github.sessiontimer.benchmarks.systems;

import io.github.sessiontimer.benchmarks.subject.DeliveryLog;
import io.github.sessiontimer.benchmarks.subject.Subject;
import io.github.sessiontimer.benchmarks.subject.Timers;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicLong;

/** A chat desk on Rqueue. A message deletes one scheduled job and enqueues another, with its number and payload. */
public final class DeskRqueue implements Timers {

    private final AtomicLong messages = new AtomicLong();
    private final Rqueue rqueue;

    private DeskRqueue(DeliveryLog deliveryLog) {
        rqueue = new Rqueue(deliveryLog);
    }

    public static void main(String[] args) {
        Subject.serve(DeskRqueue::new);
    }

    @Override
    public boolean start(String sessionId) {
        return startAt(sessionId, Instant.now().plus(LONG_TIMEOUT));
    }

    @Override
    public boolean startAt(String sessionId, Instant deadline) {
        rqueue.stop(jobId(Desk.AGENT_REPLY, sessionId));
        return enqueue(Desk.CUSTOMER_IDLE, sessionId, deadline);
    }

    @Override
    public boolean stop(String sessionId) {
        return rqueue.stop(jobId(Desk.CUSTOMER_IDLE, sessionId))
                && enqueue(Desk.AGENT_REPLY, sessionId, Instant.now().plus(LONG_TIMEOUT));
    }

    private boolean enqueue(String timer, String sessionId, Instant deadline) {
        String data = messages.incrementAndGet() + ":" + Desk.PAYLOAD;
        return rqueue.enqueue(jobId(timer, sessionId), new Rqueue.Timeout(sessionId, data), deadline);
    }

    private static String jobId(String timer, String sessionId) {
        return timer + "-" + sessionId;
    }

    @Override
    public void close() {
        rqueue.close();
    }
}
