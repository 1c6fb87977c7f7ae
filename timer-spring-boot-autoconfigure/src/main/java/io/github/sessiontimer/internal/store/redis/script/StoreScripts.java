package io.github.sessiontimer.internal.store.redis.script;

/** The store's Lua commands. Each file describes its keys, arguments and reply at its top. */
public final class StoreScripts {

    private static final String DIRECTORY = "io/github/sessiontimer/internal/store/redis/lua";

    public static final Script PREPARE = Script.load(DIRECTORY, "prepare");
    public static final Script WRITE = Script.load(DIRECTORY, "write");
    public static final Script POLL = Script.load(DIRECTORY, "poll");
    public static final Script RENEW = Script.load(DIRECTORY, "renew");
    public static final Script STRANDED = Script.load(DIRECTORY, "stranded");
    public static final Script LOOK_AHEAD = Script.load(DIRECTORY, "look-ahead");
    public static final Script COUNT = Script.load(DIRECTORY, "count");
    public static final Script DEAD_LETTERS = Script.load(DIRECTORY, "dead-letters");
    public static final Script SUSPEND = Script.load(DIRECTORY, "suspend");
    public static final Script LIST = Script.load(DIRECTORY, "list");
    public static final Script LIST_SIZE = Script.load(DIRECTORY, "list-size");
    public static final Script GROUP_MEMBERS = Script.load(DIRECTORY, "group-members");
    public static final Script HISTORY = Script.load(DIRECTORY, "history");
    public static final Script MEND = Script.load(DIRECTORY, "mend");

    public static final Script OUTBOX_ADMIT = Script.load(DIRECTORY, "outbox-admit");
    public static final Script OUTBOX_CLOCK = Script.load(DIRECTORY, "outbox-clock");
    public static final Script OUTBOX_EXPIRE = Script.load(DIRECTORY, "outbox-expire");
    public static final Script OUTBOX_MARKS = Script.load(DIRECTORY, "outbox-marks");
    public static final Script OUTBOX_REFUND = Script.load(DIRECTORY, "outbox-refund");
    public static final Script OUTBOX_TURN = Script.load(DIRECTORY, "outbox-turn");

    private StoreScripts() {}
}
