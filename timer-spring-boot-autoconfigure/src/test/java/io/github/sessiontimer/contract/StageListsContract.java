package io.github.sessiontimer.contract;

import static io.github.sessiontimer.StartOptions.defaults;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.github.sessiontimer.BusinessHours;
import io.github.sessiontimer.BusinessHoursResolver;
import io.github.sessiontimer.SessionTimer;
import io.github.sessiontimer.TimerEntry;
import io.github.sessiontimer.TimerPage;
import io.github.sessiontimer.TimerQuery;
import io.github.sessiontimer.TimerStatus.State;
import java.time.DayOfWeek;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Lists by the deadline of one stage. The clock begins on a Tuesday at midnight. */
abstract class StageListsContract extends Contract {

    private static final String SLA = "timers.sla.stages-from=start timers.sla.stages[0].name=remind "
            + "timers.sla.stages[0].after=1h timers.sla.stages[1].name=breach timers.sla.stages[1].after=4h "
            + "timers.sla.stages[2].name=escalate timers.sla.stages[2].after=3d";
    private static final TimerQuery BY_BREACH = TimerQuery.of("sla").stage("breach");

    private SessionTimer sla(String... settings) {
        instance(SLA, TimeUsedContract.OFFICE, IDLE + " " + String.join(" ", settings));
        return timers.timer("sla");
    }

    private List<String> listed(TimerQuery query) {
        List<String> ids =
                admin.list(query).entries().stream().map(TimerEntry::sessionId).toList();
        assertThat(admin.count(query)).isEqualTo(ids.size());
        return ids;
    }

    @Test
    void ticketsComeByTheirBreachWhateverStageTheyAreIn() {
        SessionTimer sla = sla("retry.backoff=10m");
        handler = event -> failIf(event.sessionId().equals("retrying"));
        sla.start("breached", defaults().used(ofHours(5)).group("x"));
        sla.start("reminded", defaults().used(ofHours(2)));
        sla.start("retrying", defaults().used(ofMinutes(90)));
        sla.start(
                "urgent",
                defaults()
                        .stage("remind", ofMinutes(50))
                        .stage("breach", ofHours(1))
                        .group("x"));
        sla.start("new");
        sla.start("closed now", defaults().hours("office").group("y"));
        sla.start("exempt", defaults().skipStage("breach"));
        runWhatIsDue();

        assertThat(listed(BY_BREACH))
                .containsExactly("breached", "urgent", "reminded", "retrying", "new", "closed now");
        assertThat(listed(BY_BREACH.dueBefore(at(ofHours(2))))).containsExactly("breached", "urgent");
        assertThat(listed(BY_BREACH.group("x"))).containsExactly("breached", "urgent");
        assertThat(listed(TimerQuery.of("sla").stage("remind")))
                .containsExactly("urgent", "exempt", "new", "closed now");
    }

    @Test
    void theListFollowsEachCall() {
        SessionTimer sla = sla();
        List.of("a", "b", "c", "d", "e").forEach(sla::start);
        sla.pause("a");
        advance(ofMinutes(10));
        sla.pause("e");
        sla.start("b", defaults().restart());
        sla.stop("c");
        assertThat(listed(BY_BREACH)).containsExactly("d", "b");
        assertThat(listed(BY_BREACH.state(State.PAUSED))).containsExactly("e", "a");
        advance(ofMinutes(10));

        sla.resume("a");
        sla.reschedule("d", defaults().stage("breach", ofHours(9)));

        assertThat(listed(BY_BREACH)).containsExactly("b", "a", "d");
        advance(ofHours(80));
        assertThat(listed(BY_BREACH)).isEmpty();
    }

    @Test
    void pagesGoOnAcrossShards() {
        SessionTimer sla = sla("shards=4");
        List<String> tickets = sessions(25);
        tickets.forEach(id -> sla.start(id, defaults().used(ofMinutes(200 - 8L * tickets.indexOf(id)))));
        runWhatIsDue();

        List<String> seen = new ArrayList<>();
        for (Optional<TimerQuery> next = Optional.of(BY_BREACH.limit(7)); next.isPresent(); ) {
            TimerPage page = admin.list(next.get());
            page.entries().forEach(entry -> seen.add(entry.sessionId()));
            next = page.next().map(next.get()::after);
        }

        assertThat(seen).isEqualTo(tickets);
        String cursor = admin.list(BY_BREACH.limit(1)).next().orElseThrow();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> admin.list(TimerQuery.of("sla").after(cursor)));
    }

    @Test
    void aChangeThatHadNoCalendarAtHandIsListedAllTheSame() {
        BusinessHoursResolver mornings = name -> BusinessHours.in(ZoneOffset.UTC)
                .open(DayOfWeek.TUESDAY, LocalTime.MIN, LocalTime.NOON)
                .build();
        instanceWith(mornings, SLA);
        SessionTimer sla = timers.timer("sla");
        sla.start("a", defaults().hours("mornings"));
        sla.start("b", defaults().used(ofMinutes(1)));

        sla.fireNow("a");

        assertThat(listed(BY_BREACH)).containsExactly("b", "a");
    }

    @Test
    void aListThatCannotBeHadIsRefusedWithTheCause() {
        sla();

        assertThatIllegalArgumentException()
                .isThrownBy(() -> admin.list(TimerQuery.of("sla").stage("breech")))
                .withMessageContaining("remind, breach, escalate");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> admin.count(TimerQuery.of("idle").stage("close")))
                .withMessageContaining("stages-from: start");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> admin.list(BY_BREACH.state(State.DEAD)))
                .withMessageContaining("pending or paused");
    }
}
