package io.github.sessiontimer.benchmarks.outboxsoak;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Compares what the handlers did with what the database has. */
final class OrderCheck {

    /** A commit's timestamp is taken before it is synced, and so before any query can see its rows. */
    private static final long COMMIT_MARGIN = 250_000;

    /** A claim that was checked in time can still wait half a second for a worker. */
    private static final long HANDLER_MARGIN = 1_000_000;

    private OrderCheck() {}

    /** Returns one line for each broken promise. */
    static List<String> violations(
            Map<String, Orders.Order> orders, Collection<Shops.HandlerStart> starts, List<Shops.Freeze> freezes) {
        List<String> found = new ArrayList<>();
        orders.forEach((id, order) -> {
            if (order.state().equals("open")) {
                found.add("Unpaid and never cancelled: " + id);
            }
        });
        Set<String> firstAttempts = new HashSet<>();
        for (Shops.HandlerStart start : starts) {
            Orders.Order order = orders.get(start.orderId());
            if (order == null) {
                found.add("A timeout for an order that was rolled back: " + start);
            } else if (start.at() < order.placedAt() + ShopInstance.TIMEOUT.toNanos() / 1000) {
                found.add("Early: " + start + " " + order);
            } else if (start.attempt() == 1 && !firstAttempts.add(start.orderId())) {
                found.add("A second first attempt: " + start);
            } else if (order.state().equals("paid") && wasPaidBeforeTheClaim(order.changedAt(), start, freezes)) {
                found.add("A handler began after the payment: " + start + " " + order);
            }
        }
        return found;
    }

    /** The claim lies between the deadline and the handler, and close to the handler unless the instance was frozen. */
    private static boolean wasPaidBeforeTheClaim(long paidAt, Shops.HandlerStart start, List<Shops.Freeze> freezes) {
        boolean frozen = freezes.stream()
                .anyMatch(
                        freeze -> freeze.pid() == start.pid() && freeze.from() < start.at() && freeze.until() > paidAt);
        return paidAt < start.dueAt() - COMMIT_MARGIN || (!frozen && paidAt < start.at() - HANDLER_MARGIN);
    }
}
