package io.github.sessiontimer.benchmarks.soak.instance;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.github.sessiontimer.benchmarks.soak.history.HandlerRun;
import io.github.sessiontimer.benchmarks.soak.history.HandlerRun.Exit;
import io.github.sessiontimer.benchmarks.soak.history.Journal;
import io.github.sessiontimer.benchmarks.soak.history.TimerCall;
import io.github.sessiontimer.testing.Ports;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * What {@link RecordingListener} is to an instance, for the timer server. It runs in the soak's own process, and records
 * each run under the name of the server that sent it, so that only that server's faults explain a repeat.
 */
public final class WebhookReceiver implements AutoCloseable {
    private static final int BACKLOG = 512;

    private final Path directory;
    private final ServerClient server;
    private final HttpServer http;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Map<String, Journal> journals = new ConcurrentHashMap<>();

    public WebhookReceiver(Path directory, int serverPort) throws IOException {
        this.directory = directory;
        this.server = new ServerClient(serverPort);
        http = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), BACKLOG);
        http.setExecutor(threads);
        http.createContext("/", this::receive);
        http.start();
    }

    public String urlFor(String serverName) {
        return "http://" + Ports.LOOPBACK + ":" + http.getAddress().getPort() + "/" + serverName;
    }

    @Override
    public void close() throws IOException {
        http.stop(0);
        threads.shutdownNow();
        for (Journal journal : journals.values()) {
            journal.close();
        }
    }

    private void receive(HttpExchange exchange) throws IOException {
        try (exchange) {
            JsonNode event = ServerClient.read(
                            new String(exchange.getRequestBody().readAllBytes(), UTF_8))
                    .required("data");
            String session = event.required("sessionId").asText();
            HandlerRun run = begun(exchange, event, Journal.now());
            Journal journal = journals.computeIfAbsent(run.instance(), name -> new Journal(directory, name));
            long number = journal.begin(session, run);
            HandlerBehavior behavior = HandlerBehavior.of(session);
            Exit exit = behavior.throwsIn(run) ? Exit.THREW : behavior.givesUpIn(run) ? Exit.GAVE_UP : Exit.RETURNED;
            long currentAt = 0;
            if (behavior.millis > 0) {
                Thread.sleep(behavior.millis);
                long askedAt = Journal.now();
                currentAt = server.isCurrent(run.timer(), session, run.eventId()) ? askedAt : 0;
            }
            journal.end(Journal.now(), number, exit, currentAt);
            exchange.sendResponseHeaders(exit == Exit.THREW ? 500 : exit == Exit.GAVE_UP ? 410 : 204, -1);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static HandlerRun begun(HttpExchange exchange, JsonNode event, long at) {
        String timer = event.required("timer").asText();
        return new HandlerRun(
                exchange.getRequestURI().getPath().substring(1),
                timer,
                SoakTimers.numberOf(
                        timer,
                        event.required("stage").asText(),
                        event.required("occurrence").asInt()),
                exchange.getRequestHeaders().getFirst("webhook-id"),
                Journal.micros(Instant.parse(event.required("dueAt").asText())),
                event.required("attempt").asInt(),
                Payloads.digest(event.has("payload") ? event.get("payload").toString() : null),
                event.path("sequence").asLong(TimerCall.NO_SEQUENCE),
                Duration.parse(event.path("used").asText("PT0S")).toNanos() / 1000,
                at,
                at,
                Exit.CUT_OFF,
                0);
    }
}
