package io.github.sessiontimer.recipes;

import io.github.sessiontimer.OnSessionTimeout;
import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartOptions;
import java.time.Instant;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

@Service
class UnpaidOrders {
    record Terms(String paymentMethod) {}

    private final SessionTimerService timers;
    private final Orders orders;

    UnpaidOrders(SessionTimerService timers, Orders orders) {
        this.timers = timers;
        this.orders = orders;
    }

    @Transactional
    void onPlaced(String orderId, Instant payBy, String paymentMethod) {
        StartOptions options = StartOptions.defaults().deadline(payBy).payload(new Terms(paymentMethod));
        timers.change(orderId).start("unpaid-order", options).applyInTransaction();
    }

    @Transactional
    void onPaid(String orderId) {
        timers.change(orderId).stop("unpaid-order").applyInTransaction();
    }

    @OnSessionTimeout("unpaid-order")
    void cancel(SessionTimeoutEvent event) {
        Terms terms = event.payload(Terms.class);
        orders.cancelIfUnpaid(event.sessionId(), "Not paid by " + terms.paymentMethod());
    }
}
