package io.github.sessiontimer.server.config;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import org.springframework.boot.EnvironmentPostProcessor;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.MutablePropertySources;
import org.springframework.core.io.ClassPathResource;

/**
 * Puts the server's defaults below all other configuration. In an {@code application.yml} they would be lost to {@code
 * spring.config.location}, and the management port would be open to the network.
 */
final class ServerDefaults implements EnvironmentPostProcessor {

    /** Derived from the server's port, so that instances on one machine need only that to differ. */
    private static final int MANAGEMENT_PORT_OFFSET = 1000;

    private static final int LAST_PORT = 65_535;

    @Override
    public void postProcessEnvironment(ConfigurableEnvironment environment, SpringApplication application) {
        MutablePropertySources sources = environment.getPropertySources();
        try {
            new YamlPropertySourceLoader()
                    .load("the server's defaults", new ClassPathResource("timer-server-defaults.yml"))
                    .forEach(sources::addLast);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        int port = Binder.get(environment).bind("server.port", Integer.class).orElse(0);
        int management = port <= 0 || port + MANAGEMENT_PORT_OFFSET > LAST_PORT ? 0 : port + MANAGEMENT_PORT_OFFSET;
        sources.addLast(new MapPropertySource("the management port", Map.of("management.server.port", management)));
    }
}
