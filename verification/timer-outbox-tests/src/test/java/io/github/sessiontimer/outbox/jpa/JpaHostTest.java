package io.github.sessiontimer.outbox.jpa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.sessiontimer.OnSessionTimeout;
import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.testing.DatabaseServer;
import io.github.sessiontimer.testing.RedisExtension;
import io.github.sessiontimer.testing.Wait;
import io.micrometer.tracing.BaggageInScope;
import io.micrometer.tracing.Tracer;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.Id;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.slf4j.MDC;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** A whole Spring Boot host, with JPA on PostgreSQL, a pool of one, and Actuator over HTTP. */
class JpaHostTest {

    @RegisterExtension
    static final RedisExtension redis = RedisExtension.shared();

    private static DatabaseServer postgres;
    private static ConfigurableApplicationContext host;
    private static SessionTimerService timers;
    private static TransactionTemplate transaction;

    @SpringBootConfiguration
    @EnableAutoConfiguration
    static class Application {

        final CompletableFuture<String> groupAndTenant = new CompletableFuture<>();

        @OnSessionTimeout("traced")
        void on(SessionTimeoutEvent event) {
            groupAndTenant.complete(event.group().orElse("no group") + " of " + MDC.get("tenant"));
        }
    }

    @Entity(name = "purchase")
    static class Purchase {
        @Id
        String id;
    }

    @BeforeAll
    static void start() {
        postgres = DatabaseServer.postgres("fsync=off");
        host = new SpringApplicationBuilder(Application.class)
                .properties(redis.propertyValues())
                .properties(
                        "server.address=127.0.0.1",
                        "server.port=0",
                        "spring.datasource.url=" + postgres.newDatabase(),
                        "spring.datasource.hikari.maximum-pool-size=1",
                        "spring.jpa.hibernate.ddl-auto=create",
                        "spring.sql.init.mode=always",
                        "spring.sql.init.schema-locations=classpath:io/github/sessiontimer/outbox/schema-postgresql.sql",
                        "management.endpoints.web.exposure.include=sessiontimers,prometheus",
                        "management.endpoint.sessiontimers.access=unrestricted",
                        "session-timer.command-timeout=10s",
                        "management.tracing.baggage.remote-fields=tenant",
                        "management.tracing.baggage.correlation.fields=tenant",
                        "session-timer.timeout=1h",
                        "session-timer.timers.traced.timeout=10ms",
                        "session-timer.timers.traced.propagate=true",
                        "session-timer.outbox.enabled=true",
                        "session-timer.outbox.poll-interval=100ms")
                .run();
        timers = host.getBean(SessionTimerService.class);
        transaction = new TransactionTemplate(host.getBean(PlatformTransactionManager.class));
    }

    @AfterAll
    static void stop() {
        host.close();
        postgres.close();
    }

    @Test
    void aTimerCommitsWithItsEntityOrNotAtAll() {
        place("p1");
        assertThat(timers.stop("p1")).isEqualTo(StopResult.STOPPED);
        // The duplicate key is found only by the flush, within the commit.
        assertThatThrownBy(() -> place("p1")).hasStackTraceContaining("duplicate key");
        place("p2");
        assertThat(timers.status("p1")).isEmpty();
        assertThat(timers.status("p2")).isPresent();
    }

    @Test
    void aGroupAndTheCallersBaggageReachTheHandler() throws Exception {
        Tracer tracer = host.getBean(Tracer.class);

        transaction.executeWithoutResult(status -> {
            try (Tracer.SpanInScope unusedSpan =
                            tracer.withSpan(tracer.nextSpan().start());
                    BaggageInScope unusedBaggage = tracer.createBaggageInScope("tenant", "acme")) {
                timers.change("ticket")
                        .start("traced", StartOptions.defaults().group("desk-7"))
                        .applyInTransaction();
            }
        });

        assertThat(host.getBean(Application.class).groupAndTenant.get(3, TimeUnit.MINUTES))
                .isEqualTo("desk-7 of acme");
    }

    private static void place(String id) {
        JpaTransactionManager manager = (JpaTransactionManager) transaction.getTransactionManager();
        EntityManager entities =
                SharedEntityManagerCreator.createSharedEntityManager(manager.getEntityManagerFactory());
        transaction.executeWithoutResult(status -> {
            Purchase purchase = new Purchase();
            purchase.id = id;
            entities.persist(purchase);
            timers.change(id).start("default").applyInTransaction();
        });
    }

    @Test
    void aFailedRowShowsInTheGaugesAndTheEndpointWhichDiscardsIt() throws Exception {
        JdbcTemplate jdbc = host.getBean(JdbcTemplate.class);
        long id = transaction.execute(status -> {
            timers.change("damaged").start("default").applyInTransaction();
            return jdbc.queryForObject(
                    "UPDATE session_timer_outbox SET steps = 'x', called_at = called_at - 100e6 WHERE session_id = 'damaged' RETURNING id",
                    Long.class);
        });
        Wait.until(
                "the gauges have the row",
                () -> call("GET", "prometheus").body().contains("session_timer_outbox_failed 1.0"));
        assertThat(call("GET", "prometheus").body())
                .containsPattern("session_timer_outbox_pending [1-3].0")
                .containsPattern("session_timer_outbox_age_seconds 1[0-9][0-9]\\.");
        assertThat(call("GET", "sessiontimers/outbox").body())
                .contains("\"failed\":1", "\"id\":" + id, "\"sessionId\":\"damaged\"", "steps are damaged");

        assertThat(call("DELETE", "sessiontimers/outbox?id=x").statusCode()).isEqualTo(400);
        assertThat(call("DELETE", "sessiontimers/outbox?id=" + id).statusCode()).isEqualTo(204);
        assertThat(call("DELETE", "sessiontimers/outbox?id=" + id).statusCode()).isEqualTo(404);
        Wait.until(
                "the gauge is back",
                () -> call("GET", "prometheus").body().contains("session_timer_outbox_age_seconds 0.0"));
    }

    private static HttpResponse<String> call(String method, String path) throws Exception {
        URI uri = URI.create(
                "http://127.0.0.1:" + host.getEnvironment().getProperty("local.server.port") + "/actuator/" + path);
        return HttpClient.newHttpClient()
                .send(
                        HttpRequest.newBuilder(uri)
                                .method(method, HttpRequest.BodyPublishers.noBody())
                                .build(),
                        HttpResponse.BodyHandlers.ofString());
    }
}
