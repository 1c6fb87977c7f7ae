package io.github.sessiontimer.contract;

import static io.github.sessiontimer.StartOptions.defaults;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.github.sessiontimer.GroupBacklog;
import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimer;
import io.github.sessiontimer.TimerEntry;
import io.github.sessiontimer.TimerQuery;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.model.Turns;
import io.github.sessiontimer.internal.store.Polls;
import io.github.sessiontimer.internal.store.poll.GroupRooms;
import io.github.sessiontimer.internal.store.poll.Poll;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Groups take turns when more is due than the workers can take. */
abstract class FairnessContract extends Contract {

    /** With one worker and slow handlers, the order of deliveries is the store's order of claims. */
    private void oneSlowWorker(String... settings) {
        instance(Stream.concat(Stream.of("workers=1"), Stream.of(settings)).toArray(String[]::new));
        handler = event -> clock.skip(ofMillis(45));
    }

    private SessionTimer timer() {
        return timers.timer("default");
    }

    private long heardOf(String group, int amongFirst) {
        return groupsHeard().stream().limit(amongFirst).filter(group::equals).count();
    }

    @Test
    void groupsThatAreNoLongerDueAfterTheClockWentBackHoldUpNoOther() {
        Instance instance = instance("workers=1");
        clock.skip(ofMinutes(100));
        sessions(20).forEach(group -> startGroup(timer(), group, 1, ofMillis(1)));
        clock.skip(ofSeconds(1));
        claimAndVanish(instance, "default", "timeout");
        clock.skip(ofMinutes(-50));

        startGroup(timer(), "later", 1, ofMillis(1));
        advance(ofSeconds(1));

        assertThat(groupsHeard()).containsExactly("later");
    }

    @ParameterizedTest
    @ValueSource(strings = {"big", "none"})
    void aSmallGroupDoesNotWaitBehindABacklog(String backlog) {
        oneSlowWorker();
        startGroup(timer(), backlog, 100, ofSeconds(1));
        startGroup(timer(), "small", 3, ofSeconds(2));
        clock.skip(ofSeconds(2));

        runWhatIsDue();

        assertThat(groupsHeard())
                .hasSize(103)
                .startsWith(backlog, "small", backlog, "small", backlog, "small", backlog);
    }

    @Test
    void timersWithoutAGroupDoNotWaitBehindAGroupsBacklog() {
        oneSlowWorker();
        startGroup(timer(), "big", 100, ofSeconds(1));
        startGroup(timer(), "none", 1, ofSeconds(2));
        clock.skip(ofSeconds(1));

        runWhatIsDue();

        assertThat(heard)
                .filteredOn(each -> each.event().sessionId().equals("none-0"))
                .singleElement()
                .satisfies(each -> assertThat(each.at()).isLessThan(ofMillis(2100)));
    }

    @Test
    void timersWithoutAGroupKeepTheirTurnWhenAnInstanceHasNoRoomForThem() {
        Instance instance = instance();
        TimerDefinition definition = instance.definition("default");
        Set<String> stages = Set.of("timeout");
        GroupRooms holdsBoth = new GroupRooms(1, Map.of(Turns.NO_GROUP, 0, "big", 0), Map.of());
        Poll busy = new Poll(
                definition, 0, stages, List.of(), 0, 1, holdsBoth, "busy", ofMinutes(1), Poll.MAX_BYTES, true, false);
        startGroup(timer(), "big", 9, ofSeconds(1));
        startGroup(timer(), "none", 9, ofSeconds(1));
        clock.skip(ofSeconds(1));

        List<String> claimed = new ArrayList<>();
        for (int turn = 0; turn < 6; turn++) {
            instance.store().poll(busy).join();
            Poll free = Polls.of(definition, 0, stages, List.of(), 1, "free" + turn, ofMinutes(1));
            claimed.add(
                    Polls.run(instance.store(), free).claims().get(0).lease().sessionId());
        }

        assertThat(claimed).containsExactly("big-0", "none-0", "big-1", "none-1", "big-2", "none-2");
    }

    @Test
    void eachGroupGoesByDeadline() {
        oneSlowWorker();
        for (int n : List.of(3, 1, 2)) {
            timer().start("a" + n, defaults().timeout(ofSeconds(n)).group("a"));
            timer().start("b" + n, defaults().timeout(ofSeconds(10 + n)).group("b"));
        }
        clock.skip(ofMinutes(1));

        runWhatIsDue();

        assertThat(each(SessionTimeoutEvent::sessionId)).containsExactly("a1", "b1", "a2", "b2", "a3", "b3");
    }

    @Test
    void groupsGetEqualSharesOfQuickHandlersToo() {
        instance("workers=1");
        Stream.of("a", "b", "none").forEach(group -> startGroup(timer(), group, 600, ofSeconds(1)));

        advance(ofSeconds(1));

        Stream.of("a", "b", "none")
                .forEach(group -> assertThat(heardOf(group, 900)).isBetween(285L, 315L));
    }

