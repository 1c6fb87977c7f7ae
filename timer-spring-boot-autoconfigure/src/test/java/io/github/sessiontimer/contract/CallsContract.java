package io.github.sessiontimer.contract;

import static io.github.sessiontimer.StartOptions.defaults;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.github.sessiontimer.SessionChange;
import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimer;
import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.TimerStatus.State;
import io.github.sessiontimer.internal.model.Command;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What each call does in each state, and calls that span timers. */
abstract class CallsContract extends Contract {

    private static final List<String> SESSIONS = List.of("start", "restart", "stop", "pause", "untouched");

    private final Map<String, Object> results = new ConcurrentHashMap<>();

    enum Situation {
        ABSENT,
        FIRED,
        DEAD,
        PENDING,
        RETRYING,
        PAUSED,
        IN_EARLIER_STAGE,
        IN_LAST_STAGE
    }

    @ParameterizedTest(name = "{0}, {1}")
    @CsvSource(textBlock = """
            default, ABSENT,           STARTED,         STARTED,   NOT_FOUND, false
            default, FIRED,            STARTED,         STARTED,   NOT_FOUND, false
            default, DEAD,             STARTED,         STARTED,   STOPPED,   false
            default, PENDING,          ALREADY_RUNNING, RESTARTED, STOPPED,   true
            default, RETRYING,         STARTED,         RESTARTED, STOPPED,   true
            default, PAUSED,           ALREADY_RUNNING, RESTARTED, STOPPED,   false
            default, IN_LAST_STAGE,    STARTED,         STARTED,   FIRING,    false
            idle,    ABSENT,           STARTED,         STARTED,   NOT_FOUND, false
            idle,    FIRED,            STARTED,         STARTED,   NOT_FOUND, false
            idle,    DEAD,             STARTED,         STARTED,   STOPPED,   false
            idle,    PENDING,          ALREADY_RUNNING, RESTARTED, STOPPED,   true
            idle,    RETRYING,         STARTED,         RESTARTED, STOPPED,   true
            idle,    PAUSED,           ALREADY_RUNNING, RESTARTED, STOPPED,   false
            idle,    IN_EARLIER_STAGE, ALREADY_RUNNING, RESTARTED, FIRING,    true
            idle,    IN_LAST_STAGE,    STARTED,         STARTED,   FIRING,    false
            """)
    void eachCallDoesWhatTheTableSays(
            String name, Situation situation, StartResult start, StartResult restart, StopResult stop, boolean pause) {
        instance(IDLE, "timers.idle.keep-fired=1h retry.max-attempts=2 retry.backoff=1m");
        SessionTimer timer = timers.timer(name);

        callIn(situation, timer);

        assertThat(results).isEqualTo(Map.of("start", start, "restart", restart, "stop", stop, "pause", pause));
        State state = situation == Situation.PAUSED ? State.PAUSED : State.PENDING;
        Duration timeout = ofMinutes(name.equals("idle") ? 3 : 5);
        String stage = name.equals("idle") ? "warn" : "timeout";
        Optional<TimerStatus> anew =
                Optional.of(new TimerStatus(state, stage, clock.instant().plus(timeout), timeout, 0));
        assertThat(timer.status("start")).isEqualTo(start == StartResult.STARTED ? anew : timer.status("untouched"));
        assertThat(timer.status("restart")).isEqualTo(anew);
        assertThat(timer.status("pause")
                        .filter(status -> status.state() == State.PAUSED)
                        .isPresent())
                .isEqualTo(pause || situation == Situation.PAUSED);

        heard.clear();
        handler = event -> {};
        SESSIONS.forEach(timer::resume);
        assertThat(admin.replay(name, "stop")).isFalse();
        advance(ofMinutes(10));
        assertThat(each(SessionTimeoutEvent::sessionId))
                .contains("start", "restart")
                .doesNotContain("stop");
    }

    private void callIn(Situation situation, SessionTimer timer) {
        if (situation != Situation.ABSENT) {
            SESSIONS.forEach(timer::start);
        }
        handler = event -> {
            boolean last = !event.stage().equals("warn");
            if (situation == (last ? Situation.IN_LAST_STAGE : Situation.IN_EARLIER_STAGE)) {
                call(timer, event.sessionId());
            }
            failIf(last && (situation == Situation.DEAD || situation == Situation.RETRYING));
        };
        advance(ofMinutes(
                switch (situation) {
                    case IN_EARLIER_STAGE -> 3;
                    case ABSENT, PENDING, PAUSED -> 4;
                    case FIRED, RETRYING, IN_LAST_STAGE -> 5;
                    case DEAD -> 6;
                }));
        if (situation == Situation.PAUSED) {
            SESSIONS.forEach(timer::pause);
            clock.skip(ofMinutes(7));
        }
        if (results.isEmpty()) {
            SESSIONS.forEach(id -> call(timer, id));
        }
    }

    private void call(SessionTimer timer, String session) {
        switch (session) {
            case "start" -> results.put(session, timer.start(session));
            case "restart" ->
                results.put(session, timer.start(session, defaults().restart()));
            case "stop" -> results.put(session, timer.stop(session));
            case "pause" -> results.put(session, timer.pause(session));
            default -> {}
        }
    }

