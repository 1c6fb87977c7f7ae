package io.github.sessiontimer.internal.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.sessiontimer.BusinessHoursResolver;
import io.github.sessiontimer.SessionTimerAdmin;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.TimerQuery;
import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.autoconfigure.Runners;
import io.github.sessiontimer.testing.JavaProcess;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** Input that is far past a limit is refused without being copied, in a JVM with a heap of 128 MB. */
class SmallHeapTest {

    @Test
    void hugeInputIsRefusedWithAShortMessage() {
        try (JavaProcess host =
                JavaProcess.of(Host.class).jvmOptions("-Xmx128m").start()) {
            assertThat(host.awaitExit())
                    .as(() -> String.join("\n", host.lines()))
                    .isZero();
        }
    }

    public static final class Host {

        private Host() {}

        public static void main(String[] arguments) {
            BusinessHoursResolver hanging = name -> {
                while (true) {
                    LockSupport.park();
                }
            };
            Runners.inMemory()
                    .withPropertyValues("session-timer.command-timeout=1h")
                    .withBean(BusinessHoursResolver.class, () -> hanging)
                    .run(context -> {
                        SessionTimerService timers = context.getBean(SessionTimerService.class);
                        hugePayloads(timers);
                        hugeNames(timers, context.getBean(SessionTimerAdmin.class));
                        floodBehindTheResolver(timers, StartOptions.defaults().hours("a"), 100_000);
                        floodBehindTheResolver(
                                timers, StartOptions.defaults().hours("b").payload(new byte[200_000]), 2000);
                        assertThat(timers.async()
                                        .start("plain")
                                        .toCompletableFuture()
                                        .join())
                                .isEqualTo(StartResult.STARTED);
                    });
        }

        private static void hugePayloads(SessionTimerService timers) {
            StartOptions options = StartOptions.defaults();
            for (Object payload : List.of(
                    Collections.nCopies(200_000, "x".repeat(1000)), Map.of("escaped", "\u0001".repeat(34_000_000)))) {
                refused("256 KiB", () -> timers.start("a", options.payload(payload)));
                refused("256 KiB", () -> timers.reschedule("a", options.payload(payload)));
            }
        }

        private static void hugeNames(SessionTimerService timers, SessionTimerAdmin admin) {
            String huge = "会".repeat(20_000_000);
            StartOptions options = StartOptions.defaults();
            refused("Unknown stage", () -> timers.start("a", options.stage(huge, Duration.ZERO)));
            refused("Unknown stage", () -> timers.reschedule("a", options.skipStage(huge)));
            refused("Unknown timer", () -> timers.timer(huge));
            refused("Unknown timer", () -> timers.change("a").stop(huge));
            refused("Unknown timer", () -> admin.list(TimerQuery.of(huge)));
            refused("Unknown timer", () -> admin.deadLetters(huge, 0));
            refused("session id", () -> timers.start(huge));
            refused("session id", () -> admin.history(huge));
            refused("session id", () -> admin.replay("default", huge));
            refused("group", () -> timers.start("a", options.group(huge)));
            refused("group", () -> admin.stopGroup(huge));
            refused("business hours", () -> timers.start("a", options.hours(huge)));
            refused("256 KiB", () -> timers.start("a", options.payload(huge)));
            refused("256 KiB", () -> timers.start("a", options.payload(Map.of(huge, 1))));
            refused("cursor", () -> admin.list(TimerQuery.of("default").after(huge)));
        }

        private static void floodBehindTheResolver(SessionTimerService timers, StartOptions options, int calls) {
            for (int i = 0; i < calls; i++) {
                var unused = timers.async().start(options.getHours().orElseThrow() + i, options);
            }
            assertThatThrownBy(() -> timers.async()
                            .start("last", options)
                            .toCompletableFuture()
                            .getNow(null))
                    .hasCauseInstanceOf(TimerStoreUnavailableException.class)
                    .hasMessageContaining("Too many calls are waiting for the BusinessHoursResolver");
        }

        private static void refused(String words, ThrowingCallable call) {
            Throwable refusal = catchThrowable(call);
            assertThat(refusal).isInstanceOf(IllegalArgumentException.class);
            assertThat(refusal.getMessage()).hasSizeLessThan(1000).contains(words);
        }
    }
}
