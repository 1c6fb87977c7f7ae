package io.github.sessiontimer.sla;

record Ticket(String id, String tenant, boolean urgent) {}
