package io.github.sessiontimer.reactive;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.OnSessionTimeout;
import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.autoconfigure.SessionTimerAutoConfiguration;
import io.github.sessiontimer.autoconfigure.SessionTimerObservationAutoConfiguration;
import io.github.sessiontimer.testing.Wait;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.slf4j.MDC;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

class LogContextTest {

    private final ExecutorService driver = Executors.newSingleThreadExecutor();
    private final Scheduler scheduler = Schedulers.newSingle("one");
    private final List<String> lines = new CopyOnWriteArrayList<>();

    class Listener {
        @OnSessionTimeout
        Mono<Void> on(SessionTimeoutEvent event) {
            CompletableFuture<String> answer = new CompletableFuture<>();
            return Mono.delay(Duration.ofMillis(5), scheduler)
                    .doOnNext(tick -> log(event, "delay"))
                    .then(Mono.fromRunnable(() -> log(event, "subscribeOn")).subscribeOn(scheduler))
                    .then(Mono.fromFuture(answer).doOnRequest(n -> driver.execute(() -> answer.complete("row"))))
                    .doOnNext(row -> log(event, "driver"))
                    .publishOn(scheduler)
                    .flatMap(row -> Mono.error(new IOException("down")))
                    .doOnError(failure -> log(event, "error"))
                    .onErrorComplete()
                    .then();
        }
    }

    private void log(SessionTimeoutEvent event, String step) {
        lines.add(step + " of " + event.sessionId() + ": " + MDC.get("timer") + " " + MDC.get("sessionId"));
    }

    @AfterEach
    void close() {
        driver.shutdownNow();
        scheduler.dispose();
    }

    @Test
    void theMdcFollowsEachListenerAcrossThreadsAndStaysOnNone() {
        new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(
                        SessionTimerAutoConfiguration.class, SessionTimerObservationAutoConfiguration.class))
                .withPropertyValues("session-timer.store=memory")
                .withBean(Listener.class, Listener::new)
                .run(context -> {
                    List<String> expected = new ArrayList<>();
                    for (int i = 0; i < 20; i++) {
                        context.getBean(SessionTimerService.class).start("chat" + i, Duration.ZERO);
                        for (String step : List.of("delay", "subscribeOn", "driver", "error")) {
                            expected.add(step + " of chat" + i + ": default chat" + i);
                        }
                    }

                    Wait.until("all have ended", () -> lines.size() == expected.size());
                    assertThat(lines).containsExactlyInAnyOrderElementsOf(expected);
                    assertThat(driver.submit(() -> MDC.get("sessionId")).get()).isNull();
                    assertThat(Mono.fromCallable(() -> MDC.get("sessionId"))
                                    .subscribeOn(scheduler)
                                    .block())
                            .isNull();
                });
    }
}