    @Test
    void retriesAreAGroupsOwnWork() {
        oneSlowWorker("retry.backoff=1ms retry.max-backoff=1ms retry.max-attempts=5");
        handler = event -> {
            clock.skip(ofMillis(45));
            failIf(event.sessionId().startsWith("broken"));
        };
        startGroup(timer(), "broken", 10, ofSeconds(1));
        startGroup(timer(), "sound", 10, ofSeconds(2));
        clock.skip(ofSeconds(2));

        runWhatIsDue();

        assertThat(heardOf("sound", 20)).isEqualTo(10);
    }

    @Test
    void groupsShareTheRate() {
        instance("max-rate=10");
        startGroup(timer(), "big", 100, ofSeconds(1));
        startGroup(timer(), "small", 5, ofSeconds(2));

        advance(ofMillis(3100));

        assertThat(heardOf("small", 100)).isEqualTo(5);
        assertThat(heard).hasSizeLessThanOrEqualTo(23);
    }

    @Test
    void groupsTakeTurnsInAStageThatWaitedForItsListener() {
        Instance other = instanceWith(new Closings(), IDLE);
        startGroup(timers.timer("idle"), "big", 30, ofSeconds(1));
        startGroup(timers.timer("idle"), "small", 2, ofSeconds(2));
        advance(ofSeconds(2));
        shutDown(other);

        oneSlowWorker(IDLE);
        runWhatIsDue();

        assertThat(groupsHeard()).hasSize(32).startsWith("big", "small", "big", "small", "big", "big");
    }

    @Test
    void anOrderedTimerKeepsItsOneOrderEvenForWhatWasStartedBeforeItWasOrdered() {
        Instance unordered = instance();
        startGroup(timer(), "before", 2, ofSeconds(2));
        shutDown(unordered);
        oneSlowWorker("ordered=true");
        startGroup(timer(), "first", 2, ofSeconds(1));
        startGroup(timer(), "last", 2, ofSeconds(3));
        clock.skip(ofSeconds(3));

        runWhatIsDue();

        assertThat(groupsHeard()).containsExactly("first", "first", "before", "before", "last", "last");
    }

    @Test
    void theBacklogNamesTheGroupsThatAreFurthestBehind() {
        instance();
        startGroup(timer(), "b", 2, ofSeconds(1));
        startGroup(timer(), "none", 3, ofSeconds(2));
        startGroup(timer(), "a", 1, ofSeconds(3));
        startGroup(timer(), "on time", 1, ofSeconds(9));
        timer().start("later", defaults().timeout(ofSeconds(9)).group("b"));
        admin.suspendGroup("a");
        clock.skip(ofSeconds(3));

        assertThat(admin.backlog("default", 10))
                .containsExactly(
                        new GroupBacklog(Optional.of("b"), 2, at(ofSeconds(1)), false),
                        new GroupBacklog(Optional.empty(), 3, at(ofSeconds(2)), false),
                        new GroupBacklog(Optional.of("a"), 1, at(ofSeconds(3)), true));
        assertThat(admin.backlog("default", 1)).hasSize(1);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> admin.backlog("default", 0))
                .withMessageContaining("1 to 1000");
    }

    @Test
    void theBacklogCountsAnSlaOnceWhateverItsLaterStages() {
        instance(
                "timers.sla.stages-from=start",
                "timers.sla.stages[0].name=remind timers.sla.stages[0].after=1s",
                "timers.sla.stages[1].name=breach timers.sla.stages[1].after=2s");
        timers.timer("sla").start("ticket", defaults().group("a"));
        clock.skip(ofSeconds(3));

        assertThat(admin.backlog("sla", 10))
                .containsExactly(new GroupBacklog(Optional.of("a"), 1, at(ofSeconds(1)), false));
    }

    @Test
    void moreGroupsThanOneScriptTakesAreAllCountedAndDelivered() {
        instance();
        joinAll(sessions(450).stream()
                .map(id -> timer().async()
                        .start(id, defaults().timeout(ofSeconds(1)).group(id))
                        .toCompletableFuture())
                .toList());
        clock.skip(ofSeconds(1));

        assertThat(admin.backlog("default", 1000)).hasSize(450).allMatch(backlog -> backlog.due() == 1);
        runWhatIsDue();
        assertThat(each(SessionTimeoutEvent::sessionId)).containsExactlyInAnyOrderElementsOf(sessions(450));
    }

    @Test
    void deadLettersAreReplayedAndDiscardedByGroupEvenWithinOneSession() {
        instance("retry.max-attempts=1");
        handler = event -> failIf(true);
        for (String group : List.of("a", "b", "c")) {
            timer().start(
                            "shared",
                            defaults().timeout(ofSeconds(1)).group(group).payload(group));
            advance(ofSeconds(1));
        }
        handler = event -> {};
        heard.clear();

        assertThat(admin.replayAll("default", "b")).isEqualTo(1);
        assertThat(admin.discardAll("default", "a")).isEqualTo(1);
        runWhatIsDue();

        assertThat(each(Contract::text)).containsExactly("b");
        assertThat(admin.list(TimerQuery.of("default").state(TimerStatus.State.DEAD))
                        .entries())
                .extracting(TimerEntry::group)
                .containsExactly(Optional.of("c"));
    }
}
