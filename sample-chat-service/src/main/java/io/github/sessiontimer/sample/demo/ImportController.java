package io.github.sessiontimer.sample.demo;

import static io.github.sessiontimer.sample.chat.ChatService.CUSTOMER_IDLE;

import io.github.sessiontimer.GroupBacklog;
import io.github.sessiontimer.OnSessionTimeout;
import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimerAdmin;
import io.github.sessiontimer.sample.chat.ChatService;
import java.time.Duration;
import java.util.List;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** Lets one tenant import overdue chats, far more than the workers can close at once. */
@RestController
class ImportController {

    private static final String TENANT = "globex";
    private static final String PREFIX = "imported-";
    private static final int BATCH_SIZE = 250;

    private final ChatService chats;
    private final SessionTimerAdmin admin;
    private final Duration archiveTime;

    ImportController(ChatService chats, SessionTimerAdmin admin, @Value("${chat.archive-time}") Duration archiveTime) {
        this.chats = chats;
        this.admin = admin;
        this.archiveTime = archiveTime;
    }

    record Imported(int chats) {}

    static boolean isImported(SessionTimeoutEvent event) {
        return event.sessionId().startsWith(PREFIX)
                && event.group().filter(TENANT::equals).isPresent();
    }

    /** The batch's name is in its chats' ids, so a repeat adds none. */
    @PutMapping("/api/imports/{batch}")
    Imported importBatch(@PathVariable String batch) {
        if (!batch.matches("[a-z0-9-]{1,32}")) {
            throw new ResponseStatusException(
                    HttpStatus.BAD_REQUEST, "A batch's name must be 1 to 32 small letters, digits or hyphens.");
        }
        for (int n = 1; n <= BATCH_SIZE; n++) {
            chats.importOverdue(PREFIX + batch + "-" + n, TENANT);
        }
        return new Imported(BATCH_SIZE);
    }

    @GetMapping("/api/backlog")
    List<GroupBacklog> backlog() {
        return admin.backlog(CUSTOMER_IDLE, 10);
    }

    /** Stands in for a call to the tenant's old system, so that the backlog lasts long enough to be watched. */
    @OnSessionTimeout(value = CUSTOMER_IDLE, stage = "close")
    void archive(SessionTimeoutEvent event) throws InterruptedException {
        if (isImported(event)) {
            Thread.sleep(archiveTime.toMillis());
        }
    }
}
