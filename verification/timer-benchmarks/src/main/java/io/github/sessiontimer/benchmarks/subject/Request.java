package io.github.sessiontimer.benchmarks.subject;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;

/**
 * What the harness asks of a subject, as one line of JSON. Times are microseconds of {@link WallClock}. The subject
 * for BullMQ, in peers/bullmq, answers the same requests.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type")
@JsonSubTypes({
    @JsonSubTypes.Type(Request.Fill.class),
    @JsonSubTypes.Type(Request.Burst.class),
    @JsonSubTypes.Type(Request.Pace.class),
    @JsonSubTypes.Type(Request.Churn.class),
    @JsonSubTypes.Type(Request.PipelinedChurn.class),
    @JsonSubTypes.Type(Request.Ask.class)
})
public sealed interface Request {

    Object answer(Subject subject) throws Exception;

    /** Starts long timers as fast as it can. Answers with {@link Work}. */
    record Fill(long first, long count) implements Request {
        @Override
        public Work answer(Subject subject) throws Exception {
            return subject.loader().fill(first, count);
        }
    }

    /** Starts timers with one deadline as fast as it can, but none after {@code until}. Answers with {@link Work}. */
    record Burst(long first, long count, long deadline, long until) implements Request {
        @Override
        public Work answer(Subject subject) throws Exception {
            return subject.loader().burst(first, count, WallClock.instant(deadline), until);
        }
    }

    /** Answers at once, then starts timers with evenly spaced deadlines, each {@code lead} ahead of its own. */
    record Pace(long first, long count, long deadline, long spacing, long lead) implements Request {
        @Override
        public Boolean answer(Subject subject) {
            subject.pacer().begin(this);
            return true;
        }
    }

    /** Stops pending timers at random and starts them again, from blocking threads. Answers with {@link Work}. */
    record Churn(long pending, int threads, long millis) implements Request {
        @Override
        public Work answer(Subject subject) throws Exception {
            return subject.churner().blocking(pending, threads, millis);
        }
    }

    /** The same through a {@link Pipeline}. */
    record PipelinedChurn(long pending, long millis) implements Request {
        @Override
        public Work answer(Subject subject) {
            return subject.churner().pipelined(pending, millis);
        }
    }

    /** Reads something without putting any load on the system. */
    record Ask(Question question) implements Request {
        @Override
        public Object answer(Subject subject) {
            return subject.answer(question);
        }
    }

    /** What there is to read. */
    enum Question {
        /** How many deliveries the ledger holds. */
        DELIVERY_COUNT,
        /** The deliveries themselves, which empties the ledger. */
        DELIVERIES,
        /** The time that the JIT compilers have spent so far. */
        COMPILER_MILLIS,
        /** The heap in use after a full collection. */
        HEAP_BYTES
    }
}
