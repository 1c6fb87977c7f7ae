package io.github.sessiontimer.faults;

import static io.github.sessiontimer.faults.Waiting.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.SessionTimer;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.TimerQuery;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.testing.RedisServer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Releases of one service that declare different timers and stages, and applications that have no name. */
@FaultTest
class NamesTest {

    private static final String[] BEFORE = {
        "timers.customer-idle.stages[0].name=warn", "timers.customer-idle.stages[0].after=1h",
        "timers.customer-idle.stages[1].name=close", "timers.customer-idle.stages[1].after=1h"
    };
    private static final String[] AFTER = {
        "timers.idle.stored-as=customer-idle",
        "timers.idle.stages[0].name=remind",
        "timers.idle.stages[0].stored-as=warn",
        "timers.idle.stages[0].after=1h",
        "timers.idle.stages[1].name=close",
        "timers.idle.stages[1].after=1h"
    };

    private final RedisServer redis = RedisServer.start();
    private final Deque<Service> releases = new ArrayDeque<>();

    @AfterEach
    void close() {
        releases.forEach(Service::close);
        redis.close();
    }

    private Service release(String... settings) {
        releases.push(Service.on(redis)
                .with("namespace=desk", "spring.application.name=desk", "poll-interval=100ms")
                .with(settings));
        return releases.getFirst();
    }

    @Test
    void aRenamedTimerAndStageGoOnWithTheirEntriesOwnStagesAndEventIds() {
        Service before = release(BEFORE).with("retry.backoff=1h");
        Instance old = before.start(event -> {
            throw new IllegalStateException("Not yet");
        });
        old.timers()
                .timer("customer-idle")
                .start("a", StartOptions.defaults().timeout(Duration.ZERO).stage("close", Duration.ZERO));
        await().until(() ->
                old.timers().timer("customer-idle").status("a").orElseThrow().state() == TimerStatus.State.RETRYING);
        List<String> heard = new CopyOnWriteArrayList<>();
        Service after = release(AFTER);
        SessionTimer renamed = after.start(event -> heard.add(event.timer() + " " + event.stage()))
                .timers()
                .timer("idle");
        renamed.start("b", StartOptions.defaults().stage("remind", Duration.ofHours(2)));
        assertThat(old.timers().timer("customer-idle").status("b").orElseThrow().stage())
                .isEqualTo("warn");
        old.close();

        assertThat(renamed.status("a").orElseThrow().stage()).isEqualTo("remind");
        assertThat(renamed.fireNow("a")).isTrue();

        await().until(() -> heard.size() == 2);
        assertThat(heard).containsExactly("idle remind", "idle close");
        assertThat(after.heard("a").get(0).eventId())
                .isEqualTo(before.heard("a").get(0).eventId());
    }

    @Test
    void anOldInstanceStopsATimerThatOnlyANewOneDeclares() {
        SessionTimerService old =
                release("poll-interval=1m").startWithoutListener().timers();
        old.start("a");
        SessionTimer survey = release("timers.survey.timeout=1h")
                .startWithoutListener()
                .timers()
                .timer("survey");
        List.of("a", "b", "c").forEach(survey::start);

        assertThat(old.stopAll("a")).isEqualTo(Map.of("default", StopResult.STOPPED, "survey", StopResult.STOPPED));
        old.change("b").stopAll().sequence(7).applyAsync().toCompletableFuture().join();

        assertThat(old.stopAll("nobody")).containsOnlyKeys("default");
        assertThat(survey.count()).isEqualTo(1);
        assertThat(survey.start("b", StartOptions.defaults().sequence(6))).isEqualTo(StartResult.STALE);
    }

    @Test
    void aDroppedTimerIsStillFoundStoppedAndErasedAndThenLeavesNothing() {
        Instance old = release("timers.survey.timeout=1h", "remember=1s").startWithoutListener();
        old.timers().timer("survey").start("a", StartOptions.defaults().group("acme"));
        old.timers().timer("survey").start("b");
        old.timers().timer("survey").start("c");
        old.close();
        Instance current = release("remember=1s").start();

        assertThat(current.admin().count(TimerQuery.of("survey"))).isEqualTo(3);
        assertThat(current.admin().stopGroup("acme")).isEqualTo(1);
        assertThat(current.admin().erase("b")).isTrue();
        assertThat(current.timers().change("c").stopAll().sequence(1).apply().stops())
                .containsEntry("survey", StopResult.STOPPED);

        await().until(() -> !redis.admin()
                .hget("session-timer:desk:{0-552}:meta", "declared")
                .contains("survey"));
        assertThat(redis.admin().hkeys("session-timer:desk:{0-552}:of-1:survey:records"))
                .containsExactly("");
    }

    @Test
    void aTimerThatWasRetiredWhileEmptyIsStoppedAgainOnceItIsUsed() {
        SessionTimer survey = release("timers.survey.timeout=1h")
                .startWithoutListener()
                .timers()
                .timer("survey");
        survey.stop("nobody");
        SessionTimerService other = release().start().timers();
        await().until(() -> !redis.admin()
                .hget("session-timer:desk:{0-552}:meta", "declared")
                .contains("survey"));

        survey.start("a");

        assertThat(other.stopAll("a")).containsEntry("survey", StopResult.STOPPED);
    }

    @Test
    void anotherApplicationInTheNamespaceKeepsItsTimers() {
        SessionTimer orders = release("spring.application.name=shop", "timers.order.timeout=1h")
                .startWithoutListener()
                .timers()
                .timer("order");
        orders.start("a");

        assertThat(release().startWithoutListener().timers().stopAll("a")).containsOnlyKeys("default");
        assertThat(orders.count()).isEqualTo(1);
    }

    @Test
    void aStageThatIsNoLongerDeclaredCannotBeFiredNow() {
        release(BEFORE).startWithoutListener().timers().timer("customer-idle").start("a");
        SessionTimer idle =
                release("timers.customer-idle.timeout=1h").start().timers().timer("customer-idle");

        assertThat(idle.fireNow("a")).isFalse();
        assertThat(idle.status("a").orElseThrow().stage()).isEqualTo("warn");
    }

    @Test
    void twoTimersOrStagesCannotShareAStoredName() {
        Service.Analysis analysis = release(BEFORE)
                .with(AFTER)
                .with("timers.idle.stages[1].stored-as=warn")
                .startUpFailure();

        assertThat(analysis.problem()).contains("two are stored as 'customer-idle'", "an earlier stage is stored");
    }
}
