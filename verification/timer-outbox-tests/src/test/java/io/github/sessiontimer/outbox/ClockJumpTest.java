package io.github.sessiontimer.outbox;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimerException;
import io.github.sessiontimer.testing.CommandProxy;
import io.github.sessiontimer.testing.RedisExtension;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Redis's clock is set an hour forward or back, under a running instance. */
class ClockJumpTest {

    @RegisterExtension
    static final RedisExtension redis = RedisExtension.shared();

    /** Goes before each script, and adds so many seconds to what {@code TIME} answers. */
    private static final String SHIFT = """
            local function shifted(run)
              return function(command, ...)
                local result = run(command, ...)
                if command == 'TIME' then result[1] = result[1] + %d end
                return result
              end
            end
            local redis = setmetatable({ call = shifted(redis.call), pcall = shifted(redis.pcall) }, { __index = redis })
            """;

    private volatile Duration shift = Duration.ZERO;

    private CommandProxy shiftingProxy() {
        return new CommandProxy(redis.uri(), command -> {
            if (command.get(0).equals("EVAL")) {
                command.set(1, SHIFT.formatted(shift.toSeconds()) + command.get(1));
            }
            return command.get(0).equals("EVALSHA") ? CommandProxy.error("NOSCRIPT Send the source.") : command;
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {1, -1})
    void aTimerStartedJustAfterAJumpRunsForItsTimeout(int hours) {
        try (CommandProxy proxy = shiftingProxy();
                Shop shop = Shop.Site.of(Database.H2, proxy.uri().getPort()).open(Shop.NO_RELAY)) {
            shift = ofHours(hours);
            Instant earliest = Instant.now().plus(shift).plus(ofMinutes(30));

            shop.commit("s", change -> change.start("order", ofMinutes(30)));

            shop.awaitEmptyOutbox();
            assertThat(shop.order.status("s").orElseThrow().dueAt()).isBetween(earliest, earliest.plus(ofMinutes(1)));
            assertThat(shop.timeouts).isEmpty();
        }
    }

    @Test
    void aCallThatHasFailedDoesNotTakeEffectLaterThoughTheClockIsSetBack() throws IOException {
        AtomicReference<List<String>> delayed = new AtomicReference<>();
        try (CommandProxy proxy = new CommandProxy(redis.uri(), command -> {
                    if (command.stream().noneMatch(word -> word.contains("delayed session"))) {
                        return command;
                    } else if (command.get(0).equals("EVAL") && delayed.compareAndSet(null, command)) {
                        return CommandProxy.error("ERR Held up by the test.");
                    }
                    return delayed.get() == null ? CommandProxy.error("NOSCRIPT Send the source.") : command;
                });
                Shop shop = Shop.Site.of(Database.H2, proxy.uri().getPort()).open()) {
            assertThatThrownBy(() -> shop.order.start("delayed session")).isInstanceOf(SessionTimerException.class);

            List<String> late = delayed.get();
            late.set(1, SHIFT.formatted(ofHours(-1).toSeconds()) + late.get(1));

            assertThat(proxy.sendLate(late)).contains("UNPREPARED");
            assertThat(shop.order.status("delayed session")).isEmpty();
        }
    }

    /** With a second worker, a handler that is held up would be overtaken by the next. */
    @Test
    void maxRateGoesOnAfterTheClockIsSetBack() {
        try (CommandProxy proxy = shiftingProxy();
                Shop shop = Shop.Site.of(Database.H2, proxy.uri().getPort())
                        .open("timers.order.max-rate=10", "workers=1")) {
            shop.order.start("before", Duration.ZERO);
            shop.awaitTimeouts(1);

            shift = ofHours(-1);
            List.of("a", "b", "c").forEach(id -> shop.order.start(id, Duration.ZERO));

            shop.awaitTimeouts(4);
            assertThat(shop.timeouts)
                    .extracting(SessionTimeoutEvent::sessionId)
                    .containsExactly("before", "a", "b", "c");
        }
    }

    @Test
    void aRelaysTurnFromBeforeTheClockWasSetBackHoldsUpNoBacklog() {
        try (CommandProxy proxy = shiftingProxy()) {
            Shop.Site site = Shop.Site.of(Database.H2, proxy.uri().getPort());
            try (Shop dead = site.open(Shop.NO_RELAY)) {
                dead.database.refuse(TappedDataSource.READ_ROWS);
                dead.inTransaction(() -> IntStream.range(0, 600)
                        .forEach(n -> dead.timers.change("s" + n).start("order").applyInTransaction()));
                long token =
                        dead.unpooled().queryForObject("SELECT token FROM session_timer_outbox_identity", Long.class);
                redis.admin().zadd(site.markEnds(), Instant.now().toEpochMilli() * 1000.0, "relay " + token);
            }
            shift = ofHours(-1);

            try (Shop shop = site.open()) {
                shop.awaitEmptyOutbox();
                assertThat(shop.order.count()).isEqualTo(600);
            }
        }
    }
}
