package io.github.sessiontimer.actuator;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.jayway.jsonpath.JsonPath;
import io.github.sessiontimer.OnSessionTimeout;
import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimer;
import io.github.sessiontimer.SessionTimerService;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import net.minidev.json.JSONObject;
import org.springframework.beans.factory.config.YamlPropertiesFactoryBean;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.io.ByteArrayResource;

/** A web application with Actuator on loopback, and a client of it. */
record Host(ConfigurableApplicationContext context) implements AutoCloseable {

    private static final HttpClient HTTP = HttpClient.newHttpClient();

    static SpringApplicationBuilder builder(Map<String, String> redis) {
        return new SpringApplicationBuilder(Application.class)
                .properties(Map.<String, Object>copyOf(redis))
                .properties(
                        "server.address=127.0.0.1",
                        "server.port=0",
                        "management.endpoints.web.exposure.include=health,prometheus,sessiontimers",
                        "management.endpoint.health.show-details=always",
                        "management.health.redis.enabled=false",
                        "session-timer.namespace=chat",
                        "session-timer.command-timeout=10s",
                        "session-timer.timers.idle.stages[0].name=warn",
                        "session-timer.timers.idle.stages[0].after=1h",
                        "session-timer.timers.idle.stages[1].name=close",
                        "session-timer.timers.idle.stages[1].after=1h",
                        "session-timer.timers.flaky.retry.max-attempts=1",
                        "session-timer.timers.numbers.timeout=0s",
                        "session-timer.timers.numbers.retry.max-attempts=1",
                        "session-timer.timers.unheard.timeout=1h");
    }

    /** Returns the YAML example in the manual that has this word in it. */
    static Properties documented(String word) throws IOException {
        String example = Pattern.compile("(?s)```yaml(.*?)```")
                .matcher(Files.readString(Path.of("../../docs/operations.md")))
                .results()
                .map(block -> block.group(1))
                .filter(block -> block.contains(word))
                .findFirst()
                .orElseThrow();
        YamlPropertiesFactoryBean yaml = new YamlPropertiesFactoryBean();
        yaml.setResources(new ByteArrayResource(example.getBytes(UTF_8)));
        return yaml.getObject();
    }

    SessionTimer timer(String name) {
        return context.getBean(SessionTimerService.class).timer(name);
    }

    Application application() {
        return context.getBean(Application.class);
    }

    Answer get(String path) throws Exception {
        return send(request(path));
    }

    Answer post(String path, Map<String, String> body) throws Exception {
        return send(request(path)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(JSONObject.toJSONString(body))));
    }

    /** Returns the value of one series, written as Prometheus shows it. */
    double metric(String series) throws Exception {
        return get("prometheus")
                .body()
                .lines()
                .filter(line -> line.startsWith(series + " "))
                .mapToDouble(line -> Double.parseDouble(line.substring(series.length())))
                .findFirst()
                .orElseThrow(() -> new AssertionError("No series " + series));
    }

    private HttpRequest.Builder request(String path) {
        String port = context.getEnvironment().getProperty("local.server.port");
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/actuator/" + path))
                .timeout(Duration.ofSeconds(20));
    }

    private static Answer send(HttpRequest.Builder request) throws Exception {
        HttpResponse<String> response = HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
        return new Answer(response.statusCode(), response.body());
    }

    @Override
    public void close() {
        context.close();
    }

    record Answer(int status, String body) {

        Object at(String jsonPath) {
            return JsonPath.read(body, jsonPath);
        }
    }

    @EnableAutoConfiguration
    static class Application {

        final Set<String> handled = ConcurrentHashMap.newKeySet();
        final Set<String> mended = ConcurrentHashMap.newKeySet();

        @OnSessionTimeout("default")
        void onDefault(SessionTimeoutEvent event) {
            handled.add(event.sessionId());
        }

        @OnSessionTimeout("idle")
        void onIdle(SessionTimeoutEvent event) {
            handled.add(event.sessionId());
        }

        @OnSessionTimeout("numbers")
        void onNumber(SessionTimeoutEvent event) {
            handled.add(event.sessionId() + event.payload(Integer.class));
        }

        @OnSessionTimeout("flaky")
        void onFlaky(SessionTimeoutEvent event) {
            if (!mended.contains(event.sessionId())) {
                throw new IllegalStateException("The database is away");
            }
            handled.add(event.sessionId());
        }
    }
}
