package io.github.sessiontimer.autoconfigure;

import static io.github.sessiontimer.autoconfigure.Runners.assertRefused;
import static io.github.sessiontimer.autoconfigure.Runners.inMemory;
import static io.github.sessiontimer.autoconfigure.Runners.timersOnly;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.springframework.aot.hint.predicate.RuntimeHintsPredicates.reflection;
import static org.springframework.aot.hint.predicate.RuntimeHintsPredicates.resource;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.sessiontimer.SessionTimerAdmin;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.internal.config.KnownKeys;
import io.github.sessiontimer.internal.config.NamedTimerProperties;
import io.github.sessiontimer.internal.config.SessionTimerProperties;
import io.github.sessiontimer.internal.engine.host.EngineObserver;
import io.github.sessiontimer.internal.engine.host.Outcome;
import io.github.sessiontimer.internal.lifecycle.EngineLifecycle;
import io.github.sessiontimer.internal.lifecycle.HandlerDecorator;
import io.github.sessiontimer.internal.service.CallObserver;
import io.github.sessiontimer.internal.store.TimerStore;
import io.lettuce.core.ClientOptions;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.context.event.ApplicationListenerMethodAdapter;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import org.springframework.util.ClassUtils;
import org.springframework.util.ResourceUtils;

class SessionTimerAutoConfigurationTest {

    @Test
    void backsOffWhenDisabled() {
        timersOnly()
                .withPropertyValues("session-timer.enabled=false")
                .run(context -> assertThat(context.getBeanDefinitionNames())
                        .noneMatch(name -> name.startsWith("sessionTimer")));
    }

    @Test
    void aSlipInEnabledIsReportedAndDoesNotDisable() {
        inMemory()
                .withPropertyValues("session-timer.enabled=ture")
                .run(context -> assertRefused(context).contains("true or false"));
    }

    @Test
    void backsOffForTheApplicationsOwnService() {
        timersOnly()
                .withBean("own", SessionTimerService.class, () -> unused(SessionTimerService.class))
                .run(context -> assertThat(context)
                        .hasSingleBean(SessionTimerService.class)
                        .doesNotHaveBean(TimerStore.class));
    }

    @Test
    void backsOffForTheApplicationsOwnAdmin() {
        inMemory()
                .withBean("own", SessionTimerAdmin.class, () -> unused(SessionTimerAdmin.class))
                .run(context -> assertThat(context)
                        .hasSingleBean(SessionTimerAdmin.class)
                        .hasSingleBean(SessionTimerService.class));
    }

    private static <T> T unused(Class<T> type) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(),
                new Class<?>[] {type},
                (proxy, method, arguments) -> method.invoke("unused", arguments)));
    }

    @Test
    void withoutRedisClassesStartUpSaysWhatToAdd() {
        timersOnly()
                .withClassLoader(new FilteredClassLoader("org.springframework.data", "io.lettuce"))
                .run(context -> assertRefused(context).contains("spring-boot-starter-data-redis"));
    }

    @Test
    void observersAndDecoratorsThatAreBeansAreCalled() {
        List<String> seen = new CopyOnWriteArrayList<>();
        inMemory()
                .withBean(Heard.class)
                .withBean(CallObserver.class, () -> new CallObserver() {
                    @Override
                    public void started(String timer, StartResult result) {
                        seen.add(timer + " " + result);
                    }

                    @Override
                    public void stopped(String timer, StopResult result) {
                        seen.add(timer + " " + result);
                    }
                })
                .withBean(EngineObserver.class, () -> new EngineObserver() {
                    @Override
                    public void ended(String timer, String stage, Outcome outcome) {
                        seen.add(timer + " " + outcome);
                    }
                })
                .withBean(
                        HandlerDecorator.class,
                        () -> handler -> timeout -> {
                            seen.add("decorated");
                            return handler.handle(timeout);
                        })
                .run(context -> {
                    SessionTimerService timers = context.getBean(SessionTimerService.class);
                    timers.async().stop("a").toCompletableFuture().join();
                    timers.change("a").start("default", Duration.ZERO).apply();
                    await().untilAsserted(() -> assertThat(seen)
                            .contains("default NOT_FOUND", "default STARTED", "decorated", "default HANDLED"));
                    assertThat(context.getBean(EngineLifecycle.class).pollAge()).isPresent();
                });
    }

    @Test
    void theIdeKnowsEveryKeyWithItsDescriptionAndDefault() throws IOException {
        URL classes = SessionTimerProperties.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation();
        Map<String, JsonNode> described = new HashMap<>();
        new ObjectMapper()
                .readTree(new File(ResourceUtils.getFile(classes), "META-INF/spring-configuration-metadata.json"))
                .get("properties")
                .forEach(property -> described.put(property.get("name").asText(), property));

        assertThat(KnownKeys.ROOT.all())
                .filteredOn(KnownKeys.Key::takesValue)
                .allSatisfy(key -> assertThat(
                                described.get("session-timer." + key.path()).has("description"))
                        .isTrue());
        assertThat(described.get("session-timer.business-hours").get("type").asText())
                .endsWith("BusinessHoursProperties>");
        assertThat(described.get("session-timer.timeout").get("defaultValue").asText())
                .isEqualTo("5m");
        assertThat(described
                        .get("session-timer.retry.max-attempts")
                        .get("defaultValue")
                        .asInt())
                .isEqualTo(10);
        assertThat(described
                        .get("session-timer.overdue.action")
                        .get("defaultValue")
                        .asText())
                .isEqualTo("fire");
    }

    @Test
    void runtimeHintsKeepEveryScriptAndWhatIsReadByReflection() throws IOException {
        RuntimeHints hints = new RuntimeHints();
        new SessionTimerRuntimeHints().registerHints(hints, getClass().getClassLoader());

        Resource[] scripts =
                new PathMatchingResourcePatternResolver().getResources("classpath*:io/github/sessiontimer/**/*.lua");
        assertThat(scripts).isNotEmpty().allSatisfy(script -> {
            String url = script.getURL().toString();
            assertThat(resource().forResource(url.substring(url.lastIndexOf("io/github/"))))
                    .accepts(hints);
        });
        assertThat(reflection().onType(NamedTimerProperties.Stage.class)).accepts(hints);
        assertThat(reflection().onType(ApplicationListenerMethodAdapter.class)).accepts(hints);
        boolean isLettuce7 = ClassUtils.isPresent("io.lettuce.core.MaintNotificationsConfig", null);
        assertThat(reflection().onType(ClientOptions.Builder.class).test(hints)).isEqualTo(isLettuce7);
    }
}
