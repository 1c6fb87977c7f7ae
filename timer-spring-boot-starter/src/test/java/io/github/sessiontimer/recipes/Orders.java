package io.github.sessiontimer.recipes;

interface Orders {
    void cancelIfUnpaid(String orderId, String reason);
}
