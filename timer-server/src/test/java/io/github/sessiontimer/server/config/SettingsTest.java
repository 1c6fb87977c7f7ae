package io.github.sessiontimer.server.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.core.io.ByteArrayResource;

class SettingsTest {

    private static final String TOKEN = "7c1f0b6e9a2d4c58b3e0";
    private static final String SECRET = "whsec_" + Base64.getEncoder().encodeToString(new byte[24]);
    private static final String CLIENT = "clients: {chat: {token: " + TOKEN + "}}";

    private static ConfigurableEnvironment environment(String yaml, Map<String, Object> variables) throws IOException {
        ConfigurableEnvironment environment = new StandardEnvironment();
        String name = StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME;
        environment.getPropertySources().replace(name, new SystemEnvironmentPropertySource(name, variables));
        new YamlPropertySourceLoader()
                .load("test", new ByteArrayResource(yaml.getBytes(UTF_8)))
                .forEach(environment.getPropertySources()::addLast);
        return environment;
    }

    private static ServerSettings read(String yaml, Map<String, Object> variables) throws IOException {
        return ServerSettingsReader.read(environment("timer-server: {" + yaml + "}", variables), timer -> {
            if (!Set.of("idle", "agent-reply", "order.paid").contains(timer)) {
                throw new IllegalArgumentException("Unknown timer '" + timer + "'.");
            }
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            ""                                                   | There is no client
            clients: {chat: }                                    | chat.token is not set
            clients: {chat: {token: hunter2}}                    | chat.token is too short
            clients: {chat: {token: '${A_VARIABLE_THAT_IS_NOT_SET}'}} | still a placeholder
            clients: {chat: {token: please-change-me-hunter2}}   | still a placeholder
            clients: {chat: {token: '<put hunter2 in here>'}}    | still a placeholder
            clients: {chat: {token: 'TOKEN hunter2'}}            | has a space
            clients: {a: {token: TOKEN}, b: {token: TOKEN}}      | b.token is the same as
            clients: {chat: {token: TOKEN, timer: idle}}         | chat.timer is no key
            clients: {chat: {token: TOKEN, timers: []}}          | chat.timers is empty
            clients: {chat: {token: TOKEN, timers: }}            | chat.timers is empty
            clients: {chat: {token: TOKEN, timers: [idel]}}      | Unknown timer 'idel'
            clients: {chat: {tokn: TOKEN}}                       | chat.tokn is no key
            CLIENT, webhook: {idle: {secret: SECRET}}            | webhook.idle.secret is no key
            CLIENT, webhooks: {idel: {url: URL, secret: SECRET}} | Unknown timer 'idel'
            CLIENT, webhooks: {idle: {url: URL}}                 | idle.secret is not set
            CLIENT, webhooks: {idle: {url: URL, secret: whsec_hunter2}}            | at least 24 bytes
            CLIENT, webhooks: {idle: {url: URL, secret: [SECRET, 'hunter2 !']}}    | in base64
            CLIENT, webhooks: {idle: {url: URL, secret: '${NOT_SET_EITHER}'}}      | still a placeholder
            CLIENT, webhooks: {idle: {secret: SECRET}}                             | idle.url must be
            CLIENT, webhooks: {idle: {url: 'file:/hunter2', secret: SECRET}}       | idle.url must be
            CLIENT, webhooks: {idle: {url: 'http://chat.test:80800/hunter2', secret: SECRET}} | idle.url must be
            CLIENT, webhooks: {idle: {url: 'http://me:hunter2@chat.test', secret: SECRET}} | idle.url must be
            CLIENT, webhooks: {idle: {url: URL, secret: SECRET, timeout: 15}}      | idle.timeout is '15'
            """)
    void aMistakeStopsStartUpAndNoSecretIsShown(String yaml, String message) {
        String filled = yaml.replace("CLIENT", CLIENT)
                .replace("TOKEN", TOKEN)
                .replace("SECRET", SECRET)
                .replace("URL", "'https://chat.test/a'");

        assertThatThrownBy(() -> read(filled, Map.of()))
                .isInstanceOf(BadSettingsException.class)
                .hasMessageContaining(message)
                .hasMessageNotContainingAny(TOKEN, SECRET, "hunter2")
                .hasNoCause();
    }

    @Test
    void environmentVariablesDeclareAndOverrideInBothSpellings() throws IOException {
        ServerSettings settings = read(
                "webhooks: {agent-reply: {url: 'http://old.test'}, '[order.paid]': {url: 'http://shop_1:81/a', secret: "
                        + SECRET + "}}",
                Map.of(
                        "TIMER_SERVER_PORT", "tcp://kubernetes-sets-this",
                        "TIMER_SERVER_CLIENTS_HELP_DESK_TOKEN", TOKEN,
                        "TIMER_SERVER_CLIENTS_HELP_DESK_TIMERS", "idle, agent-reply",
                        "TIMERSERVER_WEBHOOKS_AGENTREPLY_URL", "https://new.test/key",
                        "TIMER_SERVER_WEBHOOKS_AGENT_REPLY_SECRET", SECRET + "," + SECRET));

        assertThat(settings.clients()).singleElement().satisfies(client -> {
            assertThat(client.hasToken(TOKEN.getBytes(UTF_8))).isTrue();
            assertThat(client.timers()).containsExactly("idle", "agent-reply");
        });
        assertThat(settings.webhooks())
                .containsExactlyInAnyOrder(
                        new Webhook(
                                "agent-reply",
                                URI.create("https://new.test/key"),
                                List.of(SECRET, SECRET),
                                Duration.ofSeconds(15)),
                        new Webhook(
                                "order.paid",
                                URI.create("http://shop_1:81/a"),
                                List.of(SECRET),
                                Duration.ofSeconds(15)));
        assertThat(settings.toString()).doesNotContain(TOKEN, SECRET, "/key");
    }

    @ParameterizedTest
    @CsvSource({"a: b, 9080", "server.port: 7000, 8000", "server.port: 0, 0", "management.server.port: 81, 81"})
    void theManagementPortIsOnLoopbackAndFollowsTheServersPort(String yaml, String port) throws IOException {
        ConfigurableEnvironment environment = environment(yaml, Map.of());

        new ServerDefaults().postProcessEnvironment(environment, new SpringApplication());

        assertThat(environment.getProperty("management.server.port")).isEqualTo(port);
        assertThat(environment.getProperty("management.server.address")).isEqualTo("127.0.0.1");
    }
}
