package io.github.sessiontimer.contract;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.TimerEntry;
import io.github.sessiontimer.TimerPage;
import io.github.sessiontimer.TimerQuery;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.TimerStatus.State;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Lists and counts, and the cursor that keeps its place. */
abstract class ListsContract extends Contract {

    private static final TimerQuery ALL = TimerQuery.of("default");
    private static final StartOptions OF_TENANT = StartOptions.defaults().group("tenant-7");

    @Test
    void deadLettersAndRetriesThatAreDueEarlyAreFoundBehindThoseThatAreNot() {
        instance("retry.backoff=1h", "timers.dies.retry.max-attempts=1");
        for (String timer : List.of("default", "dies")) {
            timers.timer(timer).start("early", Duration.ofSeconds(1));
        }
        Instant cut = clock.instant().plusSeconds(2);
        handler = event -> failIf(true);
        advance(Duration.ofSeconds(3));
        List<String> late = IntStream.range(0, 120).mapToObj(n -> "late" + n).toList();
        startAll(timers, late, StartOptions.defaults().timeout(Duration.ZERO));
        startAll(timers.timer("dies"), late, StartOptions.defaults().timeout(Duration.ZERO));
        advance(Duration.ofSeconds(1));
        timers.fireNow("early");
        admin.replay("dies", "early");
        advance(Duration.ofSeconds(1));

        for (TimerQuery query : List.of(
                TimerQuery.of("default").state(TimerStatus.State.RETRYING),
                TimerQuery.of("dies").state(TimerStatus.State.DEAD))) {
            assertThat(admin.list(query.dueBefore(cut)).entries())
                    .extracting(TimerEntry::sessionId)
                    .containsExactly("early");
            assertThat(admin.count(query.dueBefore(cut))).isEqualTo(1);
            assertThat(admin.list(query.dueBefore(cut.minusSeconds(2))).entries())
                    .isEmpty();
        }
    }

    @Test
    void pendingTimersComeByDeadlineOverAllShards() {
        instance("shards=4");
        List<String> ids = sessions(30);
        for (int i = ids.size() - 1; i >= 0; i--) {
            timers.start(ids.get(i), (i % 3 == 0 ? OF_TENANT : StartOptions.defaults()).timeout(ofMinutes(i + 1)));
        }

        assertThat(walk(ALL.limit(7))).isEqualTo(ids);
        assertThat(walk(ALL.dueBefore(at(ofMinutes(4))).limit(2))).containsExactly("s0", "s1", "s2");
        assertThat(walk(ALL.group("tenant-7").dueBefore(at(ofMinutes(10))))).containsExactly("s0", "s3", "s6");
        assertThat(walk(ALL.dueBefore(Instant.MAX))).isEqualTo(ids);
        assertThat(walk(ALL.dueBefore(Instant.MIN))).isEmpty();
        assertThat(admin.list(ALL.limit(30)).next()).isEmpty();
        assertThat(admin.list(ALL.limit(1)).entries())
                .containsExactly(new TimerEntry(
                        "default",
                        "s0",
                        Optional.of("tenant-7"),
                        timers.status("s0").orElseThrow(),
                        Optional.empty(),
                        Optional.empty()));
    }

