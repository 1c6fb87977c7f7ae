package io.github.sessiontimer.reactive;

import static io.github.sessiontimer.StartOptions.defaults;
import static java.time.Duration.ofHours;

import io.github.sessiontimer.AsyncSessionTimer;
import io.github.sessiontimer.OnSessionTimeout;
import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartOptions;
import io.micrometer.observation.Observation;
import io.micrometer.observation.contextpropagation.ObservationThreadLocalAccessor;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedTransferQueue;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.core.ParameterizedTypeReference;
import org.springframework.core.env.Environment;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Mono;

/** A WebFlux service that makes each of the calls that never block, from its event loop. */
@EnableAutoConfiguration
@RestController
class ReactiveDesk {

    record Item(String name, LocalDate orderedOn) {}

    /** What the listener found at the end of its work. */
    record Handled(List<Item> items, String thread, boolean current, String observation) {}

    static final List<Item> ITEMS = List.of(new Item("tea", LocalDate.of(2027, 1, 2)));

    final BlockingQueue<Handled> handled = new LinkedTransferQueue<>();

    @Autowired
    SessionTimerService timers;

    @Autowired
    Environment environment;

    @GetMapping("/{call}/{id}")
    Mono<String> call(@PathVariable String call, @PathVariable String id) {
        if (!Thread.currentThread().getName().startsWith(EventLoopWatch.THREAD_PREFIX)) {
            return Mono.just("This is not a watched thread: " + Thread.currentThread());
        }
        return Mono.fromCompletionStage(make(call, id))
                .map(String::valueOf)
                .onErrorResume(failure -> Mono.just(failure.getClass().getSimpleName()));
    }

    private CompletionStage<?> make(String call, String id) {
        AsyncSessionTimer timer = timers.timer("idle").async();
        StartOptions own = defaults().payload(ITEMS);
        return switch (call) {
            case "start" -> timer.start(id);
            case "start-timeout" -> timer.start(id, ofHours(1));
            case "start-options" -> timer.start(id, own.stage("close", ofHours(2)));
            case "start-due" -> timer.start(id, own.timeout(Duration.ZERO));
            case "stop" -> timer.stop(id);
            case "stop-numbered" -> timer.stop(id, 7);
            case "start-hours" -> timer.start(id, own.hours("acme").stage("close", ofHours(2)));
            case "start-unknown-hours" -> timer.start(id, own.hours("nobody"));
            case "pause" -> timer.pause(id);
            case "resume" -> timer.resume(id);
            case "reschedule" -> timer.reschedule(id, ofHours(2));
            case "reschedule-options" -> timer.reschedule(id, own.stage("close", ofHours(3)));
            case "fire-now" -> timer.fireNow(id);
            case "change" ->
                timers.change(id)
                        .stopAll()
                        .start("idle", own.hours("acme").stage("close", ofHours(2)))
                        .pause("idle")
                        .reschedule("idle", defaults().timeout(ofHours(5)))
                        .resume("idle")
                        .applyAsync()
                        .thenApply(result -> result.starts().get("idle"));
            case "status" ->
                timer.status(id).thenApply(status -> status.orElseThrow().state());
            case "blocking-start" -> CompletableFuture.completedFuture(timers.start(id));
            case "nothing" -> CompletableFuture.completedFuture("nothing");
            default -> throw new IllegalArgumentException(call);
        };
    }

    /** Goes on, after a call over HTTP, on an event loop. */
    @OnSessionTimeout(value = "idle", stage = "close")
    Mono<Void> close(SessionTimeoutEvent event) {
        return WebClient.create("http://127.0.0.1:" + environment.getProperty("local.server.port"))
                .get()
                .uri("/nothing/a")
                .retrieve()
                .bodyToMono(String.class)
                .flatMap(answer -> Mono.deferContextual(context -> {
                    List<Item> items = event.payload(new ParameterizedTypeReference<List<Item>>() {});
                    String thread = Thread.currentThread().getName();
                    Observation observation =
                            context.getOrDefault(ObservationThreadLocalAccessor.KEY, Observation.NOOP);
                    return Mono.fromCompletionStage(event.isCurrentAsync())
                            .map(current -> new Handled(
                                    items,
                                    thread,
                                    current,
                                    observation.getContext().getName()));
                }))
                .doOnNext(handled::add)
                .then();
    }

    @OnSessionTimeout(value = "idle", stage = "warn")
    CompletionStage<?> warn(SessionTimeoutEvent event) {
        return event.isCurrentAsync();
    }
}
