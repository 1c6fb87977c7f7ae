package io.github.sessiontimer.sample.demo;

import java.util.List;
import java.util.stream.Stream;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.config.annotation.CorsRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** The demo has no load balancer. The page finds the instances here, and spreads its calls over those that are up. */
@RestController
class DemoController implements WebMvcConfigurer {

    private final Instance instance;
    private final TimeoutLog timeouts;

    DemoController(
            @Value("${chat.instance}") String name, @Value("${chat.ports}") List<Integer> ports, TimeoutLog timeouts) {
        this.instance = new Instance(name, ports);
        this.timeouts = timeouts;
    }

    record Instance(String name, List<Integer> ports) {}

    @GetMapping("/api/instance")
    Instance instance() {
        return instance;
    }

    @GetMapping("/api/timeouts")
    List<TimeoutLog.Entry> timeouts() {
        return timeouts.newestFirst();
    }

    @Override
    public void addCorsMappings(CorsRegistry registry) {
        String[] pages = instance.ports().stream()
                .flatMap(port -> Stream.of("http://127.0.0.1:" + port, "http://localhost:" + port))
                .toArray(String[]::new);
        registry.addMapping("/api/**").allowedOrigins(pages).allowedMethods("*");
    }
}
