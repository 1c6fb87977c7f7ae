package io.github.sessiontimer.outbox;

import static io.github.sessiontimer.StartOptions.defaults;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.sessiontimer.SessionChange;
import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.internal.config.OutboxProperties;
import io.github.sessiontimer.internal.config.Settings;
import io.github.sessiontimer.internal.outbox.table.OutboxConnections;
import io.github.sessiontimer.internal.outbox.table.OutboxRow;
import io.github.sessiontimer.internal.outbox.table.OutboxTable;
import io.github.sessiontimer.testing.RedisExtension;
import io.github.sessiontimer.testing.Wait;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;

/** The five promises, on each database. The tests of a database share one instance, and use sessions of their own. */
class PromisesTest {

    @RegisterExtension
    static final RedisExtension redis = RedisExtension.shared();

    @Nested
    class OnPostgresql extends Promises {
        OnPostgresql() {
            super(Database.POSTGRESQL);
        }

        @Test
        void aCommitThatPostgresqlTurnsIntoARollbackAppliesNothing() {
            shop.inTransaction(() -> {
                shop.timers.change(id).start("order").applyInTransaction();
                assertThatThrownBy(() -> shop.jdbc.execute("SELECT 1 / 0")).isInstanceOf(DataAccessException.class);
            });
            assertThat(shop.order.status(id)).isEmpty();
        }
    }

    @Nested
    class OnMariadb extends Promises {
        OnMariadb() {
            super(Database.MARIADB);
        }
    }

    @Nested
    @NeedsMysql
    class OnMysql extends Promises {
        OnMysql() {
            super(Database.MYSQL);
        }
    }

    @Nested
    class OnH2 extends Promises {
        OnH2() {
            super(Database.H2);
        }
    }

    @TestInstance(TestInstance.Lifecycle.PER_CLASS)
    abstract static class Promises {

        private final Database database;
        Shop.Site site;
        Shop shop;
        String id;

        Promises(Database database) {
            this.database = database;
        }

        @BeforeAll
        void open() {
            site = Shop.Site.of(database, redis.port());
            shop = site.open(
                    "timers.staged.stages[0].name=warn",
                    "timers.staged.stages[0].after=1h",
                    "timers.staged.stages[1].name=close",
                    "timers.staged.stages[1].after=1h",
                    "business-hours.always.zone=UTC",
                    "business-hours.always.open[0]=mon-sun 00:00-24:00");
        }

        @BeforeEach
        void newSession() {
            id = UUID.randomUUID().toString();
            shop.timeouts.clear();
        }

        @AfterEach
        void drain() {
            shop.database.heal();
            shop.awaitEmptyOutbox();
        }

        @AfterAll
        void close() {
            shop.close();
        }

        @Test
        void aChangeIsAppliedWhenItsCommitReturnsAndNotBefore() {
            shop.inTransaction(() -> {
                shop.timers.change(id).start("order").applyInTransaction();
                assertThat(shop.order.status(id)).isEmpty();
            });
            assertThat(shop.order.status(id)).isPresent();
            shop.commit(id, SessionChange::stopAll);
            assertThat(shop.order.status(id)).isEmpty();
        }

        @Test
        void whatIsRolledBackIsNeverApplied() {
            TransactionTemplate outer = new TransactionTemplate(shop.transactions);
            if (database == Database.MYSQL) {
                // At its default level, rolling an insert back to a savepoint locks the end of any table.
                outer.setIsolationLevel(TransactionDefinition.ISOLATION_READ_COMMITTED);
            }
            outer.executeWithoutResult(status -> {
                start(id + "outer");
                transaction(TransactionDefinition.PROPAGATION_NESTED, true, () -> start(id + "nested, rolled back"));
                transaction(TransactionDefinition.PROPAGATION_NESTED, false, () -> start(id + "nested"));
                transaction(TransactionDefinition.PROPAGATION_REQUIRES_NEW, true, () -> start(id + "new, rolled back"));
                shop.jdbc.execute("SAVEPOINT by_hand");
                start(id + "by hand, rolled back");
                shop.jdbc.execute("ROLLBACK TO SAVEPOINT by_hand");
            });
            transaction(TransactionDefinition.PROPAGATION_REQUIRED, true, () -> {
                start(id + "outer, rolled back");
                transaction(TransactionDefinition.PROPAGATION_REQUIRES_NEW, false, () -> start(id + "new"));
            });
            shop.awaitEmptyOutbox();
            assertThat(Stream.of("outer", "nested", "new", "by hand")
                            .flatMap(name -> Stream.of(name, name + ", rolled back"))
                            .filter(name -> shop.order.status(id + name).isPresent()))
                    .containsExactly("outer", "nested", "new");
        }