    @Test
    void eachTimerIsInTheListOfItsStateAndInNoOther() {
        instance("shards=4 retry.max-attempts=2 retry.backoff=1h retry.max-backoff=1h");
        List<List<String>> whileFiring = new ArrayList<>();
        handler = event -> {
            if (event.sessionId().equals("firing")) {
                whileFiring.add(walk(ALL.state(State.FIRING)));
                whileFiring.add(walk(ALL.state(State.FIRING).group("tenant-7")));
                whileFiring.add(walk(ALL.state(State.RETRYING)));
                return;
            }
            failIf(true);
        };
        timers.start("dead", OF_TENANT.timeout(Duration.ZERO));
        timers.start("retrying", OF_TENANT.timeout(ofMinutes(30)));
        timers.start("firing", OF_TENANT.timeout(ofMinutes(61)));
        timers.start("pending", OF_TENANT.timeout(ofHours(9)));
        timers.start("paused", OF_TENANT.timeout(ofHours(9)));
        timers.pause("paused");

        advance(ofMinutes(61));

        assertThat(whileFiring).containsExactly(List.of("firing"), List.of("firing"), List.of("retrying"));
        for (String id : List.of("pending", "paused", "retrying", "dead")) {
            TimerQuery query = ALL.state(timers.status(id).orElseThrow().state());
            Instant dueAt = timers.status(id).orElseThrow().dueAt();
            for (TimerQuery either : List.of(query, query.group("tenant-7"))) {
                assertThat(walk(either)).containsExactly(id);
                assertThat(walk(either.dueBefore(dueAt.plus(TICK)))).containsExactly(id);
                assertThat(walk(either.dueBefore(dueAt))).isEmpty();
                assertThat(admin.list(either).entries().get(0).status())
                        .isEqualTo(timers.status(id).orElseThrow());
            }
            assertThat(walk(query.group("tenant"))).isEmpty();
        }
        TimerEntry dead = admin.list(ALL.state(State.DEAD)).entries().get(0);
        assertThat(dead.since()).contains(at(ofHours(1)));
        assertThat(dead.error().orElseThrow()).contains("The chat service is down");
        assertThat(admin.list(ALL.state(State.PAUSED)).entries().get(0).since()).contains(VirtualClock.ORIGIN);
    }

    @Test
    void pausedTimersAreCountedUntilTheyAreResumedOrStopped() {
        Instance instance = instance("shards=4");
        startAll(timers, sessions(5), StartOptions.defaults());
        sessions(5).forEach(timers::pause);
        timers.resume("s0");
        timers.stop("s1");
        timers.start("s2", StartOptions.defaults().restart().timeout(ofHours(1)));

        assertThat(walk(ALL.state(State.PAUSED))).containsExactly("s3", "s4", "s2");
        assertThat(instance.store()
                        .counts(instance.definition("default"))
                        .join()
                        .paused())
                .isEqualTo(3);
    }

    @Test
    void anOrderedTimerIsListedInTheOrderOfItsDeliveries() {
        instance("ordered=true");
        List<String> ids = List.of("c", "a", "d", "b");
        ids.forEach(timers::start);

        assertThat(walk(ALL.limit(1))).isEqualTo(ids);
    }

    @Test
    void idsAndGroupsAreOnlyText() {
        instance();
        List<String> texts = List.of(" ", "a", "a ", "a\0", "a\n", "ap", "ä\"\\", "\uFFFD", "😀");
        Instant deadline = at(ofHours(1));
        texts.forEach(text ->
                timers.start(text, StartOptions.defaults().deadline(deadline).group(text)));

        assertThat(walk(ALL.limit(1))).containsExactlyInAnyOrderElementsOf(texts);
        texts.forEach(text -> assertThat(walk(ALL.group(text))).containsExactly(text));
        texts.forEach(text -> assertThat(admin.stopGroup(text)).isOne());
    }

    @Test
    void aCursorWorksOnAnotherInstanceAndOnlyForItsOwnList() {
        instance("shards=4");
        startAll(timers, sessions(3), OF_TENANT);
        String cursor = admin.list(ALL.limit(1)).next().orElseThrow();
        timers.stop("s0");

        assertThat(instance("shards=4")
                        .admin()
                        .list(ALL.after(" " + cursor + "\n"))
                        .entries())
                .extracting(TimerEntry::sessionId)
                .containsExactly("s1", "s2");
        Stream.of(
                        ALL.after("nonsense"),
                        ALL.after(""),
                        ALL.after(cursor.substring(0, cursor.length() - 1)),
                        ALL.group("tenant-7").after(cursor),
                        ALL.state(State.DEAD).after(cursor))
                .forEach(query -> assertThatIllegalArgumentException()
                        .isThrownBy(() -> admin.list(query))
                        .withMessageContaining("The cursor"));
    }

