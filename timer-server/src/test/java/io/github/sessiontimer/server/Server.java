package io.github.sessiontimer.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.sessiontimer.testing.JavaProcess;
import io.github.sessiontimer.testing.Ports;
import io.github.sessiontimer.testing.RedisServer;
import io.github.sessiontimer.testing.Wait;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.UUID;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** One server for all tests, in a JVM of its own with little memory, with its Redis and its receiver. */
final class Server {

    static final String ALL_TOKEN = UUID.randomUUID().toString();
    static final String CHAT_TOKEN = UUID.randomUUID().toString();
    static final String URL_KEY = UUID.randomUUID().toString();
    static final String SECRET = "whsec_"
            + Base64.getEncoder().encodeToString(UUID.randomUUID().toString().getBytes(UTF_8));

    static final int PORT = Ports.free();
    static final int MANAGEMENT_PORT = Ports.free();
    static final RedisServer redis = RedisServer.start();
    static final Receiver receiver = new Receiver();
    static final JavaProcess process = start();

    private static final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    record Answer(int status, String contentType, String body) {

        JsonNode json() {
            return JsonMapper.shared().readTree(body);
        }

        String text(String field) {
            return json().path(field).asString();
        }
    }

    private Server() {}

    private static JavaProcess start() {
        JavaProcess started = JavaProcess.of(TimerServerApplication.class)
                .jvmOptions("-Xmx96m", "-XX:MaxDirectMemorySize=64m", "-XX:+UseSerialGC", "-XX:+ExitOnOutOfMemoryError")
                .jvmOptions("-XX:ActiveProcessorCount=4", "-Dio.netty.leakDetection.samplingInterval=64")
                .properties(redis.properties())
                .environment(Map.of(
                        "ALL_TOKEN",
                        ALL_TOKEN,
                        "CHAT_TOKEN",
                        CHAT_TOKEN,
                        "SECRET",
                        SECRET,
                        "URL_KEY",
                        URL_KEY,
                        "RECEIVER",
                        receiver.url()))
                .arguments(
                        "--spring.config.location=classpath:timers.yml,classpath:server.yml",
                        "--server.address=127.0.0.1",
                        "--server.port=" + PORT,
                        "--management.server.port=" + MANAGEMENT_PORT)
                .start();
        started.awaitLine("that this instance handles");
        return started;
    }

    /** The body may have single quotes in place of double ones. */
    static Answer post(String path, String body, Object... values) {
        return postAs(ALL_TOKEN, path, body, values);
    }

    static Answer postAs(String token, String path, String body, Object... values) {
        return send(request(token, path)
                .POST(HttpRequest.BodyPublishers.ofString(
                        body.replace('\'', '"').formatted(values))));
    }

    static Answer get(String path) {
        return send(request(ALL_TOKEN, path));
    }

    static Answer status(String timer, String sessionId) {
        return get("/timers/" + timer + "/status?sessionId=" + URLEncoder.encode(sessionId, UTF_8));
    }

    static void awaitState(String timer, String sessionId, String state) {
        Wait.until(
                sessionId + " is '" + state + "'",
                Duration.ofSeconds(60),
                () -> status(timer, sessionId).text("state").equals(state));
    }

    static void awaitEnd(String timer, String sessionId) {
        awaitState(timer, sessionId, "");
    }

    static Answer actuator(String path) {
        return send(HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + MANAGEMENT_PORT + "/actuator" + path)));
    }

    static HttpRequest.Builder request(String token, String path) {
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + PORT + "/v1" + path))
                .header("Authorization", "Bearer " + token);
    }

    static Answer send(HttpRequest.Builder request) {
        HttpResponse<String> response = http.sendAsync(
                        request.timeout(Duration.ofSeconds(60)).build(), HttpResponse.BodyHandlers.ofString())
                .join();
        return new Answer(
                response.statusCode(),
                response.headers().firstValue("Content-Type").orElse(""),
                response.body());
    }

    static String newId() {
        return UUID.randomUUID().toString();
    }
}