        @Test
        void commitsThatShareTheirQueryEachFindTheirOwnChangeApplied() {
            List<CompletableFuture<Void>> callers = IntStream.range(0, 4)
                    .mapToObj(caller -> CompletableFuture.runAsync(
                            () -> IntStream.range(0, 50).forEach(n -> {
                                String session = id + caller + "-" + n;
                                shop.commit(session, change -> change.start("order"));
                                assertThat(shop.order.stop(session)).isEqualTo(StopResult.STOPPED);
                            }),
                            task -> new Thread(task).start()))
                    .toList();
            callers.forEach(CompletableFuture::join);
        }

        @Test
        void aRowThatIsNotDeletedIsNotAppliedAgain() {
            Wait.until(
                    "the marks of earlier tests expire", () -> marksThatStay().isEmpty());
            AtomicInteger deletions = new AtomicInteger();
            shop.database.tap = event -> {
                if (event.contains(TappedDataSource.DELETE)) {
                    deletions.incrementAndGet();
                    throw new SQLException("Refused by the test");
                }
            };
            shop.commit(id, change -> change.start("order"));
            assertThat(shop.order.stop(id)).isEqualTo(StopResult.STOPPED);
            // Enough passes of the relay to include a sweep of the marks.
            int before = deletions.get();
            Wait.until("the relay has met the row often", () -> deletions.get() > before + 12);
            assertThat(shop.order.status(id)).isEmpty();
            assertThat(marksThatStay()).hasSize(1);

            drain();
            Wait.until("the mark expires", () -> marksThatStay().isEmpty());
        }

        @Test
        void theMarkOfARowThatWasDeletedByAnotherExpiresToo() {
            Wait.until(
                    "the marks of earlier tests expire", () -> marksThatStay().isEmpty());
            shop.database.refuse(TappedDataSource.DELETE);
            shop.commit(id, change -> change.start("order"));
            assertThat(marksThatStay()).hasSize(1);
            new JdbcTemplate(shop.pool).update("DELETE FROM session_timer_outbox");
            Wait.until("the mark expires", () -> marksThatStay().isEmpty());
        }

        private List<String> marksThatStay() {
            return redis.admin().zrangebyscore(site.markEnds(), Shop.SCORES_OF_KEPT_MARKS);
        }

        @Test
        void aCommitAppliesItsSessionsWaitingRowsFirst() {
            shop.commitAndLose(id, change -> change.start("order"));
            Thread committer = Thread.currentThread();
            shop.database.tap = event -> {
                if (event.contains(TappedDataSource.READ_ROWS) && !committer.equals(Thread.currentThread())) {
                    throw new SQLException("Refused by the test");
                }
            };
            shop.commit(id, change -> change.pause("order"));
            assertThat(status().state()).isEqualTo(TimerStatus.State.PAUSED);
        }

        @Test
        void aSessionWithMoreRowsThanOneReadKeepsItsOrder() {
            shop.database.refuse(TappedDataSource.READ_ROWS);
            shop.inTransaction(() -> IntStream.rangeClosed(1, 520)
                    .forEach(minutes -> shop.timers
                            .change(id)
                            .start("order", defaults().restart().timeout(ofMinutes(minutes)))
                            .applyInTransaction()));
            drain();
            assertThat(status().remaining()).isBetween(ofMinutes(519), ofMinutes(520));
        }