    @Test
    void statusFollowsATimerThroughItsLife() {
        instance("keep-fired=1m retry.backoff=10s");
        List<TimerStatus> seen = new CopyOnWriteArrayList<>();
        handler = event -> {
            seen.add(timers.status("a").orElseThrow());
            failIf(event.attempt() == 1);
        };
        timers.start("a");
        for (int seconds : new int[] {60, 244, 6}) {
            advance(ofSeconds(seconds));
            seen.add(timers.status("a").orElseThrow());
        }

        Instant due = at(ofMinutes(5));
        assertThat(seen)
                .containsExactly(
                        new TimerStatus(State.PENDING, "timeout", due, ofMinutes(4), 0),
                        new TimerStatus(State.FIRING, "timeout", due, Duration.ZERO, 1),
                        new TimerStatus(State.RETRYING, "timeout", due, ofSeconds(6), 1),
                        new TimerStatus(State.FIRING, "timeout", due, Duration.ZERO, 2),
                        new TimerStatus(State.FIRED, "timeout", due, Duration.ZERO, 2));
        clock.skip(ofMinutes(1).minus(TICK));
        assertThat(timers.status("a")).isPresent();
        clock.skip(TICK);
        assertThat(timers.status("a")).isEmpty();
    }

    @Test
    void countIsOfTimersThatWaitForTheirDeadline() {
        instance("shards=4");
        handler = event -> failIf(true);
        startAll(timers, sessions(20), defaults());
        timers.pause("s0");
        timers.stop("s1");
        timers.start("retrying", Duration.ZERO);
        runWhatIsDue();

        assertThat(timers.count()).isEqualTo(18);
    }

    @Test
    void isCurrentTurnsFalseWithAStopOrARestartButNotWithAStart() {
        instance();
        handler = event -> {
            boolean before = event.isCurrent();
            elsewhere(() -> {
                call(timers, event.sessionId());
                return true;
            });
            results.put(event.sessionId(), List.of(before, event.isCurrent()));
            failIf(!event.isCurrent());
        };
        List.of("stop", "restart", "start", "untouched").forEach(timers::start);

        advance(ofMinutes(9));

        assertThat(results)
                .containsOnly(
                        entry("stop", List.of(true, false)),
                        entry("restart", List.of(true, false)),
                        entry("start", List.of(true, true)),
                        entry("untouched", List.of(true, true)));
        assertThat(heard).hasSize(4).noneMatch(each -> each.event().isCurrent());
    }

    @Test
    void stopAllReportsEveryTimerOfThatSessionAndNoOther() {
        instance(IDLE, "timers.reply.timeout=1m shards=4");
        timers.change("a").start("idle").start("reply").apply();
        timers.timer("idle").start("b");
        handler = event -> results.putAll(timers.stopAll("a"));

        advance(ofMinutes(1));

        assertThat(results)
                .isEqualTo(Map.of(
                        "default", StopResult.NOT_FOUND, "idle", StopResult.STOPPED, "reply", StopResult.FIRING));
        advance(ofMinutes(9));
        assertThat(timeline()).containsExactly("a at 1m", "b warn at 3m", "b close at 5m");
    }

    @Test
    void stopAllIsOneStepOfAChangeHoweverManyTimersThereAre() {
        instance(IntStream.range(0, 120)
                .mapToObj(i -> "timers.t" + i + ".deliver=false")
                .toArray(String[]::new));
        timers.change("a").start("t0").start("t119").sequence(1).apply();

        Map<String, StopResult> stops =
                timers.change("a").stopAll().sequence(5).apply().stops();

        assertThat(stops).hasSize(121).contains(entry("t0", StopResult.STOPPED), entry("t119", StopResult.STOPPED));
        assertThat(timers.change("a").start("t99").sequence(4).apply().starts())
                .containsOnly(entry("t99", StartResult.STALE));
    }

    @Test
    void aChangeAppliesItsStepsInOrder() {
        instance("timers.reply.timeout=1m");
        timers.change("a").start("default").start("reply").apply();
        clock.skip(ofSeconds(30));

        SessionChange.Result result = timers.change("a")
                .stop("default")
                .start("default", ofMinutes(2))
                .stop("reply")
                .apply();

        assertThat(result.starts()).isEqualTo(Map.of("default", StartResult.STARTED));
        assertThat(result.stops()).isEqualTo(Map.of("default", StopResult.STOPPED, "reply", StopResult.STOPPED));
        advance(ofMinutes(10));
        assertThat(timeline()).containsExactly("a at 2m30s");
    }

    @Test
    void noOtherInstanceSeesHalfAChange() {
        instance("timers.reply.timeout=1m");
        Instance other = instance("timers.reply.timeout=1m");
        List<Command<?>> both =
                List.of(new Command.Status(other.definition("default")), new Command.Status(other.definition("reply")));
        timers.start("a");

        CompletableFuture<?> swaps = CompletableFuture.runAsync(() -> {
            for (int i = 0; i < 100; i++) {
                timers.change("a").stop("default").start("reply").apply();
                timers.change("a").stop("reply").start("default").apply();
            }
        });

        do {
            assertThat(other.store().apply("a", both).join()).containsOnlyOnce(Optional.empty());
        } while (!swaps.isDone());
        swaps.join();
    }
}
