package io.github.sessiontimer.recipes;

interface Tickets {
    void remind(String ticketId);

    void breach(String ticketId);
}