    @Test
    void aBadQueryIsRefusedWithItsCause() {
        instance();

        assertThatIllegalArgumentException().isThrownBy(() -> ALL.limit(0)).withMessageContaining("1 to 1000");
        assertThatIllegalArgumentException().isThrownBy(() -> ALL.limit(1001)).withMessageContaining("is 1001");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ALL.state(State.FIRED))
                .withMessageContaining("FIRED");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> admin.count(TimerQuery.of("sal")))
                .withMessageContaining("Unknown timer 'sal'");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> admin.list(ALL.group("")))
                .withMessageContaining("The group is empty");
    }

    /** Most timers share one of a few deadlines, and the one at the cursor is often among those that go. */
    @ParameterizedTest
    @CsvSource({"1,,false", "2,,false", "3,tenant-7,false", "4,tenant-7,false", "5,,true", "6,tenant-7,true"})
    void aTimerThatDoesNotChangeAppearsOnceAndInOrderWhileOthersStartStopAndFire(
            long seed, String group, boolean ordered) {
        instance(ordered ? "ordered=true" : "shards=" + seed);
        Random random = new Random(seed);
        Set<String> selected = new HashSet<>();
        for (int batch = 0; batch < 12; batch++) {
            String prefix = random.nextInt(100) + "é" + batch;
            List<String> ids = sessions(25).stream().map(id -> id + prefix).toList();
            boolean grouped = batch % 3 > 0;
            startAll(timers, ids, (grouped ? OF_TENANT : StartOptions.defaults()).timeout(drawTimeout(random)));
            if (grouped || group == null) {
                selected.addAll(ids);
            }
        }
        TimerQuery query = group == null ? ALL : ALL.group(group);
        List<String> before = walk(query.limit(1000));
        assertThat(before).containsExactlyInAnyOrderElementsOf(selected);

        Set<String> unchanged = new HashSet<>(before);
        List<TimerEntry> seen = new ArrayList<>();
        for (TimerPage page = admin.list(query.limit(9)); ; ) {
            seen.addAll(page.entries());
            if (page.next().isEmpty()) {
                break;
            }
            String atCursor = seen.get(seen.size() - 1).sessionId();
            for (String id : List.of(atCursor, before.get(random.nextInt(before.size())), "new" + seen.size())) {
                if (disturb(id, random)) {
                    unchanged.remove(id);
                }
            }
            advance(ofSeconds(random.nextInt(8)));
            page = admin.list(
                    query.limit(1 + random.nextInt(20)).after(page.next().orElseThrow()));
        }
        each(event -> event.sessionId()).forEach(unchanged::remove);

        assertThat(heard).isNotEmpty();
        assertThat(unchanged).hasSizeGreaterThan(50);
        assertThat(seen.stream().map(TimerEntry::sessionId).filter(unchanged::contains))
                .containsExactlyElementsOf(
                        before.stream().filter(unchanged::contains).toList());
        assertThat(seen.stream().map(entry -> entry.status().dueAt()).toList()).isSorted();
    }

    private static Duration drawTimeout(Random random) {
        return List.of(ofSeconds(10), ofHours(1), ofHours(1), ofHours(2)).get(random.nextInt(4));
    }

    /** Returns whether it has touched the timer. */
    private boolean disturb(String id, Random random) {
        switch (random.nextInt(5)) {
            case 0, 1 -> timers.stop(id);
            case 2 -> timers.start(id, OF_TENANT.restart().timeout(random.nextBoolean() ? ofSeconds(1) : ofHours(1)));
            case 3 -> timers.pause(id);
            default -> {
                return false;
            }
        }
        return true;
    }

    /** Reads all pages, and checks that the count agrees. */
    private List<String> walk(TimerQuery query) {
        List<String> ids = new ArrayList<>();
        for (TimerQuery next = query; next != null; ) {
            TimerPage page = admin.list(next);
            page.entries().forEach(entry -> ids.add(entry.sessionId()));
            next = page.next().map(query::after).orElse(null);
        }
        assertThat(admin.count(query)).as("the count of %s", query).isEqualTo(ids.size());
        return Collections.unmodifiableList(ids);
    }
}