        @Test
        void aLowIdThatCommitsLateIsAppliedAndItsTransactionHoldsUpNobody() {
            shop.inTransaction(() -> {
                start(id + "slow");
                CompletableFuture.runAsync(() -> {
                            shop.commitAndLose(id, change -> change.start("order", Duration.ZERO));
                            drain();
                            shop.awaitTimeouts(1);
                        })
                        .join();
                shop.database.refuse(TappedDataSource.READ_ROWS);
            });
            drain();
            assertThat(shop.order.status(id + "slow")).isPresent();
        }

        @Test
        void aDirtyReadAppliesNoOpenTransactionsRow() {
            TransactionTemplate dirty = new TransactionTemplate(shop.transactions);
            dirty.setIsolationLevel(TransactionDefinition.ISOLATION_READ_UNCOMMITTED);
            transaction(TransactionDefinition.PROPAGATION_REQUIRED, true, () -> {
                start(id);
                CompletableFuture.runAsync(() -> dirty.executeWithoutResult(status ->
                                shop.timers.change(id).start("default").applyInTransaction()))
                        .join();
            });
            assertThat(shop.timers.status(id)).isPresent();
            assertThat(shop.order.status(id)).isEmpty();
        }

        @Test
        void startsPausesAndResumesCountFromTheirCalls() {
            for (StartOptions options : List.of(defaults(), defaults().hours("always"))) {
                newSession();
                Instant before = Instant.now();
                shop.commitAndLose(id, change -> change.start("order", options));
                shop.commit(id, change -> change.pause("order"));
                letTimePass();
                shop.commit(id, change -> change.resume("order"));
                Instant after = Instant.now();
                letTimePass();
                drain();
                // The slack is for the estimate of Redis's clock.
                assertThat(status().dueAt().minus(ofHours(1))).isBetween(before.plusMillis(250), after.plusMillis(100));
            }
        }

        @Test
        void aTimeoutThatRanOutWhileItsRowWaitedIsDueAtOnce() {
            Instant before = Instant.now();
            shop.commitAndLose(id, change -> change.start("order", ofMillis(100)));
            Instant after = Instant.now();
            letTimePass();
            drain();
            shop.awaitTimeouts(1);
            assertThat(shop.timeouts.get(0).dueAt())
                    .isBetween(before.plusMillis(100).truncatedTo(ChronoUnit.MICROS), after.plusMillis(200));
        }

        @Test
        void everyKindOfStepGoesThrough() {
            byte[] payload = new byte[256 * 1024];
            new Random(1).nextBytes(payload);
            shop.commit(
                    id,
                    change -> change.start(
                                    "staged", defaults().skipStage("warn").stage("close", ofMinutes(5)))
                            .pause("staged")
                            .start("order", defaults().payload(payload))
                            .reschedule("order", defaults().timeout(Duration.ZERO))
                            .sequence(7));
            shop.awaitTimeouts(1);
            assertThat(shop.timeouts.get(0).payload(byte[].class)).isEqualTo(payload);
            assertThat(shop.timeouts.get(0).sequence()).hasValue(7);
            assertThat(shop.timers.timer("staged").status(id).orElseThrow())
                    .extracting(TimerStatus::state, TimerStatus::stage, TimerStatus::remaining)
                    .containsExactly(TimerStatus.State.PAUSED, "close", ofMinutes(5));
        }

        @Test
        void sessionIdsAreKeptExactly() {
            List<String> ids = List.of("a", "A", "a ", "\u00e4", "a\u0308", "a\0", "'; --", "\ud83d\ude00".repeat(128));
            ids.forEach(each -> shop.commitAndLose(each, change -> change.start("order", Duration.ZERO)));
            drain();
            shop.awaitTimeouts(ids.size());
            assertThat(shop.timeouts)
                    .extracting(SessionTimeoutEvent::sessionId)
                    .containsExactlyInAnyOrderElementsOf(ids);
        }

