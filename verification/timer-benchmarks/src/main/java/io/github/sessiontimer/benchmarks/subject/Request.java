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
    @JsonSubTypes.Type(Request.LoadWithOneDeadline.class),
    @JsonSubTypes.Type(Request.LoadWhileSuspended.class),
    @JsonSubTypes.Type(Request.ResumeDelivery.class),
    @JsonSubTypes.Type(Request.TimedCalls.class),
    @JsonSubTypes.Type(Request.Pace.class),
    @JsonSubTypes.Type(Request.StopAndStart.class),
    @JsonSubTypes.Type(Request.PipelinedStopAndStart.class),
    @JsonSubTypes.Type(Request.TimedControls.class),
    @JsonSubTypes.Type(Request.Contend.class),
    @JsonSubTypes.Type(Request.UseGroups.class),
    @JsonSubTypes.Type(Request.Hang.class),
    @JsonSubTypes.Type(Request.ReadBacklog.class),
    @JsonSubTypes.Type(Request.Ask.class)
})
public sealed interface Request {

    Object answer(Subject subject) throws Exception;

    /** Starts long timers as fast as it can. Answers with {@link CallCount}. */
    record Fill(long first, long count) implements Request {
        @Override
        public CallCount answer(Subject subject) throws Exception {
            return subject.bulkLoad().fill(first, count);
        }
    }

    /** Starts timers with one deadline as fast as it can, but none after {@code until}. Answers with {@link CallCount}. */
    record LoadWithOneDeadline(long first, long count, long deadline, long until) implements Request {
        @Override
        public CallCount answer(Subject subject) throws Exception {
            return subject.bulkLoad().withOneDeadline(first, count, WallClock.instant(deadline), until);
        }
    }

    /** Suspends delivery and starts timers with scattered deadlines. Answers with {@link CallCount}. */
    record LoadWhileSuspended(long first, long count, long spreadMillis) implements Request {
        @Override
        public CallCount answer(Subject subject) {
            return subject.bulkLoad().whileSuspended(first, count, spreadMillis);
        }
    }

    /** Answers at once, and ends the suspension at the given time. */
    record ResumeDelivery(long at) implements Request {
        @Override
        public Boolean answer(Subject subject) {
            subject.pacedLoad().resumeDeliveryAt(at);
            return true;
        }
    }

    /**
     * Answers at once, then starts timers with evenly spaced deadlines, each {@code lead} ahead of its own.
     *
     * @param startsMayFail whether a start that fails is only a timer that does not come, rather than an error
     */
    record Pace(long first, long count, long deadline, long spacing, long lead, boolean startsMayFail)
            implements Request {
        @Override
        public Boolean answer(Subject subject) {
            subject.pacedLoad().begin(this);
            return true;
        }
    }

    /** Stops pending timers at random and starts them again, from blocking threads. Answers with {@link CallCount}. */
    record StopAndStart(long pending, int threads, long millis) implements Request {
        @Override
        public CallCount answer(Subject subject) throws Exception {
            return subject.stopStartLoad().blocking(pending, threads, millis);
        }
    }

    /** The same through a {@link Pipeline}. */
    record PipelinedStopAndStart(long pending, long millis) implements Request {
        @Override
        public CallCount answer(Subject subject) {
            return subject.stopStartLoad().pipelined(pending, millis);
        }
    }

    /** Stops and starts at a fixed rate. Answers with the milliseconds that each call took. */
    record TimedCalls(long pending, int perSecond, long millis) implements Request {
        @Override
        public double[] answer(Subject subject) throws Exception {
            return subject.stopStartLoad().timed(pending, perSecond, millis);
        }
    }

    /** Pauses, resumes and reschedules one timer so many times. Answers with {@link OneSessionLoad.CallTimes}. */
    record TimedControls(int times) implements Request {
        @Override
        public OneSessionLoad.CallTimes answer(Subject subject) {
            return subject.oneSessionLoad().timed(times);
        }
    }

    /** Has all threads change one session. Answers with {@link OneSessionLoad.Contention}. */
    record Contend(int threads, long millis) implements Request {
        @Override
        public OneSessionLoad.Contention answer(Subject subject) throws Exception {
            return subject.oneSessionLoad().contended(threads, millis);
        }
    }

    /** See {@link Grouping#use}. */
    record UseGroups(Groups groups) implements Request {
        @Override
        public Boolean answer(Subject subject) {
            subject.grouping().use(groups);
            return true;
        }
    }

    /** See {@link Grouping#hang}. */
    record Hang(boolean hanging) implements Request {
        @Override
        public Boolean answer(Subject subject) {
            subject.grouping().hang(hanging);
            return true;
        }
    }

    /** See {@link Grouping#readBacklog}. */
    record ReadBacklog() implements Request {
        @Override
        public Integer answer(Subject subject) {
            return subject.grouping().readBacklog();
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
        /** How many deliveries the log holds. */
        DELIVERY_COUNT,
        /** The deliveries themselves, which empties the log. */
        DELIVERIES,
        /** The time that the JIT compilers have spent so far. */
        COMPILER_MILLIS,
        /** The heap in use after a full collection. */
        HEAP_BYTES
    }
}
