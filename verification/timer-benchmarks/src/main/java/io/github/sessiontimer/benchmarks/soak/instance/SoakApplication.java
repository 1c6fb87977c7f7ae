package io.github.sessiontimer.benchmarks.soak.instance;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.sessiontimer.BusinessHoursResolver;
import io.github.sessiontimer.SessionTimerAdmin;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.TimerQuery;
import io.github.sessiontimer.TimerStatus.State;
import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.autoconfigure.SessionTimerAutoConfiguration;
import io.github.sessiontimer.benchmarks.soak.history.Journal;
import io.github.sessiontimer.testing.Wait;
import io.lettuce.core.internal.HostAndPort;
import io.lettuce.core.resource.MappingSocketAddressResolver;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.data.redis.ClientResourcesBuilderCustomizer;
import org.springframework.boot.autoconfigure.data.redis.RedisAutoConfiguration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;

/** A service that starts, stops and handles timers, and records all of it. Its standard input takes the commands below. */
@SpringBootConfiguration(proxyBeanMethods = false)
// Only these two, since a run starts dozens of instances.
@ImportAutoConfiguration({RedisAutoConfiguration.class, SessionTimerAutoConfiguration.class})
@EnableConfigurationProperties(SoakApplication.Settings.class)
public class SoakApplication {

    public static final String LOAD_ON = "on";
    public static final String LOAD_OFF = "off";
    public static final String END_ALL = "end all";
    public static final String SUSPEND = "suspend";
    public static final String RESUME = "resume";
    public static final String AWAIT_REDIS = "await redis";
    /** What it prints once Redis has taken the call for one of the last three. */
    public static final String DONE = "done";

    /**
     * What differs between instances.
     *
     * @param rate new sessions a second
     * @param steadyRate how many of them do not come in waves
     * @param serverPort the timer server's, or 0 if the run has none
     * @param proxies the port to connect to in place of each server's own
     */
    @ConfigurationProperties("soak")
    record Settings(
            String name,
            String directory,
            long seed,
            int rate,
            int steadyRate,
            int serverPort,
            @DefaultValue Map<Integer, Integer> proxies) {}

    public static void main(String[] args) throws IOException {
        SpringApplication application = new SpringApplication(SoakApplication.class);
        Map<String, Object> properties = new HashMap<>(SoakTimers.ofAnInstance());
        properties.putAll(Map.of(
                "spring.application.name", "soak",
                "spring.main.banner-mode", "off",
                "spring.main.web-application-type", "none"));
        application.setDefaultProperties(properties);
        ApplicationContext context = application.run(args);
        LoadGenerator load = context.getBean(LoadGenerator.class);
        load.start();
        SessionTimerService timers = context.getBean(SessionTimerService.class);
        SessionTimerAdmin admin = context.getBean(SessionTimerAdmin.class);
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            switch (line) {
                case END_ALL -> endAll(timers, admin);
                case SUSPEND -> insistOn(() -> admin.suspendGroup(SoakTimers.NOISY_GROUP));
                case RESUME -> insistOn(() -> admin.resumeGroup(SoakTimers.NOISY_GROUP));
                case AWAIT_REDIS -> insistOn(() -> admin.backlog(SoakTimers.SHARED, 1));
                default -> load.openSessions(line.equals(LOAD_ON));
            }
        }
    }

    /** The last fault may still be felt. */
    private static void insistOn(Runnable call) {
        Wait.until("Redis takes the call", Duration.ofSeconds(90), () -> {
            try {
                call.run();
                return true;
            } catch (TimerStoreUnavailableException e) {
                return false;
            }
        });
        System.out.println(DONE);
    }

    /** It goes by the lists, so a timer that is missing from them stays in Redis, where the soak finds it. */
    private static void endAll(SessionTimerService timers, SessionTimerAdmin admin) {
        for (String timer : SoakTimers.ALL) {
            admin.discardAll(timer);
            for (State state : List.of(State.PENDING, State.PAUSED, State.FIRING, State.RETRYING)) {
                admin.list(TimerQuery.of(timer).state(state).limit(TimerQuery.MAX_LIMIT))
                        .entries()
                        .forEach(entry -> timers.timer(timer).stop(entry.sessionId()));
            }
        }
    }

    /** Never closed: a call may still be answered while the context closes. */
    @Bean(destroyMethod = "")
    Journal journal(Settings settings) {
        return new Journal(Path.of(settings.directory()), settings.name());
    }

    @Bean
    BusinessHoursResolver hours() {
        return new FlickeringHours();
    }

    @Bean
    StatusCollector status() {
        return new StatusCollector();
    }

    @Bean
    RecordingListener listener(Settings settings, SessionTimerService timers, Journal journal, StatusCollector status) {
        return new RecordingListener(settings.name(), timers, journal, status);
    }

    @Bean
    LoadGenerator load(SessionTimerService timers, Journal journal, StatusCollector status, Settings settings) {
        ServerClient server = settings.serverPort() == 0 ? null : new ServerClient(settings.serverPort());
        return new LoadGenerator(new RecordingCaller(timers, journal, status, server), status, settings);
    }

    /** Sentinel and Cluster announce the servers' own addresses, so the detour has to be taken in the client. */
    @Bean
    ClientResourcesBuilderCustomizer throughProxies(Settings settings) {
        UnaryOperator<HostAndPort> detour = server -> HostAndPort.of(
                server.getHostText(), settings.proxies().getOrDefault(server.getPort(), server.getPort()));
        return resources -> resources.socketAddressResolver(MappingSocketAddressResolver.create(detour));
    }
}
