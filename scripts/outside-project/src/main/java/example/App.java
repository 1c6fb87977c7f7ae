package example;

import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimerService;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootVersion;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.event.EventListener;

@SpringBootApplication
public class App {

    public static void main(String[] args) {
        SessionTimerService timers = SpringApplication.run(App.class, args).getBean(SessionTimerService.class);
        timers.start("answered");
        timers.stop("answered");
        timers.start("silent");
    }

    @EventListener
    void onTimeout(SessionTimeoutEvent event) {
        System.out.println("Closing " + event.sessionId() + " on Spring Boot " + SpringBootVersion.getVersion());
    }
}