        @Test
        void aRowThatCannotBeAppliedHoldsUpOnlyItsSessionUntilItIsDiscarded() {
            shop.commit(id, change -> change.start("order"));
            shop.awaitEmptyOutbox();
            shop.commitAndLose(id, change -> change.stop("order"));
            shop.jdbc.update("UPDATE session_timer_outbox SET version = 2");
            shop.database.heal();
            shop.commit(id, change -> change.start("default"));
            shop.order.fireNow(id);
            shop.commit(id + "other", change -> change.start("order", ofMillis(200)));
            shop.awaitTimeouts(1);
            Wait.until("the row is reported", () -> shop.admin().status().failed() == 1);

            assertThat(shop.timeouts).extracting(SessionTimeoutEvent::sessionId).containsExactly(id + "other");
            assertThat(shop.timers.status(id)).isEmpty();
            OutboxRow failed = shop.admin().failed(10).get(0);
            assertThat(failed.sessionId()).isEqualTo(id);
            assertThat(failed.error()).contains("version 2", "Upgrade");

            assertThat(shop.admin().discard(failed.mark().id() + 1))
                    .as("the sound row behind it")
                    .isFalse();
            assertThat(shop.admin().discard(failed.mark().id())).isTrue();
            shop.awaitTimeouts(2);
            assertThat(shop.timeouts.get(1).attempt()).isEqualTo(1);
            assertThat(shop.timers.status(id)).isPresent();
        }

        @Test
        void aPoolOfOneServesManyCommittingThreadsTheRelayAndTheClaims() throws Exception {
            ExecutorService threads = Executors.newFixedThreadPool(12);
            try (Shop small = new Shop(Shop.Site.of(database, redis.port()), 1)) {
                List<Callable<Boolean>> commits = IntStream.range(0, 120)
                        .<Callable<Boolean>>mapToObj(n -> () -> {
                            small.commit(
                                    "s" + n,
                                    change ->
                                            change.start("order", Duration.ZERO).start("default"));
                            return small.timers.status("s" + n).isPresent();
                        })
                        .toList();
                for (Future<Boolean> appliedAtCommit : threads.invokeAll(commits)) {
                    assertThat(appliedAtCommit.get()).isTrue();
                }
                small.awaitTimeouts(120);
                small.awaitEmptyOutbox();
                assertThat(small.timeouts)
                        .extracting(SessionTimeoutEvent::sessionId)
                        .doesNotHaveDuplicates();
            } finally {
                threads.shutdownNow();
            }
        }

        @Test
        void instancesThatStartTogetherShareOneSchema() {
            Shop.Site empty = Shop.Site.of(database, redis.port());
            DriverManagerDataSource source = new DriverManagerDataSource(empty.url());
            Settings.OutboxSettings settings = new Settings.OutboxSettings(
                    true,
                    OutboxProperties.SchemaInitialization.ALWAYS,
                    Optional.of("together"),
                    ofMinutes(1),
                    ofMinutes(1));
            List<CompletableFuture<Long>> identities = IntStream.range(0, 6)
                    .mapToObj(n -> CompletableFuture.supplyAsync(
                            () -> {
                                OutboxTable table = new OutboxTable(
                                        new OutboxConnections(source), "shop", settings, System::nanoTime);
                                table.open();
                                return table.identity();
                            },
                            task -> new Thread(task).start()))
                    .toList();
            assertThat(identities.stream().map(CompletableFuture::join).distinct())
                    .hasSize(1);
        }

        @Test
        void aMissingTableFailsStartUpAndNamesTheFile() {
            String file =
                    database == Database.MARIADB ? "mysql" : database.name().toLowerCase(Locale.ROOT);
            assertThatThrownBy(() -> Shop.Site.of(database, redis.port()).open("outbox.initialize-schema=never"))
                    .hasStackTraceContaining("classpath:io/github/sessiontimer/outbox/schema-" + file + ".sql");
        }

        private void start(String sessionId) {
            shop.timers.change(sessionId).start("order").applyInTransaction();
        }

        private TimerStatus status() {
            return shop.order.status(id).orElseThrow();
        }

        private void transaction(int propagation, boolean rollBack, Runnable work) {
            TransactionTemplate template = new TransactionTemplate(shop.transactions);
            template.setPropagationBehavior(propagation);
            template.executeWithoutResult(status -> {
                work.run();
                if (rollBack) {
                    status.setRollbackOnly();
                }
            });
        }

        private static void letTimePass() {
            Instant end = Instant.now().plusMillis(400);
            Wait.until("400 ms have passed", () -> Instant.now().isAfter(end));
        }
    }
}
