package io.github.sessiontimer.internal.service;

import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.internal.config.Settings;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.store.ShardCalls;
import io.github.sessiontimer.internal.store.TimerStore;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The application's timers: those that this instance declares, and those that only an earlier or a later release of it
 * does. Entries of the second kind can be found, counted and stopped here, but not started or delivered.
 */
public record KnownTimers(Settings settings, TimerStore store) {

    /** Returns the undeclared timers on the session's shard that were in use when this instance last heard. */
    List<TimerDefinition> undeclaredOf(String sessionId) {
        return define(store.undeclaredTimers(store.shardOf(sessionId)).stream());
    }

    /** The same over all shards. */
    public List<TimerDefinition> undeclared() {
        return define(IntStream.range(0, store.shards())
                .mapToObj(store::undeclaredTimers)
                .flatMap(Set::stream));
    }

    /** Asks the store, and returns all timers that may have anything of this session. */
    public CompletableFuture<List<TimerDefinition>> readAllOf(String sessionId) {
        return store.readUndeclaredTimers(store.shardOf(sessionId))
                .thenApply(names -> withDeclared(define(names.stream())));
    }

    /** Asks the store, and returns the declared timers, followed by the undeclared ones that are in use. */
    public CompletableFuture<List<TimerDefinition>> readAll() {
        return CompletableFuture.allOf(ShardCalls.fewAtATime(store.shards(), store::readUndeclaredTimers)
                        .toArray(CompletableFuture<?>[]::new))
                .thenApply(read -> withDeclared(undeclared()));
    }

    /** Throws an {@link IllegalArgumentException} if no timer has this name. */
    public TimerDefinition timer(String name) {
        Predicate<TimerDefinition> matches = timer -> timer.name().equals(name);
        return settings.timers().stream()
                .filter(matches)
                .findFirst()
                .or(() -> undeclared().stream().filter(matches).findFirst())
                .orElseThrow(() -> settings.unknownTimer(name));
    }

    /** Throws an {@link IllegalArgumentException} if this instance declares no timer with this stored name. */
    public TimerDefinition declaredAs(String storedName) {
        return findDeclared(storedName).orElseThrow(() -> settings.unknownTimer(storedName));
    }

    /** Takes any other name for an undeclared timer, which may have been retired, or not been heard of yet. */
    public TimerDefinition storedAs(String storedName) {
        return findDeclared(storedName).orElseGet(() -> define(storedName));
    }

    public boolean isDeclared(TimerDefinition timer) {
        return findDeclared(timer.storedAs()).isPresent();
    }

    private Optional<TimerDefinition> findDeclared(String storedName) {
        return settings.timers().stream()
                .filter(timer -> timer.storedAs().equals(storedName))
                .findFirst();
    }

    private List<TimerDefinition> withDeclared(List<TimerDefinition> undeclared) {
        return Stream.concat(settings.timers().stream(), undeclared.stream()).toList();
    }

    private List<TimerDefinition> define(Stream<String> storedNames) {
        return storedNames.distinct().sorted().map(this::define).toList();
    }

    /** A declared timer can have this name and be stored under another. */
    private TimerDefinition define(String storedName) {
        boolean isTaken =
                settings.timers().stream().anyMatch(timer -> timer.name().equals(storedName));
        return settings.timer(SessionTimerService.DEFAULT_TIMER)
                .undeclared(isTaken ? storedName + " (undeclared)" : storedName, storedName);
    }
}
