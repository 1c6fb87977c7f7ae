package io.github.sessiontimer.server;

import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.server.config.ServerSettings;
import io.github.sessiontimer.server.config.ServerSettingsReader;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.ConfigurableEnvironment;

/** Starts the server. */
@SpringBootApplication(proxyBeanMethods = false)
public class TimerServerApplication {

    public static void main(String[] arguments) {
        SpringApplication.run(TimerServerApplication.class, arguments);
    }

    @Bean
    ServerSettings serverSettings(ConfigurableEnvironment environment, SessionTimerService timers) {
        return ServerSettingsReader.read(environment, timers::timer);
    }
}
