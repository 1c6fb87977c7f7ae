package io.github.sessiontimer.actuator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.sessiontimer.OnSessionTimeout;
import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimerAdmin;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.actuator.Host.Answer;
import io.github.sessiontimer.testing.RedisExtension;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** An operator finds the tenant that holds up a timer, and deals with that one alone. */
class GroupRoutesTest {

    @RegisterExtension
    static final RedisExtension redis = new RedisExtension();

    private static Host host;
    private static SessionTimerAdmin admin;

    private final Set<String> groups = new HashSet<>();

    static class Webhooks {

        final CountDownLatch answer = new CountDownLatch(1);

        @OnSessionTimeout("webhook")
        void call() throws InterruptedException {
            answer.await();
        }

        @OnSessionTimeout("inorder")
        void inOrder(SessionTimeoutEvent event) {
            host.application().handled.add(event.sessionId());
        }
    }

    @BeforeAll
    static void start() throws Exception {
        host = new Host(Host.builder(redis.properties())
                .sources(Webhooks.class)
                .properties(Host.documented("access"))
                .properties("session-timer.timers.webhook.timeout=0s", "session-timer.timers.inorder.ordered=true")
                .run());
        admin = host.context().getBean(SessionTimerAdmin.class);
    }

    @AfterAll
    static void stop() {
        host.context().getBean(Webhooks.class).answer.countDown();
        host.close();
    }

    @AfterEach
    void endAllGroups() {
        groups.forEach(admin::stopGroup);
        admin.suspendedGroups().forEach(admin::resumeGroup);
    }

    @Test
    void theNotesNameTheTenantAndSuspendingItEndsTheAlertsCause() throws Exception {
        IntStream.range(0, 20).forEach(n -> startDue("webhook", "hung-" + n, "acme"));
        eventually(() -> assertThat(notes("webhook"))
                .containsExactly(
                        "This instance has 6 workers in this timer's handlers: the group 'acme' holds 6.",
                        "The group 'acme' has the largest backlog: 14 timeouts."));
        assertThat(host.get("sessiontimers").at("timers.webhook.groupsBehind[*].group"))
                .isEqualTo(List.of("acme"));
        eventually(() -> assertThat(gauge("overdue")).isPositive());

        assertThat(post("suspend-group", "acme").status()).isEqualTo(204);

        eventually(() -> assertThat(gauge("overdue")).isZero());
        assertThat(gauge("suspended_overdue")).isPositive();
        assertThat(host.get("prometheus").body()).contains("session_timer_").doesNotContain("acme");
        eventually(() -> assertThat(notes("webhook"))
                .containsExactly("The suspended group 'acme' has 14 due."
                        + " No instance claims a group's timeouts until it is resumed."));

        host.context().getBean(Webhooks.class).answer.countDown();
        assertThat(post("resume-group", "acme").status()).isEqualTo(204);
        eventually(() ->
                assertThat(host.get("sessiontimers/group?id=acme").at("count")).isEqualTo(0));
        assertThat(notes("webhook")).isEmpty();
    }

    @Test
    void theBacklogListsTheFurthestBehindFirst() throws Exception {
        startDue("unheard", "a-1", "acme");
        startDue("unheard", "g-1", "globex");
        startDue("unheard", "g-2", "globex");
        host.timer("unheard").start("plain", Duration.ZERO);
        post("suspend-group", "acme");

        Answer backlog = host.get("sessiontimers/unheard/backlog");

        assertThat(backlog.at("groups[0,1].group")).isEqualTo(List.of("acme", "globex"));
        assertThat(backlog.at("groups[*].due")).isEqualTo(List.of(1, 2, 1));
        assertThat(backlog.at("groups[*].suspended")).isEqualTo(List.of(true, false, false));
        assertThat(backlog.at("groups[0].oldestDueAt"))
                .isEqualTo(host.timer("unheard")
                        .status("a-1")
                        .orElseThrow()
                        .dueAt()
                        .toString());
        assertThat(host.get("sessiontimers/unheard/backlog?limit=1").at("groups[*].group"))
                .isEqualTo(List.of("acme"));
        host.timer("unheard").stop("plain");
    }

    @Test
    void theLargestBacklogIsListedAlsoWhenTenOthersAreFurtherBehind() {
        List<String> small = IntStream.range(10, 22).mapToObj(n -> "small-" + n).toList();
        small.forEach(group -> startDue("unheard", group, group));
        startDue("unheard", "l-1", "large");
        startDue("unheard", "l-2", "large");

        eventually(() -> assertThat(host.get("sessiontimers").at("timers.unheard.groupsBehind[*].group"))
                .isEqualTo(Stream.concat(small.stream().limit(10), Stream.of("large"))
                        .toList()));
    }

    @Test
    void anOrderedTimerSaysThatItWaitsAtASuspendedGroup() throws Exception {
        post("suspend-group", "acme");
        startDue("inorder", "first", "acme");
        startDue("inorder", "second", "globex");

        eventually(() -> assertThat(notes("inorder"))
                .first()
                .asString()
                .contains("The suspended group 'acme' has 1 due", "waits at a suspended group's first timeout"));
        assertThat(host.application().handled).doesNotContain("second");
    }

