package io.github.sessiontimer.internal.move;

/** The keys that each shard has for one timer, or for one ledger of marks. */
record Family(String name, boolean isLedger) {}
