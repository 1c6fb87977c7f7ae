package io.github.sessiontimer.server;

import static io.github.sessiontimer.server.Server.ALL_TOKEN;
import static io.github.sessiontimer.server.Server.PORT;
import static io.github.sessiontimer.server.Server.actuator;
import static io.github.sessiontimer.server.Server.get;
import static io.github.sessiontimer.server.Server.newId;
import static io.github.sessiontimer.server.Server.post;
import static io.github.sessiontimer.server.Server.process;
import static io.github.sessiontimer.server.Server.receiver;
import static io.github.sessiontimer.server.Server.status;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.server.Receiver.Hook;
import io.github.sessiontimer.testing.Wait;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The server has a heap of 96 MiB, and ends if that runs out. */
class LimitsTest {

    private final String id = newId();

    @AfterEach
    void theServerIsWell() {
        assertThat(get("/ping").status()).isEqualTo(200);
        assertThat(process.lines()).noneMatch(line -> line.matches(".*(OutOf\\w*Memory|LEAK|A request failed).*"));
    }

    private static Socket open(String beginning) throws IOException {
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), PORT);
        socket.setSoTimeout(60_000);
        socket.getOutputStream().write(beginning.getBytes(UTF_8));
        return socket;
    }

    private static String head(String lastHeader) {
        return "POST /v1/changes HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer " + ALL_TOKEN + "\r\n" + lastHeader
                + "\r\n\r\n";
    }

    private static String statusLine(Socket socket) throws IOException {
        return new String(socket.getInputStream().readNBytes(12), UTF_8);
    }

    @Test
    void aLargeBodyIsRefusedBeforeItIsSentOrAsSoonAsItIsTooLarge() throws Exception {
        try (Socket announced = open(head("Content-Length: 10000000000"))) {
            assertThat(statusLine(announced)).isEqualTo("HTTP/1.1 413");
        }
        try (Socket chunked = open(head("Transfer-Encoding: chunked") + "fffffff\r\n")) {
            chunked.getOutputStream().write(new byte[(512 << 10) + 1]);
            assertThat(statusLine(chunked)).isEqualTo("HTTP/1.1 413");
        }
        String largest = "%-" + (512 << 10) + "s";
        String stop = "{\"sessionId\": \"" + id + "\"}";
        assertThat(post("/timers/idle/stop", largest, stop).status()).isEqualTo(200);
        assertThat(post("/timers/idle/stop", largest + " ", stop).text("status"))
                .isEqualTo("413");
    }

    @Test
    void slowSendersAreCutOffAndCanNeitherFillTheHeapNorHoldUpOthers() throws Exception {
        List<Socket> stalled = new ArrayList<>();
        try (Socket kept = open("GET /v1/ping HTTP/1.1\r\nHost: test\r\n\r\n")) {
            for (int i = 0; i < 300; i++) {
                stalled.add(open(head("Content-Length: 500001")));
                stalled.get(i).getOutputStream().write(new byte[500_000]);
            }
            assertThat(post("/timers/idle/start", "{'sessionId': '%s'}", id).status())
                    .isEqualTo(200);
            try (Socket trickling = open("POST /v1/changes HTTP/1.1\r\nX-Slow: ")) {
                Wait.until("the trickle is answered", Duration.ofSeconds(60), () -> {
                    trickling.getOutputStream().write('x');
                    Thread.sleep(100);
                    return trickling.getInputStream().available() > 0;
                });
                assertThat(statusLine(trickling)).isEqualTo("HTTP/1.1 408");
            }
            Set<String> answers = new TreeSet<>();
            for (Socket socket : stalled) {
                answers.add(new String(socket.getInputStream().readAllBytes(), UTF_8).substring(9, 12));
            }
            assertThat(answers).containsExactly("408", "503");

            kept.getOutputStream()
                    .write("GET /v1/ping HTTP/1.1\r\nHost: test\r\nConnection: close\r\n\r\n".getBytes(UTF_8));
            String both = new String(kept.getInputStream().readAllBytes(), UTF_8);
            assertThat(both.split("HTTP/1.1 401", -1))
                    .as("an idle connection stays")
                    .hasSize(3);
        } finally {
            for (Socket socket : stalled) {
                socket.close();
            }
        }
        assertThat(post("/timers/idle/stop", "%-500000s", "{\"sessionId\": \"" + id + "\"}")
                        .status())
                .isEqualTo(200);
    }

    @Test
    void whatCannotBeReadAsARequestIsAProblemToo() throws Exception {
        String tooLong = "a".repeat(10_000);
        assertProblem("/v1/timers/idle/status?sessionId=auth0|42", "X: y", 400, "Percent-encode");
        assertProblem("/v1/timers/idle/status?sessionId=100%", "X: y", 400, "Percent-encode");
        assertProblem("/v1/timers/idle/status?sessionId=" + tooLong, "X: y", 414, "512 bytes");
        assertProblem("/v1/ping", "X: " + tooLong, 431, "headers are too large");
    }

    private static void assertProblem(String address, String header, int status, String cause) throws IOException {
        try (Socket socket =
                open("GET " + address + " HTTP/1.1\r\nHost: test\r\nConnection: close\r\n" + header + "\r\n\r\n")) {
            assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
                    .contains(" " + status + " ", "application/problem+json", "\"status\":" + status, cause)
                    .endsWith("}");
        }
    }

    private void startMany(int count, String options) {
        IntStream.range(0, count)
                .parallel()
                .forEach(i -> assertThat(post("/timers/slow/start", "{'sessionId': '%s', " + options + "}", id + i)
                                .status())
                        .isEqualTo(200));
    }

    private List<Hook> arrived(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> receiver.of(id + i).peek())
                .filter(Objects::nonNull)
                .toList();
    }

    private void acknowledgeAll(int count) {
        Wait.until("all are delivered", () -> {
            for (Hook hook : arrived(count)) {
                if (hook.exchange().getResponseCode() < 0) {
                    hook.acknowledge();
                }
            }
            return arrived(count).stream()
                            .filter(hook -> hook.exchange().getResponseCode() > 0)
                            .count()
                    == count;
        });
    }

    @Test
    void aThousandWebhooksHangOnFewThreadsAndDelayNoOtherTimerOrGroup() throws Exception {
        startMany(1300, "'group': 'dead'");
        Wait.until("the timer's workers are taken", () -> arrived(1300).size() > 1040);

        post("/timers/idle/start", "{'sessionId': 'timer %s', 'timeout': '0s'}", id);
        post("/timers/slow/start", "{'sessionId': 'group %s', 'group': 'alive'}", id);
        receiver.next("timer " + id).acknowledge();
        receiver.next("group " + id).acknowledge();
        Matcher peak = Pattern.compile("(?m)^jvm_threads_peak_threads (\\d+)")
                .matcher(actuator("/prometheus").body());
        assertThat(peak.find()).isTrue();
        assertThat(Integer.parseInt(peak.group(1))).isLessThan(100);
        assertThat(arrived(1300)).hasSizeBetween(1000, 1200);
        acknowledgeAll(1300);
    }

    @Test
    void largePayloadsForADeadReceiverWaitInRedis() throws Exception {
        startMany(300, "'payload': '" + "x".repeat(250_000) + "'");

        post("/timers/idle/start", "{'sessionId': 'timer %s', 'timeout': '0s'}", id);
        receiver.next("timer " + id).acknowledge();
        assertThat(arrived(300)).hasSizeLessThan(60);
        acknowledgeAll(300);
    }
}