    @ParameterizedTest
    @CsvSource({"replay-all, true", "discard-all, false"})
    void deadLettersOfOneGroupLeaveTheOthersAlone(String action, boolean delivered) throws Exception {
        String early = action + "-early";
        bury(early, "acme");
        bury("other", "globex");
        String diedBy = (String) host.get("sessiontimers/time").at("now");
        bury(action + "-late", "acme");
        host.application().mended.addAll(List.of(early, action + "-late"));
        String path = "sessiontimers/flaky/dead-letters";

        assertThat(host.post(path, Map.of("action", action, "group", "acme", "diedBy", diedBy))
                        .at("changed"))
                .isEqualTo(1);
        assertThat(deadSessions()).containsExactly("other", action + "-late");
        assertThat(host.post(path, Map.of("action", action, "group", "acme")).at("changed"))
                .isEqualTo(1);
        assertThat(deadSessions()).containsExactly("other");
        eventually(() -> assertThat(host.application().handled.contains(early)).isEqualTo(delivered));
    }

    static Stream<List<String>> names() {
        return Stream.of(
                List.of(" <b>a/b?c ", "' <b>a/b?c '"),
                List.of("two\nlines\0'\\", "'two\\nlines\\u0000\\'\\\\'"),
                List.of("\u202eשלום $1 %s", "'\\u202eשלום $1 %s'"),
                List.of("é".repeat(64), "'" + "é".repeat(64) + "'"));
    }

    @ParameterizedTest
    @MethodSource("names")
    void anyNameIsExactInFieldsAndKeepsItsNoteInOnePiece(List<String> nameAndQuoted) throws Exception {
        String name = nameAndQuoted.get(0);
        post("suspend-group", name);
        assertThat(host.get("sessiontimers/suspended-groups").at("groups")).isEqualTo(List.of(name));
        assertThat(host.get("sessiontimers").at("suspendedGroups")).isEqualTo(List.of(name));
        startDue("default", name, name);

        eventually(() -> assertThat(notes("default")).singleElement().asString().contains(nameAndQuoted.get(1)));
        assertThat(host.get("sessiontimers/default/backlog").at("groups[0].group"))
                .isEqualTo(name);

        post("resume-group", name);
        eventually(() -> assertThat(host.application().handled).contains(name));
    }

    @ParameterizedTest
    @CsvSource({
        "'', suspend-group",
        "'', resume-group",
        "/flaky/dead-letters, replay-all",
        "/flaky/dead-letters, discard-all"
    })
    void aBadNameIsRefusedAndIsNotTakenForAllGroups(String path, String action) throws Exception {
        bury("kept", "acme");
        for (Map.Entry<String, String> bad :
                Map.of("", "is empty", "x".repeat(256), "has 256 bytes").entrySet()) {
            Answer answer = host.post("sessiontimers" + path, Map.of("action", action, "group", bad.getKey()));

            assertThat(answer.status()).isEqualTo(400);
            assertThat(answer.at("error"))
                    .isEqualTo("The group " + bad.getValue() + ". It must be 1 to 128 bytes of UTF-8.");
        }
        assertThat(deadSessions()).containsExactly("kept");
    }

    @ParameterizedTest
    @CsvSource({
        "default/backlog?limit=0, 1 to 1000",
        "default/backlog?limit=x, 1 to 1000",
        "defualt/backlog, Unknown timer"
    })
    void aBadQuestionForTheBacklogIsRefused(String path, String reason) throws Exception {
        Answer answer = host.get("sessiontimers/" + path);

        assertThat(answer.status()).isEqualTo(400);
        assertThat(answer.at("error")).asString().contains(reason);
    }

    @Test
    void oneSuspensionTooManyIsRefusedWithTheWayOut() throws Exception {
        IntStream.range(0, 1000).forEach(n -> admin.suspendGroup("tenant-" + n));

        Answer answer = post("suspend-group", "acme");

        assertThat(answer.status()).isEqualTo(409);
        assertThat(answer.at("error")).asString().contains("Resume one");
    }

    private void startDue(String timer, String sessionId, String group) {
        groups.add(group);
        host.timer(timer)
                .start(sessionId, StartOptions.defaults().timeout(Duration.ZERO).group(group));
    }

    private void bury(String sessionId, String group) {
        startDue("flaky", sessionId, group);
        eventually(() -> assertThat(deadSessions()).contains(sessionId));
    }

    private static List<Object> deadSessions() throws Exception {
        return List.copyOf(
                (List<?>) host.get("sessiontimers/flaky/timers?state=dead").at("entries[*].sessionId"));
    }

    private static List<Object> notes(String timer) throws Exception {
        return List.copyOf((List<?>) host.get("sessiontimers").at("timers." + timer + ".notes"));
    }

    private static double gauge(String name) throws Exception {
        return host.metric("session_timer_" + name + "_seconds{timer=\"webhook\"}");
    }

    private static Answer post(String action, String group) throws Exception {
        return host.post("sessiontimers", Map.of("action", action, "group", group));
    }

    private static void eventually(ThrowingRunnable assertion) {
        await().atMost(Duration.ofSeconds(30)).untilAsserted(assertion);
    }
}
