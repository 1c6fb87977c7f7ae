package io.github.sessiontimer.internal.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.Map;
import org.springframework.boot.env.PropertiesPropertySourceLoader;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.mock.env.MockEnvironment;

/** Configuration in each of the forms that Spring Boot loads. */
final class Sources {

    private Sources() {}

    static Settings read(PropertySource<?>... highestFirst) {
        MockEnvironment environment = new MockEnvironment();
        for (PropertySource<?> source : highestFirst) {
            environment.getPropertySources().addLast(source);
        }
        return SettingsReader.read(environment);
    }

    static PropertySource<?> yaml(String text) throws IOException {
        return new YamlPropertySourceLoader()
                .load("yaml", new ByteArrayResource(text.getBytes(UTF_8)))
                .get(0);
    }

    static PropertySource<?> properties(String text) throws IOException {
        return new PropertiesPropertySourceLoader()
                .load("properties", new ByteArrayResource(text.getBytes(UTF_8)))
                .get(0);
    }

    static PropertySource<?> variables(Map<String, Object> variables) {
        return new SystemEnvironmentPropertySource("systemEnvironment", variables);
    }
}
